"""The Measures tab: add a band or a formula, set its limits, and see what is measured."""

from collections.abc import Callable
from functools import partial
from itertools import count, cycle
from pathlib import Path

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from ...engine.base.errors import UserError
from ...engine.base.spreadsheet import TABLE_TYPES
from ...engine.data.labels import find_label
from ...engine.exports.measure_table import write_measures
from ...engine.measures.definitions import Band, Component, Formula, Measure, Measures
from ...engine.measures.ready_made import ready_made, with_ready_made
from ...engine.measures.values import mean_spectrum, tallest_band
from ...engine.presentation.chart import Chart
from ...engine.presentation.colours import PALETTE
from ...engine.progress import Progress
from ...engine.responses.band_chart import band_chart, component_chart
from ...engine.responses.sentences import spread_text
from ..base.following import follow
from ..base.icons import icon
from ..base.scale import GAP
from ..base.theme import current_theme, faded
from ..state.document import Document
from ..state.measurer import measurer_of
from ..widgets.card import AnswerCard
from ..widgets.chart_view import ChartView
from ..widgets.controls import (
    ERROR,
    TAB_MARGINS,
    Choice,
    button,
    caption,
    configured,
    holder,
    label,
    line,
    note,
    stack,
)
from ..widgets.figure_buttons import FigureButtons
from ..widgets.plot import Plot
from ..widgets.sharing import choose_to_write
from .measure_form import MeasureForm

_ADVICE = (
    "Press Add, and choose a usual band or one of your own. Each spectrum then has a number, "
    "which you can compare, map, filter by and export."
)


