"""Follows one table from view to view: deals, moves, mistakes and the gathering up. It sees no pixels."""

from __future__ import annotations

from contextlib import suppress
from itertools import takewhile
from math import inf

from cardsight.engine.advisor.outcome import finish
from cardsight.engine.cards import Card
from cardsight.engine.clock import Clock
from cardsight.engine.errors import CardsightError
from cardsight.engine.events import Corrected, Ended, Event, Misread, Played, Undone
from cardsight.engine.game import Game
from cardsight.engine.layout import ColumnView, Layout, complete
from cardsight.engine.moves import RECYCLE, WASTE, Move, legal_moves, objection
from cardsight.engine.position import COLUMNS, Position
from cardsight.engine.rules import Rules
from cardsight.vision import joining
from cardsight.vision.concerns import FEW_SHOWN, Concern, Status, concern, illegal_move, unexplained
from cardsight.vision.evidence import Evidence, Look
from cardsight.vision.explain import Story, explanations
from cardsight.vision.history import History
from cardsight.vision.settle import GLIMPSED, LASTING, LONG, STEADY, Settler, View

_JOIN_S, _GATHERED_S, _LOST_S, _BLIND_S, _NOTE_S = 2.5, 3.0, 5.0, 2.0, 4.0
_NODES, _PATIENT_NODES, _PHOTO_NODES = 60, 150, 600
_WELL_SEEN, _MOST_SUPPORT = 1.5, 3.0  # seconds or photos for which a card has shown in its place
_COUNTS_REMEMBERED = 20
_TWO_WAYS = "some moves were not seen, and they can be explained in ways that score differently"
_NO_CARDS = Layout((ColumnView(),) * COLUMNS)


