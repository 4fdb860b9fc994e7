"""How games start and end."""

from dataclasses import replace

import numpy as np

from cardsight.datasets.player import Player
from cardsight.engine.advisor.outcome import finish
from cardsight.engine.game import Game
from cardsight.engine.layout import ColumnView
from cardsight.engine.moves import DRAW, RECYCLE
from cardsight.engine.notation import parse_position
from cardsight.engine.rules import Rules
from cardsight.vision.tracker import Tracker

WINNABLE = 2, Rules(1, None, "vegas")


def test_a_deal_is_noticed_even_with_the_waste_started(unwatched):
    table = unwatched()
    assert table.show(1, None).tracker.status == "waiting"
    table.player.play(DRAW)
    table.show()
    assert table.game.moves == [DRAW] and not table.game.joined_late


def test_gathering_up_ends_the_game_and_adds_no_moves(sitting):
    table = sitting()
    table.play(until=lambda move: move == RECYCLE)
    layout = table.after(RECYCLE)  # the waste is put on the stock first
    for left in range(7, -1, -1):
        table.show(0.5, replace(layout, columns=(*layout.columns[:left], *[ColumnView()] * (7 - left))))
    table.show(4, None)
    assert table.tracker.finished == [table.game] and table.game.ended
    assert table.game.moves == table.player.game.moves


def test_a_game_that_was_only_out_of_sight_goes_on(sitting):
    table = sitting(*WINNABLE)
    table.play(until=lambda move: finish(table.player.game.position, table.rules))
    game = table.game
    assert table.show(4, None).game.position.won
    table.show(2)
    assert table.game is game and not game.ended and table.in_step


def test_a_decided_game_that_is_gathered_up_counts_as_won(sitting):
    table = sitting(*WINNABLE)
    table.play(until=lambda move: finish(table.player.game.position, table.rules))
    assert table.game.score < 208
    table.show(4, None)
    assert table.game.score == 208 and "won" in table.tracker.message


def test_a_new_deal_ends_the_last_game_and_a_misdeal_is_no_game(sitting):
    table = sitting()
    table.play(8)
    first = table.game
    for seed in (7, 8):
        table.player = Player(table.rules, np.random.default_rng(seed))
        table.show(2)
    table.play(8)
    assert table.tracker.finished == [first] and table.game.moves == table.player.game.moves


def test_a_game_joined_in_the_middle_says_what_it_could_not_know(unwatched):
    table = unwatched(*WINNABLE)
    table.play(20, shown=False)
    assert table.show(3, sure=False).game is None
    table.show()
    assert table.game.joined_late and table.game.doubts and table.tracker.assumed
    table.play()
    assert table.in_step


def test_a_saved_game_goes_on_after_moves_that_nobody_saw(sitting):
    table = sitting()
    table.play(10)
    seconds = table.game.seconds
    table.tracker = Tracker(Rules(1), Game(table.game.rules, table.game.start, table.game.log))
    table.play(3, shown=False)
    assert table.show(0.1).tracker.status == "unsure"
    table.show(1.5)
    assert table.in_step and table.tracker.status == "following" and table.game.seconds < seconds + 1


def test_a_game_with_one_card_unseen_in_the_stock_is_won_when_it_is_gathered_up():
    rules = Rules(1, None, "vegas")
    position = parse_position("KC / KD / KH / - / - / - / - ; stock 1 ; home QC QD QH QS")
    tracker = Tracker(rules, Game(rules, position))
    tracker.end()
    assert tracker.game.position.won
