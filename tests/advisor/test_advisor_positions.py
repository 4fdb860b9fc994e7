"""Single positions: partly known ones, the ends of games, and the words."""

import random
from dataclasses import replace
from itertools import islice

import pytest

from cardsight.engine.advisor.advisor import Advisor
from cardsight.engine.advisor.outcome import finish, is_blocked
from cardsight.engine.advisor.warmup import is_compiled
from cardsight.engine.advisor.words import action, reason
from cardsight.engine.hint import Outlook
from cardsight.engine.layout import Layout, complete
from cardsight.engine.moves import DRAW, RECYCLE, Move, carry_out, play
from cardsight.engine.notation import parse_position
from cardsight.engine.position import Guess
from cardsight.engine.rules import Rules

pytestmark = pytest.mark.usefixtures("unhurried")

DEAL = "6D / (1) 2H / (2) 9S / (3) 5C / (4) 8D / (5) QD / (6) 4H ; stock 24"
# No card fits anywhere, and the stock is used up.
STUCK = "(4) KH / (4) KD / (4) QH / (4) QD / (3) JH / (3) JD / (3) 9H ; home 5C 5D 5H 5S"


def plan_of(text):
    return tuple(map(Move.parse, text.split()))


def hint_for(text, rules=None, **options):
    return Advisor(**options).hint(parse_position(text), rules or Rules())


def test_warming_up_is_remembered():
    assert is_compiled()


def test_a_followed_game_looks_through_the_stock_first_but_a_single_photo_plays():
    assert hint_for(DEAL).plan == (DRAW,)
    alone = hint_for(DEAL, remembers=False)
    assert alone.move in plan_of("4H-4 5C-1 8D-3") and "turns up a card" in alone.reason
    assert 0 < alone.win_chance < 1 and alone.alternatives


def test_a_photo_of_any_moment_gets_a_legal_move_and_no_false_claim(follow):
    rng, moves = random.Random(1), 0
    for seed, rules in enumerate([Rules(3), Rules(1), Rules(3, scoring="vegas"), Rules(1, 2), Rules(3)]):
        for known, truth, _ in list(follow(Advisor().hint, seed, rules))[:-1:7]:
            layout = Layout.of(known)
            if rng.random() < 0.4:
                layout = replace(layout, columns=tuple(replace(c, down=None) if c.down else c for c in layout.columns))
            position = complete(replace(layout, stock=layout.stock and rng.random() < 0.7), rules).position
            hint = Advisor(remembers=False).hint(position, rules, 0.004)
            if hint.move and hint.move.card:
                play(truth, hint.move, rules)
                moves += 1
            if Guess.STOCK in position.guessed:
                assert hint.move != RECYCLE and hint.outlook not in (Outlook.BLOCKED, Outlook.LOST)
    assert moves > 30


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("6D / (1) / (2) 9S / (3) 5C / (4) 8D / (5) QD / (6) 4H ; stock 24 ; home AC", "Turn up the card in column 2"),
        (DEAL.replace("stock 24", "stock 21 ; waste 3"), "Show the waste's playable card"),
    ],
)
def test_a_card_that_is_due_is_asked_for_but_has_a_chance(text, said):
    hint = hint_for(text)
    assert (hint.move, hint.action) == (None, said)
    assert 0.05 < Advisor().win_chance(parse_position(text), Rules()) < 0.95


def test_the_chance_before_a_turn_up_is_that_of_the_plan(follow):
    steps = islice(follow(Advisor().hint, 3, Rules(), think=0.05), 10, 60)
    last_moves = [(known, hint) for known, _, hint in steps if len(hint.plan) == 1 and hint.move.card]
    assert len(last_moves) > 3
    for known, hint in last_moves:
        after = carry_out(known, hint.move, Rules())
        assert Advisor().win_chance(after, Rules()) == pytest.approx(hint.win_chance, abs=0.1)


def test_a_kept_illegal_run_gets_a_legal_move_with_no_chance():
    position = parse_position("6D / (1) AC / (2) 9S / (3) 5C / (4) 8H / (5) QD / (6) 4H 4S ; stock 23")
    hint = Advisor().hint(position, Rules())
    assert (str(hint.move), hint.win_chance) == ("AC-F", None)
    assert Advisor().win_chance(position, Rules()) is None


def test_a_blocked_game_is_called_so_unless_its_counts_are_guessed():
    assert is_blocked(parse_position(STUCK), Rules())
    assert (hint_for(STUCK).outlook, hint_for(STUCK).win_chance) == (Outlook.BLOCKED, 0)
    assert hint_for(STUCK + " ; guess stock").outlook is Outlook.OPEN


def test_a_lost_game_is_still_played_for_points():
    hint = hint_for(STUCK.replace("(3) 9H", "(2) 9H") + " ; waste 6C")
    assert (hint.outlook, hint.win_chance, hint.plan) == (Outlook.LOST, 0, plan_of("6C-F"))


def test_a_game_that_only_a_pull_back_saves_is_not_given_up():
    text = (
        STUCK.replace("(3) JD", "(3) 4D")
        .replace("(3) 9H", "(4) 6H")
        .replace("5D 5H", "3D 4H")
        .replace("(3) JH", "(5) JH")
    )
    assert hint_for(text.replace("4D", "4H").replace("3D 4H", "5D 2H")).plan[0] in plan_of("5C-7 5S-7")


def test_a_decided_game_comes_with_its_finish():
    position = parse_position("KC QD / KD / KH / - / - / - / - ; stock KS QS ; home QC JD QH JS")
    hint = Advisor().hint(position, Rules())
    assert hint.outlook is Outlook.DECIDED and len(hint.plan) == len(finish(position, Rules())) == 7
    for move in hint.plan:
        position = play(position, move, Rules())
    assert Advisor().hint(position, Rules()).outlook is Outlook.WON


def test_turns_of_the_stock_and_the_card_after_them_are_one_step():
    assert action(plan_of("draw draw draw draw 6C-2 5H-2")) == "Draw 4 times, then 6 of clubs to column 2"
    assert (
        action(plan_of("recycle draw draw AS-F"))
        == "Turn the waste over, then draw twice, then Ace of spades to its foundation"
    )


@pytest.mark.parametrize(
    ("waste", "plan", "why"),
    [
        ("KS", "4H-4", "It turns up a card in column 7, which hides the most."),
        ("AS", "AS-F", "Aces and twos are of no use in the columns."),
        ("3S", "3S-7 2H-7", "It makes a place for the 2 of hearts, on the way to a turn-up in column 2."),
        ("AH", "draw", "It shows a stock card that has not been seen yet, and the stock can be gone through again."),
    ],
)
def test_the_reason_is_read_off_the_plan(waste, plan, why):
    position = parse_position(DEAL.replace("stock 24", f"stock 21 ; waste 2 {waste}"))
    assert reason(position, plan_of(plan), Rules()) == why
