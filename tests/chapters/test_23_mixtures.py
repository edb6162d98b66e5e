"""Hold chapter 23 against R, try to break its rules, and run its recipe."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score as ari
from sklearn.mixture import GaussianMixture

from helpers import fit_mixture as fit
from helpers import gap_test, load, standardise
from helpers.exercises.keys.small_tables import penguin_sizes
from tests.chapters.page import function_of, run_recipe, saved, says
from tests.chapters.trials import correlated
from tests.references import assert_close, reference

R = reference("groups")
SHAPES = ["spherical", "diag", "tied", "full"]


def test_em_by_hand_follows_mclust():
    e_step, m_step, log_likelihood = (
        function_of(23, name) for name in ["e_step", "m_step", "log_likelihood"]
    )
    waiting, theirs = load("old_faithful")["waiting"], R["geyser"]
    curves = function_of(23, "guess", "guess")
    assert_close(log_likelihood(waiting, curves), theirs["first_log_likelihood"])
    assert_close(m_step(waiting, e_step(waiting, curves)), theirs["first_round"])
    for _ in range(40):
        curves = m_step(waiting, e_step(waiting, curves))
    assert_close(curves, theirs["curves"], 1e-3)
    assert_close(log_likelihood(waiting, curves), theirs["log_likelihood"], 1e-5)


@pytest.mark.parametrize("shape", SHAPES)
def test_the_bic_is_that_of_mclust_with_the_other_sign(shape):
    says(23, "mclust turns the sign round")
    table = standardise(penguin_sizes())
    for k, theirs in enumerate(R["mixtures"][shape][:3], start=1):
        # Adding 0.001 to each variance costs a little.
        assert 0 < fit(table, k, shape).bic(table) + theirs["bic"] < 0.2
    exact = GaussianMixture(3, covariance_type=shape, reg_covar=0, tol=1e-12)
    exact.set_params(
        means_init=fit(table, 3, shape).means_, max_iter=5000, random_state=0
    )
    assert_close(exact.fit(table).score(table) * 342, theirs["log_likelihood"], 1e-5)


def test_mclust_agrees_on_four_components_if_it_starts_well():
    table = standardise(penguin_sizes())
    assert_close(fit(table, 4, "tied").score(table) * 342, R["best_four_tied"], 0.1)
    assert R["mixtures"]["tied"][2]["numbers"] == 24


def test_the_recipe_finds_two_invented_groups_in_tiny_units(tmp_path, rng):
    truth = np.repeat([0, 1], [90, 60])
    table = (correlated(rng, 150, 2, 0.8) + np.outer(truth, [3, -3])) * [1e-5, 1e3]
    table = pd.DataFrame(table, columns=["leaf area (m²)", "dry mass"])
    table["dry mass"] = np.exp(table["dry mass"] / 1e3)
    table.loc[150] = [np.nan, 1.0]
    found = run_recipe(
        23,
        tmp_path,
        file=saved(table.rename_axis("leaf no"), tmp_path / "leaves.xlsx"),
        row_names="leaf no",
        columns=list(table),
        to_log=["dry mass"],
        k=2,
        shape="tied",
    )
    assert found["bic"].stack().idxmin() == (2, "tied")
    assert ari(truth, found["result"]["cluster"]) == 1
    assert found["stability"](found["Z"], found["k"], found["shape"]) == 1
    assert gap_test(found["Z"], 3) < 0.05


def test_one_start_and_an_early_stop_both_cost_fit():
    says(23, "can get stuck on a poor fit", "once we tell it not to stop early")
    table = standardise(penguin_sizes())
    best = fit(table, 3, "full").bic(table)
    lone = [GaussianMixture(3, random_state=s).fit(table).bic(table) for s in range(12)]
    assert max(lone) > best + 50 and min(lone) > best - 0.2
    hasty = GaussianMixture(2, random_state=0).fit(load("old_faithful")[["waiting"]])
    assert abs(hasty.means_.min() - R["geyser"]["curves"][0][1]) > 0.05


def test_bic_finds_nothing_in_noise_unless_the_variances_may_vanish(rng):
    says(23, "a component can shrink onto a few rows")
    says(23, "the first row is our check against chance", "or comes within 10 of it")
    ours = default = 0
    for _ in range(10):
        table = standardise(correlated(rng, 25, 4, 0.5)).to_numpy()
        bar = GaussianMixture(1).fit(table).bic(table) - 10
        models = [fit(table, k, "full") for k in (4, 5)]
        ours += min(model.bic(table) for model in models) < bar
        thin = [
            GaussianMixture(k, n_init=10, random_state=0).fit(table) for k in (4, 5)
        ]
        default += min(model.bic(table) for model in thin) < bar
    assert ours == 0 and default >= 8


def test_skew_fools_bic_but_not_the_gap_test_and_logs_cure_it(rng):
    says(23, "the gap test is not fooled", "after taking logs, BIC chooses one")
    for _ in range(4):
        logs = 0.6 * correlated(rng, 300, 2, 0.6)
        for table, fooled in [
            (standardise(np.exp(logs)), True),
            (standardise(logs), False),
        ]:
            one, two = (
                fit(table.to_numpy(), k, "full").bic(table.to_numpy()) for k in (1, 2)
            )
            assert (two < one - 10) == fooled
        assert gap_test(standardise(np.exp(logs)), 4) > 0.05


@pytest.mark.parametrize(("apart", "right"), [(2.56, 0.9), (2, 0.84)])
def test_certainty_is_the_share_that_is_rightly_placed(rng, apart, right):
    says(23, "one in ten of the cluster's rows belongs elsewhere")
    says(23, "real groups that overlap a lot fail it too")
    truth = np.repeat([0, 1], 2000)
    table = standardise(rng.normal(size=(4000, 1)) + apart * truth[:, None])
    model = fit(table, 2, "tied")
    same = np.mean(model.predict(table) == truth)
    assert max(same, 1 - same) == pytest.approx(right, abs=0.02)
    assert np.allclose(function_of(23, "certainty")(model, table), right, atol=0.02)


def test_long_groups_side_by_side_are_found_though_plain_starts_can_miss_them(rng):
    says(23, "the test misses groups that touch, and long ones that lie side by side")
    truth, plain = np.repeat([0, 1], 100), []
    for _ in range(5):
        table = standardise(
            correlated(rng, 200, 2, 0.95) + np.outer(truth, [0.8, -0.8])
        )
        for shape in ["tied", "full"]:
            assert ari(truth, fit(table, 2, shape).predict(table)) > 0.9
        model = GaussianMixture(2, covariance_type="tied", n_init=10, random_state=0)
        plain.append(
            ari(truth, model.set_params(tol=1e-5, max_iter=2000).fit_predict(table))
        )
        assert gap_test(table, 2) > 0.05
    assert min(plain) < 0.1


def test_a_spike_of_zeros_and_a_stray_value_each_get_a_cluster(rng):
    says(23, "The spike gets a cluster of its own, with or without logs")
    says(23, "One stray value can make BIC add a component")
    amounts = np.exp(correlated(rng, 300, 1, 0) + 3)
    amounts[amounts < 8] = 0
    table = standardise(np.log1p(amounts))
    model = fit(table, 2, "full")
    assert ari(amounts.ravel() == 0, model.predict(table)) == 1
    assert function_of(23, "certainty")(model, table).min() > 0.995
    stray = standardise(np.vstack([correlated(rng, 150, 3, 0.5), [8, 0, 0]]))
    assert fit(stray, 2, "tied").bic(stray) < fit(stray, 1, "tied").bic(stray) - 10


def test_columns_in_tiny_units_are_refused(rng):
    with pytest.raises(ValueError, match=r"varies so little.*standardise"):
        fit(rng.normal(size=(50, 2)) / 100, 2, "full")


def test_a_cut_through_one_cloud_can_be_stable(rng):
    says(23, "A cut through the middle of one group can come back every time")
    table = standardise(correlated(rng, 500, 2, 0.9))
    assert function_of(23, "stability")(table, 2, "spherical") > 0.8


def test_a_full_oval_takes_as_many_numbers_as_the_text_says(rng):
    says(23, "in 20 columns takes 210 numbers")
    table = rng.normal(size=(100, 20))
    model = fit(table, 1, "full")
    price = model.bic(table) + 200 * model.score(table)
    assert price / np.log(100) == pytest.approx(210 + 20)  # and its 20 means


@pytest.mark.parametrize("apart", [0, 5])
def test_a_cluster_is_separate_from_all_others_only_if_it_is_real(rng, apart):
    says(23, "is a separate group if all of its p-values are below 0.05")
    passed = []
    for _ in range(15):
        centres = apart * np.eye(3)[rng.integers(3, size=300)]
        table = correlated(rng, 300, 3, 0 if apart else 0.5) + centres
        model = fit(table, 3, "spherical")
        # Each test leaves out one cluster, and so is of the other two.
        gaps = [gap_test(table[model.predict(table) != c], 2) < 0.05 for c in range(3)]
        passed += [np.delete(gaps, c).all() for c in range(3)]
    assert np.mean(passed) > 0.9 if apart else np.mean(passed) < 0.05


def test_the_rule_for_logs_catches_a_mild_tail_and_spares_a_bell(rng):
    says(23, "If a column's skew is above 0.5")
    normal = pd.DataFrame(rng.normal(0, 0.3, (200, 300)))
    assert (np.exp(normal).skew() > 0.5).mean() > 0.9
    assert (normal.skew() > 0.5).mean() < 0.02


def test_a_tail_of_low_values_is_sliced_too_and_logs_make_it_worse(rng):
    says(23, "logs make it worse", "It can be sliced too")
    for _ in range(5):
        marks = pd.DataFrame(100 - 10 * np.exp(0.5 * correlated(rng, 300, 2, 0.5)))
        assert (np.log(marks).skew() < marks.skew()).all()
        table = standardise(marks)
        assert fit(table, 2, "full").bic(table) < fit(table, 1, "full").bic(table) - 10
        assert gap_test(table, 3) > 0.05
