"""A search for components, as it is stored."""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import ClassVar, Literal

from pydantic import Field

from ..base.errors import UserError
from ..declared import Declared
from ..measures.definitions import Component, Measures, Mixture
from ..validation.analysis import Result

Method = Literal["NMF", "VCA"]
MOST_COMPONENTS = 10


class Asked(Declared):
    """number: of components."""

    number: int = Field(3, ge=2, le=MOST_COMPONENTS)
    method: Method = "NMF"


class Unmixing(Result):
    """`components` lie on `shift`, the most plentiful first. Each has an area of 1.

    explained, noise: shares of the spectra's sum of squares, without their baselines.
    supported: in how many ways they differ by more than noise, up to the number asked for.
    For each component, shares: of all the amounts. batch_shares: of its amount's variance.
    recurrence: its correlation with its match in each of two halves, whichever is less.
    """

    kind: ClassVar[str] = "unmixings"

    holds_out: bool = False
    question: Asked
    spectra: int
    kept: int
    batches: int
    components: tuple[tuple[float, ...], ...]
    explained: float
    noise: float
    supported: int
    shares: tuple[float, ...]
    batch_shares: tuple[float, ...]
    recurrence: tuple[float, ...]

    @property
    def names(self) -> list[str]:
        return [f"component {number + 1}" for number in range(len(self.components))]

    @property
    def topic(self) -> object:
        return self.settings.topic[1:]

    @property
    def measures(self) -> Measures:
        """The amount of each component."""
        mixture = Mixture(method=self.question.method, shift=self.shift, spectra=self.components)
        names = enumerate(self.names)
        return Measures(items=tuple(Component(name=n, mixture=mixture, at=at) for at, n in names))

    def added_to(self, measures: Measures, labels: Iterable[str]) -> Measures:
        """Those measures with these amounts in place of earlier ones. A renamed one stays."""
        for each in measures.items:
            if isinstance(each, Component) and re.fullmatch(r"component \d+", each.name):
                with suppress(UserError):  # A formula needs it.
                    measures = measures.without(each.name)
        for each in self.measures.items:
            earlier = each.name if isinstance(measures.get(each.name), Component) else None
            measures = measures.with_measure(each, labels, replacing=earlier)
        return measures
