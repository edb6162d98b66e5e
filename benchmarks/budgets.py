"""Time a cold build, a rebuild, and each chapter, against the book's budgets."""

import os
import shutil
import sys
import time
from pathlib import Path
from subprocess import run
from tempfile import TemporaryDirectory

from nbclient import NotebookClient
from nbformat import v4

from booktools import cells
from helpers.pages import SOURCE

PEAK = "import resource; resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6"
IMPORTS = "import pandas, seaborn"


def run_cells(code: list[str]) -> tuple[float, float]:
    """Seconds, and the kernel's peak gigabytes as Linux counts them."""
    notebook = v4.new_notebook(cells=[v4.new_code_cell(c) for c in [*code, PEAK]])
    start = time.perf_counter()
    with TemporaryDirectory() as folder:  # the recipes save their figures here
        where = {"metadata": {"path": folder}}
        NotebookClient(notebook, kernel_name=cells.KERNEL, resources=where).execute()
    peak = float(notebook.cells[-1].outputs[0].data["text/plain"])
    return time.perf_counter() - start, peak


def build(output: str) -> float:
    command = shutil.which("jupyter-book", path=Path(sys.executable).parent) or ""
    start = time.perf_counter()
    run(
        [command, "build", SOURCE, "--path-output", output],
        check=True,
        capture_output=True,
    )
    return time.perf_counter() - start


def report(name: str, seconds: float, budget: int, unit: float, more: str = "") -> None:
    verdict = "within" if seconds <= budget else "OVER"
    print(
        f"{name:38}{seconds:4.0f} s {seconds / unit:5.1f}× {verdict} {budget} s {more}"
    )


if __name__ == "__main__":
    kernels = TemporaryDirectory()
    cells.prepare_kernels(Path(kernels.name))
    # A student's kernel has every core, and IPython's default settings.
    del os.environ["OMP_NUM_THREADS"]
    os.environ["IPYTHONDIR"] = kernels.name
    unit = min(run_cells([IMPORTS])[0] for _ in range(3))
    print(f"Starting a kernel and importing the libraries: {unit:.1f} s, or 1×")
    if "builds" in sys.argv or len(sys.argv) == 1:
        with TemporaryDirectory() as output:
            report("cold build", build(output), 300, unit)
            report("rebuild", build(output), 15, unit)
    if "chapters" in sys.argv or len(sys.argv) == 1:
        for page in sorted(SOURCE.glob("chapters/[0-9]*.md")):
            code = [c.source for c in cells.read(page).cells if cells.is_run(c)]
            seconds, peak = run_cells(code)
            report(page.stem, seconds, 30, unit, f"{peak:.2f} GB of 1")
