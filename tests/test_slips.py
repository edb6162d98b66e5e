"""Every argument of the figures, the outlier functions and download, got wrong."""

import inspect
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import helpers
from helpers import plots
from tests import examples as e
from tests.references import assert_close

TABLE, OUTCOME, PARCELS = helpers.simulate_parcels(45, columns=2)
LONG = helpers.simulate_parcels(60, columns=2)
TWO, NAN, PANEL = e.HABITAT[["wet", "warm"]], float("nan"), Figure().subplots()
PARCELLED = {"table": TABLE, "parcels": PARCELS}
NMDS = helpers.nmds(helpers.distances(e.HABITAT), starts=1)
OUTLINED = {"ax": PANEL, "points": TWO, "groups": e.SOIL}
TIMES = pd.Series(["May"] * 6 + ["June"] * 8, e.SITES, name="time")

# A sound call of each function. Each trial spoils one argument of it.
SOUND = {
    helpers.download: {"name": "Oak_data_47x216.csv"},
    helpers.log_density: {"sample": TWO},
    helpers.bandwidth_matrix: {"sample": TWO},
    helpers.outlier_scores: PARCELLED,
    helpers.outlier_distances: {"table": TABLE},
    helpers.try_removal: {"predictors": LONG.table, "outcome": LONG.outcome},
    helpers.simulate_parcels: {},
    helpers.add_faults: PARCELLED | {"count": 3, "kind": "gross"},
    helpers.smle: {"predictors": TABLE, "outcome": OUTCOME},
    helpers.outlier_study: PARCELLED | {"outcome": OUTCOME, "models": []},
    helpers.read_study: {"folder": Path(__file__).parent / "saved_study_1"},
    plots.arrows: {"ax": PANEL, "tips": TWO},
    plots.biplot: {"result": e.PCA},
    plots.ca_map: {"result": e.CA},
    plots.category_map: {"result": e.MCA},
    plots.clustered_heatmap: {
        "table": e.COUNTS,
        "row_tree": e.TREE,
        "column_tree": e.COLUMN_TREE,
    },
    plots.contributions: {"result": e.PCA},
    plots.correlation_circle: {"result": e.PCA},
    plots.correlation_heatmap: {"correlations": e.COUNTS.corr()},
    plots.dendrogram: {"tree": e.TREE},
    plots.fourth_corner_table: {"tests": e.PAIRS},
    plots.heatmap: {"table": TWO},
    plots.highlight: {"ax": PANEL, "points": TWO},
    plots.individuals: {"result": e.PCA},
    plots.label_points: {"ax": PANEL, "points": TWO},
    plots.memberships: {"runs": pd.DataFrame([[1, 1, 2], [2, 1, 1]])},
    plots.paired_sites: {"result": e.COINERTIA},
    plots.path_diagram: {"model": (e.LOADINGS, e.BETWEEN)},
    plots.permutations: {"test": e.RDA.test(19)},
    plots.scatter: {"table": TWO},
    plots.scatter_matrix: {"table": TWO},
    plots.scree: {"result": e.PCA},
    plots.side_map: {"result": e.RLQ, "of": "traits"},
    plots.site_shifts: {"result": e.RDA},
    plots.slider: {
        "figure": Figure((1, 1)),
        "draw": str,
        "values": [1],
        "name": "x",
        "still": 1,
    },
    plots.study_boxes: {"results": e.FITS},
    plots.triplot: {"result": e.RDA},
    plots.use_style: {},
    plots.ellipses: OUTLINED,
    plots.hulls: OUTLINED,
    plots.fitted_arrows: {"ax": PANEL, "fitted": helpers.fit_variables(NMDS, TWO)},
    plots.shepard: {"result": NMDS},
    plots.response_curves: {
        "result": helpers.rda(e.COUNTS, e.SOIL, given=TIMES),
        "times": TIMES,
        "treatments": e.SOIL,
        "control": "clay",
    },
    plots.venn: {"parts": helpers.partition_variation(e.RDA, {"a": "wet", "b": "lit"})},
}

