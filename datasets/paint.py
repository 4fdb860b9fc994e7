"""Small painting tools. Pictures are BGR and masks are one channel, both uint8."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeVar

import cv2
import numpy as np
from numpy.typing import NDArray

Picture = NDArray[Any]
Points = NDArray[Any]
Colour = tuple[float, ...]
Rng = np.random.Generator
T = TypeVar("T")


def pick(rng: Rng, choices: Sequence[T]) -> T:
    return choices[int(rng.integers(len(choices)))]


def log_uniform(rng: Rng, low: float, high: float) -> float:
    return float(low * (high / low) ** rng.random())


def any_colour(rng: Rng, low: float = 0, high: float = 255) -> Colour:
    return tuple(rng.uniform(low, high, 3).tolist())


def filled(width: int, height: int, colour: Colour) -> Picture:
    picture = np.empty((height, width, 3), np.uint8)
    return cv2.rectangle(picture, (0, 0), (width, height), colour, cv2.FILLED)


def resized(picture: Picture, width: float, height: float) -> Picture:
    size = max(1, round(width)), max(1, round(height))
    shrinking = size[0] < picture.shape[1] and size[1] < picture.shape[0]
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA if shrinking else cv2.INTER_LINEAR)


def trimmed(mask: Picture) -> Picture:
    x, y, width, height = cv2.boundingRect(mask)
    return mask[y : y + height, x : x + width].copy()


def stamp(picture: Picture, mask: Picture, x: float, y: float, colour: Colour) -> None:
    """Print a mask in one colour, centred on (x, y)."""
    left, top = round(x - mask.shape[1] / 2), round(y - mask.shape[0] / 2)
    mask = mask[max(0, -top) :, max(0, -left) :]
    area = picture[max(0, top) :, max(0, left) :][: mask.shape[0], : mask.shape[1]]
    if area.size:
        cover = mask[: area.shape[0], : area.shape[1]] * np.float32(1 / 255)
        area[:] = cv2.blendLinear(area, filled(area.shape[1], area.shape[0], colour), 1 - cover, cover)


def fill(picture: Picture, points: Points | Sequence[Sequence[float]], colour: Colour) -> None:
    cv2.fillPoly(picture, [np.round(np.asarray(points) * 8).astype(np.int32)], colour, cv2.LINE_AA, 3)


def stroke(picture: Picture, points: Points | Sequence[Sequence[float]], colour: Colour, width: float) -> None:
    line = np.round(np.asarray(points) * 8).astype(np.int32)
    cv2.polylines(picture, [line], False, colour, max(1, round(width)), cv2.LINE_AA, 3)


def oval(x: float, y: float, across: float, down: float) -> Points:
    turn = np.linspace(0, 2 * np.pi, 40)
    return np.stack([x + across * np.cos(turn), y + down * np.sin(turn)], 1)


def curve(*controls: Points | tuple[float, float]) -> Points:
    """A Bézier curve."""
    along = np.linspace(0, 1, 14)[None, :, None]
    points = np.array(controls, float)[:, None]
    while len(points) > 1:
        points = points[:-1] * (1 - along) + points[1:] * along
    return np.asarray(points[0])


def clouds(rng: Rng, width: int, height: int, across: int, down: int) -> Picture:
    """Smooth float32 noise of about unit spread, with so many blobs each way."""
    coarse = rng.standard_normal((max(2, down), max(2, across)), np.float32)
    return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)


def mapped(points: Points, homography: Points) -> Points:
    return cv2.perspectiveTransform(np.asarray(points, np.float64).reshape(1, -1, 2), homography).reshape(-1, 2)


def turning(degrees: float) -> Points:
    """Multiply row vectors by it to turn them clockwise on the screen."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([[cos, sin], [-sin, cos]])
