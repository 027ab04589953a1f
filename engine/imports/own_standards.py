"""Keeping each project's spectra with their own standards when projects are combined.

A standard with no plate or day serves every spectrum that has none of its own. In a combined
project that would include the other project's, and would move their axis.
"""

from collections.abc import Sequence

import pandas as pd

from ..base.wording import count
from ..calibration.plates import Calibration
from ..calibration.standards import STANDARDS
from ..data.labels import column
from ..data.plan import SAMPLE
from ..project.contents import Contents
from ..project.edits import SetLabel
from .batches import BatchName
from .entries import Entry, FilePlan
from .repeats import Repeats

_LABEL, _OURS = "project", "first"


def has_standards(contents: Contents) -> bool:
    """Whether any spectrum is of a calibration standard."""
    return bool(contents.origin["role"].isin(STANDARDS).any())


def share_with_new_plates(
    files: Sequence[FilePlan],
    repeats: Sequence[Repeats],
    batches: Sequence[BatchName],
    contents: Contents,
) -> None:
    """Edit `repeats` so that a plate which is kept apart brings its own copy of a standard.

    A blank or standard that both projects have stays with its plate here. A standard is imported
    again for the renamed plate, which would otherwise have none. It is no sample, so no score can
    profit from the copy.
    """
    for file, found in zip(files, repeats, strict=True):
        own = [each for each in batches if each.is_of_project and each.source == file.file.path]
        renamed = {(each.label, each.new) for each in own if each.new != each.old}
        for at, entry in enumerate(file.entries if file.file.project else ()):
            if entry.role == SAMPLE or at not in found.twins:
                continue
            found.partners.pop(at, None)
            names = [(label, value) for label, value in renamed if entry.get(label) == value]
            if entry.role in STANDARDS and names and not _has_standard(contents, entry, names):
                del found.twins[at]


def _has_standard(contents: Contents, entry: Entry, labels: list[tuple[str, str]]) -> bool:
    """Whether the project has a standard of the entry's material with these labels."""
    fits = contents.origin["role"] == entry.role
    for name, value in labels:
        fits &= column(contents.labels, name) == value
    return bool(fits.any())


def tie_standards(
    ours: Contents, others: list[Contents], combined: Contents
) -> tuple[SetLabel | None, list[str]]:
    """A label for `combined` that ties standards to their project if it needs one, and notes."""
    sources = [each for each in (ours, *others) if len(each.sample_labels)]
    if len(sources) < 2:
        return None, []
    before: dict[str, frozenset[str]] = {}
    for source in reversed(sources):
        before |= {checksum: standards for checksum, standards, _ in _served(source)}
    moved = _moved(before, combined)
    if not moved:
        return None, []
    paths = column(combined.origin, "project").where(~combined.origin.index.isin(ours.origin.index))
    names = paths.fillna("").map(lambda path: path.rpartition("/")[2] or _OURS)
    label = SetLabel(name=_LABEL, values=names[column(combined.labels, _LABEL) == ""].to_dict())
    if not _moved(before, label.apply(combined)):
        return label, [
            f'Every spectrum gets the label "{_LABEL}", so that each project\'s standards go on '
            "serving only its own spectra."
        ]
    return None, [
        f"⚠ {count(moved)} will be calibrated by other standards than before, because the projects "
        "do not label their standards alike. Give every standard its plate before combining them."
    ]


def _served(contents: Contents) -> list[tuple[str, frozenset[str], bool]]:
    """For each sample: its checksum, those of its standards, and whether a label ties them."""
    calibration, checksums = Calibration(contents), contents.checksums()
    groups: dict[str, frozenset[str]] = {}
    for each in calibration.standards:
        groups[each.group] = groups.get(each.group, frozenset()) | {checksums[each.id]}
    for_all = groups.pop("", frozenset())
    ties: pd.Series = column(contents.sample_labels, calibration.tie)
    pairs = zip(checksums[ties.index].tolist(), ties.tolist(), strict=True)
    return [(checksum, groups.get(tie, for_all), tie in groups) for checksum, tie in pairs]


def _moved(before: dict[str, frozenset[str]], combined: Contents) -> int:
    """How many samples change standards, apart from gaining those of a plate that they join."""
    moved = 0
    for checksum, standards, is_tied in _served(combined):
        had = before.get(checksum, standards)
        moved += not (had == standards or (is_tied and had <= standards))
    return moved
