"""Which standards serve which spectra, and the axis that they give them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ..base.bundled import NEON_NM, STANDARD_BANDS
from ..base.errors import UserError
from ..base.wording import listing
from ..data.labels import column, distinct, find_label
from ..data.spectra import Spectra, ascending, rows_by_group
from ..project.contents import Contents, Matches
from .matching import Fit
from .standards import (
    MEASURED,
    NEON,
    NEON_LASER_NM,
    REFERENCE,
    STANDARDS,
    fit_neon,
    fit_raman,
    raman_peaks,
)

NEEDS_CALIBRATION = (
    "counts detector pixels, not Raman shifts. To analyse such spectra, import a neon lamp and a "
    "Raman standard such as acetonitrile that were measured with them, and keep the recipe's "
    "calibration on."
)
_TIES = ("plate", "day", "date", "batch", "replicate")


@dataclass(eq=False)
class Standard:
    """One spectrum of a standard, with its `fit` or the `problem` that prevented one.

    `axis` and `counts` are (points,). The axis is the uncorrected one that it was matched on:
    pixels for neon, and else cm⁻¹. `group` is its value of the calibration's `tie` label.
    """

    id: int
    material: str
    group: str
    axis: np.ndarray
    counts: np.ndarray
    bands: np.ndarray = field(default_factory=lambda: np.empty(0))
    fit: Fit | None = None
    problem: str = ""


class Calibration:
    """Fits every standard of a project, and corrects the axes of its spectra.

    `tie` names the label, such as plate or day, that links standards to spectra. A standard with no
    value of that label serves the groups that have no standard of their own.
    """

    def __init__(self, contents: Contents, references: Mapping[str, np.ndarray] = {}) -> None:
        """`references` gives the peaks (cm⁻¹) to align on, by material that has no exact list."""
        self._contents = contents
        roles = contents.origin["role"]
        ids = roles.index[roles.isin(STANDARDS)].to_numpy()
        self._pixel_ids = np.concatenate([ids[:0], *(b.ids for b in contents.blocks if b.pixels)])
        self.tie = _tie(contents.labels.loc[ids], contents.sample_labels)
        self._groups = column(contents.labels, self.tie)
        self.standards = [
            Standard(key, roles[key], self._groups[key], part.shift, counts)
            for part in contents.raw(ids)
            for key, counts in zip(part.ids.tolist(), part.intensity, strict=True)
        ]
        self.standards.sort(key=lambda standard: standard.id)
        self.references = dict(references)
        # Later fits need earlier ones: neon first, then exact lists, then measured references.
        in_order = sorted(
            self.standards, key=lambda s: (s.material != NEON, s.material in MEASURED)
        )
        for standard in in_order:
            matches = contents.matches.get(standard.id, Matches())
            try:
                standard.fit = self._fit(standard, matches) if matches.used else None
            except UserError as error:
                standard.problem = str(error)

    def apply(self, parts: list[Spectra], notes: list[str]) -> list[Spectra]:
        """The same counts on corrected axes, one part for each axis. Adds warnings to `notes`."""
        if not self.standards:
            return self.refuse_pixels(parts)
        done, without = [], []
        for part in parts:
            groups = self._groups[part.ids].to_numpy()
            for rows in rows_by_group(groups):
                some = part if len(rows) == len(part) else part.take(rows)
                shift = self.shift(groups[rows[0]], some.shift, some.ids[0] in self._pixel_ids)
                if shift is some.shift:
                    without.append(groups[rows[0]] or "(none)")
                done.append(Spectra(*ascending(shift, some.intensity), some.labels))
        if without:
            notes.append(
                f"There is no standard for {self.tie} {listing(distinct(without))}, so only the "
                "others are calibrated. That can add a difference between them."
            )
        return done

    def refuse_pixels(self, parts: list[Spectra]) -> list[Spectra]:
        """Return `parts` unchanged, or raise `UserError` if any has an axis in pixels."""
        for part in parts:
            if part.ids[0] in self._pixel_ids:
                name = self._contents.origin["source"][part.ids[0]].rpartition("/")[2]
                raise UserError(f"The axis of {name} {NEEDS_CALIBRATION}")
        return parts

    def shift(self, group: str, axis: np.ndarray, pixels: bool) -> np.ndarray:
        """The true Raman shifts (cm⁻¹) for a group's `axis` (points,), in cm⁻¹ or in `pixels`.

        Returns `axis` itself if no standard serves the group.
        """
        shift = self._from_pixels(group, axis) if pixels else axis
        fits = self._fits(group, _has_exact_bands, pixels)
        fits = fits or self._fits(group, lambda s: s.material in MEASURED, pixels)
        if pixels and not fits:
            raise UserError(
                f"{self._name(group)} has a neon lamp but no Raman standard, which fixes where the "
                "laser line is. Import one, such as acetonitrile."
            )
        return np.mean([fit(shift) for fit in fits], axis=0) if fits else shift

    def drift(self, standard: Standard) -> float | None:
        """The median distance of a standard's peaks from those of the first of its material.

        It is in the raw axis's unit (cm⁻¹ or pixels), or None if the two cannot be compared.
        """
        first = next((s for s in self.standards if s.material == standard.material and s.fit), None)
        if first is None or first.fit is None or standard.fit is None:
            return None
        places = [self._raw_places(each) for each in (standard, first)]
        moved = places[0] - places[1] if len(places[0]) == len(places[1]) else np.empty(0)
        return float(np.median(moved[np.isfinite(moved)])) if np.isfinite(moved).any() else None

    def in_pixels(self, standard: Standard) -> bool:
        """Whether the standard's raw axis counts detector pixels."""
        return standard.id in self._pixel_ids

    def _raw_places(self, standard: Standard) -> np.ndarray:
        assert standard.fit is not None
        raw = self._contents.raw(np.array([standard.id]))[0].shift
        order = np.argsort(standard.axis)
        return np.interp(standard.fit.measured, standard.axis[order], raw[order])

    def _fit(self, standard: Standard, matches: Matches) -> Fit:
        material, pixels = standard.material, self.in_pixels(standard)
        if material == NEON:
            standard.bands = np.array(NEON_NM)
            return fit_neon(standard.axis, standard.counts, matches.peaks)
        if pixels:
            standard.axis = self._from_pixels(standard.group, standard.axis)
        shift, (counts,) = ascending(standard.axis, standard.counts[None])
        standard.bands = np.array(STANDARD_BANDS.get(material, []))
        if material in MEASURED:
            if material not in self.references:
                if material != REFERENCE:
                    fit_raman(shift, counts, standard.bands, {}, pixels, rough=True)
                found = raman_peaks(shift, counts)
                strong = found.at[found.heights > 0.1 * found.heights.max(initial=0)]
                exact = self._fits(standard.group, _has_exact_bands, pixels)
                self.references[material] = (exact[0](strong) if exact else strong).round(3)
            standard.bands = self.references[material]
        return fit_raman(shift, counts, standard.bands, matches.peaks, pixels)

    def _from_pixels(self, group: str, pixels: np.ndarray) -> np.ndarray:
        lamps = self._fits(group, lambda s: s.material == NEON, True)
        if not lamps:
            raise UserError(f"The axis of {self._name(group).lower()} {NEEDS_CALIBRATION}")
        lasers = column(self._contents.origin, "laser_nm")[self._pixel_ids]
        laser_nm = float(next(iter(lasers[lasers != ""]), NEON_LASER_NM))
        return 1e7 / laser_nm - 1e7 / np.mean([lamp(pixels) for lamp in lamps], axis=0)

    def _fits(self, group: str, wanted: Callable[[Standard], bool], pixels: bool) -> list[Fit]:
        """The fits of the group's `wanted` standards, or else of the standards with no group.

        Raises `UserError` if there are such standards and none could be fitted.
        """
        for name in (group, ""):
            own = [
                s
                for s in self.standards
                if s.group == name and wanted(s) and self.in_pixels(s) == pixels
            ]
            if fits := [standard.fit for standard in own if standard.fit]:
                return fits
            if failed := next((standard for standard in own if standard.problem), None):
                raise UserError(
                    f"The {failed.material} standard of {self._name(name).lower()} was refused: "
                    f"{failed.problem.rstrip('.')}. Correct it or switch it off in Calibration."
                )
        return []

    def _name(self, group: str) -> str:
        return f"{self.tie} {group}".capitalize() if group else "These spectra"


def _has_exact_bands(standard: Standard) -> bool:
    return standard.material not in (NEON, *MEASURED)


def _tie(standards: pd.DataFrame, samples: pd.DataFrame) -> str | None:
    """The label that says which samples a standard was measured with."""
    names = [name for name in standards if (standards[name] != "").any()]
    usual = [name for tie in _TIES if (name := find_label(names, tie))]
    shared = [
        name
        for name in names
        if name.casefold() not in ("file", "name", "well")
        and set(standards[name]) & set(column(samples, name)) - {""}
    ]
    return next(iter([name for name in usual if name in shared] or shared or usual), None)


def calibration_inputs(contents: Contents) -> str:
    """A cache key that changes when the same spectra would be calibrated differently."""
    standards = contents.origin["role"].isin(STANDARDS).to_numpy()
    tie = _tie(contents.labels[standards], contents.sample_labels) if standards.any() else None
    groups = column(contents.labels, tie).tolist() if tie else []
    return repr((sorted(contents.matches.items()), groups))
