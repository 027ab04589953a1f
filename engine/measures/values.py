"""The value of each measure for each spectrum."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..base.parallel import processes, reported
from ..base.wording import count
from ..data.spectra import FEWEST_POINTS, Spectra, is_measured, pieces, span, spans
from ..preprocessing import axes
from ..preprocessing.noise import local_noise
from ..preprocessing.quality.rules import has_plateau
from ..preprocessing.recipe import Recipe
from ..processing import Pipeline
from ..progress import Progress
from ..project.contents import Contents
from ..roles import Roles
from .band import band_figure
from .definitions import Band, Component, Formula, Measures, Mixture
from .formula import evaluate, names_in
from .local_baseline import local_baseline, surroundings
from .mixture import amounts_of
from .peak_fit import fit_mean, fitted_figures

_FEWEST_IN_A_BAND = 3
# In cm⁻¹, to each side of its peak.
_NEW_REACH = 25
# A fit takes some milliseconds. More than this are worth the second that processes take to start.
_FITS_AT_A_TIME = 200


@dataclass(frozen=True, eq=False)
class Cleaned:
    """Despiked and calibrated spectra of one axis, whole, with nothing else done to them.

    clipped: (spectra, points) where the detector was saturated.
    """

    spectra: Spectra
    clipped: np.ndarray

    def around(self, band: Band) -> Spectra | None:
        """The band and its surroundings, or None if the axis does not hold all of the band."""
        for at in pieces(self.spectra.shift):
            shift = self.spectra.shift[at]
            inside = ((shift >= band.low) & (shift <= band.high)).sum()
            if inside >= _FEWEST_IN_A_BAND:
                slack = np.median(np.diff(shift))
                if shift[0] <= band.low + slack and shift[-1] >= band.high - slack:
                    near = shift[surroundings(shift, band.low, band.high)]
                    return self.spectra.between(near[0], near[-1])
        return None


@dataclass(frozen=True, eq=False)
class Measured:
    """table: by id, a column for each measure. notes: by measure, why some values are NaN.

    doubtful: by id, a column for each formula, true where it divided by less than zero.
    """

    table: pd.DataFrame
    notes: dict[str, str]
    doubtful: pd.DataFrame


def cleaned(contents: Contents, recipe: Recipe, roles: Roles, progress: Progress) -> list[Cleaned]:
    """All the sample spectra. Of the recipe, only its despiking and its calibration apply."""
    progress.update(0, "Removing cosmic rays")
    found = []
    for raw, despiked in Pipeline(
        contents, roles, None, recipe.calibrates, None, recipe.aligns
    ).despiked(recipe, progress):
        if len(raw.shift) >= FEWEST_POINTS:
            counts = axes.bridged(raw, axes.gaps(raw).ids).intensity
            at_top = counts == counts.max(axis=1, keepdims=True)
            found.append(Cleaned(despiked, at_top & has_plateau(counts)[:, None]))
    return found


def measure(
    parts: list[Cleaned],
    measures: Measures,
    progress: Progress,
    known: dict[Band | Mixture, tuple[Any, str]] | None = None,
) -> Measured:
    """Work out every measure. `known` keeps these parts' bands and mixtures for the next call."""
    known = {} if known is None else known
    ids = np.sort(np.concatenate([part.spectra.ids for part in parts]))
    table, notes, doubtful = pd.DataFrame(index=ids), {}, pd.DataFrame(index=ids)
    for each in measures.items:
        if isinstance(each, Band):
            if each not in known:
                known[each] = _band_values(parts, each, progress)
            values, note = known[each]
        elif isinstance(each, Component):
            if each.mixture not in known:
                known[each.mixture] = _mixture_amounts(parts, each.mixture)
            amounts, note = known[each.mixture]
            values = amounts[each.at] / (amounts.sum(axis=1) if each.figure == "share" else 1)
        else:
            values, note, doubtful[each.name] = _formula_values(each, table)
        table[each.name] = values
        if note:
            notes[each.name] = f"{each.name} has no value for {note}."
    return Measured(table, notes, doubtful)


def measured(contents: Contents, measures: Measures, progress: Progress) -> Measured:
    """The measures of the project's sample spectra, by its own recipe and roles."""
    roles = contents.roles.completed(contents.sample_labels)
    return measure(cleaned(contents, contents.recipe, roles, progress), measures, progress)


def mean_spectrum(spectra: Spectra, ids: np.ndarray) -> Spectra | None:
    """The mean of those that have these ids, as one spectrum. None if there are none."""
    rows = np.isin(spectra.ids, ids)
    if not rows.any():
        return None
    known = np.isfinite(spectra.intensity) & rows[:, None]
    total, sizes = spectra.intensity.sum(axis=0, where=known), known.sum(axis=0)
    mean = total / np.where(sizes, sizes, np.nan)
    return Spectra(spectra.shift, mean[None], pd.DataFrame(index=[0]))


