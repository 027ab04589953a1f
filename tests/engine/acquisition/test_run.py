import errno
import json
import os
import re
import threading

import numpy as np
import pytest

from ramanplate.engine.acquisition import positioning, recorder, summary
from ramanplate.engine.acquisition.frames import average, summarise_frame
from ramanplate.engine.acquisition.live import Live
from ramanplate.engine.base.errors import UserError
from ramanplate.engine.declared import changed
from ramanplate.engine.progress import Cancelled, Progress
from ramanplate.hardware import laser_guard
from ramanplate.hardware.devices import Detector, DeviceError
from ramanplate.hardware.simulator.bench import BEST_FOCUS_UM
from support import kills
from support.rigs import FAST, begin, carry_on, eventually, small_plate, stored_sites
from support.spectra import SHIFT, addition, cells, peak

GRID = {"grid_rows": 2, "grid_columns": 2, "prescan": False}
EVERY_SITE = [(well, site) for well in ("A1", "A2", "A3") for site in (1, 2, 3, 4)]


def test_a_run_takes_standards_blank_darks_and_samples_and_records_how(connect, empty):
    instrument = connect()
    plate = small_plate("A1:A4", H12="blank", H1="polystyrene", B1="control")
    begin(empty, instrument, plate, **GRID, dark_every=3, measured_mw=93, warm_up_s=60)
    ending, saved = carry_on(empty, instrument)
    assert (ending.state, instrument.laser.state.on) == ("finished", False)
    roles = "".join(role[0] for role in empty.contents.origin["role"])
    assert roles == "pbbb" + "d" + "s" * 12 + "d" + "s" * 8 + "p"
    wells = list(dict.fromkeys(each.well for each in saved if each.role == "sample"))
    assert sorted(wells) == ["A1", "A2", "A3", "A4"] != wells
    labels = empty.contents.sample_labels
    assert set(labels["well"][labels["control"] == "yes"]) == {"B1"}
    facts = empty.contents.origin.loc[labels.index[labels["well"] == "A2"][0]]
    assert (float(facts["x_um"]), float(facts["y_um"])) == (9000 - 1600, -1600)
    assert facts[["exposure_ms", "averages", "power_percent", "measured_mw"]].astype(
        float
    ).tolist() == [5000, 10, 30, 93]
    assert facts[["temperature_c", "device", "prescan"]].tolist() == ["10.0", "simulator", "no"]
    assert saved[4].counts.mean() == pytest.approx(800, abs=1)
    assert not any(each.quality == "saturated" for each in saved if each.role == "polystyrene")
    assert saved[0].seconds_left == pytest.approx(
        empty.contents.runs[0].instrument_seconds, rel=0.15
    )
    assert saved[-1].seconds_left == 0


def test_drift_of_the_standard_is_measured(connect, empty):
    instrument = connect()
    begin(empty, instrument, small_plate("A1", H1="polystyrene"), **GRID)

    def drift(*_):
        instrument.bench._detector.true_shift = instrument.bench._detector.true_shift - 0.8

    carry_on(empty, instrument, after={2: drift})
    (said,) = summary.drift(empty.contents, 0)
    assert float(said.split("moved by ")[1].split()[0]) == pytest.approx(0.8, abs=0.15)


@pytest.mark.parametrize("prescan", [False, True])
@pytest.mark.parametrize("how", ["paused", "stopped"])
def test_pause_and_stop_switch_off_and_resume_where_they_left(connect, empty, how, prescan):
    def interrupt(runner, progress):
        progress.cancel() if how == "stopped" else setattr(runner, "pause_wanted", True)

    instrument = connect()
    for _ in range(2):
        begin(empty, instrument, small_plate(), **GRID | {"prescan": prescan})
    ending, saved = carry_on(empty, instrument, after={6: interrupt})
    assert (ending.state, len(saved), instrument.laser.state.on) == (how, 6, False)
    assert carry_on(empty, instrument)[0].state == "finished"
    carry_on(empty, instrument, 1)
    assert stored_sites(empty.path, 0) == stored_sites(empty.path, 1)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("stalled stage", "stalled .* Look for something in its way"),
        ("unplugged", "LASER STATE UNKNOWN"),
        ("open interlock", "interlock is open"),
    ],
)
def test_a_simulated_fault_ends_the_run_safely(connect, empty, fault, message):
    instrument = connect()
    begin(empty, instrument, small_plate(), **GRID)
    ending, saved = carry_on(
        empty, instrument, after={5: lambda *_: instrument.bench.faults.add(fault)}
    )
    assert (ending.state, len(saved), len(stored_sites(empty.path))) == ("failed", 5, 5)
    assert re.search(message, empty.contents.runs[0].message)
    assert instrument.laser.state.on is (None if fault == "unplugged" else False)
    instrument.bench.faults.clear()
    assert carry_on(empty, instrument)[0].state == "finished"
    assert stored_sites(empty.path) == EVERY_SITE


