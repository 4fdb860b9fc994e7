"""How firmly a view shows each card. Every card is judged on its own, since a hand often rests over another pile."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass, field

from cardsight.engine.cards import Card
from cardsight.engine.layout import Layout
from cardsight.engine.moves import HOME, WASTE

# A card's weight is the cost of holding that it was misread or in mid-air. One move costs 1.
GLIMPSED, STEADY, LONG, LASTING = 0.3, 4.0, 8.0, 12.0
_SECONDS = {LASTING: 4.0, LONG: 0.95, STEADY: 0.12}
_DROPOUT_S = 0.45  # a card may go unread for this long and keep its age
_ORIGIN_S = 3.0
_CLEAR, _LEGIBLE = 0.9, 0.7


@dataclass(frozen=True)
class View:
    """One reading of the table."""

    layout: Layout | None
    time: float | None = None  # seconds; None for a photo, which is believed at once
    confidence: Mapping[Card, float] = field(default_factory=dict)  # 1 for a card that is not listed
    moving: Set[Card] = frozenset()  # not where the reading before had them
    covered: Set[int] = frozenset()  # piles that may hide more than they show
    sure: bool = True


class Settler:
    """Times are the caller's, in seconds, and never run backwards."""

    def __init__(self) -> None:
        self._spans: dict[Card | None, tuple[int, float, float]] = {}  # the pile, and when it first and last showed
        self.origins: dict[Card | None, int] = {}  # where each card first showed, since it was last out of sight
        self._last: dict[Card | None, float] = {}

    def weigh(self, view: View, now: float) -> dict[Card | None, float]:
        """The weight of each card that shows. None stands for a waste that does not."""
        self._spans = {card: span for card, span in self._spans.items() if now - span[2] <= _DROPOUT_S}
        weights = {}
        for pile, card in _places(view.layout) if view.layout else ():
            was_in, since, _ = self._spans.get(card, (None, now, now))
            since = since if was_in == pile and card not in view.moving else now
            self._spans[card] = pile, since, now
            if card not in self._last or now - self._last[card] > _ORIGIN_S:
                self.origins[card] = pile
            self._last[card] = now
            by_age = next((weight for weight, seconds in _SECONDS.items() if now - since >= seconds), GLIMPSED)
            weight, confidence = LONG if view.time is None else by_age, view.confidence.get(card, 1) if card else 1
            weights[card] = weight if confidence >= _CLEAR else weight / 2 if confidence >= _LEGIBLE else weight / 4
        return weights

    def since(self, card: Card | None, now: float) -> float:
        """When a card came to rest where it is."""
        return self._spans[card][1] if card in self._spans else now


def _places(layout: Layout) -> Iterator[tuple[int, Card | None]]:
    piles = [*((index, column.up) for index, column in enumerate(layout.columns)), (HOME, layout.foundations)]
    for pile, faces in [*piles, (WASTE, layout.waste[-1:])]:
        yield from ((pile, face) for face in faces if isinstance(face, Card))
    if not layout.waste:
        yield WASTE, None
