"""A window driven by real clicks and keys, and a table that the tests lay out in front of a simulated camera."""

import itertools
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QFileDialog, QLineEdit, QMenu

from cardsight.cli.demo import show
from cardsight.datasets.arrangement import arrange
from cardsight.datasets.tables import Stage
from cardsight.engine import review
from cardsight.engine.advisor.plain import plain_hint
from cardsight.engine.cards import DECK, Card
from cardsight.engine.hint import Choice
from cardsight.engine.moves import DRAW, Move, carry_out
from cardsight.engine.notation import parse_position, position_text
from cardsight.engine.position import Column, Position
from cardsight.engine.rules import Rules
from cardsight.gui import oracle
from cardsight.gui.session import Session
from cardsight.gui.settings import save_settings
from cardsight.gui.window import Window
from cardsight.vision.cameras import Kind, Source
from cardsight.vision.follow import Follower
from cardsight.vision.frames import Frame, SourceError
from cardsight.vision.table import TableReader

PATIENCE_MS = 60_000  # only a failing test waits this long
LEFT = Qt.MouseButton.LeftButton


_reader = cache(TableReader)


def _dealt(start):
    """The position with its unseen cards filled in, in the deck's order."""
    position = parse_position(start)
    slots = [slot for slot in position.slots() if not isinstance(slot, Card)]
    return position.reveal(dict(zip(slots, position.unseen_cards, strict=True)))


@pytest.fixture
def worked():
    """The deal of the rules' worked example: AC-F, 4H-4, 8H-3, 2C-F and JS-6 score 15, 20, 25, 40 and 45."""
    return _dealt("6D / (7C) AC / (2) 9S / (3) 5C / (1 3D JS 2C) 8H / (5) QD / (5 TC) 4H ; stock 2 KH 2 AD 18")


@pytest.fixture
def easy():
    """A deal whose every card can go straight home: the columns hold the Aces to the sevens."""
    low = sorted((card for card in DECK if card.rank <= 7), key=lambda card: -card.rank)
    cards = iter(low)
    piles = [[next(cards) for _ in range(size)] for size in range(7, 0, -1)][::-1]
    high = sorted((card for card in DECK if card.rank > 7), key=lambda card: card.rank)
    return Position(tuple(Column(tuple(pile)).turned() for pile in piles), tuple(high))


