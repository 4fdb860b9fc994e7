"""Turns looks at the waste into sightings, and notices play that does not suit the chosen draw."""

from __future__ import annotations

from cardsight.engine.cards import Card
from cardsight.engine.moves import WASTE, legal_moves
from cardsight.engine.position import Position
from cardsight.engine.rules import Rules
from cardsight.vision.draws import Draws
from cardsight.vision.settle import CLEAR, LASTING, LONG, STEADY, Look
from cardsight.vision.turning import BRIEF, UNWATCHED, WATCHED, Sighting

_BLIND_S = 2.0  # out of view for so long, it may have had any number of draws
_HASTY_S = 0.45
_STOCK_REMEMBERED_S = 8.0
_SUSPECT = 1.1 * BRIEF  # read steadily, but perhaps only because the playable card was lifted


class WasteWatch:
    def __init__(self, rules: Rules, now: float) -> None:
        self._rules, self._shown_at = rules, now
        self._last: object = None
        self._forgotten = 0
        self._top: tuple[tuple[Card, ...], float] = (), now  # with the time when it first showed
        self._hasty = False
        self._hidden_s = 0.0
        self._stock_shows, self._stock_shown = 0.5, False  # how usually; and whether since the playable card came

    def look_afresh(self) -> None:
        self._last = None

    def sighting(self, look: Look, position: Position, whole: bool) -> Sighting | None:
        """None if there is nothing new. Unless the table is `whole`, a heap of gathered cards may pass for a stock."""
        layout, cards = look.layout, _legible(look)
        stock = layout.stock and (whole or bool(position.stock))
        weight = look.weights.get(cards[-1] if cards else None, 0)
        watched = not look.photo and (not position.waste or look.now - self._shown_at < _BLIND_S)
        self._shown_at = look.now if cards or not position.waste else self._shown_at
        self._hidden_s += look.elapsed * (not cards or cards[-1:] != self._top[0])
        if cards[-1:] not in ((), self._top[0]):
            self._hasty = not look.photo and self._rules.draw == 3 and look.now - self._top[1] < _HASTY_S
            self._top, self._stock_shown = (cards[-1:], look.now), False
        spent = self._spent(look, position) and bool(cards) and weight >= STEADY
        if cards:
            brief = weight < LONG and (WASTE in look.view.covered or self._lay_beneath(position, cards))
            weight = max(weight, STEADY) if look.photo else max(BRIEF, min(weight, _SUSPECT) if brief else weight)
        elif layout.stock and weight >= STEADY and position.waste:
            # A hand may be over it. Only a stock that should be spent, or a long wait, makes it a recycle at once.
            gone = look.photo or weight >= LASTING or not position.stock
            weight = STEADY * (1 if gone else 0.9 if weight >= LONG else 0.4)
        elif weight >= STEADY and position.waste and not position.stock and whole and not look.photo:
            weight = BRIEF  # the stock may be in the player's hand; the next card tells
        else:
            return None
        if self._last == (cards, weight, stock, spent):
            return None
        self._last = cards, weight, stock, spent
        elsewhere = not look.weights.keys().isdisjoint(position.waste[-1:])
        in_hand = weight < LONG or elsewhere or WASTE in look.view.covered or self._playable(position)
        return Sighting(
            cards,
            weight,
            WATCHED if watched else UNWATCHED,
            stock,
            in_hand=in_hand,
            hasty=self._hasty and bool(cards),
            spent=spent,
            hidden_s=self._hidden_s if look.real_time else None,
        )

    def note(self, look: Look, draws: Draws) -> str:
        """What the player should know; empty if nothing."""
        forgotten, self._forgotten = self._forgotten, draws.forgotten
        if draws.talon.step > self._rules.draw:
            return "Three cards seem to be drawn at a time. Is the draw really 1?"
        if draws.talon.step < self._rules.draw:
            return "Cards seem to be drawn one at a time. Is the draw really 3?"
        if draws.forgotten > forgotten:
            return "The stock is not in the order seen before, so that order is forgotten."
        if not look.layout.waste and look.now - self._shown_at > 2 * _BLIND_S:
            return "The waste is out of view, so draws cannot be counted."
        return ""

    def _spent(self, look: Look, position: Position) -> bool:
        """A stock that is out of view may be in the player's hand, unless it has hardly ever been."""
        self._stock_shown |= look.layout.stock
        if position.stock:
            self._stock_shows += (look.layout.stock - self._stock_shows) * min(look.elapsed, 0.2) / _STOCK_REMEMBERED_S
        return not self._stock_shown and not look.photo and self._stock_shows > 0.75

    def _lay_beneath(self, position: Position, cards: tuple[Card, ...]) -> bool:
        """Whether a new card may only have been uncovered by lifting the playable one, to play it."""
        if len(cards) > 1 or len(position.waste) < 2 or isinstance(position.waste[-2], Card):
            return False
        return self._playable(position) and cards[0] not in position.waste + position.stock

    def _playable(self, position: Position) -> bool:
        return any(move.card in position.waste[-1:] for move in legal_moves(position, self._rules))


def _legible(look: Look) -> tuple[Card, ...]:
    """The playable card, after up to two that show clearly beneath it and are not being carried off."""
    cards: tuple[Card, ...] = ()
    for face in look.layout.waste[:-4:-1]:
        if not isinstance(face, Card):
            break
        if cards and (look.view.confidence.get(face, 1) < CLEAR or face in look.view.moving):
            break
        cards = (face, *cards)
    return cards
