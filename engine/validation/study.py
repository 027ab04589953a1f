"""From processed spectra to those that an analysis scores, with an account of all the others."""

from dataclasses import dataclass

import pandas as pd

from ..base.wording import count
from ..data.spectra import Spectra
from ..preprocessing.quality.summary import loss_warnings
from ..processing import Processed
from ..project.contents import Contents
from .analysis import Settings
from .design import Design, make_design
from .inputs import kept_of
from .left_out import left_out_notes


@dataclass(frozen=True, eq=False)
class Study:
    """left_out: by id, why a chosen spectrum is not scored.

    overruled_in_view: how many the user kept or rejected against the rules, knowing their class.
    """

    design: Design
    left_out: dict[int, str]
    notes: list[str]
    overruled_in_view: int


def make_study(
    contents: Contents,
    settings: Settings,
    processed: Processed,
    spectra: Spectra,
    excluded: pd.Series,
) -> Study:
    """`excluded` has a reason or "" for each chosen id. `spectra` holds at least those with ""."""
    kept = kept_of(spectra, excluded, processed.recipe)
    design = make_design(kept, contents.checksums(), settings)
    left_out = excluded[excluded != ""].to_dict() | design.left_out
    notes = [
        *processed.notes,
        *left_out_notes(contents, left_out, settings.roles.batch),
        *design.notes,
        *loss_warnings(excluded, contents.labels, settings.roles),
    ]
    overruled = [
        made for key, made in processed.overruled(contents.decisions).items() if key in excluded
    ]
    if overruled:
        notes.append(f"{count(len(overruled))} kept or rejected by hand, against the rules.")
    return Study(design, left_out, notes, sum(not made.blind for made in overruled))
