"""The player's mistakes, and the reader's."""

from dataclasses import replace
from itertools import permutations

import pytest

from cardsight.engine.cards import Card
from cardsight.engine.events import Misread
from cardsight.engine.layout import ColumnView
from cardsight.engine.moves import DRAW, HOME, RECYCLE, Move, carry_out, legal_moves, source_of, takes, turns_up
from cardsight.engine.rules import Rules


def test_a_take_back_restores_the_score_and_keeps_what_was_seen(sitting):
    table = sitting()
    move = table.play(until=lambda move: turns_up(table.player.truth, move))
    score, source = table.game.score, source_of(table.player.truth, move.card)
    table.play(1)
    table.show(2).player.take_back()
    table.show()
    assert table.in_step and table.game.score == score and table.game.took_back
    assert table.game.position.columns[source].down[-1] is table.player.truth.columns[source].down[-1]


def test_a_draw_may_be_taken_back(sitting):
    table = sitting()
    for _ in range(2):
        table.player.play(DRAW)
        table.show(1.2)
    table.player.take_back()
    table.show(1.5)
    assert table.game.moves == [DRAW] and table.game.took_back
    assert table.game.position.stock[:3] == table.player.truth.stock[:3]


def sent_home_from_a_card(table):
    def fits_back(move):
        after = carry_out(table.player.truth, move, table.rules)
        source = source_of(table.player.truth, move.card)
        return source < HOME and takes(after.columns[source], move.card, table.rules) and after.stock

    move = table.play(until=lambda move: move.target == HOME and fits_back(move))
    back, score = Move(move.card, source_of(table.player.truth, move.card)), table.game.score
    table.play(1)
    table.show(2)
    return back, score


def test_a_card_straight_back_from_its_foundation_costs_nothing(sitting):
    table = sitting(3)
    back, score = sent_home_from_a_card(table)
    table.show(1, table.after(back))
    assert table.game.score == score


def test_a_card_back_from_its_foundation_later_costs_fifteen(sitting):
    table = sitting(3)
    back, _ = sent_home_from_a_card(table)
    score = table.game.score
    for move in (DRAW, back):
        table.player.play(move)
        table.show(1.2)
    assert table.game.moves[-1] == back and table.game.score == score - 15


def blunder(table):
    columns = table.player.truth.columns
    card, parent = columns[6].up[-1], columns[0].up[-1]
    assert not card.fits_on(parent)
    table.show(1.5, table.after(Move(card, 0)))
    return Move(card, 0), f"the {card.name} does not fit on the {parent.name}"


def test_an_illegal_move_is_named_and_may_be_put_back(sitting):
    table = sitting()
    move, reason = blunder(table)
    assert (table.tracker.status, table.tracker.illegal) == ("out_of_step", move) and reason in table.tracker.message
    table.show()
    assert table.tracker.status == "following" and table.in_step and not table.game.steps


def test_an_illegal_move_may_be_kept(sitting):
    table = sitting()
    move, _ = blunder(table)
    table.tracker.keep_illegal()
    table.show(1, table.after(move))
    assert table.game.moves == [move] and table.game.kept_illegal and table.tracker.status == "following"


def test_playing_on_keeps_an_illegal_move(sitting):
    table = sitting()
    move, _ = blunder(table)
    position = carry_out(table.player.truth, move, table.rules)
    then = next(other for other in legal_moves(position, table.rules) if other.card and other.card is not move.card)
    table.show(1.5, table.layout(carry_out(position, then, table.rules)))
    assert set(table.game.moves) == {move, then} and table.game.kept_illegal


def test_a_pass_too_many_is_illegal(sitting):
    table = sitting(rules=Rules(3, 1, "vegas"))
    for _ in range(8):
        table.player.play(DRAW)
        table.show()
    table.show(1, table.after(RECYCLE))
    assert table.tracker.illegal == RECYCLE and "no pass" in table.tracker.message
    table.show(1.5)
    assert table.tracker.status == "following" and table.game.moves == [DRAW] * 8
    table.show(1, table.after(RECYCLE)).tracker.keep_illegal()
    assert table.game.kept_illegal and table.game.position.pass_number == 2


