"""The body of the window: the start page, or one open project."""

from collections.abc import Callable, Iterator
from datetime import date
from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QMargins, QSettings, QSize, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QFileDialog, QMainWindow, QStackedWidget

from ...engine import demo
from ...engine.acquisition.protocols import Protocol, load_protocol
from ...engine.acquisition.summary import unfinished
from ...engine.base.errors import UserError
from ...engine.base.hdf5_files import Damaged
from ...engine.base.places import resolved
from ...engine.imports.plan import Plan
from ...engine.progress import Cancelled, Progress
from ...engine.project.contents import Contents
from ...engine.project.store import Project, write_new
from ...engine.questions import unknown_notes
from ...engine.validation.audit_result import Analysis
from ...hardware.laser_guard import UNKNOWN
from ..acquire.instrument_dialog import InstrumentDialog
from ..base.jobs import Jobs
from ..importing.dialog import ImportDialog
from ..report.export_dialog import ExportDialog
from ..state.document import Document
from ..state.recent import remember_project, remember_run
from ..state.station import Station
from ..widgets import notifier
from ..widgets.controls import configured, present
from ..widgets.sharing import choose, choose_to_write, dropped_paths
from .rescuing import offer_rescue
from .start_page import StartPage
from .status_bar import StatusBar
from .workspace import Workspace

_CLOSE_DURING_RUN = "A plate is being measured. Stop the run and close? It can be resumed later."

_DEMO_TABS = {
    demo.YEAST: "Audit",
    demo.MACROPHAGE: "Bands",
    demo.DOSES: "Comparison",
    demo.SCREEN: "Hits",
}


