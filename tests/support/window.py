"""The window for scripts, with settings of its own."""

import os
import time
from contextlib import contextmanager

from PySide6.QtWidgets import QApplication

from ramanplate.engine.base.places import HOME
from ramanplate.gui.acquire.start_dialog import StartDialog
from ramanplate.gui.base.appearance import LIGHT, choose_theme
from ramanplate.gui.base.settings import place_settings
from ramanplate.gui.shell.main_window import MainWindow

# Work counts as done once there has been none for this long.
QUIET_S = 0.15


def settle(window, until=None):
    """Run the event loop until something is so or, by default, until all work is done.

    Gives its longest pause, in seconds.
    """
    quiet_since = turned = time.monotonic()
    pause = 0
    while True:
        QApplication.processEvents()
        pause, turned = max(pause, time.monotonic() - turned), time.monotonic()
        if window.jobs.busy or window.station.connecting:
            quiet_since = time.monotonic()
        if until() if until else time.monotonic() - quiet_since > QUIET_S:
            break
        time.sleep(0.001)
    for _ in range(3):  # Views update, and then they are painted.
        QApplication.processEvents()
    return pause


@contextmanager
def opened_window(path, theme=LIGHT):
    """With the project at `path` open, if there is one."""
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ[HOME] = str(path.parent)
    if QApplication.instance() is None:
        QApplication(["RamanPlate", "-style", "Fusion"])
    place_settings()
    choose_theme(theme)
    window = MainWindow()
    window.resize(1366, 738)
    window.show()
    if path.exists():
        window.open_project(path)
    settle(window)
    try:
        yield window
    finally:
        window.stop_and_close()


def start_run(window):
    """Press the main button of Acquire, and say that the plate is on the stage."""
    window.workspace.acquire.main.click()
    settle(window)
    window.findChildren(StartDialog)[-1].start.click()
