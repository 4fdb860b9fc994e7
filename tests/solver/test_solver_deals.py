"""Whole deals: lines, limits and shuffles."""

import datetime
import random
import statistics
from itertools import count

import pytest

from cardsight.engine import deals
from cardsight.engine.cards import DECK, Unseen
from cardsight.engine.errors import CardsightError
from cardsight.engine.moves import legal_moves, play
from cardsight.engine.notation import parse_position
from cardsight.engine.position import Position
from cardsight.engine.rules import Rules
from cardsight.engine.solver.solve import Verdict, solve


def deal(seed):
    return Position.deal(deals.shuffled(seed))


def replay(position, moves, rules):
    for move in moves:
        position = play(position, move, rules)
    return position


@pytest.fixture(scope="module")
def hard():
    return next(d for d in map(deal, count()) if solve(d, Rules(), positions=300_000).verdict is Verdict.UNKNOWN)


@pytest.mark.parametrize(("draw", "fewest", "longest"), [(3, 72, 130), (1, 82, 150)])
def test_most_deals_are_won_by_short_legal_lines(draw, fewest, longest):
    found = {seed: solve(deal(seed), Rules(draw), positions=100_000) for seed in range(100)}
    wins = {seed: solution.moves for seed, solution in found.items() if solution.verdict is Verdict.WIN}
    assert all(replay(deal(seed), moves, Rules(draw)).won for seed, moves in wins.items())
    assert fewest <= len(wins) < 100
    assert statistics.median(map(len, wins.values())) <= longest


@pytest.mark.parametrize(
    "rules", [Rules(3), Rules(1), Rules(3, 3), Rules(1, 2), Rules(3, pull_backs=False), Rules(any_card_to_empty=True)]
)
def test_no_position_on_a_way_to_a_win_is_called_lost(rules):
    """The ways are found after aimless play, so that they pass through odd positions."""
    rng, checked = random.Random(1), 0
    for seed in range(14):
        position = deal(seed)
        for _ in range(12):
            position = play(position, rng.choice(list(legal_moves(position, rules))), rules)
        moves = solve(position, rules, positions=20_000).moves
        for start in range(0, len(moves), 9):
            position = replay(position, moves[max(0, start - 9) : start], rules)
            assert solve(position, rules, positions=5_000).verdict is not Verdict.LOSS
            checked += 1
    assert checked > 20


def test_vegas_gets_the_most_cards_home():
    rules = Rules(1, scoring="vegas")
    lost = [(d, found) for d in map(deal, range(8)) if (found := solve(d, rules)).verdict is Verdict.LOSS]
    assert any(found.cards_home for _, found in lost)
    assert all(found.best and replay(d, found.moves, rules).cards_home == found.cards_home for d, found in lost)


@pytest.mark.parametrize(
    "limit", [{"seconds": 0}, {"positions": 5_000}, {"memory": 200_000}, {"cancelled": lambda: True}]
)
def test_a_search_that_is_cut_short_claims_nothing(hard, limit):
    found = solve(hard, Rules(), **limit)
    assert (found.verdict, found.moves, found.best) == (Verdict.UNKNOWN, (), False)
    assert found.positions < 50_000


def test_cancelling_is_asked_for_often(hard):
    asked = count()
    found = solve(hard, Rules(), 1e9, lambda: next(asked) < 0, positions=300_000)
    assert found.positions / next(asked) < 20_000


def test_one_unseen_card_is_deduced_and_two_are_refused():
    assert solve(parse_position("(1) KC / - / - / - / - / - / - ; home QC QD KH KS"), Rules()).verdict is Verdict.WIN
    with pytest.raises(CardsightError, match="2 are not known"):
        solve(Position.deal([Unseen(0), Unseen(1), *DECK[2:]]), Rules())


def test_shuffles_are_the_same_everywhere():
    assert " ".join(map(str, deals.shuffled(1)[:6])) == "5S 9S 9H JS AS QH"
    assert " ".join(map(str, deals.daily(datetime.date(2027, 1, 1), Rules())[:6])) == "AS KS 6C TS QH 2H"


def test_a_winnable_deal_can_be_won_under_the_rules_given():
    rules = Rules(1, scoring="vegas")
    decks = [deals.winnable(rules, seed) for seed in range(3)]
    assert all(solve(Position.deal(deck), rules).verdict is Verdict.WIN for deck in decks)
    assert decks != [deals.shuffled(seed) for seed in range(3)]
