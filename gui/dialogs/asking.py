"""What all dialogs share, and the ones that Qt supplies."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QMessageBox, QSpinBox, QVBoxLayout, QWidget

from cardsight.engine.errors import CardsightError
from cardsight.gui.theme import button, label


class Dialog(QDialog):
    """A heading, a `body` to fill, and buttons. With `yes`, that button calls `agree`."""

    def __init__(self, parent: QWidget, title: str, words: str = "", yes: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(460)
        self.body, self.complaint, self.buttons = (
            QVBoxLayout(),
            label(pixels=14, bold=True, wrap=True),
            QDialogButtonBox(),
        )
        page = QVBoxLayout(self)
        page.setContentsMargins(20, 16, 20, 16)
        page.setSpacing(10)
        page.addWidget(label(title, 20, bold=True))
        if words:
            page.addWidget(label(words, quiet=True, wrap=True))
        page.addLayout(self.body, 1)
        page.addWidget(self.complaint)
        page.addWidget(self.buttons)
        self.complaint.hide()
        self.buttons.addButton(
            button("Cancel" if yes else "Close", self.reject), QDialogButtonBox.ButtonRole.RejectRole
        )
        if yes:
            self.buttons.addButton(agreed := button(yes, self.try_to_agree), QDialogButtonBox.ButtonRole.AcceptRole)
            agreed.setDefault(True)

    def agree(self) -> None:
        """Raise a CardsightError to keep the dialog open, with its sentence shown."""
        raise NotImplementedError

    def try_to_agree(self) -> None:
        try:
            self.agree()
        except CardsightError as error:
            self.complain(str(error))
        else:
            self.accept()

    def complain(self, text: str) -> None:
        self.complaint.setText(text)
        self.complaint.show()


def number_box(name: str, value: int, least: int, most: int) -> QSpinBox:
    box = QSpinBox(minimum=least, maximum=most, value=value)
    box.setAccessibleName(name)
    return box


def _box(parent: QWidget, text: str) -> QMessageBox:
    box = QMessageBox(parent, textFormat=Qt.TextFormat.PlainText, text=text)
    box.setWindowTitle("Cardsight")
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


def tell(parent: QWidget, text: str) -> None:
    _box(parent, text).open()


def confirm(parent: QWidget, question: str, yes: str, go_on: Callable[[], object]) -> None:
    """Enter and Escape both refuse, so that a stray key loses nothing."""
    box = _box(parent, question)
    agreed = box.addButton(yes, QMessageBox.ButtonRole.AcceptRole)
    box.setDefaultButton(box.addButton("Cancel", QMessageBox.ButtonRole.RejectRole))
    box.finished.connect(lambda _: box.clickedButton() is agreed and go_on())
    box.open()


def pick_file(
    parent: QWidget,
    title: str,
    chosen: Callable[[Path], object],
    mode: QFileDialog.FileMode = QFileDialog.FileMode.ExistingFile,
    save_as: str = "",
) -> None:
    dialog = QFileDialog(parent, title, fileMode=QFileDialog.FileMode.AnyFile if save_as else mode)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    if save_as:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.selectFile(save_as)
    dialog.fileSelected.connect(lambda name: chosen(Path(name)))
    dialog.open()
