"""Compare numbers of k-means clusters: do they beat one cloud, and do they repeat?"""

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist, squareform
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, silhouette_score

from helpers.arguments import check_seed, check_whole
from helpers.tables.checks import observations
from helpers.tables.labels import Array, Table
from helpers.waiting import progress_bar

CLOUDS, HALVES, RESTARTS = 19, 30, 20
MOST_ROWS = 2000  # a silhouette needs the distance between every two rows


def how_many_clusters(table: Table, most: int = 5, *, seed: int = 0) -> pd.DataFrame:
    """Check k-means with 2 clusters, 3, and so on. Nothing is scaled.

    See :doc:`chapter 2 </chapters/02-k-means>`.

    Parameters
    ----------
    table : numeric columns, and at least 10 rows. Standardise the columns first if
        their units differ. Of more than 2,000 rows, a random 2,000 are used.
    most : the most clusters to try.
    seed : fixes the clouds, the halves and the starts of k-means.

    Returns
    -------
    DataFrame : a row for each k. `silhouette` is the table's mean silhouette, and
        `best cloud` the highest of 19 normal clouds with the same covariances.
        `stability` is the median adjusted Rand index of 30 random halves.

    Examples
    --------
    >>> eruptions = helpers.standardise(helpers.load("old_faithful"))
    >>> int(helpers.how_many_clusters(eruptions, 3)["silhouette"].idxmax())
    2
    """
    rows = observations(table, min_rows=10).to_numpy()
    check_seed(seed)
    rng = np.random.default_rng(seed)
    rows = rng.permutation(rows)[:MOST_ROWS]
    n = len(rows)
    check_whole("most", most, 2, n // 2)
    halves = [rng.permutation(n)[: n // 2] for _ in range(HALVES)]
    if min(len(np.unique(rows[half], axis=0)) for half in halves) < most:
        raise ValueError(
            f"Too many rows are the same to make {most} clusters from half of them. "
            "Try fewer clusters, or more columns."
        )
    ks = range(2, most + 1)

    def clusters(points: Array, k: int) -> Array:
        model = KMeans(k, n_init=RESTARTS, tol=0, random_state=seed)
        return np.asarray(model.fit_predict(points))

    def silhouettes(points: Array) -> list[float]:
        apart = squareform(pdist(points))
        return [
            silhouette_score(apart, clusters(points, k), metric="precomputed")
            for k in ks
        ]

    def stability(k: int) -> float:
        whole = clusters(rows, k)
        found = [adjusted_rand_score(whole[h], clusters(rows[h], k)) for h in halves]
        return float(np.median(found))

    # A cloud is drawn along the table's own axes, which changes no distance.
    spreads = np.linalg.svdvals(rows - rows.mean(axis=0)) / np.sqrt(n - 1)
    clouds = []
    with progress_bar(CLOUDS, "clouds") as bar:
        for _ in range(CLOUDS):
            clouds.append(silhouettes(rng.normal(0, spreads, (n, len(spreads)))))
            bar.update()
    checks = {
        "silhouette": silhouettes(rows),
        "best cloud": np.max(clouds, axis=0),
        "stability": [stability(k) for k in ks],
    }
    return pd.DataFrame(checks, index=pd.Index(ks, name="k"))
