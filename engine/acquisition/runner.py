"""The run: a plain blocking walk through a plan. Whatever ends it, the laser goes off first."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from ramanplate.engine.acquisition import positioning, route
from ramanplate.engine.acquisition.frames import Glimpse, average, glimpse, suggested_ms
from ramanplate.engine.acquisition.plan import BLANK, DARK, Mark, RunState, Visit
from ramanplate.engine.acquisition.recorder import Recorder, StalledDisk
from ramanplate.engine.acquisition.scout import Scout
from ramanplate.engine.acquisition.summary import run_rows
from ramanplate.engine.errors import UserError
from ramanplate.engine.progress import Cancelled, Progress
from ramanplate.engine.project.store import Project
from ramanplate.engine.wording import duration
from ramanplate.hardware.devices import DeviceError
from ramanplate.hardware.instrument import Instrument
from ramanplate.hardware.laser_guard import UNKNOWN

# A few empty sites in a row are chance, however many wells they span.
_FEWEST_BAD_SITES = 25


@dataclass(frozen=True, eq=False)
class Saved:
    """A spectrum that is safe on disk. `site` counts from 1."""

    well: str
    site: int
    role: str
    counts: np.ndarray
    quality: str
    seconds_left: float


@dataclass(frozen=True)
class Ending:
    state: RunState
    message: str = ""


class _Paused(Exception):
    pass


class Runner:
    """Starts or resumes run `number` of the project. `progress.cancel` is Stop."""

    def __init__(
        self,
        project: Project,
        number: int,
        instrument: Instrument,
        on_saved: Callable[[Saved], None] = lambda saved: None,
    ) -> None:
        self._project, self.number, self._instrument = project, number, instrument
        self._on_saved = on_saved
        self._recorder = Recorder(project, number, instrument.detector)
        self._run = run = project.contents.runs[number]
        self._method, self._done = run.method, run.visits_done
        self._offsets = route.site_offsets_um(run.plate.kind, run.method)
        estimates = [route.visit_seconds(visit, run) for visit in run.visits]
        self._seconds_from = np.append(np.cumsum(estimates[::-1])[::-1], 0)
        self._bad_wells: list[str] = []
        self._bad_sites = 0
        self._earlier_s, self._began = run.instrument_seconds, instrument.clock.now()
        self._progress = Progress()
        self.pause_wanted = False

    def run(self, progress: Progress) -> Ending:
        self._progress = progress
        self._instrument.laser.arm()
        ending, can_write = Ending("failed", "An unexpected error stopped the run."), True
        try:
            self._measure()
            ending = Ending("finished")
        except _Paused as pause:
            ending = Ending("paused", str(pause))
        except (Cancelled, KeyboardInterrupt):
            ending = Ending("stopped")
        except (DeviceError, UserError) as error:
            can_write = not isinstance(error, StalledDisk)
            ending = Ending("stopped") if progress.cancelled else Ending("failed", str(error))
        finally:
            self._instrument.laser.off()
            if self._instrument.laser.state.on is not False:
                ending = Ending(ending.state, f"{UNKNOWN} {ending.message}".strip())
            if can_write:
                with suppress(UserError):  # A run left as "started" can be resumed just the same.
                    self._advance(ending)
        return ending

    def _measure(self) -> None:
        run, instrument = self._run, self._instrument
        if instrument.simulated != run.simulated:
            raise UserError("A run cannot be part simulated and part real. Start a new one.")
        # The plate's present marks, since it may have been moved and registered again.
        marked = self._project.contents.design.plate(run.plate.name) or run.plate
        plate = run.plate.model_copy(update={"marks": marked.marks, "marked_on": marked.marked_on})
        self._registration = positioning.locate(instrument, plate)
        self._check_plan()
        self._advance(Ending("started"))
        rows = run_rows(self._project.contents, self.number)
        saved = rows[rows["visit"] == self._done]
        self._earlier_s = max([self._earlier_s, *rows["instrument_s"]])
        self._prepare()
        self._paced_from = instrument.clock.now(), self._seconds_from[self._done]
        for visit in run.visits[self._done :]:
            self._visit(visit, saved["site"].tolist())
            saved = saved[:0]
            self._done += 1
            self._advance(Ending("started"))
            self._pause_if_hopeless()

    def _check_plan(self) -> None:
        """Refuse now what would stop the run in the night."""
        self._instrument.check_exposure(self._method.exposure_ms)
        corners = [self._offsets[at] for at in np.abs(self._offsets).sum(axis=1).argsort()[-4:]]
        for well in {visit.well for visit in self._run.visits[self._done :] if visit.well}:
            for offset in corners:
                at = self._place(well, offset)
                try:
                    self._instrument.motion.check_reach(x=at.x_um, y=at.y_um, z=at.z_um)
                except DeviceError as error:
                    raise UserError(f"Well {well} is out of reach. {error}") from error

    def _prepare(self) -> None:
        instrument, method = self._instrument, self._method
        self._say(f"Warming the laser up for {duration(method.warm_up_s / instrument.setup.pace)}")
        instrument.laser.off()
        dark = glimpse(instrument.frame(method.prescan_ms, self._check), instrument.detector)
        self._scout = Scout(instrument.detector, dark.level)
        rows = run_rows(self._project.contents, self.number)
        for key, exposure_ms in rows.loc[rows["role"] == BLANK, "exposure_ms"].tail(1).items():
            self._scout.learn_blank(self._project.contents.counts(key), exposure_ms)
        # Near the rim of a well that comes next, so that no site is bleached by the wait.
        wells = [visit.well for visit in self._run.visits[self._done :] if visit.well]
        if method.warm_up_s and wells:
            rim = np.array([0, 450 * self._run.plate.kind.diameter_mm])
            positioning.go(instrument, self._place(wells[0], rim), self._check)
        self._check()
        instrument.laser.on(method.power_percent)
        instrument.clock.sleep(method.warm_up_s, self._check_or_pause)

    def _visit(self, visit: Visit, saved: list[int]) -> None:
        """`saved` has the sites of this visit that were stored before the run was cut off."""
        method, laser = self._method, self._instrument.laser
        if visit.role == DARK:
            if not saved:
                self._say("Taking a dark")
                laser.off()
                self._expose(visit, 1, positioning.here(self._instrument), method.exposure_ms)
                laser.on(method.power_percent)
        elif self._run.plate.wells[visit.well].holds_cells:
            self._visit_sample(visit, saved)
        else:
            sites = min(route.BLANK_SITES, method.sites) if visit.role == BLANK else 1
            for site in range(len(saved) + 1, sites + 1):
                at = self._go(visit, self._offsets[site - 1] * (visit.role == BLANK))
                exposure_ms = method.exposure_ms if visit.role == BLANK else self._safe_exposure()
                self._expose(visit, site, at, exposure_ms)

    def _visit_sample(self, visit: Visit, saved: list[int]) -> None:
        method, found = self._method, []
        taken, last = len(saved), len(self._offsets) if method.prescan else method.sites
        for site in range(max(saved, default=0) + 1, last + 1):
            if taken >= method.sites:
                break
            at = self._go(visit, self._offsets[site - 1])
            found.append(self._prescan() if method.prescan else "sample")
            if found[-1] == "sample":
                taken += 1
                found[-1] = self._expose(visit, site, at, method.exposure_ms, taken / method.sites)
        if saved or "sample" in found:
            self._bad_wells, self._bad_sites = [], 0
        else:
            self._bad_wells.append("saturated" if "saturated" in found else "empty")
            self._bad_sites += len(found)

    def _prescan(self) -> str:
        method, full_scale = self._method, self._instrument.detector.full_scale
        counts = self._frames(method.prescan_ms, 1)[0]
        seen, has_sample = self._scout.look(counts, method.prescan_ms)
        highest = seen.highest_at(method.exposure_ms / method.prescan_ms, self._scout.dark_level)
        return _finding(seen.saturated or highest >= full_scale, has_sample)

    def _safe_exposure(self) -> float:
        """A standard scatters far more than cells do."""
        detector, longest = self._instrument.detector, self._method.exposure_ms
        exposure_ms = max(longest / 100, detector.shortest_ms)
        seen = glimpse(self._frames(exposure_ms, 1)[0], detector)
        return min(suggested_ms(seen, exposure_ms, detector, self._scout.dark_level), longest)

    def _frames(self, exposure_ms: float, number: int) -> np.ndarray:
        skip = self._method.discard_first
        return np.array(
            [self._instrument.frame(exposure_ms, self._check) for _ in range(number + skip)][skip:]
        )

    def _expose(
        self, visit: Visit, site: int, at: Mark, exposure_ms: float, share: float = 1
    ) -> str:
        """Measure and store one spectrum. `share` is how much of the visit that completes."""
        instrument, method = self._instrument, self._method
        counts = average(self._frames(exposure_ms, method.averages), instrument.detector.full_scale)
        if visit.role != DARK:
            instrument.laser.confirm()
        seen, has_sample = self._judge(visit, counts, exposure_ms)
        facts = at.model_dump() | {
            "visit": self._done,
            "site": site,
            "exposure_ms": exposure_ms,
            "averages": method.averages,
            "power_percent": 0 if visit.role == DARK else instrument.laser.power_percent,
            "measured_mw": method.measured_mw or None,
            "temperature_c": instrument.temperature_c(),
            "prescan": "yes" if method.prescan else "no",
            "quality": seen.quality,
            "instrument_s": round(self._elapsed(), 3),
        }
        self._recorder.spectrum(self._run, visit, counts, facts)
        left = self._seconds_left(share)
        self._on_saved(Saved(visit.well, site, visit.role, counts, seen.quality, left))
        return _finding(seen.saturated, has_sample)

    def _judge(self, visit: Visit, counts: np.ndarray, exposure_ms: float) -> tuple[Glimpse, bool]:
        if visit.role == BLANK:
            self._scout.learn_blank(counts, exposure_ms)
        if visit.well and self._run.plate.wells[visit.well].holds_cells:
            return self._scout.look(counts, exposure_ms)
        return glimpse(counts, self._instrument.detector), False

    def _go(self, visit: Visit, offset_um: np.ndarray) -> Mark:
        self._check_or_pause()
        self._say(f"Measuring well {visit.well}")
        at = positioning.go(self._instrument, self._place(visit.well, offset_um), self._check)
        self._instrument.clock.sleep(self._method.settle_ms / 1000, self._check)
        return at

    def _place(self, well: str, offset_um: np.ndarray) -> Mark:
        return self._registration.to_stage(self._run.plate.kind.centre_um(well) + offset_um)

    def _pause_if_hopeless(self) -> None:
        bad, limit = self._bad_wells, self._method.pause_after
        more = self._done < len(self._run.visits)
        if more and 0 < limit <= len(bad) and self._bad_sites >= _FEWEST_BAD_SITES:
            remedy = (
                "Start again with a shorter exposure or less power."
                if "saturated" in bad
                else "Check the focus, the beam and the registration."
            )
            raise _Paused(
                f"{len(bad)} wells in a row were {' or '.join(sorted(set(bad)))}. {remedy}"
            )

    def _check(self) -> None:
        self._progress.check()
        self._instrument.laser.check()

    def _check_or_pause(self) -> None:
        self._check()
        if self.pause_wanted:
            raise _Paused

    def _say(self, text: str) -> None:
        self._progress.update(1 - self._seconds_from[self._done] / self._seconds_from[0], text)

    def _elapsed(self) -> float:
        return self._earlier_s + self._instrument.clock.now() - self._began

    def _seconds_left(self, share: float) -> float:
        """The estimate for what is left, at the pace that the run has really kept."""
        this, following = self._seconds_from[self._done : self._done + 2]
        left = this - share * (this - following)
        began, then_left = self._paced_from
        # A third of the estimate stands in for experience, until there is some.
        prior = then_left / 3
        return float(
            left * (self._instrument.clock.now() - began + prior) / (then_left - left + prior)
        )

    def _advance(self, ending: Ending) -> None:
        self._recorder.advance(
            visits_done=self._done,
            state=ending.state,
            message=ending.message,
            instrument_seconds=round(self._elapsed(), 3),
        )


def _finding(saturated: bool, has_sample: bool) -> str:
    return "saturated" if saturated else "sample" if has_sample else "empty"
