"""Shuffles that are the same on every machine: by seed, winnable, and the daily one."""

from __future__ import annotations

import datetime
import hashlib
from dataclasses import replace
from itertools import count

from cardsight.engine.cards import DECK, Card
from cardsight.engine.position import Position
from cardsight.engine.rules import Rules

# Counted in positions, not seconds, so that a slow machine picks the same deal as a fast one.
_POSITIONS = 50_000


def shuffled(seed: int | str) -> tuple[Card, ...]:
    """52 cards in dealing order. A hash orders them, since `random.shuffle` may change between Python versions."""
    return tuple(sorted(DECK, key=lambda card: hashlib.sha256(f"{seed}/{card}".encode()).digest()))


def winnable(rules: Rules, seed: int | str) -> tuple[Card, ...]:
    """The first of the seed's shuffles that the solver wins."""
    from cardsight.engine.solver.solve import Verdict, solve  # a plain shuffle needs no Numba

    rules = replace(rules, scoring="none")
    decks = (shuffled(f"{seed}/{attempt}" if attempt else seed) for attempt in count())
    return next(
        deck
        for deck in decks
        if solve(Position.deal(deck), rules, seconds=float("inf"), positions=_POSITIONS).verdict is Verdict.WIN
    )


def daily(date: datetime.date, rules: Rules) -> tuple[Card, ...]:
    """The winnable deal of the day."""
    return winnable(rules, f"daily {date.isoformat()}")
