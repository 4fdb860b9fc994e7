"""Whole games on film, with known moves: the demo's camera and the tracker's test."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

import av
import numpy as np

from cardsight.datasets.arrangement import Placed, arrange
from cardsight.datasets.film_set import FilmSet, Shot
from cardsight.datasets.paint import Points, pick
from cardsight.datasets.player import Chooser, Player
from cardsight.datasets.tables import Stage
from cardsight.engine.cards import DECK
from cardsight.engine.game import Game
from cardsight.engine.moves import DRAW, HOME, STOCK, WASTE, Move, carry_out, objection, turns_up
from cardsight.engine.position import COLUMNS, Column, Position
from cardsight.engine.rules import Rules

WAIT = Move(None, HOME)  # no move: a chooser returns it to sit still for a frame
_LONGEST = Column(DECK[:5], DECK[5:16])  # the camera leaves room for this
_REACH_S, _CARRY_S, _LAY_S = 0.2, 0.4, 0.4


@dataclass(frozen=True)
class FilmStyle:
    """`mess`, from 0 to 1, brings hurried moves, late turn-ups, runs laid singly, take-backs, illegal moves that are
    put back, threes reversed or miscounted, idle hands, nudged and squared piles, bumps and changing light."""

    stage: Stage | None = None  # the default is our own deck on felt
    games: int = 1
    misdeal_before: int | None = None  # before this game, from 0, the cards are dealt and gathered unplayed
    mess: float = 0.0
    hand_by_waste: bool = False  # it rests there, and draws twice a second
    singly: bool = False  # threes are laid a card at a time
    claims: bool = False  # a decided game is gathered up, not played out


class Film:
    """The same arguments give the same film. `player` chooses the moves; the default is the plain advisor."""

    def __init__(
        self,
        rules: Rules,
        seed: int,
        player: Chooser | None = None,
        size: tuple[int, int] = (1280, 720),
        fps: int = 10,
        style: FilmStyle | None = None,
    ) -> None:
        self._style = style = style or FilmStyle()
        stage = style.stage or Stage.house(size)
        self._rules, self._fps, self._rng, self._habits = rules, fps, np.random.default_rng([seed, 1]), stage.habits
        decks = np.random.default_rng(seed)
        self.players = [Player(rules, decks, player, not stage.habits.waste_step) for _ in range(style.games)]
        self._player = self.players[0]
        room = arrange(Position((_LONGEST,) * COLUMNS, DECK[:1], DECK[:3], (1, 1, 1, 1)), stage.habits)
        self._set = FilmSet(stage, room, self._rng, fps, 35 if style.hand_by_waste else -25)
        self._waste = np.multiply(stage.habits.waste_at, (stage.habits.pitch, 1))
        self._rest = np.add(self._waste, (-1.2, 0.75)) if style.hand_by_waste else self._set.away
        self._fanned = 0  # of the waste's cards
        self._squared: dict[int, Column] = {}  # columns whose run was pushed together, until they next change
        self._started: float | None = None
        self.hand_left: list[float] = []  # for each move that was filmed, when the hand let go of it

    @property
    def game(self) -> Game:
        """The true game that is being played, or was last."""
        return self._player.game

    @property
    def truth(self) -> Position:
        return self._player.truth

    def frames(self) -> Iterator[Shot]:
        """Each picture with its time in seconds, as fast as they can be drawn. Only read them: some are shared."""
        for number, player in enumerate(self.players):
            self._player, self._started = player, None
            if number == self._style.misdeal_before:
                yield from self._deal(Player(self._rules, self._rng).truth)
                yield from self._gather()
            yield from self._deal(self.truth)
            while (move := player.next_move()) is not None:
                yield from self._set.hold(0) if move == WAIT else self._turn(move)
                if self._style.claims and player.claim():
                    break
            yield from self._set.glide(self._set.away, _REACH_S)
            yield from self._set.hold(2)
            yield from self._gather()

    def save(self, path: Path) -> None:
        """As H.264."""
        with av.open(path, "w") as video:
            stream = video.add_stream("libx264", self._fps, options={"crf": "28", "preset": "ultrafast"})
            for number, (picture, _) in enumerate(self.frames()):
                if not number:
                    stream.codec_context.height, stream.codec_context.width = picture.shape[:2]
                frame = av.VideoFrame.from_ndarray(picture, "bgr24")
                frame.pts, frame.time_base = number, Fraction(1, self._fps)
                video.mux(stream.encode(frame))
            video.mux(stream.encode())

    def _sometimes(self, share: float) -> bool:
        return bool(self._rng.random() < share * self._style.mess)

    def _arranged(self, position: Position) -> list[Placed]:
        cards = arrange(position, self._habits, self._fanned)
        self._squared = {index: was for index, was in self._squared.items() if position.columns[index] == was}
        heads = {card.pile: card.y for card in cards[::-1] if card.face_up and card.pile in self._squared}
        cards = [replace(card, y=heads[card.pile]) if card.face_up and card.pile in heads else card for card in cards]
        return [replace(c, face_up=True) if self._rules.thoughtful and c.pile < HOME else c for c in cards]

    def _deal(self, position: Position) -> Iterator[Shot]:
        self._fanned = 0
        cards = self._arranged(position)
        columns = [[card for card in cards if card.pile == index] for index in range(COLUMNS)]
        for rows in range(1, COLUMNS + 1):
            self._set.lay([card for column in columns for card in column[:rows]])
            yield from self._set.glide(_grip(columns[-1][rows - 1]), _REACH_S)
        self._set.lay(cards)
        yield from self._set.glide(self._set.away, _REACH_S)
        yield from self._set.hold(1.5)

    def _gather(self) -> Iterator[Shot]:
        heap, table = Placed(None, False, 3 * self._habits.pitch, 1.5), self._set
        for piles in ((5, 6), (2, 3, 4), (0, 1), (HOME, WASTE, STOCK)):
            swept = [card for card in table.cards if card.pile in piles]
            table.lay([*(card for card in table.cards if card.pile not in (*piles, heap.pile)), heap])
            table.hand_at = _grip(swept[-1]) if swept else table.hand_at
            yield from table.glide(_grip(heap), _CARRY_S, swept)
        table.lay([])
        yield from table.glide(table.away, _REACH_S)
        yield from table.hold(4)

    def _turn(self, move: Move) -> Iterator[Shot]:
        """One move, with whatever else the player does around it."""
        before = self.truth
        if move.card and self._sometimes(0.015):
            yield from self._blunder(move)
        yield from self._bide(move)
        if move.card:
            yield from self._place(move)
        else:
            yield from self._draw(move)
        self.hand_left.append(self._set.time)
        if move == DRAW and self._style.hand_by_waste:
            self._set.hand_at = self._rest
            yield from self._set.hold(0.3)
        elif self._sometimes(0.1):  # straight on to the next move
            yield from self._set.hold(0)
        else:
            yield from self._pause(self._rng.uniform(0.35, 0.7))
        if move.card and not self.truth.won and self._set.hand_at is self._rest and self._sometimes(0.02):
            yield from self._carry(move, before)
            self._player.take_back()
            self._started = self._started if self.game.steps else None
            yield from self._pause(1.5)
        yield from self._fidget()

    def _bide(self, move: Move) -> Iterator[Shot]:
        """The win bonus counts whole seconds and the Windows clock tens. A move that lands clear of those marks has
        one true score, however a camera's frames fall."""
        after = carry_out(self.truth, move, self._rules)
        may_win = after.won or (self._style.claims and not after.face_down)
        while self._started is not None:
            lands = self._set.time - self._started + _REACH_S + _CARRY_S * bool(move.card) + self._laying(move)
            on_a_tick = self._rules.scoring == "windows" and (lands + 0.7) % 10 < 1.4
            if not on_a_tick and not (may_win and (lands - 0.39) % 1 > 1 / self._fps):
                return
            yield from self._set.hold(0)

    def _laying(self, move: Move) -> float:
        """From the first card of a draw to its last."""
        singly = move == DRAW and self._style.singly
        return _LAY_S * (min(self._rules.draw, len(self.truth.stock)) - 1) * singly

    def _clock(self) -> float:
        self._started = self._set.time if self._started is None else self._started
        return self._set.time - self._started

    def _pause(self, seconds: float) -> Iterator[Shot]:
        yield from self._set.glide(self._rest, _REACH_S)
        yield from self._set.hold(seconds)

    def _draw(self, move: Move) -> Iterator[Shot]:
        before = self.truth
        self._set.hand_at = np.add(self._waste, (-0.9, 0.5))
        yield from self._set.glide(np.add(self._waste, (0, 0.2)), _REACH_S)
        clock = self._clock() + self._laying(move)
        if move == DRAW and self._rules.draw == 3 and len(before.stock) > 3 and self._sometimes(0.02):
            self._player.misdraw(*pick(self._rng, ((3, True), (2, False), (4, False))), clock)
        else:
            self._player.play(move, clock)
        drawn = max(0, len(self.truth.waste) - len(before.waste))
        for laid in range(1, drawn if self._style.singly else 0):
            self._fanned = laid
            self._set.lay(self._arranged(replace(self.truth, waste=self.truth.waste[: laid - drawn])))
            self._set.hand_at = np.add(self._waste, (-0.6, 0.8))
            yield from self._set.hold(_LAY_S)
        self._fanned = min(3, drawn)
        self._set.lay(self._arranged(self.truth))

    def _place(self, move: Move) -> Iterator[Shot]:
        before, after = self.truth, carry_out(self.truth, move, self._rules)
        run = yield from self._carry(move, after)
        self._player.play(move, self._clock())
        cards = self._set.cards
        if turns_up(before, move) and not self._rules.thoughtful:
            due = {column.down[-1] for column in before.columns if column.down}
            cards = [replace(card, face_up=False) if card.card in due else card for card in cards]
        if len(run) > 1 and self._sometimes(0.3):
            for laid in range(1, len(run)):
                self._set.lay([card for card in cards if card not in run[laid:]])
                self._set.hand_at = np.add(_grip(run[laid]), (0.5, 0.6))
                yield from self._set.hold(0.4)
        if turns_up(before, move) and self._sometimes(0.25):
            self._set.lay(cards)
            yield from self._pause(0.6)
        self._set.lay(self._arranged(after))

    def _carry(self, move: Move, after: Position) -> Generator[Shot, None, list[Placed]]:
        """Take a card and its run to where a position has them, and return them as they then lie."""
        table = self._set.cards
        first = next(at for at, card in enumerate(table) if card.card is move.card)
        run = [card for card in table[first:] if card.pile == table[first].pile < HOME] or [table[first]]
        self._fanned -= table[first].pile == WASTE and self._fanned > 1
        cards = self._arranged(after)
        landed = [card for card in cards if any(card.card is other.card for other in run)]
        yield from self._set.glide(_grip(run[-1]), _REACH_S)
        self._set.lay([card for card in table if card not in run])
        yield from self._set.glide(_grip(landed[-1]), _CARRY_S, run)
        self._set.lay(cards)
        return landed

    def _blunder(self, move: Move) -> Iterator[Shot]:
        """Put the card where it does not fit, notice, and put it back."""
        columns = self.truth.columns
        wrong = [Move(move.card, at) for at, column in enumerate(columns) if column.up and move.card not in column.up]
        wrong = [other for other in wrong if objection(self.truth, other, self._rules)]
        if wrong:
            yield from self._carry(move, carry_out(self.truth, pick(self._rng, wrong), self._rules))
            yield from self._pause(2)
            yield from self._carry(move, self.truth)
            yield from self._pause(0.6)

    def _fidget(self) -> Iterator[Shot]:
        if self._sometimes(0.04):
            self._set.dim(self._rng.uniform(0.65, 1.1))
        if self._sometimes(0.01):
            self._set.bump()
        if self._sometimes(0.04):
            self._habits = replace(self._habits, seed=int(self._rng.integers(1 << 30)))
            self._set.lay(self._arranged(self.truth))
        if self._sometimes(0.03) and not self._rules.thoughtful:
            index = int(self._rng.integers(COLUMNS))
            self._squared[index] = self.truth.columns[index]
            self._set.lay(self._arranged(self.truth))
        if self._sometimes(0.03):
            yield from self._set.glide(self._rng.uniform((0, -0.5), (6 * self._habits.pitch, 1.5)), _CARRY_S)
            yield from self._set.hold(1.2)
            yield from self._pause(0.2)


def _grip(card: Placed) -> Points:
    return np.array([card.x + 0.1, card.y + 0.25])
