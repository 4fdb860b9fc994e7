"""Reads a source on a thread of its own: keeps the latest frame, paces recordings, and watches live ones for faults."""

from __future__ import annotations

import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass

import numpy as np

from cardsight.engine.errors import CardsightError
from cardsight.vision.cameras import Kind, Source
from cardsight.vision.follow import FRAMES_PER_S
from cardsight.vision.frames import Frame, SourceError, is_black

_BACKLOG = 6  # frames that may wait for the follower, so that one slow reading skips nothing
_SAMPLE_S = 0.9 / FRAMES_PER_S  # a little under the follower's pace, since frames do not come evenly


@dataclass(frozen=True)
class Patience:
    """In seconds."""

    stalled: float = 2.0  # with no frame
    frozen: float = 4.0  # with one frame repeated; a working sensor's noise makes each one differ
    retry: float = 1.0
    photo: float = 2.0  # for which each of a folder's photos is shown


class Feed:
    """`latest` is for showing and `take` for following. `on_frame` is called on the feed's thread."""

    def __init__(self, source: Source, on_frame: Callable[[], None], patience: Patience | None = None) -> None:
        self.source, self._on_frame, self._patience = source, on_frame, patience or Patience()
        self.latest: Frame | None = None
        self._fault = ""
        self._held = self._closed = self._exhausted = False
        self._arrived = self._sampled = -np.inf
        self._backlog: deque[Frame] = deque(maxlen=_BACKLOG)
        self._changed = threading.Condition()
        # A daemon, because a driver can block in `read` for ever.
        self._thread = threading.Thread(target=self._watch if source.live else self._play, name="feed", daemon=True)

    @property
    def trouble(self) -> str:
        """Why there is no picture to trust just now, in one sentence; empty if there is."""
        if self.source.live and self.latest and time.monotonic() - self._arrived > self._patience.stalled:
            return self._fault or f"No picture has come from {self.source.name} for a while."
        return self._fault

    @property
    def ended(self) -> bool:
        """A recording has run out, and its every frame has been taken."""
        return self._exhausted and not self._backlog

    @property
    def behind(self) -> bool:
        """Frames wait to be taken."""
        return bool(self._backlog)

    def start(self) -> None:
        self._thread.start()

    def take(self) -> Frame | None:
        """The next frame to follow, if one waits. A live source drops old ones; a recording waits."""
        with self._changed:
            self._changed.notify_all()
            return self._backlog.popleft() if self._backlog else None

    def hold(self, held: bool) -> None:
        """Stop or restart a recording."""
        with self._changed:
            self._held = held
            self._changed.notify_all()

    def close(self) -> None:
        """Returns at once; the thread ends when its source next answers."""
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def join(self, seconds: float) -> None:
        if self._thread.is_alive():
            self._thread.join(seconds)

    def _sleep(self, seconds: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._closed, max(0.0, seconds))

    def _publish(self, frame: Frame, follow: bool = True) -> None:
        with self._changed:
            if self._closed:
                return
            self.latest, self._arrived = frame, time.monotonic()
            if follow and (frame.time is None or abs(frame.time - self._sampled) >= _SAMPLE_S):
                self._backlog.append(frame)
                self._sampled = frame.time or 0.0
            self._on_frame()

    def _play(self) -> None:
        due, before = time.monotonic(), None
        try:
            with closing(self.source.frames()) as frames:
                for frame in frames:
                    if before:
                        timed = frame.time is not None and before.time is not None
                        gap = (frame.time or 0) - (before.time or 0) if timed else self._patience.photo
                        due = max(due + gap / self.source.speed, time.monotonic() - 0.2)  # no rush after a hold
                        self._sleep(due - time.monotonic())
                    with self._changed:
                        self._changed.wait_for(lambda: self._closed or not (self._held or self._full()))
                    if self._closed:
                        return
                    self._publish(frame)
                    before = frame
        except Exception as error:
            self._fail(error)
        finally:
            self._exhausted = True

    def _fail(self, error: Exception) -> None:
        """Drivers raise what they like. Their own words are left out, since they may quote a password."""
        cause = error.strerror if isinstance(error, OSError) else type(error).__name__
        self._fault = (
            str(error) if isinstance(error, CardsightError) else f"{self.source.name} cannot be read: {cause}."
        )

    def _full(self) -> bool:
        return len(self._backlog) == _BACKLOG

    def _watch(self) -> None:
        sample, changed = np.empty(0), 0.0
        while not self._closed:
            try:
                with closing(self.source.frames()) as frames:
                    opened = time.monotonic()
                    for frame in frames:
                        if self._closed:
                            return
                        now, before, sample = time.monotonic(), sample, frame.picture[::8, ::8].copy()
                        black = is_black(frame.picture)
                        # A stream's compression can remove all noise, so only a camera's repeats mean anything.
                        if black or self.source.kind is Kind.STREAM or not np.array_equal(before, sample):
                            changed = now
                            self._fault = "The picture is black: uncover the lens, or turn on a light." if black else ""
                        elif now - max(changed, opened) > self._patience.frozen:
                            raise SourceError(f"The picture from {self.source.name} has frozen.")
                        self._publish(frame, follow=not self._fault)  # darkness must not pass for a cleared table
            except Exception as error:
                self._fail(error)
            self._sleep(self._patience.retry)
