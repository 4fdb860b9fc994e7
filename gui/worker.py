"""The one thread that owns the games: it follows frames, carries out the player's wishes, saves, and reports. No Qt."""

from __future__ import annotations

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

from cardsight.engine.errors import CardsightError
from cardsight.engine.game import Game
from cardsight.engine.position import Position
from cardsight.engine.rules import Rules
from cardsight.engine.screen import ScreenGame
from cardsight.engine.statistics import Place, bankroll
from cardsight.engine.store import Entry, Keeper, Store, StoreError
from cardsight.gui.sittings import ScreenSitting, Sitting, TableSitting
from cardsight.gui.state import Mode, State
from cardsight.vision.cameras import Kind
from cardsight.vision.feed import Feed
from cardsight.vision.follow import Follower

MakeFollower = Callable[[Rules, Game | None], Follower]
Report = Callable[[State, Feed | None], None]  # with the feed that the state is about
Tell = Callable[[str], None]


class Worker:
    """`submit`, `poke` and `close` may be called from anywhere; everything else only from a submitted job."""

    def __init__(self, store: Store, make_follower: MakeFollower, report: Report, notify: Tell, warn: Tell) -> None:
        """`notify` is for a passing remark, and `warn` for what the player must not miss."""
        self.store, self._make_follower = store, make_follower
        self._report, self._notify, self._warn = report, notify, warn
        self._poked = threading.Event()
        self._keeper = Keeper(store)
        self._thread = ThreadPoolExecutor(1, "worker")
        self._main: Sitting | None = None
        self._trial: ScreenSitting | None = None
        self._feed: Feed | None = None
        self._reported: tuple[State, Feed | None] = State(), None
        self._fault = self._unsaved = self._warned = ""
        self._bankrolls: dict[Place, int] = {}
        self._own: set[str] = set()  # the keys of the games that this window may take up

    def submit(self, job: Callable[[Worker], object]) -> None:
        self._thread.submit(self._run, job)

    def poke(self) -> None:
        """Have it look at the next frame and the clock. Pokes do not pile up ahead of the player's wishes."""
        if not self._poked.is_set():
            self._poked.set()
            with suppress(RuntimeError):  # it has been closed
                self.submit(Worker._tick)

    def close(self) -> None:
        self.submit(Worker.stand_up)
        self._thread.shutdown()

    @property
    def sitting(self) -> Sitting:
        """The one on show."""
        if sitting := self._trial or self._main:
            return sitting
        raise CardsightError("No game is open.")

    @property
    def table(self) -> TableSitting:
        if isinstance(self._main, TableSitting):
            return self._main
        raise CardsightError("No real table is being followed.")

    def _tick(self) -> None:
        self._poked.clear()
        if self._main and not self._fault:
            before = self._main.snapshot()
            self._main.tick()
            if self._main.snapshot() is not before:
                self.come_back()  # the real cards have moved on
            if self._feed and self._feed.behind:
                self.poke()

    def sit_at_table(self, feed: Feed, rules: Rules) -> None:
        self.stand_up()
        self._feed = feed
        resumed = self.unfinished(Place.TABLE) if feed.source.live else None
        try:
            self._main = TableSitting(
                feed, self._make_follower(rules, resumed.game if resumed else None), rules, resumed
            )
        except CardsightError as error:
            self._fault = str(error)

    def resume_on_screen(self) -> bool:
        """Whether there is a game to go on with."""
        self.come_back()
        if not isinstance(self._main, ScreenSitting) and (entry := self.unfinished(Place.SCREEN)):
            self.stand_up()
            self._main = ScreenSitting(entry)
        return isinstance(self._main, ScreenSitting)

    def deal_on_screen(self, rules: Rules, deal: Position) -> None:
        self.resume_on_screen()  # an unfinished game is ended, not left to come back later
        if isinstance(self._main, ScreenSitting):
            self._main.leave()
        self.stand_up()
        screen = ScreenGame.dealt(rules, deal)
        self._main = ScreenSitting(Entry(screen.game, Place.SCREEN, screen.deal))

    def try_line(self, game: Game) -> None:
        self._trial = ScreenSitting(Entry(game, Place.SCREEN), trial=True)

    def come_back(self) -> None:
        self._trial = None

    def stand_up(self) -> None:
        if isinstance(self._main, TableSitting):
            self._main.close()
        self._keep()
        self._main, self._trial, self._feed, self._fault = None, None, None, ""

    def recount_bankroll(self) -> None:
        self._bankrolls.clear()

    def unfinished(self, place: Place) -> Entry | None:
        """The latest of this window's games that waits to be taken up."""
        keys: list[str] = []
        try:
            keys = [key for key in self.store.unfinished(place) if key in self._own]
            return self.store.load(keys[-1]) if keys else None
        except StoreError as error:
            self._own.difference_update(keys[-1:])  # or it would be complained of again and again
            self._warn(str(error))
            return None

    def inherit_games(self) -> None:
        """Those that earlier windows left. Not while another is open, since they may be under way there."""
        self._own |= {key for place in Place for key in self.store.unfinished(place)}

    def _run(self, job: Callable[[Worker], object]) -> None:
        try:
            job(self)
        except CardsightError as error:
            self._notify(str(error))
        except Exception as error:  # a bug: what is believed can no longer be trusted, so stop giving hints
            self._fault = f"Cardsight met an error of its own ({type(error).__name__}); the moves so far are saved."
        self._keep()
        if (report := (self._look(), self._feed)) != self._reported:
            self._reported = report
            self._report(*report)

    def _keep(self) -> None:
        entries = self._main.to_keep() if self._main else []
        try:
            if self._keeper.keep(*entries):
                self.recount_bankroll()
            self._own |= {entry.key for entry in entries if entry.key}
            self._unsaved = "" if self.store.durable or not self._own else self.store.notice
        except StoreError as error:
            self._unsaved = f"{error} The game goes on, and is saved as soon as that is possible."
        if self.store.notice != self._warned:
            self._warned = self.store.notice
            self._warn(self._warned)

    def _look(self) -> State:
        sitting = self._trial or self._main
        state = sitting.state() if sitting else State(Mode.TABLE if self._feed else Mode.IDLE)
        game = state.game or state.last
        total = None
        counts = not self._trial and not (self._feed and self._feed.source.kind is Kind.DEMO)
        if self._main and game and game.rules.scoring == "vegas" and counts:
            place = self._main.place
            with suppress(StoreError):  # `unsaved` tells of it at the next move
                if place not in self._bankrolls:
                    self._bankrolls[place] = bankroll(self.store.summaries(place))[-1]
                total = self._bankrolls[place]
        beneath = self._main.snapshot() if self._main and self._trial else None
        trouble = self._fault or state.trouble
        return replace(state, beneath=beneath, trouble=trouble, unsaved=self._unsaved, bankroll=total)
