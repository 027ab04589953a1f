"""The results pane. Each step shows the tabs that go with it."""

from collections.abc import Sequence

from PySide6.QtWidgets import QTabWidget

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
    def __init__(self, planner: Planner, predictor: Predictor) -> None:
        super().__init__(documentMode=True)
        document = planner.document
        self.plan, self.stage, self.run = PlanTab(planner), StageTab(planner), RunTab(planner)
        self.audit, self.quality = AuditTab(document), QualityTab(document)
        self.losses, self.explore = LossesTab(document), ExploreTab(document)
        self.calibration = CalibrationTab(document)
        self.classes, self.history = ClassesTab(document), HistoryTab(document)
        self.recipe, self.labels = RecipeTab(document), LabelsTab(document)
        self.bands, self.predictions = BandsTab(document), PredictionsTab(document, predictor)
        self._names = ["Plan", "Stage", "Run", "Audit", "Classes", "Quality", "Losses", "Explore"]
        self._names += ["Recipe", "Calibration", "Labels", "Bands", "Predictions", "History"]
        for name in self._names:
            self.addTab(getattr(self, name.lower()), name)
        self.history.shown.connect(self.audit.turn_to)
        self.history.shown.connect(lambda: self.turn_to("Audit"))

    def offer(self, names: Sequence[str]) -> None:
        """Show only these tabs, and turn to the first."""
        self.turn_to(names[0])
        for at, name in enumerate(self._names):
            self.setTabVisible(at, name in names)

    def turn_to(self, name: str) -> None:
        self.setTabVisible(self._names.index(name), True)
        self.setCurrentIndex(self._names.index(name))
