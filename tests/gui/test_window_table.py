"""A real table in front of a camera: the overlay, mistakes, corrections and faults."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

from cardsight.datasets.paint import mapped
from cardsight.engine.cards import Card
from cardsight.engine.deals import shuffled
from cardsight.engine.moves import STOCK, Move
from cardsight.engine.notation import parse_position
from cardsight.engine.position import Position
from cardsight.engine.rules import Rules
from cardsight.engine.statistics import Place
from cardsight.gui.overlay import GOLD
from cardsight.gui.state import Mode

DECIDED = "KS QH JS / KH QS JH / KC QD JC / KD QC JD / TS / TH / TC ; home 9S 9H 9C TD"


def follow(player, table, *moves):
    for move in moves:
        count = player.game.moves
        table.move(move)
        player.until(lambda count=count: player.game.moves > count and player.session.hint)


def on_view(player, table, card):
    """Where the middle of a card is shown, for a picture that is not turned."""
    placed, view = table.cards[Card.parse(card)], player.window.picture
    scale = min(view.width() / 1280, view.height() / 720)
    pixel = mapped(np.array([placed.x, placed.y]), table.homography)[0]
    return (pixel - (640, 360)) * scale + (view.width() / 2, view.height() / 2)


def test_moves_are_followed_scored_and_saved(player, table):
    player.sit(table)
    follow(player, table, "AC-F", "4H-4", "8H-3", "2C-F", "JS-6")
    assert (player.figure("Score"), player.figure("Moves"), player.game.doubts) == ("45", "5", ())
    assert player.board.position.columns[4].up == (Card.parse("3D"),)
    assert [(game.score, game.over) for game in player.session.store.summaries(Place.TABLE)] == [(45, False)]


@pytest.mark.parametrize(
    "camera",
    [np.copy, lambda p: cv2.rotate(p, cv2.ROTATE_180), lambda p: cv2.flip(p, 1)],
    ids=["from the seat", "opposite", "mirrored"],
)
def test_the_arrow_joins_the_right_cards_as_seen_from_the_seat(player, table, camera):
    table.move("AC-F")
    table.filter = camera
    player.sit(table)
    move, view = player.session.headline.move, player.window.picture
    assert move == Move.parse("4H-4")
    assert np.linalg.norm(view.arrow.source.mean(axis=0) - on_view(player, table, "4H")) < 12
    assert np.linalg.norm(view.arrow.target.mean(axis=0) - on_view(player, table, "5C")) < 12
    assert view.grab().toImage().pixelColor(*map(round, view.arrow.shaft[20])) == GOLD


def test_the_overlay_holds_still_on_a_shivering_picture(player, table):
    player.sit(table)
    arrow, reading = player.window.picture.arrow, player.session.state.reading
    table.filter = lambda picture: cv2.convertScaleAbs(np.roll(picture, 2, axis=1), alpha=0.8)
    player.until(lambda: player.session.state.reading is not reading and player.window.picture.arrow)
    assert np.array_equal(player.window.picture.arrow.source, arrow.source)


def test_an_illegal_move_is_named_and_can_be_kept(player, table):
    player.sit(table)
    table.move("8H-1")
    player.until(lambda: player.title == "That move is not allowed")
    assert "the 8 of hearts does not fit on the 6 of diamonds" in player.window.banner.detail.text().lower()
    assert player.window.picture.arrow is None and player.board.move_shown is None
    feed = player.session.feed
    named = feed.latest.time
    player.until(lambda: feed.latest.time > named + 10)  # it waits for as long as the player does
    player.press("Keep the move")
    player.until(lambda: player.session.headline.move and player.game.steps[0].kept)
    assert player.session.store.summaries(Place.TABLE)[0].marks == "illegal move"


def test_undo_says_what_to_put_back_and_the_score_follows_the_cards(player, table, worked):
    player.sit(table)
    follow(player, table, "4H-4")
    player.key("U")
    assert (player.title, player.figure("Score")) == ("Put the 4 of hearts back on column 7", "5")
    table.lay(worked)
    player.until(lambda: player.figure("Score") == "0" and player.title == "Ace of clubs to its foundation")


def open_photo(player, table, tmp_path):
    cv2.imwrite(str(tmp_path / "table.png"), table.pictures[0])
    player.key("Ctrl+O")
    player.pick_file(tmp_path / "table.png")
    player.until(lambda: player.session.hint and player.session.state.ended)


def test_a_card_is_corrected_on_the_board_or_on_the_picture(player, table, tmp_path):
    open_photo(player, table, tmp_path)
    player.tap("AC")
    player.press("King of spades")
    player.until(lambda: player.title == "4 of hearts to column 4")
    assert player.game.position.columns[1].up == (Card.parse("KS"),)
    QTest.mouseClick(
        player.window.picture, Qt.MouseButton.LeftButton, pos=QPoint(*map(int, on_view(player, table, "6D")))
    )
    player.press("Ace of hearts")
    player.until(lambda: player.title == "Ace of hearts to its foundation")
    assert player.session.store.summaries(Place.TABLE) == []  # one photo is not a game


def test_counts_score_and_moves_are_corrected(player, table, tmp_path):
    open_photo(player, table, tmp_path)
    player.tap(STOCK)
    counts = player.dialog()
    player.type(counts.boxes[1], "5")
    player.press("Correct")
    assert counts.complaint.text() == "These counts need 56 cards, and a deck has 52."
    player.type(counts.boxes[7], "20")
    player.press("Correct")
    player.until(lambda: (len(player.game.position.columns[1].down), len(player.game.position.stock)) == (5, 20))
    player.choose("Score and pass")
    player.type(player.dialog().score, "120")
    player.press("Settle")
    player.until(lambda: player.figure("Score") == "120" and player.session.hint)
    player.key("M")
    player.press("Make the move")
    player.until(lambda: player.figure("Score") == "135" and player.title == "Turn up the card in column 2")
    assert player.session.headline.turn_up == 1
    player.choose("Strike out the last move")
    player.until(lambda: player.figure("Score") == "120")


def test_a_correction_that_the_game_has_overtaken_is_dropped(player, table):
    player.sit(table)
    player.tap("QD")
    follow(player, table, "AC-F")
    player.press("King of spades")
    player.until(lambda: player.note == "The game has moved on meanwhile, so nothing was changed.")
    assert player.game.position.columns[5].up == (Card.parse("QD"),)


def test_a_line_tried_at_the_table_gives_way_to_the_real_cards(player, table):
    player.sit(table)
    player.drag("4H", 3)
    player.until(lambda: player.session.state.mode is Mode.TRIAL and player.game.moves == 1)
    table.move("AC-F")
    player.until(lambda: player.session.state.mode is Mode.TABLE)
    assert [step.move for step in player.game.steps] == [Move.parse("AC-F")]


def test_auto_finish_lists_the_last_moves_and_scores_the_game_once(launch, lay_out):
    table = lay_out(parse_position(DECIDED))
    player = launch(rules=Rules(scoring="vegas"))
    player.sit(table)
    player.key("A")
    assert [points for _, points in player.dialog().table.rows] == ["+5"] * 15
    player.press("Score them")
    player.until(lambda: player.title == "You have won!")
    # The cards still lie there, and must not be taken for another game.
    feed = player.session.feed
    finished = feed.latest.time
    player.until(lambda: feed.latest.time > finished + 6)
    assert (player.title, player.figure("Bankroll")) == ("You have won!", "+208")
    assert [(game.won, game.score) for game in player.session.store.summaries(Place.TABLE)] == [(True, 208)]


def test_gathering_up_ends_one_game_and_a_deal_starts_the_next(launch, table, worked):
    player = launch(rules=Rules(scoring="vegas"))
    player.sit(table)
    follow(player, table, "AC-F")
    table.lay(None)
    player.until(lambda: player.title == "The game is over")
    table.lay(
        replace(
            worked,
            columns=tuple(replace(a, up=b.up) for a, b in zip(worked.columns, worked.columns[::-1], strict=True)),
        )
    )
    player.until(lambda: player.session.hint and not player.game.steps)
    follow(player, table, "AC-F")
    assert player.figure("Bankroll") == "-94"
    assert [game.over for game in player.session.store.summaries(Place.TABLE)] == [True, False]


def test_new_game_at_the_table_asks_first(player, table):
    player.sit(table)
    follow(player, table, "AC-F")
    player.key("N")
    player.dialog(QMessageBox)
    player.press("End the game")
    player.until(lambda: player.title == "The game is over")


def test_an_unplugged_camera_takes_the_hint_away_and_the_game_goes_on_after(player, table):
    player.session.patience = replace(player.session.patience, retry=0.05)
    player.sit(table)
    follow(player, table, "AC-F")
    table.plugged_in = False
    player.until(lambda: "unplugged" in player.window.banner.detail.text())
    assert player.window.picture.arrow is None and player.board.move_shown is None
    table.move("4H-4")
    table.plugged_in = True
    player.until(lambda: player.figure("Score") == "20" and player.session.hint)


def test_a_table_game_goes_on_in_the_next_window_under_its_own_rules(launch, table):
    first = launch()
    first.sit(table)
    follow(first, table, "AC-F")
    first.leave()
    table.move("4H-4")
    second = launch(rules=Rules(draw=1))
    second.sit(table)
    second.until(lambda: second.figure("Score") == "20")
    assert [game.moves for game in second.session.store.summaries(Place.TABLE)] == [2] and second.game.rules.draw == 3
    table.lay(Position.deal(shuffled(5)))
    second.until(lambda: second.game and second.game.rules.draw == 1)


def test_a_correction_holds_against_a_reader_that_keeps_its_opinion(player, table):
    player.sit(table)
    follow(player, table, "AC-F")
    player.tap("QD")
    player.press("Queen of hearts")
    player.until(lambda: player.game.position.columns[5].up == (Card.parse("QH"),))
    feed = player.session.feed
    corrected = feed.latest.time
    player.until(lambda: feed.latest.time > corrected + 8)
    follow(player, table, "4H-4")
    assert player.game.position.columns[5].up == (Card.parse("QH"),)


def test_pause_stops_the_clock_and_lets_the_computer_sleep(player, table, monkeypatch):
    wishes = []
    monkeypatch.setattr(player.window.awake, "want", wishes.append)
    player.sit(table)
    follow(player, table, "AC-F")
    assert wishes[-1] is True
    player.key("Space")
    player.until(lambda: player.title == "Paused")
    feed, shown = player.session.feed, player.figure("Time")
    paused = feed.latest.time
    player.until(lambda: feed.latest.time > paused + 3)
    assert (player.figure("Time"), wishes[-1]) == (shown, False)
    player.press("Go on")
    player.until(lambda: player.figure("Time") != shown)


def test_the_coach_speaks_up_and_can_be_silenced(player, table):
    table.filter = lambda picture: picture // 4
    player.window.controls.open(table.source)
    player.until(lambda: player.note == "Add more light: the picture is dim.")
    player.choose("Coach the camera")
    assert "light" not in player.note
