"""A position, of which any part may be unknown."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import pairwise

from cardsight.engine.cards import DECK, Card, Slot, Unseen
from cardsight.engine.errors import ImpossiblePositionError

COLUMNS = 7
STOCK_SIZE = 24


class Guess(StrEnum):
    """What had to be assumed to account for all 52 cards, as in a game joined from one picture."""

    DOWN = "down"  # how many cards lie face down in each column
    STOCK = "stock"  # how the other cards are shared between stock and waste
    PASS = "pass"  # which pass through the stock this is


@dataclass(frozen=True, slots=True)
class Column:
    """Both parts list the buried card first. A face-down card is a `Card` once its face is known."""

    down: tuple[Slot, ...] = ()
    up: tuple[Card, ...] = ()

    @property
    def empty(self) -> bool:
        return not self.up and not self.down

    @property
    def awaits_turn_up(self) -> bool:
        return not self.up and bool(self.down)

    def turned(self) -> Column:
        """With an exposed face-down card turned up, if its face is known."""
        if not self.up and self.down and isinstance(last := self.down[-1], Card):
            return Column(self.down[:-1], (last,))
        return self


@dataclass(frozen=True, slots=True)
class Position:
    columns: tuple[Column, ...]
    stock: tuple[Slot, ...] = ()  # the next card to be drawn comes first
    waste: tuple[Slot, ...] = ()  # the playable card comes last
    home: tuple[int, ...] = (0, 0, 0, 0)  # the foundations' heights, in the order of SUITS
    pass_number: int = 1
    guessed: frozenset[Guess] = frozenset()

    @staticmethod
    def deal(deck: Sequence[Slot]) -> Position:
        """Deal 52 cards row by row."""
        cards = iter(deck)
        piles: list[list[Slot]] = [[] for _ in range(COLUMNS)]
        for first in range(COLUMNS):
            for pile in piles[first:]:
                pile.append(next(cards))
        return Position(tuple(Column(tuple(pile)).turned() for pile in piles), tuple(cards))

    @staticmethod
    def new_game(up: Sequence[Card] = ()) -> Position:
        """A deal of which only the face-up cards are known. `Unseen(n)` is the card dealt n-th, from 0."""
        blind = Position.deal([Unseen(number) for number in range(52)])
        return blind.reveal({column.down[-1]: card for column, card in zip(blind.columns, up, strict=False)})

    def reveal(self, faces: Mapping[Slot, Slot]) -> Position:
        """With each slot that is a key of `faces` replaced by its value."""

        def swap(pile: tuple[Slot, ...]) -> tuple[Slot, ...]:
            return tuple([faces.get(slot, slot) for slot in pile])

        columns = tuple([Column(swap(column.down), column.up).turned() for column in self.columns])
        return Position(columns, swap(self.stock), swap(self.waste), self.home, self.pass_number, self.guessed)

    def slots(self) -> Iterator[Slot]:
        """Every card, wherever it lies."""
        for column in self.columns:
            yield from column.down
            yield from column.up
        yield from self.stock
        yield from self.waste
        for suit, height in enumerate(self.home):
            yield from DECK[13 * suit : 13 * suit + height]

    @property
    def unseen_cards(self) -> tuple[Card, ...]:
        """The faces that the `Unseen` slots share, in deck order."""
        known = set(self.slots())
        return tuple(card for card in DECK if card not in known)

    @property
    def foundations(self) -> tuple[Card, ...]:
        """The exposed card of each started foundation."""
        return tuple(Card.of(height, suit) for suit, height in enumerate(self.home) if height)

    @property
    def cards_home(self) -> int:
        return sum(self.home)

    @property
    def face_down(self) -> int:
        return sum(len(column.down) for column in self.columns)

    @property
    def won(self) -> bool:
        return self.cards_home == 52

    def with_column(self, index: int, column: Column) -> Position:
        return replace(self, columns=(*self.columns[:index], column, *self.columns[index + 1 :]))

    def faults(self) -> list[str]:
        """Every reason why one deck cannot lie like this. The columns may have been dealt in any order."""
        if len(self.columns) != COLUMNS:
            return [f"there are {len(self.columns)} columns, not {COLUMNS}"]
        slots = Counter(self.slots())
        found = [f"the {s.name} is there more than once" for s, n in slots.items() if n > 1 and isinstance(s, Card)]
        if len(slots) >= 48 and not any(isinstance(slot, Unseen) for slot in slots):
            found += [f"the {card.name} is missing" for card in DECK if card not in slots]
        if slots.total() != 52:
            found.append(f"there are {slots.total()} cards, not 52")
        if len(self.stock) + len(self.waste) > STOCK_SIZE:
            found.append(f"stock and waste hold more than {STOCK_SIZE} cards")
        found += [
            f"column {index + 1} has more than {COLUMNS - 1} face-down cards"
            for index, column in enumerate(self.columns)
            if len(column.down) - column.awaits_turn_up >= COLUMNS
        ]
        return found

    def misfits(self) -> list[str]:
        """Every place where a run breaks the rules, as it may after an illegal move that the player kept."""
        return [
            f"the {card.name} does not fit on the {parent.name}"
            for column in self.columns
            for parent, card in pairwise(column.up)
            if not card.fits_on(parent)
        ]

    def check(self, runs: bool = True) -> None:
        """Raise if there are faults, or, with `runs`, misfits."""
        if reasons := self.faults() + (self.misfits() if runs else []):
            raise ImpossiblePositionError(f"This position is impossible: {'; '.join(reasons)}.")
