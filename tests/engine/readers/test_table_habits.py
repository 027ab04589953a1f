"""Tables as people and their programs save them: read right, or refused with the cause."""

import numpy as np
import openpyxl
import pandas as pd
import pytest

from ramanplate.engine.imports.options import Options
from ramanplate.engine.imports.plan import plan
from ramanplate.engine.imports.scan import scan
from ramanplate.engine.progress import Progress
from ramanplate.engine.project.contents import Contents
from ramanplate.engine.project.store import read_project
from support.spectra import cells

RNG = np.random.default_rng(0)
X = 400.5 + 10 * np.arange(140)
V = cells(150, RNG, shift=X).round(1)
A, B, C = V[:3]
MEAN, SD = V[:3].mean(axis=0).round(1), V[:3].std(axis=0).round(1)
ONES, NEAR_0, BELOW_0, FROM_100 = 400.0 + np.arange(140), X - 398, X - 500, X - 300
NM = (1e7 / (1e7 / 785 - X)).round(4)
COUNTS = RNG.poisson(3, (2, 140))
BANDS = RNG.poisson((V[:2] - V[:2].min()) / np.ptp(V[:2]) * 85)
WHOLE = 400 + 10 * np.arange(140)
NUMBERS = list(range(140))


def lines(*rows, sep=","):
    """A text is a line as it stands, and anything else is the cells of one."""
    return "".join((r if isinstance(r, str) else sep.join(map(str, r))) + "\n" for r in rows)


def down(heading, *columns, sep=",", fill=""):
    longest = max(map(len, columns))
    rows = zip(*([*each, *[fill] * (longest - len(each))] for each in columns), strict=True)
    return lines(*([heading] if heading else []), *rows, sep=sep)


def long(heading, *spectra, order=None):
    """Each spectrum is its labels, its axis and its values."""
    rows = [[*own, x, y] for own, xs, ys in spectra for x, y in zip(xs, ys, strict=True)]
    return lines(heading, *(sorted(rows, key=order) if order else rows))


def on(axis, *values):
    return [sorted(zip(axis, each, strict=True)) for each in values]


def named(*names, label="name"):
    return {label: [str(each) for each in names]}


def headed(names, axis=X):
    return lines(["id", *names], ["a", *A], ["b", *B]), on(axis, A, B), named(*"ab", label="id")


def beside(names, *values, keep):
    """Columns under these names, of which those at the places `keep` are samples."""
    kept = [names.split(",")[at] for at in keep]
    labels = named(*kept) if kept[1:] else {}
    return down(f"shift,{names}", X, *values), on(X, *(values[at] for at in keep)), labels


def as_text(axis, values):
    return zip(*sorted(zip(axis, values, strict=True), key=lambda p: str(p[0])), strict=True)


def fixed(*columns):
    rows = (row.split(",") for row in down("", *columns).splitlines())
    return lines(*("".join(f"{cell:>10}" for cell in row) for row in rows))


WIDE = pd.DataFrame(V[:3], columns=X, index=pd.Index([*"abc"], name="id"))
TIDY = WIDE.reset_index().melt("id", var_name="shift")
ABC, IDS, AB = on(X, A, B, C), named(*"abc", label="id"), named("a", "b")
RAGGED = [(X, A), (X[90:], B[90:]), (X[100:130], C[100:130])]
ON_RAGGED = [each for x, y in RAGGED for each in on(x, y)]
PAIR, TIMES = on(X, A) + on(X + 3, B), range(10, 1501, 10)
STRAINS = named("wt", "ko", label="strain")

