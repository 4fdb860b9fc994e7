"""Jacks, queens and kings: our own, and other people's figures cut out for a deck that we draw."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from cardsight.datasets.artwork import DeckPictures
from cardsight.datasets.paint import Colour, Picture, fill, filled, oval, resized, stamp, stroke
from cardsight.engine.cards import Card

_WIDTH, _HEIGHT = 240, 400
_INK, _GOLD, _SKIN = (52, 38, 34), (70, 186, 238), (196, 218, 248)
_RED, _BLUE, _WHITE = (52, 44, 198), (142, 84, 38), (255, 255, 255)
_HATS = {
    11: [(84, 66), (74, 40), (104, 24), (158, 26), (172, 46), (156, 66)],
    12: [(88, 64), (82, 34), (102, 48), (120, 22), (138, 48), (158, 34), (152, 64)],
    13: [(84, 66), (76, 16), (98, 40), (109, 12), (120, 38), (131, 12), (142, 40), (164, 16), (156, 66)],
}


@dataclass(frozen=True)
class Figures:
    """The courts of a printed deck, without their indices."""

    deck: DeckPictures
    whole: bool = False  # with the arms and robes that reach under the index
    mirrored: bool = False
    darkness: float = 1.0  # a gamma
    bare: bool = False  # with no large suit sign beside the head, so that the index alone tells the suit

    def of(self, card: Card) -> Picture:
        face, index = self.deck.faces[card.number].copy(), self.deck.index
        assert index
        height, width = face.shape[:2]
        x, y = round(min(0.3, 2 * index.x + 0.02) * width), height // 14
        if self.bare:
            for half in (face, face[::-1, ::-1], face[:, ::-1], face[::-1]):
                half[: round(0.3 * height), : round(0.4 * width)] = 255
        if self.whole:
            foot = round((index.suit_y + 0.5 * index.rank_height) * height)
            face[:foot, :x] = face[-foot:, -x:] = 255
            if index.four_corners:
                face[:foot, -x:] = face[-foot:, :x] = 255
            x, y = x // 2, y // 2
        figure = cv2.LUT(face[y:-y, x:-x], (255 * np.linspace(0, 1, 256) ** self.darkness).astype(np.uint8))
        return cv2.flip(figure, 1) if self.mirrored else figure


def court_picture(rank: int, red: bool, pip: Picture, ink: Colour) -> Picture:
    """A double-headed figure on white, with its suit beside each head."""
    robe, trim = (_RED, _BLUE) if red else (_BLUE, _RED)
    half = filled(_WIDTH, _HEIGHT // 2, _WHITE)

    def shape(points: Picture | list[tuple[int, int]], colour: Colour) -> None:
        fill(half, points, colour)
        stroke(half, np.concatenate([points, points[:1]]), _INK, 2)

    shape(oval(120, 96 if rank == 12 else 88, 44, 50 if rank == 12 else 36), _GOLD if red else (110, 120, 140))
    shape([(8, 204), (22, 150), (86, 124), (154, 124), (218, 150), (232, 204)], robe)
    shape([(86, 124), (154, 124), (138, 204), (102, 204)], trim)
    for side in (-1, 1):
        shape([(120 + side * x, y) for x, y in ((34, 124), (54, 131), (36, 204), (18, 204))], _GOLD)
        for x, y in ((72, 160), (90, 184), (62, 188)):
            fill(half, oval(120 + side * x, y, 6, 6), _WHITE)
    shape(oval(120, 90, 30, 38), _SKIN)
    if rank == 13:
        shape([(92, 102), (108, 110), (132, 110), (148, 102), (140, 134), (120, 150), (100, 134)], (236, 236, 236))
    shape(_HATS[rank], trim if rank == 11 else _GOLD)
    for x in (108, 132):
        fill(half, oval(x, 85, 3, 3), _INK)
        stroke(half, [(x - 6, 77), (x + 6, 77)], _INK, 2)
    stroke(half, [(120, 86), (117, 101), (122, 101)], _INK, 2)
    stroke(half, [(111, 113), (120, 116), (129, 113)], _RED, 3)
    for y in (164, 186):
        shape([(120, y - 8), (127, y), (120, y + 8), (113, y)], _GOLD)
    stroke(half, [(204, 156), (204, 48)], _INK, 5)
    shape([(204, 18), (216, 44), (204, 62), (192, 44)] if rank != 12 else oval(204, 44, 14, 14), _GOLD)
    stamp(half, resized(pip, 56 * pip.shape[1] / pip.shape[0], 56), 38, 42, ink)
    return np.concatenate([half, half[::-1, ::-1]])
