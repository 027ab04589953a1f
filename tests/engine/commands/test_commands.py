import json

import numpy as np
import pandas as pd
import pytest

from ramanplate.engine.project.store import Project, read_project
from ramanplate.engine.validation.audit_result import Analysis
from ramanplate.gui.shell import system
from support.spectra import DATA, SHIFT, needs_data, project_of, study, write_columns, write_wide


@pytest.fixture
def project(tmp_path):
    return project_of(tmp_path / "study.h5", *study())


def table(path):
    return pd.read_csv(path, keep_default_na=False, float_precision="round_trip")


def scores(report, scheme, model="svm", correction="none"):
    wanted = {"scheme": scheme, "model": model, "correction": correction}
    return next(cell for cell in report["results"] if wanted.items() <= cell.items())


def test_a_folder_goes_from_import_to_audit(run, tmp_path):
    intensity, labels = study()
    for at, values in enumerate(intensity):
        write_columns(
            tmp_path / "in" / labels["plate"][at] / f"{labels['strain'][at]}_{at}.csv", values
        )
    blank = write_columns(tmp_path / "blank.csv", 100 + SHIFT / 50)
    path = tmp_path / "p.h5"
    assert run("import", path, tmp_path / "in", "--pattern", "{plate}/{strain}_{}")[0] == 0
    assert run("import", path, blank, "--as", "Blank", "--set", "plate=p1")[0] == 0
    info = json.loads(run("info", path, "--json")[1])
    assert info["spectra"] == 72
    assert info["labels"] == {
        "plate": {"p1": 24, "p2": 24, "p3": 24},
        "strain": {"s0": 24, "s1": 24, "s2": 24},
    }
    status, out, _ = run("audit", path, "--target", "Strain", "--models", "svm", "--json")
    report = json.loads(out)
    assert (status, report["spectra"], report["kept"], len(report["results"])) == (0, 72, 72, 9)
    assert scores(report, "held_out") == {
        **{"model": "svm", "correction": "none", "scheme": "held_out", "descriptive": False},
        **{"folds": [1, 1, 1], "median_mcc": 1, "pooled_mcc": 1, "unit_mcc": 1},
    }
    assert len(Analysis.all_in(read_project(path))) == 1


def test_good_files_are_imported_and_bad_ones_named(run, tmp_path):
    good, bad = write_columns(tmp_path / "good.csv", SHIFT % 7), tmp_path / "bad.csv"
    bad.touch()
    assert run("import", tmp_path / "p.h5", bad)[0] == 1
    assert not (tmp_path / "p.h5").exists()
    status, _, err = run("import", tmp_path / "p.h5", good, bad)
    assert (status, len(read_project(tmp_path / "p.h5").labels)) == (1, 1)
    assert "bad.csv: it is empty" in err
    status, _, err = run("import", tmp_path / "p.h5", good)
    assert (status, "already imported" in err) == (0, True)


def test_a_raw_export_of_two_axes_imports_again_as_it_was(run, tmp_path):
    intensity, _ = study(sites=1)
    intensity[1, 50] = np.nan
    names = {"strain": ["=A1", "-LPS", "NA", 'rad6Δ, "new"', "007", "'=x"]}
    write_wide(tmp_path / "a.csv", intensity[:6], names)
    write_wide(tmp_path / "b.csv", intensity[6:, ::-1], {"strain": ["-1"] * 3}, SHIFT[::-1] + 0.7)
    run("import", tmp_path / "1.h5", tmp_path / "a.csv", tmp_path / "b.csv")
    run("export", tmp_path / "1.h5", tmp_path / "1.csv", "--stage", "raw")
    assert table(tmp_path / "1.csv")["strain"].tolist()[:2] == ["'=A1", "'-LPS"]
    assert run("import", tmp_path / "2.h5", tmp_path / "1.csv")[0] == 0
    first, second = (read_project(tmp_path / name) for name in ("1.h5", "2.h5"))
    assert second.labels["strain"].equals(first.labels["strain"])
    for contents in (first, second):
        one, two = contents.raw(np.array([0]))[0], contents.raw(np.arange(6, 9))[0]
        assert np.array_equal(one.intensity, intensity[:1])
        assert np.array_equal(two.intensity, intensity[6:])
        assert np.array_equal(two.shift, SHIFT + 0.7)


def test_an_export_keeps_excluded_rows_and_obeys_its_options(run, tmp_path):
    intensity, labels = study()
    intensity[2] = 5
    path, out = project_of(tmp_path / "p.h5", intensity, labels), tmp_path / "out.csv"
    run("export", path, out, "--where", "strain=s0,s2", "--where", "plate=p1", "--range", "600:700")
    exported = table(out)
    assert list(exported.columns[:6]) == [*labels, "source file", "excluded", "600.5"]
    assert exported["excluded"].tolist() == ["", "", "invalid"] + [""] * 13
    run("export", path, out, "--recipe", "none")
    assert np.array_equal(table(out).iloc[:, 5:], intensity)


