import random
from itertools import product

import pytest

from cardsight.engine.cards import DECK, Card, Unseen
from cardsight.engine.moves import HOME, legal_moves, play
from cardsight.engine.position import Column, Position
from cardsight.engine.rules import SCORINGS, Rules


@pytest.fixture(scope="session")
def walks():
    """Random legal play under every combination of variants, as (rules, [(position, move), ...])."""
    found = []
    variants = product((1, 3), (None, 1, 3), (False, True), (False, True))
    for seed, (draw, passes, any_card, pull_backs) in enumerate(variants):
        rng, rules = random.Random(seed), Rules(draw, passes, SCORINGS[seed // 4 % 4], any_card, pull_backs)
        position, steps = Position.deal(rng.sample(DECK, 52)), []
        while len(steps) < 150 and (moves := list(legal_moves(position, rules))):
            move = rng.choices(moves, [8 if move.target == HOME else 1 for move in moves])[0]
            steps.append((position, move))
            position = play(position, move, rules)
        found.append((rules, steps))
    return found


@pytest.fixture(scope="session")
def table():
    """Just the cards that a test is about, with the other columns empty."""

    def pile(text):
        return tuple(Unseen(0) if word == "??" else Card.parse(word) for word in text.strip(" (").split())

    def make(columns, stock="", waste="", home="", pass_number=1):
        parts = [text.rpartition(")") for text in [*columns.split("/"), *[""] * 6][:7]]
        heights = {card.suit: card.rank for card in pile(home)}
        tableau = tuple(Column(pile(down), pile(up)) for down, _, up in parts)
        return Position(tableau, pile(stock), pile(waste), tuple(heights.get(s, 0) for s in range(4)), pass_number)

    return make


@pytest.fixture(scope="session")
def mangled():
    """Text after a few slips of the hand or of a program."""
    scraps = [
        *"()/;-?#0179 \t\n\0\x85♠²٣İ\ud800",
        "",
        "10",
        "99",
        "9" * 5000,
        "AS",
        "KD",
        "nan",
        "1e999",
        "-1",
        "at",
        "pass",
    ]

    def mangle(text, rng):
        for _ in range(rng.randint(1, 3)):
            start, source = rng.randrange(len(text) + 1), rng.randrange(len(text) + 1)
            scrap = rng.choice(scraps) if rng.random() < 0.8 else text[source : source + rng.randrange(30)]
            text = text[:start] + scrap + text[start + rng.choice((0, 0, 1, 2, 8)) :]
        return text

    return mangle
