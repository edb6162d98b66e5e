"""Show a term's glossary entry where a chapter first uses it.

A single word, such as "factor" or "score", may have another sense. So it counts only
where its entry links to: from that section to the end of that chapter. Phrases,
abbreviations and the words in JARGON count everywhere.
"""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from html import escape
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

from booktools.sources import is_lesson

GLOSSARY = "chapters/appendix-glossary"
# Not "loading", which one also does to a file.
JARGON = {
    "bandwidth",
    "biplot",
    "centring",
    "centroid",
    "collinearity",
    "communality",
    "confounder",
    "covariance",
    "covariate",
    "dendrogram",
    "eigenvalue",
    "eigenvector",
    "inertia",
    "lasso",
    "loadings",
    "minres",
    "multicollinearity",
    "oblimin",
    "ordination",
    "outlier",
    "overfitting",
    "pseudoreplication",
    "residual",
    "silhouette",
    "standardising",
    "triplot",
    "unimodal",
    "varimax",
    "whitening",
}
PLURALS = {
    "is": "is|es",
    "ss": "ss|sses",
    "s": "s?",
    "y": "ys?|ies",
    "ix": "ix|ices",
    "ex": "ex|exes|ices",
    "": "s?",
}
NOT_PROSE = (
    nodes.reference,
    nodes.literal,
    nodes.math,
    nodes.raw,
    nodes.figure,
    nodes.table,
    nodes.citation,
)
NOT_PROSE_CLASSES = {"cell", "question", "in-notebook"}
FOLDS = {"has-detour", "dropdown"}


@dataclass
class Entry:
    headword: nodes.term
    definition: nodes.definition

    @property
    def label(self) -> str:
        return str(self.headword["ids"][0])

    @property
    def terms(self) -> list[str]:
        """Both of "Pattern, structure", and of "Chi-square (χ²)"."""
        return list(filter(None, re.split(r", | \(|\)", self.headword.astext())))

    @property
    def links(self) -> set[str]:
        links = self.definition.findall(nodes.reference)
        return {posixpath.basename(link["refuri"]) for link in links}


def pattern_of(term: str) -> str:
    """Singular or plural, in any case unless it is an abbreviation."""
    pattern = re.sub(r"\\ ", r"\\s+", re.escape(term))
    pattern = re.sub("['’]", "['’]", pattern)
    pattern = re.sub(r"(?i)chi\\-square", "(?:chi-square|χ²)", pattern)
    if term.isupper():
        return f"{pattern}s?"
    ending = next(ending for ending in PLURALS if term.endswith(ending))
    return f"(?i:{pattern.removesuffix(ending)}(?:{PLURALS[ending]}))"


@lru_cache(maxsize=1)
def read_entries(app: Sphinx, address: str) -> list[Entry]:
    """The entries, with links for a page that finds the glossary at this address."""
    glossary = app.env.get_and_resolve_doctree(GLOSSARY, app.builder)
    entries = []
    for listing in glossary.findall(addnodes.glossary):
        for link in listing.findall(nodes.reference):
            target = link.get("refuri") or f"#{link.attributes.pop('refid')}"
            if target.startswith("#"):
                link["refuri"] = address + target
            elif link.get("internal"):
                link["refuri"] = posixpath.join(posixpath.dirname(address), target)
        for *headwords, definition in listing.findall(nodes.definition_list_item):
            entries += [Entry(headword, definition) for headword in headwords]
    return entries


def mark_first_uses(page: nodes.document, file: str, entries: list[Entry]) -> None:
    """Wrap them in links, as the {term} role would."""
    terms = [(term, entry) for entry in entries for term in entry.terms]
    terms.sort(key=lambda pair: -len(pair[0]))
    choices = "|".join(f"({pattern_of(term)})" for term, _ in terms)
    any_term = re.compile(rf"(?<![\w-])(?:{choices})(?![\w-])")
    _join_lines(page)
    passed = {file}  # the addresses of the page and of its sections so far
    seen: set[tuple[str | None, nodes.Element | None]] = set()
    for node in list(page.findall()):
        if isinstance(node, nodes.Element):
            passed |= {f"{file}#{anchor}" for anchor in node["ids"]}
            seen.add((_label_of(node), _fold_around(node)))
        elif _is_prose(node):
            parts, done, fold = [], 0, _fold_around(node)
            for found in any_term.finditer(node):
                term, entry = terms[(found.lastindex or 0) - 1]
                is_new = seen.isdisjoint({(entry.label, None), (entry.label, fold)})
                if is_new and (_has_one_sense(term, found[0]) or entry.links & passed):
                    seen.add((entry.label, fold))
                    words = nodes.inline("", found[0], classes=["std-term"])
                    parts.append(nodes.Text(node[done : found.start()]))
                    parts.append(nodes.reference("", "", words, refid=entry.label))
                    done = found.end()
            if parts:
                at = _position(node)
                node.parent[at : at + 1] = [*parts, nodes.Text(node[done:])]


