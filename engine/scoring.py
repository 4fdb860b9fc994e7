"""The four scoring systems. Times are seconds on the game's clock; nothing here reads a real one."""

from __future__ import annotations

from cardsight.engine.moves import HOME, RECYCLE, WASTE, Move, source_of, turns_up
from cardsight.engine.position import Position
from cardsight.engine.rules import Rules

VEGAS_STAKE = 52
_BONUS = 700_000
_SHORTEST_BONUS_S = 30
_TICK_S = 10


def opening_score(position: Position, rules: Rules) -> int:
    """The score with which a record starts. For a game joined late, it is what the cards show to have been earned."""
    turned_up = sum(max(0, index - len(column.down)) for index, column in enumerate(position.columns))
    points = unseen_points(position.cards_home, turned_up, rules)
    return points - VEGAS_STAKE if rules.scoring == "vegas" else points


def unseen_points(sent_home: int, turned_up: int, rules: Rules) -> int:
    """What moves that nobody saw must have earned."""
    if rules.scoring == "vegas":
        return 5 * sent_home
    return 0 if rules.scoring == "none" else 10 * sent_home + 5 * turned_up


def move_points(position: Position, move: Move, rules: Rules) -> int:
    """What a move is worth, before the floor. It includes the turn-up that the move causes."""
    source = source_of(position, move.card) if move.card else None
    if rules.scoring == "none":
        return 0
    if rules.scoring == "vegas":
        return 5 * ((move.target == HOME) - (source == HOME))
    if move == RECYCLE:
        if rules.draw == 1:
            return -100
        return -20 if rules.scoring == "windows" and position.pass_number >= 3 else 0
    if source == HOME:
        return -15
    placed = 10 if move.target == HOME else 5 if source == WASTE else 0
    return placed + 5 * turns_up(position, move)


def recycles_matter(rules: Rules) -> bool:
    """Whether a pass through the stock that nobody saw would change the score or the passes left."""
    return rules.passes is not None or rules.scoring == "windows" or (rules.scoring == "standard" and rules.draw == 1)


def clock_points(start: float, end: float, rules: Rules) -> int:
    """What the time between two readings of the game's clock costs."""
    return -2 * int(end // _TICK_S - start // _TICK_S) if rules.scoring == "windows" else 0


def win_bonus(seconds: float, rules: Rules) -> int:
    whole = int(seconds)
    if whole < _SHORTEST_BONUS_S or rules.scoring not in ("standard", "windows"):
        return 0
    return _BONUS // whole if rules.scoring == "windows" else (2 * _BONUS + whole) // (2 * whole)


def add(score: int, points: int, rules: Rules) -> int:
    """The score after an event: only Vegas goes below zero."""
    return score + points if rules.scoring == "vegas" else max(0, score + points)
