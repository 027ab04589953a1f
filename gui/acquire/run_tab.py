"""The Run tab: how far the run is, or how the runs so far ended."""

from datetime import datetime, timedelta

from PySide6.QtWidgets import QProgressBar, QWidget

from ...engine.acquisition import summary
from ...engine.acquisition.runner import Saved
from ...engine.base.wording import duration
from ..base.following import follow
from ..state.planner import Planner
from ..widgets.controls import configured, label, stack
from ..widgets.table import Table


class RunTab(QWidget):
    """The progress of the current run, above the log of all."""

    def __init__(self, planner: Planner) -> None:
        super().__init__()
        self._planner, self._station = planner, planner.station
        self._left = ""
        self._lines: list[int] | None = None
        self.headline, self.log = label(bold=True), Table("Log of the runs")
        self.log.wrap_text()
        self.bar = configured(QProgressBar(), maximum=1000, accessibleName="Run")
        stack(self.headline, self.bar, (self.log, 1), None, on=self)
        follow(self, self._show, planner.changed)
        self._station.jobs.changed.connect(self._show_progress)
        self._station.spectrum_arrived.connect(self._progressed)

    def _progressed(self, latest: object) -> None:
        if isinstance(latest, Saved):
            seconds = latest.seconds_left / self._station.setup.pace
            end = datetime.now() + timedelta(seconds=seconds)
            self._left = f" About {duration(seconds)} left, until {end:%a %H:%M}."
            self._show_progress()

    def _show_progress(self) -> None:
        runner, jobs = self._station.runner, self._station.jobs.shown
        self._show_log()
        self.bar.setVisible(runner is not None)
        if runner and jobs:
            doing = "Pausing after this site" if runner.pause_wanted else jobs[-1].text
            self.headline.setText(f"{doing}.{self._left} {self._station.warning}".strip())
            self.bar.setValue(round(1000 * jobs[-1].share))

    def _show(self) -> None:
        contents, running = self._planner.document.contents, self._station.runner
        if not running:
            self._left = ""
            last = contents.runs and summary.describe(contents, len(contents.runs) - 1)
            self.headline.setText(last or "No run yet. Press Start run.")
        self._show_progress()

    def _show_log(self) -> None:
        """From the project itself, which is ahead of the document during a run."""
        contents = self._planner.document.project.contents
        if (lines := [len(run.log) for run in contents.runs]) != self._lines:
            self._lines = lines
            self.log.show_frame(summary.log_table(contents))
            self.log.setVisible(bool(lines))
