"""Remembers where the piles lie. One picture may not tell an Ace on the waste from one at home."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np

from cardsight.engine.cards import ACE, KING, Card
from cardsight.engine.layout import ColumnView, Face, Layout
from cardsight.engine.moves import HOME, WASTE
from cardsight.engine.position import COLUMNS, Position
from cardsight.vision.patches import Array
from cardsight.vision.reading import Detection, Reading

_ANCHORS = 3
_GROWTH = 2  # cards by which a foundation may have changed unseen
# In card heights:
_SAME_SPOT = 0.55
_IN_A_COLUMN = 0.4
_CARRIED = 0.2  # between two readings


class Spots:
    """Points are in the last picture's pixels. The cards in the columns carry them along when the camera moves."""

    def __init__(self) -> None:
        self._cards: dict[Card, Detection] = {}
        self._resting: list[Card] = []
        self._waste: Array | None = None
        self._fan: Array | None = None  # the first card of a fanned waste
        self._homes: dict[int, tuple[int, Array]] = {}  # by suit, each with its height
        self._columns: dict[int, Array] = {}  # the centres of each one's face-up cards

    def forget(self) -> None:
        """The next deal may be laid out in another way."""
        self._waste, self._fan, self._homes, self._columns = None, None, {}, {}

    def look(self, reading: Reading, photo: bool = False) -> tuple[Layout | None, set[Card]]:
        """The layout with the waste and the foundations in their known places, and the cards that are being carried."""
        before = self._cards
        self._cards = {found.face: found for found in reading.detections if isinstance(found.face, Card)}
        both = [card for card in self._cards if card in before]
        moving = {card for card in both if _apart(self._cards[card], _centre(before[card])) > _CARRIED}
        self._resting = [card for card in self._cards if card not in moving]
        anchors = [card for card in both if before[card].pile == self._cards[card].pile not in (None, HOME, WASTE)]
        if len(anchors) < _ANCHORS and photo:
            self.forget()
        elif len(anchors) >= _ANCHORS and len(moving.intersection(anchors)) > len(anchors) / 2:
            old, new = (np.concatenate([cards[card].outline for card in anchors]) for cards in (before, self._cards))
            self._carry(cv2.estimateAffinePartial2D(old, new, method=cv2.LMEDS)[0])
            self._resting = list(self._cards)
        return reading.layout and self._seated(reading.layout if photo else self._in_columns(reading.layout)), moving

    def learn(self, layout: Layout, position: Position) -> None:
        """From piles that show what the game expects of them."""
        for index, (view, column) in enumerate(zip(layout.columns, position.columns, strict=True)):
            if view.up and view.up == column.up and all(card in self._resting for card in column.up):
                self._columns[index] = np.array([_centre(self._cards[card]) for card in column.up])
        for card in self._resting:
            if layout.waste[-1:] == position.waste[-1:] == (card,):
                self._waste = _centre(self._cards[card])
                if len(layout.waste) > 1 and isinstance(first := layout.waste[0], Card) and first in self._resting:
                    self._fan = _centre(self._cards[first])
            elif card in layout.foundations and card in position.foundations and not self._on_the_waste(card):
                self._homes[card.suit] = card.rank, _centre(self._cards[card])

    def _carry(self, motion: Array | None) -> None:
        if motion is None:
            self.forget()
            return
        self._waste, self._fan = (None if at is None else motion @ np.append(at, 1) for at in (self._waste, self._fan))
        self._homes = {suit: (rank, motion @ np.append(spot, 1)) for suit, (rank, spot) in self._homes.items()}
        self._columns = {index: cv2.transform(spots[None], motion)[0] for index, spots in self._columns.items()}

    def _in_columns(self, layout: Layout) -> Layout:
        """A column whose backs or middle cards are missed falls apart, and its end may pass for another pile."""
        columns, strays = list(layout.columns), set[Face]()
        for card in self._resting:
            found = self._cards[card]
            if found.pile in (None, HOME, WASTE) and not self._on_the_waste(card) and not self._at_home(card):
                gaps = ((min(_apart(found, spot) for spot in spots), index) for index, spots in self._columns.items())
                gap, index = min(gaps, default=(_IN_A_COLUMN, 0))
                if gap < _IN_A_COLUMN:
                    run = columns[index].up
                    at = next((at for at, face in enumerate(run) if (face.rank or KING) < card.rank), len(run))
                    columns[index] = ColumnView(columns[index].down or None, (*run[:at], card, *run[at:]))
                    strays.add(card)
        waste, homes = (
            tuple(face for face in pile if face not in strays) for pile in (layout.waste, layout.foundations)
        )
        return replace(layout, columns=tuple(columns), waste=waste, foundations=homes)

    def _at(self, card: Card, spot: Array | None) -> bool:
        return spot is not None and _apart(self._cards[card], spot) < _SAME_SPOT

    def _on_the_waste(self, card: Card) -> bool:
        return self._at(card, self._waste) or self._at(card, self._fan)

    def _at_home(self, card: Card) -> bool:
        height, spot = self._homes.get(card.suit, (0, None))
        return abs(card.rank - height) <= _GROWTH and self._at(card, spot)

    def _seated(self, layout: Layout) -> Layout:
        waste, homes = layout.waste, layout.foundations
        at_home = [card for card in self._cards if self._at_home(card)]
        if sum(self._cards[card].pile not in (None, HOME, WASTE) for card in at_home) > 1:
            # Late in a game the foundations are the longest row, and pass for the columns. Nothing else then holds.
            tops = {card.suit: card for card in sorted(at_home, key=lambda card: card.rank)}
            layout = replace(layout, columns=(ColumnView(),) * COLUMNS)
            waste = tuple(card for card in self._cards if self._on_the_waste(card))[:1]
            homes = tuple(tops.values())
        if waste and isinstance(top := waste[-1], Card) and not self._on_the_waste(top):
            new_foundation = top.rank == ACE and len(waste) == 1 and self._waste is not None
            if new_foundation or top in at_home:
                waste, homes = (), (*homes, top)
        misplaced = not any(isinstance(face, Card) and self._on_the_waste(face) for face in waste)
        for card, found in self._cards.items():
            if misplaced and found.pile in (HOME, None) and self._on_the_waste(card):
                waste, homes = (card,), tuple(face for face in homes if face is not card)
        return replace(layout, waste=waste, foundations=homes)


def _centre(card: Detection) -> Array:
    return np.asarray(card.outline.mean(0))


def _apart(card: Detection, point: Array) -> float:
    return float(np.hypot(*(_centre(card) - point)) / np.hypot(*(card.outline[3] - card.outline[0])))
