"""The player's games, in SQLite. Every event is on the disk before `Keeper.keep` returns."""

from __future__ import annotations

import os
import shutil
import sqlite3
import tempfile
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path

from cardsight.engine.errors import CardsightError
from cardsight.engine.game import Game
from cardsight.engine.notation import parse_position, position_text
from cardsight.engine.position import Position
from cardsight.engine.record import event_text, parse_event, parse_rules, rules_text
from cardsight.engine.statistics import Place, Summary, is_over, marks

VERSION = 1
_FILE = "games.sqlite3"
_ROOM = 1 << 20  # bytes; enough for some dozens of games
# The events are the truth; the columns from `over` to `marks` repeat what they give, so that totals need no replay.
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS games (
    key TEXT PRIMARY KEY, place TEXT NOT NULL, started REAL NOT NULL, rules TEXT NOT NULL, start TEXT NOT NULL,
    deal TEXT, in_bankroll INTEGER NOT NULL DEFAULT 1, revision INTEGER NOT NULL DEFAULT 0,
    over INTEGER, won INTEGER, score INTEGER, seconds REAL, moves INTEGER, marks TEXT
);
CREATE TABLE IF NOT EXISTS events (
    game TEXT NOT NULL REFERENCES games ON DELETE CASCADE, number INTEGER NOT NULL, text TEXT NOT NULL,
    PRIMARY KEY (game, number)
) WITHOUT ROWID;
PRAGMA user_version = {VERSION};
COMMIT;
"""


class StoreError(CardsightError):
    """The saved games cannot be read or written."""


@dataclass(eq=False)
class Entry:
    """A game, and how much of it the store holds."""

    game: Game
    place: Place
    deal: Position | None = None  # an on-screen game's start with every face, which the player must not see
    key: str = ""
    saved: int = 0  # the events that the stored game has
    replaced: bool = False

    def replace(self, game: Game) -> None:
        """Put a corrected game in this one's place, to be written whole at the next save."""
        if position_text(game.start) != position_text(self.game.start):
            self.deal = None
        self.game, self.replaced = game, True


def data_folder() -> Path:
    """Where games and settings are kept: $CARDSIGHT_DATA, or the user's data folder."""
    return Path(os.environ.get("CARDSIGHT_DATA") or user_data_path("cardsight", appauthor=False))


def examine(folder: Path) -> str:
    """What stands in the way of saving games there, if anything. It changes nothing."""
    existing = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if not (existing.is_dir() and os.access(existing, os.W_OK)):
        return f"Games cannot be saved in {folder}; set CARDSIGHT_DATA to a folder that can be written."
    if shutil.disk_usage(existing).free < _ROOM:
        return f"The disk that holds {folder} is full; free some room, or games will not be saved."
    if (folder / _FILE).exists():
        try:
            with closing(sqlite3.connect(folder / _FILE)) as db:
                if _version(db) > VERSION:
                    return "The saved games come from a newer Cardsight; upgrade to see them."
                _check(db)
        except sqlite3.Error as error:
            cure = "the window will set them aside and start afresh" if _is_damage(error) else "try again later"
            return f"The saved games cannot be read ({error}); {cure}."
    return ""


