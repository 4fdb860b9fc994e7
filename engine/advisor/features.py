"""What the value network is told about a state: a list of rows of its first layer.

No row names a suit, so the eight ways to relabel the suits need not be learnt. Each row describes one card, or one
pair of twins, beside the cards on which it depends. Changing anything here calls for new weights.
"""

from __future__ import annotations

import numpy as np

from cardsight.engine.solver.jit import Array, Record, count, inner, int64, lowest
from cardsight.engine.solver.state import (
    ALL,
    FIRST_COLUMN,
    KINGS,
    UNLIMITED,
    either,
    empty_columns,
    exposed,
    predecessors,
    regrouped,
    successors,
    suit_of,
    turns_to,
    unknown_cards,
    wanted,
)

MAX_ROWS = 336  # two for each pair of twins, two a card, one more a root or suit, six more a stock card, the totals

# Where a card is. A stock card is NEAR if turning reaches it, LATER if other plays can bring it within reach.
_HOME, _HIDDEN, _LOOSE, _FLOOR, _SHALLOW, _DEEP, _NEAR, _LATER, _STUCK = range(9)
_COARSE = np.array([0, 1, 2, 3, 3, 3, 4, 4, 5])


def _pair_numbers(kinds: Array) -> Array:
    """A number for each unordered pair of kinds."""
    high, low = np.maximum.outer(kinds, kinds), np.minimum.outer(kinds, kinds)
    return (high * (high + 1) // 2 + low).ravel()


_FINE_PAIR, _COARSE_PAIR = _pair_numbers(np.arange(9)), _pair_numbers(_COARSE)  # 45 and 21 values
_SUITS = np.array([sum(1 << (4 * rank + (suit ^ rank % 2 * 2)) for rank in range(13)) for suit in range(4)])

# The first row of each family. The factors are the ranges of what `describe` tells apart.
_RANKED = 0
_PAIRED = _RANKED + 13 * 21 * 21
_CLIMB = _PAIRED + 45 * 45 * 2
_SUITED = _CLIMB + 8 * 6 * 4 * 21
_NEEDED = _SUITED + 13 * 8 * 9 * 4
_ROOT = _NEEDED + 3 * 8 * 8 * 8
_PLACE = _ROOT + 7 * 13 * 4 * 4
_SHIFT = _PLACE + 25 * 3 * 5 * 4
_PLAY = _SHIFT + 3 * 4 * 5 * 5 * 5 * 2
_ORDER = _PLAY + 13 * 3 * 4 * 4 * 3
_BURIED = _ORDER + 3 * 7 * 7 * 7 * 2
_PASS = _BURIED + 4 * 6 * 4 * 4 * 3 * 3
_TOTAL = _PASS + 4 * 2 * 9 * 5 * 3
ROWS = _TOTAL + 16 * 22 * 25

SCRATCH = np.dtype(
    [
        ("rows", np.int32, MAX_ROWS),
        ("kind", np.int8, 56),  # by card
        ("index", np.int8, 56),  # by card: its place through waste and stock, from 1; 0 for other cards
        ("card", np.int8, 32),  # by index
        ("ease", np.int8, 32),  # by index
    ],
    align=True,
)


@inner
def _grow(state: Record, entering: int, landing: int, rising: int, played: int) -> tuple[int, int]:
    """What could land and go home once the given stock cards are played too, if no place were ever used up."""
    landing |= either(played & landing) >> 4
    for _ in range(3):
        rising |= successors(rising & (played | state.up))
    if state.floor & (landing | rising) & ~KINGS:
        landing |= entering
    return landing, rising


@inner
def _reach(
    layout: Record, state: Record, scratch: Record, near: int, entering: int, landing: int, rising: int
) -> tuple[int, int, int, int]:
    """The stock indices that plays can bring within reach, those that can be played, and what then lands and rises."""
    reach, played, removed = near, 0, 0
    while True:
        before = (reach, landing, rising)
        cards = state.reserve & (landing | rising) & ~played
        while cards:
            card = lowest(cards)
            cards &= cards - 1
            if reach >> scratch.index[card] & 1:
                played |= 1 << card
                removed |= 1 << scratch.index[card]
        reach |= regrouped(layout, state, removed)
        landing, rising = _grow(state, entering, landing, rising, played)
        if before == (reach, landing, rising):
            return reach, removed, landing, rising


@inner
def _level(card: int, now: int, soon: int, free: int) -> int:
    """0: now. 1: after other plays. 2: if the stock's order were no obstacle. 3: only with a hidden card."""
    return 3 - (now >> card & 1) - (soon >> card & 1) - (free >> card & 1)


@inner
def _relative(scratch: Record, index: int, other: int) -> int:
    """Whether another card is in the stock, before or after this index, and its place in its group of three."""
    there = scratch.index[other]
    return 0 if there == 0 else int(1 + there % 3 + 3 * (there > index))


@inner
def _climb(state: Record, card: int) -> int:
    """How many cards must go home before this one, up to 5."""
    return min(count(_SUITS[suit_of(card)] & ((1 << card) - 1) & ~state.home), 5)


@inner
def _cover(layout: Record, state: Record, scratch: Record, index: int) -> int:
    """Of the cards on a stock card when its turn comes: how many, how many are hard to play, and one more trait.

    That is whether one of them waits for it or, if none does, whether few cards can be played to regroup the stock.
    """
    size, card = count(state.stock), int64(scratch.card[index])
    if index > state.waste and state.recycles != UNLIMITED:
        last = index + (state.waste - index) % layout.draw
    else:
        last = index + -index % layout.draw if state.recycles else state.waste
    last, hard, waiting, easy = min(last, size), 0, False, 0
    for other in range(index + 1, last + 1):
        hard += scratch.ease[other] >= 3
        above = scratch.card[other]
        waiting |= above > card and suit_of(int64(above)) == suit_of(card)
    if state.recycles:
        for other in range(1, min(index, 10)):
            easy += scratch.ease[other] < 3
    return (min(last - index, 3) * 4 + min(hard, 3)) * 3 + (2 if waiting else easy < 2)


@inner
def describe(layout: Record, state: Record, scratch: Record) -> int:
    """Fill `scratch.rows`, and return how many there are."""
    rows, kind, unknown = scratch.rows, scratch.kind, unknown_cards(state)
    hidden = ALL & ~(state.up | state.home | state.reserve)
    free = exposed(state)
    turning = state.blank >= FIRST_COLUMN
    empties = empty_columns(state) - turning
    entering = ALL if layout.any_card else KINGS
    landing, rising = free >> 4 | (entering if empties else 0), wanted(state.home)

    for card in range(56):
        kind[card] = (hidden >> card & 1) * _HIDDEN + (state.up >> card & 1) * _LOOSE
        scratch.index[card] = 0
    size, near, blind, places = 0, 0, 0, state.stock
    while places:
        card = layout.card[lowest(places)]
        places &= places - 1
        size += 1
        scratch.card[size] = card
        near |= int(turns_to(layout, state, size) >= 0) << size
        if card >= 0:
            scratch.index[card] = size
        else:
            blind |= 1 << size
    reach, removed, soon_landing, soon_rising = _reach(layout, state, scratch, near, entering, landing, rising)
    free_landing, free_rising, before = soon_landing, soon_rising, 0
    while before != free_landing + free_rising:
        before = free_landing + free_rising
        free_landing, free_rising = _grow(state, entering, free_landing, free_rising, state.reserve)

    n, down, tallest, movable, soon_movable = 0, 0, 0, 0, 0
    cards = state.roots
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        depth = 0 if state.floor >> card & 1 else (layout.place[card] & 7) - 1
        kind[card] = _FLOOR if depth == 0 else _SHALLOW if depth < 3 else _DEEP
        lands = _level(card, landing, soon_landing, free_landing)
        rises = _level(card, rising & free, soon_rising, free_rising)
        rows[n] = _ROOT + ((depth * 13 + (card >> 2)) * 4 + lands) * 4 + rises
        n += 1
        down, tallest = down + depth, max(tallest, depth)
        movable += depth > 0 and min(lands, rises) == 0
        soon_movable += depth > 0 and min(lands, rises) <= 1

    scratch.ease[0] = scratch.ease[size + 1] = 4
    for index in range(1, size + 1):
        card = int64(scratch.card[index])
        scratch.ease[index] = 4
        if card >= 0:
            kind[card] = _STUCK - (reach >> index & 1) - (near >> index & 1)
            scratch.ease[index] = _level(card, landing | rising, soon_landing | soon_rising, free_landing | free_rising)
    passes = 3 if state.recycles == UNLIMITED else min(state.recycles, 2)
    for index in range(1, size + 1):
        card, ease, third = int64(scratch.card[index]), scratch.ease[index], index % 3
        far = 2 - (reach >> index & 1) - (near >> index & 1)
        if passes < 3 or layout.draw == 1:
            gap = index - state.waste
            distance = min(abs(gap), 3 + abs(gap) // 4, 8)
            rows[n] = _PASS + (((passes * 2 + (gap > 0)) * 9 + distance) * 5 + ease) * 3 + far
            n += 1
        if layout.draw == 3 or passes < 3:
            shifts = min(count(removed & ((1 << index) - 1)), 3)
            rows[n] = _PLACE + ((index * 3 + far) * 5 + ease) * 4 + min(size - index, 3)
            neighbours = (scratch.ease[index - 1] * 5 + scratch.ease[index + 1]) * 2 + (index > state.waste)
            rows[n + 1] = _SHIFT + ((third * 4 + shifts) * 5 + ease) * 50 + neighbours
            n += 2
            if card >= 0:
                below = _relative(scratch, index, (card - 4) ^ 2) if card >= 4 else 0
                first, second = _relative(scratch, index, card + 4), _relative(scratch, index, (card + 4) ^ 1)
                parents = min(first, second) * 7 + max(first, second)
                rows[n] = _ORDER + ((third * 7 + below) * 49 + parents) * 2 + (far == 0)
                n += 1
        if card >= 0:
            lands = _level(card, landing, soon_landing, free_landing)
            rises = _level(card, rising, soon_rising, free_rising)
            rows[n] = _PLAY + ((((card >> 2) * 3 + third * (layout.draw == 3)) * 4 + lands) * 4 + rises) * 3 + far
            n += 1
            if far:
                rows[n] = (
                    _BURIED
                    + ((passes * 6 + _climb(state, card)) * 48 + _cover(layout, state, scratch, index)) * 3
                    + min(lands, 2)
                )
                n += 1

    # For Kings, the empty columns stand in for the parents.
    kind[52] = kind[54] = _LOOSE if empties else _FLOOR if state.floor & ~KINGS else _HIDDEN
    kind[53] = kind[55] = _LOOSE if empties > 1 else _HOME if count(state.floor & KINGS) > 1 else _HIDDEN
    for card in range(0, 52, 2):
        own, parents = kind[card] * 9 + kind[card + 1], kind[card + 4] * 9 + kind[card + 5]
        if own:
            rows[n] = _RANKED + ((card >> 2) * 21 + _COARSE_PAIR[own]) * 21 + _COARSE_PAIR[parents]
            rows[n + 1] = _PAIRED + (_FINE_PAIR[own] * 45 + _FINE_PAIR[parents]) * 2 + (landing >> card & 1)
            n += 2
    cards = ALL & ~state.home
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        lower = _SUITS[suit_of(card)] & ((1 << card) - 1)
        missing, own = min(count(lower & hidden), 3), kind[card] - 1
        below = kind[(card - 4) ^ 2] if card >= 4 else _HOME
        rows[n] = _SUITED + (((card >> 2) * 8 + own) * 9 + below) * 4 + missing
        rows[n + 1] = (
            _CLIMB
            + ((own * 6 + _climb(state, card)) * 4 + missing) * 21
            + _COARSE_PAIR[kind[card + 4] * 9 + kind[(card + 4) ^ 1]]
        )
        n += 2

    cards = wanted(state.home) & ((1 << 44) - 1)
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        rows[n] = (
            _NEEDED + ((min(card >> 3, 2) * 8 + kind[card] - 1) * 8 + kind[(card + 4) ^ 2] - 1) * 8 + kind[card + 8] - 1
        )
        n += 1

    # Hidden cards that would find a place at once, and those that would give one to a root.
    welcome = count(unknown & (soon_landing | soon_rising))
    useful = count(unknown & (either(state.roots & ~state.floor) << 4 | predecessors(state.roots & ~state.floor)))
    beneath = (state.blank & 7) if turning else 0
    variant = layout.any_card + 2 * layout.pull_backs + 4 * layout.vegas + 8 * (layout.squared and blind != 0)
    stage = min(down + beneath, 21)
    totals = (
        size,
        count(removed),
        movable * 5 + min(soon_movable, 4) if movable < 5 else 24,
        empties * 3 + min(count(state.floor & ~KINGS), 2),
        count(state.home) // 2,
        beneath,
        welcome,
        useful,
        tallest,
        count(blind),
        variant,
        passes * 6 + min((size - state.waste + 3) // 4, 5),
        count(near & removed) * 3 + state.waste % 3,
        count(~reach & ~blind & ((2 << size) - 2)),
        count(soon_rising & (state.up | state.reserve)),
        count(blind) * 24 // max(count(unknown), 1),
    )
    for which in range(len(totals)):
        rows[n + which] = _TOTAL + (which * 22 + stage) * 25 + min(totals[which], 24)
    return n + len(totals)
