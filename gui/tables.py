"""A plain list with columns, for moves, games and totals."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile

from PySide6.QtCore import Qt
from PySide6.QtGui import QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QHeaderView, QTreeView

Row = tuple[str, ...]
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class Table(QTreeView):
    def __init__(self, name: str, headings: Sequence[str], wide: int, numbers: Sequence[int] = ()) -> None:
        """Column `wide` takes the spare room, and the columns in `numbers` are set to the right."""
        super().__init__(rootIsDecorated=False, uniformRowHeights=True, allColumnsShowFocus=True)
        self.setAccessibleName(name)
        self.rows: list[Row] = []
        self._numbers, self._model = numbers, QStandardItemModel(self)
        self._model.setHorizontalHeaderLabels(list(headings))
        for column in numbers:
            self._model.horizontalHeaderItem(column).setTextAlignment(_RIGHT)
        self.setModel(self._model)
        self.setEditTriggers(QTreeView.EditTrigger.NoEditTriggers)
        self.header().setStretchLastSection(False)
        self.header().setResizeContentsPrecision(40)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setSectionResizeMode(wide, QHeaderView.ResizeMode.Stretch)

    def show_rows(self, rows: Sequence[Row]) -> None:
        """Only the rows from the first that differs are made anew."""
        same = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(self.rows, rows, strict=False)))
        self._model.setRowCount(same)
        for row in rows[same:]:
            items = [QStandardItem(text) for text in row]
            for column in self._numbers:
                items[column].setTextAlignment(_RIGHT)
            self._model.appendRow(items)
        self.rows = list(rows)

    def choose(self, row: int) -> None:
        self.setCurrentIndex(self._model.index(row, 0))
