"""The questions whose results a project stores. docs/extending.md says how to add one."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .auditing.section import audit_section, audit_title
from .bands.contrast import Contrast
from .bands.section import contrast_section, contrast_title
from .base.wording import count
from .clustering.result import Clustering
from .clustering.section import clustering_section, clustering_title
from .preprocessing.step import UnknownStep
from .presentation.parts import Part
from .project.contents import Contents
from .quantities.result import Quantity
from .quantities.section import quantity_section, quantity_title
from .responses.result import Response
from .responses.section import response_section, response_title
from .screening.result import Screen
from .screening.section import screen_section, screen_title
from .unmixing.result import Unmixing
from .unmixing.section import unmixing_section, unmixing_title
from .validation.analysis import Result
from .validation.audit_result import Analysis


@dataclass(frozen=True)
class Question:
    """title: a result's line in the report's contents. section: its parts, a title first."""

    title: Callable[[Any], str]
    section: Callable[[Contents, Any], list[Part]]


QUESTIONS: dict[type[Result], Question] = {
    Analysis: Question(audit_title, audit_section),
    Contrast: Question(contrast_title, contrast_section),
    Clustering: Question(clustering_title, clustering_section),
    Unmixing: Question(unmixing_title, unmixing_section),
    Quantity: Question(quantity_title, quantity_section),
    Response: Question(response_title, response_section),
    Screen: Question(screen_title, screen_section),
}


def unknown_notes(contents: Contents) -> list[str]:
    """A sentence for each kind of result, and each step, that this installation cannot read."""
    known = {kind.kind: kind for kind in QUESTIONS}
    unread = Counter(
        stored.kind
        for stored in contents.results
        if stored.kind not in known or known[stored.kind].read(stored) is None
    )
    found = [f'{count(number, "result")} of the kind "{kind}"' for kind, number in unread.items()]
    steps = (step.step for step in contents.recipe.steps if isinstance(step, UnknownStep))
    found += [f'the step "{name}" in its recipe' for name in steps]
    return [
        f"The project holds {each}, which this RamanPlate keeps but cannot read." for each in found
    ]
