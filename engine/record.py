"""A game as plain text: the rules, the start, then one event a line. docs/formats.md describes it."""

from __future__ import annotations

import math
from typing import Any

from cardsight.engine.cards import Card
from cardsight.engine.errors import CardsightError, NotationError
from cardsight.engine.events import Corrected, Doubted, Ended, Event, Misread, Played, Redone, Seen, Settled, Undone
from cardsight.engine.game import Game
from cardsight.engine.moves import STOCK, WASTE, Move
from cardsight.engine.notation import is_remark, parse_position, position_text, words_of
from cardsight.engine.rules import Rules

HEADER = "cardsight game 1"
MAX_RECORD = 2_000_000  # characters; a long game takes about 10,000
_PILES = {**{str(index + 1): index for index in range(7)}, "waste": WASTE, "stock": STOCK}
_BARE: dict[str, Event] = {
    "undo": Undone(),
    "unrecord": Undone(by_player=False),
    "redo": Redone(),
    "end": Ended(),
    "resume": Ended(withdrawn=True),
}
_FLAGS = ("any-card-to-empty", "no-pull-backs", "thoughtful")


def rules_text(rules: Rules) -> str:
    chosen = (rules.any_card_to_empty, not rules.pull_backs, rules.thoughtful)
    flags = [flag for flag, on in zip(_FLAGS, chosen, strict=True) if on]
    return " ".join([f"draw {rules.draw} passes {rules.passes or 'unlimited'} scoring {rules.scoring}", *flags])


def parse_rules(text: str) -> Rules:
    """In any order; what is left out is the default."""
    words = words_of(text.lower())
    any_card, no_pull_backs, thoughtful = (flag in words for flag in _FLAGS)
    pairs = [word for word in words if word not in _FLAGS]
    chosen: dict[str, Any] = {
        name: None if value == "unlimited" else int(value) if value.isdecimal() and len(value) < 7 else value
        for name, value in zip(pairs[::2], pairs[1::2], strict=False)
        if name in ("draw", "passes", "scoring")
    }
    if not words or 2 * len(chosen) != len(pairs):
        raise NotationError(f"Write the rules as in: {rules_text(Rules())}.")
    return Rules(**chosen, any_card_to_empty=any_card, pull_backs=not no_pull_backs, thoughtful=thoughtful)


def event_text(event: Event) -> str:
    match event:
        case Played(move, clock, kept):
            return f"{move}{f' at {clock:.3f}'.rstrip('0').rstrip('.') if clock else ''}{' kept' * kept}"
        case Seen(pile, cards):
            name = next(name for name, number in _PILES.items() if number == pile)
            return f"seen {name} {' '.join(str(card or '??') for card in cards)}"
        case Misread(wrong, right):
            return f"misread {wrong} {right}"
        case Corrected(position):
            return f"position {position_text(position)}"
        case Doubted(reason):
            return f"doubt {' '.join(reason.split())}"
        case Settled(score, pass_number):
            return f"settle {score} {pass_number}"
    return next(word for word, bare in _BARE.items() if bare == event)


def parse_event(line: str) -> Event:
    try:
        match words_of(line.lower()):
            case [word] if word in _BARE:
                return _BARE[word]
            case ["seen", pile, *cards] if pile in _PILES and cards:
                return Seen(_PILES[pile], tuple(None if card == "??" else Card.parse(card) for card in cards))
            case ["misread", wrong, right]:
                return Misread(Card.parse(wrong), Card.parse(right))
            case ["position", _, *_]:
                return Corrected(parse_position(_after(line, "position")))
            case ["doubt", _, *_]:
                return Doubted(_after(line, "doubt"))
            case ["settle", score, pass_number] if int(pass_number) > 0 and len(score + pass_number) < 16:
                return Settled(int(score), int(pass_number))
            case [move, *rest] if rest in ([], ["kept"]):
                return Played(Move.parse(move), kept=bool(rest))
            case [move, "at", clock, *rest] if rest in ([], ["kept"]) and 0 <= float(clock) < math.inf:
                return Played(Move.parse(move), float(clock), bool(rest))
    except CardsightError:
        raise
    except ValueError:
        pass
    raise NotationError(f"{line.strip()[:40]!r} is not a move or an event.")


def _after(line: str, keyword: str) -> str:
    return line[line.lower().index(keyword) + len(keyword) :].strip(" \t,")


def record_text(game: Game) -> str:
    lines = [HEADER, f"rules {rules_text(game.rules)}", f"start {position_text(game.start)}"]
    return "\n".join([*lines, *map(event_text, game.log)]) + "\n"


def parse_record(text: str) -> Game:
    """Replay a record. Blank lines and those that start with # are passed over; bare moves may share a line."""
    if len(text) > MAX_RECORD:
        raise NotationError(f"The record is longer than the limit of {MAX_RECORD:,} characters.")
    rules, game = Rules(), None
    for number, line in enumerate(text.splitlines(), 1):
        try:
            words = words_of(line.lower())
            if is_remark(line) or words == HEADER.split():
                continue
            if game:
                only_moves = all(word in ("draw", "recycle") or word[-2:-1] == "-" for word in words)
                for event in words if only_moves else [line]:
                    game.apply(parse_event(event))
            elif words[0] == "rules":
                rules = parse_rules(_after(line, "rules"))
            elif words[0] == "start":
                game = Game(rules, parse_position(_after(line, "start")))
            elif words[:2] == HEADER.split()[:2]:
                raise NotationError("The record comes from a newer version of Cardsight.")
            else:
                raise NotationError("A game record begins with its 'rules' and its 'start'.")
        except CardsightError as error:
            raise type(error)(f"Line {number}: {error}") from None
    if game is None:
        raise NotationError("The record has no 'start' line.")
    return game
