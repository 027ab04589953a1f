"""L1 logistic regression along a path of penalties, with glmnet's conventions.

Friedman, Hastie and Tibshirani, J. Stat. Softw. 33:1 (2010). The solver is our own: Newton steps
on the weights that are, or want to be, other than zero, each kept to the side that it starts on.
"""

from contextlib import suppress

import numpy as np

LAMBDAS = 100
# A solution is optimal once no gradient is off by this share of lambda.
TOLERANCE = 1e-3
# What single precision can tell of a gradient.
_ROUNDING = 1e-8
_MOST_STEPS = 200
_DAMPINGS = np.geomspace(1e-7, 1, 8)
# glmnet ends a path once this much deviance is explained, or a step explains less than that.
_ENOUGH, _LEAST_GAIN = 0.999, 1e-5


class Path:
    """Solutions for falling lambdas, each started from those before.

    `classes` counts from 0 with none missing. Two classes have one row of weights, and more have a
    row each. Column 0 is the intercept.
    """

    def __init__(
        self, values: np.ndarray, classes: np.ndarray, tolerance: float = TOLERANCE
    ) -> None:
        self._centre, self._tolerance = values.mean(axis=0), tolerance
        # Reading it takes most of the time, and no spectrum has more than seven true digits.
        self._x = np.empty((values.shape[1] + 1, len(values)), np.float32)
        self._x[0], centred = 1, self._x[1:]
        np.subtract(values.T, self._centre[:, None], out=centred)
        spread = np.sqrt(np.einsum("ij,ij->i", centred, centred, dtype=float) / len(values))
        self._scale = np.where(spread > 1e-12 * np.abs(self._centre), spread, np.inf)
        centred /= self._scale[:, None].astype(np.float32)
        truth = np.eye(classes.max() + 1)[:, classes]
        odds, self._binary = np.log(truth.mean(axis=1)), len(truth) == 2
        self._y = truth[1:] if self._binary else truth
        self._beta = np.zeros((len(self._y), len(self._x)))
        self._beta[:, 0] = odds[1] - odds[0] if self._binary else odds - odds.mean()
        self._before = self._beta
        self._penalised = np.ones(self._beta.shape, bool)
        self._penalised[:, 0] = False
        self._null, fitted = self._loss(_logits(self._beta, self._x))
        self._largest = float(np.abs(self._gradient(fitted)[:, 1:]).max())
        self._explained: list[float] = []
        self._covered, self._hessian = np.zeros(self._beta.shape, bool), np.empty((0, 0))

    def lambdas(self) -> np.ndarray:
        """The path's penalties, falling from the smallest that leaves every weight at zero."""
        lowest = 0.01 if self._x.shape[1] < len(self._x) - 1 else 0.0001
        return max(self._largest, 1e-9) * np.geomspace(1, lowest, LAMBDAS)

    @property
    def ended(self) -> bool:
        """Whether smaller lambdas would explain no more, so that the path can stop."""
        known = [each for each in self._explained if each > 1e-9]
        if len(known) < 4:
            return bool(self._explained) and self._largest < 100 * _ROUNDING
        return known[-1] > _ENOUGH or known[-1] - known[-2] < _LEAST_GAIN

    def solve(self, penalty: float) -> tuple[np.ndarray, np.ndarray]:
        """Weights (points, classes) on the original scale, and intercepts (classes,)."""
        if not self.ended:
            guess = 2 * self._beta - self._before
            guess[(guess * self._beta <= 0) & self._penalised] = 0
            if not self._binary:  # A shift of all intercepts changes nothing, but costs digits.
                guess[:, 0] -= guess[:, 0].mean()
            self._before, self._beta = self._beta, self._descend(guess, penalty)
        weights = self._beta[:, 1:] / self._scale
        intercepts = self._beta[:, 0] - weights @ self._centre
        if self._binary:
            return np.column_stack([0 * weights[0], weights[0]]), np.append(0, intercepts)
        return weights.T, intercepts

    def _descend(self, beta: np.ndarray, penalty: float) -> np.ndarray:
        logits, last = _logits(beta, self._x), np.inf
        loss, fitted = self._loss(logits)
        for _ in range(_MOST_STEPS):
            gradient = self._gradient(fitted)
            wanting = np.abs(gradient) / penalty * (beta == 0) * self._penalised
            # Neighbouring points all want to enter at once, and few of them would stay.
            room = 10 + int(np.count_nonzero(beta)) // 8
            entering = _largest(wanting, room, 1)
            free = (beta != 0) | entering | ~self._penalised
            signs = np.where(entering, -np.sign(gradient), np.sign(beta)) * self._penalised
            slope = (gradient + penalty * signs)[free]
            off = np.abs(slope).max() / penalty
            if off < max(self._tolerance, _ROUNDING / penalty):
                break
            # The Hessian costs most, so an old one serves for as long as it converges fast.
            if off > 0.3 * last or not self._covered[free].all():
                self._covered = free | _largest(wanting, 2 * room, 0.8)
                self._hessian = self._curvature(fitted)
            last, inside = off, np.flatnonzero(free[self._covered])
            step = np.zeros_like(beta)
            hessian = self._hessian.take(inside, 0).take(inside, 1)
            step[free] = _newton(hessian, slope, beta[free], signs[free]) - beta[free]
            moved, before = _logits(step, self._x), loss + penalty * np.abs(beta[:, 1:]).sum()
            for length in 0.5 ** np.arange(30.0):
                loss, fitted = self._loss(logits + length * moved)
                if loss + penalty * np.abs(beta + length * step)[:, 1:].sum() <= before + 1e-14:
                    break
            beta, logits = beta + length * step, logits + length * moved
        self._explained.append(1 - loss / self._null)
        return beta

    def _loss(self, logits: np.ndarray) -> tuple[float, np.ndarray]:
        """The mean cross-entropy, and the probabilities."""
        top = np.maximum(logits[0], 0) if self._binary else logits.max(axis=0)
        powers = np.exp(logits - top)
        total = powers.sum(axis=0) + (np.exp(-top) if self._binary else 0)
        loss = (np.log(total) + top - (self._y * logits).sum(axis=0)).mean()
        return float(loss), powers / total

    def _gradient(self, fitted: np.ndarray) -> np.ndarray:
        residual = (fitted - self._y).astype(np.float32)
        return (self._x @ residual.T).T.astype(float, order="C") / residual.shape[1]

    def _curvature(self, fitted: np.ndarray) -> np.ndarray:
        """Among the covered weights. It only steers, so single precision does no harm."""
        rows, points = np.nonzero(self._covered)
        if self._binary:
            rooted = self._x[points]
            rooted *= (np.sqrt(fitted[0] * (1 - fitted[0])) + 1e-6).astype(np.float32)
            return (rooted @ rooted.T).astype(float) / rooted.shape[1]
        x = self._x[points]
        weighted = x * fitted.astype(np.float32)[rows]
        hessian = -(weighted @ weighted.T)
        edges = np.searchsorted(rows, np.arange(len(fitted) + 1))
        for own in map(slice, edges[:-1], edges[1:]):
            hessian[own, own] += weighted[own] @ x[own].T
        return hessian.astype(float) / x.shape[1]


