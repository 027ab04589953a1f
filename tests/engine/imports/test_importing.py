import re
import tracemalloc
from pathlib import Path

import numpy as np
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ramanplate.engine import readers
from ramanplate.engine.base.errors import UserError
from ramanplate.engine.imports.names import Pattern
from ramanplate.engine.imports.scan import scan
from ramanplate.engine.progress import Cancelled, Progress
from ramanplate.engine.readers.reading import Source
from support.spectra import SHIFT, imported, study, write_columns, write_wide

AXIS = 400.25 + 2.5 * np.arange(12)
VALUES = np.array([[1200.5 + 37 * ((7 * i + k) % 11) for i in range(12)] for k in range(3)])
VALUES[1, 4] = -3.25
LABELS = {"strain": ["NA", "café", "#1"], "OD600": ["0.50", "1", "007"]}


def lines(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


WIDE = lines(
    [[*LABELS, *AXIS], *([a, b, *v] for a, b, v in zip(*LABELS.values(), VALUES, strict=True))]
)
COLUMNS = lines([["Wavenumber", "Intensity"], *zip(AXIS, VALUES[1], strict=True)])


def decimal_commas(text, separator):
    return re.sub(r"(\d)\.(25|5|75)\b", r"\1,\2", text.replace(",", separator))


AS_SAVED = {
    "clean": str,
    "semicolons": lambda text: text.replace(",", ";"),
    "semicolons and decimal commas": lambda text: decimal_commas(text, ";"),
    "tabs and decimal commas": lambda text: decimal_commas(text, "\t"),
    "aligned with spaces": lambda text: text.replace(",", "   "),
    "space after comma": lambda text: text.replace(",", ", "),
    "quoted": lambda text: re.sub(r"[^,\n]+", r'"\g<0>"', text),
    "title": lambda text: "Yeast run, 12 May 2026\nLaser,785\n\n" + text,
    "sep line": lambda text: "sep=;\n" + text.replace(",", ";"),
    "empty rows": lambda text: text.replace("\n", "\n\n", 2) + ",,,\n \n\n",
    "comment": lambda text: text.replace("\n", "\n# refocused here\n", 2),
    "footer": lambda text: text + "Exported by the core facility\n",
    "trailing separator": lambda text: text.replace("\n", ",\n"),
    "windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "old mac": lambda text: text.replace("\n", "\r"),
    "byte order mark": lambda text: text.encode("utf-8-sig"),
    "utf-16 with tabs": lambda text: text.replace(",", "\t").encode("utf-16"),
    "typographic minus": lambda text: text.replace("-3", "−3"),
    "thousands": lambda text: re.sub(r"\b1(\d{3}\.5)", r'"1,\1"', text),
}


def read(data):
    source = Source(Path("x.csv"), data.encode() if isinstance(data, str) else data)
    return readers.read(source)


@pytest.mark.parametrize("form", AS_SAVED)
def test_a_wide_table_reads_the_same_however_it_was_saved(form):
    (reading,) = read(AS_SAVED[form](WIDE))
    assert np.array_equal(reading.axis, AXIS)
    assert np.array_equal(reading.intensity, VALUES)
    assert reading.labels == LABELS


@pytest.mark.parametrize("form", AS_SAVED)
@pytest.mark.parametrize("heading", [True, False])
def test_two_columns_read_the_same_however_they_were_saved(form, heading):
    (reading,) = read(AS_SAVED[form](COLUMNS if heading else COLUMNS.split("\n", 1)[1]))
    assert np.array_equal(reading.axis, AXIS)
    assert np.array_equal(reading.intensity, VALUES[1:2])


@pytest.mark.parametrize("typed", ["", "n/a", "about 400.25", "4OO.25"])
def test_a_first_row_with_no_number_on_the_axis_is_noted_and_is_no_heading(typed):
    (reading,) = read(COLUMNS.replace("400.25", typed))
    assert np.array_equal(reading.axis, AXIS[1:])
    assert reading.declared == "shift"
    assert re.fullmatch(r'line 2 ".*" \(no number on the axis\)', *reading.skipped)


@pytest.mark.parametrize("heading", ["Raman shift (cm-1),17", "1/cm,3"])
def test_a_heading_with_digits_is_still_a_heading(heading):
    (reading,) = read(COLUMNS.replace("Wavenumber,Intensity", f"Yeast run\n{heading}"))
    assert np.array_equal(reading.axis, AXIS)
    assert (reading.declared, reading.notes) == ("shift", ())


def test_columns_may_be_swapped_or_follow_a_row_number():
    swapped = lines([["Intensity", "Shift"], *zip(VALUES[0], AXIS, strict=True)])
    numbered = lines([["", "x", "y"], *zip(range(12), AXIS, VALUES[0], strict=True)])
    for text in (swapped, numbered):
        (reading,) = read(text)
        assert (list(reading.axis), list(reading.intensity[0])) == (list(AXIS), list(VALUES[0]))


@pytest.mark.parametrize("heading", ["X{}", "{} cm-1"])
def test_shifts_in_the_heading_may_be_decorated(heading):
    (reading,) = read(lines([["strain", *map(heading.format, AXIS)], ["wt", *VALUES[0]]]))
    assert np.array_equal(reading.axis, AXIS)


@pytest.mark.parametrize("marker", ["", "NA", "nan", "#N/A"])
def test_missing_values_stay_missing_and_are_noted(tmp_path, marker):
    (tmp_path / "t.csv").write_text(WIDE.replace("-3.25", marker), "utf-8")
    planned, contents = imported([tmp_path])
    assert np.argwhere(np.isnan(contents.blocks[0].intensity)).tolist() == [[1, 4]]
    assert "Values are missing in 1 spectrum (t.csv)" in planned.notes[-1]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "empty"),
        ("\n , ,\n", "empty"),
        ("Dear all,\nthe plates are in the fridge.\n", "no spectra were found"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "a picture"),
        (WIDE.split("\n")[0], "no spectra below"),
        (WIDE.split("\n", 1)[1], "no heading of Raman shifts"),
        (WIDE.replace("-3.25", "3.2x"), '"3.2x" on line 3 is not a number'),
        (COLUMNS.replace("-3.25", "3.2x"), '"3.2x" on line 6 is not a number'),
        (WIDE[:-30], "line 4 has 10 cells"),
        (WIDE.replace("café", "a,b"), "line 3 has 15 cells"),
        (WIDE.replace("OD600", "Strain"), "two columns are headed"),
        (lines([[400 + i, f'"1,{200 + i}"'] for i in range(9)]), "thousands separator"),
        (lines([[i * 7 % 10, i * 3 % 10] for i in range(10)]), "rises or falls"),
        (lines([[400, 5], [401, 6]]), "2 points"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(data, message):
    with pytest.raises(UserError, match=message):
        read(data)


@given(st.binary(max_size=200) | st.text('0123456789.,;\t\n "-eNA#', max_size=300), st.data())
def test_no_content_gives_anything_but_spectra_or_a_message(noise, data):
    text = data.draw(st.sampled_from(["", WIDE, COLUMNS])).encode()
    at = data.draw(st.integers(0, len(text)))
    try:
        readings = read(
            text[:at] + (noise if isinstance(noise, bytes) else noise.encode()) + text[at:]
        )
    except UserError as error:
        assert str(error)
    else:
        assert all(each.intensity.shape[1] == len(each.axis) for each in readings)


@pytest.mark.parametrize(
    ("pattern", "name", "labels"),
    [
        ("{strain}_{plate}_{}", "wt_p1_a_b.csv", {"strain": "wt", "plate": "p1"}),
        ("{strain}_{rest}", "wt_p1_0.5.txt", {"strain": "wt", "rest": "p1_0.5"}),
        ("{day}/{well}-site_{}", "x/mon/A1-Site_0.csv", {"day": "mon", "well": "A1"}),
        ("({cell type}).{}", "(T cell).1.csv", {"cell type": "T cell"}),
    ],
)
def test_a_pattern_takes_labels_from_the_name(pattern, name, labels):
    assert Pattern(pattern).labels(Path(name)) == labels


@pytest.mark.parametrize("pattern", ["{a", "{a}{b}", "{a}_{A}", "plain", "{600}", "{excluded}"])
def test_a_bad_pattern_is_refused(pattern):
    with pytest.raises(UserError):
        Pattern(pattern)


def test_a_folder_imports_in_natural_order_and_names_what_it_leaves_out(tmp_path):
    for number, name in enumerate(["wt_a10", "wt_a02", "stray"]):
        write_columns(tmp_path / "day 1" / f"{name}.csv", SHIFT % 7 + number)
    (tmp_path / ".DS_Store").write_bytes(b"\0")
    (tmp_path / "empty_a1.csv").touch()
    planned, contents = imported(
        [tmp_path, tmp_path / "gone.csv"], pattern="{strain}_{Well}", labels={"plate": " 01"}
    )
    assert contents.labels.to_dict("list") == {
        "strain": ["wt", "wt"],
        "Well": ["A2", "A10"],
        "plate": ["01", "01"],
    }
    problems = {each.file.path.name: each.problem for each in planned.files if each.problem}
    assert set(problems) == {"stray.csv", "empty_a1.csv", "gone.csv"}
    assert "does not fit the pattern" in problems["stray.csv"]


@pytest.fixture(scope="module")
def thousands(tmp_path_factory):
    folder = tmp_path_factory.mktemp("thousands")
    for number in range(2050):
        (folder / f"{number}.csv").write_text(COLUMNS.replace("-3.25", str(number)))
    (folder / "7.json").write_text('{"Laser wavelength": 785}')
    (folder / "1500.csv").write_text("")
    return folder


@pytest.fixture(params=[0, 1e9], ids=["on all cores", "on one"])
def either_way(request, monkeypatch):
    monkeypatch.setattr("ramanplate.engine.imports.scan._WORTH_PROCESSES_S", request.param)


def test_thousands_of_files_come_in_order_with_their_settings_and_problems(thousands, either_way):
    planned, contents = imported([thousands], pattern="{number}")
    numbers = [number for number in range(2050) if number != 1500]
    (block,) = contents.blocks
    assert block.intensity[:, 4].tolist() == numbers
    assert contents.labels["number"].tolist() == list(map(str, numbers))
    assert contents.origin.index[contents.origin["laser_nm"] != ""].tolist() == [7]
    problems = {each.file.path.name: each.problem for each in planned.files if each.problem}
    assert problems == {"1500.csv": "it is empty."}


def test_reading_thousands_of_files_can_be_cancelled(thousands, either_way):
    progress = Progress(lambda share, text: share > 0.2 and progress.cancel())
    before = set(psutil.Process().children())
    with pytest.raises(Cancelled):
        scan([thousands], progress)
    left = set(psutil.Process().children()) - before
    assert not [each for each in left if "popen_loky" in " ".join(each.cmdline())]


def test_an_import_holds_its_spectra_no_more_than_twice(run, tmp_path):
    values = np.random.default_rng(0).uniform(0, 100, (100, 2048))
    for at, row in enumerate(values):
        write_columns(tmp_path / "files" / f"{at}.csv", row, np.linspace(400, 1800, 2048))
    run("import", tmp_path / "first.h5", tmp_path / "files" / "0.csv")  # Loads the modules.
    tracemalloc.start()
    run("import", tmp_path / "all.h5", tmp_path / "files")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert 1 < peak / values.nbytes < 3


def test_a_file_already_imported_is_skipped_even_when_renamed(tmp_path):
    file = write_columns(tmp_path / "a.csv", SHIFT % 7)
    _, contents = imported([file])
    planned, _ = imported([file.rename(tmp_path / "b.csv")], contents)
    assert (planned.spectra, planned.files[0].skipped) == (0, "already imported, as a.csv.")


def test_a_label_in_another_letter_case_is_the_same_label(tmp_path):
    _, contents = imported([write_columns(tmp_path / "a.csv", SHIFT % 7)], labels={"Plate": "1"})
    _, contents = imported(
        [write_columns(tmp_path / "b.csv", SHIFT % 5)], contents, labels={"PLATE": "2"}
    )
    assert contents.labels["Plate"].tolist() == ["1", "2"]


@pytest.mark.parametrize(
    ("heading", "options", "problem"),
    [
        ("Pixel,Intensity", {}, ""),
        ("Pixel,Intensity", {"axis": "shift"}, ""),
        ("Raman shift,Intensity", {}, ""),
        ("Wavelength (nm),Intensity", {}, "no wavelength"),
    ],
)
def test_whole_numbers_from_zero_are_pixels_unless_declared(tmp_path, heading, options, problem):
    file = write_columns(tmp_path / "a.csv", np.arange(50) % 7, np.arange(50), heading)
    (planned,) = imported([file], **options)[0].files
    assert problem in planned.problem
    assert [b.pixels for b in planned.blocks] == [("Pixel" in heading and not options)] * (
        not problem
    )


def test_wavelengths_are_kept_and_give_shifts(tmp_path):
    nm = np.linspace(800, 900, 51)
    file = write_columns(tmp_path / "a.csv", nm % 7, nm, "Wavelength,Counts")
    _, contents = imported([file], laser_nm=785)
    assert np.array_equal(contents.blocks[0].axis, nm)
    assert contents.raw(np.array([0]))[0].shift[[0, -1]] == pytest.approx([238.854, 1627.742], 1e-5)


@pytest.mark.parametrize("heading", ["Shift,a,Raman map 2,c", "a,Shift,b,c"])
def test_no_spectrum_is_dropped_for_its_heading_or_its_place(tmp_path, heading):
    values = np.random.default_rng(0).integers(900, 1100, (3, len(SHIFT)))
    table = np.insert(values.astype(float), heading.split(",").index("Shift"), SHIFT, axis=0)
    np.savetxt(tmp_path / "t.csv", table.T, "%.1f", ",", header=heading, comments="")
    (block,) = imported([tmp_path / "t.csv"])[1].blocks
    assert (block.intensity == values).all()


@pytest.mark.parametrize(
    ("good", "bad", "cause"),
    [
        ("250.5", "NaN", "broken off"),
        ("250.5", "\uff12\uff15\uff10\uff0e\uff15", "broken off"),
        ("A2,", "A2,x", "not a number"),
    ],
)
def test_a_faulty_table_with_wells_names_its_fault_and_is_no_plate_map(tmp_path, good, bad, cause):
    intensity, labels = study(sites=1, plates=1)
    path = write_wide(tmp_path / "t.csv", intensity, labels)
    path.write_text(path.read_text().replace(good, bad, 1), "utf-8")
    (file,) = imported([path])[0].files
    assert cause in file.problem
