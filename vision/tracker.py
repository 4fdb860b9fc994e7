"""Follows one table from view to view: deals, moves, mistakes and the gathering up. It sees no pixels and no clock."""

from __future__ import annotations

from collections.abc import Set
from contextlib import suppress
from enum import StrEnum

from cardsight.engine.advisor.outcome import finish
from cardsight.engine.cards import Card
from cardsight.engine.clock import Clock
from cardsight.engine.errors import CardsightError
from cardsight.engine.events import Corrected, Doubted, Ended, Event, Played, Undone
from cardsight.engine.game import Game
from cardsight.engine.layout import Layout, complete
from cardsight.engine.moves import DRAW, RECYCLE, Move, carry_out, objection
from cardsight.engine.position import Position
from cardsight.engine.rules import Rules
from cardsight.engine.scoring import recycles_matter
from cardsight.vision import mistakes
from cardsight.vision.evidence import Evidence
from cardsight.vision.explain import explanations
from cardsight.vision.history import History
from cardsight.vision.talon import Story

# How long a view must last, in seconds, before it is believed to show:
_MOVE_S, _SURPRISE_S, _MISTAKE_S, _JOIN_S, _GATHERED_S, _LOST_S = 0.15, 0.35, 1.0, 2.5, 3.0, 5.0
_SURPRISING = 2.6  # a story that costs this much more than its view's gaps
_NODES, _PHOTO_NODES = 150, 4000
_PASSES_UNSEEN = "passes through the stock may have gone unseen"
_TWO_WAYS = "some moves were not seen, and they can be explained in ways that score differently"


class Status(StrEnum):
    WAITING = "waiting"  # for a deal
    FOLLOWING = "following"
    UNSURE = "unsure"
    OUT_OF_STEP = "out_of_step"


