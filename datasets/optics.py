"""The camera and the light."""

from __future__ import annotations

import cv2
import numpy as np

from cardsight.datasets.paint import Picture, Points, Rng, clouds, fill, log_uniform, mapped, turning


def view(centre: Points, tilt: float, heading: float, roll: float, distance: float) -> Points:
    """A homography from the table to a picture whose origin shows `centre` at one unit to a card's height.

    The camera leans `tilt` degrees from overhead, standing `heading` degrees round the table from the player.
    """
    shift, stand, turn = np.eye(3), np.eye(3), np.eye(3)
    shift[:2, 2] = -np.asarray(centre)
    stand[:2, :2], turn[:2, :2] = turning(heading).T, turning(roll).T
    lean = np.array([[1, 0, 0], [0, np.cos(np.radians(tilt)), 0], [0, -np.sin(np.radians(tilt)) / distance, 1]])
    return np.asarray(turn @ lean @ stand @ shift)


def zoomed(homography: Points, scale: float, x: float, y: float) -> Points:
    """Scale a view, then put its origin at a pixel."""
    return np.asarray(np.array([[scale, 0, x], [0, scale, y], [0, 0, 1]]) @ homography)


def framing(homography: Points, points: Points, width: int, height: int, margin: float) -> Points:
    """Zoom a view until the table's points fill all of the picture but a margin."""
    seen = mapped(points, homography)
    low, high = seen.min(0), seen.max(0)
    scale = float(min((width, height) / (high - low))) * (1 - margin)
    return zoomed(homography, scale, *(np.array([width, height]) - scale * (low + high)) / 2)


class Light:
    """One room and one camera. `harshness` runs from 0 (a studio) to 1 (the worst that training sees)."""

    def __init__(self, rng: Rng, width: int, height: int, harshness: float = 1.0) -> None:
        def chance(share: float) -> bool:
            return bool(rng.random() < share * harshness)

        shade = np.exp(clouds(rng, 64, 64, 3, 3) * np.float32(rng.uniform(0, 0.25) * harshness))
        if chance(0.35):
            shadow = np.zeros((64, 64), np.uint8)
            fill(shadow, rng.uniform(-30, 94, (4, 2)), (255,))
            shade *= 1 - cv2.GaussianBlur(shadow, (0, 0), rng.uniform(0.4, 4)) * np.float32(rng.uniform(0.2, 0.6) / 255)
        cast = np.exp(rng.normal(0, 0.03, 3) + np.array([1, 0, -1]) * rng.normal(0, (0.22 if chance(0.3) else 0.05)))
        exposure = log_uniform(rng, 0.3, 0.8) if chance(0.3) else rng.uniform(0.8, 0.95 + 0.25 * harshness)
        gain = shade[..., None] * (exposure * cast / cast.max() ** 0.7)
        veil = np.full((64, 64), rng.uniform(0, 0.3) if chance(0.25) else 0.0)
        if chance(0.25):
            (x, y), size = rng.uniform(0, 64, 2), rng.uniform(4, 24, 2)
            ys, xs = np.mgrid[:64, :64]
            veil = np.maximum(
                veil, rng.uniform(0.3, 0.75) * np.exp(-(((xs - x) / size[0]) ** 2) - ((ys - y) / size[1]) ** 2)
            )
        self._gain = cv2.resize((gain * (1 - veil[..., None]) * 128).clip(0, 255).astype(np.uint8), (width, height))
        self._veil = cv2.resize((veil[..., None] * 250 * cast / cast.max()).astype(np.uint8), (width, height))
        self._curve = (255 * np.linspace(0, 1, 256) ** np.exp(rng.normal(0, 0.22 * harshness))).astype(np.uint8)
        self._blur = rng.uniform(0.3, 0.6 + 0.3 * harshness) + (rng.uniform(0, 0.6) if chance(0.2) else 0)
        self._shake = _streak(rng.uniform(2, 4.5), rng.uniform(0, 180)) if chance(0.1) else None
        self._sharpen = rng.uniform(0.3, 1.2) if rng.random() < 0.35 else 0
        self._noise = log_uniform(rng, 0.7, 3 + 6 * harshness) * min(1, exposure + 0.3)
        self._grain = rng.standard_normal((height + 16, width + 16, 3), np.float32) * self._noise
        self._grain = np.round(self._grain).astype(np.int8)
        self.quality = int(rng.uniform(92 - 62 * harshness, 96))

    def shoot(self, scene: Picture, rng: Rng, brightness: float = 1.0) -> Picture:
        """What the sensor gives, before compression."""
        picture = cv2.add(cv2.multiply(scene, self._gain, scale=brightness / 128), self._veil)
        picture = cv2.GaussianBlur(picture, (0, 0), self._blur)
        if self._shake is not None:
            picture = cv2.filter2D(picture, -1, self._shake)
        (x, y), (height, width) = rng.integers(16, size=2), scene.shape[:2]
        picture = cv2.add(cv2.LUT(picture, self._curve), self._grain[y : y + height, x : x + width], dtype=cv2.CV_8U)
        if self._sharpen:
            soft = cv2.GaussianBlur(picture, (0, 0), 1.3)
            picture = cv2.addWeighted(picture, 1 + self._sharpen, soft, -self._sharpen, 0)
        return picture

    def photograph(self, scene: Picture, rng: Rng) -> Picture:
        """What a JPEG file would hold."""
        _, saved = cv2.imencode(".jpg", self.shoot(scene, rng), (cv2.IMWRITE_JPEG_QUALITY, self.quality))
        return np.asarray(cv2.imdecode(saved, cv2.IMREAD_COLOR))


def _streak(length: float, degrees: float) -> Picture:
    kernel = np.zeros((7, 7), np.float32)
    for along in np.linspace(-length / 2, length / 2, 12):
        x, y = np.round(3 + np.array([along, 0]) @ turning(degrees)).astype(int)
        kernel[y, x] += 1 / 12
    return kernel