COUNT = ["3", 2.5, -1, NAN, True]
SWITCH = ["False", None, 2, [True]]
CHOICE = ["Nonsense", 3, None]
NO_TABLE = [None, "marks", e.PCA, TWO.assign(wet="x"), TWO.mask(TWO > 1)]
NO_RESULT = [None, e.COUNTS, e.TREE, e.PCA.eigenvalues, helpers.pca]
PER_ROW = ["soil", [1, 2], e.SOIL[1:], TWO, {"a": ["A1", "A2"]}, e.TREE, True]
LAYER = ["False", 2.5, -1, NAN, ["Bolt"], [True, False], [["s1"]], e.TREE]
OTHER_RESULTS = {
    plots.biplot: [e.CA, e.RDA, e.RLQ],
    plots.ca_map: [e.PCA, e.MCA, e.CCA],
    plots.category_map: [e.CA, e.COINERTIA],
    plots.correlation_circle: [e.MCA, e.RDA, e.COINERTIA],
    plots.individuals: [e.RDA, e.COINERTIA],
    plots.paired_sites: [e.PCA, e.RLQ],
    plots.response_curves: [e.PCA],
    plots.shepard: [e.PCA],
    plots.site_shifts: [e.PCA, e.RDA.residual],
    plots.triplot: [e.CA, e.RDA.scores()],
}
# Wrong values by argument, or by function and argument where its meaning differs.
WRONG = {
    "alpha": ["0.05", 5, -0.05, NAN, None],
    "ax": ["left", 1, Figure(), Figure().subplots(1, 2), plt],
    "axes": [
        (0, 1),
        (1, 99),
        (-1, 1),
        (1, 1),
        (1, 2, 3),
        2,
        "12",
        None,
        PANEL,
        ("1", "2"),
        [[1, 2]],
        Figure().subplots(1, 2),
    ],
    "axis": [0, 99, "1", 1.5, (1, 2), [1], None, True, PANEL],
    "bandwidth": [
        "Scott",
        "0.3",
        0,
        -1,
        NAN,
        np.inf,
        1e-200,
        True,
        None,
        ["scott"],
        ["a", "b"],
        [1],
        [1, -1],
        [1, NAN],
        [1, np.inf],
        [1, None],
        [[1, 0], [0]],
        {"wet": 1},
        np.ones((2, 2)),
        [[1, 0.5], [0, 1]],
        np.eye(3),
        TWO,
    ],
    "benchmarks": [
        1,
        [2, 1],
        {"a": "1"},
        {"a": NAN},
        {"a": None},
        {"a": TWO},
        {"a": [[1, 2]]},
    ],
    "blocks": PER_ROW,
    "by": [*CHOICE, ["model", "kind"]],
    "colour": ["blu", 3, None, ["red", "blue"]],
    "colourbar": SWITCH,
    "colours": ["blu", 3, None, ["red", "blue"], ["blu"] * 14],
    "column_tree": [*NO_RESULT[:2], e.TREE],
    "columns": [*COUNT, 0, None, ["A1", "A2"]],
    "correlations": [*NO_TABLE, e.COUNTS, 1.5 * e.BETWEEN],
    "count": [*COUNT, 0.05, 46, None, "gross"],
    "dashed": SWITCH,
    "decimals": [*COUNT, None],
    "draw": [None, "draw"],
    "equal": SWITCH,
    "figure": [None, PANEL, (Figure(), PANEL)],
    "fitted": SWITCH,
    "folder": ["", 3, True, __file__, Path(__file__, "x"), Path(__file__).parent],
    "groups": [*PER_ROW, e.SOIL.where(e.SOIL == "clay")],
    "heights": ["3", NAN, -1, None, True, [1, "2"], e.TREE],
    "jobs": ["2", 0, 1.5, NAN, True],
    "k": [*COUNT, 0, 11, [2, 3]],
    "kind": [*CHOICE, ["gross"]],
    "kinds": [*CHOICE, [], [["gross"]]],
    "label": ["False", "Bolt", 3, NAN, ["s1", "Bolt"], [True, False], [["s1"]]],
    (plots.clustered_heatmap, "label"): [True, ["a", "b"], None],
    (plots.heatmap, "label"): [True, ["a", "b"], None],
    "least": ["0.3", 30, -0.3, NAN, None],
    "legend": SWITCH,
    "limits": [1, "01", (1, -1), (1, 1), (0, NAN), (0, 1, 2), ("0", "1")],
    "model": [
        *NO_RESULT,
        e.LOADINGS,
        (e.LOADINGS,),
        (e.LOADINGS, None),
        (e.BETWEEN, e.LOADINGS),
    ],
    "models": [*CHOICE, "lasso, ridge", helpers.smle],
    "most": [*COUNT, None, "all"],
    "name": [3, None, ["Oak_data_47x216.csv"]],
    "of": [*CHOICE, (1, 2), ["rows"]],
    "outcome": [
        None,
        "A1",
        OUTCOME[1:],
        list(OUTCOME[1:]),
        TABLE["A1"],
        0 * OUTCOME,
        OUTCOME.mask(OUTCOME > 1),
        list("abc") * 15,
        pd.DataFrame({"a": OUTCOME, "b": -OUTCOME}),
        np.ones((45, 2)).cumsum(axis=0) ** 0.5,
    ],
    "outliers": [*COUNT, 0.05, 31, None, [], [0, 31]],
    "parcels": [*PER_ROW, 5, None, PARCELS.where(PARCELS != "B")],
    (helpers.outlier_scores, "parcels"): [*PER_ROW, 5, PARCELS.where(PARCELS != "B")],
    "per_parcel": [*COUNT, 0, [5, 10], 10**9],
    "points": [*NO_TABLE[1:], e.HABITAT, [1, 2, 3]],
    "predictors": NO_TABLE,
    "principal": [*CHOICE, np.array(["rows", "columns"])],
    "projected": [True, 3, TWO, e.PCA, ["PC1", "PC2"], e.PCA.rows.coordinates * NAN],
    "projections": [*COUNT, 0, None, []],
    "result": NO_RESULT,
    "results": [
        *NO_RESULT,
        e.FITS.head(0),
        e.FITS.query("threshold == 1"),
        e.FITS.assign(metric=["R2", "AUC"] * 18),
    ],
    "row_tree": [*NO_RESULT[:2], e.COLUMN_TREE],
    "rows": [*COUNT, 0, None, TABLE],
    "runs": [None, e.TREE, e.TREE.cut(2), TWO, [[1, NAN], [1, 2]], pd.DataFrame()],
    "sample": [*NO_TABLE, TWO.head(2)],
    "scaling": [*COUNT, 0, 3, None, "sites"],
    "seed": [*COUNT, None, range(3)],
    "seeds": [*COUNT, 20, np.int64(2), None, [], [0, -1], [0, 1.5], [range(3)], 2**32],
    "start": [0, "00", None, (0, 0, 0), (0, NAN), TWO],
    "still": [],  # anything that `draw` takes
    "strategies": [*CHOICE, []],
    "strategy": [*CHOICE, ["parcels", "whole"]],
    "table": NO_TABLE,
    "test": [*NO_RESULT, e.RDA, e.RDA.test],
    "tests": [
        *NO_RESULT,
        e.RLQ,
        e.PAIRS.head(0),
        e.PAIRS[1:],
        e.PAIRS[["p_adjusted"]],
        pd.concat([e.PAIRS] * 2),
    ],
    "threshold": ["3", -3, NAN, True, None, [1.5, 3]],
    "thresholds": ["3", -3, 0, NAN, True, None, [], [1.5, "3"]],
    "tips": [*NO_TABLE, e.HABITAT, [1, 2]],
    "tree": [None, e.COUNTS, e.PCA, e.TREE.merges, helpers.distances(TWO)],
    "values": [10, "abc", [], None],
    "control": [*CHOICE, ["clay"]],
    "outline": ["ellipse", True, 3, ["hull"], "hull"],  # the last lacks groups
    "parts": NO_RESULT,
    "sideways": SWITCH,
    "times": PER_ROW,
    "treatments": PER_ROW,
    "zoom": SWITCH,
    (plots.fitted_arrows, "fitted"): [*NO_RESULT, TWO],
    **dict.fromkeys(
        ["arrows", "centroids", "sites", "species", "supplementary"], LAYER
    ),
    **{
        (draw, side): LAYER
        for draw in (
            plots.biplot,
            plots.ca_map,
            plots.category_map,
            plots.correlation_circle,
        )
        for side in ("rows", "columns")
    },
}
# Where a message names the thing, or its cure, in other words than the argument's.
A_TABLE = "table|Column|columns|rows|points"
WORDS = dict.fromkeys(
    ["table", "sample", "predictors", "tips", "points", "correlations"], A_TABLE
) | {
    "column_tree": "column_tree|tree first",
    "groups": "groups|soil",
    "name": "name|download",
    "parcels": "parcel",
    "result": "the result of|does not suit",
    "row_tree": "row_tree|tree first",
    "runs": f"runs|{A_TABLE}",
    "test": r"result\.test\(\)",
    "tests": "tests|fourth_corner|all rows",
    "tree": "helpers.hierarchical",
}


