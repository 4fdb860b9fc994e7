"""Looking back on a game: what each move did to the chance of winning, and whether the deal could be won."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import permutations
from typing import Protocol

from cardsight.engine.cards import Unseen
from cardsight.engine.game import Game, Step
from cardsight.engine.hint import Hint
from cardsight.engine.moves import Move
from cardsight.engine.position import Position
from cardsight.engine.rules import Rules

COSTLY = 0.1  # of the chance of winning; smaller differences are within the estimate's noise
_MOST_UNSEEN = 3  # each order of the unseen cards takes a search of its own


class Judge(Protocol):
    def hint(self, position: Position, rules: Rules, /) -> Hint: ...

    def win_chance(self, position: Position, rules: Rules, /) -> float | None: ...


@dataclass(frozen=True, slots=True)
class Verdict:
    """On one step."""

    chance: float | None  # of winning, before it
    cost: float = 0.0  # what the choice lost, apart from the luck of any card that it showed
    better: Move | None = None

    @property
    def costly(self) -> bool:
        return self.cost >= COSTLY


def judge_step(step: Step, rules: Rules, judge: Judge) -> Verdict:
    hint = judge.hint(step.before, rules)
    if step.move is None or hint.move is None or hint.win_chance is None or step.move == hint.move:
        return Verdict(hint.win_chance)
    weighed = (choice.win_chance for choice in hint.alternatives if choice.plan == (step.move,))
    after = next(weighed, None)
    if after is None:
        after = judge.win_chance(step.after, rules)  # `after` does not yet show the card that was turned up
    return Verdict(hint.win_chance, 0.0 if after is None else max(0.0, hint.win_chance - after), hint.move)


def costliest(verdicts: Iterable[Verdict], most: int = 5) -> list[int]:
    """The numbers of the steps that cost most, from 0, the worst first."""
    ranked = sorted(enumerate(verdicts), key=lambda pair: -pair[1].cost)
    return [number for number, verdict in ranked[:most] if verdict.costly]


def judge_deal(game: Game, deal: Position | None, winnable: Callable[[Position, Rules], bool | None]) -> str:
    """One sentence. `deal` is the start with every face, if known; `winnable` gives None when it cannot tell."""
    what = "The position at which the game was joined" if game.joined_late else "This deal"
    if game.position.won and not game.kept_illegal:
        return f"{what} could be won, and you won it."
    start = deal or game.with_hindsight(next((step.before for step in game.steps if step.move), game.position))
    slots = [slot for slot in start.slots() if isinstance(slot, Unseen)]
    if start.guessed or start.faults():
        return "Too little is known of how the game began to say whether it could have been won."
    if len(slots) > _MOST_UNSEEN:
        return f"{len(slots)} cards were never seen: too many to say whether the game could have been won."
    orders = permutations(start.unseen_cards)
    found = {winnable(start.reveal(dict(zip(slots, order, strict=True))), game.rules) for order in orders}
    if None in found:
        return "The search ran out of time before it could tell whether the game could have been won."
    if len(found) > 1:
        return f"Whether the game could have been won depends on the {len(slots)} cards that were never seen."
    if True in found:
        return f"{what} could have been won, by a player who knew where every card lay."
    return f"{what} could not have been won, however it was played."
