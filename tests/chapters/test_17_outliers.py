"""Try to break the general rules of chapter 17, and run its recipe on other data."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist, pdist
from scipy.stats import chi2
from sklearn.covariance import LedoitWolf, MinCovDet, ledoit_wolf
from sklearn.metrics import roc_auc_score

import helpers
from tests.chapters.page import function_of, read, run_recipe, saved, says
from tests.chapters.trials import correlated, plain
from tests.harness import pages


def robust(table):
    return MinCovDet(random_state=0).fit(table).mahalanobis(table)


def shrunk(table):
    z = helpers.standardise(table)
    return LedoitWolf().fit(z).mahalanobis(z)


def flagged(distance, table):
    return distance(table) > chi2.ppf(0.975, table.shape[1])


def fenced(table, reaches=(1.5,)):
    """The share of rows that the recipe's rule flags, at each reach."""
    found = helpers.outlier_distances(table).to_numpy()
    lower, upper = np.quantile(found, [0.25, 0.75], axis=0)
    return [(found > upper + k * (upper - lower)).any(axis=1).mean() for k in reaches]


def recipe(table, folder, leave_out=(), reach=1.5, take_logs=()):
    table.to_csv(folder / "mine.csv", index=False)
    yours = {"row_names": None, "leave_out": list(leave_out), "reach": reach}
    return run_recipe(
        17, folder, file=str(folder / "mine.csv"), take_logs=take_logs, **yours
    )


def test_the_recipe_finds_a_slip_among_penguins_with_gaps(tmp_path):
    birds = helpers.load("penguins").query("species == 'Adelie'")
    birds.loc[20, "bill depth"] *= 2
    words = ["species", "island", "sex"]
    found = run_recipe(
        17,
        tmp_path,
        file=saved(birds.rename_axis("Ring"), tmp_path / "birds.xlsx"),
        row_names="Ring",
        leave_out=words,
        take_logs=[],
        reach=3,
    )
    assert list(found["flagged"].index) == [20]
    x = birds.drop(columns=words).dropna()
    z = (x - x.mean()) / x.std(ddof=0)
    inverse = np.linalg.inv(ledoit_wolf(z)[0])
    expected = cdist(z, np.zeros((1, 4)), "mahalanobis", VI=inverse)[:, 0]
    assert np.allclose(found["found"]["shrunk"], expected)


def test_the_recipe_takes_a_wide_table_with_no_names(tmp_path):
    clean, _, parcels = helpers.simulate_parcels(rows=60, seed=2)
    table, fault = helpers.add_faults(clean, parcels, 3, "subtle")
    says(17, "Mild faults can lie just inside a fence")
    found, faulty = recipe(table, tmp_path), set(fault.index[fault != ""])
    assert set(found["found"]["shrunk"].nlargest(3).index) == faulty
    assert set() < set(found["flagged"].index) < faulty


def test_the_recipe_can_flag_nothing_and_names_a_text_column(tmp_path, rng):
    table = pd.DataFrame(rng.uniform(size=(100, 3)), columns=list("abc"))
    assert recipe(table, tmp_path, reach=3)["flagged"].empty
    with pytest.raises(ValueError, match="colour"):
        recipe(table.assign(colour=["red", "blue"] * 50), tmp_path)


def test_the_robust_distance_flags_a_whole_species(tmp_path):
    says(17, "The flagged rows are mostly of one species")
    birds = helpers.load("penguins").reset_index(drop=True)
    rows = recipe(birds, tmp_path, ["species", "island", "sex"])["flagged"].index
    assert (birds.loc[rows, "species"] == "Chinstrap").mean() > 0.8


@pytest.mark.parametrize(("rows", "columns"), [(40, 1), (60, 20), (200, 2), (200, 60)])
def test_what_the_fences_flag_by_chance(rows, columns):
    says(17, "flags about 1 to 4% of the rows on average", "hardly any")
    tables = [
        helpers.simulate_parcels(rows, columns=columns, seed=s) for s in range(15)
    ]
    mild, strict = np.mean([fenced(one.table, (1.5, 3)) for one in tables], axis=0)
    assert 0.005 < mild < 0.045 and strict < 0.005