def _join_lines(page: nodes.document) -> None:
    """Each line of the source is a text of its own, and a term may span two."""
    for part in list(page.findall(nodes.TextElement)):
        for i in range(len(part) - 1, 0, -1):
            if isinstance(part[i - 1], nodes.Text) and isinstance(part[i], nodes.Text):
                part[i - 1 : i + 1] = [nodes.Text(part[i - 1] + part[i])]


def _has_one_sense(term: str, as_used: str) -> bool:
    is_jargon = not JARGON.isdisjoint({term.lower(), as_used.lower()})
    return is_jargon or not re.fullmatch("[A-Za-z][a-z]+", term)


def _above(node: nodes.Node) -> Iterator[nodes.Element]:
    while (node := node.parent) is not None:
        yield node


def _position(node: nodes.Node) -> int:
    """Not `index`, which takes an earlier text with the same words for this one."""
    return next(i for i, other in enumerate(node.parent) if other is node)


def _fold_around(node: nodes.Node) -> nodes.Element | None:
    """A reader may never open it, so a use in there does not count outside it."""
    return next((n for n in _above(node) if FOLDS & set(n["classes"])), None)


def _is_prose(text: nodes.Text) -> bool:
    return any(isinstance(n, nodes.paragraph) for n in _above(text)) and not any(
        isinstance(n, NOT_PROSE) or NOT_PROSE_CLASSES & set(n["classes"])
        for n in _above(text)
    )


def _label_of(node: nodes.Node) -> str | None:
    """The entry that a link of the {term} role leads to."""
    if isinstance(node, nodes.reference) and node.next_node(_is_term):
        return str(node.get("refid") or node["refuri"].partition("#")[2])
    return None


def _is_term(node: nodes.Node) -> bool:
    return isinstance(node, nodes.inline) and "std-term" in node["classes"]


def add_buttons(app: Sphinx, page: nodes.document, name: str) -> None:
    if name == GLOSSARY or GLOSSARY not in app.env.found_docs:
        return
    if app.builder.name != "html":  # on paper, a term is plain text
        for link in list(page.findall(_label_of)):
            link.replace_self(nodes.Text(link.astext()))
        return
    is_taught = is_lesson(Path(name).name)
    if not is_taught and not page.next_node(_label_of):
        return
    address = app.builder.get_relative_uri(name, GLOSSARY)
    entries = {entry.label: entry for entry in read_entries(app, address)}
    if is_taught:
        mark_first_uses(page, f"{Path(name).name}.html", list(entries.values()))
    used = {}
    for link in list(page.findall(nodes.reference)):
        if (label := _label_of(link)) in entries:
            used[label] = entries[label]
            _to_button(link, label)
    # Kept out of the page's own tree, which is what search reads.
    page["popovers"] = "".join(_popover(app, name, entry) for entry in used.values())


def _to_button(link: nodes.reference, label: str) -> None:
    """A line may break beside any button, so its punctuation is tied to it."""
    siblings, at = link.parent, _position(link)
    before = after = ""
    if at + 1 < len(siblings) and isinstance(text := siblings[at + 1], nodes.Text):
        after, rest = re.split(r"(?=\s|$)", text, maxsplit=1)
        siblings[at + 1] = nodes.Text(rest)
    if at and isinstance(text := siblings[at - 1], nodes.Text):
        rest, before = re.split(r"(?=\S*\Z)", text, maxsplit=1)
        siblings[at - 1] = nodes.Text(rest)
    button = (
        f'<span class="term">{escape(before)}<button type="button" '
        f'popovertarget="about-{escape(label)}" popovertargetaction="show">'
        f"{escape(link.astext())}</button>{escape(after)}</span>"
    )
    siblings[at] = nodes.raw("", button, format="html")


def _popover(app: Sphinx, page: str, entry: Entry) -> str:
    words = nodes.container("", *entry.definition.deepcopy().children)
    if words.next_node(lambda node: isinstance(node, nodes.math | nodes.math_block)):
        app.env.get_domain("math").process_doc(app.env, page, words)  # loads MathJax
    label, headword = f"about-{escape(entry.label)}", escape(entry.headword.astext())
    return (
        f'<div popover class="entry" id="{label}" role="dialog" '
        f'aria-label="{headword}">'
        f'<button type="button" popovertarget="{label}" popovertargetaction="hide" '
        f'aria-label="Close">×</button><strong>{headword}</strong>'
        f"{app.builder.render_partial(words)['fragment']}</div>"  # type: ignore[attr-defined]
    )


def add_popovers(
    app: Sphinx, name: str, template: str, context: dict[str, Any], page: Any
) -> None:
    if page is not None and "body" in context:
        context["body"] += page.get("popovers", "")


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("doctree-resolved", add_buttons)
    app.connect("html-page-context", add_popovers)
    return {"parallel_read_safe": True}
