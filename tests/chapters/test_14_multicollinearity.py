"""Try to break the general rules of chapter 14, and run its recipe on other data."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import helpers
from tests.chapters.page import read, run_recipe, saved, says
from tests.chapters.trials import correlated, ols
from tests.harness import pages


def vif(*columns):
    return helpers.vif(pd.DataFrame(np.column_stack(columns))).to_numpy()


def test_the_recipe_works_on_penguins_with_gaps_and_categories(tmp_path):
    birds, chosen = helpers.load("penguins"), ["bill length", "species", "sex"]
    found = run_recipe(
        14,
        tmp_path,
        file=saved(birds, tmp_path / "birds.csv"),
        outcome="body mass",
        chosen=chosen,
    )
    birds = birds.dropna(subset=chosen)
    x = pd.get_dummies(birds[chosen], drop_first=True, dtype=float)
    assert np.allclose(found["model"].params, ols(birds["body mass"], x).params)

    # Fox and Monette's formula, from determinants of correlations.
    def det(columns):
        return np.linalg.det(columns.corr())

    for name in chosen:
        own = x.filter(like=name)
        generalised = det(own) * det(x.drop(columns=own.columns)) / det(x)
        assert found["vifs"][name] == pytest.approx(generalised ** (1 / own.shape[1]))


def test_the_recipe_refuses_numbers_that_were_typed_with_units(tmp_path):
    women = helpers.load("body_fat")
    women["thigh"] = women["thigh"].astype(str) + " cm"
    file = saved(women, tmp_path / "women.csv")
    with pytest.raises(ValueError, match="thigh"):
        run_recipe(
            14, tmp_path, file=file, outcome="body fat", chosen=["triceps", "thigh"]
        )


def test_chance_raises_vifs_only_when_rows_are_few(rng):
    says(14, "Chance matters when there are nearly as many predictors as rows")
    says(14, "it would fall if you had more rows")
    few, many = (vif(rng.normal(size=(n, 17))) for n in (20, 200))
    assert few.max() > 5 and many.max() < 1.3


def test_a_dropped_partner_hands_over_its_effect(rng):
    says(14, "Dropping the partner hands its effect to the one that stays")
    x = correlated(rng, 2000, 2, 0.98)
    y = x.sum(axis=1) + rng.normal(size=2000)
    assert ols(y, x[:, 0]).params[1] == pytest.approx(2, abs=0.1)


def test_collinear_slopes_are_unbiased_and_their_sum_is_steady(rng):
    says(14, "Collinear predictors make slopes uncertain, not biased")
    says(14, "so their sum is about right")
    x = correlated(rng, 30, 2, 0.98)
    slopes = np.linalg.lstsq(x, x.sum(axis=1)[:, None] + rng.normal(size=(30, 4000)))[0]
    assert slopes.mean(axis=1) == pytest.approx([1, 1], abs=0.05)
    assert slopes.sum(axis=0).std() < slopes[0].std() / 3


def test_a_vif_is_never_below_one(rng):
    says(14, "it is never below 1")
    assert min(vif(rng.normal(size=(8, 3))).min() for _ in range(30)) >= 1


def test_more_rows_make_up_for_a_vif(rng):
    says(14, "times as many women")
    errors = [
        ols(rng.normal(size=n), correlated(rng, n, 2, r)).bse[1]
        for n, r in [(1000, 0), (10_000, 0.9**0.5)]  # a VIF of 10
    ]
    assert errors[0] == pytest.approx(errors[1], rel=0.1)


def test_the_generalised_vif_and_its_root(rng):
    says(14, "separate VIFs depend on which category was left out")
    says(14, "it is on the usual scale", "does not depend on that choice")
    kind = rng.choice(list("abc"), 300, p=[0.05, 0.45, 0.5])
    x = (kind == "b") + rng.normal(size=300) / 2
    codings = [np.column_stack([kind == k for k in pair]) for pair in ("ab", "bc")]
    assert vif(x, codings[1])[1:].max() > 2 * vif(x, codings[0])[1:].max()
    # The root is the geometric mean of the inflation along two directions.
    design = np.column_stack([codings[0], x])
    inflation = np.linalg.inv(np.cov(design.T))[:2, :2] @ np.cov(codings[0].T)
    assert helpers.vif(pd.DataFrame({"kind": kind, "x": x}))["kind"] == pytest.approx(
        np.linalg.eigvals(inflation).prod()
    )


def test_two_tangles_give_two_rows_and_one_can_hide_the_other(rng):
    says(14, "A predictor in two tangles may show in only one")
    a, b, *noise = rng.normal(size=(4, 300))
    table = pd.DataFrame(
        {"a": a, "copy": a + noise[0] / 100, "b": b, "sum": a + b + noise[1] / 10}
    )
    large = helpers.condition_indices(table).query("`condition index` > 5")
    assert len(large) == 2
    looser = large.iloc[0]
    assert looser["sum"] > 0.5 > looser["a"] + looser["copy"]


def test_what_centring_cures(rng):
    says(14, "own square or products", "will remain if a predictor has a long tail")
    says(14, "predictors that repeat each other stay collinear")
    x, z = correlated(rng, 500, 2, 0.95).T
    assert vif(x, x**2).max() < 1.2 < 20 < vif(x + 10, (x + 10) ** 2).max()
    assert vif(x, z, x * z)[2] < 1.2 < 20 < vif(x + 10, z + 10, (x + 10) * (z + 10))[2]
    assert vif(x, z, x**2, z**2).min() > 5
    skewed = np.exp(x)
    assert vif(skewed, (skewed - skewed.mean()) ** 2).max() > 2


def test_centring_keeps_the_model_only_with_the_lower_terms():
    says(14, "beside their square or product, centring changes what their slopes mean")
    trees = helpers.load("cherry_trees")
    raw = trees[["girth", "height"]]
    both = [t.assign(product=t.prod(axis=1)) for t in (raw, raw - raw.mean())]
    whole = [ols(trees["volume"], t).rsquared for t in both]
    alone = [ols(trees["volume"], t["product"]).rsquared for t in both]
    assert whole[0] == pytest.approx(whole[1])
    assert alone[0] > alone[1] + 0.5


def test_a_tangle_needs_a_large_index_and_two_large_shares(rng):
    says(14, "about 4 or more", "over half of the variance of two or more slopes")
    says(14, "A large index alone is not enough")

    def members(x):
        table = helpers.condition_indices(pd.DataFrame(x))
        is_large = table.pop("condition index") >= 4
        return (table[is_large] > 0.5).sum(axis=1)

    mild = members(correlated(rng, 500, 30, 0.5))
    assert len(mild) > 20 and mild.max() < 2
    assert members(correlated(rng, 2000, 2, 0.91)).tolist() == [2]


def test_the_recipe_shows_the_digits_of_a_tiny_slope(tmp_path):
    jobs, chosen = helpers.load("prestige"), ["education", "income"]
    file = saved(jobs, tmp_path / "jobs.csv")
    found = run_recipe(14, tmp_path, file=file, outcome="prestige", chosen=chosen)
    last_line = pages.recipe(read(14))[-2].source.splitlines()[-1]
    shown = eval(last_line, found).loc["income", ["low", "high"]].astype(float)
    interval = np.asarray(ols(jobs["prestige"], jobs[chosen]).conf_int())[2]
    assert np.allclose(shown, interval, rtol=0.005)


def test_vifs_are_a_rough_guide_for_a_yes_or_no_outcome(rng):
    says(14, "compute them as before, as a rough guide")
    errors = []
    for r in (0, 0.9**0.5):  # VIFs of 1 and 10
        x = correlated(rng, 2000, 2, r)
        yes = x[:, 0] + rng.logistic(size=2000) > 0
        errors.append(sm.Logit(yes, sm.add_constant(x)).fit(disp=False).bse[1])
    assert errors[1] / errors[0] == pytest.approx(10**0.5, rel=0.25)
