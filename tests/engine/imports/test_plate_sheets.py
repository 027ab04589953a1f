"""Each sheet, grid or file of a plate map reaches its own plate, and a table joins on any label."""

import openpyxl
import pytest

from ramanplate.engine.base.errors import UserError
from ramanplate.engine.project.store import read_project
from ramanplate.engine.roles import Roles
from support.spectra import SHIFT, imported, project_of, study, write_columns, write_wide

PATTERN = "{plate}/{well}"
RIGHT = ["wt", "ko", "ko", "wt"]


def grid(corner, *values):
    return [[corner, 1, 2], ["A", *values]]


def listed(*values):
    return [["well", "strain"], ["A1", values[0]], ["A2", values[1]]]


def book(path, sheets):
    made = openpyxl.Workbook()
    made.remove(made.active)
    for name, rows in sheets.items():
        sheet = made.create_sheet(name)
        for row in rows:
            sheet.append(row)
    made.save(path)
    return path


def text(path, rows):
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    return path


@pytest.fixture
def plates(tmp_path):
    """Writes wells A1 and A2 of these plates."""

    def write(*names):
        for at, name in enumerate(names or ("p1", "p2")):
            for well in (1, 2):
                write_columns(tmp_path / "in" / name / f"A{well}.csv", SHIFT % 7 + 10 * at + well)
        return tmp_path / "in"

    return write


ONE, TWO = grid("strain", "wt", "ko"), grid("strain", "ko", "wt")
BOOKS = {
    "sheets": {"p1": ONE, "p2": TWO},
    "spellings, out of order": {"PLATE_02": TWO, "Plate 1": ONE},
    "another language": {"Platte 2": TWO, "Platte 1": ONE},
    "numbers": {"1": ONE, "2": TWO},
    "titles": {"Sheet1": [["Layout of plate 2"], *TWO], "Sheet2": [["Plate:", 1], *ONE]},
    "lists": {"P1": listed("wt", "ko"), "P2": listed("ko", "wt"), "notes": [["add", "B12"]]},
    "plate and label": {"p1 strain": grid("", "wt", "ko"), "p2 strain": grid("", "ko", "wt")},
    "stacked": {"Sheet1": [["Plate 1"], *ONE, [], ["Plate 2"], *TWO]},
    "stacked lists": {"x": [["p1"], *listed("wt", "ko"), ["p2"], *listed("ko", "wt")]},
    "side by side": {
        "x": [
            ["p1", "", "", "", "p2"],
            *([*left, "", *right] for left, right in zip(ONE, TWO, strict=True)),
        ]
    },
    "plates in corners": {
        "strain": [*grid("Plate 1", "wt", "ko"), *grid("Plate 2", "ko", "wt")],
        "dose": [*grid("Plate 1", 1, 2), *grid("Plate 2", 3, 4)],
    },
    "two grids under a title": {
        "x": [["Plate 1"], *grid("dose", 1, 2), *ONE, ["Plate 2"], *grid("dose", 3, 4), *TWO]
    },
    "labels in titles": {
        "x": [
            *(["Plate 1"], ["dose"], *grid("", 1, 2), ["strain"], *grid("", "wt", "ko")),
            *(["Plate 2"], ["dose"], *grid("", 3, 4), ["strain"], *grid("", "ko", "wt")),
        ]
    },
    "a column": {
        "x": [["plate", "well", "strain"], [1, "A1", "wt"], [1, "A2", "ko"]],
        "y": [["plate", "well", "strain"], ["2.0", "A1", "ko"], ["2.0", "A2", "wt"]],
    },
}


@pytest.mark.parametrize("kind", BOOKS)
def test_each_plate_gets_its_own_layout(plates, tmp_path, kind):
    path = book(tmp_path / "map.xlsx", BOOKS[kind])
    labels = imported([plates()], pattern=PATTERN, plate_map=path)[1].labels
    assert labels["strain"].tolist() == RIGHT
    assert labels["plate"].tolist() == ["p1", "p1", "p2", "p2"]
    assert set(labels) <= {"plate", "well", "strain", "dose"}
    if "dose" in labels:
        assert labels["dose"].tolist() == list("1234")


