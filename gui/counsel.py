"""Gets hints off the window's thread, and hands out only those that answer the position on show."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any, NamedTuple, TypeVar

from PySide6.QtCore import QObject, Signal

from cardsight.engine.advisor.plain import plain_hint
from cardsight.engine.game import Step
from cardsight.engine.hint import Hint
from cardsight.engine.position import Position
from cardsight.engine.review import Verdict
from cardsight.engine.rules import Rules
from cardsight.gui import oracle
from cardsight.gui.mailbox import Mailbox
from cardsight.gui.state import Snapshot

T = TypeVar("T")


class Question(NamedTuple):
    position: Position
    rules: Rules
    remembers: bool  # whether the stock's order will be kept, as it is not from one photo


class Counsel(QObject):
    changed = Signal()

    def __init__(self, mailbox: Mailbox, service: oracle.Oracle) -> None:
        super().__init__()
        self._mailbox, self._oracle = mailbox, service
        self.strong = False  # until the kernels are compiled, the plain advisor answers
        self._plain = ThreadPoolExecutor(1, "plain-hints")
        self._question: Question | None = None
        self._pending: Future[Any] | None = None
        self._hint: Hint | None = None
        self._step: Step | None = None
        self._verdict: Verdict | None = None

    def warm_up(self) -> None:
        self.ask(self._grow_strong, lambda _: None, oracle.warm_up)

    def ask(
        self, done: Callable[[T], object], failed: Callable[[str], object], function: Callable[..., T], *args: object
    ) -> Future[T]:
        """Have the advisor's process call a function. The callbacks run on the window's thread."""
        return self._mailbox.expect(self._oracle.ask(function, *args), done, failed)

    def consider(self, game: Snapshot | None, judge: bool, remembers: bool) -> None:
        """With `judge`, also weigh the last move."""
        question = Question(game.position, game.rules, remembers) if game and not game.over else None
        if question != self._question:
            self._question, self._hint = question, None
            self._think()
        step = game.steps[-1] if game and game.steps and judge and self.strong else None
        if step is not self._step:
            self._step, self._verdict = step, None
            if game and step:
                self.ask(partial(self._judged, step), lambda _: None, oracle.judge_step, step, game.rules)

    def hint_for(self, game: Snapshot | None) -> Hint | None:
        return self._hint if game and self._question and (game.position, game.rules) == self._question[:2] else None

    def verdict_for(self, game: Snapshot | None) -> Verdict | None:
        return self._verdict if game and game.steps and game.steps[-1] is self._step else None

    def close(self) -> None:
        self._oracle.close()
        self._plain.shutdown(cancel_futures=True)

    def _think(self) -> None:
        if self._pending:
            self._pending.cancel()
        if question := self._question:
            if self.strong:
                done, failed = partial(self._answered_strongly, question), partial(self._fall_back, question)
                self._pending = self.ask(done, failed, oracle.hint, *question)
            else:
                self._think_plainly(question)

    def _think_plainly(self, question: Question) -> None:
        future = self._plain.submit(plain_hint, question.position, question.rules)
        self._pending = self._mailbox.expect(future, partial(self._answered_plainly, question), lambda _: None)

    def _fall_back(self, question: Question, _cause: str) -> None:
        if question == self._question:
            self._think_plainly(question)

    def _answered_strongly(self, question: Question, hint: Hint) -> None:
        self._answered(question, hint)
        self._ponder(question, more=question.remembers)

    def _ponder(self, question: Question, more: bool) -> None:
        """One possible next card at a time, while the player moves, so that a new question waits for one at most."""
        if more and question == self._question:
            self._pending = self.ask(partial(self._ponder, question), lambda _: None, oracle.ponder)

    def _answered_plainly(self, question: Question, hint: Hint) -> None:
        if self._hint is None:  # a slow plain hint must not replace a strong one
            self._answered(question, hint)

    def _answered(self, question: Question, hint: Hint) -> None:
        if question == self._question:
            self._hint = hint
            self.changed.emit()

    def _judged(self, step: Step, verdict: Verdict) -> None:
        if step is self._step:
            self._verdict = verdict
            self.changed.emit()

    def _grow_strong(self, _result: None) -> None:
        self.strong = True
        self._think()
        self.changed.emit()
