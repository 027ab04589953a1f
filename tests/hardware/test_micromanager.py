"""The Micro-Manager driver on the demo adapters, in this process, so that a test can be the user
who changes Micro-Manager's settings behind its back."""

import threading
from pathlib import Path

import numpy as np
import pycromanager
import pytest

from ramanplate.hardware.devices import DeviceError
from ramanplate.hardware.drivers.micromanager import MicroManagerDriver
from ramanplate.hardware.wiring import Setup
from support.rigs import real_setup

CONFIG = Path(real_setup().config_file)
WHITE, LED = "White Light Shutter", "LED Shutter"
AXIS = {"first_shift": 400, "middle_shift": 1200, "last_shift": 1800}


@pytest.fixture
def core():
    """Stands in for a running Micro-Manager: pycromanager hands this core to whoever attaches."""
    pycromanager.start_headless(
        str(CONFIG.parent), str(CONFIG), python_backend=True, buffer_size_mb=16
    )
    yield pycromanager.Core()
    pycromanager.stop_headless()


def test_the_shutter_stays_the_same_when_a_preset_changes_the_default(core):
    driver = MicroManagerDriver(Setup(laser="micro-manager"))
    driver.switch(True)
    core.set_config("Channel-Multiband", "DAPI")
    assert (core.get_shutter_open(WHITE), driver.laser_state().on) == (False, False)
    driver.switch(True)
    assert core.get_shutter_open(WHITE)
    driver.switch(False)
    assert not core.get_shutter_open(WHITE)


def test_a_shutter_can_be_named(core):
    core.set_shutter_open(WHITE, False)  # The demo adapter's shutter can start in either state.
    MicroManagerDriver(Setup(laser="micro-manager", shutter=LED)).switch(True)
    assert (core.get_shutter_open(LED), core.get_shutter_open(WHITE)) == (True, False)
    with pytest.raises(DeviceError, match='shutter "Lazer" could not be closed'):
        MicroManagerDriver(Setup(laser="micro-manager", shutter="Lazer"))


def test_auto_shutter_is_given_back_and_a_stage_alone_leaves_it(core):
    driver = MicroManagerDriver(Setup(laser="micro-manager"))
    assert not core.get_auto_shutter()
    driver.close()
    assert (core.get_auto_shutter(), core.get_shutter_open()) == (True, False)
    MicroManagerDriver(Setup(stage="micro-manager"))
    assert core.get_auto_shutter()


@pytest.mark.parametrize("pixels", ["32bitRGB", "64bitRGB", "32bit"])
def test_colour_and_float_pixels_are_read_as_counts(core, pixels):
    core.set_property("Camera", "PixelType", pixels)
    driver = MicroManagerDriver(Setup(spectrometer="micro-manager", **AXIS))
    counts, detector = driver.frame(10, lambda: None), driver.detector()
    assert counts.shape == detector.shift.shape
    assert 0 < np.median(counts) < min(detector.full_scale, 65535) / 4


def test_a_configuration_is_found_by_a_relative_path(monkeypatch):
    monkeypatch.chdir(CONFIG.parents[1])
    setup = Setup(stage="micro-manager", config_file=f"{CONFIG.parent.name}/{CONFIG.name}")
    try:
        assert MicroManagerDriver(setup).position() == (0, 0)
    finally:
        pycromanager.stop_headless()


def test_when_attached_a_move_that_blocks_does_not_hold_up_the_shutter(core, monkeypatch):
    moving, arrived = threading.Event(), threading.Event()

    class Connection:
        """As pyjavaz has it: one call at a time on a socket."""

        def __init__(self, lock):
            self.lock = lock

        def __getattr__(self, name):
            def call(*arguments):
                with self.lock:
                    if name == "set_xy_position":
                        moving.set()
                        arrived.wait(20)
                    return getattr(core, name)(*arguments)

            return call

    main = threading.Lock()
    connect = lambda port, new_socket: Connection(threading.Lock() if new_socket else main)  # noqa: E731
    monkeypatch.setattr(pycromanager, "Core", connect)
    driver = MicroManagerDriver(Setup(laser="micro-manager", stage="micro-manager"))
    driver.switch(True)
    move = threading.Thread(target=driver.start_move, args=(10, 10))
    move.start()
    moving.wait(20)
    driver.switch(False)
    assert (core.get_shutter_open(WHITE), move.is_alive()) == (False, True)
    arrived.set()
    move.join()
