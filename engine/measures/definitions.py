"""What a measure is, and the measures that a project keeps."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Annotated, ClassVar, Literal, Self, TypeAlias

from pydantic import Field, model_validator

from ..base.errors import UserError
from ..base.wording import listing
from ..data.labels import SOURCE_FILE, clean_name, find_label
from ..declared import Declared
from ..project.choices import Choice
from .formula import check_formula, names_in, renamed_in

Figure = Literal["area", "height", "position", "width"]
Shape = Literal["gaussian", "lorentzian", "voigt"]
_UNITS = {"area": "counts × cm⁻¹", "height": "counts", "position": "cm⁻¹", "width": "cm⁻¹"}
_MOST_PEAKS = 8


class Band(Declared):
    """One `figure` of what lies over a local baseline from `low` to `high` cm⁻¹.

    shape: that of the peaks that are fitted there, or None to take the points as they are.
    peaks: about where they lie. The first is measured. With none, one is put at the summit.
    """

    kind: Literal["band"] = "band"
    name: str
    low: float
    high: float
    figure: Figure = "area"
    shape: Shape | None = None
    peaks: tuple[float, ...] = Field((), max_length=_MOST_PEAKS)

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.low >= self.high:
            raise ValueError("a band must start below its end")
        if not all(self.low < peak < self.high for peak in self.peaks):
            raise ValueError("each peak must lie between the band's limits")
        if len(set(self.peaks)) < len(self.peaks):
            raise ValueError("two peaks cannot start at the same place")
        return self

    @property
    def unit(self) -> str:
        return _UNITS[self.figure]

    @property
    def described(self) -> str:
        """Such as "the area over a local baseline from 2040 to 2300 cm⁻¹"."""
        figure = "full width at half height" if self.figure == "width" else self.figure
        where = f"over a local baseline from {self.low:g} to {self.high:g} cm⁻¹"
        if self.shape is None:
            return f"the {figure} {where}"
        own, *others = [f"{peak:g}" for peak in self.peaks] or [""]
        near = f" near {own} cm⁻¹" if own else ""
        beside = f" with others near {listing(others, _MOST_PEAKS)}" if others else ""
        return f"the {figure} of a {self.shape.title()} peak{near}, fitted{beside} {where}"


class Formula(Declared):
    """Arithmetic on the measures before it, such as "CD/(CD+CH)"."""

    kind: Literal["formula"] = "formula"
    name: str
    expression: str
    unit: ClassVar[str] = ""

    @property
    def described(self) -> str:
        return self.expression


class Mixture(Declared):
    """The components that a search by `method` found: `spectra` on `shift`, each of area 1."""

    method: str
    shift: tuple[float, ...]
    spectra: tuple[tuple[float, ...], ...]


class Component(Declared):
    """How much there is of the mixture's spectrum number `at`, or its share of all the amounts."""

    kind: Literal["component"] = "component"
    name: str
    mixture: Mixture
    at: int
    figure: Literal["amount", "share"] = "amount"

    @property
    def unit(self) -> str:
        return _UNITS["area"] if self.figure == "amount" else ""

    @property
    def described(self) -> str:
        return (
            f"the {self.figure} of number {self.at + 1} of {len(self.mixture.spectra)} components "
            f"that {self.mixture.method} found, fitted together over a polynomial baseline"
        )


Measure: TypeAlias = Band | Formula | Component


class Measures(Choice):
    """Measures in the order in which they are worked out. Names match in any letter case."""

    topic: ClassVar[str] = "measures"

    items: tuple[Annotated[Measure, Field(discriminator="kind")], ...] = ()

    @property
    def names(self) -> list[str]:
        return [each.name for each in self.items]

    def get(self, name: str | None) -> Measure | None:
        """The measure of this name, if there is one."""
        found = find_label(self.names, name)
        return None if found is None else self.items[self.names.index(found)]

    def with_measure(
        self, measure: Measure, labels: Iterable[str], replacing: str | None = None
    ) -> Measures:
        """A copy with this one last, or in the place of another, whose formulas follow its name.

        Raises UserError if its name is that of a label or a measure, or its formula is faulty.
        """
        name, old = clean_name(measure.name), self.get(replacing)
        if clash := find_label([*labels, SOURCE_FILE], name):
            raise UserError(f'"{clash}" is a label. Give the measure another name.')
        if self.get(name) not in (None, old):
            raise UserError(f'There is a measure called "{name}" already.')
        at = self.items.index(old) if old else len(self.items)
        if isinstance(measure, Formula):
            check_formula(measure.expression, self.names[:at])
        later = [
            each.model_copy(
                update={"expression": renamed_in(each.expression, self.names, old.name, name)}
            )
            if old and isinstance(each, Formula)
            else each
            for each in self.items[at + 1 :]
        ]
        return Measures(items=(*self.items[:at], measure.model_copy(update={"name": name}), *later))

    def without(self, name: str) -> Measures:
        """A copy without this one. Raises UserError if a formula needs it."""
        others = [each for each in self.items if each.name != name]
        if users := [each.name for each in others if name in self.behind(each.name).names]:
            raise UserError(f"{name} is part of {listing(users)}. Remove that first.")
        return Measures(items=tuple(others))

    def behind(self, name: str) -> Measures:
        """Only this measure, last, and those that it is made of."""
        needed = {name}
        for at, each in reversed(list(enumerate(self.items))):
            if each.name in needed and isinstance(each, Formula):
                needed |= names_in(each.expression, self.names[:at])
        return Measures(items=tuple(each for each in self.items if each.name in needed))

    @property
    def described(self) -> str:
        """A sentence that defines the last measure, and then those before it."""
        return "; ".join(f"{each.name} is {each.described}" for each in reversed(self.items)) + "."
