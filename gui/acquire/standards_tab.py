"""The Standards tab: the instrument over months."""

from datetime import datetime

from PySide6.QtWidgets import QWidget

from ...engine.acquisition.history import History, Limits, update_history
from ...engine.exploring.history_chart import history_chart
from ..base.following import follow
from ..state.planner import Planner
from ..widgets import notifier
from ..widgets.chart_view import ChartView
from ..widgets.controls import (
    TAB_MARGINS,
    Choice,
    button,
    configured,
    holder,
    label,
    line,
    stack,
    tip,
)
from ..widgets.figure_buttons import FigureButtons
from ..widgets.form import Form

_NONE_YET = (
    "No standard has been measured yet. In Design, let a well hold one. Each run then adds to a "
    "record of the instrument that all your projects share."
)


class StandardsTab(QWidget):
    """One standard's readings against their dates, beside the limits."""

    def __init__(self, planner: Planner) -> None:
        super().__init__()
        self._document, self._history = planner.document, History()
        self.state, self.chart = label(bold=True), ChartView(planner.document.jobs)
        self.which, self.limits = Choice(self._show, "Standard", 18), Form(Limits())
        self.limits.edited.connect(lambda limits: self._update(limits=limits))
        self.serviced = button("Start anew…", self._ask_to_start_anew)
        self.serviced.setToolTip(tip("After a service, let the next readings say what is usual."))
        side = stack(
            self.which, self.limits, None, line(self.serviced, FigureButtons(self.chart.edit))
        )
        self._body = configured(holder(line((self.chart, 1), side)), visible=False)
        stack(self.state, (self._body, 1), None, on=self, margins=TAB_MARGINS)
        follow(self, self._update, planner.station.run_ended)

    def _update(self, **changes: object) -> None:
        contents = self._document.project.contents
        self._document.jobs.start("", lambda _: update_history(contents, **changes), self._take)

    def _take(self, history: History) -> None:
        self._history = history
        names = [
            (f"{material}, {device or 'unnamed'}", (device, material))
            for device, material in history.series
        ]
        self.which.offer(names, self.which.value)
        self.limits.show_value(history.limits)
        self._show()

    def _show(self) -> None:
        history, chosen = self._history, self.which.value
        self._body.setVisible(chosen is not None)
        if chosen is None:
            self.state.setText(_NONE_YET)
            return
        warnings = " ".join(f"⚠ {each}" for each in history.warnings(chosen[0]))
        self.state.setText(warnings or "✓ The last reading of each standard is within its limits.")
        self.chart.show_chart(history_chart(history, *chosen))

    def _ask_to_start_anew(self) -> None:
        since = self._history.since | {self.which.value[0]: f"{datetime.now():%Y-%m-%d %H:%M:%S}"}
        question = (
            "Let the next five readings say what is usual? The earlier ones stay in the chart."
        )
        notifier.ask(self, question, lambda: self._update(since=since))
