"""The question "Explore": clusters, components, and labelling what was picked by hand."""

from collections.abc import Callable
from itertools import count
from typing import Any, get_args

from ...engine.base.errors import UserError
from ...engine.clustering.clusters import find_clusters
from ...engine.clustering.gaps import MOST_CLUSTERS
from ...engine.clustering.result import Asked, Clustering, Method
from ...engine.data.labels import FROM_SPECTRA, column
from ...engine.data.subset import Subset
from ...engine.measures.values import cleaned
from ...engine.metadata.places import pictured
from ...engine.metadata.relabel import label_from_spectra
from ...engine.processing import Processed, process
from ...engine.progress import Progress
from ...engine.project.contents import Contents
from ...engine.unmixing import result as unmixing
from ...engine.unmixing.components import find_components
from ...engine.validation.analysis import Result, Settings
from ..base.following import follow
from ..base.scale import GAP
from ..panes.question import Question
from ..panes.roles_form import RolesForm
from ..state.document import Document
from ..state.measurer import measurer_of
from ..widgets.controls import Choice, button, enable, tip


class ExploreQuestion(Question):
    """The Explore tab needs no run. Clusters and components do."""

    title = "Explore"
    about = "See which spectra are alike, and whether they hold subpopulations."
    icon = "chart-scatter-plot"
    tabs = ("Explore", "Map", "Clusters", "Components")
    takes_controls = False

    def __init__(self, document: Document, roles: RolesForm) -> None:
        super().__init__(document, roles)
        self.label_selection = button("Label the selection", self._label_selection)
        self.number, self.method = Choice(self._enable, "Clusters"), Choice(self._enable, "Method")
        offered = [(str(number), number) for number in range(2, MOST_CLUSTERS + 1)]
        self.number.offer([("Suggest a number", None), *offered], None)
        self.method.offer([(name, name) for name in get_args(Method)], Asked().method)
        self.run = button("Find clusters", self._run, main=True)
        self.components, self.unmix_by = (
            Choice(self._enable, n) for n in ("Components", "Unmix by")
        )
        usual, numbers = unmixing.Asked(), range(2, unmixing.MOST_COMPONENTS + 1)
        self.components.offer([(f"{n} components", n) for n in numbers], usual.number)
        self.unmix_by.offer([(name, name) for name in get_args(unmixing.Method)], usual.method)
        self.unmix_by.setToolTip(tip("VCA takes the purest spectra. NMF needs none to be pure."))
        self.unmix = button("Find components", self._unmix)
        self.add(self.label_selection)
        self.column.addSpacing(GAP)
        self.form({"Unmix": self.components, "By": self.unmix_by})
        self.add(self.unmix)
        self.column.addSpacing(GAP)
        self.form({"Clusters": self.number, "Method": self.method})
        self.column.addStretch()
        self.add(self.run)
        changes = document.changed, document.selection_changed, document.jobs.changed
        follow(self, self._enable, *changes)

    @property
    def first_tab(self) -> str:
        return "Map" if self.is_proposed() else "Explore"

    def is_proposed(self) -> bool:
        """For one picture, or for several that no batch tells apart."""
        document = self.document
        is_pictured = 2 * len(pictured(document.contents)) > len(document.labels)
        return is_pictured and column(document.labels, document.roles.batch).nunique() < 2

    def take_result(self, result: Result) -> None:
        if isinstance(result, unmixing.Unmixing):
            self.components.setCurrentText(f"{result.question.number} components")
            self.unmix_by.setCurrentText(result.question.method)
        if isinstance(result, Clustering):
            self.number.setCurrentIndex((result.question.number or 1) - 1)
            self.method.setCurrentText(result.question.method)

    def _enable(self) -> None:
        document = self.document
        for job, start in (("Clusters", self.run), ("Components", self.unmix)):
            why_not = "It is running." if document.jobs.is_running(job) else ""
            enable(start, why_not if len(document.labels) else "Import or measure spectra first.")
        enable(self.label_selection, "" if len(document.selection) else "Select some spectra.")

    def _label_selection(self) -> None:
        document = self.document
        taken = set(column(document.labels, f"group {FROM_SPECTRA}"))
        value = next(f"g{number}" for number in count(1) if f"g{number}" not in taken)
        edit = label_from_spectra("group", dict.fromkeys(document.selection.tolist(), value))
        document.edit("label the selection", edit)
        document.colour_by(edit.name)

    def _start(
        self,
        tab: str,
        find: Callable[[Contents, Settings, Processed, Progress], Result],
        done: Callable[[Any], None] = lambda result: None,
    ) -> None:
        """Store what `find` gives for the subset, and show it in this tab."""
        document = self.document
        contents, roles = document.contents, document.roles.resolved(document.labels)
        settings = Settings.of(document.subset, roles=roles)
        is_ready = document.subset == Subset() and not document.jobs.is_running("process")
        ready = document.processed if is_ready else None

        def work(progress: Progress) -> Result:
            chosen = settings.where, settings.ids
            processed = ready or process(contents, contents.recipe, roles, progress, *chosen)
            found = find(contents, settings, processed, progress)
            document.project.record(found.as_edit())
            return found

        self.tab_wanted.emit(tab)
        document.jobs.start(f"Finding {tab.lower()}", work, done, key=tab, ended=document.refresh)

    def _run(self) -> None:
        asked = Asked(number=self.number.value, method=self.method.value)

        def find(contents: Contents, how: Settings, spectra: Processed, told: Progress) -> Result:
            return find_clusters(contents, how, spectra, asked, told)

        self._start("Clusters", find)

    def _unmix(self) -> None:
        asked = unmixing.Asked(number=self.components.value, method=self.unmix_by.value)
        measurer = measurer_of(self.document)

        def find(contents: Contents, how: Settings, spectra: Processed, told: Progress) -> Result:
            parts = cleaned(contents, contents.recipe, how.roles, told)
            return find_components(contents, how, spectra, parts, asked, told)

        def done(found: unmixing.Unmixing) -> None:
            try:
                measures = found.added_to(measurer.measures, self.document.labels.columns)
            except UserError as error:
                self.document.jobs.failed.emit(error)
            else:
                measurer.store("make the components measures", measures)

        self._start("Components", find, done)
