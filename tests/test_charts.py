"""What the figures other than maps draw, against values that are worked out by hand."""

import re

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.patches import PathPatch

import helpers
from helpers import plots
from helpers.factors.choosing import GOOD_RMSEA, GOOD_TLI
from helpers.ordination.shuffles import PermutationTest
from helpers.plots.factors import factor_criteria
from helpers.plots.style import COLOURS, COLUMN_COLOUR, GREY
from tests import examples as e
from tests.artists import axis_titles, code, dots, legend, marked, ticks, words, written
from tests.references import assert_close

CELLS = pd.DataFrame([[1, -2.5, 0], [-0.001, 4, 2]], ["p", "q"], ["u", "v", "w"])
# By single linkage, a and b join at 1, c joins them at 4, and far at 25.
LINE = pd.Series({"a": 0, "far": 30, "b": 1, "c": 5})
TREE = helpers.hierarchical(helpers.distances(LINE), linkage="single")
BRANCHES = [
    *[[(2, 0), (2, 1)], [(3, 0), (3, 1)], [(2, 1), (3, 1)]],
    *[[(1, 0), (1, 4)], [(2.5, 1), (2.5, 4)], [(1, 4), (2.5, 4)]],
    *[[(0, 0), (0, 25)], [(1.75, 4), (1.75, 25)], [(0, 25), (1.75, 25)]],
]


def bars(ax):
    return [(bar.get_center()[0], bar.get_height()) for bar in ax.patches]


@pytest.mark.parametrize(
    "draw, what",
    [
        (plots.scatter, CELLS.T),
        (plots.heatmap, CELLS),
        (plots.correlation_heatmap, e.BETWEEN),
        (plots.memberships, pd.DataFrame([[1, 2]])),
        (plots.dendrogram, TREE),
        (plots.scree, e.PCA),
        (plots.contributions, e.PCA),
        (plots.permutations, e.RDA.test(19)),
        (plots.fourth_corner_table, e.PAIRS),
        (plots.path_diagram, (e.LOADINGS, e.BETWEEN)),
        (plots.study_boxes, e.FITS),
    ],
)
def test_a_figure_draws_on_the_panel_given(draw, what):
    figure, ax = plt.subplots()
    assert draw(what, ax=ax) is ax
    assert ax.has_data()
    assert plt.get_fignums() == [figure.number]


def test_a_scatterplot_has_the_second_column_up_and_a_look_for_each_group():
    two = e.HABITAT[["lit", "wet"]]
    ax = plots.scatter(two)
    assert_close(dots(ax), [two])
    assert (axis_titles(ax), ax.get_aspect()) == (("lit", "wet"), "auto")
    ax = plots.scatter(two, groups=e.SOIL, equal=True)
    assert_close(dots(ax), [two[::2], two[1::2]])
    assert (legend(ax), ax.get_legend().get_title().get_text()) == (
        ["clay", "sand"],
        "soil",
    )
    for shown in (ax.collections, ax.get_legend().legend_handles):
        assert [code(points.get_facecolor()[0]) for points in shown] == COLOURS[:2]
    assert len({len(points.get_paths()[0]) for points in ax.collections}) == 2
    assert ax.get_aspect() == 1
    assert plots.scatter(two, groups=e.SOIL, legend=False).get_legend() is None


def test_each_panel_of_a_scatter_matrix_shows_its_own_columns():
    grid, columns = plots.scatter_matrix(e.HABITAT), e.HABITAT.to_numpy().T
    for (i, j), ax in np.ndenumerate(grid):
        x, y = columns[j], columns[i]
        if i > j:
            assert_close(dots(ax), [np.column_stack([x, y])])
            ends = [x.min(), x.max()]
            assert_close(
                ax.lines[0].get_data(), [ends, np.polyval(np.polyfit(x, y, 1), ends)]
            )
        elif i == j:
            assert [height for _, height in bars(ax)] == np.histogram(x)[0].tolist()
        else:
            assert words(ax.texts) == [
                f"{np.corrcoef(x, y)[0, 1]:.2f}".replace("-", "−")
            ]
    for j in range(3):
        assert_close(np.ptp([ax.get_xlim() for ax in grid[j:, j]], axis=0), 0)
    assert [bool(ax.get_yticklabels()) for ax in grid[2, :2]] == [True, False]
    assert [ax.get_ylabel() for ax in grid[:, 0]] == ["wet", "warm", "lit"]
    assert [ax.get_xlabel() for ax in grid[-1]] == ["wet", "warm", "lit"]


