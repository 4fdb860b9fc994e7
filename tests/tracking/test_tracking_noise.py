"""Whole games through a poor reader."""

import random
from dataclasses import replace

import pytest

from cardsight.datasets.readings import NoisyGame
from cardsight.engine.cards import DECK
from cardsight.engine.layout import ColumnView
from cardsight.engine.record import parse_record, record_text
from cardsight.engine.rules import Rules
from cardsight.vision.settle import View
from cardsight.vision.tracker import Tracker


def test_games_with_a_fifth_of_their_positions_unseen_end_on_the_true_table():
    right = 0
    for seed in range(20):
        rules = Rules((1, 3)[seed % 2], None, "vegas")
        noisy, tracker = NoisyGame(rules, seed), Tracker(rules)
        for layout, time in noisy.readings():
            tracker.see(View(layout, time))
        true = noisy.player.has_table(tracker.game.position) and tracker.game.score == noisy.player.game.score
        assert true or tracker.status != "following" or tracker.game.doubts
        right += true
    assert right >= 18


def garbled(layout, rng):
    """One pile shows some other card, and the card is nowhere else."""
    card, pile = rng.choice(DECK), rng.randrange(9)
    piles = [*(column.up for column in layout.columns), layout.foundations, layout.waste]
    piles = [tuple(face for face in faces if face is not card) for faces in piles]
    piles[pile] = (*piles[pile][: rng.choice((-1, 99))], card)
    columns = tuple(ColumnView(column.down, up) for column, up in zip(layout.columns, piles, strict=False))
    return replace(layout, columns=columns, foundations=piles[7], waste=piles[8])


@pytest.mark.parametrize("seed", range(8))
def test_steady_nonsense_never_breaks_the_game_or_its_record(seed):
    rng, rules, photos = random.Random(seed), Rules((1, 3)[seed % 2], (None, 2)[seed // 2 % 2]), seed % 8 > 5
    tracker, extra = Tracker(rules), 0
    for number, (layout, time) in zip(range(120), NoisyGame(rules, seed, noise=3).readings(), strict=False):
        repeats = rng.choice((1, 1, 2) if photos else (2, 3, 7)) if rng.random() < 0.1 and number > 10 else 0
        for shown in [garbled(layout, rng)] * repeats + [layout]:
            extra += 0.2 * (shown is not layout)
            tracker.see(View(shown, None if photos else time + extra))
        assert not tracker.game or not tracker.game.position.faults()
    replayed = parse_record(record_text(tracker.game))
    assert (replayed.moves, replayed.score) == (tracker.game.moves, tracker.game.score)
