"""Decks as pictures: our own, a random invention, or somebody's artwork."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from cardsight.datasets.artwork import Artwork, DeckPictures, IndexPlace
from cardsight.datasets.backs import house_back, random_back
from cardsight.datasets.courts import Figures, court_picture
from cardsight.datasets.glyphs import Pen, rank_mask
from cardsight.datasets.paint import Colour, Picture, Rng, any_colour, filled, log_uniform, pick, resized, stamp
from cardsight.datasets.suits import recut, suit_masks
from cardsight.engine.cards import Card
from cardsight.engine.lettering import ALPHABETS

# Where pips lie in the upper half and on the middle line: x from -1 to 1, y from -1 (the end) to 0.
_SIDES = ((-1, -1), (1, -1))
_PIPS: dict[int, tuple[tuple[float, float], ...]] = {
    2: ((0, -1),),
    3: ((0, -1), (0, 0)),
    4: _SIDES,
    5: (*_SIDES, (0, 0)),
    6: (*_SIDES, (-1, 0), (1, 0)),
    7: (*_SIDES, (-1, 0), (1, 0)),
    8: (*_SIDES, (-1, 0), (1, 0), (0, -0.5)),
    9: (*_SIDES, (-1, -1 / 3), (1, -1 / 3), (0, 0)),
    10: (*_SIDES, (-1, -1 / 3), (1, -1 / 3), (0, -2 / 3)),
}


class Deck(ABC):
    """Opaque, square-cornered BGR pictures of one size."""

    def __init__(self, back: Picture, alphabet: str, index: IndexPlace | None) -> None:
        self.back, self.alphabet, self.index = back, alphabet, index
        self.height, self.width = back.shape[:2]
        self._faces: dict[Card, Picture] = {}

    @property
    def aspect(self) -> float:
        return float(self.width / self.height)

    def face(self, card: Card) -> Picture:
        if card not in self._faces:
            self._faces[card] = self._draw(card)
        return self._faces[card]

    @abstractmethod
    def _draw(self, card: Card) -> Picture: ...

    @cached_property
    def joker(self) -> Picture:
        """A face with no index."""
        face = filled(self.width, self.height, (245, 245, 245))
        inner = np.s_[self.height // 5 : -self.height // 5, self.width // 4 : -self.width // 4]
        face[inner] = self.face(Card.of(11, 2))[inner]
        for row, letter in enumerate("JOKER"):
            at = round(0.04 * self.width), round((0.1 + 0.075 * row) * self.height)
            cv2.putText(
                face, letter, at, cv2.FONT_HERSHEY_SIMPLEX, self.height / 330, (30, 30, 30), 1 + self.height // 150
            )
        face[self.height // 2 :] = face[: (self.height + 1) // 2][::-1, ::-1]
        return face


class PrintedDeck(Deck):
    """Somebody's artwork."""

    def __init__(self, pictures: DeckPictures, height: int) -> None:
        width = height * pictures.back.shape[1] / pictures.back.shape[0]
        super().__init__(resized(pictures.back, width, height), pictures.alphabet, pictures.index)
        self._pictures = pictures

    def _draw(self, card: Card) -> Picture:
        return resized(self._pictures.faces[card.number], self.width, self.height)


@dataclass(frozen=True)
class Design:
    """How a drawn deck looks. Lengths are shares of the card's height."""

    ranks: Pen | dict[str, Picture]
    suits: list[Picture]
    index: IndexPlace
    alphabet: str = "english"
    rank_width: float = 0.1  # the widest that a rank may be
    squeeze: float = 1.0
    bold: int = 0
    suit_height: float = 0.085
    suit_squeeze: float = 0.95
    pip_height: float = 0.165
    ace_height: float = 0.36
    large_aces: bool = False  # all four, and not the spade alone
    pip_reach: tuple[float, float] = (0.135, 0.3)  # from the card's centre to the outermost pips
    court_margin: tuple[float, float] = (0.135, 0.1)
    court_frame: bool = True
    frame_ink: Colour = (120, 84, 60)
    courts: Figures | None = None
    paper: Colour = (250, 252, 253)
    panel: Colour | None = None
    panel_margin: tuple[float, float] = (0.05, 0.05)
    inks: tuple[Colour, ...] = ((34, 30, 28), (44, 36, 204), (44, 36, 204), (34, 30, 28))


