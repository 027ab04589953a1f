"""Tables in every layout: each comes back exactly, or is refused with the cause."""

import csv
import io
import zipfile
from dataclasses import replace

import numpy as np
import openpyxl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from ramanplate.engine import readers
from ramanplate.engine.imports.options import Options
from ramanplate.engine.imports.plan import plan
from ramanplate.engine.imports.scan import open_source, scan
from ramanplate.engine.progress import Progress
from ramanplate.engine.project.contents import Contents
from ramanplate.engine.project.store import read_project
from ramanplate.engine.readers.choices import Choices, Corrections, Role
from support.spectra import cells

AXIS = 400.5 + 10 * np.arange(140)
VALUES = cells(12, np.random.default_rng(0), shift=AXIS).round(1)
A, B, C = VALUES[:3]


def text_of(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()


def side_by_side(*above_and_columns):
    """Lists are rows of the heading, and arrays or tuples are the columns under it."""
    above = [each for each in above_and_columns if isinstance(each, list)]
    columns = [list(each) for each in above_and_columns if not isinstance(each, list)]
    longest = max(map(len, columns))
    return [*above, *zip(*(each + [""] * (longest - len(each)) for each in columns), strict=True)]


class Imported:
    def __init__(self, paths, laser_nm=None, **choices):
        scanned = scan(paths, Progress(), Choices(**choices))
        planned = plan(scanned, Options(laser_nm=laser_nm), Contents())
        self.problem = " ".join(file.problem for file in planned.files).strip()
        self.said = " ".join(planned.notes)
        self.contents = contents = (
            planned.edit().apply(Contents()) if planned.spectra else Contents()
        )
        self.labels = contents.labels.drop(columns="file", errors="ignore").to_dict("list")
        found = {
            key: (block.shift[np.isfinite(row)].tolist(), row[np.isfinite(row)].tolist())
            for block in contents.blocks
            for key, row in zip(block.ids.tolist(), block.intensity, strict=True)
        }
        self.spectra = [found[key] for key in sorted(found)]


@pytest.fixture
def read(tmp_path):
    def imported(rows, separator=",", **choices):
        data = rows if isinstance(rows, bytes) else text_of(rows, separator).encode()
        (tmp_path / "t.csv").write_bytes(data)
        return Imported([tmp_path / "t.csv"], **choices)

    return imported


def on(axis, *values):
    return [(list(axis), list(each)) for each in values]


def long_rows(names, axes, values):
    return [
        [*n, x, y]
        for n, a, v in zip(names, axes, values, strict=True)
        for x, y in zip(a, v, strict=True)
    ]


READ = {
    "long, with text labels": (
        [
            ["strain", "plate", "shift", "counts"],
            *long_rows([["wt", "01"], ["wt", "02"], ["ko", "01"]], [AXIS] * 3, VALUES[:3]),
        ],
        on(AXIS, A, B, C),
        {"strain": ["wt", "wt", "ko"], "plate": ["01", "02", "01"]},
    ),
    "long, repeats under one label": (
        [
            ["strain", "shift", "counts"],
            *long_rows([["wt"], ["wt"], ["ko"]], [AXIS] * 3, VALUES[:3]),
        ],
        on(AXIS, A, B, C),
        {"strain": ["wt", "wt", "ko"]},
    ),
    "long, an axis for each": (
        [
            ["id", "wavenumber", "y1"],
            *long_rows([["a"], ["b"]], [AXIS[:70], AXIS[70:]], [A[:70], B[70:]]),
        ],
        on(AXIS[:70], A[:70]) + on(AXIS[70:], B[70:]),
        {"id": ["a", "b"]},
    ),
    "long, no heading": (
        long_rows([[1.5, 2], [2.5, 2]], [AXIS[::-1]] * 2, [A, B]),
        on(AXIS[::-1], A, B),
        {"column 1": ["1.5", "2.5"], "column 2": ["2", "2"]},
    ),
    "long, with R's row numbers": (
        [
            ["dose", "shift", "a"],
            *([n + 1, *row] for n, row in enumerate(long_rows([[0], [5]], [AXIS] * 2, [A, B]))),
        ],
        on(AXIS, A, B),
        {"dose": ["0", "5"]},
    ),
    "pairs of different lengths": (
        side_by_side(["x", "wt", "x", "ko"], AXIS[:30], A[:30], AXIS + 3, B),
        on(AXIS[:30], A[:30]) + on(AXIS + 3, B),
        {"name": ["wt", "ko"]},
    ),
    "pairs with no heading": (
        side_by_side(AXIS, A, AXIS + 3, B),
        on(AXIS, A) + on(AXIS + 3, B),
        {},
    ),
    "pairs, named over their axes": (
        side_by_side(
            ["wt", "", "", "ko", ""],
            ["cm-1", "counts", "", "cm-1", "counts"],
            AXIS,
            A,
            (),
            AXIS + 3,
            B,
        ),
        on(AXIS, A) + on(AXIS + 3, B),
        {"name": ["wt", "ko"]},
    ),
    "pairs, values first": (
        side_by_side(["a", "shift", "b", "shift"], A, AXIS, B, AXIS + 3),
        on(AXIS, A) + on(AXIS + 3, B),
        {"name": ["a", "b"]},
    ),
    "columns, a blank line among the labels": (
        side_by_side(
            ["strain", "wt", "ko"], [], ["plate", "1", "1"], [], ["shift", "a", "b"], AXIS, A, B
        ),
        on(AXIS, A, B),
        {"strain": ["wt", "ko"], "plate": ["1", "1"], "name": ["a", "b"]},
    ),
    "columns, classes under a corner of 0": (
        side_by_side([0, 0, 1, 0], AXIS, A, B, C),
        on(AXIS, A, B, C),
        {"name": ["0", "1", "0"]},
    ),
    "columns under times": (
        side_by_side(["time", *range(0, 360, 30)], AXIS, *VALUES),
        on(AXIS, *VALUES),
        {"time": [str(each) for each in range(0, 360, 30)]},
    ),
    "columns, numbered samples": (
        side_by_side(["", *(f"S{n}" for n in range(12))], AXIS, *VALUES),
        on(AXIS, *VALUES),
        {"name": [f"S{n}" for n in range(12)]},
    ),
    "columns, media and light as classes": (
        side_by_side(["shift", "YPD", "SD", "dark", "light"], AXIS, *VALUES[:4]),
        on(AXIS, *VALUES[:4]),
        {"name": ["YPD", "SD", "dark", "light"]},
    ),
    "columns, only means": (
        side_by_side(["shift", "wt mean", "wt SD", "ko mean", "ko SD"], AXIS, A, C, B, C),
        on(AXIS, A, B),
        {"name": ["wt mean", "ko mean"]},
    ),
    "columns, raw and processed for each": (
        side_by_side(["shift", "a raw", "a processed", "b raw", "b processed"], AXIS, C, A, C, B),
        on(AXIS, A, B),
        {"name": ["a processed", "b processed"]},
    ),
    "columns from R": (
        side_by_side(["shift", "a", "b"], tuple(range(1, 141)), AXIS, A, B),
        on(AXIS, A, B),
        {"name": ["a", "b"]},
    ),
    "rows, with a mean, an SD and a dark": (
        [["name", *AXIS], ["a", *A], ["dark", *C], ["b", *B], ["Mean", *C], ["SD", *C]],
        on(AXIS, A, B),
        {"name": ["a", "b"]},
    ),
    "rows, raw and processed for each": (
        [
            ["cell", "kind", *AXIS],
            [1, "raw", *C],
            [1, "processed", *A],
            [2, "raw", *C],
            [2, "processed", *B],
        ],
        on(AXIS, A, B),
        {"cell": ["1", "2"], "kind": ["processed"] * 2},
    ),
    "rows, a class after a falling axis": (
        [[*AXIS[::-1], 0], [*A, 1], [*B, 0]],
        on(AXIS[::-1], A, B),
        {"column 141": ["1", "0"]},
    ),
    "rows, ids that could be shifts": (
        [["id", *AXIS], *([1001 + n, *VALUES[n % 12] + n] for n in range(150))],
        on(AXIS, *(VALUES[n % 12] + n for n in range(150))),
        {"id": [str(1001 + n) for n in range(150)]},
    ),
    "rows, with the heading again": (
        [["strain", *AXIS], ["wt", *A], [], ["strain", *AXIS], ["ko", *B]],
        on(AXIS, A, B),
        {"strain": ["wt", "ko"]},
    ),
}


@pytest.mark.parametrize("name", READ)
def test_a_layout_comes_back_exactly(read, name):
    rows, spectra, labels = READ[name]
    found = read(rows)
    assert (found.problem, found.labels) == ("", labels)
    assert found.spectra == spectra


REFUSED = {
    "which spectrum each belongs to": [
        ["shift", "counts"],
        *sorted(long_rows([[], []], [AXIS] * 2, [A, B])),
    ],
    "could be along line 1": side_by_side(
        ["", *np.arange(100, 700, 12.5)], AXIS[:45], *np.tile(VALUES[:, :45], (4, 1))
    ),
    "decimal comma": [
        f"{x},{y}".replace(".", ",").split(",") for x, y in zip(AXIS, A, strict=True)
    ],
    "nothing says which column": side_by_side(AXIS, AXIS + 3, A, B),
    "in minutes": side_by_side(["Retention time (min)", "Signal"], AXIS, A),
    "list of peaks": side_by_side(np.sort(np.random.default_rng(0).uniform(400, 3000, 40)), A[:40]),
    "could be wavelengths": side_by_side(np.linspace(810, 913, 140), A),
    "where no Raman spectrum ends": side_by_side(np.linspace(0.1, 30, 140), A),
    "only counts its rows": [
        ["", *(f"V{n}" for n in range(140))],
        *([n + 1, *VALUES[n % 12]] for n in range(60)),
    ],
    "begins on line 4 has 1 point": [
        ["strain", "shift", "counts"],
        *(["WT" if at == 2 else "wt", x, y] for at, (x, y) in enumerate(zip(AXIS, A, strict=True))),
    ],
    "broken off in column 2": [["strain", "", *AXIS[1:]], ["wt", *A], ["ko", *B]],
    "a cell more": side_by_side(["shift", "a"], AXIS, A, ("", "", "", 5)),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_what_is_doubtful_or_no_spectrum_is_refused_with_the_cause(read, cause):
    found = read(REFUSED[cause])
    assert cause in found.problem
    assert not found.spectra


def test_the_user_settles_a_doubt_about_the_layout(read):
    rows = REFUSED["could be along line 1"]
    assert read(rows, layout="columns").spectra[1] == on(AXIS[:45], B[:45])[0]
    assert read(rows, layout="rows").labels["column 1"][:2] == ["400.5", "410.5"]


def test_every_cell_that_is_not_used_is_named(read):
    notes = ("", "a band", "noise", *map(str.upper, "abcdefghijklmnopqrstuvwxyz"))
    rows = side_by_side(
        ["Yeast run"],
        ["pixel", "shift", "a", "b", "Mean", "note"],
        tuple(range(140)),
        AXIS,
        A,
        B,
        C,
        notes,
    )
    found = read([*rows[:9], ["refocused"], *rows[9:], ["Exported on Monday"]])
    assert found.spectra == on(AXIS, A, B)
    for part in (
        '1 "Yeast run"',
        '1 "pixel"',
        '5 "Mean"',
        '6 "note"',
        '10 "refocused"',
        '144 "Exported',
    ):
        assert part in found.said
    assert len(read(rows, keep_all=True).spectra) == 3


def test_a_correction_holds_for_all_files_of_that_shape(tmp_path):
    for name, values in (("a", (A, B)), ("b", (B + 1, C))):
        (tmp_path / f"{name}.csv").write_text(
            text_of(side_by_side(["shift", "s", "t"], AXIS, *values))
        )
    (tmp_path / "c.csv").write_text(text_of(side_by_side(AXIS, *VALUES[4:7])))
    found = Imported(
        [tmp_path], corrections={(3, (0, 1, 2)): Corrections(columns={2: Role.SKIPPED})}
    )
    assert found.spectra == on(AXIS, A, B + 1, *VALUES[4:7])
    assert 'a.csv, b.csv: skipped column 3 "t" (you skipped it).' in found.said


def test_another_column_can_be_made_the_axis(read):
    nm = np.linspace(810, 913, 140)
    chosen = {(3, (0, 1, 2)): Corrections(columns={0: Role.AXIS})}
    rows = side_by_side(["Wavelength", "Shift", "a"], nm, AXIS, A)
    assert read(rows, laser_nm=785, corrections=chosen).spectra == on(1e7 / 785 - 1e7 / nm, A)


def test_a_map_keeps_its_coordinates_as_numbers(read):
    origin = read([["x", "y", *AXIS], ["-1,5", 2, *A], ["0,5", 2, *B]], ";").contents.origin
    assert origin[["x_um", "y_um"]].astype(float).to_numpy().tolist() == [[-1.5, 2], [0.5, 2]]


def test_declared_units_are_believed(read):
    nm = 1e7 / (1e7 / 785 - AXIS)
    for heading, axis in (
        ("Energy (eV)", 1239.841984 / nm),
        ("", nm),
        ("Shift (meV)", AXIS / 8.065544),
    ):
        ((shift, _),) = read(side_by_side([heading, "a"], axis, A), laser_nm=785).spectra
        assert shift == pytest.approx(AXIS, abs=0.01)
    assert "far outside" in read(side_by_side(["nm", "a"], nm, A), laser_nm=532).problem
    assert "declared as absorbance" in read(side_by_side(["shift", "Absorbance"], AXIS, A)).said


@pytest.mark.parametrize("in_rows", [True, False])
def test_an_axis_in_a_file_of_its_own_serves_the_tables_beside_it(tmp_path, in_rows):
    (tmp_path / "axis.txt").write_text("Raman shift\n" + "\n".join(map(str, AXIS)))
    (tmp_path / "values.csv").write_text(text_of(VALUES if in_rows else VALUES.T))
    assert "file of its own" in Imported([tmp_path / "values.csv"]).problem
    found = Imported([tmp_path])
    assert (found.problem, found.spectra) == ("", on(AXIS, *VALUES))
    assert "its axis is from axis.txt" in found.said
    (tmp_path / "other.txt").write_text(",".join(map(str, AXIS + 1)))
    assert "could be any of axis.txt, other.txt" in Imported([tmp_path]).problem


def test_an_archive_is_read_as_a_folder(tmp_path):
    with zipfile.ZipFile(tmp_path / "day.zip", "w") as archive:
        archive.writestr("a/axis.txt", "\n".join(map(str, AXIS)))
        archive.writestr("a/values.csv", text_of([A, B]))
        archive.writestr("c.csv", text_of(side_by_side(AXIS, C)))
        archive.writestr("c.json", '{"Laser wavelength": 785}')
    found = Imported([tmp_path])
    assert (found.problem, found.spectra) == ("", on(AXIS, C, A, B))
    assert found.contents.origin["laser_nm"].tolist() == ["785", "", ""]
    assert open_source(tmp_path / "day.zip" / "a" / "values.csv").text == text_of([A, B])


def test_no_file_ends_an_import(tmp_path, monkeypatch):
    (tmp_path / "good.csv").write_text(text_of(side_by_side(AXIS, A)))
    (tmp_path / "frames.json").write_text('{"frame": "' + "x" * 200_000 + '"}')
    (tmp_path / "odd.spc").write_bytes(b"\0\x4b" + bytes(600))
    broken = replace(readers.READERS[0], recognises=lambda s: s.path.suffix == ".spc", read=int)
    monkeypatch.setattr(readers, "READERS", (broken, *readers.READERS))
    found = Imported([tmp_path])
    assert found.spectra == on(AXIS, A)
    assert "could not be read (TypeError" in found.problem


def test_sheets_give_a_label_and_one_without_spectra_is_named(tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "Notes"
    book.active.append(["Grown at 30 degrees"])
    for name, rows in (("wt", side_by_side(["shift", "a"], AXIS, A)), ("ko", [[*AXIS], [*B]])):
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "t.xlsx")
    found = Imported([tmp_path])
    assert (found.spectra, found.labels) == (on(AXIS, A, B), {"sheet": ["wt", "ko"]})
    assert 'skipped the sheet "Notes"' in found.said


@pytest.mark.parametrize(
    ("encoding", "word"), [("cp1251", "дикий"), ("gb18030", "野生型"), ("cp932", "野生株")]
)
def test_an_old_code_page_is_named_and_can_be_chosen(read, encoding, word):
    data = text_of([["strain", *AXIS], [word, *A]]).encode(encoding)
    assert "read in the encoding" in read(data).said
    assert read(data, encoding=encoding).labels == {"strain": [word]}
    as_utf_8 = read(text_of([["strain", *AXIS], [word, *A]]).encode(), encoding=encoding)
    assert (as_utf_8.labels, "encoding" in as_utf_8.said) == ({"strain": [word]}, False)


def written(layout, axes, values, labels, heading):
    """The rows of a study in one layout."""
    names, described = list(labels), list(zip(*labels.values(), strict=True)) or [()] * len(values)
    if layout == "rows":
        return [
            [*names, *axes[0]],
            *([*own, *row] for own, row in zip(described, values, strict=True)),
        ]
    if layout.startswith("long"):
        rows = long_rows([[f"n{at}", *own] for at, own in enumerate(described)], axes, values)
        if layout == "long by shift":
            rows.sort(key=lambda row: row[-2])
        return [["id", *names, heading or "x", "Intensity"], *rows]
    if layout == "columns":
        above = [[name, *own] for name, own in labels.items()]
        return side_by_side(
            *above, *([[heading, *["counts"] * len(values)]] if heading else []), axes[0], *values
        )
    above = [[cell for value in own for cell in (name, value)] for name, own in labels.items()]
    columns = [each for pair in zip(axes, values, strict=True) for each in pair]
    return side_by_side(*above, *([[heading, "counts"] * len(values)] if heading else []), *columns)


@settings(max_examples=80)
@given(
    layout=st.sampled_from(["rows", "columns", "pairs", "long", "long by shift"]),
    style=st.sampled_from([",.", ";.", ";,", "\t.", "\t,", "|.", " ."]),
    size=st.tuples(st.sampled_from([1, 2, 3, 9, 60]), st.sampled_from([12, 50, 300])),
    seed=st.integers(0, 10_000),
)
@example("columns", "\t.", (20_000, 12), 1)
@example("pairs", ";,", (10_000, 12), 1)
@example("rows", ",.", (2, 20_000), 1)
def test_a_random_study_comes_back_exactly_or_is_refused(
    tmp_path_factory, layout, style, size, seed
):
    rng, (count, points) = np.random.default_rng(seed), size
    low = rng.choice([-50, 150, 400, 1000])
    axis = np.linspace(low, low + rng.choice([700, 1400, 3000]), points)[:: rng.choice([1, -1])]
    axis = axis.round(rng.choice([0, 2, 4]) if points < 1000 else 4)
    own_axes = layout in ("pairs", "long")
    axes = [(axis + own_axes * rng.integers(5)).round(4) for _ in range(count)]
    values = (cells(count, rng, shift=axis) * rng.choice([0.01, 1, 30])).round(
        rng.choice([0, 1, 5])
    )
    kinds = {"strain": ["wt", "ko", "Δx"], "dose": ["0", "5", "10"], "plate": ["01", "02"]}
    chosen = [name for name in kinds if rng.random() < 0.5 and count > 1]
    labels = {name: rng.choice(kinds[name], count).tolist() for name in chosen}
    rows = written(layout, axes, values, labels, rng.choice(["Wavenumber", "shift", ""]))
    separator, mark = style
    rows = [
        [c if isinstance(c, str) else f"{c:.10g}".replace(".", mark) for c in row] for row in rows
    ]
    path = tmp_path_factory.mktemp("study") / "t.txt"
    path.write_text(rng.choice(["", "My study\n\n"]) + text_of(rows, separator), "utf-8")
    found = Imported([path])
    if found.problem:
        assert count < 100
        assert any(cause in found.problem for cause in ("thousands separator", "decimal comma"))
        return
    expected = [sorted(zip(x, y, strict=True)) for x, y in zip(axes, values, strict=True)]
    assert [sorted(zip(*each, strict=True)) for each in found.spectra] == expected
    assert {name: own for name, own in found.labels.items() if name != "id"} == labels


@pytest.mark.parametrize("layout", ["rows", "columns", "long"])
def test_a_large_map_is_read_in_pieces_with_progress(tmp_path, layout):
    axis = np.linspace(400, 1800, 500).round(4)
    values = cells(500 if layout == "long" else 1200, np.random.default_rng(0), shift=axis).round(6)
    path = tmp_path / "map.txt"
    path.write_text(text_of(written(layout, [axis] * len(values), values, {}, "shift"), "\t"))
    shares = []
    (file,) = scan([path], Progress(lambda share, text: shares.append(share)))
    assert np.array_equal(file.readings[0].intensity, values)
    assert len(set(shares)) > 2


def test_the_command_takes_the_layout_and_the_encoding_of_spectra_and_labels(run, tmp_path):
    (tmp_path / "t.csv").write_text(text_of(REFUSED["could be along line 1"]))
    (tmp_path / "labels.csv").write_bytes("file,strain\nt.csv,дикий\n".encode("cp1251"))
    asked = tmp_path / "t.csv", "--table", tmp_path / "labels.csv"
    assert "--layout" in run("import", tmp_path / "a.h5", *asked)[2]
    assert "encoding cp1252" in run("import", tmp_path / "b.h5", *asked, "--layout", "columns")[2]
    run("import", tmp_path / "c.h5", *asked, "--layout", "columns", "--encoding", "Windows-1251")
    assert read_project(tmp_path / "c.h5").labels["strain"].tolist() == ["дикий"] * 48
    assert "is no encoding" in run("import", tmp_path / "d.h5", *asked, "--encoding", "x")[2]
