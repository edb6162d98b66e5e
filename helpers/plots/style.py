"""The figure style, and the few habits that all figures share."""

import traceback
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib import rc_params_from_file
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from helpers.plots.checks import check_ax
from helpers.tables.labels import Array

STYLE = Path(__file__).with_name("book.mplstyle")
COLOURS = rc_params_from_file(STYLE)["axes.prop_cycle"].by_key()["color"]
ROW_COLOUR, COLUMN_COLOUR, EXTRA_COLOUR = COLOURS[:3]
BESIDE: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1, 1)}  # for legends
# Groups take all those colours, and all the markers below. Other things then take this.
APART_COLOUR = "#5D3A9B"
GREY = "#777777"
SMALLEST_TYPE = 5  # points: the least that journals print
SEABORN_GRIDS = {"ClusterGrid", "FacetGrid", "JointGrid", "PairGrid"}
MARKERS = "os^DvPX<"  # one more than the colours, so that the pairs do not repeat


def use_style() -> None:
    """Give all later figures the book's look, and draw them sharply in a notebook.

    seaborn's figures get the look too.

    See :doc:`chapter 1 </chapters/01-multivariate-data>`.

    Examples
    --------
    >>> helpers.plots.use_style()
    """
    plt.style.use(STYLE)
    hook = f"{__name__}:leave_layout_to_seaborn"
    if hook not in plt.rcParams["figure.hooks"]:
        plt.rcParams["figure.hooks"] = [*plt.rcParams["figure.hooks"], hook]
    ignore_boxplot_warning()
    if "inline" in plt.get_backend():
        from matplotlib_inline.backend_inline import set_matplotlib_formats

        set_matplotlib_formats("retina")
        plt.uninstall_repl_displayhook()  # it draws each figure once more, unseen


def leave_layout_to_seaborn(figure: Figure) -> None:
    """Take the book's layout off a new figure, if one of seaborn's grids made it.

    They arrange their own panels, and warn or fail under any other layout.
    """
    callers = (frame.f_code.co_qualname for frame, _ in traceback.walk_stack(None))
    if any(caller.removesuffix(".__init__") in SEABORN_GRIDS for caller in callers):
        with plt.rc_context({"figure.constrained_layout.use": False}):
            figure.set_layout_engine(None)


def ignore_boxplot_warning() -> None:
    """seaborn 0.13 uses an argument that matplotlib 3.11 deprecates."""
    warnings.filterwarnings("ignore", "vert: bool", module="seaborn")


def panel(ax: Axes | None, size: tuple[float, float] | None = None) -> Axes:
    """Return the axes given, or those of a new figure."""
    if ax is None:
        return plt.subplots(figsize=size, layout="constrained")[1]
    check_ax(ax)
    return ax


def inches(ax: Axes) -> tuple[float, float]:
    """A panel's rough width and height, which no layout changes."""
    cell = ax.get_subplotspec()
    box = cell.get_position(ax.figure) if cell else ax.get_position()  # type: ignore[arg-type]
    whole, dpi = ax.figure.bbox, ax.figure.dpi
    return box.width * whole.width / dpi, box.height * whole.height / dpi


def is_narrow(ax: Axes) -> bool:
    """Whether a panel has about one column of a journal, or half of a page."""
    return bool(inches(ax)[0] < 3.2)


def settle(ax: Axes, rounds: int = 10) -> None:
    """With equal scales, one round of the layout can leave words off the page."""
    figure: Any = ax.get_figure(root=True)
    ax.apply_aspect()
    for _ in range(rounds if figure.get_constrained_layout() else 0):
        before = ax.bbox.extents
        figure.get_layout_engine().execute(figure)
        ax.apply_aspect()
        if np.allclose(ax.bbox.extents, before, atol=0.3):  # pixels
            break


def spacing(axis: Axis) -> float:
    """The length of one unit along an axis, in points, as the panel now lies."""
    step = np.diff(axis.axes.transData.transform([(0, 0), (1, 1)]), axis=0)[0]
    return float(abs(step[int(axis is axis.axes.yaxis)]) * 72 / axis.axes.figure.dpi)


def extent(artist: Artist) -> Array:
    """The width and height of a text or a legend, in points."""
    figure: Any = artist.figure
    return np.asarray(np.multiply(artist.get_window_extent().size, 72 / figure.dpi))


def fit_names(axis: Axis, cure: str) -> None:
    """Shrink the names along a settled axis, one at each unit, until they are apart."""
    names, room = axis.get_ticklabels(), spacing(axis)
    if names and room < float(names[0].get_fontsize()):
        axis.set_tick_params(labelsize=room)
        warn_if_tiny(len(names), room, cure)


def warn_if_tiny(count: int, size: float, cure: str) -> None:
    if size < SMALLEST_TYPE:
        warnings.warn(
            f"These {count} names fit only in {size:.1f}-point type, which is too "
            f"small to print. {cure}",
            stacklevel=2,
        )


def part_ticks(ax: Axes) -> None:
    """matplotlib allows for short numbers, so those like −0.25 can touch."""
    locator, numbers = ax.xaxis.get_major_locator(), ax.get_xticklabels()
    if isinstance(locator, MaxNLocator) and len(numbers) > 2:
        needed = max(extent(number)[0] for number in numbers) + 4
        if np.diff(ax.get_xticks()).min() * spacing(ax.xaxis) < needed:
            across = ax.bbox.width * 72 / ax.figure.dpi
            locator.set_params(nbins=max(1, int(across / needed)))


def make_room(ax: Axes, points: ArrayLike) -> None:
    """Widen a panel's limits, if need be, to hold these points."""
    for values, axis in zip(np.transpose(points), [ax.xaxis, ax.yaxis], strict=True):
        low, high = sorted(axis.get_view_interval())
        pad = 0.03 * (high - low)
        limits = [min(low, values.min() - pad), max(high, values.max() + pad)]
        ax.set(**{f"{axis.axis_name}bound": limits})  # type: ignore[attr-defined]


def as_text(label: object) -> str:
    """Stop matplotlib from reading the dollar signs in a label as mathematics."""
    parts = label if isinstance(label, tuple) else [label]
    return ", ".join(map(str, parts)).replace("$", r"\$")


def as_texts(labels: Iterable[object]) -> list[str]:
    return [as_text(label) for label in labels]


def signed(value: float, decimals: int = 2) -> str:
    """Write a number with a true minus sign, and never as minus zero."""
    return f"{value:z.{decimals}f}".replace("-", "−")
