"""The depth-first search. It runs in slices, so that its caller can watch the clock and grow the table.

A winnable deal can hide behind one early mistake, so the search often starts again from the root in a shuffled order.
That repeats no work: only the states on the abandoned path are reopened, and all that were finished stay finished.
"""

from __future__ import annotations

import numpy as np

from cardsight.engine.solver.deadlock import MAX_CLAIMS, falls_short
from cardsight.engine.solver.jit import Array, Record, any_bit, count, inner, kernel, lowest, scramble
from cardsight.engine.solver.pruning import needed_moves
from cardsight.engine.solver.state import STATE, TO_CARD, TO_EMPTY, TO_HOME, copy_state, play
from cardsight.engine.solver.table import enter, reopen

MAX_DEPTH = 2048
_FIRST_RESTART = 500  # positions; later runs grow by a sixteenth of all so far
_SHUFFLED = 60  # of 256 moves are picked at random after a restart

# A state on the path, the moves from it that are still to be tried, and the one being tried.
FRAME = np.dtype([("state", STATE), ("untried", np.int64, 3), ("move", np.int64)], align=True)
PROGRESS = np.dtype(
    [
        ("depth", np.int64),  # -1 once every state has been searched
        ("positions", np.int64),
        ("entries", np.int64),  # in the table, at most
        ("restart_at", np.int64),
        ("seed", np.int64),
        ("most_home", np.int64),
        ("length", np.int64),
        ("line", np.int16, MAX_DEPTH),  # the way to `most_home`
        ("claims", np.int64, MAX_CLAIMS),
    ],
    align=True,
)


@inner
def _open(layout: Record, frame: Record) -> None:
    frame.untried[0], frame.untried[1], frame.untried[2] = needed_moves(layout, frame.state)


@inner
def _next_move(frame: Record, seed: int, shuffle: bool) -> int:
    """Turn-ups first, then cards home from the columns, then the stock, and pull-backs last; -1 if none is left."""
    state, to_home, to_card, to_empty = frame.state, frame.untried[0], frame.untried[1], frame.untried[2]
    anywhere = to_home | to_card | to_empty
    if not anywhere:
        return -1
    if shuffle and seed >> 32 & 255 < _SHUFFLED and anywhere & ~state.home:
        card = any_bit(anywhere & ~state.home, seed)
        homeward = to_home >> card & 1 != 0
    else:
        placed = to_card | to_empty
        cards, homeward = placed & state.dealt, False
        if not cards:
            cards, homeward = to_home & state.up, True
        if not cards:
            cards, homeward = placed & state.reserve, False
        if not cards:
            cards, homeward = to_home, True
        if not cards:
            cards, homeward = placed, False
        card = lowest(cards)
    kind = TO_HOME if homeward else TO_CARD if to_card >> card & 1 else TO_EMPTY
    frame.untried[kind >> 6] ^= 1 << card
    return kind + card


@inner
def _is_dead(layout: Record, state: Record, progress: Record) -> bool:
    return falls_short(layout, state, progress.most_home + 1 if layout.vegas else 52, progress.claims)


@kernel
def begin(layout: Record, root: Record, progress: Record, frames: Array, table: Array) -> None:
    """Set up a search on an empty table."""
    copy_state(root, frames[0].state)
    enter(table, layout, root)
    _open(layout, frames[0])
    progress.positions, progress.entries, progress.restart_at, progress.seed = 0, 1, _FIRST_RESTART, 1
    progress.most_home, progress.length = count(root.home), 0
    progress.depth = -1 if _is_dead(layout, root, progress) else 0


@kernel
def advance(layout: Record, progress: Record, frames: Array, table: Array, positions: int) -> None:
    """Search until all cards are home, no state is left, or so many more positions have been met."""
    depth, stop = progress.depth, progress.positions + positions
    while depth >= 0 and progress.positions < stop and progress.most_home < 52:
        if progress.positions > progress.restart_at or depth + 1 == len(frames):
            for frame in frames[1 : depth + 1]:
                reopen(table, layout, frame.state)
            depth, progress.restart_at = 0, progress.positions + _FIRST_RESTART + progress.positions // 16
            _open(layout, frames[0])
        frame, child = frames[depth], frames[depth + 1]
        progress.seed = scramble(progress.seed)
        move = frame.move = _next_move(frame, progress.seed, progress.restart_at > _FIRST_RESTART)
        if move < 0:
            depth -= 1
            continue
        progress.positions += 1
        play(layout, frame.state, child.state, move)
        if not enter(table, layout, child.state):
            continue
        progress.entries += 1
        if count(child.state.home) > progress.most_home:
            progress.most_home, progress.length = count(child.state.home), depth + 1
            for step in range(depth + 1):
                progress.line[step] = frames[step].move
        # The proof costs as much as ten positions. It pays after a root has taken a landing place for good.
        commits = move >= TO_CARD and frame.state.dealt >> (move & 63) & 1 != 0
        if not (commits and _is_dead(layout, child.state, progress)):
            depth += 1
            _open(layout, child)
    progress.depth = depth
