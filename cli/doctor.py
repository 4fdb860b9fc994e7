"""`cardsight doctor`: checks what the assistant needs, and says what to do about what is amiss."""

from __future__ import annotations

import argparse
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import asdict, dataclass
from enum import StrEnum
from itertools import islice
from pathlib import Path

from cardsight.cli.options import add_json, add_models
from cardsight.cli.output import emit
from cardsight.engine.errors import CardsightError
from cardsight.gui import platform

_SLOW_S = 0.4  # a reading; at more, quick moves run together
_FRAMES = 10
_SPEAKS = """
from PySide6.QtCore import QCoreApplication
from PySide6.QtTextToSpeech import QTextToSpeech
app = QCoreApplication()
raise SystemExit(QTextToSpeech().state() == QTextToSpeech.State.Error)
"""


class Grade(StrEnum):
    GOOD = "ok"
    LIMITED = "note"  # the assistant works without it
    FAULT = "fault"


@dataclass(frozen=True)
class Finding:
    check: str
    grade: Grade
    text: str


def configure(parser: argparse.ArgumentParser) -> None:
    add_models(parser)
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    checks: dict[str, Callable[[], Iterator[tuple[Grade, str]]]] = {
        "window": _window,
        "sound": _sound,
        "speech": _speech,
        "cameras": _cameras,
        "models": lambda: _models(args.models),
        "advisor": _advisor,
        "games": _games,
    }
    faults = 0
    for name, check in checks.items():
        for finding in _findings(name, check):
            faults += finding.grade is Grade.FAULT
            if args.json:
                emit(asdict(finding))
            else:
                print(f"{finding.grade:6} {name:8} {finding.text}", flush=True)
    return int(faults > 0)


def _findings(name: str, check: Callable[[], Iterator[tuple[Grade, str]]]) -> Iterator[Finding]:
    try:
        yield from (Finding(name, *found) for found in check())
    except CardsightError as error:
        yield Finding(name, Grade.FAULT, str(error))
    except ImportError as error:
        yield Finding(name, Grade.FAULT, platform.missing(platform.QT) or f"Install Cardsight again: {error}.")


def _window() -> Iterator[tuple[Grade, str]]:
    trouble = platform.window_trouble()
    yield (Grade.FAULT, trouble) if trouble else (Grade.GOOD, "There is a screen, and the libraries for a window.")


def _sound() -> Iterator[tuple[Grade, str]]:
    lacking = platform.missing(platform.SOUND)
    yield (Grade.LIMITED, lacking) if lacking else (Grade.GOOD, "The libraries for sound are there.")


def _speech() -> Iterator[tuple[Grade, str]]:
    """In a process of its own, since a speech service may hang or print."""
    trouble = platform.missing(platform.SOUND | platform.SPEECH)
    if not trouble:
        try:
            subprocess.run([sys.executable, "-P", "-c", _SPEAKS], capture_output=True, timeout=20, check=True)
        except subprocess.SubprocessError:
            trouble = "No speech engine answers; install a voice in the system's settings to hear the hints."
    yield (Grade.LIMITED, trouble) if trouble else (Grade.GOOD, "A speech engine answers.")


def _cameras() -> Iterator[tuple[Grade, str]]:
    from cardsight.vision.cameras import camera_source, list_cameras
    from cardsight.vision.frames import is_black

    cameras = list_cameras()
    if not cameras:
        yield Grade.LIMITED, "No camera was found; plug one in, or give `cardsight live` a phone's stream address."
    for camera in cameras:
        try:
            with closing(camera_source(camera).frames()) as frames:
                *_, last = islice(frames, _FRAMES)  # the first ones are often dark
        except CardsightError as error:
            yield Grade.LIMITED, str(error)
            continue
        height, width = last.picture.shape[:2]
        if is_black(last.picture):
            yield Grade.LIMITED, f"{camera.name} gives a black picture; uncover the lens, or turn on a light."
        elif min(width, height) < 720:
            yield Grade.LIMITED, f"{camera.name} gives only {width} x {height}; a phone would read the cards better."
        else:
            yield Grade.GOOD, f"{camera.name} gives {width} x {height}."


def _models(folder: Path | None) -> Iterator[tuple[Grade, str]]:
    import numpy as np

    from cardsight.datasets.tables import Stage
    from cardsight.engine.deals import shuffled
    from cardsight.engine.position import Position
    from cardsight.vision.table import TableReader

    reader, deal = TableReader(folder), Position.deal(shuffled(1))
    picture = Stage.house().photograph(deal, np.random.default_rng(0))
    first = reader.read(picture)
    right = sum(column.up[0] in first.cards for column in deal.columns)
    if right < len(deal.columns) and folder is None:
        yield Grade.FAULT, f"Only {right} of the 7 cards of a test deal were read; install Cardsight again."
    else:
        yield Grade.GOOD, f"{right} of the 7 cards of a test deal were read."
    started = time.perf_counter()
    reader.read(picture, first.viewpoint)
    seconds = time.perf_counter() - started
    words = f"A 720p picture takes {1000 * seconds:.0f} ms to read"
    if seconds > _SLOW_S:
        yield Grade.LIMITED, f"{words}; close other programs, and pause a moment between moves."
    else:
        yield Grade.GOOD, f"{words}."


def _advisor() -> Iterator[tuple[Grade, str]]:
    from cardsight.engine.advisor.warmup import is_compiled

    if is_compiled():
        yield Grade.GOOD, "The strong advisor is compiled."
    else:
        yield Grade.LIMITED, "The strong advisor compiles at its first use; the window gives plain hints meanwhile."


def _games() -> Iterator[tuple[Grade, str]]:
    from cardsight.engine.store import data_folder, examine

    trouble = examine(data_folder())
    yield (Grade.FAULT, trouble) if trouble else (Grade.GOOD, f"Games are saved in {data_folder()}.")
