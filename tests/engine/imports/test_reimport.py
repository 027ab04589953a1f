"""Spectra that a project has are not added again, and their changed labels are offered."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from ramanplate.engine.imports.options import Options
from ramanplate.engine.imports.plan import plan
from ramanplate.engine.imports.scan import scan
from ramanplate.engine.progress import Progress
from ramanplate.engine.project.edits import SetLabel
from ramanplate.engine.project.store import Project, read_project
from support.spectra import DATA, SHIFT, needs_data, study, write_columns, write_wide

INTENSITY, LABELS = study(classes=2, plates=3, sites=2)
TABLE = pd.concat([pd.DataFrame(LABELS), pd.DataFrame(INTENSITY, columns=SHIFT)], axis=1)


@pytest.fixture
def here(tmp_path, monkeypatch, run):
    """A project of the 12 spectra in data/table.csv."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data").mkdir()
    TABLE.to_csv("data/table.csv", index=False)
    assert run("import", "p.h5", "data")[0] == 0
    return tmp_path


def held(path="p.h5"):
    return read_project(Path(path))


def corrected(*rows):
    table = TABLE.copy()
    table.loc[list(rows), "strain"] = "ko"
    return table


SAVED = {
    "as it was": lambda table: table.to_csv("new.csv", index=False),
    "shuffled": lambda table: table.sample(frac=1, random_state=0).to_csv("new.csv", index=False),
    "semicolons": lambda table: table.to_csv("new.csv", index=False, sep=";", decimal=","),
    "six digits": lambda table: table.to_csv("new.csv", index=False, float_format="%.6g"),
    "two decimals": lambda table: table.round(2).to_csv("new.csv", index=False),
    "whole counts": lambda table: table.to_csv("new.csv", index=False, float_format="%.0f"),
    "trimmed": lambda table: table[[*LABELS, *SHIFT[50:-80]]].to_csv("new.csv", index=False),
    "float32": lambda table: table.astype(dict.fromkeys(SHIFT, "f4")).to_csv(
        "new.csv", index=False
    ),
    "descending": lambda table: table[[*LABELS, *SHIFT[::-1]]].to_csv("new.csv", index=False),
    "workbook": lambda table: table.to_excel("new.xlsx", index=False),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_corrected_table_adds_nothing_and_its_label_is_offered(run, here, how):
    SAVED[how](corrected(3))
    (new,) = here.glob("new.*")
    status, out, _ = run("import", "p.h5", new)
    assert (status, held().labels.to_dict("list")) == (0, LABELS)
    assert 'strain from "s1" to "ko" in 1 spectrum' in out
    assert "--update-labels" in out
    assert run("import", "p.h5", new, "--update-labels")[0] == 0
    assert held().labels["strain"].tolist() == corrected(3)["strain"].tolist()
    assert np.array_equal(held().blocks[0].intensity, INTENSITY)


def test_only_added_rows_come_in_however_little_they_differ(run, here):
    counts = np.round(INTENSITY[:2] * 15)
    almost = counts[0] + (np.arange(len(SHIFT)) == counts[0].argmax())
    write_wide(here / "a.csv", counts, {"name": ["a", "b"]})
    write_wide(here / "b.csv", [counts[1], almost, INTENSITY[5], counts[0]], {"name": "bcda"})
    for name in ("a.csv", "b.csv"):
        assert run("import", "p.h5", name)[0] == 0
    assert held().labels["name"][12:].tolist() == ["a", "b", "c"]
    assert np.array_equal(held().counts(14), almost)


def test_two_versions_in_one_import_come_in_once(run, here):
    corrected(3).to_csv("data/table v2.csv", index=False)
    files = ("data/table.csv", "data/table v2.csv")
    out = run("import", "1.h5", *files)[1]
    assert held("1.h5").labels.to_dict("list") == LABELS
    assert '"s1" to "ko"' in out
    run("import", "2.h5", *files, "--update-labels")
    assert held("2.h5").labels["strain"].tolist() == corrected(3)["strain"].tolist()


def test_flat_rows_and_repeats_within_a_file_are_samples(run, here):
    zero, (one, two, three) = np.zeros(len(SHIFT)), study(1)[0][:3]
    first = [one, zero, one, zero, two]
    write_wide(here / "a.csv", first, {"name": "abcde"})
    write_wide(here / "b.csv", [zero, three, zero], {"name": "bfg"})
    run("import", "q.h5", "a.csv", "b.csv")
    assert "".join(held("q.h5").labels["name"]) == "abcdebfg"
    write_wide(here / "a.csv", [*first[::-1], zero], {"name": "eDCbah"})
    run("import", "q.h5", "a.csv", "--update-labels")
    assert "".join(held("q.h5").labels["name"]) == "abCDebfgh"


@needs_data
def test_a_real_map_keeps_its_empty_rows_once(run, tmp_path):
    source, path = DATA / "formats" / "horiba_txt" / "map.txt", tmp_path / "p.h5"
    (tmp_path / "copy.txt").write_bytes(source.read_bytes() + b"\r\n")
    for each in (source, tmp_path / "copy.txt"):
        assert run("import", path, each)[0] == 0
        assert len(read_project(path).labels) == 398


def test_a_label_edited_in_the_project_is_replaced_only_when_that_is_asked(run, here):
    with Project(here / "p.h5") as project:
        project.record(SetLabel(name="strain", values={0: "mine", 1: "mine"}))
    corrected(1, 2).to_csv("data/table.csv", index=False)
    assert run("import", "p.h5", "data")[0] == 0
    assert len(held().labels) == 12
    out = run("import", "p.h5", "data", "--update-labels")[1]
    assert held().labels["strain"][:4].tolist() == ["mine", "mine", "ko", "s1"]
    assert "--overwrite-labels" in out
    run("import", "p.h5", "data", "--overwrite-labels")
    assert held().labels["strain"][:4].tolist() == ["s0", "ko", "ko", "s1"]


def test_a_corrected_sample_table_is_offered_for_files_that_are_unchanged(run, here):
    for name, values in zip("ab", study(1)[0], strict=False):
        write_columns(here / "single" / f"{name}.csv", values)
    for text in ("a,wt\nb,wt", "a,wt\nb,ko"):
        (here / "samples.csv").write_text(f"file,strain\n{text}\n")
        run("import", "q.h5", "single", "--table", "samples.csv", "--update-labels")
    assert held("q.h5").labels.to_dict("list") == {"strain": ["wt", "ko"]}


def test_a_plan_that_the_project_has_overtaken_doubles_nothing(here):
    write_wide(here / "more.csv", *study(1, sites=1))
    with Project(here / "p.h5") as project:
        planned = plan(scan([here / "more.csv"], Progress()), Options(), project.contents)
        planned.add_to(project)
        planned.add_to(project)
        assert len(project.contents.labels) == 12 + 9


@pytest.mark.parametrize("recorded", [True, False])
def test_its_own_exports_are_no_new_samples(run, here, own_folders, recorded):
    run("train", "p.h5", "m.h5", "--target", "strain", "--model", "pca_lda")
    assert run("predict", "m.h5", "p.h5", "data/calls.csv")[0] == 0
    run("export", "p.h5", "data/raw.csv", "--stage", "raw")
    run("export", "p.h5", "data/processed.xlsx", "--where", "plate=p2")
    if not recorded:
        shutil.rmtree(own_folders / "RamanPlate", ignore_errors=True)
    for project, what in (("p.h5", "data"), ("p.h5", "data/processed.xlsx"), ("new.h5", "data")):
        assert run("import", project, what)[0] == 0
        assert held(project).labels.to_dict("list") == LABELS
    assert run("import", "alone.h5", "data/processed.xlsx")[0] == 0
    assert len(held("alone.h5").labels) == 4
    run("import", "p.h5", "data", "--with-exports")
    assert len(held().labels) == 12 + 4


def test_the_export_of_another_study_with_the_same_labels_is_new(run, here):
    write_wide(here / "other.csv", study(1, classes=2, sites=2)[0], LABELS)
    run("import", "other.h5", "other.csv")
    run("export", "other.h5", "data/theirs.csv")
    assert run("import", "p.h5", "data")[0] == 0
    assert len(held().labels) == 24


def test_labels_corrected_in_a_raw_export_of_two_axes_come_back(run, here):
    run("import", "p.h5", write_wide(here / "b.csv", study(1)[0][:2], {}, SHIFT + 0.7))
    run("export", "p.h5", "raw.csv", "--stage", "raw")
    (here / "raw.csv").write_text((here / "raw.csv").read_text().replace("s1,p1", "ko,p1"))
    run("import", "p.h5", "raw.csv", "--update-labels")
    assert held().labels["strain"].tolist() == [*corrected(2, 3)["strain"], "", ""]
