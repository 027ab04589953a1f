"""A sortable table of a data frame, which can be copied and exported."""

import csv
import io

import numpy as np
import pandas as pd
from natsort import natsorted
from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QTableView

from ramanplate.engine.export import write_rows
from ramanplate.engine.spreadsheet import as_cells
from ramanplate.gui.sharing import choose_to_write, offer
from ramanplate.gui.widgets import having, tip

Index = QModelIndex | QPersistentModelIndex
_TOP = QModelIndex()


class FrameModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.frame = pd.DataFrame()
        self.tips: dict[str, str] = {}
        self._values = self.frame.to_numpy(object)

    def show(self, frame: pd.DataFrame) -> None:
        self.beginResetModel()
        self.frame, self._values = frame, frame.to_numpy(object)
        self.endResetModel()

    def rowCount(self, parent: Index = _TOP) -> int:
        return self._values.shape[0]

    def columnCount(self, parent: Index = _TOP) -> int:
        return self._values.shape[1]

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            return None
        value = self._values[index.row(), index.column()]
        text = "" if value != value else f"{value:.4g}" if isinstance(value, float) else str(value)
        return text if role == Qt.ItemDataRole.DisplayRole else tip(self.tips.get(text, text))

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> str | None:
        if orientation != Qt.Orientation.Horizontal or section >= self.columnCount():
            return None
        name = str(self.frame.columns[section])
        if role == Qt.ItemDataRole.ToolTipRole:
            return tip(self.tips.get(name, ""))
        return name if role == Qt.ItemDataRole.DisplayRole else None


class Table(QTableView):
    """Rows are known by the frame's index, whatever order they are in."""

    picked = Signal(object)

    def __init__(self, name: str) -> None:
        super().__init__()
        having(self, accessibleName=name, wordWrap=False, tabKeyNavigation=False)
        self.source = FrameModel()
        self.setModel(self.source)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        header = self.horizontalHeader()
        header.setStretchLastSection(True)
        header.setHighlightSections(False)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setResizeContentsPrecision(30)
        header.setMaximumSectionSize(900)
        header.setSortIndicatorShown(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.sortIndicatorChanged.connect(lambda: self.show_frame(self.source.frame))
        self._following = False
        self._keys = np.empty(0, int)
        self.selectionModel().selectionChanged.connect(self._selected)
        offer(
            self,
            {
                "Copy": self.copy,
                "Export…": lambda: choose_to_write(
                    self, name, ["csv"], lambda path: write_rows(_rows(self.source.frame), path)
                ),
            },
        )

    def show_frame(self, frame: pd.DataFrame) -> None:
        header = self.horizontalHeader()
        if 0 <= header.sortIndicatorSection() < frame.shape[1]:
            values = frame.iloc[:, header.sortIndicatorSection()].reset_index(drop=True)
            if not pd.api.types.is_numeric_dtype(values):
                values = values.map({v: at for at, v in enumerate(natsorted(values.unique()))})
            rising = header.sortIndicatorOrder() == Qt.SortOrder.AscendingOrder
            frame = frame.iloc[values.sort_values(ascending=rising, kind="stable").index]
        reshaped = list(frame.columns) != list(self.source.frame.columns)
        reshaped |= len(frame) != len(self.source.frame)
        scrolled = self.verticalScrollBar().value()
        self.source.show(frame)
        if reshaped:
            self.resizeColumnsToContents()
        self.select_keys(self._keys)
        self.verticalScrollBar().setValue(scrolled)

    def select_keys(self, keys: np.ndarray) -> None:
        """Follow a selection made elsewhere."""
        if self._following:
            return
        self._keys = keys
        chosen = np.concatenate([[False], self.source.frame.index.isin(keys), [False]])
        runs = np.flatnonzero(np.diff(chosen)).reshape(-1, 2)
        selection, last = QItemSelection(), self.source.columnCount() - 1
        for start, stop in runs.tolist():
            selection.select(self.source.index(start, 0), self.source.index(stop - 1, last))
        self._following = True
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        if len(runs):
            first = self.source.index(int(runs[0, 0]), 0)
            self.selectionModel().setCurrentIndex(first, QItemSelectionModel.SelectionFlag.NoUpdate)
        self._following = False

    def _selected(self) -> None:
        if not self._following:
            rows = np.zeros(len(self.source.frame), bool)
            for run in self.selectionModel().selection():  # type: ignore[attr-defined]
                rows[run.top() : run.bottom() + 1] = True
            self._keys, self._following = self.source.frame.index[rows].to_numpy(), True
            self.picked.emit(self._keys)
            self._following = False

    def copy(self) -> None:
        """The selected rows, or all of them, ready to paste into a spreadsheet."""
        frame, text = self.source.frame, io.StringIO()
        rows = _rows(frame[frame.index.isin(self._keys)] if len(self._keys) else frame)
        csv.writer(text, "excel-tab").writerows(map(as_cells, rows))
        QApplication.clipboard().setText(text.getvalue())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)


def _rows(frame: pd.DataFrame) -> list[list[object]]:
    return [list(frame.columns), *frame.to_numpy(object).tolist()]
