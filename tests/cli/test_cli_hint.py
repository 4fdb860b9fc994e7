from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import cardsight
from cardsight.cli.sketch import sketch
from cardsight.engine.cards import DECK
from cardsight.vision.annotate import SOURCE, TARGET
from cardsight.vision.files import load_photo
from cardsight.vision.reading import Doubt

OPENING = "6D / (1) AC / (2) 9S / (3) 5C / (4) 8H / (5) QD / (6) 4H ; stock 24"
BLOCKED = "(1) 5H / (2) 5D / (3) 7H / (4) 7D / (5) 9H / (6) 9D / (6) JH ; waste 17 JD ; pass 1"


def ink(path, colour):
    """Every (x, y) that has the colour."""
    return np.argwhere((load_photo(Path(path)) == colour).all(2))[:, ::-1]


def outlines(points, outline):
    return all(np.linalg.norm(points - corner, axis=1).min() < 8 for corner in outline)


def test_a_photo_gets_a_move_drawn_on_the_right_card(command, photo):
    done = command("hint", photo, "--json", "--picture", "out.png")
    (record,) = done.records
    assert (done.status, record["move"], record["sure"], record["assumed"]) == (0, "AC-F", True, [])
    assert (record["position"], record["columns"][1]) == (OPENING, {"down": 1, "up": ["AC"]})
    ace = cardsight.read(photo).find(cardsight.Card.parse("AC")).outline
    assert outlines(ink("out.png", SOURCE), ace)
    assert ink("out.png", TARGET)[:, 1].max() < ace[:, 1].min()


def test_a_position_is_drawn_on_our_own_deck(command, tmp_path):
    position = "KS / (1) 8H / (2) 9S / (3) 5C / (4) 5S / (5) KC / (6) 2S ; waste 23 2C"
    done = command("hint", position, "--passes", 1, "--json", "--picture", tmp_path / "out.png")
    picture, truth = sketch(cardsight.parse_position(position))
    assert done.records[0]["move"] == "8H-3"
    for colour, card in ((SOURCE, cardsight.Card.parse("8H")), (TARGET, cardsight.Card.parse("9S"))):
        assert outlines(ink(tmp_path / "out.png", colour), truth.find(card).outline)
        assert np.allclose(
            cardsight.read(picture).find(card).outline.mean(0), truth.find(card).outline.mean(0), atol=15
        )


def test_the_text_gives_the_layout_the_move_and_the_reason(command):
    out = command("hint", OPENING.lower()).out
    assert "A♣" in out
    assert "Ace of clubs to its foundation. It turns up a card in column 2." in out


def test_a_terminal_is_told_why_the_first_hint_is_slow(command, monkeypatch):
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    monkeypatch.setattr("cardsight.cli.hint.is_compiled", lambda: False)
    done = command("hint", OPENING, "--json")
    assert (done.status, done.records[0]["move"]) == (0, "AC-F")
    assert "compiles the search" in done.err


def test_several_inputs_get_a_picture_each_and_no_photo_is_overwritten(command, photo):
    before = Path(photo).read_bytes()
    assert command("hint", photo, OPENING, "--picture", "out.png").status == 0
    assert sorted(path.name for path in Path().glob("out*")) == ["out-1.png", "out-2.png"]
    done = command("hint", photo, "--picture", f"./{photo}")
    assert (done.status, Path(photo).read_bytes()) == (1, before)
    assert "another name" in done.err


def test_a_picture_that_cannot_be_saved_is_reported_after_the_hint(command, photo):
    done = command("hint", photo, "--json", "--picture", "nowhere/out.png")
    assert (done.status, done.records[0]["move"]) == (1, "AC-F")
    assert done.err == f"cardsight: {Path('nowhere/out.png')}: No such file or directory.\n"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_of_positions_as_windows_saves_it(command, tmp_path, encoding):
    deal = " ".join(card.symbol for card in DECK)
    lines = ["# mine", OPENING, "", OPENING.replace("9S", "6D"), deal]
    (tmp_path / "spil på tid.TXT").write_text("\n".join(lines), encoding, newline="\r\n")
    done = command("hint", tmp_path / "spil på tid.TXT", "--json")
    assert [record["move"] is not None for record in done.records] == [True, False, True]
    assert done.status == 1
    assert "line 4: This position is impossible: the 6 of diamonds is there more than once." in done.err


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("felt.png", "No playing cards can be seen"),
        ("photos/2s/as.jpg", "no such file"),
        ("missing.txt", "No such file"),
        (OPENING.replace("(6) 4H ; stock 24", "(6) 4H 4S ; stock 23"), "4 of spades does not fit on the 4 of hearts"),
        (OPENING.replace("AC", "AX"), "'AX' is not a card"),
        ("AS KD " * 2000, "longer than the limit"),
    ],
    ids=lambda value: value[:16],
)
def test_bad_input_gets_one_sentence_and_no_move(command, photo, given, cause):
    Image.new("RGB", (160, 120), "green").save("felt.png")
    done = command("hint", given, "--json")
    (record,) = done.records
    assert (done.status, record["move"], record["win_chance"], record["sure"]) == (1, None, None, False)
    assert cause in record["reason"]
    assert cause in done.err and done.err.count("\n") == 1


def test_a_blocked_game_is_an_answer_and_the_rules_count(command):
    done = command("hint", BLOCKED, "--scoring", "Vegas", "--draw", 1, "--json")
    assert (done.status, done.records[0]["move"], done.records[0]["outlook"]) == (0, None, "blocked")
    assert command("hint", BLOCKED, "--draw", 1, "--json").records[0]["move"] == "recycle"


@pytest.mark.parametrize(("pile", "move"), [(1, None), (4, "AC-F")])
def test_a_doubt_is_always_shown_and_stops_a_move_that_rests_on_it(command, photo, monkeypatch, pile, move):
    reading = replace(cardsight.read(photo), doubts=(Doubt("A card is unclear.", pile, np.array([50, 50])),))
    monkeypatch.setattr("cardsight.vision.table.TableReader.read", lambda *_: reading)
    (record,) = command("hint", photo, "--json").records
    assert (record["move"], record["sure"], record["doubts"]) == (move, False, ["A card is unclear."])
    done = command("hint", photo, "--picture", "out.png")
    assert "A card is unclear." in done.out + done.err
    assert bool(len(ink("out.png", SOURCE))) == bool(move)
