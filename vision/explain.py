"""What best explains the table as it now shows? One best-first search, led by the cards that differ.

Legal moves, take-backs, misread cards, an illegal move and plain disbelief of the picture all have a cost, in moves.
Draws are only estimated here; `talon` works them out once a story is chosen.
"""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, replace
from itertools import count

from cardsight.engine.cards import DECK, Card, Slot, Unseen
from cardsight.engine.events import Misread, Played, Seen, Undone
from cardsight.engine.game import renamed
from cardsight.engine.moves import HOME, WASTE, Move, carry_out, legal_moves, objection, source_of, takes
from cardsight.engine.position import STOCK_SIZE, Column, Position
from cardsight.engine.rules import Rules
from cardsight.vision.evidence import Evidence, on_table, table_of
from cardsight.vision.turning import IN_HAND, UNWATCHED, WATCHED, hop

_DETOUR = 1.7  # a move that does not put a card where it shows
_UNSEEN_TURN_UP, _NEVER_SHOWN, _NO_WASTE = 0.3, 1.5, 0.6
_OTHER_ORIGIN = 0.8  # a new card was first glimpsed on another pile than the one that it is said to come from
_DRAWS_AT_MOST = 1.8  # however far away a card is thought to be, since the order may be wrong
_MISREAD_AS_ITS_LIKE, _MISREAD, _NOT_IN_THE_TALON, _RECOUNT, _ILLEGAL = 2.5, 5.0, 4.5, 4.0, 5.5
_WRONG_TWIN = 2.0  # a covered card was guessed, and is the other one of its rank and colour
_FEW_MOVES = 2  # after more, an illegal move is likelier to be a story that went astray
_GREED = 1.6
_MOST_SECOND_THOUGHTS = 250  # nodes, once everything is explained


@dataclass(frozen=True, slots=True)
class Recount:
    """An empty column has one more face-down card, or a column with only one has none. The talon makes up for it."""

    column: int


Act = Played | Seen | Misread | Undone | Recount


@dataclass(frozen=True, slots=True)
class Story:
    """One way in which the game may have gone on. A card is played from the talon with no draws before it."""

    position: Position
    acts: tuple[Act, ...] = ()
    cost: float = 0.0
    odd: bool = False  # it takes more than plain moves to where their cards show
    objection: str | None = None  # to its illegal move

    def then(self, position: Position, act: Act, cost: float, odd: bool = False) -> Story:
        return Story(position, (*self.acts, act), self.cost + cost, self.odd or odd, self.objection)

    def played(self, move: Move, rules: Rules, cost: float) -> Story:
        return self.then(carry_out(self.position, move, rules), Played(move), cost, cost >= _DETOUR)

    def at(self, position: Position, cost: float) -> Story:
        return Story(position, self.acts, self.cost + cost, self.odd, self.objection)

    @property
    def moves(self) -> list[Move]:
        return [act.move for act in self.acts if isinstance(act, Played)]

    def blind(self, start: Position) -> bool:
        """Whether it plays a card from the talon that was never seen there."""
        known = {*start.slots(), *(act.cards[0] for act in self.acts if isinstance(act, Seen))}
        return any(move.card not in known for move in self.moves)

    @property
    def illegal(self) -> Move | None:
        return next((act.move for act in self.acts if isinstance(act, Played) and act.kept), None)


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
            for child in _mistakes(story, firm, evidence, rules, shaky):
                add(child)
    return sorted((story for story in found if story.cost <= limit), key=lambda story: story.cost)


def recounted(position: Position, recount: Recount) -> Position:
    column, talon = position.columns[recount.column], [*position.waste, *position.stock]
    if column.down:
        return replace(position.with_column(recount.column, Column()), stock=position.stock + column.down)
    spare = next(slot for slot in talon[::-1] if isinstance(slot, Unseen))
    waste, stock = (tuple(slot for slot in pile if slot is not spare) for pile in (position.waste, position.stock))
    return replace(position.with_column(recount.column, Column((spare,))), waste=waste, stock=stock)


def _ended(story: Story, misplaced: list[Card], evidence: Evidence, rules: Rules) -> Story:
    """With the cost of all that is left unexplained, and of the draws after the last card was moved."""
    position, top = story.position, evidence.top
    cost = evidence.disbelief(misplaced) + evidence.unease(position, {move.card for move in story.moves})
    if position.waste and not evidence.layout.waste:
        cost += _NO_WASTE
    elif top and top in position.waste[-3:-1] and not evidence.photo:
        cost += IN_HAND
    elif top and not on_table(position, top):
        position, draws = _on_top(position, top, evidence, rules) or (position, evidence.weights[top])
        cost += min(draws, evidence.weights[top])
    return story.at(position, cost)


