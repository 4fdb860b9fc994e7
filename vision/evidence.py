"""Weighs one view of the table against a position. Covered is not gone: only a card that shows can contradict."""

from __future__ import annotations

from itertools import pairwise

from cardsight.engine.cards import DECK, Card
from cardsight.engine.layout import Layout
from cardsight.engine.position import Position

# Costs are in moves: a move that was made costs 1.
_MISSING = 0.6
_MISCOUNT = 0.8


class Evidence:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.runs = [[face for face in column.up if isinstance(face, Card)] for column in layout.columns]
        self.column_of = {card: index for index, run in enumerate(self.runs) for card in run}
        self.home = {face.suit: face.rank for face in layout.foundations if isinstance(face, Card)}
        self._parents = {child: parent for run in self.runs for parent, child in pairwise(run)}
        self._at_home = [card for suit, rank in self.home.items() for card in DECK[13 * suit : 13 * suit + rank]]

    def misplaced(self, position: Position) -> list[Card]:
        """The cards that the view puts in a column or a foundation where the position does not have them."""
        columns, home = position.columns, position.home
        return [
            *(card for card, at in self.column_of.items() if card not in columns[at].up and card not in columns[at].down),
            *(card for card in self._at_home if card.rank > home[card.suit]),
        ]

    def moves_needed(self, position: Position, misplaced: list[Card]) -> int:
        """About how many moves are lacking. A card that already lies on the right parent travels with it."""
        carried = sum(
            child in misplaced and self._parents.get(child) is parent
            for column in position.columns
            for parent, child in pairwise(column.up)
        )
        return len(misplaced) - carried

    def overturned(self, position: Position) -> float:
        """The cost of face-down cards that show but that the position has turned up. No later move mends it."""
        pairs = zip(self.layout.columns, position.columns, strict=True)
        return sum(_MISCOUNT * min(2, max(0, (view.down or 0) - len(column.down))) for view, column in pairs)

    def unease(self, position: Position) -> float:
        """The cost of what the position has and the view lacks."""
        cost = self.overturned(position)
        for view, run, column in zip(self.layout.columns, self.runs, position.columns, strict=True):
            cost += _MISSING * (bool(column.up) and column.up[-1] not in run)
            if view.down:
                cost += _MISCOUNT * min(2, max(0, len(column.down) - view.down))
        return cost + _MISSING * sum(height > self.home.get(suit, 0) for suit, height in enumerate(position.home))

    def lifted(self, position: Position) -> list[tuple[int, Card]]:
        """Exposed cards that are gone from columns which otherwise show."""
        return [
            (index, column.up[-1])
            for index, (view, column) in enumerate(zip(self.layout.columns, position.columns, strict=True))
            if column.up and column.up[-1] not in view.up and (view.up or view.down)
        ]

    def share_shown(self, position: Position) -> float:
        """How many of the position's columns and foundations show at least one of their cards."""
        piles = [any(card in self.column_of for card in column.up) for column in position.columns if column.up]
        piles += [suit in self.home for suit, height in enumerate(position.home) if height]
        return sum(piles) / len(piles) if piles else 1.0
