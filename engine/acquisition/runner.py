"""The run: a plain blocking walk through a plan. Whatever ends it, the laser goes off first."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from ...hardware.devices import DeviceError
from ...hardware.instrument import Instrument
from ...hardware.laser_guard import UNKNOWN
from ..base.errors import UserError
from ..base.wording import duration, timestamp
from ..data.plan import BLANK, CONTROL, DARK, SAMPLE, UNSTEADY, Event, Mark, RunState, Visit
from ..progress import Cancelled, Progress
from ..project.store import Project
from . import positioning, route
from .bad_wells import BadWells
from .bright_site import latest_bright
from .navigator import Navigator
from .pace import Pace
from .recorder import Recorder, StalledDisk, conditions
from .recovery import Recovery
from .rounds import Rounds
from .sites import Finding, Measured, SiteReader
from .steering import Steering
from .summary import describe, run_rows, short_visits, sites_by_visit

# Between rounds, the laser is switched off if it would idle this much longer than it warms up.
_IDLE_S = 5
_NO_LIGHT = "No light comes back from the plate. Look for something in the way of the beam."


@dataclass(frozen=True, eq=False)
class Saved:
    """A spectrum that is safe on disk. `counts` is (pixels,), and `site` counts from 1."""

    well: str
    site: int
    role: str
    counts: np.ndarray
    quality: str
    seconds_left: float


@dataclass(frozen=True)
class Ending:
    """The state that a run was left in, and the reason if the user needs one."""

    state: RunState
    message: str = ""


_GOING = Ending("started")


class _Paused(Exception):
    pass


class Runner:
    """Starts or resumes run `number` of the project, and tells `on_saved` of each spectrum.

    From another thread, `progress.cancel` stops it and `pause_wanted` pauses it after this site.
    """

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
        times = run_rows(project.contents, number)["instrument_s"]
        spent_s = max([run.instrument_seconds, *times])
        self._pace = Pace(run, sites_by_visit(project.contents, number), instrument.clock, spent_s)
        self._rounds = Rounds(project.contents, number, instrument, self._pace)
        self._progress, self._recovery = Progress(), Recovery(instrument, self._log)
        self._began_s: float | None = None
        self.pause_wanted = False

    def run(self, progress: Progress) -> Ending:
        """Measure until the run finishes, pauses, stops or fails. Then switch the laser off."""
        self._progress = progress
        self._instrument.laser.arm()
        ending, can_write = Ending("failed", "An unexpected error stopped the run."), True
        try:
            self._log(f"{'Resumed' if self._run.log else 'Started'}: {self._method.described}.")
            self._recovery.carry_out(self._measure, self._check_stop_or_pause)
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
                    self._log(describe(self._project.contents, self.number), ending)
        return ending

    def _measure(self) -> None:
        run, instrument = self._run, self._instrument
        if instrument.simulated != run.simulated:
            raise UserError("A run cannot be part simulated and part real. Start a new one.")
        # The plate's present marks, since it may have been moved and registered again.
        marked = self._project.contents.design.plate(run.plate.name) or run.plate
        plate = run.plate.model_copy(update={"marks": marked.marks, "marked_on": marked.marked_on})
        self._navigator = Navigator(instrument, plate, self._method)
        self._stored = sites_by_visit(self._project.contents, self.number)
        self._steering = Steering(self._project.contents, self.number, instrument.detector.shift)
        ahead = range(self._done, len(run.visits))
        stops = [run.visits[at] for at in (*ahead, *self._short_visits())]
        wells = [visit.well for visit in stops if visit.well]
        instrument.check_exposure(self._method.exposure_ms)
        self._navigator.check_reach(wells)
        self._prepare(wells)
        self._pace.start_timing()
        bad_wells = BadWells(self._method.pause_after)
        for at in ahead:
            self._wait_for_round(at)
            found = self._visit(at)
            self._done += 1
            self._advance()
            if run.visits[at].role in (SAMPLE, CONTROL):
                bad_wells.add(found)
            if self._done < len(run.visits) and (reason := bad_wells.reason_to_pause()):
                raise _Paused(reason)
        self._try_short_wells_again()

    def _prepare(self, wells: list[str]) -> None:
        """Take the darks, recall the blank of a resumed run, and warm the laser up."""
        instrument, method, contents = self._instrument, self._method, self._project.contents
        self._say("Taking darks")
        instrument.laser.off()
        self._reader = SiteReader(instrument, method, self._check)
        rows = run_rows(contents, self.number)
        blanks = rows[(rows["role"] == BLANK) & (rows["quality"] != UNSTEADY)]
        for key, exposure_ms in blanks["exposure_ms"].tail(1).items():
            self._reader.sample_finder.learn_blank(contents.counts(key), exposure_ms)
        self._warm_up(next(iter(wells), ""))

    def _wait_for_round(self, at: int) -> None:
        """In a time course, wait until this visit is due. The sample is not lit meanwhile."""
        instrument, visit = self._instrument, self._run.visits[at]
        if not (visit.round and self._rounds.seconds_until(at)):
            return
        began = instrument.clock.now()
        if (idle_s := self._rounds.seconds_until(at) - self._method.warm_up_s) > _IDLE_S:
            instrument.laser.off()
            self._say(f"Waiting for round {visit.round + 1}, with the laser off")
            instrument.clock.sleep(idle_s, self._check_or_pause)
            self._warm_up(visit.well)
        else:
            self._navigator.go_to_rim(visit.well, self._check)
        instrument.clock.sleep(self._rounds.seconds_until(at), self._check_or_pause)
        self._pace.leave_out(instrument.clock.now() - began)

    def _warm_up(self, well: str) -> None:
        instrument, method = self._instrument, self._method
        self._say(f"Warming the laser up for {duration(method.warm_up_s / instrument.setup.pace)}")
        if method.warm_up_s and well:
            self._navigator.go_to_rim(well, self._check)

        def keep_firing() -> None:
            self._check_or_pause()
            instrument.laser.prepare(0, self._check)

        self._check()
        instrument.laser.on(method.power_percent, self._check)
        instrument.clock.sleep(method.warm_up_s, keep_firing)

    def _visit(self, at: int, again: bool = False) -> list[Finding]:
        """Measure the sites that this visit still lacks, and return what was found at each.

        A site that got no light is left for the second try, since the beam may be blocked.
        """
        visit, method, laser = self._run.visits[at], self._method, self._instrument.laser
        stored, wanted = self._stored[at], route.sites_wanted(visit, method)
        is_timed = self._run.every_s and visit.role in (SAMPLE, CONTROL)
        self._began_s, self._time_label = self._rounds.begin(at) if is_timed else (None, {})
        if visit.role == DARK:
            if not stored:
                self._say("Taking a dark")
                laser.off()
                self._store(at, 1, positioning.here(self._instrument), self._reader.dark())
                laser.on(method.power_percent, self._check)
            return []
        prescan = method.prescan and visit.role in (SAMPLE, CONTROL)
        first = 1 if again else max(stored, default=0) + 1
        last = self._navigator.last_site if prescan else wanted
        doing = f"Trying well {visit.well} again" if again else f"Measuring well {visit.well}"
        found: list[Finding] = []
        glows = False
        for site in (site for site in range(first, last + 1) if site not in stored):
            if len(stored) >= wanted or at in self._steering.sure:
                break
            self._say(doing)
            place = self._go(visit, site)
            if prescan and (finding := self._reader.prescan(glows)) != "sample":
                found.append(finding)
                continue
            measured = self._reader.measure(visit.role, self._steering.enough_frames(at))
            found.append(measured.finding)
            glows = measured.glows
            if measured.finding == "unlit":
                if prescan or not again:
                    continue
                self._pause_if_beam_is_blocked()
            self._store(at, site, place, measured)
        if again or "unlit" not in found:
            self._pace.expect_no_more(at)
        return found

    def _short_visits(self) -> list[int]:
        """Those to try again. The wells of a time course are not, since their time has passed."""
        visits, is_timed = self._run.visits, self._run.every_s
        short = short_visits(self._project.contents, self.number)
        return [at for at in short if not (is_timed and visits[at].role in (SAMPLE, CONTROL))]

    def _try_short_wells_again(self) -> None:
        """A beam that was blocked for a while leaves wells short, just as a lack of sample does."""
        found: set[Finding] = set()
        for at in self._short_visits():
            found_here = self._visit(at, again=True)
            if "unlit" in found_here:
                self._pause_if_beam_is_blocked()
            found.update(found_here)
        # If no site was ever lit, the beam cannot be tested. Pause once, so that a person looks.
        never_lit = found == {"unlit"} and not any(self._stored.values())
        if never_lit and self._run.message != _NO_LIGHT:
            raise _Paused(_NO_LIGHT)

    def _pause_if_beam_is_blocked(self) -> None:
        """Go back to a site that was bright: if that is dark now, the beam is blocked."""
        if bright := latest_bright(self._project.contents, self.number, self._reader.darks):
            self._go(self._run.visits[bright.visit], bright.site)
            if self._reader.is_unlit(bright.exposure_ms):
                raise _Paused(_NO_LIGHT)

    def _store(self, at: int, site: int, place: Mark, measured: Measured) -> None:
        instrument, method, visit = self._instrument, self._method, self._run.visits[at]
        facts = place.model_dump() | measured.facts | conditions(instrument, method, visit)
        facts |= {"visit": at, "site": site, "visit_began_s": self._began_s}
        facts["instrument_s"] = self._pace.elapsed()
        facts |= self._steering.take(at, measured, len(self._stored[at]) + 1)
        self._recorder.spectrum(self._run, visit, measured.counts, facts, self._time_label)
        self._recovery.note_success()
        self._stored[at].add(site)
        self._pace.note_stored(at, len(self._stored[at]))
        left = self._pace.seconds_left()
        self._on_saved(Saved(visit.well, site, visit.role, measured.counts, measured.quality, left))

    def _go(self, visit: Visit, site: int) -> Mark:
        self._check_or_pause()
        return self._navigator.go_to_site(visit, site, self._check)

    def _check(self) -> None:
        self._progress.check()
        self._instrument.laser.check()

    def _check_or_pause(self) -> None:
        self._check()
        self._check_stop_or_pause()

    def _check_stop_or_pause(self) -> None:
        self._progress.check()
        if self.pause_wanted:
            raise _Paused

    def _say(self, text: str) -> None:
        self._progress.update(self._pace.share_done(), text)

    def _log(self, text: str, ending: Ending = _GOING) -> None:
        self._advance(ending, Event(time=timestamp(), text=text))

    def _advance(self, ending: Ending = _GOING, *events: Event) -> None:
        self._recorder.advance(
            events=events,
            visits_done=self._done,
            state=ending.state,
            message=ending.message,
            instrument_seconds=self._pace.elapsed(),
        )
