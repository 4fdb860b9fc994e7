"""A small line chart, for the bankroll and the chance of winning."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QFrame

from cardsight.gui.art import SMOOTH
from cardsight.gui.theme import colours, font


class Chart(QFrame):
    picked = Signal(int)

    def __init__(self, name: str, words: Callable[[float], str], span: tuple[float, float] | None = None) -> None:
        """Without `span`, the scale runs from the least value to the greatest."""
        super().__init__()
        self.setObjectName("panel")
        self.setAccessibleName(name)
        self.setMinimumHeight(130)
        self._words, self._span = words, span
        self.values: Sequence[float | None] = ()
        self._flagged: Sequence[int] = ()
        self._current: int | None = None

    def show_values(self, values: Sequence[float | None], flagged: Sequence[int] = (), at: int | None = None) -> None:
        self.values, self._flagged, self._current = values, flagged, at
        self.update()

    def _plot(self) -> QRectF:
        return QRectF(self.rect()).adjusted(58, 34, -16, -14)

    def x_of(self, number: int) -> float:
        return self._plot().left() + self._plot().width() * number / max(1, len(self.values) - 1)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        plot, theme = self._plot(), colours()
        known = {number: value for number, value in enumerate(self.values) if value is not None}
        low, high = self._span or (min(known.values(), default=0), max(known.values(), default=0))

        def y_of(value: float) -> float:
            return plot.bottom() - plot.height() * ((value - low) / (high - low) if high > low else 0.5)

        points = {number: QPointF(self.x_of(number), y_of(value)) for number, value in known.items()}
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            painter.setFont(font(12))
            painter.setPen(QColor(theme.quiet))
            painter.drawText(QPointF(12, 20), self.accessibleName())
            middle = (low + high) / 2 if self._span else 0
            crowded = min(y_of(low) - y_of(middle), y_of(middle) - y_of(high)) < 14
            for level in {low, high} if crowded else {low, middle, high}:
                painter.setPen(QColor(theme.line))
                painter.drawLine(QPointF(plot.left(), y_of(level)), QPointF(plot.right(), y_of(level)))
                painter.setPen(QColor(theme.quiet))
                painter.drawText(QRectF(0, y_of(level) - 8, 50, 16), Qt.AlignmentFlag.AlignRight, self._words(level))
            if self._current is not None:
                x = self.x_of(self._current)
                painter.drawLine(QPointF(x, plot.top()), QPointF(x, plot.bottom()))
            painter.setPen(QPen(QColor(theme.accent), 2.2, j=Qt.PenJoinStyle.RoundJoin))
            painter.drawPolyline(list(points.values()))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.alarm))
            for tip in (points[number] for number in self._flagged if number in points):
                painter.drawPolygon([tip + QPointF(0, -2), tip + QPointF(-6, -13), tip + QPointF(6, -13)])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.values:
            self.picked.emit(min(range(len(self.values)), key=lambda n: abs(self.x_of(n) - event.position().x())))
