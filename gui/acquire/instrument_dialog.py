"""The instrument dialog: choose the devices, connect, and see how each is."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QFileDialog,
    QGridLayout,
    QGroupBox,
    QLayout,
    QWidget,
)

from ...engine.data.spectra import span
from ...engine.declared import changed
from ...hardware.simulator.bench import FAULTS
from ...hardware.wiring import Setup
from ..state.station import Station
from ..widgets import notifier
from ..widgets.controls import button, configured, enable, label, line, stack
from ..widgets.form import Form
from ..widgets.sharing import choose

_PARTS = ("spectrometer", "laser", "stage", "focus")
_ASK_EVERY_MS = 1000
_NOT_DURING_A_RUN = (
    "A run is under way, so the instrument's settings stay as they were. Pause it to change them."
)
_GROUPS = {
    "Micro-Manager": (("config_file", "adapter_folder", "port", "shutter"), 1),
    "The camera's Raman axis": (("first_shift", "middle_shift", "last_shift"), 3),
    "Travel limits": (
        ("x_min_um", "x_max_um", "y_min_um", "y_max_um", "z_min_um", "z_max_um", "sweep_um"),
        4,
    ),
    "Simulator": (("speed",), 3),
}


class InstrumentDialog(QDialog):
    """Edits the station's set-up, connects it, and shows the state of each device."""

    def __init__(self, parent: QWidget, station: Station) -> None:
        super().__init__(parent)
        self.setWindowTitle("Instrument")
        self._window, self._station, self._setup = parent, station, station.setup
        self.parts = configured(Form(self._setup, _PARTS), minimumWidth=270)
        self.states = {part: configured(label(), minimumWidth=470) for part in _PARTS}
        devices = QGridLayout()
        devices.setVerticalSpacing(4)
        devices.addWidget(self.parts, 0, 0, len(_PARTS), 1)
        for row, state in enumerate(self.states.values()):
            devices.addWidget(state, row, 1)
        layout = stack(devices, on=self)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)

        self.forms, self._boxes, insides = {}, {}, {}
        for title, (names, columns) in _GROUPS.items():
            self.forms[title] = Form(self._setup, names, columns)
            self._boxes[title] = QGroupBox(title)
            insides[title] = stack(self.forms[title], on=self._boxes[title])
            layout.addWidget(self._boxes[title])
        browse = button("Choose a configuration…", self._choose_config)
        hint = label("With no configuration, RamanPlate attaches to a running Micro-Manager.")
        insides["Micro-Manager"].addLayout(line(browse, configured(hint, wordWrap=False), None))
        self.faults = {name: QCheckBox(name.capitalize().replace("Usb", "USB")) for name in FAULTS}
        for fault, box in self.faults.items():
            box.clicked.connect(partial(self._set_fault, fault))
        insides["Simulator"].addLayout(line(label("Faults", wrap=False), *self.faults.values()))
        for form in (self.parts, *self.forms.values()):
            form.edited.connect(self._edited)

        self.connect_button = button("Connect", lambda: station.connect_to(self._setup), main=True)
        self.disconnect_button = button("Disconnect", station.shut_down)
        close = button("Close", self.accept)
        layout.addLayout(line(self.disconnect_button, None, close, self.connect_button))
        station.changed.connect(self._show)
        station.laser_changed.connect(self._show)
        asking = QTimer(self, interval=_ASK_EVERY_MS)
        asking.timeout.connect(station.ask_devices)
        asking.start()
        station.ask_devices()
        self._show()

    def _edited(self, setup: Setup) -> None:
        self._setup = setup
        for form in (self.parts, *self.forms.values()):
            form.value = setup
        self._show()

    def done(self, result: int) -> None:
        """On closing, keep changed settings, offer to reconnect, or say why they cannot apply."""
        window, station, setup = self._window, self._station, self._setup

        def connect_again() -> None:
            if station.runner:  # A run can begin while the question is up.
                notifier.tell(window, _NOT_DURING_A_RUN)
            else:
                station.connect_to(setup)

        if setup != station.setup:
            if station.runner:
                notifier.tell(window, _NOT_DURING_A_RUN)
            elif station.instrument:
                question = "Connect again now, to use the changed settings?"
                notifier.ask(window, question, connect_again)
            else:
                station.setup = setup
                station.changed.emit()
        super().done(result)

    def _choose_config(self) -> None:
        def chosen(paths: list) -> None:
            self._edited(changed(self._setup, config_file=str(paths[0])))
            self.forms["Micro-Manager"].show_value(self._setup)

        choose(self, "Configuration", QFileDialog.FileMode.ExistingFile, chosen, ["cfg"])

    def _set_fault(self, fault: str) -> None:
        if self._station.instrument:
            faults = self._station.instrument.bench.faults
            if self.faults[fault].isChecked():
                faults.add(fault)
            else:
                faults.discard(fault)

    def _show(self) -> None:
        station, drivers = self._station, self._setup.drivers
        self._boxes["Micro-Manager"].setVisible("micro-manager" in drivers.values())
        has_camera = drivers["spectrometer"] == "micro-manager"
        self._boxes["The camera's Raman axis"].setVisible(has_camera)
        self._boxes["Simulator"].setVisible("simulator" in drivers.values())
        for part, state in self.states.items():
            state.setText(self._state(part))
        for fault, box in self.faults.items():
            enable(box, "" if station.instrument else "Connect first.", FAULTS[fault])
            box.setChecked(bool(station.instrument and fault in station.instrument.bench.faults))
        working = station.busy if station.connecting or station.runner else ""
        enable(self.connect_button, working)
        enable(self.disconnect_button, station.busy)

    def _state(self, part: str) -> str:
        station, instrument, at = self._station, self._station.instrument, self._station.position
        if part not in self._setup.drivers:
            return "Not used"
        if station.connecting:
            return "Connecting…"
        if instrument is None or at is None:
            failed = station.failure and station.failure.part == part
            return "✗ Failed to connect" if failed else "Not connected"
        if instrument.setup != self._setup:
            return "Press Connect to use the changes"
        shift, laser = instrument.detector.shift, instrument.laser.state
        if part in station.silent or (part == "laser" and laser.on is None):
            return "✗ Does not answer"
        light = "Switching" if laser.pending else "On" if laser.on else "Off"
        return {
            "spectrometer": f"✓ {instrument.detector.name}, {span(shift.min(), shift.max())}",
            "laser": f"✓ {light}, interlock {laser.interlock}",
            "stage": f"✓ At {at.x_um:z,.0f}, {at.y_um:z,.0f} µm",
            "focus": f"✓ At {at.z_um or 0:z,.1f} µm",
        }[part]
