"""Other people's artwork, as `datasets.gather` stores it. Only training and benchmarks need it.

FOLDER/{train,test}/decks/NAME/{AC,...,KS,back}.png and deck.json
FOLDER/train/fonts/NAME/{0,...}.png, one for each of LETTERS
FOLDER/train/suits/NAME/{0,1,2,3}.png
FOLDER/{train,test}/surfaces/NAME.jpg
"""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from PIL import Image

from cardsight.datasets.paint import Picture
from cardsight.engine.cards import DECK
from cardsight.engine.errors import CardsightError
from cardsight.engine.lettering import LETTERS


@dataclass(frozen=True)
class IndexPlace:
    """Where the index of a card's upper left corner lies. x is a share of the card's width, the rest of its height."""

    x: float
    rank_y: float
    suit_y: float
    rank_height: float
    four_corners: bool


@dataclass(frozen=True)
class DeckPictures:
    name: str
    faces: dict[int, Picture]  # by card number
    back: Picture
    alphabet: str
    index: IndexPlace | None  # None where it has not been measured, so the deck cannot be trained on


@dataclass(frozen=True)
class Artwork:
    decks: list[DeckPictures] = field(default_factory=list)
    fonts: list[dict[str, Picture]] = field(default_factory=list)
    suits: list[list[Picture]] = field(default_factory=list)
    surfaces: list[Picture] = field(default_factory=list)

    @staticmethod
    def load(folder: Path) -> Artwork:
        """Load the `train` or the `test` half."""
        if not (folder / "decks").is_dir():
            raise CardsightError(f"{folder} holds no artwork; gather it with: python -m cardsight.datasets.gather")
        return Artwork(
            [load_deck(deck) for deck in sorted(folder.glob("decks/*"))],
            [
                {letter: _mask(path) for n, letter in enumerate(LETTERS) if (path := font / f"{n}.png").exists()}
                for font in sorted(folder.glob("fonts/*"))
            ],
            [[_mask(suits / f"{suit}.png") for suit in range(4)] for suits in sorted(folder.glob("suits/*"))],
            [_picture(path) for path in sorted(folder.glob("surfaces/*"))],
        )


def load_deck(folder: Path) -> DeckPictures:
    facts = json.loads((folder / "deck.json").read_text())
    faces = {card.number: _picture(folder / f"{card}.png") for card in DECK}
    index = IndexPlace(**facts["index"]) if facts["index"] else None
    return DeckPictures(folder.name, faces, _picture(folder / "back.png"), facts["alphabet"], index)


def _picture(path: Path) -> Picture:
    return np.asarray(Image.open(path).convert("RGB"))[..., ::-1].copy()


def _mask(path: Path) -> Picture:
    return np.array(Image.open(path))
