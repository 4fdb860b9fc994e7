"""Legal play, as it looks at a real table."""

from dataclasses import replace

import pytest

from cardsight.engine.events import Settled
from cardsight.engine.layout import ColumnView, Unread
from cardsight.engine.moves import DRAW, HOME, RECYCLE, source_of, turns_up
from cardsight.engine.rules import Rules

VEGAS = Rules(3, 3, "vegas")


@pytest.mark.parametrize("squared", [False, True])
@pytest.mark.parametrize("rules", [Rules(1, 1, "vegas"), Rules(1, scoring="none"), VEGAS], ids=str)
@pytest.mark.parametrize("seed", [1, 2])
def test_a_watched_game_gives_every_move(sitting, seed, rules, squared):
    table = sitting(seed, rules, squared)
    table.play()
    assert table.game.moves == table.player.game.moves
    assert table.in_step and table.player.has_talon(table.game.position)
    assert not table.game.doubts and not table.game.took_back


@pytest.mark.parametrize("variant", ["thoughtful", "any_card_to_empty"])
def test_variants_are_followed(sitting, variant):
    table = sitting(3, Rules(**{variant: True}))
    table.play(50)
    assert table.game.moves == table.player.game.moves and table.in_step


@pytest.mark.parametrize("seed", range(6))
def test_photos_with_several_moves_between_them(sitting, seed):
    table = sitting(seed, Rules(1, None, "vegas"), photos=True)
    for _ in range(10):
        table.play(4, shown=False)
        table.show()
        assert table.in_step and table.tracker.status == "following"
    assert table.game.seconds == 0


def test_a_hand_over_one_pile_does_not_hold_up_the_others(sitting):
    table = sitting()
    move = table.play(until=lambda move: move.card)
    idle = next(index for index in range(7) if index not in (move.target, source_of(table.player.truth, move.card)))
    table.player.play(move)
    table.show(0.3, table.with_column(idle, ColumnView()))
    assert table.in_step
    assert table.show(10, table.with_column(idle, ColumnView())).tracker.status == "following"


def test_a_card_that_is_carried_over_a_place_where_it_fits_is_not_played(sitting):
    table = sitting()
    move = table.play(until=lambda move: move.card)
    before = table.game.revision
    table.show(0.8, table.after(move), moving={move.card}).show()
    assert table.game.revision == before


def test_a_card_that_is_turned_up_late_is_waited_for(sitting):
    table = sitting()
    move = table.play(until=lambda move: turns_up(table.player.truth, move))
    source = source_of(table.player.truth, move.card)
    table.player.play(move)
    table.show(2, table.with_column(source, ColumnView(len(table.player.truth.columns[source].down) + 1)))
    assert table.game.position.columns[source].awaits_turn_up and table.tracker.status == "following"
    assert table.show().in_step


def test_a_card_lifted_from_a_squared_waste_is_no_draw(sitting):
    table = sitting(squared=True)
    move = table.play(until=lambda move: table.player.truth.waste[-1:] == (move.card,))
    table.show(2, replace(table.layout(), waste=table.player.truth.waste[-2:-1]))
    table.play(1)
    assert table.game.moves == table.player.game.moves and table.game.moves[-1] == move


def test_a_card_that_cannot_be_read_stops_the_hints(sitting):
    table = sitting()
    table.show(2, table.with_column(3, ColumnView(3, (Unread(),))))
    assert (table.tracker.status, table.tracker.message) == ("unsure", "The last card of column 4 cannot be read.")
    assert table.show().tracker.status == "following"


def test_a_draw_that_was_missed_is_put_in_its_place_on_the_next_pass(sitting):
    table = sitting(rules=Rules(scoring="none"))
    for number, move in enumerate([*[DRAW] * 8, RECYCLE, *[DRAW] * 4]):
        table.player.play(move)
        if number != 2:
            table.show()
    assert table.game.position.waste == table.player.truth.waste
    assert table.game.position.stock == table.player.truth.stock
    assert table.game.moves == table.player.game.moves


