"""Follows one table from game to game: the deal, a late join, a lost thread, the gathering up. It sees no pixels."""

from __future__ import annotations

from contextlib import suppress

from cardsight.engine.advisor.outcome import finish
from cardsight.engine.cards import Unseen
from cardsight.engine.clock import Clock
from cardsight.engine.errors import CardsightError
from cardsight.engine.events import Corrected, Ended, Event, Played, Undone
from cardsight.engine.game import Game
from cardsight.engine.layout import complete
from cardsight.engine.moves import Move
from cardsight.engine.rules import Rules
from cardsight.vision import joining
from cardsight.vision.concerns import FEW_SHOWN, Concern, Status, unexplained
from cardsight.vision.evidence import Evidence
from cardsight.vision.opening import Opening
from cardsight.vision.settle import GLIMPSED, LONG, STEADY, Look, Settler, View
from cardsight.vision.watch import Watch

_BACK_S, _JOIN_S, _GATHERED_S, _LOST_S = 1.0, 2.5, 3.0, 5.0
_LOST_PHOTOS = 2
_TRACES, _MOST_SHOWN = 0.25, 0.7  # of the piles
_A_HEAP = 6  # fewer cards than this show


class Tracker:
    """Call `see` for each view, then read the attributes."""

    def __init__(self, rules: Rules, game: Game | None = None) -> None:
        self.rules = game.rules if game else rules
        self.assumed: tuple[str, ...] = ()  # on joining the game
        self.finished: list[Game] = []  # for the caller to take
        self.clock = Clock(started=True)  # it can be paused; a game's own clock runs from its first move
        self._settler = Settler()
        self._watch: Watch | None = None
        self._opening: Opening | None = None
        self._waiting, self._gone_for = "", 0.0
        self._vanished: int | None = None  # the steps that the game had, if it ended because its cards were gone
        if game:
            self._begin(game, Concern(Status.UNSURE, "Looking for the saved game on the table."))

    @property
    def game(self) -> Game | None:
        """The game under way, or else the last one."""
        return self._watch.game if self._watch else None

    @property
    def status(self) -> Status:
        watch = self._live
        return Status.WAITING if not watch else watch.trouble.status if watch.trouble else Status.FOLLOWING

    @property
    def message(self) -> str:
        watch = self._live
        return self._waiting if not watch else watch.trouble.message if watch.trouble else watch.note

    @property
    def illegal(self) -> Move | None:
        return watch.trouble.illegal if (watch := self._live) and watch.trouble else None

    @property
    def seconds(self) -> float:
        """The game's clock."""
        return self._watch.clock if self._watch else 0.0

    @property
    def content(self) -> bool:
        """Whether another reading of the same picture has nothing to settle."""
        return bool((watch := self._live) and not watch.trouble and not watch.troubled_for)

    def see(self, view: View) -> None:
        look = self._settler.see(view)
        self.clock.tick(view.time or 0.0)
        if watch := self._live:
            self._follow(watch, look)
        elif view.layout and not self._still_there(look) and not self._new_deal(look, STEADY):
            self._join(look)
        self._end_if_won()

    def apply(self, event: Event) -> None:
        """A correction by the player."""
        if not self._watch:
            raise CardsightError("No game is being followed.")
        self._watch.correct(event)
        self._vanished = self._opening = None
        self._end_if_won()

    def keep_illegal(self) -> None:
        if watch := self._live:
            watch.keep_illegal()
            self._opening = None

    def adopt(self) -> None:
        """Take the table as it lies."""
        if not (layout := self._settler.look.view.layout):
            raise CardsightError("No Klondike layout is in view.")
        if (watch := self._live) and watch.game.steps:
            self.apply(Corrected(joining.as_it_lies(layout, self.rules, watch.game.position)))
            watch.tell("The game was found again from the table; check the score.")
            watch.trouble = None
        else:
            completion = complete(layout, self.rules)
            self._begin(Game(self.rules, completion.position))
            self.assumed = completion.assumed

    def end(self) -> None:
        """The cards are gathered up. A decided game counts as won."""
        if watch := self._live:
            game = watch.game
            _name_the_last_card(game)
            for move in finish(game.position, self.rules) or ():
                game.apply(Played(move, game.seconds))
            game.apply(Ended())
            self.finished += [game] if game.steps else []
            result = f"The game is {'won' if game.position.won else 'over'}. Deal again when you like."
            self._waiting = result if game.steps else ""

    @property
    def _live(self) -> Watch | None:
        return self._watch if self._watch and not self._watch.game.ended else None

    def _end_if_won(self) -> None:
        if self.game and self.game.position.won:
            self.end()

    def _begin(self, game: Game, trouble: Concern | None = None) -> Watch:
        self._watch = Watch(game, self._settler.look, self.clock.seconds, trouble)
        self.assumed, self._vanished, self._gone_for = (), None, 0.0
        self._opening = None if game.steps or trouble else Opening(self._settler.look, self.clock.seconds)
        return self._watch

    def _turn_round(self, game: Game, opening: Opening) -> None:
        """Follow the game again from its start, with the columns numbered from the other end."""
        opening.turn()
        first, seconds = opening.looks[0]
        start = joining.deal_in(first.layout, self.rules) or complete(first.layout, self.rules).position
        start.check(runs=False)
        if game.steps:
            while game.steps:
                game.apply(Undone(by_player=False))
            game.apply(Corrected(start))
        else:
            game = Game(self.rules, start)
        self._watch = Watch(game, first, seconds)
        for look, seconds in opening.looks:
            self._watch.see(look, seconds)

    def _follow(self, watch: Watch, look: Look) -> None:
        if (opening := self._opening) and opening.contradicted_by(look, self.clock.seconds, watch.game.position):
            with suppress(CardsightError):
                self._turn_round(watch.game, opening)
                return
        if opening and not opening.lasts(watch.game.position):
            self._opening = None
        game, evidence = watch.game, watch.see(look, self.clock.seconds)
        share = evidence.share_shown(game.position)
        if share < FEW_SHOWN and self._new_deal(look, LONG if game.steps else STEADY):
            return
        self._gone_for = 0 if share >= _TRACES or look.photo else self._gone_for + look.elapsed
        if self._gone_for >= _GATHERED_S and len(look.weights) < _A_HEAP:
            watch.drop_the_gathering()
            self._vanished = len(game.steps)
            self.end()
        elif watch.troubled_for >= (_LOST_PHOTOS if look.photo else _LOST_S) and not self.illegal:
            if not look.sure or look.still < _JOIN_S or not unexplained(game.position, evidence):
                return
            if share < _TRACES or not game.steps:
                self._join(look)
                return
            with suppress(CardsightError):
                self.adopt()
                self._opening = opening  # the thread may have been lost for starting the wrong way round
                watch.trouble = Concern(Status.OUT_OF_STEP, watch.note)

    def _still_there(self, look: Look) -> bool:
        """Whether the table shows the game that has ended. If its cards were only out of sight, it goes on."""
        if not (game := self.game):
            return False
        finish = [] if self._vanished is None else game.steps[self._vanished :]
        position = game.with_hindsight(finish[0].before) if finish else game.position
        evidence = Evidence(look, position)
        if evidence.share_shown(position) < _MOST_SHOWN:
            return False
        if self._vanished is None:
            return not unexplained(position, evidence)
        if look.still >= _BACK_S:
            for _ in finish:
                game.apply(Undone(by_player=False))
            game.apply(Ended(withdrawn=True))
            self._begin(game).see(look, self.clock.seconds)
        return True

    def _new_deal(self, look: Look, weight: float) -> bool:
        """Most of its cards must have that weight."""
        if not (start := joining.deal_in(look.layout, self.rules)):
            return False
        weights = sorted(look.weights[column.up[0]] for column in start.columns if column.up)
        if not look.photo and (weights[0] <= GLIMPSED or weights[2] < weight):
            return False
        self.end()
        self._begin(Game(self.rules, start)).see(look, self.clock.seconds)
        return True

    def _join(self, look: Look) -> None:
        if look.still < _JOIN_S:
            return
        try:
            position = complete(look.layout, self.rules).position
            position.check()
        except CardsightError as error:
            self._waiting = str(error)
            return
        # The cards of a game that was finished for the player still lie there, and may be played out.
        leftovers = self.game and self.game.position.won and not position.face_down
        if not position.won and not leftovers and (look.sure or look.photo):
            self.end()
            self.adopt()
            if self._watch and not look.sure:
                self._watch.trouble = Concern(Status.UNSURE, "Some of the table is unclear.")


def _name_the_last_card(game: Game) -> None:
    """The player may have seen a card of the talon that the camera missed. If it is the only one, it is known."""
    position = game.position
    unseen = [slot for slot in position.slots() if isinstance(slot, Unseen)]
    if len(unseen) == 1 and not position.face_down:
        game.apply(Corrected(position.reveal({unseen[0]: position.unseen_cards[0]})))
