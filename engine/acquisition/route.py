"""The order of a run's wells, the sites in each, and how long it all takes."""

from itertools import product

import numpy as np

from ..base.errors import UserError
from ..base.limits import check_spectra
from ..base.wording import duration, timestamp
from ..data.labels import find_label
from ..data.plan import (
    BLANK,
    BLANK_SITES,
    CONTROL,
    DARK,
    FEWEST_SITES,
    SAMPLE,
    TIME,
    Layout,
    Method,
    Run,
    Visit,
)
from ..data.plate import PlateType
from ..declared import Declared, setting

# For estimates only: a typical stage, and the typical share of sites that hold sample.
_MOVE_TO_WELL_S = 4.0
_MOVE_TO_SITE_S = 0.1
_TYPICAL_YIELD = 0.6


class Repeat(Declared):
    """How often the wells are measured."""

    times: int = setting(1, "Rounds", "More than one makes a time course", 1, 1000)
    every_min: float = setting(30, "Every", "From one round's start to the next", 0.01, 1e5, "min")


ONCE = Repeat()


def plan_run(
    plate: Layout,
    method: Method,
    simulated: bool,
    wells: list[str] | None = None,
    seed: int | None = None,
    repeat: Repeat = ONCE,
) -> Run:
    """Plan the visits of a run, for the whole plate or for `wells`.

    Standards and blanks come first, then the samples with darks between them, then the standards
    again. `seed` fixes a shuffled order, and None draws a new one. A time course goes through
    the samples once in each round, always in the same order.
    """
    seed = int(np.random.default_rng().integers(2**31)) if seed is None else seed
    chosen = [n for n in plate.kind.wells if n in plate.wells and (wells is None or n in wells)]
    if not chosen:
        raise UserError("None of these wells holds anything. Give them a label in Design.")
    stops = [Visit(role=plate.wells[name].role, well=name) for name in chosen]
    samples = [stop for stop in stops if plate.wells[stop.well].holds_cells]
    blanks = [stop for stop in stops if stop.role == BLANK]
    standards = [s for s in stops if s.role != BLANK and not plate.wells[s.well].holds_cells]
    if method.shuffle:
        samples = [samples[at] for at in np.random.default_rng(seed).permutation(len(samples))]
    visits = [*standards, *blanks]
    if repeat.times > 1 and any(find_label(plate.wells[s.well].labels, TIME) for s in samples):
        raise UserError(f'The rounds get the label "{TIME}". Clear it from these wells first.')
    check_spectra(repeat.times * len(samples))
    for number, (at, sample) in product(range(repeat.times), enumerate(samples)):
        if method.dark_every and at % method.dark_every == 0:
            visits.append(Visit(role=DARK))
        visits.append(Visit(role=sample.role, well=sample.well, round=number))
    return Run(
        plate=plate,
        method=method,
        visits=(*visits, *(standards if samples else [])),
        simulated=simulated,
        seed=seed,
        started=timestamp(),
        every_s=60 * repeat.every_min * (repeat.times > 1),
    )


def site_offsets_um(kind: PlateType, method: Method) -> np.ndarray:
    """Each site's (x, y) from the well's centre, as (3 × sites, 2) in µm.

    The grid comes first. Two more sets of spare sites follow, which lie between its points.
    """
    counts = np.array([method.grid_columns, method.grid_rows])
    width = 10 * kind.diameter_mm * method.cover_percent
    step = width / max(counts.max() - 1, 1)
    places = np.array([(x, y) for y, x in product(range(counts[1]), range(counts[0]))], float)
    grid = (places - (counts - 1) / 2) * step
    if method.adaptive:
        grid = grid[_spread_out(places)]
        # Every well gets the first ones, so their order is free to save travel.
        grid[:FEWEST_SITES] = _nearest_first(grid[:FEWEST_SITES])
    # Towards the centre, so that no spare lies outside the grid's own square.
    inwards = np.where(grid > 0, -1, 1) * step
    return np.concatenate([grid, grid + inwards * (0.45, 0.45), grid + inwards * (0.45, 0)])


def _spread_out(places: np.ndarray) -> list[int]:
    """An order in which any first few cover the well: the middle, then always the farthest."""
    order = [int(((places - places.mean(axis=0)) ** 2).sum(axis=1).argmin())]
    apart = np.full(len(places), np.inf)
    while len(order) < len(places):
        apart = np.minimum(apart, ((places - places[order[-1]]) ** 2).sum(axis=1))
        order.append(int(apart.argmax()))
    return order


def _nearest_first(places: np.ndarray) -> np.ndarray:
    """(places, 2) in an order that starts at the first, and always goes on to the nearest."""
    path, left = [places[0]], list(places[1:])
    while left:
        path.append(left.pop(int(np.linalg.norm(left - path[-1], axis=1).argmin())))
    return np.array(path)


def sites_wanted(visit: Visit, method: Method) -> int:
    """How many spectra this visit is to give, at most."""
    if visit.role in (SAMPLE, CONTROL):
        return method.sites
    return min(BLANK_SITES, method.sites) if visit.role == BLANK else 1


def visit_seconds(visit: Visit, method: Method, at_least: bool = False) -> float:
    """An estimate of how long one visit takes, with its moves and prescans.

    That of an adaptive method is the longest, or else `at_least`.
    """
    site = method.site_ms / 1000
    if visit.role == DARK:
        return site
    move = _MOVE_TO_SITE_S + method.settle_ms / 1000
    if visit.role == BLANK:
        site -= (method.averages - method.blank_frames) * method.exposure_ms / 1000
        return _MOVE_TO_WELL_S + sites_wanted(visit, method) * (move + site)
    if visit.role not in (SAMPLE, CONTROL):
        return _MOVE_TO_WELL_S + site
    if method.prescan:
        look_ms = method.glance_ms if at_least else method.prescan_ms
        move = (move + look_ms / 1000) / _TYPICAL_YIELD
    method = method.fewest if at_least else method
    return _MOVE_TO_WELL_S + method.sites * (move + method.site_ms / 1000)


def run_seconds(run: Run, at_least: bool = False) -> float:
    """An estimate of how long the whole run takes, with the laser's warm-up."""
    seconds = np.array([visit_seconds(visit, run.method, at_least) for visit in run.visits])
    return run.method.warm_up_s + with_waits(run, seconds)


def round_seconds(run: Run) -> float:
    """The least that one round of a time course takes."""
    return sum(visit_seconds(visit, run.method, True) for visit in run.visits if visit.round == 1)


def with_waits(run: Run, seconds: np.ndarray) -> float:
    """The sum of the `seconds` that each visit still needs, with the waits between rounds."""
    rounds = np.array([visit.round for visit in run.visits])[seconds > 0]
    if not (run.every_s and len(rounds)):
        return float(seconds.sum())
    by_round = np.bincount(np.maximum.accumulate(rounds) - rounds[0], seconds[seconds > 0])
    return float(by_round[:-1].clip(min=run.every_s).sum() + by_round[-1])


def length_text(least_s: float, most_s: float) -> str:
    """Such as "about 28 h", or "2 h 40 min to 28 h"."""
    least, most = duration(least_s), duration(most_s)
    return f"about {most}" if least == most else f"{least} to {most}"
