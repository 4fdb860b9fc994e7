"""Parses the command line and turns every failure into one sentence."""

from __future__ import annotations

import argparse
import io
import os
import sys
import traceback
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from cardsight.cli.output import complain
from cardsight.engine.errors import CardsightError

# Each has a module of its name here, with `configure(parser)` and `run(args)`; only the one in use is imported.
COMMANDS = {
    "live": "open the window on a camera, stream, video, photo or folder (the default)",
    "demo": "open the window on a simulated table",
    "read": "list the cards and the layout in photos",
    "hint": "give the best move for a photo or a position",
    "track": "follow one game in a video or a folder of photos",
    "solve": "say whether open deals can be won, and how",
    "deal": "give a shuffle: seeded, winnable or the daily one",
    "engine": "serve the advisor on standard input and output",
    "doctor": "check cameras, system libraries, models and speed",
}
_STREAMING = ("live", "doctor")
_MISPLACED_ADDRESS = "a stream's address goes right after 'cardsight live'"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        # argparse quotes what it refuses, and an address may hold a password.
        super().error(_MISPLACED_ADDRESS if "://" in message else message)


def _overview(words: list[str]) -> NoReturn:
    """For a command line that names no command."""
    parser = _Parser(prog="cardsight", description="An assistant for Klondike with real cards.")
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    commands = parser.add_subparsers(metavar="COMMAND")
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    parser.parse_args(words[:1])
    from importlib.metadata import version  # slower than all the rest of --help

    print("cardsight", version("cardsight"))
    parser.exit()


def _run(words: list[str]) -> int:
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words = ["live", *words]
    name, *rest = words
    if name not in COMMANDS:
        _overview(words)
    parser = _Parser(prog=f"cardsight {name}", description=COMMANDS[name][0].upper() + COMMANDS[name][1:] + ".")
    command = import_module(f"cardsight.cli.{name}")
    command.configure(parser)
    if name not in _STREAMING and any("://" in word for word in rest):
        parser.error(_MISPLACED_ADDRESS)
    status: int = command.run(parser.parse_intermixed_args(rest))
    return status


def main(words: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")  # suit symbols, whatever the locale
    try:
        try:
            return _run(list(sys.argv[1:] if words is None else words))
        finally:
            _flush()
    except KeyboardInterrupt:
        complain("Interrupted.")
        return 130
    except BrokenPipeError:
        pass  # the reader has had enough, as `head` does
    except (CardsightError, OSError) as error:
        complain(error)
    except MemoryError:
        complain("There is not enough memory.")
    except ImportError as error:
        complain(f"A library cannot be loaded ({error}); 'cardsight doctor' says what to install.")
    except Exception as error:
        if sys.flags.dev_mode:
            raise
        # Without its message, which could quote a stream's password.
        place = traceback.extract_tb(error.__traceback__)[-1]
        where = f"{Path(place.filename).name}, line {place.lineno}"
        complain(f"Cardsight has a bug ({type(error).__name__} in {where}); PYTHONDEVMODE=1 shows more.")
    return 1


def _flush() -> None:
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains again as it exits
        raise
