"""What each command does, with a question first wherever a game would be lost."""

from __future__ import annotations

import datetime
import secrets
from collections.abc import Callable
from itertools import takewhile
from pathlib import Path

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QMainWindow

from cardsight.engine import deals
from cardsight.engine.cards import Slot, Unseen
from cardsight.engine.errors import CardsightError
from cardsight.engine.events import Redone, Undone
from cardsight.engine.game import is_deal
from cardsight.engine.moves import HOME
from cardsight.engine.notation import parse_position, position_text
from cardsight.engine.rules import Rules
from cardsight.engine.statistics import Place
from cardsight.gui import records
from cardsight.gui.dialogs import correcting, helping
from cardsight.gui.dialogs.asking import confirm, pick_file
from cardsight.gui.dialogs.camera import CameraDialog
from cardsight.gui.dialogs.review import ReviewDialog
from cardsight.gui.dialogs.rules import RulesDialog
from cardsight.gui.dialogs.statistics import StatisticsDialog
from cardsight.gui.session import Session, any_deal
from cardsight.gui.state import Mode, Snapshot
from cardsight.gui.voice import Voice
from cardsight.gui.wording import table_words
from cardsight.gui.worker import Worker
from cardsight.vision.cameras import HIDDEN, Kind, Source, camera_source, file_source, find_source, list_cameras

OpenDemo = Callable[[Session], object]
_KEPT = "It stays among your saved games, as it stands."