def test_a_scree_plot_has_its_benchmarks_and_a_scale_of_shares():
    eigenvalues = np.linalg.eigvalsh(e.COUNTS.corr())[::-1]
    ax = plots.scree(e.PCA, benchmarks={"Kaiser": 1, "chance": [2, 1.5, 1.1]})
    assert_close(bars(ax), list(enumerate(eigenvalues, start=1)))
    assert_close(ax.lines[0].get_ydata(), 1)
    assert_close(ax.lines[1].get_xydata(), [[1, 2], [2, 1.5], [3, 1.1]])
    assert (legend(ax), axis_titles(ax)) == (
        ["Kaiser", "chance"],
        ("axis", "eigenvalue"),
    )
    ax.figure.draw_without_rendering()
    (shares,) = ax.child_axes
    assert_close(shares.get_ylim(), np.divide(ax.get_ylim(), 6))
    assert shares.yaxis.get_major_formatter()(0.25, 0) == "25%"
    assert ax.get_xlim()[0] <= 0.6 and ax.get_xlim()[1] >= 6.4


def test_contributions_are_the_largest_squared_loadings_with_their_names():
    squares = pd.Series(np.linalg.eigh(e.COUNTS.corr())[1][:, -1] ** 2, e.SPECIES)
    top = squares.sort_values().tail(3)
    ax = plots.contributions(e.PCA, most=3)
    assert_close(
        [(bar.get_center()[1], bar.get_width()) for bar in ax.patches],
        list(enumerate(top)),
    )
    assert ticks(ax.yaxis) == dict(enumerate(top.index))
    assert_close(ax.lines[0].get_xdata(), 1 / 6)
    assert ax.get_xlabel() == "contribution to PC1 (the largest 3 of 6)"
    assert ax.xaxis.get_major_formatter()(0.25, 0) == "25%"
    assert plots.contributions(e.PCA, 2, most=6).get_xlabel() == "contribution to PC2"


def test_a_heatmap_has_each_number_in_its_own_cell():
    ax = plots.heatmap(CELLS.rename_axis(index="down", columns="across"), label="size")
    (image,) = ax.images
    assert_close(image.get_array(), CELLS)
    assert written(ax) == {
        (0, 0): "1.00", (1, 0): "−2.50", (2, 0): "0.00",
        (0, 1): "0.00", (1, 1): "4.00", (2, 1): "2.00",
    }  # fmt: skip
    assert (ticks(ax.xaxis), ticks(ax.yaxis)) == (
        dict(enumerate("uvw")),
        dict(enumerate("pq")),
    )
    assert axis_titles(ax) == ("across", "down")
    assert image.colorbar.ax.get_ylabel() == "size"
    assert [ax.texts[i].get_color() for i in (2, 4)] == ["black", "white"]
    red, _, blue, _ = image.to_rgba(4.0)
    assert red > blue
    ax = plots.heatmap(CELLS, decimals=0, colourbar=False)
    assert (written(ax)[1, 1], ax.images[0].colorbar, axis_titles(ax)) == (
        "4",
        None,
        ("", ""),
    )


@pytest.mark.parametrize(
    "table, limits, scale, colours",
    [
        (CELLS, None, (-4, 4), "RdBu_r"),
        (-CELLS, None, (-4, 4), "RdBu_r"),
        (CELLS.abs(), None, (0, 4), "Greys"),
        (CELLS.abs(), (-1, 1), (-1, 1), "RdBu_r"),
    ],
)
def test_a_heatmaps_white_is_zero(table, limits, scale, colours):
    (image,) = plots.heatmap(table, limits=limits).images
    assert (image.get_clim(), image.get_cmap().name) == (scale, colours)


@pytest.mark.parametrize(
    "shape, numbers, labels",
    [((30, 1), 30, 30), ((31, 1), 0, 31), ((1, 16), 0, 1), ((51, 1), 0, 0)],
)
def test_a_large_heatmap_drops_its_numbers_and_then_its_labels(shape, numbers, labels):
    ax = plots.heatmap(np.ones(shape), colourbar=False)
    assert (len(ax.texts), len(ax.get_yticks())) == (numbers, labels)


