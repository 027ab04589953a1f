"""A file that keeps the layout of the one before it is read just as it would be alone."""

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


def lines_of(shifts, values):
    return [f"{shift},{value}\n" for shift, value in zip(shifts, values, strict=True)]


def told(file):
    readings = [
        {name: np.asarray(value).astype(str).tolist() for name, value in vars(each).items()}
        for each in file.readings
    ]
    return vars(file) | {"readings": readings, "axis": str(file.axis), "plate_map": None}


@settings(max_examples=150, deadline=None)
@given(
    heading=st.sampled_from(HEADINGS),
    separator=st.sampled_from(",\t ;"),
    ending=st.sampled_from(["\n", "\r\n"]),
    shifts=st.sampled_from([SHIFTS, SHIFTS[::-1], np.arange(60), np.arange(400, 460)]),
    change=st.sampled_from(["none", "cell", "shift", "rising", "flat", "heading", "cut", "total"]),
    cell=st.sampled_from(ODD_CELLS),
    at=st.sampled_from([0, 1, 30, 59]),
)
def test_together_as_alone(tmp_path_factory, heading, separator, ending, shifts, change, cell, at):
    folder, rng = tmp_path_factory.mktemp("alike"), np.random.default_rng(at)
    first, values = rng.normal(900, 50, (2, 60)).round(1)
    values = {"rising": np.sort(values), "flat": 0 * values}.get(change, values)
    lines = lines_of(shifts, values)
    if change in ("cell", "shift"):
        lines[at] = f"{shifts[at]},{cell}\n" if change == "cell" else f"{cell},{values[at]}\n"
    lines = {"cut": lines[:-1], "total": [*lines, "5,5\n"]}.get(change, lines)
    texts = (
        [heading, *lines_of(shifts, first)],
        ["s,ms\n" if change == "heading" else heading, *lines],
    )
    for name, parts in zip("ab", texts, strict=True):
        text = "".join(parts).replace(",", separator)
        (folder / f"{name}.csv").write_text(text, newline=ending)
    (alone,) = scan([folder / "b.csv"], Progress())
    assert told(scan([folder], Progress())[1]) == told(alone)


@pytest.fixture
def folder(tmp_path):
    for number, values in enumerate(np.random.default_rng(0).normal(900, 50, (5, 60)).round(1)):
        (tmp_path / f"{number}.csv").write_text("".join([HEADINGS[1], *lines_of(SHIFTS, values)]))
    return tmp_path


def test_only_the_first_of_such_files_needs_the_readers(folder, monkeypatch):
    read, usual = [], scanning.read_file
    monkeypatch.setattr(scanning, "read_file", lambda *given: read.append(1) or usual(*given))
    files = scan([folder], Progress())
    assert len(read) == 1
    for file in files:
        expected = np.loadtxt(file.path, delimiter=",", skiprows=1)
        assert np.array_equal([file.readings[0].axis, file.readings[0].intensity[0]], expected.T)


def test_an_export_among_them_is_still_known(folder):
    written.remember(folder / "3.csv")
    assert [bool(file.own) for file in scan([folder], Progress())] == [0, 0, 0, 1, 0]
