"""Measures what is printed on a flat, upright face."""

from __future__ import annotations

import cv2
import numpy as np

from cardsight.datasets.artwork import IndexPlace
from cardsight.datasets.paint import Picture, trimmed
from cardsight.engine.errors import CardsightError

FACE_HEIGHT = 336  # in pixels, as faces are stored and measured


def _blobs(face: Picture) -> tuple[Picture, Picture]:
    """The patches of ink on a face: a map of their numbers, and x, y, width, height and area for each."""
    pixels = face.min(axis=2)
    _, numbers, stats, _ = cv2.connectedComponentsWithStats((pixels < 0.7 * np.median(pixels)).astype(np.uint8))
    return numbers, stats


def measure_index(three: Picture) -> IndexPlace:
    """On a three, the index is all the ink in the upper left corner: the rank, and the suit below it."""
    height, width = three.shape[:2]
    boxes = [box for box in _blobs(three)[1][1:] if box[4] > 60 and box[1] + box[3] < 0.5 * height]
    corner = sorted((box for box in boxes if box[0] + box[2] < 0.36 * width), key=lambda box: -box[4])[:2]
    if len(corner) < 2:
        raise CardsightError("The 3 of spades shows no rank with a suit below it in its upper left corner.")
    rank, suit = sorted(corner, key=lambda box: box[1])
    four = any(box[0] > 0.7 * width and abs(box[1] - rank[1]) < 6 and abs(box[3] - rank[3]) < 4 for box in boxes)
    rank_y, suit_y = (float(box[1] + box[3] / 2) / height for box in (rank, suit))
    return IndexPlace(float(rank[0] + rank[2] / 2) / width, rank_y, suit_y, float(rank[3]) / height, four)


def pip_mask(two: Picture) -> Picture:
    numbers, stats = _blobs(two[: len(two) // 2])
    return trimmed((numbers == 1 + np.argmax(stats[1:, 4])).astype(np.uint8) * 255)
