"""The results pane."""

from PySide6.QtWidgets import QTabWidget

from ramanplate.gui.document import Document
from ramanplate.gui.results.audit import AuditTab
from ramanplate.gui.results.quality import QualityTab


class ResultsPane(QTabWidget):
    def __init__(self, document: Document) -> None:
        super().__init__(documentMode=True)
        self.quality, self.audit = QualityTab(document), AuditTab(document)
        self.addTab(self.quality, "Quality")
        self.addTab(self.audit, "Audit")

    def turn_to(self, name: str) -> None:
        self.setCurrentIndex([self.tabText(at) for at in range(self.count())].index(name))
