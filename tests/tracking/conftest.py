from dataclasses import replace

import numpy as np
import pytest

from cardsight.datasets.player import Player
from cardsight.engine.layout import ColumnView, Layout
from cardsight.engine.moves import Move, carry_out
from cardsight.engine.rules import Rules
from cardsight.vision.settle import View
from cardsight.vision.tracker import Tracker


class Sitting:
    """A simulated player before a tracker that gets ten perfect readings a second, or photos."""

    def __init__(self, seed=1, rules=None, squared=False, photos=False, told=None):
        self.rules = rules or Rules()
        self.player = Player(self.rules, np.random.default_rng(seed), squared=squared)
        self.tracker = Tracker(told or self.rules)
        self.squared, self.photos, self.time, self.messages = squared, photos, 0.0, set()

    @property
    def game(self):
        return self.tracker.game

    @property
    def in_step(self):
        return self.player.has_table(self.game.position) and self.game.score == self.player.game.score

    def layout(self, position=None):
        layout = Layout.of(position or self.player.truth)
        if self.rules.thoughtful:
            columns = (position or self.player.truth).columns
            layout = replace(layout, columns=tuple(ColumnView(0, column.down + column.up) for column in columns))
        if self.squared:
            layout = replace(layout, columns=tuple(ColumnView(0, column.up[-1:]) for column in layout.columns))
        return replace(layout, waste=layout.waste[-1:]) if self.squared or self.rules.draw == 1 else layout

    def show(self, seconds=0.5, layout=..., **view):
        for _ in range(1 if self.photos else round(10 * seconds)):
            self.time += 0.1
            shown = self.layout() if layout is ... else layout
            self.tracker.see(View(shown, None if self.photos else self.time, **view))
            self.messages.add(self.tracker.message)
        return self

    def play(self, moves=1000, until=lambda move: False, shown=True):
        """Stops before a move for which `until` holds, and returns it."""
        for _ in range(moves):
            if (move := self.player.next_move()) is None or until(move):
                return move
            self.player.play(move)
            if shown:
                self.show(1.2 if self.squared else 0.3)
        return None

    def after(self, move):
        """The layout after a move that may be illegal, and that is not made."""
        return self.layout(
            carry_out(self.player.truth, Move.parse(move) if isinstance(move, str) else move, self.rules)
        )

    def with_column(self, index, view):
        layout = self.layout()
        return replace(layout, columns=(*layout.columns[:index], view, *layout.columns[index + 1 :]))


@pytest.fixture
def sitting():
    """Makes a `Sitting` whose deal has been seen."""
    return lambda *args, **options: Sitting(*args, **options).show(2)


@pytest.fixture
def unwatched():
    return Sitting
