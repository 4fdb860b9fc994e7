"""Watches one game: each look may add moves, and says whether the game and the table still agree."""

from __future__ import annotations

from collections.abc import Iterable
from math import inf

from cardsight.engine.cards import Card
from cardsight.engine.events import Event, Misread, Played, Seen, Undone
from cardsight.engine.game import Game
from cardsight.engine.layout import Unread
from cardsight.engine.moves import RECYCLE, objection
from cardsight.engine.position import Position
from cardsight.vision.concerns import FEW_SHOWN, UNCLEAR_WASTE, Concern, Status, concern, illegal_move, unexplained
from cardsight.vision.counts import Counts
from cardsight.vision.evidence import Evidence, on_table
from cardsight.vision.explain import explanations
from cardsight.vision.history import History
from cardsight.vision.settle import GLIMPSED, LASTING, LONG, Look
from cardsight.vision.story import Story
from cardsight.vision.waste import WasteWatch

_NODES, _PATIENT_NODES, _PHOTO_NODES = 60, 150, 3000
_WELL_SEEN, _MOST_SUPPORT = 1.5, 3.0  # seconds or photos for which a card has shown in its place
_NOTE_S, _DRAW_TO_PLAY_S, _PUT_BACK_S = 4.0, 1.5, 2.0
_TWO_WAYS = "some moves were not seen, and they can be explained in ways that score differently"


