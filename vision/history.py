"""Writes stories into the game, and rewrites the last few when a later view shows them to have been wrong."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import dropwhile
from math import inf

from cardsight.engine.events import Corrected, Misread, Played, Seen, Undone
from cardsight.engine.game import Game
from cardsight.engine.moves import RECYCLE
from cardsight.engine.position import Position
from cardsight.engine.rules import Rules
from cardsight.vision.draws import Draws, only_turns
from cardsight.vision.evidence import Evidence, on_table, table_of
from cardsight.vision.explain import explanations
from cardsight.vision.story import Act, Recount, Story, recounted
from cardsight.vision.talon import Talon
from cardsight.vision.turning import UNWATCHED, WATCHED, Sighting

_MISCOUNTED = "a column held more or fewer face-down cards than the moves account for"
_DEPTH, _BEAM, _NODES, _MOST_SIGHTINGS = 4, 5, 40, 100
_RIVAL, _BETTER = 4.5, 0.5  # how far behind a story may be and be tried; how far ahead, to replace one
_FURTHEST_BACK = 12
_TAKE_BACK, _EACH_MORE = 0.9, 0.8  # the first is just cheaper than a move, so that an immediate reversal is one
_HOVER_S, _JUST_NOW_S = 1.0, 3.0
_SWEPT = 0.7  # of the piles still show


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

    @property
    def rank(self) -> float:
        return self.cost + sum(isinstance(act, Played) for act in self.owed)

    def grown(self, evidence: Evidence, rules: Rules, margin: float) -> Iterator[_Line]:
        for story in explanations([Story(self.position)], evidence, rules, _NODES, margin=margin):
            if not story.illegal and self.owed <= set(story.acts):
                yield _Line(self.cost + story.cost, (*self.stories, story))

    def postponing(self, story: Story) -> _Line:
        """A view may have hidden a move that came before those that it showed."""
        rest = max(0.0, story.cost - len(story.moves))
        return _Line(self.cost + rest, (*self.stories, Story(self.position)), frozenset(story.acts))


class History:
    """A `clock` is the game's, in seconds."""

    def __init__(self, game: Game) -> None:
        self._game, self.draws = game, Draws(game)
        self._entries: list[_Entry] = []
        self.suspicions: set[Recount] = set()  # what would mend a wrong guess at where a new card came from

    def restart(self) -> None:
        """The game was changed by other means, so what came before stands."""
        self.draws.resume(entry.talon for entry in reversed(self._entries))
        self._entries.clear()

    def roots(self, evidence: Evidence, clock: float) -> Iterator[Story]:
        """The position, and then each earlier one that is nearer to the view, as take-backs."""
        game, cost = self._game, _TAKE_BACK - _EACH_MORE
        yield Story(game.position)
        wrong = set(evidence.firm(evidence.misplaced(game.position)))
        for back, step in enumerate(game.steps[: -_FURTHEST_BACK - 1 : -1], 1):
            cost += _EACH_MORE / 4 if only_turns(step) else _EACH_MORE
            if step.move and step.move.card:
                hovered = not evidence.photo and clock - step.clock < _HOVER_S  # the card was never let go
                then = step.before if hovered else game.with_hindsight(step.before)
                if wrong - (still := set(evidence.misplaced(then))) and not then.faults():
                    wrong &= still
                    yield Story(then, (Undone(by_player=not hovered),) * back, cost, odd=True)

    def write(self, story: Story, evidence: Evidence, clock: float) -> None:
        game, talon, first_step = self._game, self.draws.talon, None
        self._suspect(story)
        for act in story.acts:
            match act:
                case Played(move):
                    if move.card and not on_table(game.position, move.card):
                        miss = UNWATCHED if evidence.photo else WATCHED
                        self.draws.hear(Sighting((move.card,), inf, miss, inferred=True), clock)
                    first_step = len(game.steps) if first_step is None else first_step
                    game.apply(replace(act, clock=clock))
                case Seen(_, (card,)) if card:
                    self.draws.release(card)
                    game.apply(act)
                case Recount():
                    game.apply(Corrected(recounted(game.position, act)))
                    if game.rules.scoring in ("standard", "windows"):
                        game.doubt(_MISCOUNTED)
                    self.restart()
                case _:
                    game.apply(act)
                    self.restart()
        if any(isinstance(act, Undone | Misread | Recount) for act in story.acts):
            return
        if first_step is not None:
            self._entries = [*self._entries[1 - _DEPTH :], _Entry(story, evidence, clock, first_step, talon)]
        elif self._entries and story.acts:  # a card turned up late belongs to the move before
            last = self._entries[-1]
            last.story = replace(last.story, position=story.position, acts=last.story.acts + story.acts)
            last.evidence = evidence

    def hear(self, sighting: Sighting, clock: float) -> None:
        self.draws.hear(sighting, clock)
        if self._entries:
            self._entries[-1].sightings.append((sighting, clock))
            if len(self._entries[-1].sightings) > _MOST_SIGHTINGS:
                self._entries.clear()

    def may_mislead(self, story: Story) -> bool:
        """Whether a story gives reason to think again about the last ones."""
        guessed = {move.card for entry in self._entries if entry.story.odd for move in entry.story.moves}
        return story.odd or story.blind(self._game.position) or any(move.card in guessed for move in story.moves)

    def rewrite(self, evidence: Evidence, rival: Story, clock: float) -> bool:
        """Explain the last views and this one afresh. If that beats adding the `rival`, rewrite the game."""
        entries = self._entries
        line = self._best_line(evidence, clock) if entries else None
        if not line or evidence.firm(evidence.misplaced(line.position)):
            return False
        only_counts = not evidence.firm(evidence.misplaced(self._game.position))
        if only_counts and evidence.miscounts(line.position) >= evidence.miscounts(rival.position):
            return False
        _, *stories, last = line.stories
        pairs = list(dropwhile(lambda pair: pair[0].acts == pair[1].story.acts, zip(stories, entries, strict=True)))
        # A line is priced without the draws that were seen on the way, so what both agree on is left out.
        agreed = sum(story.cost for story in stories[: len(stories) - len(pairs)])
        if line.cost - agreed >= rival.cost + sum(entry.story.cost for _, entry in pairs) - _BETTER:
            return False
        if pairs:
            self._rewind(len(entries) - len(pairs))
        elif any(isinstance(act, Undone) for act in rival.acts):  # a line knows no take-backs, only moves back
            return False
        for story, entry in pairs:
            self.write(story, entry.evidence, entry.clock)
            for sighting, time in entry.sightings:
                self.hear(sighting, time)
        self.write(last, evidence, clock)
        return True

    def drop_the_gathering(self) -> None:
        """Take back what was taken for play while the cards were being swept together."""
        while self._entries and (last := self._entries[-1]).evidence.share_shown(last.story.position) < _SWEPT:
            self._rewind(len(self._entries) - 1)
        if self._game.steps and self._game.steps[-1].move == RECYCLE:
            self._game.apply(Undone(by_player=False))
        self.restart()

    def _suspect(self, story: Story) -> None:
        """A card that first shows where it was played to may have come from the talon, or have been turned up."""
        moved = {move.card for move in story.moves}
        turn_ups = [act for act in story.acts if isinstance(act, Seen)]
        self.suspicions |= {Recount(act.pile, more=True) for act in turn_ups if act.cards[0] in moved}
        if story.blind(self._game.position):
            turn_ups += [act for entry in self._entries[-1:] for act in entry.story.acts if isinstance(act, Seen)]
            self.suspicions |= {Recount(act.pile, more=False) for act in turn_ups}

    def _best_line(self, evidence: Evidence, clock: float) -> _Line | None:
        game, last = self._game, self._entries[-1]
        beam = [_Line(0, (Story(game.steps[self._entries[0].first_step].before),))]
        for entry in self._entries:
            lines = [longer for line in beam for longer in line.grown(entry.evidence, game.rules, _RIVAL)]
            if entry is last and clock - last.clock < _JUST_NOW_S:
                lines += [line.postponing(last.story) for line in beam]
            best = {(table_of(line.position), line.owed): line for line in sorted(lines, key=lambda line: -line.cost)}
            beam = sorted(best.values(), key=lambda line: line.rank)[:_BEAM]
        lines = [longer for line in beam for longer in line.grown(evidence, game.rules, 0)]
        return min(lines, key=lambda line: line.cost, default=None)

    def _rewind(self, at: int) -> None:
        """To just before an entry's first move."""
        while len(self._game.steps) > self._entries[at].first_step:
            self._game.apply(Undone(by_player=False))
        self.draws.restart(self._entries[at].talon)
        self._entries = self._entries[:at]
