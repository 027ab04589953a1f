"""Makes the manual's pictures: `python -m support.screenshots [FOLDER] [dark]`."""

import sys
import tempfile
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QApplication

from ramanplate.engine.acquisition.layouts import new_plate, painted, with_replicates
from ramanplate.engine.data.plan import Design
from ramanplate.engine.data.plate import plate_type
from ramanplate.engine.project.edits import SetDesign
from ramanplate.engine.project.store import Project
from ramanplate.gui.base.appearance import DARK, LIGHT
from ramanplate.gui.importing.dialog import ImportDialog
from ramanplate.gui.state.measurer import measurer_of
from ramanplate.hardware.wiring import Setup
from support import ROOT
from support.spectra import SHIFT, study
from support.window import opened_window, settle, start_run


def _importing(window, scratch):
    (intensity, labels), folder = study(sites=2), scratch / "yeast" / "spectra"
    for at, values in enumerate(intensity):
        strain = ("wt", "ko1", "ko2")[int(labels["strain"][at][1])]
        path = folder / f"{strain}_{labels['plate'][at]}_{at + 1}.csv"
        columns = np.column_stack([np.arange(len(SHIFT)), SHIFT, values + 700, values])
        folder.mkdir(parents=True, exist_ok=True)
        heading = "Pixel,Raman shift,Raw,Processed"
        np.savetxt(path, columns, ["%d", *["%.1f"] * 3], ",", header=heading, comments="")
    window.import_spectra([folder])
    dialog = window.findChild(ImportDialog)
    settle(window, lambda: dialog.plan)
    dialog.names.parts[0].click()
    dialog.names.name.setText("strain")
    dialog.names.make.click()
    dialog.names.parts[1].click()
    dialog.names.name.setText("plate")
    dialog.destination.path.setText("study.h5")
    settle(window, lambda: not dialog.jobs.busy)
    yield "import"
    dialog.reject()


def _measuring(window, scratch):
    plate = new_plate(Design(), plate_type(24))
    strains = {well: ("wt", "ko1", "ko2")[at % 3] for at, well in enumerate(plate.kind.wells[:18])}
    design = Design(plates=(plate := painted(plate, "strain", strains),))
    with Project(scratch / "Plates.h5", create=True) as project:
        design = with_replicates(design, plate, 3, set(), np.random.default_rng(0))
        project.record(SetDesign(design=design))
    window.open_project(project.path)
    yield "design"
    window.station.connect_to(Setup(speed=2000))
    window.workspace.go_to("Acquire")
    settle(window)
    start_run(window)
    settle(window, lambda: len(window.workspace.document.project.contents.origin) > 240)
    yield "run"
    window.station.shut_down()


def pictures(window, scratch):
    """Sets the window up for each picture in turn, and gives its name."""
    yield from _importing(window, scratch)
    yield from _measuring(window, scratch)
    window.open_demo(scratch / "Demo.h5")
    settle(window)
    space = window.workspace
    audit = space.results.pages["Audit"].view
    audit.picker.setCurrentIndex(next(at for at in (0, 1) if "strain" in audit.picker.itemText(at)))
    audit.picker.activated.emit(0)
    audit.pages.setCurrentRow(2)
    space.document.select(space.document.labels.index[:25])
    yield "audit"
    space.go_to("Review")
    yield "review"
    space.results.turn_to("Recipe")
    space.document.select(space.document.excluded.index[space.document.excluded == ""][:1])
    space.results.pages["Recipe"].view.steps.setCurrentRow(8)
    yield "recipe"
    window.open_demo(scratch / "Bands.h5", study="macrophage")
    settle(window)
    window.workspace.results.pages["Bands"].view.differences.selectRow(0)
    yield "bands"
    window.open_demo(scratch / "Doses.h5", study="doses")
    settle(window)
    measurer_of(window.workspace.document).shown.emit("CD share")
    yield "measure"
    window.workspace.results.turn_to("Amounts")
    yield "amounts"
    window.open_demo(scratch / "Screen.h5", study="screen")
    settle(window)
    window.workspace.results.pages["Hits"].view.table.selectRow(1)
    yield "screen"


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if sys.argv[1:] else ROOT / "docs" / "images"
    folder.mkdir(exist_ok=True)
    theme = DARK if "dark" in sys.argv[2:] else LIGHT
    with (
        tempfile.TemporaryDirectory() as scratch,
        opened_window(Path(scratch, "none"), theme) as window,
    ):
        for name in pictures(window, Path(scratch)):
            settle(window)
            (QApplication.activeWindow() or window).grab().save(str(folder / f"{name}.png"))
