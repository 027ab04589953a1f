"""The dialog that labels the project's spectra from a sample table or a plate map."""

import pandas as pd
from PySide6.QtWidgets import QCheckBox, QDialog, QWidget

from ...engine.base.wording import count
from ...engine.imports.stored_labels import TableLabels, table_labels
from ..base.jobs import Jobs
from ..state.document import Document
from ..widgets.controls import button, configured, enable, label, line, scrolling, stack
from ..widgets.table import Table
from .encoding_choice import EncodingChoice
from .table_choice import TableChoice

_START = "Choose a table with a row for each file, sample or other label, or a plate map."


class JoinDialog(QDialog):
    """Previews the labels that a table would give, and applies them as one edit."""

    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent)
        configured(self, windowTitle="Labels from a table")
        self.resize(640, 460)
        self._document, self.jobs = document, Jobs(self)
        self._found: TableLabels | None = None
        self._labels_seen: object = None
        self.tables = TableChoice()
        self.tables.changed.connect(self._join)
        self.encoding = EncodingChoice()
        self.encoding.changed.connect(self._join)
        self.table, self.summary, self.notes = Table("Changes"), label(bold=True), label()
        self.replacing = QCheckBox()
        self.replacing.clicked.connect(self._enable)
        self.confirm = button("Apply", self._apply, main=True)
        top = line(self.tables, None)
        notes = configured(scrolling(self.notes), minimumHeight=50, maximumHeight=80)
        buttons = line(self.replacing, None, button("Cancel", self.reject), self.confirm)
        stack(top, self.encoding, self.summary, (self.table, 1), notes, buttons, on=self)
        document.changed.connect(self._follow)
        self._join()

    def _follow(self) -> None:
        if self._document.contents.label_table is not self._labels_seen:
            self._join()

    def _join(self) -> None:
        contents = self._document.contents
        self._labels_seen = contents.label_table
        self.tables.offer(contents.labels.columns)
        table, plate_map, join = self.tables.table, self.tables.plate_map, self.tables.join
        encoding = self.encoding.encoding
        self.jobs.cancel("join")
        self._show(None, "Reading…" if table or plate_map else _START)
        if table or plate_map:
            self.jobs.start(
                "",
                lambda progress: table_labels(contents, table, plate_map, join, encoding),
                self._show,
                key="join",
                failed=lambda error: self._show(None, str(error)),
            )

    def _show(self, found: TableLabels | None, why_not: str = "") -> None:
        self._found, replaced = found, found.replaced if found else 0
        added = len(found.cells) - replaced if found else 0
        self.summary.setText(why_not or f"{count(added, 'label')} will be added.")
        self.encoding.show_words(found.doubtful if found else [])
        self.notes.setText(" ".join(found.notes) if found else "")
        self.table.show_frame(found.table() if found else pd.DataFrame())
        self.replacing.setText(f"Also replace {count(replaced, 'label')} that the project has")
        self.replacing.setVisible(bool(replaced))
        self._enable()

    def _enable(self) -> None:
        found = self._found
        kept = found.replaced if found and not self.replacing.isChecked() else 0
        enable(self.confirm, "" if found and len(found.cells) > kept else "Nothing would change.")

    def _apply(self) -> None:
        if self._found:
            edit = self._found.edit(self.replacing.isChecked())
            self.accept()
            self._document.edit("labels from a table", edit)

    def done(self, result: int) -> None:
        self._document.changed.disconnect(self._follow)
        self.jobs.stop()
        super().done(result)
