"""Correction by control wells, which needs no balance of classes."""

import numpy as np

from ..data.labels import column
from ..data.spectra import Spectra, rows_by_group
from ..roles import Roles, batch_names
from .fitted import Correction, Moments


class Controls(Correction):
    """Each batch is shifted so that its controls lie on those of the training batches."""

    described = "the mean of each batch's control units"

    def __init__(self, levels: np.ndarray, intensity: np.ndarray, batches: np.ndarray) -> None:
        """`levels` has the mean of each batch's control units, in the row of its number."""
        self._levels = levels
        super().__init__(intensity, batches)

    def _fit(self, moments: Moments) -> None:
        self.centre = self._adjust(moments)[0].mean(axis=0)

    def _adjust(self, moments: Moments) -> tuple[np.ndarray, np.ndarray]:
        levels = self._levels[np.array(moments.names)]
        return levels, np.ones_like(levels)


def control_levels(
    controls: Spectra, roles: Roles, batches: list[str]
) -> tuple[np.ndarray, list[str]]:
    """(batches, points): the mean of each batch's control units. And the batches that have none."""
    names = batch_names(controls.labels, roles.batch).str.casefold().to_numpy()
    levels, without = np.zeros((len(batches), len(controls.shift))), []
    for number, batch in enumerate(batches):
        own = controls.take(names == batch.casefold())
        if len(own):
            members = rows_by_group(column(own.labels, roles.unit).to_numpy())
            levels[number] = np.mean([own.intensity[rows].mean(axis=0) for rows in members], axis=0)
        else:
            without.append(batch)
    return levels, without
