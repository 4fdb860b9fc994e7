"""All that is known of one picture once its piles are seated, for those who look for reasons to doubt it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cardsight.vision.naming import Name
from cardsight.vision.pieces import Piece
from cardsight.vision.plane import Plane
from cardsight.vision.reading import Doubt
from cardsight.vision.seating import Seating
from cardsight.vision.survey import Survey


@dataclass(frozen=True, eq=False)
class Scene:
    """Points are on the table."""

    size: tuple[int, int]
    survey: Survey
    plane: Plane
    names: Mapping[Piece, Name]
    faint: Sequence[Piece]  # signs of face-up cards, too weak to be counted
    seatings: Sequence[Seating]  # best first; none if the cards form no layout
    followed: bool  # whether a game is being followed, which knows what the picture leaves open

    @property
    def seating(self) -> Seating:
        return self.seatings[0]

    def doubt(self, text: str, pile: int | None, point: complex) -> Doubt:
        return Doubt(text, pile, self.plane.to_picture(point))

    def in_view(self, point: complex) -> bool:
        pixel = self.plane.to_picture(point)
        return bool(((pixel >= 0) & (pixel < self.size)).all())
