"""The Design step: the plate, what each well holds, and the replicates."""

from functools import partial
from typing import get_args

import numpy as np
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QComboBox, QLineEdit, QSpinBox

from ...engine.acquisition import correcting, coverage, layouts
from ...engine.base.bundled import STANDARD_BANDS
from ...engine.base.wording import count, listing
from ...engine.data.labels import find_label
from ...engine.data.plan import BLANK, CONTROL, SAMPLE, Shuffling
from ...engine.data.plate import PLATE_TYPES, PlateType
from ...engine.declared import changed
from ..base.following import follow
from ..panes.panel import Panel
from ..state.planner import Planner
from ..widgets import notifier
from ..widgets.controls import Choice, button, configured, enable, label, tip
from ..widgets.form import Form
from . import files

_ROLES = [
    *(("Nothing", None), ("A sample", SAMPLE), ("A control", CONTROL), ("The blank", BLANK)),
    *((f"Standard: {name}", name) for name in STANDARD_BANDS),
]
_WHY_KEPT = {
    "printed": "was printed",
    "pasted": "came from a map",
    "given": "may be in use",
    "draft": "was registered",
}


class DesignPanel(Panel):
    """The controls of the Design step, which edit the planner's plate and selected wells."""

    title = "Design"
    tabs = ("Plan", "Time")
    results_share = 0.36

    def __init__(self, planner: Planner) -> None:
        super().__init__(planner.document)
        self._planner = planner
        self.kind = Choice(self._kind_chosen, "Type of plate")
        self.custom = Form(planner.plate.kind)
        self.custom.edited.connect(self._set_kind)
        self._wants_custom = False
        self.selected = configured(label(), minimumHeight=3 * self.fontMetrics().lineSpacing())
        self.name = configured(QComboBox(), editable=True, currentText="strain")
        self.name.editTextChanged.connect(self._name_typed)
        self.value = configured(QLineEdit(), placeholderText="such as wild type")
        self.paint = button("Paint", self._paint)
        self.value.returnPressed.connect(self.paint.click)
        self.role = Choice(self._role_chosen, "What the wells hold")
        self.replicates = configured(QSpinBox(), minimum=2, maximum=50, value=3, suffix=" plates")
        self.remove = button("Remove", self._remove)
        self.relabelled, self.kept = label(), label()
        self.correct = button("Correct the measured spectra", self._correct)
        self.shuffle = button("Shuffle this plate", self._ask_to_shuffle)
        self.shuffling = Choice(self._shuffling_chosen, "What a random layout moves")
        self.shuffling.setToolTip(tip("Whole rows or columns suit a multichannel pipette."))

        self.heading("Plate")
        self.add_rows(self.kind, self.custom)
        self.add(button("Add a plate", self._add), self.remove)
        open_map = button("Open a map…", partial(files.open_map, self, planner))
        self.protocol = files.protocol_button(self, planner)
        self.add(open_map, self.protocol)
        self.heading("Wells")
        self.add(self.selected)
        self.form({"Label": self.name, "Value": self.value, "": self.paint, "Holds": self.role})
        self.add_rows(self.relabelled, self.correct)
        self.heading("Replicates")
        self.add(self.replicates, button("Make replicates", self._replicate))
        sheets = button("Sheet for the bench…", partial(files.export_sheets, self, planner))
        self.add_rows(self.shuffling, self.kept, self.shuffle, sheets)
        self.column.addStretch()
        self.add(button("Go on to Acquire", partial(self.step_wanted.emit, "Acquire"), main=True))
        follow(self, self._show, planner.changed, planner.selection_changed)

    def _show(self) -> None:
        planner, kind = self._planner, self._planner.plate.kind
        custom = self._wants_custom or kind not in PLATE_TYPES
        kinds = [(f"{len(each.wells)} wells", each) for each in PLATE_TYPES]
        self.kind.offer([*kinds, ("Custom", None)], None if custom else kind)
        self.custom.setVisible(custom)
        if kind != self.custom.value:
            self.custom.show_value(kind)
        enable(self.remove, "" if len(planner.design.plates) > 1 else "It is the only plate.")
        names = layouts.label_names(planner.design.plates)
        if names != [self.name.itemText(at) for at in range(self.name.count())]:
            with QSignalBlocker(self.name):
                self.name.clear()
                self.name.addItems(names)
                self.name.setEditText(planner.label or "strain")
        ways = [(f"Randomise by {way}", way) for way in get_args(Shuffling)]
        self.shuffling.offer(ways, planner.design.shuffling)
        self._show_selection()
        self._show_kept()
        self._show_relabelled()

    def _show_kept(self) -> None:
        plate = self._planner.plate
        measured = plate.name in coverage.measured_plates(self.document.contents)
        why = "was measured" if measured else _WHY_KEPT[plate.arrangement]
        self.kept.setText(f"Plate {plate.name} {why}, so its layout is kept.")
        self.kept.setVisible(measured or not plate.is_draft)
        about = "Its samples change places at random, among the wells in use"
        enable(self.shuffle, "It was measured." if measured else "", about)

    def _show_relabelled(self) -> None:
        name, wells = self._correctable()
        self.relabelled.setText(
            f"The spectra of {listing(wells, 3)} keep the “{name}” that they were measured with. "
            "If that was a mistake:"
        )
        for widget in (self.relabelled, self.correct):
            widget.setVisible(bool(wells))

    def _correctable(self) -> tuple[str, list[str]]:
        """A label, and the wells whose spectra disagree with it: the selected ones, if any do."""
        planner = self._planner
        found = correcting.disagreements(self.document.contents, planner.plate)
        name = find_label(found, planner.label) or next(iter(found), "")
        wells = found.get(name, [])
        return name, [well for well in wells if well in planner.selected] or wells

    def _correct(self) -> None:
        name, wells = self._correctable()
        # The project's own contents, which are ahead of the document's during a run.
        contents = self.document.project.contents
        edit = correcting.correction(contents, self._planner.plate, name, wells)
        self.document.edit(f"correct {name}", edit)

    def _show_selection(self) -> None:
        wells, chosen = self._planner.plate.wells, self._planner.selected
        hint = "Select wells on the map. Ctrl+V pastes labels there from a spreadsheet."
        self.selected.setText(f"{count(len(chosen), 'well')} selected" if chosen else hint)
        for widget in (self.paint, self.role):
            enable(widget, "" if chosen else hint)
        self.role.offer(_ROLES, wells[chosen[0]].role if chosen and chosen[0] in wells else None)

    def _name_typed(self, name: str) -> None:
        self._planner.label = name.strip()
        self._show_relabelled()

    def _kind_chosen(self) -> None:
        self._wants_custom = self.kind.value is None
        self._set_kind(self.kind.value or self._planner.plate.kind)

    def _set_kind(self, kind: PlateType) -> None:
        if kind == self._planner.plate.kind:
            self._show()
        else:
            self._planner.edit_plate("change plate", lambda plate: layouts.with_kind(plate, kind))

    def _paint(self) -> None:
        name = self.name.currentText()
        values = dict.fromkeys(self._planner.selected, self.value.text())
        self._planner.label = name.strip()
        self._planner.edit_plate("paint", lambda plate: layouts.painted(plate, name, values))
        self.value.selectAll()

    def _role_chosen(self) -> None:
        wells, role = self._planner.selected, self.role.value
        self._planner.edit_plate("fill wells", lambda plate: layouts.with_role(plate, wells, role))

    def _add(self) -> None:
        planner, taken = self._planner, coverage.measured_plates(self.document.contents)
        plate = layouts.new_plate(planner.design, planner.plate.kind, taken)
        planner.edit("add plate", lambda: planner.design.with_plate(plate))
        planner.turn_to(plate.name)

    def _remove(self) -> None:
        design, plate = self._planner.design, self._planner.plate
        rest = tuple(each for each in design.plates if each is not plate)
        self._planner.edit("remove plate", lambda: changed(design, plates=rest))

    def _shuffling_chosen(self) -> None:
        design, way = self._planner.design, self.shuffling.value
        self._planner.edit(f"randomise by {way}", lambda: changed(design, shuffling=way))

    def _replicate(self) -> None:
        planner, measured = self._planner, coverage.measured_plates(self.document.contents)
        total, rng = self.replicates.value(), np.random.default_rng()
        planner.edit(
            "make replicates",
            lambda: layouts.with_replicates(planner.design, planner.plate, total, measured, rng),
        )

    def _ask_to_shuffle(self) -> None:
        plate = self._planner.plate
        if plate.is_draft:
            self._shuffle(plate.name)
        else:
            question = (
                f"Plate {plate.name} {_WHY_KEPT[plate.arrangement]}. Shuffle it? Any sheet of it, "
                "and any plate already filled, will no longer match."
            )
            notifier.ask(self, question, partial(self._shuffle, plate.name))

    def _shuffle(self, name: str) -> None:
        design, plate = self._planner.design, self._planner.design.plate(name)
        # The plate can have been removed or measured while the question was up.
        if plate and name not in coverage.measured_plates(self.document.project.contents):
            plate = layouts.shuffled(plate, np.random.default_rng(), design.shuffling)
            self._planner.edit(f"shuffle plate {name}", lambda: design.with_plate(plate))
