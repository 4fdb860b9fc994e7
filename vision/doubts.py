"""Every reason why the cards that were found may be misread or misplaced, with what would help."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, pairwise

import numpy as np

from cardsight.engine.cards import Card
from cardsight.engine.moves import HOME, WASTE
from cardsight.engine.position import COLUMNS
from cardsight.vision.blind_spots import find_blind_spots
from cardsight.vision.locator import RANK
from cardsight.vision.pieces import Piece
from cardsight.vision.piles import Pile
from cardsight.vision.reading import Doubt
from cardsight.vision.scene import Scene

CONFIDENT = 0.9
_SMALLEST_SPACING = 5.0
_LOWEST_VIEW = 54.0  # degrees from overhead


def find_doubts(scene: Scene) -> list[Doubt]:
    if not scene.seatings:
        return [Doubt("These cards do not form a Klondike layout; show the seven columns side by side.")]
    doubts = [
        *_about_the_view(scene),
        *find_blind_spots(scene),
        *_about_piles(scene),
        *_about_runs(scene),
        *_about_the_seating(scene),
    ]
    return list({doubt.text: doubt for doubt in doubts}.values())


def _where(role: int) -> str:
    return {HOME: "on a foundation", WASTE: "in the waste"}.get(role, f"in column {role + 1}")


def _about_the_view(scene: Scene) -> Iterator[Doubt]:
    if scene.survey.spacing < _SMALLEST_SPACING:
        yield Doubt("The cards are too small to be read surely; bring the camera closer, or raise it over the table.")
    if max(scene.plane.tilt(pile.exposed.centre) for pile in scene.seating.columns.values()) > _LOWEST_VIEW:
        yield Doubt("The camera is too low to be sure of every card; raise it over the table.")


def _about_piles(scene: Scene) -> Iterator[Doubt]:
    seating = scene.seating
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
        # The two ends of a back are often not paired, since every back reads alike.
        ends = [(piece.inward * last.inward.conjugate()).real < 0 or piece.whole for piece in pile.pieces[-3:]]
        shows_an_edge = len(last.marks) > len(last.indices)
        if (last.whole and shows_an_edge and _reads_at_both_ends(last, scene)) or (not last.face_up and any(ends)):
            continue
        if scene.in_view(last.centre + 0.5 * last.inward):
            yield scene.doubt(f"Something covers a card {where}; move it away.", role, last.centre)
        elif role < COLUMNS and not scene.in_view(last.centre + 0.2j * pile.seat):
            yield scene.doubt(f"Column {role + 1} runs out of view; move the camera back.", role, last.centre)


def _reads_at_both_ends(piece: Piece, scene: Scene) -> bool:
    """An edge alone may be that of another card, which lies on this one under a hand."""
    ranks = scene.plane.to_table(scene.survey.indices.points[list(piece.indices), RANK])
    return not piece.face_up or len(set(((ranks - piece.centre) / piece.inward).real > 0)) == 2


def _about_runs(scene: Scene) -> Iterator[Doubt]:
    """An illegal run is no doubt in itself, but it is where a missed or misplaced card would show."""
    columns = scene.seating.columns
    steps = [abs(b.centre - a.centre) for pile in columns.values() for a, b in pairwise(pile.faces)]
    for role, pile in columns.items():
        hidden = f"A card {_where(role)} may be hidden; fan the column out evenly."
        if any(a.face_up and not b.face_up for a, b in pairwise(pile.pieces)):
            yield scene.doubt(f"A face-down card lies on a face-up one {_where(role)}.", role, pile.exposed.centre)
        for parent, child in pairwise(pile.faces):
            above, below, step = scene.names[parent].face, scene.names[child].face, child.centre - parent.centre
            if isinstance(above, Card) and isinstance(below, Card) and not below.fits_on(above):
                skips_one = above.rank - below.rank == 2 and above.red == below.red
                wide = abs(step) > (1.25 if skips_one else 1.75) * np.median(steps)
                if wide or abs(step.real) > max(0.3, abs(step.imag)):
                    yield scene.doubt(hidden, role, parent.centre + step / 2 - 0.4 * parent.inward)
        for piece in scene.faint:
            if piece.strength > (0.3 if piece.indices else 0.5) and _adds_a_card(piece, pile, scene):
                yield scene.doubt(hidden, role, piece.centre - 0.4 * piece.inward)


def _adds_a_card(piece: Piece, pile: Pile, scene: Scene) -> bool:
    """Whether a faint sign lies where a column has room for one more face-up card."""
    gaps = [(other.centre - piece.centre) * pile.seat for other in pile.faces]
    if not any(abs(gap.real) < 0.3 and abs(gap.imag) < 0.6 for gap in gaps) or min(map(abs, gaps)) < 0.12:
        return False
    at = sum(gap.imag < 0 for gap in gaps)
    if (piece.inward * pile.seat).imag < 0 or (at == len(gaps) and pile.faces[-1].whole):
        return False
    above, below = (scene.names[pile.faces[n]].face if 0 <= n < len(gaps) else None for n in (at - 1, at))
    return not (isinstance(above, Card) and isinstance(below, Card) and below.fits_on(above))


def _about_the_seating(scene: Scene) -> Iterator[Doubt]:
    best, *others = scene.seatings
    for pile in best.others:
        yield scene.doubt("A card lies outside every pile; put it in its place.", None, pile.exposed.centre)
    for a, b in combinations([pile for pile in (best.waste, *best.foundations) if pile], 2):
        if abs(a.exposed.centre - b.exposed.centre) < 0.85 * scene.plane.aspect:
            yield scene.doubt("Two piles overlap; move them apart.", None, a.exposed.centre)
    for pile in best.foundations:
        if any(piece.whole and abs(piece.centre - pile.exposed.centre) > 0.5 for piece in pile.faces):
            yield scene.doubt("Two piles overlap; move them apart.", None, pile.exposed.centre)
    roles = best.roles()
    rival = next((other for other in others if other.roles() != roles), None)
    if rival and [p.exposed for p in rival.columns.values()] == [p.exposed for p in best.columns.values()]:
        yield Doubt("It is unclear which pile is the waste or where a column is empty; space the piles as usual.")
    elif rival:
        yield Doubt("It is unclear which piles are the columns; lay them in one row, fanned towards you.")
