"""The import dialog: choose files, see what they would add, and say where it goes."""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from platformdirs import user_documents_path
from PySide6.QtCore import Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDoubleSpinBox,
    QFileDialog,
    QLineEdit,
    QProgressBar,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from ramanplate.engine.acquisition.plan import BLANK, SAMPLE
from ramanplate.engine.calibration.standards import STANDARDS
from ramanplate.engine.imports import preview
from ramanplate.engine.imports.plan import Options, Plan, plan
from ramanplate.engine.imports.scan import ScannedFile, scan
from ramanplate.engine.progress import Progress
from ramanplate.engine.project.contents import Contents
from ramanplate.engine.project.store import Project
from ramanplate.engine.report.chart import SHIFT_AXIS
from ramanplate.engine.report.colours import PALETTE
from ramanplate.engine.wording import count, listing
from ramanplate.gui.dialogs.label_updates import LabelUpdates
from ramanplate.gui.dialogs.name_builder import NameBuilder
from ramanplate.gui.jobs import Jobs
from ramanplate.gui.plot import Plot
from ramanplate.gui.sharing import choose, choose_to_write, dropped_paths
from ramanplate.gui.table import Table
from ramanplate.gui.widgets import (
    Choice,
    button,
    caption,
    enable,
    having,
    label,
    line,
    scrolling,
)

_AXES = [("As the file says", None), ("Raman shift", "shift"), ("Wavelength in nm", "nm")]
_AXES += [("Pixels", "pixel")]
_TABLES = ("Sample table", "Plate map")
_ROLES = [("Samples", SAMPLE), ("Blanks (empty plate)", BLANK)]
_ROLES += [(f"Standard: {name}", name) for name in STANDARDS]
_MOST_CURVES = 12


