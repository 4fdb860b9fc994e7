"""The 52 cards, and the cards whose faces nobody has seen."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from cardsight.engine.errors import NotationError

RANKS = "A23456789TJQK"
SUITS = "CDHS"
SUIT_SYMBOLS = "♣♦♥♠"
SUIT_NAMES = ("clubs", "diamonds", "hearts", "spades")
RANK_NAMES = ("Ace", *"23456789", "10", "Jack", "Queen", "King")
ACE, KING = 1, 13

# Phones add a variation selector to a suit symbol to show it as an emoji.
_TO_LETTERS = str.maketrans(SUIT_SYMBOLS + "♧♢♡♤", SUITS * 2, "\ufe0e\ufe0f")


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Card:
    """One of the 52 objects in `DECK`. They compare by identity, so get them from `Card.of` or `Card.parse`."""

    rank: int  # 1 (Ace) to 13 (King)
    suit: int  # index into SUITS
    red: bool
    number: int  # index into DECK

    @staticmethod
    def of(rank: int, suit: int) -> Card:
        return DECK[13 * suit + rank - 1]

    @staticmethod
    def parse(text: str) -> Card:
        """Read `TD`, `10d` or `10♦`."""
        try:
            return _BY_TEXT[text.strip().upper().translate(_TO_LETTERS).replace("10", "T")]
        except KeyError:
            raise NotationError(f"{text[:20]!r} is not a card; write a rank, then a suit, as in 7H or 10♦.") from None

    @property
    def name(self) -> str:
        """As a player says it: `7 of hearts`."""
        return f"{RANK_NAMES[self.rank - 1]} of {SUIT_NAMES[self.suit]}"

    @property
    def symbol(self) -> str:
        """As it is printed: `10♦`."""
        return RANKS[self.rank - 1].replace("T", "10") + SUIT_SYMBOLS[self.suit]

    def fits_on(self, parent: Card) -> bool:
        return parent.rank == self.rank + 1 and parent.red != self.red

    def __repr__(self) -> str:
        return RANKS[self.rank - 1] + SUITS[self.suit]

    def __reduce__(self) -> tuple[Callable[[int, int], Card], tuple[int, int]]:
        return Card.of, (self.rank, self.suit)


@dataclass(frozen=True, slots=True, repr=False)
class Unseen:
    """A physical card whose face is not known. `number` follows it from pile to pile."""

    number: int

    def __repr__(self) -> str:
        return "??"


Slot = Card | Unseen

DECK = tuple(Card(rank, suit, suit in (1, 2), 13 * suit + rank - 1) for suit in range(4) for rank in range(1, 14))
_BY_TEXT = {repr(card): card for card in DECK}
