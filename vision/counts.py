"""Compares the face-down counts that show with those that the moves imply, and learns how far to trust them."""

from __future__ import annotations

from cardsight.engine.game import Game
from cardsight.vision.evidence import Evidence
from cardsight.vision.explain import explanations
from cardsight.vision.history import History
from cardsight.vision.story import Recount, Story

_REMEMBERED_S = 20  # added up over the columns
_WELL_COUNTED = 0.7
_DISPUTED_S, _RECOUNT_S = 0.35, 1.5


class Counts:
    def __init__(self, game: Game) -> None:
        self._game = game
        self._audited: object = None
        self.right = 0.8  # the share of recent counts that agreed
        self._disputes: dict[int, tuple[int, float]] = {}  # by column: the other count, and for how long it has shown

    def learn(self, evidence: Evidence, elapsed: float) -> None:
        """From the columns that show their face-up cards as the position has them."""
        for index, (view, column) in enumerate(zip(evidence.layout.columns, self._game.position.columns, strict=True)):
            if view.down is None or not view.up or view.up != column.up or not evidence.backs_show:
                continue
            agrees = view.down == len(column.down)
            count, seconds = self._disputes.pop(index, (None, 0))
            if not agrees:
                self._disputes[index] = view.down, elapsed + seconds * (count == view.down)
            if view.down or column.down:
                self.right += (agrees - self.right) * elapsed / _REMEMBERED_S

    def audit(self, evidence: Evidence, history: History, clock: float) -> bool:
        """While a count disagrees, think again about the last moves, or undo a guess. Returns whether it did."""
        position, disputed = self._game.position, self._disputed(evidence, _DISPUTED_S)
        if disputed and (position.face_down, disputed) != self._audited:
            self._audited = position.face_down, disputed
            standing = explanations([Story(position)], evidence, self._game.rules, nodes=0)[0]
            if history.rewrite(evidence, standing, clock):
                return True
        for recount in self._disputed(evidence, _RECOUNT_S):
            if recount in history.suspicions and recount.fits(position):
                history.suspicions.remove(recount)
                history.write(Story(position, (recount,)), evidence, clock)
                return True
        return False

    def _disputed(self, evidence: Evidence, seconds: float) -> list[Recount]:
        """For the columns that have shown another count for so long."""
        believed = [len(column.down) for column in self._game.position.columns]
        return [
            Recount(index, count > believed[index])
            for index, (count, lasted) in sorted(self._disputes.items())
            if lasted >= seconds and self.right > _WELL_COUNTED
            if evidence.layout.columns[index].down == count != believed[index]
        ]
