"""Cuts a player's own deck out of five photos: one for each suit, and one of a back."""

from __future__ import annotations

from collections.abc import Mapping

import cv2
import numpy as np

from cardsight.datasets.artwork import DeckPictures
from cardsight.datasets.ink import FACE_HEIGHT, measure_index
from cardsight.datasets.paint import Picture, Points, resized
from cardsight.engine.cards import Card
from cardsight.engine.errors import CardsightError

PHOTOS = ("clubs", "diamonds", "hearts", "spades", "back")
_TRIM = 3  # pixels of each edge, where the table would show


def deck_from_photos(photos: Mapping[str, Picture], alphabet: str) -> DeckPictures:
    """Each suit lies upright in rows, Ace to King, on a plain table that contrasts with it. No two cards touch."""
    outlines = {name: _outlines(photos[name]) for name in PHOTOS}
    for name, found in outlines.items():
        if len(found) != (wanted := 1 if name == "back" else 13):
            raise CardsightError(
                f"The photo of the {name} shows {len(found)} separate cards, not {wanted}; "
                "lay them apart, on a plain table of another colour."
            )
    sides = np.array([np.hypot(*(corners[[1, 3]] - corners[0]).T) for found in outlines.values() for corners in found])
    width = round(FACE_HEIGHT * float(np.median(sides[:, 0] / sides[:, 1])))
    if width >= FACE_HEIGHT:
        raise CardsightError("The cards lie sideways in the photos; turn the photos so that the cards stand upright.")
    faces = {
        Card.of(rank, suit).number: _whitened(_flat(photos[name], corners, width))
        for suit, name in enumerate(PHOTOS[:4])
        for rank, corners in enumerate(outlines[name], 1)
    }
    back = _flat(photos["back"], outlines["back"][0], width)
    return DeckPictures("own", faces, back, alphabet, measure_index(faces[Card.of(3, 3).number]))


def _outlines(photo: Picture) -> list[Points]:
    """The corners of each card, clockwise from its upper left. The cards come in reading order."""
    table = np.median(np.concatenate([photo[0], photo[-1], photo[:, 0], photo[:, -1]]), axis=0)
    contrast = cv2.absdiff(cv2.blur(photo, (3, 3)), np.array([*table, 0])).max(axis=2)
    _, mask = cv2.threshold(contrast, 0, 255, cv2.THRESH_OTSU)
    # A court figure that reaches the card's edges would cut it in two.
    mask = cv2.morphologyEx(mask, cv2.MORPH_CLOSE, np.ones((1 + len(mask) // 100,) * 2, np.uint8))
    shapes = [cv2.convexHull(shape) for shape in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]]
    least = max([mask.size / 500, *(0.3 * cv2.contourArea(shape) for shape in shapes)])
    found = []
    for shape in shapes:
        if cv2.contourArea(shape) > least:
            corners = cv2.approxPolyN(shape, 4).reshape(4, 2).astype(np.float32)
            found.append(corners[np.argsort(np.arctan2(*(corners - corners.mean(0)).T[::-1]))])
    found.sort(key=lambda corners: corners[:, 1].mean())
    middles = np.array([corners.mean(0) for corners in found]).reshape(-1, 2)
    rows = np.cumsum(np.diff(middles[:, 1], prepend=0) > np.sqrt(least))
    return [found[number] for number in np.lexsort((middles[:, 0], rows))]


def _flat(photo: Picture, corners: Points, width: int) -> Picture:
    """Warped at twice the size and then shrunk, since a warp alone would alias."""
    size = np.array([width, FACE_HEIGHT]) * 2
    target = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * (size + 4 * _TRIM) - 2 * _TRIM
    warp = cv2.getPerspectiveTransform(corners, target.astype(np.float32))
    return resized(cv2.warpPerspective(photo, warp, size.tolist()), width, FACE_HEIGHT)


def _whitened(face: Picture) -> Picture:
    """Take the room's light out, since every training scene adds its own."""
    return np.asarray((face * (245 / np.percentile(face, 85, axis=(0, 1)).clip(1))).clip(0, 255).astype(np.uint8))
