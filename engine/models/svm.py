"""The support vector machine of the yeast paper."""

from typing import ClassVar

import numpy as np
from pydantic import Field

from ramanplate.engine.models.model import Fitted, Model

# A kernel matrix of this many spectra takes 0.5 GB. Beyond it, libsvm works out rows as it goes.
_MOST_PRECOMPUTED = 8000


class Svm(Model):
    """RBF kernel with scikit-learn's gamma="scale", balanced classes, features not standardised."""

    title: ClassVar[str] = "SVM"

    cost: float = Field(100, gt=0, description="Penalty C on training errors")

    @property
    def described(self) -> str:
        return f"a support vector machine (SVM; RBF kernel, C = {self.cost:g}, balanced classes)"

    def fit(self, intensity: np.ndarray, classes: np.ndarray, seed: int) -> Fitted:
        from sklearn.svm import SVC

        if len(intensity) > _MOST_PRECOMPUTED:
            return Fitted(SVC(C=self.cost, class_weight="balanced").fit(intensity, classes).predict)
        return Fitted(lambda new: Kernels(intensity, new).predict(classes, self.cost))


class Kernels:
    """Those of one fold, for any labels. A matrix product is far faster than libsvm's loop."""

    def __init__(self, known: np.ndarray, new: np.ndarray) -> None:
        from sklearn.metrics.pairwise import rbf_kernel

        # Centring changes no distance, and keeps the product from losing digits.
        gamma, centre = 1 / (known.shape[1] * (known.var() or 1)), known.mean(axis=0)
        self._known = rbf_kernel(known - centre, gamma=gamma)
        self._new = rbf_kernel(new - centre, known - centre, gamma=gamma)

    def predict(self, classes: np.ndarray, cost: float) -> np.ndarray:
        """What SVC(class_weight="balanced") predicts.

        This calls its solver directly. SVC's own checks take longer than the fit and hold the
        interpreter, and the permutation test makes thousands of fits.
        """
        from sklearn.svm import _libsvm

        names, codes, sizes = np.unique(classes, return_inverse=True, return_counts=True)
        _libsvm.set_verbosity_wrap(0)
        weights = len(classes) / (len(names) * sizes)
        fit = _libsvm.fit(
            self._known, codes.astype(float), kernel="precomputed", C=cost, class_weight=weights
        )
        return names[_libsvm.predict(self._new, *fit[:7], kernel="precomputed").astype(int)]
