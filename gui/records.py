"""Games to and from text files."""

from __future__ import annotations

import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSaveFile
from PySide6.QtWidgets import QWidget

from cardsight.engine.errors import CardsightError
from cardsight.engine.events import Ended
from cardsight.engine.game import Game
from cardsight.engine.record import MAX_RECORD, parse_record, record_text
from cardsight.engine.statistics import Place, is_over
from cardsight.engine.store import Entry
from cardsight.engine.text import open_text
from cardsight.gui.dialogs.asking import pick_file, tell
from cardsight.gui.session import Session
from cardsight.gui.worker import Worker


def _text(path: Path, most: int) -> str:
    with open_text(path) as file:
        return file.read(most)


def is_record(path: Path) -> bool:
    """By how the file begins, whatever its name."""
    try:
        return path.is_file() and _text(path, 200).lstrip().lower().startswith(("cardsight", "rules", "start", "#"))
    except OSError:
        return False


def import_game(session: Session, path: Path, place: Place, done: Callable[[], object]) -> None:
    """It is stored as over, so that it does not take the place of a game that waits to be resumed."""

    def save(worker: Worker) -> None:
        try:
            game = parse_record(_text(path, MAX_RECORD + 1))
        except (OSError, CardsightError) as error:
            raise CardsightError(f"{path.name} cannot be imported. {getattr(error, 'strerror', error)}") from None
        if not is_over(game):
            game.apply(Ended())
        worker.store.save(Entry(game, place))

    session.fetch(save, lambda _: done(), session.warned.emit)


def export_game(parent: QWidget, session: Session, game: Game) -> None:
    def write(path: Path) -> None:
        file = QSaveFile(str(path))  # a file that it replaces stays whole if the disk is full
        if file.open(QSaveFile.OpenModeFlag.WriteOnly) and file.write(record_text(game).encode()) and file.commit():
            session.notified.emit(f"The game has been written to {path.name}.")
        else:
            tell(parent, f"{path.name} cannot be written: {file.errorString()}.")

    pick_file(parent, "Export the game", write, save_as=time.strftime("klondike-%Y-%m-%d-%H%M.txt"))
