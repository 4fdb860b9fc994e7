"""A quick player by rules of thumb, for use while the strong one compiles and on runs that break the rules.

It keeps no memory, yet cannot go round in circles: each rule below either makes a move that is never undone, or takes
the first step of a shortest way to one.
"""

from __future__ import annotations

from dataclasses import replace
from itertools import takewhile

from cardsight.engine.advisor import words
from cardsight.engine.advisor.outcome import (
    Plan,
    arrangements,
    finish,
    is_blocked,
    is_safe,
    placings,
    table_moves,
    waste_cards,
)
from cardsight.engine.cards import Card, Unseen
from cardsight.engine.hint import Hint
from cardsight.engine.moves import HOME, turns_up
from cardsight.engine.position import Position
from cardsight.engine.rules import Rules


def plain_hint(position: Position, rules: Rules) -> Hint:
    """A sensible move, at once and with no chance of winning."""
    if hint := words.pause_hint(position):
        return hint
    if ending := finish(position, rules):
        return words.decided_hint(ending)
    if is_blocked(position, rules):
        return words.blocked_hint()
    plan = (
        _safe_card(position, rules)
        or _progress(position, replace(rules, pull_backs=False))
        or next((turns for turns, slot in waste_cards(position, rules) if isinstance(slot, Unseen)), ())
        or _progress(position, rules)
        or max(arrangements(position, rules), key=lambda found: found[1].cards_home)[0]
    )
    return words.plan_hint(position, plan, rules) if plan else words.no_move_hint(position)


def _safe_card(position: Position, rules: Rules) -> Plan:
    moves = table_moves(position, rules)
    return tuple(move for move in moves if move.card and move.target == HOME and is_safe(position, move.card))[:1]


def _progress(position: Position, rules: Rules) -> Plan:
    """The shortest rearrangement after which a card is turned up or played from the waste, and that play."""
    known = list(takewhile(lambda found: isinstance(found[1], Card), waste_cards(position, rules)))
    for plan, here in arrangements(position, rules):
        hidden = {column.up[0]: len(column.down) for column in here.columns if column.up}
        turn_ups = [(hidden[m.card], m) for m in table_moves(here, rules) if m.card and turns_up(here, m)]
        if turn_ups:
            return (*plan, max(turn_ups, key=lambda found: found[0])[1])
        for turns, card in known:
            if isinstance(card, Card) and (move := next(placings(here, card, rules), None)):
                return (*plan, *turns, move)
    return ()
