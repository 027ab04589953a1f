"""The live plot that every spectrum is drawn in."""

from html import escape
from math import ceil

import numpy as np
import pyqtgraph as pg
from pyqtgraph.GraphicsScene.mouseEvents import MouseClickEvent, MouseDragEvent
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtWidgets import QGraphicsPathItem

from ...engine.data.spectra import pieces
from ...engine.presentation.chart import SHIFT_AXIS
from ..base.theme import current_theme, faded
from .sharing import add_context_menu, copy_picture

_MOST_POINTS_WIDE = 10_000


class _View(pg.ViewBox):
    """While it has a tool, a drag draws a lasso or a straight line instead of panning."""

    drawn = Signal(object)

    def __init__(self) -> None:
        super().__init__(enableMenu=False)
        self.tool = ""
        self._path: list[QPointF] = []
        self._trace = pg.PlotCurveItem(pen=pg.mkPen("#e0301e", width=2))
        self._trace.setZValue(10)
        self.addItem(self._trace, ignoreBounds=True)

    def mouseDragEvent(self, event: MouseDragEvent, axis: int | None = None) -> None:
        if not self.tool or axis is not None or event.button() != Qt.MouseButton.LeftButton:
            super().mouseDragEvent(event, axis)
            return
        event.accept()
        if event.isStart() or self.tool == "line":
            self._path = [self.mapToView(event.buttonDownPos())]
        self._path.append(self.mapToView(event.pos()))
        shown = [] if event.isFinish() else self._path
        self._trace.setData([point.x() for point in shown], [point.y() for point in shown])
        if event.isFinish():
            self.drawn.emit(self._path)


class Plot(pg.PlotWidget):
    """The wheel zooms, a drag pans, a double click shows all. Follows the theme."""

    restyled = Signal()
    pointed = Signal(str)
    drawn = Signal(object)
    tapped = Signal(object)

    def __init__(self, bottom: str = SHIFT_AXIS, left: str = "Intensity") -> None:
        super().__init__(enableMenu=False, viewBox=_View())
        self.getViewBox().drawn.connect(self.drawn)
        self.setAccessibleName("Plot")
        self.setMinimumSize(160, 70)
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
        add_context_menu(self, {"Copy picture": lambda: copy_picture(self)})

    def use_tool(self, tool: str) -> None:
        """A "lasso", a "line", or "" to pan."""
        self.getViewBox().tool = tool

    def set_titles(self, **titles: str) -> None:
        self._titles |= titles
        for side, title in self._titles.items():
            axis, ink = self.getAxis(side), current_theme().ink
            if (axis.labelText, axis.labelStyle.get("color")) != (escape(title), ink):
                axis.setLabel(escape(title), color=ink)

    def say(self, text: str) -> None:
        """Words across the middle, for when there is nothing to draw."""
        if not text and not self.said:
            return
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
        """`y` is one curve or, much faster than one by one, a row for each of several."""
        joined = np.isfinite(y) & np.isfinite(np.roll(y, -1, axis=-1))
        if len(x) > 2:
            joined[..., [at.stop - 1 for at in pieces(x)]] = False
        connect = "finite" if y.ndim == 1 and joined[:-1].all() else joined.ravel()
        # A pen of one pixel is a hair on a fine screen. Wider ones are slow, and slower if smooth.
        width = round(self.devicePixelRatio()) if y.size <= _MOST_POINTS_WIDE and not pen else 1
        item = pg.PlotCurveItem(
            np.broadcast_to(x, y.shape).ravel(),
            y.ravel(),
            pen=pg.mkPen(colour, width=width, **pen),
            connect=connect,
            antialias=width == 1,
        )
        self.addItem(item)
        return item

    def band(self, x: np.ndarray, low: np.ndarray, high: np.ndarray, colour: str) -> None:
        """Shade between `low` and `high`, both (points,), leaving out gaps in the axis."""
        if len(x) > 2 and len(stretches := pieces(x)) > 1:
            for at in stretches:
                self.band(x[at], low[at], high[at], colour)
            return
        known = np.isfinite(low) & np.isfinite(high)
        if known.any():
            # Filling an outline of thousands of corners is slow, and a band needs no more.
            every = slice(None, None, ceil(known.sum() / 300))
            x, low, high = (each[known][every] for each in (x, low, high))
            shape = QGraphicsPathItem(pg.arrayToQPath(np.r_[x, x[::-1]], np.r_[low, high[::-1]]))
            shape.setPen(Qt.PenStyle.NoPen)
            shape.setBrush(faded(colour, 0.2))
            self.addItem(shape)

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
        elif event.button() == Qt.MouseButton.LeftButton:
            self.tapped.emit(self.getViewBox().mapSceneToView(event.scenePos()))

    def leaveEvent(self, event: QEvent) -> None:
        self._follow(QPointF(-1, -1))
        super().leaveEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and "_message" in self.__dict__:
            self._restyle()
            self.restyled.emit()
