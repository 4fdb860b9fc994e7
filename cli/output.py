"""Standard output and standard error, as every command uses them."""

from __future__ import annotations

import json
import sys
from collections.abc import Mapping


def emit(record: Mapping[str, object]) -> None:
    """One JSON object on one line, flushed."""
    print(json.dumps(record), flush=True)


def complain(error: Exception | str, where: object = None) -> None:
    """One sentence on standard error, after the file or line that it is about."""
    if isinstance(error, OSError):
        error, where = f"{error.strerror or error}.", where or error.filename
    print(f"cardsight: {where}: {error}" if where else f"cardsight: {error}", file=sys.stderr)
