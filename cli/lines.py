"""Text input, a line at a time."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from cardsight.engine.notation import MAX_LINE
from cardsight.engine.text import open_text


def open_input(name: str) -> TextIO:
    """A file, or standard input for `-`."""
    return open_text(sys.stdin.fileno() if name == "-" else Path(name))


def lines_of(stream: TextIO) -> Iterator[str]:
    """Each line as it arrives. One that is too long is cut just past the limit, so that it never fills the memory."""
    while line := stream.readline(MAX_LINE + 1):
        rest = line
        while len(rest) > MAX_LINE and not rest.endswith("\n"):
            rest = stream.readline(MAX_LINE + 1)
        yield line.removesuffix("\n")
