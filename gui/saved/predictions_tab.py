"""The Predictions tab: what the saved model makes of each well, or of each spectrum."""

import numpy as np
import pandas as pd
from PySide6.QtWidgets import QCheckBox, QWidget

from ..base.following import follow
from ..state.document import Document
from ..state.predictor import Predictor
from ..widgets.controls import TAB_MARGINS, Tabs, button, label, line, stack
from ..widgets.table import Table


class PredictionsTab(QWidget):
    """A table of the model's predictions. Picking rows selects their spectra."""

    def __init__(self, document: Document, predictor: Predictor) -> None:
        super().__init__()
        self._document, self._predictor = document, predictor
        self._members: list[np.ndarray] | None = None
        self.headline, self.about = label(bold=True, size=1.1), label()
        self.level = Tabs("Level", ("By well or sample", "By spectrum"))
        self.level.currentChanged.connect(self._show)
        self.table = Table("Predictions")
        self.table.picked.connect(self._select)
        self.export = button("Export…", self.table.export)
        self.provenance = QCheckBox("Time, position and settings")
        self.provenance.clicked.connect(self._show)
        bar = line(self.level, None, self.provenance, self.export)
        stack(self.headline, self.about, bar, (self.table, 1), on=self, margins=TAB_MARGINS)
        follow(self, self._show, predictor.changed)

    def _show(self) -> None:
        model, found = self._predictor.model, self._predictor.predictions
        notes = [*(found.notes if found else []), *(model.about.notes if model else [])]
        self.about.setText(
            " ".join([model.describe(), *notes]) if model else "Train one, or open one."
        )
        waiting = self._predictor.problem or ("Predicting…" if model else "No model is in use.")
        self.headline.setText(found.summary() if found else waiting)
        frame, self._members = pd.DataFrame(), None
        if found and self.level.currentIndex():
            frame = found.by_spectrum(self.provenance.isChecked())
        elif found:
            frame, self._members = found.by_well()
        self.table.show_frame(frame)
        self.provenance.setVisible(self.level.currentIndex() > 0)
        self.export.setEnabled(found is not None)

    def _select(self, rows: np.ndarray) -> None:
        members = self._members
        self._document.select([key for row in rows for key in members[row]] if members else rows)
