"""A wrong argument to a method gets our own message, which names it."""

import numpy as np
import pytest

import helpers

MARKS = helpers.load("marks")
WEIGHTS = 1 + np.arange(88) % 3
COVER, SOIL = (
    helpers.load("lichen_cover"),
    helpers.load("lichen_soil")[["Al", "P", "K"]],
)
BIRDS = {
    "environment": helpers.load("bird_sites"),
    "abundance": helpers.load("bird_counts"),
    "traits": helpers.load("bird_traits"),
}
MODEL, APART = helpers.rda(COVER, SOIL), helpers.distances(MARKS)
TREE, SHUFFLE = helpers.hierarchical(APART), {"permutations": 19, "seed": 0}
BRAY = helpers.distances(COVER, "bray-curtis")
DESIGNED = SHUFFLE | {"within": np.arange(24) // 8, "units": np.arange(24) // 2}
RATINGS = MARKS // 20
SURVEY = {"correlations": "polychoric", "weights": 1 + np.arange(88) % 2}
# Each function, with a right value for every argument.
CALLS = [
    (helpers.standardise, {"table": MARKS}),
    (helpers.hellinger, {"counts": COVER}),
    (helpers.distances, {"table": MARKS, "metric": "manhattan"}),
    (helpers.rarefy, {"counts": MARKS, "size": 20, "seed": 0}),
    (helpers.spatial_eigenvectors, {"positions": SOIL, "count": 2}),
    (helpers.pcoa, {"distance_table": APART}),
    (helpers.nmds, {"distance_table": BRAY, "dimensions": 2, "starts": 1, "seed": 0}),
    (helpers.dbrda, {"distance_table": BRAY, "predictors": SOIL, "formula": "Al * P"}),
    (
        helpers.permanova,
        {"distance_table": BRAY, "predictors": SOIL, "sequential": True} | DESIGNED,
    ),
    (helpers.dispersion, {"distance_table": BRAY, "groups": SOIL["Al"] > 100}),
    (helpers.dispersion(BRAY, SOIL["Al"] > 100).test, SHUFFLE),
    (helpers.fit_variables, {"result": helpers.ca(COVER), "table": SOIL} | DESIGNED),
    (helpers.kmeans, {"table": MARKS, "k": 2, "restarts": 1, "seed": 0}),
    (helpers.hierarchical, {"distance_table": APART, "linkage": "ward"}),
    (helpers.correlation_limit, {"table": MARKS, "method": "spearman", "seed": 0}),
    (helpers.how_many_clusters, {"table": MARKS[:12], "most": 2, "seed": 0}),
    (helpers.coinertia(COVER, SOIL).in_new_rows, {"axes": 2, "seed": 0}),
    (helpers.chance_line, {"method": helpers.pca, "table": MARKS[:20], "scale": False}),
    (helpers.gap_test, {"table": MARKS, "k": 2, "seed": 0}),
    (helpers.fit_mixture, {"table": MARKS, "k": 1, "shape": "tied", "seed": 0}),
    (TREE.cut, {"k": 2}),
    (TREE.cut, {"height": 2.0}),
    (helpers.pca, {"table": MARKS, "scale": True, "supplementary": "algebra"}),
    (helpers.pca, {"table": MARKS, "weights": WEIGHTS}),
    (helpers.pca(MARKS).loading_intervals, {"resamples": 40, "seed": 0, "axes": 2}),
    (helpers.famd, {"table": MARKS, "supplementary": "algebra", "weights": WEIGHTS}),
    (helpers.mca, {"table": MARKS > 50, "weights": WEIGHTS}),
    (
        helpers.describe_groups,
        {"groups": MARKS["algebra"] > 50, "table": MARKS, "weights": WEIGHTS},
    ),
    (helpers.pca(MARKS).project, {"new_rows": MARKS}),
    (helpers.ca, {"counts": COVER, "supplementary": COVER.columns[0]}),
    (helpers.chance_line, {"method": helpers.famd, "table": MARKS[:20], "seed": 0}),
    (helpers.ca_chance, {"counts": COVER, "separate_cases": False, "seed": 0}),
    (helpers.mca, {"table": helpers.load("tea").iloc[:, :19], "supplementary": "age"}),
    (
        helpers.weighted_svd,
        {"table": MARKS, "row_weights": np.ones(88), "column_weights": np.ones(5)},
    ),
    (
        helpers.rda,
        {"response": COVER, "predictors": SOIL, "given": "K", "scale": False},
    ),
    (helpers.cca, {"counts": COVER, "predictors": SOIL, "given": "K"}),
    (MODEL.scores, {"scaling": 1}),
    (MODEL.test, SHUFFLE),
    (MODEL.test_terms, SHUFFLE | {"sequential": False}),
    (MODEL.test_axes, SHUFFLE),
    (helpers.forward_selection, {"full": MODEL, "alpha": 0.05} | SHUFFLE),
    (helpers.partition_variation, {"model": MODEL, "sets": {"a": "Al", "b": ["P"]}}),
    (helpers.coinertia, {"x": COVER, "y": SOIL, "scale": (True, True)}),
    (helpers.coinertia(COVER, SOIL).test, SHUFFLE),
    (helpers.rlq, BIRDS),
    (helpers.rlq(**BIRDS).test, SHUFFLE),
    (helpers.fourth_corner, BIRDS | SHUFFLE),
    (
        helpers.efa,
        {
            "table": MARKS,
            "n_factors": 1,
            "method": "ml",
            "rotation": "varimax",
            "seed": 0,
        },
    ),
    (helpers.efa, {"table": MARKS.corr(), "n_factors": 1, "n": 88}),
    (helpers.efa, {"table": RATINGS, "n_factors": 1} | SURVEY),
    (helpers.how_many_factors, {"table": RATINGS, "most": 1} | SURVEY),
    (helpers.efa(MARKS, 1).scores, {"table": MARKS}),
    (helpers.efa(MARKS, 1).own_questions, {"least": 0.4}),
    (helpers.efa(MARKS, 1).loadings_table, {"least": 0.3}),
    (helpers.efa(MARKS, 1).loading_intervals, {"resamples": 40, "seed": 0}),
    (
        helpers.reliability,
        {"items": RATINGS, "reverse": [], "ends": (0, 5), "weights": SURVEY["weights"]},
    ),
    (helpers.reliability(MARKS).scores, {"fewest": 2}),
    (helpers.fit_by_factors, {"table": MARKS, "most": 1, "method": "ml", "seed": 0}),
    (helpers.how_many_factors, {"table": MARKS, "most": 1, "method": "ml", "seed": 0}),
    (helpers.vif, {"predictors": SOIL, "per_column": True}),
    (helpers.outlier_distances, {"table": MARKS, "seed": 0}),
    (
        helpers.try_removal,
        {"predictors": MARKS.iloc[:, :2], "outcome": MARKS["algebra"]}
        | {"threshold": 3, "seed": 0},
    ),
    (helpers.condition_indices, {"predictors": SOIL, "centred": True}),
]
WRONG = {
    "a word": "False",
    "negative": -3,
    "nan": np.nan,
    "ragged": [[1, 2], [3]],
    "a function": helpers.ca,
    "another result": helpers.pca(MARKS),
    "a table of words": helpers.load("tea").iloc[:2, :1],
    "an array of arrays": np.ones((2, 2, 2)),
    "a dictionary": {"a": 1, "b": 2},
    "a mixed list": ["Al", None, 3.5],
}


def is_ours(error):
    innermost = error.traceback[-1]
    return "helpers" in innermost.path.parts and "raise" in str(innermost.statement)


@pytest.mark.parametrize(
    "function, right", CALLS, ids=[f.__qualname__ for f, _ in CALLS]
)
def test_nonsense_in_any_argument_gets_our_own_message(function, right):
    function(**right)
    for name in right:
        for kind, value in WRONG.items():
            with pytest.raises(ValueError) as error:
                function(**right | {name: value})
                pytest.fail(f"{name} took {kind}")
            assert is_ours(error), f"{name}, {kind}: {error.value}"


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: helpers.kmeans(MARKS, 2, restarts=0), "restarts must be.*at least 1"),
        (lambda: helpers.kmeans(MARKS, True), "whole number k"),
        (lambda: helpers.kmeans(MARKS, 2, seed=1.5), "seed must be a whole"),
        (lambda: helpers.efa(MARKS, "2"), "n_factors must be a whole number.*'2'"),
        (lambda: helpers.pca(MARKS, scale="no"), "scale must be True or False"),
        (lambda: helpers.pca(MARKS, supplementary=MARKS["algebra"]), "takes the names"),
        (
            lambda: helpers.pca(MARKS, supplementary=MARKS[["algebra"]]),
            "takes the names",
        ),
        (lambda: helpers.pca("marks.csv"), "read_table"),
        (lambda: helpers.rda(COVER, "Al"), r"values, not their names: table\['Al'\]"),
        (lambda: helpers.rda(COVER, SOIL, given=("P", "k")), "no column 'k' for given"),
        (lambda: helpers.forward_selection(COVER), "result of rda or cca"),
        (lambda: helpers.forward_selection(MODEL, alpha=5), "alpha must be"),
        (lambda: helpers.forward_selection(MODEL, permutations=9), "at least 19"),
        (
            lambda: helpers.partition_variation(MODEL, {"a": "Al", "b": "N"}),
            "'N' is not",
        ),
        (lambda: helpers.partition_variation(MODEL, {"a": "Al", "b": []}), "'b'"),
        (lambda: MODEL.test(10**9), "permutations must be.*to 10"),
    ],
)
def test_the_message_names_the_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_distances_are_matched_by_label():
    assert np.allclose(helpers.hierarchical(APART.iloc[:, ::-1]).heights, TREE.heights)
