"""Counts on the left; the progress of background work, and Cancel, on the right."""

from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QStatusBar

from ...engine.base.wording import count
from ...engine.data.spectra import spans
from ..base.jobs import Jobs
from ..state.document import Document
from ..widgets.controls import button, configured, holder, label, line, note


class StatusBar(QStatusBar):
    """Shows how many spectra there are, and the progress of the latest job.

    `review_wanted` gives the tab of Review that changes what was clicked.
    """

    review_wanted = Signal(str)

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(sizeGripEnabled=False)
        self._jobs = jobs
        self.counts, self.activity = label(wrap=False), label(wrap=False)
        self._bar = configured(QProgressBar(), maximum=1000, textVisible=False, maximumWidth=180)
        self.cancel = button("Cancel", jobs.cancel)
        self.setMinimumHeight(self.cancel.sizeHint().height() + 6)
        self.counts.setIndent(8)
        self.left_out = button("", partial(self.review_wanted.emit, "Quality"))
        self.range = button("", partial(self.review_wanted.emit, "Recipe"))
        configured(self.left_out, flat=True, toolTip="See which, and why")
        configured(self.range, flat=True, toolTip="Change it in the recipe's Crop step")
        self._saved = note("All changes are saved")
        self._saved.setWordWrap(False)
        self._facts = holder(line(self.counts, self.left_out, self.range, self._saved, None))
        # A long range must not make the window wider.
        self._facts.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.addWidget(self._facts, 1)
        for widget in (self.activity, self._bar, self.cancel):
            self.addPermanentWidget(widget)
        self._ticks = QTimer(self, interval=500)
        self._ticks.timeout.connect(self._show_jobs)
        jobs.changed.connect(self._show_jobs)
        self._show_jobs()

    def show_counts(self, document: Document | None) -> None:
        processed = document.processed if document else None
        lost = int((document.excluded != "").sum()) if document and processed else 0
        self.left_out.setText(f"{lost:,} left out")
        self.left_out.setVisible(lost > 0)
        self.range.setText(f"Range {spans(processed.spectra.shift)}" if processed else "")
        self.range.setVisible(processed is not None)
        self._saved.setVisible(document is not None)
        if document is None:
            self.counts.clear()
            return
        parts = [count(len(document.labels))]
        if processed:
            parts.append(f"{len(document.excluded) - lost:,} kept")
        if len(document.selection):
            parts.append(f"{len(document.selection):,} selected")
        self.counts.setText(", ".join(parts))

    def _show_jobs(self) -> None:
        shown = self._jobs.shown
        self._ticks.start() if shown else self._ticks.stop()
        for widget in (self.activity, self._bar, self.cancel):
            widget.setVisible(bool(shown))
        if shown:
            self.activity.setText(f"{shown[-1].text[:80]}…{shown[-1].watch.text()}")
            self._bar.setValue(round(1000 * shown[-1].share))
