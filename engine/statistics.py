"""Totals and the Vegas bankroll, from the summaries of stored games."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from itertools import accumulate

from cardsight.engine.game import Game
from cardsight.engine.rules import Rules


class Place(StrEnum):
    """Where a game was played. The two are totalled apart."""

    TABLE = "table"
    SCREEN = "screen"


@dataclass(frozen=True, slots=True)
class Summary:
    key: str
    started: float  # Unix time
    rules: Rules
    over: bool
    won: bool
    score: int
    seconds: float
    moves: int
    marks: str
    in_bankroll: bool


@dataclass(frozen=True, slots=True)
class Totals:
    played: int
    won: int
    marked: int
    best_score: int | None  # None where nothing is scored
    best_seconds: float | None  # this and the next count only wins that were followed from the deal
    fewest_moves: int | None

    @property
    def win_rate(self) -> float:
        return self.won / self.played


_JOINED_LATE = "joined late"


def is_over(game: Game) -> bool:
    return game.ended or game.position.won


def marks(game: Game) -> str:
    """What sets a game apart from one played straight through; empty if nothing does."""
    found = {"take-backs": game.took_back, "illegal move": game.kept_illegal, _JOINED_LATE: game.joined_late}
    return ", ".join(mark for mark, applies in found.items() if applies)


def totals(summaries: Iterable[Summary]) -> dict[Rules, Totals]:
    """For each rule set, the most played first. A game counts once it is over, unless it has no moves left in it."""
    groups: dict[Rules, list[Summary]] = defaultdict(list)
    for summary in summaries:
        if summary.over and summary.moves:
            groups[summary.rules].append(summary)
    return {rules: _totals(games) for rules, games in sorted(groups.items(), key=lambda group: -len(group[1]))}


def _totals(games: list[Summary]) -> Totals:
    whole_wins = [game for game in games if game.won and _JOINED_LATE not in game.marks]
    return Totals(
        played=len(games),
        won=sum(game.won for game in games),
        marked=sum(bool(game.marks) for game in games),
        best_score=max((game.score for game in games if game.rules.scoring != "none"), default=None),
        best_seconds=min((game.seconds for game in whole_wins if game.seconds), default=None),
        fewest_moves=min((game.moves for game in whole_wins), default=None),
    )


def bankroll(summaries: Iterable[Summary]) -> list[int]:
    """0, then the total after each Vegas game since the last reset. A game in progress counts: its stake is paid."""
    scores = (game.score for game in summaries if game.rules.scoring == "vegas" and game.in_bankroll)
    return list(accumulate(scores, initial=0))
