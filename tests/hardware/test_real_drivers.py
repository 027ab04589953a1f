"""The unmodified drivers, in their child processes, on demo adapters and a fake USB device."""

import socket
import subprocess
import sys
import threading
from contextlib import suppress

import numpy as np
import psutil
import pytest

from ramanplate.engine.progress import Cancelled, Progress
from ramanplate.hardware import remote
from ramanplate.hardware.devices import DeviceError, LaserState
from ramanplate.hardware.instrument import PartFailed
from ramanplate.hardware.wiring import Setup
from support.rigs import (
    BRIEF,
    EXPOSING,
    begin,
    carry_on,
    eventually,
    real_setup,
    small_plate,
    stored_sites,
)
from support.spectra import processed

WASATCH = Setup(spectrometer="wasatch", laser="wasatch")
CAMERA = {"spectrometer": "micro-manager", "laser": "micro-manager", "first_shift": 1800}
CAMERA |= {"middle_shift": 1200, "last_shift": 400}
EVERY_SITE = [(well, site) for well in ("A1", "A2") for site in (1, 2, 3, 4)]


def carry(*_):
    pass


def driver_process(instrument, name):
    return instrument._remotes[name]._process


def test_connecting_switches_off_first_and_power_is_set_before_enabling(wasatch, connect):
    (wasatch.folder / "laser").write_text("1")
    instrument = connect(WASATCH)
    assert (wasatch.laser_on, instrument.laser.state) == (False, LaserState(False, "closed"))
    assert "0xbe 1" not in wasatch.log
    assert instrument.detector.shift[0] == pytest.approx(1e7 / 785 - 1e7 / 800.7244, abs=0.01)
    assert (len(instrument.detector.shift), instrument.temperature_c()) == (2038, pytest.approx(10))
    dark = instrument.frame(10, carry)
    instrument.laser.on(40)
    width = next(line for line in reversed(wasatch.log) if line.startswith("0xdb"))
    assert int(width.split()[1]) in (40, 400)
    assert wasatch.log.index(width) < wasatch.log.index("0xbe 1")
    assert instrument.frame(10, carry).max() > dark.max() + 3000
    instrument.close()
    assert not wasatch.laser_on


def test_the_drivers_false_reports_of_success_are_not_believed(wasatch, connect):
    laser = connect(WASATCH).laser
    for fault, message in (("open interlock", "interlock is open"), ("deaf laser", "did not come")):
        wasatch.fault(fault)
        with pytest.raises(DeviceError, match=message):
            laser.on(30)
        wasatch.fault(fault, False)
    assert not wasatch.laser_on


def test_an_interlock_that_cannot_be_read_is_unknown(wasatch, connect):
    wasatch.fault("old firmware")
    assert connect(WASATCH).laser.state == LaserState(False, "unknown")


def test_stop_switches_off_in_the_middle_of_an_exposure(wasatch, connect):
    instrument, progress = connect(WASATCH), Progress()
    instrument.laser.on(30)

    def stop_once_exposing():
        if "0xad 0" in wasatch.log:
            instrument.laser.stop()
        if not wasatch.laser_on:
            progress.cancel()
        progress.check()

    with pytest.raises(Cancelled):
        instrument.frame(60_000, stop_once_exposing)
    with pytest.raises(DeviceError, match="stopped"):
        instrument.laser.on(30)


@pytest.mark.parametrize("how", ["kill", "suspend", "kill with its children"])
def test_the_laser_goes_off_when_the_program_dies_or_hangs_during_an_exposure(wasatch, how):
    with psutil.Popen([sys.executable, "-c", EXPOSING], stdout=subprocess.PIPE) as program:
        family = [program]
        try:
            driver = psutil.Process(int(program.stdout.readline()))
            eventually(lambda: wasatch.laser_on and "0xad 0" in wasatch.log)
            if how != "kill":
                family = [*program.children(recursive=True), program]
            for each in family:
                each.suspend() if how == "suspend" else each.kill()
            eventually(lambda: not wasatch.laser_on)
        finally:
            for each in family:
                with suppress(psutil.Error):
                    each.kill()
    eventually(lambda: not driver.is_running() or driver.status() == psutil.STATUS_ZOMBIE)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("open interlock", "interlock is open"),
        ("unplugged", "LASER STATE UNKNOWN. Switch the laser off by hand."),
        ("dead", "stage has lost its place"),
        ("hung", "stage has lost its place"),
    ],
)
def test_a_fault_ends_the_run_safely_and_it_resumes(
    wasatch, connect, empty, monkeypatch, fault, message
):
    def strike(*_):
        if fault in ("dead", "hung"):
            monkeypatch.setattr(remote, "ANSWER_S", 0.5)
            process = driver_process(instrument, "micro-manager")
            process.kill() if fault == "dead" else process.suspend()
        else:
            wasatch.fault(fault)

    instrument = connect(real_setup())
    begin(empty, instrument, small_plate("A1:A2", "micro-manager"), **BRIEF)
    ending, saved = carry_on(empty, instrument, after={3: strike})
    assert (ending.state, len(stored_sites(empty.path))) == ("failed", len(saved))
    assert message in ending.message
    assert instrument.laser.state.on is (None if fault == "unplugged" else False)
    assert wasatch.laser_on == (fault == "unplugged")
    instrument.close()
    monkeypatch.setattr(remote, "ANSWER_S", 4.0)
    wasatch.fault(fault, False)
    assert carry_on(empty, connect(real_setup()))[0].state == "finished"
    assert (stored_sites(empty.path), wasatch.laser_on) == (EVERY_SITE, False)


