"""What the two models are shown, in training and in play alike."""

from __future__ import annotations

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

CROP_WIDTH, CROP_HEIGHT = 64, 40  # wide enough to show the pips, which tell a suit that a tight fan hides
_RANK_AT = np.array([31.5, 11.5])
_RANK_TO_SUIT = 13.0


def brightened(picture: Array) -> Array:
    """Stretch a dim picture until its lightest parts, which are usually cards, are nearly white."""
    light = float(np.percentile(picture[::8, ::8, 1], 99.5))
    return cv2.convertScaleAbs(picture, alpha=min(5, 235 / max(light, 1))) if light < 220 else picture


def gauge_of(spacing: float, height: float) -> float:
    """One size by which to scale a picture, from the pixels between rank and suit and those of a card's height.

    It equals `spacing` for a usual deck. A jumbo deck gets less, or its fans would shrink until the edges merge.
    """
    return float(spacing**0.55 * (0.115 * height) ** 0.45)


def index_crop(picture: Array, rank: Array, suit: Array, mirrored: bool = False) -> Array:
    """An index cut out upright, given the centres of its rank and its suit in pixels."""
    x, y = (suit - rank) / _RANK_TO_SUIT
    side = -1 if mirrored else 1
    axes = np.array([[side * y, x], [-side * x, y]])
    warp = np.column_stack([axes, rank - axes @ _RANK_AT])
    return cv2.warpAffine(picture, warp, (CROP_WIDTH, CROP_HEIGHT), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)


def reader_input(crops: list[Array]) -> Array:
    """Crops as one NCHW batch, each scaled so that the paper round its index is white under any light."""
    batch = np.stack(crops).transpose(0, 3, 1, 2).astype(np.float32, order="C")
    near = batch[:, :, 4:30:2, 23:41:2].reshape(len(crops), 3, -1)
    paper = np.sort(near)[:, :, -12] + 4
    batch *= (1 / paper)[:, :, None, None]
    return np.minimum(batch, 1.5, out=batch)
