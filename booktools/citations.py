"""Write citations and references as plain text, for the notebooks."""

import re
from pathlib import Path

from pybtex.backends.markdown import Backend
from pybtex.database import parse_file
from pybtex.richtext import Text
from pybtex.style.formatting.plain import Style

CITATION = re.compile(r"\{cite:([pt])\}`([^`]+)`")


class Citations:
    def __init__(self, path: Path) -> None:
        self.bibliography, self.style = parse_file(path), Style()

    def in_words(self, text: str) -> str:
        """Turn each citation into "Wu (2019)" or "(Wu, 2019)"."""
        return CITATION.sub(self._cite, text)

    def references(self, text: str) -> list[str]:
        """The works that a text cites, in order of author."""
        keys = {key for found in CITATION.finditer(text) for key in _keys(found)}
        entries = self.style.format_bibliography(self.bibliography, sorted(keys))
        return [entry.text.render(Backend()) for entry in entries]

    def _cite(self, found: re.Match[str]) -> str:
        works = [self._authors_and_year(key) for key in _keys(found)]
        if found[1] == "t":
            return ", ".join(f"{authors} ({year})" for authors, year in works)
        return f"({'; '.join(f'{authors}, {year}' for authors, year in works)})"

    def _authors_and_year(self, key: str) -> tuple[str, str]:
        entry = self.bibliography.entries[key]
        names = [
            str(Text.from_latex(" ".join(person.prelast_names + person.last_names)))
            for person in entry.persons.get("author") or entry.persons["editor"]
        ]
        authors = f"{names[0]} et al." if len(names) > 2 else " and ".join(names)
        return authors, entry.fields["year"]


def _keys(found: re.Match[str]) -> list[str]:
    return [key.strip() for key in found[2].split(",")]
