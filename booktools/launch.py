"""Offer each page's student notebook: as a download, on Binder and on Colab."""

from html import escape
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from booktools import internals
from booktools.hosts import binder_address, colab_address, repository
from booktools.notebooks import Notebooks
from booktools.sources import is_lesson, under_title
from helpers.files import write_whole


def add_buttons(app: Sphinx, page: str, source: list[str]) -> None:
    name = Path(page).name
    if not is_lesson(name):
        return
    links = f'<a href="../notebooks/{name}.ipynb" download>Download the notebook</a>'
    if address := repository(Path(app.srcdir)):
        links += f' <a href="{escape(binder_address(address, name))}">Run on Binder</a>'
        if colab := colab_address(address, name):
            links += f' <a href="{escape(colab)}">Run on Colab</a>'
    if app.builder.name == "html":
        source[0] = under_title(source[0], f'\n<p class="launch">{links}</p>\n')


def mend_download_menu(
    app: Sphinx, page: str, template: str, context: dict[str, Any], _: object
) -> None:
    """The theme offers the page's source, which holds the guards and the solutions."""
    name = Path(page).name
    address = f"../notebooks/{name}.ipynb" if page.startswith("chapters/") else None
    internals.replace_source_download(context, address)


def plan_downloads(app: Sphinx, env: BuildEnvironment, pages: list[str]) -> None:
    """A build that reads no page can leave the notebooks as they are."""
    if pages or not Path(app.outdir, "notebooks").exists():
        app.connect("build-finished", write_downloads, priority=400)


def write_downloads(app: Sphinx, failure: Exception | None) -> None:
    if failure is None and app.builder.name == "html":
        book, folder = Notebooks(Path(app.srcdir)), Path(app.outdir, "notebooks")
        folder.mkdir(exist_ok=True)
        for name in book.pages:
            write_whole(folder / f"{name}.ipynb", book.file(name))


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("env-before-read-docs", plan_downloads)
    app.connect("html-page-context", mend_download_menu, priority=900)
    return {"parallel_read_safe": True}
