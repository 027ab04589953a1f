import json

import pytest

from ramanplate.engine.acquisition import route, session
from ramanplate.engine.base.errors import UserError
from ramanplate.engine.data.plan import Method, Well
from ramanplate.engine.project.store import read_project
from ramanplate.engine.roles import Roles, neighbours
from support.rigs import carry_on, small_plate

METHOD = Method(grid_rows=2, grid_columns=2, averages=2)


def planned(every_min, plate=None):
    repeat = route.Repeat(times=3, every_min=every_min)
    return route.plan_run(plate or small_plate(H12="blank"), METHOD, True, None, 0, repeat)


def test_rounds_keep_their_interval_with_the_laser_off_between(connect, empty):
    instrument, run, lit_s = connect(), planned(30), []
    sleep = instrument.clock.sleep
    instrument.clock.sleep = lambda s, check: (
        lit_s.append(s * instrument.bench._enabled),
        sleep(s, check),
    )
    pause = {17: lambda runner, _: setattr(runner, "pause_wanted", True)}
    assert carry_on(empty, instrument, session.begin(empty, run), pause)[0].state == "paused"
    assert carry_on(empty, instrument)[0].state == "finished"
    labels, origin = empty.contents.sample_labels, empty.contents.origin
    assert labels["time"].value_counts().to_dict() == dict.fromkeys(
        ["0 min", "30 min", "60 min"], 12
    )
    began = origin["instrument_s"].astype(float).groupby([labels["well"], labels["time"]]).min()
    assert began.groupby(level=0).diff().dropna().to_numpy() == pytest.approx(1800, abs=90)
    assert sum(lit_s) < 1000
    assert empty.contents.runs[0].instrument_seconds == pytest.approx(route.run_seconds(run), 0.05)
    assert neighbours(labels, origin["source"][labels.index], Roles()).nunique() == 9


def test_a_round_that_is_late_gets_its_true_time(connect, empty):
    carry_on(empty, connect(), session.begin(empty, planned(0.5)))
    labels, origin = empty.contents.sample_labels, empty.contents.origin
    own = labels[labels["well"] == "A1"].drop_duplicates("time")
    seconds = origin["visit_began_s"][own.index].astype(float)
    minutes = own["time"].str.removesuffix(" min").astype(float)
    assert minutes.tolist() == pytest.approx((seconds - seconds.min()) / 60, abs=0.01)
    assert minutes.max() > 4


def test_wells_that_have_a_time_already_are_refused():
    plate = small_plate().model_copy(update={"wells": {"A1": Well(labels={"Time": "0"})}})
    with pytest.raises(UserError, match='label "time"'):
        planned(30, plate)


def test_the_command_takes_a_map_a_protocol_and_rounds(run, tmp_path):
    (tmp_path / "map.csv").write_text("Well;strain\nA01;wt\nA02;ko\nA03;Blank\nB1;Polystyrene\n")
    (tmp_path / "p.toml").write_text("[method]\ngrid_rows = 3\ngrid_columns = 4\nwarm_up_s = 0\n")
    files = "--platemap", tmp_path / "map.csv", "--protocol", tmp_path / "p.toml"
    options = "--plate 1 --instrument simulator --speed 1e9 --adaptive --every 10 --times 2 --json"
    status, out, _ = run(
        "acquire", tmp_path / "r.h5", *files, *options.split(), "--operator", "A. B."
    )
    contents = read_project(tmp_path / "r.h5")
    assert (status, json.loads(out)["planned"]) == (0, 48)
    assert set(contents.origin["role"]) == {"sample", "blank", "polystyrene"}
    assert set(contents.origin["operator"]) == {"A. B."}
    pairs = contents.sample_labels[["strain", "time"]].drop_duplicates().to_numpy().tolist()
    assert sorted(pairs) == [[s, t] for s in ("ko", "wt") for t in ("0 min", "10 min")]
    assert "both" in run("acquire", tmp_path / "s.h5", "--plate", "1", "--every", "3")[2]
