"""Every undocumented name that we use in Sphinx, its theme, MyST-NB and jupyter-cache.

pyproject.toml bounds their versions. Before raising a bound, run
tests/test_internals.py, which names whatever has gone.
"""

from functools import cache
from pathlib import Path
from typing import Any
from unittest.mock import patch

from docutils import nodes
from jupyter_cache.executors.utils import single_nb_execution
from myst_nb.core.read import is_myst_markdown_notebook, read_myst_markdown_notebook
from myst_parser.config.main import MdParserConfig
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment


def parse(text: str, path: Path, extensions: list[str]) -> NotebookNode | None:
    """Split a page into cells, as MyST-NB does. None if its header asks for none."""
    if not is_myst_markdown_notebook(text):
        return None
    syntax = MdParserConfig(enable_extensions=set(extensions))
    notebook: NotebookNode = read_myst_markdown_notebook(text, syntax, path=path)
    return notebook


def execute(notebook: NotebookNode, folder: Path, timeout: int) -> tuple[str, float]:
    """Fill in the outputs, as MyST-NB does. Return any failure, and the seconds."""
    result = single_nb_execution(notebook, str(folder), timeout, allow_errors=False)
    error = result.err
    if hasattr(error, "ename"):  # a cell's own error, without its traceback
        return f"{error.ename}: {error.evalue}", result.time
    return ("" if error is None else str(error) or repr(error)), result.time


def fail_on_warnings(app: Sphinx) -> None:
    """As -W --keep-going: report every warning, and then fail."""
    app.keep_going = True


def has_warned(app: Sphinx) -> bool:
    return app._warncount > 0


def share_html_writers(app: Sphinx) -> None:
    """Once an extension names singlehtml, Sphinx forgets the writers for html."""
    writers = app.registry.translation_handlers
    writers["singlehtml"] = writers["html"] | writers.get("singlehtml", {})


def remember_targets(app: Sphinx) -> None:
    """For each {numref}, Sphinx loads its target's whole page anew, only to look."""
    domain: Any = app.env.get_domain("std")
    resolve, load = domain._resolve_numref_xref, cache(app.env.get_doctree)

    def quickly(*arguments: object) -> object:
        with patch.object(app.env, "get_doctree", load):
            return resolve(*arguments)

    domain._resolve_numref_xref = quickly


def figure_numbers(env: BuildEnvironment) -> list[dict[str, tuple[int, ...]]]:
    """For each page, its figures' numbers by label. A change to them takes effect."""
    return [kinds.get("figure", {}) for kinds in env.toc_fignumbers.values()]


def figure_numbers_on(env: BuildEnvironment, page: str) -> dict[str, tuple[int, ...]]:
    return env.toc_fignumbers.get(page, {}).get("figure", {})


def renumber(env: BuildEnvironment, page: str, chapter: int) -> None:
    """Change the chapter's number in its headings, figures, equations and exercises."""
    kinds = env.toc_fignumbers.get(page, {}).values()
    for numbers in [env.toc_secnumbers.get(page, {}), *kinds]:
        for label, number in numbers.items():
            if number and page in env.toc_secnumbers:
                numbers[label] = (chapter, *number[1:])
    for node in [env.titles[page], *env.tocs[page].findall(nodes.reference)]:
        if node.get("secnumber"):
            node["secnumber"] = [chapter, *node["secnumber"][1:]]


def drop_scripts(context: dict[str, Any], word: str) -> None:
    """Take from a page's template the scripts whose address or body has the word."""
    scripts = context["script_files"]
    scripts[:] = [s for s in scripts if word not in f"{s.filename}{s.attributes}"]


def replace_source_download(context: dict[str, Any], notebook: str | None) -> None:
    """In the theme's download menu, offer a notebook or nothing for the source."""
    for menu in context["header_buttons"]:
        if menu.get("label") == "download-buttons":
            menu["buttons"] = [b for b in menu["buttons"] if b["type"] != "link"]
            if notebook:
                link = {"type": "link", "url": notebook, "icon": "fas fa-code"}
                words = {"text": "Notebook", "label": "download-notebook-button"}
                menu["buttons"].insert(0, link | words)


def written_images(app: Sphinx) -> list[Path]:
    """The images that this build copied beside its pages."""
    folder = Path(app.outdir, app.builder.imagedir)
    return [folder / name for name in app.builder.images.values()]


def alt_text(cell: nodes.Element) -> str | None:
    """What the author wrote for those who cannot see a cell's figure."""
    options = cell.get("cell_metadata", {}).get("mystnb", {})
    alt: str | None = options.get("image", {}).get("alt")
    return alt
