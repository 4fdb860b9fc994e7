"""Finds the table's plane from the cards alone: they are rectangles of one size.

Table points are complex numbers, x + iy, in card heights. The cards' long sides run along y.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from cardsight.vision.locator import CENTRE, LEFT, RIGHT
from cardsight.vision.patches import Array

_USUAL_ASPECT = 0.68


@dataclass(frozen=True, eq=False)
class Plane:
    matrix: Array  # a homography from the picture to the table
    aspect: float  # a card's width

    @cached_property
    def _inverse(self) -> Array:
        return np.linalg.inv(self.matrix)

    def to_table(self, pixels: Array) -> Array:
        return _project(self.matrix, pixels)

    def to_picture(self, points: Array | complex) -> Array:
        table = np.asarray(points, complex)[..., None].view(float)
        return _project(self._inverse, table)[..., None].view(float)

    def tilt(self, point: complex) -> float:
        """How far from overhead a point of the table is seen, in degrees."""
        origin, *axes = self.to_picture(point + np.array([0, 0.1, 0.1j]))
        long, short = np.linalg.svd(np.array(axes) - origin, compute_uv=False)
        return float(np.degrees(np.arccos(short / long)))


def _project(matrix: Array, points: Array) -> Array:
    """From (x, y) pairs to complex numbers."""
    seen = cv2.perspectiveTransform(points.reshape(1, -1, 2).astype(float), matrix)
    return seen.view(complex).reshape(points.shape[:-1])


def fit_plane(points: Array, weights: Array, mirrored: bool) -> Plane:
    """`points` are the locator's, for at least one mark."""
    frames = points[:, [LEFT, RIGHT, CENTRE]]
    middle = frames[:, 2].mean(0)
    size = 2 * float(np.median(np.linalg.norm(frames[:, 2] - frames[:, :2].mean(1), axis=1))) + 1e-6
    frames = (frames - middle) / size

    def homography(terms: Array) -> Array:
        return np.array([[np.exp(terms[0]), terms[1], 0], [0, np.exp(terms[2]), 0], [terms[3], terms[4], 1]])

    def sides(terms: Array) -> tuple[Array, Array]:
        """`terms` may hold several trials, a row each, and then so does the result."""
        points = np.array([_project(homography(trial), frames) for trial in np.atleast_2d(terms)])
        left, right, centre = np.moveaxis(points.reshape(*terms.shape[:-1], -1, 3), -1, 0)
        return (right - left) / (_USUAL_ASPECT + terms[..., 5:]), 2 * centre - left - right

    def errors(trials: Array, aligned: Array) -> Array:
        """Cards are rectangles of one size, and most of them are parallel."""
        across, along = sides(trials)
        askew = np.angle(along**2 * np.conj((along**2) @ aligned)[:, None]) / 2
        return np.hstack([np.abs(across) - 1, np.abs(along) - 1, (across * along.conj()).real, askew])

    def aligned_with_most(terms: Array) -> Array:
        doubled = np.exp(2j * np.angle(sides(terms)[1]))
        usual = doubled[np.argmax(((doubled[:, None] * doubled.conj()).real > 0.85) @ weights)]
        return np.asarray(weights * ((doubled * usual.conj()).real > 0.6))

    # Gauss-Newton, discounting outliers. Weak priors hold the terms that a few cards cannot settle.
    terms, prior = np.zeros(6), np.diag([0.01, 0.01, 0.01, 1.5, 1.5, 10])
    for tolerance in (1, 0.3, 0.1, 0.07):
        trials = errors(terms + 1e-5 * np.eye(7, 6, -1), aligned := aligned_with_most(terms))
        error, slopes = trials[0], (trials[1:] - trials[0]).T / 1e-5
        weighted = slopes.T * (np.append(np.tile(weights, 3), aligned) / (1 + (error / tolerance) ** 2))
        terms -= np.linalg.solve(weighted @ slopes + prior, weighted @ error + prior @ terms).clip(-0.5, 0.5)

    turn = np.pi / 2 - np.angle(sides(terms)[1] ** 2 @ aligned) / 2
    turn += np.pi * (np.cos(turn) < 0)  # y grows towards the foot of the picture
    upright = np.array([[np.cos(turn), -np.sin(turn), 0], [np.sin(turn), np.cos(turn), 0], [0, 0, 1]])
    centring = np.array([[1, 0, -middle[0]], [0, 1, -middle[1]], [0, 0, size]])
    matrix = np.diag([-1 if mirrored else 1, 1, 1]) @ upright @ homography(terms) @ centring
    return Plane(matrix, _USUAL_ASPECT + float(terms[5]))
