"""The Report step."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from ramanplate.engine.progress import Progress
from ramanplate.engine.report import content
from ramanplate.engine.report.sparse_content import latest_contrasts
from ramanplate.engine.report.writing import write_report
from ramanplate.engine.validation import history
from ramanplate.engine.validation.inputs import is_out_of_date
from ramanplate.gui.document import Document
from ramanplate.gui.following import follow
from ramanplate.gui.predictor import Predictor
from ramanplate.gui.sharing import choose_to_write
from ramanplate.gui.steps.panel import Panel
from ramanplate.gui.widgets import button, enable, label


class ReportPanel(Panel):
    title = "Report"
    tabs = ("Audit", "Bands", "Predictions", "History")
    results_share = 0.68

    def __init__(self, document: Document, predictor: Predictor) -> None:
        super().__init__(document)
        self._predictor = predictor
        self._written: Path | None = None
        self.contents, self.done = label(), label()
        self.show_file = button("Open it", self._open)
        self._savers = [
            button("Save as a web page…", partial(self._save, "html")),
            button("Save as PDF…", partial(self._save, "pdf"), main=True),
        ]
        self.heading("The report")
        self.add(label("Verdict, design, losses, figures, methods and versions, in one file."))
        self.heading("It will hold")
        self.add(self.contents)
        self.column.addStretch()
        for widget in (self.done, self.show_file, *self._savers):
            self.add(widget)
        follow(self, self._show, document.analyses_changed, predictor.changed)

    def _show(self) -> None:
        contents = self.document.contents
        lines = [
            "{target}: {verdict}, {when}".format(**history.facts(each))
            + " (out of date)" * is_out_of_date(each, contents)
            for each in content.latest(contents)
        ]
        lines += [
            f"Bands of {each.title}" + " (out of date)" * is_out_of_date(each, contents)
            for each in latest_contrasts(contents)
        ]
        lines += ["The predictions of the model in use"] * bool(self._predictor.predictions)
        self.contents.setText("\n\n".join(lines) or "Nothing yet. Run an audit in Analyse.")
        for widget in self._savers:
            enable(widget, "" if lines else "Run an audit first.")
        self.show_file.setVisible(self._written is not None)
        self.done.setText(f"Saved {self._written.name}." if self._written else "")

    def _save(self, kind: str) -> None:
        contents, name = self.document.contents, self.document.project.path.stem
        predictions = self._predictor.predictions

        def write(path: Path) -> None:
            def work(progress: Progress) -> None:
                write_report(name, content.parts(contents, predictions), path, progress)

            def done(_: None) -> None:
                self._written = path
                self._show()

            self.document.jobs.start("Writing the report", work, done)

        choose_to_write(self, f"{name} report", [kind], write)

    def _open(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(str(self._written)))
