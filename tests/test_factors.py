from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from factor_analyzer import Rotator

import helpers
from helpers.factors import chance, extraction, rotation
from helpers.factors.choosing import compare, suggestions
from helpers.factors.correlations import Sample
from tests.references import assert_close, reference

ROTATIONS = ["oblimin", "promax", "varimax", None]
TESTS = helpers.load("holzinger").loc[:, "visual":]
ITEMS = helpers.load("big_five").loc[:, "A1":"O5"]
CASES = {
    "holzinger": (TESTS, 3),
    "big_five": (ITEMS.dropna(), 5),
    "marks": (helpers.load("marks"), 2),
}


def with_correlations(r, n=200):
    """A table whose correlations are exactly r."""
    noise = np.random.default_rng(0).normal(size=(n, len(r)))
    white = np.linalg.qr(noise - noise.mean(axis=0)).Q
    return pd.DataFrame(white @ np.linalg.cholesky(r).T).add_prefix("x")


@pytest.mark.parametrize("turn", ROTATIONS)
@pytest.mark.parametrize("method", ["minres", "ml"])
@pytest.mark.parametrize("name", CASES)
def test_matches_psych(name, method, turn):
    table, k = CASES[name]
    ours = helpers.efa(table, k, method=method, rotation=turn)
    theirs = reference("efa")[name][f"{method} {turn or 'none'}"]
    for part in ["loadings", "communalities", "factor_correlations"]:
        assert_close(getattr(ours, part), theirs[part], 1e-3)
    indices = {name: getattr(ours.fit, name) for name in theirs["fit"]}
    assert indices == pytest.approx(theirs["fit"], rel=1e-3, abs=1e-3)
    # psych's z-scores divide by n - 1.
    scores = ours.scores(table.dropna().head()) * np.sqrt(1 - 1 / ours.n)
    assert_close(scores, theirs["scores"], 1e-3)


@pytest.mark.parametrize("method", ["minres", "ml"])
@pytest.mark.parametrize("name", CASES)
def test_every_rotation_gives_the_same_model(name, method):
    table, k = CASES[name]
    rows = table.dropna()
    first, *others = (
        helpers.efa(table, k, method=method, rotation=r) for r in ROTATIONS
    )
    for other in others:
        assert_close(other.residuals, first.residuals)
        assert_close(other.communalities, first.communalities)
        assert_close(np.diag(other.factor_correlations), 1)
        predicted = other.scores(rows) @ other.loadings.T
        assert_close(predicted, first.scores(rows) @ first.loadings.T)


@pytest.mark.parametrize("method", ["minres", "ml"])
def test_a_known_model_comes_back_sorted_with_its_correlations(method):
    loadings = np.kron(np.diag([0.5, -0.9, 0.7]), np.ones((3, 1)))
    between = np.array([[1, 0.6, 0], [0.6, 1, 0.2], [0, 0.2, 1]])
    r = loadings @ between @ loadings.T
    np.fill_diagonal(r, 1)
    model = helpers.efa(with_correlations(r), 3, method=method)
    assert_close(model.loadings, np.abs(loadings)[:, [1, 2, 0]], 1e-4)
    expected = [[1, -0.2, -0.6], [-0.2, 1, 0], [-0.6, 0, 1]]
    assert_close(model.factor_correlations, expected, 1e-4)
    assert model.fit.chi2 < 1e-6


@pytest.mark.parametrize("turn", ROTATIONS)
def test_three_variables_give_spearmans_loadings_and_no_test(turn):
    r = np.array([[1, 0.56, 0.48], [0.56, 1, 0.42], [0.48, 0.42, 1]])
    model = helpers.efa(with_correlations(r), 1, rotation=turn)
    assert_close(model.loadings["F1"], [0.8, 0.7, 0.6], 1e-6)
    assert "cannot be tested" in repr(model)


def test_the_sample_sizes_are_stated_and_blank_rows_do_not_count():
    fewest = min(len(ITEMS[list(pair)].dropna()) for pair in combinations(ITEMS, 2))
    model = helpers.efa(ITEMS.reindex([*ITEMS.index, -1, -2]), 5)
    assert f"n = 2800 (smallest pairwise n = {fewest})" in repr(model)


