"""The main window: it lays out the parts, and shows the session in them."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QMainWindow, QStackedWidget, QVBoxLayout, QWidget

from cardsight.gui.art import icon
from cardsight.gui.awake import Awake
from cardsight.gui.banner import Banner, Note
from cardsight.gui.board import Board, Tap
from cardsight.gui.commands import OFFERS
from cardsight.gui.controls import Controls, OpenDemo
from cardsight.gui.dialogs.asking import confirm, tell
from cardsight.gui.headline import Tone, note
from cardsight.gui.menus import Menus
from cardsight.gui.picture import PictureView
from cardsight.gui.session import Session
from cardsight.gui.sidebar import Sidebar
from cardsight.gui.state import Mode
from cardsight.gui.theme import apply_look
from cardsight.gui.voice import Voice
from cardsight.gui.welcome import Welcome

_NOTICE_MS = 8000


class Window(QMainWindow):
    def __init__(self, session: Session, open_demo: OpenDemo, speech_engine: str = "") -> None:
        super().__init__()
        self.session, self.voice, self.awake = session, Voice(session, speech_engine), Awake()
        self._look = session.settings.look
        apply_look(self._look)
        self.controls = Controls(self, session, self.voice, open_demo)
        self.menus = Menus(self, session, self.controls.carry_out)
        self.banner, self.note, self.sidebar = Banner(self.menus.actions, OFFERS), Note(), Sidebar()
        self.welcome, self.picture, self.board = Welcome(self.menus.actions), PictureView(), Board("The game")
        self._stage = QStackedWidget()
        self._notice, self._notice_timer = "", QTimer(self, singleShot=True, interval=_NOTICE_MS)
        self._may_lose = False
        self._lay_out()
        self._connect()
        self._refresh()

    def _lay_out(self) -> None:
        for page in (self.welcome, self.picture, self.board):
            self._stage.addWidget(page)
        self.setCentralWidget(centre := QWidget())
        centre.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        centre.setFocus()
        whole, middle, left = QVBoxLayout(centre), QHBoxLayout(), QVBoxLayout()
        whole.setContentsMargins(10, 6, 10, 8)
        whole.setSpacing(8)
        whole.addWidget(self.banner)
        whole.addLayout(middle, 1)
        whole.addWidget(self.menus.bar)
        middle.addLayout(left, 1)
        middle.addWidget(self.sidebar)
        left.addWidget(self._stage, 1)
        left.addWidget(self.note)
        self.setWindowIcon(icon())
        self.setAcceptDrops(True)
        self.setMinimumSize(1100, 620)
        self.resize(QSize(1280, 720).boundedTo(self.screen().availableSize()))

    def _connect(self) -> None:
        session, controls = self.session, self.controls
        session.changed.connect(self._refresh)
        session.framed.connect(self._show_frame)
        session.notified.connect(self._notify)
        session.warned.connect(lambda text: tell(self, text))
        self._notice_timer.timeout.connect(lambda: self._notify(""))
        self.menus.actions["chances"].toggled.connect(self._refresh)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._restyle)
        self.board.moved.connect(session.play)
        self.sidebar.board.moved.connect(session.try_line)
        self.sidebar.board.counts_clicked.connect(self.menus.actions["counts"].trigger)
        for view in (self.sidebar.board, self.picture):
            view.card_clicked.connect(controls.correct_card)
        for board in (self.board, self.sidebar.board):
            board.refused.connect(session.notified)
            board.moved.connect(lambda _: self._notify(""))

    def _restyle(self) -> None:
        self._look = self.session.settings.look
        apply_look(self._look)

    def _show_frame(self) -> None:
        feed = self.session.feed
        self.picture.show_picture(feed.latest.picture if feed and feed.latest else None)

    def _notify(self, text: str) -> None:
        self._notice = text
        self._notice_timer.start()
        self._show_note()

    def _show_note(self) -> None:
        session = self.session
        self.note.show_note(*((self._notice, Tone.DOUBT) if self._notice else note(session.state, session.settings)))

    def _refresh(self) -> None:
        session = self.session
        state, headline, settings, game = session.state, session.headline, session.settings, session.state.game
        if settings.look is not self._look:
            self._restyle()
        self.setWindowTitle(f"{session.feed.source.name} – Cardsight" if session.feed else "Cardsight")
        self.menus.refresh()
        self.banner.show_headline(headline)
        self._show_note()
        chances = self.menus.actions["chances"]
        self.sidebar.show_session(session, chances.isChecked() and chances.isEnabled())
        self.sidebar.setVisible(state.mode is not Mode.IDLE)
        at_table = state.mode is Mode.TABLE
        self._stage.setCurrentWidget(self.picture if at_table else self.board if game else self.welcome)
        self.picture.show_state(state, headline, settings.names)
        board = self.sidebar.board if at_table else self.board
        hidden = state.paused and not at_table  # no thinking with the clock stopped
        board.show_position(game.position if game and not hidden else None, session.rules, *headline.marks)
        board.tap = Tap.CORRECTS if at_table else Tap.MOVES if settings.tap_moves else Tap.SELECTS
        self.awake.want(session.watching and game is not None and not (game.over or state.paused))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.banner.setFixedHeight(round(0.13 * self.height()))
        self.note.setFixedHeight(round(0.06 * self.height()))
        self.sidebar.setFixedWidth(round(0.28 * self.width()))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        path = next(url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile())
        self.controls.open_path(Path(path))

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.session.state.unsaved and not self._may_lose:
            event.ignore()
            question = "The latest moves could not be saved, and will be lost unless you export the game first."
            confirm(self, question, "Quit anyway", self.quit_now)
        else:
            self.session.close()
            self.awake.close()

    def quit_now(self) -> None:
        self._may_lose = True
        self.close()
