"""Totals by rule set, the bankroll over time, and the saved games."""

from __future__ import annotations

import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QPlainTextEdit, QTabBar, QWidget

from cardsight.engine.errors import CardsightError
from cardsight.engine.record import parse_record, record_text
from cardsight.engine.rules import Rules
from cardsight.engine.statistics import Place, Summary, Totals, bankroll, is_over, totals
from cardsight.engine.store import Entry, Store
from cardsight.gui import records
from cardsight.gui.chart import Chart
from cardsight.gui.dialogs.asking import Dialog, confirm, pick_file
from cardsight.gui.dialogs.review import ReviewDialog
from cardsight.gui.session import Session
from cardsight.gui.state import Mode, Snapshot
from cardsight.gui.tables import Row, Table
from cardsight.gui.theme import button
from cardsight.gui.wording import clock_words, rules_words, score_words, signed

T = TypeVar("T")
_PLACES = {Place.TABLE: "At the table", Place.SCREEN: "On the screen"}
_TOTALS = ("Rules", "Played", "Won", "Win rate", "Best score", "Best time", "Fewest moves", "Marked")
_GAMES = ("Date", "Rules", "Result", "Score", "Time", "Moves")


class StatisticsDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Statistics")
        self._session, self._open = session, True
        self._summaries: list[Summary] = []  # the newest first, as listed
        self.tabs = QTabBar(expanding=False, drawBase=False)
        self.tabs.setAccessibleName("Where the games were played")
        for words in _PLACES.values():
            self.tabs.addTab(words)
        self.tabs.setCurrentIndex(session.state.mode is Mode.SCREEN)
        self.totals = Table("Totals", _TOTALS, wide=0, numbers=range(1, 8))
        self.games = Table("Saved games", _GAMES, wide=2, numbers=(3, 4, 5))
        self.chart = Chart("Vegas bankroll, game by game", lambda value: signed(int(value)))
        self._for_a_game = [
            button("Review", lambda: self._with_game(self._review)),
            button("Correct…", lambda: self._with_game(lambda e: RecordDialog(self, e, self._replace).open())),
            button("Export…", lambda: self._with_game(lambda e: records.export_game(self, session, e.game))),
            button("Delete…", self._delete),
        ]
        row, grid = QHBoxLayout(), QGridLayout()
        for each in (*self._for_a_game, button("Import…", lambda: pick_file(self, "Import a game", self._import))):
            row.addWidget(each)
        row.addStretch()
        row.addWidget(button("Reset the bankroll…", self._reset))
        grid.setSpacing(10)
        grid.addWidget(self.tabs, 0, 0, 1, 2)
        grid.addWidget(self.totals, 1, 0, 1, 2)
        grid.addWidget(self.games, 2, 0)
        grid.addWidget(self.chart, 2, 1)
        grid.addLayout(row, 3, 0, 1, 2)
        grid.setRowStretch(2, 1)
        for column, stretch in enumerate((9, 4)):
            grid.setColumnStretch(column, stretch)
        self.totals.setFixedHeight(140)
        self.body.addLayout(grid)
        self.resize(1100, 620)
        self.tabs.currentChanged.connect(lambda _: self._change())
        self._change()

    def done(self, result: int) -> None:
        self._open = False
        super().done(result)

    @property
    def _place(self) -> Place:
        return list(_PLACES)[self.tabs.currentIndex()]

    def _use_store(self, job: Callable[[Store], T], done: Callable[[T], object]) -> None:
        self._session.fetch(
            lambda worker: job(worker.store),
            lambda result: self._open and done(result),
            lambda text: self.complain(text) if self._open else self._session.warned.emit(text),
        )

    def _change(self, change: Callable[[Store], object] = lambda store: None) -> None:
        """And list the games afresh."""
        place = self._place

        def job(store: Store) -> list[Summary]:
            change(store)
            return store.summaries(place)

        self._use_store(job, self._list)

    def _list(self, summaries: list[Summary]) -> None:
        self._summaries = summaries[::-1]
        self.totals.show_rows([_totals_row(rules, total) for rules, total in totals(summaries).items()])
        self.games.show_rows([_game_row(summary) for summary in self._summaries])
        self.games.choose(0)
        self.chart.show_values(bankroll(summaries))
        for each in self._for_a_game:
            each.setEnabled(bool(summaries))

    @property
    def _key(self) -> str:
        return self._summaries[self.games.currentIndex().row()].key

    def _with_game(self, use: Callable[[Entry], object]) -> None:
        key = self._key
        self._use_store(lambda store: store.load(key), use)

    def _review(self, entry: Entry) -> None:
        if entry.game.moves:
            ReviewDialog(self, self._session, Snapshot.of(entry)).open()
        else:
            self.complain("Every move of that game was taken back, so there is nothing to review.")

    def _replace(self, entry: Entry) -> None:
        self._change(lambda store: store.save(entry))

    def _delete(self) -> None:
        key = self._key
        confirm(self, "Delete this game for good?", "Delete", lambda: self._change(lambda store: store.delete(key)))

    def _reset(self) -> None:
        place, question = self._place, "Start the bankroll again from nothing? The games themselves are kept."
        confirm(self, question, "Reset", lambda: self._change(lambda store: store.reset_bankroll(place)))

    def _import(self, path: Path) -> None:
        records.import_game(self._session, path, self._place, lambda: self._change() if self._open else None)


class RecordDialog(Dialog):
    def __init__(self, parent: QWidget, entry: Entry, corrected: Callable[[Entry], object]) -> None:
        words = "One move or event a line. A last line such as “settle 120 1” sets the score and the pass outright."
        super().__init__(parent, "Correct a saved game", words, "Save")
        self._entry, self._corrected = entry, corrected
        self.text = QPlainTextEdit(record_text(entry.game), tabChangesFocus=True)
        self.text.setAccessibleName("The game's record")
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.body.addWidget(self.text)
        self.resize(720, 560)

    def agree(self) -> None:
        if not is_over(self._entry.game):
            raise CardsightError("This game is still under way; correct it on the board instead.")
        self._entry.replace(parse_record(self.text.toPlainText()))
        self._corrected(self._entry)


def _totals_row(rules: Rules, total: Totals) -> Row:
    score = "–" if total.best_score is None else score_words(total.best_score, rules)
    best_time = "–" if total.best_seconds is None else clock_words(total.best_seconds)
    counts = str(total.played), str(total.won), f"{total.win_rate:.0%}"
    return rules_words(rules), *counts, score, best_time, str(total.fewest_moves or "–"), str(total.marked)


def _game_row(game: Summary) -> Row:
    result = ("Won" if game.won else "Lost" if game.over else "Under way") + f" ({game.marks})" * bool(game.marks)
    figures = score_words(game.score, game.rules), clock_words(game.seconds), str(game.moves)
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(game.started)), rules_words(game.rules), result, *figures
