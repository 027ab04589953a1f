"""The Acquire step: connect, start, pause and resume."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer, Signal

from ...engine.acquisition import coverage, layouts, positioning, route, session, summary
from ...engine.acquisition.pace import seconds_by_visit
from ...engine.acquisition.relabelling import record_design
from ...engine.acquisition.runner import Ending
from ...engine.base.errors import UserError
from ...engine.base.wording import count, listing
from ...engine.data.labels import distinct
from ...engine.data.plan import Run
from ..base.following import follow
from ..panes.panel import Panel
from ..state.planner import Planner
from ..widgets import notifier
from ..widgets.controls import button, caption, enable, label, present
from ..widgets.desktop import notify
from .start_dialog import StartDialog

# The other panes catch up with a run this often.
_CATCH_UP_MS = 5000


class AcquirePanel(Panel):
    """The controls of the Acquire step. The main button starts, pauses, resumes or moves on."""

    title = "Acquire"
    tabs = ("Stage", "Plan", "Time", "Run", "Standards")
    results_share = 0.32
    instrument_wanted = Signal()

    def __init__(self, planner: Planner) -> None:
        super().__init__(planner.document)
        self._planner, self._station = planner, planner.station
        self._paused_here: int | None = None
        self._needs_reconnecting, self._number = False, 0
        self.instrument, self.about, self.hint = label(), label(), label()
        self.connect_button = button("Connect", self._connect)
        self.selection = button("Measure selected wells", lambda: self._ask(planner.selected))
        self.again = button("", lambda: self._ask(self._failed))
        self.main = button("Start run", self._press_main, main=True)
        self.heading("Instrument")
        self.add(self.instrument)
        self.add(button("Set up…", self.instrument_wanted.emit), self.connect_button)
        self.heading("Run")
        self.add(self.about)
        self.column.addStretch()
        self.add_rows(self.hint, self.again, self.selection, self.main)
        self._catch_up = QTimer(self, interval=_CATCH_UP_MS)
        self._catch_up.timeout.connect(self.document.catch_up)
        follow(
            self,
            self._show,
            planner.changed,
            planner.selection_changed,
            self._station.laser_changed,
        )
        self._station.run_ended.connect(self._ended)

    @property
    def first_tab(self) -> str:
        return "Run" if self._station.runner else "Stage"

    @property
    def _resumable(self) -> int | None:
        return summary.unfinished(self.document.contents, self._planner.plate.name)

    @property
    def _failed(self) -> list[str]:
        plate = self._planner.plate
        return [
            w for w in summary.failed_wells(self.document.contents, plate.name) if w in plate.wells
        ]

    def _show(self) -> None:
        planner, station = self._planner, self._station
        drivers = ", ".join(dict.fromkeys(station.setup.drivers.values()))
        state = "Connecting" if station.connecting else "Connected" if station.instrument else ""
        if station.instrument and (station.silent or station.instrument.laser.state.on is None):
            state = "Does not answer"
        self.instrument.setText(f"{state or 'Not connected'}: {drivers}")
        enable(self.connect_button, station.busy if station.connecting or station.runner else "")

        self.connect_button.setText("Reconnect" if station.instrument else "Connect")
        self.about.setText(self._about())
        why_not = station.busy or planner.unregistered()
        enable(self.selection, why_not or ("" if planner.selected else "Select wells on the map."))
        failed = [] if station.runner else self._failed
        self.again.setText(f"Measure {count(len(failed), 'failed well')} again")
        self.again.setVisible(bool(failed))
        enable(self.again, why_not, ", ".join(failed))
        text, _, why_not = self._next(why_not)
        self.main.setText(caption(text))
        enable(self.main, why_not)
        self.hint.setText(why_not)

    def _about(self) -> str:
        planner, contents, plate = self._planner, self.document.contents, self._planner.plate
        samples = sum(well.holds_cells for well in plate.wells.values())
        said = f"Plate {plate.name}: {count(samples, 'well')} of samples."
        if runner := self._station.runner:
            run = self.document.project.contents.runs[runner.number]
            return f"{said} The run of plate {run.plate.name} takes {run.method.described}."
        if not samples:
            return said
        number, left = self._resumable, coverage.wells_left(contents, plate)
        if number is None and not left:
            said += " It is finished."
            filled = [name for name, well in plate.wells.items() if well.holds_cells]
            if nothing := distinct(set(filled) - set(coverage.qualities(contents, plate)[0])):
                said += f" Nothing came from {listing(nothing, len(nothing))}."
            return f"{said} To measure wells again, select them."
        if number is None:
            run = route.plan_run(plate, planner.design.method, False, left)
            stored: dict[int, set[int]] = {at: set() for at in range(len(run.visits))}
            if done := len(plate.wells) - len(left):
                said += f" {done} of them are measured already."
            if again := coverage.relabelled(contents, plate):
                said += f" New labels make a new measurement of {listing(distinct(again))}."
        else:
            run, stored = contents.runs[number], summary.sites_by_visit(contents, number)
            said += f" Its run goes on with its own settings: {run.method.described}."
        ends = (
            route.with_waits(run, seconds_by_visit(run, stored, least)) for least in (True, False)
        )
        seconds = [(run.method.warm_up_s + each) / self._station.setup.pace for each in ends]
        said += f" That takes {route.length_text(*seconds)}."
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
            return "Start run", partial(self._ask, left), cannot_run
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

    def _ask(self, wells: list[str]) -> None:
        """Ask whether the plate is on the stage, before a run of these wells."""
        planner, instrument = self._planner, self._station.instrument
        assert instrument is not None
        design, plate = planner.design, planner.plate
        plan = partial(route.plan_run, plate, design.method, instrument.simulated, wells, None)
        try:
            session.check_not_mixed(self.document.contents, instrument.simulated)
            dialog = StartDialog(self, plan, self.document.contents.runs, self._start)
        except UserError as error:
            self.document.jobs.failed.emit(error)
            return

        def show(warnings: list[str]) -> None:
            for earlier in self.findChildren(StartDialog):
                if earlier.isVisible():
                    earlier.reject()
            dialog.warn(warnings)
            present(dialog)

        self._check_instrument(instrument.detector.name, show)

    def _check_instrument(self, device: str, then: Callable[[list[str]], object]) -> None:
        contents = self.document.contents
        self.document.jobs.start("", lambda _: session.instrument_warnings(contents, device), then)

    def _start(self, run: Run) -> None:
        planner, project = self._planner, self.document.project
        try:
            # The question may have been up for a while.
            if why_not := self._station.busy:
                raise UserError(why_not)
            if (planner.design.plate(run.plate.name), planner.design.method) != (
                run.plate,
                run.method,
            ):
                raise UserError("The design was changed meanwhile. Start the run again.")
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
                f"Is plate {plate.name} on the stage, with the probe over the centre of well "
                f"{well}? If not, answer No and register the plate again before resuming.",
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
        self._paused_here = self._number = number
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
        if ending.state == "finished" or ending.message:
            title = "The run needs you" if ending.message else "The run has finished"
            contents = self.document.contents
            notify(self.window(), title, ending.message or summary.describe(contents, self._number))
        if device := self._station.instrument:
            self._check_instrument(device.detector.name, lambda warnings: None)
        if ending.message:
            notifier.tell(
                self,
                f"The run {ending.state}. {ending.message} Every spectrum so far is safe, and the "
                "run can be resumed.",
            )
