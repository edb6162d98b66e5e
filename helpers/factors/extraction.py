"""Find loadings that reproduce a correlation matrix.

Given the uniquenesses, the best loadings are leading eigenvectors. So both methods
search over the uniquenesses alone.
"""

from typing import Literal, NamedTuple

import numpy as np
from scipy.optimize import Bounds, minimize

from helpers.arguments import check_choice
from helpers.tables.labels import Array

Method = Literal["minres", "ml"]
LEAST_UNIQUENESS = 0.005  # as in psych; a fit that ends here is a Heywood case
MOST_STEPS, FLAT = 2000, 1e-8
FEWEST_STARTS, MOST_STARTS = 12, 36  # the few are enough only if they all agree


def degrees_of_freedom(p: int, k: int) -> int:
    """The number of correlations, less the number of loadings that are free."""
    return p * (p - 1) // 2 - (p * k - k * (k - 1) // 2)


def most_factors(p: int) -> int:
    return max(k for k in range(p) if degrees_of_freedom(p, k) >= 0)


class Solution(NamedTuple):
    misfit: float  # infinite if the search did not converge
    loadings: Array  # unrotated
    uniquenesses: Array

    @property
    def heywood(self) -> list[int]:
        """The positions of the variables whose uniqueness stopped at its limit."""
        return np.flatnonzero(self.uniquenesses <= LEAST_UNIQUENESS * 1.001).tolist()

    @property
    def implied(self) -> Array:
        """The correlations that the model gives."""
        model = self.loadings @ self.loadings.T
        np.fill_diagonal(model, 1)
        return model


def extract(r: Array, k: int, method: Method, seed: int) -> Solution:
    """Return the best of several searches, since one can stop in a local dip."""
    check_choice("method", method, METHODS)
    # No uniqueness can exceed the share of a variable that the others cannot predict.
    ceiling = 1 / np.linalg.inv(r).diagonal()
    shrinkage = np.random.default_rng(seed).uniform(0.05, 1, (MOST_STARTS, len(r)))
    found: list[Solution] = []
    for start in [ceiling, *(ceiling * shrinkage**2)]:
        # Rough searches can rank the dips, unless the fit is nearly perfect.
        is_rough = min((solution.misfit for solution in found), default=0) > 1e-3
        found.append(descend(r, k, method, start, 1e-6 if is_rough else FLAT))
        misfits = np.array([solution.misfit for solution in found])
        is_best = misfits <= misfits.min() * (1 + 1e-6) + 1e-12
        if len(found) == FEWEST_STARTS and is_best.all():
            break
    if np.isinf(misfits.min()):
        raise ValueError(
            f"The {method} fit with {k} factors did not converge. Try fewer factors, "
            "the other method, or leaving out one of two nearly identical variables."
        )
    return descend(r, k, method, found[int(is_best.argmax())].uniquenesses)


def descend(
    r: Array, k: int, method: Method, start: Array, flat: float = FLAT
) -> Solution:
    """Go downhill from one set of uniquenesses, until the slope is below `flat`."""

    # On a scale of square roots the valleys are rounder, and the search is quicker.
    def misfit_and_slope(roots: Array) -> tuple[float, Array]:
        misfit, slope, _ = METHODS[method](r, roots**2, k)
        return misfit, 2 * roots * slope

    lowest = LEAST_UNIQUENESS**0.5
    search = minimize(
        misfit_and_slope,
        np.sqrt(start).clip(lowest, 1),
        jac=True,
        method="L-BFGS-B",
        bounds=Bounds(lowest, 1),
        options={"ftol": 1e-15, "gtol": flat, "maxiter": MOST_STEPS},
    )
    misfit, _, loadings = METHODS[method](r, search.x**2, k)
    downhill = (search.x - search.jac).clip(lowest, 1) - search.x
    has_converged = np.abs(downhill).max() < 1e-5
    return Solution(misfit if has_converged else np.inf, loadings, search.x**2)


def _minres(r: Array, uniquenesses: Array, k: int) -> tuple[float, Array, Array]:
    """Return the sum of squared residuals, its slope, and the loadings."""
    values, vectors = np.linalg.eigh(r - np.diag(uniquenesses))
    loadings = vectors[:, ::-1][:, :k] * np.sqrt(values[::-1][:k].clip(0))
    residuals = r - loadings @ loadings.T - np.diag(uniquenesses)
    return (residuals**2).sum(), -2 * residuals.diagonal(), loadings


def _ml(r: Array, uniquenesses: Array, k: int) -> tuple[float, Array, Array]:
    """Return the likelihood's discrepancy, its slope, and the loadings."""
    root = np.sqrt(uniquenesses)[:, None]
    values, vectors = np.linalg.eigh(r / (root * root.T))
    loadings = root * vectors[:, ::-1][:, :k] * np.sqrt((values[::-1][:k] - 1).clip(0))
    left = np.append(values[:-k], values[-k:].clip(max=1))  # what no factor takes up
    slope = ((loadings**2).sum(axis=1) + uniquenesses - 1) / uniquenesses**2
    return (left - np.log(left) - 1).sum(), slope, loadings


def discrepancy(r: Array, model: Array) -> float:
    """How unlikely the correlations are under the model. It is 0 if they are equal."""
    ratio = np.linalg.solve(model, r)
    return float(np.trace(ratio) - np.linalg.slogdet(ratio).logabsdet - len(r))


METHODS = {"minres": _minres, "ml": _ml}