def test_scores_are_matched_by_name():
    model = helpers.efa(ITEMS, 5)
    assert_close(model.scores(ITEMS.iloc[:, ::-1]), model.scores(ITEMS))


@pytest.mark.parametrize("method", ["minres", "ml"])
def test_a_heywood_case_is_named(method):
    # The first loading would have to be the root of 0.8 * 0.8 / 0.5, which exceeds 1.
    table = with_correlations(np.array([[1, 0.8, 0.8], [0.8, 1, 0.5], [0.8, 0.5, 1]]))
    with pytest.warns(helpers.HeywoodWarning, match="'x0'"):
        assert "Heywood case: 'x0'" in repr(helpers.efa(table, 1, method=method))
    assert (
        helpers.how_many_factors(table, method=method).table["heywood"].item() == "x0"
    )


def contradictory():
    x, gap = np.arange(10.0), np.full(10, np.nan)
    y = x + np.tile([1, -1], 5)
    return pd.DataFrame(
        {"a": [*x, *x, *gap], "b": [*y, *gap, *x], "c": [*gap, *y, *-y]}
    )


@pytest.mark.parametrize(
    "table, k, message",
    [
        (TESTS, 6, "9 variables cannot identify 6 factors.*at most 5"),
        (TESTS, 0, "whole number"),
        (TESTS.iloc[:, :2], 1, "at least three"),
        (TESTS.corr(), 3, "table of correlations"),
        (TESTS.head(9), 1, "Too few rows"),
        (
            TESTS.assign(total=TESTS.cubes + TESTS.words),
            3,
            "singular: one of 'cubes', 'words', 'total' can",
        ),
        (TESTS.assign(flat=1), 3, "constant: 'flat'"),
        (contradictory(), 1, "too many gaps.*leave out the columns"),
        (TESTS.head(14).mask(np.eye(14, 9) > 0), 1, "too many gaps for 14 rows"),
        (TESTS.cov().round(2).iloc[::-1], 3, "table of correlations, covariances"),
        (
            TESTS.assign(total=TESTS.cubes + TESTS.words).mask(np.eye(301, 10) > 0),
            3,
            "singular: one of 'cubes', 'words', 'total' can",
        ),
        (TESTS.assign(a=TESTS.cubes[:9], b=TESTS.cubes[9:]), 1, "'a', 'b'.*0 rows"),
        (helpers.load("holzinger"), 3, "'school'"),
    ],
)
def test_what_cannot_be_fitted_says_why(table, k, message):
    with pytest.raises(ValueError, match=message):
        helpers.efa(table, k)


@pytest.mark.parametrize("stage", [extraction, rotation])
def test_a_search_that_is_cut_short_is_an_error(stage, monkeypatch):
    monkeypatch.setattr(stage, "MOST_STEPS", 1)
    with pytest.raises(ValueError, match="did not converge. Try fewer"):
        helpers.efa(TESTS, 3)


def test_unknown_options_list_the_known_ones():
    with pytest.raises(ValueError, match="'minres', 'ml'"):
        helpers.efa(TESTS, 3, method="pa")
    with pytest.raises(ValueError, match="'varimax', None"):
        helpers.efa(TESTS, 3, rotation="none")


def test_one_call_gives_the_table_and_the_figure():
    choice = helpers.how_many_factors(TESTS, 4)
    theirs = reference("efa")["holzinger"]["minres none"]["fit"]
    assert choice.table.loc[3, list(theirs)].to_dict() == pytest.approx(
        theirs, rel=1e-3
    )
    assert (choice.table["eigenvalue"] > choice.table["by_chance"]).tolist() == [
        1,
        1,
        1,
        0,
    ]
    above_lowest = choice.table["bic"] - choice.table.loc[3, "bic"]
    assert_close(choice.figure.axes[1].lines[0].get_ydata(), above_lowest)


