"""The choices that a player has before the next unknown card comes into view, and what each is worth.

Nothing is random between two such sights, so a breadth-first search lists the states in which the player may stand when
the next card shows (the *leaves*), and the network values each with that card still unknown.
"""

from __future__ import annotations

import numpy as np

from cardsight.engine.advisor.features import SCRATCH, describe
from cardsight.engine.advisor.network import HOME_SHARE, MOVE_SCALE, MOVES, WIDTH, WIN, output, sum_rows
from cardsight.engine.solver.jit import Array, Record, any_bit, count, inner, kernel, lowest, scramble
from cardsight.engine.solver.pruning import safe, sensible_moves
from cardsight.engine.solver.search import FRAME, PROGRESS, advance, begin
from cardsight.engine.solver.state import (
    ALL,
    FIRST_COLUMN,
    LAYOUT,
    PLACES,
    STATE,
    TO_CARD,
    UNKNOWN,
    UNLIMITED,
    copy_state,
    either,
    is_aligned,
    play,
    predecessors,
    stock_index,
    turn_to,
    turn_up,
    turns_to,
    twins,
    unknown_cards,
)
from cardsight.engine.solver.table import enter

LOOK = 192  # plus a place: the move that turns the stock until the unknown card in that place is playable
MAX_NODES = 1 << 14
MOVE_PRICE = 0.0025  # the share of the chance of winning that is given up to save one move
_ENDGAME_POSITIONS = 512

NODE = np.dtype(
    [
        ("state", STATE),
        ("parent", np.int32),
        ("move", np.int32),
        ("effort", np.float32),  # moves from the root, with points lost counted as moves
        ("win", np.float32),
        ("home", np.float32),  # cards home at the end of the game
        ("moves", np.float32),  # from here to a win
        ("worth", np.float32),
    ],
    align=True,
)
# All that one search needs. The first group is set by the caller.
DESK = np.dtype(
    [
        ("max_leaves", np.int64),
        ("max_nodes", np.int64),
        ("move_price", np.float64),
        ("recycle_effort", np.float64),  # on top of the move itself
        ("size", np.int64),
        ("valued", np.int64),  # leaves, over all searches
        ("layout", LAYOUT),
        ("state", STATE),
        ("scratch", SCRATCH),
        ("progress", PROGRESS),
        ("hidden", np.float32, WIDTH),
    ],
    align=True,
)


def workspace() -> tuple[Array, Array, Array]:
    """Nodes, frames and a table for `choose`."""
    return np.zeros(MAX_NODES, NODE), np.zeros(256, FRAME), np.zeros(4 * MAX_NODES, np.int64)


@inner
def _worth(layout: Record, desk: Record, node: Record) -> float:
    """What the player aims at, between 0 and 1: cards home in Vegas, else a win, and in both few moves."""
    if layout.vegas:
        return float((node.home - 0.002 * node.effort) / 52)
    # The small terms keep a hopeless game purposeful.
    haste = desk.move_price * (node.effort + node.moves)
    return float(node.win * (1 - haste) + 1e-4 * node.home - 2e-6 * node.effort)


@inner
def _value(layout: Record, desk: Record, weights: Array, node: Record) -> None:
    sum_rows(weights, desk.scratch.rows, describe(layout, node.state, desk.scratch), desk.hidden)
    home = count(node.state.home)
    node.win = output(weights, desk.hidden, WIN)
    node.home = home + (52 - home) * output(weights, desk.hidden, HOME_SHARE)
    node.moves = MOVE_SCALE * output(weights, desk.hidden, MOVES)
    node.worth = _worth(layout, desk, node)


@inner
def _nearest_unknown(layout: Record, state: Record) -> tuple[int, int]:
    """The first unknown card that turning the stock would make playable: its place or -1, and the turns."""
    best, fewest, places = -1, 99, layout.unknown_stock
    while places:
        place = lowest(places)
        places &= places - 1
        turns = turns_to(layout, state, stock_index(state, place))
        if 0 <= turns < fewest:
            best, fewest = place, turns
    return best, fewest


@inner
def _options(layout: Record, nodes: Array, parent: int) -> tuple[int, int, int, int, int]:
    """The cards to try at home, on a card and in an empty column; the unknown place to look at, and the turns to it."""
    node = nodes[parent]
    state = node.state
    to_home, to_card, to_empty = sensible_moves(layout, state)
    look, horizon = _nearest_unknown(layout, state)
    if to_home & state.up & safe(state.home):
        return to_home, 0, 0, -1, horizon
    if layout.draw == 1:
        # In draw 1 nothing is regrouped, so a safe card goes home from the waste too.
        cards = to_home & safe(state.home)
        while cards:
            card = lowest(cards)
            cards &= cards - 1
            if stock_index(state, layout.place[card]) == state.waste and state.recycles == UNLIMITED:
                return 1 << card, 0, 0, -1, horizon
    # A look costs nothing but moves. Where draws show one card in three, only the first pass is worth them for sure.
    if look >= 0 and layout.patient and is_aligned(layout, state) and (not layout.squared or count(state.stock) == 24):
        return 0, 0, 0, look, horizon
    if parent:
        # A card is taken off its foundation, or off another card for an empty column, only to be used at once.
        bit, before = 1 << (node.move & 63), nodes[node.parent].state
        if before.home & bit:
            users = either(bit) >> 4 | predecessors(bit)
            return to_home & twins(bit), to_card & users, to_empty & predecessors(bit), -1, horizon
        if node.move >= TO_CARD and before.up & ~before.roots & bit:
            parents = either(bit) << 4
            return to_home & parents, to_card & either(bit) & ~bit, 0, -1, horizon
    return to_home, to_card, to_empty, look, horizon


