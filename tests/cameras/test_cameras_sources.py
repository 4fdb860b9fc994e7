"""Finding a camera or a stream, keeping its password secret, and every way in which it fails."""

import itertools
import json
import threading
import time

import numpy as np
import pytest

from cardsight.cli.main import main
from cardsight.vision import cameras
from cardsight.vision.cameras import Kind, Source, find_source, password_in, redact, with_password
from cardsight.vision.feed import Feed, Patience
from cardsight.vision.frames import Frame, SourceError

RNG = np.random.default_rng(0)
STILL = RNG.integers(60, 200, (72, 128, 3), np.uint8)
QUICK = Patience(stalled=0.3, frozen=0.1, retry=0.02, photo=0)


def noisy():
    return STILL + RNG.integers(0, 3, STILL.shape, np.uint8)


def flowing():
    while True:
        yield noisy()
        time.sleep(0.02)


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@pytest.fixture
def watch():
    feeds = []

    def started(source):
        feeds.append(feed := Feed(source, lambda: None, QUICK))
        feed.start()
        return feed

    yield started
    for feed in feeds:
        feed.close()


def works(feed):
    before = feed.latest
    until(lambda: feed.latest is not before and not feed.trouble and feed.take())


def test_a_camera_is_found_by_number_name_or_part_of_it(webcams):
    webcams |= {0: ("Lid Camera", noisy), 2: ("C920", noisy), 4: ("C920", noisy)}
    asked = ("0", "lid", "C920 (4)", "/dev/video2", "7")
    assert [find_source(text).name for text in asked] == [
        "Lid Camera",
        "Lid Camera",
        "C920 (4)",
        "C920 (2)",
        "Camera 7",
    ]
    with pytest.raises(SourceError, match=r"no file or camera called 'brio'; the cameras are Lid Camera, C920 \(2\)"):
        find_source("brio")


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (None, "in use elsewhere"),
        (lambda: None, "gives no picture"),
        (lambda: STILL, "has frozen"),
        (lambda: noisy() // 40, "picture is black"),
    ],
    ids=["busy", "unplugged", "frozen", "black"],
)
def test_a_faulty_camera_is_named_and_recovers(webcams, watch, fault, words):
    webcams[0] = "C920", noisy
    works(feed := watch(find_source("C920")))
    webcams[0] = "C920", fault
    until(lambda: words in feed.trouble)
    del webcams[0]
    webcams[3] = "C920", noisy  # plugged in again, under another number
    works(feed)


def test_darkness_is_shown_but_never_followed(webcams, watch):
    webcams[0] = "C920", lambda: noisy() // 40
    feed = watch(find_source("0"))
    until(lambda: feed.latest)
    assert feed.take() is None


def test_a_stream_that_stalls_says_so_and_is_opened_again(serve, watch, monkeypatch):
    monkeypatch.setattr(cameras, "STREAM_TIMEOUT_S", 1.0)
    stalled, over, connections = threading.Event(), threading.Event(), itertools.count()

    def pictures():
        first = next(connections) == 0
        for picture in flowing():
            if stalled.is_set():
                over.wait()
                if first:
                    return
            yield picture

    works(feed := watch(find_source(serve(pictures))))
    stalled.set()
    try:
        until(lambda: "127.0.0.1" in feed.trouble)
        until(lambda: "does not answer" in feed.trouble)
    finally:
        over.set()
    works(feed)


def test_a_password_is_sent_but_never_shown(serve, watch, capfd):
    address = serve(flowing, password="s3cr@t/x")
    right = find_source(address.replace("://", "://me:s3cr@t/x@"))
    works(watch(right))
    wrong = watch(find_source(address.replace("://", "://me:s3crwrong@")))
    astray = watch(find_source(address.replace("://", "://me:s3cr%40t%2Fx@").replace("video", "nothing")))
    until(lambda: "refuses the user name or the password" in wrong.trouble and "is not a video" in astray.trouble)
    shown = " ".join([repr(right), wrong.trouble, astray.trouble, *capfd.readouterr()])
    assert "me:***@127.0.0.1" in shown and "s3cr" not in shown


@pytest.mark.parametrize(
    ("address", "password"),
    [
        ("rtsp://admin:hunter2@cam.example/live", "hunter2"),
        ("rtsp://admin:hun@ter/2@cam.example:554/live", "hun@ter/2"),
        ("http://cam.example/video?user=me&pwd=hunter2&size=1", "hunter2"),
        ("rtsp://cam.example/user=me_password=hunter2", "hunter2"),
        ("srt://cam.example:9000?passphrase=hunter2", "hunter2"),
    ],
)
def test_passwords_are_found_wherever_cameras_put_them(address, password):
    assert redact(address) == address.replace(password, "***")
    assert password_in(address) == password == password_in(with_password(redact(address), password))


@pytest.mark.parametrize(
    "text", ["admin:hunter2@cam.example/live", "rtps://admin:hunter2@cam.example", "rtsp:/me:hunter2@cam"]
)
def test_a_mistyped_address_is_refused_without_its_password(webcams, capsys, text):
    assert main(["live", text]) == 1
    complaint = capsys.readouterr().err
    assert complaint.count("\n") == 1 and "hunter2" not in complaint


def test_a_password_given_apart_follows_the_user_name():
    assert with_password("rtsp://me@cam.example/live", "a/b") == "rtsp://me:a%2Fb@cam.example/live"
    with pytest.raises(SourceError, match="user name"):
        with_password("rtsp://cam.example/live", "hunter2")


def test_a_recording_waits_for_a_slow_follower_and_ends(watch):
    feed = watch(Source("film", Kind.FILE, lambda: (Frame(STILL, n / 10) for n in range(30)), speed=1000))
    taken = []
    until(lambda: taken.extend(filter(None, [feed.take()])) or feed.ended)
    assert [frame.time for frame in taken] == [n / 10 for n in range(30)]


def test_a_file_that_is_no_picture_gets_one_sentence(watch, tmp_path):
    (tmp_path / "notes.jpg").write_text("hello")
    feed = watch(find_source(str(tmp_path / "notes.jpg")))
    until(lambda: feed.ended)
    assert "not a photo or a video" in feed.trouble


def doctor(capsys, *words):
    status = main(["doctor", "--json", *words])
    findings = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    return status, [(finding["check"], finding["grade"], finding["text"]) for finding in findings]


def test_the_doctor_tries_each_camera_and_the_models(webcams, capsys, data_folder):
    sharp = np.full((1080, 1920, 3), 120, np.uint8)
    webcams |= {0: ("Lid", noisy), 1: ("Busy", None), 2: ("C920", lambda: sharp), 3: ("Capped", lambda: 0 * sharp)}
    status, findings = doctor(capsys)
    assert [grade for check, grade, _ in findings if check == "cameras"] == ["note", "note", "ok", "note"]
    assert ("models", "ok", "7 of the 7 cards of a test deal were read.") in findings
    assert status == 0 and not list(data_folder.iterdir())


def test_the_doctor_says_what_to_do(webcams, capsys, data_folder, tmp_path, monkeypatch):
    monkeypatch.setattr("sys.platform", "linux")
    monkeypatch.setattr("cardsight.gui.platform.QT", {"libnothing.so.9": "libnothing9"})
    (data_folder / "games.sqlite3").write_text("not a database, but somebody's precious bytes")
    status, findings = doctor(capsys, "--models", str(tmp_path))
    faults = {check: text for check, grade, text in findings if grade == "fault"}
    assert status == 1 and set(faults) == {"window", "models", "games"}
    assert faults["window"].endswith("sudo apt install libnothing9") and "set them aside" in faults["games"]
