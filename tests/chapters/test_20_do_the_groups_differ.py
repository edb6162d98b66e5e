"""Try to break the general rules of chapter 20, and run its recipe on other data."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform
from scipy.stats import rankdata
from statsmodels.stats.multitest import multipletests

from helpers import dbrda, dispersion, distances, load, permanova
from tests.chapters.page import function_of, run_recipe, saved, says
from tests.chapters.trials import within


def pass_rate(rng, sizes, spread, shift=0.0, trials=100, columns=5):
    """The first group has this spread and this shift."""
    group = pd.Series(np.repeat(["a", "b"], sizes))
    tables = rng.normal(size=(trials, sum(sizes), columns))
    tables[:, : sizes[0]] = spread * tables[:, : sizes[0]] + shift
    tests = (dbrda(distances(table), group).test(99) for table in tables)
    return np.mean([test.p_value <= 0.05 for test in tests])


@pytest.mark.parametrize("held_fixed", [[], ["ground"]])
def test_the_recipe_works_on_mites_with_numbered_groups(tmp_path, held_fixed):
    mites, cores = load("mite_counts").iloc[::2], load("mite_sites").iloc[::2].copy()
    cores["cover"] = cores["shrubs"].map({"none": 0, "few": 1, "many": 2})
    cores.loc[cores["cover"] < 2, "ground"] = "blanket"  # constant in one pair
    found = run_recipe(
        20,
        tmp_path,
        species_file=saved(mites, tmp_path / "mites.csv"),
        sites_file=saved(cores[::-1], tmp_path / "cores.xlsx"),
        site_names="core",
        group="cover",
        held_fixed=held_fixed,
        metric="bray-curtis",
        unequal_samples=False,
        take_roots=True,
        equal_groups=False,
    )
    assert permanova(found["apart"], found["sites"]["cover"])["df"].item() == 2
    pair = cores.index[cores["cover"] < 2][::-1]
    apart = squareform(pdist(mites.loc[pair] ** 0.5, "braycurtis"))
    assert np.allclose(found["apart"].loc[pair, pair], apart)
    alone = permanova(
        pd.DataFrame(apart, pair, pair), cores["shrubs"][pair], permutations=9999
    )
    by_pair = found["by_pair"].sort_values("p")
    assert by_pair.loc["0, 1", "p"] == pytest.approx(alone["p_value"].item())
    holm = (by_pair["p"] * [3, 2, 1]).cummax().clip(upper=1)
    assert np.allclose(by_pair["adjusted"], holm)


def run_on_meadows(folder, meadows, equal_groups):
    return run_recipe(
        20,
        folder,
        species_file=saved(load("dune_plants"), folder / "plants.csv"),
        sites_file=saved(meadows, folder / "meadows.csv"),
        site_names="site",
        group="management",
        held_fixed=["moisture"],
        metric="bray-curtis",
        unequal_samples=False,
        take_roots=False,
        equal_groups=equal_groups,
    )


def test_the_recipe_draws_equal_groups(tmp_path):
    found = run_on_meadows(tmp_path, load("dune_meadows")[::-1], equal_groups=True)
    assert found["variety"].summary()["rows"].tolist() == [3, 3, 3, 3]
    drawn = load("dune_plants").loc[found["sites"].index]
    assert np.allclose(squareform(found["apart"]), pdist(drawn, "braycurtis"))


def test_the_recipe_does_not_make_a_group_of_the_gaps(tmp_path):
    meadows = load("dune_meadows")
    meadows.loc[[1, 2, 3], "management"] = None
    with pytest.raises(ValueError, match="missing"):
        run_on_meadows(tmp_path, meadows, equal_groups=False)


def test_sums_of_squares_need_no_mean(rng):
    says(20, "This works for any points, with any number of columns")
    table, labels = rng.normal(size=(14, 6)), rng.integers(3, size=14)
    found = function_of(20, "within_groups")(squareform(pdist(table)), labels)
    assert found == pytest.approx(within(table, labels))


def test_random_groups_get_their_share(rng):
    says(20, "dealt at random into k groups, get (k-1)/(n-1) on average")
    apart = squareform(pdist(load("dune_plants"), "braycurtis"))
    inside, labels = function_of(20, "within_groups"), np.repeat(range(3), [3, 5, 12])
    left = np.mean([inside(apart, rng.permutation(labels)) for _ in range(500)])
    assert 1 - left / inside(apart, np.zeros(20)) == pytest.approx(2 / 19, abs=0.006)


def test_holm_keeps_six_pairs_to_one_chance_in_twenty(rng):
    says(20, "keeps the chance of any false finding among them down to 5%")
    groups, found = pd.Series(np.repeat(list("abcd"), 5)), []
    for table in rng.poisson(4, (50, 20, 8)):
        apart = distances(table, "bray-curtis")
        kept = [groups.isin(pair) for pair in combinations("abcd", 2)]
        p = [permanova(apart.loc[k, k], groups[k])["p_value"].item() for k in kept]
        found.append([min(p), multipletests(p, method="holm")[1].min()])
    raw, adjusted = (np.array(found) <= 0.05).mean(axis=0)
    assert adjusted <= 0.1 < raw


@pytest.mark.parametrize(("small", "spread"), [(4, 1.1), (5, 1.2)])
def test_corrected_distances_catch_false_alarms_that_plain_ones_miss(
    rng, small, spread
):
    says(20, "have fewer rows than another, and yet a larger spread")
    groups, ratios = pd.Series(np.repeat(["a", "b"], [small, 30])), []
    for table in rng.normal(size=(80, small + 30, 60)):
        table[:small] *= spread
        if dbrda(apart := distances(table), groups).test(99).p_value <= 0.05:
            means = dispersion(apart, groups).summary()
            ratios.append(means.loc["a"] / means.loc["b"])
    alarms = pd.DataFrame(ratios)
    assert (alarms["distance"] < 1.2).sum() > 10 and (alarms["corrected"] < 1).sum() < 4


def count_alarms(tables):
    groups = pd.Series(np.repeat(["a", "b"], 15))
    tests = (dbrda(distances(t, "bray-curtis"), groups).test(99) for t in tables)
    return np.mean([test.p_value <= 0.05 for test in tests])


def test_patchy_counts_shift_equal_groups_with_equal_means(rng):
    says(20, "The typical sample can differ while the means do not")
    means, shape = (
        np.exp(rng.normal(2, 1, (20, 1, 25))),
        np.repeat([0.5, 5], 15)[:, None],
    )
    assert count_alarms(rng.negative_binomial(shape, shape / (shape + means))) > 0.5


def test_equal_groups_repair_the_level_and_still_find_a_shift(rng):
    says(20, "Draw equally many rows from each of the others")
    assert pass_rate(rng, (8, 8), 2, trials=150) <= 0.1
    assert pass_rate(rng, (8, 8), 2, shift=1.5, trials=30) > 0.7


def test_a_large_varied_group_hides_a_shift(rng):
    says(20, "it misses real shifts too")
    hidden, seen = (pass_rate(rng, n, 2, 0.8, trials=40) for n in [(24, 6), (15, 15)])
    assert hidden < 0.25 and seen > 0.5


def test_the_dispersion_test_misses_much_in_small_groups(rng):
    says(20, "With groups this small it could easily miss a difference")
    groups, spreads = list("aaaaabbbbb"), np.repeat([1.5, 1], 5)[:, None]
    tables = spreads * rng.normal(size=(30, 10, 5))
    p = [dispersion(distances(table), groups).test(99).p_value for table in tables]
    assert np.mean(np.array(p) <= 0.05) < 0.6


def test_unequal_spread_fools_anosim_in_equal_groups(rng):
    says(20, "unequal spread fools it even when the groups are the same size")
    labels = np.repeat([0, 1], 15)
    orders = [labels, *(rng.permutation(labels) for _ in range(99))]
    is_between = np.array([pdist(order[:, None]) for order in orders])
    fooled = 0
    for table in (1 + labels[:, None]) * rng.normal(size=(30, 30, 5)):
        rank_sums = is_between @ rankdata(pdist(table))
        fooled += np.mean(rank_sums >= rank_sums[0]) <= 0.05
    assert fooled > 15
