"""Fit a model to a sample, and judge it. Without gaps the formulas are psych's."""

from dataclasses import dataclass
from math import log, nan, sqrt

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import chdtrc, chndtr
from threadpoolctl import ThreadpoolController

from helpers.display import Result, formatted
from helpers.factors.correlations import Measurements, OrderedAnswers, Sample
from helpers.factors.extraction import (
    Method,
    Solution,
    degrees_of_freedom,
    descend,
    discrepancy,
    extract,
)
from helpers.factors.gaps import Gapped, Normal, correlations_of
from helpers.factors.misfit import Misfit
from helpers.tables.labels import Array

CORRECTED = (
    "χ² is scaled and shifted for the extra noise in these correlations. RMSEA and "
    "TLI are corrected separately, and do not follow from it. BIC and SABIC are "
    "withheld, as there is no likelihood."
)
SINGULAR = "The other indices are withheld, as they need a matrix that is not singular."


@dataclass(frozen=True, repr=False)
class Fit(Result):
    """How well a factor model fits. With no degrees of freedom the indices are NaN.

    See :doc:`chapter 25 </chapters/25-model-fit>`.

    Attributes
    ----------
    chi2, df, p_value : the test of the claim that the model is exactly true.
    rmsea, tli : the size of the misfit. Near 0 and near 1 are good.
    bic, sabic : for comparing models. Lower is better.
    rmsea_interval : the ends of the RMSEA's 90% interval.
    rmsr : the root mean square of the residual correlations.
    note : which indices were corrected, or withheld as NaN, and why.

    Examples
    --------
    >>> tests = helpers.load("holzinger").loc[:, "visual":]
    >>> round(helpers.efa(tests, 3).fit.rmsea, 3)
    0.054
    """

    chi2: float
    df: int
    p_value: float = nan
    rmsea: float = nan
    tli: float = nan
    bic: float = nan
    sabic: float = nan
    rmsea_interval: tuple[float, float] = (nan, nan)
    rmsr: float = nan
    note: str = ""

    def indices(self) -> dict[str, float]:
        names = ["chi2", "df", "p_value", "rmsea", "tli", "bic", "sabic", "rmsr"]
        return {name: getattr(self, name) for name in names}

    def _parts(self) -> list[str | pd.DataFrame]:
        if np.isnan(self.rmsea):
            return [repr(self)]
        table = pd.DataFrame(self.indices(), ["fit"]).dropna(axis=1)
        table.insert(4, "90% interval", "{:.3f} to {:.3f}".format(*self.rmsea_interval))
        styles = {"chi2": ".1f", "p_value": ".2g", "bic": ".1f", "sabic": ".1f"}
        return [formatted(table, **styles), *[self.note] * bool(self.note)]

    def __repr__(self) -> str:
        if self.df == 0:
            return "No degrees of freedom are left, so the fit cannot be tested"
        if np.isnan(self.chi2):
            return f"RMSR {self.rmsr:.3f}. {self.note}"
        low, high = self.rmsea_interval
        return (
            f"chi2 {self.chi2:.1f} on {self.df} df (p = {self.p_value:.2g}), RMSEA "
            f"{self.rmsea:.3f} (90% interval {low:.3f} to {high:.3f}), TLI "
            f"{self.tli:.3f}, RMSR {self.rmsr:.3f}"
        ) + (
            f". {self.note}"
            if self.note
            else f", BIC {self.bic:.1f}, SABIC {self.sabic:.1f}"
        )


