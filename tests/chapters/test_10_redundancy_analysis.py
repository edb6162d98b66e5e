"""Try to break the general rules of chapter 10, and run its recipe on other data."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression

import helpers
from helpers import hellinger, load, rda
from tests.chapters.page import run_recipe, saved, says
from tests.chapters.trials import passes


def test_the_recipe_works_on_lichens_whose_files_differ_in_order(tmp_path):
    cover, soil = load("lichen_cover"), load("lichen_soil")
    soil["ground"] = np.where(soil["bare soil"] > 20, "open", "covered")
    found = run_recipe(
        10,
        tmp_path,
        species_file=saved(cover.rename_axis("Plot"), tmp_path / "cover.csv"),
        sites_file=saved(soil[::-1].rename_axis("Plot"), tmp_path / "soil.xlsx"),
        site_names="Plot",
        chosen=["Al", "ground"],
    )
    says(10, "RDA is scikit-learn's")
    x = pd.get_dummies(soil[["Al", "ground"]], drop_first=True)
    y = np.sqrt(cover.div(cover.sum(axis=1), axis=0))
    plain = PCA(2).fit(LinearRegression().fit(x, y).predict(x))
    assert np.allclose(
        found["model"].explained, plain.explained_variance_ / y.var().sum()
    )


def test_hellinger_distances_stop_at_root_two(rng):
    says(
        10,
        "like any two sites with no species in common",
        "no pair can be further apart",
    )
    table = rng.poisson(3, (60, 6)) * (rng.random((60, 6)) < 0.4)
    table = table[table.any(axis=1)]
    distances, disjoint = pdist(hellinger(table)), pdist(table > 0, "jaccard") == 1
    assert disjoint.any() and np.allclose(distances[disjoint], 2**0.5)
    assert distances[~disjoint].max() < 2**0.5


def test_noise_alone_can_make_a_large_residual_axis(rng):
    says(10, "With so few sites, noise alone can do that")
    fooled = 0
    for _ in range(30):
        x = rng.normal(size=(20, 1))
        fit = rda(0.35 * x * rng.normal(size=30) + rng.normal(size=(20, 30)), x)
        fooled += passes(fit) and fit.residual.eigenvalues.max() > fit.eigenvalues.max()
    assert fooled >= 5


def test_random_columns_explain_their_share_and_the_test_knows(rng):
    says(10, "of random numbers explain q/(n-1) on average", "is right only on average")
    rooted = hellinger(load("dune_plants"))
    fits = [rda(rooted, rng.normal(size=(20, 4))) for _ in range(100)]
    adjusted = [fit.adjusted_r2 for fit in fits]
    assert np.mean([fit.r2 for fit in fits]) == pytest.approx(4 / 19, abs=0.015)
    assert abs(np.mean(adjusted)) < 0.02 < np.std(adjusted)
    assert sum(map(passes, fits)) <= 10


def test_a_small_varied_group_fools_the_test(rng):
    says(10, "can then mistake that scatter for a different average")
    groups = pd.DataFrame({"group": ["small"] * 5 + ["large"] * 25})
    spreads = np.repeat([3, 1], [5, 25])[:, None]
    fits = [rda(spreads * rng.normal(size=(30, 10)), groups) for _ in range(30)]
    assert sum(map(passes, fits)) >= 10


def test_sites_along_a_river_fool_the_test(rng):
    says(10, "they are not interchangeable, and the p-value would be too small")
    walks = rng.normal(size=(20, 29, 12)).cumsum(axis=1)
    assert sum(passes(rda(walk[:, 2:], walk[:, :2])) for walk in walks) >= 10


def test_the_dots_and_arrows_are_made_as_the_text_says():
    says(
        10,
        "made from its weights on the two axes",
        "we apply them to each meadow's real plants",
    )
    says(10, "made from its correlations with the two axes")
    rooted, meadows = hellinger(load("dune_plants")), load("dune_meadows")
    scores = rda(rooted, meadows[["management", "topsoil"]]).scores()
    sums = (rooted - rooted.mean()) @ scores.species
    assert np.allclose(sums.corrwith(scores.sites), 1)
    r = scores.fitted_sites.corrwith(meadows["topsoil"])
    assert np.allclose(scores.arrows.loc["topsoil"], r)


def test_each_scaling_gets_one_thing_right(rng):
    says(10, "Only there can you read the angles between arrows as correlations")
    says(10, "Its dots keep their true spread")
    x = rng.normal(size=(30, 2))
    y = x * [3, 1] @ rng.normal(size=(2, 5)) + rng.normal(size=(30, 5))
    fit, fitted = rda(y, x), LinearRegression().fit(x, y).predict(x)
    for scaling in (1, 2):
        scores = fit.scores(scaling)
        angles = pdist(scores.species, "cosine"), pdist(fitted.T, "correlation")
        assert np.allclose(*angles) == (scaling == 2)
        assert np.allclose(pdist(scores.fitted_sites), pdist(fitted)) == (scaling == 1)
        assert np.allclose(scores.fitted_sites.std(ddof=0), 1) == (scaling == 2)


def test_a_right_angle_means_no_correlation_only_in_a_round_cloud(rng):
    says(10, "so the two plants correlate, in spite of their right angle")
    says(10, "a right angle means no correlation")
    dots, arrows = rng.normal(size=(20_000, 2)), np.array([[1, 1], [1, -1]])
    for width in (1, 3):
        shadows = dots * [width, 1] @ arrows.T
        expected = (width**2 - 1) / (width**2 + 1)
        assert abs(np.corrcoef(shadows.T)[0, 1] - expected) < 0.03


def test_shadows_give_the_fit_on_all_axes_but_not_on_two():
    says(10, "The further along the arrow, the more of the plant")
    says(10, "Shadows can still come out of order")
    rooted, meadows = hellinger(load("dune_plants")), load("dune_meadows")
    scores = rda(rooted, meadows[["management", "topsoil", "moisture"]]).scores()
    means = (rooted - rooted.mean()).groupby(meadows["management"]).mean().to_numpy()
    stars, arrows = scores.centroids.to_numpy(), scores.species.to_numpy()
    assert np.allclose(stars @ arrows.T, means)
    assert ((stars[:, :2] @ arrows[:, :2].T).argmax(0) != means.argmax(0)).any()


def test_uncorrelated_sets_share_slightly_less_than_nothing(rng):
    says(10, "can even come out negative")
    x = pd.DataFrame({"a": [0, 1] * 10, "b": [0, 0, 1, 1] * 5})
    y = x.to_numpy() @ rng.normal(scale=2, size=(2, 8)) + rng.normal(size=(20, 8))
    parts = helpers.partition_variation(rda(y, x), {"a": ["a"], "b": ["b"]})
    assert -0.05 < parts["a and b, shared"] < -0.01


def test_many_predictors_turn_rda_into_pca(rng):
    says(10, "RDA turns into a PCA with decorations")
    rooted = hellinger(load("dune_plants"))
    free = helpers.pca(rooted, scale=False).rows.coordinates["PC1"]
    fit = rda(rooted, rng.normal(size=(20, 17)))
    assert abs(fit.scores().sites["RDA1"].corr(free)) > 0.95


def test_one_categorical_predictor_has_several_axes():
    says(10, "With a single numeric predictor, the first axis would always")
    says(10, "There cannot be more axes than columns")
    rooted, meadows = hellinger(load("dune_plants")), load("dune_meadows")
    assert len(rda(rooted, meadows[["topsoil"]]).eigenvalues) == 1
    assert len(rda(rooted, meadows[["management"]]).eigenvalues) == 3


def test_a_useless_predictor_can_have_a_long_arrow(rng):
    says(10, "even a useless predictor can have a long arrow")
    x = load("dune_meadows")[["moisture"]].assign(junk=rng.normal(size=20))
    fit = rda(hellinger(load("dune_plants")), x)
    assert passes(fit)
    assert np.allclose(np.linalg.norm(fit.scores().arrows, axis=1), 1)


def test_a_plot_as_covariate_finds_what_differs_within_it(rng):
    says(10, "Your predictor differs within each field")
    x = pd.DataFrame({"plot": np.repeat(list("abcdefghij"), 2), "fed": [0, 1] * 10})

    def rate(effect):
        plots = np.repeat(rng.normal(0, 3, (40, 10, 6)), 2, axis=1)
        tables = plots + rng.normal(size=(40, 20, 6)) + effect * x[["fed"]].to_numpy()
        tests = [rda(y, x, given="plot").test(99, within=x["plot"]) for y in tables]
        return np.mean([test.p_value <= 0.05 for test in tests])

    assert rate(0) <= 0.125 and rate(1.5) > 0.9
