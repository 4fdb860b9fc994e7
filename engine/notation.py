"""Deals and positions as one line of text.

    6D / (1) AC / (2) 9S / - / (?? 4H ??) 8H 7C / (5) QD / (6) ; stock 18 ; waste 2 KS ; home 2H ; pass 2

Columns come first, with face-down cards in brackets. A number stands for that many unseen cards.
"""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count, groupby

from cardsight.engine.cards import DECK, Card, Slot, Unseen
from cardsight.engine.errors import ImpossiblePositionError, NotationError
from cardsight.engine.position import COLUMNS, STOCK_SIZE, Column, Guess, Position

MAX_LINE = 10_000  # characters; the longest position takes about 300
_GAPS = r"\s,;\"'“”‘’\[\]\ufeff\u200b"  # so that a spreadsheet's row or a program's list can be pasted


def _plain(text: str) -> str:
    """A line without the long dashes and the wide letters that word processors and some keyboards put in."""
    if len(text) > MAX_LINE:
        raise NotationError(f"The line is longer than the limit of {MAX_LINE:,} characters.")
    if "\0" in text:
        raise NotationError("This is not UTF-8 text; save it as UTF-8.")
    return re.sub("[–—]", "-", unicodedata.normalize("NFKC", text))


def words_of(text: str) -> list[str]:
    """Split a line at spaces, tabs, commas and quotes."""
    return re.findall(f"[^{_GAPS}]+", _plain(text))


def is_remark(line: str) -> bool:
    """Whether a line of a file is to be passed over: it is blank, a spreadsheet's empty row, or starts with #."""
    return len(line) <= MAX_LINE and bool(re.match(f"[{_GAPS}]*(#|$)", line))


def parse_deal(text: str) -> tuple[Card, ...]:
    """Read 52 cards in dealing order."""
    deck = tuple(Card.parse(word) for word in words_of(text))
    counts = Counter(deck)
    faults = [f"{card} is there {n} times" for card, n in counts.items() if n > 1]
    missing = [str(card) for card in DECK if card not in counts]
    if len(missing) > 8:
        faults.append(f"it has {len(deck)} cards, not 52")
    elif missing:
        faults.append(f"{', '.join(missing)} {'is' if len(missing) == 1 else 'are'} missing")
    if faults:
        raise ImpossiblePositionError(f"This is not a whole deck: {'; '.join(faults)}.")
    return deck


def parse_position(text: str) -> Position:
    """Read a position, or a deal. Its runs need not be legal: `Position.check` tells."""
    text = _plain(text)
    if "/" not in text:
        return Position.deal(parse_deal(text))
    numbers = count()
    tableau, *sections = text.split(";")
    parts: dict[str, list[str]] = {}
    for name, *words in filter(None, map(words_of, sections)):
        if name.lower() in parts or name.lower() not in ("stock", "waste", "home", "pass", "guess"):
            raise NotationError(f"{name[:20]!r} is out of place; use stock, waste, home, pass and guess once each.")
        parts[name.lower()] = words
    position = Position(
        tuple(_column(part, numbers) for part in tableau.split("/")),
        _slots(parts.get("stock", []), numbers),
        _slots(parts.get("waste", []), numbers),
        _home(parts.get("home", [])),
        _pass_number(parts.get("pass", ["1"])),
        _guesses(parts.get("guess", [])),
    )
    left = 52 - sum(1 for _ in position.slots())
    if "stock" not in parts and len(position.columns) == COLUMNS and 4 < left <= STOCK_SIZE:
        raise ImpossiblePositionError(
            f"{left} cards are not accounted for; if they are the stock, add '; stock {left}'."
        )
    position.check(runs=False)
    return position


def position_text(position: Position) -> str:
    columns = [
        " ".join(([f"({_pile(column.down)})"] if column.down else []) + list(map(str, column.up))) or "-"
        for column in position.columns
    ]
    sections = {
        "stock": _pile(position.stock),
        "waste": _pile(position.waste),
        "home": _pile(position.foundations),
        "pass": str(position.pass_number) if position.pass_number > 1 else "",
        "guess": " ".join(sorted(position.guessed)),
    }
    return " ; ".join([" / ".join(columns), *(f"{name} {text}" for name, text in sections.items() if text)])


def _pile(slots: Sequence[Slot]) -> str:
    groups = groupby(slots, key=lambda slot: isinstance(slot, Unseen))
    return " ".join(str(len(list(group))) if unseen else " ".join(map(str, group)) for unseen, group in groups)


def _slots(words: list[str], numbers: Iterator[int]) -> tuple[Slot, ...]:
    slots: list[Slot] = []
    for word in words:
        if re.fullmatch(r"\?\?|[0-9]{1,2}", word):
            slots += [Unseen(next(numbers)) for _ in range(1 if word == "??" else int(word))]
        elif word != "-":
            slots.append(Card.parse(word))
    return tuple(slots)


def _column(text: str, numbers: Iterator[int]) -> Column:
    match = re.fullmatch(r"(?:\(([^()]*)\))?([^()]*)", " ".join(words_of(text)))
    if not match:
        raise NotationError(f"{text.strip()[:30]!r} is not a column; write it as in (2) 9S 8H.")
    up = tuple(Card.parse(word) for word in words_of(match[2]) if word != "-")
    return Column(_slots(words_of(match[1] or ""), numbers), up).turned()


def _home(words: list[str]) -> tuple[int, ...]:
    tops = [Card.parse(word) for word in words if word != "-"]
    heights = {card.suit: card.rank for card in tops}
    if len(heights) < len(tops):
        raise NotationError("List only the exposed card of each foundation after 'home'.")
    return tuple(heights.get(suit, 0) for suit in range(4))


def _pass_number(words: list[str]) -> int:
    if not re.fullmatch(r"[1-9][0-9]{0,5}", " ".join(words)):
        raise NotationError("'pass' takes one number, from 1 up.")
    return int(words[0])


def _guesses(words: list[str]) -> frozenset[Guess]:
    try:
        return frozenset(Guess(word.lower()) for word in words)
    except ValueError:
        raise NotationError(f"'guess' takes any of {', '.join(Guess)}.") from None
