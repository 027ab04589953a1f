"""`pythonw scenes.py NAME FOLDER` starts the program as its shortcut does, and works its window.

It leaves what it saw, or its error, in FOLDER/NAME.json, and its pictures in SCREENSHOTS.
"""

import ctypes
import json
import os
import sys
import time
import traceback
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox, QPushButton

from ramanplate.engine.bands.contrast import Contrast
from ramanplate.gui.importing.dialog import ImportDialog
from ramanplate.gui.shell import app
from ramanplate.main import main
from support.rigs import real_setup
from support.window import settle

WM_ENDSESSION = 0x16


def press(window, text):
    buttons = window.findChildren(QPushButton)
    (found,) = (each for each in buttons if each.text() == text and each.isVisible())
    assert found.isEnabled(), found.toolTip()
    QTest.mouseClick(found, Qt.MouseButton.LeftButton)


def picture(widget, name):
    QTest.qWait(300)
    widget.grab().save(str(Path(os.environ["SCREENSHOTS"], f"{name}.png")))


def demo(window, folder):
    press(window, "Open the demo")
    settle(window)
    picture(window, "demo")
    space = window.workspace
    space.results.turn_to("Bands")
    settle(window)
    press(window, "Compare")
    settle(window)
    picture(window, "bands")
    space.go_to("Report")
    settle(window)
    press(window, "Save as PDF…")
    dialog = window.findChildren(QFileDialog)[-1]
    dialog.filesSelected.emit([str(folder / "Отчёт.pdf")])
    dialog.close()
    settle(window)
    picture(window, "report")
    return {
        "complete": [each.complete for each in space.document.analyses],
        "comparisons": len(Contrast.latest_in(space.document.contents)),
    }


def importing(window, folder):
    window.import_spectra([folder / "Спектры 酵母"])
    (dialog,) = window.findChildren(ImportDialog)
    settle(window, lambda: dialog.plan and not dialog.jobs.busy)
    picture(dialog, "import")
    press(dialog, "Import")
    settle(window)
    picture(window, "imported")
    return {"project": str(window.workspace.document.project.path)}


def measuring(window, folder):
    window.open_project(folder / "run.h5")
    settle(window)
    press(window, "Connect")
    settle(window)
    picture(window, "before resuming")
    press(window, "Resume run")
    settle(window, lambda: window.station.runner)
    settle(window, lambda: not window.station.runner)
    settle(window)
    picture(window, "run")
    return {}


def connecting(window, folder):
    seconds = []
    for setup in (real_setup(laser="micro-manager"), real_setup()):
        began = time.monotonic()
        window.station.connect_to(setup)
        settle(window)
        assert window.station.instrument.setup == setup
        seconds.append(time.monotonic() - began)
    window.station.instrument.laser.on(30)
    window.set_up_instrument()
    settle(window)
    picture(QApplication.activeWindow() or window, "devices")
    return {"seconds": seconds}


def shutting_down(window, folder):
    """Windows says that it is shutting down, and may end the process as soon as that returns."""
    window.station.connect_to(real_setup())
    settle(window)
    window.station.instrument.laser.on(30)
    before = (folder / "bench" / "laser").read_text()
    ctypes.windll.user32.SendMessageW(ctypes.c_void_p(window.winId()), WM_ENDSESSION, 1, 0)
    return {"laser": [before, (folder / "bench" / "laser").read_text()]}


def play(name, folder):
    seen, run = {"has a console": sys.stderr is not None}, app.run

    def act(window):
        try:
            settle(window)
            seen.update(globals()[name](window, folder))
        except Exception:
            seen["error"] = traceback.format_exc()
        boxes = window.findChildren(QMessageBox)
        seen["messages"] = [box.text() for box in boxes if box.isVisible()]
        (folder / f"{name}.json").write_text(json.dumps(seen))
        window.stop_and_close()
        QApplication.exit()

    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    app.run = lambda begin: run(lambda window: QTimer.singleShot(0, lambda: act(window)))
    main([])


if __name__ == "__main__":
    play(sys.argv[1], Path(sys.argv[2]))