def _logits(beta: np.ndarray, x: np.ndarray) -> np.ndarray:
    used, beta = np.flatnonzero(beta.any(axis=0)), beta.astype(x.dtype)
    return (beta[:, used] @ x[used] if 3 * len(used) < len(x) else beta @ x).astype(float)


def _largest(values: np.ndarray, most: int, least: float) -> np.ndarray:
    above = values[values > least]
    return values > (np.sort(above)[-most] * (1 - 1e-12) if len(above) > most else least)


def _newton(
    hessian: np.ndarray, slope: np.ndarray, beta: np.ndarray, signs: np.ndarray
) -> np.ndarray:
    """Towards the minimum of the quadratic. A weight that reaches zero on the way stays there."""
    from scipy.linalg.lapack import dpotrs

    factor = _factor(hessian)
    target, held = beta - dpotrs(factor, slope)[0], np.empty((len(beta), len(beta)))
    signs, here = signs.copy(), beta
    for count in range(len(beta)):
        crossing = np.flatnonzero(target * signs < 0)
        if not len(crossing):
            break
        shares = here[crossing] / (here - target)[crossing]
        first = crossing[shares.argmin()]
        here = here + shares.min() * (target - here)
        # Its column of the inverse, given those already held, moves the rest without refactoring.
        column = dpotrs(factor, np.eye(1, len(beta), first)[0])[0]
        column -= held[:count, first] @ held[:count]
        held[count] = column / np.sqrt(column[first])
        target = target - column * (target[first] / column[first])
        signs[first] = np.nan
    return np.where(np.isnan(signs), 0, target)


def _factor(hessian: np.ndarray) -> np.ndarray:
    """Upper Cholesky factor, with the least damping that copies among the points allow."""
    diagonal = hessian.diagonal().copy()
    for damping in _DAMPINGS * diagonal.max():
        np.fill_diagonal(hessian, diagonal + damping)
        with suppress(np.linalg.LinAlgError):
            return np.linalg.cholesky(hessian).T
    return np.eye(len(hessian))
