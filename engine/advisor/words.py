"""A plan in a player's words. Every reason is read off the plan by playing it, so it cannot be untrue."""

from __future__ import annotations

from itertools import groupby, takewhile

from cardsight.engine.advisor.outcome import Plan, is_blocked, is_safe
from cardsight.engine.cards import Card, Unseen
from cardsight.engine.hint import Hint, Outlook
from cardsight.engine.moves import DRAW, HOME, RECYCLE, WASTE, Move, carry_out, source_of, turns_up
from cardsight.engine.position import COLUMNS, Guess, Position
from cardsight.engine.rules import Rules

_HORIZON = 30  # moves; what lies further along a plan explains nothing
_QUICK_PROOF = 150  # arrangements; a lost game that takes more to prove blocked is just called lost


def pause_hint(position: Position) -> Hint | None:
    """The hint where the game is won, or a card must be looked at first."""
    if position.won:
        return Hint((), "You have won", "All 52 cards are home.", Outlook.WON, 1.0)
    for index, column in enumerate(position.columns):
        if column.awaits_turn_up:
            return Hint((), f"Turn up the card in column {index + 1}", "The best move depends on what it is.")
    if position.waste and isinstance(position.waste[-1], Unseen):
        return Hint((), "Show the waste's playable card", "The best move depends on what it is.")
    return None


def plan_hint(position: Position, plan: Plan, rules: Rules) -> Hint:
    return Hint(plan, action(plan), reason(position, plan[:_HORIZON], rules))


def decided_hint(plan: Plan) -> Hint:
    why = f"The game is decided: every card goes home in {len(plan)} more move{'s' * (len(plan) > 1)}."
    return Hint(plan, action(plan), why, Outlook.DECIDED, 1.0)


def blocked_hint() -> Hint:
    why = "No sequence of moves turns up a card, plays from the waste or gains a card home."
    return Hint((), "The game is blocked", why, Outlook.BLOCKED, 0.0)


def lost_hint(position: Position, plan: Plan, rules: Rules) -> Hint:
    """For a game that is proved lost. The plan, if there is one, is for the score."""
    if plan:
        return Hint(plan, action(plan), "The game cannot be won, so this is only for the score.", Outlook.LOST, 0.0)
    if is_blocked(position, rules, _QUICK_PROOF):
        return blocked_hint()
    return Hint((), "The game is lost", "Some moves are left, but no sequence of them wins.", Outlook.LOST, 0.0)


def stop_hint() -> Hint:
    """For Vegas."""
    return Hint((), "Stop here", "Going on is expected to take more cards off the foundations than it brings home.")


def no_move_hint(position: Position) -> Hint:
    """Nothing useful was found, but the game is not proved to be blocked."""
    if Guess.STOCK in position.guessed:
        return Hint((), "No move among the cards in view", "What to do next depends on the stock, which is not known.")
    return Hint((), "No useful move found", "No way was found to turn up a card or to play from the waste.")


def action(plan: Plan) -> str:
    """The next step: any turns of the stock, and the card move that follows them."""
    turns = list(takewhile(lambda move: move.card is None, plan))
    steps = []
    for move, same in groupby(turns):
        times = len(list(same))
        steps.append(move.words + {1: "", 2: " twice"}.get(times, f" {times} times"))
    text = ", then ".join(steps + [move.words for move in plan[len(turns) :][:1]])
    return text[0].upper() + text[1:]


def reason(position: Position, plan: Plan, rules: Rules) -> str:
    """Why the plan's first card move, or its turning of the stock, is worth making."""
    steps: list[tuple[Position, Move]] = []
    for move in plan:
        if move.card:
            steps.append((position, move))
        position = carry_out(position, move, rules)
    if not steps:
        if plan[-1] == RECYCLE:
            return "It starts the next pass through the stock."
        if rules.passes is None:
            return "It shows a stock card that has not been seen yet, and the stock can be gone through again."
        return "It shows a stock card that has not been seen yet."
    return _purpose(steps, plan, rules)


def _purpose(steps: list[tuple[Position, Move]], plan: Plan, rules: Rules) -> str:
    (before, move), later = steps[0], steps[1:]
    card = move.card
    assert card is not None
    source = source_of(before, card)
    if turns_up(before, move):
        return f"It turns up a card in {_hiding_column(before, card)}."
    if move.target == HOME and is_safe(before, card):
        if card.rank <= 2:
            return "Aces and twos are of no use in the columns."
        return "It is safe at home: any card that could be put on it can go home instead."
    goal = next(
        (f"a turn-up in {_hiding_column(p, m.card)}" for p, m in later if m.card and turns_up(p, m)),
        None,
    )
    gain = _gain(before, move, later, rules)
    if gain:
        return f"It {gain}, on the way to {goal}." if goal else f"It {gain}."
    if source == WASTE and rules.draw == 3 and RECYCLE in plan[plan.index(move) :] and before.stock:
        return "It regroups the stock, so that other cards come within reach on the next pass."
    if goal:
        return f"It is part of a plan that leads to {goal}."
    if move.target == HOME:
        return "It brings one more card home."
    if source == WASTE:
        return "It brings a card from the waste into play."
    return "It rearranges the columns for the moves that follow." if later or DRAW in plan else "It frees a place."


def _gain(before: Position, move: Move, later: list[tuple[Position, Move]], rules: Rules) -> str | None:
    """What a later move of the plan owes to this one."""
    card = move.card
    assert card is not None
    source = source_of(before, card)
    after = carry_out(before, move, rules)
    in_column = source is not None and source < COLUMNS
    uncovered = after.columns[source].up[-1:] if source is not None and in_column else ()
    for here, step in later:
        assert step.card is not None
        onto = here.columns[step.target].up[-1:] if step.target != HOME else ()
        if move.target != HOME and onto == (card,):
            return f"makes a place for the {step.card.name}"
        if move.target == step.target == HOME and (step.card.suit, step.card.rank) == (card.suit, card.rank + 1):
            return f"lets the {step.card.name} go home"
        if in_column and step.target == source and not uncovered and not onto:
            return f"empties column {step.target + 1} for the {step.card.name}"
        if uncovered and onto == uncovered:
            return f"frees the {uncovered[0].name} to take the {step.card.name}"
        if step.card in uncovered and step.target == HOME:
            return f"frees the {step.card.name} to go home"
        if source == WASTE and after.waste[-1:] == (step.card,):
            return f"uncovers the {step.card.name} in the waste"
    if source == WASTE and after.waste and isinstance(after.waste[-1], Unseen):
        return "uncovers a waste card that has not been seen yet"
    return None


def _hiding_column(position: Position, card: Card) -> str:
    index = next(index for index, column in enumerate(position.columns) if card in column.up)
    hidden = [len(column.down) for column in position.columns]
    most = Guess.DOWN not in position.guessed and hidden[index] > max(1, *hidden[:index], *hidden[index + 1 :])
    return f"column {index + 1}" + (", which hides the most" if most else "")
