"""The plate map while a plate is designed or measured."""

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QCheckBox, QWidget

from ...engine.acquisition import coverage, layouts
from ...engine.acquisition.runner import Saved
from ...engine.base.wording import listing
from ...engine.data.plan import BLANK, CONTROL, SAMPLE, UNSTEADY, Layout, Well
from ...engine.data.plate import parse_well, well_name
from ...engine.exploring.layout_chart import layout_chart
from ...engine.exploring.map_chart import Fill
from ...engine.exploring.plate_map import Place, empty_plate
from ...engine.presentation.colours import NO_VALUE, PALETTE
from ...engine.saved.calls import NO_CALL, Calls
from ...engine.saved.estimates import Estimates
from ...engine.saved.predictions import Predictions
from ..base.following import follow
from ..base.scale import GAP
from ..state.planner import Planner
from ..state.predictor import Predictor
from ..widgets import notifier
from ..widgets.controls import PANE_MARGINS, Choice, Tabs, add_keys, configured, label, line, stack
from ..widgets.figure_buttons import figure_button, open_figure
from ..widgets.sharing import add_context_menu, copy_picture
from .legend import Legend
from .map_numbers import trained_scale
from .tile_grid import Look, TileGrid
from .tile_words import plate_tab

_NO_SPECTRUM = {"no sample": "#474747", "to do": "#d5e3f3"}
_QUALITIES = {"good": PALETTE[0], "dim": PALETTE[8], "saturated": PALETTE[1], UNSTEADY: PALETTE[4]}
_QUALITIES |= _NO_SPECTRUM
_NOT_CELLS = "#e8e8e8"


