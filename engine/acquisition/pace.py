"""How far a run has got, and how long the rest will take."""

import numpy as np

from ...hardware.devices import Clock
from ..data.plan import Run
from . import route


def seconds_by_visit(run: Run, stored: dict[int, set[int]]) -> np.ndarray:
    """An estimate for the sites that each visit still lacks, given those that are stored."""
    return np.array([_seconds(run, at, len(stored[at])) for at in range(len(run.visits))])


def _seconds(run: Run, at: int, sites_stored: int) -> float:
    visit = run.visits[at]
    share_left = 1 - sites_stored / route.sites_wanted(visit, run.method)
    return share_left * route.visit_seconds(visit, run)


class Pace:
    """In the instrument's seconds. `at` is a visit's place on the run's route."""

    def __init__(self, run: Run, stored: dict[int, set[int]], clock: Clock, spent_s: float) -> None:
        self._run, self._left = run, seconds_by_visit(run, stored)
        self._whole = sum(route.visit_seconds(visit, run) for visit in run.visits)
        self._clock, self._zero = clock, clock.now() - spent_s
        self.start_timing()

    def start_timing(self) -> None:
        """The pace counts from here, so that a warm-up does not slow it."""
        self._began, self._left_then = self._clock.now(), self._left.sum()

    def note_stored(self, at: int, sites: int) -> None:
        self._left[at] = _seconds(self._run, at, sites)

    def expect_no_more(self, at: int) -> None:
        self._left[at] = 0

    def elapsed(self) -> float:
        """Since the run first started, without its pauses."""
        return round(self._clock.now() - self._zero, 3)

    def share_done(self) -> float:
        return float(1 - self._left.sum() / self._whole)

    def seconds_left(self) -> float:
        """The estimate for what is left, at the pace that the run has really kept."""
        left = self._left.sum()
        # A third of the estimate stands in for experience, until there is some.
        prior = self._left_then / 3
        taken = self._clock.now() - self._began
        return float(left * (taken + prior) / (self._left_then - left + prior))
