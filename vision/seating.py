"""Decides which pile is which, with no mat: every way to see the piles as a Klondike table gets a cost.

Costs are rough negative log odds. Legality is evidence, never a filter, so a staged position is read as it lies.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, pairwise

from cardsight.engine.cards import Card
from cardsight.engine.layout import Face
from cardsight.engine.position import COLUMNS, Column, Position
from cardsight.vision.evidence import on_table
from cardsight.vision.opening import may_be_reversed
from cardsight.vision.pieces import Piece
from cardsight.vision.piles import Pile, parted, pile_of

CLEAR_LEAD = 1.0  # a seating that costs this much more than the best is no rival
_STRAY, _EMPTY, _JOINED = 5.0, 0.7, 0.9  # a pile with no role, an empty column, and a gap within a column
_REVERSED = 2.0  # the game was begun with its columns numbered from the wrong end
_MOST_PILES = 24
_IN_LINE, _LONGEST_FAN = 0.9, 1.6  # in card heights: below the row of heads, and of six backs


@dataclass(frozen=True, eq=False)
class Seating:
    cost: float
    seat: int
    columns: Mapping[int, Pile]
    pitch: float  # from one column to the next
    others: tuple[Pile, ...]  # while roles are being tried, every pile that is no column; then, the strays
    stock: Pile | None = None
    waste: Pile | None = None
    foundations: tuple[Pile, ...] = ()

    @property
    def fanned(self) -> bool:
        return any(pile.fanning for pile in self.columns.values())

    def place(self, lane: float) -> complex:
        """Where a column starts, or would, from the seat."""
        nearest = min(self.columns, key=lambda index: abs(index - lane))
        return self.columns[nearest].head + (lane - nearest) * self.pitch

    def lane(self, pile: Pile) -> float:
        """In line with which column a pile lies."""
        x = pile.exposed.centre.real * self.seat
        index, column = min(self.columns.items(), key=lambda item: abs(item[1].head.real - x))
        return index + (x - column.head.real) / self.pitch

    def roles(self) -> object:
        """Equal for two seatings that differ only in which end has the empty columns."""
        first = min(self.columns)
        columns = tuple((index - first, frozenset(pile.faces)) for index, pile in self.columns.items() if pile.faces)
        return columns, self.waste and self.waste.exposed, frozenset(pile.exposed for pile in self.foundations)


def seatings(
    piles: Sequence[Pile], faces: Mapping[Piece, Face], aspect: float, known: Position | None
) -> list[Seating]:
    """The best seating, and then its close rivals. `known` is the game as last believed, if one is being followed."""
    if len(piles) > _MOST_PILES:
        return []
    views = [parted([pile.from_seat(seat) for pile in piles]) for seat in (1, -1)]
    # No cost is negative, so a row whose least cost is already too high need not be worked out.
    rows = [
        (cost + _EMPTY * (COLUMNS - len(chosen)) + _JOINED * (len(view) - len(chosen)), cost, chosen, view)
        for view in views
        for chosen, cost in _rows(view, aspect).items()
    ]
    found: list[Seating] = []
    too_high = math.inf
    for least, cost, chosen, view in sorted(rows, key=lambda row: row[0]):
        if least > too_high:
            break
        for row in _numbered(chosen, view, cost, aspect):
            if (total := row.cost + _column_cost(row, faces, known)) < too_high:
                found += _with_roles(replace(row, cost=total), faces, known)
                too_high = min(seating.cost for seating in found) + CLEAR_LEAD
    return sorted((seating for seating in found if seating.cost < too_high), key=lambda seating: seating.cost)


def _rows(piles: list[Pile], aspect: float) -> dict[tuple[Pile, ...], float]:
    """Every set of piles whose heads lie on a line, with the cost of their straying from it."""
    piles = sorted(piles, key=lambda pile: pile.head.real)
    lines = [(pile.head, 0.0) for pile in piles]
    lines += [(a.head, gap.imag / gap.real) for a, b in combinations(piles, 2) if (gap := b.head - a.head).real > 2]
    best: dict[tuple[Pile, ...], float] = {}
    for point, slope in lines:
        if abs(slope) < 0.25:
            drops = {pile: (pile.head - point).imag - slope * (pile.head - point).real for pile in piles}
            row = _one_per_lane([pile for pile in piles if -0.55 < drops[pile] < _lowest_head(pile)], drops, aspect)
            # The stock, the waste or the foundations may lie in line with the columns, beside them.
            for start in range(len(row)):
                for end in range(
                    max(start + 1, min(len(row) - 2, start + COLUMNS)), min(len(row), start + COLUMNS) + 1
                ):
                    if start <= 2 or end - start == COLUMNS:
                        chosen = tuple(row[start:end])
                        cost = 6 * abs(slope) + sum(_astray(drops[pile]) for pile in chosen)
                        best[chosen] = min(cost, best.get(chosen, cost))
    return best


def _astray(drop: float) -> float:
    return min(3, (drop / 0.36) ** 2) + 0.6 * (drop > _IN_LINE)


def _lowest_head(pile: Pile) -> float:
    """How far below the row a column may start. Most of its fan of backs may not have been seen."""
    return _LONGEST_FAN if pile.faces and len(pile.pieces) - len(pile.faces) <= 1 else _IN_LINE


def _numbered(chosen: Sequence[Pile], piles: Sequence[Pile], cost: float, aspect: float) -> Iterator[Seating]:
    """These piles as the columns, with every numbering that their gaps allow."""
    rest = sorted((pile for pile in piles if pile not in chosen), key=lambda pile: pile.head.real)
    columns, others, joins = _extended(chosen, rest)
    cost += joins + 0.2 * (piles[0].seat < 0)  # most cameras stand on the player's side
    cost += sum(_as_column(pile) for pile in columns) + sum(_as_other(pile, columns, aspect) for pile in others)
    for pitch, lanes, uneven in _numberings(columns, aspect):
        for first in range(COLUMNS - lanes[-1]):
            numbered = {first + lane: pile for lane, pile in zip(lanes, columns, strict=True)}
            yield Seating(cost + uneven, piles[0].seat, numbered, pitch, tuple(others))


def _one_per_lane(row: list[Pile], drops: Mapping[Pile, float], aspect: float) -> list[Pile]:
    kept: list[Pile] = []
    for pile in row:
        if not kept or pile.head.real - kept[-1].head.real > 0.6 * aspect:
            kept.append(pile)
        elif abs(drops[pile]) < abs(drops[kept[-1]]):
            kept[-1] = pile
    return kept


def _extended(columns: Sequence[Pile], others: list[Pile]) -> tuple[list[Pile], list[Pile], float]:
    """A column may go on after a gap: its cards do not overlap, or some were not seen."""
    joined, cost = [], 0.0
    for column in columns:
        for pile in sorted(others, key=lambda pile: pile.head.imag):
            gap, last = pile.head - column.foot, column.pieces[-1]
            if abs(gap.real) < 0.35 and 0 < gap.imag < (
                _LONGEST_FAN if not last.face_up else 1.0 if last.whole else 1.4
            ):
                cost += _JOINED + 2.5 * (last.whole and last.face_up) + 2 * pile.spread
                column = pile_of(column.pieces + pile.pieces, column.seat)
                others.remove(pile)
        joined.append(column)
    return joined, others, cost


def _as_column(pile: Pile) -> float:
    backs_first = sum(a.face_up and not b.face_up for a, b in pairwise(pile.pieces))
    return (
        3 * pile.askew
        + 3 * pile.spread
        + 2 * backs_first
        + 2.5 * min(2, max(0, -pile.fanning))
        + 0.5 * (not pile.faces)
    )


def _as_other(pile: Pile, columns: Sequence[Pile], aspect: float) -> float:
    mixed = bool(pile.faces) and any(not piece.face_up and piece.strength > 0.7 for piece in pile.pieces)
    cost = 1.0 + 3 * mixed + 1.5 * min(3, abs(pile.fanning)) * (not pile.spread)
    nearest = min(columns, key=lambda column: abs(column.head.real - pile.head.real))
    drop, between = pile.head.imag - nearest.head.imag, columns[0].head.real < pile.head.real < columns[-1].head.real
    return cost + (0.3 * (drop > 0.55) + (1.5 + 3 * between) * (abs(drop) <= 0.55))


def _numberings(columns: Sequence[Pile], aspect: float) -> Iterator[tuple[float, list[int], float]]:
    """A pitch, each column's distance from the first in columns, and the cost of uneven gaps and empty columns."""
    gaps = [(b.head - a.head).real for a, b in pairwise(columns)]
    usual = 1.3 * aspect
    guesses = [usual, 99, *gaps, *(gap / 2 for gap in gaps), sum(gaps) / (COLUMNS - 1)]
    for steps in {tuple(max(1, round(gap / guess)) for gap in gaps) for guess in guesses if guess > 0.95 * aspect}:
        pitch = sum(gaps) / sum(steps) if gaps else usual
        if sum(steps) < COLUMNS and pitch > 0.9 * aspect:
            cost = sum(min(4, ((gap / pitch - step) / 0.26) ** 2 / step) for gap, step in zip(gaps, steps, strict=True))
            cost += _EMPTY * (COLUMNS - len(columns)) + 3 * max(0, pitch / aspect - 1.7)
            yield pitch, [sum(steps[:n]) for n in range(len(columns))], cost


