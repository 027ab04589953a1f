"""A recipe frozen for a saved model, so that it treats each spectrum alone, on any axis."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..base.errors import UserError
from ..calibration.plates import Calibration
from ..data.spectra import Spectra, piece_ends, spans, stack
from ..preprocessing import axes
from ..preprocessing.quality.rules import INVALID, SHORT, is_invalid
from ..preprocessing.recipe import Recipe
from ..preprocessing.step import Context, Range, Rule, Step, Transform
from ..processing import REJECTED, UNUSABLE
from ..progress import Progress
from ..project.contents import Contents

# An axis may end this much early, in cm⁻¹, since calibration moves its ends.
_SLACK = 8


@dataclass(frozen=True, eq=False)
class Preparation:
    """grid: where spectra are put once the steps on their own axis are done.

    cuts: what is not analysed between its ends. references: the peaks that standards are aligned
    on. The blank and the bands are those of the training spectra, as in `Context`.
    """

    recipe: Recipe
    grid: np.ndarray
    cuts: tuple[tuple[float, float], ...]
    blank: Spectra | None
    references: dict[str, np.ndarray]
    sharp_bands: np.ndarray
    shared_bands: Spectra | None

    def apply(
        self, contents: Contents, ids: np.ndarray, progress: Progress, notes: list[str]
    ) -> tuple[Spectra, pd.Series]:
        """The values, and why each spectrum cannot be used, or ""."""
        calibration, raw = Calibration(contents, self.references), contents.raw(ids)
        raw = (
            calibration.apply(raw, notes)
            if self.recipe.calibrates
            else calibration.refuse_pixels(raw)
        )
        raw = [each for part in raw for each in axes.by_measured_range(part)]
        covering = [part for part in raw if self._covers(part.shift)]
        if not covering:
            raise UserError(
                f"The model needs all of {spans(self.grid)}, but "
                f"{axes.describe_axis(raw[0], contents.origin['source'])}. Train one on that range."
            )
        reasons = pd.Series(SHORT, np.sort(ids), object)
        done = [self._prepared(part, reasons, progress) for part in covering]
        for key, made in contents.decisions.items():
            if key in reasons.index and reasons[key] not in UNUSABLE:
                reasons[key] = "" if made.keep else REJECTED
        return stack(done, done[0].shift), reasons

    def _covers(self, shift: np.ndarray) -> bool:
        covered = np.zeros(len(self.grid), bool)
        for low, high in (*self.cuts, *piece_ends(shift)):
            covered |= (self.grid >= low - _SLACK) & (self.grid <= high + _SLACK)
        return bool(covered.all())

    def _prepared(self, part: Spectra, reasons: pd.Series, progress: Progress) -> Spectra:
        """Writes the reasons of this part's spectra."""
        alone = pd.Series(part.ids, part.ids)
        context = Context(
            neighbours=alone,
            batches=alone,
            analysed=Range(self.grid[0], self.grid[-1], self.cuts),
            blank=self.blank,
            sharp_bands=self.sharp_bands,
            shared_bands=self.shared_bands,
            progress=progress,
        )
        found = np.where(is_invalid(context.inside(part)), INVALID, "").astype(object)
        part = axes.bridged(part, axes.gaps(part).ids)
        steps = [step for _, step in self.recipe.active]
        own = next((at for at, step in enumerate(steps) if not step.on_own_axis), len(steps))

        def run(part: Spectra, steps: list[Step]) -> Spectra:
            for step in steps:
                if isinstance(step, Transform):
                    part = step.apply(part, context)
                elif isinstance(step, Rule) and step.works_alone and (found == "").any():
                    rows = np.flatnonzero(found == "")
                    found[rows[step.judge(part.take(rows), context)[0]]] = step.stage
            return part

        part = run(part, steps[:own])
        values = [np.interp(self.grid, part.shift, row) for row in part.intensity]
        part = run(Spectra(self.grid, np.array(values), part.labels), steps[own:])
        reasons[part.ids] = np.where(is_invalid(part), INVALID, found)
        return part
