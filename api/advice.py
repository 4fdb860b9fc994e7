"""The library's calls that think: a hint, and the solution of an open deal."""

from __future__ import annotations

from dataclasses import dataclass, fields
from functools import cache
from typing import TYPE_CHECKING

from cardsight.engine.advisor.warmup import warm_up
from cardsight.engine.errors import UnclearPictureError
from cardsight.engine.hint import THINK, Hint, Outlook
from cardsight.engine.layout import complete
from cardsight.engine.moves import HOME, Move, source_of
from cardsight.engine.notation import parse_position
from cardsight.engine.position import Guess, Position
from cardsight.engine.rules import Rules

if TYPE_CHECKING:
    from cardsight.engine.advisor.advisor import Advisor
    from cardsight.engine.solver.solve import Solution
    from cardsight.vision.reading import Doubt, Reading

_GUESSED = {
    Guess.DOWN: "The numbers of face-down cards are a guess.",
    Guess.STOCK: "How the unseen cards are shared between stock and waste is a guess.",
    Guess.PASS: "Which pass through the stock this is, is a guess.",
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Advice(Hint):
    """A hint, with all that it rests on."""

    position: Position
    assumed: tuple[str, ...]  # what no picture could show
    doubts: tuple[str, ...]  # what may have been misread, in piles that the move does not touch

    @property
    def sure(self) -> bool:
        return not self.doubts


def hint(table: Reading | Position | str, rules: Rules | None = None, *, think: float = THINK) -> Advice:
    """The best move for a reading, a position, or the text of a position or a deal, found in `think` seconds at most.

    Raises `ImpossiblePositionError` if no game can give the position, and `UnclearPictureError` if a reading has no
    layout or is in doubt about a pile that the move would touch.
    """
    rules = rules or Rules()
    doubts: tuple[Doubt, ...]
    if isinstance(table, str | Position):
        position = _position(table)
        assumed, doubts = tuple(_GUESSED[guess] for guess in sorted(position.guessed)), ()
    elif table.layout is None:
        raise UnclearPictureError(table.doubts[0].text if table.doubts else "The picture shows no Klondike layout.")
    else:
        completion = complete(table.layout, rules)
        position, assumed, doubts = completion.position, completion.assumed, table.doubts
    position.check()
    # Only a `Position` comes from a game that goes on, where what a pass through the stock shows will be kept.
    found = _advisor(remembers=isinstance(table, Position)).hint(position, rules, think)
    touched = _piles_touched(position, found.move)
    for doubt in doubts:
        # Won, decided, blocked and lost are claims about every pile.
        if found.outlook is not Outlook.OPEN or doubt.pile in touched:
            raise UnclearPictureError(doubt.text)
    said = {field.name: getattr(found, field.name) for field in fields(found)}
    return Advice(**said, position=position, assumed=assumed, doubts=tuple(doubt.text for doubt in doubts))


def solve(deal: Position | str, rules: Rules | None = None, *, seconds: float = 10.0) -> Solution:
    """Whether a deal, or a position with every card known, can be won, and how."""
    from cardsight.engine.solver.solve import solve as search  # Numba: half a second, which bad input need not wait

    return search(_position(deal), rules or Rules(), seconds)


def _position(given: Position | str) -> Position:
    return parse_position(given) if isinstance(given, str) else given


@cache
def _advisor(remembers: bool) -> Advisor:
    from cardsight.engine.advisor.advisor import Advisor

    warm_up()
    return Advisor(remembers)


def _piles_touched(position: Position, move: Move | None) -> set[int | None]:
    """None stands for the table as a whole, as in a `Doubt`."""
    if move is None or move.card is None:
        return set()
    source = source_of(position, move.card)
    if move.target == HOME:
        return {source} if move.card.rank == 1 else {source, HOME}
    # A column only seems empty if its pile was missed, or taken for another.
    return {source, move.target, None} if position.columns[move.target].empty else {source, move.target}
