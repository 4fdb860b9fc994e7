"""Names the face-up cards together, since a deck has one alphabet and each card once."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cardsight.engine.cards import DECK
from cardsight.engine.layout import Face, Unread
from cardsight.engine.lettering import ALPHABETS, LETTERS
from cardsight.vision.patches import Array
from cardsight.vision.pieces import Piece
from cardsight.vision.reader import Glyphs

FITS = np.array([[card.fits_on(parent) for parent in DECK] for card in DECK], float)
_ALPHABETS = np.array([[LETTERS.index(letter) for letter in alphabet] for alphabet in ALPHABETS.values()])
_ALPHABET_PRIOR = np.array([0 if name == "english" else -3 for name in ALPHABETS])
_SLIP = 5e-4  # no index is trusted beyond this, since the reader has never met this deck
_NAMED = 0.55


@dataclass(frozen=True, slots=True)
class Name:
    face: Face
    confidence: float


def likelihoods(pieces: Sequence[Piece], glyphs: Glyphs) -> tuple[Array, Array]:
    """For each piece, how well it reads as each of the 52 cards, and as none of them."""
    shares = np.zeros((len(pieces), len(glyphs.real)))
    for row, piece in zip(shares, pieces, strict=True):
        # A card's indices are printed alike, so their errors are not independent.
        row[list(piece.indices)] = max(1, len(piece.indices)) ** -0.4
    real = glyphs.real[:, None]
    letters = _normalised(shares @ np.log(real * glyphs.letters + (1 - real) / len(LETTERS) + _SLIP))
    suits = _normalised(shares @ np.log(real * glyphs.suits + (1 - real) / 4 + _SLIP))
    in_alphabet = letters[:, _ALPHABETS]
    fit = np.log(in_alphabet.sum(2) + 1e-3).sum(0) + _ALPHABET_PRIOR
    # Alphabets that fit about as well all get a say: a lone V may be a jack or a queen.
    ranks = np.einsum("pak,a->pk", in_alphabet, _normalised(fit[None])[0])
    cards = (suits[:, :, None] * ranks[:, None]).reshape(len(pieces), 52)
    return cards, 2e-3 + 0.3 * (1 - ranks.sum(1))


def settle(cards: Array, nothing: Array) -> list[Name]:
    """Share out the deck by belief propagation, as Williams and Lau do for matching tracks to measurements."""
    free = np.ones_like(cards)
    for _ in range(25):
        wanted = cards * free
        claims = cards / (nothing[:, None] + (wanted.sum(1, keepdims=True) - wanted).clip(0))
        before, free = free, 1 / (1 + (claims.sum(0) - claims).clip(0))
        if np.abs(free / before - 1).max() < 0.005:
            break
    chances = cards * free
    chances /= chances.sum(1, keepdims=True) + nothing[:, None]
    return [_name(row) for row in chances]


def _name(chances: Array) -> Name:
    best = int(chances.argmax())
    if chances[best] >= _NAMED:
        return Name(DECK[best], float(chances[best]))
    ranks = chances.reshape(4, 13).sum(0)
    return Name(Unread(int(ranks.argmax()) + 1 if ranks.max() > 0.8 else None), float(chances[best]))


def _normalised(logs: Array) -> Array:
    odds = np.exp(logs - logs.max(1, keepdims=True))
    return np.asarray(odds / odds.sum(1, keepdims=True))
