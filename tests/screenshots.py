"""Makes the manual's pictures: `python tests/screenshots.py [FOLDER] [dark]`."""

import sys
import tempfile
from pathlib import Path

from PySide6.QtGui import QColor, QPalette

from window import opened_window, settle


def pictures(window, scratch):
    """Sets the window up for each picture in turn, and gives its name."""
    window.open_demo(scratch / "Demo.h5")
    settle(window)
    space = window.workspace
    audit = space.results.pages["Audit"].view
    audit.picker.setCurrentIndex(next(at for at in (0, 1) if "strain" in audit.picker.itemText(at)))
    audit.picker.activated.emit(0)
    audit.pages.setCurrentIndex(2)
    space.document.select(space.document.labels.index[:25])
    yield "audit"
    space.go_to("Review")
    yield "review"
    space.results.turn_to("Recipe")
    space.document.select(space.document.excluded.index[space.document.excluded == ""][:1])
    space.results.pages["Recipe"].view.steps.setCurrentRow(7)
    yield "recipe"
    window.open_demo(scratch / "Bands.h5", study="macrophage")
    settle(window)
    window.workspace.results.pages["Bands"].view.bands.selectRow(0)
    yield "bands"


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1] / "docs" / "images"
    folder.mkdir(exist_ok=True)
    palette = QPalette(QColor("#323232")) if "dark" in sys.argv[2:] else None
    with (
        tempfile.TemporaryDirectory() as scratch,
        opened_window(Path(scratch, "none"), palette) as window,
    ):
        for name in pictures(window, Path(scratch)):
            settle(window)
            window.grab().save(str(folder / f"{name}.png"))
