"""Spectra as one table that imports again."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from ..base.errors import UserError
from ..base.limits import MOST_COLUMNS
from ..base.spreadsheet import write_rows
from ..correction.whole_set import corrected
from ..data.labels import EXCLUDED, column
from ..data.spectra import Spectra
from ..data.subset import Subset
from ..imports.twins import checksum
from ..measures.definitions import Measures
from ..measures.values import measured
from ..metadata.provenance import as_number_cells, origin_table
from ..preprocessing.recipe import Recipe
from ..processing import chosen_ids, process
from ..progress import Progress
from ..project.contents import Contents, used_columns
from ..roles import Roles
from .measure_table import with_measures

_WOULD_LEAK = (
    "The kept spectra were corrected as one set: cross-validating on this file would leak."
)


@dataclass(frozen=True, eq=False)
class Table:
    """Spectra that are ready for `write_table`.

    excluded: by id, the reason for leaving each spectrum out, or "".
    made_from: the checksum of the first spectrum as it was measured, by which an import knows the
        project's own export.
    contents: the project, which knows where each spectrum came from.
    """

    spectra: Spectra
    excluded: pd.Series
    notes: list[str]
    made_from: str
    contents: Contents


def spectra_table(
    contents: Contents,
    recipe: Recipe,
    roles: Roles,
    progress: Progress,
    subset: Subset | None = None,
    stage: str = "processed",
    correction: str | None = None,
) -> Table:
    """The samples at one `stage` of the recipe, with the reason why any is excluded.

    subset: the spectra to take. None takes all samples.
    correction: the name of a batch correction, which is fitted on all the kept spectra.
    """
    roles = roles.resolved(contents.sample_labels)
    where, only = (subset.where, subset.ids) if subset else ({}, None)
    raw = _all_points(contents, chosen_ids(contents, where, only)) if stage == "raw" else None
    try:
        processed = process(contents, recipe, roles, progress, where, only)
    except UserError as error:
        if raw is None or correction:
            raise
        # Raw spectra can always be got out, even when the recipe cannot run on them.
        why = [f"No quality rules were applied. {error}"]
        return Table(raw, column(raw.labels, None), why, _made_from(raw, contents), contents)
    excluded = processed.excluded(contents.decisions)
    if raw is not None and not correction:
        return Table(raw, excluded, [], _made_from(raw, contents), contents)
    spectra, notes = processed.at(stage, progress), list[str](processed.notes)
    if correction:
        spectra = corrected(spectra, excluded, roles, correction)
        notes.append(_WOULD_LEAK)
    return Table(spectra, excluded, notes, _made_from(spectra, contents), contents)


def _made_from(spectra: Spectra, contents: Contents) -> str:
    key = spectra.ids[0]
    block = next(block for block in contents.blocks if key in block.ids)
    return checksum((block, block.ids.tolist().index(key)))


def _all_points(contents: Contents, ids: np.ndarray) -> Spectra:
    """Every measured value under its own shift, and NaN where a spectrum has none."""
    parts = contents.raw(ids)
    if len({block.pixels for block in contents.blocks if np.isin(block.ids, ids).any()}) > 1:
        raise UserError(
            "Some spectra are in pixels and some in Raman shift. Export each kind alone."
        )
    shift = np.unique(np.concatenate([part.shift for part in parts]))
    if len(shift) > MOST_COLUMNS:
        raise UserError(
            f"The spectra's {len(parts)} axes would need more than {MOST_COLUMNS:,} columns. "
            "Export fewer of them at a time, or a later stage."
        )
    labels = pd.concat([part.labels for part in parts]).sort_index()
    intensity = np.full((len(labels), len(shift)), np.nan)
    for part in parts:
        rows = labels.index.get_indexer(part.ids)
        intensity[np.ix_(rows, shift.searchsorted(part.shift))] = part.intensity
    return Spectra(shift, intensity, labels)


def _with_coordinates_as_numbers(labels: pd.DataFrame) -> pd.DataFrame:
    """With x, y and z as numbers where their spelling stays, so a workbook can plot a map."""
    labels = labels.copy(deep=False)
    for name in labels.columns:
        if name.casefold().removesuffix("_um") in ("x", "y", "z"):
            numbers = as_number_cells(labels[name])
            labels[name] = numbers.where(numbers.map(str) == labels[name], labels[name])
    return labels


def write_table(table: Table, path: Path, progress: Progress, provenance: bool = False) -> None:
    """Write a row for each spectrum: labels, measures, source file, `excluded`, and intensities.

    The intensities are headed by their shifts in cm⁻¹. With `provenance`, time, position and
    settings follow the source file. The extension of `path` chooses CSV, TSV or XLSX.
    """
    labels = _with_coordinates_as_numbers(used_columns(table.spectra.labels))
    origin = origin_table(table.contents, table.spectra.ids, labels, provenance)
    if (measures := Measures.of(table.contents)).items:
        with suppress(UserError):  # Raw spectra can be got out even where nothing can be measured.
            labels = with_measures(labels, measured(table.contents, measures, progress).table)
    labels = labels.join(origin)

    def rows() -> Iterator[list[object]]:
        shifts = [np.format_float_positional(shift, trim="-") for shift in table.spectra.shift]
        yield [*labels.columns, EXCLUDED, *shifts]
        for done, (texts, reason, values) in enumerate(
            zip(labels.to_numpy(object), table.excluded, table.spectra.intensity, strict=True)
        ):
            progress.update(done / len(labels), f"Writing {path.name}")
            yield [*texts, reason, values]

    write_rows(rows(), path, table.made_from)
