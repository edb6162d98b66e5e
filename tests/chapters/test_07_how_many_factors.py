"""Try to break the general rules of chapter 7, and run its recipe on other data."""

import numpy as np
import pandas as pd
import pytest
from factor_analyzer import calculate_bartlett_sphericity, calculate_kmo
from scipy.linalg import block_diag

import helpers
from helpers import efa, load
from tests.chapters.page import run_recipe, saved, says
from tests.chapters.trials import (
    THREE,
    TWO,
    blocks,
    exactly,
    implied,
    questionnaire,
    sample,
)

pytestmark = pytest.mark.filterwarnings("ignore::helpers.HeywoodWarning")


def recipe_on(answers, folder):
    file = saved(answers.fillna(99), folder / "answers.xlsx")
    questions = list(answers.columns[:-1])
    return run_recipe(7, folder, file=file, questions=questions, gap_codes=[99])


def test_the_recipe_finds_three_factors_in_a_questionnaire_with_gaps(rng, tmp_path):
    found = recipe_on(questionnaire(rng, THREE, 300), tmp_path)
    assert found["keep"] == 3 and found["counts"] == [4, 4, 4]
    assert found["answers"].max(axis=None) == 5


def test_the_recipe_names_a_mistyped_question(rng, tmp_path):
    file = saved(questionnaire(rng, TWO, 100), tmp_path / "answers.csv")
    questions = ["Q1", "Q2", "Q3", "Q44"]
    with pytest.raises(KeyError, match="Q44"):
        run_recipe(7, tmp_path, file=file, questions=questions, gap_codes=None)


@pytest.mark.filterwarnings("ignore:The inverse of the variance")
def test_real_factors_of_three_questions_can_fall_short_on_kmo(rng):
    says(7, "with only three questions to a factor, real factors can fall just short")
    tables = [sample(rng, implied(blocks(3, [0.5] * 3)), 1000) for _ in range(20)]
    short = [table for table in tables if 0.55 < calculate_kmo(table)[1] < 0.6]
    assert len(short) >= 3
    assert helpers.how_many_factors(short[0], 3).suggested["parallel analysis"] == 3


def test_the_recipe_keeps_no_factor_of_noise(rng, tmp_path):
    assert recipe_on(questionnaire(rng, np.eye(6), 200), tmp_path)["keep"] == 0


def kept(table):
    """The chapter's procedure, without the naming."""
    ceiling = helpers.how_many_factors(table, 5).suggested.fillna(5).iloc[0]
    models = {k: efa(table, k) for k in range(1, ceiling + 1)}
    return max(
        k for k, m in models.items() if not m.heywood and min(m.own_questions()) >= 3
    )


def test_the_procedure_passes_over_small_factors(rng):
    says(7, "Keep the largest model that is left")
    worded_alike = implied(blocks(3, [0.65] * 5), 0.3)
    for i, j in [(0, 1), (5, 6), (4, 14)]:
        worded_alike[i, j] = worded_alike[j, i] = worded_alike[i, j] + 0.2
    assert [kept(sample(rng, worded_alike, n)) for n in (200, 400, 2000)] == [3] * 3


def test_the_procedure_drops_a_trait_with_two_questions():
    says(7, "will drop a real trait that has only two good questions")
    loadings = block_diag([0.7] * 4, [0.7] * 4, [0.7] * 2).T
    assert kept(exactly(implied(loadings, 0.2), 1000)) == 2


def test_small_halves_can_fail_to_repeat_real_factors(rng):
    says(7, "a few hundred people or fewer, even real factors often fall short")
    assert efa(sample(rng, THREE, 2000), 3).compare_halves().min() >= 0.95
    modest = implied(blocks(3, [0.5] * 4), 0.3)
    found = np.array(
        [efa(sample(rng, modest, 600), 3).compare_halves() for _ in range(5)]
    )
    assert (found < 0.95).mean() > 0.25


def test_few_people_miss_weak_factors(rng):
    says(7, "Weak factors will be missed")
    weak = implied(blocks(3, [0.5] * 4), 0.3)
    found = {
        people: [
            helpers.how_many_factors(sample(rng, weak, people), 4).suggested.iloc[0]
            for _ in range(5)
        ]
        for people in (70, 1000)
    }
    assert np.median(found[70]) < 3 == np.median(found[1000])


def test_yes_or_no_answers_give_a_false_factor(rng):
    says(7, "These criteria can find false factors")
    table = sample(rng, implied(blocks(1, [0.85] * 8)), 2000)
    ticks = (table > np.repeat([-1.2, 1.2], 4)).astype(int)
    assert (helpers.how_many_factors(ticks, 3).suggested >= 2).all()


def test_five_levels_shrink_correlations_a_little(rng):
    says(7, "make the correlations a little too small")
    table = sample(rng, TWO, 5000)
    ratings = np.digitize(table, [-1.3, -0.45, 0.45, 1.3])
    assert 0.85 < np.corrcoef(ratings.T)[0, 1] / table.corr().iloc[0, 1] < 0.98


