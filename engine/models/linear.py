"""The three models of the sparse-classification paper. Each ends as a weight for each point."""

from dataclasses import dataclass, field, replace
from typing import ClassVar

import numpy as np

from ..progress import Progress
from .model import Fitted, Lesson, Model
from .tuning import Tuning, probabilities_of, tune

_EXPLAINED = 0.9
# Spectra × points × sets of weights. Both papers' studies stay under it, and get the exact Lasso.
_MOST_WORK = 5_000_000
_QUICK_SPECTRA = 2000


@dataclass(frozen=True, eq=False)
class Linear(Fitted):
    """A fitted linear model. weights: (points, classes). intercepts: (classes,).

    variables: how many points or components it uses.
    """

    weights: np.ndarray
    intercepts: np.ndarray
    variables: int
    tuning: Tuning | None = field(default=None, metadata={"stored": False})

    def scores(self, intensity: np.ndarray) -> np.ndarray:
        return probabilities_of(intensity, (self.weights, self.intercepts))


class Lasso(Model):
    """Logistic regression with an L1 penalty, which is tuned by cross-validation.

    quick: whether it learns from a subset, and leaves its path soon after the best lambda.
    Fewer folds or wider points would cost accuracy.
    """

    title: ClassVar[str] = "Lasso"
    about: ClassVar[str] = (
        "A Lasso uses only a few points of the spectrum, and so names the bands that matter."
    )
    needs_processes: ClassVar[bool] = True
    effort: ClassVar[int] = 30
    _DESCRIBED: ClassVar[str] = (
        "L1-regularised logistic regression (Lasso; standardised variables, the largest λ "
        "within one standard error of the least cross-validated deviance)"
    )

    quick: bool = False

    @property
    def described(self) -> str:
        how = f" on up to {_QUICK_SPECTRA:,} spectra"
        return self._DESCRIBED + how if self.quick else self._DESCRIBED

    @property
    def most_learned(self) -> int:
        return _QUICK_SPECTRA if self.quick else super().most_learned

    def suited(self, spectra: int, points: int, classes: int) -> Model:
        is_large = spectra * points * (classes if classes > 2 else 1) > _MOST_WORK
        return type(self)(quick=True) if is_large and spectra > _QUICK_SPECTRA else self

    def fit(self, lesson: Lesson) -> Linear:
        names, codes = np.unique(lesson.classes, return_inverse=True)
        fold_of = lesson.groups.folds(codes, lesson.seed)
        tuning = self._tuned(lesson.intensity, codes, fold_of, lesson.progress)
        chosen = tuning.chosen
        return Linear(names, *tuning.solutions[chosen], tuning.variables[chosen], tuning)

    def _tuned(
        self, values: np.ndarray, codes: np.ndarray, fold_of: np.ndarray, progress: Progress
    ) -> Tuning:
        return tune(values, codes, fold_of, progress, hasty=self.quick)


class PcaLda(Model):
    """Linear discriminant analysis of the leading principal components."""

    title: ClassVar[str] = "PCA/LDA"
    about: ClassVar[str] = "The usual linear model: principal components, then a discriminant."

    @property
    def described(self) -> str:
        return "linear discriminant analysis of the principal components that explain 90% (PCA/LDA)"

    def fit(self, lesson: Lesson) -> Linear:
        from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

        centre, components, shares = _components(lesson.intensity)
        components = components[:, : np.searchsorted(shares.cumsum(), _EXPLAINED, "right") + 1]
        names, codes, sizes = np.unique(lesson.classes, return_inverse=True, return_counts=True)
        scores = (lesson.intensity - centre) @ components
        means = np.array([scores[codes == code].mean(axis=0) for code in range(len(names))])
        if np.abs(scores - means[codes]).max() > 1e-9 * np.abs(scores).max():
            lda = LinearDiscriminantAnalysis().fit(scores, codes)
            weights, intercepts = lda.coef_.T, lda.intercept_
            if len(names) == 2:
                weights, intercepts = weights * [0, 1], intercepts * [0, 1]
        else:  # With no spread in any class, LDA is not defined. Its limit is the nearest mean.
            weights = means.T / (1e-3 * scores.var() or 1)
            intercepts = np.log(sizes) - (means.T * weights).sum(axis=0) / 2
        weights = components @ weights
        return Linear(names, weights, intercepts - centre @ weights, components.shape[1])


class PcaLasso(Lasso):
    """The Lasso on all principal components."""

    title: ClassVar[str] = "PCA/Lasso"
    about: ClassVar[str] = (
        "A Lasso on principal components. Like the Lasso, it is slow in an audit."
    )
    _DESCRIBED: ClassVar[str] = "a Lasso that is offered all principal components (PCA/Lasso)"

    def _tuned(
        self, values: np.ndarray, codes: np.ndarray, fold_of: np.ndarray, progress: Progress
    ) -> Tuning:
        centre, components, _ = _components(values)
        tuning = tune((values - centre) @ components, codes, fold_of, progress, hasty=self.quick)
        path = [(components @ w, b - centre @ components @ w) for w, b in tuning.solutions]
        return replace(tuning, solutions=path)


def _components(intensity: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The mean, the principal components as columns, and the share of variance of each."""
    centre = intensity.mean(axis=0)
    centred = intensity - centre
    # A tall matrix has the same components as its triangle, which is several times as quick.
    is_tall = len(centred) > 2 * centred.shape[1]
    square = np.linalg.qr(centred, mode="r") if is_tall else centred
    _, sizes, rows = np.linalg.svd(square, full_matrices=False)
    real = max(int((sizes > 1e-9 * sizes[0]).sum()), 1)
    return centre, rows[:real].T, sizes[:real] ** 2 / (sizes @ sizes or 1)
