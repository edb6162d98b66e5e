"""scikit-learn's Gaussian mixture, with settings and starts that can be trusted."""

from typing import Any

import numpy as np
from sklearn.mixture import GaussianMixture
from threadpoolctl import ThreadpoolController

from helpers.arguments import check_choice, check_seed, check_whole
from helpers.tables.checks import observations, refuse_constant
from helpers.tables.labels import Array, Table

SHAPES = ["spherical", "diag", "tied", "full"]
ADDED_VARIANCE = 0.001  # or a component can shrink onto a few rows, and win


# k-means and the matrix products take turns, and their threads get in each other's way.
@ThreadpoolController().wrap(limits=1)  # type: ignore[untyped-decorator]
def fit_mixture(table: Table, k: int, shape: str, *, seed: int = 0) -> GaussianMixture:
    """Fit a mixture of normal clouds to standardised columns, from many starts.

    Ten starts come from k-means. Shapes that can tilt get ten more, from k-means on
    the whitened table. Each variance has 0.001 added to it.

    See :doc:`chapter 23 </chapters/23-mixtures>`.

    Parameters
    ----------
    table : standardised columns, or some of their rows.
    k : the number of components.
    shape : "spherical" (round), "diag" (not tilted), "tied" (one oval for all) or
        "full" (any oval for each).
    seed : which starts to take.

    Returns
    -------
    GaussianMixture : the best fit, with `predict`, `predict_proba` and `bic`.

    Examples
    --------
    >>> eruptions = helpers.standardise(helpers.load("old_faithful"))
    >>> model = helpers.fit_mixture(eruptions, 2, "full")
    >>> sorted(model.weights_.round(2).tolist())
    [0.36, 0.64]
    """
    rows = observations(table)
    check_whole("k", k, 1, len(rows))
    check_choice("shape", shape, SHAPES)
    check_seed(seed)
    refuse_constant(rows)
    if rows.std().min() < 0.1:
        raise ValueError(
            f"Column '{rows.std().idxmin()}' varies so little that the "
            f"{ADDED_VARIANCE} added to each variance would blur it. Pass "
            "helpers.standardise(table)."
        )

    def model(**start: Any) -> GaussianMixture:
        return GaussianMixture(
            k,
            covariance_type=shape,
            tol=1e-5,  # the default stops while the fit is still creeping up
            max_iter=2000,
            reg_covar=ADDED_VARIANCE,
            random_state=seed,
            **start,
        )

    # An array goes in as an array, or scikit-learn would later ask for column names.
    data = rows if hasattr(table, "columns") else rows.to_numpy()
    fits = [model(n_init=10 if k > 1 else 1).fit(data)]
    if k > 1 and shape in ("tied", "full"):
        # k-means cuts across long groups that lie side by side, at every start.
        whitener = _whitener(rows.to_numpy())
        white = model(n_init=10).set_params(tol=1e-4)  # enough for a start
        white.fit(rows.to_numpy() @ whitener)
        from_white = model(
            weights_init=white.weights_,
            means_init=white.means_ @ np.linalg.inv(whitener),
            precisions_init=whitener @ white.precisions_ @ whitener.T,
        )
        fits.append(from_white.fit(data))
    return max(fits, key=lambda fit: fit.score(data))


def _whitener(rows: Array) -> Array:
    """The weights that make the cloud round."""
    variances, axes = np.linalg.eigh(np.atleast_2d(np.cov(rows.T)))
    return np.asarray(axes / np.sqrt(variances + ADDED_VARIANCE))
