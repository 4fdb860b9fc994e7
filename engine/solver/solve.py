"""Whether a position with every card known can be won, and how."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache

import numpy as np

from cardsight.engine.cards import Unseen
from cardsight.engine.errors import CardsightError
from cardsight.engine.moves import Move
from cardsight.engine.notation import parse_position
from cardsight.engine.position import Position
from cardsight.engine.rules import Rules
from cardsight.engine.solver.convert import compact, realise, record
from cardsight.engine.solver.search import FRAME, MAX_DEPTH, PROGRESS, advance, begin
from cardsight.engine.solver.shorten import shorten
from cardsight.engine.solver.state import UNLIMITED
from cardsight.engine.solver.table import transfer

MEMORY = 1 << 30  # bytes
_FIRST_SLICE, _LONGEST_SLICE = 1 << 10, 1 << 14  # positions; the longest takes a few milliseconds
_TRANSFER_SLICE = 1 << 17  # words


class Verdict(StrEnum):
    WIN = "win"
    LOSS = "loss"  # proved
    UNKNOWN = "unknown"  # out of time, positions or memory, or cancelled


@dataclass(frozen=True, slots=True)
class Solution:
    verdict: Verdict
    moves: tuple[Move, ...]  # the winning line; in Vegas, failing that, the line that brings most cards home
    seconds: float
    positions: int
    cards_home: int  # after `moves`
    best: bool  # proved: no line does better for the rules in force


class _Search:
    """One search from one root, with a table that grows as it fills."""

    def __init__(self, position: Position, rules: Rules, memory: int) -> None:
        self.layout, self.root = compact(position, rules)
        self.progress, self.frames = record(PROGRESS), np.empty(MAX_DEPTH, FRAME)
        self._words = 2 if rules.any_card_to_empty or self.root["recycles"] != UNLIMITED else 1
        self.table, self._memory = np.zeros(4 * _FIRST_SLICE * self._words, np.int64), memory
        self.full = False
        begin(self.layout, self.root, self.progress, self.frames, self.table)

    @property
    def positions(self) -> int:
        return int(self.progress["positions"])

    @property
    def verdict(self) -> Verdict:
        if self.progress["most_home"] == 52:
            return Verdict.WIN
        return Verdict.LOSS if self.progress["depth"] < 0 else Verdict.UNKNOWN

    @property
    def running(self) -> bool:
        return self.verdict is Verdict.UNKNOWN and not self.full

    def step(self, stop: Callable[[], bool]) -> None:
        """Search for one slice."""
        positions = min(max(self.positions, _FIRST_SLICE), _LONGEST_SLICE)
        while 2 * self._words * (self.progress["entries"] + positions) > len(self.table):
            factor = 4 if 20 * self.table.nbytes < self._memory else 2
            if (1 + factor) * self.table.nbytes > self._memory:  # both tables are held during the transfer
                self.full = True
                return
            larger = np.zeros(factor * len(self.table), np.int64)
            for start in range(0, len(self.table), _TRANSFER_SLICE):
                if stop():
                    return
                transfer(self.table[start : start + _TRANSFER_SLICE], larger, self._words == 2)
            self.table = larger
        advance(self.layout, self.progress, self.frames, self.table, positions)


@cache
def prepare() -> None:
    """Compile the kernels or load them, so that no search counts that time as its own."""
    search = _Search(parse_position("KC / - / - / - / - / - / - ; home QC KD KH KS"), Rules(), MEMORY)
    search.step(lambda: False)
    transfer(search.table[:0], search.table, False)
    shorten(search.layout, search.root, search.progress["line"][:1], 52)


def solve(
    position: Position,
    rules: Rules,
    seconds: float = 10.0,
    cancelled: Callable[[], bool] | None = None,
    *,
    positions: float = float("inf"),
    memory: int = MEMORY,
) -> Solution:
    """Search for at most so many seconds and positions, with tables of at most `memory` bytes.

    `cancelled` is asked every few milliseconds. The answer depends on the clock only through where it is cut off.
    """
    position.check()
    position = with_every_card_known(position)
    prepare()
    started = time.perf_counter()
    spent = 0

    def stop() -> bool:
        return spent >= positions or time.perf_counter() - started >= seconds or bool(cancelled and cancelled())

    def step(search: _Search) -> None:
        nonlocal spent
        before = search.positions
        search.step(stop)
        spent += search.positions - before

    to_win = replace(rules, scoring="none")
    search = _Search(position, to_win, memory * 3 // 4)
    step(search)
    # What is lost with the whole stock within reach is lost under any draw and limit, and is far quicker to prove.
    easier_rules = replace(to_win, draw=1, passes=None)
    easier = _Search(position, easier_rules, memory // 4) if search.running and easier_rules != to_win else None
    verdict = search.verdict
    while verdict is Verdict.UNKNOWN and search.running and not stop():
        step(easier if easier and easier.running and easier.positions < 2 * search.positions else search)
        verdict = Verdict.LOSS if easier and easier.verdict is Verdict.LOSS else search.verdict

    best = verdict is not Verdict.UNKNOWN
    if rules.scoring == "vegas" and verdict is Verdict.LOSS:
        del search, easier
        search = _Search(position, rules, memory)
        step(search)
        while search.running and not stop():
            step(search)
        best = search.verdict is Verdict.LOSS
    moves: list[Move] = []
    if verdict is Verdict.WIN or rules.scoring == "vegas":
        line, goal = search.progress["line"][: search.progress["length"]], int(search.progress["most_home"])
        moves, position = realise(position, shorten(search.layout, search.root, line, goal), rules)
        assert position.cards_home >= goal
    return Solution(verdict, tuple(moves), time.perf_counter() - started, spent, position.cards_home, best)


def with_every_card_known(position: Position) -> Position:
    """One unseen card can only be the one that is missing; more are an error."""
    unseen = [slot for slot in position.slots() if isinstance(slot, Unseen)]
    if len(unseen) > 1:
        raise CardsightError(f"The solver needs every card, and {len(unseen)} are not known.")
    return position.reveal(dict(zip(unseen, position.unseen_cards, strict=False)))
