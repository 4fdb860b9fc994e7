"""Face-down cards. One back on another may hardly show its edge, so they are judged and counted as whole fans."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from cardsight.vision.patches import Array
from cardsight.vision.pieces import Piece
from cardsight.vision.piles import Pile, groups, offsets

_COUNTS = np.arange(1, 9)
_STEPS = np.geomspace(0.04, 1.3, 30)[:, None]  # from one back to the next, in card heights
_UNMARKED = -1.5  # the log odds of an edge where none was marked
_CLEAR_LEAD = 0.25


def believable_backs(backs: Sequence[Piece], faces: Sequence[Piece]) -> list[Piece]:
    """Wood grain, shadows and court figures all get a stray mark now and then."""
    if not backs:
        return []
    strength, whole = np.array([(back.strength, back.whole) for back in backs]).T
    inward = np.array([back.inward for back in backs])
    to_face, to_back = offsets(backs, faces), offsets(backs, backs)
    in_lane = np.abs(to_face.imag) < 0.3
    # From a mark's own edge the card's centre is 0.5 away, so these are marks on a face, or on its edge.
    face_on = np.array([face.whole for face in faces]) | ((inward[:, None].conj() * [f.inward for f in faces]).real > 0)
    on_face = (in_lane & face_on & (to_face.real < 0.03) & (to_face.real > -0.97)).any(1) & (strength < 1.3)
    under_face = (in_lane & (to_face.real > 0) & (to_face.real < 0.5)).any(1)
    chained = (np.abs(to_back.real) < 0.55) & (np.abs(to_back.imag) < 0.3) & ~on_face & ~on_face[:, None]
    fans = [fan for fan in groups(chained & ((inward[:, None] * inward.conj()).real > 0.8)) if not on_face[fan[0]]]

    def weight(fan: Array) -> float:
        return float((strength[fan] - 0.3).sum() - 0.25 * (not under_face[fan].any() and not whole[fan].any()))

    plain = [fan for fan in fans if weight(fan) > 0.35]
    heading = sum(inward[fan[0]] for fan in plain if under_face[fan].any())
    faint = [
        fan
        for fan in fans
        if weight(fan) <= 0.35 and under_face[fan].any() and (inward[fan[0]] * np.conj(heading)).real > 1.5
    ]
    return [backs[row] for fan in (*plain, *faint) for row in fan]


def count_down(columns: Mapping[int, Pile]) -> dict[int, int | None]:
    """The face-down cards of each column, from the edges that show, the length of the fan, and the player's step."""
    counts: dict[int, int | None] = {}
    fits: dict[int, Array] = {}  # the log odds of each count, for each step
    for index, pile in columns.items():
        backs = [piece for piece in pile.pieces if not piece.face_up]
        places = np.array([(piece.centre * pile.seat - pile.head).imag for piece in backs])
        uppermost = (pile.faces[0].centre * pile.seat - pile.head).imag if pile.faces else places[-1]
        if uppermost < 0.04:  # squared, or a single card
            counts[index] = int(not pile.faces)
            continue
        buried = places < uppermost - 0.035
        odds = np.array([min(piece.strength, 0.97) for piece in backs])[buried]
        edges = [_edges(places[buried], odds, uppermost / count, count) for count in _COUNTS]
        total = _COUNTS + (not pile.faces)
        as_dealt = np.where(total > index, -3.5, -0.8 * (total < index))
        fits[index] = edges + as_dealt - np.minimum(5, (np.log(uppermost / _COUNTS / _STEPS) / 0.36) ** 2)
    step = int(np.argmax(sum(fit.max(1) for fit in fits.values())))
    for index, fit in fits.items():
        second, best = np.argsort(fit[step])[-2:]
        clear = fit[step, best] - fit[step, second] > _CLEAR_LEAD
        counts[index] = int(_COUNTS[best]) + (not columns[index].faces) if clear else None
    return counts


def _edges(places: Array, scores: Array, step: float, count: int) -> float:
    """The log odds of the best `count` marks. Weak marks within half a step of a stronger one are its echoes."""
    kept: list[int] = []
    for mark in np.argsort(-scores).tolist():
        if len(kept) < count and (scores[mark] > 0.85 or all(abs(places[mark] - places[k]) > step / 2 for k in kept)):
            kept.append(mark)
    return float(np.log(scores[kept] / (1 - scores[kept])).sum() + _UNMARKED * (count - len(kept)))
