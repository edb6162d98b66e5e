"""Fold each section whose heading starts with "Going deeper"."""

from docutils import nodes
from sphinx.application import Sphinx

from booktools import internals

DETOUR = "Going deeper"


def mark(app: Sphinx, page: nodes.document) -> None:
    for section in page.findall(nodes.section):
        if section.children and section[0].astext().startswith(DETOUR):
            section["classes"].append("has-detour")


def fold(app: Sphinx, page: nodes.document, name: str) -> None:
    """The label names the figures inside, or their numbers would seem to be skipped."""
    numbers = internals.figure_numbers_on(app.env, name)
    for section in page.findall(nodes.section):
        if "has-detour" not in section["classes"]:
            continue
        inside = [
            "Fig. " + ".".join(map(str, numbers[label]))
            for figure in section.findall(nodes.figure)
            for label in figure["ids"]
            if label in numbers
        ]
        words = "Optional: open this section"
        if inside:
            words += f", with {', '.join(inside)}"
        start = f'<details class="detour"><summary>{words}</summary>'
        section.insert(1, nodes.raw("", start, format="html"))
        section.append(nodes.raw("", "</details>", format="html"))


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("doctree-read", mark)
    app.connect("doctree-resolved", fold)
    return {"parallel_read_safe": True}
