"""Finding the few spectra that the kept ones are mixtures of. No label has a say in them."""

import warnings

import numpy as np
import pandas as pd

from ..base.errors import UserError
from ..base.wording import count
from ..data.spectra import Spectra, means_by_number, point_widths, stack
from ..interchange import purest_by_vca
from ..measures.mixture import amounts_of, flattened
from ..measures.values import Cleaned
from ..preprocessing import axes
from ..preprocessing.baseline import ModPoly
from ..preprocessing.noise import local_noise
from ..preprocessing.step import Context
from ..processing import Processed
from ..progress import Progress
from ..project.contents import Contents
from ..roles import batch_numbers
from ..validation.analysis import Settings
from ..validation.inputs import check_some_are_kept
from ..validation.left_out import left_out_notes
from ..validation.provenance import recorded
from .result import Asked, Unmixing

# The components are learned from at most this many spectra, at random.
MOST_LEARNED = 3000
# Each half of the spectra must have this many for each component.
_FEWEST_FOR_EACH = 2
# VCA works on this many of the main directions, and starts this often.
_DIRECTIONS, _STARTS = 30, 10


def find_components(
    contents: Contents,
    settings: Settings,
    processed: Processed,
    parts: list[Cleaned],
    asked: Asked,
    progress: Progress,
) -> Unmixing:
    """The components of `parts`. `processed` says which spectra are kept, and over what range.

    The recipe's later steps play no part: normalising would take the amounts away.
    """
    roles, excluded = settings.roles, processed.excluded(contents.decisions)
    check_some_are_kept(excluded, excluded, (), processed.recipe)
    kept, shift = excluded.index[excluded == ""], processed.spectra.shift
    some = np.random.default_rng(settings.seed).permutation(kept)[:MOST_LEARNED]
    spectra = stack(axes.among([part.spectra for part in parts], some), shift)
    spectra = spectra.take(np.isfinite(spectra.intensity).all(axis=1))
    if len(spectra) < (needed := 2 * _FEWEST_FOR_EACH * asked.number):
        raise UserError(
            f"{asked.number} components need {needed} or more kept spectra, and there are "
            f"{count(len(spectra))}."
        )
    progress.update(0.2, "Finding components")
    levelled = ModPoly().apply(spectra, Context(progress=progress))
    found = _components(levelled, asked, settings.seed)
    if np.linalg.matrix_rank(found) < asked.number:
        raise UserError(f"The spectra differ in too few ways for {asked.number} components.")
    found /= np.abs(found) @ point_widths(shift)[:, None]
    amounts = amounts_of(found, shift, spectra.intensity)
    order = np.argsort(-amounts.sum(axis=0))
    found, amounts = found[order], amounts[:, order]
    batch_of = batch_numbers(contents.labels.loc[spectra.ids], roles).to_numpy()
    matches: list[np.ndarray] = []
    for half in _halves(batch_of, needed // 2, settings.seed):
        progress.update(0.5 + 0.25 * len(matches), "Finding them again in each half")
        matches.append(_matched(found, _components(levelled.take(half), asked, settings.seed)))
    flat, noise = flattened(shift, spectra.intensity), local_noise(spectra.intensity)
    total, left_out = (flat**2).sum(), excluded[excluded != ""].to_dict()
    notes = [*processed.notes, *left_out_notes(contents, left_out, roles.batch)]
    return Unmixing(
        **recorded(contents, settings, processed, shift, left_out, notes),
        question=asked,
        spectra=len(excluded),
        kept=len(kept),
        batches=len(set(batch_of)),
        components=[[float(f"{value:.6g}") for value in row] for row in found],
        explained=1 - ((flat - amounts @ flattened(shift, found)) ** 2).sum() / total,
        noise=min((noise**2).sum() / total, 1),
        supported=_above_noise(flat, noise, asked.number),
        shares=(amounts.sum(axis=0) / amounts.sum()).tolist(),
        batch_shares=_between_batches(amounts, batch_of).tolist(),
        recurrence=np.min(matches, axis=0).tolist(),
    )


def _components(levelled: Spectra, asked: Asked, seed: int) -> np.ndarray:
    """(components, points), of spectra without their baselines."""
    from sklearn.decomposition import NMF
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.utils.extmath import randomized_svd

    rows = levelled.intensity / (np.abs(levelled.intensity).max() or 1)
    if asked.method == "VCA":
        ways = randomized_svd(rows, min(_DIRECTIONS, *rows.shape), random_state=seed)[2]
        tries = [purest_by_vca(rows @ ways.T, asked.number, seed + n) for n in range(_STARTS)]
        return max(tries, key=_spread) @ ways
    # A start with its zeros left in gives purer components than the library's usual one.
    model = NMF(asked.number, init="nndsvd", max_iter=500, random_state=seed)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return model.fit(rows.clip(0)).components_


def _above_noise(rows: np.ndarray, noise: np.ndarray, most: int) -> int:
    """How many directions are stronger than noise of this SD at each point could make them."""
    from sklearn.utils.extmath import randomized_svd

    even = rows / noise.mean(axis=1, keepdims=True) / (noise.mean(axis=0) / noise.mean())
    # Pure noise reaches the sum of these roots (Marchenko and Pastur). Its SD is only estimated.
    limit = 1.25 * np.sqrt(rows.shape).sum()
    return int((randomized_svd(even, most, random_state=0)[1] > limit).sum())


def _spread(rows: np.ndarray) -> float:
    """The larger, the wider the angles between the rows."""
    ways = rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-30)
    return float(np.linalg.slogdet(ways @ ways.T)[1])


def _halves(batch_of: np.ndarray, fewest: int, seed: int) -> list[np.ndarray]:
    """Masks of two halves: of whole batches, or at random if that leaves one with too few."""
    by_size = pd.Series(batch_of).value_counts().index
    is_first = np.isin(batch_of, by_size[::2])
    if min(is_first.sum(), (~is_first).sum()) < fewest:
        is_first = np.random.default_rng(seed).permutation(len(batch_of)) % 2 == 0
    return [is_first, ~is_first]


def _matched(components: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Each component's correlation with the one among the others that it is best paired with."""
    from scipy.optimize import linear_sum_assignment

    with np.errstate(invalid="ignore", divide="ignore"):
        alike = np.nan_to_num(np.corrcoef(components, others)[: len(others), len(others) :])
    return alike[linear_sum_assignment(alike, maximize=True)]


def _between_batches(amounts: np.ndarray, batch_of: np.ndarray) -> np.ndarray:
    """The share of each amount's variance, less what so many batches would explain by chance."""
    within = amounts - means_by_number(amounts, batch_of)[batch_of]
    if not (degrees := len(amounts) - len(set(batch_of))):
        return np.zeros(amounts.shape[1])
    variance = amounts.var(axis=0, ddof=1)
    return ((variance - (within**2).sum(axis=0) / degrees) / variance.clip(1e-30)).clip(0)
