"""Try to break the general rules of chapter 4, and run its recipe on other data."""

import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA

from helpers import load, pca
from tests.chapters.page import read, run_recipe, saved, says
from tests.chapters.trials import blocks_of_columns, events
from tests.harness import pages


@pytest.mark.parametrize("scale", [True, False])
def test_the_recipe_works_on_penguins_with_gaps_text_and_no_names(tmp_path, scale):
    penguins = load("penguins")
    columns = ["bill length", "bill depth", "flipper length"]
    penguins.to_csv(tmp_path / "birds.csv", index=False)
    found = run_recipe(
        4, tmp_path, file="birds.csv", row_names=None, columns=columns, scale=scale
    )
    says(4, "PCA().fit_transform(complete) gives the scores")
    complete = penguins[columns].dropna()
    if scale:
        complete = (complete - complete.mean()) / complete.std(ddof=0)
    model = found["model"]
    assert np.allclose(abs(model.rows.coordinates), abs(PCA().fit_transform(complete)))
    unlinked = complete.var().max() / complete.var().sum()
    limit = found["limits"]["PC1"] / model.total_inertia
    assert 0 < limit - unlinked < 0.06  # a 95th percentile, so a little above
    assert found["check"]["share"]["PC1"] > found["check"]["to beat"]["PC1"]


def test_by_default_a_wide_column_hides_no_pattern(tmp_path, rng):
    says(4, "one column with a large spread can hide a pattern")
    table = pd.DataFrame(10 * blocks_of_columns(rng, 88, 4, 1, 0.7, 0))
    table = table.add_prefix("x").assign(wide=rng.normal(0, 25, 88))
    table.to_csv(tmp_path / "wide.csv", index=False)
    first = {}
    exec(pages.recipe(read(4))[0].source, first)
    yours = {"file": "wide.csv", "row_names": None, "columns": list(table)}
    check = run_recipe(4, tmp_path, scale=first["scale"], **yours)["check"]
    assert check["share"]["PC1"] > check["to beat"]["PC1"] + 0.2
    assert pca(table, scale=False).loadings["PC1"].idxmax() == "wide"


def test_the_recipe_takes_more_columns_than_rows(tmp_path, rng):
    table = pd.DataFrame(rng.normal(size=(8, 12))).add_prefix("x")
    table.to_csv(tmp_path / "short.csv", index=False)
    yours = {"file": "short.csv", "row_names": None, "columns": list(table)}
    check = run_recipe(4, tmp_path, scale=True, **yours)["check"]
    assert check.shape == (7, 2)
    assert check["share"].sum() == pytest.approx(1)


def test_the_recipe_names_a_column_of_text(tmp_path):
    with pytest.raises(ValueError, match="region"):
        run_recipe(
            4,
            tmp_path,
            file=saved(load("us_states"), tmp_path / "states.csv"),
            row_names="state",
            columns=["income", "murder", "region"],
            scale=True,
        )


def test_the_parts_of_sv_are_the_variance_and_the_tilt(rng):
    says(4, "The same holds for any line")
    says(4, "As long as there is a tilt, turning towards it spreads the shadows more")
    for points in rng.exponential(size=(30, 20, 2)) @ rng.normal(size=(30, 2, 2)):
        angle = rng.uniform(0, 2 * np.pi)
        v, side = [np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]
        arrow = np.cov(points.T) @ v
        variance, tilt = np.cov(points @ v, points @ side)[0]
        assert np.allclose([arrow @ v, arrow @ side], [variance, tilt])
        turned = angle + 1e-4 * np.sign(tilt)
        assert np.var(points @ [np.cos(turned), np.sin(turned)], ddof=1) > variance


def beats_shuffles(rng, table):
    """Beating all of 19 shuffles is as likely as beating 95% of many."""

    def variances(values):
        return np.linalg.eigvalsh(np.cov(values.T))[::-1]

    chance = [variances(rng.permuted(table, axis=0)) for _ in range(19)]
    return variances(table) > np.max(chance, axis=0)


def test_unequal_variances_make_a_contrast_that_does_not_pass(rng):
    says(4, "Even unrelated exams give a PC2")
    ability = 10 * rng.normal(size=(60, 88, 1))
    tables = ability + rng.normal(size=(60, 88, 5)) * [14, 10, 4, 9, 12]
    second = np.array([np.linalg.eigh(np.cov(t.T))[1][:, -2] for t in tables])
    assert np.mean(second[:, 0] * second[:, 4] < -0.2) > 0.6
    assert np.mean([beats_shuffles(rng, table)[1] for table in tables]) < 0.05


