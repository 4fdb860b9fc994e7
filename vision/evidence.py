"""Weighs one view of the table against a position. Covered is not gone: only a card that shows can contradict."""

from __future__ import annotations

from collections.abc import Iterator, Set
from itertools import pairwise

import numpy as np

from cardsight.engine.cards import DECK, Card
from cardsight.engine.layout import ColumnView
from cardsight.engine.position import Position
from cardsight.vision.settle import LONG, Look

# Costs are in moves: a move that was made costs 1.
_MISSING, _MOVED_OUT_OF_SIGHT = 0.6, 3.0
_MISCOUNT = (0.7, 0.95), (0.03, 0.7)  # from and to, by the share of counts that have been right
_DEAD_END = 4
_GHOST = 0.9  # a buried card that fits neither neighbour
# A card that shows in the very place of one with its rank or its suit. Between photos, it has had time to get there.
_LOOK_ALIKE, _LOOK_ALIKE_IN_A_PHOTO = 3.0, 6.0
_UNDER_A_FOUNDATION = 0.7  # for each card that one which shows there implies


class Evidence:
    """`believed` is the position before the view; it says which names are likely slips of the reader.

    `counts_right` is the share of face-down counts that have been right at this table.
    """

    def __init__(self, look: Look, believed: Position, counts_right: float = 0) -> None:
        layout, weights = look.layout, look.weights
        self.layout, self.photo, self.origins = layout, look.photo, look.origins
        self._miscount = float(np.interp(counts_right, *_MISCOUNT))
        self.runs = [[face for face in column.up if isinstance(face, Card)] for column in layout.columns]
        self.column_of = {card: index for index, run in enumerate(self.runs) for card in run}
        tops = sorted((face for face in layout.foundations if isinstance(face, Card)), key=weights.__getitem__)
        self.home = {card.suit: card.rank for card in tops}
        self.top = next((face for face in layout.waste[-1:] if isinstance(face, Card)), None)
        self.backs_show = any(column.down for column in layout.columns)
        self.parents = {child: parent for run in self.runs for parent, child in pairwise(run)}
        implied = [card for suit, rank in self.home.items() for card in DECK[13 * suit : 13 * suit + rank]]
        self._at_home = [card for card in implied if card in tops or card not in weights]

        self.weights = dict(weights)
        self.lasted = {card for card, weight in weights.items() if weight >= LONG}
        for card in self._at_home:
            if (top := Card.of(self.home[card.suit], card.suit)) is not card:
                self.weights[card] = min(weights[top], _UNDER_A_FOUNDATION)
        self.stand_ins = dict(self._stand_ins(believed))
        self.slips = {
            card for card, other in self.stand_ins.items() if card.rank == other.rank or card.suit == other.suit
        }
        for card in self.slips:
            self.weights[card] = min(weights[card], _LOOK_ALIKE_IN_A_PHOTO if self.photo else _LOOK_ALIKE)
        for card in (*self._ghosts(believed), *(card for card in self.slips if card in tops)):
            self.slips.add(card)
            self.weights[card] = min(weights[card], _GHOST)

    def misplaced(self, position: Position) -> list[Card]:
        """The cards that the view has in a column, on a foundation or on the waste, and the position has not."""
        columns, home, top = position.columns, position.home, self.top
        cards = [card for card, at in self.column_of.items() if card not in columns[at].up + columns[at].down]
        cards += [card for card in self._at_home if card.rank > home[card.suit]]
        # While there is no waste, a foundation is easily taken for one.
        if top and on_table(position, top) and (position.waste or top not in position.foundations):
            cards.append(top)
        return cards

    def disbelief(self, cards: list[Card]) -> float:
        return sum(self.weights[card] for card in cards)

    def firm(self, cards: list[Card]) -> list[Card]:
        """Those of the misplaced cards that are reason enough to look for a move."""
        return [card for card in cards if self.weights[card] > 1 or self.weights[card] == _UNDER_A_FOUNDATION]

    def moves_needed(self, position: Position, misplaced: list[Card]) -> int:
        """About how many moves are lacking. A card that already lies on the right parent travels with it."""
        firm = self.firm(misplaced)
        carried = sum(
            child in firm and self.parents.get(child) is parent
            for column in position.columns
            for parent, child in pairwise(column.up)
        )
        return len(firm) - carried

    def unease(self, position: Position, moved: Set[Card | None]) -> float:
        """The cost of what the position has and the view lacks, of which cards that have just `moved` matter most."""
        cost = self._miscount * self.miscounts(position)
        cost += _MISSING * (1 + self.photo) * len(self.vacant(position))
        cost += _MOVED_OUT_OF_SIGHT * len(self.skipped(position, moved))
        return cost + sum(_MOVED_OUT_OF_SIGHT if card in moved else _MISSING for card in self.missing(position))

    def miscounts(self, position: Position) -> int:
        return sum(
            min(2, abs(view.down - len(column.down)))
            for view, column in zip(self.layout.columns, position.columns, strict=True)
            if view.down is not None and (view.down or (view.up and self.backs_show))
        )

    def dead_ends(self, position: Position) -> float:
        """The cost of face-down counts that no further move is likely to mend."""
        wrong = sum(
            view.down > len(column.down) or (view.down < len(column.down) and column.up[:1] == view.up[:1])
            for view, column in zip(self.layout.columns, position.columns, strict=True)
            if view.down is not None and self.backs_show
        )
        return _DEAD_END * self._miscount * wrong

    def vacant(self, position: Position) -> list[int]:
        """The columns that await a turn-up, and show no card at all."""
        pairs = enumerate(zip(self.layout.columns, position.columns, strict=True))
        return [index for index, (view, column) in pairs if column.awaits_turn_up and view == ColumnView()]

    def missing(self, position: Position) -> list[Card]:
        """The exposed cards of the columns and the foundations that do not show there."""
        pairs = zip(position.columns, self.runs, strict=True)
        cards = [column.up[-1] for column, run in pairs if column.up and column.up[-1] not in run]
        return cards + [card for card in position.foundations if card.rank > self.home.get(card.suit, 0)]

    def skipped(self, position: Position, moved: Set[Card | None]) -> list[Card]:
        """Those of the moved cards that should show between two that do, with not even an unread card there."""
        return [
            card
            for view, column in zip(self.layout.columns, position.columns, strict=True)
            for parent, card, child in zip(column.up, column.up[1:], column.up[2:], strict=False)
            if card in moved and (parent, child) in pairwise(view.up)
        ]

    def share_shown(self, position: Position) -> float:
        """How many of the position's columns and foundations show at least one of their cards."""
        pairs = zip(position.columns, self.runs, strict=True)
        piles = [any(card in run for card in column.up) for column, run in pairs if column.up]
        piles += [suit in self.home for suit, height in enumerate(position.home) if height]
        return sum(piles) / len(piles) if piles else 1.0

    def _stand_ins(self, believed: Position) -> Iterator[tuple[Card, Card]]:
        """Each card that shows in the place of another, which shows nowhere and had nowhere to go unseen."""
        shown, missing = {*self.layout.faces, *self._at_home}, self.missing(believed)
        for view, column in zip(self.layout.columns, believed.columns, strict=True):
            for face, card in zip(view.up[::-1], column.up[::-1], strict=False):
                if isinstance(face, Card) and face not in column.up and card not in shown:
                    below = (card.rank - 1, card.suit)
                    if not any(card.fits_on(other) or (other.rank, other.suit) == below for other in missing):
                        yield face, card
        for face in self.layout.foundations:
            if isinstance(face, Card) and face.rank > believed.home[face.suit]:
                twins = (card for card in believed.foundations if card.rank == face.rank and card.red == face.red)
                yield from ((face, card) for card in twins if card not in shown and card.suit not in self.home)

    def _ghosts(self, believed: Position) -> Iterator[Card]:
        for run, column in zip(self.runs, believed.columns, strict=True):
            for card, child in pairwise(run):
                parent = self.parents.get(card)
                if card not in column.up and not child.fits_on(card) and not (parent and card.fits_on(parent)):
                    yield card


def on_table(position: Position, card: Card) -> bool:
    """Whether it lies face up in a column, or on a foundation."""
    return card.rank <= position.home[card.suit] or any(card in column.up for column in position.columns)


def table_of(position: Position) -> object:
    """Equal for two positions that differ only in stock and waste."""
    return position.home, tuple([(len(column.down), column.up) for column in position.columns])
