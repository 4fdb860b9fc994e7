"""The library's calls that look at pictures."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from cardsight.engine.rules import Rules
from cardsight.vision.files import frames, load_photo
from cardsight.vision.frames import Frame, checked_picture
from cardsight.vision.patches import Array
from cardsight.vision.reading import Reading
from cardsight.vision.table import TableReader

if TYPE_CHECKING:
    from cardsight.vision.follow import Update

_reader = lru_cache(maxsize=2)(TableReader)


def read(photo: str | PathLike[str] | Array, *, models: str | PathLike[str] | None = None) -> Reading:
    """The cards and the layout in a photo's file, or in a uint8 array in OpenCV's BGR order.

    `models` is a folder with models trained on your own deck. Several threads may read at once.
    """
    picture = checked_picture(photo) if isinstance(photo, np.ndarray) else load_photo(Path(photo))
    return _reader(Path(models) if models else None).read(picture)


def follow(
    source: str | PathLike[str] | Iterable[Frame],
    rules: Rules | None = None,
    *,
    models: str | PathLike[str] | None = None,
) -> Iterator[Update]:
    """Follow one game through a video, a folder of photos or your own frames.

    There is an update for each photo, and in a video for each change in the game or in how sure Cardsight is of it.
    """
    from cardsight.vision.follow import FRAMES_PER_S, Follower  # the tracker, which `read` need not load

    follower = Follower(rules or Rules(), Path(models) if models else None)
    for frame in frames(Path(source), FRAMES_PER_S) if isinstance(source, str | PathLike) else source:
        update = follower.feed(Frame(checked_picture(frame.picture), frame.time, frame.name))
        if update.news:
            yield update
