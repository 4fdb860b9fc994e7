"""One picture from any source."""

from __future__ import annotations

from dataclasses import dataclass

from cardsight.engine.errors import CardsightError
from cardsight.vision.patches import Array


class SourceError(CardsightError):
    """A file, camera or stream that gives no picture."""


@dataclass(frozen=True, eq=False)
class Frame:
    picture: Array  # height x width x 3, BGR, uint8, upright
    time: float | None = None  # seconds, on the source's own clock; None for a photo
    name: str = ""  # its file, if it has one
