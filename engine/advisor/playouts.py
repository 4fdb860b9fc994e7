"""Looking past the next sight: the unknown cards are dealt at random, and the network's player plays on for a while.

That player sees each card only as it comes into view, so unlike a solver it cannot lean on what it should not know.
"""

from __future__ import annotations

import numpy as np

from cardsight.engine.advisor.choices import LOOK, choose, worth_of
from cardsight.engine.solver.jit import Array, Record, count, inner, int64, kernel, lowest
from cardsight.engine.solver.state import (
    FIRST_COLUMN,
    PLACES,
    UNKNOWN,
    copy_state,
    stock_index,
    turn_up,
    unknown_cards,
)

WORTH, CHANCE = 0, 1


@inner
def _name_card(layout: Record, state: Record, place: int, card: int) -> None:
    """Give the unknown card in a place its face."""
    layout.card[place], layout.place[card] = card, place
    if place >= FIRST_COLUMN:
        state.dealt |= 1 << card
    else:
        state.reserve |= 1 << card
        layout.unknown_stock &= ~(1 << place)


@inner
def show(layout: Record, state: Record, faces: Array, drawn: bool) -> None:
    """The blank comes into view, and with a fanned draw the two before it. `faces` has the card in each place."""
    place = int64(state.blank)
    state.blank = -1
    _name_card(layout, state, place, faces[place])
    if place >= FIRST_COLUMN:
        turn_up(layout, state, place)
    elif drawn and layout.draw == 3 and not layout.squared:
        index = stock_index(state, place)
        for other in range(place):
            if layout.unknown_stock >> other & 1 and stock_index(state, other) >= index - 2:
                _name_card(layout, state, other, faces[other])
    if count(unknown_cards(state)) == 1:
        for other in range(PLACES):
            if layout.card[other] == UNKNOWN:
                _name_card(layout, state, other, lowest(unknown_cards(state)))


@kernel
def go_on(leaf: Record, faces: Array, desk: Record, weights: Array, nodes: Array, frames: Array, table: Array) -> int:
    """`choose`, after the leaf's card has come into view in `desk.layout`. That state is left in `desk.state`."""
    copy_state(leaf.state, desk.state)
    if leaf.state.blank >= 0:
        show(desk.layout, desk.state, faces, leaf.move >= LOOK)
    return choose(desk.layout, desk.state, desk, weights, nodes, frames, table)


@kernel
def play_out(
    layout: Record,
    leaves: Array,
    faces: Array,
    sights: int,
    results: Array,
    desk: Record,
    weights: Array,
    nodes: Array,
    frames: Array,
    table: Array,
) -> None:
    """Play on from each leaf with these faces, and write down its WORTH and CHANCE so many sights later."""
    for which in range(len(leaves)):
        desk.layout = layout
        node, effort = leaves[which], 0.0
        for _ in range(sights):
            if node.state.blank >= 0:
                effort += node.effort
                node = nodes[go_on(node, faces, desk, weights, nodes, frames, table)]
        win, home, moves = np.float64(node.win), np.float64(node.home), np.float64(node.moves)
        results[which, WORTH] = worth_of(layout, desk, win, home, moves, effort + node.effort)
        results[which, CHANCE] = win
