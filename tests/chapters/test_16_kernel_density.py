"""Try to break the general rules of chapter 16, and run its recipe on other data."""

import numpy as np
import pandas as pd
import pytest
from scipy.signal import find_peaks
from scipy.stats import multivariate_normal, norm

import helpers
from tests.chapters.page import function_of, run_recipe, saved, says


def width(data, rule):
    return helpers.bandwidth_matrix(data, rule).iloc[0, 0] ** 0.5


def test_the_kernels_width_matters_more_than_its_shape():
    says(16, "The shape of the kernel matters little")
    duration = helpers.load("old_faithful")["duration"].to_numpy()
    gaps = np.linspace(1, 6, 200)[:, None] - duration
    bell, wider = (norm.pdf(gaps, scale=h).mean(axis=1) for h in (0.2, 0.4))
    half = 0.2 * 3**0.5  # a box with the same standard deviation
    box = (abs(gaps) < half).mean(axis=1) / (2 * half)
    assert abs(box - bell).mean() < abs(wider - bell).mean() / 3


def test_scotts_rule_suits_one_hump_and_is_too_wide_for_two(rng):
    says(16, "designed for one normal hump, and smooths too much when there are two")
    one = rng.normal(size=300)
    two = one + rng.choice([-4, 4], 300)
    assert 0.6 < width(one, "scott") / width(one, "likelihood") < 1.6
    assert width(two, "scott") > 2 * width(two, "likelihood")


def test_a_points_own_kernel_favours_the_narrowest_width(rng):
    says(16, "the narrowest bandwidth would always win")
    x = rng.normal(size=100)
    scores = [helpers.log_density(x, x, bandwidth=[h]).mean() for h in (0.01, 0.1, 1)]
    assert scores == sorted(scores, reverse=True)


def test_one_river_sets_the_plain_bandwidth_and_not_the_robust_one():
    says(16, "forces a wide bandwidth on plain cross-validation")
    says(16, "The robust version resists outliers")
    says(16, "taking logs first is a good cure too")
    rivers = helpers.load("rivers")["length"]
    rest, logs = rivers.drop(rivers.idxmax()), np.log(rivers)
    assert width(rivers, "likelihood") > 2 * width(rest, "likelihood")
    assert width(rivers, "robust") == pytest.approx(width(rest, "robust"), rel=0.1)
    assert width(logs, "likelihood") == pytest.approx(width(logs, "robust"), rel=0.25)


def test_scotts_matrix_does_not_mind_the_units():
    says(16, "you need not put your columns on one scale")
    geyser = helpers.load("old_faithful")
    change = helpers.log_density(geyser * [60, 1]) - helpers.log_density(geyser)
    assert np.allclose(change, -np.log(60))


def shortfalls(table, rule="scott"):
    scores = helpers.log_density(table, bandwidth=rule)
    return scores.median() - scores


def test_the_recipe_finds_a_mistyped_penguin_in_a_file_with_gaps(tmp_path):
    everybody = helpers.load("penguins")
    chosen = ["bill length", "bill depth", "flipper length", "body mass"]
    everybody.iloc[0, everybody.columns.get_loc("bill depth")] += 9
    birds = everybody.query("species == 'Adelie'")
    found = run_recipe(
        16,
        tmp_path,
        file=saved(everybody, tmp_path / "birds.csv"),
        row_names=None,
        chosen=chosen,
        group_column="species",
        group="Adelie",
        log_columns=["body mass"],
    )
    x = birds[chosen].dropna().to_numpy(copy=True)
    x[:, 3] = np.log(x[:, 3])
    hill = multivariate_normal(cov=np.cov(x.T) * len(x) ** (-2 / 8))
    logs = [np.log(hill.pdf(np.delete(x, i, 0) - x[i]).mean()) for i in range(len(x))]
    five = np.argsort(logs)[:5]
    for i in five:
        logs[i] = np.log(hill.pdf(np.delete(x, five, 0) - x[i]).mean())
    assert len(x) < len(birds)
    assert np.allclose(found["shortfall"], np.median(logs) - logs)
    assert found["report"].index[0] == 0 and found["beyond"] == 1


