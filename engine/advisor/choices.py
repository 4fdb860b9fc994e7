"""The choices that a player has before the next unknown card comes into view, and what each is worth.

Nothing is random between two such sights, so a breadth-first search lists the states in which the player may stand when
the next card shows (the *leaves*), and the network values each with that card still unknown.

A move that could as well be made after the sight is never made before it: waiting loses nothing, and the new card may
change the player's mind. That leaves few leaves, and spares the network the chance to err on the others.
"""

from __future__ import annotations

import numpy as np

from cardsight.engine.advisor.features import SCRATCH, describe
from cardsight.engine.advisor.network import HOME_SHARE, MOVE_SCALE, MOVES, WIDTH, WIN, output, sum_rows
from cardsight.engine.rules import Rules
from cardsight.engine.solver.convert import record
from cardsight.engine.solver.jit import Array, Record, count, inlined, inner, int64, lowest
from cardsight.engine.solver.pruning import needed_moves, safe, sensible_moves
from cardsight.engine.solver.search import FRAME, PROGRESS, advance, begin
from cardsight.engine.solver.state import (
    LAYOUT,
    STATE,
    TO_CARD,
    copy_state,
    is_aligned,
    play,
    stock_index,
    turn_to,
    turns_to,
    unknown_cards,
)
from cardsight.engine.solver.table import enter

LOOK = 192  # plus a place: the move that turns the stock until the unknown card in that place is playable
MAX_NODES = 1 << 16
# The share of the chance of winning that is given up to save one move, by draw.
_MOVE_PRICE = {1: 0.0006, 3: 0.0025}
# A recycle that costs points counts as this many more moves, so that of equal chances the better score is chosen.
_RECYCLE_EFFORT = {(1, "standard"): 10, (1, "windows"): 10, (3, "windows"): 2}
_ENDGAME_POSITIONS = 512
_LEAF_WORK = 12  # valuing a leaf takes as long as making this many nodes

NODE = np.dtype(
    [
        ("state", STATE),
        # These three are masks, by kind of move: home, onto a card, into an empty column, a look.
        ("possible", np.int64, 4),
        ("earlier", np.int64, 4),  # possible before the last move too, which could therefore have waited
        ("untried", np.int64, 4),
        ("free", np.int64),  # a card whose going home commits to nothing
        ("owing", np.bool_),  # the last move is only worth making for a move that it allows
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
        ("usual_nodes", np.int64),  # a power of two
        ("max_nodes", np.int64),  # for when the usual search finds no leaf
        ("move_price", np.float64),
        ("recycle_effort", np.float64),  # on top of the move itself
        ("size", np.int64),  # of the last search, in nodes
        ("leaves", np.int64),
        ("hopeless", np.bool_),  # the last search proved that no card will ever come into view
        ("work", np.int64),  # nodes, over all searches
        ("layout", LAYOUT),
        ("state", STATE),
        ("scratch", SCRATCH),
        ("progress", PROGRESS),
        ("hidden", np.float32, WIDTH),
    ],
    align=True,
)
Workspace = tuple[Array, Array, Array]


def quick_desk(rules: Rules) -> Record:
    """Set for the searches of self-play and of play-outs, which take some tens of microseconds."""
    desk = record(DESK)
    desk["max_leaves"], desk["usual_nodes"], desk["max_nodes"] = 40, 512 if rules.draw == 3 else 256, 4096
    desk["move_price"] = _MOVE_PRICE[rules.draw]
    desk["recycle_effort"] = _RECYCLE_EFFORT.get((rules.draw, rules.scoring), 0)
    return desk


def workspace() -> Workspace:
    """Nodes, frames and a table for `choose`."""
    return np.zeros(MAX_NODES, NODE), np.zeros(256, FRAME), np.zeros(4 * MAX_NODES, np.int64)


