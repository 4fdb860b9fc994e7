"""Turns the search's roundabout line into one that a person would want to play."""

from __future__ import annotations

import numpy as np

from cardsight.engine.solver.jit import Array, Record, count, inner, int64, kernel, lowest
from cardsight.engine.solver.pruning import sensible_moves
from cardsight.engine.solver.state import STATE, TO_CARD, copy_state, effort_of, legal_moves, play
from cardsight.engine.solver.table import enter

_WIDTH, _LEVELS, _CANDIDATES, _BUCKETS = 96, 130, 2048, 1024
_NEVER = 1 << 20
_STEP = np.dtype(
    [("state", STATE), ("parent", np.int32), ("move", np.int32), ("effort", np.int32), ("next", np.int32)], align=True
)


def shorten(layout: Record, root: Record, line: Array, goal: int) -> list[int]:
    """A line that brings `goal` cards home as this one does, in fewer real moves if it can."""
    steps, candidates = np.empty(_WIDTH * _LEVELS + 1, _STEP), np.empty(_CANDIDATES, _STEP)
    buckets, table = np.empty(_BUCKETS, np.int32), np.empty(1 << 16, np.int64)
    line = line[: _trim(layout, root, line, goal, steps)]
    best, least = line, _effort(layout, root, line, goal, steps)
    # The beam is greedy and may lose its way. Then it is handed more and more of the line, with the hard choices made.
    for kept in range(0, len(line), len(line) // 8 + 1):
        other = np.concatenate([line[:kept], np.zeros(_LEVELS, line.dtype)])
        if length := _beam(layout, root, other, kept, goal, steps, candidates, buckets, table):
            other = other[: _trim(layout, root, other[:length], goal, steps)]
            if _effort(layout, root, other, goal, steps) < least:
                best = other
            break
    return [int(move) for move in best]


@kernel
def _effort(layout: Record, root: Record, line: Array, goal: int, steps: Array) -> int:
    """The real moves that a line takes, its negative entries skipped; _NEVER if it is illegal or falls short."""
    state, effort = steps[0].state, 0
    copy_state(root, state)
    for move in line:
        if move >= 0:
            if not legal_moves(layout, state)[move >> 6] >> (move & 63) & 1:
                return _NEVER
            effort += effort_of(layout, state, move)
            play(layout, state, state, int64(move))
    return effort if count(state.home) >= goal else _NEVER


@kernel
def _trim(layout: Record, root: Record, line: Array, goal: int, steps: Array) -> int:
    """Drop each move that the line can do without, alone or with that card's next move. Returns the new length."""
    least, before = _effort(layout, root, line, goal, steps), _NEVER
    while least < before:
        before = least
        for first in range(len(line) - 1, -1, -1):
            move, second = line[first], first + 1
            while second < len(line) and (line[second] < 0 or line[second] & 63 != move & 63):
                second += 1
            if move < 0 or (second == len(line) and goal == 52):
                continue
            line[first] = -1
            effort = _effort(layout, root, line, goal, steps)
            if effort >= least and second < len(line):
                later, line[second] = line[second], -1
                effort = _effort(layout, root, line, goal, steps)
                if effort >= least:
                    line[second] = later
            if effort < least:
                least = effort
            else:
                line[first] = move
    length = 0
    for move in line:
        if move >= 0:
            line[length] = move
            length += 1
    return length


@inner
def _outlook(state: Record, effort: int) -> int:
    """The moves made, and a guess at those to come: one a card to go home, and one more if it has not moved yet."""
    return min(effort + 52 - count(state.home) + count(state.dealt) + count(state.stock), _BUCKETS - 1)


@kernel
def _beam(
    layout: Record,
    root: Record,
    line: Array,
    kept: int,
    goal: int,
    steps: Array,
    candidates: Array,
    buckets: Array,
    table: Array,
) -> int:
    """Write a short ending after `line[:kept]`, and return the whole length; 0 if none is found."""
    _effort(layout, root, line[:kept], goal, steps)
    steps[0].effort, table[:], buckets[:] = 0, 0, -1
    start, end = 0, 1
    for length in range(kept + 1, kept + _LEVELS + 1):
        found, low, high = 0, _BUCKETS, 0
        for parent in range(start, end):
            state = steps[parent].state
            options = sensible_moves(layout, state)
            for kind in range(3):
                cards = options[kind] & ~state.home
                while cards and found < _CANDIDATES:
                    child, move = candidates[found], TO_CARD * kind + lowest(cards)
                    cards &= cards - 1
                    child.parent, child.move = parent, move
                    child.effort = steps[parent].effort + effort_of(layout, state, move)
                    play(layout, state, child.state, move)
                    bucket = _outlook(child.state, child.effort)
                    child.next, buckets[bucket] = buckets[bucket], found
                    found, low, high = found + 1, min(low, bucket), max(high, bucket)
        start = end
        for bucket in range(low, high + 1):
            index, buckets[bucket] = buckets[bucket], -1
            while index >= 0 and end < start + _WIDTH:
                if enter(table, layout, candidates[index].state):
                    steps[end] = candidates[index]
                    if count(steps[end].state.home) >= goal:
                        for position in range(length - 1, kept - 1, -1):
                            line[position], end = steps[end].move, steps[end].parent
                        return length
                    end += 1
                index = candidates[index].next
    return 0
