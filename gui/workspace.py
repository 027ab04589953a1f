"""An open project: the steps, the controls of the current one, and the three panes."""

from PySide6.QtCore import QByteArray, QSettings, Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QDockWidget,
    QFrame,
    QHBoxLayout,
    QMainWindow,
    QScrollArea,
    QStackedWidget,
    QTabBar,
    QVBoxLayout,
    QWidget,
)

from ramanplate.gui.document import Document
from ramanplate.gui.panes.plate_map import PlateMapPane
from ramanplate.gui.panes.results import ResultsPane
from ramanplate.gui.panes.spectrum import SpectrumPane
from ramanplate.gui.steps.analyse import AnalysePanel
from ramanplate.gui.steps.data import DataPanel
from ramanplate.gui.steps.review import ReviewPanel
from ramanplate.gui.widgets import badge, having


class Workspace(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        document.setParent(self)
        self.plate_map = PlateMapPane(document)
        self.spectrum = SpectrumPane(document)
        self.results = ResultsPane(document)
        self.data = DataPanel(document)
        self.review = ReviewPanel(document)
        self.analyse = AnalysePanel(document)
        self._panels = (self.data, self.review, self.analyse)
        self.review.finished.connect(lambda: self.go_to("Analyse"))
        self.analyse.run.clicked.connect(lambda: self.results.turn_to("Audit"))

        self.steps = having(QTabBar(), drawBase=False, expanding=False, accessibleName="Step")
        self._controls = QStackedWidget()
        self._controls.setFixedWidth(max(250, self.fontMetrics().horizontalAdvance("n") * 33))
        for number, panel in enumerate(self._panels, 1):
            self.steps.addTab(f"     &{number}  {panel.title}     ")
            scroll = having(QScrollArea(), widgetResizable=True, frameShape=QFrame.Shape.NoFrame)
            scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            scroll.setWidget(panel)
            self._controls.addWidget(scroll)
        self.simulated = badge("Simulated data")

        self._area = QMainWindow(dockNestingEnabled=True, animated=False)
        self._area.setWindowFlags(Qt.WindowType.Widget)
        panes = {"Plate map": self.plate_map, "Spectrum": self.spectrum, "Results": self.results}
        self.docks = [having(QDockWidget(name), objectName=name) for name in panes]
        for dock, pane in zip(self.docks, panes.values(), strict=True):
            dock.setWidget(pane)
        self._dock_panes()

        top, body, layout = QHBoxLayout(), QHBoxLayout(), QVBoxLayout(self)
        top.addWidget(self.steps, 1)
        top.addWidget(self.simulated, 0, Qt.AlignmentFlag.AlignVCenter)
        body.addWidget(self._controls)
        body.addWidget(self._area, 1)
        layout.setContentsMargins(4, 2, 6, 0)
        layout.setSpacing(3)
        layout.addLayout(top)
        layout.addLayout(body, 1)

        self._step: int | None = None
        self.steps.currentChanged.connect(self._enter_step)
        document.changed.connect(self._mark_simulated)
        self._mark_simulated()

    def go_to(self, title: str) -> None:
        self.steps.setCurrentIndex([panel.title for panel in self._panels].index(title))

    def reset_layout(self) -> None:
        QSettings().remove("layout")
        self._dock_panes()
        self._share_room()

    def remember_layout(self) -> None:
        if self._step is not None:
            QSettings().setValue(f"layout/{self._panels[self._step].title}", self._area.saveState())

    def showEvent(self, event: QShowEvent) -> None:
        if self._step is None:
            QTimer.singleShot(0, self, self._enter_step)  # Once the panes know their size.

    def _enter_step(self) -> None:
        """Each step has its own layout: as the user left it, or else the one that suits it."""
        panel = self._panels[self.steps.currentIndex()]
        self._controls.setCurrentIndex(self.steps.currentIndex())
        self.results.turn_to(panel.results[0])
        if not self.isVisible():
            return
        self.remember_layout()
        self._step = self.steps.currentIndex()
        saved = QSettings().value(f"layout/{panel.title}")
        if not (isinstance(saved, QByteArray) and self._area.restoreState(saved)):
            self._share_room()

    def _dock_panes(self) -> None:
        plate_map, spectrum, results = self.docks
        for dock in self.docks:
            dock.setFloating(False)
            self._area.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, dock)
            dock.show()
        self._area.splitDockWidget(plate_map, results, Qt.Orientation.Vertical)
        self._area.splitDockWidget(plate_map, spectrum, Qt.Orientation.Horizontal)

    def _share_room(self) -> None:
        plate_map, spectrum, results = self.docks
        below = round(self._area.height() * self._panels[self.steps.currentIndex()].results[1])
        heights = [self._area.height() - below, below]
        self._area.resizeDocks([plate_map, results], heights, Qt.Orientation.Vertical)
        widths = [round(self._area.width() * share) for share in (0.48, 0.52)]
        self._area.resizeDocks([plate_map, spectrum], widths, Qt.Orientation.Horizontal)

    def _mark_simulated(self) -> None:
        self.simulated.setVisible(self.document.contents.simulated)
