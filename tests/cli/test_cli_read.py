import shutil
from pathlib import Path

import pytest
from PIL import Image

UP = ["6D", "AC", "9S", "5C", "8H", "QD", "4H"]


def test_the_json_of_a_photo(command, photo):
    done = command("read", photo, "--json")
    (record,) = done.records
    assert (done.status, done.err, record["file"], record["size"]) == (0, "", photo, [1280, 720])
    assert record["columns"] == [{"down": down, "up": [card]} for down, card in enumerate(UP)]
    assert (record["waste"], record["foundations"], record["stock"]) == ([], [], True)
    assert (sorted(record["cards"]), record["sure"], record["doubts"]) == (sorted(UP), True, [])
    left_to_right = sorted(record["detections"], key=lambda detection: min(detection["outline"]))
    assert [(d["card"], d["pile"]) for d in left_to_right] == [(c, f"column {n}") for n, c in enumerate(UP, 1)]


def test_the_text_draws_the_layout(command, photo):
    lines = command("read", photo).out.splitlines()
    assert [lines[0], lines[3].split(), lines[9].strip()] == [photo, ["6♦", *["##"] * 6], "4♥"]


def test_bad_inputs_are_named_and_the_rest_is_read_in_order(command, photo):
    Path("game").mkdir(), Path("empty").mkdir(), Path("notes.jpg").write_text("notes")
    for name in ("10.jpg", "9.jpg"):
        shutil.copy(photo, Path("game", name))
    done = command("read", "empty", "missing.jpg", "game", "--json", "notes.jpg")
    assert done.status == 1
    assert [(Path(record["file"]).name, "error" in record) for record in done.records] == [
        ("empty", True),
        ("missing.jpg", True),
        ("9.jpg", False),
        ("10.jpg", False),
        ("notes.jpg", True),
    ]
    assert [line.split(": ")[1] for line in done.err.splitlines()] == ["empty", "missing.jpg", "notes.jpg"]


@pytest.mark.parametrize("size", [(1, 1), (2000, 1), (1, 5000), (160, 120)], ids=str)
def test_a_picture_with_no_cards_says_so(command, tmp_path, size):
    Image.new("RGB", size, "green").save(tmp_path / "felt.png")
    (record,) = command("read", tmp_path / "felt.png", "--json").records
    assert (record["cards"], record["columns"], record["sure"]) == ([], [], False)
    assert record["doubts"][0].startswith("No ")


@pytest.mark.parametrize("name", ["read", "hint"])
def test_models_come_from_the_folder_that_is_named(command, photo, pytestconfig, name):
    assert "locator.onnx is missing or damaged" in command(name, photo, "--models", "mine").err
    shutil.copytree(pytestconfig.rootpath / "models", "theirs", ignore=shutil.ignore_patterns("training"))
    assert command(name, photo, "--models", "theirs").status == 0
