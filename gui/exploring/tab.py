"""The Explore tab: principal components or t-SNE, and means by label."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from ...engine.base.errors import UserError
from ...engine.base.spreadsheet import TABLE_TYPES, write_rows
from ...engine.correction import CORRECTIONS
from ...engine.correction.whole_set import corrected
from ...engine.data.labels import column
from ...engine.data.spectra import Spectra
from ...engine.exploring import charts, explore
from ...engine.presentation.chart import SHIFT_AXIS, Chart
from ...engine.presentation.colours import PALETTE
from ...engine.progress import Progress
from ..base.following import follow
from ..base.terms import TERMS
from ..state.document import Document
from ..widgets.controls import TAB_MARGINS, Choice, button, label, line, note, stack, tip
from ..widgets.figure_buttons import figure_button, offer_figure, open_figure
from ..widgets.plot import Plot
from ..widgets.points import Points
from ..widgets.sharing import choose_to_write

_MOST_MEANS = 30
_CURVES = {"Mean and SD": "means", "Loadings": "loadings", "Scree": "scree"}


class ExploreTab(QWidget):
    """A PCA plot of the kept spectra, beside their means or the loadings."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.kept: Spectra | None = None
        self.components: explore.Components | None = None
        self._corrected_by = ""
        # Of the kept spectra, the rows that t-SNE has placed and their places, once asked for.
        self.t_sne: tuple[np.ndarray, np.ndarray] | None = None
        self.view = Choice(self._draw, "View", 5)
        self.view.offer([("PCA", False), ("t-SNE", True)], False)
        self.colour_by = Choice(lambda: document.colour_by(self.colour_by.value), "Colour by", 8)
        self.correction = Choice(self._load, "Batch correction", 11)
        corrections = [(f"After {each.title}", name) for name, each in CORRECTIONS.items()]
        self.correction.offer([("Uncorrected", None), *corrections], None)
        self.correction.setToolTip(tip(TERMS["corrections"]))
        self.across, self.up = (Choice(self._draw, name, 3) for name in ("Across", "Up"))
        self.curves = Choice(self._draw, "Curves", 10)
        self.curves.offer(_CURVES.items(), "means")
        self.scores, self.plot = Points("", ""), Plot()
        self.scores.picked.connect(document.select)
        left = label("Colour by", wrap=False), self.colour_by, self.correction
        self.figure = figure_button(self._edit_figure, self.scores)
        offer_figure(self.plot, partial(self._edit_figure, curves_first=True))
        self.export = button("Export scores…", self._export)
        right = self.curves, None, self.export, self.figure
        self._plots = line((self.scores, 1), (self.plot, 1))
        top, self._key = line(*left, None, self.view, self.across, self.up), note()
        stack(top, (self._plots, 1), self._key, line(*right), on=self, margins=TAB_MARGINS)
        follow(self, self._load, document.changed)
        follow(self, self._draw, document.colouring_changed, self.plot.restyled)
        follow(self, lambda: self.scores.ring(document.selection), document.selection_changed)

    def resizeEvent(self, event: QResizeEvent) -> None:
        ways, is_wide = self._plots.Direction, self.width() > 1.6 * self.height()
        self._plots.setDirection(ways.LeftToRight if is_wide else ways.TopToBottom)

    def _load(self) -> None:
        document, correction = self._document, self.correction.value
        processed, in_subset = document.processed, document.subset_labels.index
        excluded = document.excluded.where(document.excluded.index.isin(in_subset), "filtered")
        roles, labels = document.roles.resolved(document.labels), document.labels
        if processed is None:
            self._failed(UserError(document.problem or "Preprocessing…"))
            return

        def work(progress: Progress) -> tuple[Spectra, explore.Components]:
            spectra = Spectra(processed.spectra.shift, processed.spectra.intensity, labels)
            if correction:
                spectra = corrected(spectra, excluded, roles, correction)
            kept = spectra.take((excluded == "").to_numpy())
            return kept, explore.principal_components(kept)

        def done(outcome: tuple[Spectra, explore.Components]) -> None:
            (self.kept, self.components), self.t_sne = outcome, None
            self._corrected_by = CORRECTIONS[correction].title if correction else ""
            self.figure.setEnabled(True)
            self.export.setEnabled(True)
            self._draw()

        document.jobs.start("Finding components", work, done, key=self, failed=self._failed)

    def _failed(self, error: Exception) -> None:
        self.kept = self.components = None
        self.figure.setEnabled(False)
        self.export.setEnabled(False)
        self.scores.show_points(np.empty(0, int), np.empty((0, 2)), [])
        self.scores.ring(np.empty(0, int))
        self._document.jobs.cancel(self.plot)
        self.plot.clear()
        self.scores.say(" ")
        self.plot.say(str(error))

    def _draw(self) -> None:
        document, kept, pca = self._document, self.kept, self.components
        self.colour_by.offer([(n, n) for n in document.labels.columns], document.colour_label)
        if kept is None or pca is None:
            return
        numbers = [(f"PC {n + 1}", n) for n in range(len(pca.shares))]
        self.across.offer(numbers, self.across.value or 0)
        self.up.offer(numbers, 1 if self.up.value is None else self.up.value)
        pair = [self.across.value, self.up.value]
        values = column(document.labels, document.colour_label).reindex(kept.ids, fill_value="")
        colours = document.colours(document.colour_label)
        self._draw_points(pca, values, colours)

        document.jobs.cancel(self.plot)
        self.plot.clear()
        self.plot.say("")
        self.plot.set_titles(bottom=SHIFT_AXIS)
        if self.curves.value == "scree":
            self.plot.set_titles(bottom=charts.SCREE_AXES[0], left=charts.SCREE_AXES[1])
            self.plot.curve(np.arange(len(pca.shares)) + 1, 100 * pca.shares, PALETTE[0])
        elif self.curves.value == "loadings":
            self.plot.set_titles(left=f"PC {pair[0] + 1} (blue), {pair[1] + 1} (yellow)")
            for number, colour in zip(pair, PALETTE, strict=False):
                self.plot.curve(kept.shift, pca.loadings[number], colour)
        else:
            self.plot.set_titles(left="Mean ± SD")
            self._draw_means(kept, values, colours)

    def _draw_means(self, kept: Spectra, values: pd.Series, colours: dict[str, str]) -> None:
        def done(means: dict[str, tuple[np.ndarray, np.ndarray]]) -> None:
            for name, (mean, sd) in list(means.items())[:_MOST_MEANS]:
                self.plot.band(kept.shift, mean - sd, mean + sd, colours[name])
                self.plot.curve(kept.shift, mean, colours[name])

        jobs = self._document.jobs
        jobs.start("", lambda _: explore.mean_and_sd(kept, values), done, key=self.plot)

    def _draw_points(
        self, pca: explore.Components, values: pd.Series, colours: dict[str, str]
    ) -> None:
        pair, is_t_sne = [self.across.value, self.up.value], self.view.value
        places, titles = pca.scores[:, pair], [f"PC {n + 1} ({pca.shares[n]:.0%})" for n in pair]
        for widget in (self.across, self.up):
            widget.setVisible(not is_t_sne)
        if is_t_sne:
            rows, places = self.t_sne or (np.empty(0, int), np.empty((0, 2)))
            some = f" {len(rows):,} of the spectra are shown." * (0 < len(rows) < len(values))
            self._key.setText(charts.T_SNE_MEANS + some)
            values, titles = values.iloc[rows], list(charts.T_SNE_AXES)
            if self.t_sne is None:
                self._place(pca)
        self._key.setVisible(is_t_sne)
        looks = [((values == v).to_numpy(), colours[v], "o") for v in values.unique()[:300]]
        self.scores.say("" if len(values) else "Placing the spectra…")
        self.scores.set_titles(bottom=titles[0], left=titles[1])
        self.scores.show_points(values.index.to_numpy(), places, looks)
        self.scores.ring(self._document.selection)

    def _place(self, pca: explore.Components) -> None:
        def done(placed: tuple[np.ndarray, np.ndarray]) -> None:
            if pca is self.components:
                self.t_sne = placed
                self._draw()

        jobs, key = self._document.jobs, ("t-SNE", id(pca))
        if not jobs.is_running(key):
            jobs.start("t-SNE", lambda _: explore.t_sne(pca), done, key=key)

    def _export(self) -> None:
        if self.kept is None or self.components is None:
            return
        scores = self.components.table(self.kept.ids)
        if self.t_sne:
            rows, places = self.t_sne
            scores = scores.join(pd.DataFrame(places, self.kept.ids[rows], charts.T_SNE_AXES))
        table = explore.with_labels(self._document.labels, scores)
        choose_to_write(self, "scores", TABLE_TYPES, lambda path: write_rows(table, path))

    def _edit_figure(self, curves_first: bool = False) -> None:
        document, pca = self._document, self.components
        if self.kept is None or pca is None:
            return
        name, roles = document.colour_label, document.roles.resolved(document.labels)
        shown = charts.Explored(
            self.kept,
            name,
            document.colours(name),
            roles,
            self._corrected_by,
            document.contents.simulated,
        )
        pair, curve = [self.across.value, self.up.value], self.curves.currentIndex()
        t_sne = self.t_sne if self.view.value else None

        def make() -> list[Chart]:
            dots = [charts.scores_chart(shown, pca, pair)]
            if t_sne:
                placed = replace(shown, spectra=shown.spectra.take(t_sne[0]))
                dots.insert(0, charts.t_sne_chart(placed, t_sne[1], len(pca.shares)))
            curves = [
                charts.means_chart(shown),
                charts.loadings_chart(shown, pca, pair),
                charts.scree_chart(shown, pca),
            ]
            curves.insert(0, curves.pop(curve))
            return curves + dots if curves_first else dots + curves

        open_figure(self, document.jobs, make)
