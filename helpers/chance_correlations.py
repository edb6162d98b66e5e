"""How large a correlation chance gives, somewhere in a table."""

from typing import Literal, get_args

import numpy as np

from helpers.arguments import check_choice, check_seed
from helpers.tables.checks import observations
from helpers.tables.labels import Table
from helpers.tables.memory import refuse_too_large
from helpers.tables.scaling import standardise
from helpers.waiting import progress_bar

Method = Literal["pearson", "spearman"]
SHUFFLES = 200


def correlation_limit(
    table: Table, method: Method = "pearson", *, seed: int = 0
) -> float:
    """The correlation that one table in twenty exceeds, with each column shuffled.

    See :doc:`chapter 1 </chapters/01-multivariate-data>`.

    Parameters
    ----------
    table : two or more numeric columns, with rows that were sampled separately.
    method : "pearson", or "spearman" for ranks.
    seed : fixes the 200 shuffles.

    Returns
    -------
    float : the 95th percentile of the largest correlation, whatever its sign.

    Examples
    --------
    >>> round(helpers.correlation_limit(helpers.load("marks")), 1)
    0.3
    """
    check_choice("method", method, get_args(Method))
    check_seed(seed)
    rows = observations(table)
    n, p = rows.shape
    if p < 2:
        raise ValueError("A correlation needs two columns, and this table has one.")
    refuse_too_large(p, p, copies=2, what="The table of correlations")
    z = standardise(rows.rank() if method == "spearman" else rows).to_numpy()
    rng, largest = np.random.default_rng(seed), []
    with progress_bar(SHUFFLES, "shuffles") as bar:
        for _ in range(SHUFFLES):
            shuffled = rng.permuted(z, axis=0)
            sums = shuffled.T @ shuffled
            np.fill_diagonal(sums, 0)
            largest.append(np.abs(sums).max() / n)
            bar.update()
    # Yes-or-no columns often tie with the limit, and rounding must not put them over.
    return float(np.quantile(largest, 0.95)) + 1e-9
