"""Keeps every test away from the player's games, settings and screen."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterator
from pathlib import Path

import pytest

os.environ["QT_QPA_PLATFORM"] = "offscreen"


@pytest.fixture(autouse=True)
def data_folder(tmp_path_factory: pytest.TempPathFactory, monkeypatch: pytest.MonkeyPatch) -> Path:
    """The cache of compiled kernels stays shared: it holds nothing of the player's, and is slow to remake."""
    folder = tmp_path_factory.mktemp("data")
    monkeypatch.setenv("CARDSIGHT_DATA", str(folder))
    return folder


@pytest.fixture(autouse=True)
def no_leaked_threads() -> Iterator[None]:
    before = set(threading.enumerate())
    yield
    # tqdm keeps one monitor thread for the life of the process.
    started = [thread for thread in set(threading.enumerate()) - before if type(thread).__module__ != "tqdm._monitor"]
    for thread in started:
        thread.join(10)
    assert not [thread.name for thread in started if thread.is_alive()]
