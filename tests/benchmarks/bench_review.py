"""From an action to the repainted window, with three full plates open."""

import tempfile
import time
from pathlib import Path

import numpy as np

from ramanplate.engine.declared import changed
from ramanplate.engine.project import hdf5
from ramanplate.engine.project.edits import SetRecipe
from support.spectra import full_plates
from support.window import opened_window, settle


def measure():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "plates.h5"
        hdf5.write(path, hdf5.Snapshot("benchmark", 0, full_plates()))
        with opened_window(path) as window:
            yield from _actions(window)


def _actions(window):
    space, document = window.workspace, window.workspace.document
    editor = space.results.pages["Recipe"].view

    def timed(what, action, until=lambda: True, repeats=9):
        times = []
        for turn in range(repeats):
            settle(window)
            start = time.perf_counter()
            action(turn)
            settle(window, until)
            times.append(1000 * (time.perf_counter() - start))
        return f"{what}: median {np.median(times):.0f} ms, longest {max(times):.0f} ms"

    def set_step(at, **changes):
        recipe, editor.preview.shown = document.contents.recipe, None
        edit = SetRecipe(recipe=recipe.with_step(at, changed(recipe.steps[at], **changes)))
        document.edit("change", edit)

    def pick_step(at):
        editor.preview.shown = None
        editor.steps.setCurrentRow(at)

    def previewed():
        return editor.preview.shown

    def processed():
        return document.processed.recipe == document.contents.recipe

    space.go_to("Review")
    yield timed("select a well", lambda n: document.select(np.arange(25) + 775 * n))
    yield timed("select a plate", lambda n: document.select(np.arange(2400) + 2400 * (n % 3)))
    yield timed("select a spectrum", lambda n: document.select([701 * n]))
    yield timed("reject and go on", lambda n: space.review.reject.click())
    space.results.turn_to("Recipe")
    yield timed("preview another step", lambda n: pick_step((n + 1) % 9), previewed)
    editor.steps.setCurrentRow(7)
    yield timed("preview a new baseline", lambda n: set_step(7, order=3 + n % 2), previewed)
    yield timed("all spectra, new last step", lambda n: set_step(9, threshold=3 + n), processed, 3)
    yield timed("all spectra, new first step", lambda n: set_step(0, threshold=7 + n), processed, 3)
