"""One stage of the work in a process of its own: `stages.py NAME FOLDER` prints its seconds."""

import sys
import time
from pathlib import Path

import numpy as np

from ramanplate.engine.processing import process
from ramanplate.engine.progress import Progress
from ramanplate.engine.project.edits import Decide
from ramanplate.engine.project.store import Project, read_project
from ramanplate.engine.roles import Roles
from ramanplate.engine.validation.analysis import Settings
from ramanplate.engine.validation.audit import audit
from ramanplate.main import main

# Each stage gets ready, yields, and then does the work that is timed.


def importing(folder):
    yield
    assert main(["import", f"{folder}/new.h5", f"{folder}/files"]) == 0


def preprocessing(folder):
    contents = read_project(folder / "p.h5")
    yield
    process(contents, contents.recipe, Roles(), Progress())


def review(folder):
    from support.window import opened_window, settle

    with opened_window(folder / "p.h5") as window:
        space = window.workspace
        yield
        space.go_to("Review")
        for tab in ("Losses", "Explore", "Recipe", "Labels", "Quality"):
            space.results.turn_to(tab)
            settle(window)
        for turn in range(10):
            space.document.select(np.arange(25) + 700 * turn)
            settle(window, lambda: True)
            space.document.select([701 * turn])
            space.review.reject.click()
            settle(window, lambda: True)
        yield


def saving(folder):
    project = Project(folder / "p.h5")
    project.record(Decide.now(np.array([0]), None, blind=True))
    yield
    project.close()


def verdict(folder, unit=None):
    yield
    settings = Settings(roles=Roles(target="strain", unit=unit))
    growing = audit(read_project(folder / "p.h5"), settings, Progress())
    print(next(each for each in growing if each.verdict).verdict.text, file=sys.stderr)


STAGES = {
    "import": importing,
    "preprocessing": preprocessing,
    "saving": saving,
    "verdict": verdict,
    "verdict, each well a unit": lambda folder: verdict(folder, "well"),
    "review": review,
}

if __name__ == "__main__":
    stage = STAGES[sys.argv[1]](Path(sys.argv[2]))
    next(stage)
    start = time.perf_counter()
    next(stage, None)
    print(time.perf_counter() - start)
    next(stage, None)