READ = {
    # Spaces between cells.
    **{
        f"spaces under {heading}": (down(heading, X, A, sep=" "), on(X, A), {})
        for heading in (
            "Raman shift (cm-1) Intensity",
            "Raman Shift Intensity (a.u.)",
            "# Wavenumber Intensity",
            "# shift,intensity",
            "The shift of my own sample",
            "Measured for 10 s",
        )
    },
    "spaces, a unit": (down("Raman shift (cm-1) a b", X, A, B, sep=" "), on(X, A, B), AB),
    "spaces, a comment": (down("# shift a b", X, A, B, sep=" "), on(X, A, B), AB),
    "spaces, names set apart": (
        down("shift   wild type   ko", X, A, B, sep=" "),
        on(X, A, B),
        named("wild type", "ko"),
    ),
    "spaces, rows": (lines(["Raman shift", *X], ["a", *A], ["b", *B], sep=" "), on(X, A, B), AB),
    "spaces, rows from NumPy": (lines(["#", *X], A, B, sep=" "), on(X, A, B), {}),
    "commas, rows from NumPy": ("# " + lines(X, A, B), on(X, A, B), {}),
    "spaces and decimal commas": (
        down("", X, A / 10, sep=" ").replace(".", ","),
        on(X, A / 10),
        {},
    ),
    "fixed widths, the last pair short": (
        fixed(X, A, X[:30] + 3, B[:30]),
        on(X, A) + on(X[:30] + 3, B[:30]),
        {},
    ),
    # What is the axis.
    "names like an axis's": (
        down("x,depth 5cm,night shift", X, A, B),
        on(X, A, B),
        named("depth 5cm", "night shift"),
    ),
    "names that start as an axis's": (
        down(",shift 1,shift 2", X, A, B),
        on(X, A, B),
        named("shift 1", "shift 2"),
    ),
    "steps of 1 under temperatures": (
        down(["Raman shift", *range(100, 400, 25)], ONES, *V[:12]),
        on(ONES, *V[:12]),
        named(*range(100, 400, 25)),
    ),
    "steps of 1 under many": (
        down(["Wavenumber", *range(100, 700, 10)], ONES, *V[:60]),
        on(ONES, *V[:60]),
        named(*range(100, 700, 10)),
    ),
    "steps of 1 along": (
        lines(["Wavenumber", *ONES], *([100 + 25 * n, *V[n]] for n in range(12))),
        on(ONES, *V[:12]),
        named(*range(100, 400, 25)),
    ),
    **{
        f"samples such as {names[0]}": (
            down(["", *names], X, *V[: len(names)]),
            on(X, *V[: len(names)]),
            named(*names),
        )
        for names in (
            [f"Raman_{n + 1}" for n in range(12)],
            [f"Raman {n + 1}" for n in range(150)],
            [f"{n} nM" for n in range(10, 130, 10)],
            [f"{n} nm" for n in range(100, 220, 10)],
        )
    },
    "ids under the axis's name": (
        lines(["Wavenumber", *X], *([1001 + n, *v] for n, v in enumerate(V))),
        on(X, *V),
        named(*range(1001, 1151)),
    ),
    "times down the side": (
        lines(["time", *X], *([t, *v] for t, v in zip(TIMES, V, strict=True))),
        on(X, *V),
        named(*TIMES, label="time"),
    ),
    "a corner that names its row": (
        down("Temperature (°C),20,30", X, A, B),
        on(X, A, B),
        named(20, 30, label="Temperature (°C)"),
    ),
    "a corner of 0, columns": (
        down("0,1,0,1", NEAR_0, A, B, C),
        on(NEAR_0, A, B, C),
        named(1, 0, 1),
    ),
    "a corner of 0 in step, columns": (
        down("0,1,2,1", WHOLE - 390, A, B, C),
        on(WHOLE - 390, A, B, C),
        named(1, 2, 1),
    ),
    **{
        f"a corner of 0 before {axis[0]}": (
            lines([0, *axis], [1, *A], [2, *B]),
            on(axis, A, B),
            named(1, 2, label="column 1"),
        )
        for axis in (NEAR_0, WHOLE - 390, WHOLE - 400, WHOLE - 420)
    },
    "an axis from 0, columns": (down("", WHOLE - 400, A, B), on(WHOLE - 400, A, B), {}),
    "an axis from 0, rows": (lines(WHOLE - 400, A, B), on(WHOLE - 400, A, B), {}),
    "a count of rows and columns": (down("140,2", X, A), on(X, A), {}),
    "sorted as text": (down("shift,counts", *as_text(X, A)), on(X, A), {}),
    "sorted as text from 100": (down("", *as_text(FROM_100, A)), on(FROM_100, A), {}),
    "two sorted as text": (
        long("shift,a", ([], *as_text(X, A)), ([], *as_text(X, B))),
        on(X, A, B),
        {},
    ),
    "janitor, one below 0": headed([f"x{abs(x)}".replace(".", "_") for x in X - 404], X - 404),
    "janitor": headed([f"x{x}".replace(".", "_") for x in X]),
    "janitor, below 0": headed([f"x{abs(x)}".replace(".", "_") for x in BELOW_0], BELOW_0),
    "R, below 0": headed([f"X{x}".replace("-", ".") for x in BELOW_0], BELOW_0),
    "a unit before": headed([f"cm-1_{x}" for x in X]),
    "a unit before, below 0": headed([f"wn_{x}" for x in BELOW_0], BELOW_0),
    "a hyphen before": headed([f"wn-{x}" for x in X]),
    "a unit after, from R": headed([f"X{x}.cm.1" for x in X]),
    "low counts": (down("", WHOLE, *COUNTS), on(WHOLE, *COUNTS), {}),
    "low counts with bands": (down("", WHOLE, *BANDS), on(WHOLE, *BANDS), {}),
    # Several axes.
    "a second axis, another corner": (
        lines(["strain", *X], ["wt", *A], ["day 2", *X + 3], ["ko", *B]),
        PAIR,
        STRAINS,
    ),
    "pairs of rows": (lines(X, A, X + 3, B), PAIR, {}),
    "pairs of rows, named": (
        lines(["a x", *X], ["a", *A], ["b x", *X + 3], ["b", *B]),
        PAIR,
        named("a", "b", label="column 1"),
    ),
    "pairs of rows, named at the axis": (
        lines(["a", *X], ["", *A], ["b", *X + 3], ["", *B]),
        PAIR,
        AB,
    ),
    "pixels and wavelengths above": (
        lines(["Pixel", *NUMBERS], ["Wavelength", *NM], ["Raman shift", *X], ["a", *A], ["b", *B]),
        on(X, A, B),
        AB,
    ),
    "pairs padded with zeros": (
        down("", X[:12], A[:12], X + 3, B, X[:99], C[:99], fill=0),
        on(X[:12], A[:12]) + on(X + 3, B) + on(X[:99], C[:99]),
        {},
    ),
    **{
        f"pairs under {heading!r}": (down(heading, X, A, X + 3, B), PAIR, named(10, 20))
        for heading in ("10,,20,", ",10,,20", "10,10,20,20", "10,,20,\nx,y,x,y")
    },
    "titles over blocks of columns": (
        down("a\nshift,counts", X, A) + down("\nb\nshift,counts", X + 3, B),
        PAIR,
        AB,
    ),
    "titles over bare blocks": (
        down("# a", X, A, sep=" ") + down("# b", X + 3, B, sep=" "),
        PAIR,
        AB,
    ),
    "headings over blocks": (
        down("shift,a,b", X, A, B) + down("shift,c,d", X, *V[2:4]),
        on(X, *V[:4]),
        named(*"abcd"),
    ),
    "titles over blocks of rows": (
        lines("a", ["strain", *X], ["wt", *A], "", "b", ["strain", *X + 3], ["ko", *B]),
        PAIR,
        STRAINS | AB,
    ),
    # A heading that is one cell short.
    "a last class in words": (
        lines(X, [*A, "wt"], [*B, "ko"]),
        on(X, A, B),
        named("wt", "ko", label="column 141"),
    ),
    "a last class in numbers": (
        lines(X, [*A, 1], [*B, 2]),
        on(X, A, B),
        named(1, 2, label="column 141"),
    ),
    "R's row numbers": (lines(X, [7, *A], [3, *B]), on(X, A, B), named(7, 3, label="column 1")),
    # Long tables.
    **{
        f"long and ragged, {how}": (
            long("id,shift,a", *(([n], *each) for n, each in enumerate(RAGGED)), order=order),
            ON_RAGGED,
            named(0, 1, 2, label="id"),
        )
        for how, order in (("by id", None), ("by shift", lambda row: row[1]))
    },
    "long and ragged, no id": (long("shift,a", *(([], *each) for each in RAGGED)), ON_RAGGED, {}),
    "long, each axis after the last": (
        long("run,x,a", ([1], X[:70], A[:70]), ([2], X[70:], B[70:])),
        on(X[:70], A[:70]) + on(X[70:], B[70:]),
        named(1, 2, label="run"),
    ),
    "long, own axes sorted together": (
        long("id,shift,a", ([1], X, A), ([2], X + 3, B), order=lambda row: row[1]),
        PAIR,
        named(1, 2, label="id"),
    ),
    "long, values called response": (
        long("dose,shift,response", ([1], X, A), ([2], X + 3, B)),
        PAIR,
        named(1, 2, label="dose"),
    ),
    **{
        f"long, a label called {name}": (
            long(f"{name},shift,counts", ([1], X, A), ([2], X + 3, B)),
            PAIR,
            named(1, 2, label=name),
        )
        for name in ("response", "country", "count_time")
    },
    **{
        f"long, many labels and {axis}": (
            long([*"abcdefghi", axis, "v"], (range(9), X, A), (range(1, 10), X + 3, B)),
            PAIR,
            {name: [str(n), str(n + 1)] for n, name in enumerate("abcdefghi")},
        )
        for axis in ("shift", "k")
    },
    **{
        f"long, only the first row says {one}": (
            down("id,shift,counts", [one, *[""] * 139, two], [*X, *X + 3], [*A, *B]),
            PAIR,
            named(one, two, label="id"),
        )
        for one, two in ("ab", (17, 18))
    },
    "long, with a mean and an SD": (
        long(
            "id,shift,counts",
            (["a"], X, A),
            (["b"], X, B),
            (["c"], X, C),
            (["mean"], X, MEAN),
            (["sd"], X, SD),
        ),
        ABC,
        IDS,
    ),
    # As pandas writes them.
    "melt": (WIDE.reset_index().melt("id").to_csv(index=False), ABC, IDS),
    "melt, with the index": (WIDE.reset_index().melt("id").to_csv(), ABC, IDS),
    "melt, sorted": (TIDY.sort_values(["id", "shift"]).to_csv(), ABC, IDS),
    "melt, numeric ids": (
        pd.DataFrame(V, columns=X).reset_index(names="n").melt("n").to_csv(),
        on(X, *V),
        named(*range(150), label="n"),
    ),
    "pivot to rows": (TIDY.pivot(index="id", columns="shift").to_csv(), ABC, IDS),
    "pivot to columns": (TIDY.pivot(index="shift", columns="id").to_csv(), ABC, IDS),
    "an index before two columns": (pd.DataFrame({"k": X, "v": A}).to_csv(), on(X, A), {}),
    **{
        f"numbered headings, {count} columns, index {index}": (
            pd.DataFrame(np.c_[NEAR_0, V[:count].T]).to_csv(index=index),
            on(NEAR_0, *V[:count]),
            named(*range(1, count + 1)) if count > 1 else {},
        )
        for count in (1, 3, 60)
        for index in (True, False)
    },
    "numbered headings over the axis": (
        pd.DataFrame([X, A, B]).to_csv(index=False),
        on(X, A, B),
        {},
    ),
    # Samples and their companions.
    **{
        f"a scatter called {name}": beside(f"a,b,{name}", A, B, SD, keep=[0, 1])
        for name in ("s.d.", "S.E.M.", "var", "SD", "std", "error", "Std. Dev.", "a_err", "rowSds")
    },
    **{
        f"a mean called {name}": beside(f"a,b,{name}", A, B, MEAN, keep=[0, 1])
        for name in ("rowMeans", "Mean of 3", "Average (n=3)", "MeanSpectrum", "wt mean")
    },
    "a true total": beside("a,b,total", A, B, A + B, keep=[0, 1]),
    **{
        f"a sample called {name}": beside(f"a,b,{name}", A, B, C, keep=[0, 1, 2])
        for name in ("avg3", "error", "total", "baseline", "Std 1", "corrected", "error prone")
    },
    "kinds of milk": beside("raw milk,processed milk,UHT milk", A, B, C, keep=[0, 1, 2]),
    "raw and processed foods": beside("raw milk,processed cheese", A, B, keep=[0, 1]),
    "numbered intensities": beside("Intensity,Intensity (2)", A, B, keep=[0, 1]),
    "corrected beside intensity": beside("Intensity,Corrected Intensity", A, B, keep=[1]),
    "raw less dark": beside("Raw,Dark,Raw-Dark", A, B, C, keep=[2]),
    "camel case": beside("RawIntensity,DarkSpectrum,CorrectedIntensity", A, B, C, keep=[2]),
    "a dead well": beside("A1,A2", A, 0 * B, keep=[0, 1]),
    **{
        f"a constant dose of {dose}": (
            down("shift,a,dose", X, A, [dose] * 140),
            on(X, A),
            named(dose, label="dose"),
        )
        for dose in (0, 5)
    },
}

