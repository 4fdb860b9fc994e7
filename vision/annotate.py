"""Draws a hint on the picture that it was read from. Sizes follow the picture's, so any photo looks alike."""

from __future__ import annotations

import textwrap

import cv2
import numpy as np

from cardsight.engine.moves import Move
from cardsight.vision.arrow import arrow_for
from cardsight.vision.patches import Array
from cardsight.vision.reading import Reading

# BGR. Source and target differ in lightness as well as hue, for colour-blind players.
SOURCE, TARGET, DOUBT = (0, 215, 255), (255, 150, 0), (200, 60, 255)
_DARK, _LIGHT = (20, 20, 20), (255, 255, 255)
_FONT = cv2.FONT_HERSHEY_SIMPLEX
_LETTERS_A_LINE = 80


def annotated(picture: Array, reading: Reading, move: Move | None, caption: list[str]) -> Array:
    """A copy with the move's arrow and a ring round each doubt. The caption is added below, so it hides no card."""
    whole = np.concatenate([picture, _banner(caption, picture.shape[1])])
    canvas, size = whole[: len(picture)], max(picture.shape[:2])
    for doubt in reading.doubts:
        if doubt.point is not None:
            ring = doubt.point + size / 40 * np.array([[np.cos(a), np.sin(a)] for a in np.linspace(0, 2 * np.pi, 40)])
            _stroke(canvas, ring, DOUBT, size / 400)
    if move and (arrow := arrow_for(reading, move)):
        for outline, colour in ((arrow.target, TARGET), (arrow.source, SOURCE)):
            if outline is not None:
                _stroke(canvas, np.concatenate([outline, outline[:1]]), colour, arrow.width / 2)
        if len(arrow.shaft):
            _stroke(canvas, arrow.head[[0, 1, 2, 0]], SOURCE, arrow.width / 4)
            _stroke(canvas, arrow.shaft, SOURCE, arrow.width)
            cv2.fillConvexPoly(canvas, arrow.head.round().astype(np.int32), SOURCE, cv2.LINE_AA)
    return whole


def _stroke(canvas: Array, points: Array, colour: tuple[int, int, int], width: float) -> None:
    """With a dark rim, so that it shows on white cards and on any table."""
    for ink, thickness in ((_DARK, 1.5 * width + 2), (colour, width)):
        cv2.polylines(canvas, [points.round().astype(np.int32)], False, ink, max(1, round(thickness)), cv2.LINE_AA)


def _banner(caption: list[str], width: int) -> Array:
    lines = [line for sentence in caption for line in textwrap.wrap(sentence, _LETTERS_A_LINE)]
    step = max(1, width // 30)
    banner = np.full((step * len(lines) + step // 2, width, 3), _DARK, np.uint8)
    for row, line in enumerate(lines, 1):
        cv2.putText(banner, line, (step // 2, row * step), _FONT, width / 1500, _LIGHT, 1 + width // 1200, cv2.LINE_AA)
    return banner