class LayoutMap(QWidget):
    """The planned plate, coloured by label in Design and by quality or prediction in Acquire."""

    def __init__(self, planner: Planner, predictor: Predictor) -> None:
        super().__init__()
        self._planner, self._predictor = planner, predictor
        # For each well, the quality or the predicted class of its sites, and the colour of each.
        self._qualities: dict[str, list[str]] = {}
        self._key = _QUALITIES
        self._predicted: dict[str, np.ndarray] = {}
        self._probe, self._visited, self._complete = "", set[str](), set[str]()
        self._sites = 0
        self.plates = Tabs("Plate")
        self.plates.currentChanged.connect(
            lambda at: planner.turn_to(planner.design.plates[at].name)
        )
        self.colour_by = Choice(self._label_chosen, "Colour by")
        self.predicted = configured(QCheckBox("Show predictions"), checked=True)
        self.predicted.toggled.connect(self._show)
        self._colour_title = label("Colour by", wrap=False)
        self.wells, self.legend = TileGrid("Wells", self._describe), Legend()
        self.wells.picked.connect(self._pick)
        self.figure = figure_button(self._edit_figure, self)
        top = line(
            self._colour_title, self.colour_by, self.predicted, None, self.figure, spacing=GAP
        )
        body = line((self.wells, 1), self.legend, spacing=0)
        stack(top, (body, 1), self.plates, on=self, margins=PANE_MARGINS, spacing=3)
        add_context_menu(self, {"Paste labels": self.paste, "Empty the wells": self._empty})
        add_context_menu(self, {"Copy picture": self._copy_picture})
        add_keys(self.wells, {QKeySequence.StandardKey.Paste: self.paste, "Del": self._empty})

        self._soon = QTimer(self, singleShot=True, interval=400)
        follow(self, self._show, planner.changed, self._soon.timeout, predictor.changed)
        planner.selection_changed.connect(self._mark)
        planner.station.spectrum_arrived.connect(self._progressed)

    def paste(self) -> None:
        """Label wells from spreadsheet cells on the clipboard."""
        planner, text = self._planner, QApplication.clipboard().text()
        values: dict[str, str] = {}

        def change(plate: Layout) -> Layout:
            values.update(layouts.pasted(text, plate.kind, planner.selected))
            return layouts.with_pasted(plate, planner.label or "strain", values)

        planner.edit_plate("paste labels", change)
        is_map = len(set(values.values())) > 1
        if is_map and (left := layouts.unlabelled_by_paste(planner.plate, values)):
            notifier.tell(
                self,
                f"Nothing was pasted into {listing(left)}: a blank or a standard takes no label. "
                "If a sample belongs there, choose that under Holds and paste again.",
            )

    def _copy_picture(self) -> None:
        self._note_pictured()
        copy_picture(self)

    def _edit_figure(self) -> None:
        self._note_pictured()
        planner, plate = self._planner, self._planner.plate
        colours = planner.document.colours(planner.label)
        fills = {
            _place(name): self._fill(name, each, colours) for name, each in plate.wells.items()
        }
        used = {str(v): c for f in fills.values() for v, c in zip(f.values, f.colours, strict=True)}
        legend = {value: used[value] for value in [*self.legend.entries, *used] if value in used}
        meaning = planner.label or "what each well holds"
        if planner.measuring:
            meaning = f"the {'quality' if self._key is _QUALITIES else 'prediction'} at each site"
        chart = layout_chart(plate, fills, legend, meaning, planner.document.contents.simulated)
        open_figure(self, planner.document.jobs, lambda: [chart])

    def _note_pictured(self) -> None:
        """Mark the plate as printed, since a picture of it may be used at the bench."""
        if not self._planner.measuring:
            self._planner.note_printed([self._planner.plate])

    def _empty(self) -> None:
        wells = self._planner.selected
        self._planner.edit_plate("empty wells", lambda plate: layouts.with_role(plate, wells, None))

    def _label_chosen(self) -> None:
        self._planner.label = self.colour_by.value
        self._planner.changed.emit()

    def _progressed(self, latest: object) -> None:
        if isinstance(latest, Saved):
            self._probe = latest.well
            if not self._soon.isActive():
                self._soon.start()

    def _show(self) -> None:
        planner, plate = self._planner, self._planner.plate
        names = [each.name for each in planner.design.plates]
        self.plates.offer([plate_tab(name) for name in names], names.index(plate.name))
        labels = layouts.label_names(planner.design.plates)
        self.colour_by.offer([(name, name) for name in labels], planner.label)
        for widget in (self.colour_by, self._colour_title):
            widget.setVisible(bool(labels) and not planner.measuring)
        colours = planner.document.colours(planner.label)
        found = self._predictor.predictions
        self.predicted.setVisible(planner.measuring and self._predictor.model is not None)
        if planner.measuring:
            contents, self._sites = planner.document.project.contents, planner.method.sites
            self._qualities, self._complete = coverage.qualities(contents, plate)
            self._visited = coverage.visited(contents, plate)
            self._key, self._predicted = _QUALITIES, {}
            if found and self.predicted.isChecked():
                self._take_predictions(found)
            self.legend.show_entries(self._key)
        else:
            values = {well.labels.get(planner.label) for well in plate.wells.values()}
            self.legend.show_entries({v: colour for v, colour in colours.items() if v in values})
        if self.wells.stretch != (stretch := 1 if planner.measuring else 2.4):
            self.wells.stretch = stretch
            self.wells.update()
        looks = {
            _place(name): self._look(name, well, colours) for name, well in plate.wells.items()
        }
        self.wells.show_sheet(empty_plate(plate.kind), looks)
        self.figure.setEnabled(bool(looks))
        self._mark()

    def _take_predictions(self, found: Predictions) -> None:
        """Each site shows its class, or the step of the legend that its number is nearest to."""
        for well, ids in found.ids_on(self._planner.plate.name).items():
            if sites := len(self._qualities.get(well, [])):
                self._predicted[well] = ids[-sites:]  # Only the well's latest measurement.
        calls = found.predicted.where(found.excluded == "", np.nan)
        if isinstance(found, Estimates):
            scale = trained_scale(found)
            self._key, calls = scale.entries(), calls.map(scale.step, na_action="ignore")
        elif isinstance(found, Calls):
            shades = self._predictor.colours()
            self._key = {name: shades[name] for name in found.model.about.classes}
        self._key |= {NO_CALL: NO_VALUE} | _NO_SPECTRUM
        calls = calls.astype(object).fillna(NO_CALL)
        self._qualities |= {well: calls[ids].tolist() for well, ids in self._predicted.items()}

    def _fill(self, name: str, well: Well, colours: dict[str, str]) -> Fill:
        """What a well shows: its label in Design, and each of its sites in Acquire."""
        planner, done = self._planner, self._qualities.get(name, [])
        if not well.holds_cells and planner.measuring:
            if not done:
                return Fill(("to do",), (_NO_SPECTRUM["to do"],))
            return Fill(
                ("good" if "good" in self._key else well.role,),
                (self._key.get("good", _NOT_CELLS),),
            )
        if not well.holds_cells:
            return Fill((well.role,), (_NOT_CELLS,))
        if not planner.measuring:
            value = well.labels.get(planner.label, "")
            return Fill((value or well.role,), (colours.get(value, NO_VALUE),))
        # A site that is measured but not yet predicted still counts as to do.
        shown = [each for each in self._key for _ in range(done.count(each))]
        shown += ["to do"] * (len(done) - len(shown))
        rest = "no sample" if name in self._visited else "to do"
        if name not in self._complete:
            shown += [rest] * (self._sites - len(shown))
        return Fill(tuple(shown), tuple(self._key[quality] for quality in shown))

    def _look(self, name: str, well: Well, colours: dict[str, str]) -> Look:
        planner, shades = self._planner, self._fill(name, well, colours).colours
        if not planner.measuring:
            value = well.labels.get(planner.label, "")
            return Look(
                shades, text={SAMPLE: value, CONTROL: f"ctl {value}"}.get(well.role, well.role)
            )
        letter = "" if well.holds_cells else "B" if well.role == BLANK else "S"
        return Look(
            shades, text=letter, ringed=bool(planner.station.runner) and name == self._probe
        )

    def _mark(self) -> None:
        self.wells.show_selected(set(map(_place, self._planner.selected)))

    def _pick(self, places: set[Place], joining: bool) -> None:
        planner, wells = self._planner, {well_name(*place) for place in places}
        if joining:
            before = set(planner.selected)
            wells = before - wells if wells <= before else before | wells
        planner.select(wells)
        if planner.measuring and len(wells) == 1 and not joining:
            planner.go_to(planner.selected[0])

    def _describe(self, place: Place) -> str:
        name = well_name(*place)
        well, done = self._planner.plate.wells.get(name), self._qualities.get(name, [])
        lines = [f"{name}: {well.role if well else 'empty'}"]
        lines += [f"{key}: {value}" for key, value in (well.labels if well else {}).items()]
        found = self._predictor.predictions
        if self._planner.measuring and found and name in self._predicted:
            lines.append(found.told(self._predicted[name]))
        elif self._planner.measuring and well and well.holds_cells:
            lines += [f"{done.count(quality)} {quality}" for quality in sorted(set(done))]
        return "\n".join(lines)


def _place(well: str) -> Place:
    return parse_well(well) or (0, 0)
