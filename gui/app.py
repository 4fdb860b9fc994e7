"""Starts Qt and the window, and ends them cleanly."""

from __future__ import annotations

import gc
import signal
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from cardsight.gui.art import load_art
from cardsight.gui.controls import OpenDemo
from cardsight.gui.platform import prepare_platform
from cardsight.gui.session import Session
from cardsight.gui.window import Window
from cardsight.vision.follow import Follower
from cardsight.vision.table import TableReader

_SETTLE_MS = 500  # for the first picture to have the cores to itself


def run(begin: Callable[[Window], object], open_demo: OpenDemo, models: Path | None = None) -> int:
    """`begin` is called once the window is up. Returns the exit status."""
    prepare_platform()
    app = QApplication.instance() or QApplication(["cardsight"])
    app.setApplicationName("Cardsight")
    # The window's thread needs the interpreter for an instant many times a frame, and waits this long for each.
    sys.setswitchinterval(0.0005)
    # Each of these holds the interpreter for longer than an open window can wait.
    import_module("av")
    reader = TableReader(models)
    load_art()
    window = Window(Session(lambda rules, game: Follower(rules, reader, game)), open_demo)
    window.show()
    gc.freeze()  # a full collection over Qt's many objects would hold the window up

    def interrupted(number: int, _frame: object) -> None:
        QTimer.singleShot(0, lambda: app.exit(128 + number))

    def failed(kind: type[BaseException], _error: object, _trace: object) -> None:
        """Without the error's own words, which could quote a stream's password."""
        window.session.notified.emit(f"Cardsight has a bug ({kind.__name__}); PYTHONDEVMODE=1 shows more.")

    if not sys.flags.dev_mode:
        sys.excepthook = failed
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, interrupted)
    QTimer.singleShot(0, lambda: begin(window))
    QTimer.singleShot(_SETTLE_MS, window.session.counsel.warm_up)
    try:
        return app.exec()
    finally:
        window.quit_now()
