"""Write the labels of a panel by their points, clear of its marks and of each other."""

import warnings
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.colors import to_hex
from matplotlib.patches import Circle, Polygon
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Transform

from helpers.plots.spots import TOUCHING, Scene, choose, distances
from helpers.plots.style import extent, is_narrow, part_ticks, settle
from helpers.tables.labels import Array, listed

CROWD = 300  # among more lines than this, no spot is clear of them
MOST_PLACED = 150  # a panel has no room to keep more labels apart
# A white outline would turn the letters into shapes in a PDF or an SVG.
BACKING = {"facecolor": "white", "alpha": 0.8, "pad": 0, "linewidth": 0}


class Label(NamedTuple):
    x: float
    y: float
    words: str
    colour: Any


# What each text was written for, so that it can move when a layer is added.
WRITTEN: WeakKeyDictionary[Text, Label] = WeakKeyDictionary()


def place_again(ax: Axes) -> Axes:
    """Move the labels out of the way of what has been added since."""
    return place(ax, [])


def place(ax: Axes, labels: list[Label]) -> Axes:
    """Place these labels, and those that the panel has already."""
    earlier = [text for text in ax.texts if text in WRITTEN]
    labels = [*(WRITTEN[text] for text in earlier), *labels]
    for artist in [*earlier, *(n for n in ax.lines if n.get_label() == "_leader")]:
        artist.remove()
    settle(ax)
    part_ticks(ax)
    if not labels:
        return ax
    ax.set(xlim=ax.get_xlim(), ylim=ax.get_ylim())  # leader lines must not move them
    usual, small = (7, 6) if is_narrow(ax) else (9, 7.5)
    if len(labels) > MOST_PLACED:
        for label in labels:
            x, y, words, colour = label
            text = ax.text(x, y, f" {words}", color=colour, size=usual, in_layout=False)
            WRITTEN[text] = label
    elif left := _write(ax, labels, usual, small):
        warnings.warn(
            f"There is no room to name {listed(left)}. Name fewer points, with label= "
            "or most=, or draw on a larger panel.",
            stacklevel=2,
        )
    return ax


def _write(ax: Axes, labels: list[Label], usual: float, small: float) -> list[str]:
    """Write the labels that find room, and return the words of the rest."""
    scale = 72 / ax.figure.dpi
    to_points = ax.transData + Affine2D().scale(scale)
    scene, to_data = _scene(ax, to_points, scale, 3 * usual), to_points.inverted()
    points = to_points.transform([label[:2] for label in labels])
    kinds = np.array([to_hex(label.colour) for label in labels])
    look: dict[str, Any] = {"ha": "center", "va": "center", "in_layout": False}
    texts = [ax.text(*n[:3], color=n.colour, size=usual, **look) for n in labels]

    def measured(size: float) -> Array:
        for text in texts:
            text.set_fontsize(size)
        return np.array([extent(text) for text in texts])

    size, (taken, cost) = usual, choose(points, measured(usual), kinds, scene)
    if len(taken) < len(labels) or cost > 12 * len(labels):
        smaller, its_cost = choose(points, measured(small), kinds, scene)
        if len(smaller) > len(taken) or its_cost < cost - 5 * len(labels):
            size, taken = small, smaller
    ink = np.vstack([scene.marks[:, :2], scene.lines])
    for i, (text, label) in enumerate(zip(texts, labels, strict=True)):
        if i not in taken:
            text.remove()
            continue
        box, leader = taken[i]
        backing = BACKING if (distances(box[None], ink) == 0).any() else None
        text.set(position=to_data.transform(box[:2]), size=size, bbox=backing)
        WRITTEN[text] = label
        if np.hypot(*(leader[-1] - leader[0])) > TOUCHING + 1:
            ends = to_data.transform(leader[[0, -1]])
            ax.plot(*ends.T, color=label.colour, lw=0.6, label="_leader")
    return [label.words for i, label in enumerate(labels) if i not in taken]


def _scene(ax: Axes, to_points: Transform, scale: float, reach: float) -> Scene:
    """What labels should avoid. They may cover a solid line across the whole panel."""
    dots: list[tuple[Any, float]] = []  # places, and the width of their marks
    lines: list[Any] = []
    for line in ax.lines:
        if line.get_transform() is not ax.transData:  # from axhline or axvline
            if line.is_dashed():  # a limit, and the rows to name lie close to it
                ends = line.get_transform().transform(line.get_xydata())
                lines.append(ax.transData.inverted().transform(ends))
            continue
        if line.get_marker() != "None":
            dots.append((line.get_xydata(), line.get_markersize() + 1))
        if line.get_linestyle() != "None":
            lines.append(line.get_xydata())
    for drawn in ax.collections:
        if isinstance(drawn, PathCollection):
            dots.append((drawn.get_offsets(), drawn.get_sizes().max(initial=0) ** 0.5))
        elif (
            isinstance(drawn, LineCollection) and drawn.get_transform() is ax.transData
        ):
            lines += [path.vertices for path in drawn.get_paths()]
            if drawn.get_gid() == "shafts":
                dots.append(([shaft[-1] for shaft in drawn.get_segments()], 4))
    outlines = (p for p in ax.patches if isinstance(p, Circle | Polygon))
    lines += [ax.transData.inverted().transform(p.get_verts()) for p in outlines]
    marks = [
        np.insert(_thinned(to_points.transform(np.asarray(places))), 2, width / 2, 1)
        for places, width in dots
    ]
    lines = lines if len(lines) <= CROWD else []
    along = [_along(to_points.transform(line)) for line in lines if len(line)]
    boxes = [text.get_window_extent() for text in ax.texts if text.get_text()]
    texts = [(b.x0 + b.x1, b.y0 + b.y1, b.width, b.height) for b in boxes]
    return Scene(
        np.vstack([np.empty((0, 3)), *marks]),
        _thinned(np.vstack([np.empty((0, 2)), *along])),
        scale / 2 * np.reshape(texts, (-1, 4)),
        scale * ax.bbox.get_points(),
        reach,
    )


def _along(line: Array) -> Array:
    far = np.cumsum([0, *np.nan_to_num(np.hypot(*np.diff(line, axis=0).T))])
    steps = np.linspace(0, far[-1], int(min(far[-1] / 2, 1000)) + 2)
    return np.column_stack([np.interp(steps, far, values) for values in line.T])


def _thinned(places: Array) -> Array:
    """One place in each small square, so that a crowd takes no longer."""
    places = places[np.isfinite(places).all(axis=1)]
    return places[np.unique(places // 3 @ [1, 1e6], return_index=True)[1]]
