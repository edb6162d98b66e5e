"""Try to break the general rules of the appendices."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist

import helpers
from tests.chapters.page import says
from tests.chapters.trials import ols


def test_adjusted_r2_is_zero_for_noise_and_one_for_a_perfect_fit(rng):
    says("appendix-gl", "useless predictors score 0 on average and a perfect fit still")
    x = rng.normal(size=(20, 8))
    chance = [ols(y, x).rsquared_adj for y in rng.normal(size=(400, 20))]
    assert np.mean(chance) == pytest.approx(0, abs=0.04)
    assert ols(x.sum(axis=1), x).rsquared_adj == pytest.approx(1)


def test_chi_square_grows_only_under_a_wrong_model(rng):
    says("appendix-gl", "If the model is right it is near its degrees of freedom")

    def mean(n, truth):
        counts = rng.multinomial(n, truth, size=2000)
        return ((counts - n / 4) ** 2 / (n / 4)).sum(axis=1).mean()

    assert [mean(n, [0.25] * 4) for n in (40, 4000)] == pytest.approx([3, 3], abs=0.2)
    assert mean(4000, [0.3, 0.3, 0.2, 0.2]) > 20 * mean(40, [0.3, 0.3, 0.2, 0.2])


def test_the_squares_of_principal_coordinates_give_the_eigenvalue():
    says("appendix-gl", "Principal coordinates keep the distances between points")
    result = helpers.pca(helpers.load("marks"))
    z = helpers.standardise(helpers.load("marks"))
    assert np.allclose(pdist(result.rows.coordinates), pdist(z))
    assert np.allclose((result.rows.coordinates**2).mean(), result.eigenvalues)
    assert np.allclose((result.columns.coordinates**2).sum(), result.eigenvalues)


def test_a_logarithm_parts_sites_with_equal_proportions():
    says("appendix-wh", "the same proportions but different totals")
    counts = pd.DataFrame([[1, 2, 10], [100, 200, 1000], [5, 1, 1]])
    assert pdist(helpers.hellinger(counts))[0] == pytest.approx(0)
    assert pdist(helpers.hellinger(np.log1p(counts)))[0] > 0.1


def test_rare_species_count_more_in_ca_than_after_hellinger():
    says("appendix-wh", "with much weight on rare species")
    counts = np.array([[60, 40, 0], [40, 60, 0], [49, 49, 2], *[[50, 50, 0]] * 30])

    def rare_over_common(points):
        gaps = np.linalg.norm(points[:3] - points[3], axis=1)
        return gaps[2] / gaps[0]

    by_ca = rare_over_common(helpers.ca(counts).rows.coordinates.to_numpy())
    assert by_ca > 2 * rare_over_common(helpers.hellinger(counts).to_numpy())


def test_the_first_layers_are_the_best_of_their_rank(rng):
    says("appendix-lin", "The first few are the best summary of their rank")
    says("appendix-lin", "has rank n - 1 at most")
    table = rng.normal(size=(6, 9))
    table -= table.mean(axis=0)
    assert np.linalg.matrix_rank(table) == 5
    best = np.linalg.svd(table)[2][:2].T
    for nudge in 0.05 * rng.normal(size=(50, 9, 2)):
        other = np.linalg.qr(best + nudge)[0]
        assert np.linalg.norm(table @ other) < np.linalg.norm(table @ best)


def test_the_recipe_for_weights(rng):
    says("appendix-lin", "divide the coordinates by that square root afterwards")
    table, w, m = rng.normal(size=(6, 3)), rng.dirichlet([3] * 6), rng.uniform(1, 2, 3)
    u, sigma, _ = np.linalg.svd(w[:, None] ** 0.5 * table * m**0.5, full_matrices=False)
    eigenvalues, rows, _ = helpers.weighted_svd(table, w, m)
    assert np.allclose(eigenvalues, sigma**2)
    assert np.allclose(abs(rows), abs(u * sigma / w[:, None] ** 0.5))
