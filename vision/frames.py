"""One picture from any source."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from cardsight.engine.errors import CardsightError
from cardsight.vision.patches import Array

_BLACK = 16  # of 255


class SourceError(CardsightError):
    """A file, camera or stream that gives no picture."""


@dataclass(frozen=True, eq=False)
class Frame:
    picture: Array  # height x width x 3, BGR, uint8, upright
    time: float | None = None  # seconds, on the source's own clock; None for a photo
    name: str = ""  # its file, if it has one


def is_black(picture: Array) -> bool:
    sample = picture[::16, ::16]
    return bool(np.count_nonzero(sample > _BLACK) < 0.002 * sample.size)


def checked_picture(array: Array) -> Array:
    """A caller's grey, BGR or BGRA array, as a frame's picture."""
    if array.dtype != np.uint8 or not array.size or array.ndim < 2 or array.shape[2:] not in ((), (1,), (3,), (4,)):
        raise SourceError(f"A picture must be height x width x 3, uint8 and BGR, not {array.shape} and {array.dtype}.")
    return np.ascontiguousarray(np.broadcast_to(np.atleast_3d(array)[..., :3], (*array.shape[:2], 3)))
