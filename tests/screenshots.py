"""Makes the manual's pictures: `python tests/screenshots.py [FOLDER] [dark]`."""

import os
import sys
import tempfile
from pathlib import Path

from PySide6.QtCore import QEventLoop, QSettings, QTimer
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from ramanplate.gui.main_window import MainWindow


def settle(window):
    quiet = 0
    while quiet < 4:
        loop = QEventLoop()
        QTimer.singleShot(100, loop.quit)
        loop.exec()
        quiet = 0 if window.jobs.busy else quiet + 1


def pictures(window, scratch):
    """Sets the window up for each picture in turn, and gives its name."""
    window.open_demo(scratch / "Demo.h5")
    settle(window)
    space = window.workspace
    audit = space.results.audit
    audit.picker.setCurrentIndex(next(at for at in (0, 1) if "strain" in audit.picker.itemText(at)))
    audit.picker.activated.emit(0)
    audit.pages.setCurrentIndex(1)
    space.document.select(space.document.labels.index[:25])
    yield "audit"


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    folder = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1] / "docs" / "images"
    folder.mkdir(exist_ok=True)
    app = QApplication(["screenshots", "-style", "Fusion"])
    if "dark" in sys.argv[2:]:
        app.setPalette(QPalette(QColor("#323232")))
    with tempfile.TemporaryDirectory() as scratch:
        QSettings.setPath(QSettings.Format.NativeFormat, QSettings.Scope.UserScope, scratch)
        window = MainWindow()
        window.resize(1366, 738)
        window.show()
        for name in pictures(window, Path(scratch)):
            settle(window)
            window.grab().save(str(folder / f"{name}.png"))
        window.close()