class ProjectWindow(QMainWindow):
    """Owns the jobs and the instrument, and opens and closes projects."""

    updated = Signal()

    def __init__(self) -> None:
        super().__init__()
        configured(self, acceptDrops=True)
        self.workspace: Workspace | None = None
        # Projects that a job has opened, until the window shows them or closes them again.
        self._arriving: list[Project] = []
        self.jobs = Jobs(self)
        self.jobs.failed.connect(partial(notifier.report, self))
        self.station = Station(self)
        self.station.jobs.failed.connect(partial(notifier.report, self))
        self.start_page = StartPage(
            {
                "Import spectra…": (
                    "tray-arrow-down",
                    "A folder of spectra, or tables. You can also drop them on this window.",
                    self.import_spectra,
                ),
                "Design a plate…": (
                    "dots-grid",
                    "Lay out samples and measure them, on your instrument or the simulator.",
                    self.design_plate,
                ),
                "Open the demo": (
                    "flask-outline",
                    "Nine simulated yeast strains on three plates, already labelled.",
                    self.open_demo,
                ),
                "Open the bands demo": (
                    "chart-bell-curve",
                    "Simulated macrophages in three states, and the bands that mark each.",
                    partial(self.open_demo, study=demo.MACROPHAGE),
                ),
                "Open the screen demo": (
                    "target",
                    "Eighty simulated knock-outs against the wild type, with eight true hits.",
                    partial(self.open_demo, study=demo.SCREEN),
                ),
                "Open the dose demo": (
                    "beaker-outline",
                    "Simulated cells fed deuterated glucose: how their C-D band follows the dose.",
                    partial(self.open_demo, study=demo.DOSES),
                ),
                "Open a project…": (
                    "folder-open-outline",
                    "Carry on where you left off.",
                    self.choose_project,
                ),
            }
        )
        self.start_page.project_chosen.connect(self.open_project)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.start_page)
        self.setCentralWidget(self._pages)
        self.status = StatusBar(self.jobs)
        self.status.review_wanted.connect(
            lambda tab: self.workspace and self.workspace.review_in(tab)
        )
        self.setStatusBar(self.status)
        geometry = QSettings().value("geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            room = self.screen().availableSize().shrunkBy(QMargins(2, 30, 2, 0))
            self.resize(room.boundedTo(QSize(1600, 960)))
        self._update()

    def choose_project(self) -> None:
        mode = QFileDialog.FileMode.ExistingFile
        choose(self, "Open project", mode, lambda paths: self.open_project(paths[0]), ["h5"])

    def design_plate(self) -> None:
        def create(path: Path) -> None:
            self._open("Creating the project", lambda progress: Project(path, create=True))

        choose_to_write(self, f"Plates {date.today()}", ["h5"], create)

    def design_like_earlier(self) -> None:
        """Start a study from a protocol's file, or from the project of an earlier study."""

        def create(protocol: Protocol, path: Path, progress: Progress) -> Project:
            if path.exists():
                raise UserError(f"{path.name} exists already. Choose a new name for the new study.")
            write_new(path, protocol.applied_to(Contents()).apply(Contents()))
            return Project(path)

        def name_it(protocol: Protocol) -> None:
            def chosen(path: Path) -> None:
                self._open("Creating the project", partial(create, protocol, path))

            choose_to_write(self, f"Plates {date.today()}", ["h5"], chosen)

        def read(paths: list[Path]) -> None:
            self.jobs.start("Reading the protocol", lambda _: load_protocol(paths[0]), name_it)

        choose(self, "A protocol, or an earlier project", QFileDialog.FileMode.ExistingFile, read)

    def save_elsewhere(self) -> None:
        """Save a copy and switch to it. This works even if the project's folder is gone."""
        if self.workspace is None or not self.is_free():
            return
        project = self.workspace.document.project

        def copy(path: Path, progress: Progress) -> Project:
            project.save_copy(path)
            return Project(path)

        def chosen(path: Path) -> None:
            self._open(f"Saving {path.name}", partial(copy, path))

        choose_to_write(self, f"{project.path.stem} copy", ["h5"], chosen)

    def set_up_instrument(self) -> None:
        if not any(dialog.isVisible() for dialog in self.findChildren(InstrumentDialog)):
            present(InstrumentDialog(self, self.station))

    def is_free(self) -> bool:
        """Whether the project may be closed. If a run prevents that, the user is told."""
        self.jobs.finish_turns()
        if self.station.runner:
            notifier.tell(self, "A plate is being measured into this project. Pause the run first.")
        return self.station.runner is None

    def open_project(self, path: Path) -> None:
        self.jobs.finish_turns()  # A double click asks for the same project twice.
        if self.workspace is None or self.workspace.document.project.path != resolved(path):
            self._open(f"Opening {path.name}", partial(self._open_or_offer_rescue, path))

    def _open_or_offer_rescue(self, path: Path, progress: Progress) -> Project:
        try:
            return Project(path)
        except Damaged as error:
            self.jobs.post(partial(offer_rescue, self, path, self._open))
            raise Cancelled from error

    def open_demo(
        self,
        path: Path | None = None,
        seed: int = 0,
        on_result: Callable[[Analysis], None] = lambda analysis: None,
        study: str = demo.YEAST,
    ) -> None:
        def audit(document: Document) -> None:
            for settings in reversed(demo.audits_to_run(document.contents, seed, study)):
                document.audit(settings, on_result)
            for settings, question in demo.comparisons_to_run(document.contents, seed, study):
                document.compare(settings, question)
            if study in (demo.DOSES, demo.SCREEN):
                work = partial(demo.answer, document.project, seed, study)
                self.jobs.start("Analysing", work, ended=document.refresh)
            if self.workspace:
                self.workspace.go_to("Analyse")
                self.workspace.results.turn_to(_DEMO_TABS[study])

        if not self.is_free():
            return
        if self.workspace and self.workspace.document.contents.simulated:
            self.close_project()  # It may be this very demo, and hold its lock.
        self._open("Opening the demo", partial(demo.open_demo, path, seed, study=study), audit)

    def import_spectra(self, paths: list[Path] | None = None) -> None:
        document = self.workspace.document if self.workspace else None
        project = document.project if document else None
        dialog = ImportDialog(self, project, bool(document and document.takes_same_study))
        dialog.confirmed.connect(partial(self._import, dialog))
        present(dialog)
        if paths:
            dialog.add_paths(paths)

    def _import(self, dialog: ImportDialog, plan: Plan, new_path: Path | None) -> None:
        """The dialog stays until the spectra are stored, so that a failure costs no typing."""

        def add(project: Project) -> Project:
            plan.add_to(project)
            return project

        def create(path: Path, progress: Progress) -> Project:
            project = Project(path, create=True)
            self._arriving.append(project)
            return add(project)

        def review(_: object) -> None:
            dialog.accept()
            if self.workspace and not self.station.runner:
                self.workspace.go_to("Review")

        def ended() -> None:
            dialog.setEnabled(True)
            if self.workspace:
                self.workspace.document.refresh()

        if new_path and not self.is_free():
            return
        dialog.setEnabled(False)
        if self.workspace and new_path is None:
            project = self.workspace.document.project
            self.workspace.document.takes_same_study |= bool(project.contents.blocks)
            self.jobs.start("Importing", lambda _: add(project), review, ended=ended)
        elif new_path:
            self._open("Importing", partial(create, new_path), review, ended)

    def export_spectra(self) -> None:
        if self.workspace:
            present(ExportDialog(self.workspace, self.workspace.document))

    def _open(
        self,
        title: str,
        opener: Callable[[Progress], Project],
        then: Callable[[Document], object] = lambda document: None,
        ended: Callable[[], object] = lambda: None,
    ) -> None:
        """Get a project from `opener` in the background, show it, and then call `then`."""

        def work(progress: Progress) -> Project:
            self._arriving.append(project := opener(progress))
            _ = project.contents.sample_labels  # Worked out here, rather than in the window.
            return project

        def show(project: Project) -> None:
            self._arriving = [other for other in self._arriving if other is not project]
            self.close_project()
            self.jobs.in_turns(self._adopt(project, then))

        def tidy() -> None:
            self._close_unused()
            ended()

        if self.is_free() and not self.jobs.is_running("open"):
            self.jobs.start(title, work, show, key="open", ended=tidy)

    def _close_unused(self) -> None:
        while self._arriving:
            self._arriving.pop().close()

    def _adopt(self, project: Project, then: Callable[[Document], object]) -> Iterator[None]:
        document = Document(project, self.jobs)
        workspace = Workspace(document, self.station)
        yield from workspace.build()
        workspace.go_to(_first_step(document))
        self._pages.addWidget(workspace)
        yield
        workspace.setUpdatesEnabled(False)  # Filling its views and painting them get a turn each.
        self.workspace = workspace
        workspace.acquire.instrument_wanted.connect(self.set_up_instrument)
        document.changed.connect(self._update)
        document.selection_changed.connect(self._update)
        document.choices_changed.connect(self._update)
        self._pages.setCurrentWidget(workspace)
        remember_project(project.path)
        self._update()
        if notes := [*project.notes, *unknown_notes(project.contents)]:
            notifier.tell(self, "\n\n".join(notes))
        then(document)
        yield
        workspace.setUpdatesEnabled(True)

    def close_project(self) -> UserError | None:
        """Close the project. If it could not be saved as one file, show and return the error."""
        self.jobs.finish_turns()
        workspace, self.workspace = self.workspace, None
        if workspace is None:
            return None
        for dialog in self.findChildren(ImportDialog):
            if dialog.isEnabled():
                dialog.reject()
        self.station.halt()
        workspace.remember_layout()
        self._pages.removeWidget(workspace)
        workspace.deleteLater()
        self._update()
        try:
            workspace.document.close()
        except UserError as error:
            notifier.report(self, error)
            return error
        return None

    def _update(self) -> None:
        document = self.workspace.document if self.workspace else None
        name = ""
        if document:
            remember_run(document.project.path, unfinished(document.project.contents) is not None)
            mark = " (simulated)" if document.contents.simulated else ""
            name = f"{document.project.path.stem}{mark} – "
        self.setWindowTitle(f"{name}RamanPlate")
        self.status.show_counts(document)
        self.updated.emit()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(dropped_paths(event)))

    def dropEvent(self, event: QDropEvent) -> None:
        paths = dropped_paths(event)
        if len(paths) == 1 and paths[0].suffix.lower() == ".h5":
            self.open_project(paths[0])
        else:
            self.import_spectra(paths)

    def stop_and_close(self) -> None:
        """Close without asking, even during a run."""
        self.station.halt()
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.station.runner:
            event.ignore()
            notifier.ask(self, _CLOSE_DURING_RUN, self.stop_and_close)
            return
        QSettings().setValue("geometry", self.saveGeometry())
        for dialog in self.findChildren(ImportDialog):
            dialog.reject()
        laser_unknown = self.station.shut_down()
        if laser_unknown:
            notifier.tell(self, UNKNOWN)
        if self.close_project() or laser_unknown:
            event.ignore()  # So that the message can be read.
        self.jobs.stop()
        self._close_unused()


def _first_step(document: Document) -> str:
    if unfinished(document.contents) is not None:
        return "Acquire"
    if not len(document.labels):
        return "Design"
    return "Analyse" if document.roles.target else "Review"
