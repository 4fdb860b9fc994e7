"""The variants of Klondike."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

from cardsight.engine.errors import NotationError

Scoring = Literal["standard", "windows", "vegas", "none"]
SCORINGS: tuple[Scoring, ...] = get_args(Scoring)
_USUAL: Any = object()


@dataclass(frozen=True, slots=True)
class Rules:
    draw: int = 3
    passes: int | None = _USUAL  # through the stock; None is unlimited. Unless given, only Vegas has a limit
    scoring: Scoring = "standard"
    any_card_to_empty: bool = False
    pull_backs: bool = True  # a foundation's card may come back to a column
    thoughtful: bool = False

    def __post_init__(self) -> None:
        if self.passes is _USUAL:
            object.__setattr__(self, "passes", usual_passes(self.draw, self.scoring))
        if type(self.draw) is not int or self.draw not in (1, 3):
            raise NotationError("The draw must be 1 or 3.")
        if self.passes is not None and (type(self.passes) is not int or self.passes < 1):
            raise NotationError("The passes must be 1 or more, or unlimited.")
        if self.scoring not in SCORINGS:
            raise NotationError(f"The scoring must be one of {', '.join(SCORINGS)}.")

    def varied(self, **changes: Any) -> Rules:
        """With these changes. The pass limit follows the draw and the scoring, unless the player has chosen one."""
        if self.passes == usual_passes(self.draw, self.scoring):
            changes.setdefault("passes", _USUAL)
        return replace(self, **changes)


def usual_passes(draw: int, scoring: Scoring) -> int | None:
    """The pass limit for a player who has not chosen one."""
    return draw if scoring == "vegas" else None