def trials():
    for function in SOUND:
        for argument in inspect.signature(function).parameters:
            values = WRONG.get((function, argument), WRONG[argument])
            if argument == "result":
                values = values + OTHER_RESULTS.get(function, [])
            for number, value in enumerate(values):
                name = f"{function.__name__}-{argument}-{number}"
                yield pytest.param(function, argument, value, id=name)


def test_every_public_function_is_tried():
    names = {function.__name__ for function in SOUND}
    outliers = [
        name
        for name in helpers.__all__
        if inspect.isfunction(thing := getattr(helpers, name))
        and thing.__module__.startswith("helpers.outliers")
    ]
    assert names == {"download", *plots.__all__, *outliers}


@pytest.mark.parametrize("function, argument, value", list(trials()))
def test_a_wrong_argument_is_named(function, argument, value):
    with pytest.raises(
        ValueError, match=WORDS.get(argument, rf"\b{argument}\b")
    ) as refusal:
        function(**SOUND[function] | {argument: value})
    assert refusal.traceback[-1].path.is_relative_to(Path(helpers.__file__).parent)


def test_a_lone_seed_that_may_be_a_count_gets_both_cures():
    with pytest.raises(ValueError, match=r"seeds=range\(20\).*seeds=\[20\]"):
        helpers.outlier_study(TABLE, OUTCOME, PARCELS, seeds=20)


