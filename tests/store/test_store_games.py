"""The store: nothing is lost, whatever happens to the process, the disk or the file."""

import random
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from cardsight.engine.advisor.plain import plain_hint
from cardsight.engine.deals import shuffled
from cardsight.engine.events import Ended, Played, Undone
from cardsight.engine.moves import DRAW, RECYCLE
from cardsight.engine.position import Position
from cardsight.engine.record import record_text
from cardsight.engine.rules import Rules
from cardsight.engine.screen import ScreenGame
from cardsight.engine.statistics import Place
from cardsight.engine.store import VERSION, Entry, Keeper, Store, StoreError, examine


@pytest.fixture
def store():
    with closing(Store()) as opened:
        yield opened


def screen_entry(moves, seed=1):
    screen = ScreenGame.dealt(Rules(), Position.deal(shuffled(seed)))
    for number in range(moves):
        screen.play(plain_hint(screen.game.position, Rules()).move, 1.5 * number)
    return Entry(screen.game, Place.SCREEN, screen.deal)


def turn_the_stock(game):
    game.apply(Played(DRAW if game.position.stock else RECYCLE))


def test_a_game_comes_back_as_it_was_saved(store):
    entry = screen_entry(10)
    store.save(entry)
    entry.game.apply(Undone())
    store.save(entry)
    with closing(Store()) as reopened:
        loaded = reopened.load(*reopened.unfinished(Place.SCREEN))
        assert reopened.unfinished(Place.TABLE) == []
    assert (record_text(loaded.game), loaded.deal) == (record_text(entry.game), entry.deal)
    assert [(game.score, game.moves, game.marks) for game in store.summaries(Place.SCREEN)] == [
        (entry.game.score, 9, "take-backs")
    ]


def test_a_game_is_kept_from_its_first_move(store):
    keeper, entry = Keeper(store), screen_entry(0)
    assert not keeper.keep(entry)
    turn_the_stock(entry.game)
    assert keeper.keep(entry) and not keeper.keep(entry)
    entry.game.apply(Ended())
    assert keeper.keep(entry) and store.unfinished(Place.SCREEN) == []


def test_a_game_is_corrected_and_deleted(store):
    entry, other = screen_entry(10), screen_entry(3, seed=2)
    store.save(entry)
    store.save(other)
    entry.replace(screen_entry(4).game)
    store.save(entry)
    assert [game.moves for game in store.summaries(Place.SCREEN)] == [4, 3]
    assert record_text(store.load(entry.key).game) == record_text(entry.game)
    store.delete(entry.key)
    assert [game.key for game in store.summaries(Place.SCREEN)] == [other.key]
    with pytest.raises(StoreError, match="no longer"):
        store.load(entry.key)


def test_two_writers_of_one_game_both_keep_their_moves(store):
    store.save(ours := screen_entry(2))
    with closing(Store()) as second:
        theirs = second.load(ours.key)
        turn_the_stock(theirs.game)
        second.save(theirs)
    ours.game.apply(Undone())
    store.save(ours)
    assert [game.moves for game in store.summaries(Place.SCREEN)] == [3, 1]


PLAYER = """
import os
from cardsight.engine.game import Game
from cardsight.engine.position import Position
from cardsight.engine.statistics import Place
from cardsight.engine.store import Entry, Keeper, Store
from cardsight.engine.events import Played
from cardsight.engine.moves import DRAW, RECYCLE
from cardsight.engine.rules import Rules

store = Store()
keeper = Keeper(store)
keys = store.unfinished(Place.TABLE)
entry = store.load(*keys) if keys else Entry(Game(Rules(), Position.new_game()), Place.TABLE)
while True:
    entry.game.apply(Played(DRAW if entry.game.position.stock else RECYCLE))
    keeper.keep(entry)
    os.write(1, b"%d\\n" % len(entry.game.moves))
"""


