"""The exercises, tried as students do them: rightly in many ways, and wrongly."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score
from statsmodels.stats.outliers_influence import variance_inflation_factor

import helpers
from helpers import check, load
from helpers.exercises.catalogue import answer_keys
from helpers.exercises.keys.small_tables import ability_tests, penguin_sizes, stripes

KEYS = {name: cache(key) for name, key in answer_keys().items()}


def right_number(name, kinds="f"):
    """The answer, if it is one number of these kinds, and otherwise None."""
    right = np.asarray(KEYS[name]().right)
    return right.item() if right.ndim == 0 and right.dtype.kind in kinds else None


def blames_the_method(feedback):
    return not feedback and "digits" not in feedback.advice


@pytest.mark.parametrize("name", KEYS)
def test_a_right_number_is_right_however_it_is_written(name):
    assert check(name, KEYS[name]().right)
    if (right := right_number(name, "fi")) is not None:
        text = f"{right:.4f}"
        for form in (
            [right],
            pd.Series([right]),
            np.float32(right),
            float(f"{right:.3g}"),
            f" {text} ".replace("-", "−"),
            text.replace(".", ","),
            f"{100 * right:.4f} %",
        ):
            assert check(name, form), form


@pytest.mark.parametrize("name", KEYS)
def test_a_slip_in_writing_a_number_is_never_blamed_on_the_method(name):
    if (right := right_number(name)) is None:
        return
    for decimals in range(5):
        if rounded := round(right, decimals):
            assert not blames_the_method(check(name, rounded)), rounded
    whole, fraction = f"{right:.3f}".split(".")
    assert "7.5, not 7,5" in check(name, (int(whole), int(fraction))).advice
    with_sign = check(name, f"{right:.5f}%")
    assert not with_sign
    assert "per cent" in with_sign.advice


# Chance decides the first four, and the last is close to 0 by any fair method.
LOOSE = [
    "copy-the-sites",
    "wrong-restriction",
    "select-from-noise",
    "wrong-spread",
    "signal-in-the-thin-axis",
]


@pytest.mark.parametrize("name", sorted(set(KEYS) - set(LOOSE)))
def test_a_wrong_number_is_not_right(name):
    if (right := right_number(name, "fi")) is not None:
        for wrong in (right * 1.0437, right * 0.9563, right * 10, right + 1, 0, True):
            assert not check(name, wrong), wrong


@pytest.mark.parametrize("name", KEYS)
def test_a_known_mistake_is_not_right_once_it_is_rounded(name):
    key = KEYS[name]()
    for wrong in key.mistakes.values():
        if np.asarray(wrong).dtype.kind == "f":
            # Dividing by n - 1 in one place shows only in the third decimal.
            for decimals in (3, 4) if name == "eta-by-hand" else (2, 3, 4):
                assert not check(name, np.round(wrong, decimals)), wrong


@pytest.mark.parametrize(
    ("exercise", "answer"),
    [
        ("1.1", "Set B"),
        ("1.2", -0.6),
        ("1.3", {"all": -0.24, "Gentoo": 0.64}),
        ("1.3", ["-0,24", "0,64"]),
        ("1.4", 0.02),
        ("2.1", 0.9999999999),
        ("2.2", [[26.6, 40.2], [-9.2, 38.7], [-0.49, 46.9]]),
        ("2.4", -0.03),
        ("3.1", "Vienna and Rome"),
        ("3.2", (1045, 1704, 1409)),
        ("3.2", [1050, 1700, 1410]),
        ("3.3", 2.8),
        ("3.4", np.array([21.0, 43.0])),
        ("4.1", "Mechanics"),
        ("4.3", "69%"),
        ("4.4", -0.99),
        ("5.1", "SCHWARZL"),
        ("5.2", -4.15),
        ("5.3", 37),
        ("5.4", 0.89 + 0.09),
        ("6.1", 0.25),
        # From the printed pattern and the factor correlations, to two decimals.
        ("6.2", 0.03**2 + 0.38**2 + 0.46**2 + 2 * 0.38 * 0.46 * 0.26 + 0.0131),
        ("6.2", "46%"),
        ("6.3", 0.75),
        ("6.4", 0.7),
        ("7.1", "3"),
        ("7.2", np.sqrt((155 - 62) / (62 * 249))),
        ("7.2", 0.077),
        ("7.2", 0.078),
        ("7.3", (3, 3, 4)),
        ("7.4", 85),
        ("8.1", "brown"),
        ("8.2", (-0.49 * 22 + 0.55 * 6 - 0.21 * 8 + 0.16 * 4) / 40 / 0.2088**0.5),
        ("8.2", (-0.49 * 22 + 0.55 * 6 - 0.21 * 8 + 0.16 * 4) / 40 / 0.46),
        ("8.3", "Kenya"),
        ("8.4", 1.0000000000000004),
        ("9.1", "25%"),
        ("9.2", 0.56),
        ("9.3", "mayo"),
        ("9.4", 3.16 / 4.58),
        ("10.1", 15),
        ("10.1", "0,15"),
        ("10.2", 0.253 / (0.747 / 18)),
        ("10.3", 1 - (1 - 0.49) * 28 / 26),
        ("10.4", 0.003),
        ("10.4", 0.02),
        ("10.4", 2 / 101),
        ("11.1", "heather"),
        ("11.2", 0.298),
        ("11.3", "21%"),
        ("11.4", 0.01),
        ("12.1", "Oxygen"),
        ("12.2", 1.35**2),
        ("12.3", 0.37),
        ("12.4", 0.96),
        ("13.1", "31%"),
        ("13.2", 0.48),
        ("13.3", "specific_leaf_area"),
        ("13.4", 122 / 200),
        ("14.1", 0.6 / 3),
        ("14.2", 1 / (1 - 0.970)),
        ("14.3", 6.1),
        ("14.4", 250),
        ("15.1", "option c"),
        ("15.2", [1.7, 1.9, -0.15]),
        ("15.2", {"midarm": -0.15, "thigh": 1.89, "triceps": 1.68}),
        ("15.3", 6.0),
        ("15.4", 0),
        ("15.4", 0.001),
        ("16.1", 36),
        ("16.2", (0.0044 + 0.0175 + 0.0540) / 2 / 3),
        ("16.3", "294"),
        ("16.4", np.int64(23)),
        ("how-many-are-real", "25%"),
        ("mahalanobis-by-hand", [4.4, 10]),
        # From axes of 0.71 and 0.707, and from coordinates of 2.83 and 1.41.
        ("17.2", [(4 * 0.71) ** 2 / 1.8, (2 * 0.71) ** 2 / 0.2]),
        ("17.2", [4.48, 10.08]),
        ("17.2", [4.5, 10.1]),
        ("17.2", [(4 * 0.707) ** 2 / 1.8, (2 * 0.707) ** 2 / 0.2]),
        ("17.2", [2.83**2 / 1.8, 1.41**2 / 0.2]),
        ("17.2", [4.45, 9.94]),
        ("17.3", 1.2),
        ("17.4", 28),
        ("18.1", "(b)"),
        ("18.2", 0.104),
        ("18.3", "9%"),
        ("18.4", -0.04),
        ("19.1", "jaccard distance"),
        ("19.2", 0.88),
        ("19.3", "74%"),
        ("19.4", [0.29, 0.07]),
        ("20.1", 0.06),
        ("20.2", (4.30 - 3.40) / (3.40 / 18)),
        ("20.3", 0.08),
        ("20.3", "7.9%"),
        ("20.4", 7.7),
        ("21.1", 1 / 16),
        ("21.1", 0.063),
        ("21.2", 11 / 15),
        ("21.3", "5.3%"),
        ("21.4", 0.001),
        ("21.4", 0.01),
        ("read-a-confusion-table", "30%"),
        ("hotelling-by-hand", 66 * 1.6),
        ("hotelling-by-hand", 105),
        ("which-school", "68%"),
        ("one-centre", [57, 87.5]),
        ("one-centre", (0.57, 0.88)),
        ("expected-misplaced", 200 * (1 - 0.85)),
        ("membership-by-hand", 0.013 / (0.013 + 0.024)),
        ("kinds-of-eruption", [1, 0.83]),
        ("mixture-of-ratings", "5"),
        ("25.1", "paper B"),
        ("25.2", 17 / 20),
        ("25.2", "85%"),
        ("25.3", 0.17),
    ],
)
def test_right_work_is_right(exercise, answer):
    assert check(exercise, answer)


@pytest.mark.parametrize(
    ("exercise", "answer", "advice"),
    [
        ("1.2", -1.2, "between -1 and 1"),
        ("1.2", 0.6, "Standardise both"),
        ("1.3", [-0.2, 0.6], "more digits"),
        ("1.3", [(0, 24), (0, 64)], "comma"),
        ("2.4", 0, "more digits"),
        ("3.2", ["1,045", "1,704", "1,409"], "decimals or thousands"),
        ("3.2", [1000, 2000, 1000], "more digits"),
        ("3.4", [-21, -43], "cannot be negative"),
        ("3.4", [21.004, 43], "Count"),
        ("4.3", 0.7, "more digits"),
        ("4.3", 70, "more digits"),
        ("4.3", 0.68, "keep more digits"),
        ("4.3", "688%", "between 0 and 1"),
        ("4.4", -1, "more digits"),
        ("6.4", 0.61, "true loading"),
        ("7.2", 0.08, "more digits"),
        ("9.2", 0.5587, "ddof=0"),
        ("10.1", "0.15%", "per cent"),
        ("10.1", (0, 15), "comma"),
        ("10.1", -0.15, "between 0 and 1"),
        ("10.4", 0, "above 0"),
        ("10.4", -0.003, "above 0"),
        ("10.4", 1.003, "at most 1"),
        ("10.4", 0.05, "Test the RDA"),
        ("10.4", 0.0263, "Test the RDA"),
        ("10.4", 1e-9, "Test the RDA"),
        ("10.4", 0.58, "20 real meadows"),
        ("11.2", 0.3, "more digits"),
        ("11.4", 0, "above 0"),
        ("11.4", -0.005, "above 0"),
        ("11.4", 0.0001, "Loop"),
        ("11.4", 0.16, "Loop"),
        ("12.2", -1.83, "cannot be negative"),
        ("13.4", 0.6, "more digits"),
        ("14.2", 0.03, "at least 1"),
        ("14.4", 248.3, "close"),
        ("15.4", -0.001, "between 0 and 1"),
        ("15.4", 0.004, "PCA(1)"),
        ("15.4", 0.05, "PCA(1)"),
        ("16.2", 0.01, "more digits"),
        ("16.3", 294.1, "log_density"),
        ("16.3", 290, "log_density"),
        ("mahalanobis-by-hand", [(4, 4), 10], "comma"),
        ("17.1", "130%", "between 0 and 1"),
        ("25.1", "A", "fewest people"),
        ("25.2", (21 - 80 / 28) / 20, "leaves 20"),
        ("25.2", 17 / 21, "ends at 1"),
        ("25.2", 3 / 20, "that is left"),
        ("17.2", [-4.44, 10], "cannot be negative"),
        ("17.2", [2.11, 3.16], "Square them"),
        ("17.2", [10, 4.44], "other order"),
        ("17.2", [4.7, 10.5], "use the formula"),
        ("17.3", -1.2, "cannot be negative"),
        ("17.4", -28, "cannot be negative"),
        ("17.5", -1, "cannot be negative"),
        ("18.2", 0.1, "more digits"),
        ("18.3", -0.003, "That is the gain"),
        ("19.1", "Bray–Curtis", "some lists lack"),
        ("19.2", 0.12, "what the cores share"),
        ("19.3", 0.118, "the stress"),
        ("19.4", [0.07, 0.29], "other order"),
        ("20.1", 0.08, "Only the smallest"),
        ("20.2", 2.77, "all four kinds"),
        ("20.3", 0.248, "Hold water fixed"),
        ("20.4", 0.001, "p-value"),
        ("21.1", 0.031, "two ways tie"),
        ("21.2", 10 / 15, "counts too"),
        ("21.2", 0.75, "Add nothing"),
        ("21.3", 0.277, "ignores space"),
        ("21.4", 0, "above 0"),
        ("read-a-confusion-table", "60%", "named ill"),
        ("hotelling-by-hand", 51.9, "That is F"),
        ("hotelling-by-hand", 1.6, "That is the ratio"),
        ("which-school", 0.73, "its own rows"),
        ("one-centre", [0.875, 0.57], "other order"),
        ("expected-misplaced", 170, "Count the rest"),
        ("membership-by-hand", 0.68, "by its share"),
        ("kinds-of-eruption", [0.83, 1], "other order"),
        ("mixture-of-ratings", 1, "the truth"),
    ],
)
def test_a_wrong_answer_gets_the_hint_for_its_own_fault(exercise, answer, advice):
    feedback = check(exercise, answer)
    assert feedback.verdict == "not yet right"
    assert advice in feedback.advice


def test_scores_from_rounded_loadings_are_right_and_from_other_loadings_are_not():
    pair = load("marks")[["algebra", "analysis"]]
    centred = pair - pair.mean()
    for scores in (centred @ [0.53, 0.85], (pair - [50.6, 46.7]) @ [-0.533, -0.846]):
        assert check("4.2", scores)
        assert check("4.2", scores.round(1))
    for loadings in ([0.55, 0.83], [0.71, 0.71], [0.85, 0.53]):
        assert not check("4.2", centred @ loadings)


@pytest.mark.parametrize("permutations", [99, 100, 199, 250, 499, 999, 2000, 9999])
def test_any_seed_and_any_fair_count_of_permutations_is_right(permutations):
    rooted = helpers.hellinger(load("dune_plants")).to_numpy()
    junk, copies = (
        np.random.default_rng(1).normal(size=(20, 1)),
        np.repeat(range(20), 5),
    )
    columns = np.random.default_rng(0).normal(size=(24, 20)).T
    copied, real = helpers.rda(rooted[copies], junk[copies]), helpers.rda(rooted, junk)
    singles = [helpers.cca(load("lichen_cover"), column) for column in columns]
    best = sorted(singles, key=lambda model: -model.r2)[:2]
    for seed in range(5):
        how = {"permutations": permutations, "seed": seed}
        assert check("10.4", copied.test(**how).p_value)
        assert "real meadows" in check("10.4", real.test(**how).p_value).advice
        assert check("11.4", min(model.test(**how).p_value for model in best))


def test_k_means_by_scikit_learn_is_right_at_any_seed():
    sizes, points = penguin_sizes(), stripes()
    z = (sizes - sizes.mean()) / sizes.std()
    for seed in range(15):
        assert check("2.3", KMeans(3, n_init=10, random_state=seed).fit_predict(z))
        single = KMeans(3, n_init=1, random_state=seed).fit(z)
        assert bool(check("2.3", single.labels_)) == (single.inertia_ < 378.5)
        halves = KMeans(2, n_init=1, random_state=seed).fit_predict(points)
        assert check("2.4", adjusted_rand_score(points["y"], halves))


@pytest.mark.filterwarnings("ignore::helpers.HeywoodWarning")  # in another factor
def test_other_noise_is_right_with_the_slip_and_wrong_without_it():
    loadings = np.zeros((8, 3))
    loadings[range(8), [0, 0, 0, 1, 1, 2, 2, 2]] = [
        0.8,
        0.7,
        0.6,
        0.8,
        0.7,
        0.8,
        0.7,
        0.6,
    ]
    phi = [[1, 0.6, 0], [0.6, 1, 0], [0, 0, 1]]
    factors = np.random.default_rng(0).multivariate_normal(
        [0, 0, 0], phi, size=1000, method="cholesky"
    )
    uniqueness = 1 - (loadings**2).sum(axis=1)

    def answer(seed, scale):
        noise = np.random.default_rng(seed).normal(scale=scale, size=(1000, 8))
        fit = helpers.efa(factors @ loadings.T + noise, 3)
        return fit.loadings.iloc[-1].abs().max()

    assert all(check("6.4", answer(seed, uniqueness)) for seed in range(1, 11))
    assert not check("6.4", answer(1, uniqueness**0.5))


def test_other_libraries_and_fair_choices_are_right():
    answers = load("big_five").loc[:, "A1":"O5"].dropna()
    answers[["A1", "C4", "C5", "E1", "E2", "O2", "O5"]] *= -1
    apart = squareform(np.sqrt(2 * (1 - answers.corr())), checks=False)
    assert check("3.3", linkage(apart, "ward")[-1, 2])

    tests = ability_tests()
    tests["retest"] = tests["cubes"] + np.random.default_rng(0).normal(0, 0.7, 301)
    assert check("7.4", helpers.efa(tests, 4, method="ml").communalities["cubes"])

    marks = load("marks") - load("marks").mean()
    x, y = (t @ t.T for t in (marks.iloc[:, :2].values, marks.iloc[:, 2:].values))
    assert check("12.3", np.trace(x @ y) / np.sqrt(np.trace(x @ x) * np.trace(y @ y)))

    rng = np.random.default_rng(1)
    parts = rng.normal(size=(500, 10))
    table = np.column_stack([parts, parts.sum(axis=1) + rng.normal(0, 0.2, 500)])
    assert check("14.4", variance_inflation_factor(table, 10))

    rng = np.random.default_rng(1)
    before = rng.normal(80, 15, size=200)
    after = before - rng.normal(3, 2, size=200)
    satisfaction = before - after + rng.normal(size=200)
    first = PCA(1).fit_transform(np.column_stack([before, after])).ravel()
    assert check("15.4", np.corrcoef(first, satisfaction)[0, 1] ** 2)
