"""Sorts faint signs of face-up cards into cards and phantoms: pips, court figures and print that pass for an index."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from cardsight.vision.naming import FITS, likelihoods
from cardsight.vision.pieces import Piece
from cardsight.vision.piles import offsets
from cardsight.vision.reader import Glyphs

_FIRM = 1.15  # more than any one mark can give
_FIRM_UNREAD = 1.6


def believable_faces(pieces: Sequence[Piece], glyphs: Glyphs, aspect: float) -> list[Piece]:
    """A faint card counts if it reads well and no back lies there, or if it fills its place in a run."""
    faces = [piece for piece in pieces if piece.face_up and piece.indices]
    if not faces:
        return []
    backs = [piece for piece in pieces if not piece.face_up and piece.strength > 0.7]
    cards, _ = likelihoods(faces, glyphs)
    fit = cards @ FITS @ cards.T  # the chance that the row's card fits on the column's
    strength, whole = np.array([(face.strength, face.whole) for face in faces]).T
    legible = cards.reshape(-1, 4, 13).sum(1).max(1) > 0.9
    firm, apart = strength > np.where(legible | (whole > 0), _FIRM, _FIRM_UNREAD), offsets(faces, faces)
    inward = np.array([face.inward for face in faces])
    parallel = (inward[:, None] * inward.conj()).real > np.where(whole, -2, 0.9)
    # The middle of a card that shows both its ends is not covered, so an end found there is part of its picture.
    end = apart - 0.5 * inward / inward[:, None]
    inside = (whole * firm)[:, None].astype(bool) & (np.abs(end.real) < 0.44) & (np.abs(end.imag) < 0.55 * aspect)

    def believable(row: int) -> bool:
        in_lane = np.flatnonzero(firm & parallel[row] & (np.abs(apart[row].imag) < 0.3) & (np.abs(apart[row]) < 0.7))
        along = apart[row, in_lane].real
        before = in_lane[along < 0][np.argsort(-along[along < 0])[:1]]
        after = in_lane[along >= 0][np.argsort(along[along >= 0])[:1]]
        if inside[:, row].any() or (np.abs(apart[row, in_lane]) < 0.07).any() or fit[np.ix_(after, before)].sum() > 0.5:
            return False
        if fit[row, before].sum() + fit[after, row].sum() > 0.5:
            return True
        if any(abs(back.centre - faces[row].centre) < 0.12 for back in backs):
            return False
        return bool(strength[row] > (0.6 if legible[row] and in_lane.size else 0.85 if legible[row] else 1))

    return [face for row, face in enumerate(faces) if firm[row] or believable(row)]
