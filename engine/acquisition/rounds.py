"""The rounds of a time course: when each is due, and the time in its label."""

import time

from ...hardware.instrument import Instrument
from ..data.plan import TIME, Run
from ..project.contents import Contents
from .pace import Pace
from .summary import run_rows

# Of the interval. A well that is further off its time is labelled with the true one.
_ON_TIME = 0.25


class Rounds:
    """Keeps the time of run `number`. `at` is an index into its visits."""

    def __init__(self, contents: Contents, number: int, instrument: Instrument, pace: Pace) -> None:
        self._run: Run = contents.runs[number]
        # Samples age during a pause too, but a simulated clock stands still.
        self.now = pace.elapsed if instrument.setup.all_simulated else time.time
        rows = run_rows(contents, number).dropna(subset="visit_began_s")
        self._began: dict[int, float] = rows.groupby("visit")["visit_began_s"].first().to_dict()
        self._spent = rows.groupby("visit")["instrument_s"].agg(lambda own: own.max() - own.min())

    def seconds_until(self, at: int) -> float:
        """How long it is until this visit is due. Each well keeps the interval for itself."""
        first = self._first(at)
        due = self._run.visits[at].round * self._run.every_s
        return 0 if first is None else max(first + due - self.now(), 0)

    def begin(self, at: int) -> tuple[float, dict[str, str]]:
        """When this visit began, and the label for what it measures from now on."""
        now, visit, every = self.now(), self._run.visits[at], self._run.every_s
        self._began.setdefault(at, now)
        first, planned = self._first(at), visit.round * every
        true = planned if first is None else now - self._spent.get(at, 0) - first
        minutes = (planned if abs(true - planned) <= _ON_TIME * every else true) / 60
        return self._began[at], {TIME: f"{round(minutes, 2 if every < 600 else 1):g} min"}

    def _first(self, at: int) -> float | None:
        """When this well's first round began, or would have, by the earliest that is known."""
        visits = self._run.visits
        known = min((n for n in self._began if visits[n].well == visits[at].well), default=None)
        return (
            None if known is None else self._began[known] - visits[known].round * self._run.every_s
        )
