"""Text input, a line at a time."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from typing import TextIO

from cardsight.engine.notation import MAX_LINE


def open_text(name: str) -> TextIO:
    """A file, or standard input for `-`. Bytes that are not UTF-8 spoil only their own line."""
    piped = name == "-"
    return open(sys.stdin.fileno() if piped else name, encoding="utf-8-sig", errors="replace", closefd=not piped)


def lines_of(stream: TextIO) -> Iterator[str]:
    """Each line as it arrives. One that is too long is cut just past the limit, so that it never fills the memory."""
    while line := stream.readline(MAX_LINE + 1):
        rest = line
        while len(rest) > MAX_LINE and not rest.endswith("\n"):
            rest = stream.readline(MAX_LINE + 1)
        yield line.removesuffix("\n")
