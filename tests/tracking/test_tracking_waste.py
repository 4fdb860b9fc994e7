"""The waste at the pace of real play, where no card lies long enough to be beyond doubt."""

from dataclasses import replace

import pytest

from cardsight.engine.moves import DRAW, RECYCLE, WASTE, source_of
from cardsight.engine.rules import Rules

THREES = Rules(3, scoring="none")


def turn(table, moves, seconds=0.6, **changes):
    for move in moves:
        table.player.play(move)
        table.show(seconds, replace(table.layout(), **changes))


def has_talon(table):
    position = table.game.position
    return table.player.has_talon(position) and position.pass_number == table.player.truth.pass_number


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("count", [2, 4])
def test_a_miscount_is_found_although_each_draw_shows_only_briefly(sitting, seed, count):
    table = sitting(seed, THREES)
    turn(table, [*[DRAW] * 8, RECYCLE, DRAW])
    table.player.misdraw(count, backwards=False)
    table.show(0.6)
    turn(table, [DRAW] * 4)
    assert table.in_step and has_talon(table)


@pytest.mark.parametrize("seed", range(5))
def test_threes_laid_singly_are_told_by_their_rhythm_within_the_first_pass(sitting, seed):
    table = sitting(seed, THREES, squared=True)
    for _ in range(4):
        for card in table.player.truth.stock[:2]:
            table.show(0.4, replace(table.layout(), waste=(card,)))
        turn(table, [DRAW], 1.2)
    assert table.game.moves == [DRAW] * 4 and has_talon(table)


@pytest.mark.parametrize("seed", range(5))
def test_quick_draws_of_three_are_not_taken_for_single_cards(sitting, seed):
    table = sitting(seed, THREES, squared=True)
    turn(table, [*[DRAW] * 8, RECYCLE, DRAW, DRAW], 0.4)
    table.show(1.2)
    assert table.game.moves == table.player.game.moves


def test_a_hand_that_passes_over_the_waste_before_the_last_draw_is_no_recycle(sitting):
    table = sitting(1, Rules(1, scoring="none"))
    turn(table, [*[DRAW] * 24, RECYCLE, *[DRAW] * 23], 0.3)
    table.show(0.3, replace(table.layout(), waste=()))
    turn(table, [DRAW])
    assert has_talon(table)


@pytest.mark.parametrize("seed", range(5))
def test_the_card_beneath_showing_before_the_move_is_believed_disturbs_nothing(sitting, seed):
    table = sitting(seed, THREES)
    for _ in range(4):
        move = table.play(until=lambda move: move.card and source_of(table.player.truth, move.card) == WASTE)
        if move:
            table.show(0.4, replace(table.layout(), waste=table.after(move).waste[-1:]))
            table.play(1)
    table.show(1.2)
    assert table.in_step and has_talon(table)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("draws", [2, 5, 6])
def test_a_three_laid_in_reverse_stays_so_and_is_no_pass(sitting, seed, draws):
    table = sitting(seed, THREES)
    turn(table, [*[DRAW] * 8, RECYCLE, *[DRAW] * draws])
    table.player.misdraw(3, backwards=True)
    table.show(1.2)
    assert has_talon(table)
    turn(table, [*[DRAW] * (7 - draws), RECYCLE, *[DRAW] * 8])
    assert has_talon(table) and "forgotten" not in " ".join(table.messages)


def test_a_known_card_out_of_its_turn_is_a_pass_only_if_there_was_time_for_one(sitting):
    def passes(hidden_s):
        table = sitting(1, THREES, squared=True)
        first = table.player.truth.stock[2]
        turn(table, [*[DRAW] * 8, RECYCLE, *[DRAW] * 7], 1.2)
        table.show(hidden_s, replace(table.layout(), waste=(), stock=False))
        return table.show(0.6, replace(table.layout(), waste=(first,))).game.position.pass_number

    assert (passes(0), passes(1.2)) == (2, 3)


def test_a_stock_that_has_always_shown_is_spent_when_it_is_gone(sitting):
    table = sitting(1, Rules(1, 1, "vegas"))
    turn(table, [DRAW] * 10)
    table.player.play(DRAW)
    table.show(0.6, replace(table.layout(), waste=()))
    turn(table, [DRAW] * 13)
    assert not table.game.position.stock and len(table.game.position.waste) == 24


def test_a_waste_that_has_vanished_beside_the_stock_withholds_the_hint(sitting):
    table = sitting(1, THREES)
    turn(table, [DRAW] * 2)
    table.show(2.5, replace(table.layout(), waste=()))
    assert (table.tracker.status, table.tracker.message) == ("unsure", "The waste cannot be seen.")
    assert table.show(1).tracker.status == "following" and has_talon(table)
