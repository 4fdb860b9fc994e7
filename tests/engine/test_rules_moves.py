import json
import pickle
from pathlib import Path

import pytest

from cardsight.engine.cards import DECK, Card
from cardsight.engine.errors import IllegalMoveError, NotationError
from cardsight.engine.moves import DRAW, HOME, RECYCLE, Move, legal_moves, objection, play, turns_up
from cardsight.engine.notation import parse_position
from cardsight.engine.position import Position
from cardsight.engine.rules import Rules

# Counted by a second implementation of the rules, which shares no code with ours.
PERFT = [json.loads(line) for line in Path(__file__).with_name("perft.jsonl").read_text().splitlines()]
EVERY_MOVE = [*(Move(card, target) for card in DECK for target in range(HOME + 1)), DRAW, RECYCLE]


def after(position, moves, **rules):
    for move in moves.split():
        position = play(position, Move.parse(move), Rules(**rules))
    return position


def text(cards):
    return " ".join(map(str, cards))


def test_the_deal_goes_row_by_row_and_card_29_is_drawn_first():
    position = Position.deal(DECK)
    numbers = [[card.number + 1 for card in column.down + column.up] for column in position.columns]
    assert numbers[:3] == [[1], [2, 8], [3, 9, 14]]
    assert numbers[6] == [7, 13, 18, 22, 25, 27, 28]
    assert [len(column.up) for column in position.columns] == [1] * 7
    assert after(position, "draw", draw=1).waste == (DECK[28],)
    assert len(position.stock) == 24


@pytest.mark.parametrize("case", PERFT, ids=range(len(PERFT)))
def test_the_number_of_lines_of_each_length(case):
    rules, level, counts = Rules(case["draw"], case["passes"]), [parse_position(case["position"])], []
    for _ in case["counts"]:
        level = [play(position, move, rules) for position in level for move in legal_moves(position, rules)]
        counts.append(len(level))
    assert counts == case["counts"]


def test_a_run_may_be_split_anywhere(table):
    position = after(table("9S 8H 7C 6D / 8D"), "7C-2")
    assert [text(column.up) for column in position.columns[:2]] == ["9S 8H", "8D 7C 6D"]


def test_an_exposed_card_is_turned_up(table):
    before = table("(2C 3C) 8H / 9S")
    assert turns_up(before, Move.parse("8H-2"))
    column = after(before, "8H-2").columns[0]
    assert (text(column.down), text(column.up)) == ("2C", "3C")


def test_an_unseen_card_awaits_its_turn_up_and_takes_nothing(table):
    position = after(table("(??) 8H / 9S / KD"), "8H-2")
    assert position.columns[0].awaits_turn_up
    assert "must be turned up first" in objection(position, Move.parse("KD-1"), Rules())


@pytest.mark.parametrize(
    ("move", "why"),
    [
        ("8H-2", "8 of hearts does not fit on the 9 of diamonds"),
        ("7C-2", "7 of clubs does not fit on the 9 of diamonds"),
        ("8H-4", "only a King may enter an empty column"),
        ("8H-F", "8 of hearts is buried"),
        ("7C-F", "cannot go home before the 2 of clubs"),
        ("2C-F", "2 of clubs is not free"),
        ("8S-2", "8 of spades is not free"),
        ("8C-2", "8 of clubs is not free"),
        ("AC-F", "already there"),
        ("8H-1", "already there"),
        ("recycle", "stock is not empty"),
    ],
)
def test_an_illegal_move_says_why(table, move, why):
    position = table("(2C) 8H 7C / 9D / KS", stock="8C", waste="8S 5H", home="AC")
    with pytest.raises(IllegalMoveError, match=why):
        after(position, move)


def test_an_empty_column_takes_a_king_with_its_run_or_by_choice_any_card(table):
    position = table("(2C) KS QH / 5D")
    assert text(after(position, "KS-3").columns[2].up) == "KS QH"
    assert text(after(position, "5D-3", any_card_to_empty=True).columns[2].up) == "5D"


def test_a_card_comes_back_from_a_foundation_unless_that_is_turned_off(table):
    position = table("4S", home="3H")
    assert text(after(position, "3H-1").foundations) == "2H"
    with pytest.raises(IllegalMoveError, match="may not come back"):
        after(position, "3H-1", pull_backs=False)


def test_a_draw_turns_three_or_fewer_and_a_recycle_keeps_the_order():
    start = parse_position("KS / KH / KD / KC / - / - / - ; stock QS QH QD QC ; home JC JD JH JS")
    assert text(after(start, "draw").waste) == "QS QH QD"
    assert text(after(start, "draw draw").waste) == "QS QH QD QC"
    assert after(start, "draw draw recycle").stock == start.stock
    assert text(after(start, "draw QD-F QH-F").waste) == "QS"
    with pytest.raises(IllegalMoveError, match="not free"):
        after(start, "draw QH-F")


@pytest.mark.parametrize("passes", [1, 2, 3])
def test_the_passes_run_out(passes):
    position = after(Position.deal(DECK), " recycle ".join(["draw " * 8] * passes), passes=passes)
    assert position.pass_number == passes
    with pytest.raises(IllegalMoveError, match="no pass through the stock is left"):
        after(position, "recycle", passes=passes)


def test_the_game_is_won_with_all_52_home():
    position = parse_position("KS / - / - / - / - / - / - ; home KC KD KH QS")
    assert not position.won
    assert after(position, "KS-F").won


def test_the_defaults():
    assert Rules() == Rules(3, None, "standard", any_card_to_empty=False, pull_backs=True, thoughtful=False)
    assert [Rules(draw, scoring="vegas").passes for draw in (1, 3)] == [1, 3]
    assert Rules(passes=None, scoring="vegas").passes is None


@pytest.mark.parametrize("wrong", [{"draw": 2}, {"draw": True}, {"passes": 0}, {"passes": "3"}, {"scoring": "golf"}])
def test_rules_that_do_not_exist_are_refused(wrong):
    with pytest.raises(NotationError, match=next(iter(wrong))):
        Rules(**wrong)


def test_legal_play_never_gives_an_impossible_position(walks):
    for _, steps in walks:
        for position, _ in steps:
            assert position.faults() + position.misfits() == []


def test_the_listed_moves_are_just_those_with_no_objection(walks):
    for rules, steps in walks:
        for position, _ in steps[::15]:
            allowed = [move for move in EVERY_MOVE if objection(position, move, rules) is None]
            assert sorted(map(str, legal_moves(position, rules))) == sorted(map(str, allowed))


def test_cards_keep_their_identity_through_pickling():
    assert pickle.loads(pickle.dumps(Position.deal(DECK))) == Position.deal(DECK)
    assert pickle.loads(pickle.dumps(DECK[9])) is Card.parse("10♣")
