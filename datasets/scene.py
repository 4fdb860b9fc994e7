"""Draws cards into a picture, and labels what stays visible."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

import cv2
import numpy as np

from cardsight.datasets.arrangement import Placed
from cardsight.datasets.decks import Deck
from cardsight.datasets.paint import Picture, Points, mapped, resized, turning
from cardsight.engine.cards import Card
from cardsight.engine.lettering import ALPHABETS

_SQUARE = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])
_PAD = 0.04  # room for a card's shadow, in card heights


class Mark(IntEnum):
    """The locator's classes. An end is one of a card's two short edges."""

    INDEX = 0
    FACE_END = 1
    BACK_END = 2


@dataclass(frozen=True)
class Label:
    """`points`, in pixels, seen with this end of the card up: the rank's centre and the suit's (for an end, two
    points on the card's axis, just inside it), the end's left and right corners, and the card's centre."""

    mark: Mark
    points: Points
    clear: bool  # False if so little shows that neither finding nor missing it is wrong
    card: Card | None = None
    letter: str = ""


def outline(placed: Placed, aspect: float, pad: float = 0) -> Points:
    """A card's corners on the table, clockwise from its upper left."""
    return np.asarray((_SQUARE * (aspect + 2 * pad, 1 + 2 * pad)) @ turning(placed.angle) + (placed.x, placed.y))


class Painter:
    """Paints one deck under one light. `shadow` and `edge` (0 to 1) say how well a card stands out from the next."""

    def __init__(
        self, deck: Deck, shadow: float = 0.35, edge: float = 0.25, lean: tuple[float, float] = (0, 0.5)
    ) -> None:
        self.deck = deck
        self._pad = pad = round(_PAD * deck.height)
        radius = round(0.04 * deck.height)
        card = np.zeros((deck.height + 2 * pad, deck.width + 2 * pad), np.uint8)
        near, right, foot = pad + radius, pad + deck.width - radius - 1, pad + deck.height - radius - 1
        core = np.array([(near, near), (right, near), (right, foot), (near, foot)])
        cv2.fillConvexPoly(card, core, (255,))
        cv2.polylines(card, [core], True, (255,), 2 * radius, cv2.LINE_AA)
        reach = 1 + 2 * max(1, round(deck.height / 200))
        rim = cv2.addWeighted(card, 1 - edge, cv2.erode(card, np.ones((reach, reach), np.uint8)), edge, 0)
        cast = np.roll(cv2.blur(card, (pad, pad)), (round(lean[1] * pad / 2), round(lean[0] * pad / 2)), (0, 1))
        self._rim, self._alpha = cv2.merge([rim] * 3), np.maximum(card, (cast * shadow).astype(np.uint8))
        self._sprites: dict[tuple[Card | None, bool], Picture] = {}

    def _sprite(self, placed: Placed) -> Picture:
        """BGRA, premultiplied."""
        key = (placed.card if placed.face_up else None, placed.face_up)
        if key not in self._sprites:
            deck = self.deck
            side = deck.back if not placed.face_up else deck.face(placed.card) if placed.card else deck.joker
            padded = cv2.copyMakeBorder(side, self._pad, self._pad, self._pad, self._pad, cv2.BORDER_REPLICATE)
            self._sprites[key] = cv2.merge([cv2.multiply(padded, self._rim, scale=1 / 255), self._alpha])
        return self._sprites[key]

    def paint(self, picture: Picture, cards: Sequence[Placed], homography: Points) -> None:
        for placed in cards:
            corners = mapped(outline(placed, self.deck.aspect, self._pad / self.deck.height), homography)
            low = np.maximum(np.floor(corners.min(0)), 0).astype(int)
            high = np.minimum(np.ceil(corners.max(0)) + 1, picture.shape[1::-1]).astype(int)
            if (high <= low).any():
                continue
            # Shrink first: a warp alone would alias.
            sprite, (across, down) = self._sprite(placed), np.hypot(*(corners[[1, 3]] - corners[0]).T) * 1.25
            if down < 0.8 * sprite.shape[0] or across < 0.8 * sprite.shape[1]:
                sprite = resized(sprite, min(across, sprite.shape[1] - 1), min(down, sprite.shape[0] - 1))
            source = (_SQUARE + 0.5) * sprite.shape[1::-1] - 0.5
            warp = cv2.getPerspectiveTransform(source.astype(np.float32), (corners - low).astype(np.float32))
            layer = cv2.warpPerspective(sprite, warp, (high - low).tolist())
            area = picture[low[1] : high[1], low[0] : high[0]]
            through = cv2.cvtColor(255 - layer[..., 3], cv2.COLOR_GRAY2BGR)
            area[:] = cv2.add(cv2.multiply(area, through, scale=1 / 255), cv2.cvtColor(layer, cv2.COLOR_BGRA2BGR))


def label(cards: Sequence[Placed], deck: Deck, homography: Points, covered: Picture) -> list[Label]:
    """Label every index and end that shows. `covered` masks, in the picture, what lies over all the cards."""
    height, width = covered.shape
    uppermost = np.zeros((height, width), np.uint8)
    outlines = [mapped(outline(placed, deck.aspect), homography) for placed in cards]
    for number, corners in enumerate(outlines, 1):
        cv2.fillConvexPoly(uppermost, np.round(corners.clip(-4000, 8000) * 8).astype(np.int32), (number,), shift=3)
    uppermost[covered > 0] = 0
    marks, points, probes = _template(deck)
    labels = []
    for number in np.unique(uppermost[::2, ::2]).tolist():
        if not number:
            continue
        placed = cards[number - 1]
        both = np.concatenate([points, probes], 1) @ turning(placed.angle) + (placed.x, placed.y)
        pixels = mapped(both, homography).reshape(both.shape)
        x, y = np.round(pixels[:, 5:]).astype(int).transpose(2, 0, 1)
        shows = (x >= 0) & (y >= 0) & (x < width) & (y < height)
        shows &= uppermost[y.clip(0, height - 1), x.clip(0, width - 1)] == number
        for mark, where, seen in zip(marks, pixels[:, :5], shows, strict=True):
            if mark == Mark.INDEX:
                if placed.face_up and placed.card and seen.sum() >= 3:
                    letter = ALPHABETS[deck.alphabet][placed.card.rank - 1]
                    labels.append(Label(mark, where, bool(seen.sum() >= 8), placed.card, letter))
            elif seen[:3].sum() >= 2 or seen[1::3].any():
                end = mark if placed.face_up else Mark.BACK_END
                labels.append(Label(end, where, bool(seen[4] and seen[3:6].sum() >= 2)))
    return labels


def _template(deck: Deck) -> tuple[list[Mark], Points, Points]:
    """A card's marks about its centre: their kinds, five points each, and nine probes that test if they show."""
    aspect, index = deck.aspect, deck.index
    frame = [(-aspect / 2, -0.5), (aspect / 2, -0.5), (0, 0)]
    marks = [Mark.FACE_END]
    points = [[(0, -0.47), (0, -0.35), *frame]]
    probes = [[(x * aspect, y - 0.5) for y in (0.02, 0.06, 0.12) for x in (-0.25, 0, 0.25)]]
    if index:
        rank, size = index.rank_y - 0.5, index.rank_height
        for x in np.array([index.x - 0.5, 0.5 - index.x])[: 1 + index.four_corners] * aspect:
            marks.append(Mark.INDEX)
            points.append([(x, rank), (x, index.suit_y - 0.5), *frame])
            probes.append([(x + dx * size, rank + dy * size) for dy in (-0.35, 0, 0.27) for dx in (-0.2, 0, 0.2)])
    return marks * 2, np.concatenate([points, np.negative(points)]), np.concatenate([probes, np.negative(probes)])