class Watch:
    """`seconds` come from a clock with any origin, which stops during a pause."""

    def __init__(self, game: Game, look: Look, seconds: float, trouble: Concern | None = None) -> None:
        self.game, self.trouble = game, trouble
        self.troubled_for = 0.0  # also while it may be a hand at work, and `trouble` says nothing
        self._look, self._seconds, self._origin = look, seconds, seconds - game.seconds
        self._history, self._waste = History(game), WasteWatch(game.rules, look.now)
        self._support = {card: 0.0 for column in game.position.columns for card in column.up}  # guesses have none
        self._counts = Counts(game)
        self._searched: object = None
        self._held: Story | None = None  # with an illegal move that the player may yet put back
        self._held_at = -inf  # when its card last lay still
        self._note = "", -inf

    @property
    def clock(self) -> float:
        return self._seconds - self._origin if self._started and not self.game.ended else self.game.seconds

    @property
    def _started(self) -> bool:
        return any(step.move for step in self.game.steps)

    @property
    def note(self) -> str:
        text, until = self._note
        return text if self._look.now <= until else ""

    @property
    def evidence(self) -> Evidence:
        return Evidence(self._look, self.game.position, self._counts.right)

    def tell(self, note: str) -> None:
        self._note = note, self._look.now + (0 if self._look.photo else _NOTE_S)

    def see(self, look: Look, seconds: float) -> Evidence:
        self._look, self._seconds = look, seconds
        game, evidence, hesitant = self.game, self.evidence, False
        self._one_against_one = False  # this photo and one other name a card differently
        if self._being_put_back():
            hesitant = True
        elif evidence.firm(evidence.misplaced(game.position)):
            hesitant = self._explain(evidence)
            evidence = self.evidence
        else:
            self._held = self._searched = None
            if self._counts.audit(evidence, self._history, self.clock):
                self._waste.look_afresh()
                self.tell("The face-down cards showed that a move was missed.")
                evidence = self.evidence
        if evidence.share_shown(game.position) >= FEW_SHOWN and not hesitant:
            if sighting := self._waste.sighting(look, game.position, whole=not evidence.missing(game.position)):
                self._history.hear(sighting, self._clock_for([evidence.top]))
            if note := self._waste.note(look, self._history.draws):
                self.tell(note)
        self._learn(evidence)
        self._judge(evidence)
        return evidence

    def correct(self, event: Event) -> None:
        """By the player, whose word counts as well seen."""
        self.game.apply(event)
        self._history.restart()
        self._history.suspicions.clear()
        self._held = None
        self._support |= {card: _MOST_SUPPORT for column in self.game.position.columns for card in column.up}

    def keep_illegal(self) -> None:
        if self._held:
            self._commit([self._held], self.evidence)
        elif self._history.draws.forbidden_recycle:
            self.correct(Played(RECYCLE, self.clock, kept=True))
        else:
            return
        self.tell("The illegal move is kept.")
        self.trouble = None

    def drop_the_gathering(self) -> None:
        self._history.drop_the_gathering()

    def _clock_for(self, cards: Iterable[Card | None]) -> float:
        """The game's clock when the last of these cards came to rest. The first move starts it."""
        then = self._seconds - min((self._look.ages[card] for card in cards if card in self._look.ages), default=0)
        if not self._started:  # a draw that was only glimpsed may have come just before
            self._origin = max(self._origin, then - _DRAW_TO_PLAY_S) if self._history.draws.talon.log else then
        return max(0.0, round(then - self._origin, 3))

    def _being_put_back(self) -> bool:
        """Whether the card of an illegal move has just been picked up again. What it had uncovered may yet go too."""
        look, move = self._look, self._held and self._held.illegal
        if not move or look.photo or look.weights.get(move.card, 0) > GLIMPSED:
            self._held_at = look.now
            return False
        return look.now - self._held_at < _PUT_BACK_S

    def _explain(self, evidence: Evidence) -> bool:
        """Search once for each state of the cards that differ. Returns whether it waits for a clearer view."""
        game, position = self.game, self.game.position
        misplaced = evidence.misplaced(position)
        firm = evidence.firm(misplaced)
        shaky = {card for card in evidence.stand_ins.values() if self._support.get(card, 0) < _WELL_SEEN}
        shaky |= {card for card in firm if card not in self._support and on_table(position, card)}
        patient = not evidence.lasted.isdisjoint(firm)
        places = [(card, evidence.column_of.get(card), self._look.weights.get(card)) for card in misplaced]
        key = game.revision, places, shaky, evidence.missing(position)
        swept = evidence.share_shown(position) < FEW_SHOWN / 2 and not patient
        if swept or (key == self._searched and not evidence.photo):
            return False
        self._searched, held, self._held = key, self._held, None
        nodes = _PHOTO_NODES if evidence.photo else _PATIENT_NODES if patient else _NODES
        clock = self._clock_for(firm)
        stories = explanations(list(self._history.roots(evidence, clock)), evidence, game.rules, nodes, shaky)
        story = stories[0]
        plain = len(story.moves) <= 1 and not story.odd and story.at_hand(position)
        unread = any(isinstance(face, Unread) for face in evidence.layout.faces)
        unclear = not plain and (unread or evidence.missing(story.position) or evidence.misplaced(story.position))
        in_the_air = any(self._look.weights.get(card, inf) <= GLIMPSED for card in story.cards)
        invented = any(card not in self._look.weights for card in story.cards) and story.odd
        if not patient and (unclear or in_the_air or invented):
            self._searched = None  # what cannot be seen just now may tell another story
            return True
        left = unexplained(story.position, evidence)
        suspect = (patient and bool(left)) or self._history.may_mislead(story)
        if suspect and self._history.rewrite(evidence, story, clock):
            self._waste.look_afresh()
        elif story.acts and _credible(story, left, evidence):
            played_on = held and held.illegal == story.illegal and len(story.moves) > len(held.moves)
            if story.illegal and not played_on:
                self._held = story
                self._support |= dict.fromkeys(filter(None, story.cards), _MOST_SUPPORT)  # it was read in two places
            else:
                self._commit(stories, evidence)
        return False

    def _commit(self, stories: list[Story], evidence: Evidence) -> None:
        story, *rivals = stories
        self._history.write(story, evidence, self._clock_for(move.card for move in story.moves))
        self._held = None
        self._waste.look_afresh()
        two_ways = any(_scored(rival.position) != _scored(story.position) for rival in rivals if rival.acts)
        if two_ways and self.game.rules.scoring in ("standard", "windows"):
            self.game.doubt(_TWO_WAYS)
        match story.acts[0]:
            case Undone(by_player=True):
                self.tell("Taken back.")
            case Misread(wrong, right):
                self.tell(f"The {wrong.name} was a misread; it is the {right.name}.")
                self._one_against_one = evidence.photo
        if story.illegal:
            self.tell("The illegal move is kept.")

    def _learn(self, evidence: Evidence) -> None:
        """Which cards are well seen, and whether this table's face-down cards are counted well."""
        elapsed = self._look.elapsed
        self._counts.learn(evidence, elapsed)
        for view, column in zip(evidence.layout.columns, self.game.position.columns, strict=True):
            for card in column.up:
                if card in view.up:
                    self._support[card] = min(_MOST_SUPPORT, self._support.get(card, 0) + elapsed)
        for card in evidence.stand_ins.values():
            self._support[card] = max(0, self._support.get(card, 0) - elapsed)

    def _judge(self, evidence: Evidence) -> None:
        position, rules = self.game.position, self.game.rules
        trouble: Concern | None
        if self._held and self._held.illegal:
            trouble = illegal_move(self._held.objection, self._held.illegal)
        elif self._history.draws.forbidden_recycle:
            trouble = illegal_move(objection(position, RECYCLE, rules), RECYCLE)
        elif self._one_against_one:
            trouble = Concern(Status.UNSURE, self.note)
        else:
            trouble = concern(position, evidence, rules, self._look.view)
        self.troubled_for = self.troubled_for + self._look.elapsed if trouble else 0
        if not trouble:
            unsettled = any(evidence.weights[card] == GLIMPSED for card in evidence.misplaced(position))
            # Covering the waste for a moment settles nothing.
            unsettled |= (
                self.trouble == UNCLEAR_WASTE and bool(position.waste) and 0 < evidence.weights.get(None, 0) < LONG
            )
            self.trouble = self.trouble if unsettled else None
        elif evidence.photo or self.troubled_for > trouble.patience:
            self.trouble = trouble
        elif self.trouble and self.trouble.status is Status.OUT_OF_STEP:
            self.trouble = Concern(Status.UNSURE, "Looking at the table.")


def _credible(story: Story, left: list[Card], evidence: Evidence) -> bool:
    """A story may leave a card or two unexplained, if it is plain and has nothing to do with them."""
    beside = {*left, *(card for column in story.position.columns if set(column.up) & set(left) for card in column.up)}
    unrelated = len(left) <= 2 and not story.odd and not any(move.card in beside for move in story.moves)
    if any(isinstance(act, Seen) for act in story.acts):  # a new card may have been turned up there first
        known = set(story.position.slots())
        unrelated &= all(card in known or evidence.weights[card] >= LASTING for card in left)
    return (not left or unrelated) and evidence.share_shown(story.position) >= FEW_SHOWN


def _scored(position: Position) -> object:
    """Two stories that agree in this differ only in order or in draws."""
    return position.face_down, position.cards_home, len(position.stock) + len(position.waste)
