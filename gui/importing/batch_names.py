"""The part of the import dialog that keeps plates of one name apart, joins or renames them."""

from collections.abc import Callable, Sequence

import pandas as pd
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from ...engine.imports.batches import BatchName, Rename
from ..widgets.controls import NO_MARGINS, button, label, line, stack
from ..widgets.editable_table import EditableTable


class BatchNames(QWidget):
    """Shows when a project is imported, or files whose plate or batch name is already in use."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.renames: list[Rename] = []
        self._names: list[BatchName] = []
        self.table = EditableTable("Plates and batches", fixed_columns=4)
        self.table.setFixedHeight(5 * self.table.verticalHeader().defaultSectionSize())
        self.table.typed.connect(self._typed, Qt.ConnectionType.QueuedConnection)
        self.headline = label(bold=True)
        self._buttons = [
            button("They are the same", lambda: self._rename(lambda each: each.old)),
            button("Keep them apart", lambda: self._rename(lambda each: each.free)),
        ]
        self._hint = label()
        side = stack(self.headline, self._hint, line(*self._buttons, None))
        line((self.table, 8), (side, 5), on=self, margins=NO_MARGINS)
        self.offer([])

    def offer(self, names: Sequence[BatchName]) -> None:
        self._names = [n for n in names if n.is_of_project or n.is_in_use or n.new != n.old]
        rows = [
            [n.source.name if n.is_of_project else "the files", n.label, n.old, _outcome(n), n.new]
            for n in self._names
        ]
        columns = ["from", "label", "name", "outcome", "name in the project"]
        self.table.show_frame(pd.DataFrame(rows, columns=columns))
        self.table.resizeColumnsToContents()
        in_use = any(each.is_in_use for each in self._names)
        self.headline.setText(
            "Some names are in use already. Are they the same?" if in_use else "Plates and batches"
        )
        self._hint.setText(
            "Answer for all, or for the rows that you select. Or type a new name."
            if in_use
            else "Type a new name to rename one."
        )
        for each in self._buttons:
            each.setVisible(in_use)
        self.setVisible(bool(self._names))

    def _rename(self, new_name: Callable[[BatchName], str]) -> None:
        rows = {row for row, _ in self.table.selected_cells()} or range(len(self._names))
        chosen = [self._names[row] for row in rows if self._names[row].is_in_use]
        self._add([Rename(each.label, each.old, new_name(each), each.source) for each in chosen])

    def _typed(self, cells: list[tuple[int, str]], text: str) -> None:
        chosen = [self._names[row] for row, _ in cells]
        self._add([Rename(each.label, each.old, text, each.source) for each in chosen])

    def _add(self, renames: list[Rename]) -> None:
        self.renames += renames
        self.changed.emit()


def _outcome(name: BatchName) -> str:
    if name.joins:
        return f"one with the {name.label} that is here"
    return "kept apart" if name.is_in_use else "new"
