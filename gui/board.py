"""The drawn board. It shows a position, and reports what the player tries to do with it."""

from __future__ import annotations

from enum import Enum, auto

from PySide6.QtCore import QEasingCurve, QPointF, QRectF, QSizeF, Qt, QTimer, QVariantAnimation, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QApplication, QWidget

from cardsight.engine.cards import Card, Slot
from cardsight.engine.moves import DRAW, HOME, RECYCLE, STOCK, WASTE, Move, may_recycle, objection
from cardsight.engine.position import COLUMNS, Position
from cardsight.engine.rules import Rules
from cardsight.engine.screen import best_place
from cardsight.gui import overlay
from cardsight.gui.art import SMOOTH, card_pixmap, draw_suit
from cardsight.gui.spread import Spot, Spread, corners
from cardsight.gui.theme import blend, colours, font
from cardsight.gui.wording import sentence, table_words

_GLIDE_MS, _ANSWER_MS = 170, 1500


class Tap(Enum):
    """What a click on a card does."""

    NOTHING = auto()  # and no card can be dragged
    CORRECTS = auto()
    MOVES = auto()
    SELECTS = auto()


class Board(QWidget):
    moved = Signal(object)  # a legal Move
    refused = Signal(str)
    card_clicked = Signal(int, object)  # to be corrected: its pile and its slot
    counts_clicked = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.tap = Tap.NOTHING
        self.position: Position | None = None
        self.selected: Spot | None = None
        self._rules = Rules()
        self.spread = Spread(None, self._rules, QSizeF(self.size()))
        self.move_shown: Move | None = None
        self._turn_up: int | None = None
        self._pressed: tuple[QPointF, Spot | None] | None = None
        self._carried: dict[Slot, QPointF] = {}  # these and the next are top left corners
        self._origins: dict[Slot, QPointF] = {}
        self._glide = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=_GLIDE_MS)
        self._glide.setEasingCurve(QEasingCurve.Type.OutCubic)
        self._glide.valueChanged.connect(lambda _: self.update())
        self._glide.finished.connect(self._land)
        # A dropped card stays where it was let go until the game answers, or it would flash back first.
        self._unanswered = QTimer(self, singleShot=True, interval=_ANSWER_MS)
        self._unanswered.timeout.connect(self._settle)

    def show_position(
        self, position: Position | None, rules: Rules, move: Move | None = None, turn_up: int | None = None
    ) -> None:
        if (position, rules) != (self.position, self._rules):
            self.position, self._rules, self.selected, self._pressed = position, rules, None, None
            self.setAccessibleDescription(table_words(position) if position else "No game")
            self._settle()
        if (move, turn_up) != (self.move_shown, self._turn_up):
            self.move_shown, self._turn_up = move, turn_up
            self.update()

    def _settle(self) -> None:
        """Lay the position out, and let each card glide from where it is drawn now."""
        was = {spot.slot: self._corner(spot) for spot in self.spread.spots}
        self.spread, self._carried = Spread(self.position, self._rules, QSizeF(self.size())), {}
        drawn = self.spread.bases[STOCK].topLeft()  # a card just seen was another slot until now
        starts = ((s, was.get(s.slot, drawn if s.pile == WASTE and was else None)) for s in self.spread.spots)
        self._origins = {s.slot: start for s, start in starts if start is not None and start != s.box.topLeft()}
        self._unanswered.stop()
        self._glide.stop()
        if self._origins and self.isVisible():
            self._glide.start()
        else:
            self._land()

    def _land(self) -> None:
        self._origins = {}
        self.update()

    def _corner(self, spot: Spot) -> QPointF:
        end = self._carried.get(spot.slot, spot.box.topLeft())
        start = end if spot.slot in self._carried else self._origins.get(spot.slot, end)
        return start + (end - start) * float(self._glide.currentValue())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.spread, self.selected = Spread(self.position, self._rules, QSizeF(self.size())), None
        self._land()

    def paintEvent(self, event: QPaintEvent) -> None:
        spread = self.spread
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            self._paint_cloth(painter)
            moving = (spot for spot in spread.spots if spot.slot in self._carried or spot.slot in self._origins)
            lifted = {above.slot for spot in moving for above in spread.run(spot)}  # they keep their order
            at_rest = [spot for spot in spread.spots if spot.slot not in lifted]
            uppermost = {(spot.box.x(), spot.box.y()): spot for spot in at_rest}
            for spot in (*uppermost.values(), *(spot for spot in spread.spots if spot.slot in lifted)):
                self._paint_card(painter, spot)
            if self.selected:
                overlay.ring(painter, spread.run_outline(self.selected), QColor("#7fd4ff"))
            if not lifted and self.move_shown and (arrow := spread.arrow(self.move_shown)):
                overlay.draw_move(painter, arrow, self.move_shown)
            if self._turn_up is not None:
                overlay.draw_turn_up(painter, spread.place(self._turn_up))

    def _paint_cloth(self, painter: QPainter) -> None:
        spread, felt, position = self.spread, QColor(colours().felt), self.position
        chalk, radius = blend(felt, QColor("white"), 0.3), spread.unit / 16
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(felt)
        painter.drawRoundedRect(self.rect(), 8, 8)
        painter.setPen(QPen(chalk, 1))
        painter.setBrush(felt.darker(112))
        for box in (*spread.bases.values(), *spread.homes):
            painter.drawRoundedRect(box.adjusted(1, 1, -1, -1), radius, radius)
        for suit, box in enumerate(spread.homes):
            draw_suit(painter, suit, chalk, box.adjusted(0, 0.32 * spread.unit, 0, -0.32 * spread.unit))
        if position and position.waste and not position.stock:
            painter.setFont(font(0.45 * spread.unit))
            sign = "↻" if may_recycle(position, self._rules) else "×"
            painter.drawText(spread.bases[STOCK], Qt.AlignmentFlag.AlignCenter, sign)
        painter.setPen(blend(felt, QColor("white"), 0.8))
        painter.setFont(font(max(10, 0.15 * spread.unit), bold=True))
        for index in range(COLUMNS):
            above = spread.bases[index].translated(0, -spread.unit - 1)
            painter.drawText(above, Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom, str(index + 1))

    def _paint_card(self, painter: QPainter, spot: Spot) -> None:
        card = spot.slot if spot.face_up and isinstance(spot.slot, Card) else None
        pixmap = card_pixmap(card, round(self.spread.unit * self.devicePixelRatioF()), spot.face_up)
        box = QRectF(self._corner(spot), QSizeF(pixmap.size()) / self.devicePixelRatioF())
        painter.drawPixmap(box, pixmap, QRectF(pixmap.rect()))
        if spot.shaded:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(20, 40, 70, 60))
            painter.drawRoundedRect(box, box.height() / 16, box.height() / 16)
        if spot.pile == STOCK and self.position and spot.slot is self.position.stock[0]:
            middle = corners(box).mean(axis=0) - (0, 0.31 * box.height())  # clear of an arrow's tail
            overlay.tag(painter, middle, str(len(self.position.stock)), max(10, box.height() / 6), QColor("white"))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.position and self.tap is not Tap.NOTHING and event.button() is Qt.MouseButton.LeftButton:
            self._pressed = event.position(), self.spread.spot_at(event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        start, spot = self._pressed or (None, None)
        if start is not None and spot and spot.free and isinstance(spot.slot, Card):
            shift = event.position() - start
            if self._carried or shift.manhattanLength() >= QApplication.startDragDistance():
                self._carried = {each.slot: each.box.topLeft() + shift for each in self.spread.run(spot)}
                self.selected = None
                self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, self._pressed = self._pressed, None
        if pressed and self.position:
            point, spot = pressed
            if spot and spot.slot in self._carried and isinstance(spot.slot, Card):
                self._drop(self.position, spot, spot.slot)
            elif self.tap is Tap.CORRECTS:
                self._correct(spot, point)
            else:
                self._click(self.position, spot, point)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Where a tap moves, the first click has sent the card home, and the one beneath must not follow it."""
        spot = self.spread.spot_at(event.position())
        if self.spread.bases[STOCK].contains(event.position()):
            self.mousePressEvent(event)
        elif self.tap is Tap.SELECTS and self.selected and self.selected == spot and isinstance(spot.slot, Card):
            self._select(None)
            self._offer(Move(spot.slot, HOME))

    def _drop(self, position: Position, spot: Spot, card: Card) -> None:
        box = QRectF(self._carried[card], spot.box.size())
        shared = {pile: zone.intersected(box) for pile, zone in self.spread.zones().items()}
        touched = sorted((p for p in shared if not shared[p].isEmpty()), key=lambda pile: -shared[pile].width())
        fitting = [pile for pile in touched if not objection(position, Move(card, pile), self._rules)]
        target = next(iter(fitting + touched), spot.pile)
        if target != spot.pile and self._offer(Move(card, target)):
            self._unanswered.start()
        else:
            self._settle()

    def _correct(self, spot: Spot | None, point: QPointF) -> None:
        if spot and spot.face_up:
            self.card_clicked.emit(spot.pile, spot.slot)
        elif spot and spot.pile == self._turn_up:
            self.card_clicked.emit(spot.pile, self.spread.run(spot)[-1].slot)
        elif spot or any(box.contains(point) for box in self.spread.bases.values()):
            self.counts_clicked.emit()

    def _click(self, position: Position, spot: Spot | None, point: QPointF) -> None:
        chosen = self.selected
        self._select(None)
        pile = next((pile for pile, zone in self.spread.zones().items() if zone.contains(point)), None)
        card = spot.slot if spot and spot.free and isinstance(spot.slot, Card) else None
        if self.spread.bases[STOCK].contains(point):
            self._offer(DRAW if position.stock else RECYCLE)
        elif chosen and isinstance(chosen.slot, Card) and pile is not None and pile != chosen.pile:
            move = Move(chosen.slot, pile)
            if card and objection(position, move, self._rules):
                self._select(spot)
            else:
                self._offer(move)
        elif card and self.tap is Tap.SELECTS:
            self._select(None if spot == chosen else spot)
        elif card and (best := best_place(position, card, self._rules)):
            self._offer(best)
        elif card:
            self.refused.emit(f"The {card.name} has nowhere to go.")

    def _select(self, spot: Spot | None) -> None:
        self.selected = spot
        self.update()

    def _offer(self, move: Move) -> bool:
        reason = objection(self.position, move, self._rules) if self.position else "no game is open"
        if reason:
            self.refused.emit(sentence(reason))
        else:
            self.moved.emit(move)
        return not reason
