"""Read a page's cells, and choose their kernel, for the build and the tests alike."""

import json
import os
from pathlib import Path

import yaml
from ipykernel.kernelspec import get_kernel_dict
from jupyter_client.manager import KernelManager
from nbformat import NotebookNode, v4

from booktools import internals
from helpers.files import write_whole
from helpers.pages import SOURCE

KERNEL = "python3"
SETTINGS = yaml.safe_load((SOURCE / "_config.yml").read_bytes())
# Hunting for garbage among the libraries, above all on leaving, costs a kernel 1.5 s.
LESS_TIDYING = "import atexit, gc; gc.set_threshold(20_000); atexit.register(gc.freeze)"


def read(page: Path, text: str | None = None) -> NotebookNode:
    """The cells of a page, or of a text that stands in for it."""
    if text is None:
        text = page.read_text(encoding="utf-8-sig")
    notebook = internals.parse(text, page, SETTINGS["parse"]["myst_enable_extensions"])
    if notebook is None:
        notebook = v4.new_notebook(cells=[v4.new_markdown_cell(text)])
    kernel = notebook.metadata.setdefault("kernelspec", {"display_name": KERNEL})
    kernel["name"] = KERNEL
    return notebook


def is_run(cell: NotebookNode) -> bool:
    tags = cell.metadata.get("tags", [])
    return cell.cell_type == "code" and "skip-execution" not in tags


def prepare_kernels(folder: Path) -> None:
    """Make KERNEL mean this Python, whatever the user has installed under that name."""
    path = folder / "kernels" / KERNEL / "kernel.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, json.dumps(get_kernel_dict()).encode())
    profile = folder / "ipython" / "profile_default"
    profile.mkdir(parents=True, exist_ok=True)
    write_whole(profile / "ipython_kernel_config.py", LESS_TIDYING.encode())
    # Otherwise each kernel warns that the machine's other users can listen to it.
    KernelManager.transport_encryption.default_value = "auto"
    searched = [str(folder.resolve()), os.environ.get("JUPYTER_PATH")]
    os.environ["JUPYTER_PATH"] = os.pathsep.join(filter(None, searched))
    # The user's start-up files must not run, nor the cells enter the user's history.
    os.environ["IPYTHONDIR"] = str(folder.resolve() / "ipython")
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # the kernels share the cores
    os.environ["MULTIVARIATE_BOOK_QUIET"] = "1"
    os.environ["MULTIVARIATE_BOOK_NO_RECORD"] = "1"  # these are nobody's answers
