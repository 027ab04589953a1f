"""The results pane. Each step shows the tabs that go with it."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabWidget

from ...engine.validation.audit_result import Analysis
from ..acquire.run_tab import RunTab
from ..acquire.stage_tab import StageTab
from ..acquire.standards_tab import StandardsTab
from ..auditing.classes_tab import ClassesTab
from ..auditing.history_tab import HistoryTab
from ..auditing.tab import AuditTab
from ..bands.tab import BandsTab
from ..base.following import Later
from ..design.plan_tab import PlanTab
from ..design.time_tab import TimeTab
from ..exploring.clusters_tab import ClustersTab
from ..exploring.components_tab import ComponentsTab
from ..exploring.map_tab import MapTab
from ..exploring.tab import ExploreTab
from ..panes.answer_tab import AnswerTab
from ..quantities.tab import AmountsTab
from ..report.preview_tab import PreviewTab
from ..responses.measures_tab import MeasuresTab
from ..responses.tab import ComparisonTab
from ..review.calibration_tab import CalibrationTab
from ..review.identify_tab import IdentifyTab
from ..review.labels_tab import LabelsTab
from ..review.losses_tab import LossesTab
from ..review.quality_tab import QualityTab
from ..review.recipe_tab import RecipeTab
from ..saved.predictions_tab import PredictionsTab
from ..screening.tab import HitsTab
from ..state.planner import Planner
from ..state.predictor import Predictor
from ..widgets.fitting import fit_current_page

# By name, the tabs that show one kind of stored result. A question lists its own in `tabs`.
RESULT_TABS: dict[str, type[AnswerTab]] = {
    "Amounts": AmountsTab,
    "Comparison": ComparisonTab,
    "Clusters": ClustersTab,
    "Components": ComponentsTab,
}
_NARROWEST = 480


class ResultsPane(QTabWidget):
    """Every tab of results, by name in `pages`. Each is built when it first shows."""

    band_picked = Signal(object)
    settings_restored = Signal(object)
    contrast_shown = Signal(object)
    layout_wanted = Signal(object)
    result_picked = Signal(object)

    def __init__(self, planner: Planner, predictor: Predictor) -> None:
        super().__init__(documentMode=True)
        self._document = document = planner.document
        self.pages = {
            "Plan": Later(partial(PlanTab, planner)),
            "Time": Later(partial(TimeTab, planner)),
            "Stage": Later(partial(StageTab, planner)),
            "Run": Later(partial(RunTab, planner)),
            "Standards": Later(partial(StandardsTab, planner)),
            "Preview": Later(partial(PreviewTab, document)),
            "Audit": Later(partial(AuditTab, document, self.settings_restored.emit)),
            "Bands": Later(self._bands),
            "Hits": Later(self._hits),
            "Measures": Later(partial(MeasuresTab, document)),
            "Quality": Later(partial(QualityTab, document)),
            "Identify": Later(partial(IdentifyTab, document)),
            "Explore": Later(partial(ExploreTab, document)),
            "Map": Later(partial(MapTab, document, predictor)),
            **{name: Later(partial(self._answers, tab)) for name, tab in RESULT_TABS.items()},
            "Classes": Later(partial(ClassesTab, document)),
            "Losses": Later(partial(LossesTab, document)),
            "Recipe": Later(partial(RecipeTab, document)),
            "Calibration": Later(partial(CalibrationTab, document)),
            "Labels": Later(partial(LabelsTab, document)),
            "Predictions": Later(partial(PredictionsTab, document, predictor)),
            "History": Later(self._history),
        }
        for name, page in self.pages.items():
            self.addTab(page, name)
        fit_current_page(self)
        # Else a tab with a long row of controls would push the window past the screen's edge.
        self.setMinimumWidth(_NARROWEST)

    def offer(self, names: Sequence[str], current: str) -> None:
        """Show the tabs with these names, and turn to the `current` one."""
        self.turn_to(current)
        for at, name in enumerate(self.pages):
            self.setTabVisible(at, name in names)

    def turn_to(self, name: str) -> None:
        self.setTabVisible(self.indexOf(self.pages[name]), True)
        self.setCurrentWidget(self.pages[name])

    def _answers(self, kind: type[AnswerTab]) -> AnswerTab:
        tab = kind(self._document)
        tab.picked.connect(self.result_picked)
        return tab

    def _hits(self) -> HitsTab:
        tab = HitsTab(self._document)
        tab.picked.connect(self.result_picked)
        tab.layout_wanted.connect(self.layout_wanted)
        return tab

    def _bands(self) -> BandsTab:
        tab = BandsTab(self._document)
        tab.band_picked.connect(self.band_picked)
        tab.shown.connect(self.contrast_shown)
        return tab

    def _history(self) -> HistoryTab:
        tab = HistoryTab(self._document)
        tab.shown.connect(self._show_audit)
        tab.restored.connect(self.settings_restored)
        return tab

    def _show_audit(self, analysis: Analysis) -> None:
        self.pages["Audit"].view.turn_to(analysis)
        self.turn_to("Audit")
