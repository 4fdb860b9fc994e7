"""Measures the camera's view, and names the one thing that would improve it most."""

from __future__ import annotations

from collections import defaultdict

import cv2
import numpy as np

from cardsight.engine.moves import HOME, STOCK, WASTE
from cardsight.engine.position import COLUMNS
from cardsight.vision.patches import Array
from cardsight.vision.reading import Reading

_DIM = 90  # of 255, for the lightest parts of the picture, which are the cards
_STEEP = 50  # degrees from overhead
_SMALL = 7  # pixels from a rank to its suit
_LONG_COLUMN = 3.0  # card heights, from the first face-up card's head: a run of nine
_ENOUGH_COLUMNS = 5  # with fewer, as in an endgame, where the others would lie is a guess
_PILE_NAMES = {
    **{index: f"column {index + 1}" for index in range(COLUMNS)},
    HOME: "a foundation",
    WASTE: "the waste",
    STOCK: "the stock",
}


def coach(picture: Array, reading: Reading) -> str:
    """One sentence, or nothing if the view is good. The faults that cause others come first."""
    if np.percentile(picture[::8, ::8].max(axis=2), 99.5) < _DIM:
        return "Add more light: the picture is dim."
    view = reading.viewpoint
    if not reading.detections or view is None:
        return ""
    if view.tilt > _STEEP:
        return "Raise the camera, so that it looks down on the cards."
    if view.spacing < _SMALL:
        return "Bring the camera closer: the cards are too small to read surely."
    if not reading.layout or sum(bool(column.up) for column in reading.layout.columns) < _ENOUGH_COLUMNS:
        return ""
    return _cut_off(picture, reading) or _glare(picture, reading) or _cramped(picture, reading)


def _inside(picture: Array, point: Array) -> bool:
    return bool(0 <= point[0] < picture.shape[1] and 0 <= point[1] < picture.shape[0])


def _cut_off(picture: Array, reading: Reading) -> str:
    for pile, outline in reading.places.items():
        if pile != HOME and not _inside(picture, outline.mean(axis=0)):  # a free foundation is only a suggestion
            return f"Move the camera back or across: {_PILE_NAMES[pile]} is out of view."
    return ""


def _glare(picture: Array, reading: Reading) -> str:
    """Paper may be pure white everywhere, so glare is a pile that is burnt out while the others are not."""
    burnt = picture[::4, ::4].min(axis=2) >= 250
    outlines: dict[int, list[Array]] = defaultdict(list)
    for detection in reading.detections:
        if detection.pile is not None:
            outlines[detection.pile].append((detection.showing / 4).astype(np.int32))
    shares = {}
    for pile, parts in outlines.items():
        mask = np.zeros(burnt.shape, np.uint8)
        for part in parts:
            cv2.fillConvexPoly(mask, part, (1,))
        shares[pile] = float(burnt[mask > 0].mean()) if mask.any() else 0.0
    worst = max(shares, key=shares.__getitem__, default=None)
    if worst is not None and shares[worst] > 0.35 and np.median(list(shares.values())) < 0.1:
        return f"There is glare on {_PILE_NAMES[worst]}: move the lamp to one side."
    return ""


def _cramped(picture: Array, reading: Reading) -> str:
    """Judged at column 1, whose first card is the only one that never lies on others."""
    heads = [d.outline for d in reading.detections if d.pile == 0]
    others = [d.outline.mean(axis=0) for d in reading.detections if d.pile is not None and 0 < d.pile < COLUMNS]
    if len(heads) != 1 or not others or reading.viewpoint is None:
        return ""
    turn, outline = np.radians(reading.viewpoint.turn), heads[0]
    towards_player = np.array([np.sin(turn) * (-1 if reading.viewpoint.mirrored else 1), np.cos(turn)])
    height = max(np.linalg.norm(outline[1] - outline[0]), np.linalg.norm(outline[3] - outline[0]))
    if _inside(picture, outline.mean(axis=0) + towards_player * height * (_LONG_COLUMN - 0.5)):
        return ""
    return "There is no room for a long column: show more of the table on your side of the cards."
