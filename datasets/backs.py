"""Card backs: patterns, rings of suit signs, lettering and pictures, with a white border or none."""

from __future__ import annotations

import cv2
import numpy as np

from cardsight.datasets.artwork import Artwork
from cardsight.datasets.paint import Colour, Picture, Rng, any_colour, fill, filled, oval, pick, resized, stamp, stroke
from cardsight.datasets.suits import suit_masks
from cardsight.datasets.surfaces import lettering

_INKS = (
    (40, 35, 190),
    (140, 60, 25),
    (30, 28, 28),
    (22, 20, 20),
    (90, 40, 25),
    (60, 50, 150),
    (50, 110, 30),
    (120, 110, 225),
)


def house_back(width: int, height: int) -> Picture:
    """The back of our own deck."""
    navy, pale, paper = (112, 62, 26), (214, 180, 150), (250, 250, 250)
    back, step = filled(width, height, navy), width / 9
    for start in np.arange(-height, width + height, step):
        for lean in (height, -height):
            stroke(back, [(start, 0), (start + lean * 0.7, height)], pale, height / 260)
    for radius, colour in ((0.25, paper), (0.23, navy), (0.1, (70, 186, 238)), (0.05, navy)):
        fill(back, oval(width / 2, height / 2, radius * width, radius * width), colour)
    _frame(back, round(0.07 * width), paper)
    return back


def random_back(rng: Rng, art: Artwork, width: int, height: int, paper: Colour) -> Picture:
    if art.decks and rng.random() < 0.25:
        back = resized(pick(rng, art.decks).back, width, height)
        return np.ascontiguousarray(back[..., rng.permutation(3)] if rng.random() < 0.6 else back)
    ink = pick(rng, _INKS) if rng.random() < 0.7 else any_colour(rng, 0, 235)
    light = paper if rng.random() < 0.7 else any_colour(rng, 60)
    kind = rng.random()
    if art.surfaces and kind < 0.05:
        back = resized(pick(rng, art.surfaces), width, height)
    elif kind < 0.27:
        back = filled(width, height, ink)
    else:
        back = _pattern(rng, width, height, ink, light)
    margin = round(rng.uniform(0.045, 0.11) * width) if rng.random() < 0.7 else 0
    if rng.random() < 0.45:
        _bands(rng, back, margin, ink, light)
    if rng.random() < (0.7 if 0.05 < kind < 0.27 else 0.12):
        _ring_of_signs(rng, back, margin, light)
    if rng.random() < 0.45:
        size = rng.uniform(0.1, 0.3) * width
        for y in pick(rng, ((0.5,), (0.5,), (0.3, 0.7))):
            for share in (1, 0.85, 0.5, 0.3):
                fill(back, oval(width / 2, y * height, size * share, size * share), pick(rng, (ink, light)))
    if rng.random() < 0.22:
        words, across = lettering(rng, art, int(rng.integers(3, 10))), rng.uniform(0.2, 0.45) * width
        words = (
            resized(words, 0.85 * height, across).T if rng.random() < 0.6 else resized(words, 0.75 * width, across / 2)
        )
        stamp(back, np.ascontiguousarray(words), width / 2, height / 2, light)
    if margin:
        _frame(back, margin, paper)
    elif rng.random() < 0.6:  # the white core of the card shows at its cut edge
        _frame(back, 1 + height // 180, tuple(np.add(ink, rng.uniform(0.2, 0.9) * np.subtract(paper, ink)).tolist()))
    return back


def _frame(back: Picture, margin: int, colour: Colour) -> None:
    back[:margin] = back[-margin:] = back[:, :margin] = back[:, -margin:] = colour


def _pattern(rng: Rng, width: int, height: int, ink: Colour, light: Colour) -> Picture:
    """A kaleidoscope tile, repeated."""
    cell, grain = int(rng.integers(2, max(4, height // 12))), int(rng.integers(2, 8))
    quarter = cv2.resize(rng.random((grain, grain), np.float32), (cell * 2, cell * 2), interpolation=cv2.INTER_CUBIC)
    if rng.random() < 0.6:
        quarter = quarter + quarter.T
    quarter = resized((quarter > np.quantile(quarter, rng.uniform(0.4, 0.85))).astype(np.float32), cell, cell)
    cover = np.pad(quarter, ((0, height - cell), (0, width - cell)), "symmetric") * np.float32(rng.uniform(0.4, 1))
    return cv2.blendLinear(filled(width, height, ink), filled(width, height, light), 1 - cover, cover)


def _bands(rng: Rng, back: Picture, margin: int, ink: Colour, light: Colour) -> None:
    """Frames within frames, which look much like the edges of a fan."""
    height, width = back.shape[:2]
    inset, bold = margin, rng.random() < 0.35
    for _ in range(int(rng.integers(1, 4))):
        for colour in (ink, light):
            thickness = max(1, round((rng.uniform(0.025, 0.07) if bold else rng.uniform(0.005, 0.03)) * width))
            _frame(back[inset : height - inset, inset : width - inset], thickness, colour)
            inset += thickness
        inset += 0 if bold else round(rng.uniform(0, 0.12) * width)
    if rng.random() < 0.4 and inset < 0.4 * width:
        back[inset:-inset, inset:-inset] = _pattern(rng, width, height, ink, light)[inset:-inset, inset:-inset]


def _ring_of_signs(rng: Rng, back: Picture, margin: int, colour: Colour) -> None:
    height, width = back.shape[:2]
    size = rng.uniform(0.08, 0.16) * width
    signs = [resized(mask, size, size) for mask in suit_masks(rng)]
    inset = margin + size * rng.uniform(0.7, 1.2)
    xs, ys = (np.linspace(inset, side - inset, max(2, int((side - inset) / size / 1.4))) for side in (width, height))
    everywhere = rng.random() < 0.3
    for x in xs:
        for y in ys:
            if everywhere or x in (xs[0], xs[-1]) or y in (ys[0], ys[-1]):
                stamp(back, pick(rng, signs), x, y, colour)
    stamp(back, resized(signs[0], 0.35 * width, 0.35 * width), width / 2, height / 2, any_colour(rng))