def twin_in_column(table, index):
    card = table.player.truth.columns[index].up[-1]
    twin = Card.of(card.rank, 3 - card.suit)
    assert twin not in table.layout().faces
    return card, twin, table.with_column(index, ColumnView(index, (twin,)))


def test_a_first_misreading_is_put_right_by_later_ones(unwatched):
    table = unwatched()
    card, twin, misread = twin_in_column(table, 3)
    table.show(0.5, misread).show(2)
    assert table.in_step and not table.game.steps and Misread(twin, card) in table.game.log


def test_a_well_seen_card_outlasts_a_misreading(sitting):
    table = sitting().show(5)
    table.show(1.4, twin_in_column(table, 3)[2])
    assert table.in_step and table.tracker.status == "following" and not table.game.log


def test_a_misread_waste_card_gives_way_when_it_is_turned_up(sitting):
    table = sitting(squared=True)
    move = next(move for move in legal_moves(table.player.truth, table.rules) if turns_up(table.player.truth, move))
    hidden = table.player.truth.columns[source_of(table.player.truth, move.card)].down[-1]
    table.player.play(DRAW)
    table.show(1.2, replace(table.layout(), waste=(hidden,)))
    table.player.play(move)
    table.show(3)
    assert table.in_step


def test_a_lost_thread_is_said_at_once_and_found_again(sitting):
    table = sitting(rules=Rules(scoring="vegas"))
    table.play(6)
    columns = table.player.truth.columns
    table.player.truth = replace(table.player.truth, columns=(*columns[:4], columns[6], columns[4], columns[5]))
    assert table.show(0.6).tracker.status == "unsure"
    assert table.show(1).tracker.status == "out_of_step"
    assert table.show(6).tracker.status == "following" and table.in_step


@pytest.mark.parametrize("seed", range(1, 5))
def test_a_card_that_an_illegal_move_uncovered_may_be_turned_down_again(sitting, seed):
    def leaves_a_back(move):
        return turns_up(table.player.truth, move) and source_of(table.player.truth, move.card) > 1

    table = sitting(seed, squared=True)
    move = table.play(until=leaves_a_back)
    index = source_of(table.player.truth, move.card)
    table.play(1)
    column = table.player.truth.columns[index]
    wrong = table.after(Move(column.up[-1], 0))
    table.show(2, wrong)
    assert table.tracker.illegal == Move(column.up[-1], 0)
    table.show(0.6, replace(wrong, columns=(table.layout().columns[0], *wrong.columns[1:])))
    table.show(1.5)
    assert table.in_step and table.game.moves == table.player.game.moves


def a_new_card_and_a_turn_up(table):
    """A draw, a move of that card, and a turn-up that has nothing to do with it; with the turn-up's column."""
    drawn = carry_out(table.player.truth, DRAW, table.rules)
    moves = [move for move in legal_moves(drawn, table.rules) if move.card]
    for play, other in permutations(moves, 2):
        index = source_of(drawn, other.card)
        if play.card is drawn.waste[-1] and 2 < index < HOME and len({index, play.target, other.target}) == 3:
            return index, (DRAW, play, other)
    return None


def test_a_guessed_turn_up_is_undone_by_a_count_that_keeps_contradicting_it(sitting):
    misled = 0
    for table in (sitting(seed, Rules(1)) for seed in range(60)):
        if found := a_new_card_and_a_turn_up(table):
            index, moves = found
            for move in moves:
                table.player.play(move)
            view = table.layout().columns[index]
            table.show(0.3, table.with_column(index, replace(view, down=view.down - 1)))
            misled += not table.player.has_table(table.game.position)
            table.show(2.5)
            assert table.player.has_table(table.game.position)
    assert misled
