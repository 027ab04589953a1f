"""The live spectrum with its controls, or the last spectrum of a run."""

from contextlib import suppress
from functools import partial

import numpy as np
from PySide6.QtWidgets import QCheckBox, QLineEdit, QProgressBar, QWidget

from ...engine.acquisition.budget import with_exposure
from ...engine.acquisition.live import LiveFrame
from ...engine.acquisition.positioning import locate
from ...engine.acquisition.runner import Saved
from ...engine.acquisition.session import check_not_mixed
from ...engine.base.errors import UserError
from ...engine.declared import changed
from ...engine.exploring.spectrum_chart import live_chart
from ...engine.presentation.colours import PALETTE
from ...engine.project.edits import AddSpectra
from ..state.planner import Planner
from ..widgets.controls import (
    PANE_MARGINS,
    badge,
    button,
    configured,
    enable,
    holder,
    label,
    line,
    stack,
)
from ..widgets.figure_buttons import offer_figure, open_figure
from ..widgets.form import NumberBox
from ..widgets.plot import Plot


class LivePane(QWidget):
    """Starts and steers the live view, and plots its frames or a run's latest spectrum."""

    def __init__(self, planner: Planner) -> None:
        super().__init__()
        self._planner, self._station = planner, planner.station
        self._suggested_ms: float | None = None
        self._best = 0.0
        self.frames_drawn, self._simulated = 0, False
        self.toggle = button("Start live", self._toggle, toggles=True)
        self.lit, self.dark = QCheckBox("Laser on"), QCheckBox("Subtract dark")
        self.exposure = configured(NumberBox(1, 60_000, "ms", 0), accessibleName="Live exposure")
        self.exposure.setValue(500)
        for signal in (self.lit.clicked, self.dark.clicked, self.exposure.valueChanged):
            signal.connect(self._adjust)
        self.plot = Plot(left="Counts")
        self._curve = self.plot.curve(np.empty(0), np.empty(0), PALETTE[0])
        offer_figure(self.plot, self._edit_figure)
        self.meter = configured(
            QProgressBar(), maximum=100, format="Signal", accessibleName="Signal"
        )
        self.meter.setToolTip(
            "Raman signal over noise, against the best so far. Focus for the most."
        )
        self.saturated = badge("Saturated", "#d62718", "white")
        self.suggestion = button("", self._take_suggestion)
        self.caption = label(wrap=False)
        top = line(self.toggle, self.lit, self.dark, None, label("Live", wrap=False), self.exposure)
        below = line(self.caption, self.meter, self.saturated, self.suggestion)
        self.name = configured(
            QLineEdit(), accessibleName="Name", placeholderText="Name of a spectrum"
        )
        self.keep = button("Take and keep", self._keep)
        self._keeping = holder(line((self.name, 1), self.keep))
        stack(top, (self.plot, 1), below, self._keeping, on=self, margins=PANE_MARGINS, spacing=3)
        self.saturated.hide()
        planner.changed.connect(self._enable)
        self._station.spectrum_arrived.connect(self._draw)
        self._enable()

    def _toggle(self) -> None:
        station = self._station
        if station.live:
            station.stop_live()
        elif station.instrument:
            with suppress(UserError):  # The simulator is given the plate, registered or not.
                locate(station.instrument, self._planner.plate)
            self._best = 0
            station.start_live(self.exposure.value(), self._planner.design.method.power_percent)
            self._adjust()

    def _adjust(self) -> None:
        if live := self._station.live:
            live.lit, live.subtract_dark = self.lit.isChecked(), self.dark.isChecked()
            if live.exposure_ms != self.exposure.value():
                self._best = 0
            live.exposure_ms = self.exposure.value()
            self._station.changed.emit()

    def _enable(self) -> None:
        live, power = self._station.live, self._planner.design.method.power_percent
        self.toggle.setText("Stop live" if live else "Start live")
        enable(self.toggle, self._station.busy)
        enable(self.lit, "" if live else "Start the live view first.", f"At {power:g}% power")
        self.lit.setChecked(bool(live and live.lit))
        if live:
            live.power_percent = power
        self.meter.setVisible(bool(live))
        self._keeping.setVisible(bool(live))
        about = (
            f"Averages {self._planner.design.method.averages} frames, and adds that to the project"
        )
        enable(self.keep, "" if live and live.lit else "Switch the laser on first.", about)
        if not self.frames_drawn:
            first = "Press" if self._station.instrument else "Connect, and press"
            waiting = live or self._station.runner
            self.plot.say("Waiting for a spectrum…" if waiting else f"{first} Start live.")
        self.suggestion.setVisible(bool(live and live.lit and self._suggested_ms))

    def _draw(self, latest: LiveFrame | Saved) -> None:
        instrument = self._station.instrument
        if instrument is None:
            return
        self.plot.say("")
        self._curve.setData(instrument.detector.shift, latest.counts)
        self.frames_drawn += 1
        self._simulated = instrument.simulated
        mark = " (simulated)" if instrument.simulated else ""
        if isinstance(latest, Saved):
            self.saturated.setVisible(latest.quality == "saturated")
            what = latest.quality if latest.role in ("sample", "control") else latest.role
            where = f"{latest.well}, " if latest.well else ""
            self.caption.setText(f"Last saved: {where}{what}{mark}")
            return
        self.saturated.setVisible(latest.saturated)
        self.caption.setText(f"Live, less dark{mark}" if latest.dark_subtracted else f"Live{mark}")
        self._best = max(self._best, latest.score, 5)
        self.meter.setValue(round(100 * np.nan_to_num(latest.score) / self._best))
        self.meter.setFormat(f"Signal {latest.score:.1f}")
        now = self._planner.design.method
        method = with_exposure(now, latest.suggested_ms) if latest.suggested_ms else now
        self._suggested_ms = None if method == now else latest.suggested_ms
        self.suggestion.setVisible(self.lit.isChecked() and method != now)
        if method != now:
            self.suggestion.setText(
                f"Use {method.averages} × {method.exposure_ms:,.0f} ms for the run"
            )

    def _edit_figure(self) -> None:
        if self.frames_drawn:
            shift, counts = self._curve.getData()
            chart = live_chart(shift, counts, self.caption.text(), self._simulated)
            open_figure(self, self._planner.document.jobs, lambda: [chart])

    def _take_suggestion(self) -> None:
        design = self._planner.design
        method = with_exposure(design.method, self._suggested_ms or design.method.exposure_ms)
        self._planner.edit("change exposure", lambda: changed(design, method=method))

    def _keep(self) -> None:
        document, live, name = self._planner.document, self._station.live, self.name.text()

        def store(spectrum: AddSpectra) -> None:
            """On the live view's own thread, so that it is on disk before it is said to be."""
            document.project.add(spectrum, f"keep {name}")
            document.jobs.post(partial(self._kept, name))

        try:
            if live:
                check_not_mixed(document.contents, live.instrument.simulated)
                live.keep(name, self._planner.design.method.averages, store)
                self.name.clear()
                self.name.setPlaceholderText(f"Taking {name}…")
        except UserError as error:
            document.jobs.failed.emit(error)

    def _kept(self, name: str) -> None:
        if self._planner.document.is_open:
            self.name.setPlaceholderText(f"Kept {name}. Review shows it.")
            self._planner.document.refresh()