def test_the_cut_off_keeps_its_promise_in_a_long_table(rng):
    says(17, "the value that only 2.5% of such rows exceed")
    squared = np.array([plain(correlated(rng, 600, 2, 0.8)) for _ in range(300)])
    assert (squared > chi2.ppf(0.975, 2)).mean() == pytest.approx(0.025, abs=0.002)


def test_skewed_columns_send_sound_rows_past_the_fence(rng, tmp_path):
    says(17, "needs its log taken, or sound rows will be flagged")
    table = pd.DataFrame(np.exp(correlated(rng, 400, 5, 0.5)), columns=list("abcde"))
    raw, logged = (recipe(table, tmp_path, take_logs=c) for c in ("", "abcde"))
    assert len(raw["flagged"]) / 400 > 0.08 > 0.04 > len(logged["flagged"]) / 400


def test_each_row_of_a_wide_table_has_a_direction_of_its_own(rng):
    says(17, "it has a direction of its own")
    table = rng.normal(size=(20, 50))
    table -= table.mean(axis=0)
    places = table @ np.linalg.pinv(table)[:, 0]
    assert np.ptp(places[1:]) < 1e-9 and places[0] > places[1] + 0.5


def test_a_clump_of_a_third_captures_the_robust_fit(rng):
    says(17, "Put a third of the rows in that clump")
    crowd = helpers.simulate_parcels().table[["A1", "A9"]].to_numpy(copy=True)
    crowd[:200] = rng.normal([-1.5, 1.5], 0.15, size=(200, 2))
    is_flagged = flagged(robust, crowd)
    assert not is_flagged[:200].any()
    assert is_flagged[200:].mean() > 0.25


@pytest.mark.parametrize("p", [2, 5, 10])
def test_the_robust_fit_flags_extra_rows_at_twenty_to_a_column(rng, p):
    says(17, "flags two to four times as many sound rows as the cut-off promises")
    tables = rng.normal(size=(20, 20 * p, p))
    assert 1.5 < np.mean([flagged(robust, table) for table in tables]) / 0.025 < 4.5


def test_shrinking_needs_standardised_columns():
    says(17, "Standardise first")
    table, _, parcels = helpers.simulate_parcels(rows=100)
    table, fault = helpers.add_faults(table, parcels, 10, "subtle")
    table["A1"] *= 1000
    as_it_is = LedoitWolf().fit(table).mahalanobis(table)
    assert roc_auc_score(fault != "", as_it_is) < 0.8
    assert roc_auc_score(fault != "", shrunk(table)) > 0.98


