"""The Quality tab: how many spectra were kept, and the reason for each that was not."""

import pandas as pd
from PySide6.QtWidgets import QVBoxLayout, QWidget

from ramanplate.engine.labels import EXCLUDED
from ramanplate.engine.quality.summary import REASONS, tally
from ramanplate.gui.document import Document
from ramanplate.gui.table import Table
from ramanplate.gui.widgets import label


class QualityTab(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.headline, self.notes = label(bold=True, size=1.15), label()
        self.table = Table("Spectra")
        self.table.source.tips = REASONS
        self.table.picked.connect(document.select)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 6, 8, 4)
        for widget in (self.headline, self.notes, self.table):
            layout.addWidget(widget)
        document.changed.connect(self._show)
        document.selection_changed.connect(self._follow)
        self._show()

    def _follow(self) -> None:
        self.table.select_keys(self._document.selection)

    def _show(self) -> None:
        document, processed = self._document, self._document.processed
        columns = [document.excluded.to_frame(EXCLUDED), document.labels]
        if processed is None:
            self.headline.setText(document.problem or "Preprocessing…")
        else:
            kept, total = (document.excluded == "").sum(), len(document.excluded)
            left_out = f" Left out: {tally(document.excluded)}." if kept < total else ""
            self.headline.setText(f"{kept:,} of {total:,} spectra are kept.{left_out}")
            columns.append(processed.scores.add_suffix(" score"))
        notes = processed.notes if processed else []
        self.notes.setText(" ".join(notes))
        self.notes.setVisible(bool(notes))
        sources = document.contents.origin["source"][document.labels.index]
        columns.append(sources.map(lambda path: path.rpartition("/")[2]).to_frame("source"))
        self.table.show_frame(pd.concat(columns, axis=1))
        self._follow()
