"""Between the readable rules and the compact state: positions one way, moves the other."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from cardsight.engine.cards import DECK, Card, Slot, Unseen
from cardsight.engine.moves import DRAW, HOME, RECYCLE, Move, play, source_of, takes
from cardsight.engine.position import COLUMNS, Position
from cardsight.engine.rules import Rules
from cardsight.engine.solver.jit import Record
from cardsight.engine.solver.state import (
    FIRST_COLUMN,
    LAYOUT,
    STATE,
    TABLE,
    TO_CARD,
    TO_EMPTY,
    UNKNOWN,
    UNLIMITED,
)

BITS = {card: 4 * (card.rank - 1) + 2 * (card.red ^ (card.rank - 1) % 2) + card.suit // 2 for card in DECK}
CARDS = sorted(DECK, key=BITS.__getitem__)


def record(dtype: np.dtype[np.void]) -> Record:
    """A zeroed record to hand to kernels."""
    return np.zeros(1, dtype)[0]


def mask(slots: Iterable[Slot]) -> int:
    """The known cards among the slots."""
    return sum(1 << BITS[slot] for slot in slots if isinstance(slot, Card))


def compact(position: Position, rules: Rules) -> tuple[Record, Record]:
    """The layout and the state of a position whose runs are legal."""
    layout, state = record(LAYOUT), record(STATE)
    reserve = position.waste + position.stock
    piles = [(*column.down, *column.up[:1]) for column in position.columns]
    slots = dict(enumerate(reserve))
    weights = [0] * len(layout["weight"])
    weights[: len(reserve)] = [1 << place for place in slots]
    radix = 1 << len(reserve)
    for index, pile in enumerate(piles):
        first = FIRST_COLUMN + 8 * index + 1
        slots.update(enumerate(pile, first))
        # With any card allowed on the table, the floor is in the key already.
        weights[first + rules.any_card_to_empty : first + len(pile)] = [radix] * len(pile[rules.any_card_to_empty :])
        radix *= len(pile) + 1
    layout["card"] = TABLE
    for place, slot in slots.items():
        layout["card"][place] = BITS[slot] if isinstance(slot, Card) else UNKNOWN
        if isinstance(slot, Card):
            layout["place"][BITS[slot]] = place
    layout["weight"] = weights
    layout["home_weight"] = [radix * 14**suit for suit in range(4)]
    layout["waste_weight"] = radix * 14**4
    layout["unknown_stock"] = sum(1 << place for place, slot in enumerate(reserve) if not isinstance(slot, Card))
    layout["draw"], layout["vegas"] = rules.draw, rules.scoring == "vegas"
    layout["any_card"], layout["pull_backs"] = rules.any_card_to_empty, rules.pull_backs

    state["up"] = mask(card for column in position.columns for card in column.up)
    state["roots"] = mask(column.up[0] for column in position.columns if column.up)
    state["floor"] = mask(column.up[0] for column in position.columns if column.up and not column.down)
    state["dealt"] = mask(slot for pile in piles for slot in pile)
    state["home"] = mask(card for card in DECK if card.rank <= position.home[card.suit])
    state["reserve"], state["stock"], state["waste"] = mask(reserve), (1 << len(reserve)) - 1, len(position.waste)
    homes = (int(layout["home_weight"][BITS[Card.of(1, suit)]]) * height for suit, height in enumerate(position.home))
    state["key"] = 1 + sum(weights) + sum(homes)
    left = UNLIMITED if rules.passes is None else max(0, rules.passes - position.pass_number)
    state["recycles"] = min(left, UNLIMITED)
    due = [
        FIRST_COLUMN + 8 * i + len(column.down) for i, column in enumerate(position.columns) if column.awaits_turn_up
    ]
    state["blank"] = next((p for p in (*due, len(position.waste) - 1) if isinstance(slots.get(p), Unseen)), -1)
    return layout, state


def turn_until(position: Position, slot: Slot, rules: Rules) -> tuple[list[Move], Position]:
    """The draws and the recycle that make a card within reach playable, and the position after them."""
    turns = []
    while position.waste[-1:] != (slot,):
        turns.append(DRAW if position.stock else RECYCLE)
        position = play(position, turns[-1], rules)
    return turns, position


def realise(position: Position, line: Iterable[int], rules: Rules) -> tuple[list[Move], Position]:
    """The real moves for a line of compact ones, each checked by the readable rules, and the position after them."""
    made: list[Move] = []
    line = list(line)
    for step, code in enumerate(line):
        card, kind = CARDS[code & 63], code & ~63
        if card in position.stock or card in position.waste:
            turns, position = turn_until(position, card, rules)
            made += turns
        source = source_of(position, card)
        moves = []
        if kind == TO_EMPTY:
            moves.append(Move(card, next(index for index, column in enumerate(position.columns) if column.empty)))
        elif kind == TO_CARD:
            moves.append(Move(card, _landing(position, card, rules, line[step + 1 :])))
        else:
            if source is not None and source < COLUMNS and (up := position.columns[source].up)[-1] is not card:
                rider = up[up.index(card) + 1]
                moves.append(Move(rider, _landing(position, rider, rules, [])))
            moves.append(Move(card, HOME))
        for move in moves:
            position = play(position, move, rules)
        made += moves
    return made, position


def _landing(position: Position, card: Card, rules: Rules, later: list[int]) -> int:
    """The column that takes the card. Of two twins, cover the one that goes home later, to save a move then."""

    def wait(index: int) -> tuple[int, int]:
        parent = position.columns[index].up[-1]
        return later.index(BITS[parent]) if BITS[parent] in later else len(later), -position.home[parent.suit]

    return max((i for i, column in enumerate(position.columns) if column.up and takes(column, card, rules)), key=wait)
