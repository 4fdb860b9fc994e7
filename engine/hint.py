"""What the advisor answers."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from cardsight.engine.moves import Move

THINK = 0.25  # seconds: the usual limit on one hint


class Outlook(StrEnum):
    OPEN = "open"
    WON = "won"
    DECIDED = "decided"  # every column card is face up, and the plan finishes the game
    BLOCKED = "blocked"  # proved: no sequence of moves makes progress
    LOST = "lost"  # proved: moves remain, but none can win


@dataclass(frozen=True, slots=True)
class Choice:
    """One way to go on, up to the moment when a new card comes into view."""

    plan: tuple[Move, ...]
    win_chance: float | None


@dataclass(frozen=True, slots=True)
class Hint:
    plan: tuple[Move, ...]  # empty when no move can be advised; the reason then says why
    action: str  # the next step in a player's words: "Draw 4 times, then 6 of clubs to column 2"
    reason: str  # one sentence: "It turns up a card in column 6, which hides the most."
    outlook: Outlook = Outlook.OPEN
    win_chance: float | None = None
    alternatives: tuple[Choice, ...] = ()  # the next best choices, best first

    @property
    def move(self) -> Move | None:
        return self.plan[0] if self.plan else None
