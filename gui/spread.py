"""Where each card of a position lies on the drawn board."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF

from cardsight.engine.cards import DECK, Card, Slot
from cardsight.engine.moves import HOME, STOCK, WASTE, Move
from cardsight.engine.position import COLUMNS, Position
from cardsight.engine.rules import Rules
from cardsight.gui.art import ASPECT, STRIP
from cardsight.vision.arrow import Arrow, arrow_for
from cardsight.vision.patches import Array
from cardsight.vision.reading import Detection, Reading

# In card heights.
_MARGIN, _GAP, _NUMBERS, _DOWN_STEP, _WASTE_STEP, _HEIGHT = 0.1, 0.08, 0.28, 0.09, 0.36, 4.5


@dataclass(frozen=True)
class Spot:
    slot: Slot
    pile: int
    box: QRectF
    face_up: bool
    free: bool = False  # it may be picked up
    shaded: bool = False  # it shows its face, as in Thoughtful, but moves as if it lay face down


class Spread:
    def __init__(self, position: Position | None, rules: Rules, size: QSizeF) -> None:
        across = COLUMNS * (ASPECT + _GAP) - _GAP + 2 * _MARGIN
        self.unit = unit = max(8.0, min(size.width() / across, size.height() / _HEIGHT))
        pitch = min((size.width() - unit * (2 * _MARGIN + ASPECT)) / (COLUMNS - 1), unit * 1.05)
        left = (size.width() - pitch * (COLUMNS - 1) - unit * ASPECT) / 2

        def box(lane: int, y: float) -> QRectF:
            return QRectF(round(left + lane * pitch), round(y * unit), unit * ASPECT, unit)

        self.homes = [box(3 + suit, _MARGIN) for suit in range(4)]
        self.bases = {index: box(index, _MARGIN + 1 + _NUMBERS) for index in range(COLUMNS)}
        self.bases |= {STOCK: box(0, _MARGIN), WASTE: box(1, _MARGIN)}
        self.spots: list[Spot] = []  # the lowest first
        if position:
            self._lay_top_row(position, rules)
            self._lay_columns(position, rules, size.height() - _MARGIN * unit - self.bases[0].bottom())

    def _lay_top_row(self, position: Position, rules: Rules) -> None:
        self.spots += [Spot(slot, STOCK, self.bases[STOCK], False) for slot in reversed(position.stock)]
        first = max(0, len(position.waste) - rules.draw)
        for height, slot in enumerate(position.waste):
            box = self.bases[WASTE].translated(round(max(0, height - first) * _WASTE_STEP * self.unit), 0)
            self.spots.append(Spot(slot, WASTE, box, True, height == len(position.waste) - 1))
        for card in DECK:
            if card.rank <= (top := position.home[card.suit]):
                self.spots.append(Spot(card, HOME, self.homes[card.suit], True, card.rank == top))

    def _lay_columns(self, position: Position, rules: Rules, room: float) -> None:
        for index, column in enumerate(position.columns):
            slots = (*column.down, *column.up)
            shown = [n >= len(column.down) or (rules.thoughtful and isinstance(s, Card)) for n, s in enumerate(slots)]
            steps = [self.unit * (STRIP if face_up else _DOWN_STEP) for face_up in shown[:-1]]
            # The exposed card may run off the board as far as its strip before the fan is tightened.
            squeeze = min(1, (room + 0.6 * self.unit) / max(1, sum(steps)))
            for height, slot in enumerate(slots):
                box = self.bases[index].translated(0, round(squeeze * sum(steps[:height])))
                free = height >= len(column.down)
                self.spots.append(Spot(slot, index, box, shown[height], free, shown[height] and not free))

    def spot_at(self, point: QPointF) -> Spot | None:
        return next((spot for spot in reversed(self.spots) if spot.box.contains(point)), None)

    def zones(self) -> dict[int, QRectF]:
        """Where a card may be let go, for each pile that takes one."""
        zones = {index: self.bases[index].adjusted(0, 0, 0, 20 * self.unit) for index in range(COLUMNS)}
        return zones | {HOME: self.homes[0].united(self.homes[-1])}

    def run(self, spot: Spot) -> list[Spot]:
        """The card, and those that lie on it."""
        pile = [other for other in self.spots if other.pile == spot.pile]
        return pile[pile.index(spot) :] if spot.pile < COLUMNS else [spot]

    def run_outline(self, spot: Spot) -> Array:
        return corners(spot.box.united(self.run(spot)[-1].box))

    def place(self, pile: int) -> Array:
        """The outline of a pile's exposed card, or of its empty place."""
        return corners(next((spot.box for spot in reversed(self.spots) if spot.pile == pile), self.bases[pile]))

    def arrow(self, move: Move) -> Arrow | None:
        found = [
            Detection(spot.slot, 1, corners(spot.box), self.run_outline(spot), spot.pile)
            for spot in self.spots
            if spot.free and isinstance(spot.slot, Card)
        ]
        places = {pile: self.place(pile) for pile in self.bases}
        places[HOME] = corners(self.homes[move.card.suit if move.card else 0])
        return arrow_for(Reading(tuple(found), places=places), move)


def corners(box: QRectF) -> Array:
    return np.array([(p.x(), p.y()) for p in (box.topLeft(), box.topRight(), box.bottomRight(), box.bottomLeft())])
