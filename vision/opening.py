"""Squared columns with no stock beside them do not show which end is column 1; a later fan or waste does.

So a game's first looks are kept, and if it proves to have started the wrong way round they are followed again.
"""

from __future__ import annotations

from dataclasses import replace

from cardsight.engine.layout import Layout
from cardsight.engine.position import COLUMNS, Position
from cardsight.vision.settle import GLIMPSED, Look

_FEWEST_DOWN = 14  # by then the player has shown where they sit
_MOST_LOOKS = 400
_MOST_COLUMNS = 4


def may_be_reversed(position: Position) -> bool:
    return position.face_down >= _FEWEST_DOWN


class Opening:
    """The looks since a game began, all the same way round as the game, each with its seconds."""

    def __init__(self, first: Look, seconds: float) -> None:
        self.looks = [(first, seconds)]

    def contradicted_by(self, look: Look, seconds: float, position: Position) -> bool:
        """Keep a look. Returns whether it steadily shows the game the other way round."""
        forwards, backwards = (_matches(look, layout, position) for layout in (look.layout, _reversed(look.layout)))
        against = len(backwards) >= max(_MOST_COLUMNS, len(forwards) + 2)
        look = _turned(look) if against else look
        last = self.looks[-1][0]
        if (look.layout.faces, look.weights) != (last.layout.faces, last.weights):
            self.looks.append((look, seconds))
        return against and sum(weight > GLIMPSED for weight in backwards) >= _MOST_COLUMNS

    def lasts(self, position: Position) -> bool:
        return may_be_reversed(position) and len(self.looks) < _MOST_LOOKS

    def turn(self) -> None:
        self.looks = [(_turned(look), seconds) for look, seconds in self.looks]


def _matches(look: Look, layout: Layout, position: Position) -> list[float]:
    """For each column that shows a card of its own, how firmly."""
    pairs = zip(layout.columns, position.columns, strict=True)
    shown = ([look.weights[card] for card in column.up if card in view.up] for view, column in pairs)
    return [max(weights) for weights in shown if weights]


def _reversed(layout: Layout) -> Layout:
    return replace(layout, columns=layout.columns[::-1])


def _turned(look: Look) -> Look:
    def other(pile: int) -> int:
        return COLUMNS - 1 - pile if pile < COLUMNS else pile

    view = look.view
    view = replace(view, layout=view.layout and _reversed(view.layout), covered=set(map(other, view.covered)))
    return replace(look, view=view, origins={card: other(pile) for card, pile in look.origins.items()})
