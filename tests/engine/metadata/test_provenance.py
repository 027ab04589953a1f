"""Every export names its files, and time, position and settings serve as labels."""

import json
import shutil
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from ramanplate.engine.metadata.provenance import facts, facts_as_labels
from ramanplate.engine.project.store import Project, read_project
from ramanplate.engine.validation.audit_result import Analysis
from support.spectra import addition, study

INTENSITY, LABELS = study(classes=2, sites=2)
FACTS = {
    "time": ["01.02.2026 10:00"] * 4 + ["13.02.2026 10:00"] * 4 + ["2026-02-14T23:30:00-08:00"] * 4,
    "x_um": [str(at - 1.5) for at in range(12)],
    "exposure_ms": ["500"] * 12,
    "settings": [json.dumps({"Grating": "600", "Note": "=1+1"})] * 12,
}


@pytest.fixture(autouse=True)
def measured(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    edit = addition(INTENSITY, LABELS | {"time": ["t5"] * 12, "x": ["-3", "0.5"] * 6})
    with Project(Path("p.h5"), create=True) as project:
        project.add(edit.model_copy(update={"origin": edit.origin | FACTS}))


def test_an_export_has_its_source_and_its_numbers_are_numbers(run):
    run("export", "p.h5", "out.xlsx", "--provenance", "--range", "600:700")
    heading, first = list(openpyxl.load_workbook("out.xlsx").active.values)[:2]
    assert list(zip(heading, first, strict=True))[3:12] == [
        ("time", "t5"),
        ("x", -3),
        ("source file", "data/table.csv"),
        ("time (recorded)", "01.02.2026 10:00"),
        ("x_um", -1.5),
        ("exposure_ms", 500),
        ("setting Grating", "600"),
        ("setting Note", "=1+1"),
        ("excluded", None),
    ]


def test_predictions_have_their_source(run):
    run("train", "p.h5", "m.h5", "--target", "strain", "--model", "pca_lda")
    run("predict", "m.h5", "p.h5", "calls.csv")
    assert list(pd.read_csv("calls.csv"))[5:8] == ["source file", "excluded", "predicted"]
    assert run("predict", "m.h5", "p.h5", "calls.csv", "--provenance")[0] == 0
    assert pd.read_csv("calls.csv")["x_um"].tolist() == [at - 1.5 for at in range(12)]


@pytest.mark.parametrize("recorded", [True, False])
def test_provenance_comes_back_as_provenance_and_not_as_labels(run, own_folders, recorded):
    run("export", "p.h5", "raw.csv", "--provenance", "--stage", "raw")
    if not recorded:
        shutil.rmtree(own_folders / "RamanPlate")
    assert "differ" not in run("import", "p.h5", "raw.csv")[1]
    run("import", "again.h5", "raw.csv")
    first, again = read_project(Path("p.h5")), read_project(Path("again.h5"))
    assert again.labels.equals(first.labels)
    assert again.origin[["time", "exposure_ms", "settings"]].equals(
        first.origin[["time", "exposure_ms", "settings"]]
    )
    assert set(again.origin["earlier_source"]) == {"data/table.csv"}


def test_a_fact_is_a_label_by_its_name(run):
    contents = read_project(Path("p.h5"))
    days = facts(contents)["day of measuring"]
    assert days[::4].tolist() == ["2026-02-01", "2026-02-13", "2026-02-14"]
    assert not facts_as_labels(contents, ["time", "strain", "colour", None]).edits
    where = ("--where", "Day of measuring=2026-02-13", "--where", "exposure_ms=500")
    assert run("export", "p.h5", "out.csv", *where)[0] == 0
    assert pd.read_csv("out.csv")["plate"].tolist() == ["p2"] * 4
    assert read_project(Path("p.h5")).labels.equals(contents.labels)


def test_the_day_of_measuring_can_be_held_out_by_command(run):
    question = ("--target", "strain", "--batch", "day of measuring", "--unit", "plate")
    assert run("train", "p.h5", "m.h5", *question, "--model", "pca_lda")[0] == 0
    assert run("predict", "m.h5", "p.h5", "calls.csv")[0] == 0
    assert run("audit", "p.h5", *question, "--target", "colour")[0] == 1
    assert "day of measuring" not in read_project(Path("p.h5")).labels
    quick = ("--models", "svm", "--corrections", "none", "--permutations", "9")
    assert run("audit", "p.h5", *question, *quick)[0] == 0
    (analysis,) = Analysis.all_in(read_project(Path("p.h5")))
    assert analysis.batches == ("2026-02-01", "2026-02-13", "2026-02-14")
