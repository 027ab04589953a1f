"""The plate that is being designed or measured, and its selected wells."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QObject, Signal

from ...engine.acquisition import layouts, positioning, summary
from ...engine.acquisition.imported import imported_plates
from ...engine.acquisition.registration import register, roughly
from ...engine.acquisition.relabelling import record_design, redesign
from ...engine.base.errors import UserError
from ...engine.data.labels import column
from ...engine.data.plan import Design, Layout, Method
from ...hardware.devices import Check
from ...hardware.instrument import Instrument
from .document import Document
from .station import Station


class Planner(QObject):
    """The design, its current `plate`, the `selected` wells and the `label` that is shown."""

    changed = Signal()
    selection_changed = Signal()

    def __init__(self, document: Document, station: Station) -> None:
        super().__init__(document)
        self.document, self.station = document, station
        self.selected: list[str] = []
        self.label = ""
        self.measuring = False
        resumable = summary.unfinished(document.contents)
        self._name = "" if resumable is None else document.contents.runs[resumable].plate.name
        self._take_design()
        document.changed.connect(self._take_design)
        station.changed.connect(self.changed)

    def _take_design(self) -> None:
        """A project with no design shows a first plate, which is stored once it is edited."""
        self.design: Design = layouts.first_design(self.document.contents)
        self.plate: Layout = self.design.plate(self._name) or self.design.plates[0]
        self._name = self.plate.name
        self.selected = [well for well in self.plate.kind.wells if well in set(self.selected)]
        names = layouts.label_names(self.design.plates)
        self.label = self.label if self.label in names or not names else names[0]
        self.changed.emit()

    def set_measuring(self, measuring: bool) -> None:
        self.measuring = measuring
        if not measuring:
            self.station.stop_live()  # The live view's laser is never left on out of sight.
        self.changed.emit()

    def turn_to(self, name: str) -> None:
        """Make the plate of this name the current one."""
        self._name = name
        self._take_design()

    def select(self, wells: Iterable[str]) -> None:
        chosen, labels = set(wells), self.document.labels
        self.selected = [well for well in self.plate.kind.wells if well in chosen]
        on_plate = column(labels, "plate") == self.plate.name
        self.document.select(labels.index[on_plate & column(labels, "well").isin(chosen)])
        self.selection_changed.emit()

    def edit(self, title: str, design: Callable[[], Design]) -> bool:
        """Store what `design` returns as an undoable edit. If it is refused, say why: False."""
        try:
            # The project's own contents, which are ahead of the document's during a run.
            edit = redesign(self.document.project.contents, design())
        except UserError as error:
            self.document.jobs.failed.emit(error)
            self.changed.emit()
            return False
        self.document.edit(title, edit)
        return True

    def edit_plate(self, title: str, change: Callable[[Layout], Layout]) -> None:
        self.edit(title, lambda: self.design.with_plate(change(self.plate)))

    def note_printed(self, plates: Iterable[Layout]) -> bool:
        """Store that these plates are printed. If that fails, show the error and return False."""
        try:
            record_design(self.document.project, layouts.as_printed(self.design, plates))
        except UserError as error:
            self.document.jobs.failed.emit(error)
            return False
        self.document.refresh()
        return True

    @property
    def method(self) -> Method:
        """That of this plate's latest run, or the design's if it has had none."""
        runs = (
            run for run in self.document.contents.runs[::-1] if run.plate.name == self.plate.name
        )
        return next((run.method for run in runs), self.design.method)

    @property
    def imported(self) -> list[Layout]:
        return imported_plates(self.design, self.document.contents)

    def unregistered(self) -> str:
        """Why the stage cannot find this plate's wells, or ""."""
        try:
            register(self.plate, self.station.setup.stage)
        except UserError as error:
            return str(error)
        return ""

    def go_to(self, well: str) -> None:
        """Move the probe to the well's centre or, with too few marks, to about there."""
        plate, is_registered = self.plate, not self.unregistered()
        guess = roughly(self.design, plate, self.station.setup.stage)

        def motion(instrument: Instrument, check: Check) -> None:
            registration = positioning.locate(instrument, plate) if is_registered else guess
            assert registration is not None
            positioning.go(instrument, registration.to_stage(plate.kind.centre_um(well)), check)

        # Selecting a well that is marked already is how a wrong mark is made again.
        if not self.station.busy and (is_registered or (guess and well not in plate.marks)):
            self.station.move(motion)
