"""What else could explain a verdict, and what is no reason for caution."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from ramanplate.engine.base.errors import UserError
from ramanplate.engine.data.labels import as_dates
from ramanplate.engine.preprocessing.recipe import load_recipe
from ramanplate.engine.project.edits import Decide
from ramanplate.engine.project.growing import GrowingTable
from ramanplate.engine.roles import Roles
from support.spectra import SHIFT, audited, cells, contents_of, patients, project_of, study


def with_origin(contents, **columns):
    return replace(contents, origin_table=GrowingTable(contents.origin.assign(**columns)))


def verdict(contents):
    return audited(contents, "diagnosis", "patient").verdict


def test_a_label_that_predicts_the_class_as_well_is_named_in_the_sentence():
    found = verdict(contents_of(*patients()))
    assert found.code == "generalises"
    assert "yet calibration alone predicts diagnosis about as well or better" in found.text
    assert "Hold out calibration instead of patient" in found.text
    assert "sex" not in found.text


def test_its_score_is_that_of_a_lookup_table_learned_from_the_other_batches():
    from sklearn.metrics import matthews_corrcoef

    intensity, labels = patients()
    table = pd.DataFrame(labels)
    usual = table.groupby("calibration")["diagnosis"].transform(lambda own: own.mode()[0])
    expected = matthews_corrcoef(table["diagnosis"], usual)
    assert verdict(contents_of(intensity, labels)).rival.mcc == pytest.approx(expected)


@pytest.mark.parametrize(
    ("column", "text", "named"),
    [
        ("time", lambda c, p: f"2024-0{2 * c + 1}-{p + 1:02d} 10:00", "the month of measuring"),
        ("exposure_ms", lambda c, p: str(1000 * (c + 1)), "the exposure"),
        ("settings", lambda c, p: json.dumps({"Grating": f"g{c}"}), "the setting Grating"),
    ],
)
def test_the_files_dates_and_settings_are_checked_too(column, text, named):
    intensity, labels = patients()
    pairs = zip(labels.pop("calibration"), labels["patient"], strict=True)
    values = [text(int(calibration[1:]), int(patient[1:])) for calibration, patient in pairs]
    found = verdict(with_origin(contents_of(intensity, labels), **{column: values}))
    assert f"yet {named} alone predicts diagnosis" in found.text


def test_a_number_that_no_two_batches_share_is_checked_by_its_neighbours():
    intensity, labels = patients()
    del labels["calibration"]
    pairs = zip(labels["diagnosis"], labels["patient"], strict=True)
    labels["age"] = [str(20 + 40 * (kind == "ill") + int(patient[1:])) for kind, patient in pairs]
    found = verdict(contents_of(intensity, labels))
    assert "yet age alone predicts" in found.text
    assert "Hold out" not in found.text


def test_labels_that_say_nothing_of_the_class_earn_no_caution():
    intensity, labels = patients()
    del labels["calibration"]
    assert verdict(contents_of(intensity, labels)).caveats == ()


def test_settings_that_differ_between_plates_are_named():
    intensity, labels = study()
    exposures = ["5000" if plate == "p3" else "1000" for plate in labels["plate"]]
    lasers = [f"785.0{plate[1]}" for plate in labels["plate"]]
    contents = with_origin(contents_of(intensity, labels), exposure_ms=exposures, laser_nm=lasers)
    text = audited(contents).verdict.text
    assert (
        "exposure was not the same throughout (1000 ms in plate p1, p2 / 5000 ms in plate p3)"
        in text
    )
    assert "laser" not in text


@pytest.mark.parametrize("spelling", ["{:.2f}", "{:.0f}", "{:.1f} mM"])
@pytest.mark.parametrize("command", ["audit", "train"])
def test_a_concentration_is_refused_as_classes(run, tmp_path, spelling, command):
    intensity, labels = study(classes=33, sites=2)
    amounts = np.r_[np.arange(66), np.arange(33)] * 1.7
    labels["glucose"] = [spelling.format(amount) for amount in np.repeat(amounts, 2)]
    path = project_of(tmp_path / "p.h5", intensity, labels)
    model = [tmp_path / "m.h5", "--model"] if command == "train" else ["--models"]
    status, _, said = run(command, path, *model, "svm", "--target", "glucose")
    assert status == 1
    assert "glucose is a number with 66 different values" in said


def test_numbered_strains_and_a_few_doses_are_classes():
    intensity, labels = study(classes=30, sites=2)
    labels["strain"] = [name[1:] for name in labels["strain"]]
    labels["dose"] = [f"{int(name) % 5 / 4}" for name in labels["strain"]]
    contents = contents_of(intensity, labels)
    assert [len(audited(contents, name).classes) for name in ("strain", "dose")] == [30, 5]


def test_an_amount_is_not_proposed_as_the_target_and_is_refused_on_one_plate_too():
    intensity, labels = study(classes=12, plates=1, sites=2)
    labels = {"glucose": [f"{int(name[1:]) / 4}" for name in labels["strain"]]} | labels
    contents = contents_of(intensity, labels)
    assert Roles().completed(contents.labels).target == "strain"
    with pytest.raises(UserError, match="is a number with 12"):
        audited(contents, "glucose")


def cautions(contents, **settings):
    analysis = audited(contents, **settings)
    found = [each for each in analysis.verdict.caveats if "same wells" not in each]
    return found, analysis.as_edit().apply(contents)


def test_the_same_analysis_again_is_no_new_try_and_another_is_one():
    contents = cautions(contents_of(*study()))[1]
    found, contents = cautions(contents, corrections=("none", "lmm"))
    assert found == []
    narrower = load_recipe("standard").with_range(600, 1500)
    for _ in range(2):
        (said,), contents = cautions(contents, recipe=narrower)
        assert "analysed 1 time before" in said


def test_rejecting_a_damaged_file_earns_no_caution_and_rejecting_a_sound_one_does():
    end, labels = SHIFT > 1500, {"strain": ["s0"], "plate": ["p1"], "well": ["A1"]}
    damaged = cells(1, np.random.default_rng(0))[:, end]
    contents = contents_of(damaged, labels, SHIFT[end], contents_of(*study()))
    contents = Decide.now(np.array([72]), False).apply(cautions(contents)[1])
    assert cautions(contents)[0] == []
    found = cautions(Decide.now(np.array([5]), False).apply(contents))[0]
    assert "1 spectrum kept or rejected by hand with the class in view" in found


@pytest.mark.parametrize("spelling", ["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%d %b %Y", "%b %d, %Y"])
@pytest.mark.parametrize("days", [10, 28])
def test_dates_are_read_in_one_order_however_they_are_spelled(spelling, days):
    dates = pd.Series(pd.date_range("2024-03-01", periods=days, tz="UTC"))
    assert as_dates(dates.dt.strftime(spelling)).tolist() == dates.tolist()


def test_a_label_of_dates_offers_to_hold_out_its_months():
    intensity, labels = patients()
    pairs = zip(labels.pop("calibration"), labels["patient"], strict=True)
    labels["visit"] = [f"{int(p[1:]) + 1}/{2 * int(c[1:]) + 1}/2024" for c, p in pairs]
    assert "Hold out the month of visit" in verdict(contents_of(intensity, labels)).text


def test_a_setting_that_came_as_a_label_is_named_too():
    intensity, labels = study()
    labels["Exposure (s)"] = ["5" if plate == "p3" else "1" for plate in labels["plate"]]
    text = audited(contents_of(intensity, labels)).verdict.text
    assert "Exposure (s) was not the same throughout (1 in plate p1, p2 / 5 in plate p3)" in text
