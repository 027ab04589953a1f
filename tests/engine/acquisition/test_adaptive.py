from collections import Counter

import numpy as np
import pandas as pd
import pytest

from ramanplate.engine.acquisition import budget, route, summary
from ramanplate.engine.acquisition.adaptive import Adaptive
from ramanplate.engine.auditing.next_hour import learning_curves
from ramanplate.engine.data.plan import Method
from ramanplate.engine.data.plate import plate_type
from ramanplate.engine.progress import Progress
from ramanplate.engine.roles import Roles
from ramanplate.engine.validation.analysis import Settings
from ramanplate.engine.validation.nuisances import caveats
from ramanplate.engine.validation.study import make_study
from support.measured_studies import measured
from support.rigs import begin, carry_on, small_plate
from support.spectra import SHIFT, cells


def samples(contents):
    return contents.origin.loc[contents.sample_labels.index]


def test_the_noise_of_a_mean_is_estimated_in_spite_of_a_ray(rng):
    policy, clean = Adaptive(SHIFT, 25), cells(1, rng, noise=0)[0]
    frames = clean + rng.normal(0, 40, (400, 4, len(SHIFT)))
    true = policy._bands(frames.mean(axis=1)).var(axis=0).sum() / (policy._bands(clean) ** 2).sum()
    frames[:, 0, 300] += 20_000 * (np.arange(400) % 2) / 8
    assert np.mean([policy.noise_of(each) for each in frames]) == pytest.approx(true, rel=0.15)


def test_bright_wells_stop_early_above_the_floors_and_faint_ones_do_not():
    bright, faint = (measured(0, True, light, plates=1) for light in (1, 0.03))
    got, sites = samples(bright), bright.sample_labels["well"].value_counts()
    assert sites.min() >= 13 and got["averages"].astype(int).min() == 2
    assert (got["why_sites"] == "mean is sure").sum() == 9
    assert set(got["why_averages"]) == {"noise is small"}
    assert summary.shortfalls(bright, 0) == []
    assert (samples(faint)["why_averages"] == "limit reached").mean() > 0.9
    assert faint.runs[0].instrument_seconds > 6 * bright.runs[0].instrument_seconds


def test_frames_that_follow_a_class_raise_no_caveat():
    contents = measured(0, True, spread=0, dimmest=0.1, grid_rows=3, grid_columns=4)
    frames = samples(contents)["averages"].astype(int).groupby(contents.labels["strain"]).mean()
    assert frames.max() > 2 * frames.min()
    settings = Settings(roles=Roles(target="strain"))
    assert caveats(make_study(contents, settings, Progress())) == []


def test_a_resumed_run_goes_on_as_it_would_have(connect, empty):
    instrument = connect()
    detector, real = instrument.bench, instrument.bench.frame
    taken = {}

    def frame(exposure_ms, check):
        """The nth frame at a place is the same in both runs."""
        key = *map(round, detector.position()), exposure_ms, detector._enabled
        taken[key] = taken.get(key, 0) + detector._enabled
        detector._noise = np.random.default_rng([abs(hash(key)), taken[key]])
        return real(exposure_ms, check)

    def pause(runner, _):
        runner.pause_wanted = True

    detector.frame = frame
    for _ in range(2):
        plate = small_plate("A1:A6", H12="blank")
        begin(empty, instrument, plate, adaptive=True, prescan=False, power_percent=15)
    carry_on(empty, instrument, 0)
    taken.clear()
    while carry_on(empty, instrument, 1, after={7: pause})[0].state != "finished":
        pass
    runs = empty.contents.origin.groupby("run")[["visit", "site", "averages", "why_sites"]]
    whole, resumed = (own.reset_index(drop=True) for _, own in runs)
    assert whole["averages"].nunique() > 2 and (whole["why_sites"] == "mean is sure").any()
    pd.testing.assert_frame_equal(whole, resumed)


