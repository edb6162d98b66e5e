"""Hold chapter 22 against R, try to break its rules, and run its recipe."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.discriminant_analysis import (
    LinearDiscriminantAnalysis,
    QuadraticDiscriminantAnalysis,
)
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score
from statsmodels.multivariate.manova import MANOVA

import helpers
from helpers import load
from tests.chapters.page import function_of, read, run_recipe, saved, says
from tests.chapters.trials import correlated, passes
from tests.references import assert_close, flips, reference

R = reference("groups")
FOLDS = StratifiedKFold(5, shuffle=True, random_state=0)


@pytest.fixture(scope="module")
def page():
    """The variables that the chapter's own cells make, up to the recipe."""
    names = {}
    for cell in read(22).cells:
        tags = cell.metadata.get("tags", [])
        if "recipe" in tags:
            break
        if cell.cell_type == "code" and not tags and "mystnb" not in cell.metadata:
            exec(cell.source.replace("plots.use_style()", ""), names)
    return names


def manova(table, groups, prepare=helpers.standardise):
    z = np.asarray(prepare(table))  # noqa: F841 (the formula reads it)
    test = MANOVA.from_formula("z ~ g", pd.DataFrame({"g": np.asarray(groups)}))
    return test.mv_test()["g"]["stat"].astype(float)


def rate(tables, groups):
    p = [manova(table, groups).loc["Pillai's trace", "Pr > F"] for table in tables]
    return np.mean(np.array(p) < 0.05)


def test_the_three_steps_give_the_discriminants_of_mass(page):
    assert_close(page["turn"].eigenvalues, R["bills"]["ratios"])
    assert_close(page["ratios"], R["penguins"]["ratios"])
    by_hand = page["whitened"].dot(page["turn"].loadings)
    # MASS divides the shared covariance by n - 3, and the book by n.
    for ours, name in [
        (np.linalg.lstsq(page["bills"], by_hand)[0], "bills"),
        (page["bill_lda"].scalings_, "bills"),
        (page["lda"].scalings_, "penguins"),
    ]:
        theirs = np.array(R[name]["scaling"]) * np.sqrt(342 / 339)
        assert_close(ours * flips(ours, theirs), theirs)


def test_the_probabilities_are_those_of_mass(page):
    assert_close(page["steps"]["probability"].sort_index(), R["new_bird"])
    first = page["lda"].predict_proba(page["X"].head(20))
    assert_close(first, R["penguins"]["posterior"])


def test_the_manova_is_that_of_r(page):
    ours = page["manova"](page["X"], page["species"]).astype(float)
    theirs = R["penguins"]["tests"]["Pillai"]
    np.testing.assert_allclose(ours.iloc[[0, 3, 1, 2, 4]], theirs)


def test_hotellings_test_by_hand_is_the_manova_of_two_groups(page):
    says(22, "With two groups, this is Hotelling's test")
    says(22, "Work out the ordinary t on those scores, and square it")
    four = manova(page["trial"], page["treatment"])
    np.testing.assert_allclose(four["Pr > F"], page["p_value"], rtol=1e-6)
    assert_close(page["t"] ** 2, 38 * four.loc["Hotelling-Lawley trace", "Value"])
    assert helpers.check("hotelling-by-hand", 66 * R["chinstraps"]["ratios"])


def test_the_recipe_works_on_two_coded_schools_and_awkward_names(tmp_path):
    pupils = load("holzinger").drop(columns=["grade", "age"])
    pupils["school"] = pupils["school"].map({"Grant-White": 1, "Pasteur": 2})
    pupils = pupils.rename(columns=lambda name: f"{name} (raw) + 1")
    pupils.iloc[:, 1] *= 1e-6
    pupils["words (raw) + 1"] *= 1e6
    pupils.loc[999] = [1] + [np.nan] * 9
    found = run_recipe(
        22,
        tmp_path,
        file=saved(pupils, tmp_path / "pupils.xlsx"),
        model=LinearDiscriminantAnalysis(),
        row_names="pupil",
        group_column=pupils.columns[0],
        columns=list(pupils.columns[1:]),
    )
    ours = found["manova"](found["X"], found["groups"]).astype(float)
    np.testing.assert_allclose(
        ours.iloc[[0, 3, 1, 2, 4]], R["schools"]["tests"]["Pillai"]
    )
    ratio = function_of(22, "ratio")(found["scores"].iloc[:, 0], found["groups"])
    assert_close(ratio, R["schools"]["ratios"])


def test_the_recipe_takes_three_codes_for_three_groups(tmp_path):
    birds = load("penguins")
    birds["species"] = pd.factorize(birds["species"])[0]
    found = run_recipe(
        22,
        tmp_path,
        file=saved(birds, tmp_path / "birds.csv"),
        model=LinearDiscriminantAnalysis(),
        row_names=None,
        group_column="species",
        columns=["bill length", "bill depth"],
    )
    ours = found["manova"](found["X"], found["groups"])["F Value"]
    assert found["groups"][found["drawn"].index].value_counts().tolist() == [68] * 3
    assert_close(ours, R["bills"]["tests"]["Pillai"][1])


def test_raw_columns_can_upset_statsmodels(page):
    says(22, "columns of vastly different sizes can upset")
    says(22, "That does not change the test")
    table, species = page["X"] * [1e-5, 1, 1, 1e6], page["species"]
    raw = manova(table, species, prepare=pd.DataFrame)
    right = R["penguins"]["tests"]["Pillai"][1]
    assert abs(raw.loc["Pillai's trace", "F Value"] - right) > 100
    assert_close(manova(table, species).loc["Pillai's trace", "F Value"], right)


