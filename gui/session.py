"""The window's model: the source, the game's state, the hint and the settings. It lives on the window's thread."""

from __future__ import annotations

import secrets
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import replace
from typing import Any, TypeVar

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from cardsight.engine import deals
from cardsight.engine.cards import Card
from cardsight.engine.errors import CardsightError
from cardsight.engine.events import Event
from cardsight.engine.game import Game
from cardsight.engine.hint import Hint
from cardsight.engine.moves import HOME, Move, source_of
from cardsight.engine.position import Position
from cardsight.engine.rules import Rules
from cardsight.engine.store import Store, data_folder
from cardsight.gui.counsel import Counsel
from cardsight.gui.headline import Headline, headline, take_back
from cardsight.gui.mailbox import Mailbox
from cardsight.gui.oracle import Oracle
from cardsight.gui.settings import Hints, load_settings, save_settings
from cardsight.gui.sittings import ScreenSitting, Sitting
from cardsight.gui.state import Mode, Snapshot, State
from cardsight.gui.worker import MakeFollower, Worker
from cardsight.vision.cameras import Kind, Source, ask_permission
from cardsight.vision.feed import Feed, Patience

T = TypeVar("T")
_TICK_MS = 200


class Session(QObject):
    changed = Signal()
    framed = Signal()  # `feed.latest` is new
    notified = Signal(str)  # a passing remark
    warned = Signal(str)  # something that the player must not miss

    def __init__(self, make_follower: MakeFollower, oracle: Oracle | None = None) -> None:
        super().__init__()
        self.settings, self.state, self.headline = load_settings(), State(), Headline()
        self.feed: Feed | None = None
        self.patience = Patience()
        self.advised: tuple[Position, Hint] | None = None  # replaced whole, so that other threads may read it
        self.store = Store()
        self._mailbox = Mailbox()
        self.counsel = Counsel(self._mailbox, oracle or Oracle())
        self.counsel.changed.connect(self._refresh)
        self._worker = Worker(self.store, make_follower, self._report, self._notify_later, self._warn_later)
        self._asked: Snapshot | None = None
        self._taking_back: Snapshot | None = None
        self._dealing: Future[tuple[Card, ...]] | None = None
        self._frame_waits = threading.Event()
        self._lock = QLockFile(str(data_folder() / "window.lock"))
        self._lock.setStaleLockTime(0)  # stale only once its process has gone
        if not self._lock.tryLock(0) and self._lock.error() == QLockFile.LockError.LockFailedError:
            self._notify_later("Another Cardsight window is open. Its game stays there; both save their own.")
        else:
            self.send(Worker.inherit_games)
        self._timer = QTimer(self, interval=_TICK_MS)
        self._timer.timeout.connect(self._worker.poke)
        self._timer.start()
        self._refresh()

    def close(self) -> None:
        if self._mailbox.open:
            self._mailbox.open = False
            self._timer.stop()
            if self.feed:
                self.feed.close()
            self.counsel.close()
            self._worker.close()
            if self.feed:
                self.feed.join(1)  # lets the driver release the camera before the process ends
            self.store.close()
            self._lock.unlock()

    @property
    def rules(self) -> Rules:
        """Those in force: a resumed game keeps its own."""
        return self.state.game.rules if self.state.game else self.settings.rules

    @property
    def hint(self) -> Hint | None:
        return self.counsel.hint_for(self.state.trusted)

    @property
    def watching(self) -> bool:
        """Whether the board follows real cards that may still move."""
        return self.state.mode is Mode.TABLE and not self.state.ended

    def send(self, *jobs: Callable[[Worker], object]) -> None:
        for job in jobs if self._mailbox.open else ():
            self._worker.submit(job)

    def fetch(
        self, job: Callable[[Worker], T], done: Callable[[T], object], failed: Callable[[str], object] | None = None
    ) -> None:
        """For work on the store. The callbacks run on the window's thread."""
        future: Future[T] = self._mailbox.expect(Future(), done, failed or self.notified.emit)

        def run(worker: Worker) -> None:
            worker.recount_bankroll()
            try:
                future.set_result(job(worker))
            except CardsightError as error:
                future.set_exception(error)

        self.send(run)

    def configure(self, remember: bool = True, **changes: Any) -> None:
        self.settings = replace(self.settings, **changes)
        if remember:
            save_settings(**changes)
        self._refresh()

    def lack_camera(self) -> None:
        self._receive(State(message="No camera was found"))

    def open(self, source: Source) -> None:
        if source.kind is Kind.CAMERA:
            ask_permission()
        feed, chosen = Feed(source, self._on_frame, self.patience), self.settings.rules
        self._switch(feed)
        self.send(lambda worker: worker.sit_at_table(feed, chosen))
        feed.start()

    def play_on_screen(self) -> None:
        """Go on with the unfinished game, or deal."""
        rules = self.settings.rules
        self._switch(None)

        def start(worker: Worker) -> None:
            if not worker.resume_on_screen():
                worker.deal_on_screen(rules, any_deal())

        self.send(start)

    def deal(self, deal: Position) -> None:
        rules = self.settings.rules
        self._switch(None)
        self.send(lambda worker: worker.deal_on_screen(rules, deal))

    def deal_searched(self, search: Callable[..., tuple[Card, ...]], *args: object) -> None:
        """Deal what the solver finds."""
        self._drop_search()
        wait = "" if self.counsel.strong else " The first time, this can take a minute."
        self.notified.emit(f"Looking for a deal that can be won…{wait}")

        def found(deck: tuple[Card, ...]) -> None:
            if self._dealing is future:
                self.notified.emit("")
                self.deal(Position.deal(deck))

        future = self._dealing = self.counsel.ask(found, self.notified.emit, search, *args)

    def try_line(self, first: Move | None = None, position: Position | None = None) -> None:
        """From the game on show, unless a position is given."""
        rules, game = self.rules, self.state.game
        if position:
            self.send(lambda worker: worker.try_line(Game(rules, position)))
        elif game and not game.over:
            self.send(lambda worker: worker.try_line(game.replayed()))
            if first:
                self.play(first)

    def play(self, move: Move, about: Snapshot | None = None) -> None:
        """A move made on the drawn board, or one that the camera missed."""
        game = self.state.game
        pulled_back = game and move.card and source_of(game.position, move.card) == HOME
        auto_home = self.settings.auto_home and not pulled_back
        self._drop_search()  # the player has chosen to go on with this game

        def make(worker: Worker) -> None:
            sitting = _unchanged(worker.sitting, about)
            sitting.play(move)
            if auto_home and isinstance(sitting, ScreenSitting):
                sitting.send_safe_cards_home()

        self.send(make)

    def apply(self, events: Sequence[Event], about: Snapshot | None = None) -> None:
        def make(worker: Worker) -> None:
            sitting = _unchanged(worker.sitting, about)
            for event in events:
                sitting.apply(event)

        self.send(make)

    def set_rules(self, rules: Rules) -> None:
        """This ends the game. On the screen it deals afresh; at a table it takes up the cards as they lie."""
        self.configure(rules=rules, rules_chosen=True)
        if self.feed:
            self.send(Worker.come_back, lambda worker: worker.table.set_rules(rules))
        elif self.state.mode is not Mode.IDLE:
            self.deal(any_deal())

    def ask_for_hint(self) -> None:
        self._asked, self._taking_back = self.state.game, None
        self._refresh()

    def ask_to_take_back(self) -> None:
        """A second call withdraws the request."""
        self._taking_back = None if self._taking_back is self.state.game else self.state.game
        self._refresh()

    def _drop_search(self) -> None:
        if self._dealing:
            self._dealing.cancel()
        self._dealing = None

    def _switch(self, feed: Feed | None) -> None:
        self._drop_search()
        if self.feed:
            self.feed.close()
            self._receive(State(Mode.TABLE if feed else Mode.IDLE))  # the old hint must not outlive its picture
        self.feed = feed
        self.framed.emit()

    def _on_frame(self) -> None:
        """On the feed's thread."""
        self._worker.poke()
        if not self._frame_waits.is_set():
            self._frame_waits.set()
            self._mailbox.post(self._show_frame)

    def _show_frame(self) -> None:
        self._frame_waits.clear()
        self.framed.emit()

    def _notify_later(self, text: str) -> None:
        self._mailbox.post(lambda: self.notified.emit(text))

    def _warn_later(self, text: str) -> None:
        self._mailbox.post(lambda: self.warned.emit(text))

    def _report(self, state: State, feed: Feed | None) -> None:
        """On the worker's thread. What it says about a source that has been left since is dropped."""
        self._mailbox.post(lambda: self._receive(state) if feed is self.feed else None)

    def _receive(self, state: State) -> None:
        self.state = state
        self._refresh()

    def _refresh(self) -> None:
        state, mode = self.state, self.settings.hints
        self.counsel.consider(state.game, judge=mode is Hints.WARNINGS, remembers=not state.photo)
        hint, can_ask = self.hint, mode is not Hints.NONE
        show = mode is Hints.ALWAYS or (can_ask and self._asked is state.game)
        self.headline = headline(state, hint, self.counsel.verdict_for(state.trusted), show, can_ask)
        if state.game and self._taking_back is state.game and not (state.paused or state.trouble):
            self.headline = take_back(state.game)
        self.advised = (state.game.position, hint) if state.game and hint and state.mode is Mode.TABLE else None
        self.changed.emit()


def _unchanged(sitting: Sitting, about: Snapshot | None) -> Sitting:
    """`about` is the game as the player saw it; if it has moved on since, what they ask no longer fits."""
    now = sitting.snapshot()
    if about and (now is None or now.position != about.position):
        raise CardsightError("The game has moved on meanwhile, so nothing was changed.")
    return sitting


def any_deal() -> Position:
    return Position.deal(deals.shuffled(secrets.token_hex(16)))