def _on_top(position: Position, card: Card, evidence: Evidence, rules: Rules) -> tuple[Position, float] | None:
    """The position with a card of the talon, or a new one, made playable, and the cost of the draws."""
    talon: list[Slot] = [*position.waste, *position.stock]
    if not talon or any(card in column.down for column in position.columns):
        return None
    turned, miss = len(position.waste), UNWATCHED if evidence.photo else WATCHED * 0.75
    places = [talon.index(card)] if card in talon else [at for at, slot in enumerate(talon) if isinstance(slot, Unseen)]
    ways = [(way[0] * miss, at) for at in places if (way := hop(turned, at + 1, len(talon), rules.draw))]
    cost, at = min(ways, default=(_DRAWS_AT_MOST, places[0]) if places else (_NOT_IN_THE_TALON, 0))
    talon[at] = card
    after = replace(position, waste=tuple(talon[: at + 1]), stock=tuple(talon[at + 1 :]))
    return after, min(cost, _DRAWS_AT_MOST) if places else cost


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
            cost = unlikely + _NOT_IN_THE_TALON * in_talon
            turned = position.reveal({card: Unseen(-card.number - 1), column.down[-1]: card})
            seen = story.then(
                turned, Seen(index, (card,)), cost + _OTHER_ORIGIN * (origin not in (None, index)), cost > 0
            )
            if index == goal:
                yield seen.at(turned, _DETOUR * (shows and evidence.runs[index][0] is not card))
            elif card in evidence.parents.values():  # it may be built on before it moves
                yield seen.at(turned, _UNSEEN_TURN_UP)
            for move, cost in _outlets(turned, card, goal, evidence, rules):
                yield seen.played(move, rules, cost + _UNSEEN_TURN_UP)
    outlets = list(_outlets(position, card, goal, evidence, rules))
    if outlets and (drawn := _on_top(position, card, evidence, rules)):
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
                yield Move(card, index), _DETOUR


def _cost(position: Position, move: Move, evidence: Evidence) -> float | None:
    """None for a move that the view gives no reason to suspect."""
    card = move.card
    assert card
    if move.target == HOME:
        if card.rank <= evidence.home.get(card.suit, 0):
            return 1
        return None if card.suit in evidence.home or card in evidence.weights else _DETOUR
    if evidence.column_of.get(card) == move.target:
        return 1
    if position.columns[move.target].up[-1:] == (evidence.parents.get(card),):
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


def _mistakes(story: Story, firm: list[Card], evidence: Evidence, rules: Rules, shaky: Set[Card]) -> Iterator[Story]:
    """A card that was misread before, a miscount, or one illegal move. Each takes a view that has lasted."""
    position = story.position
    for card in firm:
        if card not in evidence.lasted or card.rank <= position.home[card.suit]:
            continue
        twin = Card.of(card.rank, 3 - card.suit)
        if (
            card in shaky
            and card not in evidence.stand_ins.values()
            and not story.acts
            and twin not in set(position.slots())
        ):
            yield story.then(renamed(position, card, twin), Misread(card, twin), _WRONG_TWIN, True)
        wrong = evidence.stand_ins.get(card)
        if wrong and wrong in shaky and card in evidence.column_of and not story.acts and not on_table(position, card):
            right = renamed(position, wrong, card)
            if len(right.misfits()) <= len(position.misfits()):
                yield story.then(
                    right,
                    Misread(wrong, card),
                    _MISREAD_AS_ITS_LIKE if card in evidence.slips and not evidence.photo else _MISREAD,
                    True,
                )
        if card in evidence.column_of and _may_be_miscounted(position, index := evidence.column_of[card]):
            yield story.then(recounted(position, Recount(index)), Recount(index), _RECOUNT, True)
        if card in evidence.column_of and not story.illegal and len(story.moves) <= _FEW_MOVES:
            move, held = Move(card, evidence.column_of[card]), story
            if card in position.waste + position.stock and (drawn := _on_top(position, card, evidence, rules)):
                held = story.at(*drawn)
            awaiting = position.columns[move.target].awaits_turn_up
            free = source_of(held.position, card) is not None
            if free and not awaiting and (reason := objection(held.position, move, rules)):
                after = carry_out(held.position, move, rules)
                yield replace(held.then(after, Played(move, kept=True), _ILLEGAL, True), objection=reason)


def _may_be_miscounted(position: Position, index: int) -> bool:
    """As it is if a card was put down to the talon when it was turned up there, or the other way round."""
    column, talon = position.columns[index], position.waste + position.stock
    if column.empty:
        return any(isinstance(slot, Unseen) for slot in talon)
    return not column.up and len(column.down) == 1 and len(talon) < STOCK_SIZE
