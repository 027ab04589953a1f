"""The Stage tab: jog, focus, and register the plate by marking wells."""

from functools import partial

from PySide6.QtWidgets import QGridLayout, QWidget

from ...engine.acquisition import positioning
from ...engine.acquisition.registration import SQUARE, lender, register
from ...engine.base.wording import listing
from ...engine.data.plan import Layout, Mark
from ...engine.declared import changed
from ..base.following import follow
from ..state.planner import Planner
from ..widgets import notifier
from ..widgets.controls import Choice, button, caption, configured, enable, label, line, stack

_STEPS_UM = (10, 100, 1000, 9000, 45_000)
_Z_STEPS_UM = (1, 10, 50)
# For each button, its (row, column) on the pad and the direction (x, y, z) that it moves in.
_JOGS = {
    "Y −": ((0, 1), (0, -1, 0)),
    "X −": ((1, 0), (-1, 0, 0)),
    "X +": ((1, 2), (1, 0, 0)),
    "Y +": ((2, 1), (0, 1, 0)),
    "Z +": ((0, 4), (0, 0, 1)),
    "Z −": ((2, 4), (0, 0, -1)),
}


class StageTab(QWidget):
    """Jog buttons, beside the marks that register the plate on the stage."""

    def __init__(self, planner: Planner) -> None:
        super().__init__()
        self._planner, self._station = planner, planner.station
        self.step = Choice(lambda: None, "Step", 5)
        self.step.offer([(f"{um / 1000:g} mm", um) for um in _STEPS_UM], 1000)
        self.z_step = Choice(lambda: None, "Z step", 5)
        self.z_step.offer([(f"{um} µm", um) for um in _Z_STEPS_UM], 10)
        self.jogs = {text: button(text, partial(self._jog, by)) for text, (_, by) in _JOGS.items()}
        self.sweep = button("Find focus", self._sweep)
        self.where = label(wrap=False)
        pad = QGridLayout()
        for text, (place, _) in _JOGS.items():
            pad.addWidget(self.jogs[text], *place)
        pad.addWidget(self.step, 1, 1)
        pad.addWidget(self.z_step, 1, 4)
        pad.addWidget(self.where, 3, 0, 1, 4)
        pad.addWidget(self.sweep, 3, 4)
        pad.setColumnMinimumWidth(3, 16)
        pad.setRowStretch(4, 1)

        self.fit, self.marks = label(bold=True, size=1.1), label()
        self.mark = configured(button("Mark", self._mark), minimumWidth=150)
        self.clear = button("Clear marks", self._clear)
        self.reuse = button("", self._reuse)
        words = stack(self.fit, self.marks, line(self.mark, self.clear, self.reuse, None), None)
        layout = line(pad, on=self)
        layout.addSpacing(24)
        layout.addLayout(words, 1)
        follow(self, self._show, planner.changed, planner.selection_changed)

    def _own_marks(self, plate: Layout) -> dict[str, Mark]:
        return plate.marks if plate.marked_on == self._station.setup.stage else {}

    def _show(self) -> None:
        planner, station, at = self._planner, self._station, self._station.position
        busy, marks = station.busy, self._own_marks(planner.plate)
        no_z = busy or ("" if at and at.z_um is not None else "There is no Z stage.")
        for text, jog in self.jogs.items():
            enable(jog, no_z if text.startswith("Z") else busy)
        unlit = "" if station.live and station.live.lit else "Start live, with the laser on."
        enable(self.sweep, no_z or unlit, f"Sweeps {station.setup.sweep_um:g} µm each way")
        place = ""
        if at and station.instrument:
            z = "" if at.z_um is None else f"   Z {at.z_um:z,.1f}"
            place = f"X {at.x_um:z,.0f}   Y {at.y_um:z,.0f}{z} µm"
        self.where.setText(place)

        one = planner.selected[0] if len(planner.selected) == 1 else ""
        self.mark.setText(f"Mark as {one}" if one else "Mark")
        enable(self.mark, busy or ("" if one else "Select one well on the map."))
        enable(self.clear, "A run is under way." if station.runner else "" if marks else "No marks")
        said = planner.unregistered()
        if not said:
            fit = register(planner.plate, station.setup.stage)
            said = "The simulator needs no registration." if fit is SQUARE else fit.describe()
            said += " A click on a well goes there."
        elif marks:
            said += " A click on a well now goes to about there."
        self.fit.setText(said)
        other = None if marks else lender(planner.design, planner.plate, station.setup.stage)
        self.reuse.setVisible(other is not None)
        self.reuse.setText(caption(f"It lies as plate {other.name} did…") if other else "")
        enable(self.reuse, busy)
        self.marks.setText(f"Marked: {listing(marks, 12) or 'none'}")

    def _jog(self, direction: tuple[int, int, int]) -> None:
        x, y, z = direction
        by_um = (x * self.step.value, y * self.step.value, z * self.z_step.value)
        self._station.move(lambda instrument, check: positioning.jog(instrument, by_um, check))

    def _sweep(self) -> None:
        if self._station.live:
            self._station.live.sweep_wanted = True

    def _mark(self) -> None:
        well, stage = self._planner.selected[0], self._station.setup.stage

        def store(mark: Mark) -> None:
            marks = self._own_marks(self._planner.plate) | {well: mark}
            self._planner.edit_plate(f"mark {well}", partial(changed, marks=marks, marked_on=stage))

        self._station.move(lambda instrument, check: positioning.here(instrument), store)

    def _reuse(self) -> None:
        """Take another plate's marks, once the probe is seen to land on one of its wells."""
        planner, plate, stage = self._planner, self._planner.plate, self._station.setup.stage
        if (other := lender(planner.design, plate, stage)) is None:
            return

        def take() -> None:
            if now := planner.design.plate(plate.name):
                marked = changed(now, marks=other.marks, marked_on=stage)
                planner.edit("reuse the marks", lambda: planner.design.with_plate(marked))

        def ask(well: str) -> None:
            question = f"Is the probe over the centre of well {well} of plate {plate.name}?"
            notifier.ask(self, f"{question} If it is not, answer No and mark this plate.", take)

        self._station.stop_live()
        self._station.move(lambda it, check: positioning.go_to_check_well(it, other, check), ask)

    def _clear(self) -> None:
        self._planner.edit_plate("clear marks", lambda plate: changed(plate, marks={}))
