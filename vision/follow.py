"""The one loop that the window and the commands share: a frame in, the state of the game out."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from cardsight.engine.events import Event
from cardsight.engine.game import Game
from cardsight.engine.layout import ColumnView, Face, Layout, Unread
from cardsight.engine.moves import Move
from cardsight.engine.rules import Rules
from cardsight.vision.frames import Frame
from cardsight.vision.patches import Array
from cardsight.vision.reading import Reading, Viewpoint
from cardsight.vision.table import TableReader
from cardsight.vision.tracker import Status, Tracker

__all__ = ["Follower", "Status", "Update"]

_READ_EVERY_S = 0.15  # at most, while the picture changes
_RECHECK_S = 3.0  # a still picture is read again only if it left doubts
_SEARCH_EVERY_S = 1.5  # over all scales, while few cards are found
_TRUSTED = 0.8
_DARK = 12


@dataclass(frozen=True, eq=False)
class Update:
    frame: Frame | None
    reading: Reading
    status: Status
    message: str
    moves: tuple[Move, ...]  # confirmed since the last update
    illegal: Move | None
    busy: bool  # something is moving
    game: Game | None  # live: it changes with the next call
    finished: Game | None  # a game that has just ended
    seconds: float
    assumed: tuple[str, ...]


class Follower:
    """Use it from one thread."""

    def __init__(self, rules: Rules, models: Path | None = None, game: Game | None = None) -> None:
        self._reader, self._tracker = TableReader(models), Tracker(rules, game)
        self._frame: Frame | None = None
        self._reading = Reading()
        self._viewpoint: Viewpoint | None = None
        self._read_at = self._searched_at = -np.inf
        self._last: Array | None = None  # thumbnails of the last frame and of the last one read
        self._read: Array | None = None
        self._busy = False
        self._reported = (game, list(game.steps) if game else [])

    @property
    def game(self) -> Game | None:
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
            self._reading = self._look(frame, None)
        else:
            thumbnail = _thumbnail(frame.picture)
            if thumbnail.max() < _DARK:  # a covered lens must not pass for a cleared table
                return replace(self._update(), status=Status.UNSURE, message="The picture is black.")
            self._busy, self._last = _differs(thumbnail, self._last), thumbnail
            waited = abs(time - self._read_at)
            changed = _differs(thumbnail, self._read)
            if (changed and waited >= _READ_EVERY_S) or (not self._reading.sure and waited >= _RECHECK_S):
                self._read, self._read_at, self._reading = thumbnail, time, self._look_again(frame, time)
            elif changed:
                return self._update()
        reading = self._reading
        covered = {doubt.pile for doubt in reading.doubts if doubt.pile is not None}
        self._tracker.see(_trusted(reading), time, covered, reading.sure)
        return self._update()

    def apply(self, event: Event) -> Update:
        self._tracker.apply(event)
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

    def _look(self, frame: Frame, viewpoint: Viewpoint | None) -> Reading:
        game = self.game
        known = game.position if game and not game.ended else None
        return self._reader.read(frame.picture, viewpoint, known)

    def _look_again(self, frame: Frame, time: float) -> Reading:
        reading = self._look(frame, self._viewpoint) if self._viewpoint else Reading()
        if len(reading.detections) < 4 and abs(time - self._searched_at) >= _SEARCH_EVERY_S:
            self._searched_at, reading = time, self._look(frame, None)
        if len(reading.detections) >= 4:
            self._viewpoint = reading.viewpoint
        return reading

    def _update(self) -> Update:
        tracker, (reported_game, reported) = self._tracker, self._reported
        steps = list(tracker.game.steps) if tracker.game else []
        old = set(map(id, reported)) if reported_game is tracker.game else set()
        moves = tuple(step.move for step in steps if step.move and id(step) not in old)
        self._reported = tracker.game, steps
        return Update(
            self._frame,
            self._reading,
            tracker.status,
            tracker.message,
            moves,
            tracker.illegal,
            self._busy,
            tracker.game,
            tracker.finished.pop(0) if tracker.finished else None,
            tracker.clock.seconds,
            tracker.assumed,
        )


def _thumbnail(picture: Array) -> Array:
    """Small enough to be cheap and free of noise, and large enough that one card for another shows."""
    return cv2.resize(cv2.resize(picture, (640, 360), interpolation=cv2.INTER_NEAREST), (160, 90), interpolation=cv2.INTER_AREA)


def _differs(thumbnail: Array, other: Array | None) -> bool:
    return other is None or np.count_nonzero(cv2.absdiff(thumbnail, other) > 6 + int(thumbnail.max()) // 12) > 4


def _trusted(reading: Reading) -> Layout | None:
    """The layout, without the names that may be wrong."""
    if reading.layout is None:
        return None
    doubtful = {detection.face for detection in reading.detections if detection.confidence < _TRUSTED}

    def kept(faces: tuple[Face, ...]) -> tuple[Face, ...]:
        return tuple(Unread() if face in doubtful else face for face in faces)

    layout = reading.layout
    columns = tuple(ColumnView(column.down, kept(column.up)) for column in layout.columns)
    return Layout(columns, kept(layout.waste), kept(layout.foundations), layout.stock)
