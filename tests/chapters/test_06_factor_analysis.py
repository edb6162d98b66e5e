"""Try to break the general rules of chapter 6, and run its recipe on other data."""

import numpy as np
import pytest
from scipy.linalg import block_diag
from sklearn.decomposition import FactorAnalysis

import helpers
from helpers import efa
from tests.chapters.page import run_recipe, saved, says
from tests.chapters.trials import (
    THREE,
    TWO,
    blocks,
    exactly,
    implied,
    nine_tests,
    questionnaire,
    sample,
)

pytestmark = pytest.mark.filterwarnings("ignore::helpers.HeywoodWarning")


def test_the_recipe_works_on_a_questionnaire_with_coded_gaps(rng, tmp_path):
    truth = blocks(2, [0.8, 0.7, -0.6, 0.7])
    answers = questionnaire(rng, implied(truth, 0.3), 1500)
    found = run_recipe(
        6,
        tmp_path,
        file=saved(answers.fillna(99), tmp_path / "answers.csv"),
        questions=list(answers.columns[:8]),
        gap_codes=[99],
        k=2,
    )
    result = found["result"]
    loadings = result.loadings[result.loadings.iloc[0].abs().nlargest(2).index]
    assert result.n == 1500
    assert np.allclose(loadings, 0.95 * truth, atol=0.08)
    # The path rule, backwards: this sample's correlations across the two blocks.
    across = answers.iloc[:, :8].corr().iloc[:4, 4:].abs().sum(axis=None)
    arc = across / (0.95 * np.abs(truth).sum(axis=0)).prod()
    assert result.factor_correlations.iloc[0, 1] == pytest.approx(arc, abs=0.02)


def test_the_recipe_names_a_column_of_words(rng, tmp_path):
    answers = questionnaire(rng, TWO, 100).assign(Q3=["agree", "disagree"] * 50)
    file = saved(answers, tmp_path / "answers.xlsx")
    questions = ["Q1", "Q2", "Q3", "Q4"]
    with pytest.raises(ValueError, match="Q3"):
        run_recipe(6, tmp_path, file=file, questions=questions, gap_codes=None, k=1)


def test_the_recipe_names_a_mistyped_question(rng, tmp_path):
    file = saved(questionnaire(rng, TWO, 100), tmp_path / "answers.csv")
    questions = ["Q1", "Q2", "Q3", "Q44"]
    with pytest.raises(KeyError, match="Q44"):
        run_recipe(6, tmp_path, file=file, questions=questions, gap_codes=None, k=1)


def test_no_limit_for_a_residual_does_the_job_of_rmsea_and_tli(rng):
    says(6, "Luck makes a few large ones, and a missing factor can hide in many small")
    weak, close = implied(blocks(2, [0.5] * 15)), implied(blocks(2, [0.8] * 5), 0.8)
    true = [efa(sample(rng, weak, 200), 2, rotation=None) for _ in range(5)]
    short = [efa(sample(rng, close, 200), 1) for _ in range(5)]
    by_luck, by_lack = (
        [model.residuals.abs().max(axis=None) for model in models]
        for models in (true, short)
    )
    assert np.median(by_luck) > np.median(by_lack)
    assert all(model.fit.rmsea < 0.06 for model in true)
    assert all(model.fit.rmsea > 0.06 and model.fit.tli < 0.95 for model in short)


def test_scikit_learn_gives_loadings_in_the_units_of_the_columns(rng):
    says(6, "but needs z-scores")
    table = 3 * sample(rng, implied(blocks(1, [0.7] * 4)), 1000)
    raw, scaled = (
        np.abs(FactorAnalysis(1).fit(t).components_)
        for t in (table, helpers.standardise(table))
    )
    assert raw.min() > 1 and np.allclose(scaled, 0.7, atol=0.07)


def test_eigenvalues_run_low_and_dip_below_zero():
    says(6, "A factor that adds nothing can come out just below 0")
    sizes = helpers.fit_by_factors(exactly(implied(blocks(1, [0.6] * 5))), 2)
    assert 1 < sizes.loc[1, "eigenvalue"] < 5 * 0.6**2
    assert sizes.loc[2, "eigenvalue"] < 0


def test_reversing_or_rescaling_changes_only_signs():
    says(6, "Do not standardise, or reverse any question. Neither is needed")
    tests = nine_tests()
    changed = tests.assign(cubes=7 - tests["cubes"], words=100 * tests["words"])
    one, other = efa(tests, 3).loadings, efa(changed, 3).loadings
    assert np.allclose(one.abs(), other.abs(), atol=1e-3)


def test_weak_loadings_need_more_people(rng):
    says(6, "With loadings near 0.7, 100 can do", "even 200 are too few")

    def recovered(loading, n):
        r = implied(blocks(3, [loading] * 4), 0.3)
        homes = efa(sample(rng, r, n), 3).loadings.abs().to_numpy().argmax(axis=1)
        return (homes == np.repeat(homes[::4], 4)).all() and len(set(homes)) == 3

    assert sum(recovered(0.7, 100) for _ in range(10)) >= 9
    assert sum(recovered(0.4, 200) for _ in range(10)) <= 5


def test_a_true_model_leaves_small_residuals_and_a_missing_factor_does_not(rng):
    says(
        6, "A group of large residuals among related measures suggests a missing factor"
    )
    for _ in range(5):
        table = sample(rng, THREE, 300)
        two, three = (efa(table, k, rotation=None).residuals.abs() for k in (2, 3))
        assert three.max(axis=None) < 2 / 300**0.5
        assert (two > 2 / 300**0.5).sum(axis=None) >= 4


