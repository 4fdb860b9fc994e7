"""Shares out the thinking among the best few leaves: all play on with the same cards, and those that trail drop out."""

from __future__ import annotations

import time
from dataclasses import dataclass
from functools import cache

import numpy as np

from cardsight.engine.advisor import network
from cardsight.engine.advisor.choices import LOOK, MAX_NODES, NODE, Workspace, quick_desk, workspace
from cardsight.engine.advisor.playouts import CHANCE, WORTH, go_on, play_out
from cardsight.engine.cards import DECK
from cardsight.engine.position import Position
from cardsight.engine.rules import Rules
from cardsight.engine.solver.convert import compact
from cardsight.engine.solver.jit import Array, Record
from cardsight.engine.solver.state import FIRST_COLUMN, PLACES, UNKNOWN

_WORK_PER_SECOND = 1_200_000  # nodes; a tenth of what one core manages, since more gains little
_ROOT_LEAVES, _ROOT_NODES = 200, 4096
_SHORTLIST, _STARTERS, _FINALISTS = 24, 10, 4  # leaves that are ranked, that see every next card, that play on
_MARGIN = 0.04  # of worth: about twice the error that is left after the next card
# By whether the passes are unlimited: the sights in a play-out, and how many of them weigh as much as the first round.
_DEPTH_AND_TRUST = {True: (4, 14), False: (8, 45)}
_FEWEST_SAMPLES = 12
_DOUBT, _TRIFLE = 1.5, 0.001  # a runner stays while it may, within so many standard errors, lead by this much


@dataclass(frozen=True, slots=True)
class Line:
    """Compact moves from the root to a sight, or to the end of the game."""

    moves: tuple[int, ...]
    chance: float


@dataclass(frozen=True, slots=True)
class Ranking:
    lines: tuple[Line, ...]  # the best first
    sights: bool | None  # whether any card can still come into view; None if the search could not tell


class Race:
    """One decision. `think` sets how many nodes are searched; `deadline`, on `perf_counter`, only cuts that short."""

    def __init__(
        self, layout: Record, root: Record, rules: Rules, seed: int, think: float, deadline: float, space: Workspace
    ) -> None:
        self._layout, self._rules, self._space = layout, rules, space
        self._budget, self._deadline = think * _WORK_PER_SECOND, deadline
        self._desk, self._weights, self._rng = quick_desk(rules), network.for_rules(rules), np.random.default_rng(seed)
        self._start, self._faces = np.zeros(1, NODE), np.zeros(PLACES, np.int64)
        self._start["state"], self._start["move"] = root, LOOK
        known = int(root["up"] | root["dealt"] | root["home"] | root["reserve"])
        self._unknown = [card for card in range(52) if not known >> card & 1]

    def chance(self) -> float:
        """Of winning from a root that is itself a leaf."""
        return float(self._round(self._start, 1)[:, 0, CHANCE].mean())

    def rank(self, turn_ups_first: bool = False) -> Ranking:
        """With `turn_ups_first`, a stock card is looked at only if no card can be turned up in a column."""
        desk, nodes = quick_desk(self._rules), self._space[0]
        desk["layout"] = self._layout
        desk["max_leaves"], desk["usual_nodes"], desk["max_nodes"] = _ROOT_LEAVES, _ROOT_NODES, MAX_NODES
        best = go_on(self._start[0], self._faces, desk, self._weights, *self._space)
        if nodes[best]["state"]["blank"] < 0:
            sights = bool(desk["leaves"]) if desk["leaves"] or desk["hopeless"] else None
            return Ranking((Line(_path(nodes, best), 0.0),), sights)
        blanks = nodes["state"]["blank"][: desk["size"]]
        found = np.flatnonzero(blanks >= (FIRST_COLUMN if turn_ups_first and blanks.max() >= FIRST_COLUMN else 0))
        found = found[np.argsort(-nodes["worth"][found], kind="stable")[:_SHORTLIST]]
        leaves, paths = nodes[found], [_path(nodes, index) for index in found.tolist()]
        order, chances = self._run(leaves)
        return Ranking(tuple(Line(paths[index], float(chances[index])) for index in order), True)

    def _run(self, leaves: Array) -> tuple[list[int], Array]:
        """The leaves' order, and their chances. The leaves come best first, by the network."""
        estimate = np.stack([leaves["worth"], leaves["win"]], axis=1).astype(float)
        running = np.flatnonzero(estimate[:, WORTH] >= estimate[0, WORTH] - 2 * _MARGIN)[:_STARTERS]

        def update(values: Array) -> None:
            leader = values[:, WORTH].argmax()
            estimate[:] += values[leader] - estimate[running[leader]]  # those that dropped out keep their distance
            estimate[running] = values

        def by_worth(indices: Array) -> Array:
            return indices[np.argsort(-estimate[indices, WORTH], kind="stable")]

        # The average over every next card has no luck in it, and takes out about half of the network's error.
        first = self._round(leaves[running], 1)
        if len(first) == len(self._unknown):
            update(first.mean(axis=0))
        running = by_worth(running)[:_FINALISTS]
        running = running[estimate[running, WORTH] >= estimate[running[0], WORTH] - _MARGIN]
        sights, trust = _DEPTH_AND_TRUST[self._rules.passes is None]
        prior, results = estimate.copy(), np.empty((0, len(running), 2))
        while len(running) > 1 and self._desk["work"] < self._budget and time.perf_counter() < self._deadline:
            results = np.concatenate([results, self._round(leaves[running], sights)])
            update((results.sum(axis=0) + trust * prior[running]) / (len(results) + trust))
            if len(results) >= _FEWEST_SAMPLES:
                worths, samples = estimate[running, WORTH], results[:, :, WORTH]
                noise = (samples - samples[:, worths.argmax(), None]).std(axis=0) / (len(results) + trust) ** 0.5
                stays = worths + _DOUBT * noise > worths.max() + _TRIFLE
                stays[worths.argmax()] = True
                running, results = running[stays], results[:, stays]
        dropped = np.setdiff1d(np.arange(len(leaves)), running)
        return [*by_worth(running), *by_worth(dropped)], estimate[:, CHANCE]

    def _round(self, runners: Array, sights: int) -> Array:
        """Results by sample and runner, for one shuffle in all its rotations: each place gets each card once."""
        places = np.flatnonzero(self._layout["card"] == UNKNOWN)
        cards, results = np.tile(self._rng.permutation(self._unknown), 2), np.empty((len(places), len(runners), 2))
        for shift, result in enumerate(results):
            self._faces[places] = cards[shift : shift + len(places)]
            play_out(self._layout, runners, self._faces, sights, result, self._desk, self._weights, *self._space)
            if time.perf_counter() >= self._deadline:
                return results[: shift + 1]
        return results


@cache
def prepare() -> None:
    """Compile the kernels or load them, so that no decision counts that time as its own."""
    rules = Rules()
    race = Race(*compact(Position.new_game(DECK[:7]), rules), rules, 0, 0, 0, workspace())
    race.rank()
    race.chance()


def _path(nodes: Array, index: int) -> tuple[int, ...]:
    moves = []
    while index:
        moves.append(int(nodes["move"][index]))
        index = nodes["parent"][index]
    return tuple(reversed(moves))