def test_the_chance_line_holds_for_any_normal_cloud_but_not_for_a_long_tail(rng):
    says(16, "The invented tables need not have our units or correlations")
    says(16, "in clouds of other shapes it flags correct rows too")
    tables = rng.normal(size=(300, 60, 3))
    line = np.quantile([shortfalls(table).max() for table in tables[:200]], 0.95)
    mixing = [[100, 5, 0], [0, 1, 2], [0, 0, 0.1]]
    assert sum(shortfalls(table @ mixing).max() > line for table in tables[200:]) <= 12
    assert sum(shortfalls(np.exp(table)).max() > line for table in tables[200:]) >= 50


def test_a_wide_kernel_forgives_accidental_gaps(rng):
    says(16, "it keeps a small accidental gap from making a row look lonely")
    says(16, "the kernel is wide and the line may miss an error")
    line = np.quantile(
        [shortfalls(t).max() for t in rng.normal(size=(60, 200, 2))], 0.95
    )
    for _ in range(5):
        humps = rng.normal(size=(200, 2)) + rng.choice([-4, 4], (200, 1))
        assert shortfalls(humps).max() < shortfalls(humps, "likelihood").max()
        assert shortfalls(humps).max() < line


def test_a_wild_value_widens_the_kernel_and_hides_a_milder_error():
    says(16, "a wild value widens the kernel for everybody")
    geyser = helpers.load("old_faithful")
    geyser.loc[2, "waiting"] = 84
    before = shortfalls(geyser)[2]
    geyser.loc[1, "waiting"] = 790
    assert shortfalls(geyser)[2] < before / 5


def test_a_row_can_be_odd_only_within_its_group(rng):
    says(16, "A row can be odd for its group, and ordinary among all")
    one, other = rng.normal(size=(2, 100, 2))
    other += 8
    one[0] = 8
    assert shortfalls(one).idxmax() == 0
    assert shortfalls(np.vstack([one, other]))[0] < 0


def test_accidental_humps_differ_between_halves(rng):
    says(16, "Distrust any hump that the halves do not both show")
    says(16, "Small wiggles can agree by luck")
    places, repeated, seen = np.linspace(-2, 2, 201), 0, 0
    for halves in rng.normal(size=(30, 2, 136)):
        curves = [norm.pdf(places[:, None], half, 0.1).mean(axis=1) for half in halves]
        one, other = (places[find_peaks(curve)[0]] for curve in curves)
        repeated += (abs(one[:, None] - other).min(axis=1) < 0.1).sum()
        seen += len(one)
    assert 0 < repeated < seen / 2


def test_few_values_give_the_wrong_number_of_humps(rng):
    says(16, "often smooths real humps away, and cross-validation can invent some")

    def humps(values, rule):
        curve = helpers.log_density(values, np.linspace(-5, 5, 201), bandwidth=rule)
        return len(find_peaks(np.exp(curve), prominence=0.01)[0])

    one = rng.normal(size=(100, 25))
    two = one + rng.choice([-1.5, 1.5], one.shape)
    assert np.mean([humps(values, "scott") == 1 for values in two]) > 0.5
    assert np.mean([humps(values, "likelihood") > 1 for values in one]) > 0.1


def test_a_limit_lowers_the_curve(rng):
    says(16, "the curve is too low beside it")
    at_limit, middle = np.exp(helpers.log_density(rng.uniform(size=5000), [0, 0.5]))
    assert at_limit == pytest.approx(0.5, abs=0.1)  # the true density is 1
    assert middle == pytest.approx(1, abs=0.1)


def test_one_impossible_eruption_is_found():
    says(16, "would get the lowest density of all")
    geyser = np.vstack([helpers.load("old_faithful"), [1, 100]])
    assert helpers.log_density(geyser).argmin() == 272


