"""Spectra of known things. A library is a project whose spectra have the label `name`."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..base.errors import UserError
from ..calibration.plates import Calibration
from ..calibration.standards import NEON, STANDARDS
from ..data.labels import clean_value, column
from ..data.plan import BLANK, SAMPLE
from ..data.spectra import Spectra
from ..metadata.provenance import short_sources
from ..project.contents import Block, Contents
from ..project.edits import AddSpectra

NAME = "name"
# More spectra of one thing would not make its median any surer.
MOST_OF_ONE = 100


@dataclass(frozen=True, eq=False)
class Known:
    """The median spectrum of one thing. `kept_in` is "project" or "library"."""

    name: str
    kept_in: str
    shift: np.ndarray
    intensity: np.ndarray


def calibrated(contents: Contents, ids: np.ndarray) -> list[Spectra]:
    """These spectra as measured, but on the axis that the project's standards give."""
    calibration, raw = Calibration(contents), contents.raw(ids)
    if contents.recipe.calibrates:
        return calibration.apply(raw, [])
    return calibration.refuse_pixels(raw)


def known_in_project(contents: Contents) -> list[Known]:
    """Its blanks and its standards."""
    roles = contents.origin["role"]
    names = roles[roles.isin({BLANK, *STANDARDS} - {NEON})].replace(BLANK, "the blank")
    return _medians(contents, names.to_dict(), "project")


def known_in_library(library: Contents) -> list[Known]:
    """A spectrum that has no name goes by its role, or by its file's name."""
    files = short_sources(library).map(lambda source: Path(source).stem)
    roles, names = library.origin["role"], column(library.labels, NAME)
    names = names.where(names != "", files.where(roles == SAMPLE, roles))
    rejected = [key for key, made in library.decisions.items() if not made.keep]
    return _medians(
        library, names[roles != NEON].drop(rejected, errors="ignore").to_dict(), "library"
    )


def library_entries(contents: Contents, ids: np.ndarray, name: str) -> list[AddSpectra]:
    """For the library's `Project.add`: copies of these spectra, under this name."""
    if not (name := clean_value(NAME, name)):
        raise UserError("Type what the selected spectra are of, such as polystyrene.")
    entries = []
    for part in calibrated(contents, ids[:MOST_OF_ONE]):
        rows, origin = np.arange(len(part)), contents.origin.loc[part.ids]
        entries.append(
            AddSpectra(
                ids=rows.tolist(),
                blocks=(Block(rows, part.shift.copy(), part.intensity.copy()),),
                origin={
                    key: origin[key].tolist() for key in ("role", "source", "digest", "device")
                },
                labels={NAME: [name] * len(part)},
            )
        )
    return entries


def _medians(contents: Contents, names: dict[int, str], kept_in: str) -> list[Known]:
    """One for each name on each axis."""
    found = []
    for part in calibrated(contents, np.array(list(names), int)) if names else ():
        for name, rows in part.labels.groupby(part.labels.index.map(names)).indices.items():
            median = np.median(part.intensity[rows[:MOST_OF_ONE]], axis=0)
            found.append(Known(str(name), kept_in, part.shift, median))
    return found
