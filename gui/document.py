"""The open project as the views see it: its contents, what follows from them, and one selection."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pandas as pd
from PySide6.QtCore import QObject, Signal

from ramanplate.engine.errors import UserError
from ramanplate.engine.labels import column, find_label
from ramanplate.engine.processing import Processed, process, processing_inputs
from ramanplate.engine.progress import Progress
from ramanplate.engine.project.contents import Contents
from ramanplate.engine.project.edits import Undoable
from ramanplate.engine.project.store import Project
from ramanplate.engine.report.colours import colours_of
from ramanplate.engine.roles import Roles
from ramanplate.engine.validation.analysis import Analysis, Settings
from ramanplate.engine.validation.audit import run_audit
from ramanplate.gui.jobs import Jobs


class Document(QObject):
    """`processed` is None while it is worked out, or where `problem` says why it cannot be."""

    changed = Signal()
    selection_changed = Signal()
    colouring_changed = Signal()
    analyses_changed = Signal()

    def __init__(self, project: Project, jobs: Jobs) -> None:
        super().__init__()
        self.project, self.jobs = project, jobs
        self.contents: Contents = project.contents
        self.roles = Roles()
        self.processed: Processed | None = None
        self.excluded = pd.Series(dtype=object)
        self.problem = ""
        self.selection = np.empty(0, int)
        self._colour_label: str | None = None
        self._inputs: object = None
        self._growing: dict[object, Analysis] = {}
        self.refresh()

    @property
    def labels(self) -> pd.DataFrame:
        return self.contents.sample_labels

    @property
    def colour_label(self) -> str | None:
        return find_label(self.labels.columns, self._colour_label) or self.roles.target

    @property
    def analyses(self) -> list[Analysis]:
        """Those that are stored, then those still being scored."""
        return [*self.contents.analyses, *self._growing.values()]

    def is_growing(self, analysis: Analysis) -> bool:
        return any(analysis is each for each in self._growing.values())

    def colours(self, label: str | None) -> dict[str, str]:
        wells = (well for plate in self.contents.design.plates for well in plate.wells.values())
        planned = {well.labels.get(label or "", "") for well in wells}
        return colours_of(planned | set(column(self.labels, label).unique()))

    def colour_by(self, label: str) -> None:
        self._colour_label = label
        self.colouring_changed.emit()

    def select(self, ids: np.ndarray | Sequence[int]) -> None:
        self.selection = np.intersect1d(np.asarray(ids, int), self.labels.index)
        self.selection_changed.emit()

    def edit(self, title: str, edit: Undoable) -> None:
        self._change(partial(self.project.edit, title, edit))

    def undo(self) -> None:
        self._change(self.project.undo)

    def redo(self) -> None:
        self._change(self.project.redo)

    def _change(self, change: Callable[[], None]) -> None:
        try:
            change()
        except UserError as error:
            self.jobs.failed.emit(error)
        self.refresh()

    def refresh(self) -> None:
        """Catch up with the project, which a job may have changed."""
        self.jobs.cancel("catch up")
        self.contents = contents = self.project.contents
        self.roles = contents.roles.completed(self.labels)
        self.selection = np.intersect1d(self.selection, self.labels.index)
        inputs = processing_inputs(contents, self.roles)
        if inputs != self._inputs:
            self._inputs = inputs
            self.preprocess()
        else:
            self._show(self.processed, self.problem)
        self.analyses_changed.emit()
        if self.project.wants_saving:
            self.save()

    def catch_up(self) -> None:
        """Take in a run's new spectra once they are processed, so that no view goes blank."""
        contents = self.project.contents
        if contents is self.contents or self.jobs.is_running("process"):
            return

        def work(progress: Progress) -> tuple[Roles, object, Processed]:
            roles = contents.roles.completed(contents.sample_labels)
            inputs = processing_inputs(contents, roles)
            return roles, inputs, process(contents, contents.recipe, roles, progress)

        def done(outcome: tuple[Roles, object, Processed]) -> None:
            self.contents = contents
            self.roles, self._inputs, processed = outcome
            self._show(processed)
            self.analyses_changed.emit()

        if not self.jobs.is_running("catch up"):
            self.jobs.start("", work, done, key="catch up", failed=lambda error: self.refresh())

    def save(self) -> None:
        if not self.jobs.is_running("save"):
            self.jobs.start("", lambda progress: self.project.save(), key="save")

    def preprocess(self) -> None:
        contents, roles = self.contents, self.roles

        def ended() -> None:
            if not (self.processed or self.problem or self.jobs.is_running("process")):
                self._show(None, "Preprocessing was cancelled. Press F5 to run it again.")

        def failed(error: Exception) -> None:
            self._show(None, str(error))
            if not isinstance(error, UserError):
                self.jobs.failed.emit(error)

        self.jobs.start(
            "Preprocessing",
            partial(process, contents, contents.recipe, roles),
            self._show,
            key="process",
            failed=failed,
            ended=ended,
        )
        self._show(None)

    def _show(self, processed: Processed | None, problem: str = "") -> None:
        self.processed, self.problem = processed, problem
        self.excluded = (
            processed.excluded(self.contents.decisions) if processed else column(self.labels, None)
        )
        self.changed.emit()

    def audit(
        self, settings: Settings, on_result: Callable[[Analysis], None] = lambda analysis: None
    ) -> None:
        token = object()

        def grown(analysis: Analysis) -> None:
            self._growing[token] = analysis
            self.analyses_changed.emit()
            on_result(analysis)

        def work(progress: Progress) -> None:
            run_audit(self.project, settings, progress, lambda a: self.jobs.post(partial(grown, a)))

        def ended() -> None:
            self._growing.pop(token, None)
            self.refresh()

        self.jobs.start("Auditing", work, key=("audit", settings.roles.target), ended=ended)

    def close(self) -> None:
        self.blockSignals(True)
        self.jobs.stop()
        self.project.close()
