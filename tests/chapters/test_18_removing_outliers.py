"""Try to break the general rules of chapter 18, and run its recipe on other data."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from sklearn.linear_model import Ridge
from sklearn.metrics import r2_score
from sklearn.model_selection import train_test_split
from sklearn.neighbors import NearestNeighbors

import helpers
from tests.chapters.page import run_recipe, saved, says
from tests.chapters.trials import correlated, ols


def cooks(y, x):
    return ols(y, x).get_influence().cooks_distance[0]


def recipe(table, y, folder):
    folder.mkdir(exist_ok=True)
    table.assign(y=y).to_csv(folder / "mine.csv", index=False)
    yours = {"row_names": None, "to_predict": "y", "leave_out": [], "take_logs": []}
    return run_recipe(18, folder, file=str(folder / "mine.csv"), threshold=1.5, **yours)


def test_the_recipe_predicts_the_sex_of_penguins_with_gaps(tmp_path):
    says(18, "Write two groups, such as patient and control, as 1 and 0")
    birds = helpers.load("penguins")
    birds["sex"] = birds["sex"].map({"male": 1, "female": 0})
    found = run_recipe(
        18,
        tmp_path,
        file=saved(birds.rename_axis("Ring"), tmp_path / "birds.csv"),
        row_names="Ring",
        to_predict="sex",
        leave_out=["species", "island"],
        take_logs=[],
        threshold=3,
    )
    birds, trial = found["data"], found["trial"]
    fifths = pd.qcut(birds["sex"].rank(method="first"), 5)
    train, test = train_test_split(
        birds, test_size=1 / 3, stratify=fifths, random_state=9
    )
    test = test[test.index.isin(trial.passed)]
    fit = ols(train["sex"], train.drop(columns="sex"))
    guesses = fit.predict(sm.add_constant(test.drop(columns="sex").to_numpy()))
    expected = r2_score(test["sex"], guesses)  # so few columns need little shrinking
    assert trial.scores.loc[10, "none"] == pytest.approx(expected, abs=0.01)


def test_the_screen_ignores_the_outcome_and_a_rare_column_does_no_harm(rng):
    says(18, "The screen never looks at an outcome")
    x = pd.DataFrame(correlated(rng, 80, 3, 0.3)).assign(rare=np.arange(80) == 5)
    x = x.astype(float).assign(sparse=[1, 2] + [0] * 78)
    first, second = (helpers.try_removal(x, y) for y in rng.normal(size=(2, 80)))
    assert first.passed.equals(second.passed)
    assert first.scores.notna().all(axis=None)


def test_a_small_group_is_not_taken_for_outliers(rng):
    says(18, "goes into the model, but not into the outlier score")
    x = pd.DataFrame(correlated(rng, 300, 4, 0.3))
    rare = pd.Series(np.arange(300) % 25 == 7, dtype=float)
    y = x.sum(axis=1) + 10 * rare + rng.normal(size=300)
    without, trial = (helpers.try_removal(t, y) for t in (x, x.assign(rare=rare)))
    assert trial.passed.equals(without.passed)
    assert list(trial.outliers) == list(x.index[helpers.outlier_scores(x)["z"] < -1.5])
    assert trial.scores["outliers"].mean() > without.scores["outliers"].mean() + 0.1
    with pytest.raises(ValueError, match="more than two values"):
        helpers.try_removal((x > 0).astype(int), y)


def test_removal_can_win_with_no_faults_if_the_relation_bends(rng):
    says(18, "That does not show that they are wrong")
    tables = [pd.DataFrame(correlated(rng, 300, 3, 0.5)) for _ in range(8)]
    bent = [np.exp(1.4 * x.mean(axis=1)) + rng.normal(0, 0.5, 300) for x in tables]
    wins = [helpers.try_removal(x, y).wins for x, y in zip(tables, bent, strict=True)]
    assert max(wins) >= 9


def test_the_recipe_finds_the_gain_when_faults_reach_the_test_part(tmp_path):
    says(18, "Your own faults will land in the test part too")
    table, y, parcels = helpers.simulate_parcels(rows=600)
    found = recipe(helpers.add_faults(table, parcels, 30, "gross")[0], y, tmp_path)
    assert found["trial"].wins >= 9 and found["trial"].gains["outliers"].mean() > 0.05


def test_gross_faults_in_a_short_table_do_not_slip_through_the_screen(tmp_path, rng):
    says(18, "where one wild prediction can swamp any gain")
    found = []
    for number in range(4):
        x = pd.DataFrame(correlated(rng, 150, 6, 0.3)).add_prefix("x")
        y = x.sum(axis=1) / 3.9 + rng.normal(size=150)
        x.iloc[:8] += rng.normal(4, 2, size=(8, 6))
        found.append(recipe(x, y, tmp_path / str(number)))
    assert min(one["trial"].gains["outliers"].mean() for one in found) > 0
    assert np.median([one["trial"].wins for one in found]) >= 9


def test_shuffling_test_outcomes_reveals_predictors_picked_before_the_split(rng):
    says(18, "If the slopes change, you have a leak")
    x, y = rng.normal(size=(90, 1000)), rng.normal(size=90)
    shuffled = np.append(y[:60], rng.permutation(y[60:]))

    def slopes(y, seen):
        best = np.argsort(abs((y[:seen] - y[:seen].mean()) @ x[:seen]))[-20:]
        return Ridge().fit(x[:60, best], y[:60]).coef_

    assert not np.allclose(slopes(y, 90), slopes(shuffled, 90))
    says(18, "That cannot catch 1 or 2")  # both come after a fair fit, such as this
    assert np.allclose(slopes(y, 60), slopes(shuffled, 60))


def test_which_new_occupation_has_the_largest_cooks_distance():
    says(18, "A huge income, with a prestige 20 points too low")
    jobs = helpers.load("prestige")
    x, y = jobs[["education", "income"]].to_numpy(), jobs["prestige"].to_numpy()
    rich, found = [x[:, 0].mean(), 30_000], []
    for row, miss in [(rich, 0), (x.mean(axis=0), 20), (rich, 20)]:
        outcome = ols(y, x).params @ [1, *row] - miss
        found.append(cooks(np.append(y, outcome), np.vstack([x, row]))[-1])
    assert found[0] < 1e-9 and found[2] > 10 * found[1]


def test_a_sound_table_seldom_wins_nine_splits(tmp_path):
    says(18, "which a sound table with a straight relation seldom gives")
    counts = []
    for seed in range(8):
        table, y, _ = helpers.simulate_parcels(100, columns=1 + seed, seed=seed)
        counts.append(recipe(table, y, tmp_path / str(seed))["trial"].wins)
    assert max(counts) < 9


@pytest.mark.parametrize(("n", "p"), [(50, 1), (100, 2), (400, 8)])
def test_a_sound_table_has_rows_above_four_over_n(rng, n, p):
    says(18, "even a table with no faults has about one row in twenty above it")
    found = [cooks(rng.normal(size=n), correlated(rng, n, p, 0.4)) for _ in range(50)]
    assert 0.04 < np.mean(np.array(found) > 4 / n) < 0.07


def test_rows_with_one_fault_hide_from_cooks_distance(rng):
    says(18, "Several rows with the same fault hide each other")
    x = rng.normal(size=100)
    y = x + rng.normal(size=100)
    largest = []
    for count in (1, 10):
        x[:count], y[:count] = 10, 0
        largest.append(cooks(y, x)[:count].max())
    assert largest[0] > 1 and largest[1] < 4 / 100
    assert ols(y, x).params[1] < 0.3


def test_a_mistyped_income_keeps_its_weight():
    says(18, "Its residual is then small, and it keeps its weight")
    jobs = helpers.load("prestige")
    x = sm.add_constant(jobs[["education", "income"]])
    sound = sm.RLM(jobs["prestige"], x).fit().params["income"]
    for row in jobs.index[::10]:
        mistyped = x.copy()
        mistyped.loc[row, "income"] *= 100
        fit = sm.RLM(jobs["prestige"], mistyped).fit()
        assert fit.params["income"] < sound / 4 and fit.weights[row] > 0.9


def test_deleting_large_residuals_raises_the_fit_of_a_sound_table(rng):
    says(18, "it would rise in a sound table too")
    for _ in range(30):
        x = rng.normal(size=(100, 2))
        y = x.sum(axis=1) + rng.normal(size=100)
        kept = np.argsort(abs(ols(y, x).resid))[:-10]
        assert ols(y[kept], x[kept]).rsquared > ols(y, x).rsquared


def test_a_perfect_detector_gains_little_on_subtle_faults():
    says(18, "Subtle faults do little harm")
    gains = []
    for seed in range(6):
        table, y, parcels = helpers.simulate_parcels(seed=seed)
        x, fault = helpers.add_faults(table[:400], parcels, 40, "subtle", seed=seed)
        sound, everything = (
            Ridge(400).fit(x[rows], y[:400][rows]).score(table[400:], y[400:])
            for rows in (fault == "", pd.Series(True, x.index))
        )
        gains.append(sound - everything)
    assert abs(np.mean(gains)) < 0.01


def test_gross_faults_flatten_slopes_and_are_nobodys_neighbours():
    says(18, "they had flattened the slopes")
    says(18, "An outlier is nobody's neighbour")
    table, y, parcels = helpers.simulate_parcels(seed=1)
    x, fault = helpers.add_faults(table[:400], parcels, 20, "gross")
    spreads = [
        Ridge(alpha=400).fit(t, y[:400]).predict(table[400:]).std()
        for t in (x, table[:400])
    ]
    assert spreads[0] < 0.9 * spreads[1]
    _, near = NearestNeighbors(n_neighbors=30).fit(x).kneighbors(table[400:])
    assert (fault.to_numpy()[near] == "").all()


def test_pairing_cancels_luck_and_half_the_outcome_is_noise():
    says(18, "Comparing within a split cancels much of the luck of the split")
    says(18, "no model can expect an R^2 above one half")
    table, y, parcels = helpers.simulate_parcels(columns=6, seed=1)
    settings = {"thresholds": 1.5, "strategies": "parcels", "models": "ridge"}
    results = helpers.outlier_study(
        table, y, parcels, seeds=range(8), outliers=10, **settings
    ).results.query("removal == 'outliers'")
    assert results["gain"].std() < results["score"].std()
    table, y, _ = helpers.simulate_parcels(rows=5000)
    assert 0.45 < ols(y, table).rsquared_adj < 0.52


def test_a_person_in_both_parts_leaks_unseen(rng):
    says(18, "such as one person with a row in each part")
    people, y = rng.normal(size=(60, 200)), rng.normal(size=60)
    first, second = people + 0.3 * rng.normal(size=(2, 60, 200))
    assert Ridge().fit(first, y).score(second, y) > 0.7  # from pure noise
