"""Make the figures light enough for a phone, and describe the ones that move."""

import hashlib
import re
from concurrent.futures import ThreadPoolExecutor
from html import escape
from io import BytesIO
from pathlib import Path
from typing import Any

from docutils import nodes
from PIL import Image
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from booktools import internals
from helpers.files import write_whole

FIGURE = re.compile(r'( src="(?:\.\./)*_images/[^"]+)\.png"')
SLIDER_ALT = re.compile(r'(?<=<div class="player"><img alt=")[^"]*')


def describe_sliders(app: Sphinx, page: nodes.document) -> None:
    """MyST-NB gives a cell's alt text to a picture, but not to one inside HTML."""
    for cell in page.findall(nodes.container):
        if alt := internals.alt_text(cell):
            for output in cell.findall(nodes.raw):
                parts = SLIDER_ALT.split(output.astext())
                output[:] = [nodes.Text(escape(alt).join(parts))]


def show_small_figures(
    app: Sphinx, page: str, template: str, context: dict[str, Any], _: object
) -> None:
    if app.builder.name == "html" and "body" in context:
        context["body"] = FIGURE.sub(r'\1.webp"', context["body"])


def start_shrinking(app: Sphinx, env: BuildEnvironment) -> None:
    """Sphinx writes on one core. Another fills the store meanwhile."""
    if app.builder.name == "html":
        pool = ThreadPoolExecutor(1)
        for name in env.images:
            if name.endswith(".png"):
                pool.submit(_small, app, Path(app.srcdir, name))
        app.connect(
            "build-finished", lambda *_: pool.shutdown(cancel_futures=True), priority=0
        )


def shrink_figures(app: Sphinx, failure: Exception | None) -> None:
    if failure is None and app.builder.name == "html":
        for figure in set(internals.written_images(app)):
            if figure.suffix == ".png":
                write_whole(figure.with_suffix(".webp"), _small(app, figure))


def _small(app: Sphinx, figure: Path) -> bytes:
    """WebP halves the size and keeps every pixel. A palette would tint the heatmaps."""
    full = figure.read_bytes()
    stored = Path(app.doctreedir, "webp", hashlib.sha256(full).hexdigest())
    if not stored.exists():
        content = BytesIO()
        quickly = {"method": 1, "quality": 20}
        Image.open(BytesIO(full)).save(content, "webp", lossless=True, **quickly)
        stored.parent.mkdir(exist_ok=True)
        write_whole(stored, content.getvalue())
    return stored.read_bytes()


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("doctree-read", describe_sliders)
    app.connect("env-updated", start_shrinking)
    app.connect("html-page-context", show_small_figures)
    app.connect("build-finished", shrink_figures)
    return {"parallel_read_safe": True}
