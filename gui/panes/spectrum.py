"""The selected spectra at any stage of the recipe, or an overview when none is selected."""

from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from ramanplate.engine.labels import column
from ramanplate.engine.overview import median_and_band, peaks
from ramanplate.engine.processing import Processed, process
from ramanplate.engine.spectra import Spectra, rows_by_group
from ramanplate.engine.wording import count
from ramanplate.gui.document import Document
from ramanplate.gui.plot import Plot
from ramanplate.gui.theme import current_theme, faded
from ramanplate.gui.widgets import Choice, having, label

MOST_CURVES = 100
_MOST_MEDIANS = 30
_MOST_BANDS = 4


class SpectrumPane(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._parts: list[Spectra] = []
        self._loaded: object = None
        self.curves: dict[int, pg.PlotCurveItem] = {}

        self.stage = Choice(self._stage_chosen, "Stage", 9)
        self.stage.setToolTip("Show the values as imported, after a step, or fully processed")
        self.peak_labels = having(QCheckBox("Peaks"), checked=True, toolTip="Label the main bands")
        self.peak_labels.toggled.connect(self._draw)
        self.caption, read_out = label(wrap=False), label(wrap=False)
        self.caption.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.plot = Plot()
        self.plot.pointed.connect(read_out.setText)
        self.plot.restyled.connect(self._draw)

        top, layout = QHBoxLayout(), QVBoxLayout(self)
        top.addWidget(self.stage)
        top.addWidget(self.peak_labels)
        top.addWidget(self.caption, 1)
        top.addWidget(read_out)
        layout.setContentsMargins(2, 2, 2, 2)
        layout.setSpacing(3)
        layout.addLayout(top)
        layout.addWidget(self.plot)

        document.changed.connect(self._load)
        document.selection_changed.connect(self._draw)
        document.colouring_changed.connect(self._draw)
        self._load()

    def _stage_chosen(self) -> None:
        self.plot.enableAutoRange()
        self._load()

    def _load(self) -> None:
        document, stages = self._document, self._document.contents.recipe.stages
        current = self.stage.value if self.stage.value in stages else "processed"
        self.stage.offer([(stage.capitalize(), stage) for stage in stages], current)
        wanted = (current, document.processed)
        if wanted == self._loaded and document.processed:
            self._draw()
            return
        self._loaded, contents = wanted, document.contents
        document.jobs.cancel(self)
        self._show([])
        if current == "raw":
            ids = document.labels.index.to_numpy()
            document.jobs.start("", lambda progress: contents.raw(ids), self._show, key=self)
        elif document.processed and current == "processed":
            self._show_processed(document.processed)
        elif document.processed:
            work = partial(process, contents, contents.recipe, document.roles, stage=current)
            document.jobs.start("", work, self._show_processed, key=self)

    def _show_processed(self, processed: Processed) -> None:
        self._show([processed.spectra])

    def _show(self, parts: list[Spectra]) -> None:
        self._parts = parts
        self._draw()

    def _draw(self) -> None:
        document = self._document
        self.plot.clear()
        self.curves = {}
        self.plot.say("" if self._parts else document.problem or "Working…")
        self.plot.set_titles(left="Counts" if self.stage.value == "raw" else "Intensity")
        self.caption.clear()
        if not self._parts:
            return
        kept = document.excluded.index[document.excluded == ""].to_numpy()
        ids = document.selection
        if 0 < len(ids) <= MOST_CURVES:
            said = count(len(ids)) + self._draw_neighbours(ids, kept)
            lines = self._draw_curves(ids, kept)
            if left_out := len(np.setdiff1d(ids, kept)):
                reason = document.excluded[ids[0]] if len(ids) == 1 else f"{left_out} left out"
                said += f"; dotted: {reason}"
        else:
            ids = ids if len(ids) else kept if len(kept) else document.labels.index.to_numpy()
            lines = self._draw_medians(ids)
            by = f" by {document.colour_label}" if document.colour_label else ""
            said = f"Median of {count(len(ids))}{by}"
        self.caption.setText("Simulated: " * document.contents.simulated + said)
        if lines and self.peak_labels.isChecked():
            self._label_peaks(lines)

    def _among(self, ids: np.ndarray) -> list[Spectra]:
        masks = (np.isin(part.ids, ids) for part in self._parts)
        return [
            part if mask.all() else part.take(mask)
            for part, mask in zip(self._parts, masks, strict=True)
            if mask.any()
        ]

    def _draw_neighbours(self, ids: np.ndarray, kept: np.ndarray) -> str:
        processed, theme = self._document.processed, current_theme()
        if processed is None or processed.neighbours[ids].nunique() > 1:
            return ""
        group = processed.neighbours.index[processed.neighbours == processed.neighbours[ids[0]]]
        parts = [part for part in self._among(np.intersect1d(group, kept)) if len(part) > 2]
        for part in parts[:1]:
            low, median, high = median_and_band(part)
            self.plot.band(part.shift, low, high, theme.faint)
            self.plot.curve(part.shift, median, theme.ink).setZValue(1 if len(ids) > 3 else 0)
        return " and median" if parts else ""

    def _draw_curves(self, ids: np.ndarray, kept: np.ndarray) -> list[Spectra]:
        document = self._document
        names, colours = column(document.labels, document.colour_label), self._colours()
        parts, keep = self._among(ids), set(kept.tolist())
        for part in parts:
            for key, name, values in zip(part.ids, names[part.ids], part.intensity, strict=True):
                if key in keep:
                    curve = self.plot.curve(part.shift, values, colours[name])
                else:
                    grey = faded(current_theme().faint, 1 if len(ids) < 4 else 0.5)
                    # Dotting every point of a noisy curve takes Qt a hundred times longer.
                    every = slice(None, None, max(len(values) * len(ids) // 6000, 1))
                    curve = self.plot.curve(
                        part.shift[every], values[every], grey, style=Qt.PenStyle.DotLine
                    )
                    curve.setZValue(-1)
                curve.setClickable(True, 6)
                curve.sigClicked.connect(lambda *_, key=key: document.select([key]))
                self.curves[int(key)] = curve
        return self._among(np.intersect1d(ids, kept)) or parts

    def _draw_medians(self, ids: np.ndarray) -> list[Spectra]:
        names, colours = column(self._document.labels, self._document.colour_label), self._colours()
        parts = self._among(ids)[:_MOST_MEDIANS]
        groups = [(part, rows) for part in parts for rows in rows_by_group(names[part.ids].values)]
        for part, rows in groups[:_MOST_MEDIANS]:
            colour = colours[names[part.ids[rows[0]]]]
            low, median, high = median_and_band(part.take(rows))
            if len(groups) <= _MOST_BANDS:
                self.plot.band(part.shift, low, high, colour)
            self.plot.curve(part.shift, median, colour)
        return parts

    def _colours(self) -> dict[str, str]:
        return self._document.colours(self._document.colour_label)

    def _label_peaks(self, parts: list[Spectra]) -> None:
        part = max(parts, key=len)
        _, median, high = median_and_band(part)
        # Text has no size in data, so an unseen point makes room for the highest label.
        lowest, highest = np.nanmin(median, initial=np.inf), np.nanmax(high, initial=-np.inf)
        if lowest < highest:
            self.plot.curve(
                part.shift[:2], np.full(2, highest + 0.15 * (highest - lowest)), (0,) * 4
            )
        for at in peaks(part.shift, median):
            text = pg.TextItem(f"{part.shift[at]:.0f}", current_theme().ink, anchor=(0.5, 1))
            text.setPos(part.shift[at], high[at])
            text.setZValue(2)
            self.plot.addItem(text)
