"""Telling the project's own exported spectra from new samples.

Processed spectra have other values than those they were made of, so comparing values cannot.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..data.labels import column, find_label
from ..project.contents import Block, Contents
from ..readers.tables.applying import EXCLUDED_BEFORE
from .one_file import ScannedFile
from .twins import Row, checksum, find_twins, rows_of


def own_exports(scanned: Sequence[ScannedFile], contents: Contents) -> set[Path]:
    """The paths of exports that were made from the project's spectra, or from incoming ones.

    An export that this computer has no record of counts if it comes among data or has the project's
    labels. A raw export that comes alone is not listed: its values decide, and it may bring new
    labels.
    """
    exports = [file for file in scanned if file.own and file.readings]
    if not exports:
        return set()
    sources = set(contents.origin["source"].tolist())
    exports = [file for file in exports if file.path.as_posix() not in sources]
    stored = rows_of(contents.blocks)
    data = [row for file in scanned if not file.own for row in _rows(file)]
    data += [row for file in scanned if file.project for row in rows_of(file.project.blocks)]
    checksums = set(map(checksum, stored + data))
    own = set()
    for file in exports:
        made_from = file.own.note if file.own else None
        if made_from:
            is_own = made_from in checksums
        else:
            is_own = bool(data) or _has_its_labels(file, contents)
        if is_own and (data or not _is_raw(file, stored)):
            own.add(file.path)
    return own


def _rows(file: ScannedFile) -> list[Row]:
    blocks = [Block(np.arange(len(r.intensity)), r.axis, r.intensity) for r in file.readings]
    return [row for block in blocks for row in rows_of([block])]


def _has_its_labels(file: ScannedFile, contents: Contents) -> bool:
    """Whether most of its rows are labelled as some spectrum of the project is."""
    labels, alike = contents.sample_labels, 0
    for reading in file.readings:
        names = [n for n in reading.labels if n != EXCLUDED_BEFORE and find_label(labels, n)]
        known = set(zip(*(column(labels, name).tolist() for name in names), strict=True))
        alike += sum(row in known for row in zip(*map(reading.labels.get, names), strict=True))
    return alike > file.spectra / 2


def _is_raw(file: ScannedFile, stored: list[Row]) -> bool:
    """Whether an export holds raw values.

    It does if the project has the values of all its rows, or has those of some while the export has
    more rows than the project.
    """
    twins, _ = find_twins(stored + _rows(file))
    known = sum(twin < len(stored) for twin in twins[len(stored) :])
    return known == file.spectra or (known > 0 and file.spectra > len(stored))
