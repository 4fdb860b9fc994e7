"""The readable rules: which moves are legal, and what each one does."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from cardsight.engine.cards import KING, Card
from cardsight.engine.errors import IllegalMoveError, NotationError
from cardsight.engine.position import COLUMNS, Column, Position
from cardsight.engine.rules import Rules

# Piles: 0 to 6 are the columns.
HOME, WASTE, STOCK = 7, 8, 9


@dataclass(frozen=True, slots=True, repr=False)
class Move:
    """A card, with its run, to a column or HOME. `DRAW` and `RECYCLE` have no card."""

    card: Card | None
    target: int

    @staticmethod
    def parse(text: str) -> Move:
        """Read `4H-4`, `AC-F`, `draw` or `recycle`."""
        word = text.strip().lower()
        if word in ("draw", "recycle"):
            return DRAW if word == "draw" else RECYCLE
        card, _, target = word.partition("-")
        if target not in list("1234567f"):
            raise NotationError(f"{text[:20]!r} is not a move; write 4H-4, AC-F, draw or recycle.")
        return Move(Card.parse(card), "1234567f".index(target))

    @property
    def words(self) -> str:
        """As a player says it: `4 of hearts to column 4`."""
        if self.card is None:
            return "draw" if self.target == WASTE else "turn the waste over"
        return f"{self.card.name} to " + ("its foundation" if self.target == HOME else f"column {self.target + 1}")

    def __repr__(self) -> str:
        if self.card is None:
            return "draw" if self.target == WASTE else "recycle"
        return f"{self.card}-{'1234567F'[self.target]}"


DRAW, RECYCLE = Move(None, WASTE), Move(None, STOCK)


def source_of(position: Position, card: Card) -> int | None:
    """The pile from which a card can be picked up, if any."""
    for index, column in enumerate(position.columns):
        if card in column.up:
            return index
    if position.waste and position.waste[-1] is card:
        return WASTE
    return HOME if position.home[card.suit] == card.rank else None


def takes(column: Column, card: Card, rules: Rules) -> bool:
    """Whether the card may be put on the column."""
    if column.up:
        return card.fits_on(column.up[-1])
    return not column.down and (card.rank == KING or rules.any_card_to_empty)


def may_recycle(position: Position, rules: Rules) -> bool:
    passes_left = rules.passes is None or position.pass_number < rules.passes
    return passes_left and bool(position.waste) and not position.stock


def legal_moves(position: Position, rules: Rules) -> Iterator[Move]:
    """Every legal move of a card whose face is known, then the draw or the recycle."""
    waste = [card for card in position.waste[-1:] if isinstance(card, Card)]
    for card in (*(column.up[-1] for column in position.columns if column.up), *waste):
        if position.home[card.suit] + 1 == card.rank:
            yield Move(card, HOME)
    pulled = position.foundations if rules.pull_backs else ()
    for card in (*(card for column in position.columns for card in column.up), *waste, *pulled):
        for index, column in enumerate(position.columns):
            if takes(column, card, rules) and card not in column.up:
                yield Move(card, index)
    if position.stock:
        yield DRAW
    elif may_recycle(position, rules):
        yield RECYCLE


def objection(position: Position, move: Move, rules: Rules) -> str | None:
    """Why the move is illegal, in a player's words; None if it is legal."""
    card = move.card
    if card is None:
        if move == DRAW:
            return None if position.stock else "the stock is empty"
        if may_recycle(position, rules):
            return None
        if position.stock:
            return "the stock is not empty yet"
        return "no pass through the stock is left" if position.waste else "the waste is empty"
    source = source_of(position, card)
    if source is None:
        return f"the {card.name} is not free to move"
    if source == move.target:
        return f"the {card.name} is already there"
    if move.target == HOME:
        if source < COLUMNS and position.columns[source].up[-1] is not card:
            return f"the {card.name} is buried"
        wanted = Card.of(position.home[card.suit] + 1, card.suit)
        return None if card is wanted else f"the {card.name} cannot go home before the {wanted.name}"
    if source == HOME and not rules.pull_backs:
        return "cards may not come back from a foundation"
    column = position.columns[move.target]
    if takes(column, card, rules):
        return None
    if column.up:
        return f"the {card.name} does not fit on the {column.up[-1].name}"
    if column.down:
        return f"the card in column {move.target + 1} must be turned up first"
    return f"only a King may enter an empty column, not the {card.name}"


def play(position: Position, move: Move, rules: Rules) -> Position:
    """The position after a legal move."""
    if reason := objection(position, move, rules):
        raise IllegalMoveError(f"{move} is not allowed: {reason}.")
    return carry_out(position, move, rules)


def carry_out(position: Position, move: Move, rules: Rules) -> Position:
    """Move the cards, whether or not they fit: for a move known to be legal, or an illegal one that is kept."""
    columns, stock, waste, home = list(position.columns), position.stock, position.waste, list(position.home)
    pass_number, card = position.pass_number, move.card
    if card is None:
        if move.target == WASTE:
            stock, waste = stock[rules.draw :], waste + stock[: rules.draw]
        else:
            stock, waste, pass_number = waste + stock, (), pass_number + 1
    else:
        source, run = source_of(position, card), [card]
        if source is None:
            raise IllegalMoveError(f"{move} cannot be made: the {card.name} is not free to move.")
        if source == WASTE:
            waste = waste[:-1]
        elif source == HOME:
            home[card.suit] -= 1
        else:
            down, up = columns[source].down, columns[source].up
            cut = up.index(card)
            columns[source], run = Column(down, up[:cut]).turned(), list(up[cut:])
        if move.target == HOME:
            home[card.suit] += 1
        else:
            columns[move.target] = Column(columns[move.target].down, (*columns[move.target].up, *run))
    return Position(tuple(columns), stock, waste, tuple(home), pass_number, position.guessed)


def turns_up(position: Position, move: Move) -> bool:
    """Whether the move exposes a face-down card."""
    return any(column.down and column.up and column.up[0] is move.card for column in position.columns)
