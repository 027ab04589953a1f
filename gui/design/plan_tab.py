"""The Plan tab: how long a plate takes, what is wrong with the design, and the settings."""

from PySide6.QtWidgets import QWidget

from ...engine.acquisition import budget, layouts, summary
from ...engine.auditing.outlook import planned_outlooks
from ...engine.base.wording import count
from ...engine.data.plan import Method
from ...engine.declared import changed
from ..base.following import follow
from ..state.planner import Planner
from ..widgets.controls import label, line, scrolling, stack
from ..widgets.form import Form


class PlanTab(QWidget):
    """The time that the plate takes and the design's faults, beside the measuring settings."""

    def __init__(self, planner: Planner) -> None:
        super().__init__()
        self._planner = planner
        self.length, self.faults = label(bold=True, size=1.15), label()
        self.method = Form(planner.design.method, columns=3)
        self.method.edited.connect(self._method_edited)
        words = stack(self.length, (scrolling(self.faults), 1))
        line((words, 2), (scrolling(self.method), 4), on=self)
        follow(self, self._show, planner.changed)

    def _method_edited(self, method: Method) -> None:
        self._planner.edit("change settings", lambda: changed(self._planner.design, method=method))

    def _show(self) -> None:
        design, plate = self._planner.design, self._planner.plate
        if design.method != self.method.value:
            self.method.show_value(design.method)
        samples = sum(well.holds_cells for well in plate.wells.values())
        text = f"Plate {plate.name} has no samples yet."
        if samples:
            spectra = "up to " * design.method.adaptive + count(samples * design.method.sites)
            text = f"Plate {plate.name}: {spectra} in {budget.plate_length(plate, design.method)}."
        self.length.setText(text)
        imported = self._planner.imported
        faults = [f"⚠ {fault}" for fault in layouts.faults(design, imported)]
        good = ["✓ No class is tied to a plate or a well, and every plate has a blank."]
        contents = self._planner.document.contents
        number = summary.unfinished(contents, plate.name)
        if number is not None and (own := contents.runs[number].method) != design.method:
            faults.insert(
                0, f"⚠ These settings are for new runs. Run {number + 1} keeps {own.described}."
            )
        self.faults.setText("\n\n".join((faults or good) + planned_outlooks(design, imported)))
