"""A story: one way in which the game may have gone on since the last view, and its cost in moves."""

from __future__ import annotations

from dataclasses import dataclass, replace

from cardsight.engine.cards import Card, Slot, Unseen
from cardsight.engine.events import Misread, Played, Seen, Undone
from cardsight.engine.moves import Move, carry_out, source_of
from cardsight.engine.position import STOCK_SIZE, Column, Position
from cardsight.engine.rules import Rules
from cardsight.vision.evidence import Evidence
from cardsight.vision.turning import UNWATCHED, WATCHED, hop

DETOUR = 1.7  # a move that does not put a card where it shows
NOT_IN_THE_TALON = 4.5  # a card that is thought to be there was misread
_DRAWS_AT_MOST = 1.8  # however far away a card is thought to be, since the order may be wrong


@dataclass(frozen=True, slots=True)
class Recount:
    """A column has one face-down card more or less. The talon makes up for it."""

    column: int
    more: bool

    def fits(self, position: Position) -> bool:
        """Whether an unseen card can be spared, and has room."""
        talon = position.waste + position.stock
        if self.more:
            return any(isinstance(slot, Unseen) for slot in talon)
        return bool(position.columns[self.column].down) and len(talon) < STOCK_SIZE


Act = Played | Seen | Misread | Undone | Recount


@dataclass(frozen=True, slots=True)
class Story:
    """A card is played from the talon with no draws before it."""

    position: Position
    acts: tuple[Act, ...] = ()
    cost: float = 0.0
    odd: bool = False  # it takes more than plain moves to where their cards show
    objection: str | None = None  # to its illegal move

    def then(self, position: Position, act: Act, cost: float, odd: bool = False) -> Story:
        return Story(position, (*self.acts, act), self.cost + cost, self.odd or odd, self.objection)

    def played(self, move: Move, rules: Rules, cost: float) -> Story:
        return self.then(carry_out(self.position, move, rules), Played(move), cost, cost >= DETOUR)

    def at(self, position: Position, cost: float) -> Story:
        return Story(position, self.acts, self.cost + cost, self.odd, self.objection)

    @property
    def moves(self) -> list[Move]:
        return [act.move for act in self.acts if isinstance(act, Played)]

    @property
    def cards(self) -> list[Card | None]:
        """Those that it moves or turns up."""
        return [*(move.card for move in self.moves), *(act.cards[0] for act in self.acts if isinstance(act, Seen))]

    def at_hand(self, start: Position) -> bool:
        """Whether every card that it moves could be picked up at the start."""
        return all(move.card and source_of(start, move.card) is not None for move in self.moves)

    def blind(self, start: Position) -> bool:
        """Whether it plays a card from the talon that was never seen there."""
        known = {*start.slots(), *(act.cards[0] for act in self.acts if isinstance(act, Seen))}
        return any(move.card not in known for move in self.moves)

    @property
    def illegal(self) -> Move | None:
        return next((act.move for act in self.acts if isinstance(act, Played) and act.kept), None)


def recounted(position: Position, recount: Recount) -> Position:
    column, talon = position.columns[recount.column], [*position.waste, *position.stock]
    if not recount.more:
        shorter = Column(column.down[1:], column.up)
        return replace(position.with_column(recount.column, shorter), stock=position.stock + column.down[:1])
    spare = next(slot for slot in talon[::-1] if isinstance(slot, Unseen))
    waste, stock = (tuple(slot for slot in pile if slot is not spare) for pile in (position.waste, position.stock))
    longer = Column((spare, *column.down), column.up)
    return replace(position.with_column(recount.column, longer), waste=waste, stock=stock)


def on_top(position: Position, card: Card, evidence: Evidence, rules: Rules) -> tuple[Position, float] | None:
    """The position with a card of the talon, or a new one, made playable, and the cost of the draws."""
    talon: list[Slot] = [*position.waste, *position.stock]
    if not talon or any(card in column.down for column in position.columns):
        return None
    turned, miss = len(position.waste), UNWATCHED if evidence.photo else WATCHED * 0.75
    places = [talon.index(card)] if card in talon else [at for at, slot in enumerate(talon) if isinstance(slot, Unseen)]
    ways = [(way[0] * miss, at) for at in places if (way := hop(turned, at + 1, len(talon), rules.draw))]
    cost, at = min(ways, default=(_DRAWS_AT_MOST, places[0]) if places else (NOT_IN_THE_TALON, 0))
    talon[at] = card
    after = replace(position, waste=tuple(talon[: at + 1]), stock=tuple(talon[at + 1 :]))
    return after, min(cost, _DRAWS_AT_MOST) if places else cost