class ImportDialog(QDialog):
    """`confirmed` gives the plan, and the new project's path unless they go into the open one."""

    confirmed = Signal(object, object)

    def __init__(self, parent: QWidget, project: Project | None) -> None:
        super().__init__(parent)
        having(self, windowTitle="Import spectra", acceptDrops=True)
        self.resize(1160, 600)
        self._open_project = project
        self.into = Choice(self._destination_chosen, "Where they go", 24)
        existing = [(f"Add to the open project, {project.path.stem}", False)] if project else []
        self.into.offer([*existing, ("Start a new project", True)], None)
        self._change = button("Change…", self._choose_project)
        self._paths: list[Path] = []
        self._scanned: list[ScannedFile] = []
        self.plan: Plan | None = None
        self.jobs = Jobs(self)
        self.jobs.changed.connect(self._show_progress)

        self.choose_folder = button("Choose a folder…", partial(self._choose, "Directory"))
        self.choose_files = button("Choose files…", partial(self._choose, "ExistingFiles"))
        self._where = label("Or drop files and folders here.", wrap=False)
        self.names = NameBuilder()
        self.names.changed.connect(self._replan)
        self._roles: dict[Path, str] = {}
        self._chosen: list[Path] = []
        self._tables: dict[str, Path] = {}
        self._table_buttons = {
            kind: button(f"{kind}…", partial(self._choose_table, kind)) for kind in _TABLES
        }
        self.label_name = having(
            QLineEdit(), placeholderText="label", accessibleName="Label for all"
        )
        self.label_value = having(
            QLineEdit(), placeholderText="value", accessibleName="Value for all"
        )
        self.axis, self.role = (
            Choice(self._replan, "Axis", 15),
            Choice(self._role_chosen, "These are", 22),
        )
        self._which = label(wrap=False)
        self.axis.offer(_AXES, None)
        self.role.offer(_ROLES, SAMPLE)
        self.laser = having(
            QDoubleSpinBox(), maximum=2000, suffix=" nm", specialValueText="not given"
        )
        self.laser.valueChanged.connect(self._replan)
        for field in (self.label_name, self.label_value):
            field.textChanged.connect(self._replan)
        self.project = having(QLineEdit(), accessibleName="New project")
        self.table, self.plot = Table("Files"), Plot(left="Counts")
        self.table.picked.connect(self._picked)
        self.updates = LabelUpdates()
        self.updates.changed.connect(self._replan)
        self.with_exports = having(QCheckBox("The exports are of other samples"), visible=False)
        self.with_exports.clicked.connect(self._replan)
        self.summary, self.notes = label(bold=True), label()
        self._bar = having(QProgressBar(), maximum=1000, textVisible=False, maximumWidth=180)
        self.confirm = button("Import", self._confirm, main=True)
        self._lay_out()
        self._show(None, "Choose the spectra to import.")
        self._show_progress()

    def _lay_out(self) -> None:
        options = line(
            *(label("Label all as", wrap=False), self.label_name, label("="), self.label_value),
            *self._table_buttons.values(),
            *(None, label("Axis", wrap=False), self.axis, label("Laser", wrap=False), self.laser),
        )
        split = QSplitter()
        split.addWidget(self.table)
        split.addWidget(self.plot)
        split.setSizes([640, 400])
        layout = QVBoxLayout(self)
        layout.addLayout(line(self.choose_folder, self.choose_files, self._where, None))
        layout.addWidget(self.names)
        layout.addLayout(options)
        layout.addWidget(split, 1)
        layout.addLayout(line(self._which, self.role, None, self.with_exports))
        layout.addWidget(self.updates)
        layout.addWidget(self.summary)
        layout.addWidget(having(scrolling(self.notes), minimumHeight=34, maximumHeight=50))
        self.into.setSizeAdjustPolicy(self.into.SizeAdjustPolicy.AdjustToContents)
        destination = line(self.into, self.project, self._change, None)
        destination.setStretch(1, 100)
        layout.addLayout(destination)
        self._destination_chosen()
        layout.addLayout(line(self._bar, None, button("Cancel", self.reject), self.confirm))

    @property
    def _is_new(self) -> bool:
        return self.into.value

    def _destination_chosen(self) -> None:
        for widget in (self.project, self._change):
            widget.setVisible(self._is_new)
        self._replan()

    def _choose(self, mode: str) -> None:
        choose(self, "Spectra to import", QFileDialog.FileMode[mode], self.add_paths)

    def _choose_table(self, kind: str) -> None:
        """Pressed again, it lets the table go."""

        def use(paths: list[Path]) -> None:
            self._tables |= {kind: paths[0]} if paths else {}
            self._table_buttons[kind].setText(
                caption(f"{paths[0].name[:20]}  ✕") if paths else f"{kind}…"
            )
            self._replan()

        if self._tables.pop(kind, None):
            use([])
        else:
            choose(self, kind, QFileDialog.FileMode.ExistingFile, use)

    def _role_chosen(self) -> None:
        paths = self._chosen or [file.path for file in self._scanned]
        self._roles |= dict.fromkeys(paths, self.role.value)
        self._replan()

    def _picked(self, rows: np.ndarray) -> None:
        files = [self.plan.files[row] for row in rows] if self.plan else []
        self._chosen = [file.file.path for file in files]
        self._preview()

    def _choose_project(self) -> None:
        choose_to_write(self, self.project.text() or "project", ["h5"], self._project_chosen)

    def _project_chosen(self, path: Path) -> None:
        self.project.setText(str(path))
        self.project.setModified(True)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(dropped_paths(event)))

    def dropEvent(self, event: QDropEvent) -> None:
        self.add_paths(dropped_paths(event))

    def add_paths(self, paths: list[Path]) -> None:
        self._paths += paths
        self._where.setText(listing((path.name for path in self._paths), 2))
        if not self.project.isModified():
            self.project.setText(str(_unused_project(self._paths)))
        self._show(None, "Reading…")
        self.jobs.start(
            "Reading", partial(scan, list(self._paths)), self._read, key="scan", failed=self._failed
        )

    def _read(self, scanned: list[ScannedFile]) -> None:
        self._scanned = scanned
        self.names.offer([file.path for file in scanned if file.readings])
        self._replan()

    def _replan(self) -> None:
        if not self._scanned or self.jobs.is_running("scan"):
            return
        name, value = self.label_name.text(), self.label_value.text()
        options = Options(
            labels={name: value} if name.strip() else {},
            axis=self.axis.value,
            laser_nm=self.laser.value() or None,
            roles=dict(self._roles),
            name_parts=list(self.names.rules),
            table=self._tables.get("Sample table"),
            plate_map=self._tables.get("Plate map"),
            updating=self.updates.updating,
            with_exports=self.with_exports.isChecked(),
        )
        project = None if self._is_new else self._open_project
        contents = project.contents if project else Contents()
        scanned = self._scanned

        def work(progress: Progress) -> tuple[Plan, str, pd.DataFrame]:
            planned = plan(scanned, options, contents)
            return planned, preview.summary(planned), preview.files_table(planned.files)

        enable(self.confirm, "The preview is being updated.")
        self.jobs.start("", work, lambda made: self._show(*made), key="plan", failed=self._failed)

    def _failed(self, error: Exception) -> None:
        self._show(None, str(error))

    def _show(self, planned: Plan | None, summary: str, files: pd.DataFrame | None = None) -> None:
        """With no plan, the summary says why."""
        self.plan, why_not = planned, summary
        self.summary.setText(summary)
        self.notes.setText(" ".join(planned.notes[-50:]) if planned else "")
        if planned:
            why_not = "" if planned.spectra or planned.updates else "There is nothing to import."
            self.updates.offer(planned.changes)
            self.with_exports.setVisible(planned.skips_exports or planned.options.with_exports)
            only_labels = planned.changes and not planned.spectra
            self.confirm.setText("Update labels" if only_labels else "Import")
        if files is not None:
            self.table.show_frame(files)
            self.table.resizeColumnsToContents()
        enable(self.confirm, why_not)
        self._preview()

    def _preview(self) -> None:
        chosen = set(self._chosen)
        self._which.setText(
            f"The {count(len(chosen), 'selected file')}:"
            if chosen
            else "All the files, or those you select:"
        )
        self.role.offer(
            _ROLES, self._roles.get(self._chosen[0], SAMPLE) if chosen else self.role.value
        )
        files = [file for file in (self.plan.files if self.plan else []) if file.blocks]
        files = [file for file in files if not chosen or file.file.path in chosen]
        self.plot.clear()
        self.plot.set_titles(bottom="Pixel" if files and files[0].blocks[0].pixels else SHIFT_AXIS)
        self.plot.say("" if files else "No spectra to show")
        for at, file in enumerate(files[:_MOST_CURVES]):
            block = file.blocks[0]
            for values in block.intensity[: max(_MOST_CURVES // len(files), 1)]:
                self.plot.curve(block.shift, values, PALETTE[at % len(PALETTE)])

    def _show_progress(self) -> None:
        shown = self.jobs.shown
        self._bar.setVisible(bool(shown))
        self._bar.setValue(round(1000 * shown[-1].share) if shown else 0)

    def _confirm(self) -> None:
        path = Path(self.project.text().strip()).expanduser()
        if self._is_new and (not path.name or path.exists()):
            self.summary.setText("Give the new project a name that is not in use yet.")
            return
        self.confirmed.emit(self.plan, path if self._is_new else None)

    def done(self, result: int) -> None:
        self.jobs.stop()
        super().done(result)


def _unused_project(paths: list[Path]) -> Path:
    name = paths[0].stem if len(paths) == 1 else paths[0].parent.name
    folder = user_documents_path() if user_documents_path().is_dir() else Path.home()
    path, number = folder / f"{name}.h5", 1
    while path.exists():
        number += 1
        path = folder / f"{name} {number}.h5"
    return path