def test_sheets_may_be_the_labels_of_one_layout(plates, tmp_path):
    sheets = {"strain": grid("", "wt", "ko"), "dose": grid("", 5, 0), "x": grid("p53", "+", "-")}
    path = book(tmp_path / "map.xlsx", sheets)
    labels = imported([plates()], pattern=PATTERN, plate_map=path)[1].labels
    assert labels[["strain", "dose", "p53"]].sum(axis=1).tolist() == ["wt5+", "ko0-"] * 2


def test_every_sheet_is_used_or_named(plates, tmp_path):
    sheets = {"wed": ONE, "Mon": ONE, "tue": TWO, "medium": grid("medium", "LB", "NB")}
    path = book(tmp_path / "map.xlsx", sheets | {"notes": [["by the bench"]]})
    planned, contents = imported([plates("mon", "tue", "x")], pattern=PATTERN, plate_map=path)
    assert contents.labels["strain"].tolist() == [*RIGHT, "", ""]
    assert contents.labels["medium"].tolist() == ["LB", "NB"] * 3
    skipped = " ".join(note for note in planned.notes if note.startswith("Skipped"))
    assert [name for name in (*sheets, "notes") if f'"{name}"' in skipped] == ["wed", "notes"]


def test_a_near_copy_of_a_sheet_is_named_for_one_plate_and_refused_for_two(plates, tmp_path):
    heading, row = ["strain", *range(1, 13)], ["A", *["wt"] * 11]
    sheets = {"Sheet1": [heading, [*row, "wt"]], "Sheet2": [heading, [*row, "ko"]]}
    path = book(tmp_path / "map.xlsx", sheets)
    notes = imported([plates("p1")], pattern=PATTERN, plate_map=path)[0].notes
    assert any("Sheet2" in note and "wells A12" in note for note in notes)
    with pytest.raises(UserError, match="which plate each is for"):
        imported([plates()], pattern=PATTERN, plate_map=path)


@pytest.mark.parametrize(
    ("sheets", "pattern", "cause"),
    [
        ({"Sheet1": ONE, "Sheet2": TWO}, PATTERN, "which plate each is for"),
        ({"x": [*grid("", "a", "b"), *grid("", "b", "a")]}, PATTERN, "which plate each is for"),
        ({"p1": ONE, "p2": [["Plate 1"], *TWO]}, PATTERN, "title of another plate"),
        ({"p3": ONE}, PATTERN, "it is for p3"),
        ({"p1": ONE, "p2": TWO}, "{well}", "no spectrum has a label called plate"),
    ],
)
def test_a_map_in_doubt_is_refused_with_the_cause(plates, tmp_path, sheets, pattern, cause):
    with pytest.raises(UserError, match=cause):
        imported([plates()], pattern=pattern, plate_map=book(tmp_path / "map.xlsx", sheets))


@pytest.mark.parametrize("name", ["{}.csv", "{}_platemap.csv", "{}/map.csv", "maps/{}.csv"])
def test_a_map_beside_each_plates_folder_is_for_that_plate(plates, name):
    folder = plates()
    for plate, rows in (("p1", ONE), ("p2", TWO), ("p3", grid("strain", "x", "x"))):
        text(folder / name.format(plate), rows)
    planned, contents = imported([folder], pattern=PATTERN)
    assert contents.labels["strain"].tolist() == RIGHT
    assert any("was not used" in note for note in planned.notes)


def test_a_sample_table_may_have_a_sheet_for_each_plate(plates, tmp_path):
    def rows(*values):
        return [["file", "strain"], ["A1.csv", values[0]], ["A2.csv", values[1]]]

    sheets = {"Plate 3": rows("x", "x"), "Plate 1": rows("wt", "ko"), "Plate 2": rows("ko", "wt")}
    planned, contents = imported([plates()], table=book(tmp_path / "t.xlsx", sheets))
    assert contents.labels["strain"].tolist() == RIGHT
    assert 'sheet "Plate 3"' in planned.notes[-1]
    path = book(tmp_path / "t.xlsx", {"p2": rows("ko", "wt")})
    assert imported([plates()], table=path)[1].labels["strain"].tolist() == ["", "", "ko", "wt"]
    path = book(tmp_path / "t.xlsx", {"a": rows("wt", "ko"), "b": rows("ko", "wt")})
    with pytest.raises(UserError, match="an earlier sheet"):
        imported([plates()], table=path)


