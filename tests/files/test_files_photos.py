import io
import random
import struct
import zlib

import cv2
import numpy as np
import pytest
from PIL import Image

from cardsight.vision import files
from cardsight.vision.files import frames, load_photo, photos_in, save_photo
from cardsight.vision.frames import SourceError

# Blocks of distinct colours, so that any turn, flip or swap of channels shows.
CLEAN = Image.fromarray(np.random.default_rng(0).integers(0, 256, (3, 4, 3), np.uint8)).resize((256, 192), 0)
TO_STORED = {
    2: "FLIP_LEFT_RIGHT",
    3: "ROTATE_180",
    4: "FLIP_TOP_BOTTOM",
    5: "TRANSPOSE",
    6: "ROTATE_90",
    8: "ROTATE_270",
}
KINDS = ("JPEG", "PNG", "HEIF", "WEBP", "TIFF", "BMP", "AVIF")


def saved(path, image=CLEAN, kind=None, **options):
    image.save(path, kind, **options)
    return path


def assert_reads_as(path, image=CLEAN):
    picture, expected = load_photo(path), np.asarray(image.convert("RGB"))[..., ::-1]
    assert (picture.shape, picture.dtype) == (expected.shape, np.uint8)
    assert np.abs(picture.astype(int) - expected).mean() < 4


@pytest.mark.parametrize(
    ("kind", "mode", "options"),
    [
        *((kind, "RGB", {}) for kind in KINDS),
        ("JPEG", "RGB", {"progressive": True}),
        ("MPO", "RGB", {"save_all": True, "append_images": [CLEAN.resize((8, 8))]}),  # with a phone's depth map
        ("TIFF", "RGB", {"compression": "tiff_lzw"}),
        *((kind, "CMYK", {}) for kind in ("JPEG", "TIFF")),
        *((kind, "RGBA", {}) for kind in ("PNG", "WEBP", "HEIF")),
        *((kind, "P", {}) for kind in ("PNG", "BMP")),
        *((kind, mode, {}) for kind, mode in (("JPEG", "L"), ("PNG", "L"), ("PNG", "LA"))),
    ],
)
def test_each_format_reads_as_the_clean_file(tmp_path, kind, mode, options):
    image = CLEAN.convert(mode, palette=Image.Palette.ADAPTIVE)
    assert_reads_as(saved(tmp_path / "photo", image, kind, **options), image if "L" in mode else CLEAN)


@pytest.mark.parametrize("name", ["deep.png", "deep.tiff"])
def test_sixteen_bits_are_scaled(tmp_path, name):
    grey = CLEAN.convert("L")
    assert_reads_as(saved(tmp_path / name, Image.fromarray(np.asarray(grey).astype(np.uint16) * 257)), grey)
    cv2.imwrite(str(tmp_path / name), np.asarray(CLEAN)[..., ::-1].astype(np.uint16) * 257)
    assert_reads_as(tmp_path / name)


@pytest.mark.parametrize(
    ("kind", "orientation"), [*(("JPEG", n) for n in TO_STORED), *((k, 6) for k in ("PNG", "HEIF", "WEBP", "TIFF"))]
)
def test_a_photo_is_turned_upright_once(tmp_path, kind, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    stored = CLEAN.transpose(Image.Transpose[TO_STORED[orientation]])
    assert_reads_as(saved(tmp_path / "photo", stored, kind, exif=exif.tobytes()))


@pytest.mark.filterwarnings("ignore")
def test_damaged_metadata_does_not_spoil_a_photo(tmp_path):
    assert_reads_as(saved(tmp_path / "photo.jpg", exif=b"Exif\0\0MM\0*\0\0\0\x08\xff\xff" + bytes(range(99))))


@pytest.mark.parametrize("name", ["IMG_1.JPG", "a png.jpg", "kabale på bordet ♠ 纸牌.heic", "download", "film.mp4"])
def test_the_name_does_not_matter(tmp_path, name):
    path = saved(tmp_path / name, kind="PNG")
    assert_reads_as(path)
    assert [(frame.name, frame.time) for frame in frames(path)] == [(str(path), None)]


def test_a_folder_gives_its_photos_in_natural_order(tmp_path):
    names = ["photo 1.png", "Photo 2.JPG", "photo 9", "photo 10.heic"]
    for name in [*names, "._photo 1.png"]:
        saved(tmp_path / name, kind="PNG")
    for name in ("Thumbs.db", "notes.txt", "photo 10.AAE", "photo 10.MOV"):
        (tmp_path / name).write_text("something else")
    (tmp_path / "photo 3.jpg").mkdir()
    assert [path.name for path in photos_in(tmp_path)] == names


def test_a_damaged_photo_in_a_folder_is_named_and_not_passed_over(tmp_path):
    saved(tmp_path / "1.jpg")
    (tmp_path / "2.jpg").touch()
    with pytest.raises(SourceError, match=r"2\.jpg: This is not a photo"):
        list(frames(tmp_path))


def test_a_refusal_names_its_cause(tmp_path):
    with pytest.raises(SourceError, match="holds no photos"):
        photos_in(tmp_path)
    with pytest.raises(SourceError, match="no such file"):
        load_photo(tmp_path / "missing.jpg")
    path = saved(tmp_path / "cut.jpg")
    path.write_bytes(path.read_bytes()[:-500])
    with pytest.raises(SourceError, match="damaged or cut short"):
        load_photo(path)


def test_too_many_pixels_are_refused_from_the_header_alone(tmp_path):
    header = b"IHDR" + struct.pack(">IIBBBBB", 16_000, 16_000, 8, 2, 0, 0, 0)
    data = saved(tmp_path / "vast", kind="PNG").read_bytes()
    (tmp_path / "vast").write_bytes(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])
    with pytest.raises(SourceError, match="limit of 250 megapixels"):
        list(frames(tmp_path / "vast"))


@pytest.mark.parametrize("name", ["large.jpg", "large.png"])
def test_a_very_large_photo_is_halved(tmp_path, monkeypatch, name):
    monkeypatch.setattr(files, "FULL_SIZE_PIXELS", 20_000)
    assert_reads_as(saved(tmp_path / name, quality=95), CLEAN.reduce(2))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", KINDS)
def test_a_damaged_file_gives_a_picture_or_a_sentence(tmp_path, kind):
    rng, clean, refused = random.Random(kind), saved(io.BytesIO(), CLEAN.reduce(4), kind).getvalue(), 0
    for _ in range(40):
        data = bytearray(clean[: rng.choice((len(clean), rng.randrange(1, len(clean))))])
        data[rng.randrange(len(data))] ^= 1 << rng.randrange(4)
        (tmp_path / "photo").write_bytes(data)
        try:
            assert load_photo(tmp_path / "photo").shape[2] == 3
        except SourceError:
            refused += 1
    assert refused


@pytest.mark.parametrize("name", ["out.png", "ud på bordet.JPG"])
def test_a_picture_is_saved_as_its_name_says(tmp_path, name):
    save_photo(np.asarray(CLEAN)[..., ::-1], tmp_path / name)
    assert_reads_as(tmp_path / name)


def test_an_unknown_ending_leaves_the_file_alone(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(SourceError, match=r"\.png or \.jpg"):
        save_photo(np.asarray(CLEAN), tmp_path / "notes.txt")
    assert (tmp_path / "notes.txt").read_text() == "mine"
