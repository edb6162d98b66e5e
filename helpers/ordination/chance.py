"""How large an axis chance gives, in an ordination of one table."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd
import scipy

from helpers.arguments import check_seed, check_switch, described
from helpers.ordination.one_table import famd, mca, pca
from helpers.ordination.prepared import for_ca
from helpers.ordination.results import Ordination
from helpers.tables.checks import count_table, without_empty_columns
from helpers.tables.labels import Array, Table, as_frame
from helpers.tables.weights import Weights, split_weights
from helpers.waiting import progress_bar

TABLES, SHUFFLES, BANDS = 500, 200, 5


def chance_line(
    method: Callable[..., Ordination],
    table: Table,
    *,
    scale: bool = True,
    weights: Weights = None,
    seed: int = 0,
) -> "pd.Series[float]":
    """The eigenvalues that one table in twenty reaches, with each column shuffled.

    Rows with large weights may favour some answers. That is no link between the
    questions, so values move only within five bands of similar weight.

    See :doc:`chapter 9 </chapters/09-multiple-correspondence-analysis>`.

    Parameters
    ----------
    method : `helpers.pca`, `helpers.mca` or `helpers.famd`, without brackets.
    table : the active columns.
    scale : False for a PCA that does not standardise.
    weights : survey weights, or the name of their column.
    seed : fixes the 200 shuffles.

    Returns
    -------
    Series : the line that each axis should beat.

    Examples
    --------
    >>> marks = helpers.load("marks")
    >>> line = helpers.chance_line(helpers.pca, marks)
    >>> (helpers.pca(marks).eigenvalues > line).tolist()
    [True, False, False, False, False]
    """
    if not any(method is known for known in (pca, mca, famd)):
        raise ValueError(
            "method must be helpers.pca, helpers.mca or helpers.famd, not "
            f"{described(method)}. For a CA, use ca_chance."
        )
    check_switch("scale", scale)
    check_seed(seed)
    if not scale:
        if method is not pca:
            raise ValueError("scale=False is only for helpers.pca.")
        method = partial(pca, scale=False)
    axes = method(table, weights=weights).eigenvalues.index  # this checks the table
    frame, shares = split_weights(as_frame(table), weights)
    bands = np.zeros(len(frame))
    if shares is not None:
        counted = np.flatnonzero(shares)
        counted = counted[np.argsort(shares[counted], kind="stable")]
        frame, shares = frame.iloc[counted], shares[counted]
        bands = np.ceil(BANDS * pd.Series(shares).rank(pct=True).to_numpy())
    rng, found = np.random.default_rng(seed), []
    with progress_bar(SHUFFLES, "shuffles") as bar:
        for _ in range(SHUFFLES):
            fake = {
                name: column.array.take(np.argsort(bands + rng.random(len(bands))))
                for name, column in frame.items()
            }
            found.append(method(pd.DataFrame(fake), weights=shares).eigenvalues)
            bar.update()
    every = pd.DataFrame(found).reindex(columns=axes).fillna(0)
    return every.quantile(0.95).rename("chance")


def ca_chance(counts: Table, *, separate_cases: bool, seed: int = 0) -> float:
    """The first eigenvalue that one table in twenty reaches with no pattern in it.

    See :doc:`chapter 8 </chapters/08-correspondence-analysis>`.

    Parameters
    ----------
    counts : the table, as for `ca`.
    separate_cases : True if each count is of cases that were sampled one by one, such
        as people in a survey. They are dealt out at random, keeping the totals. False
        for species, words and amounts, whose departures are given random signs.
    seed : fixes the 500 random tables.

    Returns
    -------
    float : the line that an axis should beat.

    Examples
    --------
    >>> line = helpers.ca_chance(helpers.load("hair_eye"), separate_cases=True)
    >>> round(line, 2)
    0.02
    """
    check_switch("separate_cases", separate_cases)
    check_seed(seed)
    table = without_empty_columns(count_table(counts))
    prepared, rng = for_ca(table), np.random.default_rng(seed)
    rows, columns = np.sqrt(prepared.row_weights), np.sqrt(prepared.column_weights)
    if separate_cases:
        fakes = _dealt(table.to_numpy(), np.outer(rows, columns), rng)
    else:
        departures = np.asarray(prepared.values) * np.outer(rows, columns)
        fakes = _flipped(departures, rows, columns, rng)
    eigenvalues = []
    with progress_bar(TABLES, "tables") as bar:
        for fake in fakes:
            smaller = fake @ fake.T if len(rows) < len(columns) else fake.T @ fake
            eigenvalues.append(np.linalg.eigvalsh(smaller)[-1])
            bar.update()
    return float(np.quantile(eigenvalues, 0.95))


def _dealt(counts: Array, roots: Array, rng: np.random.Generator) -> Iterator[Array]:
    if (counts % 1).any():
        raise ValueError(
            "Separate cases are counted in whole numbers, and this table has others. "
            "Use the counts themselves, or pass separate_cases=False."
        )
    whole = counts.astype(np.int64)
    dealer = scipy.stats.random_table(whole.sum(axis=1), whole.sum(axis=0), seed=rng)
    for _ in range(TABLES):
        yield dealer.rvs() / counts.sum() / roots - roots


def _flipped(
    departures: Array, rows: Array, columns: Array, rng: np.random.Generator
) -> Iterator[Array]:
    """Shuffling columns would turn different row totals into different profiles."""
    inertia = (departures**2).sum()
    for _ in range(TABLES):
        fake = departures * rng.choice([-1, 1], size=departures.shape)
        # Real departures cancel along each row and column, so these must too.
        fake -= np.outer(rows, rows @ fake)
        fake -= np.outer(fake @ columns, columns)
        yield fake * np.sqrt(inertia / max((fake**2).sum(), np.finfo(float).tiny))
