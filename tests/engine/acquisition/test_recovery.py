import numpy as np
import pytest

from ramanplate.engine.acquisition import recovery, summary
from ramanplate.hardware.devices import Glitch
from support.rigs import begin, carry_on, small_plate, stored_sites

SMALL = {"grid_rows": 1, "grid_columns": 2, "averages": 2, "prescan": False, "pause_after": 0}


def test_a_full_plate_with_a_passing_fault_every_ten_wells_finishes(connect, empty, rng):
    instrument, faults = connect(), []
    bench, reconnect = instrument.bench, instrument.reconnect

    def strike(*_):
        faults.append(rng.choice(["usb error", "stalled stage"]))
        bench.faults.add(faults[-1])

    def passed(*arguments):
        assert instrument.laser.state.on is False and not bench.laser_state().on
        bench.faults.clear()
        reconnect(*arguments)

    instrument.reconnect, plate = passed, small_plate("A1:H12")
    begin(empty, instrument, plate, **SMALL)
    ending, _ = carry_on(empty, instrument, after=dict.fromkeys(range(15, 192, 20), strike))
    assert (ending.state, len(faults), len(set(faults))) == ("finished", 9, 2)
    assert stored_sites(empty.path) == sorted((well, n) for well in plate.wells for n in (1, 2))
    log = summary.log_table(empty.contents)["what happened"]
    assert log.str.startswith("Connected again").sum() == 9
    assert "finished" in log.iloc[0]


def test_a_fault_that_keeps_coming_back_ends_the_run(connect, empty, monkeypatch):
    monkeypatch.setattr(recovery, "MOST_GLITCHES", 2)
    instrument = connect()
    begin(empty, instrument, small_plate(), **SMALL)
    drop = lambda *_: instrument.bench.faults.add("usb error")  # noqa: E731
    ending, saved = carry_on(empty, instrument, after=dict.fromkeys(range(9), drop))
    assert (ending.state, len(saved), instrument.laser.state.on) == ("failed", 3, False)
    assert "did not cure it" in ending.message


@pytest.mark.parametrize("danger", ["open interlock", "unplugged", "stop"])
def test_a_glitch_beside_a_danger_waits_for_a_person(connect, empty, danger):
    instrument = connect()
    begin(empty, instrument, small_plate(), **SMALL)

    def frame(*_):
        instrument.laser.stop() if danger == "stop" else instrument.bench.faults.add(danger)
        raise Glitch("A frame was dropped.")

    instrument.reconnect = lambda *_: pytest.fail("It went on by itself.")
    strike = lambda *_: setattr(instrument.bench, "frame", frame)  # noqa: E731
    ending, saved = carry_on(empty, instrument, after={1: strike})
    assert (ending.state, len(saved)) == ("failed", 1)


def test_a_stage_that_stops_half_way_is_not_pushed_again(connect, empty):
    instrument = connect()
    begin(empty, instrument, small_plate("C3"), **SMALL)
    move = instrument.bench.start_move
    instrument.bench.start_move = lambda *place: move(*np.divide(place, 2))
    instrument.reconnect = lambda *_: pytest.fail("It went on by itself.")
    assert "stalled" in carry_on(empty, instrument)[0].message


def test_failed_wells_are_listed_until_they_are_measured_again(connect, empty):
    instrument, plate = connect(), small_plate("A1:A3")
    begin(empty, instrument, plate, grid_rows=2, grid_columns=2, exposure_ms=500_000, pause_after=0)
    carry_on(empty, instrument)
    assert summary.failed_wells(empty.contents, "p1") == ["A1", "A2", "A3"]
    carry_on(empty, instrument, begin(empty, instrument, small_plate("A1:A2"), prescan=False))
    assert summary.failed_wells(empty.contents, "p1") == ["A3"]
