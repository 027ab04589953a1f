import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ramanplate.engine.acquisition import layouts, route
from ramanplate.engine.acquisition.registration import register
from ramanplate.engine.base.errors import UserError
from ramanplate.engine.data.plan import Design, Layout, Mark, Method, Well
from ramanplate.engine.data.plate import PLATE_TYPES, PlateType, plate_type
from ramanplate.engine.declared import changed
from ramanplate.engine.exploring.plate_map import sheets
from ramanplate.engine.roles import Roles
from support.rigs import small_plate

KIND = plate_type(96)


@pytest.mark.parametrize(
    ("text", "selected", "expected"),
    [
        ("wt\r\n", ["A1", "C4"], {"A1": "wt", "C4": "wt"}),
        ("a\tb\r\n\tNA\r\n\r\n", ["B2"], {"B2": "a", "B3": "b", "C3": "NA"}),
        ("\t01\t2\nc\tx\ty\nD\t\tz\n\t\t\n", ["A1"], {"C1": "x", "C2": "y", "D2": "z"}),
        ("\t1\t2\nA\tx\ty", [], {"A1": "x", "A2": "y"}),
    ],
)
def test_cells_from_a_spreadsheet_land_in_the_right_wells(text, selected, expected):
    assert layouts.pasted(text, KIND, selected) == expected


def test_a_paste_that_runs_off_the_plate_is_refused():
    with pytest.raises(UserError, match="run off the plate"):
        layouts.pasted("a\tb", KIND, ["A12"])


@given(st.integers(0, 1000))
def test_replicates_have_the_same_samples_in_other_wells_and_leave_no_fault(seed):
    plate = small_plate("A1:A2", H12="blank")
    design = Design(plates=(plate,))
    assert "only 1 plate" in layouts.faults(design)[0]
    made = layouts.with_replicates(design, plate, 3, {"p1"}, np.random.default_rng(seed))
    assert (made.plates[0], layouts.faults(made)) == (plate, [])
    for each in made.plates:
        assert sorted(w.labels.get("strain", "") for w in each.wells.values()) == ["", "s0", "s1"]
        assert each.wells["H12"].role == "blank"


def draft(strains="abcdef"):
    values = {f"A{at}": strain for at, strain in enumerate(strains, 1)}
    return layouts.painted(layouts.new_plate(Design(), KIND), "strain", values)


@pytest.mark.parametrize("how", ["printed", "pasted", "registered", "stored by 0.1.0"])
def test_replicates_leave_a_layout_that_may_be_real_as_it_is(how):
    plate = {
        "printed": layouts.as_printed(Design(), [draft()]).plates[0],
        "pasted": layouts.with_pasted(draft(), "strain", {"B1": "g"}),
        "registered": changed(draft(), marks={"A1": Mark(x_um=0, y_um=0)}),
        "stored by 0.1.0": Layout(**draft().model_dump(exclude={"arrangement"})),
    }[how]
    made = layouts.with_replicates(
        Design(plates=(plate,)), plate, 3, set(), np.random.default_rng(0)
    )
    assert made.plates[0] == plate
    assert [each.wells == plate.wells for each in made.plates[1:]] == [False, False]
    assert layouts.with_kind(plate, plate_type(384)).wells == plate.wells


def test_a_pasted_map_keeps_its_last_well_unless_that_is_the_blank():
    for last, role in (("b", "sample"), ("Blank", "blank")):
        values = {"H11": "a", "H12": last}
        plate = layouts.with_pasted(draft(), "strain", values)
        assert (plate.wells["H12"].role, layouts.unlabelled_by_paste(plate, values)) == (role, [])
    assert layouts.unlabelled_by_paste(plate, {"H11": "0", "H12": "30"}) == ["H12"]


def test_a_class_tied_to_a_plate_or_a_well_and_a_missing_blank_are_named():
    plates = [changed(small_plate("A1:A2"), name=name) for name in "123"]
    plates[2] = layouts.painted(plates[2], "Strain", {"A3": "lone"})
    tied, fixed, bare = layouts.faults(Design(plates=tuple(plates)))
    assert "Tied to one plate: strain lone" in tied
    assert "same wells on every plate: strain s0, strain s1" in fixed
    assert "No blank" in bare


