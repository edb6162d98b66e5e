"""Chapter 7."""

from functools import partial
from math import sqrt

from numpy.random import default_rng

from helpers import efa, fit_by_factors
from helpers.datasets import load
from helpers.exercises.compare import COUNT, SHARE, Key, same_numbers, same_shares
from helpers.exercises.keys.small_tables import ability_tests
from helpers.factors.choosing import suggestions


def criteria_disagree() -> Key:
    return Key(
        right=3,
        same=same_numbers,
        lesson="Report every criterion: parallel analysis, RMSEA and BIC chose three, "
        "and SABIC four. Say why you set four aside.",
        mistakes={
            "Four has the best RMSEA and SABIC, but read its notes.": 4,
            "Two is simpler, but look at its RMSEA. And a lower BIC is better.": 2,
        },
        otherwise="Choose one of the three rows.",
        limits=COUNT,
    )


def rmsea_by_hand() -> Key:
    def rmsea(df: int) -> float:
        return sqrt((155 / df - 1) / 250)

    correlations, loadings, rotations = 120, 64, 6
    right = rmsea(correlations - loadings + rotations)
    return Key(
        right=right,
        same=partial(same_numbers, decimals=3),  # 0.08 would hide a wrong df
        lesson="That is the misfit beyond chance, for each degree of freedom and "
        "person. It misses the mark of 0.06, though not by much.",
        mistakes={
            "Add k(k - 1)/2 to the degrees of freedom, for rotation.": rmsea(
                correlations - loadings
            ),
            "Subtract the free loadings from the number of correlations.": rmsea(
                correlations
            ),
            "If you rounded, give more digits. If not, subtract 1 from chi-square over "
            "df, before dividing by n.": sqrt(
                155 / (correlations - loadings + rotations) / 250
            ),
            "Take the square root.": right**2,
        },
        otherwise="Find df first, with p = 16 and k = 4.",
        also=[right * sqrt(250 / 249)],  # some programs divide by n - 1
    )


def count_abilities() -> Key:
    # All the pupils give the same three numbers.
    fits = fit_by_factors(ability_tests()[load("holzinger")["grade"] == 7])
    parallel = suggestions(fits)["parallel analysis"]
    lowest, highest = fits[["bic", "sabic"]].idxmin(), fits[["bic", "sabic"]].idxmax()
    return Key(
        right=[parallel, *lowest],
        same=same_numbers,
        lesson="Keep three. Parallel analysis sets that ceiling, and SABIC's fourth "
        "factor is a Heywood case.",
        mistakes={
            "For BIC and SABIC, the lowest value is best.": [parallel, *highest],
            "Parallel analysis keeps the factors before the first that fails.": [
                parallel + 1,
                *lowest,
            ],
            "SABIC's two best values are close. Read them from the table.": [parallel]
            * 3,
        },
        otherwise="Use helpers.how_many_factors(younger).suggested.",
        limits=COUNT,
    )


def invent_a_factor() -> Key:
    tests = ability_tests()
    retest = tests["cubes"] + default_rng(0).normal(scale=0.7, size=len(tests))
    doubled = efa(tests.assign(retest=retest), 4)
    return Key(
        right=doubled.communalities["cubes"],
        same=same_shares,
        lesson="That is no new ability. A repeated measure makes a factor out of its "
        "own error.",
        mistakes={
            "That is about its value without the retest. Use "
            "tests.assign(retest=retest).": efa(ability_tests(), 3).communalities[
                "cubes"
            ],
            "That is with three factors. Fit four.": efa(
                tests.assign(retest=retest), 3
            ).communalities["cubes"],
            "That is its loading. Look at communalities.": doubled.loadings.max(axis=1)[
                "cubes"
            ],
            "That is its uniqueness. Look at communalities.": doubled.uniquenesses[
                "cubes"
            ],
        },
        otherwise="Fit four factors to the ten columns, and look at communalities.",
        also=[efa(tests.assign(retest=retest), 4, method="ml").communalities["cubes"]],
        limits=SHARE,
    )


def count_own_questions() -> Key:
    return Key(
        right=[4, 2],
        same=same_numbers,
        lesson="F2 has fewer than three, so the procedure discards this model.",
        mistakes={
            "Go by a loading's size, whatever its sign.": [3, 2],
            "A question counts only for its largest loading, and only if that is at "
            "least 0.4 in size.": [4, 3],
            "Q4 belongs to F1 alone, and Q7 is too weak for either.": [4, 4],
        },
        otherwise="For each question, find its largest loading, ignoring the sign.",
        limits=COUNT,
    )


def whole_procedure() -> Key:
    items = load("big_five").filter(regex=r"^[ACO]\d")
    picks = suggestions(fit_by_factors(items, 6))
    ceiling = picks["parallel analysis"]
    counts = {k: efa(items, k).own_questions() for k in range(1, ceiling + 1)}
    return Key(
        right=max(k for k in counts if min(counts[k]) >= 3),
        same=same_numbers,
        lesson="KMO is adequate, all 2,800 people count, and the factors are the "
        "three traits. RMSEA and TLI miss their marks, so report that too.",
        mistakes={
            "That is the ceiling. Now count each factor's own questions.": ceiling,
            "That is RMSEA's choice. Has every factor three questions of its "
            "own?": picks["RMSEA"],
            "Keep the largest model that passes, and not a smaller one.": 2,
        },
        otherwise="Up to the ceiling of parallel analysis, look at own_questions().",
        limits=COUNT,
    )
