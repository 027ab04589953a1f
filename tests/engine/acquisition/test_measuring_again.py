"""New labels start a new measurement. Only a correction reaches spectra that were measured."""

import pytest

from ramanplate.engine.acquisition import correcting, coverage, layouts
from ramanplate.engine.acquisition.relabelling import redesign
from ramanplate.engine.base.errors import UserError
from ramanplate.engine.project.store import read_project
from support.rigs import begin, carry_on, small_plate

QUICK = {"grid_rows": 1, "grid_columns": 2, "averages": 1, "prescan": False, "shuffle": False}


def change(project, how):
    design = project.contents.design
    project.edit("change", redesign(project.contents, design.with_plate(how(design.plates[0]))))
    return project.contents.design.plates[0]


def pause(runner, progress):
    runner.pause_wanted = True


@pytest.mark.parametrize(
    ("how", "label", "corrected"),
    [
        (lambda plate: layouts.painted(plate, "Strain", {"A2": "x"}), "strain", "x"),
        (lambda plate: layouts.with_pasted(plate, "time", {"A2": "30"}), "time", "30"),
        (lambda plate: layouts.painted(plate, "strain", {"A2": ""}), "strain", ""),
        (lambda plate: layouts.with_role(plate, ["A2"], "control"), "control", "yes"),
    ],
)
def test_only_a_correction_changes_measured_spectra(connect, empty, how, label, corrected):
    instrument = connect()
    begin(empty, instrument, small_plate("A1:A2"), **QUICK)
    carry_on(empty, instrument)
    measured = empty.contents.labels
    plate = change(empty, how)
    assert empty.contents.labels.equals(measured)
    assert coverage.wells_left(empty.contents, plate) == ["A2"]
    assert list(coverage.qualities(empty.contents, plate)[0]) == ["A1"]
    assert correcting.disagreements(empty.contents, plate) == {label: ["A2"]}
    empty.edit("correct", correcting.correction(empty.contents, plate, label, ["A2"]))
    assert empty.contents.labels[label].tolist()[2:] == [corrected] * 2
    assert coverage.wells_left(empty.contents, plate) == []
    empty.undo()
    assert empty.contents.labels.equals(measured)


def test_a_well_that_a_run_has_begun_keeps_its_labels_and_what_it_holds(connect, empty):
    instrument = connect()
    begin(empty, instrument, small_plate("A1:A2"), **QUICK)
    carry_on(empty, instrument, after={1: pause})
    change(empty, lambda plate: layouts.painted(plate, "strain", {"A1": "x", "A2": "y"}))
    with pytest.raises(UserError, match="unfinished run"):
        change(empty, lambda plate: layouts.with_role(plate, ["A1"], None))
    carry_on(empty, instrument)
    change(empty, lambda plate: layouts.with_role(plate, ["A1"], None))
    assert empty.contents.labels["strain"].tolist() == ["s0", "s0", "y", "y"]
    with pytest.raises(UserError, match="part of a run"):
        change(empty, lambda plate: layouts.with_role(plate, ["A1"], "blank"))


def test_the_command_labels_each_round_and_overwrites_no_well(run, tmp_path):
    options = "--plate p --wells A1 --instrument simulator --speed 1e9 --grid 1x1 --no-prescan"
    command = "acquire", tmp_path / "p.h5", *options.split()
    for time in (0, 30):
        assert run(*command, "--label", f"time={time}")[0] == 0
    assert read_project(tmp_path / "p.h5").labels["time"].tolist() == ["0", "30"]
    for more, message in (("--blank A1", "is in use"), ("--plate-type 6", "another type")):
        status, _, said = run(*command, *more.split())
        assert (status, message in said) == (1, True)
