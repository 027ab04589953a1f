"""A plot with a dot for each spectrum, selected by click or lasso."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QPolygonF

from ..base.theme import current_theme
from .plot import Plot

_MOST_RINGED = 1500


class Points(Plot):
    """A scatter plot. `picked` gives the ids of the dots that were clicked or lassoed."""

    picked = Signal(object)

    def __init__(self, bottom: str, left: str) -> None:
        super().__init__(bottom, left)
        self.setToolTip("Click a dot, or draw around several, to select their spectra")
        self.use_tool("lasso")
        self.ids, self.places = np.empty(0, int), np.empty((0, 2))
        self._dots: list[pg.ScatterPlotItem] = []
        self._rings = pg.ScatterPlotItem(size=10, brush=None)
        self._rings.setZValue(1)
        self.addItem(self._rings, ignoreBounds=True)
        self.drawn.connect(self._lassoed)
        self.tapped.connect(self._tapped)

    def show_points(
        self, ids: np.ndarray, places: np.ndarray, looks: list[tuple[np.ndarray, str, str]]
    ) -> None:
        """`looks` gives, for each kind of dot, a mask of its spectra, a colour and a symbol."""
        self.ids, self.places = ids, places
        for dots in self._dots:
            self.removeItem(dots)
        self._dots = [
            pg.ScatterPlotItem(
                *self._thinned(places[mask]).T, size=6, pen=None, brush=colour, symbol=symbol
            )
            for mask, colour, symbol in looks
        ]
        for dots in self._dots:
            self.addItem(dots)

    def ring(self, selection: np.ndarray) -> None:
        """Draw rings around the dots of these ids, and no others."""
        chosen = self._thinned(self.places[np.isin(self.ids, selection)])
        self._rings.setData(*chosen[:: len(chosen) // _MOST_RINGED + 1].T, pen=current_theme().ink)

    def _thinned(self, places: np.ndarray) -> np.ndarray:
        """Without the dots that others would cover."""
        if len(places) < 500:
            return places
        cells = (places / (np.ptp(self.places, axis=0) / 150 + 1e-300)).astype(int)
        return places[np.unique(cells[:, 0] * 100_003 + cells[:, 1], return_index=True)[1]]

    def _lassoed(self, path: list[QPointF]) -> None:
        # In pixels, because Qt takes coordinates as small as a spectrum's for equal.
        pixel = np.array(self.getViewBox().viewPixelSize())
        outline = QPolygonF([QPointF(*((p.x(), p.y()) / pixel)) for p in path])
        rule = Qt.FillRule.OddEvenFill
        inside = [
            outline.containsPoint(QPointF(x, y), rule) for x, y in (self.places / pixel).tolist()
        ]
        self.picked.emit(self.ids[np.array(inside, bool)])

    def _tapped(self, point: QPointF) -> None:
        if len(self.ids):
            pixels = (self.places - (point.x(), point.y())) / self.getViewBox().viewPixelSize()
            nearest = np.hypot(*pixels.T).argmin()
            if np.hypot(*pixels[nearest]) < 8:
                self.picked.emit(self.ids[[nearest]])
