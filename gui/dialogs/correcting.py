"""Tells the game what the camera got wrong or could not see: a card, the counts, the score, a move, the finish."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFormLayout, QGridLayout, QToolButton, QWidget

from cardsight.engine.advisor.outcome import finish
from cardsight.engine.cards import DECK, Card, Slot
from cardsight.engine.corrections import recounted, renamed
from cardsight.engine.events import Played, Settled
from cardsight.engine.moves import legal_moves
from cardsight.engine.position import COLUMNS, STOCK_SIZE
from cardsight.gui.art import card_pixmap
from cardsight.gui.dialogs.asking import Dialog, number_box
from cardsight.gui.session import Session
from cardsight.gui.state import Snapshot
from cardsight.gui.tables import Table
from cardsight.gui.theme import label
from cardsight.gui.wording import score_words, sentence, signed, step_words


class CardDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, game: Snapshot, pile: int, slot: Slot) -> None:
        words = f"It was read as the {slot.name}." if isinstance(slot, Card) else "It has not been read."
        super().__init__(parent, "Which card is it?", words)
        grid = QGridLayout()
        grid.setSpacing(2)
        self.body.addLayout(grid)
        known = isinstance(slot, Card)
        possible = [c for c in DECK if c.rank > game.position.home[c.suit]] if known else game.position.unseen_cards

        def choose(card: Card, checked: bool = False) -> None:
            session.apply([renamed(pile, slot, card)], game)
            self.accept()

        for card in DECK:
            choice = QToolButton(autoRaise=True)
            choice.setIconSize(QSize(46, 64))
            choice.setIcon(QIcon(card_pixmap(card, round(64 * self.devicePixelRatioF()))))
            choice.setAccessibleName(card.name)
            choice.setEnabled(card in possible and card is not slot)
            choice.clicked.connect(partial(choose, card))
            grid.addWidget(choice, card.suit, card.rank - 1)


class CountsDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, game: Snapshot) -> None:
        super().__init__(
            parent, "Face-down cards", "The waste is taken to hold all the cards that are left.", "Correct"
        )
        self._session, self._game = session, game
        sizes = {f"Column {n}": len(column.down) for n, column in enumerate(game.position.columns, 1)}
        self.boxes = [number_box(name, size, 0, COLUMNS) for name, size in sizes.items()]
        self.boxes.append(number_box("Stock", len(game.position.stock), 0, STOCK_SIZE))
        grid = QGridLayout()
        for column, box in enumerate(self.boxes):
            grid.addWidget(label(box.accessibleName()), 0, column)
            grid.addWidget(box, 1, column)
        self.body.addLayout(grid)

    def agree(self) -> None:
        *downs, stock = (box.value() for box in self.boxes)
        event = recounted(self._game.position, downs, stock)
        self._game.replayed().apply(event)  # raises here, where the player can mend the counts
        self._session.apply([event], self._game)


class ScoreDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, game: Snapshot) -> None:
        super().__init__(parent, "Score and pass", " ".join(map(sentence, game.doubts)), "Settle")
        self._session, self._game = session, game
        self.score = number_box("Score", game.score, -52 if game.rules.scoring == "vegas" else 0, 99_999)
        self.passes = number_box("Pass through the stock", game.position.pass_number, 1, game.rules.passes or 999)
        form = QFormLayout()
        for box in (self.score, self.passes):
            form.addRow(box.accessibleName(), box)
        self.body.addLayout(form)

    def agree(self) -> None:
        self._session.apply([Settled(self.score.value(), self.passes.value())], self._game)


class MoveDialog(Dialog):
    """For a move that the camera missed, and for playing on the screen with keys alone."""

    def __init__(self, parent: QWidget, session: Session, game: Snapshot) -> None:
        super().__init__(parent, "Enter a move", yes="Make the move")
        self._session, self._game = session, game
        hinted = session.headline.move
        self._moves = sorted(legal_moves(game.position, game.rules), key=lambda move: move != hinted)
        self.table = Table("Legal moves", ("Legal moves",), wide=0)
        self.table.show_rows([(sentence(move.words).rstrip("."),) for move in self._moves])
        self.table.choose(0)
        self.table.doubleClicked.connect(self.try_to_agree)
        self.body.addWidget(self.table)
        self.table.setFocus()

    def agree(self) -> None:
        if self._moves:
            self._session.play(self._moves[self.table.currentIndex().row()], self._game)


class FinishDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, game: Snapshot) -> None:
        played = game.replayed()
        for move in finish(game.position, game.rules) or ():
            played.apply(Played(move, game.seconds))
        words = f"These moves win the game, for a score of {score_words(played.score, game.rules)}. They take no time."
        super().__init__(parent, "Auto-finish", words, "Score them")
        self._session = session
        self.table = Table("The last moves", ("Move", "Points"), wide=0, numbers=(1,))
        self.table.show_rows([(step_words(step), signed(step.points)) for step in played.steps[len(game.steps) :]])
        self.body.addWidget(self.table)
        self.resize(460, 520)

    def agree(self) -> None:
        self._session.send(lambda worker: worker.sitting.finish())
