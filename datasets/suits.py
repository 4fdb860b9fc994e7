"""Our own suit signs, and variations on other people's."""

from __future__ import annotations

import cv2
import numpy as np

from cardsight.datasets.paint import Picture, Points, Rng, curve, fill, log_uniform, oval, pick, trimmed

_HEIGHT = 96


def suit_masks(rng: Rng | None = None) -> list[Picture]:
    """Clubs, diamonds, hearts and spades: our own deck's, or a random cut."""

    def vary(usual: float, less: float, more: float) -> float:
        return usual + (rng.uniform(-less, more) if rng else 0)

    def heart() -> Points:
        """Its point may be blunt, or drawn out like that of an onion."""
        waist = vary(0.62, 0.16, 0.1)
        return np.concatenate(
            [
                curve((0, vary(0.24, 0.1, 0.08)), (0.08, -0.08), (0.5, -0.08), (0.5, 0.28)),
                curve((0.5, 0.28), (0.5, waist - 0.1), (vary(0.14, 0.16, 0.12), waist + 0.1), (0, 1)),
            ]
        )

    # A club's leaves run from small ones on stalks to large ones that merge.
    leaf, low, reach = vary(0.225, 0.055, 0.065), vary(0.58, 0.08, 0.03), vary(0.5, 0.1, 0)
    long, neck, pinch = vary(1, 0.03, 0.1), vary(0.02, 0, 0.03), vary(0.04, 0.04, 0.04)
    top = leaf * vary(1, 0.05, 0.15)
    stem = _closed(curve((neck, 0.5), (neck, 0.9), (vary(0.17, 0.1, 0.1), 1)))
    stalks = [oval(0, 0.5, 0.1, 0.14), oval(0, 0.4, 0.05, 0.2), oval(0.1, low, 0.2, 0.04)]
    quarter = curve((0, 0), (0.25 - pinch, 0.25 + pinch), (0.5, 0.5))
    body = vary(0.84, 0.1, 0.04)
    halves = [
        [oval(0, top * long, top, top * long), oval(reach - leaf, low, leaf, leaf), *stalks, stem],
        [np.concatenate([quarter, quarter[::-1] * (1, -1) + (0, 1)]) * (0.84, 1)],
        [heart()],
        [heart() * (vary(0.93, 0.15, 0.07), -body) + (0, body), stem],
    ]
    masks = []
    for shapes in halves:
        mask = np.zeros((_HEIGHT + 8, _HEIGHT + 8), np.uint8)
        for shape in shapes:
            for side in (1, -1):
                fill(mask, (shape * (side, 1) + (0.5, 0)) * _HEIGHT + 4, (255,))
        masks.append(trimmed(mask))
    return masks


def recut(rng: Rng, masks: list[Picture]) -> list[Picture]:
    """The same signs with their weight higher or lower, and printed with more ink or less."""
    rows = (_HEIGHT - 1) * np.linspace(0, 1, _HEIGHT) ** log_uniform(rng, 0.8, 1.25)
    brush, spread = np.ones((3, 3), np.uint8), pick(rng, (-1, 0, 0, 1, 2))
    signs = []
    for mask in masks:
        sign = cv2.resize(mask, (round(_HEIGHT * mask.shape[1] / mask.shape[0]), _HEIGHT))[rows.round().astype(int)]
        signs.append(trimmed((cv2.erode if spread < 0 else cv2.dilate)(np.pad(sign, 2), brush, iterations=abs(spread))))
    return signs


def _closed(edge: Points) -> Points:
    """Close a right-hand edge along the axis."""
    return np.concatenate([edge[:1] * (0, 1), edge, edge[-1:] * (0, 1)])
