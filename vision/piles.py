"""Cards that overlap form a pile."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cardsight.vision.patches import Array
from cardsight.vision.pieces import Piece


@dataclass(frozen=True, eq=False)
class Pile:
    """`seat` is 1 if the player sits where y is large, else -1: multiply a table point by it to see it from there."""

    pieces: tuple[Piece, ...]  # from the far side of the table to the player
    seat: int

    @cached_property
    def head(self) -> complex:
        """Where a column would start, from the seat."""
        return self.pieces[0].centre * self.seat

    @cached_property
    def foot(self) -> complex:
        return self.pieces[-1].centre * self.seat

    @cached_property
    def exposed(self) -> Piece:
        return max(self.pieces, key=lambda piece: (piece.whole, len(piece.indices), piece.strength))

    @cached_property
    def faces(self) -> tuple[Piece, ...]:
        return tuple(piece for piece in self.pieces if piece.face_up)

    @cached_property
    def fanning(self) -> float:
        """How many buried cards say that it is fanned towards the player, less those that say the opposite."""
        buried = [piece for piece in self.pieces if abs((piece.centre - self.exposed.centre).imag) > 0.07]
        return sum(float(np.sign((piece.inward * self.seat).imag)) for piece in buried if not piece.whole)

    @cached_property
    def spread(self) -> bool:
        """Whether it is fanned sideways, as a waste may be."""
        offsets = [piece.centre - self.exposed.centre for piece in self.faces if piece.indices]
        return any(abs(offset.real) > max(0.11, abs(offset.imag)) for offset in offsets)

    @cached_property
    def askew(self) -> bool:
        return abs(self.exposed.inward.imag) < 0.85

    def from_seat(self, seat: int) -> Pile:
        return pile_of(self.pieces, seat)


def pile_of(pieces: Sequence[Piece], seat: int = 1) -> Pile:
    return Pile(tuple(sorted(pieces, key=lambda piece: seat * piece.centre.imag)), seat)


def parted(piles: Sequence[Pile]) -> list[Pile]:
    """A stock that touches the column below it can pass for its fan, but then juts far out of the row."""
    heads = [pile.head.imag for pile in piles if pile.fanning > 0]
    if len(heads) < 3:
        return list(piles)
    line, found = float(np.median(heads)), []
    for pile in piles:
        depths = [(piece.centre * pile.seat).imag - line for piece in pile.pieces]
        cut = next((n for n, piece in enumerate(pile.pieces) if piece.face_up or depths[n] > -0.08), 0)
        if depths[0] < -0.65 and depths[cut] > -0.45:
            found += [pile_of(pile.pieces[:1], pile.seat), pile_of(pile.pieces[cut:], pile.seat)]
        else:
            found.append(pile)
    return found


def offsets(pieces: Sequence[Piece], others: Sequence[Piece]) -> Array:
    """Where each of `others` lies from each of `pieces`: the real part along its axis, the imaginary one across."""
    centres, inward = np.array([[piece.centre, piece.inward] for piece in pieces]).T[..., None]
    return np.asarray((np.array([other.centre for other in others]) - centres) / inward)


def groups(linked: Array) -> list[Array]:
    """The rows that are joined by links, in either direction."""
    linked, numbers = linked | linked.T | np.eye(len(linked), dtype=bool), np.arange(len(linked))
    while ((lowest := np.where(linked, numbers, len(linked)).min(1)) != numbers).any():
        numbers = lowest
    return [np.flatnonzero(numbers == number) for number in np.unique(numbers)]


def find_piles(pieces: Sequence[Piece], aspect: float) -> list[Pile]:
    """Join each buried card to the card that covers it, and cards that lie nearly on one spot."""
    apart, whole = offsets(pieces, pieces), np.array([piece.whole for piece in pieces])
    along, across = apart.real, np.abs(apart.imag)
    linked = (np.abs(along) < 0.6) & (across < 0.42 * aspect)
    # A card that shows one end lies under something further along; one that shows both, under something beside it.
    reach = np.where(whole[:, None], np.abs(along) < 0.25, (along > -0.1) & (along < 0.97))
    covers = reach & (across < np.where(np.abs(along) < 0.25, 0.78, 0.6) * aspect)
    np.fill_diagonal(covers, False)
    nearest = np.where(covers, np.abs(along) + 2 * across, np.inf).argmin(1)
    linked[np.arange(len(pieces)), nearest] |= covers.any(1)
    return [pile_of([pieces[row] for row in group]) for group in groups(linked)]
