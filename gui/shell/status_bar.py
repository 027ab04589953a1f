"""Counts on the left; the progress of background work, and Cancel, on the right."""

from PySide6.QtWidgets import QProgressBar, QStatusBar

from ...engine.base.wording import count
from ...engine.data.spectra import spans
from ..base.jobs import Jobs
from ..state.document import Document
from ..widgets.controls import button, configured, label


class StatusBar(QStatusBar):
    """Shows how many spectra there are, and the progress of the latest job."""

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(sizeGripEnabled=False)
        self._jobs = jobs
        self.counts, self.activity = label(wrap=False), label(wrap=False)
        self._bar = configured(QProgressBar(), maximum=1000, textVisible=False, maximumWidth=180)
        self.cancel = button("Cancel", jobs.cancel)
        self.setMinimumHeight(self.cancel.sizeHint().height() + 6)
        self.counts.setIndent(8)
        self.addWidget(self.counts)
        for widget in (self.activity, self._bar, self.cancel):
            self.addPermanentWidget(widget)
        jobs.changed.connect(self._show_jobs)
        self._show_jobs()

    def show_counts(self, document: Document | None) -> None:
        if document is None:
            self.counts.clear()
            return
        parts = [count(len(document.labels))]
        if document.processed:
            parts.append(f"{(document.excluded == '').sum():,} kept")
            parts.append(f"range {spans(document.processed.spectra.shift)}")
        if len(document.selection):
            parts.append(f"{len(document.selection):,} selected")
        self.counts.setText(", ".join(parts) + "    All changes are saved")

    def _show_jobs(self) -> None:
        shown = self._jobs.shown
        for widget in (self.activity, self._bar, self.cancel):
            widget.setVisible(bool(shown))
        if shown:
            self.activity.setText(f"{shown[-1].text[:80]}…")
            self._bar.setValue(round(1000 * shown[-1].share))