REFUSED = [
    ("which words head which", down("Raman shift wild type ko 1", X, A, B, sep=" ")),
    ("spaces do not show which", fixed(X[:30], A[:30], X + 3, B)),
    ("no column rises", down("night shift,shift 2", A, B)),
    ("could be along", down(["", *range(100, 700, 10)], ONES, *V[:60])),
    ("could be a label", lines(WHOLE, [*A.round(), 2000], [*B.round(), 2001])),
    *(
        ("decimal comma", down(title, x, y).replace(".", ","))
        for title in ("My sample", "My sample\n", "")
        for x, y in ((X, A), (WHOLE, A), ((WHOLE * 1.0013).round(2), A.astype(int)))
    ),
    *(
        ("is wavelength in nm", down(f"{name},a", X, A))
        for name in ("WL_nm", "Nanometers", "Wavelength (nm) 785", "λ")
    ),
    ("is wavelength in nm", down("Wavelength (nm) Intensity (a.u.)", X, A, sep=" ")),
    ("in degrees", down("2Theta (°),a", X, A)),
    ("of temperature", down("Temperature (°C),a", X, A)),
    ("in seconds", down("Time (s) Signal", X, A, sep=" ")),
]


def imported(folder, files):
    """The problems, the spectra as sorted points, and the labels."""
    for name, text in files.items():
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    planned = plan(scan([folder], Progress()), Options(), Contents())
    contents = planned.edit().apply(Contents()) if planned.spectra else Contents()
    found = {
        key: on(block.shift[np.isfinite(row)], row[np.isfinite(row)])[0]
        for block in contents.blocks
        for key, row in zip(block.ids.tolist(), block.intensity, strict=True)
    }
    labels = contents.labels.drop(columns="file", errors="ignore").to_dict("list")
    problem = " ".join(file.problem for file in planned.files).strip()
    return problem, [found[key] for key in sorted(found)], labels


