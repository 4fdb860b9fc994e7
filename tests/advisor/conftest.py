import random

import pytest

from cardsight.engine.advisor.warmup import warm_up
from cardsight.engine.cards import DECK
from cardsight.engine.events import Played
from cardsight.engine.game import Game, sightings
from cardsight.engine.moves import play
from cardsight.engine.position import Position


@pytest.fixture(scope="session", autouse=True)
def compiled():
    warm_up()


@pytest.fixture
def unhurried(monkeypatch):
    """Stops the clock, so that only the count of nodes ends a search, however busy the machine is."""
    monkeypatch.setattr("time.perf_counter", lambda: 0.0)


@pytest.fixture
def follow(unhurried):
    """Plays a deal by the hints, with the true cards kept apart from what is known. Yields (known, truth, hint)."""

    def steps(advise, deal, rules, squared=False, think=0.004):
        truth = deal if isinstance(deal, Position) else Position.deal(random.Random(deal).sample(DECK, 52))
        game = Game(rules, truth if rules.thoughtful else Position.new_game([c.up[0] for c in truth.columns]))
        for _ in range(600):
            hint = advise(game.position, rules, think)
            yield game.position, truth, hint
            if hint.move is None:
                return
            truth = play(truth, hint.move, rules)
            for event in (Played(hint.move), *sightings(game.position, truth, hint.move, squared)):
                game.apply(event)
        pytest.fail("The game does not end.")

    return steps