# The searches take thousands of small steps, which several threads only slow down.
@ThreadpoolController().wrap(limits=1)  # type: ignore[untyped-decorator]
def fit_model(
    sample: Sample, k: int, method: Method, seed: int
) -> tuple[Solution, Fit]:
    """Return k unrotated factors, and their fit."""
    r, n, p = sample.correlations.to_numpy(), sample.n, len(sample.correlations)
    solution, df = extract(r, k, method, seed), degrees_of_freedom(p, k)
    is_ordered = isinstance(sample, OrderedAnswers)
    # The likelihood ratios of this model, and of one with no factors at all.
    if isinstance(sample, Measurements) and sample.has_gaps and not is_ordered:
        solution, ratio, baseline_ratio = _with_gaps(sample, solution, method)
    else:
        ratio = n * discrepancy(r, solution.implied)
        baseline_ratio = n * discrepancy(r, np.eye(p))
    rmsr = sqrt(((r - solution.implied) ** 2).sum() / (p * (p - 1)))
    if isinstance(sample, Measurements) and (is_ordered or sample.is_weighted):
        return solution, _corrected(sample, solution, rmsr)
    if sample.repairs:
        return solution, Fit(nan, df, rmsr=rmsr, note=SINGULAR)

    # A pair with gaps has a smaller sample, for Bartlett's correction and for RMSEA.
    typical_n = float(np.mean(sample.pairwise_n))
    correction = 1 - (1 + (2 * p + 5) / 6 + 2 * k / 3) / typical_n
    chi2 = max(correction * ratio, 0)
    if df == 0:
        return solution, Fit(chi2, df, rmsr=rmsr)

    # How far chi2 / df is above 1. Gaps hide some of that, so scale to a full table.
    excess = (chi2 / df - 1) * n / typical_n
    baseline = correction * baseline_ratio / degrees_of_freedom(p, 0) - 1
    if sample.has_gaps:
        baseline *= n * discrepancy(r, np.eye(p)) / baseline_ratio
    low, high = (sqrt(end / df / (typical_n - 1)) for end in _beyond_chance(chi2, df))
    return solution, Fit(
        chi2,
        df,
        p_value=float(chdtrc(df, chi2)),
        rmsea=sqrt(max(chi2 / df / typical_n - 1 / (typical_n - 1), 0)),
        tli=1 - excess / baseline,
        bic=chi2 - df * log(n),
        sabic=chi2 - df * log((n + 2) / 24),
        rmsea_interval=(low, high),
        rmsr=rmsr,
    )


def _beyond_chance(chi2: float, df: float) -> list[float]:
    """The 90% interval for the part of a chi-square that is not chance."""

    def end(share: float) -> float:
        if chndtr(chi2, df, 0) <= share:
            return 0
        return brentq(lambda part: chndtr(chi2, df, part) - share, 0, 2 * chi2 + 50)

    return [end(0.95), end(0.05)]


def _corrected(sample: Measurements, solution: Solution, rmsr: float) -> Fit:
    """Aim at the RMSEA and TLI that exact, unweighted measurements would have given."""
    p, k = solution.loadings.shape
    if (df := degrees_of_freedom(p, k)) == 0:
        return Fit(0, df, rmsr=rmsr, note=CORRECTED)
    misfit = Misfit.of(sample, solution)
    excess = misfit.observed - misfit.by_chance
    # Give the misfit the mean and variance of a chi-square.
    chi2 = max(df + excess * sqrt(2 * df / misfit.variance), 0)
    unit = misfit.variance / (2 * misfit.by_chance)
    ends = _beyond_chance(misfit.observed / unit, misfit.by_chance / unit)
    low, high = (sqrt(misfit.discrepancy(unit * end) / df) for end in ends)
    left = misfit.discrepancy(excess) if excess > 0 else excess
    baseline = max(left, 0) - np.linalg.slogdet(solution.implied).logabsdet
    return Fit(
        chi2,
        df,
        p_value=float(chdtrc(df, chi2)),
        rmsea=sqrt(max(left, 0) / df),
        tli=float(1 - left / df / (baseline / degrees_of_freedom(p, 0))),
        rmsea_interval=(low, high),
        rmsr=rmsr,
        note=CORRECTED,
    )


def _with_gaps(
    sample: Measurements, solution: Solution, method: Method
) -> tuple[Solution, float, float]:
    """Predict the gaps by the model itself, and compare likelihoods of the answers."""
    p, k = solution.loadings.shape

    def nearest(covariances: Array) -> Array:
        nonlocal solution
        r, spreads = correlations_of(covariances), np.sqrt(covariances.diagonal())
        solution = descend(r, k, method, solution.uniquenesses)
        return np.asarray(solution.implied * np.outer(spreads, spreads))

    answers, zeros = Gapped.of(sample.z.to_numpy(), sample.weights), np.zeros(p)
    _, fitted = answers.likeliest(Normal(zeros, solution.implied), nearest, 1e-5)
    *_, best = answers.predict(Normal(zeros, sample.correlations.to_numpy()))
    apart = Normal(sample.z.mean().to_numpy(), np.diag(sample.z.var(ddof=0)))
    return solution, fitted - best, answers.predict(apart)[2] - best
