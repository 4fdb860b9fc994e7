"""The drawn cards and the icon. Rank and suit share the top strip, so that a tight fan shows both."""

from __future__ import annotations

from functools import cache, lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QIcon, QImage, QPainter, QPainterPath, QPen, QPixmap

from cardsight.datasets.backs import house_back
from cardsight.datasets.courts import court_picture
from cardsight.datasets.suits import suit_masks
from cardsight.engine.cards import DECK, SUIT_SYMBOLS, Card
from cardsight.gui.theme import LIGHT, font
from cardsight.vision.patches import Array

ASPECT = 0.714
STRIP = 0.29  # of the height
_PAPER, _RED, _BLACK = QColor("#ffffff"), QColor("#c8202c"), QColor("#1c1e22")
SMOOTH = QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform


def image_of(picture: Array) -> QImage:
    """From BGR or BGRA. The result owns its pixels."""
    pixels = np.ascontiguousarray(picture)
    kind = QImage.Format.Format_BGR888 if pixels.shape[2] == 3 else QImage.Format.Format_ARGB32
    return QImage(pixels.data, pixels.shape[1], pixels.shape[0], pixels.strides[0], kind).copy()


def ink(card: Card) -> QColor:
    return _RED if card.red else _BLACK


def _bgr(colour: QColor) -> tuple[int, int, int]:
    return colour.blue(), colour.green(), colour.red()


_masks = cache(suit_masks)


@cache
def _suit(suit: int, rgba: int) -> QImage:
    mask = _masks()[suit]
    return image_of(np.dstack([np.full((*mask.shape, 3), _bgr(QColor.fromRgba(rgba)), np.uint8), mask]))


@cache
def _figure(card: Card | None) -> QImage:
    if card is None:
        return image_of(house_back(300, 420)[12:-12, 12:-12])  # a thin border, or a tight fan would show only that
    whole = court_picture(card.rank, card.red, _masks()[card.suit], _bgr(ink(card)))
    return image_of(whole[: len(whole) // 2])


def load_art() -> None:
    """Draw the figures now, and have Qt find the fonts, so that no later frame waits for them."""
    for card in DECK:
        card_pixmap(card, 64)
    QFontMetrics(font(12, bold=True)).horizontalAdvance(SUIT_SYMBOLS + "→✓■↻")


def _fit(painter: QPainter, image: QImage, box: QRectF) -> None:
    """QPainter's own scaling is ragged when it shrinks by more than half."""
    ratio = painter.device().devicePixelRatioF()
    small = image.scaled(
        (box.size() * ratio).toSize(), Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
    )
    small.setDevicePixelRatio(ratio)
    painter.drawImage(box.center() - QPointF(small.width(), small.height()) / (2 * ratio), small)


def draw_suit(painter: QPainter, suit: int, colour: QColor, box: QRectF) -> None:
    _fit(painter, _suit(suit, colour.rgba()), box)


@lru_cache(maxsize=256)
def card_pixmap(card: Card | None, height: int, face_up: bool = True) -> QPixmap:
    """`height` is in device pixels. A face-up card of None has not been seen."""
    width = round(height * ASPECT)
    pixmap = QPixmap(width, height)
    pixmap.fill(Qt.GlobalColor.transparent)
    edge = QPainterPath()
    edge.addRoundedRect(QRectF(0.5, 0.5, width - 1, height - 1), height / 16, height / 16)
    with QPainter(pixmap) as painter:
        painter.setRenderHints(SMOOTH)
        painter.fillPath(edge, _PAPER)
        strip = QRectF(0.07 * width, 0.01 * height, 0.86 * width, STRIP * height)
        if not face_up:
            painter.setClipPath(edge)
            painter.drawImage(
                0, 0, _figure(None).scaled(width, height, mode=Qt.TransformationMode.SmoothTransformation)
            )
            painter.setClipping(False)
        elif card is None:
            painter.setPen(QColor(LIGHT.quiet))
            painter.setFont(font(0.27 * height, bold=True))
            painter.drawText(strip, Qt.AlignmentFlag.AlignVCenter, "?")
        else:
            painter.setPen(ink(card))
            lettering = font(0.27 * height, bold=True)
            lettering.setStretch(80 if card.rank == 10 else 100)
            painter.setFont(lettering)
            painter.drawText(strip, Qt.AlignmentFlag.AlignVCenter, card.symbol[:-1])
            draw_suit(painter, card.suit, ink(card), QRectF(0.62 * width, 0.045 * height, 0.31 * width, 0.22 * height))
            if card.rank > 10:
                _fit(painter, _figure(card), QRectF(0.03 * width, 0.38 * height, 0.94 * width, 0.6 * height))
            else:
                draw_suit(painter, card.suit, ink(card), QRectF(0, 0.42 * height, width, 0.45 * height))
        painter.strokePath(edge, QPen(QColor("#7d858e"), 1))
    return pixmap


def icon() -> QIcon:
    """A card inside a viewfinder's corners."""
    pixmap = QPixmap(256, 256)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHints(SMOOTH)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(LIGHT.felt))
        painter.drawRoundedRect(8, 8, 240, 240, 52, 52)
        painter.translate(128, 128)
        painter.setPen(QPen(QColor("#ffd84a"), 12, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin))
        for x, y in ((-1, -1), (-1, 1), (1, -1), (1, 1)):
            painter.drawPolyline([QPointF(88 * x, 56 * y), QPointF(88 * x, 88 * y), QPointF(56 * x, 88 * y)])
        painter.rotate(-8)
        painter.drawPixmap(-50, -70, card_pixmap(Card.of(1, 2), 140))
    return QIcon(pixmap)
