"""The live plot that every spectrum is drawn in."""

from html import escape

import numpy as np
import pyqtgraph as pg
from pyqtgraph.GraphicsScene.mouseEvents import MouseClickEvent
from PySide6.QtCore import QEvent, QPointF, Signal

from ramanplate.engine.report.chart import SHIFT_AXIS
from ramanplate.gui.sharing import offer_picture
from ramanplate.gui.theme import current_theme, faded


class Plot(pg.PlotWidget):
    """The wheel zooms, a drag pans, a double click shows all. Follows the theme."""

    restyled = Signal()
    pointed = Signal(str)

    def __init__(self, bottom: str = SHIFT_AXIS, left: str = "Intensity") -> None:
        super().__init__(enableMenu=False)
        self.setAccessibleName("Plot")
        self.setMinimumSize(160, 90)
        self._titles = {"bottom": bottom, "left": left}
        for side in self._titles:
            self.getAxis(side).enableAutoSIPrefix(False)
        self.getPlotItem().setContentsMargins(2, 8, 8, 2)
        self._crosshair = [pg.InfiniteLine(angle=angle) for angle in (90, 0)]
        for line in self._crosshair:
            line.hide()
            self.getViewBox().addItem(line, ignoreBounds=True)
        self._message = pg.TextItem(anchor=(0.5, 0.5))
        self._message.setParentItem(self.getViewBox())
        self.getViewBox().sigResized.connect(self._place_message)
        self.scene().sigMouseMoved.connect(self._follow)
        self.scene().sigMouseClicked.connect(self._clicked)
        self._restyle()
        offer_picture(self, "plot")

    def set_titles(self, **titles: str) -> None:
        self._titles |= titles
        for side, title in self._titles.items():
            self.getAxis(side).setLabel(escape(title), color=current_theme().ink)

    def say(self, text: str) -> None:
        """Words across the middle, for when there is nothing to draw."""
        self._message.setText(text, color=current_theme().ink)
        for side in self._titles:
            self.getPlotItem().showAxis(side, not text)
        self._place_message()

    @property
    def said(self) -> str:
        return self._message.toPlainText()

    def curve(
        self, x: np.ndarray, y: np.ndarray, colour: object, **pen: object
    ) -> pg.PlotCurveItem:
        item = pg.PlotCurveItem(x, y, pen=pg.mkPen(colour, **pen), connect="finite", antialias=True)
        self.addItem(item)
        return item

    def band(self, x: np.ndarray, low: np.ndarray, high: np.ndarray, colour: str) -> None:
        known = np.isfinite(low) & np.isfinite(high)
        if known.any():
            # Filling an outline of thousands of corners is slow, and a band needs no more.
            every = slice(None, None, -(-known.sum() // 500))
            edges = [pg.PlotCurveItem(x[known][every], y[known][every]) for y in (low, high)]
            self.addItem(pg.FillBetweenItem(*edges, brush=faded(colour, 0.2)))

    def _place_message(self) -> None:
        box = self.getViewBox()
        short = len(self.said) < 60
        self._message.setTextWidth(-1 if short else 0.85 * box.width())
        self._message.setPos(box.width() / 2, box.height() / 2)

    def _restyle(self) -> None:
        theme = current_theme()
        self.setBackground(theme.paper)
        for side in self._titles:
            self.getAxis(side).setPen(theme.faint)
            self.getAxis(side).setTextPen(theme.ink)
        for line in self._crosshair:
            line.setPen(faded(theme.faint, 0.6))
        self.set_titles()

    def _follow(self, position: QPointF) -> None:
        inside = self.getViewBox().sceneBoundingRect().contains(position) and not self.said
        point = self.getViewBox().mapSceneToView(position)
        for line in self._crosshair:
            line.setVisible(inside)
            line.setPos(point)
        self.pointed.emit(f"{point.x():.1f} cm⁻¹, {point.y():.4g}" if inside else "")

    def _clicked(self, event: MouseClickEvent) -> None:
        if event.double():
            self.enableAutoRange()

    def leaveEvent(self, event: QEvent) -> None:
        self._follow(QPointF(-1, -1))
        super().leaveEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and "_message" in self.__dict__:
            self._restyle()
            self.restyled.emit()
