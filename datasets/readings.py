"""Games as noisy readings, with no pixels: the tracker's quick test."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from cardsight.datasets.paint import Rng, pick
from cardsight.datasets.player import Player
from cardsight.engine.cards import Card
from cardsight.engine.layout import ColumnView, Face, Layout, Unread
from cardsight.engine.position import Position
from cardsight.engine.rules import Rules


class NoisyGame:
    """Five readings a second. `unseen` is the share of positions that never show; the deal and the last always do."""

    def __init__(self, rules: Rules, seed: int, unseen: float = 0.2, noise: float = 1.0) -> None:
        self._rng = np.random.default_rng(seed)
        self._squared = rules.draw == 1 or self._rng.random() < 0.5
        self._unseen, self._noise = unseen, noise
        self.player = Player(rules, self._rng, squared=self._squared)

    def readings(self) -> Iterator[tuple[Layout, float]]:
        player, rng, frame, start = self.player, self._rng, 0, None
        while True:
            move = player.next_move()
            edge = not player.game.steps or move is None
            for _ in range(15 if edge else 0 if rng.random() < self._unseen else int(rng.integers(3, 8))):
                frame += 1
                yield _noisy(rng, self._view(player.truth), self._noise), frame / 5
            if move is None:
                return
            start = frame if start is None else start
            player.play(move, (frame - start) / 5)

    def _view(self, position: Position) -> Layout:
        layout = Layout.of(position)
        return replace(layout, waste=layout.waste[-1:]) if self._squared else layout


def _noisy(rng: Rng, layout: Layout, noise: float) -> Layout:
    """Each card is unread once in 100 and misread once in 500, each count is off once in 30, and one reading in ten
    has a hand over a pile."""

    def read(faces: tuple[Face, ...]) -> tuple[Face, ...]:
        return tuple(
            misread(face) if (luck := rng.random() / noise) < 0.002 else Unread() if luck < 0.012 else face
            for face in faces
        )

    def misread(face: Face) -> Face:
        other = Card.of(face.rank, 3 - face.suit) if isinstance(face, Card) else face
        return Unread() if other in layout.faces else other

    def count(down: int | None) -> int | None:
        return down + pick(rng, (-1, 1)) if down and rng.random() < noise / 30 else down

    if not noise:
        return layout
    hand = rng.integers(9) if rng.random() < noise / 10 else None
    columns = tuple(
        ColumnView() if n == hand else ColumnView(count(c.down), read(c.up)) for n, c in enumerate(layout.columns)
    )
    return Layout(
        columns, () if hand == 7 else read(layout.waste), read(layout.foundations), layout.stock and bool(hand != 8)
    )
