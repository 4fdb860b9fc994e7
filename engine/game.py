"""A game: a start, and a log of events that is replayed for the position and the score."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import count

from cardsight.engine import scoring
from cardsight.engine.cards import Card, Slot, Unseen
from cardsight.engine.errors import IllegalMoveError, ImpossiblePositionError
from cardsight.engine.events import Corrected, Doubted, Ended, Event, Misread, Played, Redone, Seen, Settled, Undone
from cardsight.engine.moves import HOME, STOCK, WASTE, Move, carry_out, play, source_of
from cardsight.engine.position import COLUMNS, STOCK_SIZE, Column, Guess, Position
from cardsight.engine.rules import Rules

JOINED_LATE = "the game was joined in the middle, so moves from the waste and passes before then are not counted"
MOVES_MISSED = "some moves were not seen, so only the cards that went home or were turned up are counted for them"


@dataclass(frozen=True, slots=True)
class Step:
    """A move, or a correction if `move` is None. Both positions hold only what was known at the time."""

    move: Move | None
    before: Position
    after: Position
    points: int  # what it did to the score, with the clock's cost, the floor and any bonus
    score: int
    clock: float
    kept: bool = False


class Game:
    """Not thread-safe. Every change goes through `apply`, which changes nothing if it raises."""

    def __init__(self, rules: Rules, start: Position, events: Iterable[Event] = ()) -> None:
        if faults := start.faults():
            raise ImpossiblePositionError(f"This position is impossible: {'; '.join(faults)}.")
        self.rules, self.start = rules, start
        self.log: list[Event] = []
        self.steps: list[Step] = []  # the line that led here, without what was taken back
        self.position = self._origin = start
        self.joined_late = not is_deal(start)
        self.took_back = self.ended = False
        self.doubts: list[str] = [JOINED_LATE] if self.joined_late and rules.scoring != "none" else []
        self._undone: list[Step] = []
        self._faces: dict[Slot, Slot] = {}
        self._numbers = count(1 + max((slot.number for slot in start.slots() if isinstance(slot, Unseen)), default=0))
        for event in events:
            self.apply(event)

    @property
    def revision(self) -> int:
        """Rises with every event, so a hint for an older revision is stale."""
        return len(self.log)

    @property
    def score(self) -> int:
        return self.steps[-1].score if self.steps else scoring.opening_score(self._origin, self.rules)

    @property
    def moves(self) -> list[Move]:
        return [step.move for step in self.steps if step.move]

    @property
    def seconds(self) -> float:
        """From the first move to the last."""
        return self.steps[-1].clock if self.steps else 0.0

    @property
    def kept_illegal(self) -> bool:
        return any(step.kept for step in self.steps)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def with_hindsight(self, position: Position) -> Position:
        """An earlier position of this game, with every face that has been seen since."""
        return position.reveal(self._faces)

    def apply(self, event: Event) -> None:
        if self.ended and isinstance(event, Played):
            raise IllegalMoveError(f"{event.move} is not allowed: the game has ended.")
        match event:
            case Played():
                self._play(event)
            case Seen():
                self._see(event)
            case Undone():
                self._undo(event)
            case Redone():
                self._redo()
            case Misread():
                self._swap(event.wrong, event.right)
            case Corrected():
                self._correct(event.position)
            case Doubted():
                self.doubts = [*dict.fromkeys([*self.doubts, event.reason])]
            case Settled():
                guessed = self.position.guessed - {Guess.PASS}
                self._step(None, replace(self.position, pass_number=event.pass_number, guessed=guessed), event.score)
                self.doubts = []
            case Ended():
                self.ended = not event.withdrawn
        self.log.append(event)

    def doubt(self, reason: str) -> None:
        """Log a doubt, unless it stands already."""
        if reason not in self.doubts:
            self.apply(Doubted(reason))

    def _step(self, move: Move | None, after: Position, score: int, clock: float = 0, kept: bool = False) -> None:
        self.steps.append(Step(move, self.position, after, score - self.score, score, max(clock, self.seconds), kept))
        self.position = after
        self._undone.clear()

    def _play(self, event: Played) -> None:
        rules, clock = self.rules, max(event.clock, self.seconds)
        after = (carry_out if event.kept else play)(self.position, event.move, rules)
        if event.kept and (faults := after.faults()):
            raise IllegalMoveError(f"{event.move} cannot be kept: {faults[0]}.")
        score = scoring.add(self.score, scoring.clock_points(self.seconds, clock, rules), rules)
        score = scoring.add(score, scoring.move_points(self.position, event.move, rules), rules)
        bonus = scoring.win_bonus(clock, rules) if after.won and not self.joined_late else 0
        self._step(event.move, after, score + bonus, clock, event.kept)

    def _see(self, event: Seen) -> None:
        position, size = self.position, len(event.cards)
        if event.pile in (WASTE, STOCK):
            slots = position.waste[-size:] if event.pile == WASTE else position.stock[:size]
        else:
            column = position.columns[event.pile]
            slots = (column.up or column.down)[-1:]
        if len(slots) != size:
            raise ImpossiblePositionError("More cards were seen than that pile holds.")
        faces: dict[Slot, Slot] = {}
        free = set(position.unseen_cards)
        for slot, card in zip(slots, event.cards, strict=True):
            if card and card is not slot:
                if isinstance(slot, Card):
                    raise ImpossiblePositionError(f"That card is known to be the {slot.name}, not the {card.name}.")
                if card not in free:
                    raise ImpossiblePositionError(f"The {card.name} has already been seen elsewhere.")
                free.remove(card)
                faces[slot] = card
        self._faces |= faces
        self.position = position.reveal(faces)

    def _undo(self, event: Undone) -> None:
        if not self.steps:
            raise IllegalMoveError("There is no move to take back.")
        step, self.ended = self.steps.pop(), False
        if event.by_player:
            self._undone.append(step)
            self.took_back = True
        else:
            self._undone.clear()
            for slot in step.before.slots():
                self._faces.pop(slot, None)
        self.position = self._recalled(step.before)

    def _redo(self) -> None:
        if not self._undone:
            raise IllegalMoveError("There is no move to make again.")
        self.steps.append(self._undone.pop())
        self.position = self._recalled(self.steps[-1].after)

    def _recalled(self, position: Position) -> Position:
        """Across a correction, a face may have been seen in two slots; the position's own one counts."""
        known = set(position.slots())
        slots = {card: slot for slot, card in self._faces.items() if slot in known and card not in known}
        return position.reveal({slot: card for card, slot in slots.items()})

    def _swap(self, wrong: Card, right: Card) -> None:
        if any(card.rank <= self.position.home[card.suit] for card in (wrong, right)):
            raise ImpossiblePositionError("A card on a foundation is known by its place; take its move back first.")
        other: dict[Slot, Slot] = {wrong: right, right: wrong}

        def step(old: Step) -> Step:
            move = old.move
            if move and move.card in other:
                move = Move(right if move.card is wrong else wrong, move.target)
            before, after = (renamed(position, wrong, right) for position in (old.before, old.after))
            return replace(old, move=move, before=before, after=after)

        self.steps, self._undone = list(map(step, self.steps)), list(map(step, self._undone))
        self._faces = {slot: other.get(face, face) for slot, face in self._faces.items()}
        self.position, self._origin = renamed(self.position, wrong, right), renamed(self._origin, wrong, right)

    def _correct(self, position: Position) -> None:
        if faults := position.faults():
            raise ImpossiblePositionError(f"This position is impossible: {'; '.join(faults)}.")
        old, after = self.position, position.reveal(dict(self._renumbered(position)))
        home, turned = after.cards_home - old.cards_home, old.face_down - after.face_down
        points = scoring.unseen_points(home, 0 if Guess.DOWN in old.guessed else turned, self.rules)
        if self.rules.scoring in ("standard", "windows") and _face_up(old) != _face_up(after):
            self.doubts = [*dict.fromkeys([*self.doubts, MOVES_MISSED])]
        self._step(None, after, scoring.add(self.score, points, self.rules))

    def _renumbered(self, position: Position) -> Iterator[tuple[Slot, Slot]]:
        """A face-down card that has not moved is the same card as before; any other unseen card is a new one."""
        same = {
            new: old
            for ours, theirs in zip(self.position.columns, position.columns, strict=True)
            for old, new in zip(ours.down, theirs.down, strict=False)
            if isinstance(old, Unseen)
        }
        for slot in position.slots():
            if isinstance(slot, Unseen):
                yield slot, same.get(slot) or Unseen(next(self._numbers))


