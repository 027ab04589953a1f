"""An open project: the steps, the controls of the current one, and the three panes."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QByteArray, QSettings, Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDockWidget, QMainWindow, QStackedWidget, QWidget

from ...engine.screening.follow_up import with_confirmation
from ...engine.screening.result import Screen
from ..acquire.panel import AcquirePanel
from ..auditing.panel import AuditQuestion
from ..bands.panel import BandsQuestion
from ..base.following import Later
from ..design.panel import DesignPanel
from ..panes.layout_map import LayoutMap
from ..panes.live import LivePane
from ..panes.panel import Panel
from ..panes.plate_map import PlateMapPane
from ..panes.spectrum import SpectrumPane
from ..report.panel import ReportPanel
from ..review.panel import ReviewPanel
from ..saved.panel import PredictPanel
from ..state.document import Document
from ..state.planner import Planner
from ..state.predictor import Predictor
from ..state.station import Station
from ..widgets.controls import badge, holder, line, scroll_area, stack
from ..widgets.fitting import fit_current_page
from .analyse_panel import AnalysePanel
from .pane import Pane
from .results_pane import ResultsPane
from .step_bar import StepBar
from .subset_bar import SubsetBar

# Qt refuses a layout that was saved with another number. Raise it when the panes are rearranged.
_LAYOUT_VERSION = 2
# The share of the width that leading results get.
_RESULTS_WIDTH = 0.63


class Workspace(QWidget):
    """Everything that the window shows of one project. It is empty until `build` has run."""

    def __init__(self, document: Document, station: Station) -> None:
        super().__init__()
        self.document, self.planner = document, Planner(document, station)
        document.setParent(self)
        self.predictor = Predictor(document)

    def build(self) -> Iterator[None]:
        """Create the views, yielding between them, since together they take a quarter second."""
        document, predictor = self.document, self.predictor
        yield
        self.plate_map = PlateMapPane(document, predictor)
        self.layout_map = LayoutMap(self.planner, predictor)
        yield
        self.spectrum, self.live = SpectrumPane(document), Later(partial(LivePane, self.planner))
        yield
        self.results = ResultsPane(self.planner, predictor)
        self.results.band_picked.connect(self.spectrum.mark)
        self.design = DesignPanel(self.planner)
        self.acquire = AcquirePanel(self.planner)
        yield
        self.review = ReviewPanel(document)
        yield
        self.analyse = AnalysePanel(document)
        yield
        self.audit = self.analyse.question(AuditQuestion)
        self.bands = self.analyse.question(BandsQuestion)
        self.predict = PredictPanel(document, predictor, lambda: self.analyse.roles.controls.value)
        self.report = ReportPanel(document, predictor)
        yield
        self.results.settings_restored.connect(self.audit.take_settings)
        self.results.contrast_shown.connect(self.bands.take_question)
        self.results.result_picked.connect(self.analyse.take_result)
        self.results.layout_wanted.connect(self._lay_out_hits)
        self._panels: tuple[Panel, ...] = (
            self.design,
            self.acquire,
            self.review,
            self.analyse,
            self.predict,
            self.report,
        )
        for each in self._panels:
            each.step_wanted.connect(self.go_to)
            each.tab_wanted.connect(self.results.turn_to)
        # While a plate is designed or measured, the upper panes show the plan and the instrument.
        self._maps, self._plots = QStackedWidget(), QStackedWidget()
        self._maps.addWidget(self.plate_map)
        self._maps.addWidget(self.layout_map)
        self._plots.addWidget(self.spectrum)
        self._plots.addWidget(self.live)
        fit_current_page(self._maps)
        fit_current_page(self._plots)
        yield
        self.steps = StepBar([panel.title for panel in self._panels])
        self._controls = QStackedWidget()
        self._controls.setFixedWidth(max(250, self.fontMetrics().horizontalAdvance("n") * 33))
        for panel in self._panels:
            scroll = scroll_area(panel)
            scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            self._controls.addWidget(scroll)
        self.simulated = badge("Simulated data")
        yield
        self._area = QMainWindow(dockNestingEnabled=True, animated=False)
        self._area.setWindowFlags(Qt.WindowType.Widget)
        panes = {"Plate map": self._maps, "Spectrum": self._plots, "Results": self.results}
        self.docks = [Pane(name, content) for name, content in panes.items()]
        self._dock_panes()
        self._gave_way = False
        yield
        self.subset_bar = SubsetBar(document)
        # A styled tab bar keeps its parent from following the theme, so it gets one of its own.
        top = line(holder(line(self.steps)), (self.subset_bar, 1), None)
        top.addWidget(self.simulated, 0, Qt.AlignmentFlag.AlignVCenter)
        body = line(self._controls, (self._area, 1))
        stack(top, (body, 1), on=self, margins=(4, 2, 6, 0), spacing=3)

        self._step: int | None = None
        self.steps.currentChanged.connect(self._enter_step)
        self.planner.station.changed.connect(self._pause_preprocessing_during_run)
        document.changed.connect(self._mark_simulated)
        document.changed.connect(self._spectra_changed)
        self._mark_simulated()
        predictor.reopen()
        self.review.take_keys_while(self.results.pages["Quality"])
        self.review.blind.toggled.connect(self._set_triage)
        self.results.currentChanged.connect(self._set_triage)
        self.results.currentChanged.connect(self._follow_results)

    @property
    def _panel(self) -> Panel:
        return self._panels[self.steps.currentIndex()]

    @property
    def _results_lead(self) -> bool:
        """Whether this step is about its results, so that the other panes stand beside them."""
        return self._panel in (self.analyse, self.predict, self.report)

    @property
    def _has_only_results(self) -> bool:
        """Whether the plate map and the spectrum have nothing to show."""
        return self._panel not in (self.design, self.acquire) and not len(self.document.labels)

    def _follow_results(self) -> None:
        name = self.results.tabText(self.results.currentIndex())
        self.review.follow_tab(name)
        if self._panel is self.analyse:
            self.analyse.follow_tab(name)
            self.results.offer(self.analyse.tabs, name)

    def _set_triage(self) -> None:
        triaging = self.results.tabText(self.results.currentIndex()) in ("Quality", "Identify")
        self.document.set_triage(triaging, self.review.blind.isChecked())

    def go_to(self, title: str) -> None:
        """Turn to the step with this title."""
        self.steps.setCurrentIndex([panel.title for panel in self._panels].index(title))

    def _lay_out_hits(self, screen: Screen) -> None:
        design, first = with_confirmation(self.document.contents, screen)
        self.planner.edit("lay out the hits", lambda: design)
        self.planner.turn_to(first)
        self.go_to(self.design.title)

    def review_in(self, tab: str) -> None:
        """Turn to this tab of the Review step."""
        self.go_to(self.review.title)
        self.results.turn_to(tab)

    def reset_layout(self) -> None:
        QSettings().remove("layout")
        self._lay_out()

    def remember_layout(self) -> None:
        if self._step is not None and not self._gave_way:
            state = self._area.saveState(_LAYOUT_VERSION)
            QSettings().setValue(f"layout/{self._panels[self._step].title}", state)

    def showEvent(self, event: QShowEvent) -> None:
        if self._step is None:
            QTimer.singleShot(0, self, self._enter_step)  # Once the panes know their size.

    def _enter_step(self) -> None:
        """Each step has its own layout: as the user left it, or else the one that suits it."""
        panel = self._panel
        self._controls.setCurrentIndex(self.steps.currentIndex())
        if panel is self.analyse:
            self.analyse.propose()
        self.results.offer(panel.tabs, panel.first_tab)
        at_bench = panel in (self.design, self.acquire)
        self.subset_bar.setVisible(not at_bench)
        self._maps.setCurrentIndex(at_bench)
        self._plots.setCurrentIndex(at_bench)
        self.planner.set_measuring(panel is self.acquire)
        self._pause_preprocessing_during_run()
        if not self.isVisible():
            return
        self.remember_layout()
        self._step = self.steps.currentIndex()
        self._lay_out()

    def _lay_out(self) -> None:
        saved = QSettings().value(f"layout/{self._panel.title}")
        if not (isinstance(saved, QByteArray) and self._area.restoreState(saved, _LAYOUT_VERSION)):
            self._dock_panes()
            self._share_room()
        self._gave_way = self._has_only_results
        if self._gave_way:
            for dock in self.docks[:2]:
                dock.hide()

    def _spectra_changed(self) -> None:
        # While a step is being entered, the panes are still those of the last one.
        is_entered = self._step == self.steps.currentIndex()
        if is_entered and self._gave_way != self._has_only_results:
            self.remember_layout()
            self._lay_out()

    def _pause_preprocessing_during_run(self) -> None:
        at_bench = self._maps.currentWidget() is self.layout_map
        self.document.set_preprocessing_paused(at_bench and self.planner.station.runner is not None)

    def _dock_panes(self) -> None:
        plate_map, spectrum, results = self.docks
        for dock in self.docks:
            dock.setFloating(False)
            self._area.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, dock)
            dock.show()
        if self._results_lead:
            self._area.splitDockWidget(results, plate_map, Qt.Orientation.Horizontal)
            self._area.splitDockWidget(plate_map, spectrum, Qt.Orientation.Vertical)
        else:
            self._area.splitDockWidget(plate_map, results, Qt.Orientation.Vertical)
            self._area.splitDockWidget(plate_map, spectrum, Qt.Orientation.Horizontal)

    def _share_room(self) -> None:
        plate_map, spectrum, results = self.docks
        spectrum.setVisible(self._panel is not self.design)
        if self._results_lead:
            self._divide(results, plate_map, _RESULTS_WIDTH, Qt.Orientation.Horizontal)
            self._divide(plate_map, spectrum, 0.5, Qt.Orientation.Vertical)
        else:
            self._divide(results, plate_map, self._panel.results_share, Qt.Orientation.Vertical)
            self._divide(plate_map, spectrum, 0.48, Qt.Orientation.Horizontal)

    def _divide(
        self, first: QDockWidget, second: QDockWidget, share: float, way: Qt.Orientation
    ) -> None:
        """Give `first` this share of the width or height, and `second` the rest."""
        room = self._area.width() if way == Qt.Orientation.Horizontal else self._area.height()
        self._area.resizeDocks([first, second], [round(room * s) for s in (share, 1 - share)], way)

    def _mark_simulated(self) -> None:
        self.simulated.setVisible(self.document.contents.simulated)
