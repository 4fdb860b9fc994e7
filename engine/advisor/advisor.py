"""The strong player: a value network and play-outs while cards are unknown, and the exact solver once none is."""

from __future__ import annotations

import time
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import permutations

from cardsight.engine.advisor import words
from cardsight.engine.advisor.choices import LOOK, workspace
from cardsight.engine.advisor.outcome import Plan, finish
from cardsight.engine.advisor.plain import plain_hint
from cardsight.engine.advisor.race import Line, Race, prepare
from cardsight.engine.cards import Card, Slot, Unseen
from cardsight.engine.hint import THINK, Choice, Hint
from cardsight.engine.moves import RECYCLE, carry_out
from cardsight.engine.notation import position_text
from cardsight.engine.position import Guess, Position
from cardsight.engine.rules import Rules
from cardsight.engine.solver.convert import compact, realise, turn_until
from cardsight.engine.solver.solve import Verdict, solve, with_every_card_known

_SEARCH_SHARE = 0.8  # of the time allowed; the rest is for turning the result into moves and words
_POSITIONS_PER_SECOND = 2_000_000  # the solver's budget: what a slow machine manages
_ALTERNATIVES = 3
_FEW_UNSEEN, _FEW_POSITIONS = 4, 2_000  # each order of so few cards can be solved, to prove a game lost
_SLIM = 0.001  # only a proof gives a chance nearer to 0 or 1
# Fitted to the advisor's own games. The odds are by the draw, and by whether the passes are unlimited.
_SHARPER, _BETTER_ODDS = 1.07, {(3, True): 1.05, (1, True): 1.11, (3, False): 1.17, (1, False): 1.0}


@dataclass(frozen=True, slots=True)
class _Decision:
    plan: Plan
    chance: float | None  # exactly 0 or 1 only if proved
    alternatives: tuple[Choice, ...] = ()


class Advisor:
    """Decides once for each card that comes into view, and keeps to that plan while the player does. Not thread-safe.

    With `remembers=False` each position stands alone, as a single photo does: a pass through the stock made only to
    learn its order is then not advised, since nobody would keep what it showed.
    """

    def __init__(self, remembers: bool = True) -> None:
        self._remembers = remembers
        self._space = workspace()
        self._plan: dict[tuple[Position, Rules], _Decision] = {}  # what is left of it at each position on the way
        self._pondered: dict[tuple[Position, Rules], _Decision] = {}
        self._ahead: Iterator[tuple[Position, Rules, float]] = iter(())

    def hint(self, position: Position, rules: Rules, think: float = THINK) -> Hint:
        """The best plan that about `think` seconds find. The same visible position always gets the same one."""
        if hint := words.pause_hint(position):
            return hint
        position = _deduced(position)
        decision = self._plan.get((position, rules))
        if decision is None:
            decision = self._pondered.get((position, rules)) or self._decide(position, rules, think)
            if decision is None:
                # Its plan is kept too, or the search might undo the first step of it.
                hint = plain_hint(position, rules)
                if hint.plan:
                    self._adopt(position, rules, think, _Decision(hint.plan, hint.win_chance))
                return hint
            self._adopt(position, rules, think, decision)
        return _in_words(position, rules, decision)

    def win_chance(self, position: Position, rules: Rules) -> float | None:
        """Also where the card that has just come into view is not yet known. It leaves the plan as it is."""
        if position.won:
            return 1.0
        position = _deduced(position)
        if position.faults() or position.misfits() or len(_blanks(position)) > 1:
            return None
        if _blanks(position):
            return _stated(self._race(position, rules, THINK).chance(), rules)
        decision = self._plan.get((position, rules)) or self._decide(position, rules, THINK)
        return decision.chance if decision else None

    def ponder(self) -> bool:
        """Decide in advance on one of the cards that the plan may bring into view. False once none is left."""
        for position, rules, think in self._ahead:
            if decision := self._decide(position, rules, think):
                self._pondered[position, rules] = decision
            return True
        return False

    def _adopt(self, position: Position, rules: Rules, think: float, decision: _Decision) -> None:
        self._plan, self._pondered = {(position, rules): decision}, {}
        if not self._remembers:
            self._plan = {}
            return
        for done, move in enumerate(decision.plan, 1):
            position = carry_out(position, move, rules)
            if done < len(decision.plan):
                self._plan[position, rules] = _Decision(decision.plan[done:], decision.chance)
        self._ahead = ((after, rules, think) for after in _sights(position, decision.plan, rules))

    def _decide(self, position: Position, rules: Rules, think: float) -> _Decision | None:
        """None where rules of thumb must do."""
        if position.faults() or position.misfits():
            return None
        if position.unseen_cards:
            return self._weigh(position, position, rules, think)
        aim = rules if rules.scoring == "none" else replace(rules, scoring="vegas")  # points are cards home
        found = solve(position, aim, _SEARCH_SHARE * think / 2, positions=_POSITIONS_PER_SECOND * think / 2)
        if found.verdict is not Verdict.UNKNOWN:
            plan = min(filter(None, (found.moves, finish(position, rules))), key=len, default=())
            return _Decision(plan, float(found.verdict is Verdict.WIN))
        # Too hard to solve in time, so play as if the face-down cards were not known.
        down = [slot for column in position.columns for slot in column.down]
        veiled = position.reveal({slot: Unseen(number) for number, slot in enumerate(down)})
        return self._weigh(position, veiled, rules, think / 2) if down else None

    def _weigh(self, position: Position, seen: Position, rules: Rules, think: float) -> _Decision | None:
        ranking = self._race(seen, rules, think).rank(turn_ups_first=not self._remembers and rules.passes is None)
        choices = self._choices(position, rules, ranking.lines)
        best = next(choices)
        if ranking.sights is False or (ranking.lines[0].chance < 20 * _SLIM and _lost_in_every_order(position, rules)):
            return _Decision(best.plan, 0.0)
        # A stock that is out of view may be in the player's hand.
        if (best.plan[:1] == (RECYCLE,) and Guess.STOCK in position.guessed) or not (best.plan or ranking.sights):
            return None
        return _Decision(best.plan, best.win_chance, tuple(choices))

    def _race(self, position: Position, rules: Rules, think: float) -> Race:
        prepare()
        deadline = time.perf_counter() + _SEARCH_SHARE * think
        layout, root = compact(position, rules)
        # Only a squared waste leaves an unseen card beneath a seen one.
        seen = [isinstance(slot, Card) for slot in position.waste + position.stock]
        watched = Guess.STOCK not in position.guessed
        layout["squared"] = watched and seen != sorted(seen, reverse=True)
        layout["patient"] = watched and self._remembers
        return Race(layout, root, rules, zlib.crc32(position_text(position).encode()), think, deadline, self._space)

    @staticmethod
    def _choices(position: Position, rules: Rules, lines: tuple[Line, ...]) -> Iterator[Choice]:
        """The best line, then the next best that start otherwise."""
        starts: set[tuple[int, ...]] = set()
        for line in lines:
            if line.moves[:1] not in starts and len(starts) <= _ALTERNATIVES:
                starts.add(line.moves[:1])
                moves, after = realise(position, (move for move in line.moves if move < LOOK), rules)
                if line.moves and line.moves[-1] >= LOOK:
                    moves += turn_until(after, (position.waste + position.stock)[line.moves[-1] - LOOK], rules)[0]
                yield Choice(tuple(moves), _stated(line.chance, rules))


