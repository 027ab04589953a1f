"""The adaptive policy as a run uses it. In a fixed run it never ends anything early."""

from functools import partial

import numpy as np

from ..data.plan import BLANK, CONTROL, SAMPLE, UNSTEADY
from ..project.contents import Contents
from .adaptive import AS_BEFORE, ENDS_EARLY, LIMIT, QUIET, SURE, Adaptive
from .sites import Enough, Measured
from .summary import run_rows, sites_by_visit, sure_visits


class Steering:
    """Starts from what run `number` has stored. `sure` has the visits that need no more sites."""

    def __init__(self, contents: Contents, number: int, shift: np.ndarray) -> None:
        self._run, self.sure = contents.runs[number], sure_visits(contents, number)
        self._policy = Adaptive(shift, self._run.method.sites)
        # By well, its sites in a time course's first round. Other sites later would fake a trend.
        self._first_round: dict[str, int] = {}
        if self._run.method.adaptive:
            pairs = (zip(block.ids, block.intensity, strict=True) for block in contents.blocks)
            counts = dict(pair for each in pairs for pair in each)
            stored = sites_by_visit(contents, number)
            for row in run_rows(contents, number).itertuples():
                self._learn(row.visit, counts[row.Index], row.quality, row.noise)
                if row.why_sites == SURE:
                    self._first_round[row.well] = len(stored[row.visit])

    def enough_frames(self, at: int) -> Enough | None:
        """What ends a site of this visit early."""
        return partial(self._policy.has_enough_frames, at) if self._run.method.adaptive else None

    def take(self, at: int, measured: Measured, sites: int) -> dict[str, object]:
        """Learn from a spectrum that gives its well this many `sites`. Returns what to record."""
        method, visit = self._run.method, self._run.visits[at]
        if not method.adaptive:
            return {}
        noise = self._policy.noise_of(measured.frames)
        self._learn(at, measured.counts.astype(np.float32), measured.quality, noise)
        if visit.role not in (SAMPLE, CONTROL):
            return {}
        why = LIMIT if sites == method.sites else ""
        if visit.round and sites == self._first_round.get(visit.well):
            why = AS_BEFORE
        elif not visit.round and self._policy.has_enough_sites(at):
            why, self._first_round[visit.well] = SURE, sites
        if why in ENDS_EARLY:
            self.sure.add(at)
        return {
            "noise": noise,
            "most_averages": method.averages,
            "why_averages": QUIET if len(measured.frames) < method.averages else LIMIT,
            "why_sites": why,
        }

    def _learn(self, at: int, counts: np.ndarray, quality: str, noise: float) -> None:
        role = self._run.visits[at].role
        if role == BLANK and quality != UNSTEADY:
            self._policy.learn_blank(counts)
        elif role in (SAMPLE, CONTROL) and quality == "good" and not self._run.visits[at].round:
            self._policy.learn(at, counts, noise)