@pytest.mark.parametrize("name", READ)
def test_a_habit_is_read_right(tmp_path, name):
    text, spectra, labels = READ[name]
    problem, found, found_labels = imported(tmp_path, {"t.txt": text})
    assert (problem, len(found), found_labels) == ("", len(spectra), labels)
    assert found == spectra


@pytest.mark.parametrize(("cause", "text"), REFUSED, ids=[cause for cause, _ in REFUSED])
def test_a_doubt_is_refused_with_its_cause(tmp_path, cause, text):
    problem, found, _ = imported(tmp_path, {"t.txt": text})
    assert (cause in problem, len(found)) == (True, 0), problem


@pytest.mark.parametrize("encoding", ["utf_32_le", "utf_32_be"])
def test_utf_32_is_known_by_its_mark(tmp_path, encoding):
    data = down("\ufeffshift,a,b", X, A, B).encode(encoding)
    assert imported(tmp_path, {"t.csv": data}) == ("", on(X, A, B), AB)


def test_a_shift_in_electronvolts_is_no_photon_energy(tmp_path):
    _, (points,), _ = imported(tmp_path, {"t.csv": down("Raman shift (eV),a", X / 8065.544, A)})
    assert [x for x, _ in points] == pytest.approx(X, abs=0.01)


@pytest.mark.parametrize("axis", [X, NEAR_0], ids=["from 400", "from 2"])
@pytest.mark.parametrize("index", [True, False])
@pytest.mark.parametrize("values", [V[:3], V[:3].T, V[:12].T], ids=["rows", "columns", "many"])
def test_an_axis_file_from_pandas_serves_a_table_from_pandas(tmp_path, axis, index, values):
    files = {"axis.csv": pd.Series(axis), "values.csv": pd.DataFrame(values)}
    texts = {name: each.to_csv(index=index) for name, each in files.items()}
    assert imported(tmp_path, texts)[:2] == ("", on(axis, *V[: min(values.shape)]))