def _in_words(position: Position, rules: Rules, decision: _Decision) -> Hint:
    plan, chance = decision.plan, decision.chance
    if chance in (0, 1) and position.guessed - {Guess.PASS}:
        # The proof rests on a guess.
        return words.plan_hint(position, plan, rules) if plan else words.no_move_hint(position)
    if chance == 0:
        return words.lost_hint(position, plan, rules)
    if not plan:
        return words.stop_hint()
    if chance == 1 and not position.face_down and (not position.stock + position.waste or finish(position, rules)):
        return words.decided_hint(plan)
    return replace(words.plan_hint(position, plan, rules), win_chance=chance, alternatives=decision.alternatives)


def _stated(chance: float, rules: Rules) -> float:
    """The network's chance is that of a player with no play-outs, who wins less often than the advisor."""
    chance = min(max(chance, 0.0), 1.0)
    wins, losses = _BETTER_ODDS[rules.draw, rules.passes is None] * chance**_SHARPER, (1 - chance) ** _SHARPER
    return min(max(float(wins / (wins + losses)), _SLIM), 1 - _SLIM)


def _deduced(position: Position) -> Position:
    """The last unseen card can only be the one that is missing."""
    return with_every_card_known(position) if len(position.unseen_cards) == 1 else position


def _blanks(position: Position) -> list[Unseen]:
    """The cards that are due to be seen."""
    slots = (*(column.down[-1] for column in position.columns if column.awaits_turn_up), *position.waste[-1:])
    return [slot for slot in slots if isinstance(slot, Unseen)]


def _sights(end: Position, plan: Plan, rules: Rules) -> Iterator[Position]:
    """What the end of a plan may turn out to be. A draw of three shows too many things to think of them all."""
    if plan and (plan[-1].card or rules.draw == 1):
        for blank in _blanks(end):
            yield from (_deduced(end.reveal({blank: card})) for card in end.unseen_cards)


def _lost_in_every_order(position: Position, rules: Rules) -> bool:
    slots: list[Slot] = [slot for slot in position.slots() if isinstance(slot, Unseen)]
    orders = (dict(zip(slots, order, strict=True)) for order in permutations(position.unseen_cards))
    to_win = replace(rules, scoring="none")
    return 0 < len(slots) <= _FEW_UNSEEN and all(
        solve(position.reveal(order), to_win, positions=_FEW_POSITIONS).verdict is Verdict.LOSS for order in orders
    )
