"""The one loop that the window and the commands share: a frame in, the state of the game out."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from cardsight.engine.cards import Card
from cardsight.engine.events import Event, Misread
from cardsight.engine.game import Game
from cardsight.engine.moves import Move
from cardsight.engine.position import Position
from cardsight.engine.rules import Rules
from cardsight.vision.concerns import Concern, Status
from cardsight.vision.frames import Frame, is_black
from cardsight.vision.overrule import overruled
from cardsight.vision.patches import Array
from cardsight.vision.reading import Reading, Viewpoint
from cardsight.vision.settle import View
from cardsight.vision.spots import Spots
from cardsight.vision.table import TableReader
from cardsight.vision.tracker import Tracker

__all__ = ["FRAMES_PER_S", "Follower", "Status", "Update"]

FRAMES_PER_S = 15  # of a recording; more would not be read
_READ_EVERY_S, _WHILE_BUSY_S = 0.13, 0.19  # at most, once the picture has changed; and while it goes on changing
_RECHECKS_S = (0.13, 0.4, 0.4, 3.0)  # a still picture is read once more, and after that only while there is trouble
_SEARCH_EVERY_S = 1.5  # over all scales, while few cards are found


@dataclass(frozen=True, eq=False)
class Update:
    frame: Frame | None
    reading: Reading
    status: Status
    message: str
    moves: tuple[Move, ...]  # confirmed since the last update
    illegal: Move | None
    busy: bool  # something is moving
    game: Game | None  # the one under way; it changes with the next call
    finished: Game | None  # a game that has just ended
    seconds: float
    assumed: tuple[str, ...]
    retracted: int = 0  # moves of earlier updates that no longer stand
    news: bool = True  # the frame is a photo, or the game or the status has changed


class Follower:
    """Use it from one thread."""

    def __init__(self, rules: Rules, models: Path | TableReader | None = None, game: Game | None = None) -> None:
        self._reader = models if isinstance(models, TableReader) else TableReader(models)
        self._tracker = Tracker(rules, game)
        self._frame: Frame | None = None
        self._reading = Reading()
        self._viewpoint: Viewpoint | None = None
        self._read_at = self._searched_at = -np.inf
        self._last: Array | None = None  # thumbnails of the last frame and of the last one read
        self._read: Array | None = None
        self._busy = False
        self._corrections: list[tuple[Game | None, Misread]] = []  # the player's, each with its game
        self._state: object = None
        self._view, self._spots, self._rechecks = View(None), Spots(), 0
        self._reported = game, game.moves if game else []

    @property
    def game(self) -> Game | None:
        """The game under way, or else the last one."""
        return self._tracker.game

    @property
    def paused(self) -> bool:
        """Stops the clock. Moves are still followed."""
        return self._tracker.clock.paused

    @paused.setter
    def paused(self, paused: bool) -> None:
        self._tracker.clock.paused = paused

    def feed(self, frame: Frame) -> Update:
        self._frame, time = frame, frame.time
        if time is None:
            self._take(self._look(frame, None), time)
        else:
            # A covered lens must not pass for a cleared table, unless the cards were gone before it went black.
            if is_black(frame.picture) and not self._cleared:
                return self._update(Concern(Status.UNSURE, "The picture is black."))
            thumbnail = _thumbnail(frame.picture)
            self._busy, self._last = _differs(thumbnail, self._last), thumbnail
            waited, changed = abs(time - self._read_at), _differs(thumbnail, self._read)
            content = self._rechecks and self._tracker.content
            recheck = np.inf if content else _RECHECKS_S[min(self._rechecks, len(_RECHECKS_S) - 1)]
            if waited >= (recheck if not changed else _WHILE_BUSY_S if self._busy else _READ_EVERY_S):
                self._read, self._read_at, self._rechecks = thumbnail, time, 0 if changed else self._rechecks + 1
                self._take(self._look_again(frame, time), time, changed)
            elif changed or not self._rechecks:  # one reading must not pass for two that agree
                return self._update()
        before = self.game
        self._tracker.see(replace(self._view, time=time))
        if self.game is not before or not self._known:
            self._spots.forget()
        if self._known and self._view.layout:
            self._spots.learn(self._view.layout, self._known)
        return self._update()

    def apply(self, event: Event) -> Update:
        self._tracker.apply(event)
        if isinstance(event, Misread):
            self._corrections.append((self.game, event))
            self._take(self._reading, self._view.time)
        return self._update()

    def keep_illegal(self) -> Update:
        self._tracker.keep_illegal()
        return self._update()

    def adopt(self) -> Update:
        self._tracker.adopt()
        return self._update()

    def new_game(self) -> Update:
        """End the game; the next deal starts another."""
        self._tracker.end()
        return self._update()

    def set_rules(self, rules: Rules) -> Update:
        """End the game, and take up whatever is on the table under the new rules."""
        old = self._tracker
        old.end()
        self._tracker = Tracker(rules)
        self._tracker.finished, self.paused = old.finished, old.clock.paused
        return self.feed(self._frame) if self._frame else self._update()

    @property
    def _known(self) -> Position | None:
        return self.game.position if self.game and not self.game.ended else None

    @property
    def _cleared(self) -> bool:
        """Whether a game is under way, and the last reading showed no card of its columns."""
        known, layout = self._known, self._view.layout
        shown = set(layout.faces if layout else ())
        return known is not None and all(shown.isdisjoint(column.up) for column in known.columns)

    def _look(self, frame: Frame, viewpoint: Viewpoint | None) -> Reading:
        return self._reader.read(frame.picture, viewpoint, self._known)

    def _look_again(self, frame: Frame, time: float) -> Reading:
        reading = self._look(frame, self._viewpoint) if self._viewpoint else Reading()
        if len(reading.detections) < 4 and abs(time - self._searched_at) >= _SEARCH_EVERY_S:
            self._searched_at, reading = time, self._look(frame, None)
        if len(reading.detections) >= 4:
            self._viewpoint = reading.viewpoint
        return reading

    def _take(self, reading: Reading, time: float | None, changed: bool = True) -> None:
        for game, correction in self._corrections:
            reading = overruled(reading, correction, game.position) if game and not game.ended else reading
        layout, moving = self._spots.look(reading, photo=time is None)
        moving = moving if changed else set()  # in one picture, a card only seems to move
        confidence = {found.face: found.confidence for found in reading.detections if isinstance(found.face, Card)}
        covered = {doubt.pile for doubt in reading.doubts if doubt.pile is not None}
        self._reading, self._view = reading, View(layout, time, confidence, moving, covered, reading.sure)

    def _update(self, trouble: Concern | None = None) -> Update:
        tracker, game = self._tracker, self._tracker.game
        said = trouble or tracker
        before, now = self._reported[1] if self._reported[0] is game else [], game.moves if game else []
        same = next(
            (at for at, (a, b) in enumerate(zip(before, now, strict=False)) if a != b), min(len(before), len(now))
        )
        state = said.status, said.message, game, game and game.revision
        news = state != self._state or not self._frame or self._frame.time is None
        self._reported, self._state = (game, now), state
        return Update(
            self._frame,
            self._reading,
            said.status,
            said.message,
            tuple(now[same:]),
            tracker.illegal,
            self._busy,
            game if game and not game.ended else None,
            tracker.finished.pop(0) if tracker.finished else None,
            tracker.seconds,
            tracker.assumed,
            len(before) - same,
            news,
        )


def _thumbnail(picture: Array) -> Array:
    """Small enough to be cheap and free of noise, and large enough that one card for another shows."""
    return cv2.resize(
        cv2.resize(picture, (640, 360), interpolation=cv2.INTER_NEAREST), (160, 90), interpolation=cv2.INTER_AREA
    )


def _differs(thumbnail: Array, other: Array | None) -> bool:
    return other is None or int(np.count_nonzero(cv2.absdiff(thumbnail, other) > 6 + int(thumbnail.max()) // 12)) > 4
