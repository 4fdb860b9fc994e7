"""Keeps the screen on while a game is followed: the player's hands are on the cards, not the keys."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack


class Awake:
    """The system is asked on a thread of its own: it may be slow to answer, and Windows ties the request to one."""

    def __init__(self) -> None:
        self._wanted = False
        self._thread = ThreadPoolExecutor(1, "awake")
        self._held = ExitStack()

    def want(self, wanted: bool) -> None:
        if wanted != self._wanted:
            self._wanted = wanted
            self._thread.submit(self._hold if wanted else self._held.close)

    def close(self) -> None:
        self.want(False)
        self._thread.shutdown()

    def _hold(self) -> None:
        from wakepy import keep

        self._held.enter_context(keep.presenting(on_fail="pass"))