def test_a_corrected_export_has_the_plates_on_top_of_each_other(run, project, tmp_path):
    def gap(*options):
        run("export", project, tmp_path / "out.csv", *options)
        return table(tmp_path / "out.csv").groupby("plate").mean(numeric_only=True).std().max()

    assert gap("--correct", "combat", "--batch", "plate") < 0.4 * gap()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("audit", "--target", "colour"), "The labels are: strain, plate, well"),
        (("audit", "--target", "plate"), "cannot be both"),
        (("audit", "--target", "strain", "--where", "strain=s0"), "only one class"),
        (("audit", "--target", "strain", "--where", "plate=p9"), "Its values are: p1, p2, p3"),
        (("audit", "--target", "strain", "--models", "cnn"), 'no model "cnn"'),
        (("audit", "--target", "strain", "--range", "900:600"), "LOW:HIGH"),
        (("audit", "--target", "strain", "--recipe", "best"), 'no recipe "best"'),
        (("export", "out.csv", "--stage", "magic"), "raw, despike, calibrate"),
        (("export", "study.h5"), "left as it is"),
        (("export", "nowhere/out.csv"), "Cannot write"),
        (("import", "x.csv", "--as", "water"), "not blank or a standard"),
        (("demo", "--no-window"), "already holds other spectra"),
    ],
)
def test_bad_input_gets_a_message_and_changes_nothing(
    run, project, monkeypatch, arguments, message
):
    monkeypatch.chdir(project.parent)
    before = project.read_bytes()
    status, out, err = run(arguments[0], project, *arguments[1:])
    assert (status != 0, out) == (True, "")
    assert message in err
    assert project.read_bytes() == before


def test_one_batch_is_an_answer_not_an_error(run, project):
    status, out, _ = run(
        "audit", project, "--target", "strain", "--where", "plate=p1", "--models", "svm", "--json"
    )
    cell = scores(json.loads(out), "held_out")
    assert (status, "pooled_mcc" in cell) == (0, False)
    assert "only one batch" in cell["declined"]


def test_an_open_project_can_be_read_but_not_written(run, project, tmp_path):
    with Project(project):
        assert run("info", project)[0] == run("export", project, tmp_path / "out.csv")[0] == 0
        status, _, err = run("audit", project, "--target", "strain")
    assert (status, "already open" in err) == (1, True)


def test_a_missing_system_library_is_named_with_its_package(run, monkeypatch):
    monkeypatch.setattr("sys.platform", "linux")
    monkeypatch.setattr(system, "missing_libraries", lambda _: ["libEGL.so.1", "libxcb-icccm.so.4"])
    status, _, err = run()
    assert status == 1
    assert "libEGL.so.1" in err
    assert "apt-get install libegl1 libxcb-icccm4" in err


@needs_data
def test_real_e_coli_keeps_its_spectra_and_shuffled_folds_flatter(run, tmp_path):
    assert run("import", tmp_path / "p.h5", DATA / "ecoli")[0] == 0
    options = "--target medium --batch replicate --range 600:1800 --models svm --json"
    report = json.loads(run("audit", tmp_path / "p.h5", *options.split())[1])
    assert report["spectra"] == 268
    assert report["kept"] >= 0.85 * 268
    assert scores(report, "shuffled")["pooled_mcc"] > scores(report, "held_out")["pooled_mcc"] + 0.3


@needs_data
def test_real_tissue_runs_with_144_batches(run, tmp_path):
    assert run("import", tmp_path / "p.h5", DATA / "mouse_colon")[0] == 0
    options = "--target annotation --batch mouse --models svm --json"
    report = json.loads(run("audit", tmp_path / "p.h5", *options.split())[1])
    assert (report["spectra"], len(scores(report, "held_out")["folds"])) == (753, 10)
    assert "at least 5" in scores(report, "held_out", correction="lmm")["declined"]


def test_wildcards_and_backslashes_work_as_typed_on_windows(run, tmp_path):
    for seed, name in enumerate(("wt_1.csv", "ko_2.csv", "ko_3.txt")):
        write_columns(tmp_path / "monday" / name, study(seed)[0][0])
    path, pattern = tmp_path / "p.h5", r"{day}\{strain}_{}"
    assert run("import", path, tmp_path / "monday" / "*.csv", "--pattern", pattern)[0] == 0
    labels = json.loads(run("info", path, "--json")[1])["labels"]
    assert labels == {"day": {"monday": 2}, "strain": {"ko": 1, "wt": 1}}
