"""Standard output and standard error, as every command uses them."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from cardsight.engine.layout import Layout

_T = TypeVar("_T")


def emit(record: Mapping[str, object]) -> None:
    """One JSON object on one line, flushed."""
    print(json.dumps(record), flush=True)


def complain(error: Exception | str, where: object = None) -> None:
    """One sentence on standard error, after the file or line that it is about."""
    where = where or getattr(error, "filename", None)
    print("cardsight:", *([f"{where}:"] if where else []), sentence(error), file=sys.stderr)


def refuse(error: Exception, where: object, record: Mapping[str, object] | None) -> int:
    """Report one input that cannot be used, also as a JSON record if there is one. Returns the exit status."""
    complain(error, where)
    if record is not None:
        emit({**record, "error": sentence(error)})
    return 1


def layout_fields(layout: Layout | None) -> dict[str, object]:
    """The same keys whether or not there is a layout."""
    return layout.as_json() if layout else {"columns": [], "waste": [], "foundations": [], "stock": False}


def progress(items: Sequence[_T], unit: str) -> Iterable[_T]:
    """With a bar on the terminal, unless the results appear there and so show the progress themselves."""
    if sys.stdout.isatty() or not sys.stderr.isatty():
        return items
    from tqdm import tqdm

    return tqdm(items, unit=unit, delay=1, leave=False)


def sentence(error: Exception | str) -> str:
    return f"{error.strerror}." if isinstance(error, OSError) and error.strerror else str(error)
