"""Works on the next few inputs while one is being reported."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice
from typing import TypeVar

_Given = TypeVar("_Given")
_Result = TypeVar("_Result")
_THREADS = min(4, os.cpu_count() or 1)


@contextmanager
def ahead(work: Callable[[_Given], _Result], inputs: Iterable[_Given]) -> Iterator[Iterator[Future[_Result]]]:
    """Starts at once, and gives each input's future in order. Only a few are held, since a result may be a large photo.

    Decoding and the models release the GIL, so threads fill the cores, and share one copy of the models.
    """
    pool = ThreadPoolExecutor(_THREADS)
    started = (pool.submit(work, given) for given in inputs)
    waiting = deque(islice(started, _THREADS))

    def futures() -> Iterator[Future[_Result]]:
        while waiting:
            waiting.extend(islice(started, 1))
            yield waiting.popleft()

    try:
        yield futures()
    finally:
        pool.shutdown(cancel_futures=True)
