"""Let each exercise take its answer on the page, in place of its idle output."""

import hashlib
import json
import re
from html import escape
from pathlib import Path

from docutils import nodes
from joblib import Parallel, cpu_count, delayed
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from booktools import verdicts
from booktools.running import MOST_KERNELS
from helpers.exercises.catalogue import exercise_numbers
from helpers.files import write_whole

IDLE = ": not attempted yet."
IN_NOTEBOOK = "This answer is too long to type here. The notebook checks it."


def add_forms(app: Sphinx, page: nodes.document) -> None:
    numbers = {name: number for number, name in exercise_numbers().items()}
    for exercise in list(page.findall(nodes.Element)):
        name = exercise.get("label")
        if name not in numbers or "exercise" not in exercise["classes"]:
            continue
        for output in list(exercise.findall(_is_idle)):
            cell_outputs = output.parent
            cell_outputs.remove(output)
            if not cell_outputs.children:
                cell_outputs.parent.remove(cell_outputs)
        stored = json.loads(_file(app, name).read_bytes())
        if stored is None:
            exercise += nodes.paragraph(text=IN_NOTEBOOK, classes=["in-notebook"])
        else:
            labels = _labels(stored, exercise.astext())
            exercise += nodes.raw(
                "", form(numbers[name], stored, labels), format="html"
            )


def form(number: str, table: verdicts.Table, labels: list[str]) -> str:
    typing = 'autocomplete="off" autocapitalize="off" spellcheck="false"'
    fields = "".join(
        f'<label>{escape(label)} <input name="typed" {typing} required></label>'
        for label in labels
    )
    data = escape(json.dumps(table, separators=(",", ":")), quote=False)
    data = data.replace("'", "&#39;")
    return (
        f"<form class='answer' aria-label='Exercise {number}' data-table='{data}'>"
        f'{fields}<button>Check</button><div role="status"></div></form>'
    )


def _is_idle(node: nodes.Node) -> bool:
    is_output = node.parent is not None and "cell_output" in node.parent["classes"]
    return is_output and IDLE in node.astext()


def _labels(table: verdicts.Table, exercise: str) -> list[str]:
    """Call several numbers what their key or the starter calls them."""
    count = len(table.get("fields", []))
    if count < 2:
        return ["Your answer"]
    listed = re.search(r"check\(.+?,\s*\[([\w\s,]+)\]", exercise)
    names = table.get("labels") or re.findall(r"\w+", listed[1] if listed else "")
    return names if len(names) == count else [f"Number {i + 1}" for i in range(count)]


def work_out_tables(app: Sphinx, env: BuildEnvironment, pages: list[str]) -> None:
    """Store the verdicts of these pages' exercises. It is slow, so use every core."""
    text = "".join(Path(env.doc2path(page)).read_text("utf-8") for page in pages)
    names = [name for name in exercise_numbers().values() if name in text]
    missing = [name for name in names if not _file(app, name).exists()]
    workers = min(cpu_count(), MOST_KERNELS, 1 + len(missing) // 10)
    tables = Parallel(workers)(map(delayed(verdicts.table_of), missing))
    for name, table in zip(missing, tables, strict=True):
        _file(app, name).parent.mkdir(exist_ok=True)
        write_whole(_file(app, name), json.dumps(table).encode())


def _file(app: Sphinx, name: str) -> Path:
    """The cache's fingerprint covers the keys, but not the tool that asks them."""
    tool = hashlib.sha256(Path(verdicts.__file__).read_bytes()).hexdigest()[:8]
    return Path(app.config.nb_execution_cache_path, f"verdicts-{tool}", f"{name}.json")


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("env-before-read-docs", work_out_tables)
    app.connect("doctree-read", add_forms)
    return {"parallel_read_safe": True}