def _column_cost(row: Seating, faces: Mapping[Piece, Face], known: Position | None) -> float:
    cost = 0.6 * sum(index == 0 and len(pile.pieces) > len(pile.faces) for index, pile in row.columns.items())
    if not known:
        return cost

    def unmatched(columns: Sequence[Column]) -> float:
        found = sum(any(faces[piece] in columns[at].up for piece in pile.faces) for at, pile in row.columns.items())
        return 2.5 * (sum(bool(column.up) for column in columns) - found)

    backwards = unmatched(known.columns[::-1]) + _REVERSED if may_be_reversed(known) else math.inf
    return cost + min(unmatched(known.columns), backwards)


def _with_roles(row: Seating, faces: Mapping[Piece, Face], known: Position | None) -> Iterator[Seating]:
    backs = [pile for pile in row.others if not pile.exposed.face_up]
    ups = [pile for pile in row.others if pile.exposed.face_up]
    in_columns = [
        card for pile in row.columns.values() for piece in pile.faces if isinstance(card := faces[piece], Card)
    ]
    for waste in (None, *ups):
        stock = min(backs, key=lambda pile: abs(pile.head - (waste.head if waste else row.place(0))), default=None)
        cost = row.cost + min(4, 2 * max(0, len(backs) - 1))
        costs = {
            pile: _as_foundation(pile, row, ups, waste, faces, in_columns, known) for pile in ups if pile is not waste
        }
        homes = [pile for pile in sorted(costs, key=costs.__getitem__)[:4] if costs[pile] < 1.6 * _STRAY]
        cost += sum(costs[pile] if pile in homes else 1.6 * _STRAY for pile in costs)
        suits = [card.suit for pile in homes if isinstance(card := faces[pile.exposed], Card)]
        cost += 3 * (len(suits) - len(set(suits)))
        # Foundations lie side by side, and the waste apart from them.
        cost += min(
            5, 2.5 * max(0, max((abs(a.head - b.head) for a in homes for b in homes), default=0) / row.pitch - 3.9)
        )
        lanes = [row.lane(pile) for pile in homes]
        cost += 1.2 * (min(lanes, default=3) < 2.5 and max(lanes) > 3.6)  # and to one side
        if waste:
            cost += (2 if stock else 3.5) * any(abs(_middle(waste) - pile.head) < 1.3 * row.pitch for pile in homes)
            cost += _as_waste(waste, stock, row, top := faces[waste.exposed], known)
            cost += 2.2 * any(_lies_under(top, faces[pile.exposed]) for pile in homes)
        if stock and homes:
            cost += 1.5 * any(abs(pile.head - stock.head) < 1.6 * row.pitch for pile in homes)
        # Column 1 is usually the end nearest the stock, and the piles above seldom reach past the columns.
        if talon := stock or waste:
            cost += (0.6 if row.fanned else 3.5) * (row.lane(talon) > 3.2)
        cost += 0.15 * sum(min(3, max(0, abs(row.lane(pile) - 3) - 3)) for pile in row.others)
        cost += 2.5 * row.fanned * sum(_in_the_way(pile, row) for pile in ups)
        strays = tuple(pile for pile in ups if pile is not waste and pile not in homes)
        yield replace(row, cost=cost, others=strays, stock=stock, waste=waste, foundations=tuple(homes))


