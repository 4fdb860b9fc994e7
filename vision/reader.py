"""The index reader: how likely each letter and each suit is, for every index that the locator found."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from cardsight.engine.lettering import LETTERS
from cardsight.vision.locator import RANK, SUIT
from cardsight.vision.patches import Array, index_crop, reader_input
from cardsight.vision.runtime import Network

MIRRORED_SHARE = 0.07  # of the crops in training
_NO_INDEX = len(LETTERS)


@dataclass(frozen=True, eq=False)
class Glyphs:
    """One row for each index."""

    letters: Array  # the chance of each of LETTERS, if it is an index
    suits: Array
    real: Array  # the chance that it is an index at all
    mirrored: Array  # the evidence that the crop is mirrored, as log odds

    def __getitem__(self, which: Array) -> Glyphs:
        return Glyphs(self.letters[which], self.suits[which], self.real[which], self.mirrored[which])


class IndexReader:
    def __init__(self, folder: Path | None = None) -> None:
        self._network = Network("reader", folder)

    def read(self, picture: Array, points: Array, mirrored: bool) -> Glyphs:
        crops = [index_crop(picture, index[RANK], index[SUIT], mirrored) for index in points]
        logits = self._network(reader_input(crops)) if crops else np.zeros((0, _NO_INDEX + 6))
        return Glyphs(
            _softmax(logits[:, :_NO_INDEX]),
            _softmax(logits[:, _NO_INDEX + 1 : -1]),
            1 - _softmax(logits[:, : _NO_INDEX + 1])[:, _NO_INDEX],
            logits[:, -1] - np.log(MIRRORED_SHARE / (1 - MIRRORED_SHARE)),
        )


def _softmax(logits: Array) -> Array:
    odds = np.exp(logits.astype(float) - logits.max(1, keepdims=True))
    return np.asarray(odds / odds.sum(1, keepdims=True))
