"""Looks back on a game: the chance of winning move by move, the costliest moves, and whether it could be won."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QSlider, QWidget

from cardsight.engine.review import Verdict, costliest
from cardsight.gui import oracle
from cardsight.gui.board import Board
from cardsight.gui.chart import Chart
from cardsight.gui.dialogs.asking import Dialog
from cardsight.gui.session import Session
from cardsight.gui.state import Snapshot
from cardsight.gui.tables import Table
from cardsight.gui.theme import label
from cardsight.gui.wording import chance_words, move_words, step_words


class ReviewDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, game: Snapshot) -> None:
        super().__init__(parent, "Review")
        self._counsel, self._game, self._open = session.counsel, game, True
        self._steps = game.played
        self.verdicts: list[Verdict] = []
        self.outcome, self.caption = label(pixels=15, wrap=True), label(pixels=15, wrap=True)
        self.chart, self.board = Chart("Chance of winning, move by move", chance_words, (0, 1)), Board("The position")
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(len(self._steps) - 1)
        self.slider.setAccessibleName("Move")
        self.costly = Table("Costliest moves", ("No.", "Costliest moves", "Better", "Cost"), wide=1, numbers=(0, 3))
        self.caption.setMinimumHeight(40)
        grid = QGridLayout()
        grid.setSpacing(10)
        grid.addWidget(self.outcome, 0, 0, 1, 2)
        for row, part in enumerate((self.chart, self.slider, self.costly), 1):
            grid.addWidget(part, row, 0)
            grid.setRowStretch(row, part is not self.slider)
        grid.addWidget(self.board, 1, 1, 3, 1)
        grid.addWidget(self.caption, 4, 0, 1, 2)
        for column in (0, 1):
            grid.setColumnStretch(column, 1)
        self.body.addLayout(grid)
        self.resize(1060, 620)
        self.slider.valueChanged.connect(self._show)
        self.chart.picked.connect(self.slider.setValue)
        self.costly.selectionModel().currentRowChanged.connect(self._jump)
        self.slider.setFocus()
        self._go_on()

    def done(self, result: int) -> None:
        self._open = False
        super().done(result)

    def _go_on(self) -> None:
        """One question at a time, so that a hint for the table never waits long."""
        game, number = self._game, len(self.verdicts)
        if number < len(self._steps):
            self.outcome.setText(f"Weighing move {number + 1} of {len(self._steps)}…")
            self._counsel.ask(self._weighed, self._conclude, oracle.judge_step, self._steps[number], game.rules)
        elif game.over:
            self.outcome.setText("Finding out whether the game could have been won…")
            history = game.rules, game.start, game.log, game.deal
            self._counsel.ask(self._conclude, self._conclude, oracle.judge_deal, *history)
        else:
            self._conclude("Whether the deal could be won is told once the game is over.")
        self._show()

    def _weighed(self, verdict: Verdict) -> None:
        if self._open:
            self.verdicts.append(verdict)
            self.costly.show_rows([self._row(number) for number in costliest(self.verdicts)])
            self._go_on()

    def _row(self, number: int) -> tuple[str, ...]:
        verdict = self.verdicts[number]
        better = move_words(verdict.better) if verdict.better else ""
        return str(number + 1), step_words(self._steps[number]), better, f"{verdict.cost:.0%}"

    def _conclude(self, text: str) -> None:
        if self._open:
            clean = len(self.verdicts) == len(self._steps) and not self.costly.rows
            self.outcome.setText(text + " No move was found to be costly." * clean)

    def _jump(self) -> None:
        if (row := self.costly.currentIndex().row()) >= 0:
            self.slider.setValue(int(self.costly.rows[row][0]) - 1)

    def _show(self) -> None:
        number, steps = self.slider.value(), self._steps
        step, verdict = steps[number], self.verdicts[number] if number < len(self.verdicts) else Verdict(None)
        chances = [each.chance for each in self.verdicts] + [None] * (len(steps) - len(self.verdicts))
        self.chart.show_values(chances, costliest(self.verdicts), number)
        self.board.show_position(step.before, self._game.rules, step.move)
        words = f"Move {number + 1}: {step_words(step)}."
        if verdict.chance is not None:
            words += f" The chance of winning before it was {chance_words(verdict.chance)}."
        if verdict.costly and verdict.better:
            words += f" It cost {verdict.cost:.0%}; better was: {verdict.better.words}."
        self.caption.setText(words)
