"""A simulated player, who holds the real deck and knows only what has come into view."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from cardsight.datasets.paint import Rng
from cardsight.engine.advisor.outcome import finish
from cardsight.engine.advisor.plain import plain_hint
from cardsight.engine.cards import DECK, Card, Unseen
from cardsight.engine.events import Corrected, Played, Undone
from cardsight.engine.game import Game, sightings
from cardsight.engine.moves import DRAW, Move, play
from cardsight.engine.position import Position
from cardsight.engine.rules import Rules

Chooser = Callable[[Position], Move | None]


class Player:
    """`truth` has every face; `game` is the true record, with what the player has seen."""

    def __init__(self, rules: Rules, rng: Rng, choose: Chooser | None = None, squared: bool = False) -> None:
        self.truth = self._before = Position.deal([DECK[number] for number in rng.permutation(52)])
        start = Position.new_game([column.up[0] for column in self.truth.columns])
        if rules.thoughtful:
            start = replace(self.truth, stock=tuple(Unseen(number) for number in range(24)))
        self.game, self._squared = Game(rules, start), squared
        self._choose = choose or (lambda position: plain_hint(position, rules).move)

    def next_move(self) -> Move | None:
        return None if self.truth.won else self._choose(self.game.position)

    def play(self, move: Move, clock: float = 0) -> None:
        known, self._before, self.truth = self.game.position, self.truth, play(self.truth, move, self.game.rules)
        self.game.apply(Played(move, clock))
        for seen in sightings(known, self.truth, move, self._squared):
            self.game.apply(seen)

    def take_back(self) -> None:
        """The last move only."""
        self.truth = self._before
        self.game.apply(Undone())

    def misdraw(self, count: int, backwards: bool, clock: float = 0) -> None:
        """Turn so many cards, which the stock must have, and perhaps lay them in the wrong order."""
        truth, seen = self.truth, set(self.game.position.slots())
        drawn = truth.stock[:count][:: -1 if backwards else 1]
        self.truth = replace(truth, waste=truth.waste + drawn, stock=truth.stock[count:])
        seen |= set(drawn[-1:] if self._squared else drawn[-3:])
        self.game.apply(Played(DRAW, clock))
        hidden = [slot for slot in self.truth.slots() if slot not in seen]
        self.game.apply(Corrected(self.truth.reveal({slot: Unseen(number) for number, slot in enumerate(hidden)})))

    def claim(self) -> bool:
        """Score the rest of a decided game, as a player may who gathers up the cards. Returns whether it was one."""
        moves = finish(self.game.position, self.game.rules)
        for move in moves or ():
            self.play(move, self.game.seconds)
        return moves is not None

    def has_table(self, position: Position) -> bool:
        """Whether a position has the true columns, foundations and playable waste card."""
        return _table(position) == _table(self.truth)

    def has_talon(self, position: Position) -> bool:
        """Whether stock and waste have their true sizes, and every card that is named in them its true place."""
        pairs = zip(position.waste + position.stock, self.truth.waste + self.truth.stock, strict=False)
        sizes = len(position.waste) == len(self.truth.waste) and len(position.stock) == len(self.truth.stock)
        return sizes and all(slot is card for slot, card in pairs if isinstance(slot, Card))


def _table(position: Position) -> object:
    columns = [(len(column.down), column.up) for column in position.columns]
    return columns, position.home, position.waste[-1:]
