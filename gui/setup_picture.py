"""A drawing of a good set-up: a phone over the table, and light from the side."""

from __future__ import annotations

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QPolygonF, QTransform
from PySide6.QtWidgets import QWidget

from cardsight.engine.cards import Card
from cardsight.engine.deals import shuffled
from cardsight.engine.position import Position
from cardsight.engine.rules import Rules
from cardsight.gui.art import SMOOTH, card_pixmap
from cardsight.gui.spread import Spread
from cardsight.gui.theme import colours, font

_WIDTH, _HEIGHT = 600, 420  # the drawing's own units


def _polygon(*points: tuple[float, float]) -> QPolygonF:
    return QPolygonF([QPointF(*point) for point in points])


class SetupPicture(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setMinimumSize(400, 280)
        self.setAccessibleName("A phone on a stand, half a metre above the cards, with a lamp to one side")

    def paintEvent(self, event: QPaintEvent) -> None:
        scale, quiet = min(self.width() / _WIDTH, self.height() / _HEIGHT), QColor(colours().quiet)
        view = _polygon((150, 236), (450, 236), (520, 372), (80, 372))
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            painter.translate((self.width() - scale * _WIDTH) / 2, (self.height() - scale * _HEIGHT) / 2)
            painter.scale(scale, scale)
            for colour, shape in (
                (QColor(colours().felt), _polygon((95, 215), (505, 215), (595, 385), (5, 385))),
                (QColor(255, 205, 60, 45), _polygon((528, 122), (556, 140), (470, 372), (250, 290))),
                (QColor(110, 170, 255, 40), _polygon((300, 62), (450, 236), (520, 372), (80, 372), (150, 236))),
                (quiet, _polygon((556, 92), (574, 104), (566, 148), (518, 116))),
            ):
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(colour)
                painter.drawPolygon(shape)
            self._paint_cards(painter, view)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.setPen(QPen(QColor("#bcdcff"), 1.5, Qt.PenStyle.DashLine))
            painter.drawPolygon(view)
            painter.setPen(QPen(quiet, 6, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin))
            painter.drawPolyline(_polygon((92, 250), (124, 250), (108, 250), (108, 50), (262, 50)))
            painter.drawPolyline(_polygon((566, 98), (590, 150), (530, 282), (514, 282), (532, 282)))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours().accent))
            painter.drawRoundedRect(QRectF(255, 42, 90, 16), 6, 6)
            painter.drawEllipse(QPointF(300, 59), 8, 6)
            painter.setPen(QColor(colours().text))
            painter.setFont(font(14))
            for x, y, words in (
                (300, 20, "A phone or a webcam, looking down"),
                (300, 150, "40 to 60 cm"),
                (520, 74, "Light from the side"),
                (300, 403, "Every pile in view, with room for long columns"),
            ):
                painter.drawText(QRectF(x - 250, y - 12, 500, 24), Qt.AlignmentFlag.AlignCenter, words)

    def _paint_cards(self, painter: QPainter, view: QPolygonF) -> None:
        flat, slant = QSizeF(600, 430), QTransform()
        QTransform.quadToQuad(_polygon((-20, -10), (620, -10), (620, 430), (-20, 430)), view, slant)
        painter.save()
        painter.setTransform(slant, combine=True)
        for spot in Spread(Position.deal(shuffled(3)), Rules(), flat).spots[23:]:  # one of the stock's cards will do
            pixmap = card_pixmap(spot.slot if spot.face_up and isinstance(spot.slot, Card) else None, 64, spot.face_up)
            painter.drawPixmap(spot.box, pixmap, QRectF(pixmap.rect()))
        painter.restore()
