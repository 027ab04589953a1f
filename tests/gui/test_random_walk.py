"""Seeded walks through the window. RAMANPLATE_WALK sets a longer one."""

import os
import random

from projects import state
from ramanplate.engine.project.store import read_project
from ramanplate.gui.dialogs.importing import ImportDialog
from support import project_of, study, write_wide

STEPS = int(os.environ.get("RAMANPLATE_WALK", 40))


def test_a_random_walk_raises_nothing_and_leaves_the_project_as_it_was_shown(user, tmp_path):
    rng, path = random.Random(STEPS), project_of(tmp_path / "p.h5", *study())
    user.open(path)

    def look():
        steps = user.workspace.steps
        user.step(steps.tabText(rng.randrange(steps.count())))
        bar = user.workspace.results.tabBar()
        user.results(
            rng.choice([bar.tabText(n) for n in range(bar.count()) if bar.isTabVisible(n)])
        )

    def add():
        seed = rng.randrange(10**6)
        user.shortcut("Ctrl+I")
        dialog = user.showing(ImportDialog)
        dialog.add_paths([write_wide(tmp_path / f"{seed}.csv", *study(seed, sites=2))])
        user.until(lambda: dialog.plan and not dialog.jobs.busy)
        user.press("Import")

    def reject():
        user.step("Review")
        user.tile(0, rng.randrange(3))
        user.tile(0, 0, grid=user.workspace.plate_map.sites)
        user.click(user.workspace.review.reject)

    def choose_unit():
        user.step("Analyse")
        user.pick(user.workspace.analyse.unit, rng.choice(["Automatic", "well"]))

    def cancel():
        user.step("Analyse")
        user.press("Run audit")
        user.qtbot.wait(rng.randrange(300))
        user.press("Cancel")

    def reopen():
        shown = state(user.document.contents)
        user.shortcut("Ctrl+W")
        user.open(path)
        assert state(user.document.contents) == shown

    def audit():
        user.quick_audit()
        user.press("Forest")

    actions = [look, look, add, reject, choose_unit, audit, cancel, reopen]
    actions += [lambda keys=keys: user.shortcut(keys) for keys in ("Ctrl+Z", "Ctrl+Shift+Z", "F5")]
    for _ in range(STEPS):
        rng.choice(actions)()
        user.settle()
        assert state(read_project(path)) == state(user.document.contents)
