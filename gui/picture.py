"""The camera's picture, turned to the player's seat, with the overlay on it."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QWidget

from cardsight.engine.cards import Card
from cardsight.engine.moves import Move
from cardsight.gui import overlay
from cardsight.gui.art import SMOOTH, image_of
from cardsight.gui.headline import Headline
from cardsight.gui.state import State
from cardsight.gui.theme import font
from cardsight.vision.arrow import Arrow, arrow_for
from cardsight.vision.patches import Array
from cardsight.vision.reading import Reading, Viewpoint

_LOOSE_DEGREES = 25  # the picture is left alone while the table is this near to upright, so it does not wobble
_JITTER = 0.15  # of a card's width; an outline that has moved less stays where it is
_BACKDROP = QColor("#0d1013")


class PictureView(QWidget):
    card_clicked = Signal(int, object)  # its pile, and the card

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The camera's picture")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.turn, self.mirrored = 0.0, False
        self.painted = 0  # frames so far
        self._picture: Array | None = None
        self._image: QImage | None = None
        self._layer: QPixmap | None = None
        self._aimed: tuple[Move, Reading] | None = None  # the move on show, and the reading that places its arrow
        self._reading, self._headline, self._names, self._dim = Reading(), Headline(), True, False

    def show_picture(self, picture: Array | None) -> None:
        if picture is None:
            self.turn, self.mirrored, self._reading = 0.0, False, Reading()
        if picture is None or self._picture is None or picture.shape != self._picture.shape:
            self._layer = None
        self._picture, self._image = picture, None
        self.update()

    def show_state(self, state: State, headline: Headline, names: bool) -> None:
        reading, dim = state.reading or Reading(), bool(state.trouble)
        if state.busy:  # a passing hand raises doubts that are not worth a mark
            reading = replace(reading, doubts=())
        if reading.layout and reading.viewpoint:
            self._face(reading.viewpoint)
        self._reading, self._headline = _steadied(reading, self._reading), headline
        # A hand that reaches for the card must not make the arrow jump or vanish.
        move, aimed = headline.move, self._aimed
        if move is None:
            self._aimed = None
        elif not aimed or aimed[0] != move or _ends(self._reading, move) >= _ends(aimed[1], move) + state.busy:
            self._aimed = move, self._reading
        self._names, self._dim, self._layer = names, dim, None
        self.update()

    @property
    def seen(self) -> Reading:
        """The reading, in this widget's coordinates."""
        return Reading() if self._picture is None else _mapped(self._reading, self._matrix(self._picture))

    @property
    def arrow(self) -> Arrow | None:
        if self._aimed is None or self._picture is None:
            return None
        move, reading = self._aimed
        return arrow_for(_mapped(reading, self._matrix(self._picture)), move)

    def _face(self, view: Viewpoint) -> None:
        if view.mirrored != self.mirrored or abs((view.turn - self.turn + 180) % 360 - 180) > _LOOSE_DEGREES:
            square = 90 * round(view.turn / 90)
            self.turn = square if abs(view.turn - square) < _LOOSE_DEGREES else round(view.turn)
            self.mirrored, self._image = view.mirrored, None

    def _matrix(self, picture: Array) -> Array:
        """2 x 3, from the picture's pixels to the widget's."""
        size, room = np.array(picture.shape[1::-1]), np.array([self.width(), self.height()])
        turning = cv2.getRotationMatrix2D((0, 0), -self.turn, 1)[:, :2] * (-1 if self.mirrored else 1, 1)
        linear = turning * (room / (np.abs(turning) @ size)).min()
        return np.column_stack([linear, (room - linear @ size) / 2])

    def _render(self, picture: Array) -> QImage:
        ratio = self.devicePixelRatioF()
        matrix = self._matrix(picture) * ratio
        while np.linalg.norm(matrix[:, 0]) < 0.5:  # interpolation alone would skip pixels
            even = picture[: len(picture) // 2 * 2, : picture.shape[1] // 2 * 2]
            picture, matrix = cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), matrix * (2, 2, 1)
        size = round(self.width() * ratio), round(self.height() * ratio)
        backdrop = _BACKDROP.blue(), _BACKDROP.green(), _BACKDROP.red()
        image = image_of(cv2.warpAffine(picture, matrix, size, borderValue=backdrop))
        image.setDevicePixelRatio(ratio)
        return image

    def _render_overlay(self) -> QPixmap:
        layer = QPixmap(self.size() * self.devicePixelRatioF())
        layer.setDevicePixelRatio(self.devicePixelRatioF())
        layer.fill(QColor(0, 0, 0, 150 if self._dim else 0))
        if not self._dim:
            with QPainter(layer) as painter:
                painter.setRenderHints(SMOOTH)
                seen, headline = self.seen, self._headline
                overlay.draw_marks(painter, seen, self._names)
                if headline.move and (arrow := self.arrow):
                    overlay.draw_move(painter, arrow, headline.move)
                if headline.turn_up is not None and headline.turn_up in seen.places:
                    overlay.draw_turn_up(painter, seen.places[headline.turn_up])
        return layer

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self._picture is None:
                painter.fillRect(self.rect(), _BACKDROP)
                painter.setPen(QColor("#8b96a2"))
                painter.setFont(font(20))
                painter.drawText(QRectF(self.rect()), Qt.AlignmentFlag.AlignCenter, "No picture yet")
                return
            if self._image is None:
                self._image = self._render(self._picture)
                self.painted += 1
            self._layer = self._layer or self._render_overlay()
            painter.drawImage(QPointF(), self._image)
            painter.drawPixmap(QPointF(), self._layer)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._image = self._layer = None

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        found = overlay.detection_at(self.seen, np.array([event.position().x(), event.position().y()]))
        if found and isinstance(found.face, Card) and found.pile is not None:
            self.card_clicked.emit(found.pile, found.face)


def _ends(reading: Reading, move: Move) -> int:
    return sum(outline is not None for outline in reading.arrow(move))


def _mapped(reading: Reading, matrix: Array) -> Reading:
    def moved(points: Array) -> Array:
        result: Array = points @ matrix[:, :2].T + matrix[:, 2]
        return result

    detections = (replace(d, outline=moved(d.outline), showing=moved(d.showing)) for d in reading.detections)
    places = {pile: moved(outline) for pile, outline in reading.places.items()}
    doubts = tuple(replace(doubt, point=moved(doubt.point)) for doubt in reading.doubts if doubt.point is not None)
    return replace(reading, detections=tuple(detections), places=places, doubts=doubts)


def _steadied(new: Reading, old: Reading) -> Reading:
    """Each reading puts a still card a pixel or two elsewhere, which would make the overlay shiver."""

    def held(now: Array, before: Array | None) -> Array:
        if before is None:
            return now
        shifts = np.linalg.norm(now[:, None] - before, axis=2).min(axis=1)  # a card may be read from either end
        return before if shifts.max() < _JITTER * np.linalg.norm(now[1] - now[0]) else now

    was = {found.face: found for found in old.detections}
    detections = (
        replace(d, outline=held(d.outline, was[d.face].outline), showing=held(d.showing, was[d.face].showing))
        if d.face in was
        else d
        for d in new.detections
    )
    places = {pile: held(outline, old.places.get(pile)) for pile, outline in new.places.items()}
    return replace(new, detections=tuple(detections), places=places)
