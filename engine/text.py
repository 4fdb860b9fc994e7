"""Text as people save it."""

from __future__ import annotations

import io
import json
from pathlib import Path
from typing import TextIO


def open_text(file: Path | int) -> TextIO:
    """A file, or a descriptor that is left open, in any Unicode encoding. Bad bytes spoil only their own line."""
    binary = open(file, "rb", closefd=isinstance(file, Path))  # noqa: SIM115
    return io.TextIOWrapper(binary, json.detect_encoding(binary.peek(4)), errors="replace")
