"""Keeps the game's stock and waste in step with what is believed of the talon, by draws where it can."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from math import inf

from cardsight.engine.cards import Card, Unseen
from cardsight.engine.events import Corrected, Played, Seen, Undone
from cardsight.engine.game import Game, Step
from cardsight.engine.moves import DRAW, RECYCLE, STOCK, WASTE, may_recycle
from cardsight.engine.position import Guess, Position
from cardsight.engine.scoring import recycles_matter
from cardsight.vision.evidence import table_of
from cardsight.vision.settle import STEADY
from cardsight.vision.talon import Talon, faces_of
from cardsight.vision.turning import UNWATCHED, Sighting

_PASSES_UNSEEN = "passes through the stock may have gone unseen"
_FLOORED = "a recycle was not seen, and the score fell to 0, so the points just before it may have come after it"
_MANY_UNSEEN, _MUCH_STRAIN = 5, 5.0


class Draws:
    def __init__(self, game: Game) -> None:
        self._game = game
        self.forgotten = 0  # how often the stock's order was given up
        self.restart(Talon.of(game.position, game.rules, game.rules.draw, singly=False))

    def restart(self, talon: Talon | None = None) -> None:
        """The game was changed by other means, so its steps stand."""
        game = self._game
        self.talon: Talon = talon or Talon.of(game.position, game.rules, self.talon.step, self.talon.singly)
        self.forbidden_recycle = False  # the waste has just been turned over with no pass left
        self._fixed = len(self._game.steps)

    def resume(self, earlier: Iterable[Talon]) -> None:
        """As `restart`, but with the sightings if they, or those of an earlier time, still lead to the position."""
        fitting = (talon.fitted_to(self._game.position) for talon in (self.talon, *earlier))
        self.restart(next(filter(None, fitting), None))

    def hear(self, sighting: Sighting, clock: float) -> None:
        position = self._game.position
        elsewhere = set(replace(position, stock=(), waste=()).slots())
        if not elsewhere.isdisjoint(sighting.cards[-1:]):
            return
        while not elsewhere.isdisjoint(sighting.cards):
            sighting = replace(sighting, cards=sighting.cards[1:])
        if Guess.STOCK in position.guessed:
            sighting = replace(sighting, miss=UNWATCHED)
        new = set(sighting.cards[-1:]).isdisjoint(faces_of(position))
        self.talon, forgot = self.talon.heard(sighting)
        if self.talon.now.cost == inf:  # misread cards have taken the place of one that was played
            self.restart()
            self.talon, forgot = self.talon.heard(sighting)
        self.forgotten += forgot
        if sighting.weight >= STEADY:
            self._turn(sighting, clock)
            if forgot or self._may_be_a_pass_out(position, new):
                self._doubt_the_passes()

    def release(self, card: Card) -> None:
        """A card is about to be turned up in a column, so it cannot have been in the talon."""
        talon = self.talon.without(card)
        self.restart(talon if talon.now.cost < inf else None)
        if card in faces_of(position := self._game.position):
            self._game.apply(Corrected(position.reveal({card: Unseen(1000)})))
            self.restart(self.talon.without(card))

    def _may_be_a_pass_out(self, before: Position, new: bool) -> bool:
        """After a sighting, which may be of a `new` card."""
        now, after, last = self.talon.now, self._game.position, self.talon.log[-1]
        loosely_placed = last.inferred or (new and now.unseen > 1)
        return (
            (last.miss == UNWATCHED and _progress(before) != _progress(after))
            or (loosely_placed and before.pass_number != after.pass_number)
            or (now.put_back and last.hidden_s is None)
            or now.guessed_a_pass
            or now.unseen >= _MANY_UNSEEN
            or now.strain >= _MUCH_STRAIN
        )

    def _doubt_the_passes(self) -> None:
        if recycles_matter(self._game.rules):
            self._game.doubt(_PASSES_UNSEEN)

    def _turn(self, sighting: Sighting, clock: float) -> None:
        """Draw, recycle or take draws back until the game's waste is the talon's."""
        game, now = self._game, self.talon.now
        goal = number, turned = now.pass_number, now.turned + sighting.played
        while len(game.steps) > self._fixed and _progress(game.position) > goal:
            if not only_turns(game.steps[-1]) or _progress(game.steps[-1].before) < goal:
                break
            game.apply(Undone(by_player=now.put_back))
        self.forbidden_recycle = False
        while _progress(position := game.position) < goal and (position.stock or position.waste):
            forbidden = not position.stock and not may_recycle(position, game.rules)
            if forbidden and not sighting.cards:
                self.forbidden_recycle = True
                return
            game.apply(Played(DRAW if position.stock else RECYCLE, clock, forbidden))
            scored = [step.points for step in game.steps if step.move != DRAW][-2:]
            if sighting.cards and not position.stock and not game.score and scored[0] > 0 > scored[-1]:
                game.doubt(_FLOORED)
        if _progress(position) != goal:
            if position.pass_number != number:
                self._doubt_the_passes()
            slots = position.waste + position.stock
            position = replace(position, waste=slots[:turned], stock=slots[turned:], pass_number=number)
        if number > game.start.pass_number and Guess.DOWN not in position.guessed:
            position = replace(position, guessed=position.guessed - {Guess.STOCK})  # a recycle has settled it
        self._name(position, sighting.cards[-1:] if sighting.played else ())

    def _name(self, position: Position, about_to_go: tuple[Card, ...]) -> None:
        """Give the game the talon's faces: as sightings where they are new, else as a correction."""
        game, now = self._game, self.talon.now
        faces = (*now.cards[: now.turned], *about_to_go, *now.cards[now.turned :])
        old, turned = faces_of(position), len(position.waste)
        new = [at for at, (was, face) in enumerate(zip(old, faces, strict=True)) if was is not face]
        if position != game.position or any(old[at] for at in new):
            slots = tuple(face or Unseen(1000 + at) for at, face in enumerate(faces))
            game.apply(Corrected(replace(position, waste=slots[:turned], stock=slots[turned:])))
            return
        if new and new[0] < turned:
            game.apply(Seen(WASTE, faces[new[0] : turned]))
        if new and new[-1] >= turned:
            game.apply(Seen(STOCK, faces[turned : new[-1] + 1]))


def only_turns(step: Step) -> bool:
    """Whether a step changed nothing but stock and waste."""
    return step.move in (DRAW, RECYCLE) or (not step.move and table_of(step.before) == table_of(step.after))


def _progress(position: Position) -> tuple[int, int]:
    return position.pass_number, len(position.waste)