def _in_the_way(pile: Pile, row: Seating) -> bool:
    """Whether it lies where a column is or would grow, at whichever end the empty ones are."""
    lane = row.lane(pile)
    in_reach = max(row.columns) - COLUMNS + 0.7 < lane < min(row.columns) + COLUMNS - 0.7
    return (in_reach or -0.4 < lane < COLUMNS - 0.6) and 0.55 < (pile.head - row.place(lane)).imag < _LONGEST_FAN


def _middle(pile: Pile) -> complex:
    return (pile.head + pile.foot) / 2


def _lies_under(card: Face, top: Face) -> bool:
    """Whether a card would be buried in the foundation that has this top."""
    return isinstance(card, Card) and isinstance(top, Card) and card.suit == top.suit and card.rank < top.rank


def _as_waste(waste: Pile, stock: Pile | None, row: Seating, face: Face, known: Position | None) -> float:
    if stock:
        cost = 0.3 + min(4, 2 * max(0, abs(waste.head - stock.head) / row.pitch - 1.9))
        cost += 2.2 * (row.lane(stock) < 2.5 < row.lane(waste) and not waste.spread)  # the first foundation's place
    else:
        cost = 0.8 + 0.4 * (2.4 < row.lane(waste) < 4.6)
    if known and isinstance(face, Card):
        cost += 4 * on_table(known, face)
    return cost + 0.3 * (face.rank == 1)


