"""The solver against a search that tries every move of the readable rules. CARDSIGHT_POSITIONS sets how many."""

import os
import random
from collections import Counter
from itertools import count, product

from cardsight.engine.cards import DECK
from cardsight.engine.moves import HOME, carry_out, legal_moves, play
from cardsight.engine.notation import position_text
from cardsight.engine.position import Column, Position
from cardsight.engine.rules import Rules
from cardsight.engine.solver.solve import Verdict, solve

POSITIONS = int(os.environ.get("CARDSIGHT_POSITIONS", 960))
SMALL = 400  # states; a position that needs more is passed over
VARIANTS = [
    Rules(draw, passes, scoring, any_card, pull_backs)
    for draw, passes, scoring, any_card, pull_backs in product(
        (1, 3), (None, 1, 2), ("none", "vegas"), (False, True), (False, True)
    )
]


def small_position(rng, rules):
    """A short stock, and columns in which low cards tend to lie deep: few moves, and many narrow escapes."""
    level = rng.choice((1, 1, 2, 2, 3, 3, 4, 4, 5, 6, 7, 9))
    home = tuple(max(0, level + rng.randint(-1, 1)) for _ in range(4))
    cards = [card for card in DECK if card.rank > home[card.suit]]
    disorder = rng.choice((2, 5, 20))
    cards.sort(key=lambda card: card.rank + rng.random() * disorder)
    reserve = [cards.pop(rng.randrange(len(cards))) for _ in range(rng.randint(0, min(8, len(cards))))]
    piles = [[] for _ in range(min(7, max(rng.randint(3, 9), len(cards) // 7 + 1)))]
    for card in cards[:49]:
        rng.choice([pile for pile in piles if len(pile) < 7]).append(card)
    reserve, columns = reserve + cards[49:], []
    for pile in piles + [[]] * (7 - len(piles)):
        up = pile[-1:]
        while up and rng.random() < 0.5 and (rider := next((c for c in reserve if c.fits_on(up[-1])), None)):
            reserve.remove(rider)
            up.append(rider)
        columns.append(Column(tuple(pile[:-1]), tuple(up)))
    cut = rng.randint(0, len(reserve))
    return Position(tuple(columns), tuple(reserve[cut:]), tuple(reserve[:cut]), home)


def most_home(start, rules):
    """The most cards that can go home; None if the position is not small."""
    seen, stack, most = set(), [(start, None)], 0
    while stack and most < 52:
        position, move = stack.pop()
        position = carry_out(position, move, rules) if move else position
        key = (frozenset(position.columns), position.stock, position.waste, rules.passes and position.pass_number)
        if key not in seen:
            if len(seen) == SMALL:
                return None
            seen.add(key)
            most = max(most, position.cards_home)
            moves = sorted(legal_moves(position, rules), key=lambda move: (move.target == HOME, move.card is None))
            stack += [(position, move) for move in moves]
    return most


def test_verdicts_equal_those_of_an_exhaustive_search():
    """A win needs no search to confirm it: its line is replayed."""
    tally = Counter()
    for number in range(POSITIONS):
        rules = VARIANTS[number % len(VARIANTS)]
        for attempt in count():
            position = small_position(random.Random(f"{number}/{attempt}"), rules)
            found, case = solve(position, rules), f"{rules}: {position_text(position)}"
            most = 52 if found.verdict is Verdict.WIN else most_home(position, rules)
            if most is not None:
                break
            tally["passed over"] += 1
        assert found.verdict is (Verdict.WIN if most == 52 else Verdict.LOSS), case
        for move in found.moves:
            position = play(position, move, rules)
        if most == 52 or rules.scoring == "vegas":
            assert position.cards_home == most and found.best, case
        tally[str(found.verdict)] += 1
    print(dict(tally))
    assert min(tally["win"], tally["loss"]) > POSITIONS / 8
