"""What the selected spectra look like, for the views of the Review step. It keeps the library."""

from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, QSettings, Signal

from ...engine.base.errors import UserError
from ...engine.base.files import data_file
from ...engine.base.places import resolved
from ...engine.identifying.known import known_in_library, known_in_project, library_entries
from ...engine.identifying.matching import Match, References, matches, usual_for
from ...engine.progress import Progress
from ...engine.project.contents import Contents
from ...engine.project.store import Project, read_project
from ..state.document import Document


def library_path() -> Path:
    """The project that serves as the library. It need not exist yet."""
    return Path(str(QSettings().value("library", "")) or data_file("library.h5"))


class Identifier(QObject):
    """`found` has the matches of the selection, the best first, or `problem` says why not."""

    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self.found: list[Match] = []
        self.problem = ""
        self._asked: object = None
        # The known spectra, and the contents that they were read with.
        self._references: tuple[Contents, References] | None = None

    def update(self) -> None:
        """Match the selection, unless that is done. Views call it while they show."""
        document, remembered = self._document, self._references
        contents, ids, processed = document.contents, document.selection, document.processed
        if (asked := (contents, ids.tobytes(), processed)) == self._asked:
            return
        self._asked, kept, path = asked, document.kept_ids, library_path()
        self._show([])
        if not len(ids) or processed is None:
            document.jobs.cancel(self)
            return

        def work(progress: Progress) -> tuple[References, list[Match]]:
            if remembered and remembered[0].origin_table is contents.origin_table:
                known = remembered[1]
            else:
                is_other = path.exists() and resolved(path) != document.project.path
                library = known_in_library(read_project(path)) if is_other else []
                known = References.of([*known_in_project(contents), *library])
            usual, over = (
                usual_for(ids, kept, processed.context.neighbours),
                processed.context.analysed,
            )
            return known, matches(contents, ids, usual, known, over) if known.known else []

        def done(outcome: tuple[References, list[Match]]) -> None:
            self._references = contents, outcome[0]
            self._show(outcome[1])

        def failed(error: Exception) -> None:
            if not isinstance(error, UserError):
                document.jobs.failed.emit(error)
            self._show([], str(error))

        document.jobs.start("", work, done, key=self, failed=failed)

    def _show(self, found: list[Match], problem: str = "") -> None:
        self.found, self.problem = found, problem
        self.changed.emit()

    def use_library(self, path: Path) -> None:
        """From now on, in every project."""
        QSettings().setValue("library", str(path))
        self._read_again()

    def add_to_library(self, ids: np.ndarray, name: str) -> None:
        contents, path = self._document.contents, library_path()

        def work(progress: Progress) -> None:
            entries = library_entries(contents, ids, name)
            with Project(path, create=True) as library:
                for entry in entries:
                    library.add(entry)

        self._document.jobs.start("Adding to the library", work, ended=self._read_again)

    def _read_again(self) -> None:
        self._references = self._asked = None
        self.update()


def identifier_of(document: Document) -> Identifier:
    """The one identifier of this document."""
    return document.findChild(Identifier) or Identifier(document)
