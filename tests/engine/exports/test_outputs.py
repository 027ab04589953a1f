"""Nothing that is written replaces anything but an earlier export."""

import shutil

import pandas as pd
import pytest

from ramanplate.engine.preprocessing.recipe import load_recipe, save_recipe
from ramanplate.engine.presentation.chart import Chart
from ramanplate.engine.presentation.figure import Page, Panel, export
from ramanplate.engine.presentation.parts import Part
from ramanplate.engine.progress import Progress
from ramanplate.engine.project.edits import SetLabel
from ramanplate.engine.project.store import Project
from ramanplate.engine.report.writing import write_report
from ramanplate.main import main
from support.spectra import SHIFT, study, write_columns, write_wide
from support.systems import makes_links


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("made")
    write_wide(folder / "table.csv", *study(classes=2, sites=3))
    for command in ("import p.h5 table.csv", "train p.h5 m.h5 --target strain --model pca_lda"):
        words = [str(folder / word) if "." in word else word for word in command.split()]
        assert main(words) == 0
    return folder


@pytest.fixture
def here(made, tmp_path, monkeypatch, run):
    """A project of data/table.csv, and a model."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data").mkdir()
    shutil.copy(made / "table.csv", "data")
    shutil.copy(made / "m.h5", ".")
    assert run("import", "p.h5", "data")[0] == 0
    return tmp_path


def forget_exports(own_folders):
    """As on another computer, or where release 0.1.0 wrote them."""
    shutil.rmtree(own_folders / "RamanPlate", ignore_errors=True)


def assert_refused(run, path):
    before = path.read_bytes() if path.exists() else None
    for command in (("export", "p.h5"), ("predict", "m.h5", "p.h5"), ("report", "p.h5")):
        status, _, said = run(*command, path)
        assert (path.read_bytes() if path.exists() else None) == before
        assert (status, path.name in said) == (1, True)


@makes_links
def test_a_source_is_kept_under_any_name_and_when_moved_or_edited(run, here):
    source = here / "data" / "table.csv"
    (here / "soft.csv").symlink_to(source)
    (here / "soft.html").symlink_to(source)
    (here / "hard.csv").hardlink_to(source)
    for name in ("data/table.csv", "data/../data/table.csv", "soft.csv", "soft.html", "hard.csv"):
        assert_refused(run, here / name)
    moved = (here / "data").rename("moved") / "table.csv"
    moved.write_text(moved.read_text().replace("s0", "wt"))
    assert_refused(run, moved)


def test_other_data_recipes_models_and_projects_are_kept(run, here):
    (here / "map.wdf").write_bytes(b"WDF1" + bytes(500))
    (here / "samples.csv").write_text("file,strain\na,wt\n")
    (here / "paper.pdf").write_bytes(b"%PDF-1.4 of somebody else")
    write_columns(here / "not imported.csv", study(1)[0][0])
    save_recipe(load_recipe("standard"), here / "mine.toml")
    shutil.copy("p.h5", "project.csv")
    for name in ("map.wdf", "samples.csv", "paper.pdf", "not imported.csv", "mine.toml"):
        assert_refused(run, here / name)
    for name in ("m.h5", "p.h5", "project.csv"):
        assert_refused(run, here / name)


def test_a_journal_and_a_lock_are_kept_whether_or_not_they_exist(run, here):
    with Project(here / "p.h5") as project:
        project.record(SetLabel(name="strain", values={0: "s1"}))
        (journal,) = here.glob("p.h5.journal-*")
        for path in (journal, here / ".p.h5.lock", here / "p.h5.journal-00000099"):
            assert_refused(run, path)
    for name in ("p.h5.journal-00000099", ".other.h5.lock"):
        assert run("rescue", "p.h5", name)[0] == 1
        assert not (here / name).exists()


@pytest.mark.parametrize("name", ["out.csv", "OUT.TSV", "out.xlsx"])
def test_an_earlier_export_is_replaced_and_the_extension_gives_the_format(
    run, here, own_folders, name
):
    def read():
        if name.endswith("xlsx"):
            return pd.read_excel(name, engine="openpyxl")
        return pd.read_csv(name, sep="\t" if name.endswith("TSV") else ",")

    (here / name).touch()
    assert run("export", "p.h5", name, "--stage", "raw")[0] == 0
    assert run("export", "p.h5", name, "--where", "plate=p1")[0] == 0
    assert read()["plate"].tolist() == ["p1"] * 6
    forget_exports(own_folders)
    assert run("predict", "m.h5", "p.h5", name)[0] == 0
    assert list(read())[3:6] == ["source file", "excluded", "predicted"]
    forget_exports(own_folders)
    assert run("export", "p.h5", name, "--stage", "raw")[0] == 0


@pytest.mark.parametrize("name", ["out.txt", "out", "out.xls", "out.h5", "out.json"])
def test_another_extension_is_refused_before_the_work(run, here, name):
    for more in ([], ["--stage", "no such stage"]):
        status, _, said = run("export", "p.h5", name, *more)
        assert (status, (here / name).exists()) == (1, False)
        assert "end its name in .csv, .tsv or .xlsx" in said


def test_an_export_that_was_imported_is_a_source_but_its_copy_is_not(run, here):
    export = here / "data" / "all.csv"
    run("export", "p.h5", export, "--stage", "raw")
    (here / "p.h5").unlink()
    assert run("import", "p.h5", export)[0] == 0
    assert_refused(run, export)
    for _ in range(2):
        assert run("export", "p.h5", "copy.csv", "--stage", "raw")[0] == 0
    copy, first = (pd.read_csv(each).drop(columns="source file") for each in ("copy.csv", export))
    assert copy.equals(first)
    moved = (here / "data").rename("moved") / "all.csv"
    moved.write_text(moved.read_text().replace("s0", "wt"))
    assert_refused(run, moved)


def test_a_bench_sheet_that_served_as_the_plate_map_is_kept(run, here):
    write_columns(here / "plate 9" / "A1-Site_0.csv", study(1)[0][0])
    sheet = here / "plate 9" / "layout.csv"
    sheet.write_text("plate,well,role,strain\nplate 9,A1,sample,s0\n")
    assert run("import", "p.h5", "plate 9")[0] == 0
    assert_refused(run, sheet)


def test_figures_and_recipes_are_replaced_and_fail_no_import(run, here):
    def draw(figure, theme):
        figure.subplots()
        return []

    chart = Chart("Dots", draw, lambda: [["x", "y"], *zip(SHIFT, SHIFT % 7, strict=True)])
    save_recipe(load_recipe("standard"), here / "data" / "mine.toml")
    kinds = ("png", "svg", "pdf", "csv", "tsv", "xlsx")
    for kind in kinds:
        export(Page((Panel(chart),)), here / "data" / f"dots.{kind}")
    for kind in ("html", "pdf"):
        write_report("p", [Part("text", "Words")], here / "data" / f"report.{kind}", Progress())
    status, _, said = run("import", "p.h5", "data")
    assert (status, said.count("written by RamanPlate")) == (0, len(kinds) + 3)
    for kind in ("html", "pdf"):
        assert "no finished audit" in run("report", "p.h5", f"data/report.{kind}")[2]


def test_an_export_that_the_user_has_worked_in_is_kept(run, here, own_folders):
    for name in ("notes.csv", "more.csv", "book.xlsx"):
        assert run("export", "p.h5", name)[0] == 0
    table = pd.read_csv("notes.csv").copy()
    table.assign(plate="checked").to_csv("notes.csv", index=False)
    table.assign(ratio=1.5).to_csv("more.csv", index=False)
    with pd.ExcelWriter("book.xlsx", mode="a", engine="openpyxl") as book:
        table.iloc[:, :3].to_excel(book, sheet_name="Mine")
    assert_refused(run, here / "notes.csv")
    forget_exports(own_folders)
    assert_refused(run, here / "more.csv")
    assert_refused(run, here / "book.xlsx")
