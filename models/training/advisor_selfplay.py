"""The kernels of the advisor's training: games against chance, and gradient steps on what they showed.

The luck of the next card is far larger than the difference between two good choices. So at each decision several
leaves are shown the *same* card, and the network learns above all from how their outcomes differ.
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from cardsight.engine.advisor.features import MAX_ROWS, describe
from cardsight.engine.advisor.network import (
    BIAS,
    HOME_SHARE,
    LEAK,
    MOVE_SCALE,
    MOVES,
    OUTPUT,
    WIDTH,
    WIN,
    output,
    sum_rows,
)
from cardsight.engine.advisor.playouts import go_on, show
from cardsight.engine.solver.jit import Array, Record, count, inner, intrinsic, kernel, scramble
from cardsight.engine.solver.state import FIRST_COLUMN, UNKNOWN, copy_state, stock_index

RIVALS = 4  # leaves in a lesson
_SPREAD = 0.05  # how far below the best a rival may be
_TRACE = 0.5  # the lambda of TD(lambda)
_CONTRAST = 3.0  # how much more the differences within a lesson count than its level
EXAMPLE = np.dtype(
    [
        ("rows", np.int32, MAX_ROWS),
        ("size", np.int32),
        ("cards_home", np.int32),
        ("target", np.float32, 3),  # the chance of winning, the cards home and the moves left, one sight later
        ("hidden", np.float32, WIDTH),
        ("error", np.float32, 3),
    ],
    align=True,
)
# One decision: the leaf chosen, then some rivals. `surprise` is what the rest of the game added to the first's target.
LESSON = np.dtype([("size", np.int64), ("surprise", np.float32, 3)], align=True)
TALLY = np.dtype(
    [(name, np.float64) for name in ("games", "wins", "home", "moves")] + [("lessons", np.int64), ("seed", np.int64)]
)


@inner
def _roll(tally: Record) -> int:
    tally.seed = scramble(tally.seed)
    return int(tally.seed)


@inner
def _forget_stock(layout: Record, state: Record) -> None:
    """As in a game joined from one picture."""
    for place in range(24):
        if state.stock >> place & 1 and layout.card[place] >= 0 and stock_index(state, place) != state.waste:
            state.reserve ^= 1 << layout.card[place]
            layout.card[place] = UNKNOWN
            layout.unknown_stock |= 1 << place
    layout.patient = False


@inner
def _pick_rivals(nodes: Array, size: int, best: int, rivals: Array, tally: Record) -> int:
    """Copy the best leaf and a few good ones into `rivals`, and return how many."""
    rivals[0] = nodes[best]
    nodes[best].state.blank = -1
    for found in range(1, len(rivals)):
        pick, highest = -1, -1.0
        for index in range(size):
            if nodes[index].state.blank >= 0:
                worth = nodes[index].worth + _SPREAD * (_roll(tally) >> 40 & 0xFFFF) / 0xFFFF
                if worth > highest:
                    pick, highest = index, worth
        if pick < 0:
            return found
        rivals[found] = nodes[pick]
        nodes[pick].state.blank = -1
    return len(rivals)


@kernel
def play_game(
    layouts: Array,
    state: Record,
    faces: Array,
    forget_at: int,
    desk: Record,
    weights: Array,
    nodes: Array,
    frames: Array,
    table: Array,
    rivals: Array,
    lessons: Array,
    examples: Array,
    tally: Record,
) -> None:
    """Play from a deal with no card known, and write down a lesson for each decision."""
    layout, start = layouts[0], rivals[0]
    for column in range(7):
        state.blank = FIRST_COLUMN + 9 * column + 1
        show(layout, state, faces, state.blank < 0)
    desk.layout = layout
    copy_state(state, start.state)
    best = go_on(start, faces, desk, weights, nodes, frames, table)
    first, effort, step = tally.lessons, nodes[best].effort, 0
    while nodes[best].state.blank >= 0:
        size = _pick_rivals(nodes, desk.size, best, rivals, tally)
        lesson, place = lessons[tally.lessons], rivals[0].state.blank
        for which in range(size - 1, -1, -1):
            leaf, example = rivals[which], examples[tally.lessons, which]
            example.size, example.cards_home = describe(layout, leaf.state, desk.scratch), count(leaf.state.home)
            for row in range(example.size):
                example.rows[row] = desk.scratch.rows[row]
            desk.layout, other = layout, leaf.state.blank
            faces[place], faces[other] = faces[other], faces[place]
            best = go_on(leaf, faces, desk, weights, nodes, frames, table)
            faces[place], faces[other] = faces[other], faces[place]
            after = nodes[best]
            example.target[WIN], example.target[HOME_SHARE] = after.win, after.home
            example.target[MOVES] = after.effort + after.moves
        # For now, the surprise of this step alone.
        lesson.size, chosen = size, examples[tally.lessons, 0]
        lesson.surprise[WIN] = chosen.target[WIN] - rivals[0].win
        lesson.surprise[HOME_SHARE] = chosen.target[HOME_SHARE] - rivals[0].home
        lesson.surprise[MOVES] = chosen.target[WIN] * (chosen.target[MOVES] - rivals[0].moves)
        tally.lessons += 1
        layouts[0] = desk.layout
        step += 1
        if step == forget_at:
            _forget_stock(layout, desk.state)
            desk.layout = layout
            copy_state(desk.state, start.state)
            best = go_on(start, faces, desk, weights, nodes, frames, table)
            first = tally.lessons
        effort += nodes[best].effort
    end = nodes[best]
    tally.games += 1
    tally.wins += end.win
    tally.home += end.home
    tally.moves += end.win * (effort + end.moves)
    for which in range(3):
        later = 0.0
        for number in range(tally.lessons - 1, first - 1, -1):
            own = lessons[number].surprise[which]
            lessons[number].surprise[which] = later
            later = _TRACE * (own + later)


@kernel
def learn(
    weights: Array,
    energy: Array,
    lessons: Array,
    examples: Array,
    order: Array,
    rate: float,
    shares: Array,
    slope: Array,
) -> None:
    """One step of cross-entropy descent for each lesson in `order`; AdaGrad, with one `energy` for each row."""
    for number in order:
        lesson, group = lessons[number], examples[number]
        for example in group[: lesson.size]:
            sum_rows(weights, example.rows, example.size, example.hidden)
            left = 52 - example.cards_home
            example.error[WIN] = output(weights, example.hidden, WIN) - example.target[WIN]
            example.error[HOME_SHARE] = (
                output(weights, example.hidden, HOME_SHARE) - (example.target[HOME_SHARE] - example.cards_home) / left
            )
            example.error[MOVES] = output(weights, example.hidden, MOVES) - example.target[MOVES] / MOVE_SCALE
        for which in range(3):
            mean = 0.0
            for example in group[: lesson.size]:
                mean += example.error[which] / lesson.size
            chance = group[0].target[WIN] if which == MOVES else 1.0
            unit = (1.0, 52.0 - group[0].cards_home, MOVE_SCALE)[which]
            common = (mean * chance - lesson.surprise[which] / unit) / lesson.size
            for example in group[: lesson.size]:
                example.error[which] = shares[which] * (common + _CONTRAST * chance * (example.error[which] - mean))
        for example in group[: lesson.size]:
            _descend(weights, energy, example, rate, slope)


@inner
def _descend(weights: Array, energy: Array, example: Record, rate: float, slope: Array) -> None:
    hidden = example.hidden
    slope[:] = 0
    for which in range(3):
        error = example.error[which]
        energy[OUTPUT + which] += error * error
        step = np.float32(rate * error / math.sqrt(energy[OUTPUT + which]))
        weights[BIAS, which] -= step
        for unit in range(WIDTH):
            gate = np.float32(1.0 if hidden[unit] > 0 else LEAK)
            slope[unit] += error * gate * weights[OUTPUT + which, unit]
            weights[OUTPUT + which, unit] -= step * gate * hidden[unit]
    power = np.float32(0)
    for unit in range(WIDTH):
        power += slope[unit] * slope[unit] / np.float32(WIDTH)
    for index in range(example.size):
        row = example.rows[index]
        energy[row] += power
        add_to_row(weights, row, slope, np.float32(-rate) / math.sqrt(energy[row]))


@intrinsic
def add_to_row(_typing: Any, weights: Any, _row: Any, values: Any, _factor: Any) -> Any:
    """`weights[row] += factor * values`, as one vector."""

    def code(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = ir.VectorType(ir.FloatType(), WIDTH)
        table, source = (
            builder.bitcast(context.make_array(signature.args[i])(context, builder, args[i]).data, vector.as_pointer())
            for i in (0, 2)
        )
        zero = ir.Constant(ir.IntType(32), 0)
        single = builder.insert_element(ir.Constant(vector, None), args[3], zero)
        factor = builder.shuffle_vector(single, single, ir.Constant(ir.VectorType(zero.type, WIDTH), None))
        row = builder.gep(table, [args[1]])
        change = builder.fmul(factor, builder.load(source, align=4))
        builder.store(builder.fadd(builder.load(row, align=4), change), row, align=4)
        return context.get_dummy_value()

    return types.void(weights, types.int64, values, types.float32), code