@pytest.mark.filterwarnings("ignore:The inverse of the variance")
def test_kmo_is_a_half_for_noise_and_for_pairs(rng):
    says(7, "Noise gives that, and so do questions that each correlate with just one")
    for table in [sample(rng, np.eye(9), 300), exactly(implied(blocks(3, [0.95] * 2)))]:
        assert calculate_kmo(table)[1] == pytest.approx(0.5, abs=0.04)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_kmo_and_bartlett_cannot_take_gaps():
    says(7, "the functions for KMO and Bartlett's test cannot take gaps")
    items = load("big_five").iloc[:, :25]
    with pytest.raises(np.linalg.LinAlgError):
        calculate_kmo(items)
    assert np.isnan(calculate_bartlett_sphericity(items)).all()


def test_pairwise_correlations_reject_a_true_model_and_em_does_not(rng):
    says(
        7,
        "it then rejects a true model most of the time",
        "rejected about 5% of the time",
    )
    p_values = []
    for _ in range(20):
        table = sample(rng, THREE, 300).mask(rng.random((300, 12)) < 0.2)
        pairwise = exactly(table.corr(), 300)
        p_values.append(
            [efa(t, 3, rotation=None).fit.p_value for t in (pairwise, table)]
        )
    by_pairs, by_em = (np.array(p_values) < 0.05).sum(axis=0)
    assert by_pairs > 10
    assert by_em <= 3


def test_predictions_without_their_error_inflate_a_correlation(rng):
    says(7, "would make the questions seem more alike than they are")
    table = sample(rng, TWO, 5000)
    table.iloc[::2, 0] = np.nan
    filled = table[0].fillna(0.49 * table[1])
    assert filled.corr(table[1]) > 0.58
    assert efa(table, 2).correlations.iloc[0, 1] == pytest.approx(0.49, abs=0.03)


def test_no_method_mends_gaps_that_depend_on_the_answer(rng):
    says(7, "No method is safe if people skip a question because")
    table = sample(rng, TWO, 5000)
    table[0] = table[0].mask(table[0] > 0.3)
    for r in [table.corr(), table.dropna().corr(), efa(table, 2).correlations]:
        assert r.iloc[0, 1] < 0.43


def test_ones_on_the_diagonal_lose_a_correlated_factor(rng):
    says(7, "eigenvalue is 1.1 and its chance line 1.2", "they are 0.45 and 0.2")
    toy = exactly(implied(blocks(2, [0.5**0.5] * 3), 0.6), 200)
    noise = [np.corrcoef(table) for table in rng.normal(size=(500, 6, 200))]
    assert round(np.quantile(np.linalg.eigvalsh(noise)[:, -2], 0.95), 1) == 1.2
    assert helpers.pca(toy).eigenvalues["PC2"] == pytest.approx(1.1)
    second = helpers.fit_by_factors(toy, 2).loc[2]
    assert round(second["by_chance"], 1) == 0.2
    assert round(second["eigenvalue"], 2) == 0.45


def test_more_people_find_more_factors_only_if_there_are_small_ones():
    says(7, "the more people you ask, the more of those you detect")
    small = np.tile([0.35, 0, 0, 0], 3)
    with_a_small_one = THREE + implied(small[:, None]) - np.eye(12)

    def count(r, n):
        chosen = helpers.how_many_factors(exactly(r, n), 4).suggested
        return chosen[["parallel analysis", "BIC"]].tolist()

    assert count(THREE, 2000) == count(with_a_small_one, 200) == [3, 3]
    assert count(with_a_small_one, 2000) == [4, 4]


def test_different_factors_can_be_congruent():
    says(7, "Even rather different factors have a high congruence")
    one = np.array([0.8, 0.8, 0.8, 0.4, 0.4, 0.4])
    assert one @ one[::-1] / (one @ one) == pytest.approx(0.8)


def test_a_scores_variance_is_the_share_that_it_recovers(rng):
    says(7, "about the share of each factor that the questions can recover")
    factor = rng.normal(size=5000)
    table = pd.DataFrame(0.6 * factor[:, None] + 0.8 * rng.normal(size=(5000, 4)))
    scores = efa(table, 1).scores(table)["F1"]
    recovered = np.corrcoef(scores, factor)[0, 1] ** 2
    assert scores.var() == pytest.approx(recovered, abs=0.02)


def test_the_usual_causes_of_a_heywood_case(rng):
    says(7, "too many factors, too few people, or a factor with only one or two good")

    def cases(r, n, k):
        fits = [efa(sample(rng, r, n), k, rotation=None) for _ in range(12)]
        return sum(bool(fit.heywood) for fit in fits)

    lopsided = implied(block_diag([0.7] * 3, [0.8, 0.3, 0.2]).T, 0.2)
    assert cases(TWO, 300, 2) == 0
    assert min(cases(TWO, 300, 3), cases(TWO, 25, 2), cases(lopsided, 300, 2)) >= 2


def test_the_procedure_can_drop_traits_with_a_few_weak_questions():
    says(7, "only two good questions, or a few weak ones")
    loadings = block_diag([0.7] * 4, [0.7] * 4, [0.38] * 3).T
    assert kept(exactly(implied(loadings, 0.2), 1000)) == 2
