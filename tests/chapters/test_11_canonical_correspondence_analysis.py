"""Try to break the general rules of chapter 11, and run its recipe on other data."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency

import helpers
from helpers import cca, hellinger, load, rda
from tests.chapters.page import function_of, run_recipe, saved, says
from tests.chapters.trials import passes, sample


def test_the_recipe_works_on_meadows_whose_files_differ_in_order(tmp_path):
    plants, meadows = load("dune_plants"), load("dune_meadows")
    found = run_recipe(
        11,
        tmp_path,
        species_file=saved(plants.rename_axis("Plot"), tmp_path / "plants.csv"),
        sites_file=saved(meadows[::-1].rename_axis("Plot"), tmp_path / "sites.xlsx"),
        site_names="Plot",
        chosen=["management"],
    )
    # With one categorical predictor, the constrained inertia is that between groups.
    pooled = plants.groupby(meadows["management"]).sum()
    between, total = (chi2_contingency(t).statistic for t in (pooled, plants))
    assert found["model"].r2 == pytest.approx(between / total)


def test_separation_runs_from_zero_to_one():
    says(11, "It is 0 when all species have the same optimum, and 1 when each grows")
    says(11, "A species near the centre either likes average soil, or does not care")
    x = np.array([1.0, 2, 3, 4, 5])
    centred = np.array([[0, 1, 9, 1, 0], [3, 3, 3, 3, 3], [5, 0, 1, 0, 5]]).T
    variance = function_of(11, "weighted_variance")
    for cover, separation in [(centred, 0), (np.diag([3, 1, 4, 1, 5]), 1)]:
        optima = x @ cover / cover.sum(axis=0)
        ratio = variance(optima, cover.sum(axis=0)) / variance(x, cover.sum(axis=1))
        assert ratio == pytest.approx(separation)


def test_shadows_are_exact_with_two_predictors_and_not_with_three():
    says(11, "With two predictors the shadows are exact", "can come out of order")
    cover, soil = load("lichen_cover"), load("lichen_soil")
    optima = soil["K"] @ cover / cover.sum()
    for names in (["P", "K"], ["Al", "P", "K"]):
        scores = cca(cover, soil[names]).scores()
        shadows = scores.species.iloc[:, :2] @ scores.arrows.loc["K"].iloc[:2]
        assert (shadows.rank() == optima.rank()).all() == (len(names) == 2)


def test_a_contribution_is_made_as_the_text_says():
    says(11, "share of all the cover by its squared place on the axis")
    cover = load("lichen_cover")
    fit = cca(cover, load("lichen_soil")[["Al", "P"]])
    parts = (fit.scores().species ** 2).mul(cover.sum() / cover.sum(axis=None), axis=0)
    assert np.allclose(parts / fit.eigenvalues, fit.columns.contributions)


def test_many_predictors_turn_cca_into_ca(rng):
    says(11, "Even random ones would then draw much the same map")
    cover = load("lichen_cover")
    sites = cca(cover, rng.normal(size=(24, 21))).scores().fitted_sites["CCA1"]
    assert abs(sites.corr(helpers.ca(cover).rows.coordinates["CA1"])) > 0.9


def test_copied_plots_fool_the_test(rng):
    says(11, "separate evidence, and the p-values would be too small")
    cover = np.repeat(load("lichen_cover").to_numpy(), 4, axis=0)
    junk = np.repeat(rng.normal(size=(10, 24)), 4, axis=1)
    assert sum(passes(cca(cover, x)) for x in junk) >= 5
    plot = np.repeat(range(24), 4)
    assert sum(cca(cover, x).test(99, units=plot).p_value <= 0.05 for x in junk) <= 2


def test_a_small_varied_group_fools_the_test(rng):
    says(11, "which alone can make the test pass")
    groups = pd.DataFrame({"group": ["small"] * 5 + ["large"] * 25})
    spreads = np.repeat([6, 2], [5, 25])[:, None]
    tables = 40 + spreads * rng.normal(size=(20, 30, 10))
    assert sum(passes(cca(table, groups)) for table in tables) >= 7


def test_a_weighted_average_is_pulled_towards_the_middle():
    says(11, "an optimum near the end of the sampled range is pulled towards the")
    x = np.linspace(0, 10, 50)
    middle, end = (np.average(x, weights=np.exp(-((x - u) ** 2) / 8)) for u in (5, 9))
    assert middle == pytest.approx(5)
    assert end < 8.2


def test_a_predictor_of_total_abundance_spreads_no_optima(rng):
    says(11, "If aluminium did not change the mix of species")
    says(11, "You care about how much grows at a site, and not about the mix")
    x = rng.normal(size=(40, 1))
    cover = rng.poisson(200 * np.exp(x) * rng.uniform(0.5, 2, 10))
    assert cca(cover, x).eigenvalues.item() < 0.001


def test_no_predictors_beat_ca_and_its_own_axis_matches_it(rng):
    says(11, "No set of predictors can beat that", "two scores would be equal")
    cover = load("lichen_cover")
    free = helpers.ca(cover)
    best = cca(cover, free.rows.coordinates[["CA1"]])
    assert best.eigenvalues.item() == pytest.approx(free.eigenvalues["CA1"])
    assert np.allclose(best.scores(1).sites, best.scores(1).fitted_sites)
    for _ in range(10):
        fit = cca(cover, rng.normal(size=(24, 22)))
        assert fit.eigenvalues["CCA1"] <= free.eigenvalues["CA1"]


def test_a_species_lies_at_the_average_of_its_fitted_sites():
    says(
        11,
        "Put each species at its optimum, the weighted average of the places of its "
        "sites",
    )
    cover = load("lichen_cover")
    scores = cca(cover, load("lichen_soil")[["Al", "P", "K"]]).scores(2)
    assert np.allclose((cover / cover.sum()).T @ scores.fitted_sites, scores.species)


def test_the_best_of_many_fools_the_ordinary_test_and_not_selection(rng):
    says(11, "Ordinary tests after a selection are too kind")
    cover, kept, fooled = load("lichen_cover"), 0, 0
    for _ in range(25):
        junk = pd.DataFrame(rng.normal(size=(24, 12)), cover.index).add_prefix("x")
        steps = helpers.forward_selection(rda(hellinger(cover), junk), permutations=99)
        kept += steps["kept"].any()
        fooled += passes(rda(hellinger(cover), junk[steps.index[:1]]))
    assert kept <= 4 < 7 <= fooled


def test_coefficients_wander_when_the_vif_is_high(rng):
    says(11, "is unstable when its VIF is high")

    def wander(r):
        sizes = []
        for _ in range(15):
            x = sample(rng, [[1, r], [r, 1]], 30)
            distances = x[[0]].to_numpy() - np.linspace(-1, 1, 8)
            cover = 1 + rng.poisson(3 * np.exp(-(distances**2) / 2))
            sizes.append(abs(cca(cover, x).coefficients.iloc[1, 0]))
        return np.mean(sizes)  # the second predictor has no effect

    assert wander(0.98) > 3 * wander(0)


def test_fourteen_columns_copy_much_of_any_pattern(rng):
    says(11, "some mixture will copy much of any pattern among 24 sites")
    fits = [rda(rng.normal(size=(24, 1)), rng.normal(size=(24, 14))) for _ in range(20)]
    assert 0.5 < np.mean([fit.r2 for fit in fits]) < 0.75


@pytest.mark.parametrize(
    ("species", "sites"),
    [("lichen_cover", "lichen_soil"), ("dune_plants", "dune_meadows")],
)
def test_rare_species_count_for_more_in_cca(species, sites):
    says(11, "It fits straight lines, and leans less on rare species")
    table, x = load(species), load(sites).iloc[:, :3]
    is_rare = table.sum() < table.sum().median()
    in_cca, in_rda = (
        (fit.columns.contributions @ fit.explained)[is_rare].sum() / fit.r2
        for fit in [cca(table, x), rda(hellinger(table), x)]
    )
    assert in_cca > in_rda


def test_an_arrow_shows_correlations_with_the_axes():
    says(11, "A longer arrow is more closely correlated with these two axes")
    says(11, "and so are the angles", "angles are rough")
    cover, soil = load("lichen_cover"), load("lichen_soil")
    for names in (["P", "K"], ["P", "K", "Al", "Mo"]):
        scores = cca(cover, soil[names]).scores()
        both = soil[names].join(scores.fitted_sites.iloc[:, :2])
        covariances = np.cov(both.T, aweights=cover.sum(axis=1))
        spreads = np.sqrt(np.diag(covariances))
        r, arrows = covariances / np.outer(spreads, spreads), scores.arrows.iloc[:, :2]
        assert np.allclose(arrows, r[:-2, -2:])
        p, k = (tip / np.linalg.norm(tip) for tip in arrows.to_numpy()[:2])
        assert np.isclose(p @ k, r[0, 1]) == (len(names) == 2)
