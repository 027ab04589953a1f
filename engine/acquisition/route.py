"""The order of a run's wells, the sites in each, and how long it all takes."""

from itertools import product

import numpy as np

from ..base.errors import UserError
from ..base.wording import timestamp
from ..data.plan import BLANK, CONTROL, DARK, SAMPLE, Layout, Method, Run, Visit
from ..data.plate import PlateType

BLANK_SITES = 3
# For estimates only: a typical stage, and the typical share of sites that hold sample.
_MOVE_TO_WELL_S = 4.0
_MOVE_TO_SITE_S = 0.1
_TYPICAL_YIELD = 0.6


def plan_run(
    plate: Layout,
    method: Method,
    simulated: bool,
    wells: list[str] | None = None,
    seed: int | None = None,
) -> Run:
    """Plan the visits of a run, for the whole plate or for `wells`.

    Standards and blanks come first, then the samples with darks between them, then the standards
    again. `seed` fixes a shuffled order, and None draws a new one.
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
    for at, sample in enumerate(samples):
        if method.dark_every and at % method.dark_every == 0:
            visits.append(Visit(role=DARK))
        visits.append(sample)
    return Run(
        plate=plate,
        method=method,
        visits=(*visits, *(standards if samples else [])),
        simulated=simulated,
        seed=seed,
        started=timestamp(),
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
    # Towards the centre, so that no spare lies outside the grid's own square.
    inwards = np.where(grid > 0, -1, 1) * step
    return np.concatenate([grid, grid + inwards * (0.45, 0.45), grid + inwards * (0.45, 0)])


def sites_wanted(visit: Visit, method: Method) -> int:
    """How many spectra this visit is to give."""
    if visit.role in (SAMPLE, CONTROL):
        return method.sites
    return min(BLANK_SITES, method.sites) if visit.role == BLANK else 1


def visit_seconds(visit: Visit, run: Run) -> float:
    """An estimate of how long one visit takes, with its moves and prescans."""
    method = run.method
    site = method.site_ms / 1000
    if visit.role == DARK:
        return site
    move = _MOVE_TO_SITE_S + method.settle_ms / 1000
    if visit.role == BLANK:
        return _MOVE_TO_WELL_S + sites_wanted(visit, method) * (move + site)
    if not run.plate.wells[visit.well].holds_cells:
        return _MOVE_TO_WELL_S + site
    if method.prescan:
        move = (move + method.prescan_ms / 1000) / _TYPICAL_YIELD
    return _MOVE_TO_WELL_S + method.sites * (move + site)


def run_seconds(run: Run) -> float:
    """An estimate of how long the whole run takes, with the laser's warm-up."""
    return run.method.warm_up_s + sum(visit_seconds(visit, run) for visit in run.visits)