@pytest.fixture
def samples(tmp_path):
    labels = {"sample": ["007", "8", "8", "x"], "day": ["1", "1", "2", "2"]}
    return write_wide(tmp_path / "spectra.csv", study()[0][:4], labels)


@pytest.mark.parametrize(
    ("rows", "join", "strains"),
    [
        ([["Sample", "strain"], [7, "a"], [8, "b"], ["X", "c"]], [], "abbc"),
        ([["strain", "tube"], ["a", 7], ["b", 8], ["c", "x"]], [], "abbc"),
        ([["strain", "day"], ["a", 1], ["b", 2]], [], "aabb"),
        ([["strain", "when"], ["a", 1], ["b", 2]], ["DAY"], "aabb"),
        ([["sample", "day", "strain"], [7, 1, "a"], [8, 1, "b"], [8, 2, "c"]], [], "abc"),
    ],
)
def test_a_table_joins_on_a_label(samples, tmp_path, rows, join, strains):
    contents = imported([samples], table=text(tmp_path / "t.csv", rows), join=join)[1]
    assert "".join(contents.labels["strain"]) == strains
    assert contents.labels["sample"].tolist() == ["007", "8", "8", "x"]


@pytest.mark.parametrize(
    ("rows", "join", "cause"),
    [
        ([["sample", "day", "strain"], [7, 1, "a"], [8, 2, "b"]], [], "sample or day"),
        ([["dose", "when"], [2, 1], [1, 2]], ["day"], "several columns"),
        ([["dose", "strain"], [1, "a"], [2, "b"]], [], "none of its columns"),
        ([["day", "strain"], [1, "a"], [1, "b"]], ["day"], "two rows"),
        ([["day", "strain"], [1, "a"]], ["colour"], "The labels are: sample, day"),
    ],
)
def test_a_join_in_doubt_is_refused(samples, tmp_path, rows, join, cause):
    with pytest.raises(UserError, match=cause):
        imported([samples], table=text(tmp_path / "t.csv", rows), join=join)


def test_a_table_labels_the_spectra_that_a_project_has(run, tmp_path):
    path = project_of(tmp_path / "p.h5", *study(classes=2, plates=1, sites=1))
    table = text(tmp_path / "t.csv", [["strain", "gene", "well"], ["s0", "a", "B1"]])
    status, out, err = run("import", path, "--table", table, "--join", "strain")
    labels = read_project(path).labels
    assert (status, labels["gene"].tolist(), labels["well"][0]) == (0, ["a", ""], "A1")
    assert '"A1" to "B1"' in out
    assert "Not in t.csv: s1" in err
    run("import", path, "--table", table, "--join", "strain", "--update-labels")
    assert read_project(path).labels["well"].tolist() == ["B1", "A2"]


def test_paths_may_follow_options(run, samples, tmp_path):
    assert run("import", tmp_path / "p.h5", "--set", "a=b", samples)[0] == 0


def test_spectra_on_a_sheet_for_each_plate_get_their_plate(tmp_path):
    rows = iter(study(classes=2, plates=2, sites=1)[0].tolist())
    wells = (("A1", "wt"), ("A2", "ko"))
    sheets = {
        name: [["well", "strain", *SHIFT], *([*well, *next(rows)] for well in wells)]
        for name in ("Plate 1", "Plate 2")
    }
    labels = imported([book(tmp_path / "b.xlsx", sheets)])[1].labels
    assert labels["plate"].tolist() == ["Plate 1"] * 2 + ["Plate 2"] * 2
    assert Roles().completed(labels) == Roles(target="strain", batch="plate")
