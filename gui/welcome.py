"""The page shown while there is no picture and no game."""

from __future__ import annotations

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QGridLayout, QVBoxLayout

from cardsight.gui.setup_picture import SetupPicture
from cardsight.gui.theme import button, font, label

_WAYS = {
    "camera": ("Choose a camera or a phone", "Play with real cards, and see the best move on them."),
    "demo": ("Watch the demo", "A simulated player follows the hints on a simulated table."),
    "screen": ("Play on the screen", "A whole game with no camera, with the same hints and score."),
    "open": ("Open a photo or a video", "Or drop one on this window; a folder of photos works too."),
    "guide": ("How to set up", "Where the camera goes, and how to use a phone as one."),
}


class Welcome(QFrame):
    def __init__(self, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self.setObjectName("panel")
        self.setAccessibleName("Ways to start")
        ways = QVBoxLayout()
        ways.setSpacing(4)
        ways.addStretch()
        self.buttons = {name: button(title, actions[name].trigger) for name, (title, _) in _WAYS.items()}
        for name, (_, words) in _WAYS.items():
            self.buttons[name].setFont(font(18, bold=True))
            self.buttons[name].setMinimumHeight(44)
            ways.addWidget(self.buttons[name])
            ways.addWidget(label(words, 13, quiet=True), alignment=Qt.AlignmentFlag.AlignHCenter)
            ways.addSpacing(12)
        ways.addStretch()
        grid = QGridLayout(self)
        grid.setContentsMargins(32, 16, 56, 16)
        grid.setHorizontalSpacing(40)
        grid.addWidget(SetupPicture(), 0, 0)
        grid.addLayout(ways, 0, 1)
        grid.setColumnStretch(0, 3)
        grid.setColumnStretch(1, 2)
