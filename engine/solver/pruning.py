"""The moves that a search may leave out, each with the reason and the variants for which it holds.

Every rule looks at the state alone, never at the path to it, so all are sound beside a table of states met.
"""

from __future__ import annotations

from cardsight.engine.solver.jit import Record, inner
from cardsight.engine.solver.state import (
    ALL,
    UNLIMITED,
    either,
    exposed,
    legal_moves,
    other_colour,
    predecessors,
    successors,
    twins,
    wanted,
)


@inner
def safe(home: int) -> int:
    """Of the cards that are home or wanted, those that no other card needs as a landing place (Blake and Gent).

    The other colour is home to two ranks below, and the same colour to three: whatever could be put on such a card
    can go home instead, and so can whatever could be put on that. It holds in every variant, for column cards.
    """
    both = home & twins(home)
    return other_colour((both << 8 | 0xFF) & (both << 12 | 0xFFF) & ALL)


@inner
def sensible_moves(layout: Record, state: Record) -> tuple[int, int, int]:
    """A safe column card goes home before all else, and so no safe card is put in a column. For every variant."""
    to_home, to_card, to_empty = legal_moves(layout, state)
    harmless = safe(state.home) & (state.home | wanted(state.home))
    forced = to_home & harmless & state.up
    if forced:
        return forced & -forced, 0, 0
    needless = harmless & ~state.up
    return to_home, to_card & ~needless, to_empty & ~needless


@inner
def worth_placing(state: Record, idle: int, going_home: int) -> int:
    """Those of the `idle` cards that are worth putting in a column now.

    An idle card loses nothing by waiting where it is: one on a foundation, or in a stock whose order does not matter.
    Any line can be reordered so that it enters a column only when a move lacks a landing place of its kind, be that
    a move of a card that is not idle, a slide off a covered twin that is `going_home`, or a move that serves those.
    """
    covered = ~exposed(state)
    movers = (state.roots | state.reserve) & ~idle
    useful, more = 0, either(going_home) & covered & idle
    while True:
        useful |= more
        more = (either(movers | useful) << 4 & covered | successors(useful & state.home) & state.home) & idle & ~useful
        if not more:
            return useful


@inner
def needed_moves(layout: Record, state: Record) -> tuple[int, int, int]:
    """As few moves as still keep a best line, however many turns of the stock that line then takes."""
    to_home, to_card, to_empty = sensible_moves(layout, state)
    rising, idle = wanted(state.home), state.home
    # Only in draw 1 with unlimited passes is every stock card always within reach, whichever others are played.
    if layout.draw == 1 and state.recycles == UNLIMITED:
        forced = to_home & safe(state.home)
        if forced:
            return forced & -forced, 0, 0
        idle |= state.reserve
        while successors(rising & state.reserve) & ~rising:
            rising |= successors(rising & state.reserve)
        # To win, a stock card need not go home until it is safe or clears the way for a column card.
        if not layout.vegas:
            leading = rising & state.up
            while predecessors(leading) & state.reserve & ~leading:
                leading |= predecessors(leading) & state.reserve
            to_home &= leading
    if (to_card | to_empty) & idle:
        keep = ~idle | worth_placing(state, idle, rising & state.up)
        return to_home, to_card & keep, to_empty & keep
    return to_home, to_card, to_empty
