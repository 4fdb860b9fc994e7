"""Takes up a game from the table alone: at its deal, in the middle, or after the thread was lost."""

from __future__ import annotations

from dataclasses import replace

from cardsight.engine.cards import Card, Slot, Unseen
from cardsight.engine.errors import CardsightError
from cardsight.engine.layout import ColumnView, Face, Layout, complete
from cardsight.engine.position import COLUMNS, Column, Guess, Position
from cardsight.engine.rules import Rules

_FEWEST_READ = 6  # of a deal's seven face-up cards; the last is named when it can be read


def deal_in(layout: Layout, rules: Rules) -> Position | None:
    """The fresh deal that a layout shows, if it does."""
    runs = [[face for face in column.up if isinstance(face, Card)] for column in layout.columns]
    if rules.thoughtful:
        dealt = [len(run) for run in runs] == list(range(1, COLUMNS + 1))
    else:
        singles = all(len(run) == 1 or (view.up and not run) for run, view in zip(runs, layout.columns, strict=True))
        dealt = singles and sum(map(len, runs)) >= _FEWEST_READ
    if layout.foundations or not dealt:
        return None
    start = Position.new_game()
    pairs = (zip(column.down[::-1], run[::-1], strict=False) for column, run in zip(start.columns, runs, strict=True))
    start = start.reveal({slot: card for pair in pairs for slot, card in pair})
    return None if start.faults() else start


def as_it_lies(layout: Layout, rules: Rules, believed: Position) -> Position:
    """The table's position, with what the picture cannot show filled in from the believed one."""
    shown = set(layout.faces)
    views = tuple(
        _filled_in(view, column, shown) for view, column in zip(layout.columns, believed.columns, strict=True)
    )
    position = complete(replace(layout, columns=views), rules).position
    pass_unknown = {Guess.PASS} & believed.guessed
    position = replace(
        position, pass_number=believed.pass_number, guessed=position.guessed - {Guess.PASS} | pass_unknown
    )
    talon: list[Slot] = [*believed.waste, *believed.stock]
    placed = set(replace(position, stock=(), waste=()).slots())
    unseen = [slot for slot in talon if isinstance(slot, Unseen)]
    if len(talon) == len(position.waste) + len(position.stock) and placed.isdisjoint({*talon} - {*unseen}):
        numbered = believed.reveal({slot: Unseen(100 + number) for number, slot in enumerate(unseen)})
        guessed = position.guessed - {Guess.STOCK} | believed.guessed
        position = replace(position, stock=numbered.stock, waste=numbered.waste, guessed=guessed)
    if faults := position.faults():
        raise CardsightError(f"The table cannot be taken as it lies: {faults[0]}.")
    return position


def _filled_in(view: ColumnView, column: Column, shown: set[Face]) -> ColumnView:
    if view.up and view.up[0] in column.up:
        hidden = column.up[: column.up.index(view.up[0])]
        if not shown & set(hidden):
            return ColumnView(len(column.down), (*hidden, *view.up))
    if view.up and not view.down:
        return ColumnView(max(0, len(column.down) - 1), view.up)
    return view
