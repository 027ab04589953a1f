"""A recipe frozen for a saved model, so that it treats each spectrum alone, on any axis."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from .base.errors import UserError
from .calibration.alignment import aligned
from .calibration.plates import Calibration
from .data.labels import find_label
from .data.spectra import Spectra, piece_ends, spans, stack
from .preprocessing import axes
from .preprocessing.executor import execute
from .preprocessing.quality.rules import INVALID, SHORT, is_invalid
from .preprocessing.recipe import Recipe
from .preprocessing.response import responses_in
from .preprocessing.step import Context
from .processing import REJECTED, UNUSABLE
from .progress import Progress
from .project.contents import Contents

# An axis may end this much early, in cm⁻¹, since calibration moves its ends.
_SLACK = 8


@dataclass(frozen=True, eq=False)
class Preparation:
    """A recipe with all that it learned of the training spectra, ready for new ones.

    grid: where spectra are put once the steps on their own axis are done, in cm⁻¹.
    context: the range, the blank and the bands. references: the peaks that standards align on.
    """

    recipe: Recipe
    grid: np.ndarray
    context: Context
    references: dict[str, np.ndarray]

    def apply(
        self,
        contents: Contents,
        ids: np.ndarray,
        progress: Progress,
        notes: list[str],
        batch: str | None = None,
    ) -> tuple[Spectra, pd.Series]:
        """These spectra, each treated alone, and by id why one cannot be used, or "".

        A recipe that aligns does so by the label `batch` or, without it, by the project's batches.
        """
        calibration, raw = Calibration(contents, self.references), contents.raw(ids)
        raw = (
            calibration.apply(raw, notes)
            if self.recipe.calibrates
            else calibration.refuse_pixels(raw)
        )
        if self.recipe.aligns:
            labels = contents.sample_labels
            batch = find_label(labels.columns, batch) or contents.roles.completed(labels).batch
            raw = aligned(raw, [], self.recipe.aligns, batch, notes)[0]
        raw = [each for part in raw for each in axes.by_measured_range(part)]
        covering = [part for part in raw if self._covers(part.shift)]
        if not covering:
            raise UserError(
                f"The model needs all of {spans(self.grid)}, but "
                f"{axes.describe_axis(raw[0], contents.origin['source'])}. Train one whose recipe "
                "first crops to that range."
            )
        reasons = pd.Series(SHORT, np.sort(ids), object)
        for part in covering:
            reasons[part.ids] = np.where(is_invalid(self.context.inside(part)), INVALID, "")
        done = execute(
            self.recipe.active,
            [axes.bridged(part, axes.gaps(part).ids) for part in covering],
            replace(self.context, progress=progress, responses=responses_in(contents.origin)),
            self._on_grid,
            with_neighbours=False,
            flags=reasons,
        )
        reasons = done.flags.copy()
        reasons[done.spectra.ids[is_invalid(done.spectra)]] = INVALID
        for key, made in contents.decisions.items():
            if key in reasons.index and reasons[key] not in UNUSABLE:
                reasons[key] = "" if made.keep else REJECTED
        return done.spectra, reasons

    def _covers(self, shift: np.ndarray) -> bool:
        covered = np.zeros(len(self.grid), bool)
        slack = _SLACK + sum(step.reach for step in self.recipe.aligns)
        for low, high in (*self.context.analysed.cuts, *piece_ends(shift)):
            covered |= (self.grid >= low - slack) & (self.grid <= high + slack)
        return bool(covered.all())

    def _on_grid(self, parts: list[Spectra]) -> Spectra:
        """Where an axis ends a little early, its last value is held."""
        moved = []
        for part in parts:
            values = [np.interp(self.grid, part.shift, row) for row in part.intensity]
            moved.append(Spectra(self.grid, np.array(values), part.labels))
        return stack(moved, self.grid)
