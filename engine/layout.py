"""What one look at the table shows, and the position that it suggests."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import count, islice, zip_longest

from cardsight.engine.cards import RANKS, Card, Slot, Unseen
from cardsight.engine.errors import ImpossiblePositionError
from cardsight.engine.position import STOCK_SIZE, Column, Guess, Position
from cardsight.engine.rules import Rules


@dataclass(frozen=True, slots=True, repr=False)
class Unread:
    """A face-up card that could not be read, or only its rank."""

    rank: int | None = None

    def __repr__(self) -> str:
        return f"{RANKS[self.rank - 1]}?" if self.rank else "??"

    @property
    def symbol(self) -> str:
        return repr(self).replace("T", "10")


Face = Card | Unread


@dataclass(frozen=True, slots=True)
class ColumnView:
    down: int | None = 0  # the face-down cards that show; None if they cannot be counted
    up: tuple[Face, ...] = ()  # buried first


@dataclass(frozen=True, slots=True)
class Layout:
    columns: tuple[ColumnView, ...]  # seven, left to right from the player's seat
    waste: tuple[Face, ...] = ()  # those that show, the playable one last
    foundations: tuple[Face, ...] = ()
    stock: bool = False  # whether one is in view

    @staticmethod
    def of(position: Position) -> Layout:
        """A position as a camera would see it, with everything fanned."""
        return Layout(
            tuple(ColumnView(len(column.down), column.up) for column in position.columns),
            tuple(slot if isinstance(slot, Card) else Unread() for slot in position.waste[-3:]),
            position.foundations,
            bool(position.stock),
        )

    @property
    def faces(self) -> list[Face]:
        return [*(face for column in self.columns for face in column.up), *self.waste, *self.foundations]

    @property
    def squared(self) -> bool:
        """Whether every column shows one card at most, so that it may hide others."""
        return all(len(column.up) + (column.down or 0) <= 1 for column in self.columns)

    def as_json(self) -> dict[str, object]:
        return {
            "columns": [{"down": column.down, "up": list(map(str, column.up))} for column in self.columns],
            "waste": list(map(str, self.waste)),
            "foundations": list(map(str, self.foundations)),
            "stock": self.stock,
        }

    def __str__(self) -> str:
        """The table drawn in text. `##` is a face-down card, and `#?` some that cannot be counted."""
        waste, home = (" ".join(face.symbol for face in pile) or "-" for pile in (self.waste, self.foundations))
        piles = [
            [str(number), *(["#?"] if column.down is None else ["##"] * column.down), *(f.symbol for f in column.up)]
            for number, column in enumerate(self.columns, 1)
        ]
        rows = ("".join(cell.rjust(5) for cell in row).rstrip() for row in zip_longest(*piles, fillvalue=""))
        return "\n".join([f"Stock {'##' if self.stock else '-'}   Waste {waste}   Foundations {home}", *rows])


@dataclass(frozen=True, slots=True)
class Completion:
    position: Position
    assumed: tuple[str, ...]  # in a player's words


def complete(layout: Layout, rules: Rules) -> Completion:
    """Account for all 52 cards. Runs are taken as they lie: `Position.check` says whether they are legal."""
    if any(isinstance(face, Unread) for face in (*layout.foundations, *(f for c in layout.columns for f in c.up))):
        raise ImpossiblePositionError("A face-up card could not be read, so the position is not known.")
    tops = [card for card in layout.foundations if isinstance(card, Card)]
    if len({card.suit for card in tops}) < len(tops):
        raise ImpossiblePositionError("This position is impossible: two foundations are of one suit.")
    home = tuple(next((card.rank for card in tops if card.suit == suit), 0) for suit in range(4))
    unseen = (Unseen(number) for number in count())
    ups = [tuple(card for card in column.up if isinstance(card, Card)) for column in layout.columns]
    waste: list[Slot] = [face if isinstance(face, Card) else next(unseen) for face in layout.waste]
    hidden = 52 - sum(home) - sum(map(len, ups)) - len(waste)
    assumed, guessed = [], set()
    if rules.thoughtful:
        cuts = [_run_start(up, index) for index, up in enumerate(ups)]
        columns = [Column(up[:cut], up[cut:]) for up, cut in zip(ups, cuts, strict=True)]
    else:
        downs, counted = _down_counts(layout, hidden, len(waste))
        columns = [Column(tuple(islice(unseen, down)), up) for down, up in zip(downs, ups, strict=True)]
        hidden -= sum(downs)
        if not counted:
            guessed.add(Guess.DOWN)
            assumed.append(f"The face-down cards cannot be counted; taken as {', '.join(map(str, downs))}.")
    if hidden < 0:
        raise ImpossiblePositionError("This position is impossible: the table shows more than 52 cards.")
    if hidden and (waste or not layout.stock):
        guessed.add(Guess.STOCK)
        where = "in the stock" if layout.stock else "in a stock that is out of view, or under the waste"
        assumed.append(f"The {hidden} cards that are not in the columns or in view are taken to be {where}.")
    if rules.passes != 1 and (waste or hidden < STOCK_SIZE) and (rules.passes or rules.scoring == "windows"):
        guessed.add(Guess.PASS)
        assumed.append("This is taken to be the first pass through the stock.")
    position = Position(tuple(columns), tuple(islice(unseen, hidden)), tuple(waste), home, 1, frozenset(guessed))
    return Completion(position, tuple(assumed))


def _run_start(cards: tuple[Card, ...], most_beneath: int) -> int:
    """Where the movable run begins in a Thoughtful column. As many cards as can be are taken to lie as dealt."""
    return min(most_beneath, max(0, len(cards) - 1))


def _down_counts(layout: Layout, hidden: int, in_waste: int) -> tuple[list[int], bool]:
    """The face-down cards of each column, and whether all were counted. Uncounted ones are as dealt, if they fit."""
    columns = layout.columns
    downs = [index if column.down is None else column.down for index, column in enumerate(columns)]
    doubtful = [index for index, column in enumerate(columns) if column.down is None]
    too_many_left = hidden - sum(downs) + in_waste > STOCK_SIZE
    if too_many_left or (layout.squared and not any(downs) and hidden):
        # Some pile hides cards. Those that show no edge are the likeliest.
        doubtful = [index for index, column in enumerate(columns) if column.up and not column.down]
        for index in doubtful:
            downs[index] = index
    for index in sorted(range(len(columns)), key=lambda index: downs[index] - index):
        while hidden - sum(downs) + in_waste > STOCK_SIZE and downs[index] < 6 and (columns[index].up or downs[index]):
            if downs[index] >= index and not layout.squared:
                break
            downs[index] += 1
    while sum(downs) > hidden and any(downs[index] for index in doubtful):
        downs[max(doubtful, key=downs.__getitem__)] -= 1
    return downs, not doubtful and not too_many_left
