"""The list of keys, and the guide to setting up."""

from __future__ import annotations

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QMainWindow, QMenu, QVBoxLayout, QWidget

from cardsight.gui.dialogs.asking import Dialog
from cardsight.gui.setup_picture import SetupPicture
from cardsight.gui.theme import label

_GUIDE = {
    "The camera": "Fix it over the table, looking down. A laptop's own camera is too low to read the far cards. "
    "It may face you or stand beside you: the picture is turned to your seat.",
    "The cards": "Deal as usual, with a little space between the piles. Fan each column towards you, so that the "
    "corner of every face-up card shows. Keep the waste in view.",
    "A phone by cable": "Many phones can act as a webcam: look for Webcam among Android's USB options, or use an "
    "iPhone's Continuity Camera on a Mac. The phone is then listed among the cameras.",
    "A phone by Wi-Fi": "Start any app that serves the camera as an MJPEG or RTSP stream, on the same network as "
    "this computer. Enter the address that it shows; many need /video at the end.",
}


class GuideDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "How to set up")
        words, row = QVBoxLayout(), QHBoxLayout()
        words.setSpacing(3)
        for heading, text in _GUIDE.items():
            words.addWidget(label(heading, 15, bold=True))
            words.addWidget(label(text, wrap=True))
            words.addStretch()
        row.setSpacing(24)
        row.addWidget(SetupPicture(), 5)
        row.addLayout(words, 4)
        self.body.addLayout(row)
        self.resize(980, 520)


class KeysDialog(Dialog):
    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window, "Keys")
        actions = [action for menu in window.menuBar().findChildren(QMenu) for action in menu.actions()]
        keyed = sorted((a for a in actions if a.shortcuts()), key=lambda action: "+" in action.shortcut().toString())
        grid, rows = QGridLayout(), (len(keyed) + 1) // 2
        grid.setHorizontalSpacing(20)
        for number, action in enumerate(keyed):
            side, row = divmod(number, rows)
            key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            grid.addWidget(label(key, 14, bold=True), row, 2 * side)
            grid.addWidget(label(action.text().rstrip("…"), 14), row, 2 * side + 1)
        self.body.addLayout(grid)
