"""The values of the project's measures, kept up to date for every view that shows them."""

from typing import Any

import pandas as pd
from PySide6.QtCore import QObject, Signal

from ...engine.base.errors import UserError
from ...engine.data.subset import Subset
from ...engine.measures.definitions import Band, Component, Measures, Mixture
from ...engine.measures.values import Cleaned, Measured, cleaned, measure
from ...engine.progress import Progress
from .document import Document

_KEY = "measure"


class Measurer(QObject):
    """`values` is None until they are worked out. `parts` are the spectra that they come from.

    `shown` names a measure that the user is working on, so that the plate map can turn to it.
    """

    changed = Signal()
    shown = Signal(str)

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self.measures = Measures.of(document.contents)
        self.parts: list[Cleaned] = []
        self.values: Measured | None = None
        self._is_wanted = False
        # The preprocessing that `parts` go with, what was last asked for, and the bands so far.
        self._cleaned_for: object = None
        self._asked: object = None
        self._bands: dict[Band | Mixture, tuple[Any, str]] = {}
        document.changed.connect(self._update)
        document.choices_changed.connect(self._update)
        self._update()

    @property
    def table(self) -> pd.DataFrame:
        """By id of every sample, a column for each measure that has been worked out."""
        table = self.values.table if self.values else pd.DataFrame()
        return table.filter(self.measures.names).reindex(self._document.labels.index)

    @property
    def is_ready(self) -> bool:
        """Whether `values` are those of the project as it is now."""
        return self.values is not None and not self._document.jobs.is_running(_KEY)

    def want_spectra(self) -> None:
        """Despike the spectra though there is no measure yet, for a view that defines one."""
        self._is_wanted = True
        self._update()

    def store(self, title: str, measures: Measures) -> None:
        """Make these the project's measures, as an edit that Undo lists under `title`."""
        if measures != self.measures:
            self._document.edit(title, measures.as_edit())

    def _drop_untrue_filter(self, before: Measures) -> None:
        """A filter holds the spectra that passed it then, so it goes when its measure changes."""
        subset = self._document.subset
        used = (name for name in before.names if f"{name} at " in subset.rule)
        if any(before.behind(name) != self.measures.behind(name) for name in used):
            self._document.set_subset(Subset(subset.where))
            said = f'The filter "{subset.rule}" was removed, because its measure has changed.'
            self._document.jobs.failed.emit(UserError(said))

    def _update(self) -> None:
        document, before = self._document, self.measures
        self.measures = measures = Measures.of(document.contents)
        self._drop_untrue_filter(before)
        processed, contents, roles = document.processed, document.contents, document.roles
        asked = processed and (self._is_wanted or measures.items) and (processed, measures)
        if asked == self._asked:
            return
        self._asked = asked
        if not asked:
            document.jobs.cancel(_KEY)
            self.parts, self.values, self._cleaned_for = [], None, None
            self.changed.emit()
            return
        is_same = processed is self._cleaned_for
        parts = self.parts if is_same else []
        used = [each.mixture if isinstance(each, Component) else each for each in measures.items]
        bands = {key: own for key, own in self._bands.items() if is_same and key in used}

        def work(progress: Progress) -> tuple[list[Cleaned], Measured]:
            own = parts or cleaned(contents, contents.recipe, roles, progress)
            return own, measure(own, measures, progress, bands)

        def done(outcome: tuple[list[Cleaned], Measured]) -> None:
            self.parts, self.values = outcome
            self._cleaned_for, self._bands = processed, bands

        document.jobs.start("Measuring", work, done, key=_KEY, ended=self.changed.emit)
        self.changed.emit()


def measurer_of(document: Document) -> Measurer:
    """The one measurer of this document."""
    return document.findChild(Measurer) or Measurer(document)