@pytest.mark.parametrize("fault", ["full", "stalled"])
def test_a_failing_disk_ends_the_run_safely(connect, empty, monkeypatch, fault):
    back, real_fsync = threading.Event(), os.fsync

    def fsync(descriptor):
        if fault == "full" and not back.is_set():
            raise OSError(errno.ENOSPC, "No space left on device")
        back.wait()
        real_fsync(descriptor)

    def strike(*_):
        monkeypatch.setattr(os, "fsync", fsync)
        monkeypatch.setattr(recorder, "STALLED_DISK_S", 0.2)

    instrument = connect()
    begin(empty, instrument, small_plate(), **GRID)
    try:
        ending, _ = carry_on(empty, instrument, after={5: strike})
    finally:
        back.set()
        monkeypatch.setattr(recorder, "STALLED_DISK_S", 10)
    assert (ending.state, instrument.laser.state.on) == ("failed", False)
    assert {"full": "Free some space", "stalled": "Reconnect the drive"}[fault] in ending.message
    assert carry_on(empty, instrument)[0].state == "finished"
    assert stored_sites(empty.path) == EVERY_SITE


def test_an_unexpected_error_still_switches_off(connect, empty):
    instrument = connect()
    begin(empty, instrument, small_plate(), **GRID)
    with pytest.raises(ZeroDivisionError):
        carry_on(empty, instrument, after={1: lambda *_: 1 / 0})
    assert (instrument.laser.state.on, empty.contents.runs[0].state) == (False, "failed")


def test_a_frozen_window_switches_the_laser_off(connect, monkeypatch):
    laser = connect().laser
    laser.on(30)
    laser.window_is_alive()
    monkeypatch.setattr(laser_guard, "FROZEN_S", 0.05)
    eventually(lambda: laser.state.on is False)
    with pytest.raises(DeviceError, match="stopped responding"):
        laser.check()


@pytest.mark.parametrize("trouble", ["empty", "saturated"])
def test_it_pauses_by_itself_after_hopeless_wells(connect, empty, trouble):
    instrument = connect()
    instrument.bench.faults.update(["blocked beam"] * (trouble == "empty"))
    bright = {"exposure_ms": 200_000, "power_percent": 100} if trouble == "saturated" else {}
    begin(empty, instrument, small_plate("A1:A8"), **bright)
    ending, saved = carry_on(empty, instrument)
    assert (ending.state, saved, empty.contents.runs[0].visits_done) == ("paused", [], 3)
    assert f"3 wells in a row were {trouble}" in ending.message


def test_a_well_out_of_reach_is_refused_before_anything_moves(connect, empty):
    instrument = connect(changed(FAST, x_max_um=19_000))
    begin(empty, instrument, small_plate())
    ending, saved = carry_on(empty, instrument)
    assert (saved, instrument.motion.position()) == ([], (0, 0))
    assert "Well A3 is out of reach" in ending.message
    with pytest.raises(DeviceError, match="outside the travel limits"):
        instrument.motion.move(float("nan"), 0, lambda: None)


def test_simulated_spectra_never_join_real_ones(connect, empty):
    empty.add(addition(SHIFT))
    with pytest.raises(UserError, match="never mixed"):
        begin(empty, connect(), small_plate())


