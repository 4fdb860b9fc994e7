"""The advisor for other programs: one JSON object in, one out. docs/protocol.md describes the messages."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import fields
from typing import Any

from cardsight.engine.cards import Card, Unseen
from cardsight.engine.errors import CardsightError, NotationError
from cardsight.engine.events import Played, Seen, Undone
from cardsight.engine.game import Game
from cardsight.engine.hint import THINK, Hint, Outlook
from cardsight.engine.moves import DRAW, WASTE, Move, source_of, turns_up
from cardsight.engine.notation import MAX_LINE, parse_position
from cardsight.engine.position import COLUMNS, Position
from cardsight.engine.rules import Rules

Message = dict[str, Any]
_LONGEST_THINK = 3600  # seconds


class Dialogue:
    """One caller's games. A line that is refused changes nothing, except that any `new` ends the game before it."""

    def __init__(self, advise: Callable[[Position, Rules, float], Hint]) -> None:
        self._advise = advise
        self._game: Game | None = None
        self._advised: Move | None = None
        self._think = THINK

    def answer(self, line: str) -> Message:
        try:
            message = _parse(line)
            think = _think(message.get("think", THINK if "new" in message else self._think))
            if "new" in message:
                self._game = None
                self._game = Game(_rules(message["new"]), _start(message))
            elif "seen" not in message and "played" not in message:
                raise NotationError("A message needs 'new' or 'seen'.")
            elif self._game is None:
                raise NotationError("No game is in progress; start one with 'new'.")
            else:
                self._follow(self._game, message)
            self._think = think
            return self._reply(self._game)
        except CardsightError as error:
            return {"error": str(error)}

    def _follow(self, game: Game, message: Message) -> None:
        move = self._advised if message.get("played") is None else Move.parse(_text(message, "played"))
        if move is None:
            raise NotationError("No move was advised; name the one made in 'played', or start a 'new' game.")
        cards = tuple(None if word == "??" else Card.parse(word) for word in _words(message, "seen"))
        before = game.position
        game.apply(Played(move))
        try:
            pile, most = _view(before, move, game.position)
            if len(cards) > most:
                raise NotationError(f"{move} shows {most or 'no'} card{'s' * (most > 1)}, not {len(cards)}.")
            if cards:
                game.apply(Seen(pile, cards))
            _check_in_view(game.position)
        except CardsightError:
            game.apply(Undone(by_player=False))
            raise

    def _reply(self, game: Game) -> Message:
        hint = self._advise(game.position, game.rules, self._think)
        nothing_to_gain = hint.outlook is Outlook.LOST and game.rules.scoring == "none"
        self._advised = None if nothing_to_gain else hint.move
        return {
            "move": str(self._advised or "resign"),
            "reason": hint.reason,
            "outlook": hint.outlook,
            "win_chance": None if hint.win_chance is None else round(hint.win_chance, 4),
        }


def _parse(line: str) -> Message:
    if len(line) > MAX_LINE:
        raise NotationError(f"The line is longer than the limit of {MAX_LINE:,} characters.")
    try:
        message = json.loads(line)
    except (ValueError, RecursionError):
        message = None
    if not isinstance(message, dict):
        raise NotationError("Each line must be one JSON object.")
    return message


def _think(seconds: object) -> float:
    if isinstance(seconds, bool) or not isinstance(seconds, int | float) or not 0 < seconds <= _LONGEST_THINK:
        raise NotationError(f"'think' takes a number of seconds, above 0 and at most {_LONGEST_THINK:,}.")
    return seconds


def _text(message: Message, name: str) -> str:
    if not isinstance(text := message[name], str):
        raise NotationError(f"'{name}' takes a string.")
    return text


def _words(message: Message, name: str) -> list[str]:
    words = message.get(name, [])
    if not isinstance(words, list) or not all(isinstance(word, str) for word in words):
        raise NotationError(f"'{name}' takes a list of cards, as in [\"7H\"].")
    return words


def _rules(settings: object) -> Rules:
    defaults = {field.name: field.default for field in fields(Rules)}
    if not isinstance(settings, dict) or settings.keys() - defaults.keys():
        raise NotationError(f"'new' takes an object with any of {', '.join(defaults)}.")
    for name, value in settings.items():
        if isinstance(defaults[name], bool) and not isinstance(value, bool):
            raise NotationError(f"'{name}' is true or false.")
    return Rules(**settings)


def _start(message: Message) -> Position:
    if ("up" in message) == ("position" in message):
        raise NotationError("A new game needs either 'up' or 'position'.")
    if "position" in message:
        position = parse_position(_text(message, "position"))
        position.check()
        _check_in_view(position)
        return position
    up = _words(message, "up")
    if len(up) != COLUMNS:
        raise NotationError(f"'up' takes the {COLUMNS} face-up cards of the deal, not {len(up)}.")
    return Position.new_game([Card.parse(word) for word in up])


def _view(before: Position, move: Move, after: Position) -> tuple[int, int]:
    """The pile in which a move brings cards into view, and how many."""
    if move.card is None:
        return WASTE, len(after.waste) - len(before.waste) if move == DRAW else 0
    source = source_of(before, move.card)
    assert source is not None
    return source, int(bool(after.waste) if source == WASTE else turns_up(before, move))


def _check_in_view(position: Position) -> None:
    for index, column in enumerate(position.columns):
        if column.awaits_turn_up:
            raise NotationError(f"The card that is turned up in column {index + 1} must be named.")
    if position.waste and isinstance(position.waste[-1], Unseen):
        raise NotationError("The waste's playable card must be named.")
