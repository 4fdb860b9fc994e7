"""A game on the drawn board."""

import datetime

import pytest
from PySide6.QtWidgets import QApplication, QMessageBox

from cardsight.engine import deals
from cardsight.engine.cards import Card, Unseen
from cardsight.engine.moves import DRAW, HOME, STOCK, Move
from cardsight.engine.notation import parse_position
from cardsight.engine.position import Position
from cardsight.engine.rules import Rules
from cardsight.engine.statistics import Place
from cardsight.gui.oracle import Oracle
from cardsight.gui.settings import Hints, load_settings
from cardsight.gui.state import Mode


def played(player):
    return [str(step.move) for step in player.game.steps]


def test_taps_and_drags_score_the_worked_example(player, worked):
    player.deal(worked)
    player.tap("AC")
    player.drag("4H", 3)
    player.tap("8H")
    player.drag("2C", HOME)
    player.tap("JS")
    assert [step.score for step in player.game.steps] == [15, 20, 25, 40, 45]
    assert (player.figure("Score"), player.figure("Moves")) == ("45", "5")
    assert player.window.sidebar.moves.rows[::3] == [("1", "A♣ home", "+15"), ("4", "2♣ home", "+15")]
    player.drag("5C", 0)  # with the 4 of hearts on it
    assert str(player.game.position.columns[0].up) == "(6D, 5C, 4H)"


def test_an_illegal_drop_is_named_and_changes_nothing(player, worked):
    player.deal(worked)
    player.drag("8H", 0)
    assert player.note == "The 8 of hearts does not fit on the 6 of diamonds."
    player.tap("QD")
    assert (player.note, played(player)) == ("The Queen of diamonds has nowhere to go.", [])


def test_a_tap_can_only_select_and_a_double_click_sends_home(player, worked):
    player.choose("A tap only selects")
    player.deal(worked)
    player.tap("4H")
    assert (player.board.selected.slot, played(player)) == (Card.parse("4H"), [])
    player.tap("5C")
    player.double_click("AC")
    assert played(player) == ["4H-4", "AC-F"]


def test_a_double_click_does_not_also_move_the_card_beneath(player, worked):
    player.deal(worked)
    player.double_click("AC")  # the 7 of clubs beneath would fit on the 8 of hearts
    assert played(player) == ["AC-F"]


def test_safe_cards_go_home_if_wished(player, worked):
    player.choose("Safe cards go home")
    player.deal(worked)
    player.tap("8H")
    assert played(player) == ["8H-3", "AC-F", "2C-F"]


def test_the_stock_is_drawn_and_recycled_as_far_as_the_passes_allow(launch, worked):
    player = launch(rules=Rules(passes=2))
    player.deal(worked)
    for _ in range(18):
        player.tap(STOCK)
    assert played(player) == ["draw"] * 8 + ["recycle"] + ["draw"] * 8
    assert player.note == "No pass through the stock is left."


def test_undo_and_redo_with_our_keys_and_the_usual_ones(player, worked):
    player.deal(worked)
    player.tap("AC")
    player.tap("4H")
    for key, score in (("U", "15"), ("Ctrl+Z", "0"), ("Ctrl+Shift+Z", "15")):
        player.key(key)
        player.until(lambda score=score: player.figure("Score") == score)


def test_no_hint_can_see_a_face_down_card(player, worked):
    player.deal(worked)
    hidden = [*player.game.position.stock, *(s for column in player.game.position.columns for s in column.down)]
    assert len(hidden) == 45 and all(isinstance(slot, Unseen) for slot in hidden)


def test_a_whole_game_is_won_with_auto_finish(launch, easy):
    player = launch(rules=Rules(draw=1, scoring="vegas", passes=None))
    player.deal(easy)
    assert not player.window.menus.actions["finish"].isEnabled()
    while player.until(lambda: player.session.hint) or "finish" not in player.session.headline.offers:
        move = player.session.hint.move
        player.drag(str(move.card), move.target) if move.card else player.tap(STOCK)
    player.key("A")
    player.until(lambda: player.title == "You have won!")
    assert (player.figure("Score"), player.figure("Bankroll")) == ("+208", "+208")
    player.press("New game")  # nothing is lost, so nothing is asked
    player.until(lambda: not player.game.steps)
    assert [game.won for game in player.session.store.summaries(Place.SCREEN)] == [True]


def test_a_move_can_be_made_with_keys_alone(player, worked):
    player.deal(worked)
    player.until(lambda: player.session.hint)
    player.key("M")
    assert player.dialog().table.rows[0] == ("Ace of clubs to its foundation",)
    player.key("Return")
    player.until(lambda: played(player) == ["AC-F"])


