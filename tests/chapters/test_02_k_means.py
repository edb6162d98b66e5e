"""Try to break the general rules of chapter 2, and run its recipe on other data."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score as ari
from sklearn.metrics import silhouette_samples

import helpers
from helpers import load, standardise
from helpers.exercises.keys.small_tables import capitals, penguin_sizes, stripes
from tests.chapters.page import function_of, run_recipe, saved, says


def kmeans(table, k):
    return helpers.kmeans(table, k, restarts=10)


def test_the_recipe_works_on_eruptions_with_a_gap_and_no_names(tmp_path):
    says(2, "KMeans(n_clusters=k, n_init=100, random_state=0).fit(Z).labels_")
    table = load("old_faithful").assign(observer="A")
    table.loc[5, "waiting"] = np.nan
    columns = ["duration", "waiting"]
    file = saved(table, tmp_path / "geyser.xlsx")
    found = run_recipe(2, tmp_path, file=file, row_names=None, columns=columns, k=2)
    values = table[columns].dropna()
    z = (values - values.mean()) / values.std()
    plain = KMeans(n_clusters=2, n_init=100, random_state=0).fit(z).labels_
    assert ari(plain, found["used"]["cluster"]) == 1
    assert ari(plain, values["duration"] > 3) > 0.95
    assert found["checks"].loc[2, "stability"] > 0.95


def test_the_recipe_names_a_column_of_text(tmp_path):
    yours = {"file": helpers.data_file("penguins"), "row_names": None, "k": 2}
    with pytest.raises(ValueError, match="island"):
        run_recipe(2, tmp_path, columns=["body mass", "island"], **yours)


def test_scikit_learn_makes_one_run_and_repairs_an_empty_cluster():
    says(2, "by default it makes only one", "scikit-learn makes this kind of repair")
    points = np.array([[0.0], [1], [9], [10]])
    assert KMeans(2).fit(points)._n_init == 1
    assert ari(KMeans(2, init=[[0], [-90]]).fit(points).labels_, [0, 0, 1, 1]) == 1


def beats_single_clouds(table):
    checks = helpers.how_many_clusters(table, 2).loc[2]
    return checks["silhouette"] > checks["best cloud"]


def repeats(table):
    return helpers.how_many_clusters(table, 2).loc[2, "stability"] > 0.8


def test_what_the_checks_for_noise_can_tell(rng):
    says(
        2,
        "luck has only one chance in 20 of putting our own table first",
        "The slices of one long cloud also repeat",
        "passes both, and it has no groups",
    )
    long = rng.normal(size=(30, 100, 3)) * [4, 1, 1]
    assert sum(beats_single_clouds(table) for table in long) <= 4
    assert sum(map(repeats, long[:8])) >= 5
    draws = np.random.default_rng(0)
    lopsided = np.c_[draws.exponential(3, 300), draws.normal(size=300)]
    for table in (lopsided, rng.uniform(size=(300, 2)) * [5, 1]):
        assert beats_single_clouds(table) and repeats(table)


def test_only_the_plot_shows_a_gap_in_one_of_many_columns(rng):
    says(
        2,
        "The first two checks can miss real groups",
        "The test can miss a gap in just one of many columns",
    )
    says(3, "if they differ in only one of many columns")
    tables = rng.normal(size=(5, 100, 8))
    tables[:, :50, 0] += 8
    tables = [standardise(table).to_numpy() for table in tables]
    assert all(t[:50, 0].min() - t[50:, 0].max() > 0.4 for t in tables)
    assert sum(helpers.gap_test(table, 3) < 0.05 for table in tables) <= 2
    assert sum(beats_single_clouds(table) for table in tables[:3]) <= 1


def test_the_gap_test_is_not_fooled_by_a_lopsided_cloud(rng):
    says(2, "A small p says that the table has a gap somewhere")
    lopsided = np.c_[rng.exponential(3, 300), rng.normal(size=300)]
    assert helpers.gap_test(lopsided, 3) > 0.05


def test_ratings_fool_check_1_and_are_refused(rng):
    says(2, "can fool check 1 and your eye. They are not gaps, so the gap test refuses")
    answers = rng.integers(1, 4, (300, 2))
    assert beats_single_clouds(answers)
    with pytest.raises(ValueError, match="few values"):
        helpers.gap_test(answers, 3)


def test_the_penguins_beat_single_clouds():
    says(2, "exceeded that of all 19 simulated normal tables")
    assert beats_single_clouds(standardise(penguin_sizes()).to_numpy())


def test_three_regions_repeat():
    says(2, "Three clusters repeat")
    position = load("countries")[["longitude", "latitude"]]
    whole = kmeans(position, 3).clusters
    halves = [position.sample(frac=0.5, random_state=seed) for seed in range(10)]
    assert np.median([ari(whole[h.index], kmeans(h, 3).clusters) for h in halves]) > 0.9


def test_only_a_far_wider_column_decides(rng):
    says(2, "A column with far more spread than the others decides the distance alone")
    wide = rng.normal(size=(50, 10)) * [100, *[1] * 9]
    assert np.corrcoef(pdist(wide), pdist(wide[:, :1]))[0, 1] > 0.999
    table = rng.normal(size=(50, 10)) * [1.5, *[1] * 9]
    parts = np.array(
        [pdist(column[:, None], "sqeuclidean").sum() for column in table.T]
    )
    assert np.allclose(parts / parts.sum(), table.var(axis=0) / table.var(axis=0).sum())
    assert parts.max() < parts.sum() / 3  # the widest column does not decide


def test_lloyd_never_raises_w(rng):
    says(2, "Assigning cannot raise W", "Moving cannot raise it")
    lloyd, within = function_of(2, "lloyd"), function_of(2, "within")
    for points in map(pd.DataFrame, rng.normal(size=(15, 25, 2))):
        w = [within(points, lloyd(points, points[:4], n)) for n in range(1, 6)]
        assert (np.diff(w) < 1e-9).all()


def test_more_clusters_fit_better(rng):
    says(
        2, "more clusters always fit better, down to W = 0", "whether or not there are"
    )
    noise = rng.normal(size=(9, 2))
    fits = [kmeans(noise, k) for k in range(1, 10)]
    assert [fit.clusters.nunique() for fit in fits] == list(range(1, 10))
    assert (np.diff([fit.within for fit in fits]) < 0).all()
    assert fits[-1].within == pytest.approx(0)


def test_why_africa_is_cut():
    says(2, "cutting it in two lowers W more than separating the Americas would")

    def gain(continent):
        rows = load("countries").query("continent.str.contains(@continent)")
        rows = rows[["longitude", "latitude"]]
        return kmeans(rows, 1).within - kmeans(rows, 2).within

    assert gain("Africa") > 2 * gain("America")


def test_the_scale_of_the_ari(rng):
    says(2, "identical groupings get 1, and unrelated ones get about 0")
    for shares in ([0.5, 0.5], [0.9, 0.05, 0.05], [0.1] * 10):
        pairs = rng.choice(len(shares), (100, 2, 400), p=shares)
        assert abs(np.mean([ari(*pair) for pair in pairs])) < 0.02
        assert ari(pairs[0, 0], 9 - pairs[0, 0]) == 1


def test_the_scale_of_the_silhouette(rng):
    says(2, "near 1 deep inside a well-separated cluster, near 0 on a border")
    points = np.r_[rng.normal(size=30), rng.normal(40, size=30), 20, 35][:, None]
    *inside, border, astray = silhouette_samples(points, [0] * 30 + [1] * 30 + [0, 0])
    assert np.median(inside) > 0.9
    assert abs(border) < 0.1
    assert astray < 0


def test_a_sine_and_a_cosine_remove_a_seam():
    says(2, "A sine and a cosine give those")
    angle = 2 * np.pi * np.arange(24) / 24
    apart = squareform(pdist(np.c_[np.sin(angle), np.cos(angle)]))
    assert np.allclose(apart[23, 0], apart.diagonal(1))


def test_where_k_means_fails(rng):
    says(2, "long, curved or nested groups", "make the result depend on the coding")
    angle, radius = rng.uniform(0, 2 * np.pi, 100), np.repeat([1, 4], 50)
    rings = np.c_[np.cos(angle), np.sin(angle)] * radius[:, None]
    assert ari(radius, kmeans(rings, 2).clusters) < 0.3
    category = np.repeat([0, 1, 2], [10, 30, 40])
    recoded = np.array([0, 2, 1])[category]
    assert ari(*(kmeans(c[:, None], 2).clusters for c in (category, recoded))) < 0.7


def test_the_stripes():
    says(2, "Standardising happens to rescue this case", "if they ran diagonally")
    level, diagonal = stripes(), stripes() @ np.array([[1, 1], [-1, 1]])
    assert ari(level["y"], kmeans(standardise(level), 2).clusters) == 1
    assert ari(level["y"], kmeans(standardise(diagonal), 2).clusters) < 0


def test_grams_decide_the_unscaled_clusters():
    says(2, "the clusters are then just light, medium and heavy birds")
    tables = [penguin_sizes(), penguin_sizes()[["body mass"]]]
    assert ari(*(helpers.kmeans(table, 3).clusters for table in tables)) == 1


def test_the_round_after_the_exercise():
    says(2, "in the next round Madrid will leave it and join Lisbon")
    seven = capitals("Lisbon", "Madrid", "Paris", "London", "Athens", "Sofia", "Ankara")
    assert function_of(2, "lloyd")(seven, seven.iloc[[0, 1, 6]], 2)[1] == 0
