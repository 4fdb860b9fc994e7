"""Whole tables, drawn from any position."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cardsight.datasets.arrangement import Habits, Placed, arrange
from cardsight.datasets.artwork import Artwork
from cardsight.datasets.decks import Deck, PrintedDeck, house_deck, random_deck
from cardsight.datasets.optics import Light, framing, view
from cardsight.datasets.paint import Picture, Points, Rng, pick
from cardsight.datasets.player import Player
from cardsight.datasets.samples import random_painter
from cardsight.datasets.scene import Painter, outline
from cardsight.datasets.surfaces import add_clutter, felt, random_surface
from cardsight.engine.position import Position
from cardsight.engine.rules import Rules


@dataclass(frozen=True, eq=False)
class Stage:
    """Everything about a table but the game on it."""

    painter: Painter
    habits: Habits
    surface: Picture
    light: Light
    camera: Points  # not yet zoomed

    @staticmethod
    def house(size: tuple[int, int] = (1280, 720)) -> Stage:
        """Our own deck on green felt, seen from a little above the player."""
        rng = np.random.default_rng(5)
        camera = view(np.array([2.6, 1.0]), 14, 0, 0, 14)
        habits = Habits(pitch=1.0, down_step=0.12, up_step=0.25)
        return Stage(Painter(house_deck(size[1] // 3)), habits, felt(rng, *size), Light(rng, *size, 0.1), camera)

    @staticmethod
    def random(
        rng: Rng, art: Artwork, size: tuple[int, int], tilts: tuple[float, float] = (0, 40), any_side: bool = True
    ) -> Stage:
        """With artwork, the deck is one of its printed ones, back and all."""
        height = size[1] // 3
        deck: Deck = PrintedDeck(pick(rng, art.decks), height) if art.decks else random_deck(rng, art, height)
        assert deck.index
        habits = Habits.random(rng, deck.aspect, deck.index.suit_y)
        surface = random_surface(rng, art, *size)
        add_clutter(rng, art, surface, size[1] / 7, int(rng.integers(3)))
        heading = pick(rng, (0, 0, 180, 90, 270) if any_side else (0, 0, 180)) + rng.normal(0, 4)
        camera = view(np.array([2.6, 1.0]), rng.uniform(*tilts), heading, rng.normal(0, 3), rng.uniform(9, 16))
        return Stage(random_painter(rng, deck), habits, surface, Light(rng, *size, 0.45), camera)

    def framed(self, cards: Sequence[Placed], margin: float = 0.06) -> Points:
        """The homography that shows these cards and the places of all seven columns."""
        places = [Placed(None, False, x, 0) for x in (0, 6 * self.habits.pitch)]
        corners = np.concatenate([outline(placed, self.painter.deck.aspect) for placed in (*cards, *places)])
        return framing(self.camera, corners, self.surface.shape[1], self.surface.shape[0], margin)

    def painted(self, cards: Sequence[Placed], homography: Points) -> Picture:
        picture = self.surface.copy()
        self.painter.paint(picture, _not_wholly_buried(cards), homography)
        return picture

    def photograph(self, position: Position, rng: Rng) -> Picture:
        cards = arrange(position, self.habits)
        return self.light.photograph(self.painted(cards, self.framed(cards)), rng)


def _not_wholly_buried(cards: Sequence[Placed]) -> list[Placed]:
    return [
        placed
        for placed, later in zip(cards, [*cards[5:], *[None] * 5], strict=False)
        if not later or later.pile != placed.pile or abs(later.x - placed.x) + abs(later.y - placed.y) > 0.015
    ]


def played_position(rng: Rng, rules: Rules | None = None) -> Position:
    """A position from the last three quarters of a simulated game, with every face known."""
    player = Player(rules or Rules(draw=pick(rng, (1, 3))), rng)
    positions = []
    while move := player.next_move():
        positions.append(player.truth)
        player.play(move)
    return pick(rng, [p for p in positions[len(positions) // 4 :] if p.cards_home < 40] or [player.truth])
