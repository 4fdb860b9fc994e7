"""Carries calls from any thread to the window's."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from cardsight.engine.errors import CardsightError

T = TypeVar("T")


class Mailbox(QObject):
    _posted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.open = True
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def post(self, call: Callable[[], object]) -> None:
        if self.open:
            self._posted.emit(call)

    def expect(self, future: Future[T], done: Callable[[T], object], failed: Callable[[str], object]) -> Future[T]:
        """Hand on the future's result, or its error's sentence, unless it was cancelled."""

        def hand_on() -> None:
            try:
                result = future.result()
            except CardsightError as error:
                failed(str(error))
            else:
                done(result)

        future.add_done_callback(lambda _: None if future.cancelled() else self.post(hand_on))
        return future

    def _deliver(self, call: Callable[[], object]) -> None:
        if self.open:
            call()
