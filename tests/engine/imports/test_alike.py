"""A file that keeps the layout of the one before it is read just as it would be alone."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ramanplate.engine.base import written
from ramanplate.engine.imports import scan as scanning
from ramanplate.engine.imports.scan import scan
from ramanplate.engine.progress import Progress

SHIFTS = np.linspace(400, 1800, 60).round(1)
HEADINGS = ["", "Wavenumber,Intensity\n", "#Wave,#Intensity\n", "Cells\n\nshift,wt\n", "nm,nm\n"]
ODD_CELLS = ["", "nan", "1,5", "1.234", "1e3", "-0", "1e999", "1-2", "7 7", "7\n7", '"7"', "2"]


def lines_of(shifts, values, before=""):
    """`before` comes before each shift, with the line's number in place of {}."""
    pairs = enumerate(zip(shifts, values, strict=True))
    return [f"{before.format(at)}{shift},{value}\n" for at, (shift, value) in pairs]


def told(file):
    readings = [
        {name: np.asarray(value).astype(str).tolist() for name, value in vars(each).items()}
        for each in file.readings
    ]
    return vars(file) | {"readings": readings, "axis": str(file.axis), "plate_map": None}


@settings(max_examples=400, deadline=None)
@given(
    heading=st.sampled_from(HEADINGS),
    separator=st.sampled_from(",\t ;"),
    mark=st.sampled_from("..,"),
    before=st.sampled_from(["", "", "{},", "7,", "1{}.5,"]),
    ending=st.sampled_from(["\n", "\r\n"]),
    shifts=st.sampled_from([SHIFTS, SHIFTS[::-1], np.arange(60), np.arange(400, 460)]),
    change=st.sampled_from(
        [
            "none",
            "cell",
            "shift",
            "rising",
            "flat",
            "steps",
            "whole",
            "thousands",
            "heading",
            "cut",
            "total",
        ]
    ),
    cell=st.sampled_from(ODD_CELLS),
    at=st.sampled_from([0, 1, 30, 59]),
)
def test_together_as_alone(
    tmp_path_factory, heading, separator, mark, before, ending, shifts, change, cell, at
):
    folder, rng = tmp_path_factory.mktemp("alike"), np.random.default_rng(at)
    first, values = rng.normal(900, 50, (2, 60)).round(1)
    values = {
        "rising": np.sort(values),
        "flat": 0 * values,
        "steps": np.arange(60) // 3,
        "whole": values.astype(int),
        "thousands": [f"{each / 1000:.3f}" for each in values + 1000],
    }.get(change, values)
    lines = lines_of(shifts, values, before)
    if change in ("cell", "shift"):
        cells = f"{shifts[at]},{cell}\n" if change == "cell" else f"{cell},{values[at]}\n"
        lines[at] = before.format(at) + cells
    lines = {"cut": lines[:-1], "total": [*lines, "5,5\n"]}.get(change, lines)
    texts = (
        [heading, *lines_of(shifts, first, before)],
        ["s,ms\n" if change == "heading" else heading, *lines],
    )
    for name, parts in zip("ab", texts, strict=True):
        text = "".join(parts).translate(str.maketrans(",.", separator + mark))
        (folder / f"{name}.csv").write_text(text, newline=ending)
    (alone,) = scan([folder / "b.csv"], Progress())
    assert told(scan([folder], Progress())[1]) == told(alone)


VENDORS = {
    "ENLIGHTEN": (
        "ENLIGHTEN Version,4.1.6\nLabel,a\nLaser Wavelength,785.04\nNote,\nTimestamp,2024-12-10\n"
        "\nWavenumber,Processed\n"
    ),
    "Horiba": "#Acq. time (s)=,10\n#AxisUnit[1]=1/cm\n#Title=,µ\n#Remark=,a\n#Date=,10.12.2024\n",
    "Andor": "Grating Groove Density (l/mm): 600\nExposure Time (secs): 1\nUser: a\nNote: b\n\n\n",
}
SETTINGS = ["", "b", "532", "nm", "1,2", '"a', "é", "1.2.2025", " 5 ", "#Wave", "a=b", "\r", "\0"]
SETTINGS += ["wavelength", "0,5", " wavelength"]


@settings(max_examples=200, deadline=None)
@given(
    heading=st.sampled_from(list(VENDORS.values())),
    separator=st.sampled_from(",\t; "),
    ending=st.sampled_from(["\n", "\r\n"]),
    changes=st.dictionaries(st.integers(0, 6), st.sampled_from(SETTINGS), min_size=1, max_size=2),
    keeps_names=st.booleans(),
)
def test_other_settings_together_as_alone(
    tmp_path_factory, heading, separator, ending, changes, keeps_names
):
    folder, lines = tmp_path_factory.mktemp("alike"), heading.splitlines()
    for at, value in changes.items():
        name = re.match(".*[,=:]|", lines[at % len(lines)])[0] * keeps_names
        lines[at % len(lines)] = name + value
    for name, top in zip("ab", (heading, "\n".join([*lines, ""])), strict=True):
        write_long(folder / f"{name}.csv", top, separator, ending)
    (alone,) = scan([folder / "b.csv"], Progress())
    assert told(scan([folder], Progress())[1]) == told(alone)


