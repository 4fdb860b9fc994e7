"""Tables with a known answer, to measure reading on."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import dropwhile
from typing import Literal, get_args

import cv2
import numpy as np

from cardsight.datasets.arrangement import arrange
from cardsight.datasets.artwork import Artwork
from cardsight.datasets.hands import Hand
from cardsight.datasets.paint import Picture, Rng, mapped, pick
from cardsight.datasets.scene import outline
from cardsight.datasets.tables import Stage, played_position
from cardsight.engine.layout import Face, Layout
from cardsight.engine.moves import STOCK
from cardsight.engine.position import Position

Hardship = Literal["low", "covered", "cut off"]
HARDSHIPS: tuple[Hardship, ...] = ("low", *get_args(Hardship))  # half of the hard tables are seen from low down
_SIZE = (1920, 1080)


@dataclass(frozen=True, eq=False)
class Trial:
    picture: Picture
    position: Position

    def matches(self, layout: Layout | None) -> bool:
        """Every column's face-up cards, the gaps between columns, the playable waste card and the foundations."""
        truth = Layout.of(self.position)
        return layout is not None and _essentials(layout) == _essentials(truth)


def _essentials(layout: Layout) -> object:
    """Empty columns at the ends are left out, since a picture cannot always show which end has them."""
    ups: list[tuple[Face, ...]] = [column.up for column in layout.columns]
    for _ in range(2):
        ups = list(dropwhile(lambda up: not up, reversed(ups)))
    return ups, layout.waste[-1:], sorted(map(str, layout.foundations))


def trial(rng: Rng, art: Artwork, hardship: Hardship | None = None) -> Trial:
    """A mid-game or late table at 1080p. A hand covers, or the picture's edge cuts off, a pile with a face showing."""
    position = played_position(rng)
    stage = Stage.random(rng, art, _SIZE, (55, 75) if hardship == "low" else (0, 40))
    cards = arrange(position, stage.habits)
    homography = stage.framed(cards)
    exposed = list({(placed.pile, round(placed.x)): placed for placed in cards if placed.pile != STOCK}.values())
    victim = pick(rng, exposed)
    picture = stage.painted(cards, homography)
    if hardship == "covered":
        Hand.random(rng).draw(picture, homography, victim.x, victim.y - rng.uniform(0.3, 1.2), rng.uniform(-30, 30))
    picture = stage.light.photograph(picture, rng)
    if hardship == "cut off":
        for _ in range(turns := int(rng.integers(4))):
            homography = np.array([[0, 1, 0], [-1, 0, picture.shape[1] - 1], [0, 0, 1]]) @ homography
            picture = cv2.rotate(picture, cv2.ROTATE_90_COUNTERCLOCKWISE)
        # The outermost card on one side goes, half of it or all.
        spans = [mapped(outline(placed, stage.painter.deck.aspect), homography)[:, 0] for placed in exposed]
        span = min(spans, key=np.mean)
        cut = round(span.min() + rng.uniform(0.5, 1) * np.ptp(span))
        picture = np.ascontiguousarray(np.rot90(picture[:, cut:], -turns))
    return Trial(picture, position)
