"""An exercise's form must say what `helpers.check` says, whatever is typed."""

import numpy as np
import pytest

from booktools.answers import form
from booktools.verdicts import table_of
from helpers import check
from helpers.exercises.catalogue import answer_keys, key_to
from tests.harness.pages import ROOT

TOO_LONG = ["one-lloyd-round", "cluster-penguins", "scores-by-hand"]
NONSENSE = [
    *("banana", " ", "...", "-", "%", "%5", "1 2", "1.2.3", "1,2,3", "1/4", "0x10"),
    *("nan", "-Inf", "1e999", "1,045", "-2,500%", "1,234.5", "constructor", "$&"),
    *("<img src=x onerror=alert(1)>", "0", "-0", "0%", "1", "-1", "100", "100%"),
    *("101", "1.001", "+.5", "5.", "1e-3", "1E2", "1e15", "-1e15", "0.000000001"),
]
OTHER_NAMES = ["Kenya", "heather", "Vienna and Rome", "rome; VIENNA", "Rome, Rome"]
SUBMIT = """answers => answers.map(texts => {
    const form = document.forms[0];
    form.querySelectorAll("input").forEach((input, i) => input.value = texts[i]);
    form.requestSubmit();
    return form.querySelector("[role=status]").textContent;
})"""


def ways_to_write(number, rng):
    for value in (number, -number, 100 * number):
        for decimals in range(-2, 6):
            rounded = round(value, decimals)
            for step in (-1, 0, 1):
                yield f"{rounded + step * 10.0**-decimals:.7g}"
    for decimals in range(5):
        yield f"{100 * number:.{decimals}f}%"
        yield f"{number:.{decimals}f} %"
        yield f" {number:.{decimals}f} ".replace(".", ",").replace("-", "−")
    yield from (repr(number), f"{number:.3e}", f"{number * 1.02:.7g}")
    for spread in (0.0005, 0.02, 0.3):
        for value in number * rng.normal(1, spread, 6):
            yield f"{value:.{rng.integers(2, 8)}g}"


def typed_numbers(key, targets):
    rng, size = np.random.default_rng(0), np.size(key.right)
    answers = [[text] * size for text in NONSENSE]
    for target in (t for t in targets if np.size(t) == size):
        exact = [float(value) for value in np.ravel(target)]
        ways = [list(ways_to_write(value, rng)) for value in exact]
        answers += zip(*ways, strict=True)
        for i in range(size if size > 1 else 0):
            for text in ways[i] + NONSENSE:
                others = [f"{value:.{rng.integers(1, 7)}g}" for value in exact]
                answers.append([*others[:i], text, *others[i + 1 :]])
                sign = rng.choice(["", "%"])
                others = [f"{100 * float(other):.7g}{sign}" for other in others]
                answers.append([*others[:i], text, *others[i + 1 :]])
    return answers


def typed_names(targets):
    texts = NONSENSE + OTHER_NAMES
    for target in targets:
        names = list(np.ravel(target))
        text = ", ".join(names)
        texts += [text, text.upper(), f"  ({text.lower()}) ", text.replace(" ", "_")]
        texts += [" and ".join(names[::-1]), " & ".join(names), text.split()[0]]
        texts += [f"Option {text}", f"{text}: yes", f"{text}, Vienna", f"{text}s"]
    return [[text] for text in texts]


@pytest.mark.parametrize("name", sorted(set(answer_keys()) - set(TOO_LONG)))
def test_the_form_and_check_agree(browser, name):
    key, table = key_to(name), table_of(name)
    targets = [key.right, *key.also[:4], *key.also[-1:], *key.mistakes.values()]
    answers = typed_names(targets) if "names" in table else typed_numbers(key, targets)
    answers = sorted(set(map(tuple, answers)))
    with browser.new_page() as page:
        page.set_content(form("1.1", table, ["Answer"] * len(answers[0])))
        page.add_script_tag(path=ROOT / "_static/answers.js")
        shown = page.evaluate(SUBMIT, list(map(list, answers)))
    assert any(reply.startswith("✓") for reply in shown)
    for texts, reply in zip(answers, shown, strict=True):
        feedback = check(name, texts if len(texts) > 1 else texts[0])
        mark = "✓ Right." if feedback else "✗ Not yet."
        assert reply == f"{mark} {feedback.advice}", texts


@pytest.mark.parametrize("name", TOO_LONG)
def test_a_table_gets_no_form(name):
    assert table_of(name) is None