def test_fifty_kills_at_random_moments_lose_no_confirmed_move(data_folder):
    rng, confirmed = random.Random(4), 0
    for _ in range(50):
        with subprocess.Popen([sys.executable, "-c", PLAYER], stdout=subprocess.PIPE) as process:
            told = process.stdout.readline()
            time.sleep(rng.uniform(0, 0.02))
            process.kill()
            numbers = [int(line) for line in (told + process.stdout.read()).split()]
        assert numbers[0] > confirmed
        confirmed = numbers[-1]
        with closing(Store()) as store:
            (summary,) = store.summaries(Place.TABLE)
            assert not store.notice and summary.moves == len(store.load(summary.key).game.moves)
            assert summary.moves - confirmed in (0, 1)  # the last may have been saved, and not yet confirmed
    assert not list(data_folder.glob("damaged*"))


def test_a_full_disk_loses_nothing_once_there_is_room(store):
    keeper, entry = Keeper(store), screen_entry(1)
    keeper.keep(entry)
    store._db.execute("PRAGMA max_page_count = 1")  # SQLite then fails as it does on a full disk
    with pytest.raises(StoreError, match="disk is full"):
        for _ in range(1000):
            turn_the_stock(entry.game)
            keeper.keep(entry)
    assert len(store.load(entry.key).game.moves) == len(entry.game.moves) - 1
    store._db.execute("PRAGMA max_page_count = 1000000")
    keeper.keep()  # also after the player has left that game
    assert record_text(store.load(entry.key).game) == record_text(entry.game)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"junk" * 500,
        lambda data: data[: len(data) // 2],
        lambda data: data[:4096] + bytes(len(data) - 4096),
    ],
    ids=["overwritten", "cut short", "zeroed"],
)
def test_a_damaged_store_is_set_aside_each_time(data_folder, damage):
    kept = []
    for moves in (3, 4):
        with closing(Store()) as store:
            store.save(screen_entry(moves))
        kept.append(damage(store.path.read_bytes()))
        store.path.write_bytes(kept[-1])
        assert "cannot be read" in examine(data_folder)
        with closing(Store()) as store:
            assert "set aside" in store.notice and store.summaries(Place.SCREEN) == []
    assert sorted(path.read_bytes() for path in data_folder.glob("damaged-*/games.sqlite3")) == sorted(kept)


def test_damage_in_the_middle_of_a_game_does_not_lose_that_game(store):
    keeper, entry = Keeper(store), screen_entry(5)
    keeper.keep(entry)
    store.path.write_bytes(b"junk" * 5000)
    turn_the_stock(entry.game)
    with pytest.raises(StoreError, match="set aside"):
        keeper.keep(entry)
    keeper.keep()
    assert [game.moves for game in store.summaries(Place.SCREEN)] == [6]


def test_a_store_from_a_newer_version_is_left_alone(data_folder):
    path = data_folder / "games.sqlite3"
    with closing(sqlite3.connect(path)) as db:
        db.executescript(f"CREATE TABLE future (x); PRAGMA user_version = {VERSION + 1};")
    before = path.read_bytes()
    with closing(Store()) as store:
        store.save(screen_entry(2))
    with closing(Store()) as store:
        assert "newer" in store.notice and len(store.summaries(Place.SCREEN)) == 1
    assert path.read_bytes() == before and "newer" in examine(data_folder)


def test_with_no_folder_to_write_in_games_last_for_the_session(tmp_path):
    (tmp_path / "file").touch()
    with closing(Store(tmp_path / "file" / "data")) as store:
        store.save(screen_entry(2))
        assert not store.durable and "cannot be saved" in store.notice and len(store.summaries(Place.SCREEN)) == 1
    assert "CARDSIGHT_DATA" in examine(tmp_path / "file" / "data")


def test_a_game_that_cannot_be_replayed_is_reported_and_kept(store):
    store.save(entry := screen_entry(2))
    store._db.execute("UPDATE events SET text = 'KS-F' WHERE number = 0")
    with pytest.raises(StoreError, match="cannot be replayed"):
        store.load(entry.key)
    assert len(store.summaries(Place.SCREEN)) == 1


def test_a_recording_that_is_followed_twice_counts_once(store):
    def follow(last_clock):
        entry = Entry(screen_entry(5).game, Place.TABLE)
        store.save(entry)
        entry.game.apply(Played(DRAW, last_clock))
        entry.game.apply(Ended())
        store.save(entry)
        return entry.key

    assert follow(20) == follow(20) != follow(21)
    assert len(store.summaries(Place.TABLE)) == 2
