"""Which legal moves best explain what the table now shows? A best-first search, led by the cards that differ."""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Set
from itertools import count

from cardsight.engine.cards import Card, Unseen
from cardsight.engine.events import Seen
from cardsight.engine.moves import HOME, RECYCLE, WASTE, Move, legal_moves, source_of, takes
from cardsight.engine.position import Position
from cardsight.engine.rules import Rules
from cardsight.vision.evidence import Evidence
from cardsight.vision.talon import Story, showing, turnings

_DETOUR = 1.7  # a move that does not put a card where it shows
_UNSEEN_TURN_UP = 0.3
IN_HAND = 0.9  # the waste's playable card has been picked up and not yet put down
_NO_WASTE, _STOCK_GONE, _STOCK_THERE = 0.6, 0.25, 1.6
_GREED = 1.6
_MARGIN = 1.5


def explanations(
    position: Position, evidence: Evidence, rules: Rules, once_in_waste: Set[Card], nodes: int, patient: bool
) -> list[Story]:
    """Stories that leave no card misplaced, cheapest first.

    If `patient`, more views will follow, so a card may be in the player's hand just now.
    """
    order = count()
    queue = [(0.0, next(order), Story(position))]
    cheapest, found, best = {position: 0.0}, list[Story](), float("inf")
    for _ in range(nodes):
        if not queue:
            break
        story = heapq.heappop(queue)[2]
        misplaced = evidence.misplaced(story.position)
        if story.cost + evidence.moves_needed(story.position, misplaced) + evidence.overturned(story.position) > best:
            continue
        if not misplaced:
            endings = list(_endings(story.costing(evidence.unease(story.position)), evidence, rules, patient))
            found += endings
            best = min([best, *(ending.cost + _MARGIN for ending in endings)])
            if endings:
                continue
        for child in _continuations(story, misplaced, evidence, rules, once_in_waste):
            if child.cost < cheapest.get(child.position, best):
                cheapest[child.position] = child.cost
                lacking = evidence.moves_needed(child.position, evidence.misplaced(child.position))
                rank = child.cost + _GREED * lacking + evidence.overturned(child.position)
                heapq.heappush(queue, (rank, next(order), child))
    return sorted(found, key=lambda story: story.cost)


def _endings(story: Story, evidence: Evidence, rules: Rules, patient: bool) -> Iterator[Story]:
    """The draws after the last card was moved."""
    layout, waste = evidence.layout, story.position.waste
    if layout.waste and isinstance(layout.waste[-1], Card):
        ways = showing(story, layout.waste, rules, most=4, forget=True)
        if patient and len(waste) > 1 and waste[-2] is layout.waste[-1]:
            ways.append(story.costing(IN_HAND))
    else:
        ways = [story.costing(_NO_WASTE * (bool(waste) and not layout.waste))]
        if layout.stock and not layout.waste:
            ways += [turned for turned in turnings(story, rules) if turned.moves[len(story.moves) :][-1:] == [RECYCLE]]
    for way in ways:
        if layout.stock != bool(way.position.stock):
            way = way.costing(_STOCK_THERE if layout.stock else _STOCK_GONE * patient)
        yield way


def _continuations(
    story: Story, misplaced: list[Card], evidence: Evidence, rules: Rules, once_in_waste: Set[Card]
) -> Iterator[Story]:
    position = story.position
    for move in legal_moves(position, rules):
        if move.card and (cost := _cost(position, move, evidence)):
            yield story.played(move, rules, cost)

    known, talon = set(position.slots()), {*position.stock, *position.waste[:-1]}
    new = [card for card in misplaced if card not in known]
    for index, column in enumerate(position.columns):
        if column.awaits_turn_up:
            for card in (card for card in new if card not in once_in_waste):
                turned = story.then(position.reveal({column.down[-1]: card}), Seen(index, (card,)), 0)
                if evidence.column_of.get(card) == index:
                    yield turned.costing(0 if evidence.runs[index][0] is card else _DETOUR)
                for move, cost in _outlets(turned.position, card, evidence, rules):
                    yield turned.played(move, rules, cost + _UNSEEN_TURN_UP)

    # A card from the waste may since have been covered by one that shows.
    beneath = [slot for slot in talon if isinstance(slot, Card) and any(card.fits_on(slot) for card in misplaced)]
    unseen_in_talon = any(isinstance(slot, Unseen) for slot in (*position.stock, *position.waste))
    for card in {*(c for c in misplaced if c in talon or (c in new and unseen_in_talon)), *beneath}:
        if outlets := list(_outlets(position, card, evidence, rules)):
            for drawn in showing(story, (card,), rules, most=2, forget=card in misplaced):
                for move, cost in outlets:
                    yield drawn.played(move, rules, cost)


def _outlets(position: Position, card: Card, evidence: Evidence, rules: Rules) -> Iterator[tuple[Move, float]]:
    """Where a card that has just come into play may go."""
    if position.home[card.suit] + 1 == card.rank <= evidence.home.get(card.suit, 0):
        yield Move(card, HOME), 1
    for index, column in enumerate(position.columns):
        if card not in column.up and takes(column, card, rules):
            if evidence.column_of.get(card) == index:
                yield Move(card, index), 1
            elif column.up:
                yield Move(card, index), _DETOUR


def _cost(position: Position, move: Move, evidence: Evidence) -> float | None:
    """None for a move that the view gives no reason to suspect."""
    card = move.card
    assert card
    if move.target == HOME:
        return 1 if card.rank <= evidence.home.get(card.suit, 0) else None
    if evidence.column_of.get(card) == move.target:
        return 1
    source = source_of(position, card)
    assert source is not None
    if source == HOME:
        return _DETOUR if evidence.home.get(card.suit, card.rank) < card.rank else None
    if source == WASTE:
        return _DETOUR if card not in evidence.layout.waste else None
    column = position.columns[source]
    if any(evidence.column_of.get(other) == move.target for other in column.up[column.up.index(card) :]):
        return 1
    return None if position.columns[move.target].empty and not column.down and column.up[0] is card else _DETOUR