@pytest.mark.parametrize(("rows", "columns"), [(100, 60), (400, 30)])
def test_the_contest_holds_for_other_wide_tables(rng, rows, columns):
    says(17, "One alone can be no better than guessing, so run both")
    says(17, "It is a fair all-rounder")
    clean, _, parcels = helpers.simulate_parcels(rows, columns=columns, seed=1)
    subtle, fault = helpers.add_faults(clean, parcels, rows // 20, "subtle", seed=1)
    shared = clean + np.outer(fault != "", rng.normal(0, 2, size=5 * columns))

    def aucs(table):
        runs = [helpers.outlier_scores(table, parcels, seed=s)["z"] for s in range(10)]
        axes = helpers.pca(table).rows.coordinates.iloc[:, : min(10, rows // 20)]
        found = shrunk(table), robust(axes), -sum(runs)
        return [roc_auc_score(fault != "", scores) for scores in found]

    by_shrinking, on_axes, by_density = aucs(subtle)
    assert by_shrinking >= by_density > 0.85 > on_axes
    by_shrinking, on_axes, by_density = aucs(shared)
    assert on_axes >= by_density > max(0.85, by_shrinking)


@pytest.mark.parametrize("columns", [50, 2000])
def test_the_error_of_a_projected_distance(rng, columns):
    says(17, "off by 14% for 25 projections, however many columns there were")
    z = rng.normal(size=(60, columns))
    ratios = pdist(z @ rng.normal(size=(columns, 25)) / 5) / pdist(z)
    assert ratios.std() == pytest.approx(0.14, abs=0.02)
    says(17, "Four times as many projections halve the error")
    ratios = pdist(z @ rng.normal(size=(columns, 100)) / 10) / pdist(z)
    assert ratios.std() == pytest.approx(0.07, abs=0.01)


def test_stanfords_scans_mask_each_other():
    says(17, "those scans resemble one another, so each has close neighbours")
    scans = helpers.load("scan_quality")
    z = helpers.standardise(scans.drop(columns="site").filter(regex="^(?!rater)"))
    is_there, round_kernel = scans["site"] == "STANFORD", {"bandwidth": [1] * 62}
    line = helpers.log_density(z[~is_there], **round_kernel).quantile(46 / 1101)
    alone = helpers.log_density(z[~is_there], z[is_there], **round_kernel)
    together = helpers.log_density(z, **round_kernel)[is_there]
    assert (together < line).mean() < 0.05
    assert 0.4 < (alone < line).mean() < 0.7


@pytest.mark.parametrize("box", [3, 4])
def test_ticking_the_middle_box_is_not_found(box):
    says(17, "has a high density, and is not found")
    answers = helpers.load("big_five").loc[:, "A1":"O5"].dropna().head(500)
    answers.iloc[0] = box
    assert helpers.outlier_scores(answers, answers.columns.str[0])["z"].iloc[0] > 0.5


def test_a_log_makes_a_tail_of_low_values_worse():
    says(17, "Expect more flags than chance gives", "A log would make this worse")
    ratings = helpers.load("big_five").loc[:, "A2":"A5"].dropna().head(300)
    assert (ratings.skew() < 0).all()
    assert fenced(np.log(ratings))[0] > 2 * fenced(ratings)[0]


def test_one_small_table_can_give_twice_the_average(rng):
    says(17, "One small table can flag up to about 8% by chance")
    shares = [fenced(correlated(rng, 40, 5, 0.5))[0] for _ in range(30)]
    assert max(shares) >= 0.075 and np.mean(shares) < 0.05


def test_the_recipe_shows_a_wild_value_that_the_distances_miss(tmp_path, rng):
    says(17, "one wild value can escape both distances")
    table = pd.DataFrame(correlated(rng, 50, 200, 0.5)).add_prefix("x")
    table.loc[0, "x70"] = 1000
    found = recipe(table, tmp_path, reach=3)
    assert 0 not in found["flagged"].index
    last_line = pages.recipe(read(17))[1].source.splitlines()[-1]
    assert eval(last_line, found).loc["max", "x70"] == 1000


def test_a_huge_fault_ties_with_the_rest_of_a_wide_table(rng):
    says(17, "Even a huge fault would not show")
    table = rng.normal(size=(80, 300))
    table[0] *= 20
    assert np.allclose(plain(table), 79) and not flagged(plain, table).any()


def test_shrinking_adds_to_every_variance_and_keeps_the_total(rng):
    says(17, "adds a little to every axis's variance, and scales them all down")
    z = helpers.standardise(correlated(rng, 40, 60, 0.5))
    before = np.linalg.eigvalsh(z.corr())
    after = np.linalg.eigvalsh(LedoitWolf().fit(z).covariance_)
    assert after[0] > 0.01
    assert np.allclose(after, (before + after[0] / (1 - after[0])) * (1 - after[0]))
    assert after.sum() == pytest.approx(before.sum())


@pytest.mark.parametrize(("rows", "columns"), [(100, 2), (200, 30)])
def test_what_the_outlier_score_flags_in_a_sound_table(rows, columns):
    says(17, "flags about 8% of the rows and T = 3 about 1%")
    averaged, scores = function_of(17, "averaged"), []
    for seed in range(6):
        table = helpers.simulate_parcels(rows, columns=columns, seed=seed).table
        scores.append(averaged(table))
    assert 0.06 < np.mean(np.array(scores) < -1.5) < 0.1
    assert 0.003 < np.mean(np.array(scores) < -3) < 0.025


def test_too_many_columns_are_refused(rng):
    with pytest.raises(ValueError, match="limit is 5,000"):
        helpers.outlier_distances(rng.normal(size=(20, 5001)))


def test_standardised_ratings_have_no_row_of_means():
    for seed in range(300):
        rng = np.random.default_rng(seed)
        answers = 3 + 0.5 * (rng.normal(size=(40, 2)) + rng.normal(size=(40, 1)))
        assert len(helpers.pca(helpers.standardise(answers.round())).eigenvalues) == 2


def test_tables_with_no_oval_are_refused(rng):
    table = pd.DataFrame(rng.normal(size=(100, 3))).assign(ill=np.arange(100) % 20 == 3)
    with pytest.raises(ValueError, match="only two values in .*ill"):
        helpers.outlier_distances(table.astype(float))
    with pytest.raises(ValueError, match="So many rows are the same"):
        helpers.outlier_distances(pd.DataFrame({"rating": [3, 3, 2, 3, 3, 4, 3] * 9}))


@pytest.mark.parametrize(("columns", "apart"), [(3, 0), (60, 0), (6, 6)])
def test_the_outlier_scores_chance_line(rng, columns, apart):
    says(17, "Only about one sound table in twenty has a row below this")
    averaged = function_of(17, "averaged")
    noise = rng.normal(size=(19, 100, min(columns, 25)))
    line = min(helpers.outlier_scores(table)["z"].min() for table in noise)
    groups = apart * (np.arange(100)[:, None] % 3 == 0)
    tables = [correlated(rng, 100, columns, 0.5) + groups for _ in range(30)]
    assert sum(averaged(table).min() < line for table in tables) <= 5


def test_one_run_of_noise_scores_as_low_as_an_average(rng):
    says(17, "the lowest score is about the same with or without averaging")
    averaged = function_of(17, "averaged")
    tables = rng.normal(size=(40, 100, 25))
    single = np.mean([helpers.outlier_scores(table)["z"].min() for table in tables])
    assert np.mean([averaged(t).min() for t in tables]) == pytest.approx(single, 0.1)
    says(17, "In a table as wide as ours averaging makes it milder")
    wide = rng.normal(size=(20, 100, 500))
    assert np.mean([averaged(table).min() for table in wide]) > single + 0.2


def test_the_far_fence_in_normal_and_lopsided_tables(rng):
    says(17, "fewer than about one normal table in ten")
    tables = [correlated(rng, 200, 6, 0.5) for _ in range(40)]
    assert sum(fenced(t, [3])[0] > 0 for t in tables) <= 6
    assert sum(fenced(np.exp(0.3 * t), [3])[0] > 0 for t in tables[:10]) >= 5


@pytest.mark.parametrize(("share", "is_found"), [(0.15, True), (0.3, False)])
def test_a_large_clump_moves_the_fence(rng, share, is_found):
    says(17, "A clump of more than about a fifth of the rows can still escape")
    table, size = correlated(rng, 300, 6, 0.5), round(300 * share)
    table[:size] += [8, -8, 8, -8, 8, -8]
    assert (fenced(table)[0] >= share) == is_found


@pytest.mark.parametrize("cuts", [[-2.3, -0.8, 0.8, 2.3], [-1.9, -1.3, -0.7, 0.25]])
def test_the_far_shrunk_fence_holds_for_ten_ratings_and_not_for_three(rng, cuts):
    says(17, "use at least ten questions", "A handful of ratings is too little")

    def alarms(rows, questions):
        ratings = np.digitize(correlated(rng, rows, questions, 0.4), cuts)
        found = np.sqrt(shrunk(ratings))
        lower, upper = np.quantile(found, [0.25, 0.75])
        return found.max() > upper + 3 * (upper - lower)

    assert np.mean([alarms(rows, 10) for rows in [60, 300] * 50]) < 0.05
    assert np.mean([alarms(300, 3) for _ in range(100)]) > 0.15
