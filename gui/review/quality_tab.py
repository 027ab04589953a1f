"""The Quality tab: the rules' scores, and the reason for each spectrum that is left out."""

import pandas as pd
from PySide6.QtWidgets import QWidget

from ...engine.data.labels import EXCLUDED
from ...engine.metadata.provenance import full_sources, source_column
from ...engine.preprocessing.summary import REASONS, tally
from ..base.following import follow
from ..state.document import Document
from ..widgets.controls import TAB_MARGINS, label, splitter, stack
from ..widgets.table import Table
from .thresholds import Thresholds


class QualityTab(QWidget):
    """The rules' thresholds, beside a table of each spectrum's scores."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.headline, self.notes = label(bold=True, size=1.15), label()
        self.thresholds, self.table = Thresholds(document), Table("Spectra")
        self.table.source.tips = REASONS
        self.table.picked.connect(document.select)
        split = splitter(self.thresholds, self.table, [520, 560])
        stack(self.headline, self.notes, (split, 1), on=self, margins=TAB_MARGINS)
        follow(self, self._show, document.changed, document.colouring_changed)
        follow(self, self._follow, document.selection_changed)

    def _follow(self) -> None:
        self.table.select_keys(self._document.selection)

    def _show(self) -> None:
        document, processed = self._document, self._document.processed
        by_hand = {
            key: made.reason or ("kept" if made.keep else "rejected")
            for key, made in document.contents.decisions.items()
        }
        decided = pd.Series(by_hand, dtype=object).reindex(document.labels.index, fill_value="")
        columns = [document.excluded.to_frame(EXCLUDED), decided.to_frame("by hand")]
        if processed is None:
            self.headline.setText(document.problem or "Preprocessing…")
        else:
            kept, total = (document.excluded == "").sum(), len(document.excluded)
            left_out = f" Left out: {tally(document.excluded)}." if kept < total else ""
            self.headline.setText(f"{kept:,} of {total:,} spectra are kept.{left_out}")
            names = {"dim": "signal", "outlier": "distance", "saturated": "clipped"}
            columns.append(processed.scores.rename(columns=names))
        notes = processed.notes if processed else []
        self.notes.setText(" ".join(notes))
        self.notes.setVisible(bool(notes))
        columns.append(document.shown_labels)
        frame = pd.concat(columns, axis=1)
        if document.blind:
            frame = frame.loc[document.worst_first]  # The order of import would give classes away.
        else:
            frame[source_column(document.labels)] = document.sources
            self.table.source.tips = full_sources(document.contents) | REASONS
        self.table.show_frame(frame)
        self._follow()
