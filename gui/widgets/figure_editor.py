"""The one editor that makes a figure for a paper out of any plot."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QFormLayout,
    QPlainTextEdit,
    QPushButton,
    QSpinBox,
    QWidget,
)

from ...engine.base.spreadsheet import TABLE_TYPES
from ...engine.presentation import figure
from ...engine.presentation.chart import Chart
from ...engine.presentation.figure import ONE_COLUMN, TWO_COLUMNS, Page, Panel
from ...engine.presentation.fonts import DEFAULT_FONT, font_choices
from ..base.jobs import Jobs
from .controls import Choice, Tabs, button, configured, holder, label, line, scrolling, stack
from .figure_controls import PanelControls
from .figure_preview import FigurePreview
from .sharing import add_context_menu, choose_to_write, workspace_of

_MOST_REMEMBERED = 12
_WIDTHS = [
    (f"One column, {ONE_COLUMN} mm", ONE_COLUMN),
    (f"Two columns, {TWO_COLUMNS} mm", TWO_COLUMNS),
    ("Another width", None),
]
_FORMATS = [("PDF", ("pdf",)), ("SVG", ("svg",)), ("PNG", ("png",)), ("TIFF", ("tif", "tiff"))]


class FigureEditor(QDialog):
    """Closing only hides it, so it keeps its settings and the charts that it has been given."""

    def __init__(self, parent: QWidget, jobs: Jobs) -> None:
        super().__init__(parent)
        self.setWindowTitle("Figure")
        self._jobs = jobs
        self._panels: list[Panel] = []
        # The latest of each title, as it was last edited. Any of them can be panel b.
        self._known: dict[str, Panel] = {}
        self._has_own_height = False

        self.preset = Choice(self._preset_chosen, "Size")
        self.width_mm = _number_box("Width", 30, 500, ONE_COLUMN, " mm wide")
        self.height_mm = _number_box("Height", 20, 500, 65, " mm high")
        self.height_mm.valueChanged.connect(self._height_typed)
        self.typeface = Choice(self._update, "Font")
        self.typeface.offer([(DEFAULT_FONT, DEFAULT_FONT)], None)
        self.font_size = _number_box("Font size", figure.SMALLEST_FONT, 24, 7, " pt")
        self.second = Choice(self._second_chosen, "Second panel")
        self.arrangement = Choice(self._update, "Place of the second panel", 6)
        self.arrangement.offer([("Under", False), ("Beside", True)], False)
        self.which = Tabs("Panel")
        self.which.currentChanged.connect(self._show_controls)
        self.controls = PanelControls()
        self.controls.edited.connect(self._panel_edited)
        self.format = Choice(self._update, "Format", 5)
        self.format.offer(_FORMATS, None)
        self.dpi = _number_box("Resolution", 72, 1200, 600, " dpi")
        for box in (self.width_mm, self.font_size):
            box.valueChanged.connect(self._update)
        self.preview, self.note = FigurePreview(jobs), label()
        self.preview.noted.connect(self.note.setText)
        self.caption = configured(QPlainTextEdit(), readOnly=True, accessibleName="Caption")
        self.caption.setFixedHeight(84)
        self._lay_out()
        jobs.start("", lambda progress: font_choices(), self._offer_fonts)

    def _lay_out(self) -> None:
        form = QFormLayout()
        form.addRow("Size", self.preset)
        form.addRow("", line(self.width_mm, self.height_mm))
        form.addRow("Font", line((self.typeface, 1), self.font_size))
        form.addRow("Second panel", line((self.second, 1), self.arrangement))
        form.addRow("", label("Lists each plot that you have opened with Figure…", size=0.85))
        settings = scrolling(holder(stack(form, self.which, self.controls)))
        settings.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * 48)
        actions = line(
            button(
                "Copy caption", lambda: QApplication.clipboard().setText(figure.caption(self.page))
            ),
            button("Export numbers…", lambda: self._export(TABLE_TYPES)),
            button("To report", self._to_report),
            None,
            self.dpi,
            self.format,
            button("Export…", lambda: self._export(self.format.value), main=True),
            button("Close", self.close),
        )
        shown = stack((self.preview, 1), self.note, self.caption)
        stack((line(settings, (shown, 1), spacing=12), 1), actions, on=self)
        self.resize(1040, 640)

    @property
    def page(self) -> Page:
        """The figure as the controls describe it."""
        return Page(
            tuple(self._panels),
            self.width_mm.value(),
            self.height_mm.value(),
            self.arrangement.value,
            self.typeface.value,
            self.font_size.value(),
            self.dpi.value(),
        )

    def edit(self, charts: Sequence[Chart]) -> None:
        """Start a figure of the first chart. The others are offered as its second panel."""
        for chart in reversed(charts):
            self._known.pop(chart.title, None)
            self._known[chart.title] = figure.usual_panel(chart)
        self._known = dict(list(self._known.items())[-_MOST_REMEMBERED:])
        others = [(title, title) for title in reversed(self._known) if title != charts[0].title]
        self.second.offer([("None", None), *others], None)
        self._panels, self._has_own_height = [self._known[charts[0].title]], False
        self.show()
        self.raise_()
        self.activateWindow()
        self._second_chosen()

    def _offer_fonts(self, names: list[str]) -> None:
        self.typeface.offer([(name, name) for name in names], DEFAULT_FONT)

    def _preset_chosen(self) -> None:
        if self.preset.value:
            self._has_own_height = False
            self.width_mm.setValue(self.preset.value)
            self._update()
        else:
            self.width_mm.setFocus()
            self.width_mm.selectAll()

    def _height_typed(self) -> None:
        self._has_own_height = True
        self._update()

    def _second_chosen(self) -> None:
        self._panels[1:] = [self._known[self.second.value]] if self.second.value else []
        titles = (f"{x}: {p.chart.title}" for x, p in zip("ab", self._panels, strict=False))
        self.which.offer(list(titles), len(self._panels) - 1)
        self._show_controls()
        self._update()

    def _show_controls(self) -> None:
        self.controls.show_panel(self._panels[self.which.currentIndex()])

    def _panel_edited(self, edited: Panel) -> None:
        """Where both panels have the same classes, they keep one order and one set of colours."""
        colours = edited.chart.options.colours
        for at, panel in enumerate(self._panels):
            if at == self.which.currentIndex():
                panel = edited
            elif colours and panel.chart.options.colours.keys() == colours.keys():
                panel = panel.with_options(colours=colours)
            self._panels[at] = self._known[panel.chart.title] = panel
        self._update()

    def _update(self) -> None:
        width = self.width_mm.value()
        self.preset.offer(_WIDTHS, width if width in (ONE_COLUMN, TWO_COLUMNS) else None)
        if not self._has_own_height:
            charts = [panel.chart for panel in self._panels]
            with QSignalBlocker(self.height_mm):
                self.height_mm.setValue(figure.usual_height(charts, width, self.arrangement.value))
        for widget in (self.arrangement, self.which):
            widget.setVisible(len(self._panels) > 1)
        self.dpi.setVisible(self.format.value[0] in ("png", "tif"))
        self.caption.setPlainText(figure.caption(self.page))
        self.preview.show_page(self.page)

    def _to_report(self) -> None:
        for box in self.findChildren(QSpinBox):
            box.interpretText()
        page, workspace = self.page, workspace_of(self)

        def add(_: figure.Preview) -> None:
            workspace.report.add_figure(page)
            self.note.setText("Added to the report, until you close the project.")

        # It is drawn first, because one figure whose text does not fit would stop the whole report.
        self._jobs.start(
            "",
            lambda progress: figure.preview(page, 600, 600),
            add,
            failed=lambda error: self.note.setText(str(error)),
        )

    def _export(self, kinds: Sequence[str]) -> None:
        for box in self.findChildren(QSpinBox):
            box.interpretText()  # On a Mac, a click on a button does not end the typing.

        def write(path: Path) -> None:
            page = self.page
            self._jobs.start(
                f"Writing {path.name}",
                lambda progress: figure.export(page, path),
                lambda nothing: self.note.setText(f"Saved {path.name}."),
            )

        choose_to_write(self, self._panels[0].chart.title, kinds, write)


def _number_box(name: str, low: int, high: int, value: int, unit: str) -> QSpinBox:
    box = configured(QSpinBox(), accessibleName=name, minimum=low, maximum=high, value=value)
    return configured(box, suffix=unit, keyboardTracking=False)


def open_figure(widget: QWidget, jobs: Jobs, make: Callable[[], Sequence[Chart]]) -> None:
    """Call `make` in the background, and open its charts in the editor of the widget's project."""
    owner = workspace_of(widget) or widget.window()

    def edit(charts: Sequence[Chart]) -> None:
        (owner.findChild(FigureEditor) or FigureEditor(owner, jobs)).edit(charts)

    jobs.start("", lambda progress: make(), edit, key="figure")


def figure_button(action: Callable[[], object], *plots: QWidget) -> QPushButton:
    """A "Figure…" button. Each of `plots` gets the same action in its right-click menu."""
    for plot in plots:
        add_context_menu(plot, {"Figure…": action})
    return configured(button("Figure…", action), toolTip="Make a figure for a paper, and export it")
