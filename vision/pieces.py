"""Gathers the marks that belong to one physical card: first those of each end, then the two ends."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from cardsight.vision.locator import BACK_END, CENTRE, INDEX, LEFT, RANK, RIGHT
from cardsight.vision.patches import Array
from cardsight.vision.plane import Plane, fit_plane
from cardsight.vision.survey import Survey

_END_INSET = 0.03  # from a card's edge to its end's first point
_UNKNOWN = 0.25  # how alike two marks count as, if one of them has no index


@dataclass(frozen=True, eq=False)
class Piece:
    """One card, in table coordinates."""

    centre: complex
    inward: complex  # a unit vector from the end that shows best to the centre
    face_up: bool
    marks: tuple[int, ...]  # rows of the survey's indices, and after them its ends
    indices: tuple[int, ...]  # rows of the survey's indices and glyphs
    whole: bool  # both ends show
    strength: float  # the sum of its marks' scores


@dataclass(frozen=True, eq=False)
class _Ends:
    """Each row is one short edge of a card."""

    marks: list[list[int]]
    middle: Array
    inward: Array
    strength: Array
    back: Array
    alike: Array  # n x n: whether two read as the same card, from 0 to 1


def find_pieces(survey: Survey) -> tuple[Plane, list[Piece]]:
    """From one end the locator can only guess how long a card is, so cards that show both ends correct the plane."""
    points = np.concatenate([survey.indices.points, survey.ends.points])
    scores = np.concatenate([survey.indices.scores * survey.glyphs.real, survey.ends.scores])
    weights = scores**2 * np.where(np.arange(len(scores)) < len(survey.indices), 1, 0.3)
    plane = fit_plane(points, weights, survey.mirrored)
    pieces = _paired(_ends(survey, plane.to_table(points), scores), len(survey.indices))
    measured, trust = points.copy(), np.full(len(scores), 0.1)
    for piece in pieces:
        if piece.whole and len(piece.indices) > 1:
            marks = list(piece.marks)
            measured[marks, CENTRE], trust[marks] = plane.to_picture(piece.centre), 1.5
    plane = fit_plane(measured, weights * trust / trust.max(), survey.mirrored)
    return plane, _paired(_ends(survey, plane.to_table(points), scores), len(survey.indices))


def _ends(survey: Survey, points: Array, scores: Array) -> _Ends:
    count, kinds = len(survey.indices), np.concatenate([survey.indices.kinds, survey.ends.kinds])
    edge = (points[:, LEFT] + points[:, RIGHT]) / 2
    length = 2 * np.abs(points[:, CENTRE] - edge) + 1e-9
    inward = 2 * (points[:, CENTRE] - edge) / length
    # Within a fan of dark backs the locator sees an edge but not which way it faces, and then puts the centre on it.
    back, card_sized = kinds == BACK_END, (kinds == INDEX) | ((length > 0.6) & (length < 1.5))
    inward[back & (length <= 0.6)] = 1j * (np.sign(inward.imag @ scores) or 1)
    card_sized |= back & (length <= 0.6)
    # A rank is placed far better than the edge beside it, and lies alike on every card of a deck.
    offset = (points[:, RANK] - edge) / inward
    corner = np.where(kinds == INDEX, np.sign(offset.imag), 0)
    strong = offset[:count][survey.strong]
    usual = np.median(strong.real) + 1j * np.median(np.abs(strong.imag)) * corner
    middle = points[:, RANK] - inward * np.where(kinds == INDEX, usual, _END_INSET)

    alike = np.full((len(kinds), len(kinds)), _UNKNOWN)
    letters, suits = survey.glyphs.letters, survey.glyphs.suits
    alike[:count, :count] = (letters @ letters.T) * (0.3 + 0.7 * suits @ suits.T)
    facing = (inward[:, None] * inward.conj()).real
    apart = (middle[None] - middle[:, None]) / inward[:, None]
    cost = np.hypot(apart.real / np.where(back, 0.05, 0.075), apart.imag / 0.2) + 5 * (1 - facing)
    cost = (cost + cost.T) / 2 / np.interp(alike, (0, _UNKNOWN, 1), (0.6, 1, 2))
    cost[back[:, None] != back] = np.inf
    cost[(corner[:, None] * corner > 0) & (alike < 0.5)] = np.inf  # one corner holds one index

    # Indices first and strong before weak: each mark joins the end that it suits best, or starts one.
    groups: list[list[int]] = []
    rows = cost.tolist()
    for mark in np.flatnonzero(card_sized)[np.lexsort((-scores[card_sized], kinds[card_sized]))].tolist():
        row = rows[mark]
        near = [group for group in groups if row[group[0]] < 1 and all(row[other] < np.inf for other in group)]
        if near:
            min(near, key=lambda group: row[group[0]]).append(mark)
        else:
            groups.append([mark])

    shares = np.zeros((len(groups), len(kinds)))
    for share, group in zip(shares, groups, strict=True):
        share[group] = scores[group]
    # An end that is marked twice is no likelier for it.
    strength = shares[:, :count].sum(1) + shares[:, count:].max(1, initial=0)
    shares /= shares.sum(1, keepdims=True)
    leaders, direction = [group[0] for group in groups], shares @ inward
    return _Ends(
        groups, shares @ middle, direction / np.abs(direction), strength, back[leaders], alike[leaders][:, leaders]
    )


def _paired(ends: _Ends, index_count: int) -> list[Piece]:
    """Two ends are one card if they face each other a card's length apart; less exactly so, if they read the same."""
    span = (ends.middle[None] - ends.middle[:, None]) / ends.inward[:, None]
    facing = (ends.inward[:, None] * ends.inward.conj()).real
    cost = np.hypot((span.real - 1) / 0.15, span.imag / 0.25) + 3 * (1 + facing)
    cost = (cost + cost.T) / 2 / np.interp(ends.alike, (0, _UNKNOWN, 1), (0.5, 1, 3))
    cost[ends.back[:, None] != ends.back] = np.inf
    first, second = np.nonzero(np.triu(cost < 1.2, 1))
    worth = (
        cost[first, second] - ends.alike[first, second] - 0.3 * np.minimum(ends.strength[first], ends.strength[second])
    )
    cards = {end: [end] for end in range(len(ends.marks))}
    for a, b in zip(first[order := np.argsort(worth)].tolist(), second[order].tolist(), strict=True):
        if len(cards.get(a, ())) == len(cards.get(b, ())) == 1:
            cards[a] += cards.pop(b)

    def piece(rows: list[int]) -> Piece:
        best, other = sorted((rows[0], rows[-1]), key=lambda row: -ends.strength[row])
        marks = tuple(mark for row in rows for mark in ends.marks[row])
        whole = best != other and bool(ends.strength[other] > 0.35)
        across = ends.middle[other] - ends.middle[best] if whole else ends.inward[best]
        return Piece(
            complex(ends.middle[best] + across / 2),
            complex(across / abs(across)),
            not ends.back[best],
            marks,
            tuple(mark for mark in marks if mark < index_count),
            whole,
            float(ends.strength[rows].sum()),
        )

    return [piece(rows) for rows in cards.values()]
