"""The score, the believed board, the move list and the chances, beside the picture."""

from __future__ import annotations

from itertools import count

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QSizePolicy, QStackedWidget, QVBoxLayout, QWidget

from cardsight.engine.hint import Choice, Hint
from cardsight.gui.board import Board
from cardsight.gui.session import Session
from cardsight.gui.state import Mode, Snapshot
from cardsight.gui.tables import Table
from cardsight.gui.theme import font, label
from cardsight.gui.wording import chance_words, clock_words, plan_words, rules_words, score_words, signed, step_words


class Sidebar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        panel = QFrame()
        panel.setObjectName("panel")
        grid = self._grid = QGridLayout(panel)
        grid.setSpacing(1)
        self.figures: dict[str, QLabel] = {}
        self._captions: dict[str, QLabel] = {}
        for column, name in enumerate(("Score", "Time", "Moves", "Bankroll")):
            self._captions[name], self.figures[name] = label(name, 12, quiet=True), label()
            self._captions[name].setBuddy(self.figures[name])
            for row, part in enumerate((self._captions[name], self.figures[name])):
                grid.addWidget(part, row, column, Qt.AlignmentFlag.AlignHCenter)
        self.rules = label(pixels=12, quiet=True, wrap=True)
        self.rules.setAlignment(Qt.AlignmentFlag.AlignCenter)
        grid.addWidget(self.rules, 2, 0, 1, 4)
        self.board = Board("The table as believed")
        self.board.setToolTip("Click a card or a pile to correct it. Drag a card to try a line.")
        self.moves = Table("Moves", ("No.", "Move", "Points"), wide=1, numbers=(0, 2))
        self.chances = Table("Chances", ("Best moves", "To win"), wide=0, numbers=(1,))
        self._lists = QStackedWidget()
        self._listed: Snapshot | None = None
        for table in (self.moves, self.chances):
            table.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            table.setSelectionMode(Table.SelectionMode.NoSelection)
            table.setMinimumHeight(60)
            self._lists.addWidget(table)
        stack = QVBoxLayout(self)
        stack.setContentsMargins(0, 0, 0, 0)
        stack.setSpacing(8)
        for piece, stretch in ((panel, 0), (self.board, 2), (self._lists, 1)):
            stack.addWidget(piece, stretch)
        self._lists.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def show_session(self, session: Session, chances: bool) -> None:
        state = session.state
        game = state.game or state.last
        unsure = " ?" if game and game.doubts else ""
        self._show("Score", score_words(game.score, game.rules) + unsure if game else "–")
        self._show("Time", clock_words(game.seconds if game and game.over else state.seconds))
        self._show("Moves", str(game.moves if game else 0))
        self._show("Bankroll", "" if state.bankroll is None else signed(state.bankroll))
        self.rules.setText(rules_words(session.rules))
        self.board.setVisible(state.mode is Mode.TABLE)
        self._lists.setCurrentWidget(self.chances if chances else self.moves)
        self.chances.show_rows(_chance_rows(session.hint) if chances else [])
        self._list(game)

    def _show(self, name: str, text: str) -> None:
        self.figures[name].setText(text)
        self._grid.setColumnStretch(list(self.figures).index(name), bool(text))
        for part in (self.figures[name], self._captions[name]):
            part.setVisible(bool(text))

    def _list(self, game: Snapshot | None) -> None:
        if game is not self._listed:
            self._listed, numbers = game, count(1)
            steps = game.listed if game else []
            self.moves.show_rows(
                [(str(next(numbers)) if s.move else "", step_words(s), signed(s.points)) for s in steps]
            )
            self.moves.scrollToBottom()

    def resizeEvent(self, event: QResizeEvent) -> None:
        for figure in self.figures.values():
            figure.setFont(font(self.width() / 16, bold=True))


def _chance_rows(hint: Hint | None) -> list[tuple[str, str]]:
    choices = (Choice(hint.plan, hint.win_chance), *hint.alternatives) if hint and hint.plan else ()
    return [(plan_words(choice.plan), chance_words(choice.win_chance)) for choice in choices]