class MeasuresTab(QWidget):
    """The current measure's fields, over the mean spectrum and a close-up of its band."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document, self._measurer = document, measurer_of(document)
        self._filled: object = None
        self.card = AnswerCard()
        self.card.show_advice("There is no measure yet.", _ADVICE)
        self.picker = Choice(lambda: self._measurer.shown.emit(self.picker.value), "Measure", 16)
        self.menu, self.add = QMenu(self), QPushButton(icon("plus"), "Add")
        self.menu.aboutToShow.connect(self._fill_menu)
        self.add.setMenu(self.menu)
        self.add.setStyleSheet("QPushButton { padding-right: 20px; }")
        self.remove, self.export = button("Remove", self._remove), button("Export…", self._export)
        self.form = MeasureForm()
        self.form.edited.connect(self._typed)
        self.problem = configured(label(), styleSheet=f"color: {ERROR}", visible=False)
        self.plot, self.close_up, self.about = Plot(), ChartView(document.jobs), note()
        self.region = pg.LinearRegionItem(brush=faded(PALETTE[1], 0.3), pen=PALETTE[6])
        self.region.sigRegionChangeFinished.connect(self._dragged)
        bar = line((self.about, 1), FigureButtons(self.close_up.edit))
        self._below = holder(stack((self.close_up, 1), bar))
        top = line(self.add, (self.picker, 1), self.remove, self.export, None)
        parts = top, self.card, self.form, self.problem, (self.plot, 2), (self._below, 3)
        stack(*parts, on=self, margins=TAB_MARGINS, spacing=GAP)
        self._measurer.shown.connect(self._offer)
        self._measurer.want_spectra()
        signals = self._measurer.changed, document.selection_changed, self.plot.restyled
        self._update = follow(self, self._show, document.changed, *signals)

    @property
    def _current(self) -> Measure | None:
        return self._measurer.measures.get(self.picker.value)

    def _offer(self, current: str | None) -> None:
        names = self._measurer.measures.names
        self.picker.offer(
            [(n, n) for n in names], current if current in names else [None, *names][-1]
        )
        if self._current != self._filled:
            self._update.mark_stale()

    def _show(self) -> None:
        self._offer(self.picker.value)
        document, measurer, current = self._document, self._measurer, self._current
        for widget in (self.picker, self.remove, self.export, self.form, self._below):
            widget.setVisible(current is not None)
        self.card.setVisible(current is None)
        self.add.setEnabled(bool(measurer.parts))
        self.export.setEnabled(measurer.is_ready)
        if current != self._filled:  # Otherwise the user may be typing in it.
            self._filled = current
            self.problem.hide()
            if current:
                names = measurer.measures.names
                self.form.show_measure(current, names[: names.index(current.name)])
        if not measurer.parts:
            self.plot.clear()
            self.plot.say(
                document.problem
                or ("Preprocessing…" if len(document.labels) else "Import or measure some spectra.")
            )
            return
        parts, ids = (
            measurer.parts,
            document.selection if len(document.selection) else document.overview_ids,
        )
        behind = measurer.measures.behind(current.name).items if current else ()
        bands, simulated = (
            [each for each in behind if isinstance(each, Band)],
            document.contents.simulated,
        )

        def work(progress: Progress) -> tuple[list, Chart | None]:
            means = [mean_spectrum(part.spectra, ids) for part in parts]
            if isinstance(current, Component):
                return list(filter(None, means)), component_chart(current, simulated)
            return list(filter(None, means)), band_chart(parts, bands, ids, simulated)

        document.jobs.start("", work, lambda made: self._draw(bands, *made), key=self)
        if current and measurer.values and measurer.is_ready:
            hint = "Drag the orange band, and zoom with the wheel. " * isinstance(current, Band)
            self.about.setText(hint + spread_text(measurer.values, current, document.overview_ids))

    def _draw(self, bands: list[Band], means: list, close_up: Chart | None) -> None:
        self.plot.clear()
        self.plot.say("")
        for mean, colour in zip(means, cycle([current_theme().ink, *PALETTE]), strict=False):
            # Spectra of two instruments can differ a hundredfold.
            scale = np.nanmax(np.abs(mean.intensity)) if len(means) > 1 else 1
            self.plot.curve(mean.shift, mean.intensity[0] / (scale or 1), colour)
        self.plot.set_titles(left="Mean" if len(means) < 2 else "Mean of each axis, scaled")
        if isinstance(current := self._current, Band):
            with QSignalBlocker(self.region):
                self.region.setRegion((current.low, current.high))
            self.plot.addItem(self.region, ignoreBounds=True)
        else:
            for band in bands:
                shade = pg.LinearRegionItem(
                    (band.low, band.high), brush=faded(PALETTE[0], 0.2), movable=False
                )
                self.plot.addItem(shade, ignoreBounds=True)
        self.close_up.show_chart(close_up)

    def _fill_menu(self) -> None:
        self.menu.clear()
        self.menu.addAction("A band of my own", self._add_band)
        formula = self.menu.addAction("A ratio, or another formula", self._add_formula)
        formula.setEnabled(bool(self._measurer.measures.items))
        self.menu.addSeparator()
        usual, about = ready_made()
        for name in usual.names:
            bands = [each for each in usual.behind(name).items if isinstance(each, Band)]
            is_there = any(all(part.around(b) for b in bands) for part in self._measurer.parts)
            own = usual.get(name)
            where = f"{own.low:g}-{own.high:g}" if isinstance(own, Band) else "a ratio"
            said = about[name] if is_there else "Not on the measured axis"
            action = self.menu.addAction(caption(f"{name}\t{said} ({where})"))
            action.setEnabled(is_there and self._measurer.measures.get(name) is None)
            action.triggered.connect(partial(self._add_usual, name))

    def _free_name(self, stem: str) -> str:
        taken = [*self._measurer.measures.names, *self._document.labels.columns]
        return next(name for n in count(1) if not find_label(taken, name := f"{stem} {n}"))

    def _add_band(self) -> None:
        low, high = tallest_band(self._measurer.parts, self._measurer.measures)
        self._put(Band(name=self._free_name("Band"), low=low, high=high))

    def _add_formula(self) -> None:
        parts = [e.name for e in self._measurer.measures.items if not isinstance(e, Formula)]
        expression = " / ".join(parts[-2:])
        self._put(Formula(name=self._free_name("Ratio"), expression=expression))

    def _add_usual(self, name: str) -> None:
        measures, labels = self._measurer.measures, self._document.labels.columns
        self._store(f"add {name}", lambda: with_ready_made(measures, name, labels), name)

    def _put(self, measure: Measure, replacing: str | None = None) -> None:
        measures, labels = self._measurer.measures, self._document.labels.columns
        title = f"change {replacing}" if replacing else f"add {measure.name}"
        self._store(
            title, lambda: measures.with_measure(measure, labels, replacing), measure.name.strip()
        )

    def _remove(self) -> None:
        name = self.picker.value
        self._store(f"remove {name}", lambda: self._measurer.measures.without(name), "")

    def _store(self, title: str, change: Callable[[], Measures], shown: str) -> None:
        try:
            self._measurer.store(title, change())
        except UserError as error:
            self._complain(error)
        else:
            self.problem.hide()
            self._measurer.shown.emit(shown)

    def _complain(self, error: UserError) -> None:
        configured(self.problem, text=str(error), visible=True)

    def _typed(self) -> None:
        try:
            if isinstance(self._filled, Measure) and self._filled == self._current:
                self._put(self.form.typed(), self._filled.name)
        except UserError as error:
            self._complain(error)

    def _dragged(self) -> None:
        low, high = (round(limit) for limit in self.region.getRegion())
        with QSignalBlocker(self.form):
            self.form.low.setValue(low)
            self.form.high.setValue(max(high, low + 1))
        self._typed()

    def _export(self) -> None:
        document = self._document
        contents, excluded, table = document.contents, document.excluded, self._measurer.table

        def write(path: Path) -> None:
            document.jobs.start(
                f"Writing {path.name}",
                lambda _: write_measures(contents, excluded, table, path, False),
            )

        choose_to_write(self, f"{document.project.path.stem} measures", TABLE_TYPES, write)
