"""Parses the command line and turns every expected failure into one sentence."""

from __future__ import annotations

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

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


def _parse(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="cardsight", description="An assistant for Klondike with real cards.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary[0].upper() + summary[1:] + ".")
        if words[0] == name:
            module = import_module(f"cardsight.cli.{name}")
            module.configure(command)
            command.set_defaults(run=module.run)
    return parser.parse_args(words)


def main(words: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")  # suit symbols, whatever the locale
    try:
        args = _parse(list(sys.argv[1:] if words is None else words) or ["live"])
        status: int = args.run(args)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains again as it exits
        return 1
    except (CardsightError, OSError) as error:
        complain(error)
        return 1
    return status
