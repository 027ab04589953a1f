import numpy as np
import pandas as pd
import pytest

from ramanplate.engine.acquisition import layouts
from ramanplate.engine.acquisition.map_files import with_map
from ramanplate.engine.acquisition.protocols import Protocol, load_protocol, save_protocol
from ramanplate.engine.acquisition.registration import roughly
from ramanplate.engine.base.errors import UserError
from ramanplate.engine.data.plan import Design, Mark, Method, Well
from ramanplate.engine.data.plate import plate_type
from ramanplate.engine.preprocessing.recipe import load_recipe, save_recipe
from ramanplate.engine.presentation.chart import save_pages
from ramanplate.engine.project.contents import Contents
from ramanplate.engine.report.bench_sheet import bench_sheets, wells_by_sample
from support.rigs import small_plate
from support.spectra import DATA, needs_data


def opened(path):
    design = layouts.first_design(Contents())
    return with_map(design, design.plates[0], path)[0]


def held(plate):
    return {name: ",".join(well.labels.values()) or well.role for name, well in plate.wells.items()}


@pytest.mark.parametrize(
    ("sheets", "names"),
    [
        (["Plate 1", "Plate 2", "Plate 3"], ["1", "2", "3"]),
        (["Day1", "Day2", "Day3"], ["day1", "day2", "day3"]),
        (["P4", "P5", "P6"], ["4", "5", "6"]),
    ],
)
def test_each_sheet_of_a_workbook_is_a_plate(tmp_path, sheets, names):
    with pd.ExcelWriter(tmp_path / "m.xlsx") as book:
        for at, sheet in enumerate(sheets):
            rows = [np.roll(["wt", "ko1", "ko2"], at), ["BLANK", "polystyrene", "empty"]]
            pd.DataFrame(rows, pd.Index(["A", "B"], name="strain"), [1, 2, 3]).to_excel(
                book, sheet_name=sheet
            )
    design = opened(tmp_path / "m.xlsx")
    assert [plate.name for plate in design.plates] == names
    assert held(design.plates[1]) == {
        "A1": "ko2",
        "A2": "wt",
        "A3": "ko1",
        "B1": "blank",
        "B2": "polystyrene",
    }
    assert not any(plate.is_draft for plate in design.plates)


def test_sheets_of_labels_make_one_plate(tmp_path):
    with pd.ExcelWriter(tmp_path / "m.xlsx") as book:
        for sheet, row in (("strain", ["wt", "ko"]), ("solvent", ["water", "ethanol"])):
            pd.DataFrame([row], ["A"], [1, 2]).to_excel(book, sheet_name=sheet)
    (plate,) = opened(tmp_path / "m.xlsx").plates
    assert held(plate) == {"A1": "wt,water", "A2": "ko,ethanol", "H12": "blank"}


def test_the_bench_sheet_opens_as_the_design_that_it_came_from(tmp_path):
    plate = small_plate("A1:B2", H1="polystyrene", H12="blank")
    control = Well(role="control", labels={"strain": "wt"})
    plate = plate.model_copy(update={"name": "Mon", "wells": plate.wells | {"C1": control}})
    design = layouts.with_replicates(
        Design(plates=(plate,)), plate, 2, set(), np.random.default_rng(0)
    )
    save_pages(bench_sheets(design), tmp_path / "sheet.csv")
    again = opened(tmp_path / "sheet.csv")
    assert {p.name: p.wells for p in again.plates} == {p.name: p.wells for p in design.plates}
    assert wells_by_sample(plate, ["strain"])["s1"] == ["A2", "B2"]


def test_a_map_of_other_plates_is_refused_for_one_plate(tmp_path):
    (tmp_path / "m.csv").write_text("plate,well,strain\na,A1,wt\nb,A1,ko\n")
    with pytest.raises(UserError, match="not for plate p1"):
        with_map(Design(), small_plate(), tmp_path / "m.csv", only=True)


@needs_data
def test_real_plate_maps_give_labelled_samples():
    paths = [
        p for p in (DATA / "formats").glob("plate*/*") if p.suffix in (".csv", ".xlsx", ".tsv")
    ]
    assert paths
    for path in paths:
        assert all(any(w.labels for w in p.wells.values()) for p in opened(path).plates), path


@pytest.mark.parametrize(("by", "part"), [("rows", slice(1)), ("columns", slice(1, None))])
def test_rows_or_columns_move_whole(by, part):
    wells = {name: Well(labels={"was": name}) for name in plate_type(96).parse("B2:G9")}
    plate = layouts.shuffled(
        small_plate().model_copy(update={"wells": wells}), np.random.default_rng(0), by
    )
    moves = {(name[part], well.labels["was"][part]) for name, well in plate.wells.items()}
    assert set(plate.wells) == set(wells)
    assert len(moves) == len({new for new, _ in moves}) and any(a != b for a, b in moves)
    assert all(
        n.replace(n[part], "") == w.labels["was"].replace(w.labels["was"][part], "")
        for n, w in plate.wells.items()
    )


def test_a_protocol_comes_back_whole_and_sets_up_a_new_study(tmp_path):
    design = Design(method=Method(averages=4, adaptive=True), shuffling="rows")
    protocol = Protocol.of(design, plate_type(24), load_recipe("single-cell"))
    save_protocol(protocol, tmp_path / "p.toml")
    study = load_protocol(tmp_path / "p.toml").applied_to(Contents()).apply(Contents())
    assert Protocol.of(study.design, study.design.plates[0].kind, study.recipe) == protocol


def test_what_is_no_protocol_is_refused_with_the_cause(tmp_path):
    save_recipe(load_recipe("standard"), tmp_path / "r.toml")
    (tmp_path / "a.toml").write_text("[method]\naverages = 0\n")
    (tmp_path / "n.toml").write_text("format_version = 9\n")
    for name, cause in (
        ("r", "is a recipe"),
        ("a", "averages"),
        ("n", "newer"),
        ("x", "Cannot read"),
    ):
        with pytest.raises(UserError, match=cause):
            load_protocol(tmp_path / f"{name}.toml")


def test_two_marks_give_the_turn_and_another_plate_the_mirroring():
    other = small_plate(stage="micro-manager")
    mirrored = {name: Mark(x_um=m.x_um, y_um=-m.y_um) for name, m in other.marks.items()}
    design = Design(plates=(other.model_copy(update={"marks": mirrored}),))
    marks = {"A1": Mark(x_um=500, y_um=0, z_um=9), "A2": Mark(x_um=500, y_um=9000, z_um=9)}
    plate = other.model_copy(update={"name": "p2", "marks": marks})
    at = roughly(design, plate, "micro-manager").to_stage(plate.kind.centre_um("B3"))
    assert (at.x_um, at.y_um, at.z_um) == (pytest.approx(9500), pytest.approx(18_000), None)
