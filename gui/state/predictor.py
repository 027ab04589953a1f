"""The saved model that is in use, and what it makes of the open project."""

import os
from functools import partial
from hashlib import sha1
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, Signal

from ...engine.progress import Progress
from ...engine.quantities.result import REGRESSORS
from ...engine.saved.model import SavedModel, check_model_path, load_model, save_model
from ...engine.saved.number_model import NumberModel, train_number
from ...engine.saved.predicting import predict
from ...engine.saved.predictions import Predictions
from ...engine.saved.training import train
from ...engine.validation.analysis import Settings
from .document import Document


class Predictor(QObject):
    """Applies the model in use whenever the document changes, and so also during a run."""

    changed = Signal()
    model_arrived = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self.path: Path | None = None
        self.model: SavedModel | NumberModel | None = None
        self.predictions: Predictions | None = None
        self.problem = ""
        self._predicted: object = None
        document.changed.connect(self._update)

    @property
    def _setting(self) -> str:
        return f"models/{sha1(os.fsencode(self._document.project.path)).hexdigest()}"

    def reopen(self) -> None:
        """Open the model that was last used with this project, if its file is still there."""
        if (path := Path(str(QSettings().value(self._setting, "")))).is_file():
            self.open(path)

    def open(self, path: Path) -> None:
        self._document.jobs.start(
            f"Opening {path.name}", lambda _: load_model(path), partial(self.use, path)
        )

    def train(self, settings: Settings, path: Path) -> None:
        contents = self._document.contents

        def work(progress: Progress) -> SavedModel | NumberModel:
            check_model_path(path)
            model: SavedModel | NumberModel
            if regressor := REGRESSORS.get(settings.models[0]):
                asked = Settings.of(settings.subset, roles=settings.roles)
                model = train_number(contents, asked, regressor, progress)
            else:
                model = train(contents, settings, progress)
            save_model(model, path)
            return model

        self._document.jobs.start("Training", work, partial(self.use, path), key="train")

    def use(self, path: Path | None, model: SavedModel | NumberModel | None) -> None:
        """Predict with this model from now on, or with none, and remember it for the project."""
        self._document.jobs.cancel("predict")
        self.path, self.model, self._predicted = path, model, None
        QSettings().setValue(self._setting, str(path or ""))
        self._show(None)
        self._update()
        if model:
            self.model_arrived.emit()

    def _update(self) -> None:
        """Predict again, unless a prediction is running: a fast run would keep cancelling it."""
        model, contents, jobs = self.model, self._document.contents, self._document.jobs
        if model is None or contents is self._predicted or jobs.is_running("predict"):
            return
        self._predicted, earlier = contents, self.predictions

        def work(progress: Progress) -> Predictions:
            found = predict(model, contents, progress, earlier)
            found.by_well()  # It is kept, and would otherwise pause the window.
            return found

        jobs.start(
            "",
            work,
            self._show,
            key="predict",
            failed=lambda error: self._show(None, str(error)),
            ended=self._update,
        )

    def _show(self, predictions: Predictions | None, problem: str = "") -> None:
        self.predictions, self.problem = predictions, problem
        self.changed.emit()

    def colours(self) -> dict[str, str]:
        """A colour for each class, the same that it has as a value of the project's label."""
        assert isinstance(self.model, SavedModel)
        about = self.model.about
        return self._document.colours(about.settings.roles.target, about.classes)
