"""What a spectrum looks like, in words and as an overlay."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..presentation.chart import Chart
from ..presentation.colours import PALETTE
from ..presentation.series import Graph, Series, series_chart
from .matching import ALIKE, GRID, Match

HOW = (
    "The score is the correlation of the two spectra's bands, without their baselines: 1 is the "
    f"same shape. From {ALIKE} a name is suggested. Similar things have similar spectra, and only "
    "what is listed was tried, so judge by the overlay."
)
_TOO_CLOSE = 0.03


def suggestion(found: Sequence[Match]) -> str:
    """Such as "Looks like polystyrene (score 0.97).", or "" if nothing is close."""
    if not found or (best := found[0]).score < ALIKE:
        return ""
    what = f"a usual spectrum with {best.known.name} added" if best.is_added else best.known.name
    but = ", but is still more like the spectra beside it" * best.is_usual
    return f"Looks like {what} (score {best.score:.2f}){but}."


def runner_up(found: Sequence[Match]) -> str:
    """What else it could be or, with no suggestion, what came nearest."""
    best = found[0]
    if best.score < ALIKE:
        return f"The nearest is {best.known.name}, at a score of only {best.score:.2f}."
    second = next((each for each in found if each.known.name != best.known.name), None)
    if second is None:
        return "Nothing else was there to try."
    close = (
        "It could as well be" if abs(best.score - second.score) < _TOO_CLOSE else "The next best is"
    )
    return f"{close} {second.known.name} ({second.score:.2f})."


def match_table(found: Sequence[Match]) -> pd.DataFrame:
    """A row for each match, numbered from 0."""
    rows = [
        (m.known.name, round(m.score, 2), "what is added" if m.is_added else "all", m.known.kept_in)
        for m in found
    ]
    return pd.DataFrame(rows, columns=["known", "score", "compared", "from"])


def overlay(match: Match, simulated: bool) -> Chart:
    """The two curves that were compared, scaled to each other."""
    shared = np.isfinite(match.own)
    own, theirs = (each[shared] for each in (match.own, match.theirs))
    name = "Selected, less the usual" if match.is_added else "Selected"
    lines = [
        Series(name, PALETTE[0], GRID[shared], own / (np.linalg.norm(own) or 1)),
        Series(
            f"Known: {match.known.name}",
            PALETTE[1],
            GRID[shared],
            theirs / (np.linalg.norm(theirs) or 1),
        ),
    ]
    less = " The usual spectrum is taken out of both." * match.is_added
    caption = (
        f"The selected spectrum over that of {match.known.name}, both smoothed, without their "
        f"baselines, and scaled to one length.{less} They correlate at {match.score:.2f}."
    )
    return series_chart("Match", [Graph(lines, "Bands, scaled")], caption, simulated)
