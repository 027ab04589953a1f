"""The Acquire step: connect, start, pause and resume."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer, Signal

from ...engine.acquisition import coverage, layouts, positioning, route, session, summary
from ...engine.acquisition.pace import seconds_by_visit
from ...engine.acquisition.relabelling import record_design
from ...engine.acquisition.runner import Ending
from ...engine.base.errors import UserError
from ...engine.base.wording import count, duration, listing
from ...engine.data.labels import distinct
from ..base.following import follow
from ..panes.panel import Panel
from ..state.planner import Planner
from ..widgets import notifier
from ..widgets.controls import button, caption, enable, label

# The other panes catch up with a run this often.
_CATCH_UP_MS = 5000


class AcquirePanel(Panel):
    """The controls of the Acquire step. The main button starts, pauses, resumes or moves on."""

    title = "Acquire"
    tabs = ("Stage", "Plan", "Run")
    results_share = 0.32
    instrument_wanted = Signal()

    def __init__(self, planner: Planner) -> None:
        super().__init__(planner.document)
        self._planner, self._station = planner, planner.station
        self._paused_here: int | None = None
        self._needs_reconnecting = False
        self.instrument, self.about, self.hint = label(), label(), label()
        self.connect_button = button("Connect", self._connect)
        self.selection = button("Measure selected wells", lambda: self._start(planner.selected))
        self.main = button("Start run", self._press_main, main=True)
        self.heading("Instrument")
        self.add(self.instrument)
        self.add(button("Set up…", self.instrument_wanted.emit), self.connect_button)
        self.heading("Run")
        self.add(self.about)
        self.column.addStretch()
        self.add_rows(self.hint, self.selection, self.main)
        self._catch_up = QTimer(self, interval=_CATCH_UP_MS)
        self._catch_up.timeout.connect(self.document.catch_up)
        follow(self, self._show, planner.changed, planner.selection_changed)
        self._station.run_ended.connect(self._ended)

    @property
    def first_tab(self) -> str:
        return "Run" if self._station.runner else "Stage"

    @property
    def _resumable(self) -> int | None:
        return summary.unfinished(self.document.contents, self._planner.plate.name)

    def _show(self) -> None:
        planner, station = self._planner, self._station
        drivers = ", ".join(dict.fromkeys(station.setup.drivers.values()))
        state = "Connecting" if station.connecting else "Connected" if station.instrument else ""
        self.instrument.setText(f"{state or 'Not connected'}: {drivers}")
        enable(self.connect_button, station.busy if station.connecting or station.runner else "")

        self.connect_button.setText("Reconnect" if station.instrument else "Connect")
        self.about.setText(self._about())
        why_not = station.busy or planner.unregistered()
        enable(self.selection, why_not or ("" if planner.selected else "Select wells on the map."))
        text, _, why_not = self._next(why_not)
        self.main.setText(caption(text))
        enable(self.main, why_not)
        self.hint.setText(why_not)

    def _about(self) -> str:
        planner, contents, plate = self._planner, self.document.contents, self._planner.plate
        samples = sum(well.holds_cells for well in plate.wells.values())
        said = f"Plate {plate.name}: {count(samples, 'well')} of samples."
        if not samples or self._station.runner:
            return said
        number, left = self._resumable, coverage.wells_left(contents, plate)
        if number is None and not left:
            said += " It is finished."
            filled = [name for name, well in plate.wells.items() if well.holds_cells]
            if nothing := distinct(set(filled) - set(coverage.qualities(contents, plate))):
                said += f" Nothing came from {listing(nothing)}."
            return f"{said} To measure wells again, select them."
        if number is None:
            seconds = route.run_seconds(route.plan_run(plate, planner.design.method, False, left))
            if done := len(plate.wells) - len(left):
                said += f" {done} of them are measured already."
            if again := coverage.relabelled(contents, plate):
                said += f" New labels make a new measurement of {listing(distinct(again))}."
        else:
            run, stored = contents.runs[number], summary.sites_by_visit(contents, number)
            seconds = run.method.warm_up_s + seconds_by_visit(run, stored).sum()
        said += f" About {duration(seconds / self._station.setup.pace)} to go."
        faults = layouts.faults(planner.design, planner.imported)
        return "\n\n".join([said, *(f"⚠ {fault}" for fault in faults)])

    def _next(self, cannot_run: str = "") -> tuple[str, Callable[[], object], str]:
        """What the main button says and does, and why it cannot be pressed."""
        planner, contents, runner = self._planner, self.document.contents, self._station.runner
        if runner:
            pausing = "Pausing after this site." if runner.pause_wanted else ""
            return "Pause", self._station.pause, pausing
        if (number := self._resumable) is not None:
            resume = partial(self._once_connected, partial(self._resume, number))
            return "Resume run", resume, cannot_run
        if left := coverage.wells_left(contents, planner.plate):
            return "Start run", partial(self._start, left), cannot_run
        if not any(well.holds_cells for well in planner.plate.wells.values()):
            return "Start run", lambda: None, "Give some wells a label in Design first."
        for plate in planner.design.plates:
            if coverage.wells_left(contents, plate):
                return f"Go on to plate {plate.name}", partial(planner.turn_to, plate.name), ""
        return "Go on to Review", partial(self.step_wanted.emit, "Review"), ""

    def _press_main(self) -> None:
        """A run can end just before a click on Pause, which must not then resume it."""
        text, action, _ = self._next()
        if caption(text) == self.main.text():
            action()

    def _connect(self, then: Callable[[], object] = lambda: None) -> None:
        self._station.connect_to(self._station.setup, then)

    def _once_connected(self, then: Callable[[], object]) -> None:
        """Call `then`, after connecting afresh if the last run failed."""
        if self._needs_reconnecting:
            self._needs_reconnecting = False
            self._connect(then)
        else:
            then()

    def _start(self, wells: list[str]) -> None:
        planner, project = self._planner, self.document.project
        instrument = self._station.instrument
        assert instrument is not None
        try:
            run = route.plan_run(planner.plate, planner.design.method, instrument.simulated, wells)
            record_design(project, planner.design)
            number = session.begin(project, run)
        except UserError as error:
            self.document.jobs.failed.emit(error)
            return
        self._once_connected(partial(self._run, number))

    def _resume(self, number: int) -> None:
        """Resume a run. On a real stage, first ask if the plate has moved, unless only paused."""
        plate = self._planner.plate

        def confirm(well: str) -> None:
            notifier.ask(
                self,
                f"Is the probe over the centre of well {well}? If it is not, answer No and "
                "register the plate again before resuming.",
                partial(self._run, number),
            )

        if self._station.setup.stage == "simulator" or self._paused_here == number:
            self._run(number)
        else:
            self._station.stop_live()
            self._station.move(
                lambda it, check: positioning.go_to_check_well(it, plate, check), confirm
            )

    def _run(self, number: int) -> None:
        self._paused_here = number
        self._station.start_run(self.document.project, number)
        self.tab_wanted.emit("Run")
        self._catch_up.start()
        self.document.refresh()

    def _ended(self, ending: Ending) -> None:
        self._catch_up.stop()
        self._needs_reconnecting = ending.state == "failed"
        if ending.state != "paused":
            self._paused_here = None
        self.document.refresh()
        self.document.save()
        if ending.message:
            notifier.tell(
                self,
                f"The run {ending.state}. {ending.message} Every spectrum so far is safe, and the "
                "run can be resumed.",
            )
