"""The Report step."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog, QLineEdit, QListWidget, QListWidgetItem, QPlainTextEdit

from ...engine.presentation.figure import Page
from ...engine.presentation.parts import Part
from ...engine.progress import Progress
from ...engine.report import content
from ...engine.report.folder import free_folder, write_folder
from ...engine.report.writing import write_report
from ..base.following import follow
from ..panes.panel import Panel
from ..state.document import Document
from ..state.predictor import Predictor
from ..widgets.controls import button, configured, enable, label
from ..widgets.sharing import choose, choose_to_write
from .draft import draft_of

_Writer = Callable[[str, list[Part], Progress], None]


class ReportPanel(Panel):
    """The controls of the Report step: compose the report, and save it as a file or a folder."""

    title = "Report"
    tabs = ("Preview", "Audit", "Bands", "Predictions", "History")

    def __init__(self, document: Document, predictor: Predictor) -> None:
        super().__init__(document)
        self._predictor, self._draft = predictor, draft_of(document)
        self._written: Path | None = None
        self._sections: dict[str, content.Section] = {}
        self._figures: dict[str, Page] = {}
        self.report_title = configured(QLineEdit(), placeholderText=document.project.path.stem)
        self.author = QLineEdit()
        self.notes = configured(QPlainTextEdit(), tabChangesFocus=True)
        self.notes.setFixedHeight(4 * self.fontMetrics().height())
        for field in (self.report_title, self.author, self.notes):
            field.textChanged.connect(self._edited)
        self.contents = configured(
            QListWidget(), accessibleName="Contents", wordWrap=True, spacing=3
        )
        self.contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.contents.itemChanged.connect(self._edited)
        self.contents.currentRowChanged.connect(self._enable)
        self._up = button("Move up", partial(self._move, -1))
        self._down = button("Move down", partial(self._move, 1))
        self.done = label()
        self.show_file = button("Open it", self._open)
        self._savers = [
            button("Save a folder to share…", self._save_folder),
            button("Save as a web page…", partial(self._save, "html")),
            button("Save as PDF…", partial(self._save, "pdf"), main=True),
        ]
        self.heading("The report")
        self.form({"Title": self.report_title, "Author": self.author, "Notes": self.notes})
        self.heading("It will hold")
        self.column.addWidget(self.contents, 1)
        self.add(self._up, self._down)
        advice = (
            "To add a plot, press its Figure…, then To report. Title, author, notes, ticks, order "
            "and added figures last only until you close the project."
        )
        self.add_rows(label(advice, size=0.9), self.done, self.show_file, *self._savers)
        self._follower = follow(self, self._show, document.analyses_changed, predictor.changed)
        document.changed.connect(self._follower.mark_stale)

    def add_figure(self, page: Page) -> None:
        """Put a figure from the editor at the end of the list, as it is now."""
        names = " and ".join(panel.chart.title for panel in page.panels)
        self._figures[f"Added figure ({len(self._figures) + 1}): {names}"] = page
        self._follower.mark_stale()

    def _show(self) -> None:
        """List what there is to report. What was listed before keeps its tick and its order."""
        before = {item.text(): item.checkState() for item in self._items}
        found = content.sections(self.document.contents, self._predictor.predictions)
        self._sections = found | self._figures
        kept = iter([title for title in before if title in self._sections])
        with QSignalBlocker(self.contents):
            self.contents.clear()
            for title in [next(kept) if each in before else each for each in self._sections]:
                state = before.get(title, Qt.CheckState.Checked)
                QListWidgetItem(title, self.contents).setCheckState(state)
        self._edited()

    @property
    def _items(self) -> list[QListWidgetItem]:
        return [self.contents.item(row) for row in range(self.contents.count())]

    def _move(self, by: int) -> None:
        row = self.contents.currentRow()
        with QSignalBlocker(self.contents):
            self.contents.insertItem(row + by, self.contents.takeItem(row))
            self.contents.setCurrentRow(row + by)
        self._edited()

    def _edited(self) -> None:
        title = self.report_title.text().strip() or self.document.project.path.stem
        cover = content.Cover(title, self.author.text(), self.notes.toPlainText())
        ticked = [item.text() for item in self._items if item.checkState() == Qt.CheckState.Checked]
        self._draft.set(cover, tuple(self._sections[title] for title in ticked))
        self._enable()

    def _enable(self) -> None:
        advice = "Tick something to report." if self._sections else "Run an audit first."
        why_not = "" if self._draft.chosen else advice
        for widget in self._savers:
            enable(widget, why_not)
        row = self.contents.currentRow()
        enable(self._up, "" if row > 0 else "Click a line below the first.")
        can_go_down = 0 <= row < self.contents.count() - 1
        enable(self._down, "" if can_go_down else "Click a line above the last.")
        self.show_file.setVisible(self._written is not None)
        self.done.setText(f"Saved {self._written.name}." if self._written else why_not)
        self.done.setVisible(bool(self.done.text()))

    def _save(self, kind: str) -> None:
        def write(path: Path) -> None:
            self._start(path, lambda title, parts, told: write_report(title, parts, path, told))

        choose_to_write(self, f"{self.document.project.path.stem} report", [kind], write)

    def _save_folder(self) -> None:
        def write(places: list[Path]) -> None:
            contents = self.document.contents
            path = free_folder(places[0], f"{self.document.project.path.stem} report")
            self._start(
                path, lambda title, parts, told: write_folder(title, parts, contents, path, told)
            )

        choose(self, "Where to put the new folder", QFileDialog.FileMode.Directory, write)

    def _start(self, path: Path, write: _Writer) -> None:
        contents, cover, chosen = self.document.contents, self._draft.cover, self._draft.chosen

        def work(progress: Progress) -> None:
            parts = cover.parts(contents) + content.parts(contents, chosen, progress)
            write(cover.title, parts, progress)

        def done(_: None) -> None:
            self._written = path
            self._enable()

        self.document.jobs.start("Writing the report", work, done)

    def _open(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(str(self._written)))