class Controls:
    def __init__(self, window: QMainWindow, session: Session, voice: Voice, open_demo: OpenDemo) -> None:
        self._window, self._session, self._voice, self._open_demo = window, session, voice, open_demo

    def carry_out(self, name: str) -> None:
        try:
            getattr(self, f"_{name}")()
        except CardsightError as error:
            self._session.notified.emit(str(error))

    def start(self) -> None:
        """With the remembered camera or stream, else the first camera."""
        remembered, cameras = self._session.settings.source, list_cameras()
        if HIDDEN in remembered:  # its password was not saved
            self._camera()
        elif "://" in remembered or any(camera.name == remembered for camera in cameras):
            self.open(find_source(remembered))
        elif cameras:
            self.open(camera_source(cameras[0]), remember=not remembered)
        else:
            self._session.lack_camera()

    def open(self, source: Source, remember: bool = True) -> None:
        if source.live and remember:
            self._session.configure(source=source.name)
        self._session.open(source)
        if source.live:
            self._ask_rules_once()

    def open_path(self, path: Path) -> None:
        if records.is_record(path):
            records.import_game(self._session, path, Place.TABLE, self._statistics)
        else:
            self._leaving(lambda: self.open(file_source(path)))

    def correct_card(self, pile: int, slot: Slot) -> None:
        if pile == HOME:
            self._session.notified.emit("A card on a foundation is known by its place; strike out its move instead.")
        elif (game := self._session.state.game) and not game.over:
            correcting.CardDialog(self._window, self._session, game, pile, slot).open()

    @property
    def _game(self) -> Snapshot:
        if game := self._session.state.game:
            return game
        raise CardsightError("No game is open.")

    def _ask_rules_once(self) -> None:
        if not self._session.settings.rules_chosen:
            self._session.configure(rules_chosen=True)
            RulesDialog(self._window, self._session.settings.rules, self._set_rules, first=True).open()

    def _ending(self, go_on: Callable[[], object]) -> None:
        """The game on show is about to end."""
        state = self._session.state
        game = state.beneath or state.game
        if game and game.under_way and not self._in_demo:
            confirm(self._window, f"End the game under way? {_KEPT}", "End the game", go_on)
        else:
            go_on()

    def _leaving(self, go_on: Callable[[], object]) -> None:
        """For another source. A recording's game ends; any other waits to be taken up again."""
        feed = self._session.feed
        if feed and not feed.source.live and not self._session.state.ended:
            self._ending(go_on)
        else:
            go_on()

    def _dealing(self, deal: Callable[[], object]) -> None:
        """A deal on the screen ends the last one there, even if that is not on show."""

        def ask(waiting: object) -> None:
            if waiting:
                confirm(self._window, f"End your unfinished game on the screen? {_KEPT}", "End the game", deal)
            else:
                deal()

        if self._session.feed or self._session.state.mode is Mode.IDLE:
            self._leaving(lambda: self._session.fetch(lambda worker: worker.unfinished(Place.SCREEN), ask))
        else:
            self._ending(deal)

    @property
    def _in_demo(self) -> bool:
        return self._session.feed is not None and self._session.feed.source.kind is Kind.DEMO

    def _set_rules(self, rules: Rules) -> None:
        session = self._session
        if self._in_demo:
            session.configure(rules=rules, rules_chosen=True)
            self._open_demo(session)
        elif rules == session.rules:
            session.configure(rules=rules, rules_chosen=True)
        else:
            self._ending(lambda: session.set_rules(rules))

    # The commands, in the order of the menus.

    def _camera(self) -> None:
        CameraDialog(self._window, self._session.settings.source, lambda s: self._leaving(lambda: self.open(s))).open()

    def _open(self) -> None:
        pick_file(self._window, "Open a photo, a video or a game", self.open_path)

    def _folder(self) -> None:
        pick_file(self._window, "Open a folder of photos", self.open_path, QFileDialog.FileMode.Directory)

    def _demo(self) -> None:
        self._leaving(lambda: self._open_demo(self._session))

    def _screen(self) -> None:
        def sit() -> None:
            self._session.play_on_screen()
            self._ask_rules_once()

        self._leaving(sit)

    def _winnable(self) -> None:
        session = self._session
        self._dealing(lambda: session.deal_searched(deals.winnable, session.settings.rules, secrets.token_hex(16)))

    def _daily(self) -> None:
        session = self._session
        self._dealing(lambda: session.deal_searched(deals.daily, datetime.date.today(), session.settings.rules))

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(position_text(self._game.position))
        self._session.notified.emit("The position has been copied.")

    def _paste(self) -> None:
        text = QGuiApplication.clipboard().text()
        if "://" in text:  # the complaint would quote it, password and all
            raise CardsightError("That is an address; choose it under Table, Choose a camera or a phone.")
        position = parse_position(" ".join(text.split()))
        position.check()
        if is_deal(position) and not any(isinstance(slot, Unseen) for slot in position.slots()):
            self._dealing(lambda: self._session.deal(position))
        else:
            self._session.try_line(position=position)

    def _export(self) -> None:
        if game := self._session.state.latest:
            records.export_game(self._window, self._session, game.replayed())

    def _quit(self) -> None:
        self._window.close()

    def _new(self) -> None:
        session = self._session
        if self._in_demo:
            self._open_demo(session)
        elif session.watching:
            self._ending(lambda: session.send(Worker.come_back, lambda worker: worker.table.new_game()))
        else:
            self._dealing(lambda: session.deal(any_deal()))

    def _pause(self) -> None:
        paused = not self._session.state.paused
        self._session.send(Worker.come_back, lambda worker: worker.sitting.pause(paused))

    def _undo(self) -> None:
        if self._session.watching:
            self._session.ask_to_take_back()
        else:
            self._session.apply([Undone()])

    def _redo(self) -> None:
        self._session.apply([Redone()])

    def _finish(self) -> None:
        session = self._session
        if session.state.mode is Mode.TABLE:
            correcting.FinishDialog(self._window, session, self._game).open()
        else:
            session.send(lambda worker: worker.sitting.finish())

    def _move(self) -> None:
        correcting.MoveDialog(self._window, self._session, self._game).open()

    def _trial(self) -> None:
        if self._session.state.mode is Mode.TRIAL:
            self._session.send(Worker.come_back)
        else:
            self._session.try_line()

    def _draw(self) -> None:
        rules = self._session.rules
        self._set_rules(rules.varied(draw=4 - rules.draw))

    def _rules(self) -> None:
        RulesDialog(self._window, self._session.rules, self._set_rules).open()

    def _review(self) -> None:
        if game := self._session.state.latest:
            ReviewDialog(self._window, self._session, game).open()

    def _statistics(self) -> None:
        StatisticsDialog(self._window, self._session).open()

    def _hint(self) -> None:
        self._session.ask_for_hint()

    def _chances(self) -> None:
        """The command is a switch, which the window reads."""

    def _read(self) -> None:
        doubt = "" if self._session.state.trusted else "The table may have changed since this was seen. "
        self._voice.read_out(self._window, doubt + table_words(self._game.position))

    def _counts(self) -> None:
        correcting.CountsDialog(self._window, self._session, self._game).open()

    def _settle(self) -> None:
        correcting.ScoreDialog(self._window, self._session, self._game).open()

    def _strike(self) -> None:
        game = self._game
        unlisted = takewhile(lambda step: step is not game.listed[-1], reversed(game.steps))
        self._session.apply([Undone(by_player=False)] * (1 + len(list(unlisted))), game)

    def _keep(self) -> None:
        self._session.send(lambda worker: worker.table.keep_illegal())

    def _adopt(self) -> None:
        self._session.send(lambda worker: worker.table.adopt())

    def _full(self) -> None:
        self._window.showNormal() if self._window.isFullScreen() else self._window.showFullScreen()

    def _keys(self) -> None:
        helping.KeysDialog(self._window).open()

    def _guide(self) -> None:
        helping.GuideDialog(self._window).open()
