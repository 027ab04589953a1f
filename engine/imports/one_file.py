"""What one file turns out to be: spectra, a plate map, positions, an axis, or a problem."""

import json
import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from .. import readers
from ..base.errors import UserError
from ..base.limits import check_points
from ..data.spectra import FEWEST_POINTS
from ..progress import Cancelled
from ..project.contents import Contents
from ..project.store import read_project
from ..readers import tables
from ..readers.axis import counts_up, is_peak_list
from ..readers.headers import with_settings
from ..readers.own_files import OwnFile, recognise
from ..readers.reading import Reading, Source
from ..readers.tables.layout import NoSpectra
from . import journals
from .encodings import doubtful_encoding
from .plate_maps import PlateMap, read_plate_map
from .positions import Position, read_positions

_MOST_MAP_BYTES = 1 << 20
# The numbers of a plate's columns, or of a table's rows, are no detector's pixels.
_FEWEST_PIXELS = 50


@dataclass(frozen=True, eq=False)
class ScannedFile:
    """What one file holds: spectra, a project, a plate map, positions, an axis, or a problem.

    own: set if RamanPlate wrote the file.
    axis: the values and the heading of a file that holds only an axis.
    lacks_axis: it may be a table of intensities whose axis is in another file.
    skipped: why it adds no spectra, where that is no fault.
    encoding: the encoding of its labels, if that had to be guessed.
    is_table: it was read, or refused, as a plain table of spectra.
    notes: warnings from reading a project.
    """

    path: Path
    digest: str = ""
    readings: Sequence[Reading] = ()
    problem: str = ""
    plate_map: PlateMap | None = None
    positions: Sequence[Position] = ()
    own: OwnFile | None = None
    project: Contents | None = None
    axis: tuple[np.ndarray, str] | None = None
    lacks_axis: bool = False
    skipped: str = ""
    encoding: str = ""
    is_table: bool = False
    notes: Sequence[str] = ()

    @property
    def spectra(self) -> int:
        """The number of spectra in its readings."""
        return sum(len(reading.intensity) for reading in self.readings)


def read_file(source: Source, axes: dict[bytes, np.ndarray]) -> ScannedFile:
    """Read one file. A bad one gets a `problem`, and raises nothing.

    axes: the axes seen so far, by their bytes. Files share them, since a copy for each would take
        as much memory as the spectra.
    """
    try:
        return _read(source, axes)
    except UserError as error:
        refused = ScannedFile(source.path, problem=str(error), is_table=readers.is_table(source))
        return replace(refused, lacks_axis=isinstance(error, NoSpectra))
    except (Cancelled, MemoryError):
        raise
    except Exception as error:  # One strange file must not cost the user the other thousands.
        logging.getLogger("ramanplate").info("Cannot read %s", source.path, exc_info=error)
        cause = f"{type(error).__name__}: {str(error)[:80]}"
        return ScannedFile(source.path, problem=f"it could not be read ({cause}).")


def with_sidecar(file: ScannedFile, sidecar: Callable[[], Source]) -> ScannedFile:
    """The file with the settings in the JSON file that `sidecar` opens."""
    with suppress(UserError, ValueError, TypeError, RecursionError):  # It is good without them.
        settings = dict(json.loads(sidecar().text))
        readings = [with_settings(each, [settings] * len(each.intensity)) for each in file.readings]
        return replace(file, readings=readings) if readings else file
    return file


def _read(source: Source, axes: dict[bytes, np.ndarray]) -> ScannedFile:
    if source.path.suffix.lower() == ".pos":
        return ScannedFile(source.path, positions=read_positions(source))
    if source.path.suffix.lower() == ".h5":
        notes: list[str] = []
        project = read_project(source.path, notes.extend)
        return ScannedFile(source.path, source.digest, project=project, notes=notes)
    own = recognise(source)
    if own and not own.importable:
        return ScannedFile(source.path, own=own)
    try:
        read = journals.read if journals.recognises(source) else readers.read
        readings = [_checked(reading, axes) for reading in read(source)]
    except UserError:
        with suppress(UserError):
            if len(source.data) < _MOST_MAP_BYTES and (other := _without_spectra(source)):
                return other
        raise
    words = (each for reading in readings for n, v in reading.labels.items() for each in (n, *v))
    encoding = "" if all(map(str.isascii, words)) else doubtful_encoding(source)
    is_table = any(reading.from_table for reading in readings)
    return ScannedFile(
        source.path, source.digest, readings, own=own, encoding=encoding, is_table=is_table
    )


def _without_spectra(source: Source) -> ScannedFile | None:
    if not readers.is_table(source):
        return None
    if len(source.tables) == 1 and (axis := tables.bare_axis(source.tables[0])):
        alone = "it holds an axis and no spectra. Import it together with its table of values."
        return ScannedFile(source.path, source.digest, problem=alone, axis=axis)
    if any(map(tables.has_shifts, source.tables)):
        return None
    plate_map, encoding = read_plate_map(source), doubtful_encoding(source)
    return ScannedFile(source.path, source.digest, plate_map=plate_map, encoding=encoding)


def _checked(reading: Reading, axes: dict[bytes, np.ndarray]) -> Reading:
    axis = reading.axis
    check_points(len(axis))
    if not len(reading.intensity) or len(axis) < FEWEST_POINTS:
        raise UserError("it holds no whole spectrum.")
    if not np.isfinite(axis).all() or np.ptp(axis) == 0:
        raise UserError("its axis is damaged.")
    if len(axis) < _FEWEST_PIXELS and not reading.declared and counts_up(axis):
        raise UserError(f"it counts from {axis[0]:g} to {axis[-1]:g}, which is no spectrum's axis.")
    if axis.tobytes() not in axes and is_peak_list(axis):
        raise UserError(
            f"its {len(axis)} shifts are far apart and uneven, so it is a list of peaks or of "
            "chosen bands, and no spectrum. Export the whole spectrum."
        )
    return replace(reading, axis=axes.setdefault(axis.tobytes(), axis))
