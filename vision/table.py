"""Reads a whole table: survey, plane, pieces, names, piles, seating and doubts, in that order."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import pairwise
from pathlib import Path

import numpy as np

from cardsight.engine.layout import ColumnView, Layout
from cardsight.engine.moves import HOME, STOCK, WASTE
from cardsight.engine.position import COLUMNS, Position
from cardsight.vision.backs import believable_backs, count_down
from cardsight.vision.doubts import find_doubts
from cardsight.vision.naming import FITS, Name, likelihoods, settle
from cardsight.vision.patches import Array
from cardsight.vision.phantoms import believable_faces
from cardsight.vision.pieces import Piece, find_pieces
from cardsight.vision.piles import Pile, find_piles
from cardsight.vision.plane import Plane
from cardsight.vision.reading import Detection, Doubt, Reading, Viewpoint
from cardsight.vision.scene import Scene
from cardsight.vision.seating import Seating, seatings
from cardsight.vision.survey import Survey, Surveyor

_KNOWN_ODDS = 30  # how much likelier a card is for being where the game last had it
_WORST_SEATING = 26


class TableReader:
    def __init__(self, models: Path | None = None) -> None:
        self._surveyor = Surveyor(models)

    def read(self, picture: Array, last: Viewpoint | None = None, known: Position | None = None) -> Reading:
        """`last` comes from an earlier frame of the same camera, and `known` is the game as it was last believed."""
        survey = self._surveyor.survey(picture, *((last.gauge, last.mirrored) if last else ()))
        return interpret(survey, (picture.shape[1], picture.shape[0]), known)


def interpret(survey: Survey, size: tuple[int, int], known: Position | None = None) -> Reading:
    if not survey.spacing:
        return Reading(doubts=(Doubt("No playing cards can be seen; come closer, or add light."),))
    plane, everything = find_pieces(survey)
    faces = believable_faces(everything, survey.glyphs, plane.aspect)
    if not faces:
        return Reading(doubts=(Doubt("No card can be read; come closer, or add light."),))
    cards, nothing = likelihoods(faces, survey.glyphs)
    names = dict(zip(faces, settle(cards, nothing), strict=True))
    backs = believable_backs([piece for piece in everything if not piece.face_up], faces)
    piles = find_piles([*faces, *backs], plane.aspect)
    ways = seatings(piles, {piece: name.face for piece, name in names.items()}, plane.aspect, known)
    seating = ways[0] if ways and _is_klondike(ways[0], known) else None
    if seating:
        names = dict(zip(faces, settle(cards * _context(seating, faces, cards, known), nothing), strict=True))
    faint = [piece for piece in everything if piece.face_up and piece not in names]
    doubts = find_doubts(Scene(size, survey, plane, names, faint, ways if seating else [], known is not None))
    seat = seating.seat if seating else 1
    origin, towards_player = plane.to_picture(np.array([0, 1j * seat]))
    x, y = towards_player - origin
    turn = float(np.degrees(np.arctan2(-x if survey.mirrored else x, y)))
    return Reading(
        tuple(_detections(names, seating, plane)),
        _layout(seating, names) if seating else None,
        tuple(doubts),
        dict(_places(seating, plane)) if seating else {},
        Viewpoint(survey.spacing, plane.tilt(0), turn, survey.mirrored, survey.gauge),
    )


def _is_klondike(seating: Seating, known: Position | None) -> bool:
    if known:
        return True
    enough = len(seating.columns) >= 4 or len(seating.foundations) >= 3
    return enough and seating.cost < _WORST_SEATING


def _context(seating: Seating, faces: list[Piece], cards: Array, known: Position | None) -> Array:
    """Odds by which a card's place favours some names."""
    odds, rows = np.ones_like(cards), {piece: row for row, piece in enumerate(faces)}
    pairs = [pair for pile in seating.columns.values() for pair in pairwise(rows[piece] for piece in pile.faces)]
    # Two cards in 52 fit by chance. How far to expect a fit, the table's other runs say: it may be staged.
    fitting = sum(cards[child] @ FITS @ cards[parent] for parent, child in pairs)
    legal = 24 * min(6, (fitting + 0.5) / (len(pairs) - fitting + 1))
    for parent, child in pairs:
        odds[child] *= 1 + legal * FITS @ cards[parent]
        odds[parent] *= 1 + legal * cards[child] @ FITS
    if known:
        for index, pile in seating.columns.items():
            for piece in pile.faces:
                odds[rows[piece], [card.number for card in known.columns[index].up]] *= _KNOWN_ODDS
        for pile in seating.foundations:
            odds[rows[pile.exposed], [card.number for card in known.foundations]] *= _KNOWN_ODDS
    return odds