def recipe_line(rng, shape, tables=60):
    guarded = function_of(16, "shortfalls")
    clean = [guarded(pd.DataFrame(t)).max() for t in rng.normal(size=(tables, *shape))]
    return np.quantile(clean, 0.95)


def test_the_recipe_unmasks_two_similar_errors_but_not_a_crowd(rng):
    says(16, "both can stay inside the line, even two waits of 999")
    says(16, "A larger group of similar errors can still hide")
    guarded, line = function_of(16, "shortfalls"), recipe_line(rng, (272, 2))
    for rows, wait in [([2, 11], 84), ([2, 4], 999)]:
        geyser = helpers.load("old_faithful")
        geyser.loc[rows, "waiting"] = wait
        assert shortfalls(geyser).max() < line < guarded(geyser)[rows].min()
    geyser.loc[geyser.index[:10], "waiting"] = 999
    assert guarded(geyser).max() < line


def test_no_eruption_is_an_outlier_in_its_own_hump(rng):
    says(16, "No eruption is flagged in either part")
    geyser = helpers.load("old_faithful")
    for _, hump in geyser.groupby(geyser["duration"] > 3):
        assert function_of(16, "shortfalls")(hump).max() < recipe_line(rng, hump.shape)


def test_sound_rows_pass_the_line_in_other_shapes_of_cloud(rng):
    says(16, "with long tails, a curved cloud, or one group more spread out")
    guarded, line = function_of(16, "shortfalls"), recipe_line(rng, (200, 2))
    tails = rng.standard_t(5, size=(30, 200, 2))
    curved, uneven = rng.normal(size=(2, 30, 200, 2))
    curved[..., 1] += curved[..., 0] ** 2
    uneven[:, :40] = 3 * uneven[:, :40] + 6
    for tables in (tails, curved, uneven):
        assert sum(guarded(pd.DataFrame(t)).max() > line for t in tables) >= 6


def test_few_rows_for_the_columns_hide_an_outlier(rng):
    says(16, "With fewer, an outlier is more easily missed")
    guarded, found = function_of(16, "shortfalls"), []
    for rows in (12, 60):
        line, tables = recipe_line(rng, (rows, 6)), rng.normal(size=(30, rows, 6))
        tables[:, 0, 0] = 7
        found.append(sum(guarded(pd.DataFrame(t))[0] > line for t in tables))
    assert found[0] < found[1] / 1.5


def test_a_fault_in_one_column_drowns_among_many(rng):
    says(16, "five or six standard deviations out is usually missed")
    says(16, "usually crossed it with 5 columns, and usually did not with 15")

    def found(columns):
        def shortfall(fault):
            table = rng.normal(size=(300, columns))
            table[0, 0] = fault or table[0, 0]
            scores = helpers.log_density(table)
            return scores.median() - scores

        line = np.quantile([shortfall(None).max() for _ in range(100)], 0.95)
        return np.mean([shortfall(5.5)[0] > line for _ in range(100)])

    assert found(5) > 0.7 and found(15) < 0.5


def test_logs_clear_a_tail_and_keep_an_error(rng):
    says(16, "Sound rows in the tail then mostly pass, while a wild error does not")
    shortfalls, cloud = function_of(16, "shortfalls"), [[0.5, 0.4], [0.4, 0.5]]

    def logs():
        return pd.DataFrame(rng.multivariate_normal([0, 0], cloud, 150))

    line = np.quantile([shortfalls(logs()).max() for _ in range(60)], 0.95)
    tails, errors = [], []
    for table in (logs() for _ in range(20)):
        tails.append([shortfalls(t).max() > line for t in (np.exp(table), table)])
        table.loc[0, 0] += np.log(20)
        errors.append(shortfalls(table)[0] > line)
    raw, logged = np.mean(tails, axis=0)
    assert raw > 0.8 and logged <= 0.2 and np.mean(errors) > 0.8
