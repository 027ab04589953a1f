"""The part of the import dialog that offers the files' labels for spectra already imported."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QRadioButton, QWidget

from ...engine.base.wording import count
from ...engine.imports.updates import LabelChange, Updating, changes_table
from ..widgets.controls import NO_MARGINS, label, line, stack
from ..widgets.table import Table

_CHOICES: dict[Updating, str] = {
    "none": "Keep the project's labels",
    "unedited": "Update the labels",
    "all": "Update, and overwrite those changed in the project",
}


class LabelUpdates(QWidget):
    """Lists labels that differ between the files and the project, and asks which to keep."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.headline, self.table = label(bold=True, wrap=False), Table("Changed labels")
        self.table.setFixedHeight(5 * self.table.verticalHeader().defaultSectionSize())
        self._buttons = {updating: QRadioButton(text) for updating, text in _CHOICES.items()}
        top = line(self.headline, *self._buttons.values(), None)
        stack(top, self.table, on=self, margins=NO_MARGINS)
        for each in self._buttons.values():
            each.clicked.connect(lambda: self.changed.emit())
        self.offer([])

    @property
    def updating(self) -> Updating:
        return next(updating for updating, each in self._buttons.items() if each.isChecked())

    def offer(self, changes: Sequence[LabelChange]) -> None:
        if not changes:
            self._buttons["none"].setChecked(True)
        has_edits = any(each.edited for each in changes)
        self._buttons["all"].setVisible(has_edits or self.updating == "all")
        self.headline.setText(f"The files differ in {count(len(changes), 'label')}:")
        self.table.show_frame(changes_table(changes, self.updating))
        self.table.resizeColumnsToContents()
        self.setVisible(bool(changes))
