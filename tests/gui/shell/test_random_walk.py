"""Seeded walks through the window. RAMANPLATE_WALK sets a longer one."""

import os
import random

from PySide6.QtCore import Qt

from ramanplate.engine.data.plan import Design, Method
from ramanplate.engine.project.edits import SetDesign, SetRoles
from ramanplate.engine.project.store import Project, read_project
from ramanplate.engine.roles import Roles
from ramanplate.gui.acquire.start_dialog import StartDialog
from ramanplate.gui.importing.dialog import ImportDialog
from ramanplate.hardware.wiring import Setup
from support.driver import LEFT
from support.projects import state
from support.rigs import BRIEF, small_plate
from support.spectra import addition, study, write_wide

STEPS = int(os.environ.get("RAMANPLATE_WALK", 40))
SIMULATED = ["simulator"] * 72


def test_a_random_walk_raises_nothing_and_leaves_the_project_as_it_was_shown(user, tmp_path):
    rng, path = random.Random(STEPS), tmp_path / "p.h5"
    with Project(path, create=True) as project:
        spectra = addition(*study())
        project.add(spectra.model_copy(update={"origin": spectra.origin | {"device": SIMULATED}}))
        plate, method = small_plate().model_copy(update={"name": "new"}), Method(**BRIEF)
        project.record(SetDesign(design=Design(plates=(plate,), method=method)))
        project.record(SetRoles(roles=Roles(wells_share_a_culture=True)))
    user.open(path)
    station = user.window.station
    station.connect_to(Setup(speed=300))
    user.until(lambda: station.instrument)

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
        user.click(dialog.destination.same)
        user.press("Import")

    def reject():
        user.step("Review")
        user.tab(user.workspace.plate_map.plates, "p1")
        user.tile(0, rng.randrange(3))
        user.tile(0, 0, grid=user.workspace.plate_map.sites)
        user.click(user.workspace.review.reject)

    def choose_unit():
        user.step("Analyse")
        user.pick(user.workspace.analyse.roles.unit, rng.choice(["Automatic", "well"]))

    def cancel():
        user.ask("Tell the classes apart")
        user.press("Run audit")
        user.qtbot.wait(rng.randrange(300))
        user.qtbot.mouseClick(user.window.status.cancel, LEFT)  # It may just have ended.

    def reopen():
        shown = state(user.document.contents)
        user.shortcut("Ctrl+W")
        user.open(path)
        assert state(user.document.contents) == shown

    def audit():
        user.quick_audit()
        user.press("Forest")

    def measure():
        user.step("Acquire")
        user.click(user.workspace.acquire.main)
        user.settle()
        if any(each.isVisible() for each in user.window.findChildren(StartDialog)):
            user.press("Yes, start")
        user.qtbot.wait(rng.randrange(400))
        rng.choice([look, station.pause, lambda: user.press("Stop"), lambda: None])()
        user.until(lambda: not station.jobs.busy)
        assert station.instrument.laser.state.on is False

    def relabel():
        user.step("Review")
        user.results("Labels")
        table = user.workspace.results.pages["Labels"].view.table
        user.cell(table, rng.randrange(30), 0)
        user.cell(table, rng.randrange(30), 0, Qt.KeyboardModifier.ShiftModifier)
        user.press("Fill down")

    def change_recipe():
        user.step("Review")
        user.pick(user.workspace.review.recipe, rng.choice(["standard", "none"]))

    actions = [look, look, add, reject, choose_unit, audit, cancel, reopen]
    actions += [measure, measure, relabel, change_recipe]
    actions += [lambda keys=keys: user.shortcut(keys) for keys in ("Ctrl+Z", "Ctrl+Shift+Z", "F5")]
    for _ in range(STEPS):
        rng.choice(actions)()
        user.settle()
        assert state(read_project(path)) == state(user.document.contents)
