"""Two Mahalanobis distances that work in a wide table."""

import numpy as np
import pandas as pd
from sklearn.covariance import LedoitWolf, MinCovDet

from helpers.arguments import check_seed
from helpers.ordination.one_table import pca
from helpers.tables.checks import observations
from helpers.tables.labels import Table, listed
from helpers.tables.memory import refuse_too_large
from helpers.tables.scaling import standardise

ROWS_FOR_AN_AXIS, MOST_AXES, MOST_COLUMNS = 20, 10, 5000


def outlier_distances(table: Table, *, seed: int = 0) -> pd.DataFrame:
    """Measure each row's distance from the centre, in two ways that find other faults.

    See :doc:`chapter 17 </chapters/17-outliers>`.

    Parameters
    ----------
    table : up to 5,000 numeric columns, and at least 20 rows. It is standardised.
        A column with only two values is refused.
    seed : fixes the search for the robust fit.

    Returns
    -------
    DataFrame : `shrunk` is the Mahalanobis distance from Ledoit and Wolf's covariance.
        `robust` is that from a minimum covariance determinant, on the first axes of a
        PCA: one for every 20 rows, and at most ten.

    Examples
    --------
    >>> table = helpers.simulate_parcels(rows=100).table
    >>> table.loc[7] *= 5
    >>> print(helpers.outlier_distances(table)["shrunk"].idxmax())
    7
    """
    check_seed(seed)
    z = standardise(observations(table, min_rows=ROWS_FOR_AN_AXIS))
    n, p = z.shape
    if p > MOST_COLUMNS:
        raise ValueError(
            f"{p:,} columns are too many for a covariance of every pair, and the limit "
            f"is {MOST_COLUMNS:,}. Use outlier_scores."
        )
    if len(yes_or_no := z.columns[z.nunique() == 2]):
        raise ValueError(
            f"There are only two values in {listed(yes_or_no)}, so the smaller group "
            "would look like outliers. Leave out yes-or-no columns, or take each "
            "group by itself."
        )
    refuse_too_large(p, p, copies=6, what="The table of covariances")
    values, axes = z.to_numpy(), min(n // ROWS_FOR_AN_AXIS, MOST_AXES)
    places = pca(z).rows.coordinates.iloc[:, :axes].to_numpy()
    try:
        robust = MinCovDet(random_state=seed).fit(places)
    except ValueError as problem:
        raise ValueError(
            "So many rows are the same that the robust fit has no spread. "
            "Use more columns, or count the rare rows with table.value_counts()."
        ) from problem
    squared = {
        "shrunk": LedoitWolf().fit(values).mahalanobis(values),
        "robust": robust.mahalanobis(places),
    }
    return pd.DataFrame(squared, index=z.index).apply(np.sqrt)
