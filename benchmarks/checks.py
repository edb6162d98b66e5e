"""The recipes' checks, beside loops that a reader might write with the libraries."""

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.covariance import LedoitWolf, MinCovDet
from sklearn.cross_decomposition import PLSSVD
from sklearn.decomposition import PCA
from sklearn.linear_model import RidgeCV
from sklearn.metrics import silhouette_score
from sklearn.neighbors import LocalOutlierFactor
from sklearn.preprocessing import scale

import helpers
from benchmarks.outliers import race


def shuffled_correlations(table: pd.DataFrame) -> None:
    rng = np.random.default_rng(0)
    for _ in range(200):
        np.corrcoef(rng.permuted(table.to_numpy(), axis=0), rowvar=False)


def clouds_and_halves(table: pd.DataFrame) -> None:
    rng = np.random.default_rng(0)
    for k in (2, 3):
        for _ in range(20):
            cloud = rng.multivariate_normal(table.mean(), table.cov(), len(table))
            silhouette_score(cloud, KMeans(k, n_init=20).fit_predict(cloud))
        for _ in range(30):
            KMeans(k, n_init=20).fit(table.sample(frac=0.5))


def held_out_axes(first: pd.DataFrame, second: pd.DataFrame) -> None:
    for _ in range(50):
        used = first.sample(frac=2 / 3).index
        model = PLSSVD(3).fit(first.loc[used], second.loc[used])
        model.transform(first.drop(used), second.drop(used))


def two_distances(table: pd.DataFrame) -> None:
    z = scale(table)
    LedoitWolf().fit(z).mahalanobis(z)
    MinCovDet().fit(PCA(10).fit_transform(z))


def ridge_in_splits(table: pd.DataFrame, outcome: "pd.Series[float]") -> None:
    for _ in range(10):
        train = table.sample(frac=2 / 3)
        LocalOutlierFactor().fit(scale(train))
        for _ in range(3):
            RidgeCV([0.4, 4, 40, 400, 4000]).fit(scale(train), outcome[train.index])


def checks(n: int, p: int) -> None:
    table, outcome, _ = helpers.simulate_parcels(n, columns=p // 5)
    size, halves = f"{n:,} × {p}", (table.iloc[:, ::2], table.iloc[:, 1::2])
    race(
        f"`correlation_limit`, {size}",
        lambda: helpers.correlation_limit(table),
        "NumPy `corrcoef`, 200 shuffles",
        lambda: shuffled_correlations(table),
    )
    race(
        f"`how_many_clusters`, up to 3, {size}",
        lambda: helpers.how_many_clusters(table, 3),
        "scikit-learn, the same fits",
        lambda: clouds_and_halves(table),
    )
    race(
        f"`in_new_rows`, {size}",
        lambda: helpers.coinertia(*halves).in_new_rows(),
        "scikit-learn `PLSSVD`, 50 splits",
        lambda: held_out_axes(*halves),
    )
    race(
        f"`outlier_distances`, {size}",
        lambda: helpers.outlier_distances(table),
        "scikit-learn, the same fits",
        lambda: two_distances(table),
    )
    race(
        f"`try_removal`, {size}",
        lambda: helpers.try_removal(table, outcome),
        "scikit-learn, LOF and ridge",
        lambda: ridge_in_splits(table, outcome),
    )


def run() -> None:
    for shape in [(200, 10), (2000, 100)]:
        checks(*shape)
