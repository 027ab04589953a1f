"""Finding a site on which to test whether the beam is blocked."""

from dataclasses import dataclass

from ..data.plan import DARK
from ..project.contents import Contents
from .light import Darks
from .summary import run_rows

# How many of a run's latest spectra are searched.
_LATEST = 50


@dataclass(frozen=True)
class BrightSite:
    """A site that gave plenty of light at this exposure. `visit` indexes the run's visits."""

    visit: int
    site: int
    exposure_ms: float


def latest_bright(contents: Contents, number: int, darks: Darks) -> BrightSite | None:
    """The latest such site of run `number`, if it has one."""
    for row in run_rows(contents, number)[::-1].head(_LATEST).itertuples():
        if row.role != DARK and darks.is_bright(contents.counts(row.Index), row.exposure_ms):
            return BrightSite(row.visit, row.site, row.exposure_ms)
    return None
