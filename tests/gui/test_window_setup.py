"""The first minute, the settings, voice and sound, and what the window does when saving fails."""

import cv2
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QAccessible, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QAbstractButton, QAbstractSpinBox, QApplication, QLabel, QMenu, QMessageBox, QWidget

from cardsight.engine.moves import STOCK
from cardsight.engine.rules import Rules
from cardsight.engine.statistics import Place
from cardsight.gui import theme
from cardsight.gui.awake import Awake
from cardsight.gui.dialogs.camera import CameraDialog
from cardsight.gui.dialogs.rules import RulesDialog
from cardsight.gui.settings import Look, Settings, load_settings
from cardsight.gui.state import Mode
from cardsight.vision.cameras import Kind


def texts(widget):
    return [label.text() for label in widget.findChildren(QLabel)]


def test_with_no_camera_it_says_so_and_offers_the_demo(player):
    player.window.controls.start()
    assert player.title == "No camera was found"
    player.press("Watch the demo")
    player.until(lambda: player.game and player.game.moves)
    assert player.session.feed.source.kind is Kind.DEMO
    assert (player.session.store.summaries(Place.TABLE), load_settings().source) == ([], "")


def test_the_first_minute(launch, webcams, table):
    looks = iter(table.source.frames())
    webcams |= {0: ("Lid <b>&</b>", lambda: table.pictures[0] // 2), 2: ("C920", lambda: next(looks).picture)}
    first = launch(rules_chosen=False)
    first.window.controls.start()
    first.dialog(RulesDialog)
    for words in ("One card", "Vegas", "Use these rules"):
        first.press(words)
    assert first.window.windowTitle() == "Lid <b>&</b> – Cardsight"
    first.key("K")
    first.press("C920")
    first.press("Use it")
    first.until(lambda: first.session.hint and first.session.feed.source.name == "C920")
    assert first.game.rules == Rules(draw=1, passes=1, scoring="vegas")
    first.leave()
    second = launch()
    second.window.controls.start()
    assert (second.session.feed.source.name, second.session.rules.draw) == ("C920", 1)
    assert QApplication.activeModalWidget() is None


def test_a_streams_password_is_never_shown_or_saved(launch, serve, table, data_folder):
    def pictures():
        return (frame.picture for frame in table.source.frames())

    address = serve(pictures, password="hunter2")
    first = launch()
    first.press("Choose a camera or a phone")
    dialog = first.dialog(CameraDialog)
    QApplication.clipboard().setText(address.replace("://", "://me:hunter2@"))
    first.key("Ctrl+V")
    assert "hunter2" not in dialog.address.displayText() + dialog.password.displayText()
    first.key("Return")
    first.until(lambda: first.session.hint)
    first.key("Ctrl+V")
    assert "hunter2" not in " ".join([first.window.windowTitle(), *texts(first.window)])
    first.leave()
    assert "me:***@" in load_settings().source
    assert not any(b"hunter2" in path.read_bytes() for path in data_folder.iterdir())
    second = launch()
    second.window.controls.start()
    second.press("Use it")
    assert second.dialog().complaint.text() == "This stream needs its password, which is never saved."
    second.type(second.dialog().password, "hunter2")
    second.key("Return")
    second.until(lambda: second.session.hint)


def test_every_rule_is_a_remembered_setting(player):
    player.key("Ctrl+,")
    player.type(player.dialog().findChild(QAbstractSpinBox), "5")
    for words in (
        "One card",
        "Windows",
        *(box.text() for box in player.dialog().findChildren(QAbstractButton) if box.inherits("QCheckBox")),
    ):
        player.press(words)
    player.press("Use these rules")
    assert load_settings().rules == Rules(1, 5, "windows", any_card_to_empty=True, pull_backs=False, thoughtful=True)


def test_settings_that_make_no_sense_give_way_to_the_defaults(data_folder):
    (data_folder / "settings.ini").write_text("[General]\nrules=draw 7\nlook=mauve\nvoice=perhaps\nsounds=true\n")
    assert load_settings() == Settings(sounds=True)


@pytest.mark.filterwarnings("ignore:.*QDragEnterEvent")  # its successor is not in every supported Qt
def test_a_file_can_be_dropped(player, table, tmp_path):
    cv2.imwrite(str(tmp_path / "table.png"), table.pictures[0])
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(tmp_path / "table.png")])
    how = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    for event in (QDragEnterEvent(QPoint(9, 9), *how), QDropEvent(QPointF(9, 9), *how)):
        QApplication.sendEvent(player.window, event)
    player.until(lambda: player.title == "Ace of clubs to its foundation" and player.window.picture.arrow)


def test_a_photo_with_no_cards_gets_a_sentence_and_no_hint(player, lay_out, tmp_path):
    cv2.imwrite(str(tmp_path / "bare.png"), lay_out(None).pictures[0])
    player.window.controls.open_path(tmp_path / "bare.png")
    player.until(lambda: player.title == "No game was found")
    assert "card" in player.window.banner.detail.text() and player.session.headline.move is None


def test_the_theme_changes_and_is_remembered(player):
    for words, colours in (("Dark theme", theme.DARK), ("Light theme", theme.LIGHT)):
        player.choose(words)
        player.settle()
        assert player.window.grab().toImage().pixelColor(3, 300).name() == colours.window
        assert player.window.banner.title.palette().windowText().color().name() == colours.text
    assert load_settings().look is Look.LIGHT