@inner
def worth_of(layout: Record, desk: Record, win: float, home: float, moves: float, effort: float) -> float:
    """What the player aims at, between 0 and 1: cards home in Vegas, else a win, and in both few moves."""
    if layout.vegas:
        return (home - 0.002 * effort) / 52
    # The small terms keep a hopeless game purposeful.
    return win * (1 - min(desk.move_price * (effort + moves), 0.9)) + 1e-4 * home - 2e-6 * effort


@inner
def _settle(layout: Record, desk: Record, node: Record, win: float, home: float, moves: float) -> None:
    node.win, node.home, node.moves = win, home, moves
    node.worth = worth_of(layout, desk, win, home, moves, np.float64(node.effort))


@inlined
def _value(layout: Record, desk: Record, weights: Array, node: Record) -> None:
    sum_rows(weights, desk.scratch.rows, describe(layout, node.state, desk.scratch), desk.hidden)
    win, home = output(weights, desk.hidden, int64(WIN)), count(node.state.home)
    share, moves = output(weights, desk.hidden, int64(HOME_SHARE)), output(weights, desk.hidden, int64(MOVES))
    _settle(layout, desk, node, win, home + (52 - home) * share, MOVE_SCALE * moves)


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
def _nearest_safe(layout: Record, state: Record, cards: int) -> tuple[int, int]:
    """Of these stock cards, the first that is passed and is safe at home, as a mask; and the turns to it."""
    best, fewest = 0, 99
    cards &= safe(state.home) & state.reserve
    while cards:
        turns = turns_to(layout, state, stock_index(state, int64(layout.place[lowest(cards)])))
        if turns < fewest:
            best, fewest = cards & -cards, turns
        cards &= cards - 1
    return best, fewest


@inner
def _options(layout: Record, node: Record, thorough: bool) -> int:
    """Set the node's `possible`, `untried` and `free`. Returns how far the stock may be turned for such a move."""
    state = node.state
    to_home, to_card, to_empty = needed_moves(layout, state) if thorough else sensible_moves(layout, state)
    look, horizon = _nearest_unknown(layout, state)
    looks = 1 << look if look >= 0 else 0
    node.possible[0], node.possible[1], node.possible[2], node.possible[3] = to_home, to_card, to_empty, looks
    free = to_home & safe(state.home) & state.up
    if free:
        horizon = 0
    elif layout.draw == 1:
        # In draw 1 nothing is regrouped, so a safe stock card is never passed over.
        free, turns = _nearest_safe(layout, state, to_home)
        horizon = min(horizon, turns)
    # A look costs nothing but moves. Where draws show one card in three, only the first pass is sure to pay.
    looking = layout.patient and is_aligned(layout, state) and (not layout.squared or count(state.stock) == 24)
    if free and not horizon:
        to_home, to_card, to_empty, looks = free, 0, 0, 0
    elif looks and looking:
        to_home, to_card, to_empty = free, 0, 0
    elif node.owing and not thorough:
        # A card may need two others home before it can follow them.
        to_home &= ~node.earlier[0] | free | state.up * (node.move < TO_CARD)
        to_card, to_empty, looks = to_card & ~node.earlier[1], to_empty & ~node.earlier[2], 0
    node.untried[0], node.untried[1], node.untried[2], node.untried[3], node.free = (
        to_home,
        to_card,
        to_empty,
        looks,
        free,
    )
    return horizon


@inner
def _next_move(layout: Record, node: Record) -> int:
    """Table cards, then the stock's as they come, so that a plan wastes no pass, then the look; -1 if none is left."""
    state, cards = node.state, node.untried[0] | node.untried[1] | node.untried[2]
    if not cards:
        look, node.untried[3] = node.untried[3], 0
        return LOOK + lowest(look) if look else -1
    card, nearest = lowest(cards & ~state.reserve), 99
    while cards and not cards & ~state.reserve:
        gap = (stock_index(state, int64(layout.place[lowest(cards)])) - state.waste) & 31
        if gap < nearest:
            card, nearest = lowest(cards), gap
        cards &= cards - 1
    kind = 0 if node.untried[0] >> card & 1 else 1 if node.untried[1] >> card & 1 else 2
    node.untried[kind] ^= 1 << card
    return TO_CARD * kind + card


