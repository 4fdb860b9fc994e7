"""The compact form of the rules, on which the solver and the advisor search. The idea is lonelybot's.

Columns are not stored. Two tables with the same face-up cards differ only in which twin (same rank and colour)
carries which run, and one legal move turns one into the other. So a state is a few sets of cards, each a 52-bit mask,
and the only moves between columns are those of a *root*: a face-up card that lies on no other face-up card.
Turning the stock is no move either: a waste card is played from wherever turning can reach.

A card's bit is `4 * rank + 2 * (colour ^ rank % 2) + twin`, ranks from 0. Twins are neighbours, and the two cards on
which a card fits lie exactly four bits higher.
"""

from __future__ import annotations

import numpy as np

from cardsight.engine.solver.jit import Record, count, inner, int64, lowest

ALL = (1 << 52) - 1
ACES, KINGS = 0xF, 0xF << 48
_FIRST_TWINS, _FIRST_PAIRS = 0x5555555555555, 0x3333333333333
_THIRDS = 0o11111111

# Places: 0 to 23 are waste and stock, in order. Then each column has eight, of which the first holds TABLE.
PLACES, FIRST_COLUMN = 88, 32
UNKNOWN, TABLE = -1, -2
UNLIMITED = 31  # recycles; a pass is of no use unless it plays one of the 24 stock cards, so no limit above 24 binds

# A move is a card's bit index plus one of these.
TO_HOME, TO_CARD, TO_EMPTY = 0, 64, 128

# What does not change during a search.
LAYOUT = np.dtype(
    [
        ("card", np.int8, PLACES),  # by place
        ("place", np.int8, 56),  # by card, where it lay when the layout was made
        ("weight", np.int64, PLACES),  # what the key loses when the card in that place leaves it
        ("home_weight", np.int64, 4),  # what the key gains when a card goes home, by `suit_of`
        ("waste_weight", np.int64),
        ("unknown_stock", np.int64),  # places
        ("draw", np.int64),
        ("any_card", np.bool_),  # an empty column takes any card
        ("pull_backs", np.bool_),
        ("vegas", np.bool_),  # the aim is the most cards home
        ("squared", np.bool_),  # a draw shows only its playable card
        ("patient", np.bool_),  # the advisor looks through an unlimited stock before it commits
    ],
    align=True,
)
STATE = np.dtype(
    [
        ("up", np.int64),  # face up in the columns
        ("roots", np.int64),
        ("floor", np.int64),  # the roots that lie on the table
        ("dealt", np.int64),  # known column cards that are still in their place, face up or down
        ("home", np.int64),
        ("reserve", np.int64),  # known cards in stock and waste
        ("stock", np.int64),  # the places in stock and waste that still hold a card
        ("key", np.int64),  # the foundations, the filled places and nothing else, in mixed radix
        ("waste", np.int16),  # how many cards are in the waste
        ("recycles", np.int16),  # how many are left
        ("blank", np.int16),  # the place of an unknown card that has just come into view, or -1
    ],
    align=True,
)


@inner
def copy_state(source: Record, target: Record) -> None:
    target.up, target.roots, target.floor, target.dealt = source.up, source.roots, source.floor, source.dealt
    target.home, target.reserve, target.stock, target.key = source.home, source.reserve, source.stock, source.key
    target.waste, target.recycles, target.blank = source.waste, source.recycles, source.blank


@inner
def twins(cards: int) -> int:
    return (cards & _FIRST_TWINS) << 1 | (cards >> 1) & _FIRST_TWINS


@inner
def either(cards: int) -> int:
    """The cards and their twins."""
    return cards | twins(cards)


@inner
def other_colour(cards: int) -> int:
    return (cards & _FIRST_PAIRS) << 2 | (cards >> 2) & _FIRST_PAIRS


@inner
def successors(cards: int) -> int:
    """The next higher card of each one's suit."""
    return other_colour(cards) << 4 & ALL


@inner
def predecessors(cards: int) -> int:
    return other_colour(cards) >> 4


@inner
def suit_of(card: int) -> int:
    """0 to 3; not the order of `SUITS`."""
    return (card ^ (card >> 1 & 2)) & 3


@inner
def unknown_cards(state: Record) -> int:
    return int(ALL & ~(state.up | state.dealt | state.home | state.reserve))


@inner
def wanted(home: int) -> int:
    """The cards that the foundations take next."""
    return (successors(home) | ACES) & ~home


@inner
def exposed(state: Record) -> int:
    """Both twins wherever more of them are face up than cards lie on them."""
    riders = (state.up & ~state.roots) << 4
    odd = state.up ^ riders
    return int(either(state.up) & (~either(riders) | (odd ^ twins(odd))))


@inner
def empty_columns(state: Record) -> int:
    return 7 - count(state.roots)


@inner
def stock_index(state: Record, place: int) -> int:
    """Counting from 1, through the waste and on through the stock."""
    return count(state.stock & ((2 << place) - 1))


