"""The game's log and its clock."""

import pytest

from cardsight.engine.cards import Card
from cardsight.engine.clock import Clock
from cardsight.engine.errors import IllegalMoveError, ImpossiblePositionError
from cardsight.engine.events import Corrected, Ended, Misread, Played, Redone, Seen, Settled, Undone
from cardsight.engine.game import Game
from cardsight.engine.moves import DRAW, WASTE, Move
from cardsight.engine.notation import parse_position
from cardsight.engine.position import Position
from cardsight.engine.rules import Rules

card = Card.parse


def opened(rules=None):
    """The Ace of clubs has gone home and turned up the 7 of clubs."""
    start = Position.new_game([card(text) for text in ["6D", "AC", "9S", "5C", "8H", "QD", "4H"]])
    return Game(rules or Rules(), start, [Played(Move.parse("AC-F")), Seen(1, (card("7C"),))])


@pytest.mark.parametrize("by_player", [True, False])
def test_only_a_players_take_back_keeps_the_sighting_and_marks_the_game(by_player):
    game = opened()
    game.apply(Undone(by_player))
    assert game.score == 0
    assert (game.position.columns[1].down == (card("7C"),)) == game.took_back == game.can_redo == by_player


def test_a_misread_is_renamed_all_through_the_game():
    game = opened()
    for event in (Played(Move.parse("4H-4")), Misread(card("4H"), card("4D")), Undone(), Redone()):
        game.apply(event)
    assert game.moves[-1] == Move.parse("4D-4") and game.score == 20
    assert not any(card("4H") in step.before.slots() for step in game.steps)


@pytest.mark.parametrize(
    "event",
    [
        Played(Move.parse("9S-1")),
        Seen(0, (card("2C"),)),
        Seen(WASTE, (card("2C"),)),
        Misread(card("AC"), card("AS")),
        Redone(),
    ],
    ids=str,
)
def test_a_refused_event_changes_nothing(event):
    game = opened()
    before = game.position, game.score, game.revision
    with pytest.raises((IllegalMoveError, ImpossiblePositionError)):
        game.apply(event)
    assert (game.position, game.score, game.revision) == before


def test_a_correction_scores_what_it_can_and_doubts_the_rest_until_that_is_settled():
    game = opened()
    game.apply(Corrected(parse_position("6D / 7C / (2) 9S / (3) 5C / (4) 8H / (5) QD / (5) 4H ; stock 24 ; home 2C")))
    assert game.score == 15 + 10 + 5 and game.doubts
    game.apply(Settled(35, 1))
    assert game.score == 35 and not game.doubts


def test_a_doubt_is_logged_once():
    game = opened()
    game.doubt("why")
    game.doubt("why")
    assert game.doubts == ["why"] and game.revision == 3


def test_an_ended_game_takes_no_move_until_the_end_is_withdrawn():
    game = opened(Rules(scoring="windows"))
    game.apply(Ended())
    with pytest.raises(IllegalMoveError):
        game.apply(Played(DRAW))
    game.apply(Ended(withdrawn=True))
    game.apply(Played(DRAW, 25))
    assert game.score == 15 - 4


def test_the_clock_counts_neither_pauses_nor_gaps_nor_jumps_back():
    clock = Clock(started=True)
    assert [clock.tick(time) for time in (100, 101, 500, 501, 3, 4)] == [0, 1, 1, 2, 2, 3]
    clock.paused = True
    assert clock.tick(5) == 3
