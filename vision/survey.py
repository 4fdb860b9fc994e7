"""Runs both models over a picture, at the scale that suits its cards."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from cardsight.vision.locator import INDEX, Locator, Marks
from cardsight.vision.patches import Array, gauge_of
from cardsight.vision.reader import Glyphs, IndexReader

_BEST_GAUGE = 10.5  # as the locator sees it
_FIRST_LOOKS = (700, 330, 1500, 140, 3000)  # sides of a square with the area at which to search, in this order
_THUMBNAIL = (160, 160)
_MOST_PIXELS = 3000**2
_MOST_INDICES = 260  # a whole four-corner deck has 208


@dataclass(frozen=True, eq=False)
class Survey:
    """In the pixels of the whole picture. `glyphs` has a row for each of `indices`."""

    indices: Marks
    glyphs: Glyphs
    ends: Marks
    mirrored: bool
    thumbnail: Array  # of the whole picture

    @property
    def strong(self) -> Array:
        return np.asarray((self.indices.scores * self.glyphs.real > 0.6) & (self.glyphs.letters.max(1) > 0.7))

    @property
    def spacing(self) -> float:
        """The usual distance from a rank to its suit; 0 if no card was found."""
        return float(np.median(self.indices.spacings[self.strong])) if self.strong.any() else 0.0

    @property
    def gauge(self) -> float:
        return gauge_of(self.spacing, float(np.median(self.indices.heights[self.strong]))) if self.spacing else 0.0


class Surveyor:
    def __init__(self, models: Path | None = None) -> None:
        self._locator, self._reader = Locator(models), IndexReader(models)

    def survey(self, picture: Array, gauge: float = 0, mirrored: bool = False) -> Survey:
        """A `gauge` that is known from an earlier frame spares the search over scales."""
        halves = [picture]
        if gauge:
            return self._look(halves, _scale_for(gauge, picture), mirrored)
        side, looks = float(np.sqrt(picture.shape[0] * picture.shape[1])), {}
        for scale in dict.fromkeys(min(look / side, 1.6) for look in _FIRST_LOOKS):
            looks[scale] = self._look(halves, scale, mirrored)
            if max(look.strong.sum() for look in looks.values()) >= (8 if len(looks) < 4 else 1):
                break
        scale, best = max(looks.items(), key=lambda look: look[1].strong.sum())
        # At a poor scale the locator misjudges sizes too, so one correction may not be enough.
        for _ in range(2):
            if not best.gauge or 0.92 < scale / _scale_for(best.gauge, picture) < 1.08:
                break
            best = self._look(halves, scale := _scale_for(best.gauge, picture), best.mirrored)
        return best

    def _look(self, halves: list[Array], scale: float, mirrored: bool) -> Survey:
        """`halves` is the picture at full size, half size and so on; it grows as needed."""
        level = max(0, int(-np.log2(scale)))
        while len(halves) <= level:
            halves.append(cv2.resize(halves[-1], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
        marks = self._locator.find(halves[level], scale * 2**level)
        indices = marks[np.flatnonzero(marks.kinds == INDEX)[:_MOST_INDICES]]
        glyphs = self._reader.read(halves[level], indices.points, mirrored)
        if (glyphs.mirrored.clip(-4, 4) * glyphs.real * indices.scores).sum() > 1:
            mirrored = not mirrored
            glyphs = self._reader.read(halves[level], indices.points, mirrored)
        likely = indices.scores * glyphs.real > 0.08
        ends = marks[marks.kinds != INDEX]
        thumbnail = cv2.resize(halves[level], _THUMBNAIL, interpolation=cv2.INTER_NEAREST)
        return Survey(indices[likely].scaled(2**level), glyphs[likely], ends.scaled(2**level), mirrored, thumbnail)


def _scale_for(gauge: float, picture: Array) -> float:
    return float(min(_BEST_GAUGE / gauge, 2.2, np.sqrt(_MOST_PIXELS / (picture.shape[0] * picture.shape[1]))))