def test_micro_manager_as_camera_shutter_and_stages(connect):
    instrument = connect(real_setup(**CAMERA))
    assert instrument.detector.shift[[0, -1]] == pytest.approx([1800, 400])
    assert instrument.frame(5, carry).shape == instrument.detector.shift.shape
    assert instrument.laser.state == LaserState(False, "unknown")
    instrument.laser.on(30)
    assert (instrument.laser.state.on, instrument.laser.power_percent) == (True, None)
    assert instrument.motion.move(np.float32(900), -400, carry) == pytest.approx((900, -400), abs=1)
    instrument.motion.focus(12, carry)
    assert instrument.motion.z_um() == 12
    with pytest.raises(DeviceError, match="cannot expose for 20000 ms"):
        instrument.frame(20_000, carry)

    def close_the_shutter():
        instrument.laser.off()
        assert instrument.laser.state.on is False
        raise Cancelled

    with pytest.raises(Cancelled):
        instrument.frame(9000, close_the_shutter)


def test_a_cancelled_move_halts_the_stage(connect):
    motion, progress = (
        connect(real_setup(spectrometer="simulator", laser="simulator")).motion,
        Progress(),
    )
    timer = threading.Timer(0.2, progress.cancel)
    timer.start()
    with pytest.raises(Cancelled):
        motion.move(110_000, 0, progress.check)
    timer.join()
    assert motion.position() == motion.position()
    assert motion.position()[0] < 110_000


def test_a_device_that_does_not_connect_is_named_with_a_remedy(wasatch, connect, tmp_path):
    wasatch.fault("unplugged")
    (tmp_path / "bad.cfg").write_text("Device,XY,NoSuchAdapter,XY\n")
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # A port of our own on which nothing answers.
        stage = {"stage": "micro-manager"}
        for setup, part, message in (
            (WASATCH, "laser", "No Wasatch.*USB cable"),
            (Setup(**stage, config_file=str(tmp_path / "bad.cfg")), "stage", "could not load"),
            (Setup(**stage, port=ours.getsockname()[1]), "stage", "Run pycro-manager server"),
            (
                real_setup(spectrometer="micro-manager", laser="simulator"),
                "spectrometer",
                "no Raman",
            ),
        ):
            with pytest.raises(PartFailed, match=message) as failure:
                connect(setup)
            assert failure.value.part == part


def test_what_a_driver_prints_reaches_the_log(wasatch, connect, caplog):
    caplog.set_level("INFO", "ramanplate")
    wasatch.fault("grumbling")
    connect(WASATCH)
    eventually(lambda: "Wasatch driver: " in caplog.text and "USB is slow" in caplog.text)


def test_a_run_goes_on_after_a_usb_error_with_a_fresh_driver(wasatch, connect, empty):
    instrument = connect(real_setup())
    begin(empty, instrument, small_plate("A1:A2", "micro-manager"), **BRIEF)
    before = driver_process(instrument, "wasatch").pid
    ending, _ = carry_on(empty, instrument, after={3: lambda *_: wasatch.fault("usb error")})
    assert (ending.state, stored_sites(empty.path)) == ("finished", EVERY_SITE)
    assert "Pipe error" in empty.contents.runs[0].log[1].text
    assert (driver_process(instrument, "wasatch").pid != before, wasatch.laser_on) == (True, False)


def test_nothing_is_asked_of_a_wasatch_during_an_exposure(wasatch, connect):
    instrument = connect(WASATCH)
    instrument.laser.on(30)
    instrument.frame(1000, carry)
    assert not (wasatch.folder / "disturbed").exists()


def test_an_unplugged_device_is_named_as_silent(wasatch, connect):
    instrument = connect(real_setup())
    assert instrument.silent_parts() == set()
    wasatch.fault("unplugged")
    eventually(lambda: instrument.silent_parts() == {"laser", "spectrometer"})


def test_the_intensity_calibration_is_a_step_and_the_counts_stay_raw(wasatch, connect, empty):
    wasatch.fault("calibrated")
    instrument = connect(real_setup())
    begin(empty, instrument, small_plate("A1", "micro-manager"), **BRIEF)
    saved = carry_on(empty, instrument)[1]
    np.testing.assert_allclose(empty.contents.counts(0), saved[0].counts)
    before, after = (processed(empty.contents, stage=s).spectra for s in ("background", "response"))
    expected = 10 ** np.polyval([1e-7, 2e-4, -0.25], np.arange(10, 2048))
    np.testing.assert_allclose((after.intensity / before.intensity)[0], expected, rtol=1e-4)
