"""The figures of a factor analysis."""

from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator, MaxNLocator

from helpers.arguments import check_number, described
from helpers.factors.choosing import GOOD_RMSEA, GOOD_TLI
from helpers.factors.model import FactorModel
from helpers.plots.style import (
    COLOURS,
    GREY,
    as_text,
    panel,
    settle,
    signed,
    spacing,
    warn_if_tiny,
)
from helpers.tables.checks import numeric_table
from helpers.tables.labels import Array, Table
from helpers.tables.naming import about


def factor_criteria(fits: pd.DataFrame, suggested: "pd.Series[int]") -> Figure:
    """Draw the table of `fit_by_factors` in four panels, and ring each choice."""
    figure, axes = plt.subplots(2, 2, figsize=(7, 5), sharex=True, layout="constrained")
    parallel, priced, rmsea, tli = axes.flat
    for name, ax, values, look in [
        ("parallel analysis", parallel, fits["eigenvalue"], "C0o-"),
        ("BIC", priced, fits["bic"] - fits["bic"].min(), "C0o-"),
        ("SABIC", priced, fits["sabic"] - fits["sabic"].min(), "C1s--"),
        ("RMSEA", rmsea, fits["rmsea"], "C0o-"),
        ("TLI", tli, fits["tli"], "C0o-"),
    ]:
        ax.plot(values, look, label="eigenvalue" if ax is parallel else name)
        if pd.notna(k := suggested[name]) and k > 0:
            ax.plot(k, values[k], "ko", mfc="none", ms=11)
    parallel.plot(fits["by_chance"], "C1s--", label="by chance")
    parallel.set(title="Parallel analysis", ylabel="eigenvalue")
    priced.set(title="BIC and SABIC (lower is better)", ylabel="above its lowest value")
    rmsea.set(title="RMSEA (lower is better)", ylabel="RMSEA")
    tli.set(title="TLI (higher is better)", ylabel="TLI")
    _stretch_near_zero(parallel, [-1, -0.3, -0.1, 0, 0.1, 0.3, 1, 3, 10, 30, 100], 0.1)
    _stretch_near_zero(priced, [0, *10 ** np.arange(1, 9)], 10)
    for ax, guide in [(rmsea, GOOD_RMSEA), (tli, GOOD_TLI)]:
        ax.axhline(guide, color=GREY, ls=":", label=f"rule of thumb, {guide}")
        ax.set_xlabel("number of factors")
    for ax in axes.flat:
        ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        ax.legend()
    if fits["bic"].isna().all() and fits["rmsea"].notna().any():
        words = "Withheld: polychoric and weighted\ncorrelations have no likelihood"
        priced.text(0.5, 0.5, words, ha="center", transform=priced.transAxes)
        priced.set(yticks=[], ylabel="")
        priced.legend().remove()
    return figure


def _stretch_near_zero(ax: Axes, ticks: list[float], near: float) -> None:
    """The choice is made among small values, which the first factors would flatten."""
    ax.set_yscale("symlog", linthresh=near, linscale=0.5)
    ax.yaxis.set_major_locator(FixedLocator(ticks))
    ax.yaxis.set_major_formatter(lambda y, _: f"{y:,g}".replace("-", "−"))
    ax.minorticks_off()
    ax.margins(y=0.08)
    ax.update_datalim([(1, 0), (1, near)])  # so that two ticks always show
    ax.autoscale_view()


