"""What may have happened when no legal play explains the table: a take-back, a misread card, an illegal move."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from cardsight.engine.cards import Card, Slot, Unseen
from cardsight.engine.errors import CardsightError
from cardsight.engine.events import Misread
from cardsight.engine.game import Game
from cardsight.engine.layout import ColumnView, Layout, complete
from cardsight.engine.moves import HOME, Move, objection, source_of
from cardsight.engine.position import COLUMNS, Column, Guess, Position
from cardsight.engine.rules import Rules
from cardsight.vision.evidence import Evidence

_FURTHEST_BACK = 12


def steps_taken_back(game: Game, evidence: Evidence) -> int:
    """How many steps ago the table looked like this; 0 if it never did."""
    shown = evidence.layout.waste[-1:]
    for back, step in enumerate(game.steps[: -_FURTHEST_BACK - 1 : -1], 1):
        then = game.with_hindsight(step.before)
        if not evidence.misplaced(then) and not evidence.lifted(then) and shown in ((), then.waste[-1:]):
            return back
    return 0


def misreads(position: Position, evidence: Evidence) -> Iterator[Misread]:
    """Where one card shows in the very place of another, which itself shows nowhere."""
    misplaced = evidence.misplaced(position)
    face_up = {card for column in position.columns for card in column.up}
    if len(misplaced) == 1 and misplaced[0] in evidence.column_of and misplaced[0] not in face_up:
        right, index = misplaced[0], evidence.column_of[misplaced[0]]
        run, believed = evidence.runs[index], position.columns[index].up
        depth = len(run) - run.index(right)
        if depth <= len(believed) and believed[-depth] not in evidence.layout.faces:
            yield Misread(believed[-depth], right)


def illegal_moves(position: Position, evidence: Evidence, rules: Rules) -> Iterator[Move]:
    """Moves that the rules forbid, which would put a misplaced card where it shows."""
    for card in evidence.misplaced(position):
        move = Move(card, evidence.column_of.get(card, HOME))
        if move.target != HOME and source_of(position, card) is not None and objection(position, move, rules):
            yield move


def deal_in(layout: Layout, rules: Rules) -> Position | None:
    """The fresh deal that a layout shows, if it does."""
    runs = [[face for face in column.up if isinstance(face, Card)] for column in layout.columns]
    sizes = list(range(1, COLUMNS + 1)) if rules.thoughtful else [1] * COLUMNS
    if layout.foundations or [len(run) for run in runs] != sizes or sum(len(c.up) for c in layout.columns) != sum(sizes):
        return None
    start = Position.new_game()
    pairs = zip(start.columns, runs, strict=True)
    start = start.reveal({s: card for column, run in pairs for s, card in zip(column.down[::-1], run[::-1], strict=False)})
    return None if start.faults() else start


def as_it_lies(layout: Layout, rules: Rules, believed: Position) -> Position:
    """The table's position, with what the picture cannot show filled in from the believed one."""
    shown = set(layout.faces)
    views = tuple(_filled_in(view, column, shown) for view, column in zip(layout.columns, believed.columns, strict=True))
    position = complete(replace(layout, columns=views), rules).position
    pass_unknown = {Guess.PASS} & believed.guessed
    position = replace(position, pass_number=believed.pass_number, guessed=position.guessed - {Guess.PASS} | pass_unknown)
    talon: list[Slot] = [*believed.waste, *believed.stock]
    placed = set(replace(position, stock=(), waste=()).slots())
    if len(talon) == len(position.waste) + len(position.stock) and not placed & {*talon} - {*filter(_unseen, talon)}:
        numbered = believed.reveal({slot: Unseen(100 + n) for n, slot in enumerate(talon) if _unseen(slot)})
        guessed = position.guessed - {Guess.STOCK} | believed.guessed
        position = replace(position, stock=numbered.stock, waste=numbered.waste, guessed=guessed)
    if faults := position.faults():
        raise CardsightError(f"The table cannot be taken as it lies: {faults[0]}.")
    return position


def _unseen(slot: Slot) -> bool:
    return isinstance(slot, Unseen)


def _filled_in(view: ColumnView, column: Column, shown: set[object]) -> ColumnView:
    if view.up and view.up[0] in column.up:
        hidden = column.up[: column.up.index(view.up[0])]
        if not shown & set(hidden):
            return ColumnView(len(column.down), (*hidden, *view.up))
    if view.up and not view.down:
        return ColumnView(max(0, len(column.down) - 1), view.up)
    return view
