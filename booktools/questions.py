"""A short question, written once, for the page, the PDF and the notebook."""

import re
from dataclasses import dataclass
from html import escape
from string import ascii_uppercase
from typing import NamedTuple

from docutils import nodes
from docutils.statemachine import StringList
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from booktools.sources import BookError
from helpers.pages import GUARD

QUESTION = re.compile(r"(?ms)^:::\{question\}\n(.*?)\n:::$")
ANY_OTHER = "Any other number"
NUMBER = re.compile(r"[-−]?\d+(\.\d+)?%?")


class Option(NamedTuple):
    is_right: bool
    text: str
    reply: str

    @property
    def verdict(self) -> str:
        return f"**{'✓ Right' if self.is_right else '✗ Not yet'}.** {self.reply}"


@dataclass(frozen=True)
class Question:
    prompt: str
    options: list[Option]

    @classmethod
    def parse(cls, text: str) -> "Question":
        prompt, *parts = re.split(r"(?m)^- \[([ x])\] ", GUARD.sub("", text))
        options = []
        for mark, part in zip(parts[::2], parts[1::2], strict=True):
            option, *reply = re.split(r"\n *> ", part)
            words = [" ".join(t.split()) for t in (option, " ".join(reply))]
            options.append(Option(mark == "x", *words))
        question = cls(prompt.strip(), options)
        if len(options) < 2 or sum(option.is_right for option in options) != 1:
            raise BookError("A question needs one [x] option, and a [ ] one or more.")
        if not all(option.reply for option in options):
            raise BookError("Each option needs a reply, on a line that starts with >.")
        if question.is_typed and not all(
            NUMBER.fullmatch(option.text) for option in options[:-1]
        ):
            raise BookError(f'The options above "{ANY_OTHER}" must be plain numbers.')
        return question

    @property
    def is_typed(self) -> bool:
        return self.options[-1].text == ANY_OTHER

    def answers(self) -> str:
        """Every reply, the right one first, for a reader who cannot submit a form."""
        names = [o.text for o in self.options] if self.is_typed else ascii_uppercase
        pairs = sorted(
            zip(names, self.options, strict=False), key=lambda p: not p[1].is_right
        )
        return "\n".join(f"- {name}: {option.verdict}" for name, option in pairs)

    def in_notebook(self, number: int) -> str:
        """JupyterLab disables inputs in Markdown, so each reply is a fold."""
        fold = "<details><summary>{}</summary>\n\n{}\n\n</details>".format
        parts = [f"**Question {number}.** {self.prompt}"]
        if self.is_typed:
            parts.append(fold("Work it out, then open this", self.answers()))
        else:
            for letter, option in zip(ascii_uppercase, self.options, strict=False):
                parts.append(f"**{letter}.** {option.text}")
                parts.append(fold(f"Choose {letter}", option.verdict))
        return "\n\n".join(["***", *parts, "***"])


class QuestionDirective(SphinxDirective):
    has_content = True

    def run(self) -> list[nodes.Node]:
        try:
            question = Question.parse("\n".join(self.content))
        except BookError as problem:
            raise self.error(str(problem)) from None
        number = self.env.new_serialno("question") + 1
        title = f"**Question {number}.**"
        box = nodes.container(classes=["question"])
        box += _html(f'<form aria-label="Question {number}">')
        box += self._parsed(f"{title} {question.prompt}")
        if question.is_typed:
            field = '<input name="typed" autocomplete="off" required>'
            box += _html(f"<label>Your answer {field}</label>")
        else:
            for i, option in enumerate(question.options):
                radio = f'<input type="radio" name="choice" value="{i}" required>'
                box += _html(f"<label>{radio}<span>{ascii_uppercase[i]}. ")
                box += nodes.inline("", "", *self._parsed(option.text)[0].children)
                box += _html("</span></label>")
        box += _html('<button>Check</button><div role="status">')
        for option in question.options:
            kind = "right" if option.is_right else "wrong"
            value = escape(option.text) if question.is_typed else ""
            box += _html(f'<div class="reply {kind}" data-value="{value}" hidden>')
            box += self._parsed(option.verdict)
            box += _html("</div>")
        if question.is_typed:
            box += _html(
                '<p class="reply" hidden>Type one number, such as 0.25 or 25%.</p>'
            )
        box += _html("</div></form>")
        answers = self._parsed(f"{title}\n\n{question.answers()}")
        self.env.temp_data.setdefault("answers", []).extend(answers)
        return [box]

    def _parsed(self, text: str) -> list[nodes.Element]:
        holder = nodes.container()
        self.state.nested_parse(StringList(text.split("\n")), 0, holder)
        return list(holder.children)


def add_answers(app: Sphinx, page: nodes.document) -> None:
    """On paper, the replies stand at the end of the chapter."""
    if answers := app.env.temp_data.get("answers"):
        heading = nodes.rubric(text="Answers to the questions", classes=["answers"])
        printed = addnodes.only("", heading, *answers, expr="builder_singlehtml")
        page.next_node(nodes.section).append(printed)


def _html(text: str) -> nodes.raw:
    return nodes.raw("", text, format="html")


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_directive("question", QuestionDirective)
    app.connect("doctree-read", add_answers, priority=1)
    return {"parallel_read_safe": True}
