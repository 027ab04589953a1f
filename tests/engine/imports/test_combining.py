"""Another project comes in whole, and its plates stay apart unless they are said to be one."""

from pathlib import Path

import numpy as np
import pytest

from ramanplate.engine.base.bundled import STANDARD_BANDS
from ramanplate.engine.imports.options import Options
from ramanplate.engine.imports.plan import plan
from ramanplate.engine.imports.scan import scan
from ramanplate.engine.metadata.relabel import rename_values
from ramanplate.engine.progress import Progress
from ramanplate.engine.project.contents import Matches
from ramanplate.engine.project.edits import Decide, SetMatches
from ramanplate.engine.project.store import Project, read_project
from support.projects import crash
from support.spectra import SHIFT, addition, peak, processed, project_of, study, write_wide

BLANK, STANDARD, DARK = 4, 5, 6


def standard(off):
    bands = sum(2000 * peak(band + off, 9) for band in STANDARD_BANDS["polystyrene"])
    return bands + np.random.default_rng(0).normal(0, 5, len(SHIFT))


def small(seed):
    return study(seed, classes=2, plates=2, sites=1)


def held(name="a.h5"):
    return read_project(Path(name))


@pytest.fixture(autouse=True)
def two(tmp_path, monkeypatch):
    """Each has four samples on plates p1 and p2. b has more on p1, and a rejected sample."""
    monkeypatch.chdir(tmp_path)
    project_of(tmp_path / "a.h5", *small(0))
    with Project(project_of(tmp_path / "b.h5", *small(1))) as project:
        on_p1 = {"plate": ["p1"]}
        project.add(addition(peak(1100, 400).astype("f4"), on_p1, SHIFT[::-1], role="blank"))
        project.add(addition(standard(3), on_p1, role="polystyrene"))
        project.add(addition(0 * SHIFT, on_p1, role="dark", source="run 1"))
        project.record(Decide.now(np.array([2]), False, "empty", blind=True))
        project.record(SetMatches(standard=STANDARD, matches=Matches(peaks={1001.4: None})))


def test_a_project_comes_in_whole_and_only_once(run):
    before, theirs = Path("b.h5").read_bytes(), held("b.h5")
    for _ in range(2):
        status, out, _ = run("import", "a.h5", "b.h5")
        assert (status, "differ" in out) == (0, False)
    both = held()
    assert both.origin["role"][4:].tolist() == theirs.origin["role"].tolist()
    for key in range(7):
        assert both.counts(4 + key).tobytes() == theirs.counts(key).tobytes()
    assert np.array_equal(both.blocks[1].axis, SHIFT[::-1])
    apart = ["p1 (b)"] * 2 + ["p2 (b)"] * 2 + ["p1 (b)"] * 3
    assert both.labels["plate"].tolist() == ["p1", "p1", "p2", "p2", *apart]
    assert both.decisions == {4 + 2: theirs.decisions[2]}
    assert both.matches == {4 + STANDARD: theirs.matches[STANDARD]}
    assert both.origin["source"][4 + DARK].endswith("b.h5: run 1")
    assert Path("b.h5").read_bytes() == before


@pytest.mark.parametrize(
    ("options", "plates"),
    [
        (["--same", "plate"], ["p1", "p2", "p1"]),
        (["--same", "Plate=P2"], ["p1 (b)", "p2", "p1 (b)"]),
        (["--rename", "plate", "p1", "p3", "--rename", "plate", "p2", "P1"], ["p3", "p1", "p3"]),
    ],
)
def test_plates_are_joined_or_renamed_with_their_standards(run, options, plates):
    assert run("import", "a.h5", "b.h5", *options)[0] == 0
    assert held().labels["plate"][[4, 6, 4 + STANDARD]].tolist() == plates


def test_a_slip_in_a_name_changes_nothing(run):
    status, _, err = run("import", "a.h5", "b.h5", "--same", "plate=p9")
    assert (status, len(held().labels)) == (1, 4)
    assert "p1, p2" in err


