"""What best explains the table as it now shows? One best-first search, led by the cards that differ.

Legal moves, take-backs, misread cards, an illegal move and plain disbelief of the picture all have a cost, in moves.
Draws are only estimated here; `talon` works them out once a story is chosen.
"""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from itertools import count

from cardsight.engine.cards import DECK, Card, Unseen
from cardsight.engine.events import Seen
from cardsight.engine.moves import HOME, WASTE, Move, legal_moves, source_of, takes
from cardsight.engine.position import Position
from cardsight.engine.rules import Rules
from cardsight.vision.evidence import Evidence, on_table, table_of
from cardsight.vision.mistakes import mistakes
from cardsight.vision.story import DETOUR, NOT_IN_THE_TALON, Story, on_top
from cardsight.vision.turning import IN_HAND

_UNSEEN_TURN_UP, _NEVER_SHOWN, _NO_WASTE = 0.3, 1.5, 0.6
_OTHER_ORIGIN = 0.8  # a new card was first glimpsed on another pile than the one that it is said to come from
_GREED = 1.6
_MOST_SECOND_THOUGHTS = 250  # nodes, once everything is explained


def explanations(
    roots: Sequence[Story],
    evidence: Evidence,
    rules: Rules,
    nodes: int,
    shaky: Set[Card] = frozenset(),
    margin: float = 0.5,
) -> list[Story]:
    """The best stories that go on from the roots, cheapest first, and none more than `margin` behind the best.

    Only `shaky` cards may have been misread before.
    """
    order = count()
    queue: list[tuple[float, int, Story, list[Card]]] = []
    cheapest: dict[object, float] = {}
    found: list[Story] = []
    limit, second_thoughts = float("inf"), min(nodes // 2, _MOST_SECOND_THOUGHTS)

    def add(story: Story) -> None:
        key = table_of(story.position), story.position.waste[-1:]
        if story.cost < cheapest.get(key, limit):
            cheapest[key], misplaced = story.cost, evidence.misplaced(story.position)
            rank = (
                story.cost
                + _GREED * evidence.moves_needed(story.position, misplaced)
                + evidence.dead_ends(story.position)
            )
            heapq.heappush(queue, (rank, next(order), story, misplaced))

    for root in roots:
        add(root)
    found.append(_ended(roots[0], evidence.misplaced(roots[0].position), evidence, rules))
    while queue and nodes:
        _, _, story, misplaced = heapq.heappop(queue)
        firm = evidence.firm(misplaced)
        turn_ups = sum(run[0] in firm and not on_table(story.position, run[0]) for run in evidence.runs if run)
        if story.cost + 0.8 * (evidence.moves_needed(story.position, misplaced) - turn_ups) > limit:
            continue
        nodes = nodes - 1 if firm else min(nodes - 1, second_thoughts)
        ended = _ended(story, misplaced, evidence, rules)
        limit = min(limit, ended.cost + margin)
        found += [ended] if story is not roots[0] else []
        if firm:
            for child in _continuations(story, misplaced, evidence, rules):
                add(child)
            for child in mistakes(story, firm, evidence, rules, shaky):
                add(child)
    return sorted((story for story in found if story.cost <= limit), key=lambda story: story.cost)


def _ended(story: Story, misplaced: list[Card], evidence: Evidence, rules: Rules) -> Story:
    """With the cost of all that is left unexplained, and of the draws after the last card was moved."""
    position, top = story.position, evidence.top
    cost = evidence.disbelief(misplaced) + evidence.unease(position, {move.card for move in story.moves})
    if position.waste and not evidence.layout.waste:
        cost += _NO_WASTE
    elif top and top in position.waste[-3:-1] and not evidence.photo:
        cost += IN_HAND
    elif top and not on_table(position, top):
        position, draws = on_top(position, top, evidence, rules) or (position, evidence.weights[top])
        cost += min(draws, evidence.weights[top])
    return story.at(position, cost)


def _continuations(story: Story, misplaced: list[Card], evidence: Evidence, rules: Rules) -> Iterator[Story]:
    position = story.position
    for move in legal_moves(position, rules):
        if move.card and (cost := _cost(position, move, evidence)):
            yield story.played(move, rules, cost)

    # A card may have come into play and been covered, in a column that shows only its exposed card.
    for card in misplaced:
        index = evidence.column_of.get(card)
        if card in evidence.lasted and index is not None and len(evidence.runs[index]) == 1:
            run = next((c.up[: c.up.index(card) + 1] for c in position.columns if card in c.up), (card,))
            for parent in DECK:
                if parent not in evidence.weights and any(child.fits_on(parent) for child in run):
                    yield from _arrivals(story, parent, index, evidence, rules)
    for card in misplaced:
        yield from _arrivals(story, card, evidence.column_of.get(card), evidence, rules)


def _arrivals(story: Story, card: Card, goal: int | None, evidence: Evidence, rules: Rules) -> Iterator[Story]:
    """The ways for a card to come into play, by a turn-up or from the talon. `goal` is its column, if it has one."""
    position = story.position
    if on_table(position, card) or any(card in column.down for column in position.columns):
        return
    in_talon, shows = card in position.waste + position.stock, card in evidence.weights
    origin = evidence.origins.get(card)
    origin = None if origin == (HOME if goal is None else goal) else origin
    unlikely = _NEVER_SHOWN * (not shows and not in_talon)
    for index, column in enumerate(position.columns):
        if column.awaits_turn_up:
            cost = unlikely + NOT_IN_THE_TALON * in_talon
            turned = position.reveal({card: Unseen(-card.number - 1), column.down[-1]: card})
            seen = story.then(
                turned, Seen(index, (card,)), cost + _OTHER_ORIGIN * (origin not in (None, index)), cost > 0
            )
            if index == goal:
                yield seen.at(turned, DETOUR * (shows and evidence.runs[index][0] is not card))
            elif card in evidence.parents.values():  # it may be built on before it moves
                yield seen.at(turned, _UNSEEN_TURN_UP)
            for move, cost in _outlets(turned, card, goal, evidence, rules):
                yield seen.played(move, rules, cost + _UNSEEN_TURN_UP)
    outlets = list(_outlets(position, card, goal, evidence, rules))
    if outlets and (drawn := on_top(position, card, evidence, rules)):
        cost = drawn[1] + unlikely + _OTHER_ORIGIN * (not in_talon and origin not in (None, WASTE))
        held = replace(story.at(drawn[0], cost), odd=story.odd or not shows)
        yield from (held.played(move, rules, cost) for move, cost in outlets)


def _outlets(
    position: Position, card: Card, goal: int | None, evidence: Evidence, rules: Rules
) -> Iterator[tuple[Move, float]]:
    """Where a card that has just come into play may go."""
    if position.home[card.suit] + 1 == card.rank <= evidence.home.get(card.suit, 0):
        yield Move(card, HOME), 1
    for index, column in enumerate(position.columns):
        if card not in column.up and takes(column, card, rules):
            if index == goal or column.up[-1:] == (evidence.parents.get(card),):
                yield Move(card, index), 1
            elif column.up and card in evidence.weights:
                yield Move(card, index), DETOUR


def _cost(position: Position, move: Move, evidence: Evidence) -> float | None:
    """None for a move that the view gives no reason to suspect."""
    card = move.card
    assert card
    if move.target == HOME:
        if card.rank <= evidence.home.get(card.suit, 0):
            return 1
        return None if card.suit in evidence.home or card in evidence.weights else DETOUR
    if evidence.column_of.get(card) == move.target:
        return 1
    if position.columns[move.target].up[-1:] == (evidence.parents.get(card),):
        return 1
    source = source_of(position, card)
    assert source is not None
    if source == HOME:
        return DETOUR if evidence.home.get(card.suit, card.rank) < card.rank else None
    if source == WASTE:
        return DETOUR if card not in evidence.layout.waste else None
    column = position.columns[source]
    if any(evidence.column_of.get(other) == move.target for other in column.up[column.up.index(card) :]):
        return 1
    return None if position.columns[move.target].empty and not column.down and column.up[0] is card else DETOUR
