"""How far a run has got, and how long the rest will take."""

import numpy as np

from ...hardware.devices import Clock
from ..data.plan import Run
from . import route


def seconds_by_visit(run: Run, stored: dict[int, set[int]], at_least: bool = True) -> np.ndarray:
    """Estimated seconds (visits,) that each visit still needs, given its `stored` sites."""
    seconds = [_seconds(run, at, len(stored[at]), at_least) for at in range(len(run.visits))]
    if run.method.adaptive:  # Its finished wells seldom have all their sites.
        seconds[: run.visits_done] = [0.0] * run.visits_done
    return np.array(seconds)


def _seconds(run: Run, at: int, sites_stored: int, at_least: bool = True) -> float:
    visit, method = run.visits[at], run.method.fewest if at_least else run.method
    share_left = max(1 - sites_stored / route.sites_wanted(visit, method), 0)
    return share_left * route.visit_seconds(visit, run.method, at_least)


class Pace:
    """A run's progress, in the instrument's seconds. `at` is an index into the run's visits."""

    def __init__(self, run: Run, stored: dict[int, set[int]], clock: Clock, spent_s: float) -> None:
        self._run, self._left = run, seconds_by_visit(run, stored)
        self._whole = sum(route.visit_seconds(visit, run.method, True) for visit in run.visits)
        self._clock, self._zero = clock, clock.now() - spent_s
        self.start_timing()

    def start_timing(self) -> None:
        """Measure the run's speed from now on, so that the warm-up does not count against it."""
        self._began, self._left_then = self._clock.now(), self._left.sum()

    def leave_out(self, seconds: float) -> None:
        """Keep a wait from counting against the run's speed."""
        self._began += seconds

    def note_stored(self, at: int, sites: int) -> None:
        """Record that visit `at` now has this many sites stored."""
        self._left[at] = _seconds(self._run, at, sites)

    def expect_no_more(self, at: int) -> None:
        """Count visit `at` as done, even if it gave fewer spectra than planned."""
        self._left[at] = 0

    def elapsed(self) -> float:
        """Seconds since the run first started, without its pauses."""
        return round(self._clock.now() - self._zero, 3)

    def share_done(self) -> float:
        """The share of the estimated time that is behind, from 0 to 1."""
        return float(1 - self._left.sum() / self._whole)

    def seconds_left(self) -> float:
        """The estimate for what is left, scaled by how fast the run has really been."""
        left = self._left.sum()
        # As if part of the run had gone to plan, so that the first sites cannot swing it. An
        # adaptive plan says little, so it counts for less.
        prior = self._left_then / (30 if self._run.method.adaptive else 3) or 1
        taken = self._clock.now() - self._began
        return route.with_waits(
            self._run, self._left * (taken + prior) / (self._left_then - left + prior)
        )
