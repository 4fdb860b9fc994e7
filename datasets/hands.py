"""Hands over the table."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from cardsight.datasets.paint import Colour, Picture, Points, Rng, any_colour, mapped, stroke, turning

_PALE, _DARK = np.array([190.0, 208, 245]), np.array([38.0, 52, 84])
# From and to, and thickness, in card heights, with the fingertips at the origin and the arm running down.
_FINGERS = (
    ((-0.28, 0.12), (-0.24, 0.9), 0.19),
    ((-0.05, 0.0), (-0.03, 0.9), 0.2),
    ((0.18, 0.08), (0.17, 0.9), 0.19),
    ((0.42, 0.32), (0.34, 1.0), 0.16),
    ((-0.72, 0.8), (-0.3, 1.5), 0.23),
)


@dataclass(frozen=True)
class Hand:
    skin: Colour
    sleeve: Colour

    @staticmethod
    def random(rng: Rng) -> Hand:
        skin = (_DARK + (_PALE - _DARK) * rng.random()) * rng.uniform(0.94, 1.04, 3)
        return Hand(tuple(skin.tolist()), any_colour(rng, 20, 230))

    def draw(self, picture: Picture, homography: Points, x: float, y: float, angle: float) -> Picture:
        """Draw it with the fingertips at a point of the table, and return the mask of what it covers."""
        cover = np.zeros(picture.shape[:2], np.uint8)
        limbs = [(*finger, self.skin) for finger in _FINGERS]
        limbs += [((0.05, 1.6), (0.1, 3), 0.66, self.skin), ((0.03, 1.15), (0.03, 1.45), 0.88, self.skin)]
        limbs += [((0.1, 2.9), (0.2, 4.2), 0.85, self.sleeve), ((0.2, 4.2), (0.3, 6), 0.95, self.sleeve)]
        for start, end, thickness, colour in limbs:
            points = np.array([start, end, np.add(start, (thickness, 0))]) @ turning(angle) + (x, y)
            a, b, side = mapped(points, homography).clip(-8000, 8000)
            width = min(2000.0, float(np.hypot(*(side - a))))
            stroke(cover, [a, b], (255,), width)
            for share, shade in ((1, 0.8), (0.8, 0.92), (0.5, 1)):
                stroke(picture, [a, b], tuple(shade * channel for channel in colour), width * share)
        left, top, across, down = cv2.boundingRect(cover)
        if across:
            area = np.s_[top : top + down, left : left + across]
            cv2.copyTo(cv2.blur(picture[area], (5, 5)), cover[area], picture[area])
        return cover
