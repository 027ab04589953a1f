"""A table whose cells are selected and typed into as in a spreadsheet."""

import numpy as np
from PySide6.QtCore import QAbstractItemModel, QEvent, QItemSelectionModel, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit, QStyledItemDelegate, QWidget

from .table import Table
from .table_model import Index


class _OnlyIfTyped(QStyledItemDelegate):
    """Opening a cell and leaving it changes nothing."""

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        if isinstance(editor, QLineEdit) and editor.isModified():
            super().setModelData(editor, model, index)


class EditableTable(Table):
    """The selection keeps to its cells through sorting and filtering, and never gains a column.

    `typed` gives the text and where it goes: the key and column name of each selected cell that
    shows in the column that was typed into.
    """

    typed = Signal(object, str)

    def __init__(self, name: str, fixed_columns: int = 0) -> None:
        super().__init__(name, first_editable=fixed_columns)
        self.setSelectionBehavior(self.SelectionBehavior.SelectItems)
        self.setItemDelegate(_OnlyIfTyped(self))
        # The keys selected in each column, and the key and column of the cursor.
        self._cells: dict[str, np.ndarray] = {}
        self._cursor: tuple[int | None, str] = None, ""
        self.selectionModel().currentChanged.connect(self._cursor_moved)
        self.source.edited.connect(self._edited)

    @property
    def column(self) -> str:
        """The name of the column that the cursor is in, or "" for none."""
        return self._cursor[1] if self._cursor[1] in self.source.frame.columns else ""

    def selected_cells(self) -> list[tuple[int, str]]:
        """The key and column name of each, in reading order."""
        frame = self.source.frame
        rows, columns = np.nonzero(self._selected_mask())
        return list(zip(frame.index[rows].tolist(), frame.columns[columns].tolist(), strict=True))

    def selectAll(self) -> None:
        """The cursor's column, in the rows that show."""
        if self.column:
            self._take_keys(self.source.frame.index.to_numpy())
            self._show_selection()
            self._selected()

    def event(self, event: QEvent) -> bool:
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.ShortcutOverride
            and event.matches(QKeySequence.StandardKey.SelectAll)
            and self.column
        ):
            event.accept()  # The window's Select all would select hidden rows in the other views.
            return True
        return super().event(event)

    def _edited(self, key: int, name: str, text: str) -> None:
        cells = [cell for cell in self.selected_cells() if cell[1] == name]
        self.typed.emit(cells if (key, name) in cells else [(key, name)], text)

    def _cursor_moved(self, index: Index) -> None:
        if index.isValid():
            frame = self.source.frame
            self._cursor = frame.index[index.row()], frame.columns[index.column()]

    def _selected(self) -> None:
        if not self._following:
            frame, chosen = self.source.frame, self._selected_mask()
            columns = zip(frame.columns, chosen.T, strict=True)
            self._cells = {name: frame.index[rows].to_numpy() for name, rows in columns}
        super()._selected()

    def _take_keys(self, keys: np.ndarray) -> None:
        """Rows that are hidden now stay unselected when they show again."""
        self._keys = keys[np.isin(keys, self.source.frame.index)] if self.column else keys
        self._cells = {self.column: self._keys}

    def _show_selection(self) -> None:
        """Until a column is chosen, rows that were selected elsewhere are only tinted."""
        frame = self.source.frame
        places = {at: self._cells[name] for at, name in enumerate(frame) if name in self._cells}
        self._select([(keys, at, at) for at, keys in places.items()])
        if self.column and len(frame):
            key, name = self._cursor
            rows = np.flatnonzero(frame.index.isin(self._cells.get(name, [])))
            own = np.flatnonzero(frame.index == key)
            stays = len(own) and (own[0] in rows or not len(rows))
            first_selected = rows[0] if len(rows) else 0
            row = own[0] if stays else first_selected
            self.selectionModel().setCurrentIndex(
                self.source.index(int(row), frame.columns.get_loc(name)),
                QItemSelectionModel.SelectionFlag.NoUpdate,
            )
