"""What is drawn over cards, real or drawn. Shapes and words carry the meaning, and colour only repeats it."""

from __future__ import annotations

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPainterPath, QPen, QPolygonF

from cardsight.engine.cards import Card
from cardsight.engine.moves import DRAW, WASTE, Move
from cardsight.engine.position import COLUMNS
from cardsight.gui.art import ink
from cardsight.gui.theme import font
from cardsight.vision.arrow import Arrow
from cardsight.vision.patches import Array
from cardsight.vision.reading import Detection, Reading

GOLD, _SHADE, _DOUBT, _WHITE = QColor("#ffd21f"), QColor(15, 18, 22, 215), QColor("#ff9130"), QColor("#ffffff")


def _path(points: Array, closed: bool = True) -> QPainterPath:
    path = QPainterPath()
    path.addPolygon(QPolygonF([QPointF(x, y) for x, y in points.tolist()]))
    if closed:
        path.closeSubpath()
    return path


def _pen(colour: QColor, width: float) -> QPen:
    return QPen(colour, width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)


def _side(outline: Array) -> float:
    return float(np.linalg.norm(outline[1] - outline[0]))


def ring(painter: QPainter, outline: Array, colour: QColor = GOLD, dashed: bool = False) -> None:
    """On a dark edge, so that it shows on any table."""
    path, width = _path(outline), max(2.0, 0.05 * _side(outline))
    painter.strokePath(path, _pen(_SHADE, width + 2.5))
    pen = _pen(colour, width)
    if dashed:
        pen.setDashPattern([1.5, 2.2])
    painter.strokePath(path, pen)


def tag(
    painter: QPainter, centre: Array, text: str, size: float, fill: QColor = GOLD, letters: QColor = _SHADE
) -> None:
    lettering = font(size, bold=True)
    box = QRectF(0, 0, max(1.4 * size, QFontMetricsF(lettering).horizontalAdvance(text) + 0.7 * size), 1.4 * size)
    box.moveCenter(QPointF(*centre.tolist()))
    painter.setPen(QPen(_SHADE, 1))
    painter.setBrush(fill)
    painter.drawRoundedRect(box, 0.4 * size, 0.4 * size)
    painter.setPen(letters)
    painter.setFont(lettering)
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


def _prompt(painter: QPainter, outline: Array, text: str) -> None:
    below = np.array([outline[:, 0].mean(), outline[:, 1].max()])
    tag(painter, below, text, max(11, 0.24 * _side(outline)))


def draw_move(painter: QPainter, arrow: Arrow, move: Move) -> None:
    """A solid ring for what to pick up, a dashed one for where it goes."""
    for outline, dashed in ((arrow.target, True), (arrow.source, False)):
        if outline is not None:
            ring(painter, outline, dashed=dashed)
    if len(arrow.shaft):
        shaft, head = _path(arrow.shaft, closed=False), _path(arrow.head)
        for colour, edge in ((_SHADE, 4), (GOLD, 0.5)):
            painter.strokePath(shaft, _pen(colour, arrow.width + edge))
            painter.strokePath(head, _pen(colour, edge))
        painter.fillPath(head, GOLD)
    at = arrow.target if arrow.source is None else arrow.source
    if move.card is None and at is not None:
        _prompt(painter, at, "Draw" if move == DRAW else "Turn over")


def draw_turn_up(painter: QPainter, outline: Array) -> None:
    ring(painter, outline)
    _prompt(painter, outline, "Turn up")


def detection_at(reading: Reading, point: Array) -> Detection | None:
    at = QPointF(*point.tolist())
    return next((found for found in reading.detections if _path(found.showing).contains(at)), None)


def draw_marks(painter: QPainter, reading: Reading, names: bool) -> None:
    """The columns' numbers, the doubtful cards and, with `names`, what each card was read as."""
    for pile, outline in reading.places.items():
        if pile < COLUMNS:
            size = max(10, 0.2 * _side(outline))
            at = np.array([outline[:, 0].mean(), outline[:, 1].max() + 1.7 * size])
            tag(painter, at, str(pile + 1), size, _SHADE, _WHITE)
    doubted = []
    for point in (doubt.point for doubt in reading.doubts if doubt.point is not None):
        if found := detection_at(reading, point):
            doubted.append(found)
        else:
            tag(painter, point, "?", 14, _DOUBT)
    for found in reading.detections:
        card, size = found.face, max(9, 0.16 * _side(found.outline))
        # Clear of the corner that was read, so that the player can compare the two.
        head = found.outline[np.argsort(found.outline[:, 1])[:2]]
        at = head.mean(axis=0) + np.array([0.14 * _side(found.outline), size])
        if not isinstance(card, Card) or found in doubted:
            ring(painter, found.showing, _DOUBT, dashed=True)
            tag(painter, at, f"{card.symbol} ?" if isinstance(card, Card) else "?", size, _DOUBT)
        elif names and (found.pile != WASTE or (reading.layout and card in reading.layout.waste[-1:])):
            tag(painter, at, card.symbol, size, _WHITE, ink(card))