class Judge:
    """Plain hints, with a chance of winning that falls by a third for each recycle or draw."""

    def win_chance(self, position, rules):
        return 0.9 * (2 / 3) ** ((len(position.waste) + 2) // 3 + position.pass_number - 1)

    def hint(self, position, rules):
        hint, chance = plain_hint(position, rules), self.win_chance(position, rules)
        return replace(hint, win_chance=chance, alternatives=(Choice((DRAW,), chance * 2 / 3),))


class QuickOracle:
    """Stands in for the advisor's process, so that nothing is compiled and the hints never change."""

    def __init__(self):
        self._thread = ThreadPoolExecutor(1)
        self._answers = {
            oracle.warm_up: lambda: None,
            oracle.hint: lambda position, rules, remembers: Judge().hint(position, rules),
            oracle.ponder: lambda: False,
            oracle.judge_step: lambda step, rules: review.judge_step(step, rules, Judge()),
        }

    def ask(self, function, *args):
        return self._thread.submit(self._answers.get(function, function), *args)

    def close(self):
        self._thread.shutdown(cancel_futures=True)


class Player:
    """Uses the window as a person does."""

    def __init__(self, qtbot, service):
        self._qtbot = qtbot
        self.session = Session(lambda rules, game: Follower(rules, _reader(), game), service)
        self.window = Window(self.session, show, speech_engine="mock")
        self.window.resize(1280, 720)
        self.window.show()
        self.session.counsel.warm_up()

    @property
    def game(self):
        return self.session.state.game

    @property
    def title(self):
        return self.window.banner.title.text()

    @property
    def note(self):
        return self.window.note.words.text()

    def figure(self, name):
        return self.window.sidebar.figures[name].text()

    def until(self, condition, timeout=PATIENCE_MS):
        try:
            self._qtbot.waitUntil(lambda: bool(condition()), timeout=timeout)
        except self._qtbot.TimeoutError:
            pytest.fail(f"The window stays at {self.session.headline} with the note {self.note!r}.")

    def settle(self):
        """Until the worker has done all that it was asked to."""
        done = []
        self.session.fetch(lambda worker: None, done.append)
        self.until(lambda: done)

    def key(self, keys):
        """To the dialog in front, or else to the window."""
        top = QApplication.activeModalWidget() or self.window
        top.activateWindow()
        self.until(lambda: QApplication.activeWindow() is top)
        combination = QKeySequence(keys)[0]
        QTest.keyClick(top.focusWidget() or top, combination.key(), combination.keyboardModifiers())

    def choose(self, words):
        """An entry of a menu."""
        bar = self.window.menuBar()
        menu, action = next((m, a) for m in bar.findChildren(QMenu) for a in m.actions() if a.text().startswith(words))
        assert action.isEnabled()
        QTest.mouseClick(bar, LEFT, pos=bar.actionGeometry(menu.menuAction()).center())
        self.until(menu.isVisible)
        QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())

    def dialog(self, kind=QDialog):
        self.until(lambda: isinstance(QApplication.activeModalWidget(), kind))
        return QApplication.activeModalWidget()

    def press(self, words):
        """A button of the dialog in front, or else of the window."""

        def found():
            buttons = (QApplication.activeModalWidget() or self.window).findChildren(QAbstractButton)
            return [b for b in buttons if b.isVisible() and b.isEnabled() and words in (b.text(), b.accessibleName())]

        self.until(found)
        QTest.mouseClick(found()[0], LEFT, pos=QPoint(8, found()[0].height() // 2))

    def type(self, field, text):
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, text)

    def pick_file(self, path):
        field = self.dialog(QFileDialog).findChild(QLineEdit, "fileNameEdit")
        field.setText(str(path))  # typed keys would go to its list of completions
        QTest.keyClick(field, Qt.Key.Key_Return)

    @property
    def board(self):
        return self.window.board if self.window.board.isVisible() else self.window.sidebar.board

    def point(self, what):
        """On the strip of a card such as "AC", or on a pile."""
        spread = self.board.spread
        if isinstance(what, str):
            box = next(spot.box for spot in spread.spots if spot.slot is Card.parse(what))
            return QPoint(round(box.center().x()), round(box.top()) + 5)
        return (spread.bases | {7: spread.homes[0]})[what].center().toPoint()

    def tap(self, what):
        QTest.mouseClick(self.board, LEFT, pos=self.point(what))
        self.settle()

    def double_click(self, what):
        point = self.point(what)
        QTest.mouseClick(self.board, LEFT, pos=point)
        self.settle()
        QTest.mouseDClick(self.board, LEFT, pos=point)
        self.settle()

    def drag(self, what, pile):
        board, start, end = self.board, self.point(what), self.point(pile)
        QTest.mousePress(board, LEFT, pos=start)
        QTest.mouseMove(board, (start + end) / 2)
        QTest.mouseMove(board, end)
        QTest.mouseRelease(board, LEFT, pos=end)
        self.settle()

    def deal(self, position):
        """On the screen, by pasting it."""
        before = self.game
        QApplication.clipboard().setText(position_text(position))
        self.key("Ctrl+V")
        self.until(lambda: self.game is not before and self.game and self.game.deal == position)

    def sit(self, table):
        self.session.patience = replace(self.session.patience, stalled=600)
        self.window.controls.open(table.source)
        feed = self.session.feed
        table.unread = lambda: feed.behind and self.window.isVisible() and self.session.feed is feed
        self.until(lambda: self.session.state.trusted and self.session.hint)

    def leave(self):
        while dialog := QApplication.activeModalWidget():
            dialog.reject()
        self.window.quit_now()


@pytest.fixture
def launch(qtbot, webcams):
    """Opens a window with these settings saved."""
    players = []

    def opened(service=QuickOracle, **settings):
        save_settings(**{"rules_chosen": True, **settings})
        players.append(Player(qtbot, service()))
        return players[-1]

    yield opened
    for player in players:
        player.leave()
        player.window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def player(launch):
    return launch()


class Table:
    """Real models read its pixels. Its camera's clock runs at up to five times the real pace."""

    def __init__(self, stage, position, rules=None):
        self._stage, self.rules = stage, rules or Rules()
        room = Position((Column(DECK[:6], DECK[6:14]),) * 7, DECK[:1], DECK[:3], (1, 1, 1, 1))
        self.homography = stage.framed(arrange(room, stage.habits))
        self.source = Source("Table camera", Kind.CAMERA, self._frames)
        self.plugged_in, self.filter, self._clock = True, lambda picture: picture, itertools.count()
        self.unread = lambda: False
        self.lay(position)

    def lay(self, position):
        cards = arrange(position, self._stage.habits) if position else []
        painted = self._stage.painted(cards, self.homography)
        self.position, self.cards = position, {placed.card: placed for placed in cards}
        self.pictures = [self._stage.light.shoot(painted, np.random.default_rng(seed), 1.0) for seed in range(2)]

    def move(self, text):
        self.lay(carry_out(self.position, Move.parse(text), self.rules))

    def _frames(self):
        while self.plugged_in:
            if self.unread():  # a loaded machine sees the same frames as a quick one
                time.sleep(0.005)
                continue
            number = next(self._clock)
            yield Frame(self.filter(self.pictures[number % 2]), number / 8)
            time.sleep(0.025)
        raise SourceError("Table camera gives no picture: it is unplugged.")


@pytest.fixture(scope="session")
def stage():
    return Stage.house()


@pytest.fixture
def lay_out(stage):
    return lambda position, rules=None: Table(stage, position, rules)


@pytest.fixture
def table(lay_out, worked):
    return lay_out(worked)
