"""Writes stories into the game, and rewrites the last few when a later view shows them to have been wrong."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from cardsight.engine.events import Played, Undone
from cardsight.engine.game import Game
from cardsight.engine.position import Position
from cardsight.vision.evidence import Evidence
from cardsight.vision.talon import Story

_DEPTH, _BEAM = 8, 5
_FALSE_VIEW = 2.5  # the cost of holding that a view was misread, or caught a card in mid-air

Explain = Callable[[Position, Evidence], list[Story]]


@dataclass(frozen=True)
class _Entry:
    evidence: Evidence
    clock: float
    cost: float
    steps_before: int
    before: Position


class History:
    def __init__(self, game: Game) -> None:
        self.game = game
        self._entries: list[_Entry] = []

    def forget(self) -> None:
        """The game was changed by other means, so what came before stands."""
        self._entries.clear()

    def write(self, story: Story, evidence: Evidence, clock: float) -> None:
        game = self.game
        self._entries = [*self._entries[1 - _DEPTH :], _Entry(evidence, clock, story.cost, len(game.steps), game.position)]
        for event in story.events:
            game.apply(replace(event, clock=clock) if isinstance(event, Played) else event)

    def rewrite(self, evidence: Evidence, clock: float, cost: float, explain: Explain) -> list[Story]:
        """Explain the last views and this one afresh. If that beats adding this one at `cost`, rewrite the game.

        Returns the new stories, or none.
        """
        game, entries = self.game, self._entries
        first = next((at for at, entry in enumerate(entries) if self._can_return_to(entry)), len(entries))
        if not (entries := entries[first:]):
            return []
        views = [*((entry.evidence, entry.clock) for entry in entries), (evidence, clock)]
        limit = cost + sum(entry.cost for entry in entries) - 0.3
        beam: list[tuple[float, list[Story]]] = [(0, [Story(entries[0].before)])]
        for view, _ in views:
            grown = [
                (total + story.cost, [*stories, story])
                for total, stories in beam
                for story in explain(stories[-1].position, view)
                + ([] if view is evidence else [Story(stories[-1].position, cost=_FALSE_VIEW)])
            ]
            best = {stories[-1].position: (total, stories) for total, stories in sorted(grown, key=lambda way: -way[0])}
            beam = sorted((way for way in best.values() if way[0] < limit), key=lambda way: way[0])[:_BEAM]
        if not beam:
            return []
        while len(game.steps) > entries[0].steps_before:
            game.apply(Undone(by_player=False))
        self._entries = self._entries[:first]
        for story, (view, time) in zip(beam[0][1][1:], views, strict=True):
            self.write(story, view, time)
        return beam[0][1][1:]

    def _can_return_to(self, entry: _Entry) -> bool:
        """Not if its story began with a sighting, which no step holds and so none can take back."""
        steps = self.game.steps
        return entry.steps_before < len(steps) and steps[entry.steps_before].before == entry.before