def test_a_stock_in_the_hand_still_has_its_passes_counted(sitting):
    table = sitting(rules=VEGAS, squared=True)
    for move in [*[DRAW] * 8, RECYCLE] * 2 + [DRAW]:
        table.player.play(move)
        table.show(1.2, replace(table.layout(), stock=False))
    assert table.game.position.pass_number == 3 and not table.game.doubts


def test_threes_laid_singly_are_counted_as_threes(sitting):
    table = sitting(rules=VEGAS, squared=True)
    for move in [*[DRAW] * 8, RECYCLE, DRAW, DRAW]:
        for card in table.player.truth.stock[:2] if move == DRAW else ():
            table.show(0.3, replace(table.layout(), waste=(card,)))
        table.player.play(move)
        table.show(0.5)
    assert table.game.moves == table.player.game.moves
    assert not any("draw really" in message for message in table.messages)


@pytest.mark.parametrize("count, backwards", [(3, True), (2, False), (4, False)])
def test_a_three_that_is_reversed_or_miscounted_is_followed(sitting, count, backwards):
    table = sitting(2, Rules(3, None, "vegas"))
    table.play(until=lambda move: move == RECYCLE)
    table.play(2)
    table.player.misdraw(count, backwards)
    table.show(1.2)
    assert table.in_step
    table.play(25)
    assert table.in_step and table.game.position.pass_number == table.player.truth.pass_number


def test_a_shuffled_stock_is_forgotten_aloud(sitting):
    table = sitting(rules=Rules(1, scoring="none"))
    for move in [*[DRAW] * 24, RECYCLE]:
        table.player.play(move)
        table.show(0.3)
    for card in (table.player.truth.stock[at * 7 % 24] for at in range(1, 13)):
        table.show(1.2, replace(table.layout(), waste=(card,)))
    assert table.game.position.waste[-1] is card
    assert any("forgotten" in message for message in table.messages)


@pytest.mark.parametrize("played, told", [(1, 3), (3, 1)])
def test_play_that_contradicts_the_chosen_draw_is_pointed_out(sitting, played, told):
    table = sitting(rules=Rules(played), squared=True, told=Rules(told))
    for move in [*[DRAW] * (24 // played), RECYCLE, DRAW, DRAW]:
        table.player.play(move)
        table.show(1.2)
    assert f"Is the draw really {told}?" in table.tracker.message


def test_a_waste_out_of_view_is_said_and_leaves_the_score_to_the_player(sitting):
    table = sitting(rules=Rules(1))
    table.play(until=lambda move: move == DRAW)
    table.play(1)
    table.show(5, replace(table.layout(), waste=(), stock=False))
    assert "out of view" in table.tracker.message
    for _ in range(3):
        table.player.play(DRAW)
    table.show()
    assert table.game.doubts
    table.tracker.apply(Settled(40, 2))
    table.show()
    assert (table.game.score, table.game.position.pass_number, table.game.doubts) == (40, 2, [])


def test_the_clock_runs_from_the_first_move_and_stops_for_a_pause(sitting):
    table = sitting().show(20)
    assert table.tracker.seconds == 0
    table.play(1)
    table.show(4.7)
    table.tracker.clock.paused = True
    table.show(30)
    table.tracker.clock.paused = False
    table.time += 3600  # a closed lid
    table.show(1).play(1)
    assert table.game.seconds == pytest.approx(6, abs=0.25)


def test_a_lone_foundation_taken_for_the_waste_is_no_move(sitting):
    table = sitting(11)
    table.play(until=lambda move: move.target == HOME)
    table.play(1)
    assert not table.game.position.waste
    layout, before = table.layout(), table.game.revision
    table.show(3, replace(layout, waste=layout.foundations, foundations=()))
    assert table.game.revision == before