def test_blocks_of_correlations_are_outlined_and_named():
    ax = plots.correlation_heatmap(e.HABITAT.corr(), blocks=["sky", "air", "sky"])
    assert ax.images[0].get_clim() == (-1, 1)
    assert ax.images[0].colorbar.ax.get_ylabel() == "correlation"
    assert ticks(ax.xaxis) == ticks(ax.yaxis) == {0.5: "sky", 2: "air"}
    for line, edges in zip(ax.lines, [(-0.5, 1.5), (1.5, 2.5)], strict=True):
        assert set(map(tuple, line.get_xydata())) == {
            (x, y) for x in edges for y in edges
        }
    assert (
        plots.correlation_heatmap(e.BETWEEN, colourbar=False).images[0].colorbar is None
    )


def test_equal_clusterings_look_equal_whatever_their_numbers():
    ax = plots.memberships(
        pd.DataFrame([[2, 2, 1], [1, 1, 3.0], [1, 2, 2]], list("pqr"))
    )
    expected = np.array([[1, 1, 2], [1, 1, 2], [1, 2, 2]])
    assert written(ax) == {(j, i): str(k) for (i, j), k in np.ndenumerate(expected)}
    cells = ax.images[0].get_array().reshape(9, 4)
    assert [code(cell) for cell in cells] == [COLOURS[k - 1] for k in expected.flat]
    assert ticks(ax.yaxis) == dict(enumerate("pqr"))


def test_a_dendrogram_joins_at_the_heights_and_colours_by_the_lowest_cut():
    ax = plots.dendrogram(TREE, heights=[30, 1])
    (branches,) = ax.collections
    assert_close(branches.get_segments(), BRANCHES)
    far, c, ab = COLOURS[:3]
    colours = [ab, ab, ab, c, ab, GREY, far, GREY, GREY]
    assert [code(colour) for colour in branches.get_colors()] == colours
    assert [line.get_ydata()[0] for line in ax.lines] == [30, 1]
    assert written(ax) == {(1, 30): " 1 cluster", (1, 1): " 3 clusters"}
    assert ticks(ax.xaxis) == dict(enumerate(["far", "c", "a", "b"]))
    assert all(ax.viewLim.contains(*end) for branch in BRANCHES for end in branch)
    assert (ax.get_ylim()[0], ax.get_ylabel()) == (0, "height")


def test_a_large_dendrogram_numbers_its_clusters():
    rng = np.random.default_rng(0)
    line = rng.permutation([*rng.normal(size=11), *rng.normal(100, size=91)])
    tree = helpers.hierarchical(helpers.distances(line), linkage="single")
    assert ticks(plots.dendrogram(tree, heights=50).xaxis) in [
        {5: "1", 56: "2"},
        {45: "1", 96: "2"},
    ]
    assert plots.dendrogram(tree).get_xlabel() == "102 leaves"


def test_a_clustered_heatmaps_trees_point_at_their_own_rows_and_columns():
    table = pd.DataFrame({"x": LINE, "y": LINE + 0.5})
    columns = helpers.hierarchical(helpers.distances(table.T))
    figure = plots.clustered_heatmap(table, TREE, columns, label="size", limits=(0, 9))
    axes = {ax.get_label(): ax for ax in figure.axes}
    assert_close(axes["left"].collections[0].get_segments(), np.flip(BRANCHES, axis=2))
    assert_close(axes["top"].collections[0].get_segments()[-1], [(0, 1), (1, 1)])
    assert axes["left"].get_ylim() == axes["cells"].get_ylim()
    assert axes["top"].get_xlim() == axes["cells"].get_xlim()
    assert axes["left"].xaxis_inverted()
    (image,) = axes["cells"].images
    assert (image.get_clim(), image.colorbar.ax.get_xlabel()) == ((0, 9), "size")
    assert written(axes["cells"])[1, 0] == "30.5"


def test_the_shuffles_are_bars_and_the_observed_value_a_line():
    ax = plots.permutations(PermutationTest("F", 2.5, np.array([1.0, 1, 1, 4])))
    assert_close([bar for bar in bars(ax) if bar[1]], [(1.05, 3), (3.95, 1)])
    assert_close(ax.lines[0].get_xdata(), 2.5)
    assert ax.get_title("right") == "observed 2.5, p = 0.4"
    assert axis_titles(ax) == ("F", "permutations")


