from fractions import Fraction

import av
import numpy as np
import pytest

from cardsight.vision import files
from cardsight.vision.files import frames
from cardsight.vision.frames import SourceError

CLEAN = np.random.default_rng(0).integers(30, 220, (3, 4, 3), np.uint8).repeat(32, 0).repeat(32, 1)
STEADY = range(0, 1000, 100)  # milliseconds


def filmed(path, codec="libx264", times=STEADY, turns=0, pixels="yuv420p", container=None, **options):
    stored = np.ascontiguousarray(np.rot90(CLEAN, -turns))
    with av.open(path, "w", container, options) as video:
        stream = video.add_stream(codec, 30, {"x265-params": "log-level=none"} if codec == "libx265" else {})
        coder = stream.codec_context
        coder.height, coder.width, coder.pix_fmt, coder.time_base = *stored.shape[:2], pixels, Fraction(1, 1000)
        if turns:
            stream.set_display_rotation(90 * turns)
        for time in times:
            frame = av.VideoFrame.from_ndarray(stored, "bgr24")
            frame.pts, frame.time_base = time, Fraction(1, 1000)
            video.mux(stream.encode(frame))
        video.mux(stream.encode())
    return path


def assert_plays(path, times=STEADY, rate=None):
    shown = list(frames(path, rate))
    assert [round(1000 * (frame.time - shown[0].time)) for frame in shown] == list(times)
    assert all(np.abs(frame.picture.astype(int) - CLEAN).mean() < 6 for frame in shown)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("android.mp4", {}),
        ("IMG_1.MOV", {"codec": "libx265"}),
        ("ten bits.mov", {"codec": "libx265", "pixels": "yuv420p10le"}),
        ("browser.webm", {"codec": "libvpx-vp9"}),
        ("webcam.mkv", {"codec": "mjpeg", "pixels": "yuvj420p"}),
        ("camcorder.mts", {"container": "mpegts"}),
        ("kabale på bordet 纸牌.avi", {"container": "mp4"}),
        ("download", {"container": "mp4"}),
        ("misnamed.jpg", {"container": "mp4"}),
    ],
)
def test_each_format_plays_as_the_clean_film(tmp_path, name, options):
    assert_plays(filmed(tmp_path / name, **options))


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_phone_video_is_turned_upright(tmp_path, turns):
    assert_plays(filmed(tmp_path / "phone.mp4", turns=turns))


def test_a_variable_frame_rate_keeps_its_times(tmp_path):
    times = [0, 33, 66, 400, 416, 3000, 3100]
    assert_plays(filmed(tmp_path / "phone.mp4", times=times), times)
    assert_plays(tmp_path / "phone.mp4", [0, 400, 3000], rate=5)


def test_a_film_that_is_cut_short_gives_what_it_has_and_says_so(tmp_path):
    path = filmed(tmp_path / "cut.mp4", "mjpeg", range(0, 5000, 100), pixels="yuvj420p", movflags="faststart")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    shown = []
    with pytest.raises(SourceError, match="cut short after 2 s"):
        shown.extend(frames(path))
    assert 15 < len(shown) < 30


def test_too_many_pixels_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "FULL_SIZE_PIXELS", 1000)
    with pytest.raises(SourceError, match="larger than the limit"):
        next(frames(filmed(tmp_path / "vast.mp4")))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("empty.mp4", ""),
        ("notes.txt", "Some notes on the game.\n" * 300),
        ("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nreal.ts\n#EXT-X-ENDLIST\n"),
        ("list.mp4", "ffconcat version 1.0\nfile real.ts\n"),
    ],
    ids=lambda value: value[:9],
)
def test_text_and_playlists_are_not_played(tmp_path, name, text):
    filmed(tmp_path / "real.ts")
    (tmp_path / name).write_text(text)
    with pytest.raises(SourceError, match="not a photo or a video"):
        next(frames(tmp_path / name))
