"""Spectra as one table that imports again."""

import codecs
import csv
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np
import pandas as pd

from ramanplate.engine.correction import CORRECTIONS
from ramanplate.engine.correction.balance import reason_to_decline
from ramanplate.engine.errors import UserError
from ramanplate.engine.files import replacing
from ramanplate.engine.labels import EXCLUDED, column
from ramanplate.engine.preprocessing.recipe import Recipe
from ramanplate.engine.processing import chosen_ids, process
from ramanplate.engine.progress import Progress
from ramanplate.engine.project.contents import Contents, used_columns
from ramanplate.engine.roles import Roles, batch_names, units
from ramanplate.engine.spectra import Spectra
from ramanplate.engine.spreadsheet import as_cells, write_workbook
from ramanplate.engine.wording import count

MOST_COLUMNS = 100_000


@dataclass(frozen=True, eq=False)
class Table:
    spectra: Spectra
    excluded: pd.Series
    notes: list[str]


def spectra_table(
    contents: Contents,
    recipe: Recipe,
    roles: Roles,
    progress: Progress,
    where: Mapping[str, Sequence[str]] | None = None,
    stage: str = "processed",
    correction: str | None = None,
) -> Table:
    roles = roles.resolved(contents.sample_labels)
    raw = _all_points(contents, chosen_ids(contents, where or {})) if stage == "raw" else None
    try:
        processed = process(contents, recipe, roles, progress, where)
    except UserError as error:
        if raw is None or correction:
            raise
        # Raw spectra can always be got out, even when the recipe cannot run on them.
        return Table(raw, column(raw.labels, None), [f"No quality rules were applied. {error}"])
    excluded = processed.excluded(contents.decisions)
    if correction:
        return corrected(processed.at(stage), excluded, roles, correction, processed.notes)
    if raw is not None:
        return Table(raw, excluded, [])
    return Table(processed.at(stage), excluded, processed.notes)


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


def corrected(
    spectra: Spectra, excluded: pd.Series, roles: Roles, correction: str, notes: list[str]
) -> Table:
    if roles.batch is None:
        raise UserError("A correction needs a batch label. Name the one that marks replicates.")
    keep = (excluded == "").to_numpy()
    kept = spectra.take(keep)
    if not len(kept):
        raise UserError("Every spectrum was rejected, so there is nothing to correct.")
    batches = batch_names(kept.labels, roles.batch).to_numpy()
    if unlabelled := (batches == "").sum():
        raise UserError(f"Cannot correct: {roles.batch} is missing for {count(unlabelled)}.")
    classes = column(kept.labels, roles.target).to_numpy() if roles.target else None
    if reason := reason_to_decline(batches, classes, units(kept.labels, roles)):
        raise UserError(f"The correction declined. {reason}")
    whole = np.isfinite(kept.intensity).all(axis=0)
    values = kept.intensity[:, whole]
    intensity = spectra.intensity.copy()
    intensity[keep] = np.nan
    intensity[np.ix_(keep, whole)] = CORRECTIONS[correction](values, batches).transform(
        values, batches
    )
    note = "The kept spectra were corrected as one set: cross-validating on this file would leak."
    return Table(spectra.with_intensity(intensity), excluded, [*notes, note])


def write_table(table: Table, path: Path, progress: Progress) -> None:
    labels = used_columns(table.spectra.labels)

    def rows() -> Iterator[list[object]]:
        shifts = [np.format_float_positional(shift, trim="-") for shift in table.spectra.shift]
        yield [*labels.columns, EXCLUDED, *shifts]
        for done, (texts, reason, values) in enumerate(
            zip(labels.to_numpy(), table.excluded, table.spectra.intensity, strict=True)
        ):
            progress.update(done / len(labels), f"Writing {path.name}")
            yield [*texts, reason, *values.tolist()]

    write_rows(rows(), path)


def write_rows(rows: Iterable[Sequence[object]], path: Path) -> None:
    """As a workbook for .xlsx, else as CSV in UTF-8. A missing number is an empty cell."""
    if path.is_file() and h5py.is_hdf5(path):
        raise UserError(f"{path} is an HDF5 file, and was left as it is. Export to a .csv file.")
    with replacing(path) as file:
        if path.suffix.lower() == ".xlsx":
            write_workbook(rows, file)
        else:
            csv.writer(codecs.getwriter("utf-8")(file)).writerows(map(as_cells, rows))