def _showing(pile: Pile) -> list[Piece]:
    """The face-up cards of a waste or a foundation, the exposed one last."""
    return sorted(pile.faces, key=lambda piece: -abs(piece.centre - pile.exposed.centre))


def _layout(seating: Seating, names: Mapping[Piece, Name]) -> Layout:
    downs = count_down(seating.columns)
    columns = {
        index: ColumnView(downs[index], tuple(names[piece].face for piece in pile.faces))
        for index, pile in seating.columns.items()
    }
    homes = sorted(seating.foundations, key=lambda pile: pile.head.real)
    return Layout(
        tuple(columns.get(index, ColumnView()) for index in range(COLUMNS)),
        tuple(names[piece].face for piece in _showing(seating.waste)) if seating.waste else (),
        tuple(names[pile.exposed].face for pile in homes),
        seating.stock is not None,
    )


def _outline(plane: Plane, centre: complex, inward: complex, length: float = 1) -> Array:
    """A card, or so much of it from one end."""
    half = 0.5j * plane.aspect
    return plane.to_picture(centre + inward * (np.array([half, -half, length - half, length + half]) - 0.5))


def _detections(names: Mapping[Piece, Name], seating: Seating | None, plane: Plane) -> Iterator[Detection]:
    piles: dict[Piece, int] = {}
    lengths: dict[Piece, float] = {}
    if seating:
        roles = [*seating.columns.items(), *((HOME, pile) for pile in seating.foundations), (WASTE, seating.waste)]
        piles = {piece: role for role, pile in roles if pile for piece in pile.faces}
        pairs = (pair for pile in seating.columns.values() for pair in pairwise(pile.pieces))
        lengths = {lower: min(1, abs(upper.centre - lower.centre)) for lower, upper in pairs if not lower.whole}
    for piece, name in names.items():
        outlines = (_outline(plane, piece.centre, piece.inward, length) for length in (1, lengths.get(piece, 1)))
        yield Detection(name.face, name.confidence, next(outlines), next(outlines), piles.get(piece))


def _places(seating: Seating, plane: Plane) -> Iterator[tuple[int, Array]]:
    def vacant(point: complex) -> Array:
        return _outline(plane, point * seating.seat, 1j * seating.seat)

    taken = {index: pile.pieces[-1] for index, pile in seating.columns.items()}
    taken |= {role: pile.exposed for role, pile in ((STOCK, seating.stock), (WASTE, seating.waste)) if pile}
    for role, piece in taken.items():
        yield role, _outline(plane, piece.centre, piece.inward)
    for index in set(range(COLUMNS)) - set(taken):
        yield index, vacant(seating.place(index))
    talon = [pile.head for pile in (seating.stock, seating.waste) if pile]
    homes = [pile.head for pile in seating.foundations]
    if homes:
        spots = [head + side * seating.pitch for head in homes for side in (1, -1)]
    else:
        lanes = (0, 1, 2, 3) if talon and talon[0].real > seating.place(3.5).real else (3, 4, 5, 6)
        spots = [seating.place(lane) - 1.25j for lane in lanes]
    used = [*talon, *homes, *(pile.head for pile in seating.columns.values())]
    if free := [spot for spot in spots if all(abs(spot - other) > 0.7 * seating.pitch for other in used)]:
        yield HOME, vacant(min(free, key=lambda spot: abs(spot - seating.place(4))))
