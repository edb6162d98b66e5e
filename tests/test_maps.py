"""What each map draws, against coordinates that are worked out here with NumPy."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import helpers
from helpers import plots
from helpers.plots.style import APART_COLOUR, COLUMN_COLOUR, EXTRA_COLOUR, ROW_COLOUR
from tests import examples as e
from tests.artists import arrows, axis_titles, code, dots, legend, marked, shafts, words
from tests.references import assert_close, flips

N, PLANE, SHOWN = 14, (3, 1), [2, 0]  # not the first two axes, and not in order
Y, X = e.COUNTS.to_numpy(dtype=float), e.HABITAT.to_numpy()


@pytest.fixture(autouse=True)
def names(monkeypatch):
    """Note the point that each label is for. Finding room for labels is slow."""
    noted = {}

    def write(ax, labels, *_):
        noted.update({label.words: label[:2] for label in labels})

    monkeypatch.setattr("helpers.plots.labels._write", write)
    return noted


def assert_named(names, labels, points):
    assert_close([names[label] for label in labels], points)


def z_scores(values):
    return (values - values.mean(axis=0)) / values.std(axis=0)


def length(points):
    return np.linalg.norm(points, axis=1)


def stretched(points, reach):
    return points * reach / length(points).max()


def largest(labels, sizes, most):
    return {labels[i] for i in np.argsort(-sizes)[:most]}


def decomposed(table, like, shown=SHOWN):
    """The left vectors, singular values and right vectors, signed as `like` is."""
    u, d, vt = np.linalg.svd(table, full_matrices=False)
    signs = flips(vt.T[:, shown], like.coordinates.iloc[:, shown])
    return u[:, shown] * signs, d[shown], vt.T[:, shown] * signs


def principal_components():
    u, d, v = decomposed(z_scores(Y) / N**0.5, e.PCA.columns)
    return u * d * N**0.5, d, v


def chi_residuals(counts):
    shares = counts / counts.sum()
    r, c = shares.sum(axis=1)[:, None], shares.sum(axis=0)[:, None]
    return (shares - r * c.T) / (r * c.T) ** 0.5, r, c


def constrained(result, x=X, shown=SHOWN):
    """Scaling 2's observed sites, fitted sites and species, and the axes' spreads."""
    if result.method == "RDA":
        table, r, c = (Y - Y.mean(axis=0)) / N**0.5, np.full((N, 1), 1 / N), 1
    else:
        table, r, c = chi_residuals(Y)
    design = np.column_stack([np.ones(N), x]) * r**0.5
    fitted = design @ np.linalg.lstsq(design, table)[0]
    u, d, v = decomposed(fitted, result.columns, shown)
    return table @ v / d / r**0.5, u / r**0.5, v * d / c**0.5, d


def test_individuals_shows_the_rows_and_rings_those_that_it_names(names):
    rows, d, _ = principal_components()
    ax = plots.individuals(e.PCA, PLANE, label=["s2", "s5"])
    assert_close(dots(ax), [rows])
    assert_close(marked(ax, "o"), rows[[2, 5]])
    assert list(names) == ["s2", "s5"]
    assert_named(names, ["s2", "s5"], rows[[2, 5]])
    assert axis_titles(ax) == (
        f"PC3 ({d[0] ** 2 / 6:.1%})",
        f"PC1 ({d[1] ** 2 / 6:.1%})",
    )
    assert not len(marked(plots.individuals(e.PCA), "o"))  # all are named


def test_individuals_adds_projected_rows_and_the_means_of_categories(names):
    rows, _, _ = principal_components()
    result = helpers.pca(e.COUNTS.join(e.SOIL), supplementary=["soil"])
    new = e.COUNTS.iloc[:2].mean().to_frame("between").T
    ax = plots.individuals(result, PLANE, projected=result.project(new)[["PC1", "PC3"]])
    means = [rows[::2].mean(axis=0), rows[1::2].mean(axis=0)]
    assert_close(np.vstack(dots(ax)), [*rows, rows[:2].mean(axis=0), *means])
    assert_named(names, ["between", "clay", "sand"], [rows[:2].mean(axis=0), *means])


def test_an_mcas_rows_are_mapped_without_its_categories():
    result = helpers.mca(e.ANSWERS.join(e.SOIL), supplementary=["soil"])
    assert [len(points) for points in dots(plots.individuals(result))] == [N]


@pytest.mark.parametrize("rows, named", [(30, 30), (31, 10), (100, 10), (101, 0)])
def test_by_default_the_furthest_rows_are_named(names, rows, named):
    table = np.random.default_rng(0).normal(size=(rows, 2))
    plots.individuals(helpers.pca(table))
    assert set(map(int, names)) == largest(range(rows), length(z_scores(table)), named)


def test_categories_keep_their_questions_where_answers_alone_are_unclear(names):
    twice = e.COUNTS.assign(top=e.SOIL, deep=e.SOIL.to_numpy()[::-1])
    plots.individuals(helpers.pca(twice, supplementary=["top", "deep"]), label=False)
    assert set(names) == {"top: clay", "top: sand", "deep: clay", "deep: sand"}
    for yes, no in [("yes", "no"), ("1", "none"), ("True", "False")]:
        names.clear()
        table = e.COUNTS.assign(mown=pd.Categorical([yes, no] * 7))
        plots.individuals(helpers.pca(table, supplementary=["mown"]), label=False)
        assert set(names) == {f"mown: {yes}", f"mown: {no}"}


def test_a_biplots_arrows_are_the_loadings_under_one_stretch(names):
    rows, _, loadings = principal_components()
    ax = plots.biplot(e.PCA, PLANE, label="s3")
    tips = stretched(loadings, 0.85 * length(rows).max())
    assert_close(dots(ax), [rows])
    assert_named(names, [*e.SPECIES, "s3"], [*tips, rows[3]])
    starts, drawn = arrows(ax, COLUMN_COLOUR)
    assert_close(starts, 0)
    assert_close(drawn, [names[name] for name in names if name in e.SPECIES])


@pytest.mark.parametrize("draw", [plots.individuals, plots.biplot])
def test_groups_split_the_rows_of_a_map(draw):
    rows, _, _ = principal_components()
    ax = draw(e.PCA, PLANE, groups=e.SOIL[::-1])
    assert_close(dots(ax), [rows[::2], rows[1::2]])
    assert legend(ax)[:2] == ["clay", "sand"]


def test_the_circle_shows_correlations_and_dashes_supplementary_ones(names):
    rows, _, _ = principal_components()
    table = e.COUNTS.join(e.HABITAT["wet"])
    ax = plots.correlation_circle(helpers.pca(table, supplementary=["wet"]), PLANE)
    correlations = np.corrcoef(table.T, rows.T)[:7, 7:]
    assert_named(names, table.columns, correlations)
    assert_close(arrows(ax, EXTRA_COLOUR)[1], correlations[6:])
    dashed = [(len(s.get_paths()), bool(s.get_linestyle()[0][1])) for s in shafts(ax)]
    assert dashed == [(6, False), (1, True)]
    assert (ax.patches[0].center, ax.patches[0].radius) == ((0, 0), 1)
    assert all(low < -1 and high > 1 for low, high in [ax.get_xlim(), ax.get_ylim()])


@pytest.mark.parametrize(
    "principal, powers", [("both", (1, 1)), ("rows", (1, 0)), ("columns", (0, 1))]
)
def test_a_ca_map_scales_each_side_and_names_its_leading_points(
    names, principal, powers
):
    table, r, c = chi_residuals(Y)
    u, d, v = decomposed(table, e.CA.columns)
    rows, columns = u / r**0.5 * d ** powers[0], v / c**0.5 * d ** powers[1]
    again = e.COUNTS.assign(again=e.COUNTS["b"]).rename_axis(
        index="plot", columns="herb"
    )
    result = helpers.ca(again, supplementary=["again"])
    ax = plots.ca_map(result, PLANE, principal=principal, most=3)
    assert_close(np.vstack(dots(ax)), [*rows, *columns, columns[1]])
    leading = largest(e.SITES, length(u * d), 3) | largest(e.SPECIES, length(v * d), 3)
    assert set(names) == leading | {"again"}
    everything = pd.DataFrame([*rows, *columns], e.SITES + e.SPECIES)
    assert_named(names, leading, everything.loc[list(leading)])
    colours = np.vstack([points.get_facecolors() for points in ax.collections[:2]])
    assert set(everything.index[colours[:, 3] == 1]) == leading
    assert [code(colour) for colour in colours[[0, -1]]] == [
        ROW_COLOUR,
        COLUMN_COLOUR,
    ]
    assert legend(ax) == ["plot", "herb", "supplementary"]
    keys = ax.get_legend().legend_handles
    assert [key.get_color() for key in keys] == [
        ROW_COLOUR,
        COLUMN_COLOUR,
        EXTRA_COLOUR,
    ]


def test_a_category_map_is_the_ca_of_the_indicator_table(names):
    result = helpers.mca(e.ANSWERS.join(e.SOIL), supplementary=["soil"])
    indicators = pd.get_dummies(e.ANSWERS, prefix_sep=": ", dtype=float)
    indicators = indicators[result.columns.coordinates.index]
    table, _, c = chi_residuals(indicators.to_numpy())
    u, d, v = decomposed(table, result.columns)
    ax = plots.category_map(result, PLANE, most=4)
    soils = [(u * N**0.5)[start::2].mean(axis=0) for start in (0, 1)]
    assert_close(np.vstack(dots(ax)), [*(v * d / c**0.5), *soils])
    assert_named(names, ["soil: clay", "soil: sand"], soils)
    inertias = pd.Series(length(v * d), indicators.columns)
    places = pd.DataFrame(v * d / c**0.5, indicators.columns)
    ends = {*places.idxmin(), *places.idxmax()}
    assert set(list(names)[:-2]) == {*inertias.nlargest(4).index, *ends}
    assert ax.get_title("right") == "Names (the leading 4 of 12, and the ends)"


@pytest.mark.parametrize("fitted", [False, True])
@pytest.mark.parametrize("scaling", [1, 2])
def test_an_rdas_triplot(names, scaling, fitted):
    observed, fits, species, d = constrained(e.RDA)
    ax = plots.triplot(
        e.RDA, PLANE, scaling=scaling, fitted=fitted, most=4, label=["s1"]
    )
    spread = d if scaling == 1 else 1
    sites = (fits if fitted else observed) * spread
    reach = 0.8 * length(sites).max()
    predictors = stretched(np.corrcoef(X.T, fits.T)[:3, 3:] * spread, reach)
    leading = np.argsort(-length(species))[:4]
    tips = stretched(species / spread, reach)[leading]
    assert_close(dots(ax), [sites])
    assert_close(arrows(ax, "black")[1], predictors)
    assert_close(arrows(ax, COLUMN_COLOUR)[1], tips)
    labels = [*e.HABITAT, *np.take(e.SPECIES, leading), "s1"]
    assert list(names) == labels
    assert_named(names, labels, [*predictors, *tips, sites[1]])


def test_a_triplot_by_default_shows_observed_sites_in_scaling_2_by_group(names):
    observed, *_ = constrained(e.RDA, shown=[0, 1])
    ax = plots.triplot(e.RDA, groups=e.SOIL[::-1])
    assert_close(dots(ax), [observed[::2], observed[1::2]])
    assert set(names) == {*e.HABITAT, *e.SPECIES}


def test_a_ccas_triplot_has_species_as_points_and_categories_at_their_sites(names):
    result = helpers.cca(e.COUNTS, e.HABITAT.join(e.SOIL))
    observed, fits, species, d = constrained(
        result, np.column_stack([X, e.SOIL == "clay"]), [1, 0]
    )
    totals = Y.sum(axis=1)
    centroids = [np.average(fits[i::2], 0, totals[i::2]) for i in (0, 1)]
    ax = plots.triplot(result, (2, 1), label=True)
    assert_close(dots(ax)[0], observed)
    assert_close(dots(ax)[1], species)
    assert_named(
        names, [*e.SITES, *e.SPECIES, "clay", "sand"], [*observed, *species, *centroids]
    )
    assert len(arrows(ax)[1]) == 3
    ax = plots.triplot(result, (2, 1), scaling=1, most=0)
    assert_close(np.vstack(dots(ax)), [*observed, *centroids] * d)


def test_a_zoomed_triplot_counts_the_species_that_it_leaves_out(names):
    observed, _, species, d = constrained(e.CCA)
    near = length(species / d) <= 1.4 * length(observed * d).max()
    ax = plots.triplot(e.CCA, PLANE, scaling=1, zoom=True)
    assert_close(np.vstack(dots(ax)), [*(observed * d), *(species / d)[near]])
    assert set(names) == {*e.HABITAT, *np.compress(near, e.SPECIES)}
    assert ax.get_title("right") == f"Outside the picture: {sum(~near)} of the species"


def test_a_zoomed_triplot_leaves_out_a_far_site_unless_it_is_named():
    counts = e.COUNTS.copy()
    counts.loc["s0"] = [0, 0, 0, 1, 0, 0]
    result = helpers.cca(counts, e.HABITAT)
    sites = result.scores().sites.iloc[:, :2]
    whole = plots.triplot(result)
    assert_close(dots(whole)[0], sites)
    assert whole.viewLim.contains(*sites.loc["s0"]) and not whole.get_title("right")
    ax = plots.triplot(result, zoom=True)
    assert_close(dots(ax)[0], sites.drop("s0"))
    assert ax.get_title("right") == "Outside the picture: 1 of the sites"
    assert_close(dots(plots.triplot(result, label=["s0"], zoom=True))[0], sites)


def test_with_one_predictor_the_second_axis_is_the_residuals_first(names):
    result = helpers.rda(e.COUNTS, e.HABITAT[["wet"]])
    observed, fits, _, _ = constrained(result, X[:, 0], [0])
    rest = (
        Y - np.polynomial.polynomial.polyval(X[:, 0], np.polyfit(X[:, 0], Y, 1)[::-1]).T
    )
    u, d, _ = decomposed(rest / N**0.5, result.residual.columns, [0])
    ax = plots.site_shifts(result, scaling=2)
    assert_close(arrows(ax), [np.hstack([t, u * N**0.5]) for t in (observed, fits)])
    assert ax.get_ylabel().endswith(f"({d[0] ** 2 / Y.var(axis=0).sum():.1%})")


@pytest.mark.parametrize("result", [e.RDA, e.CCA], ids=["RDA", "CCA"])
def test_a_site_shift_runs_from_the_observed_score_to_the_fitted_one(names, result):
    observed, fitted, _, d = constrained(result)
    ax = plots.site_shifts(result, PLANE, label=["s4"])
    assert_close(arrows(ax), [observed * d, fitted * d])
    assert_close(dots(ax), [observed * d])
    assert list(names) == ["s4"]
    assert_named(names, ["s4"], observed[[4]] * d)


def test_a_paired_site_runs_from_its_score_in_x_to_its_score_in_y(names):
    x, y = z_scores(X), z_scores(Y)
    u, _, v = decomposed(x.T @ y / N, e.COINERTIA.y)
    ax = plots.paired_sites(e.COINERTIA, PLANE, label=["s4"])
    assert_close(arrows(ax), [z_scores(x @ u), z_scores(y @ v)])
    assert list(names) == ["s4"]
    assert_named(names, ["s4"], z_scores(x @ u)[[4]])


def test_a_side_map_has_arrows_for_variables_and_dots_for_rows(names):
    x, y = z_scores(X), z_scores(Y)
    u, d, v = decomposed(x.T @ y / N, e.COINERTIA.y)
    ax = plots.side_map(e.COINERTIA, "y", PLANE, most=2)
    leading = np.sort(np.argsort(-length(v * d))[:2])
    assert_close(arrows(ax, COLUMN_COLOUR)[1], (v * d)[leading])
    assert (len(arrows(ax)[1]), len(names), dots(ax)) == (6, 2, [])
    assert_named(names, np.take(e.SPECIES, leading), (v * d)[leading])
    ax = plots.side_map(e.COINERTIA, "x_sites", PLANE)
    assert_close(dots(ax), [x @ u])
    assert not len(arrows(ax)[1])
    assert code(ax.collections[0].get_facecolor()[0]) == ROW_COLOUR
    names.clear()
    plots.side_map(e.COINERTIA, "x", most=0)
    assert not names


def test_a_side_map_has_dots_for_categories():
    result = helpers.rlq(e.HABITAT.join(e.SOIL), e.COUNTS, e.TRAITS)
    ax = plots.side_map(result, "environment")
    assert (len(arrows(ax)[1]), len(dots(ax)[0])) == (3, 2)


@pytest.mark.parametrize(
    "draw, arguments",
    [
        (plots.individuals, [e.PCA]),
        (plots.biplot, [e.RDA.residual]),
        (plots.correlation_circle, [e.RDA.residual]),
        (plots.ca_map, [e.CCA.residual]),
        (plots.category_map, [e.MCA]),
        (plots.triplot, [e.CCA]),
        (plots.site_shifts, [e.RDA]),
        (plots.paired_sites, [e.COINERTIA]),
        (plots.side_map, [e.RLQ, "species"]),
    ],
)
def test_a_map_shows_the_first_two_axes_whole_on_the_panel_given(draw, arguments):
    _, ax = plt.subplots()
    assert draw(*arguments, ax=ax) is ax
    shares = arguments[0].explained.head(2).items()
    assert axis_titles(ax) == tuple(f"{name} ({share:.1%})" for name, share in shares)
    assert ax.get_aspect() == 1
    assert all(ax.viewLim.contains(*p) for p in np.vstack([*dots(ax), arrows(ax)[1]]))
    assert [set(ax.lines[-2].get_ydata()), set(ax.lines[-1].get_xdata())] == [{0}, {0}]
    assert not ax.get_title("right").startswith(("Arrows", "Names"))


def test_a_map_of_one_long_axis_is_padded_evenly():
    line = np.outer(X[:, 0], [1, 1]) + 0.01 * X[:, 1:] + [0, 9]
    for plane, shape in [((1, 2), 1 / 0.4), ((2, 1), 1.1)]:
        ax = plots.individuals(helpers.pca(line), plane)
        (points,), view = dots(ax), ax.viewLim
        assert_close(view.width / view.height, shape)
        assert_close(
            view.get_points().mean(axis=0), (points.min(0) + points.max(0)) / 2
        )


def test_nothing_need_be_named_and_arrows_leave_the_colours_to_groups(names):
    plots.ca_map(e.CA, most=0)
    plots.category_map(e.MCA, most=0)
    assert not names
    assert len(arrows(plots.biplot(e.PCA, groups=e.SOIL), APART_COLOUR)[1]) == 6


def test_a_triplot_borrows_no_residual_axis_that_it_does_not_need():
    for predictors, absent in [(e.HABITAT, 4), (e.HABITAT[["wet"]], 3)]:
        with pytest.raises(ValueError, match=f"no axis {absent}"):
            plots.triplot(helpers.rda(e.COUNTS, predictors), (1, absent))


def test_one_axis_makes_no_map():
    with pytest.raises(ValueError, match="With one axis there is no map"):
        plots.ca_map(helpers.ca(e.COUNTS[["a", "b"]]))


def test_points_are_ringed_joined_and_named_where_they_are(names):
    points = pd.DataFrame([[1, 2], [3, -4]], ["p", "q"])
    _, ax = plt.subplots()
    assert plots.arrows(ax, points, start=(5, 6)) is ax
    assert_close(arrows(ax), [[[5, 6]] * 2, points])
    _, ax = plt.subplots()
    assert plots.highlight(ax, points) is ax
    assert_close(marked(ax, "o"), points)
    assert names == {"p": (1, 2), "q": (3, -4)}


@pytest.mark.parametrize("shift", [-0.3, 0.3])
@pytest.mark.parametrize("across", ["x", "y"])
def test_a_highlighted_name_keeps_off_a_dashed_limit(monkeypatch, across, shift):
    monkeypatch.undo()
    points = pd.DataFrame({"x": [0, 5, 10], "y": [0, 5, 10]}, ["a", "Middle", "c"])
    ax = plots.scatter(points)
    (ax.axvline if across == "x" else ax.axhline)(5 + shift, linestyle="--")
    (name,) = plots.highlight(ax, points.loc[["Middle"]]).texts
    box = name.get_window_extent().transformed(ax.transData.inverted())
    assert not (box.containsx if across == "x" else box.containsy)(5 + shift)


def test_highlighting_no_rows_adds_nothing(names):
    points = pd.DataFrame([[1, 2], [3, -4]], ["p", "q"], ["x", "y"])
    ax = plots.scatter(points)
    before = ax.get_children()
    assert plots.highlight(ax, points[points["x"] > 9]) is ax
    assert ax.get_children() == before and not names


def test_each_label_has_its_colour_and_lies_by_its_own_point(monkeypatch):
    monkeypatch.undo()
    points = pd.DataFrame([[0, 0], [1, 9], [10, 5]], list("pqr"))
    ax = plots.label_points(plots.scatter(points), points, ["red", "blue", "green"])
    assert words(ax.texts) == list("pqr")
    assert [text.get_color() for text in ax.texts] == ["red", "blue", "green"]
    assert_close([text.get_position() for text in ax.texts], points, 1)


@pytest.mark.parametrize("columns", [list("xyz"), [0, 1, 2], [3, 2, 1]])
def test_a_plain_maps_axes_count_from_one_whatever_their_names(names, columns):
    places = pd.DataFrame(X, e.SITES, columns)
    result = helpers.Map("PCA", helpers.Points(places))
    ax = plots.individuals(result, PLANE, groups=e.SOIL, label="s2")
    assert_close(dots(ax), [X[::2, SHOWN], X[1::2, SHOWN]])
    assert_named(names, ["s2"], X[[2]][:, SHOWN])
    assert axis_titles(ax) == (str(columns[2]), str(columns[0]))
    for draw in (plots.biplot, plots.correlation_circle, plots.ca_map):
        with pytest.raises(ValueError, match="Use individuals"):
            draw(result)
    with pytest.raises(ValueError, match="result of an analysis"):
        plots.contributions(result)


def test_an_arrow_of_no_length_has_no_head():
    ax = plots.arrows(plt.subplots()[1], [[0, 0], [1, 2]])
    ax.figure.canvas.draw()
    assert ax.collections[1].Umask.tolist() == [True, False]


def test_too_many_labels_to_keep_apart_are_written_at_their_points():
    points = np.random.default_rng(0).normal(size=(151, 2))
    ax = plots.label_points(plots.scatter(points), points)
    assert list(map(int, words(ax.texts))) == list(range(151))
    assert_close([text.get_position() for text in ax.texts], points)
