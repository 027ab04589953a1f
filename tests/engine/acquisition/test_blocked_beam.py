"""Something in the way of the beam: for part of a frame, for a site, or for several wells."""

import re

import numpy as np
import pytest

from ramanplate.engine.acquisition import summary
from ramanplate.engine.acquisition.frames import average
from support.rigs import begin, carry_on, small_plate, stored_sites
from support.spectra import SHIFT, peak

PLAIN = {"grid_rows": 2, "grid_columns": 2, "averages": 2, "shuffle": False}


def blocking(instrument):
    return lambda *_: instrument.bench.faults.add("blocked beam")


def shade(instrument, shares):
    """Leave these shares of the light in the next frames."""
    expose, shares = instrument.bench.frame, iter(shares)
    instrument.bench.frame = lambda ms, check: 800 + (expose(ms, check) - 800) * next(shares, 1)


@pytest.mark.parametrize(
    "shares", [(1, 0), (0, 1), (1, 0.5), (0.8, 1), (0, 1, 0.3), (0,) * 9 + (1,)]
)
@pytest.mark.parametrize("glow", [0, 3000])
def test_frames_with_less_light_never_cost_the_others_their_bands(shares, glow):
    rng = np.random.default_rng(0)
    light = glow + 20_000 * peak(1000.5, 8) + 2000 * peak(1450, 20)
    frames = (
        800 + rng.poisson(np.outer(shares, light)) + rng.normal(0, 12, (len(shares), len(SHIFT)))
    )
    hit = frames.copy()
    hit[np.argmax(shares), 50] += 9000
    error = np.abs(average(hit, 65535) - frames.mean(axis=0))
    assert np.delete(error, 50).max() == 0
    assert error[50] <= glow + 50


def test_a_wide_track_is_still_left_out_of_steady_frames():
    frames = np.random.default_rng(0).normal(3000, 40, (2, len(SHIFT)))
    frames[0, 100:105] += [4000, 5000, 3500, 4500, 3000]
    assert average(frames, 65535).max() < 3200


@pytest.mark.parametrize(
    "shares", [(1, 0), (0, 1), (1, 0.5), (0.6, 1), (1, 1, 0.7), (1, 0, 0, 0, 0), (0, 0)]
)
def test_a_site_whose_beam_was_interrupted_is_measured_again(connect, empty, shares):
    instrument = connect()
    plate = small_plate("A1", H1="polystyrene")
    for _ in range(2):
        begin(empty, instrument, plate, **PLAIN | {"averages": len(shares)}, prescan=False)
    _, expected = carry_on(empty, instrument, 0)
    bright = max(range(1, 5), key=lambda at: expected[at].counts.mean())
    ending, saved = carry_on(empty, instrument, 1, {bright: lambda *_: shade(instrument, shares)})
    (found,) = (each for each in saved if (each.well, each.site) == ("A1", expected[bright].site))
    assert (ending.state, found.quality, len(saved)) == ("finished", "good", 6)
    assert np.abs(found.counts / expected[bright].counts - 1).mean() < 0.02


def test_a_shadow_on_a_sample_with_faint_bands_is_not_taken_for_fading(connect, empty):
    instrument = connect()
    begin(empty, instrument, small_plate("A1"), **PLAIN, prescan=False, exposure_ms=1000)
    rng = np.random.default_rng(0)
    glows = iter([0, 4000, 2000])  # A dark, then the first site's two frames.
    instrument.bench.frame = lambda ms, check: rng.poisson(800 + next(glows, 4000), 2048) * 1.0
    assert carry_on(empty, instrument)[1][0].counts.mean() == pytest.approx(4800, abs=10)


def test_light_that_never_steadies_is_kept_but_is_not_good(connect, empty):
    instrument = connect()
    begin(empty, instrument, small_plate("A1"), **PLAIN, prescan=False)
    _, saved = carry_on(empty, instrument, after={1: lambda *_: shade(instrument, (0, 1) * 9)})
    assert [each.quality for each in saved[1:]] == ["unsteady"] * 3
    assert "The light was unsteady in A1." in summary.describe(empty.contents, 0)


def test_fading_fluorescence_is_no_interruption(connect, empty):
    instrument = connect()
    begin(empty, instrument, small_plate("A1"), **PLAIN | {"averages": 4}, prescan=False)
    expose, rng = instrument.bench.frame, np.random.default_rng(0)
    glows = [0, 0, *[20_000, 10_000, 6000, 4500] * 4]  # After the two darks.
    instrument.bench.frame = lambda ms, check: expose(ms, check) + rng.poisson(glows.pop(0), 2048)
    _, saved = carry_on(empty, instrument)
    assert (glows, "unsteady" in [each.quality for each in saved]) == ([], False)


@pytest.mark.parametrize("prescan", [True, False])
def test_wells_lost_to_a_blocked_beam_are_measured_on_resuming(connect, empty, prescan):
    instrument = connect()
    plate = small_plate("A1:A6")
    begin(empty, instrument, plate, **PLAIN | {"grid_rows": 5}, prescan=prescan)
    ending, _ = carry_on(empty, instrument, after={10: blocking(instrument)})
    said = summary.describe(empty.contents, 0)
    assert ending.state == "paused"
    assert "10 of 60 spectra" in said
    assert re.search(r"Nothing came from (A2, )?A3, A4", said)
    instrument.bench.faults.clear()
    ending, saved = carry_on(empty, instrument)
    assert ending.state == "finished"
    assert saved[0].seconds_left == pytest.approx(10 * len(saved), rel=0.6)
    assert set(empty.contents.labels["well"]) == set(plate.wells)
    sites = stored_sites(empty.path)
    assert len(set(sites)) == len(sites) >= 54  # Some wells have few sites with sample.
    assert min(empty.contents.counts(key).mean() for key in empty.contents.labels.index) > 900


def test_a_beam_that_clears_by_itself_costs_no_blank_and_lets_in_no_empty_site(connect, empty):
    instrument = connect()
    begin(empty, instrument, small_plate("A1:A2", H12="blank"), **PLAIN)
    shade(instrument, [0] * 12)  # The darks, the blank and the first sites.
    ending, saved = carry_on(empty, instrument)
    assert (ending.state, [each.role for each in saved].count("blank")) == ("finished", 3)
    assert [each.quality for each in saved if each.role == "sample"] == ["good"] * 8


@pytest.mark.parametrize("prescan", [True, False])
def test_a_run_does_not_finish_while_its_last_well_is_in_the_dark(connect, empty, prescan):
    instrument = connect()
    begin(empty, instrument, small_plate("A1:A2"), **PLAIN, prescan=prescan)
    ending, saved = carry_on(empty, instrument, after={4: blocking(instrument)})
    assert (ending.state, len(saved)) == ("paused", 4)
    assert "No light comes back" in ending.message
    instrument.bench.faults.clear()
    assert carry_on(empty, instrument)[0].state == "finished"
    assert "8 of 8 spectra" in summary.describe(empty.contents, 0)