class Tracker:
    """Call `see` for each view, then read the attributes."""

    def __init__(self, rules: Rules, game: Game | None = None) -> None:
        self.rules = game.rules if game else rules
        self.status, self.message = Status.WAITING, "Deal the cards."
        self.illegal: Move | None = None
        self.assumed: tuple[str, ...] = ()
        self.game: Game | None = None
        self.finished: list[Game] = []  # for the caller to take
        self.clock = Clock()
        self._layout: Layout | None = None
        self._since = self._since_clock = self._troubled = 0.0
        self._photo = False
        self._vanished = False  # the game ended because its cards were gone, not because the player said so
        self._tried: object = None  # the last view for which the history was reconsidered in vain
        self._once_in_waste: set[Card] = set()
        self._stories: tuple[object, list[Story]] = None, []
        if game:
            self._begin(game)
            self._say(Status.UNSURE, "Looking for the saved game on the table.")

    def see(self, layout: Layout | None, time: float | None, covered: Set[int] = frozenset(), sure: bool = True) -> None:
        """`time` is None for a photo, which is believed at once. `covered` are piles that may hide more."""
        self._photo, now = time is None, time or 0.0
        seconds = self.clock.tick(now)
        if self._photo or _gist(layout) != _gist(self._layout) or now < self._since:
            self._since, self._since_clock = now, seconds
        self._layout = layout
        steady = float("inf") if self._photo else now - self._since
        evidence = Evidence(layout) if layout else None
        if not self.game or self.game.ended:
            self._wait(evidence, steady, sure)
        elif evidence and self._follow(self.game, evidence, steady, covered):
            self._troubled = now
        else:
            self._recover(self.game, evidence, steady, float("inf") if self._photo else now - self._troubled, sure)
        if self.game:
            self.clock.started = bool(self.game.steps) and not self.game.ended
            if self.game.position.won and not self.game.ended:
                self.end()

    def apply(self, event: Event) -> None:
        """A correction by the player."""
        if not self.game:
            raise CardsightError("No game is being followed.")
        self.game.apply(event)
        self._history.forget()
        if self.game.position.won and not self.game.ended:
            self.end()

    def keep_illegal(self) -> None:
        if self.illegal:
            self.apply(Played(self.illegal, self.clock.seconds, kept=True))
            self._say(Status.FOLLOWING, "The illegal move is kept.")

    def adopt(self) -> None:
        """Take the table as it lies."""
        if not self._layout:
            raise CardsightError("No Klondike layout is in view.")
        if self.game and not self.game.ended:
            self.apply(Corrected(mistakes.as_it_lies(self._layout, self.rules, self.game.position)))
            self._say(Status.FOLLOWING, "The game was found again from the table; check the score.")
        else:
            completion = complete(self._layout, self.rules)
            self._begin(Game(self.rules, completion.position))
            self.assumed = completion.assumed

    def end(self) -> None:
        """The cards are gathered up. A decided game counts as won."""
        if (game := self.game) and not game.ended:
            for move in finish(game.position, self.rules) or ():
                game.apply(Played(move, game.seconds))
            game.apply(Ended())
            self.finished += [game] if game.steps else []
            self.clock.started = False
            self._say(Status.WAITING, f"The game is {'won' if game.position.won else 'over'}. Deal again when you like.")

    def _say(self, status: Status, message: str = "", illegal: Move | None = None) -> None:
        self.status, self.message, self.illegal = status, message, illegal

    def _begin(self, game: Game) -> None:
        self.game, self._history, self.assumed = game, History(game), ()
        self.clock = Clock(game.seconds, paused=self.clock.paused)
        self._since_clock, self._troubled, self._once_in_waste = game.seconds, self._since, set()
        self._say(Status.FOLLOWING)

    def _explain(self, position: Position, evidence: Evidence, patient: bool = True) -> list[Story]:
        nodes = _PHOTO_NODES if self._photo else _NODES
        return explanations(position, evidence, self.rules, self._once_in_waste, nodes, patient and not self._photo)

    def _wait(self, evidence: Evidence | None, steady: float, sure: bool) -> None:
        if not evidence or steady < _SURPRISE_S:
            return
        old = self.game
        still_there = old and not evidence.misplaced(old.position) and evidence.share_shown(old.position) > 0.7
        if old and still_there:
            if not old.position.won and self._vanished:
                old.apply(Ended(withdrawn=True))
                self._say(Status.FOLLOWING)
        elif not self._new_deal(evidence, steady) and steady >= _JOIN_S and (sure or self._photo):
            try:
                if not complete(evidence.layout, self.rules).position.won:
                    self.adopt()
            except CardsightError as error:
                self._say(Status.WAITING, str(error))

    def _new_deal(self, evidence: Evidence, steady: float) -> bool:
        start = mistakes.deal_in(evidence.layout, self.rules)
        if start:
            self.end()
            self._begin(game := Game(self.rules, start))
            self._vanished = False
            self._follow(game, evidence, steady, frozenset())
        return start is not None

    def _follow(self, game: Game, evidence: Evidence, steady: float, covered: Set[int]) -> bool:
        """Whether legal play explains the view."""
        patient = steady < _LOST_S
        if self._stories[0] != (key := (evidence.layout, game.position, patient)):
            self._stories = key, self._explain(game.position, evidence, patient)
        stories = self._stories[1]
        if not stories or evidence.share_shown(stories[0].position) < 0.5:
            return False
        story = stories[0]
        surprise = story.cost - evidence.unease(story.position)
        only_draws = all(move == DRAW for move in story.moves) and len(story.moves) > 0
        if story.events:
            if steady < (_SURPRISE_S if surprise > _SURPRISING else 0 if only_draws else _MOVE_S):
                return True
            if not self._took_back(game, evidence, story, surprise) and not (
                surprise > 1.9 and self._rewrite(game, evidence, story.cost)
            ):
                self._history.write(story, evidence, self._since_clock)
                self._weigh(game, stories)
            self._once_in_waste |= {card for card in game.position.waste if isinstance(card, Card)}
        self._report(game, evidence, steady, covered, story)
        return True

    def _took_back(self, game: Game, evidence: Evidence, story: Story, surprise: float) -> bool:
        """A return to an earlier position is a take-back, unless draws and a recycle explain it."""
        moved = any(move.card for move in story.moves)
        drawn_back = surprise > _SURPRISING and not self._photo and game.moves[-1:] == [DRAW]
        back = mistakes.steps_taken_back(game, evidence) if moved or drawn_back else 0
        undone = game.steps[len(game.steps) - back :]
        if not back or (not moved and back > 1) or (back > len(story.moves) and surprise < _SURPRISING):
            return False
        if moved and not any(step.move and step.move.card for step in undone):
            return False
        self._undo(back)
        return True

    def _undo(self, steps: int) -> None:
        for _ in range(steps):
            self.apply(Undone())

    def _rewrite(self, game: Game, evidence: Evidence, cost: float) -> bool:
        stories = self._history.rewrite(evidence, self._since_clock, cost, self._explain)
        for story in stories:
            self._weigh(game, [story])
        return bool(stories)

    def _weigh(self, game: Game, stories: list[Story]) -> None:
        """Doubt the score if it rests on a guess."""
        story, moves = stories[0], stories[0].moves
        blind = story.forgot or moves.count(DRAW) > (0 if self._photo else 5)
        doubts = [_PASSES_UNSEEN] if blind and recycles_matter(self.rules) else []
        rivals = (other for other in stories[1:] if other.cost < story.cost + 0.45)
        if self.rules.scoring in ("standard", "windows") and any(_scored(other) != _scored(story) for other in rivals):
            doubts.append(_TWO_WAYS)
        for reason in doubts:
            if reason not in game.doubts:
                game.apply(Doubted(reason))

    def _report(self, game: Game, evidence: Evidence, steady: float, covered: Set[int], story: Story) -> None:
        position, layout = game.position, evidence.layout
        lifted = [(index, card) for index, card in evidence.lifted(position) if index not in covered]
        other_draw = f"Is the draw really {self.rules.draw}?"
        if lifted and steady >= _MISTAKE_S:
            self._say(Status.UNSURE, f"The {lifted[0][1].name} cannot be seen in column {lifted[0][0] + 1}.")
        elif self._photo and (evidence.share_shown(position) < 1 or layout.waste[-1:] not in ((), position.waste[-1:])):
            self._say(Status.UNSURE, "Some piles cannot be seen or read.")
        elif story.forgot:
            self._say(Status.FOLLOWING, f"The stock is not in the order seen before, so that is forgotten. {other_draw}")
        elif RECYCLE in story.moves and story.moves.count(DRAW) > 10 and not self._photo:
            self._say(Status.FOLLOWING, f"The stock ran out sooner than expected. {other_draw}")
        elif layout.stock and not position.stock and layout.waste and steady >= _MISTAKE_S:
            self._say(Status.FOLLOWING, f"The stock should be empty by now. {other_draw}")
        elif position.waste and not layout.waste and steady >= _JOIN_S:
            self._say(Status.FOLLOWING, "The waste is out of view, so draws cannot be counted.")
        elif story.events or steady < _MISTAKE_S or self.status != Status.FOLLOWING:
            self._say(Status.FOLLOWING)

    def _recover(self, game: Game, evidence: Evidence | None, steady: float, troubled: float, sure: bool) -> None:
        """No legal play explains the view. Mostly a hand is at work, and it will pass."""
        if troubled < _SURPRISE_S:
            return
        if evidence and steady >= _SURPRISE_S and self._mended(game, evidence, steady):
            return
        if not evidence or evidence.share_shown(game.position) < 0.5:
            if not evidence and not self._photo and steady >= _GATHERED_S:
                self.end()
                self._vanished = True
            elif troubled >= _MISTAKE_S:
                self._say(Status.UNSURE, "Most of the game cannot be seen.")
        elif steady >= _MISTAKE_S:
            lost = evidence.misplaced(game.position) or list(evidence.layout.waste[-1:])
            name = f"the {lost[0].name}" if lost and isinstance(lost[0], Card) else "a card"
            self._say(Status.OUT_OF_STEP, f"No legal moves explain where {name} lies.")
        elif not self.illegal:
            self._say(Status.UNSURE, "Looking at the table.")
        if evidence and sure and steady >= _LOST_S and evidence.misplaced(game.position):
            with suppress(CardsightError):
                self.adopt()
                if self._photo:
                    self._say(Status.OUT_OF_STEP, self.message)

    def _mended(self, game: Game, evidence: Evidence, steady: float) -> bool:
        """Try each kind of mistake, the likeliest first."""
        shown = evidence.share_shown(game.position)
        if shown < 0.5:
            return self._new_deal(evidence, steady)
        if self.illegal and self._played_on(game, evidence, self.illegal):
            return True
        back = mistakes.steps_taken_back(game, evidence)
        if back and steady >= _MISTAKE_S:
            self._undo(back)
            self._say(Status.FOLLOWING, "Taken back.")
            return True
        key = (evidence.layout, game.position)
        if not back and self._tried != key:
            self._tried = key
            if self._rewrite(game, evidence, 7):
                self._say(Status.FOLLOWING)
                return True
        if back or steady < _MISTAKE_S:
            return False
        for move in mistakes.illegal_moves(game.position, evidence, self.rules):
            if self._explain(carry_out(game.position, move, self.rules), evidence):
                reason = objection(game.position, move, self.rules)
                self._say(Status.OUT_OF_STEP, f"Illegal move: {reason}. Put it back, or play on to keep it.", move)
                return True
        for misread in mistakes.misreads(game.position, evidence):
            with suppress(CardsightError):
                self.apply(misread)
                self._say(Status.FOLLOWING, f"The {misread.wrong.name} was a misread; it is the {misread.right.name}.")
                return True
        return False

    def _played_on(self, game: Game, evidence: Evidence, illegal: Move) -> bool:
        stories = self._explain(carry_out(game.position, illegal, self.rules), evidence)
        if stories and stories[0].moves:
            self.keep_illegal()
            self._history.write(stories[0], evidence, self._since_clock)
            return True
        return False


def _gist(layout: Layout | None) -> object:
    """What must hold still. Face-down counts and buried cards flicker, and no move is told by them alone."""
    return layout and (tuple(c.up[-1:] for c in layout.columns), layout.waste[-1:], frozenset(layout.foundations))


def _scored(story: Story) -> object:
    """Two stories that agree in this differ only in order or in draws."""
    position = story.position
    return position.face_down, position.cards_home, len(position.stock) + len(position.waste)
