"""How far a run has got, and how long the rest will take."""

import numpy as np

from ramanplate.engine.acquisition import route
from ramanplate.engine.acquisition.plan import Run
from ramanplate.hardware.devices import Clock


class Pace:
    """Times are in the instrument's seconds. `done` counts the run's visits that are behind it."""

    def __init__(self, run: Run, clock: Clock, earlier_s: float) -> None:
        estimates = [route.visit_seconds(visit, run) for visit in run.visits]
        # What is left at the start of each visit, then at the end, and after it.
        self._seconds_from = np.append(np.cumsum(estimates[::-1])[::-1], [0, 0])
        self._clock, self._zero = clock, clock.now() - earlier_s
        self.start_timing(run.visits_done)

    def start_timing(self, done: int) -> None:
        """The pace counts from here, so that a warm-up does not slow it."""
        self._began, self._left_then = self._clock.now(), self._seconds_from[done]

    def elapsed(self) -> float:
        """Since the run first started, without its pauses."""
        return round(self._clock.now() - self._zero, 3)

    def share_done(self, done: int) -> float:
        return float(1 - self._seconds_from[done] / self._seconds_from[0])

    def seconds_left(self, done: int, share: float) -> float:
        """With this share of the next visit made too, at the pace that the run has really kept."""
        this, following = self._seconds_from[done : done + 2]
        left = this - share * (this - following)
        if not left:
            return 0.0
        # A third of the estimate stands in for experience, until there is some.
        prior = self._left_then / 3
        taken = self._clock.now() - self._began
        return float(left * (taken + prior) / (self._left_then - left + prior))