@pytest.mark.parametrize("key", ["N", "D"])
def test_nothing_ends_a_game_without_a_question(player, worked, key):
    player.deal(worked)
    player.tap("AC")
    for refusal in ("Escape", "Return"):
        player.key(key)
        player.dialog(QMessageBox)
        player.key(refusal)
        player.settle()
        assert (played(player), load_settings().rules.draw) == (["AC-F"], 3)
    player.key(key)
    player.press("End the game")
    player.until(lambda: not player.game.steps)
    assert player.game.rules.draw == load_settings().rules.draw == (1 if key == "D" else 3)
    assert [(game.over, game.score) for game in player.session.store.summaries(Place.SCREEN)] == [(True, 15)]


def test_a_game_goes_on_after_the_window_is_closed(launch, worked):
    first = launch()
    first.deal(worked)
    first.tap("AC")
    first.key("Ctrl+Q")
    assert not first.window.isVisible()
    second = launch()
    second.key("N")  # the game that waits is not on show, and still is not ended unasked
    second.press("Cancel")
    second.press("Play on the screen")
    second.until(lambda: second.game)
    second.tap("4H")
    assert (second.game.score, second.game.position.columns[6].up) == (20, (Card.parse("TC"),))


def test_pause_hides_the_cards_and_the_hint(player, worked):
    player.deal(worked)
    player.key("Space")
    player.until(lambda: player.title == "Paused")
    assert player.board.position is None and player.board.move_shown is None
    player.key("Space")
    player.until(lambda: player.board.move_shown == Move.parse("AC-F"))


def test_a_line_is_tried_without_revealing_or_saving_anything(player, worked):
    player.deal(worked)
    player.key("T")
    player.until(lambda: player.session.state.mode is Mode.TRIAL)
    player.tap("AC")
    assert player.title == "This line shows a new card" and not player.game.position.columns[1].up
    player.press("Back to the game")
    player.until(lambda: player.session.state.mode is Mode.SCREEN)
    assert played(player) == [] == player.session.store.summaries(Place.SCREEN)


def test_hints_on_request_last_for_one_move(player, worked):
    player.choose("On request")
    player.deal(worked)
    player.until(lambda: player.session.hint)
    assert (player.title, player.board.move_shown) == ("Your move", None)
    player.key("H")
    assert (player.title, player.board.move_shown) == ("Ace of clubs to its foundation", Move.parse("AC-F"))
    player.tap("AC")
    player.until(lambda: player.session.hint)
    assert (player.title, player.board.move_shown) == ("Your move", None)


def test_only_a_costly_move_is_warned_of(launch, worked):
    player = launch(hints=Hints.WARNINGS)
    player.deal(worked)
    player.tap("4H")
    player.until(lambda: player.session.counsel.verdict_for(player.game))
    assert player.title == "Your move"
    player.tap(STOCK)
    player.until(lambda: player.title == "That move was costly")
    assert "from 90% to 60%" in player.window.banner.detail.text()
    player.press("Undo")
    player.until(lambda: played(player) == ["4H-4"])


def test_with_no_hints_no_key_gives_one(launch, worked):
    player = launch(hints=Hints.NONE)
    player.deal(worked)
    player.until(lambda: player.session.hint)
    player.key("H")
    player.key("C")
    assert (player.title, player.board.move_shown) == ("Your move", None)
    assert not player.window.sidebar.chances.isVisible()


def test_the_chances_are_one_key_away(player, worked):
    player.deal(worked)
    player.key("C")
    chances = player.window.sidebar.chances
    player.until(lambda: chances.isVisible() and chances.rows == [("A♣ home", "90%"), ("Draw", "60%")])
    player.key("C")
    assert player.window.sidebar.moves.isVisible()


def test_a_position_is_copied_and_pasted(player, worked):
    player.deal(worked)
    player.tap(STOCK)
    player.key("Ctrl+C")
    assert parse_position(QApplication.clipboard().text()).waste == worked.stock[:3]
    player.key("Ctrl+V")
    player.until(lambda: player.session.state.mode is Mode.TRIAL)
    assert player.game.position.waste == worked.stock[:3]
    QApplication.clipboard().setText("<b>hello</b>")
    player.key("Ctrl+V")
    assert player.note.startswith("'<b>hello<' is not a card")


def test_thoughtful_shows_every_card(launch, worked):
    player = launch(rules=Rules(thoughtful=True))
    player.deal(worked)
    assert all(spot.face_up for spot in player.board.spread.spots if spot.pile != STOCK)
    assert all(card.symbol in player.note for card in worked.stock)


def test_the_real_advisor_gives_hints_and_deals(launch):
    player, compiling = launch(Oracle), 900_000
    player.choose("Play the daily deal")
    player.until(lambda: player.game and player.session.counsel.strong and player.session.hint, compiling)
    days = (datetime.date.today() - datetime.timedelta(days) for days in (0, 1))  # midnight may have passed
    daily = player.game.deal
    assert any(daily == Position.deal(deals.daily(day, Rules())) for day in days)
    move = player.session.hint.move
    assert move == DRAW or any(spot.free for spot in player.board.spread.spots if spot.slot is move.card)
    player.choose("Play a winnable deal")
    player.until(lambda: player.game.deal != daily)