def test_noise_gives_factors_that_seldom_beat_chance(rng):
    says(6, "you will get three, even from random numbers", "one shuffle in twenty")
    tables = rng.normal(size=(20, 100, 9))
    assert efa(tables[0], 3).loadings.abs().max().min() > 0.2
    first = [helpers.fit_by_factors(table, 1).loc[1] for table in tables]
    assert sum(row["eigenvalue"] > row["by_chance"] for row in first) <= 3


def test_varimax_hides_a_correlation_in_extra_loadings():
    says(6, "varimax then has to hide that in small extra loadings")
    table = exactly(TWO)
    assert efa(table, 2, rotation="varimax").loadings.abs().min(axis=None) > 0.1
    assert efa(table, 2).loadings.abs().min(axis=1).max() < 0.01


def test_yes_or_no_answers_make_a_factor_of_their_popularity(rng):
    says(6, "Ordinary correlations mislead")
    table = sample(rng, implied(blocks(1, [0.85] * 8)), 2000)
    ticks = (table > np.repeat([-1.2, 1.2], 4)).astype(int)
    easy, hard = efa(ticks, 2).loadings.abs().idxmax(axis=1).to_numpy().reshape(2, 4)
    assert len(set(easy)) == len(set(hard)) == 1 and easy[0] != hard[0]


def test_minres_and_ml_agree_on_a_good_model(rng):
    says(6, "usually agree when the model fits and each factor has several good")
    for _ in range(5):
        table = sample(rng, THREE, 300)
        one, other = (efa(table, 3, method=m, rotation=None) for m in ["minres", "ml"])
        assert abs(one.communalities - other.communalities).max() < 0.05


def test_the_cosine_between_oblique_axes_is_their_correlation():
    says(6, "Leaning axes stand for factors that correlate")
    table = exactly(TWO)
    turned, points = efa(table, 2).loadings, efa(table, 2, rotation=None).loadings
    one, other = np.linalg.lstsq(turned, points)[0]
    cosine = one @ other / np.linalg.norm(one) / np.linalg.norm(other)
    assert cosine == pytest.approx(0.4, abs=1e-3)


def test_oblimin_turns_cross_loadings_into_a_correlation():
    says(6, "does not force the factors to correlate", "shares it out differently")
    clean = blocks(2, [0.7] * 3)
    apart, crossed = (
        efa(exactly(implied(loadings)), 2).factor_correlations.iloc[0, 1]
        for loadings in [clean, clean.clip(0.2)]
    )
    assert abs(apart) < 0.01
    assert crossed > 0.5


def test_squared_loadings_fail_only_across_correlated_factors():
    says(6, "goes wrong for a measure that loads on two correlated factors")
    loadings = np.vstack([blocks(2, [0.7] * 6), [0.4, 0.4]])
    model = efa(exactly(implied(loadings, 0.5)), 2)
    missed = (model.communalities - (model.loadings**2).sum(axis=1)).abs()
    assert missed.iloc[:-1].max() < 0.03
    assert missed.iloc[-1] > 0.15


def test_without_cross_loadings_the_abilities_correlate_more():
    says(6, "Small cross-loadings carry part of the link between abilities")
    tests = nine_tests()
    kinds = [tests.columns[start : start + 3] for start in (0, 3, 6)]
    sums = [efa(tests[kind], 1).loadings["F1"].sum() for kind in kinds]
    between = [
        tests.corr().loc[kinds[a], kinds[b]].sum(axis=None) / sums[a] / sums[b]
        for a, b in [(0, 1), (0, 2), (1, 2)]
    ]
    by_oblimin = np.sort(efa(tests, 3).factor_correlations, axis=None)[:6:2]
    assert (np.sort(between) > by_oblimin + 0.05).all()


def test_pca_flatters_the_worst_measures_in_the_population_too():
    says(6, "it flatters the worst measures most", "A larger sample would not cure")
    loadings = np.array([0.9, 0.8, 0.7, 0.6])
    components = helpers.pca(exactly(implied(loadings[:, None])))
    excess = components.columns.cos2["PC1"].to_numpy() - loadings**2
    assert excess[-1] > 0.15
    assert (np.diff(excess) > 0).all()


@pytest.mark.parametrize("between", [0, 0.6])
def test_two_measures_do_not_settle_their_loadings(between):
    says(6, "However large the sample, many such pairs fit equally well")
    r = implied(block_diag([0.7] * 3, [0.8, 0.7]).T, between)
    first = np.array([0.7, 0.7, 0.7, 0.8 * between, 0.7 * between])
    product = r[3, 4] - first[3] * first[4]
    for share in (0.6, 0.7, 0.8):
        loadings = np.column_stack([first, [0, 0, 0, share, product / share]])
        assert np.allclose(implied(loadings), r)
        assert (loadings**2).sum(axis=1).max() < 1


def test_with_endless_people_the_arc_is_right_and_the_totals_are_not():
    says(
        6,
        "because it takes the error out",
        "it needs three clear measures of each factor",
    )
    table = exactly(implied(blocks(2, [0.7] * 3), 0.6))
    arc = helpers.efa(table, 2).factor_correlations.iloc[0, 1]
    totals = table.iloc[:, :3].sum(axis=1).corr(table.iloc[:, 3:].sum(axis=1))
    assert abs(arc - 0.6) < 0.01 and totals < 0.5
