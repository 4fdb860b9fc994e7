"""The strong advisor and the solver, in a process of their own. No Qt.

Numba holds the interpreter's lock for long stretches as it loads and compiles, which would freeze the window.
"""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

from cardsight.engine import review
from cardsight.engine.errors import CardsightError
from cardsight.engine.game import Game, Step
from cardsight.engine.hint import Hint
from cardsight.engine.position import Position
from cardsight.engine.rules import Rules

if TYPE_CHECKING:
    from cardsight.engine.advisor.advisor import Advisor

T = TypeVar("T")
_SOLVE_S = 3.0


class OracleError(CardsightError):
    """The process has gone, or could not answer."""


class Oracle:
    """Calls module-level functions in the other process, one at a time. It starts at the first call."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "oracle")
        self._process: subprocess.Popen[bytes] | None = None
        self._starting = threading.Lock()
        self._closed = False

    def ask(self, function: Callable[..., T], *args: object) -> Future[T]:
        return self._thread.submit(self._call, function, args)

    def close(self) -> None:
        with self._starting:
            self._closed = True
            if self._process:
                self._process.kill()
        self._thread.shutdown(cancel_futures=True)
        self._reap()

    def _reap(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:  # closes its pipes, and waits for it
                process.kill()

    def _call(self, function: Callable[..., T], args: tuple[object, ...]) -> T:
        try:
            with self._starting:
                if self._closed:
                    raise EOFError
                if self._process is None:
                    command = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"]
                    pipe = subprocess.PIPE
                    self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
                process = self._process
            assert process.stdin and process.stdout
            pickle.dump((function, args), process.stdin)
            process.stdin.flush()
            answer: T
            answer, failure = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self._reap()  # the next call starts another
            raise OracleError("The advisor's process has stopped.") from None
        if failure:
            raise OracleError(f"The advisor could not answer: {failure}")
        return answer


def serve() -> None:
    """The other process. It ends when the window's end of the pipe closes."""
    if sys.platform != "win32":
        os.nice(5)  # the picture comes first
    replies, sys.stdout = sys.stdout.buffer, sys.stderr
    while True:
        function, args = pickle.load(sys.stdin.buffer)
        reply: tuple[Any, str]
        try:
            reply = function(*args), ""
        except Exception as error:
            reply = None, str(error) or repr(error)
        pickle.dump(reply, replies)
        replies.flush()


# What follows runs in the other process, and imports Numba only there.


@cache
def _advisor(purpose: str, remembers: bool) -> Advisor:
    """One for each purpose, so that a review does not disturb the plan that the hints are following."""
    from cardsight.engine.advisor.advisor import Advisor

    return Advisor(remembers)


def warm_up() -> None:
    from cardsight.engine.advisor import warmup

    warmup.warm_up()
    _advisor("hints", True)


def hint(position: Position, rules: Rules, remembers: bool) -> Hint:
    return _advisor("hints", remembers).hint(position, rules)


def ponder() -> bool:
    return _advisor("hints", True).ponder()


def judge_step(step: Step, rules: Rules) -> review.Verdict:
    return review.judge_step(step, rules, _advisor("review", True))


def judge_deal(rules: Rules, start: Position, log: tuple[Any, ...], deal: Position | None) -> str:
    return review.judge_deal(Game(rules, start, log), deal, _winnable)


def _winnable(position: Position, rules: Rules) -> bool | None:
    from cardsight.engine.solver.solve import Verdict, solve

    return {Verdict.WIN: True, Verdict.LOSS: False}.get(solve(position, rules, _SOLVE_S).verdict)