def tallest_band(parts: list[Cleaned], measures: Measures) -> tuple[int, int]:
    """Limits for a new band: around the tallest sharp peak that no measure has yet."""
    from scipy.ndimage import median_filter

    spectra = max((part.spectra for part in parts), key=len)
    shift, mean = spectra.shift, np.nanmean(spectra.intensity[:200], axis=0)
    points = max(int(4 * _NEW_REACH / np.median(np.diff(shift))), 3)
    height = np.nan_to_num(mean - median_filter(mean, points, mode="nearest"))
    height[(shift < max(shift[0] + _NEW_REACH, 400)) | (shift > shift[-1] - _NEW_REACH)] = 0
    for band in (each for each in measures.items if isinstance(each, Band)):
        height[(shift > band.low) & (shift < band.high)] = 0
    centre = round(shift[height.argmax()] if height.max() > 0 else np.median(shift))
    return centre - _NEW_REACH, centre + _NEW_REACH


def _formula_values(formula: Formula, table: pd.DataFrame) -> tuple[pd.Series, str, np.ndarray]:
    columns = {name: table[name].to_numpy() for name in table}
    numbers, is_doubtful = evaluate(formula.expression, columns, len(table))
    values = pd.Series(numbers, table.index)
    lacking = table[list(names_in(formula.expression, list(table)))].isna().any(axis=1)
    causes = {
        "without a part of it": lacking.sum(),
        "where it divides by zero or is not defined": (values.isna() & ~lacking).sum(),
    }
    return values, _told(causes), is_doubtful


def _mixture_amounts(parts: list[Cleaned], mixture: Mixture) -> tuple[pd.DataFrame, str]:
    """By id, a column for each component, and how many have no value, and why."""
    shift, components, found = np.array(mixture.shift), np.array(mixture.spectra), []
    for part in parts:
        own = amounts_of(components, shift, part.spectra.on(shift).intensity)
        own[part.clipped[:, is_measured(shift, part.spectra.shift)].any(axis=1)] = np.nan
        found.append(pd.DataFrame(own, part.spectra.ids))
    amounts = pd.concat(found)
    return amounts, _told({f"saturated or not whole over {spans(shift)}": amounts[0].isna().sum()})


def _band_values(parts: list[Cleaned], band: Band, progress: Progress) -> tuple[pd.Series, str]:
    """By id, and how many have no value, and why."""
    found, causes = [], dict[str, int]()

    def lose(spectra: int, why: str) -> None:
        causes[why] = causes.get(why, 0) + spectra

    for part in parts:
        values, near = pd.Series(np.nan, part.spectra.ids), part.around(band)
        found.append(values)
        if near is None:
            covered = spans(part.spectra.shift)
            why = f"whose axis ({covered}) has too little of {span(band.low, band.high)}"
            lose(len(values), f"{why}, or under {_FEWEST_IN_A_BAND} points there")
            continue
        own = (part.spectra.shift >= band.low) & (part.spectra.shift <= band.high)
        is_clipped = part.clipped[:, own].any(axis=1)
        is_whole = np.isfinite(part.spectra.intensity[:, own]).all(axis=1)
        near = near.take(is_whole & ~is_clipped)
        if len(near):
            values[near.ids] = _figures(band, axes.bridged(near, axes.gaps(near).ids), progress)
        lose(is_clipped.sum(), "saturated there")
        lose((~is_whole & ~is_clipped).sum(), "with missing values there")
        lose(values[near.ids].isna().sum(), "in which no whole band stands above the noise")
    return pd.concat(found), _told(causes)


def _figures(band: Band, near: Spectra, progress: Progress) -> np.ndarray:
    shift, rows = near.shift, near.intensity
    noise = local_noise(rows).mean(axis=1)
    if band.shape is None:
        net = rows - local_baseline(shift, rows, band.low, band.high)
        return band_figure(band, shift, net, noise)
    usual = fit_mean(band, shift, rows.mean(axis=0))
    if len(rows) <= _FITS_AT_A_TIME:
        return np.array(fitted_figures(band, shift, rows, noise, usual))
    lots = np.array_split(np.arange(len(rows)), 1 + len(rows) // _FITS_AT_A_TIME)
    with processes() as pool:
        fits = [pool.submit(fitted_figures, band, shift, rows[at], noise[at], usual) for at in lots]
        return np.concatenate(reported(fits, progress, f"Fitting {band.name}"))


def _told(causes: dict[str, int]) -> str:
    return ", and ".join(f"{count(int(number))} {why}" for why, number in causes.items() if number)
