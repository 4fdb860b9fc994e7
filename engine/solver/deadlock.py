"""Proves a state lost without searching it, by failing to win an easier game.

In the easier game nothing is ever given up. A card that was face up once stays a landing place, even after it goes
home, and a card that is put on another does not keep that one from going home. Only two things bind: a card that is
already covered stays so until its rider can go home, and twins cannot share one landing place. So whatever can ever
move is found by growing a few sets until they stop, once for each way to settle the twins' claims.
"""

from __future__ import annotations

from cardsight.engine.solver.jit import Array, Record, count, inner, lowest
from cardsight.engine.solver.state import (
    KINGS,
    TABLE,
    either,
    predecessors,
    regrouped,
    stock_index,
    twins,
    wanted,
    within_reach,
)

MAX_CLAIMS = 24  # ways to settle the claims that are tried before giving up
_SECOND_TWINS = 0xAAAAAAAAAAAAA


@inner
def _grow(layout: Record, state: Record, near: int, holders: int) -> tuple[int, int]:
    """The cards that can go home, and those that a twin's claim shuts out. `holders` get their landing place first."""
    riders = state.up & ~state.roots
    seen, home, placed, free = state.up, state.home, riders, near
    leaving, entering, removed = state.dealt, count(state.roots) < 7, 0
    holders |= riders
    while True:
        stuck = (riders & ~home) << 4
        covered = (either(stuck) & ~(seen & twins(seen))) | (stuck & twins(stuck))
        rising = wanted(home) & (free | seen & ~covered)
        home |= rising
        movers = seen | free
        if layout.pull_backs:
            movers |= state.home & ~predecessors(state.home & ~seen)
        one, two = either(seen) >> 4, (seen & twins(seen)) >> 4
        claims = movers & one & ~placed
        landing = claims & (two | ~twins(holders & ~home))
        landing &= two | ~(twins(landing) & _SECOND_TWINS)
        holders |= landing & ~either(holders)
        if entering:
            landing |= movers & KINGS & ~placed
        if not rising | landing:
            return home, claims
        placed |= landing
        seen |= landing
        gone = (rising | landing) & leaving
        leaving ^= gone
        entering |= (rising & KINGS) != 0
        while gone:
            card = lowest(gone)
            gone &= gone - 1
            beneath = layout.card[layout.place[card] - 1]
            if beneath == TABLE:
                entering |= card < 48
            else:
                seen |= 1 << beneath
        played = (rising | landing) & state.reserve
        if played and free != state.reserve:
            while played:
                removed |= 1 << stock_index(state, layout.place[lowest(played)])
                played &= played - 1
            reach, cards = regrouped(layout, state, removed), state.reserve & ~free
            while cards:
                card = lowest(cards)
                cards &= cards - 1
                free |= (reach >> stock_index(state, layout.place[card]) & 1) << card


@inner
def falls_short(layout: Record, state: Record, enough: int, claims: Array) -> bool:
    """Whether it is proved that `enough` cards cannot get home. `claims` is scratch space."""
    if layout.any_card:
        return False
    near = within_reach(layout, state, state.reserve)
    settled = either(state.up & ~state.roots)
    claims[0], waiting, tried = 0, 1, 0
    while waiting:
        waiting -= 1
        holders = claims[waiting]
        home, shut_out = _grow(layout, state, near, holders)
        shut_out &= ~settled & ~either(holders)
        tried += count(shut_out)
        if count(home) >= enough or tried >= MAX_CLAIMS:
            return False
        while shut_out:
            card = shut_out & -shut_out
            shut_out ^= card
            claims[waiting] = holders | card
            holders |= twins(card)
            waiting += 1
    return True
