"""Try to break the general rules of chapter 3, and run its recipe on other data."""

import numpy as np
import pandas as pd
import pytest
import seaborn as sns
from scipy import stats
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn.metrics import adjusted_rand_score as ari

import helpers
from helpers import load
from tests.chapters.page import run_recipe, saved, says
from tests.chapters.trials import gaps_found


def cut(points, k, linkage="ward"):
    return hierarchy.fcluster(hierarchy.linkage(points, linkage), k, "maxclust")


def recipe(table, folder, columns, k, linkage="ward"):
    file = saved(table, folder / "table.csv")
    yours = {"row_names": None, "columns": columns, "linkage": linkage, "k": k}
    return run_recipe(3, folder, file=file, **yours)


def test_the_recipe_finds_the_gap_between_eruptions(tmp_path):
    says(3, 'hierarchy.linkage(Z, "ward")', 'hierarchy.fcluster(joins, k, "maxclust")')
    table = load("old_faithful").assign(observer="A")
    table.loc[5, "waiting"] = np.nan
    found = recipe(table, tmp_path, ["duration", "waiting"], 2)
    z = stats.zscore(table[["duration", "waiting"]].dropna())
    assert ari(cut(z, 2), found["clusters"]) == 1
    assert np.median(found["agreement"]) > 0.9
    assert helpers.gap_test(found["Z"], 3) < 0.001


def test_the_recipe_finds_no_gap_among_exam_marks(tmp_path):
    marks = load("marks")
    found = recipe(marks, tmp_path, list(marks), 3, "complete")
    assert ari(cut(stats.zscore(marks), 3, "complete"), found["clusters"]) == 1
    assert helpers.gap_test(found["Z"], 4) > 0.05


def test_the_recipe_names_a_column_of_text(tmp_path):
    with pytest.raises(ValueError, match="island"):
        recipe(load("penguins"), tmp_path, ["body mass", "island"], 2)


def test_seaborn_builds_the_same_trees(rng):
    says(3, "builds both trees itself", "its default is average")
    table = rng.normal(size=(12, 4))
    for linkage, named in [("ward", {"method": "ward"}), ("average", {})]:
        grid = sns.clustermap(table, **named)
        for drawn, rows in [
            (grid.dendrogram_row, table),
            (grid.dendrogram_col, table.T),
        ]:
            tree = helpers.hierarchical(helpers.distances(rows), linkage=linkage)
            assert drawn.reordered_ind == tree.order


def test_slices_of_noise_differ_and_k_means_often_agrees(rng):
    says(3, "Nearly every sample of noise gives such a p-value", "often agree on noise")
    differ, agree = 0, 0
    for points in rng.normal(size=(30, 100, 2)):
        clusters = cut(points, 3)
        x = [points[clusters == c, 0] for c in (1, 2, 3)]
        differ += min(stats.ttest_ind(x[i], x[i - 1]).pvalue for i in range(3)) < 0.001
        agree += ari(clusters, helpers.kmeans(points, 3, restarts=10).clusters) > 0.5
    assert differ >= 29 and agree >= 10


def test_the_habits_of_the_linkages(rng):
    says(
        3,
        "Single linkage tends to chain, average linkage to keep distances best",
        "clusters of more even size than the other three do",
    )
    linkages = ["single", "complete", "average", "ward"]
    faithful, smallest = [], []
    for points in [*rng.normal(size=(30, 60, 3)), *rng.exponential(size=(30, 60, 3))]:
        trees = [hierarchy.linkage(points, linkage) for linkage in linkages]
        faithful.append([hierarchy.cophenet(tree, pdist(points))[0] for tree in trees])
        smallest.append([np.bincount(cut(points, 3, x))[1:].min() for x in linkages])

    assert np.mean(np.argmax(faithful, axis=1) == 2) > 0.8
    assert np.argsort(np.mean(smallest, axis=0)).tolist() == [0, 2, 1, 3]


def test_single_linkage_cuts_at_the_widest_gap(rng):
    says(3, "Single linkage cuts at the widest gap, whatever the shape")
    splits = [np.array([i >> bit & 1 for bit in range(7)]) == 1 for i in range(1, 64)]
    for points in rng.normal(size=(10, 7, 2)):
        widest = max(splits, key=lambda s: cdist(points[s], points[~s]).min())
        assert ari(widest, cut(points, 2, "single")) == 1


def test_scipy_takes_distances_for_data(rng):
    says(3, "computes new distances between its rows")
    points = rng.normal(size=(8, 2))
    square = squareform(pdist(points))
    with pytest.warns(hierarchy.ClusterWarning):
        assert np.allclose(hierarchy.linkage(square), hierarchy.linkage(pdist(square)))
    with pytest.raises(ValueError, match="distances"):
        helpers.hierarchical(points)


