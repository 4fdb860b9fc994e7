"""A game that was begun with its columns numbered from the wrong end."""

from dataclasses import replace

import pytest

from cardsight.engine.record import parse_record, record_text
from cardsight.engine.rules import Rules


def backwards(table):
    layout = table.layout()
    return replace(layout, columns=layout.columns[::-1])


def begun_backwards(table, moves):
    table.show(2, backwards(table))
    for _ in range(moves):
        table.play(1, shown=False)
        table.show(1.2, backwards(table))
    assert not table.player.has_table(table.game.position)
    return table


@pytest.mark.parametrize("photos", [False, True])
@pytest.mark.parametrize("seed", range(12))
def test_it_is_turned_round_with_its_moves_and_score(unwatched, seed, photos):
    table = begun_backwards(unwatched(seed, Rules(1), squared=True, photos=photos), moves=seed % 4)
    game = table.game
    table.show(1.5)
    assert table.in_step and table.tracker.status == "following"
    assert table.game.moves == table.player.game.moves and not table.tracker.finished
    assert table.game is game or not seed % 4
    table.play(10)
    assert table.in_step
    assert parse_record(record_text(table.game)).moves == table.player.game.moves


def test_one_reading_the_wrong_way_round_changes_nothing(sitting):
    table = sitting(squared=True)
    table.play(2)
    revision = table.game.revision
    table.show(0.1, backwards(table)).show()
    assert table.game.revision == revision and table.in_step


def test_turning_round_keeps_the_clock(unwatched):
    table = begun_backwards(unwatched(3, Rules(1), squared=True), moves=2)
    seconds = table.tracker.seconds
    assert table.show(1).tracker.seconds == pytest.approx(seconds + 1, abs=0.01)
