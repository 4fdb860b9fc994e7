"""Compares the face-down counts that show with those that the moves imply, and learns how far to trust them."""

from __future__ import annotations

from cardsight.engine.position import Position
from cardsight.vision.evidence import Evidence

_REMEMBERED_S = 20  # added up over the columns
_WELL_COUNTED = 0.7


class Counts:
    def __init__(self) -> None:
        self.right = 0.8  # the share of recent counts that agreed
        self._disputes: dict[int, tuple[int, float]] = {}  # by column: the other count, and for how long it has shown

    def learn(self, evidence: Evidence, position: Position, elapsed: float) -> None:
        """From the columns that show their face-up cards as the position has them."""
        for index, (view, column) in enumerate(zip(evidence.layout.columns, position.columns, strict=True)):
            if view.down is None or not view.up or view.up != column.up or not evidence.backs_show:
                continue
            agrees = view.down == len(column.down)
            count, seconds = self._disputes.pop(index, (None, 0))
            if not agrees:
                self._disputes[index] = view.down, elapsed + seconds * (count == view.down)
            if view.down or column.down:
                self.right += (agrees - self.right) * elapsed / _REMEMBERED_S

    def disputed(self, evidence: Evidence, position: Position, seconds: float) -> dict[int, int]:
        """The columns that have shown another count for so long, each with how many more it shows."""
        return {
            index: count - len(position.columns[index].down)
            for index, (count, lasted) in self._disputes.items()
            if lasted >= seconds and self.right > _WELL_COUNTED
            if evidence.layout.columns[index].down == count != len(position.columns[index].down)
        }
