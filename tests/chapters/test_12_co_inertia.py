"""Try to break the general rules of chapter 12, and run its recipe on other data."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from sklearn.cross_decomposition import PLSSVD

import helpers
from tests.chapters.page import run_recipe, saved, says
from tests.chapters.trials import correlated


def whitened(table):
    return helpers.standardise(helpers.pca(table).rows.coordinates).to_numpy()


def in_new_rows(x, y):
    return helpers.coinertia(x, y).in_new_rows(1)["new rows"].iloc[0]


def test_the_recipe_works_on_one_file_with_notes_and_no_row_names(tmp_path):
    marks = helpers.load("marks")
    marks.assign(notes="seen").to_csv(tmp_path / "marks.csv", index=False)
    found = run_recipe(
        12,
        tmp_path,
        first_file=tmp_path / "marks.csv",
        second_file=tmp_path / "marks.csv",
        row_names=None,
        first_columns=["mechanics", "vectors"],
        second_columns=["algebra", "analysis", "statistics"],
    )
    cross = marks.corr().iloc[:2, 2:]
    assert np.allclose(found["model"].eigenvalues, np.linalg.svd(cross).S ** 2)


def test_the_recipe_matches_two_files_by_their_row_names(tmp_path):
    cover, soil = helpers.load("lichen_cover"), helpers.load("lichen_soil")
    found = run_recipe(
        12,
        tmp_path,
        first_file=saved(soil[::-1], tmp_path / "soil.xlsx"),
        second_file=saved(cover, tmp_path / "cover.csv"),
        row_names="site",
        first_columns=[],
        second_columns=[],
    )
    scores = PLSSVD(1).fit_transform(soil, cover)
    r = np.corrcoef(*scores, rowvar=False)[0, 1]
    assert found["model"].correlations.iloc[0] == pytest.approx(r)


def test_most_luck_does_not_carry_over_to_new_rows(rng):
    says(12, "Most luck does not carry over to new rows")
    says(12, "With many columns, noise gives a high RV and highly correlated scores")
    pairs = rng.normal(size=(8, 2, 30, 40))
    fits = [helpers.coinertia(*pair) for pair in pairs]
    assert min(min(fit.rv + 0.3, fit.correlations.iloc[0]) for fit in fits) > 0.75
    assert abs(np.mean([in_new_rows(*pair) for pair in pairs])) < 0.2


def test_one_column_each_gives_r_squared(rng):
    says(12, "With one column on each side, RV is just r^2")
    x, y = correlated(rng, 30, 2, 0.5).T
    assert helpers.coinertia(x, y).rv == pytest.approx(np.corrcoef(x, y)[0, 1] ** 2)


def test_an_arrow_is_a_loading_times_a_singular_value():
    says(12, "its loadings on the two axes, each multiplied by that axis's singular")
    river, fish = helpers.load("doubs_river"), helpers.load("doubs_fish")
    cross = helpers.standardise(river).T @ helpers.standardise(fish) / 30
    u, sizes, _ = np.linalg.svd(cross)
    arrows = helpers.coinertia(river, fish).x.coordinates
    assert np.allclose(abs(arrows), abs(u * sizes))


def test_a_perfect_match_is_forced_when_columns_equal_rows(rng):
    says(
        12,
        "as many columns in all as there are sites, one axis is bound to be perfect",
    )
    for q in (7, 8):
        x, y = (whitened(rng.normal(size=(12, p))) for p in (4, q))
        assert np.isclose(np.linalg.norm(x.T @ y / 12, 2), 1, atol=1e-9, rtol=0) == (
            q == 8
        )


def test_chance_rv_grows_with_new_columns_and_not_with_copies(rng):
    says(12, "With fewer sites, or with more columns that do not repeat each other")

    def chance(n, p, copies=1):
        pairs = np.tile(rng.normal(size=(20, 2, n, p)), copies)
        return np.mean([helpers.coinertia(*pair).rv for pair in pairs])

    usual = chance(30, 5)
    assert min(chance(10, 5), chance(30, 20)) > 2 * usual
    assert chance(30, 5, copies=4) == pytest.approx(usual, abs=0.04)


def test_repeated_columns_leave_less_room_for_luck(rng):
    says(12, "they give luck far fewer tries")

    def luck(r):
        pairs = [[correlated(rng, 30, p, r) for p in (11, 27)] for _ in range(20)]
        return np.median([helpers.coinertia(*xy).correlations.iloc[0] for xy in pairs])

    assert luck(0.6) < 0.6 < 0.75 < luck(0)


def test_the_rv_test_survives_wide_tables_but_not_neighbours(rng):
    says(12, "Run the test before you read the maps")
    says(12, "Neighbours on a river resemble each other, so the p-value is too small")

    def rejected(pairs):
        tests = [helpers.coinertia(*pair).test(permutations=99) for pair in pairs]
        return np.mean([test.p_value <= 0.05 for test in tests])

    assert rejected(rng.normal(size=(100, 2, 15, 40))) < 0.11
    assert rejected(rng.normal(size=(20, 2, 30, 5)).cumsum(axis=2)) > 0.5


def test_arrows_that_point_the_same_way_are_correlated():
    says(12, "point nearly the same way are positively correlated")
    river, fish = helpers.load("doubs_river"), helpers.load("doubs_fish")
    result = helpers.coinertia(river, fish)
    x, y = (s.coordinates.to_numpy()[:, :2] @ [1, 1j] for s in (result.x, result.y))
    is_near = abs(np.angle(x[:, None] / y, deg=True)) < 45
    cross = helpers.standardise(river).T @ helpers.standardise(fish)
    assert cross.to_numpy()[is_near].min() > 0


def test_noise_has_nine_perfect_canonical_correlations(rng):
    says(12, "They would be just as perfect for random numbers")
    x, y = (whitened(rng.normal(size=(30, p))) for p in (11, 27))
    assert np.isclose(np.linalg.svd(x.T @ y / 30, compute_uv=False), 1).sum() == 9


def test_rda_is_coinertia_with_whitened_predictors(rng):
    says(12, "differ only in which tables they whiten")
    x, y = correlated(rng, 40, 3, 0.7), correlated(rng, 40, 6, 0.3)
    y -= y.mean(axis=0)
    fitted = sm.add_constant(x) @ np.linalg.lstsq(sm.add_constant(x), y)[0]
    assert np.allclose(
        helpers.pca(fitted, scale=False).eigenvalues[:3],
        np.linalg.svd(whitened(x).T @ y / 40, compute_uv=False) ** 2,
    )


def recipe_on_one_file(table, folder, first_columns, second_columns):
    file = saved(table.rename_axis("row"), folder / "table.csv")
    return run_recipe(
        12,
        folder,
        first_file=file,
        second_file=file,
        row_names="row",
        first_columns=first_columns,
        second_columns=second_columns,
    )


@pytest.mark.parametrize("second", [[], ["b", "c", "d"]])
def test_the_recipe_keeps_a_column_out_of_the_second_set(tmp_path, rng, second):
    noise = pd.DataFrame(rng.normal(size=(30, 4)), columns=list("abcd"))
    model = recipe_on_one_file(noise, tmp_path, ["a", "b"], second)["model"]
    assert np.allclose(
        model.eigenvalues, np.linalg.svd(noise.corr().iloc[:2, 2:]).S ** 2
    )


def test_the_recipe_names_a_mistyped_column(tmp_path, rng):
    noise = pd.DataFrame(rng.normal(size=(30, 4)), columns=["a1", "a2", "b1", "b2"])
    with pytest.raises(KeyError, match="B1"):
        recipe_on_one_file(noise, tmp_path, ["a1", "a2"], ["B1", "b2"])


def test_the_recipe_takes_words(tmp_path):
    plants, meadows = helpers.load("dune_plants"), helpers.load("dune_meadows")
    found = recipe_on_one_file(meadows.join(plants), tmp_path, list(meadows), [])
    assert found["model"].in_new_rows()["new rows"].iloc[0] > 0.6


@pytest.mark.parametrize("scale", [(True, True), (True, False)])
def test_the_check_in_new_rows_agrees_with_scikit_learn_on_the_same_splits(scale):
    soil, cover = helpers.load("lichen_soil"), helpers.load("lichen_cover")
    model = helpers.coinertia(soil, cover[::-1], scale=scale)
    x = (soil / soil.std()).to_numpy()
    y = (cover / cover.std() if scale[1] else cover).to_numpy()
    draws, found = np.random.default_rng(0), []
    for _ in range(50):
        new, used = np.split(draws.permutation(24), [8])
        a, b = PLSSVD(2, scale=False).fit(x[used], y[used]).transform(x[new], y[new])
        found.append(pd.DataFrame(a).corrwith(pd.DataFrame(b)))
    check = model.in_new_rows(2)
    assert np.allclose(check["new rows"], np.median(found, axis=0))
    assert np.allclose(check["to beat"], 2.5 / 24**0.5)


def test_the_check_in_new_rows_heeds_weights_and_refuses_few_rows(rng):
    x = rng.normal(size=(200, 3))
    y = np.r_[x[:100], -x[100:]] + rng.normal(0, 0.1, (200, 3))
    weights = np.repeat([1, 0], 100)
    model = helpers.coinertia(helpers.pca(x, weights=weights), y)
    assert model.in_new_rows(9)["new rows"].min() > 0.95
    assert np.allclose(model.in_new_rows()["to beat"], 0.25)
    with pytest.raises(ValueError, match="at least 9"):
        in_new_rows(x[:8], y[:8])


def test_neighbours_and_few_rows_flatter_the_check_in_new_rows(rng):
    says(12, "Neighbours flatter this check too")
    walks = rng.normal(size=(3, 2, 30, 11)).cumsum(axis=2)
    assert np.median([in_new_rows(*pair) for pair in walks]) > 0.7
    noise = rng.normal(size=(20, 2, 15, 4))
    assert any(in_new_rows(*pair) > 0.35 for pair in noise)


@pytest.mark.parametrize(("n", "columns"), [(15, 3), (100, 12)])
def test_luck_seldom_passes_the_mark_for_new_rows(rng, n, columns):
    says(12, "luck passed that mark less than one time in 20")
    noise = rng.normal(size=(60, 2, n, columns)) + rng.normal(size=(60, 2, n, 1))
    found = np.array([in_new_rows(*pair) for pair in noise])
    assert (found > 2.5 / n**0.5).sum() <= 6


def test_each_further_column_forces_one_more_perfect_match(rng):
    says(12, "each further column forces one more")
    for q in (8, 9, 10):
        x, y = (whitened(rng.normal(size=(12, p))) for p in (4, q))
        assert (np.linalg.svd(x.T @ y / 12).S > 1 - 1e-9).sum() == q - 7
