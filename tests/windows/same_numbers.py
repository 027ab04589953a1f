"""`make FOLDER` saves an audited project. `check FOLDER`, on another system, works it out again."""

import sys
from pathlib import Path

import numpy as np

from ramanplate.engine.demo import open_demo
from ramanplate.engine.processing import process
from ramanplate.engine.progress import Progress
from ramanplate.engine.project.edits import SetLabel
from ramanplate.engine.project.store import read_project
from ramanplate.engine.roles import Roles
from ramanplate.engine.validation.analysis import Settings
from ramanplate.engine.validation.audit import audit, run_audit
from ramanplate.engine.validation.audit_result import Analysis
from ramanplate.engine.validation.fingerprint import is_out_of_date

ROLES, NOTE = Roles(target="strain"), "Штамм 株"


def numbers(contents):
    processed = process(contents, contents.recipe, ROLES, Progress()).spectra
    return {"raw": contents.blocks[0].intensity, "processed": processed.intensity}


def make(folder):
    folder.mkdir()
    with open_demo(folder / "p.h5", 0, Progress()) as project:
        project.record(SetLabel(name="note", values={0: NOTE}))
        run_audit(project, Settings(roles=ROLES), Progress())
        np.savez(folder / "numbers.npz", **numbers(project.contents))


def check(folder):
    contents, theirs = read_project(folder / "p.h5"), np.load(folder / "numbers.npz")
    ours, (stored,) = numbers(contents), Analysis.all_in(contents)
    assert contents.labels["note"][0] == NOTE and not is_out_of_date(stored, contents)
    assert np.array_equal(ours["raw"], theirs["raw"])
    apart = np.nanmax(np.abs(ours["processed"] - theirs["processed"]))
    assert apart < 1e-9 * np.nanmax(ours["processed"])
    *_, again = audit(contents, stored.settings, Progress())
    assert [cell.predicted for cell in again.cells] == [cell.predicted for cell in stored.cells]
    assert again.verdict.test.p == stored.verdict.test.p
    print(f"{len(again.cells)} cells and p agree. Processed spectra differ by {apart:.1g}.")


if __name__ == "__main__":
    {"make": make, "check": check}[sys.argv[1]](Path(sys.argv[2]))
