"""The Map tab: spectra where they were measured, as an image to scale."""

from itertools import zip_longest

import numpy as np
import pandas as pd
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtWidgets import QCheckBox, QWidget

from ...engine.clustering.result import Clustering
from ...engine.exploring.image_chart import image_chart
from ...engine.exploring.images import Image, image_of
from ...engine.metadata.places import Map, maps_of
from ...engine.unmixing.result import Unmixing
from ..base.following import follow
from ..base.theme import current_theme
from ..panes.legend import Legend
from ..state.document import Document
from ..state.measurer import measurer_of
from ..state.predictor import Predictor
from ..widgets.controls import TAB_MARGINS, Choice, holder, label, line, note, stack
from ..widgets.figure_buttons import figure_button, open_figure
from ..widgets.plot import Plot
from . import map_colours

_THREE = "Three at once"
_NO_MAP = "No spectra have positions. A map needs x and y, from its file or from a run."
# Of their brightness: what is left to the spectra beside a selection.
_DIMMED = 0.45


class MapTab(QWidget):
    """One of the project's maps, coloured by one thing, or by three as red, green and blue."""

    def __init__(self, document: Document, predictor: Predictor) -> None:
        super().__init__()
        self._document, self._predictor = document, predictor
        self._maps: dict[str, Map] = {}
        self._sources: dict[str, map_colours.Source] = {}
        self.image: Image | None = None
        self._shown = np.empty((0, 3)), pd.DataFrame()
        self._followed: object = None
        self.which = Choice(self._load, "Map", 10)
        self.colour_by = Choice(self._recolour, "Colour by", 12)
        self.channels = [Choice(self._recolour, name, 9) for name in ("Red", "Green", "Blue")]
        self.y_down = QCheckBox("y runs down")
        self.plot, self.pixels, self.legend = Plot("x (µm)", "y (µm)"), pg.ImageItem(), Legend()
        self.pixels.setOpts(axisOrder="row-major")
        self.plot.addItem(self.pixels)
        self.bar = pg.ScaleBar(1, brush="w", pen="k", offset=(-30, -20))
        self.bar.setParentItem(self.plot.getViewBox())
        self.plot.setAspectLocked()
        self.plot.use_tool("lasso")
        self.plot.tapped.connect(self._tapped)
        self.plot.drawn.connect(self._lassoed)
        self.y_down.toggled.connect(self.plot.invertY)
        self.figure = figure_button(self._edit_figure, self.plot)
        titled = ((label(each.accessibleName(), wrap=False), each) for each in self.channels)
        self._three = holder(line(*(widget for pair in titled for widget in pair), None))
        top = line(label("Colour by", wrap=False), self.colour_by, None, self.which)
        key = note("Click a spot, or draw around a region, to select its spectra.")
        body, bottom = line((self.plot, 1), self.legend), line(self.y_down, None, self.figure)
        stack(top, self._three, (body, 1), key, bottom, on=self, margins=TAB_MARGINS)
        self._placed_from: object = None
        follow(self, self._list, document.changed, measurer_of(document).changed, predictor.changed)
        follow(self, self._follow_selection, document.selection_changed)

    def _list(self) -> None:
        document, contents = self._document, self._document.contents
        self._sources = map_colours.sources(document, self._predictor)
        wanted, used = self._newest() or (self.colour_by.value, [c.value for c in self.channels])
        self.colour_by.offer([(name, name) for name in (*self._sources, _THREE)], wanted)
        numbers = [(name, name) for name, each in self._sources.items() if each.colours is None]
        for channel, name in zip_longest(self.channels, used[:3]):
            channel.offer([("Nothing", None), *numbers], name)
        if (tables := (contents.origin_table, contents.label_table)) != self._placed_from:
            self._placed_from = tables
            document.jobs.start("", lambda _: maps_of(contents), self._offer, key=(self, "maps"))
        self._recolour()

    def _newest(self) -> tuple[str, list[str]] | None:
        """The colouring and the channels that show the latest clusters or components, if new."""
        kinds = Clustering.kind, Unmixing.kind
        last = next((r for r in self._document.contents.results[::-1] if r.kind in kinds), None)
        if last is None or last is self._followed:
            return None
        names = mixed.names if last.kind == Unmixing.kind and (mixed := Unmixing.read(last)) else []
        if not set(names) <= set(self._sources):  # Their amounts are still being worked out.
            return None
        self._followed = last
        return _THREE if names else map_colours.CLUSTERS, names

    def _offer(self, maps: dict[str, Map]) -> None:
        self._maps = maps
        self.which.offer([(name, name) for name in maps], self.which.value)
        self.which.setVisible(len(maps) > 1)
        self._load()

    def _load(self) -> None:
        name = self.which.value
        if (places := self._maps.get(name)) is None:
            self._show(None)
        else:
            self._document.jobs.start("", lambda _: image_of(name, places), self._show, key=self)

    def _show(self, image: Image | None) -> None:
        is_other = not (image and self.image) or image.box != self.image.box
        self.image = image
        self.plot.say("" if image else _NO_MAP)
        self.bar.setVisible(image is not None)
        if image:
            self.bar.size = image.bar
            self.bar.text.setText(f"{image.bar:g} {image.unit}", current_theme().ink)
            self.bar.updateBar()
        self._recolour()
        if image and is_other:
            self.y_down.setChecked(self._maps[image.name].y_down)
            self.plot.set_titles(bottom=image.axis_titles[0], left=image.axis_titles[1])
            self.plot.autoRange()

    def _recolour(self) -> None:
        image, name = self.image, self.colour_by.value
        self._three.setVisible(name == _THREE)
        self.pixels.setVisible(image is not None)
        self.figure.setEnabled(image is not None)
        if image is None:
            self.legend.show_entries({})
            return
        used = [at for at, each in enumerate(self.channels) if each.value]
        names = [self.channels[at].value for at in used] if name == _THREE else [name]
        columns = [self._sources[n].values().reindex(image.ids).rename(n) for n in names]
        values = pd.concat([pd.DataFrame(index=image.ids), *columns], axis=1)
        if name == _THREE:
            colours, legend = map_colours.mixed(values, used)
        else:
            colours, legend = map_colours.coloured(columns[0], self._sources[name])
        self._shown = colours, values
        self.legend.show_entries(legend)
        self.legend.setVisible(name != _THREE)  # The boxes above say which is which.
        self._paint()

    def _follow_selection(self) -> None:
        """Turn to a map that has some of the selection, if this one has none."""
        selection = self._document.selection
        if self.image and len(selection) and not np.isin(self.image.ids, selection).any():
            holding = (name for name, own in self._maps.items() if selection[0] in own.places.index)
            if name := next(holding, None):
                self.which.setCurrentText(name)
                self._load()
        self._paint()

    def _paint(self) -> None:
        if image := self.image:
            colours, chosen = self._shown[0], np.isin(image.ids, self._document.selection)
            if chosen.any():
                colours = np.where(chosen[:, None], colours, _DIMMED * colours)
            left, bottom, right, top = image.box
            place = QRectF(left, bottom, right - left, top - bottom)
            self.pixels.setImage(image.painted(colours), autoLevels=False, rect=place)

    def _tapped(self, point: QPointF) -> None:
        if self.image:
            self._document.select(self.image.at(point.x(), point.y()))

    def _lassoed(self, path: list[QPointF]) -> None:
        if self.image:
            self._document.select(self.image.within(np.array([(p.x(), p.y()) for p in path])))

    def _edit_figure(self) -> None:
        if self.image:
            (colours, values), simulated = self._shown, self._document.contents.simulated
            y_down = self.y_down.isChecked()
            chart = image_chart(self.image, colours, values, self.legend.entries, y_down, simulated)
            open_figure(self, self._document.jobs, lambda: [chart])
