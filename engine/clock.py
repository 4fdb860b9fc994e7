"""The game's clock, driven by a source's timestamps."""

from __future__ import annotations

from dataclasses import dataclass

_LONGEST_GAP_S = 5.0  # between two ticks; a longer one means sleep or a lost camera, and is not counted


@dataclass
class Clock:
    seconds: float = 0.0
    started: bool = False  # set it at the first move
    paused: bool = False
    _last: float | None = None

    def tick(self, timestamp: float) -> float:
        """Call it often, with seconds from any origin."""
        gap = timestamp - self._last if self._last is not None else 0
        if self.started and not self.paused and 0 < gap <= _LONGEST_GAP_S:
            self.seconds += gap
        self._last = timestamp
        return self.seconds