def test_the_test_holds_its_level_and_finds_a_shift(rng):
    says(22, "ten rows or more in each group, and in all at least five times")
    groups = np.repeat(list("abc"), 10)
    tables = [correlated(rng, 30, 6, 0.5) for _ in range(200)]
    shift = np.outer(groups == "a", [1.5, -1.5, 0, 0, 0, 0])
    assert 0.015 <= rate(tables, groups) <= 0.085
    assert rate([table + shift for table in tables[:20]], groups) > 0.9


@pytest.mark.parametrize(("spread", "correlation"), [(1.4, 0), (1, 0.8)])
def test_a_small_varied_group_fools_manova_until_numbers_are_even(
    rng, spread, correlation
):
    """In the second case every column has the same spread in both groups."""
    says(22, "MANOVA's p-value is too small", "where unequal shapes do little harm")
    groups = np.repeat(["small", "large"], [12, 60])
    tables = [
        np.vstack(
            [spread * rng.normal(size=(12, 4)), correlated(rng, 60, 4, correlation)]
        )
        for _ in range(100)
    ]
    assert rate(tables, groups) > 0.12
    assert rate([table[:24] for table in tables], groups[:24]) <= 0.1


def test_the_recipe_refuses_percentages_that_add_up(tmp_path, rng):
    says(22, "a set of percentages that add up to 100")
    parts = pd.DataFrame(
        100 * rng.dirichlet([4] * 3, 45), columns=["sand", "silt", "clay"]
    )
    with pytest.raises(ValueError, match="'clay' can be computed exactly"):
        run_recipe(
            22,
            tmp_path,
            file=saved(parts.assign(field=list("abc") * 15), tmp_path / "soil.xlsx"),
            model=LinearDiscriminantAnalysis(),
            row_names=None,
            group_column="field",
            columns=list(parts),
        )


def test_the_other_classifiers_work_in_tiny_units_once_standardised(page):
    says(22, "standardises the columns before each use")
    z = helpers.standardise(page["X"] / 1000)
    for method in [QuadraticDiscriminantAnalysis(), LogisticRegression()]:
        assert cross_val_score(method, z, page["species"], cv=FOLDS).mean() > 0.97


def test_a_second_predictor_is_held_fixed_unless_it_interacts():
    says(22, "tested with the other held fixed", "only for the first category")
    birds = load("penguins").dropna()
    z = helpers.standardise(birds.select_dtypes("number"))
    data = birds.rename(columns={"species": "group"})

    def f_of_sex(formula, Z=z):
        tests = MANOVA.from_formula(formula, data).mv_test()
        return tests["sex"]["stat"].loc["Pillai's trace", "F Value"]

    # R: summary(manova(Y ~ species + sex))
    assert f_of_sex("Z ~ group + sex") == pytest.approx(144.91, abs=0.005)
    cells = z.groupby([birds["species"], birds["sex"]])
    left_over = (z - cells.transform("mean")).to_numpy()
    step = cells.mean().loc["Adelie"].diff().iloc[1].to_numpy()
    ratio = step @ np.linalg.solve(left_over.T @ left_over, step) * 73 / 2
    assert f_of_sex("Z ~ group * sex") == pytest.approx(ratio * (333 - 6 - 3) / 4)


def test_genes_chosen_on_all_rows_fool_cross_validation(rng):
    says(22, "The best 10 of 2,000 look good even in noise")
    genes, groups = rng.normal(size=(40, 2000)), np.repeat(["a", "b"], 20)
    best = genes[:, stats.ttest_ind(genes[:20], genes[20:]).pvalue.argsort()[:10]]
    lda = LinearDiscriminantAnalysis()
    assert cross_val_score(lda, best, groups, cv=FOLDS).mean() > 0.8
    assert rate([best], groups) == 1


def test_the_cures_for_few_rows_work(rng):
    says(
        22,
        "steadies the shared shape",
        "replace MANOVA by the shuffling test",
    )
    groups = pd.Series(np.repeat(["a", "b"], 15), name="group")
    tables = rng.normal(size=(6, 30, 22)) + 0.8 * (groups == "a").to_numpy()[:, None]
    plain, shrunk = (
        np.mean([cross_val_score(lda, x, groups, cv=FOLDS) for x in tables])
        for lda in [
            LinearDiscriminantAnalysis(),
            LinearDiscriminantAnalysis(solver="eigen", shrinkage="auto"),
        ]
    )
    assert shrunk > plain + 0.1
    assert all(passes(helpers.rda(x, groups, scale=True)) for x in tables)


def test_distances_on_the_map_give_the_overlap_and_priors_help(rng):
    says(22, "16% of the rows lie nearer the wrong one", "in alphabetical order")
    groups = np.repeat(["ill", "healthy"], 5000)
    table = rng.normal(size=(10000, 3)) + np.outer(groups == "ill", [2, 0, 0])
    table = table @ rng.normal(size=(3, 3))
    lda = LinearDiscriminantAnalysis().fit(table, groups)
    assert np.ptp(lda.transform(lda.means_)) == pytest.approx(2, abs=0.08)
    assert lda.score(table, groups) == pytest.approx(0.84, abs=0.015)
    told = LinearDiscriminantAnalysis(priors=[0.9, 0.1]).fit(table, groups)
    town = table[4445:], groups[4445:]  # one in ten is ill
    assert told.score(*town) > lda.score(*town) + 0.05


@pytest.mark.parametrize(("columns", "axes"), [(10, 3), (2, 2)])
def test_there_is_one_discriminant_fewer_than_groups(rng, columns, axes):
    says(22, "one fewer than the groups, unless the columns are fewer still")
    table, groups = rng.normal(size=(80, columns)), np.repeat(list("abcd"), 20)
    assert LinearDiscriminantAnalysis().fit_transform(table, groups).shape[1] == axes