@pytest.mark.parametrize(
    "seeds, meant",
    [
        (0, [0]),
        (1, [1]),
        ([20], [20]),
        (np.arange(2), [0, 1]),
        ([8, 0, 8], [8, 0]),
        ({8, 0}, [0, 8]),
    ],
)
def test_seeds_with_one_meaning_are_run(seeds, meant):
    study = helpers.outlier_study(
        TABLE, OUTCOME, PARCELS, seeds=seeds, strategies="columns", models=[]
    )
    assert [run["trial"][0]["seed"] for run in study.runs] == meant


@pytest.mark.parametrize(
    "form", [pd.Series.to_frame, pd.Series.to_dict, list, np.array, lambda s: s[::-1]]
)
def test_a_column_may_come_in_any_form(form):
    pd.testing.assert_frame_equal(
        helpers.outlier_scores(TABLE, form(PARCELS)),
        helpers.outlier_scores(TABLE, PARCELS),
    )
    assert_close(
        helpers.smle(TABLE, form(OUTCOME)).slopes, helpers.smle(TABLE, OUTCOME).slopes
    )
    ax = plots.scatter(TWO, groups=form(e.SOIL))
    assert_close(ax.collections[0].get_offsets(), TWO[::2])


def test_without_parcels_all_columns_are_one_parcel():
    as_one = helpers.outlier_scores(TABLE, ["all"] * 10, per_parcel=25)
    pd.testing.assert_frame_equal(helpers.outlier_scores(TABLE), as_one)


def test_widths_and_points_may_be_dicts():
    wet = TWO[["wet"]]
    assert_close(
        helpers.log_density(wet, {"wet": [0, 1]}, bandwidth={"wet": 0.5}),
        helpers.log_density(wet, [0, 1], bandwidth=[0.5]),
    )


def test_label_may_be_a_row_number_or_true_and_false_for_each_row():
    result = helpers.pca(e.COUNTS.reset_index(drop=True))
    for label, named in [(np.int64(3), ["3"]), (np.arange(14) > 11, ["12", "13"])]:
        ax = plots.individuals(result, label=label)
        assert [text.get_text() for text in ax.texts] == named
