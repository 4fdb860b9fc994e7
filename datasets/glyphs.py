"""Our own ranks, as paths. Playing cards use shapes that no font has: the narrow 10, the flat-tailed Q."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from cardsight.datasets.paint import Picture, Points, Rng, curve, stroke, trimmed

# Strokes in a unit box, y down. "~" rounds the corner at that point; a stroke that starts with "s" is a serif.
_LOOP = "0,.5 ~0,0 ~1,0 ~1,1 ~0,1 0,.5"
_SIX = ".92,.14 ~.85,0 ~0,0 ~0,1 ~1,1 ~1,.39 ~0,.39 0,.7"
_RANKS = {
    "A": ["0,1 .5,0 1,1 | .17,.7 .83,.7 | s -.14,1 .26,1 | s .74,1 1.14,1"],
    "2": [
        "0,.27 ~0,0 ~1,0 ~1,.45 ~0,.7 0,1 1,1 | s 1,1 1,.84",
        "0,.25 ~0,0 ~1,0 ~1,.42 0,1 1,1 | s 1,1 1,.84",
    ],
    "3": [
        "0,0 .97,0 .38,.4 ~1,.4 ~1,1 ~0,1 0,.8 | s 0,0 0,.14",
        "0,.2 ~0,0 ~.95,0 ~.95,.47 .38,.47 ~1,.47 ~1,1 ~0,1 0,.78",
    ],
    "4": [".76,1 .76,0 -.04,.7 1.06,.7 | s .52,1 1,1"],
    "5": [
        ".94,0 .08,0 .03,.48 ~.28,.36 ~1,.36 ~1,1 ~0,1 0,.8",
        ".85,0 .2,0 .12,.42 ~.4,.32 ~1,.32 ~1,1 ~0,1 0,.85",
    ],
    "6": [_SIX, ".78,0 ~0,0 ~0,1 ~1,1 ~1,.39 ~0,.39 0,.7"],
    "7": ["0,0 1,0 ~.42,.58 .38,1 | s 0,0 0,.17", "0,0 1,0 .32,1 | s 0,0 0,.17"],
    "8": [".5,.45 ~.06,.45 ~.06,0 ~.94,0 ~.94,.45 .5,.45 ~1,.45 ~1,1 ~0,1 ~0,.45 .5,.45"],
    "9": [".08,.86 ~.15,1 ~1,1 ~1,0 ~0,0 ~0,.61 ~1,.61 1,.3", ".22,1 ~1,1 ~1,0 ~0,0 ~0,.61 ~1,.61 1,.3"],
    "10": [
        "-.1,0 -.1,1 | .38,.5 ~.38,0 ~1.15,0 ~1.15,1 ~.38,1 .38,.5",
        "-.3,.13 -.08,0 -.08,1 | .42,.5 ~.42,0 ~1.2,0 ~1.2,1 ~.42,1 .42,.5 | s -.28,1 .12,1",
    ],
    "J": [".8,0 ~.8,1 ~0,1 0,.7 | s .48,0 1.1,0"],
    "Q": [
        _LOOP + " | -.12,.68 ~.55,.66 ~.8,1.08 1.14,1.06",
        _LOOP + " | .5,.72 1.1,1.1",
        _LOOP + " | .05,.74 ~.62,.6 ~.75,1.12 1.12,1.1",
        _LOOP + " | .5,1 ~.7,1.15 1.1,1.13",
        _LOOP + " | -.2,.72 ~.7,.68 ~.95,.92 1.25,.88",
        _LOOP + " | -.22,.74 1.25,.78",
    ],
    "K": [".1,0 .1,1 | .92,0 .1,.6 | .42,.39 .95,1 | s -.1,0 .32,0 | s -.1,1 .32,1 | s .66,0 1.1,0 | s .66,1 1.12,1"],
}
_HEIGHT = 96


@dataclass(frozen=True)
class Pen:
    """The style of a set of ranks. Lengths are shares of a rank's height."""

    width: float = 0.58
    weight: float = 0.15
    roundness: float = 0.3
    serifs: bool = True
    forms: int = 0  # picks among a rank's shapes

    @staticmethod
    def random(rng: Rng) -> Pen:
        forms = int(rng.integers(1 << 50)) if rng.random() < 0.75 else 0
        return Pen(rng.uniform(0.33, 0.85), rng.uniform(0.07, 0.2), rng.uniform(0.2, 0.6), rng.random() < 0.7, forms)


def rank_mask(letter: str, pen: Pen) -> Picture:
    """An English rank, trimmed to its ink."""
    shapes = _RANKS[letter]
    mask = np.zeros((2 * _HEIGHT, 2 * _HEIGHT), np.uint8)
    for text in shapes[(pen.forms >> 3 * list(_RANKS).index(letter)) % len(shapes)].split("|"):
        serif = text.split()[0] == "s"
        if pen.serifs or not serif:
            path = _path(text.split()[serif:], pen.width, pen.roundness)
            stroke(mask, (path + 0.45) * _HEIGHT, (255,), pen.weight * _HEIGHT * (0.8 if serif else 1))
    return trimmed(mask)


def _path(words: list[str], width: float, radius: float) -> Points:
    points = np.array([[float(n) for n in word.lstrip("~").split(",")] for word in words]) * (width, 1)
    parts = []
    for at, word in enumerate(words):
        if word.startswith("~"):
            before, after = (
                points[at] + leg * min(0.5 if words[other][0] == "~" else 1, radius / np.hypot(*leg))
                for other in (at - 1, at + 1)
                for leg in [points[other] - points[at]]
            )
            parts.append(curve(before, points[at], after))
        else:
            parts.append(points[at : at + 1])
    return np.concatenate(parts)
