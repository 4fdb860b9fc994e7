"""Whole games: legal under every variant, strong, steady, and blind to what has not been seen."""

import random
from dataclasses import replace
from itertools import islice, pairwise, product

import pytest

from cardsight.engine.advisor.advisor import Advisor
from cardsight.engine.advisor.plain import plain_hint
from cardsight.engine.cards import Unseen
from cardsight.engine.deals import shuffled
from cardsight.engine.hint import Outlook
from cardsight.engine.moves import DRAW, RECYCLE, carry_out, play
from cardsight.engine.position import Position
from cardsight.engine.rules import Rules
from cardsight.engine.solver.solve import Verdict, solve

VARIANTS = [
    Rules(draw, passes, scoring, any_card, pull_backs)
    for draw, (passes, scoring), (any_card, pull_backs) in product(
        (1, 3),
        ((None, "standard"), (None, "vegas"), (1, "vegas"), (3, "windows")),
        ((False, True), (True, True), (False, False)),
    )
]


def plain(position, rules, _think):
    return plain_hint(position, rules)


@pytest.mark.parametrize("number", range(len(VARIANTS)))
def test_what_is_claimed_in_a_game_is_true(follow, number):
    rules, last = VARIANTS[number], None
    for known, truth, hint in follow(Advisor().hint, number, rules, squared=number % 2 == 0):
        assert hint.action and hint.reason.endswith(".")
        for plan in (choice.plan for choice in hint.alternatives):
            assert plan != hint.plan
            play(known, plan[0], rules)
        if hint.outlook is Outlook.DECIDED and last is not Outlook.DECIDED:
            for move in hint.plan:
                truth = play(truth, move, rules)
            assert truth.won
        if hint.outlook in (Outlook.LOST, Outlook.BLOCKED):
            assert hint.win_chance == 0
            assert solve(truth, rules, positions=100_000).verdict is not Verdict.WIN
        last = hint.outlook
    assert last in (Outlook.WON, Outlook.LOST, Outlook.BLOCKED) or rules.scoring == "vegas"


def test_it_wins_far_more_than_rules_of_thumb(follow):
    def wins(advise):
        return sum(list(follow(advise, seed, Rules(scoring="none")))[-1][0].won for seed in range(24))

    assert wins(Advisor().hint) >= max(9, wins(plain) + 3)


@pytest.mark.parametrize("rules", [Rules(1), Rules(3), Rules(3, scoring="vegas"), Rules(1, any_card_to_empty=True)])
def test_the_plain_advisor_ends_its_games_too(follow, rules):
    assert list(follow(plain, 1, rules))[-1][2].outlook in (Outlook.WON, Outlook.BLOCKED)


def test_a_plan_is_kept_to_its_end(follow):
    hints = [hint for _, _, hint in follow(Advisor().hint, 3, Rules())]
    followed = [(before, after) for before, after in pairwise(hints) if len(before.plan) > 1]
    assert len(followed) > 30
    assert all(after.plan == before.plan[1:] for before, after in followed)


@pytest.mark.parametrize(("rules", "squared"), [(Rules(3), False), (Rules(3), True), (Rules(1, 1, "vegas"), False)])
def test_permuting_the_unseen_cards_never_changes_a_hint(follow, rules, squared):
    for seed, moves in product(range(3), (5, 25, 45)):
        steps = list(islice(follow(Advisor().hint, seed, rules, squared), moves))
        start, known = steps[0][1], steps[-1][0]
        unseen = known.unseen_cards
        other = start.reveal(dict(zip(unseen, random.Random(seed).sample(unseen, len(unseen)), strict=True)))
        assert other != start
        again = islice(follow(Advisor().hint, other, rules, squared), moves)
        assert [hint for _, _, hint in again] == [hint for _, _, hint in steps]


def test_the_numbers_of_unseen_slots_tell_it_nothing(follow):
    known = list(islice(follow(Advisor().hint, 2, Rules()), 20))[-1][0]
    renumbered = known.reveal({Unseen(number): Unseen(99 - number) for number in range(52)})
    assert Advisor().hint(renumbered, Rules()) == Advisor().hint(known, Rules())


def test_thoughtful_is_played_by_the_solver(follow):
    rules = Rules(thoughtful=True)
    for seed in range(6):
        steps = list(follow(Advisor().hint, seed, rules, think=0.25))
        won = solve(steps[0][1], rules).verdict is Verdict.WIN
        assert (steps[0][2].win_chance, steps[-1][0].won) == (won, won)


def test_thoughtful_looks_through_an_unseen_stock_first(unhurried):
    rules, deck = Rules(thoughtful=True), shuffled(1)
    hint = Advisor().hint(Position.deal([*deck[:28], *map(Unseen, range(24))]), rules)
    assert hint.plan[-1] == DRAW and hint.outlook is Outlook.OPEN


def test_a_deal_too_hard_to_solve_in_time_still_gets_a_hint(unhurried):
    rules = Rules(thoughtful=True)
    deals = (Position.deal(shuffled(seed)) for seed in range(100))
    hard = next(deal for deal in deals if solve(deal, rules, positions=20_000).verdict is Verdict.UNKNOWN)
    hint = Advisor().hint(hard, rules, think=0.001)
    assert 0 < hint.win_chance < 1
    play(hard, hint.move, rules)


def test_pondering_leaves_nothing_to_do_when_the_card_shows(follow, monkeypatch):
    advisor, rules = Advisor(), Rules()
    steps = follow(advisor.hint, 3, rules)
    known, truth, hint = next(step for step in steps if len(step[2].plan) == 1 and step[0].pass_number > 1)
    after = carry_out(known, hint.move, rules)
    index = next(index for index, column in enumerate(after.columns) if column.awaits_turn_up)
    shown = after.reveal({after.columns[index].down[-1]: truth.columns[index].down[-1]})
    expected = Advisor().hint(shown, rules, 0.004)
    assert sum(iter(advisor.ponder, False)) == len(after.unseen_cards)
    monkeypatch.setattr(Advisor, "_decide", None)
    assert advisor.hint(shown, rules, 0.004) == expected


def test_fewer_recycles_are_advised_where_they_cost_points(follow):
    def recycles(rules):
        return sum(hint.move == RECYCLE for seed in range(8) for _, _, hint in follow(Advisor().hint, seed, rules))

    assert recycles(Rules(1)) < recycles(replace(Rules(1), scoring="none"))
