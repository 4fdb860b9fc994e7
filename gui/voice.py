"""Speech and sounds. Their Qt modules need system libraries that may be missing, so they load at first use."""

from __future__ import annotations

import wave
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject, QTemporaryDir, QUrl, Signal
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent

from cardsight.gui.headline import Headline, Tone
from cardsight.gui.session import Session
from cardsight.gui.state import Mode, Snapshot

if TYPE_CHECKING:
    from PySide6.QtMultimedia import QSoundEffect
    from PySide6.QtTextToSpeech import QTextToSpeech

_RATE = 22_050
# Each note is a pitch in hertz and a length in seconds. A tick is short and high; the alarm is slow and falls.
_TUNES = {"tick": ((1320, 0.05),), "alarm": ((440, 0.18), (311, 0.3)), "won": ((523, 0.11), (659, 0.11), (784, 0.3))}


class Voice(QObject):
    """Says the headline whenever it changes, and cuts off what no longer holds."""

    sounded = Signal(str)

    def __init__(self, session: Session, engine: str = "") -> None:
        super().__init__()
        self._session, self._engine = session, engine
        self.speech: QTextToSpeech | None = None
        self._effects: dict[str, QSoundEffect] = {}
        self._folder: QTemporaryDir | None = None
        self._heard: tuple[Headline, Snapshot | None, bool] = session.headline, None, False
        self._failed: set[str] = set()
        session.changed.connect(self._follow)
        session.notified.connect(self._remark)

    def say(self, text: str) -> None:
        if self.speech:
            self.speech.stop()
        if text and (speech := self._speaker()):
            speech.say(text)

    def read_out(self, widget: QObject, text: str) -> None:
        """With our own voice, or else through the player's screen reader."""
        self.say(text)
        if self.speech is None:
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(widget, text))

    def _remark(self, text: str) -> None:
        if text and self._session.settings.voice:
            self.say(text)

    def _follow(self) -> None:
        session = self._session
        (before, old, voiced), now, game = self._heard, session.headline, session.state.game
        self._heard = now, game, session.settings.voice
        moved = game is not old
        # Two draws in a row have the same words, and each must be heard.
        if now.spoken != before.spoken or moved or voiced != session.settings.voice:
            self.say(now.spoken if session.settings.voice else "")
        if not session.settings.sounds:
            return
        if now.tone is Tone.ALARM and before.tone is not Tone.ALARM:
            self._sound("alarm")
        elif game and old and game.moves > old.moves and session.state.mode is not Mode.TRIAL:
            self._sound("won" if game.position.won else "tick")

    def _speaker(self) -> QTextToSpeech | None:
        if self.speech is None and "speech" not in self._failed:
            try:
                from PySide6.QtTextToSpeech import QTextToSpeech

                speech = QTextToSpeech(self._engine, self)
                self.speech = None if speech.state() == QTextToSpeech.State.Error else speech
            except ImportError:
                pass
        if self.speech is None:
            self._fail("speech")
        return self.speech

    def _sound(self, name: str) -> None:
        self.sounded.emit(name)
        if name not in self._effects:
            try:
                from PySide6.QtMultimedia import QSoundEffect
            except ImportError:
                self._fail("sound")
                return
            self._folder = self._folder or QTemporaryDir()
            path = Path(self._folder.filePath(f"{name}.wav"))
            try:
                _write_tune(path, _TUNES[name])
            except OSError:
                self._fail("sound")
                return
            self._effects[name] = QSoundEffect(self)
            self._effects[name].setSource(QUrl.fromLocalFile(path))
        self._effects[name].play()

    def _fail(self, what: str) -> None:
        if what not in self._failed:
            self._failed.add(what)
            self._session.notified.emit(f"This computer gives no {what}; `cardsight doctor` says what is missing.")


def _write_tune(path: Path, notes: tuple[tuple[float, float], ...]) -> None:
    parts = []
    for pitch, length in notes:
        time = np.arange(round(length * _RATE)) / _RATE
        swell = np.minimum(1, time / 0.004) * np.exp(-5 * time / length)  # no click at either end
        parts.append(9000 * swell * np.sin(2 * np.pi * pitch * time))
    with path.open("wb") as file, wave.open(file, "wb") as sound:
        sound.setparams((1, 2, _RATE, 0, "NONE", ""))
        sound.writeframes(np.concatenate(parts).astype("<i2").tobytes())