class DrawnDeck(Deck):
    def __init__(self, design: Design, back: Picture) -> None:
        super().__init__(back, design.alphabet, design.index)
        self._design = design
        self._signs: dict[tuple[int, float], Picture] = {}

    def _sign(self, suit: int, height: float, squeeze: float = 1) -> Picture:
        if (suit, height) not in self._signs:
            mask, size = self._design.suits[suit], height * self.height
            self._signs[suit, height] = resized(mask, size * squeeze * min(1, mask.shape[1] / mask.shape[0]), size)
        return self._signs[suit, height]

    def _rank(self, rank: int) -> Picture:
        design, letter = self._design, ALPHABETS[self.alphabet][rank - 1]
        mask = rank_mask(letter, design.ranks) if isinstance(design.ranks, Pen) else design.ranks[letter]
        if design.bold:
            mask = cv2.dilate(np.pad(mask, design.bold), np.ones((design.bold + 1, design.bold + 1), np.uint8))
        height = design.index.rank_height * self.height * (1.08 if letter == "Q" else 1)
        widest = design.rank_width * self.height * (1.2 if len(letter) > 1 else 1)
        return resized(mask, min(widest, height * design.squeeze * mask.shape[1] / mask.shape[0]), height)

    def _draw(self, card: Card) -> Picture:
        design, width, height = self._design, self.width, self.height
        face, ink = filled(width, height, design.paper), design.inks[card.suit]
        if design.panel:
            left, top = (round(margin * height) for margin in design.panel_margin)
            face[top:-top, left:-left] = design.panel
            if design.court_frame:
                cv2.rectangle(face, (left, top), (width - left - 1, height - top - 1), (120, 130, 140))
        if card.rank > 10:
            self._court(face, card)
        elif card.rank == 1:
            size = design.ace_height if card.suit == 3 or design.large_aces else design.pip_height
            stamp(face, self._sign(card.suit, size), width / 2, height / 2, ink)
        else:
            pip, (across, down) = self._sign(card.suit, design.pip_height), np.multiply(design.pip_reach, height)
            for x, y in _PIPS[card.rank]:
                stamp(face, pip, width / 2 + x * across, height / 2 + y * down, ink)
                if y:
                    stamp(face, pip[::-1], width / 2 + x * across, height / 2 - y * down, ink)
            if card.rank == 7:
                stamp(face, pip, width / 2, height / 2 - down / 2, ink)
        index = design.index
        rank, suit = self._rank(card.rank), self._sign(card.suit, design.suit_height, design.suit_squeeze)
        for x in (index.x, 1 - index.x)[: 1 + index.four_corners]:
            for mask, y in ((rank, index.rank_y), (suit, index.suit_y)):
                stamp(face, mask, x * width, y * height, ink)
                stamp(face, mask[::-1, ::-1], (1 - x) * width, (1 - y) * height, ink)
        return face

    def _court(self, face: Picture, card: Card) -> None:
        design = self._design
        left, top = (round(margin * self.height) for margin in design.court_margin)
        if design.courts:
            figure = design.courts.of(card)
        else:
            figure = court_picture(card.rank, card.red, design.suits[card.suit], design.inks[card.suit])
        area = face[top:-top, left:-left]
        area[:] = cv2.multiply(area, resized(figure, area.shape[1], area.shape[0]), scale=1 / 255)
        if design.court_frame:
            corner = self.width - left - 1, self.height - top - 1
            cv2.rectangle(face, (left, top), corner, design.frame_ink, max(1, self.height // 250))
        if design.courts and design.courts.whole:
            index = design.index
            x = round(index.x * self.width + max(0.55 * design.rank_width, 0.45 * design.suit_height) * self.height)
            y = round((index.suit_y + design.suit_height / 2) * self.height)
            for half in (face, face[::-1, ::-1], face[:, ::-1], face[::-1])[: 4 if index.four_corners else 2]:
                half[:y, :x] = design.paper


def house_deck(height: int = 420) -> Deck:
    """Cardsight's own deck, which needs no artwork."""
    design = Design(Pen(), suit_masks(), IndexPlace(0.105, 0.095, 0.215, 0.12, four_corners=False))
    return DrawnDeck(design, house_back(round(height * 0.714), height))


def random_design(rng: Rng, art: Artwork, aspect: float) -> Design:
    jumbo = rng.random() < 0.2
    rank_height = rng.uniform(0.14, 0.22) if jumbo else rng.uniform(0.065, 0.16)
    suit_height = rank_height * rng.uniform(0.4, 1.05)
    rank_width = rank_height * log_uniform(rng, 0.34, 1.05)
    suit_height = min(suit_height, 1.4 * rank_width)
    x = max(rank_width * 0.6, suit_height * 0.45) + rng.uniform(0.002, 0.038)
    rank_y = rank_height / 2 + rng.uniform(0.01, 0.06)
    suit_y = rank_y + (rank_height + suit_height) / 2 + rank_height * rng.uniform(0.05, 0.3)
    clear = x + max(rank_width, suit_height * 0.9) / 2  # the index's inner edge
    pip_height = rng.uniform(0.08, 0.12) if jumbo else rng.uniform(0.11, 0.2)
    across = max(pip_height * 0.55, aspect / 2 - clear - pip_height * rng.uniform(0.35, 0.65))
    alphabet = "english" if rng.random() < 0.7 else pick(rng, [*ALPHABETS, "german"])
    fonts = [font for font in art.fonts if all(letter in font for letter in ALPHABETS[alphabet])]
    use_font = bool(fonts) and (alphabet != "english" or rng.random() < 0.65)
    black, red = any_colour(rng, 10, 55), (rng.uniform(15, 80), rng.uniform(15, 75), rng.uniform(165, 245))
    if rng.random() < 0.15:  # faded or cheap ink
        black, red = any_colour(rng, 55, 100), (rng.uniform(50, 130), rng.uniform(70, 130), rng.uniform(225, 255))
    inks: tuple[Colour, ...] = (black, red, red, black)
    if rng.random() < 0.05:
        inks = ((50, rng.uniform(110, 160), 25), pick(rng, ((200, 80, 25), (20, 140, 240))), red, black)
    court_margin = (
        min(clear + rng.uniform(-0.012, 0.015), 0.36 * aspect),
        rng.uniform(0.03, 0.22 if jumbo else 0.11),
    )
    courts = None
    if art.decks and rng.random() < 0.92:
        whole, mirrored, bare = (rng.random(3) < (0.35, 0.3, 0.25)).tolist()
        courts = Figures(pick(rng, art.decks), whole, mirrored, log_uniform(rng, 0.7, 3), bare)
    figure_margin = (rng.uniform(0.01, 0.06), rng.uniform(0.01, 0.06)) if courts and courts.whole else court_margin
    return Design(
        ranks=pick(rng, fonts) if use_font else Pen.random(rng),
        suits=recut(rng, pick(rng, art.suits)) if art.suits and rng.random() < 0.5 else suit_masks(rng),
        index=IndexPlace(x / aspect, rank_y, suit_y, rank_height, rng.random() < (0.25 if jumbo else 0.55)),
        alphabet=alphabet if use_font else "english",
        rank_width=rank_width,
        squeeze=rng.uniform(0.55, 1.15) if use_font else 1,
        bold=pick(rng, (0, 0, 0, 2, 4)) if use_font else 0,
        suit_height=suit_height,
        suit_squeeze=rng.uniform(0.75, 1.05),
        pip_height=pip_height,
        ace_height=rng.uniform(0.15, 0.5),
        large_aces=rng.random() < 0.3,
        pip_reach=(across, rng.uniform(0.17, 0.26) if jumbo else rng.uniform(0.27, 0.42 - pip_height * 0.3)),
        court_margin=figure_margin,
        court_frame=rng.random() < 0.6,
        frame_ink=pick(rng, ((120, 84, 60), black)),
        courts=courts,
        paper=(rng.uniform(205, 250), rng.uniform(238, 250), 250) if rng.random() < 0.3 else (250, 250, 250),
        panel=(rng.uniform(120, 225), rng.uniform(215, 240), 245) if rng.random() < (0.5 if jumbo else 0.13) else None,
        panel_margin=court_margin if jumbo or rng.random() < 0.25 else (inset := rng.uniform(0.015, 0.05), inset),
        inks=inks,
    )


def random_deck(rng: Rng, art: Artwork, height: int) -> Deck:
    """A new deck each time: mostly a drawn one, and sometimes somebody's artwork with any back."""
    aspect = rng.uniform(0.62, 0.73) if rng.random() < 0.85 else rng.uniform(0.54, 0.8)
    width = round(height * aspect)
    if art.decks and rng.random() < 0.22:
        pictures = pick(rng, art.decks)
        return PrintedDeck(replace(pictures, back=random_back(rng, art, width, height, (250, 250, 250))), height)
    design = random_design(rng, art, aspect)
    return DrawnDeck(design, random_back(rng, art, width, height, design.paper))
