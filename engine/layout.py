"""What one look at the table shows, and the position that it suggests."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import count, islice, zip_longest

from cardsight.engine.cards import RANKS, Card, Slot, Unseen
from cardsight.engine.errors import ImpossiblePositionError, UnclearPictureError
from cardsight.engine.position import COLUMNS, STOCK_SIZE, Column, Guess, Position
from cardsight.engine.rules import Rules

_MOST_DOWN = COLUMNS - 1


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
    ups = [_known(column.up, f"in column {number}") for number, column in enumerate(layout.columns, 1)]
    tops = _known(layout.foundations, "on a foundation")
    if len({card.suit for card in tops}) < len(tops):
        raise ImpossiblePositionError("This position is impossible: two foundations are of one suit.")
    home = tuple(next((card.rank for card in tops if card.suit == suit), 0) for suit in range(4))
    unseen = (Unseen(number) for number in count())
    waste: list[Slot] = [face if isinstance(face, Card) else next(unseen) for face in layout.waste]
    hidden = 52 - sum(home) - sum(map(len, ups)) - len(waste)
    assumed, guessed = [], set()
    if rules.thoughtful:
        cuts = [min(index, max(0, len(up) - 1)) for index, up in enumerate(ups)]
        columns = [Column(up[:cut], up[cut:]) for up, cut in zip(ups, cuts, strict=True)]
        if any(cut and up[cut].fits_on(up[cut - 1]) for up, cut in zip(ups, cuts, strict=True)):
            assumed.append("Cards that may still lie as they were dealt are taken not to move as a run.")
    else:
        downs = _down_counts(layout, hidden)
        columns = [Column(tuple(islice(unseen, down)), up) for down, up in zip(downs, ups, strict=True)]
        hidden -= sum(downs)
        if downs != [column.down for column in layout.columns]:
            guessed.add(Guess.DOWN)
            assumed.append(f"The face-down cards cannot be counted; taken as {', '.join(map(str, downs))}.")
    if hidden < 0:
        raise ImpossiblePositionError("This position is impossible: the table shows more than 52 cards.")
    if (hidden and waste) or (not layout.stock and (hidden or guessed)):
        guessed.add(Guess.STOCK)
    if hidden and (hidden < STOCK_SIZE or Guess.STOCK in guessed):
        cards = (
            "The one card not in view is" if hidden == 1 else f"The {hidden} cards not in the columns or in view are"
        )
        assumed.append(f"{cards} taken to be in {'the stock' if layout.stock else 'a stock that is out of view'}.")
    if rules.passes != 1 and (waste or hidden < STOCK_SIZE) and (rules.passes or rules.scoring == "windows"):
        guessed.add(Guess.PASS)
        assumed.append("This is taken to be the first pass through the stock.")
    position = Position(tuple(columns), tuple(islice(unseen, hidden)), tuple(waste), home, 1, frozenset(guessed))
    return Completion(position, tuple(assumed))


def _known(faces: tuple[Face, ...], where: str) -> tuple[Card, ...]:
    cards = tuple(face for face in faces if isinstance(face, Card))
    if len(cards) < len(faces):
        raise UnclearPictureError(f"A card {where} cannot be read, so the position is not known.")
    return cards


def _down_counts(layout: Layout, hidden: int) -> list[int]:
    """How many of the hidden cards lie face down in each column: as counted, unless the rest could not be the stock."""
    columns = layout.columns
    most, fewest = hidden - layout.stock, hidden + len(layout.waste) - STOCK_SIZE
    downs = [min(column.down or 0, _MOST_DOWN + (not column.up)) for column in columns]
    # A column that shows no edge hides cards if none shows any, or if too many would be left for the stock.
    edges_missed = sum(downs) + sum(i for i, c in enumerate(columns) if c.down is None) < fewest or (
        layout.squared and not any(downs)
    )
    uncounted = [i for i, c in enumerate(columns) if c.down is None or (edges_missed and c.up and not c.down)]
    for index in uncounted:
        downs[index] = max(index, not columns[index].up)
    for as_dealt in (True, False):  # beyond the deal, a squared pile hides its own run too
        for index in reversed(range(len(columns))):
            if columns[index].up or downs[index]:
                downs[index] += max(0, min((index if as_dealt else _MOST_DOWN) - downs[index], fewest - sum(downs)))
    for group in (uncounted, range(len(columns))):
        while sum(downs) > most and (spare := [i for i in group if downs[i] > (not columns[i].up)]):
            downs[max(spare, key=downs.__getitem__)] -= 1
    return downs
