"""Every reason why a reading may be wrong, with what would help."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from cardsight.engine.cards import Card
from cardsight.engine.moves import HOME, WASTE
from cardsight.engine.position import COLUMNS
from cardsight.vision.naming import Name
from cardsight.vision.pieces import Piece
from cardsight.vision.piles import Pile
from cardsight.vision.plane import Plane
from cardsight.vision.reading import Doubt
from cardsight.vision.seating import Seating
from cardsight.vision.survey import Survey

CONFIDENT = 0.9
_SMALLEST_SPACING = 5.0
_CLEAR_LEAD = 1.0  # in seating cost


@dataclass(frozen=True, eq=False)
class Scene:
    size: tuple[int, int]
    survey: Survey
    plane: Plane
    names: Mapping[Piece, Name]
    faint: Sequence[Piece]  # signs of cards, too weak to be counted
    seatings: Sequence[Seating]  # best first; none if the cards form no layout

    def doubt(self, text: str, pile: int | None, point: complex) -> Doubt:
        return Doubt(text, pile, self.plane.to_picture(point))

    def in_view(self, point: complex) -> bool:
        pixel = self.plane.to_picture(point)
        return bool(((pixel >= 0) & (pixel < self.size)).all())


def find_doubts(scene: Scene) -> list[Doubt]:
    if not scene.seatings:
        return [Doubt("These cards do not form a Klondike layout; show the seven columns side by side.")]
    doubts = [*_about_the_view(scene), *_about_piles(scene), *_about_the_seating(scene)]
    return list({doubt.text: doubt for doubt in doubts}.values())


def _where(role: int) -> str:
    return {HOME: "on a foundation", WASTE: "in the waste"}.get(role, f"in column {role + 1}")


def _about_the_view(scene: Scene) -> Iterator[Doubt]:
    if scene.survey.spacing < _SMALLEST_SPACING:
        yield Doubt("The cards are too small to be read surely; bring the camera closer, or raise it over the table.")
    seating = scene.seatings[0]
    for index in set(range(COLUMNS)) - set(seating.columns):
        if not scene.in_view(point := seating.place(index) * seating.seat):
            yield scene.doubt(f"Column {index + 1} is out of view; move the camera back.", index, point)


def _about_piles(scene: Scene) -> Iterator[Doubt]:
    seating = scene.seatings[0]
    roles: list[tuple[int, Pile]] = [*seating.columns.items(), *((HOME, pile) for pile in seating.foundations)]
    for role, pile in [*roles, *([(WASTE, seating.waste)] if seating.waste else [])]:
        where = _where(role)
        for piece in pile.faces if role < COLUMNS else (pile.exposed,):
            name, point = scene.names[piece], piece.centre - 0.4 * piece.inward
            if not isinstance(name.face, Card):
                yield scene.doubt(f"A card {where} cannot be read; uncover its corner, or add light.", role, point)
            elif name.confidence < CONFIDENT or piece.strength < 0.8:
                yield scene.doubt(f"The {name.face.name} {where} is unclear; uncover its corner.", role, point)
        last = pile.pieces[-1] if role < COLUMNS else pile.exposed
        if not last.whole and (role < COLUMNS or scene.in_view(last.centre + 0.5 * last.inward)):
            far_end = last.centre + 0.45 * last.inward
            if scene.in_view(far_end):
                yield scene.doubt(f"Something covers a card {where}; move it away.", role, last.centre)
            elif (
                role < COLUMNS
                and (last.inward * seating.seat).imag > 0
                and not scene.in_view(last.centre + 0.2 * last.inward)
            ):
                yield scene.doubt(f"Column {role + 1} runs out of view; move the camera back.", role, last.centre)
        if role < COLUMNS and any(a.face_up and not b.face_up for a, b in pairwise(pile.pieces)):
            yield scene.doubt(f"A face-down card lies on a face-up one {where}.", role, last.centre)
    for piece in scene.faint:
        if piece.face_up and not piece.indices and piece.strength > 0.7:
            for role, pile in seating.columns.items():
                if _adds_a_card(piece, pile):
                    text = f"A card {_where(role)} shows no corner; fan the column out a little."
                    yield scene.doubt(text, role, piece.centre - 0.4 * piece.inward)


def _adds_a_card(piece: Piece, pile: Pile) -> bool:
    """Whether a face with no index lies in a column, and is not just the other end of one of its cards."""
    gaps = [piece.centre - other.centre for other in pile.pieces]
    return any(abs(gap.real) < 0.3 and abs(gap.imag) < 0.8 for gap in gaps) and min(map(abs, gaps)) > 0.12


def _about_the_seating(scene: Scene) -> Iterator[Doubt]:
    best, *others = scene.seatings
    for pile in best.others:
        yield scene.doubt("A card lies outside every pile; put it in its place.", None, pile.exposed.centre)
    roles = best.roles()
    rival = next((other for other in others if other.cost < best.cost + _CLEAR_LEAD and other.roles() != roles), None)
    if rival and np.array_equal(
        [p.exposed for p in rival.columns.values()], [p.exposed for p in best.columns.values()]
    ):
        yield Doubt("It is unclear which pile is the waste or where a column is empty; space the piles as usual.")
    elif rival:
        yield Doubt("It is unclear which piles are the columns; lay them in one row, fanned towards you.")
