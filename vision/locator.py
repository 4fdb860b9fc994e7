"""The YOLO locator: finds corner indices, and the short edges ("ends") of face-up and face-down cards."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from cardsight.vision.patches import Array, brightened
from cardsight.vision.runtime import Network

INDEX, FACE_END, BACK_END = range(3)
RANK, SUIT, LEFT, RIGHT, CENTRE = range(5)
_DEEPEST_STRIDE = 32
_FAINTEST = (0.12, 0.3, 0.25)  # for each kind; the reader gives indices a second look
_SAME_MARK_PX = 4.5


@dataclass(frozen=True, eq=False)
class Marks:
    """`points` is n x 5 x 2. With that end of the card up, they are: the rank's centre and the suit's (for an end,
    two points on the card's axis, just inside it), the end's left and right corners, and the card's centre."""

    kinds: Array
    scores: Array
    points: Array

    def __len__(self) -> int:
        return len(self.kinds)

    def __getitem__(self, which: Array) -> Marks:
        return Marks(self.kinds[which], self.scores[which], self.points[which])

    @property
    def spacings(self) -> Array:
        return np.asarray(np.linalg.norm(self.points[:, SUIT] - self.points[:, RANK], axis=1))

    @property
    def heights(self) -> Array:
        edges = self.points[:, [LEFT, RIGHT]].mean(1)
        return np.asarray(2 * np.linalg.norm(self.points[:, CENTRE] - edges, axis=1))

    def scaled(self, factor: float | Array) -> Marks:
        return Marks(self.kinds, self.scores, (self.points + 0.5) * factor - 0.5)


class Locator:
    def __init__(self, folder: Path | None = None) -> None:
        self._network = Network("locator", folder)

    def find(self, picture: Array, scale: float) -> Marks:
        """Look at the picture at a scale from 0.5 up. The marks are in the picture's own pixels."""
        size = np.maximum(1, np.round(np.array(picture.shape[1::-1]) * scale)).astype(int)
        seen = cv2.resize(picture, size.tolist(), interpolation=cv2.INTER_CUBIC if scale > 1 else cv2.INTER_LINEAR)
        cells = self._network(locator_input(seen))[0]
        found = [_merged(cells[4 + kind], cells[7:], kind) for kind in (INDEX, FACE_END, BACK_END)]
        kinds = np.repeat(range(3), [len(scores) for scores, _ in found])
        scores, points = (np.concatenate(part) for part in zip(*found, strict=True))
        return Marks(kinds, scores, points).scaled(picture.shape[1::-1] / size)


def locator_input(picture: Array) -> Array:
    """A batch of one, padded to the deepest stride."""
    below, right = (-side % _DEEPEST_STRIDE for side in picture.shape[:2])
    padded = cv2.copyMakeBorder(brightened(picture), 0, below, 0, right, cv2.BORDER_CONSTANT)
    return np.multiply(np.stack(cv2.split(padded))[None], np.float32(1 / 255), dtype=np.float32)


def _merged(scores: Array, points: Array, kind: int) -> tuple[Array, Array]:
    """Neighbouring cells see the same mark. Averaging them places it better than keeping the strongest would."""
    cells = np.flatnonzero(scores > _FAINTEST[kind])
    cells = cells[np.argsort(-scores[cells])[:1500]]
    scores, points = scores[cells], points[:, cells].T
    first = points[:, 0] + 1j * points[:, 1]
    reach = np.maximum(_SAME_MARK_PX, 0.45 * np.abs(points[:, 2] + 1j * points[:, 3] - first) * (kind == INDEX))
    # An end is easier to place across its edge than along it.
    inward = points[:, 8] + 1j * points[:, 9] - first
    turn = (inward.conj() / np.maximum(np.abs(inward), 1e-6))[:, None]
    apart, agree = (first - first[:, None]) * turn, (inward * turn).real > 0
    near = apart.real**2 + (apart.imag * (1 if kind == INDEX else 0.4)) ** 2 < reach[:, None] ** 2
    near &= agree | (kind == INDEX)
    free, leaders, groups = np.ones(len(cells), bool), [], []
    for cell in range(len(cells)):
        if free[cell]:
            leaders.append(cell)
            groups.append(near[cell] & free & agree[cell])
            free &= ~near[cell]
    weights = np.reshape(groups, (len(leaders), len(cells))) * scores**2
    return scores[leaders], (weights @ points / np.maximum(weights.sum(1, keepdims=True), 1e-9)).reshape(-1, 5, 2)
