"""A compared measure in plain words."""

import numpy as np
import pandas as pd

from ..base.wording import count
from ..data.amounts import amount_text
from ..measures.definitions import Measure
from ..measures.values import Measured
from ..validation.sentences import opening, p_text
from .result import Difference, Effect, Response


def is_tested(response: Response) -> bool:
    """Whether there were enough replicates for any test."""
    return any(effect.p is not None for effect in response.effects)


def is_found(response: Response) -> bool:
    """Whether any difference, or the slope, is beyond chance after the correction."""
    return any(effect.is_significant for effect in response.effects)


def lead(response: Response) -> str:
    """The answer in one sentence."""
    name, target = response.measure.name, response.settings.roles.target
    if not is_tested(response):
        return f"There are too few replicates to say whether {name} depends on {target}."
    if not is_found(response):
        return f"There is no evidence that {name} depends on {target}."
    if response.slope:
        return f"{name} {'rises' if response.slope.size > 0 else 'falls'} with {target}."
    found = [each for each in response.differences if each.is_significant]
    if len(found) == 1:
        return f"{name} is {_direction(found[0])}."
    return f"{name} differs by {target} in {len(found)} of {len(response.differences)} pairs."


def headline(response: Response) -> str:
    """The size of the slope or of the clearest difference, how sure it is, and the cautions."""
    said = opening(response.simulated, response.settings)
    name, roles, curve = response.measure.name, response.settings.roles, response.curve
    if response.slope:
        step = f"for each {response.unit} of" if response.unit else "for each 1 of"
        said += f"{name} changes by {_sized(response.slope, f' {step} {roles.target}')}."
        if curve and curve.halfway:
            middle, low, high = curve.halfway
            interval = "one sample gives no interval"
            if low is not None and high is not None:
                interval = f"95% interval {amount_text(low)} to {amount_text(high)}"
            said += (
                f" It follows a curve, which is half way at {amount_text(middle, response.unit)} "
                f"(EC50; {interval})."
            )
    else:
        best = min(response.differences, key=lambda e: (1 if e.p is None else e.p, -abs(e.size)))
        which = "The clearest difference" if len(response.differences) > 1 else "The difference"
        said += f"{which}, {best.group} minus {best.against}, is {_sized(best)}."
    if response.comparisons > 1:
        said += f" That p is corrected for {response.comparisons} comparisons."
    return f"{said} Caution: {'; '.join(response.cautions)}." if response.cautions else said


def basis(response: Response) -> str:
    """What it was measured on."""
    used = f"{len(response.ids):,} of {count(response.spectra)}"
    batches = count(len(set(response.batch_of)), "batch")
    return f"It used {used}, as {means_text(response)} in {batches}."


def means_text(response: Response) -> str:
    """Such as "the means of 9 independent samples", or "12 means of 3 independent samples"."""
    units = len(set(response.unit_of))
    samples = response.samples or units
    means = f"{units:,} means" if samples < units else "the means"
    return f"{means} of {count(samples, 'independent sample')}"


def is_followed(response: Response) -> bool:
    """Whether any sample was compared with itself."""
    return any(effect.followed for effect in response.effects)


def is_all_followed(response: Response) -> bool:
    """Whether samples were compared only with themselves."""
    return all(effect.followed == effect.replicates for effect in response.effects)


def how_tested(response: Response) -> str:
    """The test in a few words, and the next step."""
    batch = response.settings.roles.batch or "batch"
    said = (
        "Spectra of one sample are not independent, so each sample counts once, by its mean. "
        f"Samples are compared within their {batch}, and any {batch} that holds only one kind "
        "counts once."
    )
    if is_followed(response):
        followed = (
            f"A sample that was measured at more than one {response.settings.roles.target} counts "
            f"once, by its own {'slope' if response.slope else 'difference'}."
        )
        said = followed if is_all_followed(response) else f"{said} {followed}"
    if not is_tested(response):
        return (
            f"{said} Next: measure every kind in a further {batch}. Or, if there are separate "
            "cultures of each, choose their label as the unit."
        )
    if not is_found(response):
        return f"{said} The interval shows how large an effect could have been missed."
    return said


def effect_table(response: Response) -> pd.DataFrame:
    """A row for each difference, or one for the slope."""
    rows = [
        {
            **({"group": e.group, "against": e.against} if isinstance(e, Difference) else {}),
            "slope" if response.slope else "difference": e.size,
            "95% from": e.low,
            "to": e.high,
            "p": e.p,
            "corrected p": e.corrected,
            "replicates in all": e.replicates,
        }
        for e in response.effects
    ]
    if response.curve and response.curve.halfway:
        rows[0] |= dict(zip(("EC50", "EC50 from", "EC50 to"), response.curve.halfway, strict=True))
    return pd.DataFrame(rows).astype(dict.fromkeys(["95% from", "to", "p", "corrected p"], float))


def effect_texts(response: Response) -> pd.DataFrame:
    """`effect_table` as text, to three figures."""
    return effect_table(response).map(
        lambda cell: cell if isinstance(cell, str) else "" if pd.isna(cell) else amount_text(cell)
    )


def spread_text(measured: Measured, measure: Measure, ids: np.ndarray) -> str:
    """What is usual of a measure among these spectra, and which have no value."""
    values = measured.table[measure.name].reindex(ids).dropna()
    said = [measured.notes.get(measure.name, "")]
    if len(values):
        low, median, high = map(amount_text, values.quantile([0.1, 0.5, 0.9]))
        said.insert(0, f"The median is {median}, and most spectra have {low} to {high}.")
    if doubtful := int(measured.doubtful.filter([measure.name]).reindex(ids).any(axis=1).sum()):
        said.append(f"It divides by less than zero in {count(doubtful)}, so it is unstable.")
    return " ".join(filter(None, said))


def _direction(difference: Difference) -> str:
    how = "higher" if difference.size > 0 else "lower"
    return f"{how} in {difference.group} than in {difference.against}"


def _sized(effect: Effect, per: str = "") -> str:
    size = amount_text(effect.size) + per
    if effect.low is None or effect.high is None or effect.corrected is None:
        return f"{size} (not tested)"
    interval = f"{amount_text(effect.low)} to {amount_text(effect.high)}"
    return f"{size} (95% interval {interval}, {p_text(effect.corrected)})"