def test_why_average_linkage_sheds_loners():
    says(3, "A few brain regions correlate only weakly with all the others")
    r = load("connectivity")
    clusters = cut(squareform(np.sqrt(2 * (1 - r)), checks=False), 7, "average")
    assert r.mean().rank()[clusters != np.bincount(clusters).argmax()].max() <= 20


def test_what_noise_does_to_a_tree(rng):
    says(3, "with few columns its top looks dramatic even for noise")

    def drama(columns):
        heights = hierarchy.linkage(rng.normal(size=(100, columns)), "ward")[:, 2]
        return heights[-1] / np.median(heights)

    assert drama(2) > 10
    assert drama(200) < 2


def test_slices_of_one_cloud_return(rng):
    says(3, "even the slices of one long cloud can repeat")
    agreement = []
    for first, second in rng.normal(size=(100, 2, 200, 2)) * [10, 1]:
        carried_over = cut(first, 2)[cdist(second, first).argmin(axis=1)]
        agreement.append(ari(carried_over, cut(second, 2)))
    assert np.mean(np.array(agreement) > 0.7) > 0.2


def test_backward_questions_leave_their_traits():
    says(3, "no backward question shares a cluster with most of its trait's forward")
    r = load("big_five").loc[:, "A1":"O5"].dropna().corr()
    clusters = helpers.hierarchical(np.sqrt(2 * (1 - r))).cut(5)
    backwards = ["A1", "C4", "C5", "E1", "E2", "O2", "O5"]
    forwards = clusters.drop(backwards)
    for name in backwards:
        assert clusters[name] != forwards.filter(like=name[0]).mode()[0]


@pytest.mark.parametrize("k", [2, 4])
def test_the_gap_test_holds_its_level(rng, k):
    says(3, "If a cloud has one peak along the line, or is flat")
    for tables in (
        rng.uniform(size=(60, 300, 1)),  # flat, which is the hardest case
        rng.uniform(size=(40, 100, 10)) * np.arange(1, 11),
        rng.lognormal(size=(40, 100, 4)),
        rng.standard_t(2, size=(40, 50, 3)),
    ):
        assert gaps_found(tables, k) <= 0.05


def test_the_limits_of_the_gap_test(rng):
    says(
        3,
        "if one is small, or if there are only 50 or so rows",
        "The test misses them at k = 2, and finds them at k = 3",
        "The empty middle of a ring or a horseshoe can count as a gap",
    )

    def groups(*sizes, apart=5, tables=30):
        shift = apart * np.repeat(range(len(sizes)), sizes)[:, None] * [1, 0]
        return rng.normal(size=(tables, sum(sizes), 2)) + shift

    assert gaps_found(groups(25, 25, tables=80)) < 0.5
    assert gaps_found(groups(180, 20)) <= 0.1
    assert gaps_found(groups(70, 70, 70, apart=8), k=2) <= 0.1
    assert gaps_found(groups(70, 70, 70, apart=8), k=3) >= 0.9
    for turn in (np.pi, 2 * np.pi):
        angle = rng.uniform(0, turn, (10, 800))
        assert gaps_found(np.stack([np.cos(angle), np.sin(angle)], axis=2)) >= 0.3


@pytest.mark.parametrize(
    "centres, k", [([[0, 0], [10, 0], [5, 9]], 3), ([[0, 0], [8, 8], [16, 16]], 2)]
)
def test_the_recipe_finds_three_groups(tmp_path, rng, capsys, centres, k):
    says(3, "the test would miss that gap")
    points = np.repeat(centres, [80, 60, 60], axis=0) + rng.normal(size=(200, 2))
    recipe(pd.DataFrame(points, columns=["x", "y"]), tmp_path, ["x", "y"], k)
    assert float(capsys.readouterr().out.split("p = ")[-1]) < 0.01


def test_the_recipe_draws_ratings_and_will_not_test_them(tmp_path, rng):
    says(3, "It refuses columns with few values")
    ratings = pd.DataFrame(rng.integers(1, 6, (300, 2)), columns=["x", "y"])
    with pytest.raises(ValueError, match="few values"):
        recipe(ratings, tmp_path, ["x", "y"], 4)
    assert (tmp_path / "hierarchical-tree.png").exists()


def test_the_gap_test_does_not_judge_single_linkage(rng):
    says(3, "With another linkage it does not judge your clusters")
    stripe = np.repeat([0, 6], 100)
    along = rng.uniform(0, 40, (10, 200))
    tables = np.stack([along, along + stripe + rng.normal(0, 0.1, (10, 200))], axis=2)
    assert np.median([ari(stripe, cut(t, 2, "single")) for t in tables]) > 0.9
    assert gaps_found(tables, 3) <= 0.2