def test_averaging_rejects_rays_keeps_bands_and_does_not_hide_clipping():
    rng = np.random.default_rng(0)
    true = 1000 + 30_000 * peak(1000.5, 6)
    for count in (2, 3, 10):
        fading = np.linspace(400, 0, count)[:, None]
        clean = rng.poisson(true, (count, len(SHIFT))) + fading
        hit = clean.copy()
        hit[0, [0, 50, 51, 400]] += 9000
        hit[-1, 600] = 65535
        assert np.abs(average(hit, 65535) - clean.mean(axis=0)).max() < 400
        assert np.abs(average(clean, 65535) - clean.mean(axis=0)).mean() < 0.5
    clipped = np.array([true * 2.15, true * 2.05, true * 2.0]).clip(max=65535)
    assert average(clipped, 65535).max() == 65535


def test_a_ray_on_an_empty_site_is_no_sample():
    counts = cells(1, np.random.default_rng(0), heights=0)[0]
    counts[300] = 65535
    assert summarise_frame(counts, Detector("test", SHIFT, 65535)).quality == "dim"


def on_a_standard(connect, **setup):
    instrument, plate = connect(changed(FAST, **setup)), small_plate("A2", A1="polystyrene")
    positioning.locate(instrument, plate)
    return instrument


def test_the_live_view_subtracts_a_dark_warns_and_suggests_an_exposure(connect):
    instrument, progress, frames = on_a_standard(connect), Progress(), []
    live = Live(instrument, 5000, 30)
    live.lit = live.subtract_dark = True

    def show(frame):
        frames.append(frame)
        live.exposure_ms = frame.suggested_ms
        if len(frames) == 4:
            progress.cancel()

    with pytest.raises(Cancelled):
        live.run(progress, show)
    assert [frame.saturated for frame in frames[::3]] == [True, False]
    assert frames[-1].counts.max() == pytest.approx(0.7 * 65535, rel=0.08)
    assert abs(frames[-1].counts.min()) < 100
    assert instrument.laser.state.on is False


@pytest.mark.parametrize(("limit", "found"), [(300, BEST_FOCUS_UM), (-0.0, 0)])
def test_a_sweep_finds_the_focus_within_its_limit(connect, limit, found):
    instrument = on_a_standard(connect, z_max_um=limit)
    instrument.laser.on(30)
    assert positioning.sweep_focus(instrument, 500, lambda: None).z_um == pytest.approx(
        found, abs=20
    )


def test_the_command_shows_what_pre_scan_gains(run, tmp_path):
    def acquire(name, *more):
        options = "--plate p --wells A1:B4 --instrument simulator --speed 1e9 --seed 0 --json"
        status, out, err = run("acquire", tmp_path / name, *options.split(), *more)
        report = json.loads(out)
        assert (status, err.count("saved ")) == (0, report["spectra"])
        assert json.loads(run("info", tmp_path / name, "--json")[1])["spectra"] == report["spectra"]
        return report

    with_it, without = acquire("a.h5"), acquire("b.h5", "--no-prescan")
    assert (without["spectra"], without["instrument_seconds"]) == (200, pytest.approx(10_000, 0.02))
    assert with_it["usable"] >= 0.9 * with_it["spectra"]
    rates = [each["usable"] / each["instrument_seconds"] for each in (with_it, without)]
    assert rates[0] >= 1.5 * rates[1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--plate p --wells A1:Z9 --instrument simulator", "A1 to H12"),
        ("--plate p --wells A1 --instrument simulator --averages 0", "averages"),
        ("--plate p --wells A1 --instrument simulator --speed 0", "speed"),
        ("--plate p --wells A1", "which instrument"),
        ("--instrument simulator", "Give --plate and --wells"),
        ("--resume", "no project"),
    ],
)
def test_a_bad_command_leaves_nothing_behind(run, tmp_path, options, message):
    status, _, err = run("acquire", tmp_path / "p.h5", *options.split())
    assert (status, list(tmp_path.iterdir())) == (1, [])
    assert message in err


@pytest.mark.parametrize("adaptive", [False, True])
def test_kills_lose_no_saved_spectrum_and_resuming_ends_with_each_site_once(tmp_path, adaptive):
    outcome = kills.survive(tmp_path, kills=3, seed=0, adaptive=adaptive)
    assert (outcome["kills"], outcome["lost"], outcome["wrong"]) == (3, 0, 0)