def test_later_spectra_and_decisions_follow_a_plate_that_was_renamed_since(run):
    run("import", "a.h5", "b.h5")
    with Project(Path("a.h5")) as project:
        project.record(rename_values(project.contents, "plate", {"p1 (b)": "june"}))
    with Project(Path("b.h5")) as project:
        project.add(addition(small(2)[0][0], {"plate": ["p1"]}))
        project.record(Decide.now(np.array([0]), False))
    run("import", "a.h5", "b.h5")
    assert held().labels["plate"][[4, 4 + BLANK, 4 + STANDARD, 11]].tolist() == ["june"] * 4
    assert (len(held().labels), sorted(held().decisions)) == (12, [4, 6])


def test_replicates_of_two_projects_stay_apart_in_a_new_one(run):
    for seed, name in enumerate("cd"):
        labels = {"replicate": ["1", "1", "2", "2"], "instrument": ["x"] * 4}
        project_of(Path(f"{name}.h5"), small(seed)[0], labels)
    run("import", "new.h5", "c.h5", "d.h5")
    assert held("new.h5").labels["replicate"][::2].tolist() == ["1", "2", "1 (d)", "2 (d)"]
    assert set(held("new.h5").labels["instrument"]) == {"x"}


def test_files_join_the_plate_of_their_name_unless_they_are_renamed(run):
    err = run("import", "a.h5", write_wide(Path("more.csv"), *small(2)))[2]
    run("import", "a.h5", write_wide(Path("x.csv"), *small(3)), "--rename", "plate", "p1", "p3")
    assert held().labels["plate"][::2].tolist() == ["p1", "p2", "p1", "p2", "p3", "p2"]
    assert "--rename plate p1" in err


def test_a_standard_for_all_goes_on_serving_only_its_own_project(run):
    for seed, (name, off) in enumerate({"c.h5": 4, "d.h5": -4}.items()):
        with Project(project_of(Path(name), *small(seed))) as project:
            project.add(addition(standard(off), role="polystyrene"))
    alone = processed(held("d.h5"), stage="calibrate").spectra
    run("import", "c.h5", "d.h5")
    both = processed(held("c.h5"), stage="calibrate").spectra
    assert both.intensity[4:] == pytest.approx(alone.on(both.shift).intensity, rel=1e-6)


def test_a_standard_that_both_projects_have_serves_both_plates(run):
    with Project(Path("a.h5")) as project:
        project.add(addition(standard(3), {"plate": ["p1"]}, role="polystyrene"))
    for _ in range(2):
        assert "differ" not in run("import", "a.h5", "b.h5")[1]
    assert held().labels["plate"][held().ids("polystyrene")].tolist() == ["p1", "p1 (b)"]


def test_simulated_and_real_never_mix(run):
    with Project(Path("s.h5"), create=True) as project:
        edit = addition(*small(2))
        project.add(edit.model_copy(update={"origin": edit.origin | {"device": ["simulator"] * 4}}))
    for arguments in (("a.h5", "s.h5"), ("s.h5", "a.h5"), ("new.h5", "a.h5", "s.h5")):
        status, _, err = run("import", *arguments)
        assert (status, "simulated" in err) == (1, True)
    assert (len(held().labels), Path("new.h5").exists()) == (4, False)


def test_it_is_one_step_to_undo_and_survives_a_crash():
    project = Project(Path("a.h5"))
    plan(scan([Path("b.h5")], Progress()), Options(), project.contents).add_to(project)
    project.undo()
    assert (project.done, project.contents.decisions, project.contents.matches) == ([], {}, {})
    assert held().labels.to_dict("list") == small(0)[1]
    project.redo()
    crash(project)
    assert (len(held().labels), list(held().decisions), list(held().matches)) == (11, [6], [9])