def _as_foundation(
    pile: Pile,
    row: Seating,
    ups: Sequence[Pile],
    waste: Pile | None,
    faces: Mapping[Piece, Face],
    in_columns: Sequence[Card],
    known: Position | None,
) -> float:
    face = faces[pile.exposed]
    fellows = [other for other in ups if other is not pile and other is not waste]
    cost = (
        4 * pile.spread + 3 * pile.askew + 1.2 * (row.lane(pile) < 1.6) + 1.5 * (pile.head.imag > row.place(3).imag + 2)
    )
    if not fellows:
        cost += 2 * (pile.head.imag > row.place(3).imag and -0.5 < row.lane(pile) < COLUMNS - 0.5)
    else:
        gap = min((other.head - pile.head for other in fellows), key=abs)
        cost += min(2, 0.25 * max(0, abs(gap) / row.pitch - 1.6)) + 2.5 * (min(abs(gap.real), abs(gap.imag)) > 0.6)
    if isinstance(face, Card):
        # The more cards there are in the columns and the lower the other foundations, the lower this one must be.
        level = max([1, *(faces[other.exposed].rank or 1 for other in fellows)])
        shown = sum(len(column.pieces) for column in row.columns.values())
        cost += min(2.5, 0.35 * max(0, face.rank - level)) + 0.12 * (face.rank - 1) * min(1, shown / 20)
        cost += 2.2 * any(_lies_under(card, face) for card in in_columns)
        if known:
            cost += min(3, max(0, abs(face.rank - known.home[face.suit]) - 1))
    return cost