def simulated(seed, factors, each, rows, between):
    """Items that load 0.7 on one of several equally correlated factors."""
    rng = np.random.default_rng(seed)
    common = between**0.5 * rng.normal(size=(rows, 1))
    common = common + (1 - between) ** 0.5 * rng.normal(size=(rows, factors))
    noise = rng.normal(size=(rows, factors * each))
    return pd.DataFrame(0.7 * common.repeat(each, axis=1) + 0.51**0.5 * noise)


def test_varimax_reaches_kaisers_closed_form():
    for seed in range(15):
        table = simulated(seed, 2, 3 + seed % 3, 300, seed % 5 / 10)
        x, y = helpers.efa(table, 2, rotation=None).loadings.to_numpy().T
        u, v = (x**2 - y**2) / (x**2 + y**2), 2 * x * y / (x**2 + y**2)
        u, v = u - u.mean(), v - v.mean()
        angle = np.arctan2(2 * u @ v, u @ u - v @ v) / 4
        best = [
            x * np.cos(angle) + y * np.sin(angle),
            y * np.cos(angle) - x * np.sin(angle),
        ]
        ours = helpers.efa(table, 2, rotation="varimax").loadings.abs()
        assert_close(np.sort(ours), np.sort(np.abs(best).T), 1e-6)


@pytest.mark.parametrize("k", [2, 3, 5])
@pytest.mark.parametrize(
    "turn, between", [("oblimin", 0.3), ("varimax", 0), ("promax", 0)]
)
def test_a_balanced_model_is_turned(k, turn, between):
    pattern = np.kron(np.eye(k), np.full((3, 1), 0.7))
    phi = between + (1 - between) * np.eye(k)
    r = pattern @ phi @ pattern.T
    np.fill_diagonal(r, 1)
    model = helpers.efa(with_correlations(r), k, rotation=turn)
    assert_close(np.sort(model.loadings), np.sort(pattern), 1e-5)
    assert_close(model.factor_correlations, phi, 1e-5)


@pytest.mark.parametrize("name", ["reise", "harman"])
def test_maximum_likelihood_leaves_a_local_dip(name):
    theirs = reference("efa")["dips"][name]
    r, k = np.array(theirs["correlations"]), theirs["k"]
    one_search = extraction.descend(r, k, "ml", 1 / np.linalg.inv(r).diagonal())
    assert one_search.misfit > 1.001 * theirs["discrepancy"]
    for seed in range(3):
        assert_close(
            extraction.extract(r, k, "ml", seed).misfit, theirs["discrepancy"], 1e-6
        )


def test_parallel_analysis_finds_correlated_factors_and_none_in_noise():
    def picks(tables):
        return [
            compare(Sample.of(t), 4, "minres", 0)[1]["parallel analysis"]
            for t in tables
        ]

    assert picks(simulated(s, 3, 4, 250, 0.6) for s in range(8)).count(3) >= 7
    noise = np.random.default_rng(0).normal(size=(8, 250, 8))
    assert picks(noise).count(0) >= 7


def test_the_chance_line_is_the_95th_percentile_of_reduced_eigenvalues():
    fits = helpers.fit_by_factors(TESTS)
    assert_close(fits["eigenvalue"], reference("efa")["reduced_eigenvalues"][:5])
    largest = []
    for noise in np.random.default_rng(0).normal(size=(2000, *TESTS.shape)):
        r = np.corrcoef(noise.T)
        np.fill_diagonal(r, 1 - 1 / np.linalg.inv(r).diagonal())
        largest.append(np.linalg.eigvalsh(r)[-1])
    # The share varies by about 0.01 with the shuffles, and by 0.005 with the noise.
    assert 0.92 < np.mean(largest < fits["by_chance"][1]) < 0.98


@pytest.mark.parametrize("gaps", [0, 0.3])
def test_with_many_rows_the_chance_line_is_drawn_as_shuffles_would_give_it(gaps):
    rng = np.random.default_rng(0)
    items = ITEMS.iloc[:1500, :8].dropna()
    sample = Sample.of(items.mask(rng.random(items.shape) < np.linspace(0, gaps, 8)))
    drawn, shuffled = (
        np.quantile([chance.shared_eigenvalues(r) for r in way(sample, rng)], 0.95, 0)
        for way in (chance.drawn, chance.shuffled)
    )
    np.testing.assert_allclose(drawn[:3], shuffled[:3], rtol=0.08)