def is_deal(position: Position) -> bool:
    """Whether no move has been made."""
    sizes = [len(column.down) + len(column.up) for column in position.columns]
    untouched = len(position.stock) == STOCK_SIZE and all(len(column.up) <= 1 for column in position.columns)
    return untouched and sizes == list(range(1, COLUMNS + 1)) and not position.guessed and position.pass_number == 1


def renamed(position: Position, one: Card, other: Card) -> Position:
    """With two cards' names exchanged. Neither may be on a foundation."""
    names = {one: other, other: one}
    position = position.reveal({one: other, other: one})
    columns = (Column(column.down, tuple(names.get(card, card) for card in column.up)) for column in position.columns)
    return replace(position, columns=tuple(columns))


def _face_up(position: Position) -> tuple[set[Card], int]:
    return {card for column in position.columns for card in column.up}, position.cards_home


def sightings(known: Position, truth: Position, move: Move, squared: bool = False) -> list[Seen]:
    """What a move brings into view. `truth` is the position after it, with every face; `known` is the one before."""
    if move.card is None:
        drawn = truth.waste[len(known.waste) :]
        return [Seen(WASTE, _cards(drawn[-1:] if squared else drawn))] if drawn else []
    source = source_of(known, move.card)
    if source == WASTE:
        return [Seen(WASTE, _cards(truth.waste[-1:]))] if truth.waste else []
    if source is None or source == HOME or known.columns[source].up[0] is not move.card:
        return []
    return [Seen(source, truth.columns[source].up)] if truth.columns[source].up else []


def _cards(slots: tuple[Slot, ...]) -> tuple[Card | None, ...]:
    return tuple(slot if isinstance(slot, Card) else None for slot in slots)
