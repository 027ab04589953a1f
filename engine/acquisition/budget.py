"""Settings that fit the time there is."""

from itertools import product

from ..data.plan import ENOUGH_SITES, FEWEST_FRAMES, FEWEST_SITES, Layout, Method
from ..declared import changed
from .route import length_text, plan_run, run_seconds

_GRIDS = [(rows, rows + more) for rows in range(1, 31) for more in (0, 1)][:-1]


def fitted(plate: Layout, method: Method, seconds: float) -> Method | None:
    """The method with as many of its sites and frames as are sure to fit. None if none do.

    Sites come first, and frames only once there are enough of those.
    """
    run = plan_run(plate, method, False, seed=0)
    grids = [(method.grid_rows, method.grid_columns)]
    grids += [(rows, columns) for rows, columns in _GRIDS if rows * columns < method.sites]

    def fits(tried: Method) -> bool:
        return run_seconds(run.model_copy(update={"method": tried})) <= seconds

    fewest = min(FEWEST_FRAMES, method.averages)
    frames = {*range(fewest, min(method.averages, 10)), method.averages // 2 or 1, method.averages}
    choices = [(*grid, n) for grid, n in product(grids, frames) if n >= fewest]
    choices.sort(key=lambda c: (min(c[0] * c[1], ENOUGH_SITES), c[2], c[0] * c[1]), reverse=True)
    tries = (changed(method, grid_rows=r, grid_columns=c, averages=n) for r, c, n in choices)
    return next(filter(fits, tries), None)


def plate_length(plate: Layout, method: Method) -> str:
    """How long the plate takes, in words."""
    run = plan_run(plate, method, False, seed=0)
    return length_text(run_seconds(run, at_least=True), run_seconds(run))


def told(plate: Layout, method: Method, fitting: Method | None) -> str:
    """In words: what `fitted` gave for this method, and what that risks."""
    if fitting is None:
        return "Not even one site a well fits. Measure fewer wells, or shorten the exposure."
    said = f"What fits plate {plate.name}: {fitting.described}, in {plate_length(plate, fitting)}."
    if fitting == method:
        return f"{said} Those are your settings."
    if fitting.sites < min(FEWEST_SITES, method.sites):
        return f"{said} Under {FEWEST_SITES} sites a well, scores fall and outliers are missed."
    return f"{said} That is enough for bright samples. Faint ones will lose by it."


def with_exposure(method: Method, exposure_ms: float) -> Method:
    """With frames of at most this exposure, and as many as keep a site's total time.

    An adaptive site takes two frames at least, so its frames never get longer.
    """
    exposure_ms = min(exposure_ms, method.exposure_ms) if method.adaptive else exposure_ms
    total = method.exposure_ms * method.averages
    frames = min(max(-int(-total // exposure_ms), min(FEWEST_FRAMES, method.averages)), 1000)
    return changed(method, averages=frames, exposure_ms=max(min(total // frames, exposure_ms), 1))