def test_rare_answers_are_shuffled_however_many_rows_there_are():
    rare = np.random.default_rng(0).random((2000, 8)) < 0.003
    chance = helpers.fit_by_factors(rare, 1)["by_chance"].item()
    # Two such answers in one row correlate about 1/6. Normal noise stays under 0.15.
    assert chance > 0.17


def test_each_criterion_picks_by_its_own_rule():
    fits = pd.DataFrame(
        {
            "eigenvalue": [3, 0.1, 0.1, 0.1, 0.1, 0.1],
            "by_chance": [0.3, 0.2, 0.05, 0, 0, 0],
            "bic": [9, -4, -3, 0, 1, 2],
            "sabic": [9, -4, -5, 0, 1, 2],
            "rmsea": [0.2, 0.1, 0.061, 0.059, 0.01, 0],
            "tli": [0.2, 0.5, 0.9, 0.949, 0.951, 1],
        },
        index=range(1, 7),
    )
    expected = {"parallel analysis": 1, "BIC": 2, "SABIC": 3, "RMSEA": 4, "TLI": 5}
    assert suggestions(fits).to_dict() == expected


def test_the_search_goes_on_and_its_end_is_never_an_answer():
    table = simulated(0, 10, 3, 800, 0)
    choice = helpers.how_many_factors(table)
    assert choice.suggested[["parallel analysis", "BIC"]].tolist() == [10, 10]
    assert choice.table.index[-1] >= 12
    short = helpers.how_many_factors(table, 4)
    assert short.table.index.tolist() == [1, 2, 3, 4]
    assert short.suggested.isna().all()
    assert helpers.how_many_factors(TESTS, 3).suggested["BIC"] == 3


def test_the_path_diagram_of_25_items_has_no_text_on_text():
    ax = helpers.plots.path_diagram(helpers.efa(ITEMS, 5))
    ax.figure.canvas.draw()
    boxes = [text.get_window_extent() for text in ax.texts if text.get_text()]
    assert len(boxes) >= 25 + 25 + 5
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


@pytest.mark.parametrize("turn", ["varimax", "oblimin"])
def test_a_rotation_takes_the_best_of_its_local_optima(turn):
    def complexity(loadings):
        squares = loadings**2
        if turn == "varimax":
            return -squares.var(axis=0).sum()
        return (squares.sum(axis=1) ** 2 - (squares**2).sum(axis=1)).sum()

    rng, with_dips = np.random.default_rng(0), 0
    for _ in range(3):
        loadings = rng.normal(size=(24, 6))
        loadings /= np.linalg.norm(loadings, axis=1, keepdims=True)
        starts = np.linalg.qr(rng.normal(size=(10, 6, 6))).Q
        rotator = Rotator(turn, normalize=False, max_iter=2000)
        theirs = [complexity(rotator.fit_transform(loadings @ s)) for s in starts]
        with_dips += np.ptp(theirs) > 1e-3
        assert complexity(rotation.rotate(loadings, turn, 0)[0]) < min(theirs) + 1e-7
    assert with_dips


def test_a_small_uniqueness_is_not_a_heywood_case():
    loadings = np.array([0.996, 0.7, 0.6, 0.5])
    r = np.outer(loadings, loadings) + np.diag(1 - loadings**2)
    model = helpers.efa(with_correlations(r), 1)
    assert_close(model.loadings["F1"], loadings, 1e-5)
    assert model.heywood == []


@pytest.mark.parametrize("seed", range(3))
def test_an_exact_fit_with_a_tiny_factor_is_found(seed):
    loadings = np.transpose(
        [
            [-0.541, 0.806, -0.663, 0.891, -0.572],
            [0.007, -0.021, -0.048, -0.018, -0.015],
        ]
    )
    r = loadings @ loadings.T
    np.fill_diagonal(r, 1)
    found = extraction.extract(r, 2, "minres", seed)
    assert_close(found.uniquenesses, 1 - (loadings**2).sum(axis=1), 1e-3)
