"""The one large line, and the quieter note under the picture."""

from __future__ import annotations

from collections.abc import Mapping

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QAction, QColor, QFontMetrics, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QLabel, QSizePolicy, QVBoxLayout, QWidget

from cardsight.gui.art import SMOOTH
from cardsight.gui.headline import Headline, Tone
from cardsight.gui.theme import blend, button, colours, font

_SIGNS = {
    Tone.CALM: "i",
    Tone.OVER: "■",
    Tone.HINT: "→",
    Tone.WON: "✓",
    Tone.DOUBT: "?",
    Tone.ALARM: "!",
    Tone.PAUSE: "II",
}


class _Strip(QWidget):
    """A tinted panel with the tone's sign at its left."""

    tone = Tone.CALM

    def _set_tone(self, tone: Tone) -> None:
        if tone is not self.tone:
            self.tone = tone
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colour, panel, side = colours().of(self.tone), QColor(colours().panel), 0.52 * self.height()
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            painter.setPen(blend(panel, colour, 0.4))
            painter.setBrush(blend(panel, colour, 0 if self.tone is Tone.CALM else 0.1))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
            disc = QRectF((self.height() - side) / 2, (self.height() - side) / 2, side, side)
            painter.setBrush(colour)
            painter.drawEllipse(disc)
            painter.setPen(panel)
            painter.setFont(font(0.62 * side, bold=True))
            painter.drawText(disc, Qt.AlignmentFlag.AlignCenter, _SIGNS[self.tone])


class _Fitted(QLabel):
    """Its letters are as large as its room allows, up to a share of its height."""

    def __init__(self, name: str, share: float, bold: bool = False) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setObjectName(name)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._share, self._bold = share, bold

    def show_text(self, text: str) -> None:
        if text != self.text():
            self.setText(text)
            self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        size = self._share * self.height()
        while size > 11:
            metrics = QFontMetrics(font(size, self._bold))
            if metrics.boundingRect(self.rect(), Qt.TextFlag.TextWordWrap, self.text()).height() <= self.height():
                break
            size *= 0.92
        self.setFont(font(size, self._bold))


class Banner(_Strip):
    def __init__(self, actions: Mapping[str, QAction], offers: Mapping[str, str]) -> None:
        """`offers` gives the words on the button of each command that a headline may offer."""
        super().__init__()
        self.setAccessibleName("What to do now")
        self.title, self.detail = _Fitted("title", 0.74, bold=True), _Fitted("detail", 0.52)
        self.offers = {name: button(words, actions[name].trigger) for name, words in offers.items()}
        self._row, lines = QHBoxLayout(self), QVBoxLayout()
        lines.setSpacing(0)
        lines.addWidget(self.title, 9)
        lines.addWidget(self.detail, 7)
        self._row.addLayout(lines, 1)
        for offer in self.offers.values():
            offer.setFont(font(15))
            offer.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            self._row.addWidget(offer)

    def show_headline(self, headline: Headline) -> None:
        self._set_tone(headline.tone)
        for name, offer in self.offers.items():
            offer.setVisible(name in headline.offers)
        self.title.show_text(headline.title)
        self.detail.show_text(headline.detail)

    def resizeEvent(self, event: QResizeEvent) -> None:
        edge = self.height() // 14
        self._row.setContentsMargins(self.height(), edge, 16, edge)


class Note(_Strip):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Note")
        self.words = _Fitted("note", 0.42)
        self._row = QHBoxLayout(self)
        self._row.addWidget(self.words)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._row.setContentsMargins(self.height(), 2, 8, 2)

    def show_note(self, text: str, tone: Tone) -> None:
        self._set_tone(tone)
        self.words.show_text(text)
