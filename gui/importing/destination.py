"""The part of the import dialog that says where the spectra go."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QRadioButton, QWidget

from ...engine.base.places import documents
from ...engine.project.store import Project
from ..widgets.controls import NO_MARGINS, button, configured, label, line
from ..widgets.sharing import choose_to_write

_MOST_LETTERS = 30


class Destination(QWidget):
    """Asks whether the spectra are of the open project's study, if that has any yet."""

    changed = Signal()

    def __init__(self, project: Project | None, is_same_study: bool) -> None:
        """`is_same_study`: the user has said so for an earlier import, so that answer stands."""
        super().__init__()
        self._project = project
        has_spectra = project is not None and bool(project.contents.blocks)
        name = project.path.stem[:_MOST_LETTERS] if project else ""
        question = f'Are these of the same study as "{name}"?' if has_spectra else "Where they go:"
        self.question = label(question if project else "New project", bold=has_spectra, wrap=False)
        self.same = QRadioButton("Yes, add them to it" if has_spectra else "Into the open project")
        self.new = QRadioButton("No, start a new project" if has_spectra else "Into a new project")
        self.path = configured(QLineEdit(), accessibleName="New project")
        self._change = button("Change…", self._choose)
        parts = self.question, self.same, self.new, (self.path, 100), self._change, None
        line(*parts, on=self, margins=NO_MARGINS)
        self.new.setChecked(project is None)
        self.same.setChecked(project is not None and (is_same_study or not has_spectra))
        for each in (self.same, self.new):
            each.setVisible(project is not None)
            each.clicked.connect(self._answered)
        self._show_path()

    @property
    def is_answered(self) -> bool:
        return self.same.isChecked() or self.new.isChecked()

    @property
    def open_project(self) -> Project | None:
        """The open project, unless the spectra are to start a new one."""
        return None if self.new.isChecked() else self._project

    def assume_same_study(self) -> None:
        """For files that the project partly has already, which leaves nothing to ask."""
        if not self.is_answered:
            self.same.setChecked(True)

    def suggest_name(self, paths: list[Path]) -> None:
        """Name the new project after these files, unless the user has named it."""
        if self.path.isModified():
            return
        name = paths[0].stem if len(paths) == 1 else paths[0].parent.name
        folder = documents()
        path, number = folder / f"{name}.h5", 1
        while path.exists():
            number += 1
            path = folder / f"{name} {number}.h5"
        self.path.setText(str(path))

    def _answered(self) -> None:
        self._show_path()
        self.changed.emit()

    def _show_path(self) -> None:
        for widget in (self.path, self._change):
            widget.setVisible(self.new.isChecked())

    def _choose(self) -> None:
        choose_to_write(self, self.path.text() or "project", ["h5"], self._chosen)

    def _chosen(self, path: Path) -> None:
        self.path.setText(str(path))
        self.path.setModified(True)
