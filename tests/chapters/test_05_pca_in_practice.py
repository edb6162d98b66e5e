"""Try to break the general rules of chapter 5, and run its recipe on other data."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist
from sklearn.decomposition import PCA

import helpers
from helpers import pca
from tests.chapters.page import run_recipe, saved, says
from tests.chapters.trials import blocks_of_columns, events, within


def eigenvalues_of(table):
    return np.linalg.eigvalsh(np.corrcoef(table.T))[::-1]


def broken_stick(p):
    return np.cumsum(1 / np.arange(p, 0, -1))[::-1]


@pytest.mark.parametrize(
    ("row_names", "extra"), [("state", ["region", "area"]), (None, [])]
)
def test_the_recipe_works_on_states_with_gaps(tmp_path, rng, row_names, extra):
    states = helpers.load("us_states")
    states.loc["Ohio", "income"] = states.loc["Utah", "frost"] = np.nan
    active = ["income", "illiteracy", "life expectancy", "murder", "graduates"]
    file = saved(states, tmp_path / "states.xlsx")
    found = run_recipe(
        5, tmp_path, file=file, row_names=row_names, active=active, extra=extra
    )
    says(5, "PCA().fit_transform(z) gives the scores")
    model, kept = found["model"], states[active].drop("Ohio")
    assert np.allclose(model.eigenvalues, eigenvalues_of(kept))
    plain = PCA().fit_transform(helpers.standardise(kept))
    assert np.allclose(abs(model.rows.coordinates), abs(plain))
    noise = [eigenvalues_of(table) for table in rng.normal(size=(1000, 49, 5))]
    assert np.allclose(found["chance"], np.quantile(noise, 0.95, axis=0), atol=0.08)


def test_principal_and_standard_coordinates(rng):
    says(5, "Principal coordinates keep the distances", "That distorts distances")
    says(5, "Standard coordinates give every axis a variance of 1")
    w, m = rng.dirichlet([3] * 7), rng.uniform(0.5, 2, 3)
    z = rng.normal(size=(7, 3))
    z -= w @ z
    eigenvalues, rows, columns = helpers.weighted_svd(z, w, m)
    u, sigma, vt = np.linalg.svd(np.sqrt(np.outer(w, m)) * z, full_matrices=False)
    assert np.allclose(abs(rows), abs(u * sigma / w[:, None] ** 0.5))
    assert np.allclose(abs(columns), abs(vt.T * sigma / m[:, None] ** 0.5))
    assert np.allclose(pdist(rows), pdist(z, w=m))
    assert np.allclose(np.cov(rows.T, aweights=w, ddof=0), np.diag(eigenvalues))
    assert np.std(pdist(rows / sigma) / pdist(rows)) > 0.01


def test_squares_tell_loadings_from_correlations(rng):
    says(5, "true loadings give 1, and correlations the eigenvalue")
    table = pd.DataFrame(blocks_of_columns(rng, 30, 6, 2, 0.6, 0.2))
    fit = pca(table)
    assert np.allclose((fit.loadings**2).sum(), 1)
    correlations = table.corrwith(fit.rows.coordinates["PC2"])
    assert np.isclose((correlations**2).sum(), eigenvalues_of(table)[1])


def test_the_broken_stick(rng):
    says(5, "On average the longest piece is", "The next leaves off the 1")
    pieces = -np.sort(-10 * rng.dirichlet(np.ones(10), 5000))
    assert np.allclose(pieces.mean(axis=0), broken_stick(10), atol=0.04)


@pytest.mark.parametrize(("n", "p"), [(14, 10), (100, 4), (8, 20)])
def test_the_rules_on_noise(rng, n, p):
    says(
        5,
        "lets an axis of pure noise through only one time in 20",
        "It is no guard against chance",
    )
    tables = rng.exponential(size=(150, n, p))
    first = np.array([eigenvalues_of(table)[0] for table in tables])
    # The real table beats all of 19 shuffles as often as it beats 95% of many.
    chance = [
        max(eigenvalues_of(rng.permuted(table, axis=0))[0] for _ in range(19))
        for table in tables
    ]
    assert 0.01 <= np.mean(first > chance) <= 0.1
    assert (first > 1).all()


def test_only_the_first_bar_is_evidence(rng):
    says(5, "The first bar does not beat the line", "whatever later bars do")
    bars = np.array([eigenvalues_of(t) for t in rng.normal(size=(1000, 50, 10))])
    above = bars[:500] > np.quantile(bars[500:], 0.95, axis=0)
    assert above[:, 0].mean() < 0.1 < 0.3 < above.any(axis=1).mean()


def test_among_few_rows_one_often_makes_a_quarter_of_an_axis(rng):
    says(5, "With few rows such a share is common")
    tables = [blocks_of_columns(rng, 14, 10, 1, 0.3, 0) for _ in range(100)]
    squares = np.array([PCA(1).fit_transform(table)[:, 0] ** 2 for table in tables])
    assert np.mean(squares.max(axis=1) > squares.sum(axis=1) / 4) > 0.5


def test_reversing_a_column():
    says(5, "reversing a column would only reverse its loadings")
    signs = np.where(events().columns == "100 m", -1, 1)
    before, after = pca(events()).loadings, pca(events() * signs).loadings
    assert np.allclose(abs(before.T @ after.mul(signs, axis=0)), np.eye(10))


def test_a_strong_first_axis_hides_the_next(rng):
    says(5, "all three rules can miss a real axis that follows a very strong first one")
    eigenvalues = eigenvalues_of(blocks_of_columns(rng, 500, 9, 3, 0.8, 0.65))
    chance = eigenvalues_of(rng.normal(size=(500, 9)))
    assert eigenvalues[2] > 2 * eigenvalues[3]
    assert eigenvalues[1] < min(1, chance[1], broken_stick(9)[1])


def test_the_correlation_circle(rng):
    says(
        5,
        "No arrow can leave a circle of radius 1",
        "The two together are the squared length of its arrow",
        "the angle between them is a rough guide to the correlation",
    )
    errors = []
    for table in rng.normal(size=(30, 20, 6)) * [3, 3, 1, 1, 0.3, 0.3]:
        table = table @ rng.normal(size=(6, 6))
        columns = pca(table).columns
        arrows = columns.coordinates.to_numpy()[:, :2]
        length = np.linalg.norm(arrows, axis=1)
        assert length.max() <= 1
        assert np.allclose(length**2, columns.cos2.iloc[:, :2].sum(axis=1))
        unit, long = arrows / length[:, None], length > 0.95
        errors += [*abs(unit @ unit.T - np.corrcoef(table.T))[long][:, long].flat]
    assert len(errors) > 100
    assert max(errors) < 0.2


def test_what_the_aids_add_up_to(rng):
    says(
        5,
        "how much of an axis is due to a point",
        "how much of a point an axis shows",
        "without changing them",
    )
    table = pd.DataFrame(rng.normal(size=(7, 9)), columns=list("abcdefghi"))
    fit = pca(table, supplementary="i")
    for points in (fit.rows, fit.columns):
        assert np.allclose(points.contributions.sum(), 1)
        assert np.allclose(points.cos2.sum(axis=1), 1)
    assert np.allclose(fit.loadings, pca(table.drop(columns="i")).loadings)


def test_a_weight_is_a_number_of_copies(rng):
    says(5, "A weight is a number of copies", "Columns can have weights too")
    z = rng.normal(size=(6, 3))
    copied = np.c_[z, z[:, 0]][[0, 0, 1, 2, 3, 4, 5]]
    plain = helpers.weighted_svd(copied, np.full(7, 1 / 7), np.ones(4))
    heavy = helpers.weighted_svd(
        z, np.array([2, 1, 1, 1, 1, 1]) / 7, np.array([2, 1, 1])
    )
    assert np.allclose(abs(heavy.rows), abs(plain.rows.iloc[1:, :3]))


def test_choosing_the_best_weakens_the_first_axis(rng):
    says(5, "we would expect a much stronger first axis")
    people = blocks_of_columns(rng, 5000, 10, 1, 0.6, 0)
    best = people[people.sum(axis=1).argsort()[-100:]]
    assert eigenvalues_of(people)[0] > 2 * eigenvalues_of(best)[0]


def test_copies_take_over_the_first_axis():
    says(5, "anything comes first if you measure it often enough")

    def cos2(name, copies):
        extra = {f"copy {i}": events()[name] for i in range(copies)}
        return pca(events().assign(**extra)).columns.cos2["PC1"][name]

    assert cos2("javelin", 1) < 0.5  # being measured most often is not enough
    assert min(cos2(name, 6) for name in events()) > 0.9


def test_the_readings_of_the_decathlon():
    says(
        5,
        "it is largely the gap between the medallists and the rest",
        "They part company along the third axis",
        "his best pole vault and his fast 1500 m both cost him",
    )
    fit = pca(events())
    first, g = fit.rows.coordinates["PC1"], fit.columns.coordinates
    assert within(first, np.arange(14) < 3) < (first**2).sum() / 3
    assert (g.loc["javelin"] - g.loc["high jump"]).abs().idxmax() == "PC3"
    assert g["PC1"]["pole vault"] < 0 < g["PC1"]["1500 m"]
