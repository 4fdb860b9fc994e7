"""The shape of the arrow that shows a move, in the picture's pixels. Qt and OpenCV both draw it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from cardsight.engine.moves import Move
from cardsight.vision.patches import Array
from cardsight.vision.reading import Reading

_BOW = 0.22  # of the distance: a straight arrow would hide the corners of the cards in between


@dataclass(frozen=True, eq=False)
class Arrow:
    source: Array | None  # 4 x 2: what to pick up; None if it is not in view
    target: Array | None  # 4 x 2: where it goes; None if that is not in view
    shaft: Array  # n x 2, an open line; empty unless both ends are in view
    head: Array  # 3 x 2, a triangle to fill; empty with the shaft
    width: float  # of the shaft, to suit the size of the cards


def arrow_for(reading: Reading, move: Move) -> Arrow | None:
    """None if neither end of the move is in view."""
    source, target = reading.arrow(move)
    ends = [outline for outline in (source, target) if outline is not None]
    if not ends:
        return None
    width = max(2.0, 0.09 * float(np.linalg.norm(ends[-1][1] - ends[-1][0])))
    start, end = (complex(*outline.mean(0)) for outline in (ends[0], ends[-1]))
    if abs(end - start) < width:
        return Arrow(source, target, np.zeros((0, 2)), np.zeros((0, 2)), width)
    bow = _BOW * 1j * (end - start)
    bend = (start + end) / 2 + (bow if bow.imag < 0 else -bow)
    along = np.linspace(0, 1, 48)
    curve = (1 - along) ** 2 * start + 2 * along * (1 - along) * bend + along**2 * end
    shaft = curve[np.abs(curve - end) >= min(3 * width, abs(end - start) / 2)]
    wing = 0.6j * (end - shaft[-1])
    return Arrow(source, target, _points(shaft), _points(np.array([end, shaft[-1] + wing, shaft[-1] - wing])), width)


def _points(numbers: Array) -> Array:
    return np.stack([numbers.real, numbers.imag], -1)
