"""What can be proved of a position at a glance: that it is decided, or blocked. Plain Python on the readable rules."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from cardsight.engine.cards import Card, Slot, Unseen
from cardsight.engine.moves import (
    DRAW,
    HOME,
    RECYCLE,
    WASTE,
    Move,
    carry_out,
    legal_moves,
    may_recycle,
    source_of,
    takes,
    turns_up,
)
from cardsight.engine.position import Guess, Position
from cardsight.engine.rules import Rules

Plan = tuple[Move, ...]

# A blocked table seldom has more than a few dozen arrangements; past this many, nothing is claimed.
MAX_ARRANGEMENTS = 2_000


def is_safe(position: Position, card: Card) -> bool:
    """Whether every card that could be put on this one can go home instead (Blake and Gent's rule)."""
    return all(
        height >= card.rank - (3 if Card.of(1, suit).red == card.red else 2)
        for suit, height in enumerate(position.home)
    )


def waste_cards(position: Position, rules: Rules) -> Iterator[tuple[Plan, Slot]]:
    """Each card that turning the stock makes playable, nearest first, with the turns that it takes."""
    turns: Plan = ()
    while True:
        if position.waste:
            yield turns, position.waste[-1]
        if position.stock:
            move = DRAW
        elif may_recycle(position, rules) and RECYCLE not in turns and Guess.STOCK not in position.guessed:
            move = RECYCLE
        else:
            return
        turns += (move,)
        position = carry_out(position, move, rules)


def placings(position: Position, card: Card, rules: Rules) -> Iterator[Move]:
    """Where a card could go if it were the waste's playable one: home, onto a card, into an empty column."""
    if position.home[card.suit] + 1 == card.rank:
        yield Move(card, HOME)
    for index, column in sorted(enumerate(position.columns), key=lambda pair: pair[1].empty):
        if takes(column, card, rules):
            yield Move(card, index)


def table_moves(position: Position, rules: Rules) -> list[Move]:
    """The legal moves that leave stock and waste alone."""
    return [move for move in legal_moves(position, rules) if move.card and source_of(position, move.card) != WASTE]


def arrangements(position: Position, rules: Rules) -> Iterator[tuple[Plan, Position]]:
    """What the face-up cards can be rearranged into with no turn-up, nearest first, up to MAX_ARRANGEMENTS."""
    seen = {frozenset(position.columns)}
    queue: deque[tuple[Plan, Position]] = deque([((), position)])
    for _ in range(MAX_ARRANGEMENTS):
        if not queue:
            return
        plan, here = queue.popleft()
        yield plan, here
        for move in table_moves(here, rules):
            needless = move.card and source_of(here, move.card) == HOME and is_safe(here, move.card)
            if not needless and not turns_up(here, move):
                after = carry_out(here, move, rules)
                if (columns := frozenset(after.columns)) not in seen:
                    seen.add(columns)
                    queue.append(((*plan, move), after))


def is_blocked(position: Position, rules: Rules, most: int = MAX_ARRANGEMENTS) -> bool:
    """Proved: no sequence of moves turns up a card, shows a stock card, plays from the waste or gains a card home."""
    if position.won or position.guessed - {Guess.PASS} or any(column.awaits_turn_up for column in position.columns):
        return False
    if Guess.PASS in position.guessed:
        rules = replace(rules, passes=None)
    slots = [slot for _, slot in waste_cards(position, rules)]
    if any(isinstance(slot, Unseen) for slot in slots):
        return False
    cards = {slot for slot in slots if isinstance(slot, Card)}
    count = 0
    for _, here in islice(arrangements(position, rules), most):
        count += 1
        if (
            here.cards_home > position.cards_home
            or any(turns_up(here, move) for move in table_moves(here, rules))
            or any(any(placings(here, card, rules)) for card in cards)
        ):
            return False
    return count < most


def finish(position: Position, rules: Rules) -> Plan | None:
    """The moves that finish a decided game; None if it is not decided."""
    reserve = position.stock + position.waste
    if position.face_down or any(isinstance(slot, Unseen) for slot in reserve):
        return None
    if reserve and Guess.STOCK in position.guessed:
        return None
    if Guess.PASS in position.guessed and rules.passes is not None:
        rules = replace(rules, passes=position.pass_number)
    return _finish(position, rules, park=False) or _finish(position, rules, park=True)


def _finish(position: Position, rules: Rules, park: bool) -> Plan | None:
    """Send cards home greedily. With `park`, waste cards also go to the columns, which uncovers those beneath."""
    plan: Plan = ()
    while not position.won:
        steps: Iterator[Plan] = (
            (*turns, move)
            for turns, card in (*(((), c.up[-1]) for c in position.columns if c.up), *waste_cards(position, rules))
            if isinstance(card, Card)
            for move in placings(position, card, rules)
            if move.target == HOME or (park and card in position.stock + position.waste)
        )
        step = next(steps, None)
        if step is None:
            return None
        for move in step:
            position = carry_out(position, move, rules)
        plan += step
    return plan
