"""Everything that can happen in a game. The camera, the drawn board and a saved record all speak in these."""

from __future__ import annotations

from dataclasses import dataclass

from cardsight.engine.cards import Card
from cardsight.engine.moves import Move
from cardsight.engine.position import Position


@dataclass(frozen=True, slots=True)
class Played:
    move: Move
    clock: float = 0.0  # seconds on the game's clock
    kept: bool = False  # it is illegal, and the player chose to keep it


@dataclass(frozen=True, slots=True)
class Seen:
    """The card turned up in a column, or the last cards of the WASTE, or the first of the STOCK. None is unseen."""

    pile: int
    cards: tuple[Card | None, ...]


@dataclass(frozen=True, slots=True)
class Undone:
    """The last step is taken back. What it revealed stays known."""

    by_player: bool = True  # False if it was recorded by mistake: the game is not marked, and its sightings go too


@dataclass(frozen=True, slots=True)
class Redone:
    pass


@dataclass(frozen=True, slots=True)
class Misread:
    """The card that was taken for `wrong` is `right`, and always was. If `right` was elsewhere, the two swap."""

    wrong: Card
    right: Card


@dataclass(frozen=True, slots=True)
class Corrected:
    """The table is in this position, by moves that are not known. Cards home and turned up are scored."""

    position: Position


@dataclass(frozen=True, slots=True)
class Doubted:
    """The score or the passes left may be wrong."""

    reason: str


@dataclass(frozen=True, slots=True)
class Settled:
    """The player says what the score is, and which pass this is."""

    score: int
    pass_number: int


@dataclass(frozen=True, slots=True)
class Ended:
    """The cards were gathered up, or the game was left for another."""

    withdrawn: bool = False  # the cards were only out of sight, and the game goes on


Event = Played | Seen | Undone | Redone | Misread | Corrected | Doubted | Settled | Ended
