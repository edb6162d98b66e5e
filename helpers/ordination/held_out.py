"""How well the axes of a co-inertia analysis hold in rows that did not make them."""

import numpy as np
from numpy.typing import NDArray

from helpers.ordination.prepared import Prepared
from helpers.ordination.svd import narrowed
from helpers.tables.labels import Array

SPLITS, FEWEST_ROWS = 50, 9


def held_out_correlations(x: Prepared, y: Prepared, axes: int, seed: int) -> Array:
    """Each axis's correlation in a held-out third of the rows, as a median."""
    counted = x.row_weights > 0
    w = x.row_weights[counted]
    if len(w) < FEWEST_ROWS:
        raise ValueError(
            f"Holding out a third of the rows needs at least {FEWEST_ROWS} of them, "
            f"and there are {len(w)}."
        )
    a, b = (narrowed(table)[counted] / np.sqrt(w)[:, None] for table in (x, y))

    def centred(values: Array, rows: NDArray[np.intp]) -> Array:
        """Weighted too, so that a sum of products is a covariance."""
        mean = np.average(values, axis=0, weights=w[rows])
        return np.asarray((values - mean) * np.sqrt(w[rows])[:, None])

    rng, found = np.random.default_rng(seed), np.zeros((SPLITS, axes))
    for split in found:
        new, used = np.split(rng.permutation(len(w)), [round(len(w) / 3)])
        cross = np.dot(centred(a[used], used).T, centred(b[used], used))
        U, _, Vt = np.linalg.svd(cross, full_matrices=False)
        of_a = centred(a[new] @ U[:, :axes], new)
        of_b = centred(b[new] @ Vt[:axes].T, new)
        sizes = np.linalg.norm(of_a, axis=0) * np.linalg.norm(of_b, axis=0)
        # Scores that do not vary in the new rows show no agreement, and stay at 0.
        varies = sizes > 1e-10 * np.linalg.norm(cross)
        np.divide((of_a * of_b).sum(axis=0), sizes, out=split, where=varies)
    return np.asarray(np.median(found, axis=0))
