"""Where a player puts the cards. Table coordinates: x to the player's right, y towards them, in card heights."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from cardsight.datasets.paint import Rng, pick, turning
from cardsight.engine.cards import DECK, Card, Slot
from cardsight.engine.moves import HOME, STOCK, WASTE
from cardsight.engine.position import Position


@dataclass(frozen=True)
class Placed:
    """One card on the table. Lists of them run from the lowest to the uppermost."""

    card: Card | None  # None is a joker if face up
    face_up: bool
    x: float  # of its centre
    y: float
    angle: float = 0.0  # degrees, clockwise
    pile: int = -1


@dataclass(frozen=True)
class Habits:
    """How one player lays out a game."""

    pitch: float = 0.88  # from column to column
    down_step: float = 0.13
    up_step: float = 0.29
    waste_step: float = 0.24  # sideways, for the last three cards; 0 is squared
    stock_at: tuple[float, float] | None = (0.0, -1.25)  # x in columns; None is in the player's hand
    waste_at: tuple[float, float] = (1.0, -1.25)
    homes_at: tuple[tuple[float, float], ...] = ((3.0, -1.25), (4.0, -1.25), (5.0, -1.25), (6.0, -1.25))  # by suit
    untidiness: float = 0.6
    seed: int = 0

    @staticmethod
    def random(rng: Rng, aspect: float, suit_y: float = 0.2) -> Habits:
        """Fans show each card down to `suit_y` at least, the middle of its suit sign, so that it can be named."""
        row, beside = -rng.uniform(1.1, 1.6), rng.uniform(0, 0.5)
        stock, waste, homes = (0.0, row), (1.0, row), [(x, row) for x in (3.0, 4.0, 5.0, 6.0)]
        match pick(rng, ("usual", "usual", "usual", "right", "swapped", "below", "beside")):
            case "right":
                stock, waste, homes = (6.3, row), (4.5, row), [(x, row) for x in (0.0, 1.0, 2.0, 3.0)]
            case "swapped":
                stock, waste = (1.8, row), (0.0, row)
            case "below":
                stock, waste = (-1.5, 1.2 + beside), (-1.8 - beside, 2.4 + beside)
            case "beside":
                stock, waste = (-1.9, row), (-0.8, row)
        return Habits(
            pitch=aspect * rng.uniform(1.1, 1.5),
            down_step=rng.uniform(0.09, 0.25) if rng.random() < 0.85 else 0.004,
            up_step=suit_y + rng.uniform(0.02, 0.12),
            waste_step=rng.uniform(0.2, 0.28) if rng.random() < 0.5 else 0,
            stock_at=stock if rng.random() < 0.85 else None,
            waste_at=waste,
            homes_at=tuple(homes[place] for place in rng.permutation(4)),
            untidiness=rng.uniform(0.3, 1.3),
            seed=int(rng.integers(1 << 30)),
        )


def arrange(position: Position, habits: Habits, fanned: int = 3) -> list[Placed]:
    """Lay out a position, with the last `fanned` waste cards spread. A card that has not moved keeps its place."""
    placed: list[Placed] = []
    # One row for each pile and height in it, so that the same habits always give the same wobble.
    wobble = np.random.default_rng(habits.seed).standard_normal((14, 26, 3)).clip(-2, 2) * habits.untidiness

    def lay(pile: int, row: int, at: tuple[float, float], cards: list[tuple[Slot, bool, float, float]]) -> None:
        """Each card comes with its face-upness and its step from the one beneath."""
        x, y = at[0] * habits.pitch + 0.02 * wobble[row, -1, 0], at[1] + 0.04 * wobble[row, -1, 1]
        for height, (slot, face_up, across, down) in enumerate(cards):
            dx, dy, turn = wobble[row, height] * (1 if across + down > 0.02 or not height else 0.35)
            x, y = x + across + 0.008 * dx, y + down + min(0.012, down / 8 + 0.004) * dy
            card = slot if isinstance(slot, Card) else None
            placed.append(Placed(card, face_up, x, y, 1.3 * turn + 1.2 * wobble[row, -1, 2], pile))

    if habits.stock_at:
        lay(STOCK, 7, habits.stock_at, [(slot, False, 0, -0.002) for slot in position.stock[::-1]])
    first = max(0, len(position.waste) - fanned)
    lay(
        WASTE, 8, habits.waste_at, [(c, True, habits.waste_step * (n > first), 0) for n, c in enumerate(position.waste)]
    )
    for suit, height in enumerate(position.home):
        lay(HOME, 9 + suit, habits.homes_at[suit], [(card, True, 0, 0) for card in DECK[13 * suit :][:height]])
    for index, column in enumerate(position.columns):
        cards = [*((slot, False) for slot in column.down), *((card, True) for card in column.up)]
        steps = [0, *(habits.up_step if face_up else habits.down_step for _, face_up in cards)]
        lay(index, index, (index, 0), [(*card, 0, step) for card, step in zip(cards, steps, strict=False)])
    return placed


def scatter(rng: Rng) -> list[Placed]:
    """Cards that form no layout, about the origin: strewn, or spread as in a hand."""
    cards = [DECK[number] for number in rng.permutation(52)]
    placed = []
    for _ in range(int(rng.integers(2, 7))):
        centre, angle = rng.normal(0, 0.8, 2), rng.uniform(0, 360)
        spread, step = rng.uniform(0, 14), rng.uniform(0.06, 0.25)
        face_up = rng.random() < 0.85
        for n in range(pick(rng, (1, 1, 2, 3, 5, 8))):
            x, y = centre + np.array([step * n, 0]) @ turning(angle) + np.array([0, -0.4]) @ turning(angle + spread * n)
            placed.append(Placed(cards.pop() if rng.random() < 0.95 else None, face_up, x, y, angle + spread * n))
    return placed
