"""What the worker thread tells the window. Everything here is frozen, so it can cross threads."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from cardsight.engine.events import Event
from cardsight.engine.game import Game, Step
from cardsight.engine.moves import Move
from cardsight.engine.position import Position
from cardsight.engine.rules import Rules
from cardsight.engine.statistics import is_over
from cardsight.engine.store import Entry
from cardsight.vision.follow import Status
from cardsight.vision.reading import Reading


class Mode(StrEnum):
    IDLE = "idle"
    TABLE = "table"  # real cards, through a camera or a recording
    SCREEN = "screen"
    TRIAL = "trial"  # a line being tried on the drawn board


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A game at one revision. Compare by identity: a new one is made only when the game changes."""

    rules: Rules
    start: Position
    deal: Position | None
    log: tuple[Event, ...]
    steps: tuple[Step, ...]
    position: Position
    score: int
    seconds: float
    doubts: tuple[str, ...]
    over: bool
    can_redo: bool

    @staticmethod
    def of(entry: Entry) -> Snapshot:
        game = entry.game
        return Snapshot(
            game.rules,
            game.start,
            entry.deal,
            tuple(game.log),
            tuple(game.steps),
            game.position,
            game.score,
            game.seconds,
            tuple(game.doubts),
            is_over(game),
            game.can_redo,
        )

    @property
    def played(self) -> list[Step]:
        return [step for step in self.steps if step.move]

    @property
    def moves(self) -> int:
        return len(self.played)

    @property
    def listed(self) -> list[Step]:
        """Without the corrections that only regroup the stock, which the tracker makes as it learns the order."""
        return [step for step in self.steps if step.move or step.points or step.before.columns != step.after.columns]

    @property
    def under_way(self) -> bool:
        """Whether leaving it would lose something."""
        return bool(self.steps) and not self.over

    def replayed(self) -> Game:
        return Game(self.rules, self.start, self.log)


@dataclass(frozen=True)
class State:
    mode: Mode = Mode.IDLE
    game: Snapshot | None = None
    beneath: Snapshot | None = None  # the real game, while a line is being tried
    last: Snapshot | None = None  # the game before, until the next one's first move
    status: Status = Status.WAITING
    message: str = ""
    illegal: Move | None = None
    assumed: tuple[str, ...] = ()
    reading: Reading | None = None
    busy: bool = False  # something moves in the picture
    seconds: int = 0
    paused: bool = False
    trouble: str = ""  # why there is no picture to trust
    tip: str = ""  # the coach's
    ended: bool = False  # the recording has run out
    photo: bool = False  # the reading is of a single picture, which no later one will confirm
    bankroll: int | None = None
    unsaved: str = ""  # why the latest moves are not on the disk

    @property
    def trusted(self) -> Snapshot | None:
        """The game, if the cards are known to lie as it says. Only then may a hint be shown."""
        steady = self.status is Status.FOLLOWING and not (self.paused or self.trouble or self.illegal)
        return self.game if steady else None

    @property
    def latest(self) -> Snapshot | None:
        """The most recent game with a move in it."""
        return self.game if self.game and self.game.moves else self.last
