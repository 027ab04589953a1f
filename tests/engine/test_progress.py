import pytest

from ramanplate.engine.progress import Cancelled, Progress, Stopwatch


def test_a_stage_reports_within_its_share_and_is_cancelled_with_the_whole():
    seen = []
    whole = Progress(lambda *report: seen.append(report))
    stage = whole.between(0.2, 0.6)
    stage.update(0.5, "Fitting")
    assert seen == [(pytest.approx(0.4), "Fitting")]
    whole.cancel()
    for part in (stage, stage.between(0, 1)):
        with pytest.raises(Cancelled):
            part.check()


def test_the_time_left_follows_from_the_stage_under_way(monkeypatch):
    now = [0.0]
    monkeypatch.setattr("time.monotonic", lambda: now[0])
    watch = Stopwatch()

    def at(seconds, share=None):
        now[0] = seconds
        if share is not None:
            watch.note(share)
        return watch.text()

    assert at(1) == ""
    assert at(3) == " (3 s)"
    assert at(10, 0.1) == " (10 s, about 1 min 30 s left)"
    assert at(15) == " (15 s, about 1 min 25 s left)"
    assert at(20, 0) == " (20 s)"
    assert at(24, 0.5) == " (24 s, about 4 s left)"
