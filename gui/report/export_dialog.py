"""The dialog that writes spectra as CSV."""

from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QDialog, QFormLayout, QWidget

from ...engine.base.spreadsheet import TABLE_TYPES
from ...engine.correction import CORRECTIONS
from ...engine.exports.table import spectra_table, write_table
from ...engine.progress import Progress
from ..state.document import Document
from ..widgets.controls import Choice, button, configured, label, line
from ..widgets.sharing import choose_to_write


class ExportDialog(QDialog):
    """Asks for a stage and a correction, and writes the spectra as a table in the background."""

    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent)
        configured(self, windowTitle="Export spectra", minimumWidth=420)
        self._document = document
        self.stage = Choice(lambda: None, "Stage")
        stages = document.contents.recipe.stages
        self.stage.offer([(stage.capitalize(), stage) for stage in stages], "processed")
        self.correction = Choice(lambda: None, "Batch correction")
        corrections = [(each.title, name) for name, each in CORRECTIONS.items()]
        self.correction.offer([("None", None), *corrections], None)
        self.provenance = QCheckBox("Add time, position and settings")
        name = document.project.path.stem + (" (simulated)" if document.contents.simulated else "")
        self.confirm = button(
            "Export…", lambda: choose_to_write(self, name, TABLE_TYPES, self._write), main=True
        )
        form = QFormLayout(self)
        form.addRow("Values", self.stage)
        form.addRow("Batch correction", self.correction)
        form.addRow("", self.provenance)
        form.addRow(
            label(
                "Every spectrum gets a row, with its source file, and the reason if it is left "
                "out. A correction treats the kept spectra as one set, so do not cross-validate on "
                "such a file."
            )
        )
        form.addRow(line(None, button("Cancel", self.reject), self.confirm))

    def _write(self, path: Path) -> None:
        contents, roles = self._document.contents, self._document.roles
        stage, correction = self.stage.value, self.correction.value
        provenance = self.provenance.isChecked()

        def work(progress: Progress) -> None:
            table = spectra_table(
                contents, contents.recipe, roles, progress, None, stage, correction
            )
            write_table(table, path, progress, provenance)

        self._document.jobs.start(f"Writing {path.name}", work)
        self.accept()
