"""Tables, and the things on them that are not cards."""

from __future__ import annotations

import cv2
import numpy as np

from cardsight.datasets.artwork import Artwork
from cardsight.datasets.paint import (
    Picture,
    Rng,
    any_colour,
    clouds,
    fill,
    filled,
    log_uniform,
    oval,
    pick,
    resized,
    stamp,
    stroke,
    turning,
)

_PLAIN = ((60, 110, 30), (30, 30, 30), (8, 8, 8), (110, 110, 110), (225, 228, 230), (40, 35, 160), (190, 205, 215))
_WOODS = ((90, 150, 200), (40, 70, 115), (150, 180, 205), (25, 40, 65), (70, 120, 170))


def felt(rng: Rng, width: int, height: int) -> Picture:
    """The demo's table."""
    shade = 0.015 * clouds(rng, width, height, 6, 4) + 0.03 * clouds(rng, width, height, width // 2, height // 2)
    return _shaded(filled(width, height, (74, 112, 38)), shade)


def random_surface(rng: Rng, art: Artwork, width: int, height: int) -> Picture:
    kind = rng.random()
    if art.surfaces and kind < 0.3:
        zoom = log_uniform(rng, 0.4, 2) * max(1, width / 512)
        pose = cv2.getRotationMatrix2D((0, 0), rng.uniform(0, 360), zoom)
        return cv2.warpAffine(pick(rng, art.surfaces), pose, (width, height), borderMode=cv2.BORDER_REFLECT)
    if kind < 0.6:
        return _wood(rng, width, height)
    colour = pick(rng, _PLAIN) if rng.random() < 0.7 else any_colour(rng)
    table = filled(width, height, colour)
    if kind > 0.9:
        _cloth_print(rng, table)
    grain = log_uniform(rng, 1.5, 6)
    across, down = grain * rng.permutation((1, pick(rng, (1, 1, 4, 30))))  # brushed or ribbed, if they differ
    weave = log_uniform(rng, 0.01, 0.2) * clouds(rng, width, height, int(width / across), int(height / down))
    return _shaded(table, weave + rng.uniform(0, 0.06) * clouds(rng, width, height, 5, 5))


def _shaded(table: Picture, shade: Picture) -> Picture:
    return cv2.multiply(table, cv2.merge([1 + shade] * 3), dtype=cv2.CV_8U)


def _wood(rng: Rng, width: int, height: int) -> Picture:
    upright = rng.random() < 0.5
    long, wide = (height, width) if upright else (width, height)
    rings = np.sin(clouds(rng, long, wide, 3, 7) * np.float32(rng.uniform(4, 25)))
    shade = rng.uniform(0.02, 0.15) * rings + rng.uniform(0.02, 0.2) * clouds(
        rng, long, wide, 8, wide // pick(rng, (2, 3, 6))
    )
    if rng.random() < 0.4:
        plank = int(rng.uniform(0.2, 0.8) * wide)
        shade[np.arange(wide) % plank >= plank - rng.integers(1, 4)] = -0.7
    colour = tuple(channel * rng.uniform(0.9, 1.1) for channel in pick(rng, _WOODS))
    return _shaded(filled(width, height, colour), np.ascontiguousarray(shade.T if upright else shade))


def _cloth_print(rng: Rng, table: Picture) -> None:
    size = int(log_uniform(rng, 12, 110))
    tile, colour = table[:size, :size].copy(), any_colour(rng)
    if rng.random() < 0.5:
        tile[: size // 2] = tile[: size // 2] // 2 + np.uint8(np.array(colour) / 2)
        tile[:, : size // 2] = tile[:, : size // 2] // 2 + np.uint8(np.array(colour) / 2)
    else:
        for _ in range(int(rng.integers(1, 7))):
            fill(tile, oval(*rng.uniform(0.25, 0.75, 2) * size, *rng.uniform(0.05, 0.25, 2) * size), any_colour(rng))
    table[:] = np.pad(tile, ((0, table.shape[0] - size), (0, table.shape[1] - size), (0, 0)), "wrap")


def lettering(rng: Rng, art: Artwork, count: int) -> Picture:
    """A word of so many letters and digits, as a mask 48 pixels high."""
    if art.fonts:
        letters = list(pick(rng, art.fonts).values())
        masks = [pick(rng, letters) for _ in range(count)]
        return np.hstack([np.pad(resized(m, 48 * m.shape[1] / m.shape[0], 48), ((0, 0), (3, 3))) for m in masks])
    mask = np.zeros((48, 36 * count), np.uint8)
    text = "".join(pick(rng, "ABDEHJKOQRSUX23456789") for _ in range(count))
    return cv2.putText(mask, text, (0, 42), cv2.FONT_HERSHEY_SIMPLEX, 1.7, (255,), 4)


def add_clutter(rng: Rng, art: Artwork, table: Picture, unit: float, count: int) -> None:
    """Phones, boxes, notes, keyboards, mugs and cables. `unit` is a card's height in pixels."""
    height, width = table.shape[:2]
    for _ in range(count):
        centre, kind = rng.random(2) * (width, height), rng.random()
        if kind < 0.15:
            path = centre + np.cumsum(np.cumsum(rng.normal(0, 0.04 * unit, (30, 2)), 0), 0) * 0.5
            stroke(table, path, any_colour(rng), rng.uniform(0.02, 0.07) * unit)
        elif kind < 0.25:
            for share in (1, 0.85):
                fill(table, oval(*centre, *[0.5 * unit * share] * 2), any_colour(rng))
        elif kind < 0.35:  # a mat, or the table's edge
            corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * unit * rng.uniform(2, 8, 2)
            fill(table, centre + corners @ turning(90 * rng.integers(4) + rng.normal(0, 6)), pick(rng, _PLAIN))
        elif kind < 0.5:
            _keyboard(rng, art, table, centre, unit * rng.uniform(0.17, 0.25))
        else:
            colour = pick(rng, ((25, 25, 25), (235, 235, 235), any_colour(rng)))
            half = np.array([rng.uniform(0.45, 1.2), rng.uniform(0.8, 1.5)]) * unit
            if rng.random() < 0.75:
                corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * half
                fill(table, centre + corners @ turning(rng.uniform(0, 180)), colour)
            size, turns = unit * log_uniform(rng, 0.06, 0.3), int(rng.integers(4))
            ink = pick(rng, ((20, 20, 20), (30, 30, 200), (240, 240, 240)))
            for line in range(int(rng.integers(0, 5))):
                word = lettering(rng, art, int(rng.integers(2, 9)))
                word = np.rot90(resized(word, word.shape[1] * size / 48, size), turns)
                x, y = centre + np.roll((0, line * size * 1.4), turns)
                stamp(table, word, x, y, ink)


def _keyboard(rng: Rng, art: Artwork, table: Picture, corner: Picture, key: float) -> None:
    cap, ink = ((35, 35, 35), (220, 220, 220))[:: pick(rng, (1, -1))]
    square = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    fill(table, corner + square * (6 * key, 3 * key), tuple(0.6 * channel for channel in cap))
    for row in range(3):
        for column in range(6):
            at = corner + np.array([column, row]) * key
            fill(table, at + (0.08 + 0.84 * square) * key, cap)
            x, y = at + 0.4 * key
            stamp(table, resized(lettering(rng, art, 1), 0.3 * key, 0.4 * key), x, y, ink)
