"""Chooses the rules."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QButtonGroup, QCheckBox, QFormLayout, QHBoxLayout, QRadioButton, QWidget

from cardsight.engine.rules import SCORINGS, Rules, usual_passes
from cardsight.gui.dialogs.asking import Dialog, number_box
from cardsight.gui.wording import SCORING_NAMES

_VARIANTS = {
    "any_card_to_empty": "Any card may enter an empty column",
    "pull_backs": "Cards may come back from a foundation",
    "thoughtful": "Thoughtful: every card is dealt face up",
}


class RulesDialog(Dialog):
    def __init__(self, parent: QWidget, rules: Rules, chosen: Callable[[Rules], object], first: bool = False) -> None:
        """The `first` time, only the draw and the scoring are asked for."""
        words = "You are asked only once. The other variants are under Game, Rules." if first else ""
        super().__init__(parent, "How do you play?" if first else "Rules", words, "Use these rules")
        self._chosen = chosen
        form = QFormLayout(verticalSpacing=12, horizontalSpacing=18)
        self.body.addLayout(form)
        self._draw = self._choice(form, "Draw", {1: "One card", 3: "Three cards"}, rules.draw)
        names = {number: SCORING_NAMES[scoring] for number, scoring in enumerate(SCORINGS)}
        self._scoring = self._choice(form, "Scoring", names, SCORINGS.index(rules.scoring))
        self._passes = number_box("Passes through the stock", rules.passes or 0, 0, 999_999)
        self._passes.setSpecialValueText("Unlimited")
        form.addRow("Passes", self._passes)
        self._variants = {name: QCheckBox(words) for name, words in _VARIANTS.items()}
        for name, box in self._variants.items():
            box.setChecked(getattr(rules, name))
            form.addRow("", box)
        for row in range(2, form.rowCount()):
            form.setRowVisible(row, not first)
        self._usual = self._usual_passes()

    def _choice(self, form: QFormLayout, name: str, options: Mapping[int, str], chosen: int) -> QButtonGroup:
        group, row = QButtonGroup(self), QHBoxLayout()
        row.setSpacing(18)
        for number, words in options.items():
            group.addButton(option := QRadioButton(words), number)
            option.setChecked(number == chosen)
            option.setAccessibleDescription(name)
            row.addWidget(option)
        row.addStretch()
        form.addRow(name, row)
        group.idClicked.connect(self._follow_usual_passes)
        return group

    def _usual_passes(self) -> int:
        return usual_passes(self._draw.checkedId(), SCORINGS[self._scoring.checkedId()]) or 0

    def _follow_usual_passes(self) -> None:
        """Unless the player has set a limit of their own."""
        before, self._usual = self._usual, self._usual_passes()
        if self._passes.value() == before:
            self._passes.setValue(self._usual)

    def agree(self) -> None:
        variants = {name: box.isChecked() for name, box in self._variants.items()}
        scoring = SCORINGS[self._scoring.checkedId()]
        self._chosen(Rules(self._draw.checkedId(), self._passes.value() or None, scoring, **variants))