@inner
def _make(layout: Record, desk: Record, parent: Record, node: Record, move: int, horizon: int) -> bool:
    """Fill in the node that the move leads to; False if the move is not worth making."""
    state, kind, card = parent.state, move >> 6, move & 63
    turning, effort = move >= LOOK or state.reserve >> card & 1 != 0, 1.0
    if turning:
        index = stock_index(state, card if move >= LOOK else int64(layout.place[card]))
        turns = turns_to(layout, state, index)
        if turns > horizon:
            return False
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
    node.move, node.effort = move, parent.effort + effort
    # A safe card's move counts for nothing here. Two moves that both turn the stock cannot change places.
    free = kind == 0 and parent.free >> card & 1 != 0
    node.owing = parent.owing if free else not turning
    for other in range(4):
        moves = parent.earlier[other] if free else parent.possible[other]
        node.earlier[other] = moves & ~state.reserve * (other < 3) if turning else moves
    return node.state.blank < 0 or not parent.earlier[kind] >> card & 1


@inner
def _spread(layout: Record, desk: Record, weights: Array, nodes: Array, table: Array, thorough: bool) -> int:
    """The best node. A `thorough` search leaves out only moves that are proved needless."""
    table[:] = 0
    enter(table, layout, nodes[0].state)
    nodes[0].earlier[:], nodes[0].owing = 0, False
    size, leaves, best, last, parent = 1, 0, 0, 0, -1
    while parent + 1 < size < len(nodes) and leaves < desk.max_leaves:
        parent += 1
        here = nodes[parent]
        if here.state.blank >= 0:
            continue
        if count(here.state.home) > count(nodes[last].state.home):
            last = parent
        horizon = _options(layout, here, thorough)
        while size < len(nodes):
            node, move = nodes[size], _next_move(layout, here)
            if move < 0:
                break
            if _make(layout, desk, here, node, move, horizon) and (move >= LOOK or enter(table, layout, node.state)):
                node.parent = parent
                if node.state.blank >= 0:
                    _value(layout, desk, weights, node)
                    if not leaves or node.worth > nodes[best].worth:
                        best = size
                    leaves += 1
                size += 1
    desk.size, desk.leaves = size, leaves
    desk.work += size + _LEAF_WORK * leaves
    _settle(layout, desk, nodes[last], 0.0, np.float64(count(nodes[last].state.home)), 0.0)
    return last if not leaves or (layout.vegas and nodes[last].home > nodes[best].home) else best


@inlined
def choose(
    layout: Record, root: Record, desk: Record, weights: Array, nodes: Array, frames: Array, table: Array
) -> int:
    """Fill `nodes[:desk.size]` and return the best: a leaf, or else the node in which to end the game."""
    first = nodes[0]
    copy_state(root, first.state)
    first.effort, first.parent, desk.size = 0.0, -1, 1
    if not unknown_cards(root):
        small = table[: 8 * _ENDGAME_POSITIONS]
        small[:] = 0
        begin(layout, root, desk.progress, frames, small)
        advance(layout, desk.progress, frames, small, int64(_ENDGAME_POSITIONS))
        desk.work += desk.progress.positions
        home, moves = np.float64(desk.progress.most_home), 52.0 - count(root.home) + 2 * count(root.stock)
        _settle(layout, desk, first, np.float64(home == 52), home, moves)
        return 0
    room, thorough = desk.usual_nodes, False
    while True:
        best = _spread(layout, desk, weights, nodes[:room], table[: 4 * room], thorough)
        desk.hopeless = thorough and desk.size < room and not desk.leaves
        if desk.leaves or desk.hopeless or (thorough and room == desk.max_nodes):
            return best
        if desk.size < room or room == desk.max_nodes:
            thorough = True
        else:
            room = min(8 * room, desk.max_nodes)
