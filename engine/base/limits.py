"""How large input may be. docs/faults.md lists these."""

from .errors import UserError

MOST_FILE_BYTES = 2 << 30
MOST_SPECTRA = 250_000
MOST_POINTS = 50_000
MOST_CLASSES = 200
# The columns of a raw export, which has one for every shift of every axis.
MOST_COLUMNS = 100_000


def check_spectra(number: int) -> None:
    """Raise UserError if a project cannot hold this many spectra."""
    if number > MOST_SPECTRA:
        raise UserError(
            f"That makes {number:,} spectra or more, and a project holds up to {MOST_SPECTRA:,}. "
            "Split them over several projects."
        )


def check_points(number: int) -> None:
    """Raise UserError, worded to follow a file's name, if a spectrum has too many points."""
    if number > MOST_POINTS:
        raise UserError(
            f"it has {number:,} points in a spectrum, and the limit is {MOST_POINTS:,}. Export a "
            "narrower range, or fewer points."
        )
