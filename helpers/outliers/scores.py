"""Score each row by a density that was fitted without it."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from helpers.arguments import check_choice, check_seed, check_whole
from helpers.outliers.bandwidths import MOST_COLUMNS, by_rule, is_singular
from helpers.outliers.kernel import log_kernel_density
from helpers.outliers.projections import (
    POOL,
    Parcelled,
    Parcels,
    Positions,
    projections,
    raw_columns,
)
from helpers.tables.checks import sized_table
from helpers.tables.labels import Array, Table

STRATEGIES = ("parcels", "whole", "columns")
FOLDS = 5
THREADS = ThreadpoolController()


def outlier_scores(
    table: Table,
    parcels: Parcels | None = None,
    *,
    strategy: str = "parcels",
    per_parcel: int | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Score each row of a wide table by a density that was fitted without it.

    See :doc:`chapter 17 </chapters/17-outliers>`.

    Parameters
    ----------
    table : numeric columns, with at least 30 rows. It may be memory-mapped.
    parcels : each column's parcel, as a list, or a Series or dict by column name.
        By default all the columns are one parcel.
    strategy : the dimensions are projections within the "parcels", as many
        projections of the "whole" table, or raw "columns".
    per_parcel : how many dimensions each of five folds draws for each parcel. A
        parcel gives at most one for each of its columns. The default is 5, or 25 if
        no parcels are given.
    seed : fixes the projections and the folds.

    Returns
    -------
    DataFrame : `z` is each row's log density as a z-score, and low means outlying.
        `worst_parcel` is the parcel whose own density is lowest, at `worst_z`.
        `bandwidth` is "scott", or "shrunk" if there are under three rows to a
        dimension or some dimensions repeat others.

    Examples
    --------
    >>> table, _, parcels = helpers.simulate_parcels()
    >>> table.loc[7] *= 5
    >>> print(helpers.outlier_scores(table, parcels)["z"].idxmin())
    7
    """
    check_choice("strategy", strategy, STRATEGIES)
    if per_parcel is None:
        per_parcel = 25 if parcels is None else 5
    check_whole("per_parcel", per_parcel, 1, MOST_COLUMNS)
    check_seed(seed)
    if parcels is None:
        parcels = ["all"] * sized_table(table, min_rows=30).shape[1]
    data = Parcelled.of(table, parcels)
    rows = np.arange(len(data.index))
    return score_rows(
        data, rows, assign_folds(len(rows), seed), strategy, per_parcel, seed
    )


def assign_folds(n: int, seed: int) -> Positions:
    return np.random.default_rng([seed, 1]).permutation(n) % FOLDS


def dimensions(data: Parcelled, per_parcel: int) -> dict[str, int]:
    """A parcel cannot give more independent projections than it has columns."""
    counts = {
        name: min(per_parcel, len(columns)) for name, columns in data.parcels.items()
    }
    if (total := sum(counts.values())) > MOST_COLUMNS:
        raise ValueError(
            f"These parcels would give {total:,} dimensions, and the limit is "
            f"{MOST_COLUMNS:,}. Merge parcels, or draw fewer from each."
        )
    return counts


def score_rows(
    data: Parcelled,
    rows: Positions,
    folds: Positions,
    strategy: str,
    per_parcel: int,
    seed: int,
) -> pd.DataFrame:
    rng, pool = np.random.default_rng([seed, 2]), max(POOL, per_parcel)
    counts = dimensions(data, per_parcel)
    if strategy == "columns":
        pools = raw_columns(data, rows, pool, rng)
    else:
        pools = projections(data, rows, pool, rng, whole=False)
    if strategy == "whole":
        whole = projections(data, rows, pool, rng, whole=True)["whole"]

    logs = np.empty((len(rows), 1 + len(pools)))
    rule = np.empty(len(rows), dtype=object)
    for held_out in (folds == fold for fold in range(FOLDS)):
        drawn = [
            rng.permutation(pools[name], axis=1)[:, :m] for name, m in counts.items()
        ]
        joint = np.hstack(drawn)
        if strategy == "whole":
            joint = rng.permutation(whole, axis=1)[:, : joint.shape[1]]
        with THREADS.limit(limits=1):  # on tables this small, more only get in the way
            scored = [_held_out(part, held_out) for part in [joint, *drawn]]
        logs[held_out] = np.column_stack([values for values, _ in scored])
        rule[held_out] = scored[0][1]

    if (logs.std(axis=0) < 1e-9).any():
        raise ValueError(
            "All rows have the same density, so none can be called an outlier."
        )
    z = (logs - logs.mean(axis=0)) / logs.std(axis=0)
    worst = np.array(list(pools))[z[:, 1:].argmin(axis=1)]
    columns = {
        "z": z[:, 0],
        "worst_parcel": worst,
        "worst_z": z[:, 1:].min(axis=1),
        "bandwidth": rule,
    }
    return pd.DataFrame(columns, index=data.index[rows])


def _held_out(values: Array, held_out: NDArray[np.bool_]) -> tuple[Array, str]:
    fitted = values[~held_out]
    if not np.ptp(fitted, axis=0).all():
        raise ValueError(
            "In some column or parcel nearly all rows are equal, so it has no density. "
            "Look at the rows that differ there, then leave it out."
        )
    is_enough = len(fitted) >= 3 * values.shape[1] and not is_singular(
        np.atleast_2d(np.cov(fitted.T))
    )
    rule = "scott" if is_enough else "shrunk"
    logs = log_kernel_density(fitted, values[held_out], by_rule(fitted, rule))
    # Each fold has its own dimensions, and so its own level of density.
    return logs - np.median(logs), rule
