"""What may have happened when no legal play explains the table: a misread card, a miscount, an illegal move."""

from __future__ import annotations

from collections.abc import Iterator, Set
from dataclasses import replace

from cardsight.engine.cards import Card
from cardsight.engine.events import Misread, Played
from cardsight.engine.game import renamed
from cardsight.engine.moves import Move, carry_out, objection, source_of
from cardsight.engine.rules import Rules
from cardsight.vision.evidence import Evidence, on_table
from cardsight.vision.story import Recount, Story, on_top, recounted

_MISREAD_AS_ITS_LIKE, _MISREAD, _RECOUNT, _ILLEGAL = 2.5, 5.0, 4.0, 5.5
_WRONG_TWIN = 2.0  # a covered card was guessed, and is the other one of its rank and colour
_FEW_MOVES = 2  # after more, an illegal move is likelier to be a story that went astray


def mistakes(story: Story, firm: list[Card], evidence: Evidence, rules: Rules, shaky: Set[Card]) -> Iterator[Story]:
    """The story with one more mistake, for each misplaced card that has lasted."""
    position = story.position
    for card in firm:
        if card not in evidence.lasted or card.rank <= position.home[card.suit]:
            continue
        if not story.acts:
            yield from _misreads(story, card, evidence, shaky)
        if (index := evidence.column_of.get(card)) is not None:
            # A card may have been put down to the talon when it was turned up there, or the other way round.
            column = position.columns[index]
            if not column.up and len(column.down) <= 1 and (recount := Recount(index, column.empty)).fits(position):
                yield story.then(recounted(position, recount), recount, _RECOUNT, odd=True)
            if not story.illegal and len(story.moves) <= _FEW_MOVES and not column.awaits_turn_up:
                yield from _illegal(story, card, index, evidence, rules)


def _misreads(story: Story, card: Card, evidence: Evidence, shaky: Set[Card]) -> Iterator[Story]:
    position, twin = story.position, Card.of(card.rank, 3 - card.suit)
    if card in shaky and twin not in set(position.slots()):
        yield story.then(renamed(position, card, twin), Misread(card, twin), _WRONG_TWIN, odd=True)
    wrong = evidence.stand_ins.get(card)
    if wrong and wrong in shaky and card in evidence.column_of and not on_table(position, card):
        right = renamed(position, wrong, card)
        cost = _MISREAD_AS_ITS_LIKE if card in evidence.slips and not evidence.photo else _MISREAD
        if len(right.misfits()) <= len(position.misfits()):
            yield story.then(right, Misread(wrong, card), cost, odd=True)


def _illegal(story: Story, card: Card, index: int, evidence: Evidence, rules: Rules) -> Iterator[Story]:
    """A card that was never seen before is not accused: it may be misread."""
    move, position = Move(card, index), story.position
    if card in position.waste + position.stock and (drawn := on_top(position, card, evidence, rules)):
        story = story.at(*drawn)
    if source_of(story.position, card) is not None and (reason := objection(story.position, move, rules)):
        after = carry_out(story.position, move, rules)
        yield replace(story.then(after, Played(move, kept=True), _ILLEGAL, odd=True), objection=reason)
