"""A figure with a slider, which works on a web page with no Python behind it."""

import json
from base64 import b64encode
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from html import escape
from io import BytesIO
from math import isclose
from numbers import Real
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure
from PIL import Image

from helpers.arguments import described
from helpers.plots.checks import check_text

CONTROLS = Path(__file__).with_name("slider.js")
STILL_DPI = 200


@dataclass(frozen=True, repr=False)
class Slider:
    html: str

    def _repr_html_(self) -> str:
        return self.html

    def __repr__(self) -> str:
        return "<figure>"


def slider(
    figure: Figure,
    draw: Callable[[Any], Any],
    values: Iterable[Any],
    name: str,
    still: Any,
) -> Slider:
    """Draw a figure once for each value, and show the pictures with a slider.

    See :doc:`chapter 4 </chapters/04-pca-by-hand>`.

    Parameters
    ----------
    figure : the figure. Its panels are cleared before each picture.
    draw : a function that takes one value and draws on the figure.
    values : the slider's steps.
    name : what the slider changes, for screen readers.
    still : the value that is shown in print. The slider starts there, if it is a step.

    Returns
    -------
    Slider : it shows when it is the last line of a cell.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> figure, ax = plt.subplots()
    >>> algebra = helpers.load("marks")["algebra"]
    >>> def draw(bins):
    ...     ax.hist(algebra, bins)
    >>> helpers.plots.slider(figure, draw, [5, 10, 20], "the bins", still=10)
    <figure>
    """
    if not isinstance(figure, Figure):
        raise ValueError(
            f"figure must be a figure, such as ax.figure, not {described(figure)}."
        )
    if not callable(draw):
        raise ValueError("draw must be a function. Pass its name, with no brackets.")
    steps = list(values) if np.iterable(values) and not isinstance(values, str) else []
    if not steps:
        raise ValueError("values must list the slider's steps, as range(10) does.")
    check_text("name", name)

    def picture(value: Any, kind: str, dpi: int) -> str:
        for ax in figure.axes:
            ax.clear()
        draw(value)
        return _small_picture(figure, kind, dpi)

    printed = picture(still, "png", dpi=STILL_DPI)
    figure.set_layout_engine("none")  # so that the panels do not move
    frames = [picture(step, "webp", dpi=125) for step in steps]
    plt.close(figure)
    start = next((i for i, step in enumerate(steps) if _is_same(step, still)), 0)
    # An untrusted notebook drops the script and the controls, and keeps the picture.
    return Slider(
        f'<div class="player"><img alt="A figure that changes with {escape(name)}" '
        f'style="max-width: 100%" src="{frames[start]}">'
        f'<slider-controls data-name="{escape(name)}" data-start="{start}" '
        f"data-frames='{json.dumps(frames)}'></slider-controls></div>"
        f'<img class="still" style="display: none" alt="" src="{printed}">'
        f"<script>{CONTROLS.read_text(encoding='utf-8')}</script>"
    )


def _small_picture(figure: Figure, kind: str, dpi: int) -> str:
    """The figure as an address that holds it. With 256 colours it is far smaller."""
    full, small = BytesIO(), BytesIO()
    figure.savefig(full, format="png", dpi=dpi, pil_kwargs={"compress_level": 0})
    colours = Image.open(full).convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE)
    colours.save(small, kind, lossless=True)
    return f"data:image/{kind};base64,{b64encode(small.getvalue()).decode()}"


def _is_same(step: Any, still: Any) -> bool:
    if isinstance(step, Real) and isinstance(still, Real):
        return isclose(step, still)  # the 0.3 of np.linspace is not exactly 0.3
    return str(step) == str(still)  # == would compare arrays cell by cell
