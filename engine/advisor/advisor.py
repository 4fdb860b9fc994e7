"""The strong player."""

from __future__ import annotations

from cardsight.engine.advisor.plain import plain_hint
from cardsight.engine.hint import Hint
from cardsight.engine.position import Position
from cardsight.engine.rules import Rules


class Advisor:
    def hint(self, position: Position, rules: Rules, think: float = 0.25) -> Hint:
        return plain_hint(position, rules)

    def win_chance(self, position: Position, rules: Rules) -> float | None:
        return plain_hint(position, rules).win_chance
