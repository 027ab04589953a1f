"""All that needs ramanspy: its containers, for use in a notebook, and its unmixing."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from .base.errors import UserError
from .data.labels import clean_name, clean_value
from .data.spectra import Spectra
from .project.contents import Block
from .project.edits import AddSpectra


def from_ramanspy(
    container: Any, labels: Mapping[str, Sequence[object]] | None = None
) -> AddSpectra:
    """For `Project.add`. An image or volume is flattened row by row, and labels follow that."""
    axis = np.array(container.spectral_axis, float)
    intensity = np.array(container.spectral_data, float).reshape(-1, len(axis))
    ids, columns = np.arange(len(intensity)), {}
    for name, values in (labels or {}).items():
        if len(values) != len(ids):
            raise UserError(f"There are {len(ids)} spectra, but {len(values)} values of {name}.")
        columns[clean_name(name)] = [clean_value(name, str(value)) for value in values]
    origin = {"role": "sample", "source": "ramanspy", "digest": "", "device": ""}
    return AddSpectra(
        ids=ids.tolist(),
        blocks=(Block(ids, axis, intensity),),
        origin={name: [value] * len(ids) for name, value in origin.items()},
        labels=columns,
    )


def to_ramanspy(spectra: Spectra) -> Any:
    """A `SpectralContainer` with a row for each row of `spectra.labels`."""
    from ramanspy import SpectralContainer

    return SpectralContainer(spectra.intensity.copy(), spectra.shift.copy())


def purest_by_vca(rows: np.ndarray, number: int, seed: int) -> np.ndarray:
    """(number, columns): the corners of the cloud of rows, by vertex component analysis."""
    from ramanspy import SpectralContainer
    from ramanspy.analysis.unmix import VCA

    # The library draws from numpy's shared generator, and its other amounts would load cvxopt.
    np.random.seed(seed)  # noqa: NPY002
    analysis = VCA(n_endmembers=number, abundance_method="ucls")
    with np.errstate(all="ignore"):  # It divides by the noise, of which there may be none.
        return np.array(analysis.apply(SpectralContainer(rows, np.arange(rows.shape[1])))[1])
