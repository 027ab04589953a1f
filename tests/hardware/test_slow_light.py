"""Light that does not follow its command at once: a Wasatch XS, and a shutter that takes time."""

import time
from pathlib import Path

import numpy as np
import pytest

from ramanplate.hardware.devices import DeviceError
from ramanplate.hardware.wiring import Setup
from support.rigs import begin, carry_on, real_setup, small_plate

XS = Setup(spectrometer="wasatch", laser="wasatch")
# What the fake adds to its offset of 800 counts in 100 ms of light, between its bands.
LIGHT = 1000


def carry():
    pass


def light(counts):
    return np.median(counts) - 800


def test_a_run_on_an_xs_is_lit_in_every_frame_and_leaves_the_watchdog_on(wasatch, connect, empty):
    wasatch.make_it_an_xs(delay_s=1, watchdog_s=3)
    instrument = connect(XS)
    method = {"grid_rows": 1, "grid_columns": 2, "exposure_ms": 100, "averages": 2}
    begin(empty, instrument, small_plate("A1"), **method, prescan=False, warm_up_s=2.5)
    ending, saved = carry_on(empty, instrument)
    assert (ending.state, wasatch.laser_on) == ("finished", False)
    assert [light(each.counts) for each in saved] == pytest.approx([LIGHT] * 2, rel=0.02)
    assert wasatch.log.count("0xff 24") == 1  # Only the makers' driver set it, on connecting.


def test_an_xs_gives_no_stale_or_half_lit_frame_and_stops_during_its_delay(wasatch, connect):
    wasatch.make_it_an_xs(delay_s=1, watchdog_s=10)
    instrument = connect(XS)
    instrument.laser.on(30)
    found = [light(instrument.frame(ms, carry)) for ms in (100, 20, 20)]
    assert found == pytest.approx([LIGHT, LIGHT / 5, LIGHT / 5], rel=0.05)
    with pytest.raises(DeviceError, match=r"watchdog.*leaves 8,000 ms"):
        instrument.frame(9000, carry)
    instrument.close()

    wasatch.make_it_an_xs(delay_s=200, watchdog_s=0)
    laser, seen = connect(XS).laser, []

    def press_stop():
        seen.append((laser.state.on, laser.state.firing))
        laser.stop()

    with pytest.raises(DeviceError, match="stopped"):
        laser.on(30, press_stop)
    assert (seen, wasatch.laser_on, laser.state.on) == ([(True, False)], False, False)


def test_a_frame_that_outlasts_the_watchdog_is_taken_again(connect, monkeypatch):
    instrument = connect()
    bench, cut = instrument.bench, []
    read, expose, switch = bench.laser_state, bench.frame, bench.switch

    def laser_state():
        state = read()
        return type(state)(state.on, "closed", pending=state.on and bool(cut), watchdog_s=100)

    def slow_frame(exposure_ms, check):
        monkeypatch.setattr(bench, "frame", expose)
        instrument.laser._requested_at -= 100
        cut.append(True)
        return expose(exposure_ms, check)

    monkeypatch.setattr(bench, "laser_state", laser_state)
    monkeypatch.setattr(bench, "switch", lambda on: (cut.clear(), switch(on)))
    instrument.laser.on(30)
    monkeypatch.setattr(bench, "frame", slow_frame)
    assert instrument.frame(5000, carry).mean() > 900


def test_a_slow_shutter_is_waited_for_both_ways(connect, tmp_path):
    demo = Path(real_setup().config_file)
    slow = tmp_path / "slow.cfg"
    slow.write_text(demo.read_text() + "\nDelay,White Light Shutter,1100\n")
    setup = Setup(laser="micro-manager", config_file=str(slow), adapter_folder=str(demo.parent))
    laser = connect(setup).laser
    for switch, firing in ((lambda: laser.on(30), True), (laser.off, False)):
        began = time.monotonic()
        switch()
        assert time.monotonic() - began > 1.05  # Load can only lengthen it.
        assert (laser.state.on, laser.state.firing) == (firing, firing)


def test_no_dark_is_taken_while_the_laser_will_not_go_off(connect, monkeypatch):
    instrument = connect()
    instrument.laser.on(30)
    with monkeypatch.context() as patch:
        patch.setattr("ramanplate.hardware.laser_guard._SETTLE_S", 0)
        patch.setattr(instrument.bench, "switch", lambda on: None)
        instrument.laser.off()
        with pytest.raises(DeviceError, match="did not go off"):
            instrument.frame(100, carry)
