"""What was found in one picture. All points are (x, y) in that picture's pixels."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from cardsight.engine.cards import Card
from cardsight.engine.layout import Face, Layout
from cardsight.engine.moves import HOME, STOCK, WASTE, Move
from cardsight.vision.patches import Array


@dataclass(frozen=True, eq=False)
class Detection:
    face: Face
    confidence: float
    outline: Array  # 4 x 2: the whole card, also where it is buried, clockwise from the corner that shows
    showing: Array  # 4 x 2: the part of it that is not buried
    pile: int | None  # a column, HOME or WASTE; None if it lies in no pile


@dataclass(frozen=True, eq=False)
class Doubt:
    text: str  # one sentence: where, and what would help
    pile: int | None = None  # None if it is about the whole table
    point: Array | None = None


@dataclass(frozen=True)
class Viewpoint:
    spacing: float  # pixels from a rank's centre to its suit's; under 7 is too small to read surely
    tilt: float = 0.0  # degrees from overhead
    turn: float = 0.0  # degrees clockwise to turn the picture, after any mirroring, to see it from the player's seat
    mirrored: bool = False
    gauge: float = 0.0  # the size by which the picture is scaled for the locator


@dataclass(frozen=True, eq=False)
class Reading:
    detections: tuple[Detection, ...] = ()
    layout: Layout | None = None  # None if the cards form no Klondike layout
    doubts: tuple[Doubt, ...] = ()
    # 4 x 2 outlines: each column's exposed card or empty place, STOCK and WASTE if in view, and a free HOME.
    places: Mapping[int, Array] = field(default_factory=dict)
    viewpoint: Viewpoint | None = None

    @property
    def sure(self) -> bool:
        """Everything that is visible was read and placed."""
        return self.layout is not None and not self.doubts

    @property
    def cards(self) -> list[Face]:
        return [detection.face for detection in self.detections]

    def find(self, card: Card) -> Detection | None:
        return next((detection for detection in self.detections if detection.face is card), None)

    def arrow(self, move: Move) -> tuple[Array | None, Array | None]:
        """The outlines of what a move picks up and of where it goes; None for an end that is not in view."""
        if move.card is None:
            return self.places.get(STOCK if move.target == WASTE else WASTE), self.places.get(move.target)
        source, target = self.find(move.card), self.places.get(move.target)
        if move.target == HOME and move.card.rank > 1:
            below = self.find(Card.of(move.card.rank - 1, move.card.suit))
            target = below.outline if below else None
        return source.showing if source else None, target
