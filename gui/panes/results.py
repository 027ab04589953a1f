"""The results pane. Each step shows the tabs that go with it."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabWidget

from ramanplate.engine.validation.analysis import Analysis
from ramanplate.gui.following import Later
from ramanplate.gui.planner import Planner
from ramanplate.gui.predictor import Predictor
from ramanplate.gui.results.audit import AuditTab
from ramanplate.gui.results.bands import BandsTab
from ramanplate.gui.results.calibration import CalibrationTab
from ramanplate.gui.results.classes import ClassesTab
from ramanplate.gui.results.explore import ExploreTab
from ramanplate.gui.results.history import HistoryTab
from ramanplate.gui.results.labels import LabelsTab
from ramanplate.gui.results.losses import LossesTab
from ramanplate.gui.results.plan import PlanTab
from ramanplate.gui.results.predictions import PredictionsTab
from ramanplate.gui.results.quality import QualityTab
from ramanplate.gui.results.recipe import RecipeTab
from ramanplate.gui.results.run import RunTab
from ramanplate.gui.results.stage import StageTab


class ResultsPane(QTabWidget):
    band_picked = Signal(object)
    settings_restored = Signal(object)

    def __init__(self, planner: Planner, predictor: Predictor) -> None:
        super().__init__(documentMode=True)
        self._document = document = planner.document
        self.pages = {
            "Plan": Later(partial(PlanTab, planner)),
            "Stage": Later(partial(StageTab, planner)),
            "Run": Later(partial(RunTab, planner)),
            "Audit": Later(partial(AuditTab, document)),
            "Classes": Later(partial(ClassesTab, document)),
            "Quality": Later(partial(QualityTab, document)),
            "Losses": Later(partial(LossesTab, document)),
            "Explore": Later(partial(ExploreTab, document)),
            "Recipe": Later(partial(RecipeTab, document)),
            "Calibration": Later(partial(CalibrationTab, document)),
            "Labels": Later(partial(LabelsTab, document)),
            "Bands": Later(self._bands),
            "Predictions": Later(partial(PredictionsTab, document, predictor)),
            "History": Later(self._history),
        }
        for name, page in self.pages.items():
            self.addTab(page, name)

    def offer(self, names: Sequence[str], current: str) -> None:
        self.turn_to(current)
        for at, name in enumerate(self.pages):
            self.setTabVisible(at, name in names)

    def turn_to(self, name: str) -> None:
        self.setTabVisible(self.indexOf(self.pages[name]), True)
        self.setCurrentWidget(self.pages[name])

    def _bands(self) -> BandsTab:
        tab = BandsTab(self._document)
        tab.band_picked.connect(self.band_picked)
        return tab

    def _history(self) -> HistoryTab:
        tab = HistoryTab(self._document)
        tab.shown.connect(self._show_audit)
        tab.restored.connect(self.settings_restored)
        return tab

    def _show_audit(self, analysis: Analysis) -> None:
        self.pages["Audit"].view.turn_to(analysis)
        self.turn_to("Audit")
