"""One command or action, with default options, in a process of its own.

`stages.py NAME FOLDER` prints its seconds and, in the window, the longest pause in them.
"""

import os
import shlex
import sys
import time
from pathlib import Path

import numpy as np

from ramanplate.main import main

# In this order, since `predict` needs the model, and `report` the results.
COMMANDS = [
    "import new.h5 files",
    "info p.h5",
    "export p.h5 out.csv",
    "audit p.h5 --target strain",
    "compare p.h5 --target strain --classes wt s1",
    "screen p.h5 --target strain --against wt",
    "quantify p.h5 --target dose",
    "measure p.h5 out.csv --band phe=985:1020 --by strain",
    "explore p.h5 out.csv",
    "explore p.h5 out.csv --components 3",
    "train p.h5 model.h5 --target strain",
    "predict model.h5 p.h5 out.csv",
    "report p.h5 out.pdf",
    "rescue p.h5 rescued.h5",
    "acquire rescued.h5 --plate more --wells A1:A12 --instrument simulator --speed 1e9",
]

# Each action gets ready, and yields. Then it yields what to wait for, or None for all the work.


def opening(window):
    yield
    window.open_project(Path("p.h5"))
    yield


def review(space):
    yield
    space.go_to("Review")
    for tab in ("Losses", "Explore", "Recipe", "Labels", "Quality"):
        space.results.turn_to(tab)
        yield
    for turn in range(5):
        space.document.select(np.arange(25) + 40 * turn)
        yield
        space.document.select([41 * turn])
        space.review.reject.click()
        yield


def asking(tab, button):
    """The action of turning to a question, and pressing its button."""

    def action(space):
        from PySide6.QtWidgets import QPushButton

        space.go_to("Analyse")
        space.analyse.roles.store(target="dose" if tab == "Amounts" else "strain")
        space.results.turn_to(tab)
        yield
        found = space.analyse.findChildren(QPushButton)
        (pressed,) = (each for each in found if each.text() == button and each.isVisible())
        assert pressed.isEnabled(), pressed.toolTip()
        pressed.click()
        yield

    return action


def measuring(space):
    from ramanplate.engine.measures.definitions import Band, Measures
    from ramanplate.gui.state.measurer import measurer_of

    yield
    band = Band(name="amide", low=1620, high=1700)
    measurer_of(space.document).store("Add a band", Measures(items=(band,)))
    yield from asking("Measures", "Compare")(space)


def predicting(space):
    space.go_to("Predict")
    yield
    space.predictor.open(Path("model.h5"))
    yield


def previewing(space):
    yield
    space.go_to("Report")
    preview = space.results.pages["Preview"]
    yield lambda: preview.view.status.text().startswith("The saved report")


def importing(window):
    from ramanplate.gui.importing.dialog import ImportDialog

    yield
    window.import_spectra([Path("files").absolute()])
    (dialog,) = window.findChildren(ImportDialog)
    yield lambda: dialog.confirm.isEnabled() and not dialog.jobs.busy
    dialog.destination.path.setText(str(Path("imported.h5").absolute()))
    dialog.confirm.click()
    yield


def identifying(space):
    from ramanplate.gui.review.identifier import identifier_of, library_path
    from support.spectra import cells, project_of

    library_path().parent.mkdir(parents=True, exist_ok=True)
    names = {"name": [f"reference {number}" for number in range(200)]}
    project_of(library_path(), cells(200, np.random.default_rng(0)), names)
    space.go_to("Review")
    space.results.turn_to("Identify")
    yield
    space.document.select([41])
    yield
    assert identifier_of(space.document).found


def embedding(space):
    space.go_to("Review")
    yield
    space.results.turn_to("Explore")
    yield
    view = space.results.pages["Explore"].view.view
    view.setCurrentText("t-SNE")
    view.activated.emit(view.currentIndex())
    yield


def training(space):
    space.analyse.roles.store(target="strain")
    space.go_to("Predict")
    yield
    space.predictor.train(space.predict._settings(), Path("trained.h5"))
    yield


ACTIONS = {
    "Import": importing,
    "Open and preprocess": opening,
    "Review": review,
    "Identify": identifying,
    "t-SNE": embedding,
    "Run audit": asking("Audit", "Run audit"),
    "Which bands differ": asking("Bands", "Compare"),
    "Find hits": asking("Hits", "Find hits"),
    "Test the prediction": asking("Amounts", "Test the prediction"),
    "Measure a band": measuring,
    "Find clusters": asking("Clusters", "Find clusters"),
    "Find components": asking("Components", "Find components"),
    "Train, and apply it": training,
    "Apply a model": predicting,
    "Preview the report": previewing,
}


def in_window(action):
    from support.window import QUIET_S, opened_window, settle

    failures = []
    is_first = action in (opening, importing)
    with opened_window(Path.cwd() / ("none" if is_first else "p.h5")) as window:
        window.jobs.failed.connect(failures.append)
        steps = action(window if is_first else window.workspace)
        next(steps)
        settle(window)
        began = time.perf_counter()
        pauses = [(settle(window, until), until) for until in steps]
        idle = QUIET_S * sum(until is None for _, until in pauses)
        print("took:", time.perf_counter() - began - idle, max(pause for pause, _ in pauses))
        if action in (predicting, training):
            window.workspace.predictor.use(None, None)
    assert not failures, failures


if __name__ == "__main__":
    os.chdir(sys.argv[2])
    if sys.argv[1] in ACTIONS:
        in_window(ACTIONS[sys.argv[1]])
    else:
        began = time.perf_counter()
        assert main(shlex.split(sys.argv[1])) == 0
        print("took:", time.perf_counter() - began, 0)