@pytest.mark.parametrize("size", [(1280, 680), (2560, 1440)])
def test_the_longest_hint_fits_at_any_size(player, worked, size):
    player.deal(worked)
    player.window.resize(*size)
    player.until(lambda: player.window.size().toTuple() == size and player.window.banner.height() > 0.12 * size[1])
    player.settle()
    title = player.window.banner.title
    title.show_text(
        "Draw 7 times, then turn the waste over, then draw 6 times, then Queen of diamonds to its foundation"
    )
    assert title.heightForWidth(title.width()) <= title.height() and title.font().pixelSize() >= 16


def test_full_screen_and_back(player):
    for full in (True, False):
        player.key("F11")
        player.until(lambda full=full: player.window.isFullScreen() is full)


def test_every_key_is_listed_and_has_one_meaning(player):
    actions = [action for menu in player.window.menuBar().findChildren(QMenu) for action in menu.actions()]
    keys = [key.toString() for action in actions for key in action.shortcuts()]
    assert len(keys) == len(set(keys))
    player.key("F1")
    assert {"H", "U", "A", "D", "N", "Space", "Auto-finish"} <= set(texts(player.dialog()))
    player.key("Escape")
    player.press("How to set up")
    assert "A phone by Wi-Fi" in texts(player.dialog())


@pytest.mark.parametrize("key", ["H", "K", "M", "S", "V", "Ctrl+,"])
def test_everything_that_takes_the_focus_has_a_name(player, worked, key):
    player.deal(worked)
    player.tap("AC")
    player.key(key)
    top = player.window if key == "H" else player.dialog()
    parts = [w for w in top.findChildren(QWidget) if w.isVisible() and w.focusPolicy() & Qt.FocusPolicy.TabFocus]
    names = [QAccessible.queryAccessibleInterface(w).text(QAccessible.Text.Name) for w in parts if not w.focusProxy()]
    assert names and all(names) and not player.window.windowIcon().isNull()


@pytest.fixture
def spoken(player):
    """What Qt's mock speech engine is asked to say; an empty text stands for being cut off."""
    pytest.importorskip("PySide6.QtTextToSpeech", reason="it needs libpulse0", exc_type=ImportError)
    player.choose("Speak the hints")
    player.window.voice.say("ready")
    speech, heard = player.window.voice.speech, []
    say, stop = speech.say, speech.stop
    speech.say = lambda text: (heard.append(text), say(text))
    speech.stop = lambda: (heard.append(""), stop())
    return heard


def test_hints_are_spoken_and_cut_off_once_stale(player, spoken, worked):
    player.deal(worked)
    player.until(lambda: any(text.startswith("Ace of clubs to its foundation.") for text in spoken))
    spoken.clear()
    player.tap("AC")
    player.until(lambda: any(spoken))
    assert spoken[0] == "" and next(filter(None, spoken)).startswith(player.title)
    player.choose("Speak the hints")
    assert spoken[-1] == ""


def test_the_table_is_read_aloud(player, spoken, worked):
    player.deal(worked)
    player.until(lambda: player.session.hint)
    player.key("R")
    assert spoken[-1].startswith(
        "Waste: empty. Stock: 24 cards. Foundations: empty. Column 1: 6 of diamonds. Column 2:"
    )
    assert spoken[-1] == player.board.accessibleDescription()


def test_a_tick_for_a_move_and_another_sound_for_trouble(player, table):
    sounds = []
    player.window.voice.sounded.connect(sounds.append)
    player.choose("Sounds")
    player.sit(table)
    table.move("AC-F")
    player.until(lambda: sounds)
    table.move("8H-1")
    player.until(lambda: len(sounds) == 2)
    assert sounds == ["tick", "alarm"]


def test_the_computer_is_kept_awake_only_while_that_is_wanted(monkeypatch):
    from wakepy import keep

    calls = []

    class Mode:
        def __enter__(self):
            calls.append("awake")

        def __exit__(self, *_):
            calls.append("free")

    monkeypatch.setattr(keep, "presenting", lambda on_fail: Mode())
    awake = Awake()
    for wanted in (True, True, False, True):
        awake.want(wanted)
    awake.close()
    assert calls == ["awake", "free"] * 2


def test_a_second_window_leaves_the_first_its_game(launch, worked):
    first = launch()
    first.deal(worked)
    first.tap("AC")
    second = launch()
    second.until(lambda: second.note.startswith("Another Cardsight window is open"))
    second.press("Play on the screen")
    second.until(lambda: second.session.state.mode is Mode.SCREEN)
    second.tap(STOCK)
    first.tap("4H")
    assert [(game.moves, game.over) for game in first.session.store.summaries(Place.SCREEN)] == [(2, False), (1, False)]
    first.key("N")
    first.press("End the game")
    first.until(lambda: not first.game.steps)
    assert [game.over for game in first.session.store.summaries(Place.SCREEN)] == [True, False]


def test_a_damaged_store_is_announced(launch, data_folder):
    (data_folder / "games.sqlite3").write_text("junk" * 500)
    assert "set aside" in launch().dialog(QMessageBox).text()


def test_moves_that_cannot_be_saved_are_announced_and_saved_later(player, worked):
    def refuse_writes(refuse):
        player.session.send(lambda worker: worker.store._db.execute(f"PRAGMA query_only = {refuse}"))

    player.deal(worked)
    refuse_writes(True)
    player.tap("AC")
    player.until(lambda: player.note.startswith("The saved games cannot be written"))
    player.key("Ctrl+Q")
    player.press("Cancel")
    assert player.window.isVisible()
    refuse_writes(False)
    player.until(lambda: not player.session.state.unsaved)
    assert [game.score for game in player.session.store.summaries(Place.SCREEN)] == [15]
