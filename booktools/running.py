"""Run the pages side by side, and leave their outputs in the build's cache."""

from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from pathlib import Path

from joblib import cpu_count
from jupyter_cache import get_cache
from jupyter_cache.base import CacheBundleIn
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util import logging

from booktools import cells, internals, sources

MOST_KERNELS = 4  # each may take half a gigabyte


def run_pages(app: Sphinx, config: Config) -> None:
    """A page that fails is left out. The build then runs it, and reports why."""
    cache, waiting = get_cache(config.nb_execution_cache_path), {}
    for page in sorted(sources.pages(Path(app.srcdir)), reverse=True):
        if page.name in config.nb_execution_excludepatterns:
            continue
        notebook = cells.read(page)
        if any(map(cells.is_run, notebook.cells)):
            try:
                cache.get_cache_bundle(cache.match_cache_notebook(notebook).pk)
            except (KeyError, ValueError):  # never run, or its outputs were cut off
                waiting[page] = notebook

    log, timeout = logging.getLogger(__name__), config.nb_execution_timeout
    log.info(f"Pages to run: {len(waiting)}")
    with closing(side_by_side(waiting, timeout)) as runs:
        for page, failure, progress in runs:
            log.info(progress)
            if not failure:
                bundle = CacheBundleIn(waiting[page], str(page))
                cache.cache_notebook_bundle(
                    bundle, check_validity=False, overwrite=True
                )


def side_by_side(
    notebooks: dict[Path, NotebookNode], timeout: int
) -> Generator[tuple[Path, str, str]]:
    """Fill in the outputs. As each page ends, give it, any failure, and a report."""
    # A kernel idles as it starts and stops, so one more keeps every core busy.
    pool = ThreadPoolExecutor(min(cpu_count() + 1, MOST_KERNELS))
    jobs = {
        pool.submit(internals.execute, notebook, page.parent, timeout): page
        for page, notebook in notebooks.items()
    }
    try:
        for number, job in enumerate(as_completed(jobs), start=1):
            (failure, seconds), page = job.result(), jobs[job]
            progress = f"Ran {page.name} in {seconds:.0f} s ({number} of {len(jobs)})"
            yield page, failure, progress
    finally:
        pool.shutdown(cancel_futures=True)
