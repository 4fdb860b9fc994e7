"""The value network: the sum of a state's feature rows, a leaky rectifier, and three outputs."""

from __future__ import annotations

import math
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from cardsight.engine.advisor.features import ROWS
from cardsight.engine.rules import Rules
from cardsight.engine.solver.jit import Array, Record, inner, intrinsic

WIDTH = 32
LEAK = 0.1
# The chance of winning; the share of the cards not yet home that will get there; the moves to a win, over MOVE_SCALE.
WIN, HOME_SHARE, MOVES = 0, 1, 2
MOVE_SCALE = 300.0
# The weights are one array: the feature rows, a row for each output, and a row that starts with the outputs' biases.
OUTPUT, BIAS, HEIGHT = ROWS, ROWS + 3, ROWS + 4


@intrinsic
def sum_rows(_typing: Any, weights: Any, rows: Any, _number: Any, total: Any) -> Any:
    """Add up `weights[rows[:number]]` in `total`. As one vector the sum stays in registers, unlike a Numba loop's."""

    def code(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        table, indices, target = (
            context.make_array(signature.args[i])(context, builder, args[i]).data for i in (0, 1, 3)
        )
        vector = ir.VectorType(ir.FloatType(), WIDTH)
        table = builder.bitcast(table, vector.as_pointer())
        running = cast(Any, cgutils).alloca_once_value(builder, ir.Constant(vector, None))
        with cgutils.for_range(builder, args[2]) as loop:
            row = builder.load(builder.gep(table, [builder.load(builder.gep(indices, [loop.index]))]), align=4)
            builder.store(builder.fadd(builder.load(running), row, flags=("fast",)), running)
        builder.store(builder.load(running), builder.bitcast(target, vector.as_pointer()), align=4)
        return context.get_dummy_value()

    return types.void(weights, rows, types.int64, total), code


@inner
def output(weights: Array, hidden: Record, which: int) -> float:
    """One output, between 0 and 1, from the sum of the rows."""
    total = weights[BIAS, which]
    for unit in range(WIDTH):
        total += weights[OUTPUT + which, unit] * max(hidden[unit], np.float32(LEAK) * hidden[unit])
    return 1.0 / (1.0 + math.exp(-min(max(total, -30.0), 30.0)))


def blank_weights() -> Array:
    """Zeros, with each row on cache lines of its own."""
    memory = np.zeros((HEIGHT + 1) * WIDTH, np.float32)
    start = -memory.ctypes.data % 64 // 4
    return memory[start : start + HEIGHT * WIDTH].reshape(HEIGHT, WIDTH)


def save(path: Path, weights: Array) -> None:
    """The feature rows are rounded to one byte a weight."""
    step = np.abs(weights[:ROWS]).max() / 127
    np.savez_compressed(path, rows=np.round(weights[:ROWS] / step).astype(np.int8), step=step, outputs=weights[ROWS:])


def load(path: Path) -> Array:
    weights = blank_weights()
    with np.load(path) as file:
        weights[:ROWS], weights[ROWS:] = file["rows"] * file["step"], file["outputs"]
    return weights


def shipped_path(name: str) -> Path:
    return Path(str(files("cardsight.models") / f"advisor-{name}.npz"))


@cache
def shipped(name: str) -> Array:
    return load(shipped_path(name))


def for_rules(rules: Rules) -> Array:
    """There is a network for each draw, with and without a limit on the passes."""
    return shipped(f"draw{rules.draw}" + ("" if rules.passes is None else "-limited"))
