import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

import cardsight
from cardsight.datasets.tables import Stage
from cardsight.engine.cards import DECK
from cardsight.engine.moves import HOME, WASTE
from cardsight.vision.files import load_photo
from cardsight.vision.reading import Doubt

OPENING = "6D / (7C) AC / (2) 9S / (3) 5C / (4) 8H / (5) QD / (6) 4H ; stock 24"


@pytest.fixture(scope="module")
def photo(pytestconfig):
    return pytestconfig.rootpath / "docs/images/table.jpg"


def reading_of(text, *doubts):
    return cardsight.Reading(layout=cardsight.Layout.of(cardsight.parse_position(text)), doubts=doubts)


def test_every_public_name_exists():
    assert [getattr(cardsight, name).__name__ for name in dir(cardsight)] == cardsight.__all__
    assert not hasattr(cardsight, "nothing")


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("", "numpy cv2 numba"),
        ("from cardsight.cli import main, read, hint", "numpy cv2 numba"),
        ("cardsight.read(sys.argv[1])", "numba av"),
        (f"cardsight.hint({OPENING!r})", "cv2 onnxruntime"),
        ("from cardsight import *; list(follow(sys.argv[1]))", "torch"),
    ],
    ids=["import", "commands", "read", "hint", "everything"],
)
def test_a_call_loads_only_what_it_needs_and_never_qt(photo, code, unwanted):
    script = f"import sys, cardsight\n{code}\nprint(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script, photo], text=True).split()
    assert not {"PySide6", *unwanted.split()} & set(loaded)


def test_a_path_and_any_array_of_it_read_alike_from_several_threads(photo):
    picture = load_photo(photo)
    rgba = np.dstack([picture[..., ::-1], np.full(picture.shape[:2], 255, np.uint8)])
    given = [photo, str(photo), picture, rgba[..., 2::-1], rgba[..., [2, 1, 0, 3]], np.asfortranarray(picture)]
    with ThreadPoolExecutor(3) as pool:
        layouts = {reading.layout for reading in pool.map(cardsight.read, given)}
    assert layouts == {reading_of(OPENING).layout}
    assert not cardsight.read(np.zeros((60, 80), np.uint8)).cards


@pytest.mark.parametrize("array", [np.zeros((9, 9, 3)), *(np.zeros(s, np.uint8) for s in (9, (3, 9, 9), (0, 9, 3)))])
def test_an_array_that_is_no_picture_is_refused(array):
    with pytest.raises(cardsight.SourceError, match="uint8 and BGR"):
        cardsight.read(array)


def test_a_hint_takes_text_a_position_or_a_reading():
    for table in (OPENING, cardsight.parse_position(OPENING), reading_of(OPENING)):
        advice = cardsight.hint(table)
        assert (str(advice.move), advice.sure, advice.assumed) == ("AC-F", True, ())


def test_a_hint_lists_what_it_assumed():
    layout = replace(reading_of(OPENING).layout, stock=False)
    advice = cardsight.hint(cardsight.Reading(layout=layout))
    assert advice.sure and "out of view" in advice.assumed[0]
    assert "stock and waste" in cardsight.hint(cardsight.position_text(advice.position)).assumed[0]


def test_no_move_touches_a_pile_in_doubt():
    position = "KS / (1) AD / (2) 9S / (3) 5C / (4) 5S / (5) KC / (6) JS ; stock 24"
    for pile in (HOME, WASTE, 2, None):
        advice = cardsight.hint(reading_of(position, Doubt("Unclear.", pile)))
        assert (str(advice.move), advice.sure, advice.doubts) == ("AD-F", False, ("Unclear.",))
    two_home = "KS / (1) 2D / (2) 9S / (3) 5C / (4) 5S / (5) KC / (6) JS ; stock 23 ; home AD"
    king_waits = "- / (1) 9D / (2) 9S / (3) 5C / (4) 5S / (5) 7C / (6) KS ; stock 24 ; home AS"
    for text, pile in ((position, 1), (two_home, HOME), (king_waits, None)):
        with pytest.raises(cardsight.UnclearPictureError, match="Unclear"):
            cardsight.hint(reading_of(text, Doubt("Unclear.", pile)))


def test_no_verdict_is_given_while_any_card_is_in_doubt():
    nearly_won = "KS / KH / - / - / - / - / - ; home KC KD QH QS"
    assert cardsight.hint(reading_of(nearly_won)).outlook == "decided"
    with pytest.raises(cardsight.UnclearPictureError, match="Unclear"):
        cardsight.hint(reading_of(nearly_won, Doubt("Unclear.", 5)))


def test_a_solution_can_be_played_out():
    deal, rules = " ".join(map(str, DECK[::-1])), cardsight.Rules(draw=1)
    solution, position = cardsight.solve(deal, rules), cardsight.parse_position(deal)
    for move in solution.moves:
        position = cardsight.play(position, move, rules)
    assert solution.verdict == "win" and position.won


def test_following_frames_reports_each_change_once():
    before, stage = cardsight.parse_position(OPENING), Stage.house()
    after = cardsight.play(before, cardsight.Move.parse("AC-F"), cardsight.Rules())
    pictures = [stage.photograph(position, np.random.default_rng(0)) for position in (before, after)]
    updates = list(cardsight.follow(cardsight.Frame(pictures[n // 30], n / 10) for n in range(60)))
    assert [str(move) for update in updates for move in update.moves] == ["AC-F"]
    assert (updates[-1].status, updates[-1].game.score) == ("following", 15)
    assert len(updates) < 8