@pytest.mark.parametrize(
    "options, framed, starred",
    [
        ({}, {"wet tall", "wet form", "soil tall"}, {"wet tall", "soil tall"}),
        ({"alpha": 0.02}, {"wet tall", "soil tall"}, {"wet tall"}),
    ],
)
def test_the_fourth_corner_frames_raw_and_stars_adjusted_p_values(
    options, framed, starred
):
    ax = plots.fourth_corner_table(e.PAIRS, **options)

    def pairs(points):
        return {
            f"{ticks(ax.yaxis)[y]} {ticks(ax.xaxis)[x]}" for x, y in np.round(points)
        }

    assert pairs(marked(ax, "*")) == starred
    frames = ax.collections[0].get_segments()
    assert pairs(np.vstack(frames)) == framed
    assert_close(np.ptp(frames, axis=1), 0.9, 0.03)
    assert f"p ≤ {options.get('alpha', 0.05)};" in ax.get_title("right")
    grey = ["wet form", "lit form", "soil tall", "soil form"]
    greys = np.asarray(ax.images[1].get_array())
    is_grey = greys[..., 3] == 1
    assert not greys[~is_grey, 3].any()
    assert [pairs([cell[::-1]]) for cell in np.argwhere(is_grey)] == [{g} for g in grey]
    assert ax.images[1].get_extent() == ax.images[0].get_extent()
    darkness = 1 - greys[is_grey, 0]
    assert_close(np.divide(darkness, darkness[1]), [3, 1, 4, 2])
    assert max(darkness) < 0.5  # the numbers on them are black
    assert_close(ax.images[0].get_array(), [[0.5, 0.3], [-0.2, 0.1], [0.4, 0.2]])
    assert sum(ax.images[0].get_clim()) == 0


def paths(ax):
    """Each arrow's factor and variable, with the number on it and its dashes."""
    at = {place: text for place, text in written(ax).items() if text}
    found = {}
    for arrow in (text for text in ax.texts if not text.get_text()):
        (x0, y0), (x1, y1) = arrow.xyann, arrow.xy
        (variable,) = [t for (x, y), t in at.items() if x < x1 and y == y1]
        (number,) = [
            text
            for (x, y), text in at.items()
            if x1 < x < x0 and np.isclose(y, np.interp(x, [x1, x0], [y1, y0]))
        ]
        found[at[x0, y0], variable] = number, arrow.arrow_patch.get_linestyle()
    return found


def test_a_path_runs_from_a_factor_to_each_variable_that_loads_on_it():
    ax = plots.path_diagram((e.LOADINGS, e.BETWEEN))
    assert paths(ax) == {
        ("F1", "z"): ("0.90", "-"),
        ("F1", "x"): ("0.80", "-"),
        ("F2", "x"): ("−0.35", "--"),
        ("F2", "w"): ("0.60", "-"),
        ("F2", "y"): ("−0.25", "--"),  # small, but the variable's largest
    }
    from_the_top = sorted((y, t) for (x, y), t in written(ax).items() if x < 0)
    assert [name for _, name in from_the_top] == list("zxwy")
    assert ax.yaxis_inverted()
    assert all(ax.viewLim.contains(*place) for place in written(ax))
    assert ("F2", "z") in paths(plots.path_diagram((e.LOADINGS, e.BETWEEN), least=0.29))


def test_an_arc_joins_the_factors_that_correlate_matched_by_name():
    names = ["F3", "F1", "F2"]
    between = pd.DataFrame([[1, -0.2, 0.19], [-0.2, 1, 0], [0.19, 0, 1]], names, names)
    ax = plots.path_diagram((e.LOADINGS.assign(F3=0.0), between))
    (arc,) = ax.lines
    at = {text: place for place, text in written(ax).items()}
    assert_close(arc.get_xydata()[[0, -1]], [at["F1"], at["F3"]])
    assert_close(at["−0.20"], [arc.get_xdata().max(), arc.get_ydata().mean()], 0.01)
    assert arc.get_linestyle() == "--"
    assert (np.diff(arc.get_ydata()) > 0).all()
    assert (
        plots.path_diagram((e.LOADINGS, e.BETWEEN.abs())).lines[0].get_linestyle()
        == "-"
    )


