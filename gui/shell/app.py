"""Starting Qt."""

import gc
import signal
import sys
from collections.abc import Callable

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication

from ...engine.presentation.fonts import CJK_FILE
from ..base.appearance import apply_theme
from ..base.settings import place_settings
from ..widgets import notifier
from ..widgets.controls import configured
from .launcher import icon
from .main_window import MainWindow


def run(begin: Callable[[MainWindow], object]) -> int:
    """Open the window, pass it to `begin`, and return the exit status once it closes."""
    app = configured(
        QApplication(["RamanPlate"]), organizationName="RamanPlate", applicationName="RamanPlate"
    )
    place_settings()
    app.setWindowIcon(icon())
    QFontDatabase.addApplicationFont(CJK_FILE)  # For a computer that has no such font.
    app.setStyle("Fusion")  # It takes its colours from the palette on every system.
    apply_theme()
    app.styleHints().colorSchemeChanged.connect(lambda: apply_theme())
    # Python would otherwise collect on whichever thread it likes, and Qt objects cannot die there.
    collector = GarbageCollector()
    gc.freeze()  # Imported objects are never garbage, and scanning them stalls the window.
    sys.setswitchinterval(0.001)  # The window waits this long for a job at every call into Python.
    notifier.start_log()
    window = MainWindow()
    sys.excepthook = lambda kind, error, trace: notifier.report(window, error)
    signal.signal(signal.SIGINT, lambda *_: window.stop_and_close())
    # When Windows shuts down, no window is asked to close, and the laser must still go off.
    app.aboutToQuit.connect(window.station.shut_down)
    window.show()
    begin(window)
    status = app.exec()
    collector.timer.stop()
    return status