def test_the_first_sites_of_an_adaptive_run_cover_the_well():
    grids = (route.site_offsets_um(plate_type(96), Method(adaptive=a))[:25] for a in (True, False))
    spread, in_rows = grids
    assert sorted(spread.tolist()) == sorted(in_rows.tolist())
    assert np.abs(spread[:13].mean(axis=0)).max() < 200
    assert np.ptp(spread[:13], axis=0).tolist() == np.ptp(in_rows, axis=0).tolist()


def looks_and_sites(instrument, project, light_at=None, **blank):
    """An adaptive run of three wells: the exposures of its frames, and where it measured."""
    bench, exposures = instrument.bench, Counter()
    real = bench.frame

    def frame(exposure_ms, check):
        exposures[exposure_ms] += 1
        return real(exposure_ms, check)

    bench.frame, bench._light_at = frame, light_at or bench._light_at
    number = begin(project, instrument, small_plate(**blank), adaptive=True)
    carry_on(project, instrument, number)
    rows = summary.run_rows(project.contents, number).query("role == 'sample'")
    return exposures, sorted(zip(rows["well"], rows["site"], strict=True))


@pytest.mark.parametrize("blank", [{"H12": "blank"}, {}])
def test_a_glance_finds_the_sites_that_the_whole_look_finds(connect, empty, monkeypatch, blank):
    glancing, sites = looks_and_sites(connect(), empty, **blank)
    monkeypatch.setattr(Method, "glance_ms", Method.prescan_ms)
    looking, same = looks_and_sites(connect(), empty, **blank)
    assert sites == same and not looking[100]
    assert glancing[1000] < (0.25 if blank else 0.6) * looking[1000]


@pytest.mark.parametrize("glowing_share", [0, 0.5])
def test_a_glance_does_not_pass_over_sites_with_bands_and_no_glow(connect, empty, glowing_share):
    instrument, rng = connect(), np.random.default_rng(0)
    bench = instrument.bench

    def light_at(place):
        well = bench._wells[((bench._centres - place) ** 2).sum(axis=1).argmin()]
        steel, bands = bench._plate.steel, 70 * bench._plate._molecules.sum(axis=0)
        return steel + bool(well.kind) * (bands + 10 * steel * (rng.random() < glowing_share))

    _, sites = looks_and_sites(instrument, empty, light_at, H12="blank")
    for well in ("A1", "A2", "A3"):
        own = [site for name, site in sites if name == well]
        assert own == list(range(1, len(own) + 1)) and len(own) >= 13


@pytest.mark.parametrize("hours", [0.5, 3, 8, 100])
def test_settings_are_fitted_to_the_hours(hours):
    plate = small_plate("A1:H11")
    method = budget.fitted(plate, Method(), 3600 * hours)
    took = route.run_seconds(route.plan_run(plate, method, False)) / 3600
    assert method == Method() if hours == 100 else 0.65 * hours < took <= hours
    assert budget.fitted(plate, Method(), 60) is None


@pytest.mark.parametrize(
    ("suggested", "expected"), [(24_000, (3, 16_666)), (60_000, (2, 25_000)), (500, (100, 500))]
)
def test_a_suggested_exposure_keeps_the_time_of_a_site(suggested, expected):
    method = budget.with_exposure(Method(), suggested)
    assert (method.averages, method.exposure_ms) == expected
    assert budget.with_exposure(Method(adaptive=True), suggested).exposure_ms == min(
        suggested, 5000
    )


def test_on_faint_samples_the_curves_fall_with_fewer_frames():
    contents = measured(1, False, 0.05, spread=0.3, grid_rows=2, grid_columns=4)
    curves = learning_curves(contents, Roles(target="strain", batch="plate"), Progress())
    frames = curves.table[curves.table["kind"] == "frames"].set_index("number")
    assert frames["hours"][10] == pytest.approx(len(contents.sample_labels) * 50 / 3600)
    assert frames["hours"][2] == pytest.approx(frames["hours"][10] / 5)
    assert frames["score"][1] < frames["score"][10] - 0.1
    assert "best spent on" in curves.advice
