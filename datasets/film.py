"""Whole games on film, with known moves: the demo's camera and the tracker's test."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np

from cardsight.datasets.arrangement import Placed, arrange
from cardsight.datasets.hands import Hand
from cardsight.datasets.paint import Picture, Points, mapped, turning
from cardsight.datasets.player import Chooser, Player
from cardsight.datasets.tables import Stage
from cardsight.engine.cards import DECK
from cardsight.engine.game import Game
from cardsight.engine.moves import DRAW, HOME, STOCK, WASTE, Move, play, turns_up
from cardsight.engine.position import Column, Position
from cardsight.engine.rules import Rules

WAIT = Move(None, HOME)  # no move: a chooser returns it to sit still for a frame
Shot = tuple[Picture, float]
_LONGEST = Column(DECK[:6], DECK[6:15])  # the camera leaves room for this


@dataclass(frozen=True)
class FilmStyle:
    stage: Stage | None = None  # the default is our own deck on felt
    games: int = 1
    misdeal_before: int | None = None  # before this game, from 0, the cards are dealt and gathered unplayed
    mess: float = 0.0  # from 0 to 1: hurried moves, late turn-ups, runs laid singly, nudges, bumps, changing light
    hand_by_waste: bool = False  # it rests there, and draws twice a second


class Film:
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
        self._stage = stage = style.stage or Stage.house(size)
        self._rules, self._fps, self._rng = rules, fps, np.random.default_rng([seed, 1])
        decks, squared = np.random.default_rng(seed), not stage.habits.waste_step
        self._players = [Player(rules, decks, player, squared) for _ in range(style.games)]
        self._player = self._players[0]
        self._habits, self._hand = stage.habits, Hand.random(self._rng)
        room = Position((_LONGEST,) * 7, DECK[:1], DECK[:3], (1, 1, 1, 1))
        self._homography = stage.framed(arrange(room, self._habits), 0.03)
        self._away = np.array([7.5 * self._habits.pitch, 7.0])
        beside_waste = np.multiply(self._habits.waste_at, (self._habits.pitch, 1)) + (-1.2, 0.75)
        self._rest = beside_waste if style.hand_by_waste else self._away
        self._at, self._frame, self._brightness, self._fanned = self._away, 0, 1.0, 0
        self._table: list[Placed] = []
        self._painted = stage.surface

    @property
    def game(self) -> Game:
        """The true game that is being played, or was last."""
        return self._player.game

    @property
    def games(self) -> list[Game]:
        return [player.game for player in self._players]

    @property
    def truth(self) -> Position:
        return self._player.truth

    def frames(self) -> Iterator[Shot]:
        """Each picture with its time in seconds, as fast as they can be drawn."""
        for number, self._player in enumerate(self._players):
            if number == self._style.misdeal_before:
                yield from self._deal(Player(self._rules, self._rng).truth)
                yield from self._gather()
            yield from self._deal(self.truth)
            yield from self._play()
            yield from self._glide(self._away, 0.2)
            yield from self._hold(2)
            yield from self._gather()

    def save(self, path: Path) -> None:
        """As H.264."""
        with av.open(path, "w") as video:
            stream = video.add_stream("libx264", self._fps, options={"crf": "24", "preset": "veryfast"})
            stream.height, stream.width = self._stage.surface.shape[:2]
            for number, (picture, _) in enumerate(self.frames()):
                frame = av.VideoFrame.from_ndarray(picture, "bgr24")
                frame.pts, frame.time_base = number, Fraction(1, self._fps)
                video.mux(stream.encode(frame))
            video.mux(stream.encode())

    def _sometimes(self, share: float) -> bool:
        return bool(self._rng.random() < share * self._style.mess)

    def _arranged(self, position: Position) -> list[Placed]:
        cards = arrange(position, self._habits, self._fanned)
        return [replace(c, face_up=True) if self._rules.thoughtful and c.pile < HOME else c for c in cards]

    def _set(self, cards: Sequence[Placed]) -> None:
        self._table, self._painted = list(cards), self._stage.painted(cards, self._homography)

    def _shot(self, carried: Sequence[Placed] = (), speed: float = 0) -> Shot:
        picture = self._painted
        if carried or self._at is not self._away:
            picture = picture.copy()
            self._stage.painter.paint(picture, carried, self._homography)
            x, y = self._at
            cover = self._hand.draw(picture, self._homography, x, y, 35 if self._style.hand_by_waste else -25)
            if speed > 3:
                moving = cv2.dilate(cover[::4, ::4], np.ones((15, 15), np.uint8))
                left, top, width, height = (4 * side for side in cv2.boundingRect(moving))
                if width:
                    area = np.s_[top : top + height, left : left + width]
                    cv2.copyTo(
                        cv2.blur(picture[area], (9, 5)), cv2.resize(moving, cover.shape[::-1])[area], picture[area]
                    )
        self._frame += 1
        return self._stage.light.shoot(picture, self._rng, self._brightness), self._frame / self._fps

    def _hold(self, seconds: float) -> Iterator[Shot]:
        for _ in range(max(1, round(seconds * self._fps))):
            yield self._shot()

    def _glide(self, to: Points, seconds: float, carried: Sequence[Placed] = ()) -> Iterator[Shot]:
        """Move the hand. The last step is left to the next shot, which shows what the hand did there."""
        start, steps = self._at, max(1, round(seconds * self._fps))
        for step in range(1, steps + 1 if start is not to else 0):
            shift = (to - start) * step / (steps + 1)
            self._at = start + shift
            cards = [replace(c, x=c.x + shift[0], y=c.y + shift[1], angle=c.angle + 6) for c in carried]
            yield self._shot(cards, float(np.hypot(*(to - start))) / seconds)
        self._at = to

    def _deal(self, position: Position) -> Iterator[Shot]:
        self._fanned = 0
        cards = self._arranged(position)
        columns = [[card for card in cards if card.pile == index] for index in range(7)]
        for rows in range(1, 8):
            self._set([card for column in columns for card in column[:rows]])
            yield from self._glide(_grip(columns[6][rows - 1]), 0.2)
        self._set(cards)
        yield from self._glide(self._away, 0.2)
        yield from self._hold(1.5)

    def _gather(self) -> Iterator[Shot]:
        heap = Placed(None, False, 3 * self._habits.pitch, 1.5)
        for piles in ((5, 6), (2, 3, 4), (0, 1), (HOME, WASTE, STOCK)):
            swept = [card for card in self._table if card.pile in piles]
            self._set([*(card for card in self._table if card.pile not in (*piles, -1)), heap])
            self._at = _grip(swept[-1]) if swept else self._at
            yield from self._glide(_grip(heap), 0.4, swept)
        self._set([])
        yield from self._glide(self._away, 0.2)
        yield from self._hold(4)

    def _play(self) -> Iterator[Shot]:
        start = None
        while (move := self._player.next_move()) is not None:
            if move == WAIT:
                yield self._shot()
                continue
            after = play(self.truth, move, self._rules)
            if after.won and start is not None:
                # The bonus counts whole seconds. Ending halfway through one leaves a reader some frames either way.
                while not 0.45 <= ((self._frame - start) / self._fps + 0.6) % 1 < 0.46 + 1 / self._fps:
                    yield self._shot()
            yield from self._carry_out(move, after)
            start = self._frame if start is None else start
            late = turns_up(self.truth, move) and not self._rules.thoughtful and self._sometimes(0.25)
            hidden = [
                card
                for column, old in zip(after.columns, self.truth.columns, strict=True)
                for card in column.up
                if card in old.down
            ]
            self._player.play(move, (self._frame - start) / self._fps)
            if late:
                self._set([replace(c, face_up=False) if c.card in hidden else c for c in self._arranged(after)])
                yield from self._glide(self._rest, 0.2)
                yield from self._hold(0.6)
            self._set(self._arranged(after))
            if move == DRAW and self._style.hand_by_waste:
                self._at = self._rest
                yield from self._hold(0.3)
            elif not self._sometimes(0.1):
                yield from self._glide(self._rest, 0.2)
                yield from self._hold(self._rng.uniform(0.35, 0.7))
            self._disturb()

    def _carry_out(self, move: Move, after: Position) -> Iterator[Shot]:
        before = self._table
        if move.card is None:
            self._fanned = len(after.waste) - len(self.truth.waste) if move == DRAW else 0
            spot = np.multiply(self._habits.waste_at, (self._habits.pitch, 1)) + (0, 0.2)
            self._at = spot + (-0.9, 0.3)
            yield from self._glide(spot, 0.2)
            return
        self._fanned -= len(after.waste) < len(self.truth.waste) and self._fanned > 1
        first = next(at for at, card in enumerate(before) if card.card is move.card)
        run = (
            [card for card in before[first:] if card.pile == before[first].pile]
            if before[first].pile < HOME
            else [before[first]]
        )
        landed = [card for card in self._arranged(after) if any(card.card is other.card for other in run)]
        yield from self._glide(_grip(run[-1]), 0.2)
        left = [card for card in before if card not in run]
        self._set(left)
        yield from self._glide(_grip(landed[-1]), 0.4, run)
        if len(run) > 1 and self._sometimes(0.3):
            for laid in range(1, len(run)):
                self._set(left + landed[:laid])
                self._at = _grip(landed[laid]) + (0.5, 0.6)
                yield from self._hold(0.4)

    def _disturb(self) -> None:
        if self._sometimes(0.04):
            self._brightness = self._rng.uniform(0.65, 1.1)
        nudged, bumped = self._sometimes(0.04), self._sometimes(0.01)
        if nudged:
            self._habits = replace(self._habits, seed=int(self._rng.integers(1 << 30)))
        if bumped:
            centre, bump = mapped(np.array([3.0, 1.0]), self._homography)[0], np.eye(3)
            bump[:2, :2] = turning(self._rng.normal(0, 1.5)) * 0.98
            bump[:2, 2] = centre - bump[:2, :2] @ centre + self._rng.normal(0, 4, 2)
            self._homography = bump @ self._homography
        if nudged or bumped:
            self._set(self._arranged(self.truth))


def _grip(card: Placed) -> Points:
    return np.array([card.x + 0.1, card.y + 0.25])
