"""The set of states that a search has met: open addressing on exact keys, so that no state is mistaken for another."""

from __future__ import annotations

from cardsight.engine.solver.jit import Array, Record, inner, kernel, lowest
from cardsight.engine.solver.state import UNLIMITED, extra_key_of, key_of

_REOPENED = 1 << 62
_RECYCLE_BITS = 5


@inner
def is_wide(layout: Record, state: Record) -> bool:
    """Whether an entry needs a second word, for the floor and the recycles that are left."""
    return bool(layout.any_card or state.recycles != UNLIMITED)


@inner
def _slot(table: Array, key: int, extra: int, wide: bool) -> int:
    """Where the entry is, or belongs. The table's length is a power of two."""
    last = len(table) - 1
    slot = ((key + extra * 0x2545F4914F6CDD1D) * -0x61C8864680B583EB >> (64 - lowest(len(table)))) & last & ~int(wide)
    while table[slot] and (table[slot] & ~_REOPENED != key or (wide and table[slot + 1] >> _RECYCLE_BITS != extra)):
        slot = (slot + 1 + wide) & last
    return slot


@inner
def enter(table: Array, layout: Record, state: Record) -> bool:
    """Add the state; False if it was there, with at least as many recycles left."""
    key, extra, wide = key_of(layout, state), extra_key_of(layout, state), is_wide(layout, state)
    slot = _slot(table, key, extra, wide)
    second = extra << _RECYCLE_BITS | state.recycles
    if table[slot] == key and (not wide or table[slot + 1] >= second):
        return False
    table[slot] = key
    if wide:
        table[slot + 1] = second
    return True


@inner
def reopen(table: Array, layout: Record, state: Record) -> None:
    """Let a state be entered once more."""
    slot = _slot(table, key_of(layout, state), extra_key_of(layout, state), is_wide(layout, state))
    if table[slot]:
        table[slot] |= _REOPENED


@kernel
def transfer(entries: Array, table: Array, wide: bool) -> None:
    """Copy a part of a full table into a larger one."""
    for old in range(0, len(entries), 1 + wide):
        if entries[old]:
            slot = _slot(table, entries[old] & ~_REOPENED, entries[old + 1] >> _RECYCLE_BITS if wide else 0, wide)
            table[slot] = entries[old]
            if wide:
                table[slot + 1] = entries[old + 1]
