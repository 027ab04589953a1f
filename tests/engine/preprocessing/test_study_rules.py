"""Rules that look at the whole study: faint spectra, sharp bands and small wells."""

import numpy as np
import pytest

from ramanplate.engine.auditing.methods import methods_text
from ramanplate.engine.progress import Progress
from ramanplate.engine.roles import Roles
from ramanplate.engine.saved.model import load_model, save_model
from ramanplate.engine.saved.predicting import predict
from ramanplate.engine.saved.training import train
from ramanplate.engine.validation.analysis import Settings
from support.planted import faint_rates, rule_rates
from support.spectra import (
    DATA,
    audited,
    cells,
    contents_of,
    imported,
    needs_data,
    peak,
    processed,
    study,
)


@pytest.fixture
def rng():
    return np.random.default_rng(5)


def stored_model(contents, folder):
    settings = Settings(roles=Roles(target="strain"), models=("svm",))
    save_model(train(contents, settings, Progress()), folder / "m.h5")
    return load_model(folder / "m.h5")


def test_faint_spectra_with_the_studys_bands_stay_and_empty_sites_go():
    rates = faint_rates(range(5))
    assert rates["faint"] <= 0.02
    assert rates["empty"] >= 0.95


@pytest.mark.parametrize("spectra", [1, 3, 10])
def test_a_few_empty_sites_do_not_vouch_for_each_other(rng, spectra):
    assert set(processed(contents_of(cells(spectra, rng, heights=0))).flags) == {"dim"}


def test_a_model_remembers_the_bands_that_keep_a_faint_spectrum(rng, tmp_path):
    model = stored_model(contents_of(*study()), tmp_path)
    for heights, is_dim in ((0.02, False), (0, True)):
        found = predict(model, contents_of(cells(1, rng, heights)), Progress())
        assert (found.excluded[0] == "dim") == is_dim


@needs_data
def test_the_lowest_sugar_concentrations_stay_and_plain_water_goes():
    contents = imported([DATA / "sugars" / "exposure_0.5s.csv"])[1]
    sugar = contents.labels[["sucrose", "fructose", "maltose", "glucose"]].astype(float).sum(axis=1)
    dim = processed(contents).flags == "dim"
    assert dim[sugar > 0].mean() < 0.005
    assert dim[sugar == 0].mean() > 0.5


@pytest.mark.parametrize("well", [2, 3, 4, 9, 25])
@pytest.mark.parametrize("apart", [0, 1, 2])
def test_two_rays_that_meet_in_a_well_both_go(rng, well, apart):
    clean = cells(well * 4, rng)
    spiked = clean.copy()
    spiked[0, 100] += 4000
    spiked[1, 100 + apart] += 3000
    wells = {"culture": [str(at // well) for at in range(len(clean))]}
    left = processed(contents_of(spiked, wells), stage="despike").spectra.intensity - clean
    assert np.abs(left).max() < 60


@pytest.mark.parametrize("sites", [1, 8])
def test_a_band_as_sharp_as_a_ray_survives_the_audit_and_a_saved_model(rng, tmp_path, sites):
    shift, count = np.arange(400.0, 1800, 4), 64
    has_band = np.arange(count) // 8 % 2 == 1
    intensity = cells(count, rng, shift=shift) + np.outer(has_band, 900 * peak(1601, 6, shift))
    labels = {
        "strain": has_band.astype(str).tolist(),
        "plate": [str(at // 16) for at in range(count)],
        "culture": [str(at // sites) for at in range(count)],
    }
    contents = contents_of(intensity, labels, shift)
    model = stored_model(contents, tmp_path)
    assert audited(contents).cell("held_out").pooled_mcc == model.about.held_out.pooled_mcc == 1
    new = 3 * (cells(1, rng, shift=shift) + 900 * peak(1601, 6, shift))
    new[0, 40] += 20_000
    assert predict(model, contents_of(new, shift=shift), Progress()).predicted[0] == "True"


@pytest.mark.parametrize("size", [4, 2])
def test_small_wells_are_judged_too(size):
    rates = rule_rates(range(3), size)
    assert rates.pop("clean") <= 0.02
    assert min(rates.values()) >= 0.9


@pytest.mark.parametrize("sites", [1, 2, 3, 4])
def test_in_small_wells_dirt_goes_and_a_strain_unlike_all_others_stays(rng, sites):
    intensity, labels = study(classes=12, sites=sites, signal=0.05, plate_effect=0.03)
    intensity[np.array(labels["strain"]) == "s5"] += 2500 * peak(1520)
    intensity[0] += 2500 * peak(1130, 30)
    flags = processed(contents_of(intensity, labels), target="strain").flags
    assert flags[flags != ""].to_dict() == {0: "outlier"}


def test_a_well_measured_again_is_not_held_against_its_earlier_round(rng):
    labels = {"plate": ["1"] * 25, "well": ["A1"] * 25}
    contents = contents_of(cells(25, rng), labels, source="run 1")
    later = cells(2, rng) + 2500 * peak(1520)
    contents = contents_of(
        later, {n: v[:2] for n, v in labels.items()}, onto=contents, source="run 2"
    )
    assert set(processed(contents).flags) == {""}


def test_the_methods_name_no_rule_that_could_not_judge():
    intensity, labels = study(classes=2, plates=2, sites=1)
    analysis = audited(contents_of(intensity, labels))
    assert "outlier" not in methods_text(analysis)[0]
    assert any("outlier rule could not judge 4 of 4" in note for note in analysis.notes)
    assert "flag: outliers" in methods_text(audited(contents_of(*study(sites=3))))[0]