class Tracker:
    """Call `see` for each view, then read the attributes."""

    def __init__(self, rules: Rules, game: Game | None = None) -> None:
        self.rules = game.rules if game else rules
        self.status, self.message = Status.WAITING, ""
        self.illegal: Move | None = None
        self.assumed: tuple[str, ...] = ()
        self.game: Game | None = None  # the last one, once it has ended
        self.finished: list[Game] = []  # for the caller to take
        self.clock = Clock(started=True)  # stops with a pause; a game's own clock runs from `_origin`
        self._settler, self._view = Settler(), View(None)
        self._now = self._time = self._still_since = 0.0  # `_now` is the source's time, without its jumps
        self._counts_right = 0.8
        self._sure = False  # whether a reading had no doubts since the cards last changed
        self._vanished: int | None = None  # the steps that the game had, if it ended because its cards were gone
        if game:
            self._begin(game)
            self._say(Concern(Status.UNSURE, "Looking for the saved game on the table."))

    @property
    def seconds(self) -> float:
        """The game's clock."""
        game = self.game
        if not game or game.ended or not game.steps:
            return game.seconds if game else 0.0
        return self.clock.seconds - self._origin

    @property
    def content(self) -> bool:
        """Whether another reading of the same picture has nothing to settle."""
        return self.status is Status.FOLLOWING and self._troubled_since == self._now

    def see(self, view: View) -> None:
        elapsed = 1.0 if view.time is None else min(1.0, max(0.0, view.time - self._time))
        self._now, self._time = self._now + elapsed, view.time or 0.0
        self.clock.tick(self._time)
        if _gist(view.layout) != _gist(self._view.layout):
            self._still_since, self._sure = self._now, False
        self._view, self._sure = view, self._sure or view.sure
        self._weights = self._settler.weigh(view, self._now)
        origins = dict(self._settler.origins)
        self._look = Look(view.layout or _NO_CARDS, self._weights, origins, self._counts_right, view.time is None)
        if self.game and not self.game.ended:
            self._follow(self.game, elapsed)
        else:
            self._wait()
        self._end_if_won()

    def apply(self, event: Event) -> None:
        """A correction by the player."""
        if not self.game:
            raise CardsightError("No game is being followed.")
        self.game.apply(event)
        self._history.restart()
        self._support |= {card: _MOST_SUPPORT for column in self.game.position.columns for card in column.up}
        self._end_if_won()

    def keep_illegal(self) -> None:
        if self.illegal == RECYCLE:
            self.apply(Played(RECYCLE, self.seconds, kept=True))
        elif self.illegal and self.game and self._held:
            self._commit(self.game, [self._held], self._evidence(self.game.position))
        else:
            return
        self._tell("The illegal move is kept.")
        self._say(None)

    def adopt(self) -> None:
        """Take the table as it lies."""
        if not (layout := self._view.layout):
            raise CardsightError("No Klondike layout is in view.")
        if self.game and not self.game.ended and self.game.steps:
            self.apply(Corrected(joining.as_it_lies(layout, self.rules, self.game.position)))
            self._tell("The game was found again from the table; check the score.")
            self._say(None)
        else:
            completion = complete(layout, self.rules)
            self._begin(Game(self.rules, completion.position))
            self.assumed = completion.assumed

    def end(self) -> None:
        """The cards are gathered up. A decided game counts as won."""
        if (game := self.game) and not game.ended:
            for move in finish(game.position, self.rules) or ():
                game.apply(Played(move, game.seconds))
            game.apply(Ended())
            self.finished += [game] if game.steps else []
            result = f"The game is {'won' if game.position.won else 'over'}. Deal again when you like."
            self._say(Concern(Status.WAITING, result if game.steps else ""))

    def _end_if_won(self) -> None:
        if self.game and self.game.position.won:
            self.end()

    def _begin(self, game: Game) -> None:
        self.game, self._history, self.assumed, self._vanished = game, History(game), (), None
        self._origin = self.clock.seconds - game.seconds
        self._support: dict[Card, float] = {}
        self._searched: object = None
        self._heard: object = None
        self._held: Story | None = None  # with an illegal move that the player may yet put back
        self._troubled_since = self._shown_at = self._waste_at = self._now
        self._note = "", -inf
        self._say(None)

    def _say(self, trouble: Concern | None) -> None:
        if trouble:
            self.status, self.message, self.illegal = trouble.status, trouble.message, trouble.illegal
        else:
            note, until = self._note
            self.status, self.message, self.illegal = Status.FOLLOWING, note if self._now <= until else "", None

    def _tell(self, note: str) -> None:
        self._note = note, self._now + (0 if self._view.time is None else _NOTE_S)

    def _lasted(self, since: float, seconds: float) -> bool:
        return self._view.time is None or self._now - since >= seconds

    def _evidence(self, position: Position) -> Evidence:
        return Evidence(self._look, position)

    def _clock_for(self, game: Game, cards: list[Card | None]) -> float:
        """The game's clock when the last of these cards came to rest. The first move starts it."""
        since = max(
            (self._settler.since(card, self._now) for card in cards if card in self._weights), default=self._now
        )
        then = self.clock.seconds - (0 if self._view.time is None or self.clock.paused else self._now - since)
        if not game.steps:
            self._origin = then
        return max(0.0, round(then - self._origin, 3))

    def _wait(self) -> None:
        layout, old = self._view.layout, self.game
        if not layout:
            return
        if old:
            evidence = self._evidence(position := self._left_at(old))
            if evidence.share_shown(position) > 0.7:
                if self._vanished is not None and self._lasted(self._still_since, 1.0):
                    while len(old.steps) > self._vanished:
                        old.apply(Undone(by_player=False))
                    old.apply(Ended(withdrawn=True))
                    self._begin(old)
                    return
                if self._vanished is not None or not unexplained(position, evidence):
                    return
        if not self._new_deal(STEADY) and self._lasted(self._still_since, _JOIN_S):
            self._join(layout)

    def _left_at(self, game: Game) -> Position:
        """Before a decided game was finished for the player."""
        after = [] if self._vanished is None else game.steps[self._vanished :]
        return game.with_hindsight(after[0].before) if after else game.position

    def _join(self, layout: Layout) -> None:
        try:
            position = complete(layout, self.rules).position
            position.check()
            # The cards of a game that was finished for the player still lie there, and may be played out.
            leftovers = self.game and self.game.position.won and not position.face_down
            if not position.won and not leftovers and (self._sure or self._view.time is None):
                self.end()
                self.adopt()
                self._say(None if self._sure else Concern(Status.UNSURE, "Some of the table is unclear."))
        except CardsightError as error:
            if not self.game or self.game.ended:
                self._say(Concern(Status.WAITING, str(error)))

    def _new_deal(self, weight: float) -> bool:
        start = self._view.layout and joining.deal_in(self._view.layout, self.rules)
        weights = sorted(self._weights[column.up[0]] for column in start.columns if column.up) if start else []
        if not start or (self._view.time is not None and (weights[0] <= GLIMPSED or weights[2] < weight)):
            return False
        self.end()
        self._begin(game := Game(self.rules, start))
        self._watch_the_waste(game, evidence := self._evidence(start))
        self._report(game, evidence, 0)
        return True

    def _follow(self, game: Game, elapsed: float) -> None:
        evidence = self._evidence(game.position)
        hesitant = False
        if evidence.firm(evidence.misplaced(game.position)):
            hesitant = self._explain(game, evidence)
            evidence = self._evidence(game.position)
        else:
            self._held = None
        share = evidence.share_shown(game.position)
        if share < FEW_SHOWN and self._new_deal(LONG if game.steps else STEADY):
            return
        if share >= FEW_SHOWN and not hesitant:
            self._watch_the_waste(game, evidence)
        if share > 0.2 or evidence.photo:
            self._shown_at = self._now
        self._report(game, evidence, elapsed)
        if self._now - self._shown_at >= _GATHERED_S and len(self._weights) < 6:
            self._history.drop_the_gathering()
            steps = len(game.steps)
            self.end()
            self._vanished = steps
        elif self._view.layout and not self.illegal and unexplained(game.position, evidence):
            self._find_again(game, self._view.layout, share)

    def _find_again(self, game: Game, layout: Layout, share: float) -> None:
        """Lost for long, or for two photos: take up a table that is read without a doubt."""
        troubled = self._now - self._troubled_since >= (2 if self._view.time is None else _LOST_S)
        if troubled and self._sure and self._lasted(self._still_since, _JOIN_S):
            if share < 0.3 or not game.steps:
                self._join(layout)
            else:
                with suppress(CardsightError):
                    self.adopt()
                    self._say(Concern(Status.OUT_OF_STEP, self.message))

    def _explain(self, game: Game, evidence: Evidence) -> bool:
        """Search once for each state of the cards that differ. Returns whether it waits for a clearer view."""
        firm = evidence.firm(evidence.misplaced(game.position))
        shaky = {card for card in evidence.stand_ins.values() if self._support.get(card, 0) < _WELL_SEEN}
        patient = not evidence.lasted.isdisjoint(firm)
        places = [(card, evidence.column_of.get(card), self._weights.get(card)) for card in firm]
        key = game.revision, places, shaky, evidence.missing(game.position), evidence.misplaced(game.position)
        hopeless = evidence.share_shown(game.position) < 0.3 and not patient
        if hopeless or (key == self._searched and not evidence.photo):
            return False
        self._searched, held, self._held = key, self._held, None
        nodes = _PHOTO_NODES if evidence.photo else _PATIENT_NODES if patient else _NODES
        stories = explanations(list(self._history.roots(evidence)), evidence, self.rules, nodes, shaky)
        story = stories[0]
        plain = len(story.moves) <= 1 and not story.odd and not story.blind(game.position)
        if not plain and not patient and (evidence.missing(story.position) or evidence.misplaced(story.position)):
            self._searched = None  # what cannot be seen just now may tell another story
            return True
        left = unexplained(story.position, evidence)
        suspect = (patient and bool(left)) or self._history.may_mislead(story)
        if suspect and self._history.rewrite(evidence, story.cost, self._clock_for(game, list(firm))):
            self._heard = None
            return False
        junk = len(left) > 2 or any(move.card in left for move in story.moves) or (left and story.odd)
        if junk or evidence.share_shown(story.position) < FEW_SHOWN:
            return False
        if story.illegal and not (held and held.illegal == story.illegal and len(story.moves) > len(held.moves)):
            self._held = story
        elif story.acts:
            self._commit(game, stories, evidence)
        return False

    def _commit(self, game: Game, stories: list[Story], evidence: Evidence) -> None:
        story = stories[0]
        self._history.write(story, evidence, self._clock_for(game, [move.card for move in story.moves]))
        self._held = self._heard = None
        two_ways = any(_scored(other.position) != _scored(story.position) for other in stories[1:] if other.acts)
        if two_ways and self.rules.scoring in ("standard", "windows"):
            self._history.doubt(_TWO_WAYS)
        match story.acts[0]:
            case Undone():
                self._tell("Taken back.")
            case Misread(wrong, right):
                self._tell(f"The {wrong.name} was a misread; it is the {right.name}.")
        if story.illegal:
            self._tell("The illegal move is kept.")

    def _watch_the_waste(self, game: Game, evidence: Evidence) -> None:
        layout, position, history = evidence.layout, game.position, self._history
        legible = takewhile(lambda face: isinstance(face, Card), layout.waste[:-4:-1])
        cards = tuple(face for face in legible if isinstance(face, Card))[::-1]
        cards = cards if all(self._view.confidence.get(card, 1) >= 0.9 for card in cards[:-1]) else cards[-1:]
        weight = self._weights.get(evidence.top, 0)
        watched = not evidence.photo and (not position.waste or self._now - self._waste_at < _BLIND_S)
        if cards:
            self._waste_at = self._now
            if weight < LONG and not evidence.photo and (WASTE in self._view.covered or self._in_hand(position, cards)):
                weight = GLIMPSED
            weight = max(weight, STEADY if evidence.photo else STEADY / 2)
        elif layout.stock and not layout.waste and weight >= STEADY and position.waste:
            # A hand may be over it. Only a stock that should be spent, or a long wait, makes it a recycle.
            sure = evidence.photo or weight >= LASTING or not position.stock
            weight = STEADY if sure else 0.9 * STEADY if weight >= LONG else 0.7 * STEADY
        else:
            weight = 0
        if weight and self._heard != (key := (cards, weight, layout.stock)):
            self._heard, forgotten = key, history.forgotten
            history.hear(cards, weight, watched, layout.stock, self._clock_for(game, [evidence.top]))
            if history.forgotten > forgotten:
                self._tell("The stock is not in the order seen before, so that order is forgotten.")
        if history.talon.step > self.rules.draw:
            self._tell("Three cards seem to be drawn at a time. Is the draw really 1?")
        elif history.talon.step < self.rules.draw and history.miscounts > 1:
            self._tell("Cards seem to be drawn one at a time. Is the draw really 3?")
        elif position.waste and not layout.waste and self._now - self._waste_at > 2 * _BLIND_S:
            self._tell("The waste is out of view, so draws cannot be counted.")

    def _in_hand(self, position: Position, cards: tuple[Card, ...]) -> bool:
        """Whether a new card may only have been uncovered by lifting the playable one, to play it."""
        if len(cards) > 1 or len(position.waste) < 2 or isinstance(position.waste[-2], Card):
            return False
        playable = any(move.card is position.waste[-1] for move in legal_moves(position, self.rules))
        return playable and cards[0] not in position.waste + position.stock

    def _report(self, game: Game, evidence: Evidence, elapsed: float) -> None:
        position = game.position
        for card, index in evidence.column_of.items():
            if card in position.columns[index].up:
                self._support[card] = min(_MOST_SUPPORT, self._support.get(card, 0) + elapsed)
        for view, column in zip(evidence.layout.columns, position.columns, strict=True):
            if view.down and view.up and view.up == column.up:
                right = view.down == len(column.down)
                self._counts_right += (right - self._counts_right) * elapsed / _COUNTS_REMEMBERED
        for card in evidence.stand_ins.values():
            self._support[card] = self._support.get(card, 0) - elapsed
        if self._held and (move := self._held.illegal):
            trouble: Concern | None = illegal_move(self._held.objection, move)
        elif self._history.forbidden_recycle:
            trouble = illegal_move(objection(position, RECYCLE, self.rules), RECYCLE)
        else:
            trouble = concern(position, evidence, self.rules, self._view.covered)
        if not trouble:
            self._troubled_since = self._now
            self._say(None)
        elif self._lasted(self._troubled_since, trouble.patience):
            self._say(trouble)


def _gist(layout: Layout | None) -> object:
    """What must hold still. Face-down counts and buried cards flicker, and no move is told by them alone."""
    return layout and (tuple(c.up[-1:] for c in layout.columns), layout.waste[-1:], frozenset(layout.foundations))


def _scored(position: Position) -> object:
    """Two stories that agree in this differ only in order or in draws."""
    return position.face_down, position.cards_home, len(position.stock) + len(position.waste)
