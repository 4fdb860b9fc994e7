"""Gathers the marks that belong to one physical card."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from cardsight.vision.locator import BACK_END, CENTRE, INDEX, LEFT, RANK, RIGHT
from cardsight.vision.patches import Array
from cardsight.vision.plane import Plane
from cardsight.vision.survey import Survey

_END_INSET = 0.03  # from a card's edge to its end's first point


@dataclass(frozen=True, eq=False)
class Piece:
    """One card, in table coordinates."""

    centre: complex
    inward: complex  # a unit vector from the end that shows best to the centre
    face_up: bool
    indices: tuple[int, ...]  # rows of the survey's indices and glyphs
    whole: bool  # both ends show
    strength: float  # the sum of its marks' scores


def find_pieces(survey: Survey, plane: Plane) -> list[Piece]:
    indices, count = survey.indices, len(survey.indices)
    kinds = np.concatenate([indices.kinds, survey.ends.kinds])
    scores = np.concatenate([indices.scores * survey.glyphs.real, survey.ends.scores])
    points = plane.to_table(np.concatenate([indices.points, survey.ends.points]))
    edge = (points[:, LEFT] + points[:, RIGHT]) / 2
    length = 2 * np.abs(points[:, CENTRE] - edge) + 1e-9
    inward = 2 * (points[:, CENTRE] - edge) / length
    edge = np.where(kinds == INDEX, edge, points[:, RANK] - _END_INSET * inward)
    centres = edge + inward / 2
    # Which corner of its end a mark holds: -1 or 1, or 0 for the end itself.
    corners = np.where(kinds == INDEX, np.sign(((points[:, RANK] - edge) / inward).imag), 0)

    alike = np.full((len(kinds), len(kinds)), 0.25)
    letters, suits = survey.glyphs.letters, survey.glyphs.suits
    alike[:count, :count] = (letters @ letters.T) * (0.3 + 0.7 * suits @ suits.T)
    facing = (inward[:, None] * inward.conj()).real
    apart = (centres[None] - centres[:, None]) / inward[:, None]
    cost = np.hypot(apart.real / np.where(facing > 0, 0.075, 0.17), apart.imag / 0.17) + 6 * (1 - np.abs(facing))
    cost = (cost + cost.T) / 2 / np.interp(alike, (0, 0.25, 1), (0.45, 1, 2.2)) + 0.25 * (facing < 0)
    cost[(kinds[:, None] == BACK_END) != (kinds == BACK_END)] = np.inf
    rivals = (facing > 0) & (corners[:, None] == corners) & (alike < 0.5)

    card_sized = (length > 0.65) & (length < 1.45)
    groups = {mark: [mark] for mark in np.flatnonzero(card_sized | (kinds == INDEX)).tolist()}
    first, second = np.nonzero(np.triu(cost < 1.15, 1))
    order, forbidden = np.argsort(cost[first, second]), (rivals | ((alike < 0.02) & (cost > 1.15)) | (cost > 3)).tolist()
    for a, b in zip(first[order].tolist(), second[order].tolist(), strict=True):
        ours, theirs = groups.get(a), groups.get(b)
        if ours and theirs and ours is not theirs and not any(forbidden[x][y] for x in ours for y in theirs):
            ours += theirs
            groups.update(dict.fromkeys(theirs, ours))

    def piece(marks: Array) -> Piece:
        weights, side = scores[marks], np.sign(facing[marks[0], marks])
        side *= np.sign(weights @ side) or 1
        direction = complex((weights * side) @ inward[marks])
        return Piece(
            complex(weights @ centres[marks] / weights.sum()),
            direction / abs(direction),
            bool(kinds[marks[0]] != BACK_END),
            tuple(marks[marks < count].tolist()),
            bool(weights[side < 0].sum() > 0.4),
            float(weights.sum()),
        )

    return [piece(np.array(marks)) for mark, marks in groups.items() if mark == marks[0]]
