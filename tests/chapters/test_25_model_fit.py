"""Try to break the general rules of chapter 25, and run its recipe on other data."""

import numpy as np
import pytest
from scipy.stats import norm

from helpers import efa
from tests.chapters.page import run_recipe, saved, says
from tests.chapters.trials import (
    THREE,
    TWO,
    blocks,
    exactly,
    implied,
    nine_tests,
    sample,
)

pytestmark = pytest.mark.filterwarnings("ignore::helpers.HeywoodWarning")


@pytest.mark.parametrize("k", [1, 2])
def test_the_recipe_shows_a_missing_factor_as_a_patch(k, tmp_path):
    says(25, "among tests that belong together, often means a missing factor")
    r = implied(np.repeat([[0.8, 0], [0, 0.6]], 4, axis=0))
    table = exactly(r, 400).add_prefix("Q")
    file = saved(table, tmp_path / "answers.xlsx")
    yours = {"file": file, "questions": list(table), "gap_codes": None, "k": k}
    found = run_recipe(25, tmp_path, correlations="pearson", **yours)["final"]
    patch = found.residuals.to_numpy()[4:, 4:][np.triu_indices(4, 1)]
    assert patch == pytest.approx([0.6**2 if k == 1 else 0] * 6, abs=1e-4)
    assert (found.fit.rmsea > 0.1) == (found.fit.tli < 0.95) == (k == 1)


def test_the_recipe_takes_yes_no_answers_with_gaps(rng, tmp_path):
    table = (sample(rng, implied(blocks(1, [0.7] * 6)), 3000) > 0.5).add_prefix("Q") * 1
    table.iloc[::2, 0] = 99
    found = run_recipe(
        25,
        tmp_path,
        file=saved(table, tmp_path / "answers.csv"),
        questions=list(table),
        gap_codes=[99],
        correlations="polychoric",
        k=1,
    )
    assert np.allclose(found["checks"]["share at highest"], norm.sf(0.5), atol=0.04)
    assert np.allclose(found["final"].loadings, 0.7, atol=0.08)


def test_a_true_model_can_miss_a_mark_by_chance(rng):
    says(25, "You have too few people to tell", "too unsure to judge by")
    r = implied(blocks(1, [0.5] * 5))
    fits = [efa(sample(rng, r, 80), 1).fit for _ in range(60)]
    missed = [fit for fit in fits if fit.rmsea > 0.06 or fit.tli < 0.95]
    assert len(missed) >= 10
    assert sum(fit.p_value > 0.05 for fit in missed) > len(missed) / 2


def test_a_small_leftover_can_be_most_of_the_misfit():
    says(25, "A small leftover is no great feat if there was little to explain")
    fit = efa(exactly(implied(blocks(2, [0.32] * 5), 0.1), 3000), 1).fit
    assert fit.rmsea < 0.06 and fit.tli < 0.7


def test_residuals_in_wobbles_add_up_to_about_chi_square(rng):
    says(25, "Our wobbles were approximate")
    for _ in range(5):
        model = efa(sample(rng, THREE, 1000), 3, rotation=None)
        wobbles = np.sqrt(np.outer(model.uniquenesses, model.uniquenesses) / 1000)
        total = ((model.residuals / wobbles) ** 2).sum(axis=None) / 2
        assert total == pytest.approx(model.fit.chi2, rel=0.1)


def test_each_factor_shrinks_the_residuals():
    says(25, "every extra factor brings more loadings, which hide more of the misfit")
    fits = [efa(nine_tests(), k, rotation=None) for k in range(1, 6)]
    assert (np.diff([(fit.residuals**2).sum(axis=None) for fit in fits]) < 0).all()


def test_chi_square_is_about_df_only_for_a_normal_cloud(rng):
    says(25, "the answers are roughly bell-shaped")
    says(25, "Chance alone would give 1")
    tables = [sample(rng, TWO, 300) for _ in range(30)]
    normal = [efa(table, 2, rotation=None).fit for table in tables]
    long_tailed = [
        efa(table.div(rng.chisquare(5, 300) ** 0.5, axis=0), 2, rotation=None).fit
        for table in tables
    ]
    assert 0.7 < np.mean([fit.chi2 / fit.df for fit in normal]) < 1.3
    assert np.mean([fit.tli for fit in normal]) == pytest.approx(1, abs=0.02)
    assert np.mean([fit.chi2 / fit.df for fit in long_tailed]) > 1.5


def test_a_small_flaw_becomes_significant_and_rmsea_stays():
    says(25, "any small flaw becomes significant", "takes the sample size out again")
    flawed = TWO.copy()
    flawed[0, 3] = flawed[3, 0] = TWO[0, 3] + 0.05
    few, many, more = (efa(exactly(flawed, n), 2).fit for n in (200, 20_000, 80_000))
    assert few.p_value > 0.5 and many.p_value < 0.001
    assert many.rmsea == pytest.approx(more.rmsea, abs=0.002)


def test_minres_rejects_a_true_model_with_uneven_loadings_too_often(rng):
    says(25, "can reject a true model several times too often")
    uneven = implied(blocks(2, [0.95, 0.95, 0.4, 0.4, 0.4, 0.4]), 0.3)
    tables = [sample(rng, uneven, 500) for _ in range(100)]
    minres, ml = (
        sum(efa(t, 2, method=how, rotation=None).fit.p_value < 0.05 for t in tables)
        for how in ("minres", "ml")
    )
    assert minres > 10 >= ml


def test_the_recipe_reads_a_code_for_gaps_as_blanks(rng, tmp_path):
    table = sample(rng, implied(blocks(1, [0.7] * 4)), 300).add_prefix("Q")
    table = table.mask(rng.random(table.shape) < 0.05)
    file = saved(table.fillna(99), tmp_path / "answers.csv")
    yours = {"file": file, "questions": list(table), "gap_codes": [99], "k": 1}
    found = run_recipe(25, tmp_path, correlations="pearson", **yours)["final"]
    assert found.loadings["F1"].tolist() == pytest.approx([0.7] * 4, abs=0.12)


def test_answers_that_pile_up_inflate_chi_square_unless_polychoric(rng):
    says(25, "in two or more questions, a third or more of people give the top answer")
    tables = [sample(rng, implied(blocks(1, [0.75] * 6)), 400) for _ in range(25)]

    def ratio(at_top, **options):
        cuts = norm.isf(at_top)[:, None] - 0.7 * np.arange(4)
        ratings = [(np.asarray(t)[:, :, None] > cuts).sum(axis=2) for t in tables]
        return np.mean([efa(t, 1, **options).fit.chi2 for t in ratings]) / 9

    piled = [0.7] * 3 + [0.15] * 3
    assert ratio([0.2] * 6) < 1.3 and ratio([0.7] + [0.15] * 5) < 1.3
    assert ratio(piled) > 2
    assert ratio(piled, correlations="polychoric") < 1.3
