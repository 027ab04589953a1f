"""The first step: what the project holds, and labels for the selection."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QLineEdit

from ramanplate.engine.labels import counts
from ramanplate.engine.project.contents import BLANK
from ramanplate.engine.project.edits import SetLabel
from ramanplate.engine.wording import count, listing
from ramanplate.gui.document import Document
from ramanplate.gui.steps.panel import Panel
from ramanplate.gui.widgets import button, enable, label


class DataPanel(Panel):
    title = "Data"
    results = ("Quality", 0.45)
    import_wanted = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.summary = label()
        self.name, self.value = QComboBox(editable=True), QLineEdit()
        self.apply = button("Set label", self._set_label)
        self.value.returnPressed.connect(self.apply.click)
        self.heading("In this project")
        self.add(self.summary)
        self.heading("Label the selected spectra")
        self.form({"Label": self.name, "Value": self.value})
        self.add(self.apply)
        self.column.addStretch()
        self.add(button("Import spectra…", self.import_wanted.emit, main=True))
        document.changed.connect(self._show)
        document.selection_changed.connect(self._enable)
        self._show()

    def _show(self) -> None:
        contents, labels = self.document.contents, self.document.labels
        blanks = len(contents.ids(BLANK))
        lines = [count(len(labels)) + (f", {count(blanks, 'blank')}" if blanks else "")]
        for name, values in list(counts(labels).items())[:10]:
            few = len("".join(values)) < 20
            lines.append(f"{name}: {listing(values) if few else count(len(values), 'value')}")
        self.summary.setText("\n".join(lines))
        typed = self.name.currentText()
        self.name.clear()
        self.name.addItems(list(labels.columns))
        self.name.setEditText(typed)
        self._enable()

    def _enable(self) -> None:
        chosen = len(self.document.selection)
        enable(self.apply, "" if chosen else "Select spectra on the map or in the table first.")

    def _set_label(self) -> None:
        edit = SetLabel.typed(self.name.currentText(), self.value.text(), self.document.selection)
        self.document.edit(f"set {edit.name}", edit)
