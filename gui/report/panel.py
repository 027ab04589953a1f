"""The Report step."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from ...engine.progress import Progress
from ...engine.report import content
from ...engine.report.writing import write_report
from ..base.following import follow
from ..panes.panel import Panel
from ..state.document import Document
from ..state.predictor import Predictor
from ..widgets.controls import button, configured, enable, label
from ..widgets.sharing import choose_to_write


class ReportPanel(Panel):
    """The controls of the Report step: tick sections, and save them as HTML or PDF."""

    title = "Report"
    tabs = ("Audit", "Bands", "Predictions", "History")
    results_share = 0.68

    def __init__(self, document: Document, predictor: Predictor) -> None:
        super().__init__(document)
        self._predictor = predictor
        self._written: Path | None = None
        self._sections: dict[str, content.Section] = {}
        self.contents = configured(
            QListWidget(), accessibleName="Contents", wordWrap=True, spacing=3
        )
        self.contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.contents.itemChanged.connect(self._enable)
        self.done = label()
        self.show_file = button("Open it", self._open)
        self._savers = [
            button("Save as a web page…", partial(self._save, "html")),
            button("Save as PDF…", partial(self._save, "pdf"), main=True),
        ]
        self.heading("The report")
        self.add(label("Verdict, design, losses, figures, methods and versions, in one file."))
        self.heading("It will hold")
        self.column.addWidget(self.contents, 1)
        self.add_rows(self.done, self.show_file, *self._savers)
        follow(self, self._show, document.analyses_changed, predictor.changed)

    def _show(self) -> None:
        unticked = self._sections.keys() - self._ticked
        self._sections = content.sections(self.document.contents, self._predictor.predictions)
        with QSignalBlocker(self.contents):
            self.contents.clear()
            for title in self._sections:
                state = Qt.CheckState.Unchecked if title in unticked else Qt.CheckState.Checked
                QListWidgetItem(title, self.contents).setCheckState(state)
        self._enable()

    @property
    def _ticked(self) -> list[str]:
        items = map(self.contents.item, range(self.contents.count()))
        return [item.text() for item in items if item.checkState() == Qt.CheckState.Checked]

    def _enable(self) -> None:
        advice = "Tick something to report." if self._sections else "Run an audit first."
        why_not = "" if self._ticked else advice
        for widget in self._savers:
            enable(widget, why_not)
        self.show_file.setVisible(self._written is not None)
        self.done.setText(f"Saved {self._written.name}." if self._written else why_not)

    def _save(self, kind: str) -> None:
        contents, name = self.document.contents, self.document.project.path.stem
        chosen = [self._sections[title] for title in self._ticked]

        def write(path: Path) -> None:
            def work(progress: Progress) -> None:
                write_report(name, content.parts(contents, chosen), path, progress)

            def done(_: None) -> None:
                self._written = path
                self._enable()

            self.document.jobs.start("Writing the report", work, done)

        choose_to_write(self, f"{name} report", [kind], write)

    def _open(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(str(self._written)))
