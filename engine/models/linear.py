"""The three models of the sparse-classification paper. Each ends as a weight for each point."""

from dataclasses import dataclass, field, replace
from typing import ClassVar

import numpy as np

from .model import Fitted, Lesson, Model
from .tuning import Tuning, probabilities_of, tune

_EXPLAINED = 0.9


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
    """Logistic regression with an L1 penalty, which is tuned by cross-validation."""

    title: ClassVar[str] = "Lasso"
    about: ClassVar[str] = (
        "A Lasso uses only a few points of the spectrum, and so names the bands that matter."
    )
    needs_processes: ClassVar[bool] = True

    @property
    def described(self) -> str:
        return (
            "L1-regularised logistic regression (Lasso; standardised variables, the largest λ "
            "within one standard error of the least cross-validated deviance)"
        )

    def fit(self, lesson: Lesson) -> Linear:
        names, codes = np.unique(lesson.classes, return_inverse=True)
        tuning = tune(
            lesson.intensity, codes, lesson.groups.folds(codes, lesson.seed), lesson.progress
        )
        chosen = tuning.chosen
        return Linear(names, *tuning.solutions[chosen], tuning.variables[chosen], tuning)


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


class PcaLasso(Model):
    """The Lasso on all principal components."""

    title: ClassVar[str] = "PCA/Lasso"
    about: ClassVar[str] = (
        "A Lasso on principal components. Like the Lasso, it takes minutes in an audit."
    )
    needs_processes: ClassVar[bool] = True

    @property
    def described(self) -> str:
        return "a Lasso that is offered all principal components (PCA/Lasso)"

    def fit(self, lesson: Lesson) -> Linear:
        centre, components, _ = _components(lesson.intensity)
        fitted = Lasso().fit(replace(lesson, intensity=(lesson.intensity - centre) @ components))
        assert fitted.tuning is not None
        path = [(components @ w, b - centre @ components @ w) for w, b in fitted.tuning.solutions]
        tuning = replace(fitted.tuning, solutions=path)
        return Linear(fitted.classes, *path[tuning.chosen], fitted.variables, tuning)


def _components(intensity: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The mean, the principal components as columns, and the share of variance of each."""
    centre = intensity.mean(axis=0)
    _, sizes, rows = np.linalg.svd(intensity - centre, full_matrices=False)
    real = max(int((sizes > 1e-9 * sizes[0]).sum()), 1)
    return centre, rows[:real].T, sizes[:real] ** 2 / (sizes @ sizes or 1)
