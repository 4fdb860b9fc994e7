"""Games, rules and tables in a player's words. No Qt."""

from __future__ import annotations

from itertools import takewhile

from cardsight.engine.cards import Card, Slot
from cardsight.engine.game import Step
from cardsight.engine.moves import DRAW, HOME, Move
from cardsight.engine.position import Column, Guess, Position
from cardsight.engine.rules import Rules

SCORING_NAMES = {"standard": "Standard", "windows": "Windows", "vegas": "Vegas", "none": "No score"}


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" + ("" if number == 1 else "es" if noun.endswith("s") else "s")


def clock_words(seconds: float) -> str:
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes}:{rest:02}" if minutes < 60 else f"{minutes // 60}:{minutes % 60:02}:{rest:02}"


def signed(points: int) -> str:
    return f"{points:+,}" if points else "0"


def score_words(score: int, rules: Rules) -> str:
    return {"none": "–", "vegas": signed(score)}.get(rules.scoring, f"{score:,}")


def chance_words(chance: float | None) -> str:
    """An estimate is never rounded to a certainty."""
    if chance is None:
        return "–"
    return f"{chance if chance in (0, 1) else min(0.99, max(0.01, chance)):.0%}"


def rules_words(rules: Rules) -> str:
    parts = [
        f"Draw {rules.draw}",
        SCORING_NAMES[rules.scoring],
        counted(rules.passes, "pass") if rules.passes else "",
        "any card to a space" if rules.any_card_to_empty else "",
        "" if rules.pull_backs else "no cards back",
        "Thoughtful" if rules.thoughtful else "",
    ]
    return " · ".join(filter(None, parts))


def move_words(move: Move) -> str:
    """Short, for lists."""
    if move.card is None:
        return "Draw" if move == DRAW else "Turn the waste over"
    return f"{move.card.symbol} " + ("home" if move.target == HOME else f"to column {move.target + 1}")


def plan_words(plan: tuple[Move, ...]) -> str:
    """Any turns of the stock, and the card move that they lead to."""
    turns = list(takewhile(lambda move: move.card is None, plan))
    draws = [move_words(turns[0]) if len(turns) == 1 else f"Stock ×{len(turns)}"] if turns else []
    return ", ".join(draws + [move_words(move) for move in plan[len(turns) :][:1]])


def step_words(step: Step) -> str:
    return "Correction" if step.move is None else move_words(step.move) + " (illegal)" * step.kept


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "…", "?", "!")) or not text else ".")


def slot_words(slot: Slot) -> str:
    return slot.name if isinstance(slot, Card) else "an unknown card"


def stock_words(position: Position, rules: Rules) -> str:
    """In Thoughtful the stock may be looked through."""
    words = f"Pass {position.pass_number}" + f" of {rules.passes}" * bool(rules.passes) + " through the stock"
    cards = " ".join(slot.symbol for slot in position.stock if isinstance(slot, Card))
    return f"{words}: {cards}" if rules.thoughtful and cards else f"{words}. Drag a card, or tap it."


def table_words(position: Position) -> str:
    """The whole table, to be read aloud."""
    about = "about " if Guess.STOCK in position.guessed else ""
    parts = [
        f"Waste: {slot_words(position.waste[-1]) if position.waste else 'empty'}",
        f"Stock: {about}{counted(len(position.stock), 'card')}",
        f"Foundations: {', '.join(card.name for card in position.foundations) or 'empty'}",
        *(column_words(index, column) for index, column in enumerate(position.columns)),
    ]
    return " ".join(map(sentence, parts))


def column_words(index: int, column: Column) -> str:
    cards = [f"{len(column.down)} face down"] * bool(column.down) + [card.name for card in column.up]
    return f"Column {index + 1}: {', '.join(cards) or 'empty'}"
