import numpy as np

from cardsight.engine.cards import Card
from cardsight.engine.layout import ColumnView, Layout
from cardsight.engine.moves import HOME, WASTE
from cardsight.engine.position import Column, Position
from cardsight.vision.reading import Detection, Reading
from cardsight.vision.spots import Spots

COLUMNS = {"9S": (0, 0, 200), "5C": (1, 100, 200), "QD": (2, 200, 200)}
FIRST = {**COLUMNS, "8H": (WASTE, 100, 0), "2C": (HOME, 300, 0), "AD": (HOME, 400, 0)}


def reading(cards, shift=0):
    found = []
    for text, (pile, x, y) in cards.items():
        outline = np.array([(0, 0), (70, 0), (70, 100), (0, 100)], float) + np.array([x + shift, y])
        found.append(Detection(Card.parse(text), 1.0, outline, outline, pile))
    piles = [tuple(card.face for card in found if card.pile == pile) for pile in range(WASTE + 1)]
    return Reading(tuple(found), Layout(tuple(ColumnView(0, up) for up in piles[:HOME]), piles[WASTE], piles[HOME]))


def taught():
    spots = Spots()
    layout, _ = spots.look(reading(FIRST))
    spots.learn(layout, Position((Column(),) * 7, waste=(Card.parse("8H"),), home=(2, 1, 0, 0)))
    return spots


def test_an_ace_where_the_waste_lies_is_the_waste_also_after_the_camera_has_moved():
    layout, _ = taught().look(reading({**COLUMNS, "AH": (HOME, 100, 0), "2C": (HOME, 300, 0)}, shift=200))
    assert str((layout.waste, layout.foundations)) == "((AH,), (2C,))"


def test_foundations_do_not_pass_for_columns_or_for_the_waste():
    layout, _ = taught().look(reading({"3C": (3, 300, 0), "AD": (4, 400, 0), "9S": (WASTE, 0, 200)}))
    assert sorted(map(str, layout.faces)) == sorted(map(str, layout.foundations)) == ["3C", "AD"]
    layout, _ = taught().look(reading({**COLUMNS, "2C": (WASTE, 300, 0)}))
    assert str((layout.waste, layout.foundations)) == "((), (2C,))"


def test_a_card_that_has_shifted_is_being_carried():
    assert taught().look(reading({**FIRST, "5C": (1, 130, 210), "9S": (0, 3, 202)}))[1] == {Card.parse("5C")}


def test_a_card_that_lies_where_it_lay_in_a_column_is_no_waste_and_no_foundation():
    spots, cards = Spots(), {**COLUMNS, "8D": (0, 0, 225)}
    runs = [tuple(map(Card.parse, run.split())) for run in ("9S 8D", "5C", "QD", "", "", "", "")]
    spots.learn(spots.look(reading(cards))[0], Position(tuple(Column((), run) for run in runs)))
    layout, _ = spots.look(reading({**cards, "8D": (HOME, 0, 225), "QD": (WASTE, 200, 200)}))
    assert [column.up for column in layout.columns] == runs and not layout.waste and not layout.foundations
    for _ in range(2):
        layout, _ = spots.look(reading({**cards, "8D": (HOME, 400, 0)}))
    assert str(layout.foundations) == "(8D,)"
