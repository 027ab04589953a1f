import pytest

from ramanplate.engine.acquisition import session
from ramanplate.engine.acquisition.history import history_path, update_history
from ramanplate.engine.base.bundled import STANDARD_BANDS
from ramanplate.engine.project.contents import Contents
from support.spectra import SHIFT, addition, peak


def month(rng, number, off=0.0, gain=1.0, width=12, seconds=1):
    bands = sum(
        (3 if at == 1001.4 else 1) * peak(at + off, width) for at in STANDARD_BANDS["polystyrene"]
    )
    edit = addition(rng.normal(3000 * gain * seconds * bands, 5), None, SHIFT, role="polystyrene")
    facts = {
        "time": f"2026-{number:02}-01T10:00:00+01:00",
        "device": "WP",
        "exposure_ms": 1000 * seconds,
    }
    edit.origin.update({name: [str(value)] for name, value in facts.items()})
    return edit.apply(Contents())


def test_standards_of_many_projects_are_followed_and_the_last_one_warns(rng):
    for number in range(1, 6):
        contents = month(rng, number, 0.5, seconds=number)
        assert session.instrument_warnings(contents, "WP") == []
    assert len(update_history(contents).readings) == 5
    (warning,) = session.instrument_warnings(month(rng, 6, 3, 0.5, 18), "WP")
    last = update_history().table("WP", "polystyrene").iloc[-1]
    assert last["shift"] == pytest.approx(3, abs=0.2)
    assert (last["intensity"], last["width"]) == pytest.approx((50, 150), rel=0.12)
    assert all(word in warning for word in ("2026-06-01", "shift", "intensity", "width"))
    assert session.instrument_warnings(Contents(), "another") == []
    update_history(since={"WP": "2026-06-15"})
    assert session.instrument_warnings(month(rng, 7, 0, 0.5), "WP") == []


def test_a_damaged_history_is_named_and_left_as_it_is(rng):
    history_path().write_text("{")
    assert "cannot be read" in session.instrument_warnings(month(rng, 1), "WP")[0]
    assert history_path().read_text() == "{"
