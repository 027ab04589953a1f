"""What every analysis is asked, and what every result records of how it came about."""

import json
from typing import Any, ClassVar, Self
from weakref import WeakKeyDictionary

from pydantic import Field

from ..correction import CORRECTIONS, NONE
from ..data.subset import Subset
from ..declared import Declared
from ..models import AUDITED
from ..preprocessing.recipe import Recipe
from ..project.contents import Contents, StoredResult
from ..project.edits import AddResult
from ..roles import Roles
from .result_migrations import VERSION, migrated


class Settings(Declared):
    """The settings of any analysis. `recipe` is None where the project's own is used."""

    roles: Roles
    recipe: Recipe | None = None
    where: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    # The spectra that were selected by hand, if the analysis is of those alone.
    ids: tuple[int, ...] | None = None
    # In words, how a measure chose those spectra, if it was not by hand.
    rule: str = ""
    models: tuple[str, ...] = AUDITED
    corrections: tuple[str, ...] = Field(default_factory=lambda: (NONE, *CORRECTIONS))
    as_published: bool = False
    # Whether a large study gets the papers' own models too, however long they take.
    exact: bool = False
    seed: int = 0
    permutations: int = 999
    # The label and value that mark controls, which correct the batches and are never scored.
    controls: tuple[str, str] | None = None
    probes: tuple[str, ...] = ()

    @classmethod
    def of(cls, subset: Subset, **more: Any) -> Self:
        """The settings of an analysis of this subset."""
        return cls(where=subset.where, ids=subset.ids, rule=subset.rule, **more)

    @property
    def subset(self) -> Subset:
        """The spectra that the analysis is given."""
        return Subset(self.where, self.ids, self.rule)

    @property
    def topic(self) -> tuple[object, ...]:
        """Equal for analyses of one target in one subset."""
        return self.roles.target, frozenset(self.where.items()), self.ids


# A result is parsed once, and views can then tell by identity whether it has changed.
_PARSED: WeakKeyDictionary[StoredResult, dict[type, Any]] = WeakKeyDictionary()


class Result(Declared):
    """The provenance of a result. Each question adds its own fields, and names its `kind`.

    idle_steps: those that had nothing to do, for want of a blank or a standard.
    shift: the axis that was analysed, in cm⁻¹. left_out: by id, why a spectrum was not scored.
    unjudged: by step, how many spectra a rule could not judge, and how many it was given.
    """

    kind: ClassVar[str]

    version: int = Field(VERSION, le=VERSION)
    settings: Settings
    recipe: Recipe
    idle_steps: tuple[str, ...]
    time: str
    versions: dict[str, str]
    fingerprint: str
    simulated: bool
    notes: tuple[str, ...]
    shift: tuple[float, ...]
    left_out: dict[int, str] = Field(default_factory=dict)
    unjudged: dict[str, tuple[int, int]] = Field(default_factory=dict)

    @property
    def topic(self) -> object:
        """A report has the latest result on each topic. None keeps this one out of reports."""
        return self.settings.topic

    def is_superseded(self, contents: Contents) -> bool:
        """Whether something that only this kind of result rests on has changed in the project."""
        return False

    def as_edit(self) -> AddResult:
        """The edit that stores it in a project."""
        return AddResult(kind=self.kind, text=self.model_dump_json())

    @classmethod
    def all_in(cls, contents: Contents) -> list[Self]:
        """The project's results of this kind, oldest first, as far as they can be read."""
        found = (cls.read(stored) for stored in contents.results if stored.kind == cls.kind)
        return [result for result in found if result]

    @classmethod
    def latest_in(cls, contents: Contents) -> list[Self]:
        """The project's last result of this kind on each topic."""
        latest = {result.topic: result for result in cls.all_in(contents)}
        return [result for topic, result in latest.items() if topic is not None]

    @classmethod
    def read(cls, stored: StoredResult) -> Self | None:
        """None if this release cannot read it. It stays in the project all the same."""
        parsed = _PARSED.setdefault(stored, {})
        if cls not in parsed:
            try:
                parsed[cls] = cls.model_validate(migrated(json.loads(stored.text)))
            except (ValueError, LookupError, TypeError, AttributeError):
                parsed[cls] = None
        return parsed[cls]