def write_long(path, heading, separator=",", ending="\n"):
    values = np.random.default_rng(list(path.name.encode())).normal(900, 50, 250).round(1)
    text = "".join([heading, *lines_of(np.linspace(400, 1800, 250).round(1), values)])
    path.write_text(text.replace(",", separator), "utf-8", newline=ending)
    return values


@pytest.fixture
def read_in_full(monkeypatch):
    """The names of the files that go to the readers."""
    names, usual = [], scanning.read_file

    def read_file(source, axes):
        names.append(source.path.name)
        return usual(source, axes)

    monkeypatch.setattr(scanning, "read_file", read_file)
    return names


def test_a_first_point_of_whole_numbers_beside_its_pixel_is_no_heading(tmp_path):
    values = [0, *np.random.default_rng(0).normal(900, 50, 59).round(1)]
    (tmp_path / "a.csv").write_text("".join(lines_of(SHIFTS, values, "{},")))
    (reading,) = scan([tmp_path], Progress())[0].readings
    assert (reading.axis.tolist(), reading.intensity.tolist()) == (SHIFTS.tolist(), [values])


@pytest.mark.parametrize("separator", ",\t ")
@pytest.mark.parametrize("remark", ["Comment: wavelength checked", "# note = aged for days"])
@pytest.mark.parametrize("top", ["", VENDORS["Andor"]])
def test_a_remark_over_the_numbers_does_not_name_their_axis(tmp_path, top, remark, separator):
    write_long(tmp_path / "a.txt", f"{top}{remark}\n\n", separator)
    assert scan([tmp_path], Progress())[0].readings[0].declared is None


@pytest.mark.parametrize(
    ("heading", "names"),
    [
        ("Sample: run 1,wt,ko", ["wt", "ko"]),
        ("Title: a,wt,ko", ["wt", "ko"]),
        ("Note: a, b, c", None),
    ],
)
def test_names_beside_a_title_stay_labels(tmp_path, rng, heading, names):
    values = [f"{first},{second}" for first, second in rng.normal(900, 50, (60, 2)).round(1)]
    (tmp_path / "a.csv").write_text("".join([f"{heading}\n", *lines_of(SHIFTS, values)]))
    (reading,) = scan([tmp_path], Progress())[0].readings
    assert reading.labels.get(heading.partition(",")[0]) == names


def test_a_file_takes_no_unit_from_a_line_of_another(tmp_path):
    for name, user in ("a", "wavelength"), ("b", "control"):
        write_long(tmp_path / f"{name}.txt", VENDORS["Andor"].replace("r: a", f"r: {user}"), "\t")
    assert scan([tmp_path], Progress())[1].readings[0].declared is None


@pytest.mark.parametrize(("start", "points"), [(900, 901), (100, 900)])
def test_a_first_point_is_told_from_the_tables_size(tmp_path, rng, start, points):
    rows = lines_of(np.arange(start + 1, start + 901), rng.integers(0, 900, 900))
    (tmp_path / "a.csv").write_text("".join(["900,2\n", *rows]))
    assert len(scan([tmp_path], Progress())[0].readings[0].axis) == points


def test_a_setting_keeps_its_decimal_comma_over_columns_split_by_spaces(tmp_path):
    write_long(path := tmp_path / "a.txt", "", " ")
    top = "Integration Time (sec): 0,5\nXAxis mode: Raman Shifts\n>>>>>Begin Spectral Data<<<<<\n"
    path.write_text(top + path.read_text())
    assert scan([path], Progress())[0].readings[0].facts["exposure_ms"] == ["500"]


def test_a_vendors_files_keep_their_own_settings(tmp_path, read_in_full):
    values = [
        write_long(tmp_path / f"{n}.csv", VENDORS["ENLIGHTEN"].replace("785.04", str(780 + n)))
        for n in range(3)
    ]
    (tmp_path / "2.json").write_text('{"Number of averages": 4}')
    readings = [file.readings[0] for file in scan([tmp_path], Progress())]
    assert read_in_full == ["0.csv"]
    assert [each.laser_nm for each in readings] == [780, 781, 782]
    assert [each.facts.get("averages") for each in readings] == [None, None, ["4"]]
    assert np.array_equal([each.intensity[0] for each in readings], values)


@pytest.fixture
def folder(tmp_path):
    for number, values in enumerate(np.random.default_rng(0).normal(900, 50, (5, 60)).round(1)):
        (tmp_path / f"{number}.csv").write_text("".join([HEADINGS[1], *lines_of(SHIFTS, values)]))
    return tmp_path


def test_only_the_first_of_such_files_needs_the_readers(folder, read_in_full):
    files = scan([folder], Progress())
    assert read_in_full == ["0.csv"]
    for file in files:
        expected = np.loadtxt(file.path, delimiter=",", skiprows=1)
        assert np.array_equal([file.readings[0].axis, file.readings[0].intensity[0]], expected.T)


def test_an_export_among_them_is_still_known(folder):
    written.remember(folder / "3.csv")
    assert [bool(file.own) for file in scan([folder], Progress())] == [0, 0, 0, 1, 0]
