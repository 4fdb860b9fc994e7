"""The camera, the table and the hand of a filmed game. It knows cards and places, and nothing of the rules."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np

from cardsight.datasets.arrangement import Placed
from cardsight.datasets.hands import Hand
from cardsight.datasets.paint import Picture, Points, Rng, mapped, turning
from cardsight.datasets.tables import Stage

Shot = tuple[Picture, float]  # with its time in seconds

_STILL_TAKES = 3  # a still table shows this many frames in turn, each with its own sensor noise
_BLURRED_SPEED = 3  # card heights a second


class FilmSet:
    """Points are on the table. `room` is the largest layout that the camera must show."""

    def __init__(self, stage: Stage, room: Sequence[Placed], rng: Rng, fps: int, hand_angle: float) -> None:
        self._stage, self._rng, self._fps, self._hand_angle = stage, rng, fps, hand_angle
        self._homography, self._hand = stage.framed(room, 0.03), Hand.random(rng)
        self.away = np.array([7.5 * stage.habits.pitch, 7.0])  # the hand is not drawn here
        self.hand_at: Points = self.away
        self.cards: list[Placed] = []
        self._frames, self._brightness = 0, 1.0
        self._painted: Picture | None = None
        self._takes: dict[tuple[float, float, int], Picture] = {}

    @property
    def time(self) -> float:
        """That of the next shot."""
        return (self._frames + 1) / self._fps

    def lay(self, cards: Sequence[Placed]) -> None:
        self.cards, self._painted, self._takes = list(cards), None, {}

    def dim(self, brightness: float) -> None:
        self._brightness, self._takes = brightness, {}

    def bump(self) -> None:
        """The camera turns and slides a little."""
        centre, bump = mapped(np.array([3.0, 1.0]), self._homography)[0], np.eye(3)
        bump[:2, :2] = turning(self._rng.normal(0, 1.5)) * 0.98
        bump[:2, 2] = centre - bump[:2, :2] @ centre + self._rng.normal(0, 4, 2)
        self._homography = bump @ self._homography
        self.lay(self.cards)

    def hold(self, seconds: float) -> Iterator[Shot]:
        """At least one shot."""
        for _ in range(max(1, round(seconds * self._fps))):
            take = self.hand_at[0], self.hand_at[1], self._frames % _STILL_TAKES
            if take not in self._takes:
                self._takes[take] = self._picture()
            yield self._shot(self._takes[take])

    def glide(self, to: Points, seconds: float, carried: Sequence[Placed] = ()) -> Iterator[Shot]:
        """Move the hand. The last step is left to the next shot, which shows what the hand did there."""
        start, steps = self.hand_at, max(1, round(seconds * self._fps))
        for step in range(1, steps + 1 if start is not to else 0):
            shift = (to - start) * step / (steps + 1)
            self.hand_at = start + shift
            cards = [replace(card, x=card.x + shift[0], y=card.y + shift[1], angle=card.angle + 6) for card in carried]
            yield self._shot(self._picture(cards, float(np.hypot(*(to - start))) / seconds))
        self.hand_at = to

    def _shot(self, picture: Picture) -> Shot:
        self._frames += 1
        return picture, self._frames / self._fps

    def _picture(self, carried: Sequence[Placed] = (), speed: float = 0) -> Picture:
        if self._painted is None:
            self._painted = self._stage.painted(self.cards, self._homography)
        picture = self._painted
        if carried or self.hand_at is not self.away:
            picture = picture.copy()
            self._stage.painter.paint(picture, carried, self._homography)
            x, y = self.hand_at
            cover = self._hand.draw(picture, self._homography, x, y, self._hand_angle)
            if speed > _BLURRED_SPEED:
                _blur_around(picture, cover)
        return self._stage.light.shoot(picture, self._rng, self._brightness)


def _blur_around(picture: Picture, cover: Picture) -> None:
    """The hand, and what it carries."""
    moving = cv2.dilate(cover[::4, ::4], np.ones((15, 15), np.uint8))
    left, top, width, height = (4 * side for side in cv2.boundingRect(moving))
    if width:
        area = np.s_[top : top + height, left : left + width]
        cv2.copyTo(cv2.blur(picture[area], (9, 5)), cv2.resize(moving, cover.shape[::-1])[area], picture[area])