def path_diagram(
    model: FactorModel | tuple[pd.DataFrame, Table],
    *,
    least: float = 0.3,
    ax: Axes | None = None,
) -> Axes:
    """Draw an arrow from each factor to the variables that load on it.

    Negative loadings are dashed. Arcs show factor correlations of at least 0.2.

    See :doc:`chapter 6 </chapters/06-factor-analysis>`.

    Parameters
    ----------
    model : the result of `efa`, or a pair (loadings, factor correlations).
    least : the smallest loading to draw. Each variable's largest is always drawn.
    ax : the panel to draw on. By default it is a new figure.

    Returns
    -------
    Axes : the panel.

    Examples
    --------
    >>> tests = helpers.load("holzinger").loc[:, "visual":]
    >>> ax = helpers.plots.path_diagram(helpers.efa(tests, 3))
    """
    table, correlations = _loadings_and_correlations(model)
    check_number("least", least, 0, 1)
    loadings = table.to_numpy()
    p, k = loadings.shape
    home = np.abs(loadings).argmax(axis=1)
    order = np.lexsort((-np.abs(loadings).max(axis=1), home))
    row = np.argsort(order)
    centre = np.linspace(-0.5, p - 0.5, 2 * k + 1)[1::2]
    ax = panel(ax, (6.8, 0.6 + max(0.3 * p, 2.6)))

    box = {"boxstyle": "square,pad=0.25", "fc": "white", "ec": GREY}
    names = [
        ax.text(-0.02, y, as_text(name), size=9, ha="right", va="center", bbox=box)
        for y, name in zip(row, table.index, strict=True)
    ]
    for a, name in enumerate(table.columns):
        ring = {
            "boxstyle": "round,pad=0.6,rounding_size=1",
            "fc": "white",
            "ec": COLOURS[a % len(COLOURS)],
            "lw": 2,
        }
        ax.text(
            1, centre[a], as_text(name), ha="center", va="center", bbox=ring, zorder=5
        )
    for a, b in combinations(range(k), 2):
        between = correlations[a, b]
        if abs(between) >= 0.2:
            _arc(ax, centre[a], centre[b], 0.12 + 0.38 * (b - a) / k, between)
    ax.set(xlim=(-0.05, max(1, ax.dataLim.x1) + 0.1), ylim=(p - 0.4, -0.6))
    ax.set_axis_off()
    settle(ax)
    size = min(9, spacing(ax.yaxis) / 1.6)
    plt.setp(names, size=size)
    warn_if_tiny(p, size, "Draw on a taller panel.")
    clear = np.clip(30 / spacing(ax.xaxis), 0.14, 0.5)  # of the arrowheads
    drawn = (np.abs(loadings) >= least) | (np.arange(k) == home[:, None])
    for j, a in np.argwhere(drawn).tolist():
        colour, loading = COLOURS[a % len(COLOURS)], loadings[j, a]
        _path(ax, centre[a], row[j], loading, colour)
        along, ink = (clear, "black") if a == home[j] else (clear + 0.28, colour)
        y = row[j] + along * (centre[a] - row[j])
        _number(ax, along, y, loading, ink, min(8.5, size))
    return ax


def _loadings_and_correlations(model: object) -> tuple[pd.DataFrame, Array]:
    if isinstance(model, FactorModel):
        model = (model.loadings, model.factor_correlations)
    if not isinstance(model, tuple | list) or len(model) != 2:
        raise ValueError(
            "model must be the result of helpers.efa, or a pair (loadings, factor "
            f"correlations), not {described(model)}."
        )
    with about("model"):
        loadings, between = (numeric_table(part, min_rows=1) for part in model)
    factors = loadings.columns
    if between.shape != (len(factors), len(factors)):
        raise ValueError(
            f"model has {len(factors)} factors, so its correlations must be a square "
            "table of that size. Give the loadings first."
        )
    if isinstance(model[1], pd.DataFrame) and set(between) == set(between.index) == set(
        factors
    ):
        between = between.loc[factors, factors]
    return loadings, between.to_numpy()


def _path(ax: Axes, start: float, end: float, loading: float, colour: str) -> None:
    look = {
        "arrowstyle": "-|>",
        "color": colour,
        "lw": 0.4 + 1.8 * abs(loading),
        "ls": "--" if loading < 0 else "-",
    }
    ax.annotate("", (0, end), (1, start), arrowprops=look)


def _arc(ax: Axes, top: float, bottom: float, bulge: float, correlation: float) -> None:
    turn = np.linspace(0, np.pi, 50)
    middle, half = (top + bottom) / 2, (bottom - top) / 2
    style = "--" if correlation < 0 else "-"
    ax.plot(
        1 + bulge * np.sin(turn),
        middle - half * np.cos(turn),
        color=GREY,
        lw=1,
        ls=style,
    )
    _number(ax, 1 + bulge, middle, correlation, "black")


def _number(
    ax: Axes, x: float, y: float, value: float, ink: str, size: float = 8.5
) -> None:
    backing = {"fc": "white", "lw": 0, "pad": 0.8}
    ax.text(
        x,
        y,
        signed(value),
        color=ink,
        size=size,
        ha="center",
        va="center",
        bbox=backing,
        zorder=4,
    )
