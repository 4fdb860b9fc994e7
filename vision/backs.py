"""Face-down cards. One back on another may hardly show its edge, so they are judged and counted as whole fans."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from cardsight.vision.patches import Array
from cardsight.vision.pieces import Piece
from cardsight.vision.piles import Pile, groups, offsets

_LANE = 0.3  # how far sideways a card may lie from the one that it covers
_COUNTS = np.arange(1, 9)
_STEPS = np.geomspace(0.09, 1.3, 24)[:, None]  # from one back to the next, in card heights
# Log odds, for a chain of edges.
_UNMARKED = -1.2  # an edge that was not marked
_NOT_AS_DEALT, _PAST_THE_DEAL = -0.8, -3.5  # fewer cards than a deal gives the column, and more, which no game allows
_UNEVENNESS = 0.38  # the usual spread of a step's logarithm
_CLEAR_LEAD = 0.25


def believable_backs(backs: Sequence[Piece], faces: Sequence[Piece]) -> list[Piece]:
    """Wood grain, shadows and court figures all get a stray mark now and then."""
    backs = _possible(backs, faces) if backs else []
    if not backs:
        return []
    strength, inward = np.array([back.strength for back in backs]), np.array([back.inward for back in backs])
    to_face, to_back = offsets(backs, faces), offsets(backs, backs)
    under_face = ((np.abs(to_face.imag) < _LANE) & (to_face.real > 0) & (to_face.real < 0.5)).any(1)
    parallel = (inward[:, None] * inward.conj()).real > 0.8
    fans = groups(parallel & (np.abs(to_back.real) < 0.55) & (np.abs(to_back.imag) < _LANE))
    weights = [float((strength[fan] - 0.3).sum()) for fan in fans]
    # A deck's backs are all as easy or as hard to see, and those under a face are the surest to be backs.
    buried = [row for fan in fans if under_face[fan].any() for row in fan]
    usual = np.percentile(strength[buried or slice(None)].clip(max=1), 70)
    # All columns are fanned one way, which the plain fans and the buried faces show.
    heading = sum(face.inward for face in faces if not face.whole) + sum(
        inward[fan[0]] * min(1, weight) for fan, weight in zip(fans, weights, strict=True) if under_face[fan].any()
    )

    def believable(fan: Array, weight: float) -> bool:
        if strength[fan].max() < usual - (0.4 if under_face[fan].any() else 0.2):
            return False
        if not under_face[fan].any():
            return bool(strength[fan].max() > 0.65 and (weight > 0.55 or any(backs[row].whole for row in fan)))
        agreement = (inward[fan[0]] * np.conj(heading)).real
        return bool(agreement > 1.5 or (weight > 0.35 and agreement > -1.5) or strength[fan].max() > 1.2)

    return [backs[row] for fan, weight in zip(fans, weights, strict=True) if believable(fan, weight) for row in fan]


def _possible(backs: Sequence[Piece], faces: Sequence[Piece]) -> Sequence[Piece]:
    """Leave out a back whose edge lies within a card that shows, or that would cover a stronger card's end."""
    cards = [*faces, *backs]
    strength, whole, face_up = np.array([(card.strength, card.whole, card.face_up) for card in cards]).T
    inward = np.array([card.inward for card in cards])
    own, apart = strength[len(faces) :, None], offsets(backs, cards)
    facing = (inward[len(faces) :, None] * inward.conj()).real
    on_face = (face_up > 0) & ((whole > 0) | (facing > 0)) & (apart.real < 0.03) & (own < 1.3)
    on_back = (face_up == 0) & ((whole > 0) | (facing < -0.8)) & (apart.real < -0.2) & (strength > own + 0.1)
    false = ((on_face | on_back) & (apart.real > -0.96) & (np.abs(apart.imag) < _LANE)).any(1)
    return [back for back, is_false in zip(backs, false, strict=True) if not is_false]


def count_down(columns: Mapping[int, Pile]) -> dict[int, int | None]:
    """The face-down cards of each column, from the edges that show, the length of the fan, and the player's step."""
    counts: dict[int, int | None] = {}
    fits: dict[int, Array] = {}  # the log odds of each count, for each step
    for index, pile in columns.items():
        backs = [piece for piece in pile.pieces if not piece.face_up]
        uppermost = _depth(pile.faces[0] if pile.faces else _top_back(pile), pile)
        marks = [(depth, back.strength) for back in backs if (depth := _depth(back, pile)) < uppermost - 0.05]
        if not marks:  # squared, or a single card
            counts[index] = int(not pile.faces)
            continue
        # A dark back on a dark table hides the first edge too, but columns start on one line.
        beside = sorted(columns, key=lambda other: abs(other - index))[1:4]
        line = min(columns[other].head.imag for other in beside or [index])
        crisp = np.median([strength for _, strength in marks]) > 0.88
        total = _COUNTS + (not pile.faces)
        as_dealt = np.where(total > index, _PAST_THE_DEAL - (total - index), _NOT_AS_DEALT * (total < index))
        fits[index] = _edges(marks, uppermost, 0 if crisp else line - pile.head.imag) + as_dealt
    step = int(np.argmax(sum(fit.max(1) for fit in fits.values())))
    for index, fit in fits.items():
        second, best = np.argsort(fit[step])[-2:]
        clear = fit[step, best] - fit[step, second] > _CLEAR_LEAD
        counts[index] = int(_COUNTS[best]) + (not columns[index].faces) if clear else None
    return counts


def _depth(piece: Piece, pile: Pile) -> float:
    return (piece.centre * pile.seat - pile.head).imag


def _top_back(pile: Pile) -> Piece:
    """Of a column that awaits its turn-up. Only the uppermost back can show the end that is nearest the player."""
    showing = [piece for piece in pile.pieces if piece.whole or (piece.inward * pile.seat).imag < 0]
    return max(showing, key=lambda piece: piece.strength, default=pile.pieces[-1])


def _edges(marks: list[tuple[float, float]], uppermost: float, line: float) -> Array:
    """For each step and count, the log odds of the best chain of marks from the fan's head to its uppermost card.

    A mark is its depth and its strength. A chain may pass over marks, as false ones, and may leap edges that were not
    marked. It may start at `line` if that lies well before the first mark.
    """
    places, scores = np.array([*[(line, 0.45)] * (line < -0.1), *marks, (uppermost, 0.5)]).T
    scores = scores.clip(0.3, 0.97)
    gains = 0.6 * np.log(scores / (1 - scores)) + 0.45  # marks in one fan are not independent
    best = np.full((len(places), len(_STEPS), len(_COUNTS) + 1), -np.inf)  # by mark, step and edges before it
    best[:-1, :, 0] = _UNMARKED * (places[:-1, None] > 0.05)
    for mark in range(len(places)):
        gaps = (places[mark] - places[:mark]).clip(1e-3)[:, None, None]
        for leap in (1, 2, 3) if mark else ():
            uneven = (np.log(gaps / leap / _STEPS) / _UNEVENNESS) ** 2
            odds = _UNMARKED * (leap - 1) - 2 * np.log1p(uneven / 2)
            best[mark, :, leap:] = np.maximum(best[mark, :, leap:], (best[:mark, :, :-leap] + odds).max(0))
        best[mark] += gains[mark]
    return np.asarray(best[-1, :, 1:].clip(-99))
