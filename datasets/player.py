"""A simulated player, who holds the real deck and knows only what has come into view."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from cardsight.datasets.paint import Rng
from cardsight.engine.advisor.plain import plain_hint
from cardsight.engine.cards import DECK, Unseen
from cardsight.engine.events import Played
from cardsight.engine.game import Game, sightings
from cardsight.engine.moves import Move, play
from cardsight.engine.position import Position
from cardsight.engine.rules import Rules

Chooser = Callable[[Position], Move | None]


class Player:
    def __init__(self, rules: Rules, rng: Rng, choose: Chooser | None = None, squared: bool = False) -> None:
        self.truth = Position.deal([DECK[number] for number in rng.permutation(52)])
        start = Position.new_game([column.up[0] for column in self.truth.columns])
        if rules.thoughtful:
            start = replace(self.truth, stock=tuple(Unseen(number) for number in range(24)))
        self.game, self._squared = Game(rules, start), squared
        self._choose = choose or (lambda position: plain_hint(position, rules).move)

    def next_move(self) -> Move | None:
        return None if self.truth.won else self._choose(self.game.position)

    def play(self, move: Move, clock: float = 0) -> None:
        known, self.truth = self.game.position, play(self.truth, move, self.game.rules)
        for event in (Played(move, clock), *sightings(known, self.truth, move, self._squared)):
            self.game.apply(event)
