"""A sitting at a real table, or at the drawn board. No Qt; used on the worker thread only."""

from __future__ import annotations

import time
from abc import ABC, abstractmethod
from dataclasses import replace

from cardsight.engine.advisor.outcome import finish
from cardsight.engine.clock import Clock
from cardsight.engine.errors import IllegalMoveError
from cardsight.engine.events import Ended, Event, Played
from cardsight.engine.game import Game
from cardsight.engine.moves import Move
from cardsight.engine.rules import Rules
from cardsight.engine.screen import ScreenGame, safe_move
from cardsight.engine.statistics import Place, is_over
from cardsight.engine.store import Entry
from cardsight.gui.state import Mode, Snapshot, State
from cardsight.vision.cameras import Kind
from cardsight.vision.coach import coach
from cardsight.vision.feed import Feed
from cardsight.vision.follow import Follower, Status, Update

_COACH_EVERY_S = 1.5


class Sitting(ABC):
    place: Place
    entry: Entry | None = None
    _snapshot: tuple[Game, Snapshot] | None = None

    @abstractmethod
    def state(self) -> State: ...

    @abstractmethod
    def to_keep(self) -> list[Entry]:
        """The games that belong in the store and may have changed since the last call."""

    @abstractmethod
    def tick(self) -> None:
        """Called for each new frame, and a few times a second."""

    @abstractmethod
    def apply(self, event: Event) -> None: ...

    @abstractmethod
    def play(self, move: Move) -> None: ...

    @abstractmethod
    def pause(self, paused: bool) -> None: ...

    def finish(self) -> None:
        """Play out a decided game, in no time."""
        for move in self._finishing_moves():
            self.apply(Played(move))

    def _finishing_moves(self) -> tuple[Move, ...]:
        if plan := self.entry and finish(self.entry.game.position, self.entry.game.rules):
            return plan
        raise IllegalMoveError("The game is not decided yet, so it cannot be finished for you.")

    def snapshot(self) -> Snapshot | None:
        if self.entry is None:
            return None
        game, cached = self.entry.game, self._snapshot
        if cached is None or cached[0] is not game or len(cached[1].log) != game.revision:
            cached = self._snapshot = game, Snapshot.of(self.entry)
        return cached[1]


class ScreenSitting(Sitting):
    """With no deal in its entry it is a line being tried: nothing is revealed, timed or saved."""

    place = Place.SCREEN

    def __init__(self, entry: Entry, trial: bool = False) -> None:
        self.entry, self._trial = entry, trial
        self._screen = ScreenGame(entry.game, entry.deal)
        self._clock = Clock(entry.game.seconds)

    def state(self) -> State:
        mode, clock = Mode.TRIAL if self._trial else Mode.SCREEN, self._clock
        game = self._screen.game
        seconds = game.seconds if is_over(game) else clock.seconds
        return State(mode, self.snapshot(), status=Status.FOLLOWING, seconds=int(seconds), paused=clock.paused)

    def to_keep(self) -> list[Entry]:
        return [self.entry] if self.entry and not self._trial else []

    def tick(self) -> None:
        if not is_over(self._screen.game):
            self._clock.tick(time.monotonic())

    def apply(self, event: Event) -> None:
        if isinstance(event, Played):
            self._screen.play(event.move, event.clock)
        else:
            self._screen.game.apply(event)

    def play(self, move: Move) -> None:
        self.tick()
        self.apply(Played(move, self._clock.seconds))
        self._clock.started = not self._trial

    def send_safe_cards_home(self) -> None:
        game = self._screen.game
        while move := safe_move(game.position, game.rules):
            self.apply(Played(move, game.seconds))

    def pause(self, paused: bool) -> None:
        self.tick()
        self._clock.paused = paused

    def leave(self) -> None:
        """For another game."""
        if not is_over(self._screen.game):
            self.apply(Ended())


class TableSitting(Sitting):
    place = Place.TABLE

    def __init__(self, feed: Feed, follower: Follower, rules: Rules, resumed: Entry | None = None) -> None:
        """A resumed game keeps its own rules; `rules` are for the games after it."""
        self.feed, self._follower, self._rules, self.entry = feed, follower, rules, resumed
        self._state = State(Mode.TABLE, status=Status.UNSURE if resumed else Status.WAITING)
        self._finished: list[Entry] = []
        self._frames = 0
        self._coached, self._last_tip = -_COACH_EVERY_S, ""

    def state(self) -> State:
        feed, game, status = self.feed, self.snapshot(), self._state.status
        if self._one_photo and status is Status.UNSURE:  # no better view will come, so the headline warns instead
            status = Status.FOLLOWING
        return replace(
            self._state,
            game=None if game and game.over and not game.steps else game,
            status=status,
            paused=self._follower.paused,
            trouble=feed.trouble,
            ended=feed.ended,
        )

    @property
    def _one_photo(self) -> bool:
        return self._state.photo and self._frames < 2

    def to_keep(self) -> list[Entry]:
        entries, self._finished = [*self._finished, *filter(None, [self.entry])], []
        return [] if self._one_photo or self.feed.source.kind is Kind.DEMO else entries

    def tick(self) -> None:
        if frame := self.feed.take():
            self._frames += 1
            self._take(update := self._follower.feed(frame))
            if update.game and not update.game.steps and update.game.rules != self._rules:
                self.set_rules(self._rules)
            if frame.time is None or abs(frame.time - self._coached) >= _COACH_EVERY_S:
                self._coach(update)

    def apply(self, event: Event) -> None:
        if self.entry is None:
            raise IllegalMoveError("No game is being followed yet.")
        self._take(self._follower.apply(event))

    def play(self, move: Move) -> None:
        self.apply(Played(move, self._state.seconds))

    def finish(self) -> None:
        """The tracker plays out a decided game as it ends it."""
        self._finishing_moves()
        self.new_game()

    def pause(self, paused: bool) -> None:
        self._follower.paused = paused
        self.feed.hold(paused)

    def keep_illegal(self) -> None:
        self._take(self._follower.keep_illegal())

    def adopt(self) -> None:
        self._take(self._follower.adopt())

    def new_game(self) -> None:
        self._take(self._follower.new_game())

    def set_rules(self, rules: Rules) -> None:
        self._rules = rules
        self._take(self._follower.set_rules(rules))

    def close(self) -> None:
        """A live game waits in the store for the next sitting; a recording's has no more to come."""
        if not self.feed.source.live:
            self.new_game()

    def _take(self, update: Update) -> None:
        # A game that has ended keeps its entry, since it goes on if its cards were only out of sight.
        last, old, game = self._state.last, self.entry, self._follower.game
        if game is not (old and old.game):
            self.entry = Entry(game, self.place) if game else None
            if old and old.game.steps:
                self._finished.append(old)
                last = Snapshot.of(old) if old.game.moves else last
        self._state = replace(
            self._state,
            last=None if update.game and update.game.steps else last,
            status=update.status,
            message=update.message,
            illegal=update.illegal,
            assumed=tuple(update.assumed),
            reading=update.reading,
            busy=update.busy,
            seconds=int(update.seconds),
            photo=update.frame is not None and update.frame.time is None,
        )

    def _coach(self, update: Update) -> None:
        """A tip comes and goes only when two looks agree, since a passing hand spoils one."""
        frame = update.frame
        if frame and update.reading and not update.busy:
            done = frame.time is None and update.reading.sure  # a photo that was read needs no improving
            tip = "" if done else coach(frame.picture, update.reading)
            if tip == self._last_tip or frame.time is None:
                self._state = replace(self._state, tip=tip)
            self._coached, self._last_tip = frame.time or 0.0, tip
