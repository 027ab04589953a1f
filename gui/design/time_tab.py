"""The Time tab: what fits the hours there are, and where the next hour is best spent."""

from PySide6.QtWidgets import QWidget

from ...engine.acquisition import budget
from ...engine.auditing.next_hour import Curves, curves_chart, learning_curves
from ...engine.data.plan import Method
from ...engine.declared import changed
from ..base.following import follow
from ..state.planner import Planner
from ..widgets.chart_view import ChartView
from ..widgets.controls import TAB_MARGINS, button, configured, enable, label, line, stack
from ..widgets.figure_buttons import FigureButtons
from ..widgets.form import NumberBox

_JOB = "next hour"
_WHY = "Once plates are measured, see what fewer sites, frames or plates would have scored."


class TimeTab(QWidget):
    """A budget of hours, beside the curves of score against hours."""

    def __init__(self, planner: Planner) -> None:
        super().__init__()
        self._planner, self._document = planner, planner.document
        self._fitted: Method | None = None
        self.hours = configured(NumberBox(0.1, 10_000, "hours", 1), accessibleName="Hours", value=8)
        self.hours.valueChanged.connect(self._show)
        self.fits, self.use = label(), button("Use these settings", self._use)
        self.advice, self.chart = label(_WHY), ChartView(self._document.jobs)
        self.ask = button("Where does the next hour go?", self._ask)
        self._figure = configured(FigureButtons(self.chart.edit), visible=False)
        asked = line(label("For each plate I have", bold=True, wrap=False), self.hours, None)
        words = stack(
            asked,
            self.fits,
            line(self.use, None),
            None,
            self.advice,
            line(self.ask, self._figure, None),
        )
        line((words, 1), (self.chart, 1), on=self, margins=TAB_MARGINS)
        self.chart.hide()
        follow(self, self._show, planner.changed)

    def _show(self) -> None:
        planner, method = self._planner, self._planner.design.method
        plate, self._fitted = planner.plate, None
        samples = sum(well.holds_cells for well in plate.wells.values())
        said = "Give some wells a label first."
        if samples:
            self._fitted = budget.fitted(plate, method, 3600 * self.hours.value())
            said = budget.told(plate, method, self._fitted)
        self.fits.setText(said)
        enable(self.use, "" if self._fitted not in (None, method) else said)
        enable(self.ask, "" if len(self._document.labels) else "Measure a plate first.")

    def _use(self) -> None:
        planner = self._planner
        planner.edit("fit the time", lambda: changed(planner.design, method=self._fitted))

    def _ask(self) -> None:
        document = self._document
        contents, roles = document.contents, document.roles
        document.jobs.start(
            "Scoring",
            lambda progress: learning_curves(contents, roles, progress),
            self._take,
            key=_JOB,
        )

    def _take(self, curves: Curves) -> None:
        self.advice.setText(curves.advice)
        self.chart.show_chart(curves_chart(curves))
        self.chart.show()
        self._figure.show()