def test_stopping_at_the_first_failure(rng):
    says(4, "If you try every axis, one may well pass by luck")
    says(4, "this check is hard on PC2 when PC1 is strong")
    passed = np.array([beats_shuffles(rng, t) for t in rng.normal(size=(150, 50, 10))])
    assert passed[:, 0].mean() < 0.1 < 0.25 < passed.any(axis=1).mean()
    two_blocks = blocks_of_columns(rng, 500, 6, 2, 0.8, 0.65)
    assert beats_shuffles(rng, two_blocks)[:2].tolist() == [True, False]


def test_trends_beat_the_shuffles_and_their_changes_do_not(rng):
    says(4, "will correlate, and beat the shuffles. Analyse the changes")
    says(5, "will correlate, and beat the shuffles. Analyse the changes")

    def passes(tables):
        return np.mean([beats_shuffles(rng, t / t.std(axis=0))[0] for t in tables])

    walks = rng.normal(size=(100, 30, 5)).cumsum(axis=1)
    assert passes(walks) > 0.9
    assert passes(np.diff(walks, axis=1)) < 0.12


def test_an_arch_has_uncorrelated_axes_that_repeat_each_other(rng):
    says(4, "PC2 may be just the bend in one curved trend")
    x = np.linspace(-1, 1, 50)
    scores = PCA().fit_transform(np.c_[x, x**2] @ np.linalg.qr(rng.random((2, 2))).Q)
    assert abs(np.corrcoef(scores.T)[0, 1]) < 1e-8
    assert abs(np.corrcoef(scores[:, 0] ** 2, scores[:, 1])[0, 1]) > 0.99


def test_the_geometry_of_two_columns(rng):
    says(
        4,
        "whatever the shadows gain, the strokes lose",
        "The eigenvectors of the covariance matrix are the principal axes",
        "The first principal axis lies between the two regression lines",
        "With two exams a row happens to work too, but not with more",
    )
    angle = np.linspace(0, np.pi, 721)
    for points in rng.exponential(size=(20, 30, 2)) @ rng.normal(size=(20, 2, 2)):
        fit, s = pca(points, scale=False), np.cov(points.T, ddof=0)
        shadows = (points @ [np.cos(angle), np.sin(angle)]).var(axis=0)
        assert np.allclose(shadows[:360] + shadows[360:720], s.trace())
        assert np.isclose(shadows.max(), fit.eigenvalues.iloc[0], rtol=1e-4)
        v = fit.loadings.to_numpy()
        low, high = sorted([s[0, 1] / s[0, 0], s[1, 1] / s[0, 1]])
        assert low < v[1, 0] / v[0, 0] < high

    _, two = np.linalg.eigh(load("marks")[["algebra", "analysis"]].cov())
    _, five = np.linalg.eigh(load("marks").cov())
    assert np.isclose(abs(two[-1] @ two[:, -1]), 1)
    assert abs(five[-1] @ five[:, -1]) < 0.9


def test_shadows_give_only_a_rough_order():
    says(4, "Shadows put the students in rough order on one exam")
    says(5, "to rank them roughly in that event, if its cos² is high")

    def order_kept(table, fit):
        shadows = fit.rows.coordinates.iloc[:, :2] @ fit.loadings.iloc[:, :2].T
        return shadows.corrwith(table, method="spearman")

    assert (
        order_kept(load("marks"), pca(load("marks"), scale=False))
        .between(0.7, 0.99)
        .all()
    )
    fit = pca(events())
    kept, cos2 = order_kept(events(), fit), fit.columns.cos2.iloc[:, :2].sum(axis=1)
    assert kept[cos2 > 0.7].min() > 0.8
    assert kept["javelin"] < 0.4


def test_the_svd_keeps_digits(rng):
    says(4, "The SVD loses fewer digits to rounding")
    u, v = (np.linalg.qr(rng.normal(size=(n, 2)))[0] for n in (50, 2))
    table = u * [1, 1e-10] @ v
    assert np.isclose(np.linalg.svd(table)[1][1], 1e-10, rtol=1e-4, atol=0)
    assert not np.isclose(np.linalg.eigvalsh(table.T @ table)[0], 1e-20, atol=1e-21)


def test_units_and_standardising(rng):
    says(4, "the eigenvalues add up to the number of columns", "PCA never standardises")
    table = rng.normal(size=(40, 4))
    in_grams = table * [1000, 1, 1, 1]
    assert np.allclose(pca(in_grams).eigenvalues, pca(table).eigenvalues)
    assert np.isclose(pca(in_grams).eigenvalues.sum(), 4)
    for whiten in (False, True):
        assert PCA(whiten=whiten).fit(in_grams).explained_variance_ratio_[0] > 0.999
