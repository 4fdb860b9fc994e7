"""How firmly a view shows each card. Every card is judged on its own, since a hand often rests over another pile."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass, field
from math import inf

from cardsight.engine.cards import Card
from cardsight.engine.layout import ColumnView, Layout
from cardsight.engine.moves import HOME, WASTE
from cardsight.engine.position import COLUMNS

# A card's weight is the cost of holding that it was misread or in mid-air. One move costs 1.
GLIMPSED, STEADY, LONG, LASTING = 0.3, 4.0, 8.0, 12.0
CLEAR, LEGIBLE = 0.9, 0.7  # the reader's confidence; below each, a card's weight is halved
_SECONDS = {LASTING: 4.0, LONG: 0.95, STEADY: 0.12}
_DROPOUT_S = 0.45  # a card may go unread for this long and keep its age
_ORIGIN_S = 3.0  # and for this long and keep its origin
_CARRY_S = 0.3  # no hand moves a card from pile to pile in less
_LONGEST_STEP_S = 1.0  # of time from one view to the next, and all that lies between two photos
_NO_CARDS = Layout((ColumnView(),) * COLUMNS)


@dataclass(frozen=True)
class View:
    """One reading of the table."""

    layout: Layout | None
    time: float | None = None  # seconds; None for a photo, which is believed at once
    confidence: Mapping[Card, float] = field(default_factory=dict)  # 1 for a card that is not listed
    moving: Set[Card] = frozenset()  # not where the reading before had them
    covered: Set[int] = frozenset()  # piles that may hide more than they show
    sure: bool = True


@dataclass(frozen=True)
class Look:
    """A view, with what the ones before it add. As a key, None stands for a waste that does not show."""

    view: View
    now: float = 0.0  # the source's seconds, without its jumps
    elapsed: float = 0.0  # since the last look
    weights: Mapping[Card | None, float] = field(default_factory=dict)
    ages: Mapping[Card | None, float] = field(default_factory=dict)  # seconds at rest
    origins: Mapping[Card | None, int] = field(default_factory=dict)  # the pile in which each first showed
    still: float = 0.0  # seconds since any pile's exposed card changed
    sure: bool = False  # whether a reading in that time had no doubts
    real_time: bool = False  # cards take time to travel, as they do not in a time-lapse

    @property
    def layout(self) -> Layout:
        return self.view.layout or _NO_CARDS

    @property
    def photo(self) -> bool:
        return self.view.time is None


@dataclass(frozen=True, slots=True)
class _Stay:
    pile: int
    since: float
    last: float
    origin: int


class Settler:
    def __init__(self) -> None:
        self.look = Look(View(None))
        self._stays: dict[Card | None, _Stay] = {}
        self._rests: dict[Card, _Stay] = {}  # each card's last steady one
        self._carried = 0.65  # the share of recent moves that took time

    def see(self, view: View) -> Look:
        last, photo = self.look, view.time is None
        elapsed = _LONGEST_STEP_S if view.time is None else view.time - (last.view.time or 0)
        elapsed = min(_LONGEST_STEP_S, max(0.0, elapsed))
        now, weights, ages, origins = last.now + elapsed, {}, {}, {}
        for pile, card in _places(view.layout) if view.layout else ():
            old = self._stays.get(card) or _Stay(pile, now, -inf, pile)
            rests = old.pile == pile and card not in view.moving and now - old.last <= _DROPOUT_S
            origins[card] = old.origin if now - old.last <= _ORIGIN_S else pile
            self._stays[card] = stay = _Stay(pile, old.since if rests else now, now, origins[card])
            ages[card] = age = 0 if photo else now - stay.since
            weight = LONG if photo else next((w for w, seconds in _SECONDS.items() if age >= seconds), GLIMPSED)
            if card and weight > GLIMPSED and not photo:
                self._time_the_move(card, stay)
            confidence = view.confidence.get(card, 1) if card else 1
            weights[card] = weight / (1 if confidence >= CLEAR else 2 if confidence >= LEGIBLE else 4)
        same = not photo and _gist(view.layout) == _gist(last.view.layout)
        still = inf if photo else last.still + elapsed if same else 0
        sure = view.sure or (same and last.sure)
        self.look = Look(view, now, elapsed, weights, ages, origins, still, sure, not photo and self._carried > 0.6)
        return self.look

    def _time_the_move(self, card: Card, stay: _Stay) -> None:
        before, self._rests[card] = self._rests.get(card, stay), stay
        if before.pile != stay.pile:
            self._carried += ((stay.since - before.last > _CARRY_S) - self._carried) / 6


def _places(layout: Layout) -> Iterator[tuple[int, Card | None]]:
    piles = [*((index, column.up) for index, column in enumerate(layout.columns)), (HOME, layout.foundations)]
    for pile, faces in [*piles, (WASTE, layout.waste[-1:])]:
        yield from ((pile, face) for face in faces if isinstance(face, Card))
    if not layout.waste:
        yield WASTE, None


def _gist(layout: Layout | None) -> object:
    """Face-down counts and buried cards flicker, and no move is told by them alone."""
    return layout and (tuple(c.up[-1:] for c in layout.columns), layout.waste[-1:], frozenset(layout.foundations))
