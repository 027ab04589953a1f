"""The results pane."""

from PySide6.QtWidgets import QTabWidget

from ramanplate.gui.planner import Planner
from ramanplate.gui.results.audit import AuditTab
from ramanplate.gui.results.plan import PlanTab
from ramanplate.gui.results.quality import QualityTab
from ramanplate.gui.results.run import RunTab
from ramanplate.gui.results.stage import StageTab


class ResultsPane(QTabWidget):
    def __init__(self, planner: Planner) -> None:
        super().__init__(documentMode=True)
        document = planner.document
        self.plan, self.stage, self.run = PlanTab(planner), StageTab(planner), RunTab(planner)
        self.addTab(self.plan, "Plan")
        self.addTab(self.stage, "Stage")
        self.addTab(self.run, "Run")
        self.quality, self.audit = QualityTab(document), AuditTab(document)
        self.addTab(self.quality, "Quality")
        self.addTab(self.audit, "Audit")

    def turn_to(self, name: str) -> None:
        self.setCurrentIndex([self.tabText(at) for at in range(self.count())].index(name))