@inner
def is_ahead(layout: Record, state: Record, index: int) -> bool:
    """Whether drawing alone makes this card playable."""
    gap = index - state.waste
    return bool(gap >= 0 and (layout.draw == 1 or gap % 3 == 0 or index == count(state.stock)))


@inner
def turns_to(layout: Record, state: Record, index: int) -> int:
    """The draws and the recycle that make this card playable; -1 if none do."""
    if layout.draw == 1:
        if index >= state.waste:
            return int(index - state.waste)
        return int(count(state.stock) - state.waste + 1 + index) if state.recycles else -1
    if is_ahead(layout, state, index):
        return int((index - state.waste + 2) // 3)
    if state.recycles and index % 3 == 0:
        return int((count(state.stock) - state.waste + 2) // 3 + 1 + index // 3)
    return -1


@inner
def within_reach(layout: Record, state: Record, cards: int) -> int:
    """Those of the given stock cards that turning can make playable."""
    if layout.draw == 1 and state.recycles:
        return cards
    found = 0
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        index = stock_index(state, layout.place[card])
        if is_ahead(layout, state, index) or (state.recycles and index % 3 == 0):
            found |= 1 << card
    return found


@inner
def regrouped(layout: Record, state: Record, removed: int) -> int:
    """The stock indices, as a mask, that may come within reach when some of the cards at these indices are played.

    A play uncovers the card beneath it, and on later passes moves every later card one place within its group of three.
    """
    reach = removed >> 1
    if layout.draw == 3 and state.recycles:
        second = removed & (removed - 1)
        reach |= _THIRDS << 1 & -(removed & -removed) | _THIRDS << 2 & -(second & -second)
    return reach


@inner
def legal_moves(layout: Record, state: Record) -> tuple[int, int, int]:
    """The cards that may go home, onto a card and into an empty column."""
    free, next_home = exposed(state), wanted(state.home)
    landing = free >> 4
    entering = (ALL if layout.any_card else KINGS) if empty_columns(state) else 0
    arriving = within_reach(layout, state, state.reserve & (next_home | landing | entering))
    to_home = (state.up & free | arriving) & next_home
    if layout.pull_backs:
        arriving |= state.home & ~predecessors(state.home)
    return to_home, (state.roots | arriving) & landing, (state.up & ~state.floor | arriving) & entering


@inner
def effort_of(layout: Record, state: Record, move: int) -> int:
    """The real moves that a legal move takes: itself, and the turns of the stock before it."""
    card = move & 63
    return 1 + turns_to(layout, state, stock_index(state, layout.place[card])) if state.reserve >> card & 1 else 1


@inner
def turn_to(layout: Record, state: Record, index: int) -> None:
    """Turn the stock until this card is playable."""
    if state.recycles != UNLIMITED and not is_ahead(layout, state, index):
        state.recycles -= 1
    state.waste = index


@inner
def turn_up(layout: Record, state: Record, place: int) -> None:
    bit = 1 << layout.card[place]
    state.up |= bit
    state.roots |= bit
    if layout.card[place - 1] == TABLE:
        state.floor |= bit


@inner
def play(layout: Record, before: Record, state: Record, move: int) -> None:
    """Set `state` to what follows `before` and the move."""
    copy_state(before, state)
    card = move & 63
    bit, place = 1 << card, int64(layout.place[card])
    state.roots &= ~bit
    state.floor &= ~bit
    if state.dealt & bit:
        state.dealt ^= bit
        state.key -= layout.weight[place]
        if layout.card[place - 1] >= 0:
            turn_up(layout, state, place - 1)
        elif layout.card[place - 1] == UNKNOWN:
            state.blank = place - 1
    elif state.reserve & bit:
        turn_to(layout, state, stock_index(state, place))
        state.waste -= 1
        state.reserve ^= bit
        state.stock ^= 1 << place
        state.key -= layout.weight[place]
        if layout.unknown_stock:
            while place >= 0 and not state.stock >> place & 1:
                place -= 1
            if place >= 0 and layout.card[place] == UNKNOWN:
                state.blank = place
    elif state.home & bit:
        state.home ^= bit
        state.key -= layout.home_weight[suit_of(card)]
    if move < TO_CARD:
        state.up &= ~bit
        state.home |= bit
        state.key += layout.home_weight[suit_of(card)]
    else:
        state.up |= bit
        if move >= TO_EMPTY:
            state.roots |= bit
            state.floor |= bit


@inner
def is_aligned(layout: Record, state: Record) -> bool:
    """Whether a whole turn of an unlimited stock comes back to the same place, so that where it stands is moot."""
    return bool(
        state.recycles == UNLIMITED and (layout.draw == 1 or state.waste % 3 == 0 or state.waste == count(state.stock))
    )


@inner
def key_of(layout: Record, state: Record) -> int:
    """Positive and below 2**62. With `extra_key_of` and the recycles, it tells any two states of a layout apart."""
    return int(state.key + (0 if is_aligned(layout, state) else state.waste * layout.waste_weight))


@inner
def extra_key_of(layout: Record, state: Record) -> int:
    """Where only Kings enter empty columns, the key implies the floor."""
    return int(state.floor if layout.any_card else 0)