@pytest.mark.parametrize("heading", ["Time (min)", "generation"])
def test_a_growth_curve_beside_the_spectra_is_skipped(tmp_path, heading):
    book = openpyxl.Workbook()
    growth = [[heading, "OD"], *([n, 0.1 * 1.2**n] for n in range(20))]
    for name, rows in (("growth", growth), ("raman", [["shift", "a"], *zip(X, A, strict=True)])):
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "t.xlsx")
    assert imported(tmp_path, {}) == ("", on(X, A), {})


@pytest.mark.parametrize("sep", [" ", "\t"])
@pytest.mark.parametrize("quote", ['"', ""])
def test_labels_from_r_are_joined(run, tmp_path, sep, quote):
    rows = [["id", "strain"], [1, "b", "ko"], [2, "a", "wt"]]
    (tmp_path / "l.txt").write_text(
        lines(*([f"{quote}{c}{quote}" for c in r] for r in rows), sep=sep)
    )
    (tmp_path / "t.csv").write_text(headed(X)[0])
    run(
        "import",
        tmp_path / "p.h5",
        tmp_path / "t.csv",
        "--table",
        tmp_path / "l.txt",
        "--join",
        "id",
    )
    assert read_project(tmp_path / "p.h5").labels["strain"].tolist() == ["wt", "ko"]
