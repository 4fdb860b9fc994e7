"""Training scenes: a small window on a crowded table, with a new deck, table, light and camera each time."""

from __future__ import annotations

from dataclasses import dataclass, replace

import cv2
import numpy as np

from cardsight.datasets.arrangement import Habits, Placed, arrange, scatter
from cardsight.datasets.artwork import Artwork, DeckPictures
from cardsight.datasets.decks import Deck, PrintedDeck, random_deck
from cardsight.datasets.hands import Hand
from cardsight.datasets.optics import Light, view, zoomed
from cardsight.datasets.paint import Picture, Rng, log_uniform, mapped, pick
from cardsight.datasets.scene import Label, Painter, label
from cardsight.datasets.surfaces import add_clutter, random_surface
from cardsight.engine.cards import DECK
from cardsight.engine.position import Column, Position


@dataclass(frozen=True)
class Sample:
    picture: Picture
    labels: list[Label]
    spacing: float  # pixels from rank to suit, at its centre
    height: float  # of a card there


def random_painter(rng: Rng, deck: Deck) -> Painter:
    return Painter(deck, rng.uniform(0.05, 0.55), rng.uniform(0.03, 0.4), (rng.uniform(-1, 1), rng.uniform(-1, 1)))


def sample(rng: Rng, art: Artwork, size: int = 256, own: DeckPictures | None = None) -> Sample:
    """With an `own` deck the scene shows that one, and otherwise a new one."""
    spacing = log_uniform(rng, 5.5, 17)
    detail = round(max(130, 11 * spacing))
    deck = PrintedDeck(own, detail) if own else random_deck(rng, art, detail)
    assert deck.index
    spacing *= max(1, (deck.index.suit_y - deck.index.rank_y) / 0.14) ** 0.6  # a jumbo index on a card of usual size
    unit = height = min(spacing / (deck.index.suit_y - deck.index.rank_y), 200)
    cards = scatter(rng) if rng.random() < 0.18 else _crowded_table(rng, deck)
    centre = pick(rng, cards)
    tilt = rng.uniform(0, 25) if rng.random() < 0.65 else rng.uniform(25, 60)
    heading = pick(rng, (0, 0, 180, rng.uniform(0, 360)))
    roll = rng.uniform(0, 360) if rng.random() < 0.5 else 90 * rng.integers(4) + rng.normal(0, 5)
    camera = view(
        np.array([centre.x, centre.y]) + rng.normal(0, pick(rng, (0.3, 0.3, 0.9)), 2),
        tilt,
        heading,
        roll,
        rng.uniform(7, 14),
    )
    unit /= np.cos(np.radians(tilt)) ** 0.6
    homography = zoomed(camera, unit, size / 2, size / 2)
    empty = rng.random() < 0.06
    middles = mapped(np.array([(placed.x, placed.y) for placed in cards]), homography)
    cards = [
        c for c, at in zip(cards, middles, strict=True) if not empty and abs(at - size / 2).max() < size / 2 + unit
    ]

    picture = random_surface(rng, art, size, size)
    add_clutter(rng, art, picture, unit, 3 if empty else pick(rng, (0, 0, 1, 1, 3)))
    random_painter(rng, deck).paint(picture, cards, homography)
    covered = np.zeros((size, size), np.uint8)
    if rng.random() < 0.12:
        x, y = rng.normal(0, 0.6, 2) + np.array([centre.x, centre.y])
        covered = Hand.random(rng).draw(picture, homography, x, y, rng.uniform(0, 360))
    if rng.random() < 0.05:  # worn, creased or soiled
        stains = cv2.resize(rng.integers(200, 256, (24, 24), np.uint8), (size, size), interpolation=cv2.INTER_CUBIC)
        picture = cv2.multiply(picture, cv2.merge([stains] * 3), scale=1 / 255)
    light = Light(rng, size, size, harshness=min(1.0, spacing / 9))
    return Sample(light.photograph(picture, rng), label(cards, deck, homography, covered), spacing, height)


def _crowded_table(rng: Rng, deck: Deck) -> list[Placed]:
    """Random runs, since a reader must not learn to guess a card from its neighbours; and looser or tighter fans."""
    assert deck.index
    # Long runs start with three courts in a row, which look much like a fan of backs.
    odds = np.where([card.rank > 10 for card in DECK], pick(rng, (1, 1, 3, 10)), 1)
    cards = [DECK[number] for number in rng.choice(52, 60, p=odds / odds.sum())]
    most_up = pick(rng, (1, 3, 5, 7))
    columns = tuple(
        Column(tuple(cards[:down]), tuple(cards.pop() for _ in range(rng.integers(most_up) + 1)))
        for down in rng.integers(-2, 7, 7).clip(0)
    )
    position = Position(columns, tuple(cards[:5]), tuple(cards[5:9]), tuple(rng.integers(0, 4, 4).tolist()))
    foot = deck.index.rank_y + deck.index.rank_height / 2
    half_a_sign = deck.index.suit_y - foot + rng.uniform(-0.01, 0.04)
    habits = replace(
        Habits.random(rng, deck.aspect),
        pitch=deck.aspect * rng.uniform(0.98, 1.45),
        up_step=foot + pick(rng, (rng.uniform(-0.01, 0.06), half_a_sign, *rng.uniform(0.05, (0.2, 0.3)))),
        down_step=pick(
            rng, (rng.uniform(0.08, 0.16), rng.uniform(0.12, 0.3), rng.uniform(0.1, 0.3), rng.uniform(0, 0.5))
        ),
        untidiness=log_uniform(rng, 0.3, 3),
    )
    if rng.random() < 0.14:
        habits = replace(
            habits, up_step=0.003, down_step=rng.uniform(0, 0.012), pitch=habits.pitch * rng.uniform(1, 1.3)
        )
    placed = arrange(position, habits)
    if rng.random() < 0.18:  # a card due to be turned up, a joker, a back among the faces
        placed = [
            replace(p, face_up=False) if (luck := rng.random()) < 0.15 else replace(p, card=None) if luck < 0.2 else p
            for p in placed
        ]
    return [replace(p, angle=p.angle + 180 * rng.integers(2)) for p in placed]
