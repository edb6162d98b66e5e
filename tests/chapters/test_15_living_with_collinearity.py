"""Try to break the general rules of chapter 15, and run its recipe on other data."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold, cross_val_predict

import helpers
from tests.chapters.page import run_recipe, saved, says
from tests.chapters.trials import correlated, ols


def ridge_guesses(x, y, new, alpha):
    z, new = (x - x.mean(0)) / x.std(0), (new - x.mean(0)) / x.std(0)
    slopes = np.linalg.solve(z.T @ z + alpha * np.eye(z.shape[1]), z.T @ y)
    return y.mean() + new @ slopes, slopes


def ridge_miss(found):
    return found["fair_miss"](found["tuned"], found["X"], found["y"])


def test_the_recipe_works_on_penguins_with_gaps_and_categories(tmp_path):
    birds = helpers.load("penguins")
    chosen = ["bill length", "flipper length", "species", "sex"]
    found = run_recipe(
        15,
        tmp_path,
        file=saved(birds, tmp_path / "birds.csv"),
        outcome="body mass",
        chosen=chosen,
        categories=["species", "sex"],
    )
    birds = birds.dropna(subset=chosen)
    x = pd.get_dummies(birds[chosen], drop_first=True).to_numpy(float)
    y = birds["body mass"].to_numpy()

    z = (x - x.mean(0)) / x.std(0)

    def miss(alpha):  # leave-one-out, from the leverages
        hat = z @ np.linalg.solve(z.T @ z + alpha * np.eye(z.shape[1]), z.T) + 1 / len(
            y
        )
        return np.mean(((y - hat @ y) / (1 - np.diag(hat))) ** 2)

    alpha = min(found["penalties"], key=miss)
    assert np.allclose(found["final"], ridge_guesses(x, y, x, alpha)[1])


def test_the_recipe_finds_nothing_in_more_noise_columns_than_rows(tmp_path, rng):
    says(15, "Ridge can take more predictors than rows", "this miss is not flattered")
    table = pd.DataFrame(rng.normal(size=(40, 61))).add_prefix("x")
    found = run_recipe(
        15,
        tmp_path,
        file=saved(table, tmp_path / "noise.csv"),
        outcome="x0",
        chosen=list(table.columns[1:]),
        categories=[],
    )
    assert ridge_miss(found) > 0.95 * np.std(found["y"])
    assert ridge_miss(found) > min(found["by_luck"])


def test_the_recipe_keeps_a_weak_but_real_effect(tmp_path, rng):
    says(15, "If ridge does not beat both the mean and the best shuffle")
    table = pd.DataFrame(rng.normal(size=(1000, 4)), columns=list("abcy"))
    table["y"] += 0.2 * table["a"]
    file = saved(table, tmp_path / "weak.csv")
    found = run_recipe(
        15, tmp_path, file=file, outcome="y", chosen=list("abc"), categories=[]
    )
    assert found["final"]["a"] == pytest.approx(0.2, abs=0.07)
    assert ridge_miss(found) < min(*found["by_luck"], np.std(table["y"]))


def test_the_penalty_is_an_imaginary_extra_row(rng):
    says(15, "So ridge is least squares with her included")
    x, y = helpers.standardise(rng.normal(size=(20, 2))).to_numpy().T
    slope = np.linalg.lstsq(np.append(x, 7**0.5)[:, None], np.append(y, 0))[0]
    assert slope == pytest.approx(Ridge(7).fit(x[:, None], y).coef_)


def test_a_penalty_steadies_the_slopes_and_adds_to_the_residuals(rng):
    says(15, "any penalty adds to them", "The variance falls and the bias grows")
    x = correlated(rng, 30, 4, 0.9)
    y = x.sum(axis=1)[:, None] + rng.normal(size=(30, 200))
    fits = [Ridge(alpha).fit(x, y) for alpha in (0.01, 0.1, 1, 10, 100)]
    assert (np.diff([fit.score(x, y) for fit in fits]) < 0).all()
    assert (np.diff([fit.coef_.var(axis=0).sum() for fit in fits]) < 0).all()


def test_repeated_rows_leak_through_random_folds(rng):
    says(15, "Random folds would leak")
    people = np.repeat(rng.normal(size=(20, 31)), 4, axis=0)
    x, y = people[:, 1:] + rng.normal(size=(80, 30)) / 10, people[:, 0]
    guesses = cross_val_predict(Ridge(), x, y, cv=KFold(shuffle=True, random_state=0))
    assert np.std(y - guesses) < np.std(y) / 2


def test_least_squares_predicts_alike_whatever_the_correlation(rng):
    says(15, "Collinearity does little harm to prediction")
    says(15, "when predictors are many for the number of rows")
    says(15, "With many predictors, use ridge")

    def miss(p, r, alpha=1e-9):
        errors = []
        for _ in range(40):
            x = correlated(rng, 240, p, r)
            y = x.mean(axis=1) + rng.normal(size=240)
            guess = Ridge(alpha=alpha).fit(x[:40], y[:40]).predict(x[40:])
            errors.append(np.std(guess - y[40:]))
        return np.mean(errors)

    assert miss(3, 0.99) == pytest.approx(miss(3, 0), rel=0.05)
    many = miss(30, 0.9)
    assert many == pytest.approx(miss(30, 0), rel=0.15)
    assert many > 1.6 * miss(30, 0.9, alpha=40)


def test_standardising_outside_the_folds_leaks_little():
    says(15, "It is slight for means and standard deviations")
    women = helpers.load("body_fat").to_numpy()
    x, y = women[:, :3], women[:, 3]

    def miss(is_leaky):
        errors = []
        for out in np.eye(20, dtype=bool):
            seen = x if is_leaky else x[~out]
            z = (x - seen.mean(axis=0)) / seen.std(axis=0)
            errors.append(Ridge(alpha=2).fit(z[~out], y[~out]).predict(z[out]) - y[out])
        return np.sqrt(np.mean(np.square(errors)))

    assert miss(is_leaky=True) == pytest.approx(miss(is_leaky=False), rel=0.02)


def test_ridge_shares_an_effect_ever_more_evenly():
    says(15, "the more evenly the larger the penalty")
    r = np.array([[1, 0.9], [0.9, 1]])
    coffee, smoking = np.transpose(
        [np.linalg.solve(r + a * np.eye(2), r[1]) for a in (0.01, 0.3, 3, 30)]
    )
    assert (np.diff(coffee / smoking) > 0).all()
    assert coffee[-1] < coffee[1]  # its slope itself does not keep growing


def test_a_slope_suffers_only_from_its_own_vif(rng):
    says(15, "Collinearity among the other predictors does no harm")
    drug, y = rng.normal(size=(2, 500))
    errors = [
        ols(y, np.column_stack([drug, correlated(rng, 500, 2, r)])).bse[1]
        for r in (0, 0.999)
    ]
    assert errors[0] == pytest.approx(errors[1], rel=0.02)


def test_cases_where_the_predictors_disagree_help_most(rng):
    says(15, "above all cases where the predictors disagree")
    x = correlated(rng, 50, 2, 0.98)
    alike, unlike = (
        np.linalg.inv(t.T @ t)[0, 0]
        for t in (np.vstack([x, x]), np.vstack([x, [[1, -1], [-1, 1]] * 2]))
    )
    assert unlike < alike
