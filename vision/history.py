"""Writes stories and draws into the game, and rewrites the last few when a later view shows them to have been wrong."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import dropwhile
from math import inf

from cardsight.engine.cards import Card, Unseen
from cardsight.engine.events import Corrected, Doubted, Misread, Played, Seen, Undone
from cardsight.engine.game import Game, Step
from cardsight.engine.moves import DRAW, RECYCLE, STOCK, WASTE, may_recycle
from cardsight.engine.position import Guess, Position
from cardsight.engine.rules import Rules
from cardsight.engine.scoring import recycles_matter
from cardsight.vision.evidence import Evidence, on_table
from cardsight.vision.explain import Act, Recount, Story, explanations, recounted
from cardsight.vision.settle import LONG, STEADY
from cardsight.vision.talon import Talon, faces_of
from cardsight.vision.turning import UNWATCHED, WATCHED, Sighting

PASSES_UNSEEN = "passes through the stock may have gone unseen"
_MISCOUNTED = "a column held more or fewer face-down cards than the moves account for"
_DEPTH, _BEAM, _NODES = 4, 5, 40
_RIVAL, _BETTER = 4.5, 0.5  # how far behind a story may be and be tried; how far ahead, to replace one
_FURTHEST_BACK = 12
_TAKE_BACK, _EACH_MORE = 0.9, 0.8  # the first is just cheaper than a move, so that an immediate reversal is one
_JUST_NOW_S = 3.0
_MANY_UNSEEN = 6


@dataclass
class _Entry:
    """A story that moved cards, and what was seen of the waste from then until the next."""

    story: Story
    evidence: Evidence
    clock: float
    first_step: int
    talon: Talon
    sightings: list[tuple[Sighting, float]] = field(default_factory=list)


@dataclass(frozen=True)
class _Line:
    """One story for each of the views so far."""

    cost: float
    stories: tuple[Story, ...]
    owed: frozenset[Act] = frozenset()  # seen to have happened, and left to the next story

    @property
    def position(self) -> Position:
        return self.stories[-1].position

    def grown(self, evidence: Evidence, rules: Rules, margin: float) -> Iterator[_Line]:
        for story in explanations([Story(self.position)], evidence, rules, _NODES, margin=margin):
            if not story.illegal and self.owed <= set(story.acts):
                yield _Line(self.cost + story.cost, (*self.stories, story))

    def postponing(self, story: Story) -> _Line:
        """A view may have hidden a move that came before those that it showed."""
        rest = max(0.0, story.cost - len(story.moves))
        return _Line(self.cost + rest, (*self.stories, Story(self.position)), self.owed | set(story.acts))


class History:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.talon = Talon.of(game.position, game.rules, game.rules.draw)
        self.forgotten = 0  # how often the stock's order was given up
        self.miscounts = 0  # how often the waste could not be reached by whole draws
        self.forbidden_recycle = False  # the waste has just been turned over with no pass left
        self.restart()

    def restart(self) -> None:
        """The game was changed by other means, so what came before stands."""
        self._entries: list[_Entry] = []
        self._fixed = len(self.game.steps)
        self.talon = Talon.of(self.game.position, self.game.rules, self.talon.step)
        self.forbidden_recycle = False

    def roots(self, evidence: Evidence) -> Iterator[Story]:
        """The position, and then each earlier one that is nearer to the view, as take-backs."""
        game, cost = self.game, _TAKE_BACK - _EACH_MORE
        yield Story(game.position)
        wrong = set(evidence.firm(evidence.misplaced(game.position)))
        for back, step in enumerate(game.steps[: -_FURTHEST_BACK - 1 : -1] if wrong else (), 1):
            cost += _EACH_MORE / 4 if _only_turns(step) else _EACH_MORE
            if step.move and step.move.card:
                then = game.with_hindsight(step.before)
                if wrong - (still := set(evidence.misplaced(then))) and not then.faults():
                    wrong &= still
                    yield Story(then, (Undone(),) * back, cost, odd=True)

    def write(self, story: Story, evidence: Evidence, clock: float) -> None:
        game, talon, first_step = self.game, self.talon, None
        for act in story.acts:
            if isinstance(act, Played):
                card = act.move.card
                if card and not on_table(game.position, card):
                    self._hear(
                        Sighting((card,), inf, UNWATCHED if evidence.photo else self._miss, inferred=True), clock
                    )
                first_step = len(game.steps) if first_step is None else first_step
                game.apply(replace(act, clock=clock))
                continue
            if isinstance(act, Seen) and (card := act.cards[0]):
                self.talon = self.talon.without(card)
                self._name_the_talon()
                self._fixed = len(game.steps)  # taking back a draw would take this sighting with it
            game.apply(Corrected(recounted(game.position, act)) if isinstance(act, Recount) else act)
            if isinstance(act, Recount) and game.rules.scoring in ("standard", "windows"):
                self.doubt(_MISCOUNTED)
            if isinstance(act, Undone | Misread | Recount):
                self.restart()
        if any(isinstance(act, Undone | Misread | Recount) for act in story.acts):
            self.restart()
        elif first_step is not None:
            self._entries = [*self._entries[1 - _DEPTH :], _Entry(story, evidence, clock, first_step, talon)]
        elif self._entries and story.acts:  # a card turned up late belongs to the move before
            last = self._entries[-1]
            last.story = replace(last.story, position=story.position, acts=last.story.acts + story.acts)
            last.evidence = evidence

    def hear(self, cards: tuple[Card, ...], weight: float, watched: bool, stock: bool, clock: float) -> None:
        """The waste shows these cards. `watched` is whether it has been in view since it last did."""
        sighting = Sighting(cards, weight, self._miss if watched else UNWATCHED, stock)
        self._hear(sighting, clock)
        if self._entries:
            sightings = self._entries[-1].sightings
            sightings.append((sighting, clock))
            if len(sightings) > 200:
                self._entries.clear()

    def may_mislead(self, story: Story) -> bool:
        """Whether a story gives reason to think again about the last ones."""
        cards = {move.card for move in story.moves}
        guessed = (move.card for entry in self._entries if entry.story.odd for move in entry.story.moves)
        return story.odd or not cards.isdisjoint(guessed) or story.blind(self.game.position)

    def rewrite(self, evidence: Evidence, cost: float, clock: float) -> bool:
        """Explain the last views and this one afresh. If that beats adding this one at `cost`, rewrite the game."""
        if not (entries := self._entries):
            return False
        limit = cost + sum(entry.story.cost for entry in entries) - _BETTER
        beam = [_Line(0, (Story(self.game.steps[entries[0].first_step].before),))]
        for entry in entries:
            lines = [longer for line in beam for longer in line.grown(entry.evidence, self.game.rules, _RIVAL)]
            if entry is entries[-1] and clock - entry.clock < _JUST_NOW_S:
                lines += [line.postponing(entry.story) for line in beam]
            best = {(_table(line.position), line.owed): line for line in sorted(lines, key=lambda line: -line.cost)}
            beam = sorted(
                best.values(), key=lambda line: line.cost + sum(isinstance(act, Played) for act in line.owed)
            )[:_BEAM]
        lines = [longer for line in beam if line.cost < limit for longer in line.grown(evidence, self.game.rules, 0)]
        line = min(lines, key=lambda line: line.cost, default=None)
        if not line or line.cost >= limit or evidence.firm(evidence.misplaced(line.position)):
            return False
        _, *stories, last = line.stories
        pairs = list(dropwhile(lambda pair: pair[0].acts == pair[1].story.acts, zip(stories, entries, strict=True)))
        if pairs:
            self._rewind(len(entries) - len(pairs))
        for story, entry in pairs:
            self.write(story, entry.evidence, entry.clock)
            for sighting, time in entry.sightings:
                self.hear(sighting.cards, sighting.weight, sighting.miss == WATCHED, sighting.stock, time)
        self.write(last, evidence, clock)
        return True

    def drop_the_gathering(self) -> None:
        """Take back what was taken for play while the cards were being swept together."""
        entries, game = self._entries, self.game
        while self._entries and entries[-1].evidence.share_shown(entries[-1].story.position) < 0.7:
            self._rewind(len(entries) - 1)
            entries = self._entries
        if game.steps and game.steps[-1].move == RECYCLE:
            game.apply(Undone(by_player=False))
        self.restart()

    def doubt(self, reason: str) -> None:
        if reason not in self.game.doubts:
            self.game.apply(Doubted(reason))

    @property
    def _miss(self) -> float:
        return UNWATCHED if Guess.STOCK in self.game.position.guessed else WATCHED

    def _rewind(self, at: int) -> None:
        """To just before an entry's first move."""
        while len(self.game.steps) > self._entries[at].first_step:
            self.game.apply(Undone(by_player=False))
        self.talon, self._entries = self._entries[at].talon, self._entries[:at]
        self._fixed = len(self.game.steps)

    def _hear(self, sighting: Sighting, clock: float) -> None:
        position = self.game.position
        elsewhere = set(replace(position, stock=(), waste=()).slots())
        if sighting.cards[-1:] and sighting.cards[-1] in elsewhere:
            return
        while not elsewhere.isdisjoint(sighting.cards):
            sighting = replace(sighting, cards=sighting.cards[1:])
        self.talon, forgot = self.talon.heard(sighting)
        self.forgotten += forgot
        if sighting.weight >= STEADY:
            self._turn(sighting, clock)
            turned = (position.pass_number, position.waste) != (
                self.game.position.pass_number,
                self.game.position.waste,
            )
            unseen = self.talon.now.unseen
            blind = unseen >= _MANY_UNSEEN or (sighting.miss == UNWATCHED and turned)
            if (forgot or blind) and recycles_matter(self.game.rules):
                self.doubt(PASSES_UNSEEN)

    def _turn(self, sighting: Sighting, clock: float) -> None:
        """Draw, recycle or take draws back until the game's waste is the talon's."""
        game, now = self.game, self.talon.now
        goal = now.pass_number, now.turned + sighting.played
        while len(game.steps) > self._fixed and _progress(game.position) > goal:
            if not _only_turns(game.steps[-1]) or _progress(game.steps[-1].before) < goal:
                break
            game.apply(Undone(by_player=now.put_back))
        self.forbidden_recycle = False
        while _progress(position := game.position) < goal and (position.stock or position.waste):
            forbidden = not position.stock and not may_recycle(position, game.rules)
            if forbidden and not sighting.cards:
                self.forbidden_recycle = True
                return
            game.apply(Played(DRAW if position.stock else RECYCLE, clock, forbidden))
        # Threes that are laid singly show their first two cards for a moment.
        part_way = position.pass_number == goal[0] and 0 < len(position.waste) - goal[1] < 3 and self.talon.step == 1
        if _progress(position) != goal and (sighting.weight >= LONG or not part_way):
            self.miscounts += position.pass_number == goal[0] and (len(position.waste) - goal[1]) % game.rules.draw > 0
            if position.pass_number != goal[0] and recycles_matter(game.rules):
                self.doubt(PASSES_UNSEEN)
            talon = position.waste + position.stock
            position = replace(position, waste=talon[: goal[1]], stock=talon[goal[1] :], pass_number=goal[0])
        if position.pass_number > game.start.pass_number and Guess.DOWN not in position.guessed:
            position = replace(position, guessed=position.guessed - {Guess.STOCK})
        self._name_the_talon(position, sighting.cards if sighting.played else ())

    def _name_the_talon(self, position: Position | None = None, about_to_go: tuple[Card, ...] = ()) -> None:
        """Give the game the talon's faces: as sightings where they are new, else as a correction."""
        game, now = self.game, self.talon.now
        position = position or game.position
        faces = (*now.cards[: now.turned], *about_to_go, *now.cards[now.turned :])
        old, turned = faces_of(position), len(position.waste)
        if position != game.position or any(was and was is not face for was, face in zip(old, faces, strict=True)):
            slots = tuple(face or Unseen(1000 + at) for at, face in enumerate(faces))
            game.apply(Corrected(replace(position, waste=slots[:turned], stock=slots[turned:])))
            return
        new = [at for at, (was, face) in enumerate(zip(old, faces, strict=True)) if was is not face]
        if new and new[0] < turned:
            game.apply(Seen(WASTE, faces[new[0] : turned]))
        if new and new[-1] >= turned:
            game.apply(Seen(STOCK, faces[turned : new[-1] + 1]))


def _table(position: Position) -> object:
    return position.home, tuple((len(column.down), column.up) for column in position.columns)


def _only_turns(step: Step) -> bool:
    """Whether a step changed nothing but stock and waste."""
    return step.move in (DRAW, RECYCLE) or (not step.move and _table(step.before) == _table(step.after))


def _progress(position: Position) -> tuple[int, int]:
    return position.pass_number, len(position.waste)
