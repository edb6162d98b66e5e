"""A Sphinx extension that keeps every build strict and every output fresh.

These rules live here, not in command-line flags, so that a plain
`jupyter-book build .` follows them too.
"""

import atexit
import gc
import hashlib
import json
import shutil
import sys
from importlib import metadata
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.util import logging

import helpers
from booktools import (
    cases,
    cells,
    hosts,
    internals,
    launch,
    reference,
    running,
    sources,
)
from helpers.datasets import DATA
from helpers.files import write_whole

HELPERS, TOOLS = Path(helpers.__file__).parent, Path(__file__).parent
# These decide how cells run. The other tools only shape the pages.
RUNNERS = ["cells.py", "internals.py", "running.py"]
CLEAN_BUILD = "clean-build.json"


def fingerprint(book: Path) -> str:
    """Hash all that a chapter's outputs depend on, apart from its own code."""
    installed = sorted({f"{d.name}=={d.version}" for d in metadata.distributions()})
    digest = hashlib.sha256(repr((sys.version, installed)).encode())
    files = [*HELPERS.rglob("*"), *DATA.rglob("*"), *book.glob("requirements.txt")]
    files += book.glob("tests/reference/*.json")
    files += [TOOLS / name for name in RUNNERS]
    for path in sorted(files):
        if path.is_file() and "__pycache__" not in path.parts:
            digest.update(
                path.name.encode() + hashlib.sha256(path.read_bytes()).digest()
            )
    return digest.hexdigest()[:16]


def choose_cache(app: Sphinx, config: Config) -> None:
    """Give each fingerprint its own cache, since the cache itself sees only cells."""
    cache = Path(app.doctreedir).parent / ".outputs" / fingerprint(Path(app.srcdir))
    for other in cache.parent.glob("*"):
        if other != cache and other.is_dir():
            shutil.rmtree(other)
    cache.mkdir(parents=True, exist_ok=True)
    config.nb_execution_cache_path = str(cache)


def choose_kernel(app: Sphinx, config: Config) -> None:
    cells.prepare_kernels(Path(app.doctreedir).parent / ".jupyter")
    config.nb_kernel_rgx_aliases = {".*": cells.KERNEL}


def skip_pages_without_data(app: Sphinx, config: Config) -> None:
    skipped = cases.pages_without_data(sources.pages(Path(app.srcdir)))
    for page, reason in skipped.items():
        logging.getLogger(__name__).info(f"Not running {page.name}. {reason}")
    config.nb_execution_excludepatterns = [page.name for page in skipped]


def add_notice(app: Sphinx, page: str, source: list[str]) -> None:
    if f"{Path(page).name}.md" in app.config.nb_execution_excludepatterns:
        source[0] = cases.with_notice(source[0])


def read_all_or_nothing(
    app: Sphinx, env: BuildEnvironment, *changes: set[str]
) -> list[str]:
    """Sphinx warns only about pages that it reads, so a second try would pass.

    Only a repeat of a build that had no warning may skip the reading.
    """
    record = Path(app.doctreedir, CLEAN_BUILD)
    is_repeat = record.exists() and record.read_text() == _circumstances(app)
    record.unlink(missing_ok=True)
    if is_repeat and not any(changes):
        return []
    # MyST-NB never rewrites a figure's file, even if a full disk has cut it off.
    shutil.rmtree(Path(app.outdir).parent / "jupyter_execute", ignore_errors=True)
    return sorted(env.found_docs)


def record_clean_build(app: Sphinx, failure: Exception | None) -> None:
    if failure is None and not internals.has_warned(app):
        write_whole(Path(app.doctreedir, CLEAN_BUILD), _circumstances(app).encode())


def _circumstances(app: Sphinx) -> str:
    """What shapes the pages, beyond the files that Sphinx watches."""
    return json.dumps(
        [
            app.builder.name,
            app.config.nb_execution_cache_path,
            app.config.nb_execution_excludepatterns,
            app.config.pages_left_out,
            hosts.repository(Path(app.srcdir)),
            [path.stat().st_mtime_ns for path in sorted(TOOLS.glob("*.py"))],
        ]
    )


def restart_figure_numbers(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Outside the chapters, Sphinx counts on from page to page. Notebooks do not."""
    for figures in internals.figure_numbers(env):
        for number, label in enumerate(figures, start=1):
            if len(figures[label]) == 1:
                figures[label] = (number,)
    return []


def drop_thebe(
    app: Sphinx, page: str, template: str, context: dict[str, Any], _: object
) -> None:
    """Jupyter Book adds Thebe's loader, which names another host, even when unused."""
    internals.drop_scripts(context, "thebe")


def mend_bibliography(
    app: Sphinx, page: str, template: str, context: dict[str, Any], _: object
) -> None:
    """Screen readers do not take the role of its entries for a list item."""
    if "body" in context:
        context["body"] = context["body"].replace("doc-biblioentry", "listitem")


def setup(app: Sphinx) -> dict[str, bool]:
    # Pages are big trees that stay in use, so frequent hunts for garbage find none.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)  # or Python takes seconds to leave
    internals.fail_on_warnings(app)
    app.setup_extension("sphinx.ext.autodoc")
    app.setup_extension("booktools.answers")
    app.setup_extension("booktools.figures")
    app.setup_extension("booktools.launch")
    app.setup_extension("booktools.search")
    app.setup_extension("booktools.detours")
    app.setup_extension("booktools.questions")
    app.setup_extension("booktools.terms")
    app.setup_extension("booktools.trimming")
    app.add_directive("exported", reference.Exported)
    app.connect("autodoc-process-docstring", reference.rewrite_docstring)
    app.connect("config-inited", choose_kernel)
    app.connect("config-inited", choose_cache)
    app.connect("config-inited", skip_pages_without_data)
    app.connect("config-inited", running.run_pages)
    app.connect("builder-inited", internals.share_html_writers)
    app.connect("builder-inited", internals.remember_targets)
    app.connect("source-read", add_notice)
    app.connect("source-read", launch.add_buttons)
    app.connect("build-finished", record_clean_build)
    app.connect("env-get-outdated", read_all_or_nothing)
    app.connect("env-get-updated", restart_figure_numbers, priority=900)
    app.connect("html-page-context", drop_thebe)
    app.connect("html-page-context", mend_bibliography)
    return {"parallel_read_safe": True}
