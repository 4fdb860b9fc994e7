"""Turns what the player says about the table into events."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import count, islice

from cardsight.engine.cards import Card, Slot, Unseen
from cardsight.engine.errors import ImpossiblePositionError
from cardsight.engine.events import Corrected, Misread, Seen
from cardsight.engine.position import Column, Guess, Position


def renamed(pile: int, slot: Slot, card: Card) -> Misread | Seen:
    """A face-up card is really `card`. An unseen `slot` must be the pile's exposed one."""
    return Misread(slot, card) if isinstance(slot, Card) else Seen(pile, (card,))


def recounted(position: Position, downs: Sequence[int], stock: int) -> Corrected:
    """The face-down cards of each column and the stock number these; the waste holds the rest."""
    fresh = (Unseen(number) for number in count(1000))  # `Game` numbers them anew

    def pile(old: tuple[Slot, ...], size: int) -> tuple[Slot, ...]:
        return old if len(old) == size else tuple(islice(fresh, size))

    reserve = position.waste + position.stock
    waste = len(reserve) + position.face_down - sum(downs) - stock
    if waste < 0:
        raise ImpossiblePositionError(f"These counts need {52 - waste} cards, and a deck has 52.")
    if waste + stock != len(reserve):  # the order is lost, but the playable card is still in view
        playable = position.waste[-1:] if waste else ()
        reserve = (*islice(fresh, waste - len(playable)), *playable, *islice(fresh, stock))
    elif Guess.STOCK in position.guessed and waste >= len(position.waste):  # cards taken for stock lie under the waste
        under = waste - len(position.waste)
        reserve = (*position.stock[:under], *position.waste, *position.stock[under:])
    columns = tuple(Column(pile(old.down, size), old.up) for old, size in zip(position.columns, downs, strict=True))
    guessed = position.guessed - {Guess.DOWN, Guess.STOCK}
    return Corrected(replace(position, columns=columns, waste=reserve[:waste], stock=reserve[waste:], guessed=guessed))