@kernel
def choose(layout: Record, root: Record, desk: Record, weights: Array, nodes: Array, frames: Array, table: Array) -> int:
    """Fill `nodes[:desk.size]` and return the best: a leaf, or else the node in which to end the game."""
    first = nodes[0]
    copy_state(root, first.state)
    first.effort, first.parent, desk.size = 0.0, -1, 1
    if not unknown_cards(root):
        small = table[: 8 * _ENDGAME_POSITIONS]
        small[:] = 0
        begin(layout, root, desk.progress, frames, small)
        advance(layout, desk.progress, frames, small, _ENDGAME_POSITIONS)
        first.home = desk.progress.most_home
        first.win = first.home == 52
        first.moves = 52 - count(root.home) + 2 * count(root.stock)
        first.worth = _worth(layout, desk, first)
        return 0
    # Clearing a large table would cost more than most searches, so a small one is tried first.
    room = 256
    while True:
        best, complete = _spread(layout, desk, weights, nodes[: min(room, desk.max_nodes)], table[: 4 * room])
        if complete or room >= desk.max_nodes:
            return best
        room *= 8


@inner
def _spread(layout: Record, desk: Record, weights: Array, nodes: Array, table: Array) -> tuple[int, bool]:
    """The best node, and whether there was room for the search."""
    table[:] = 0
    enter(table, layout, nodes[0].state)
    size, leaves, best, last, parent = 1, 0, -1, 0, -1
    while parent + 1 < size and leaves < desk.max_leaves and size < len(nodes):
        parent += 1
        state = nodes[parent].state
        if state.blank >= 0:
            continue
        if count(state.home) > count(nodes[last].state.home):
            last = parent
        to_home, to_card, to_empty, look, horizon = _options(layout, nodes, parent)
        options = (to_home, to_card, to_empty, 1 << look if look >= 0 else 0)
        for kind in range(4):
            cards = options[kind]
            while cards and size < len(nodes):
                card = lowest(cards)
                cards &= cards - 1
                node, move, effort = nodes[size], 64 * kind + card, 1.0
                if move >= LOOK or state.reserve >> card & 1:
                    index = stock_index(state, card if move >= LOOK else layout.place[card])
                    turns = turns_to(layout, state, index)
                    if turns > horizon:
                        continue
                    recycled = turns > (count(state.stock) - state.waste + layout.draw - 1) // layout.draw
                    effort = turns + (move < LOOK) + recycled * desk.recycle_effort
                elif state.home >> card & 1:
                    effort = 2.0  # it costs points too
                if move >= LOOK:
                    copy_state(state, node.state)
                    turn_to(layout, node.state, stock_index(state, card))
                    node.state.blank = card
                else:
                    play(layout, state, node.state, move)
                    if not enter(table, layout, node.state):
                        continue
                node.parent, node.move, node.effort = parent, move, nodes[parent].effort + effort
                if node.state.blank >= 0:
                    _value(layout, desk, weights, node)
                    leaves += 1
                    if best < 0 or node.worth > nodes[best].worth:
                        best = size
                size += 1
    desk.size = size
    desk.valued += leaves
    end = nodes[last]
    end.win, end.home, end.moves = 0.0, count(end.state.home), 0.0
    end.worth = _worth(layout, desk, end)
    if best < 0 or (layout.vegas and end.home > nodes[best].home):
        best = last
    return best, size < len(nodes) or leaves >= desk.max_leaves // 2


@inner
def name_card(layout: Record, state: Record, place: int, card: int) -> None:
    """Give the unknown card in a place its face."""
    layout.card[place], layout.place[card] = card, place
    if place >= FIRST_COLUMN:
        state.dealt |= 1 << card
    else:
        state.reserve |= 1 << card
        layout.unknown_stock &= ~(1 << place)


@inner
def show(layout: Record, state: Record, card: int, drawn: bool, seed: int) -> None:
    """The blank proves to be this card. A fanned draw shows two more, chosen by the seed."""
    place = np.int64(state.blank)
    state.blank = -1
    name_card(layout, state, place, card)
    if place >= FIRST_COLUMN:
        turn_up(layout, state, place)
    elif drawn and layout.draw == 3 and not layout.squared:
        index = stock_index(state, place)
        for other in range(place):
            if layout.unknown_stock >> other & 1 and stock_index(state, other) >= index - 2:
                seed = scramble(seed)
                name_card(layout, state, other, any_bit(unknown_cards(state), seed))
    if count(unknown_cards(state)) == 1:
        for other in range(PLACES):
            if layout.card[other] == UNKNOWN:
                name_card(layout, state, other, lowest(unknown_cards(state)))


@kernel
def follow(
    layout: Record, leaf: Record, card: int, seed: int, desk: Record, weights: Array, nodes: Array, frames: Array, table: Array
) -> int:
    """`choose`, after this card has come into view at the leaf. That state is left in `desk.layout` and `desk.state`."""
    desk.layout = layout
    copy_state(leaf.state, desk.state)
    show(desk.layout, desk.state, card, leaf.move >= LOOK, seed)
    return choose(desk.layout, desk.state, desk, weights, nodes, frames, table)
