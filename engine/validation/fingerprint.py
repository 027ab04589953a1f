"""Telling whether a stored result still describes the project."""

import hashlib
from dataclasses import replace
from itertools import islice, product
from typing import TypeVar

from ..bands.contrast import Contrast
from ..calibration.plates import calibration_inputs
from ..data.labels import column
from ..preprocessing.recipe import Recipe
from ..preprocessing.step import Step
from ..project.contents import Contents
from .analysis import Analysis, Settings

Result = TypeVar("Result", Analysis, Contrast)

# In the text of a format 1 recipe, this follows a number that may or may not have ended in ".0".
OPTIONAL_DECIMAL = "?"
_MOST_SPELLINGS = 4096


def fingerprint(contents: Contents, settings: Settings) -> str:
    """A hash of the data that an analysis with these settings reads. The recipe is not in it."""
    return hashlib.sha256(_data(contents, settings)).hexdigest()


def is_out_of_date(result: Analysis | Contrast, contents: Contents) -> bool:
    """Whether the data, or the steps of the recipe in force, differ from the result's own."""
    in_force = result.settings.recipe or contents.recipe
    return _steps(result.recipe) != _steps(in_force) or not _is_of_this_data(result, contents)


def format_1_fingerprint(digest: str, steps: str) -> str:
    """The fingerprint for a result of format 1, whose digest was of this text and then the data."""
    return f"{digest} {steps}"


def with_renewed_fingerprints(contents: Contents) -> Contents:
    """Results of format 1 that are of this very data get the fingerprint that a new one would."""

    def renewed(result: Result) -> Result:
        is_of_format_1 = " " in result.fingerprint
        if is_of_format_1 and _is_of_this_data(result, contents):
            return result.model_copy(update={"fingerprint": fingerprint(contents, result.settings)})
        return result

    return replace(
        contents,
        analyses=tuple(renewed(analysis) for analysis in contents.analyses),
        contrasts=tuple(renewed(contrast) for contrast in contents.contrasts),
    )


def _steps(recipe: Recipe) -> list[Step]:
    return [step for _, step in recipe.active]


def _is_of_this_data(result: Analysis | Contrast, contents: Contents) -> bool:
    digest, _, format_1_steps = result.fingerprint.partition(" ")
    if not format_1_steps:
        return digest == fingerprint(contents, result.settings)
    data = _data(contents, result.settings)
    *before_numbers, rest = format_1_steps.split(OPTIONAL_DECIMAL)
    spellings = product(*((text + ".0", text) for text in before_numbers), [rest])
    return any(
        hashlib.sha256("".join(spelling).encode() + data).hexdigest() == digest
        for spelling in islice(spellings, _MOST_SPELLINGS)
    )


def _data(contents: Contents, settings: Settings) -> bytes:
    """Stored fingerprints are hashes of this, so any change to it puts them all out of date.

    Ids stand for the spectra, since an id's spectrum never changes.
    """
    roles = settings.roles
    names = [roles.target, roles.batch, roles.unit, "plate", "well", *settings.where]
    if settings.controls:
        names.append(settings.controls[0])
    decisions = sorted((key, made.keep) for key, made in contents.decisions.items())
    labels = ("\0".join(column(contents.labels, name).tolist()) + "\1" for name in names)
    text = str(decisions) + calibration_inputs(contents) + "".join(labels)
    return contents.origin.index.to_numpy().tobytes() + text.encode()