def test_each_criterion_has_its_own_panel_and_its_choice_is_ringed():
    columns = ["eigenvalue", "by_chance", "bic", "sabic", "rmsea", "tli"]
    fits = pd.DataFrame(np.arange(18.0).reshape(3, 6), [1, 2, 3], columns)
    fits = fits.assign(bic=[5, -2, 1], sabic=[6, 0, -3])
    picks = {"TLI": 0, "SABIC": 3, "RMSEA": None, "BIC": 2, "parallel analysis": 1}
    figure = factor_criteria(fits, pd.Series(picks, dtype="Int64"))
    drawn, rings = [], []
    for ax in figure.axes:
        drawn.append(
            {
                line.get_label(): list(line.get_ydata())
                for line in ax.lines
                if line.get_markerfacecolor() != "none"
            }
        )
        rings.append(
            [
                line.get_xydata()[0].tolist()
                for line in ax.lines
                if line.get_markerfacecolor() == "none"
            ]
        )
        assert list(ax.lines[0].get_xdata()) == [1, 2, 3]
    assert drawn == [
        {"eigenvalue": [0, 6, 12], "by chance": [1, 7, 13]},
        {"BIC": [7, 0, 3], "SABIC": [9, 3, 0]},  # each from its own lowest value
        {"RMSEA": [4, 10, 16], "rule of thumb, 0.06": [GOOD_RMSEA] * 2},
        {"TLI": [5, 11, 17], "rule of thumb, 0.95": [GOOD_TLI] * 2},
    ]
    assert rings == [[[1, 0]], [[2, 0], [3, 0]], [], []]


def boxes(ax):
    """For each tick and legend entry, the quartiles of its box."""
    key = {
        code(h.get_facecolor()): h.get_label() for h in ax.get_legend().legend_handles
    }
    found = {}
    for box in ax.findobj(PathPatch):
        x, y = box.get_path().vertices[:4].T
        found[ticks(ax.xaxis)[round(x.mean())], key[code(box.get_facecolor())]] = (
            y.min(),
            y.max(),
        )
    return found


def test_boxes_hold_the_gains_of_their_own_removal_at_the_chosen_threshold():
    ax = plots.study_boxes(e.FITS)
    assert boxes(ax) == {
        ("smle", "outliers removed"): (1320.5, 1321.5),
        ("smle", "random removed"): (1330.5, 1331.5),
        ("ridge", "outliers removed"): (2320.5, 2321.5),
        ("ridge", "random removed"): (2330.5, 2331.5),
    }
    first, _, beside, _ = (
        box.get_path().get_extents() for box in ax.findobj(PathPatch)
    )
    assert first.x1 < beside.x0
    assert code(ax.patches[0].get_facecolor()) == COLUMN_COLOUR
    assert axis_titles(ax) == ("model", "gain in test R²")
    assert_close(ax.lines[-1].get_ydata(), 0)


def test_boxes_by_threshold_show_every_threshold():
    fits = e.FITS.query("model == 'smle'").assign(metric="AUC")
    ax = plots.study_boxes(fits, by="threshold")
    assert boxes(ax)["1", "outliers removed"] == (1120.5, 1121.5)
    assert boxes(ax)["3", "random removed"] == (1330.5, 1331.5)
    assert axis_titles(ax) == ("threshold", "gain in test AUC")


def test_a_slider_draws_each_value_afresh_and_keeps_its_name_as_text():
    figure, ax = plt.subplots(figsize=(1, 1))
    seen = []

    def draw(value):
        seen.append((value, len(ax.lines)))
        ax.plot([0, value])

    html = plots.slider(
        figure, draw, iter([1, 2, 3]), 'the "<b>"', still=9
    )._repr_html_()
    assert list(dict.fromkeys(seen)) == [(9, 0), (1, 0), (2, 0), (3, 0)]
    assert html.count("data:image/png") == 1  # for print
    assert len(set(re.findall(r'data:image/webp[^"]+', html))) == 3
    assert html.count("the &quot;&lt;b&gt;&quot;") == 2
    assert "<b>" not in html and "<link" not in html
    assert not plt.get_fignums()