class Store:
    """Safe to share between threads and processes. It always opens; `notice` says if something was wrong."""

    def __init__(self, folder: Path | None = None) -> None:
        self.path = (folder or data_folder()) / _FILE
        self.notice = ""
        self.durable = True  # False if the games last only as long as the process
        self._lock = threading.RLock()
        self._open()

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def save(self, entry: Entry) -> None:
        """Add the events that are new. If the stored game has changed meanwhile, this one is saved beside it."""
        with self._transaction() as db:
            key, first = entry.key, 0 if entry.replaced else entry.saved
            if not db.execute("SELECT 1 FROM games WHERE key = ? AND revision = ?", (key, entry.saved)).fetchone():
                key, first = uuid.uuid4().hex, 0
                db.execute(
                    "INSERT INTO games (key, place, started, rules, start) VALUES (?, ?, ?, '', '')",
                    (key, entry.place.value, time.time()),
                )
            _write(db, key, entry, first)
            if entry.place is Place.TABLE and is_over(entry.game) and (twin := _twin(db, key)):
                db.execute("DELETE FROM games WHERE key = ?", (key,))
                key = twin
        entry.key, entry.saved, entry.replaced = key, entry.game.revision, False

    def delete(self, key: str) -> None:
        with self._transaction() as db:
            db.execute("DELETE FROM games WHERE key = ?", (key,))

    def reset_bankroll(self, place: Place) -> None:
        """The games stay; those that are over no longer count towards it."""
        with self._transaction() as db:
            db.execute("UPDATE games SET in_bankroll = 0 WHERE place = ? AND over", (place.value,))

    def load(self, key: str) -> Entry:
        with self._transaction(write=False) as db:
            row = db.execute("SELECT place, rules, start, deal FROM games WHERE key = ?", (key,)).fetchone()
            events = db.execute("SELECT text FROM events WHERE game = ? ORDER BY number", (key,)).fetchall()
        if row is None:
            raise StoreError("That game is no longer among the saved ones.")
        place, rules, start, deal = row
        try:
            game = Game(parse_rules(rules), parse_position(start), (parse_event(text) for (text,) in events))
            return Entry(game, Place(place), parse_position(deal) if deal else None, key, len(events))
        except CardsightError as error:
            raise StoreError(f"A saved game cannot be replayed, and is left as it is: {error}") from None

    def unfinished(self, place: Place) -> list[str]:
        """The keys of the games that were not played to their end, oldest first."""
        return [summary.key for summary in self.summaries(place) if not summary.over]

    def summaries(self, place: Place) -> list[Summary]:
        """Oldest first."""
        with self._transaction(write=False) as db:
            rows = db.execute(
                "SELECT key, started, rules, over, won, score, seconds, moves, marks, in_bankroll"
                " FROM games WHERE place = ? ORDER BY rowid",
                (place.value,),
            ).fetchall()
        parsed = {text: parse_rules(text) for text in {row[2] for row in rows}}
        return [
            Summary(key, started, parsed[rules], bool(over), bool(won), score, seconds, moves, marked, bool(banked))
            for key, started, rules, over, won, score, seconds, moves, marked, banked in rows
        ]

    @contextmanager
    def _transaction(self, write: bool = True) -> Iterator[sqlite3.Connection]:
        with self._lock:
            try:
                with self._db:
                    self._db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                    yield self._db
            except sqlite3.Error as error:
                if not _is_damage(error):
                    raise StoreError(f"The saved games cannot be {'written' if write else 'read'}: {error}.") from None
                self._db.close()
                self._open()
                raise StoreError(self.notice or f"The saved games cannot be read: {error}.") from None

    def _open(self) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            try:
                self._connect(self.path)
            except sqlite3.Error as error:
                if not _is_damage(error):
                    raise
                self.notice = f"The saved games were damaged, and have been set aside in {self._set_aside()}."
                self._connect(self.path)
            if _version(self._db) > VERSION:
                self._db.close()
                self.path = self.path.with_name(f"games-version-{VERSION}.sqlite3")
                self.notice = "The saved games come from a newer Cardsight and are left alone; new ones are kept apart."
                self._connect(self.path)
        except (OSError, sqlite3.Error) as error:
            cause = getattr(error, "strerror", error)
            self.notice = f"Games cannot be saved in {self.path.parent} ({cause}); export any that you want to keep."
            self.durable = False
            self._connect(":memory:")

    def _connect(self, path: Path | str) -> None:
        self._db = sqlite3.connect(path, timeout=3, isolation_level=None, check_same_thread=False)
        try:
            if _version(self._db) > VERSION:
                return
            _check(self._db)
            self._db.execute("PRAGMA foreign_keys = ON")
            if _version(self._db) < VERSION:
                self._db.executescript(_SCHEMA)
        except sqlite3.Error:
            self._db.close()
            raise

    def _set_aside(self) -> Path:
        folder = Path(tempfile.mkdtemp(prefix=time.strftime("damaged-%Y-%m-%d-"), dir=self.path.parent))
        for file in self.path.parent.glob(f"{self.path.name}*"):  # with its journal
            file.rename(folder / file.name)
        return folder


def _version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _check(db: sqlite3.Connection) -> None:
    if db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
        raise sqlite3.DatabaseError("the file is damaged")


def _is_damage(error: sqlite3.Error) -> bool:
    """A full disk, a lock and the like raise subclasses; only a corrupt file raises this class itself."""
    return type(error) is sqlite3.DatabaseError


def _twin(db: sqlite3.Connection, key: str) -> str | None:
    """Another game with the same events at the same times, as when a recording is followed again."""

    def events(game: str) -> list[str]:
        return db.execute("SELECT text FROM events WHERE game = ? ORDER BY number", (game,)).fetchall()

    alike = db.execute(
        "SELECT other.key FROM games AS own JOIN games AS other USING (place, rules, start, revision)"
        " WHERE own.key = ? AND other.key != own.key",
        (key,),
    ).fetchall()
    return next((other for (other,) in alike if events(other) == events(key)), None)


def _write(db: sqlite3.Connection, key: str, entry: Entry, first: int) -> None:
    game, deal = entry.game, entry.deal and position_text(entry.deal)
    new = [(key, number, event_text(event)) for number, event in enumerate(game.log[first:], first)]
    db.execute("DELETE FROM events WHERE game = ? AND number >= ?", (key, first))
    db.executemany("INSERT INTO events VALUES (?, ?, ?)", new)
    result = is_over(game), game.position.won, game.score, game.seconds, len(game.moves), marks(game)
    db.execute(
        "UPDATE games SET rules = ?, start = ?, deal = ?, revision = ?,"
        " over = ?, won = ?, score = ?, seconds = ?, moves = ?, marks = ? WHERE key = ?",
        (rules_text(game.rules), position_text(game.start), deal, game.revision, *result, key),
    )


class Keeper:
    """Saves games as they grow. What cannot be written, as on a full disk, is tried again at every call."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._pending: list[Entry] = []

    def keep(self, *entries: Entry) -> bool:
        """Whether anything was written. A game is first saved at its first move."""
        for entry in entries:
            changed = entry.replaced or entry.saved < entry.game.revision
            if changed and entry not in self._pending and (entry.key or entry.game.moves):
                self._pending.append(entry)
        wrote = bool(self._pending)
        while self._pending:
            self.store.save(self._pending[0])
            del self._pending[0]
        return wrote