def test_changing_the_type_moves_the_blank_and_drops_no_sample():
    plate = small_plate("A1:A3", H12="blank")
    assert layouts.with_kind(plate, plate_type(6)).wells["B3"].role == "blank"
    with pytest.raises(UserError, match="no well A2, A3"):
        layouts.with_kind(plate, PlateType(rows=1, columns=1))


@given(st.sampled_from(PLATE_TYPES), st.integers(1, 9), st.integers(1, 9), st.floats(1, 65))
def test_sites_and_spares_are_distinct_and_inside_the_well(kind, rows, columns, cover):
    method = Method(grid_rows=rows, grid_columns=columns, cover_percent=cover)
    offsets = route.site_offsets_um(kind, method)
    assert len(np.unique(offsets.round(3), axis=0)) == 3 * rows * columns
    assert np.hypot(*offsets.T).max() < 500 * kind.diameter_mm


def test_the_papers_plate_takes_33_hours_and_each_run_has_its_own_order():
    runs = [route.plan_run(small_plate("A1:H12"), Method(prescan=False), True) for _ in range(2)]
    assert route.run_seconds(runs[0]) / 3600 == pytest.approx(33.5, abs=0.3)
    assert runs[0].visits != runs[1].visits


def marked(marks, degrees=0, mirrored=False, kind=KIND, scale=1):
    """`marks` maps the well that was named to the well that the probe was really over."""
    angle = np.radians(degrees)
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])

    def truth(well):
        x, y = kind.centre_um(well)
        return [*(scale * np.array([x, -y if mirrored else y]) @ turn + (5000, -700)), x / 1000]

    places = {
        name: Mark(**dict(zip(Mark.model_fields, truth(over), strict=True)))
        for name, over in marks.items()
    }
    return Layout(
        name="p", kind=kind, wells={kind.wells[-1]: Well()}, marks=places, marked_on="real"
    ), truth


@given(st.floats(-180, 180), st.booleans())
def test_turned_mirrored_and_tilted_plates_are_found(degrees, mirrored):
    plate, truth = marked({well: well for well in ("A1", "A12", "H1")}, degrees, mirrored)
    found = register(plate, "real").to_stage(KIND.centre_um("F9"))
    assert [found.x_um, found.y_um, found.z_um] == pytest.approx(truth("F9"), abs=0.01)


@pytest.mark.parametrize(
    ("marks", "message"),
    [
        ({"A1": "A1", "A12": "A12"}, "Mark 1 more well"),
        ({"A1": "A1", "A6": "A6", "A12": "A12"}, "on one line"),
        ({"A1": "A1", "A2": "A2", "B1": "B1"}, "too close together"),
        ({"A1": "A1", "A12": "A11", "H1": "H1"}, "Mark .*A12.* again"),
        ({"A1": "A1", "A12": "A12", "H1": "H1", "H12": "G12"}, "Mark H12 again"),
        (dict.fromkeys(("A1", "A12", "H1"), "A1"), "0% as far apart"),
    ],
)
def test_bad_marks_are_caught(marks, message):
    with pytest.raises(UserError, match=message):
        register(marked(marks, 7)[0], "real")


def test_one_well_needs_one_mark_and_marks_belong_to_their_stage():
    plate, _ = marked({"A1": "A1"}, kind=PlateType(rows=1, columns=1))
    assert register(plate, "real").to_stage(np.zeros(2)).x_um == 5000
    with pytest.raises(UserError, match="Not registered"):
        register(plate, "another")


@pytest.mark.parametrize(
    ("plate", "well", "columns"), [("p1", "A2", 12), ("other", "A2", 3), ("p1", "P24", 24)]
)
def test_a_plate_is_mapped_as_designed_or_else_as_the_smallest_that_fits(plate, well, columns):
    labels = pd.DataFrame({"plate": [plate], "well": [well]})
    (sheet,) = sheets(labels, Roles(), Design(plates=(small_plate(),)), blind=False)
    assert len(sheet.columns) == columns
