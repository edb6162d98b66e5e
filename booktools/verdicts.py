"""Work out what `helpers.check` says to any typed answer, for a page to look up.

Nothing here decides a verdict. It asks `check`, and finds where the reply changes.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import pairwise, product
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd

from helpers.exercises import compare, marking
from helpers.exercises.answers import as_names
from helpers.exercises.catalogue import key_to
from helpers.exercises.checking import judge
from helpers.exercises.compare import Key

MOST_FIELDS = 3
DIGITS = 7  # the table is exact for numbers of this length. The page rounds longer ones
LEAST, MOST = 1e-12, 1e12
NONSENSE, AMBIGUOUS = "no such answer", "1,234"

Table = dict[str, Any]


def table_of(name: str) -> Table | None:
    """What _static/answers.js reads, or None if the answer is too long to type."""
    key = key_to(name)
    replies: dict[tuple[str, str], int] = {}
    right = np.asarray(key.right)

    def reply(answer: object) -> int:
        feedback = judge(name, answer)
        return replies.setdefault((feedback.verdict, feedback.advice), len(replies))

    if right.ndim > 1 or right.size > MOST_FIELDS:
        return None
    if right.dtype.kind in "fi":
        table = _numbers(key, reply)
    else:
        table = {"names": _names(key, reply), "unreadable": reply(NONSENSE)}
    return table | {"blank": reply(""), "replies": list(replies)}


def _names(key: Key, reply: Callable[[object], int]) -> dict[str, int]:
    # A key's comparison may accept other names, as "Kenya" for KEN. See which it tries.
    with patch.object(compare, "as_names", wraps=as_names) as reader:
        reply(NONSENSE)
    tried = [call.args[0] for call in reader.call_args_list]
    return {",".join(sorted(as_names(names))): reply(names) for names in tried}


def _numbers(key: Key, reply: Callable[[object], int]) -> Table:
    """Cut each field's numbers into kinds, and give each choice of kinds a reply."""
    size, is_labelled = np.size(key.right), isinstance(key.right, pd.Series)

    def answer(texts: Iterable[str]) -> object:
        return list(texts) if size > 1 else next(iter(texts))

    forms = _written_forms(key)
    fields, kinds = [], []
    for i in range(size):
        judge = reply if size == 1 else partial(_tests_passed, key, forms, i)
        field, examples = _field(judge, set(_landmarks(key, i)))
        fields.append(field)
        kinds.append(examples.items())

    by_tests: dict[object, int] = {}
    earned = []
    for choice in product(*kinds):
        found, texts = zip(*choice, strict=True)
        passed = frozenset.intersection(*found) if size > 1 else found
        if passed not in by_tests:
            by_tests[passed] = reply(answer(texts))
        earned.append(by_tests[passed])
    return {
        "fields": fields,
        "labels": list(map(str, key.right.index)) if is_labelled else [],
        "earned": np.reshape(earned, [len(kind) for kind in kinds]).tolist(),
        "unreadable": reply(answer([NONSENSE] * size)),
        "ambiguous": reply(answer([AMBIGUOUS] * size)),
        "infinite": reply(answer(["inf"] * size)),
    }


def _tests_passed(
    key: Key, forms: list[tuple[int, str]], i: int, text: str
) -> frozenset[int]:
    """A list passes each of the marking's tests only if all of its numbers do.

    Its numbers must also agree in form, so each test is made in every form.
    """

    def within(target: Any, by: int, sign: str) -> list[Any]:
        others = [f"{by * v}{sign}" if sign else by * v for v in np.ravel(target)]
        return [text if j == i else value for j, value in enumerate(others)]

    targets = _targets(key)
    tests: list[bool] = []
    for form in forms:
        tests += [marking.matches(within(t, *form), t, key) for t in targets]
        tests += [marking.is_exactly(within(t, *form), t) for t in targets]
        tests += marking.rounding_slips(within(key.right, *form), key)
        tests.append(not marking.is_impossible(within(key.right, *form), key))
    return frozenset(np.flatnonzero(tests))


def _field(
    judge: Callable[[str], Any], landmarks: set[float]
) -> tuple[Table, dict[Any, str]]:
    """Where each kind of number starts, without and with a % sign, and one of each."""
    examples: dict[Any, str] = {}

    @cache
    def kind(sign: str, number: float) -> int:
        text = f"{number}{sign}"
        examples.setdefault(found := judge(text), text)
        return list(examples).index(found)

    percentages = landmarks | {100 * number for number in landmarks}
    return {
        "plain": _regions(partial(kind, ""), landmarks),
        "percent": _regions(partial(kind, "%"), percentages),
    }, examples


def _regions(
    kind: Callable[[float], int], landmarks: set[float]
) -> list[tuple[float, int]]:
    """Look at and beside each landmark, and halve any gap in which the kind changes."""

    def starts(low: float, high: float) -> list[tuple[float, int]]:
        if kind(low) == kind(high):
            return []
        middle = _short((low + high) / 2)
        if not low < middle < high:
            return [(high, kind(high))]
        return starts(low, middle) + starts(middle, high)

    probes = {-MOST, MOST}
    for number in map(_short, landmarks):
        step = 10 ** (np.floor(np.log10(abs(number) or LEAST)) + 1 - DIGITS)
        probes |= {_short(number + side * max(step, LEAST)) for side in (-1, 0, 1)}
    changes = [start for gap in pairwise(sorted(probes)) for start in starts(*gap)]
    return [(-MOST, kind(-MOST)), *changes]


def _landmarks(key: Key, i: int) -> Iterator[float]:
    """Numbers in every region that might have a reply of its own, or at its edge."""
    yield 0
    if key.limits:
        yield from filter(np.isfinite, [*key.limits[:2], 100 * key.limits.most])
    targets = _targets(key)
    if key.same is compare.same_p_value:
        for few, many in map(compare.likely_p_values, map(float, list(targets))):
            targets += [*few[(few < many.min()) | (few > many.max())]]
    for target, form in product(targets, _forms(key)):
        values = form * np.ravel(target).astype(float)
        value, size = values[i], np.abs(values).max()
        yield value
        margins = [compare.MARGIN, marking.NEAR][: 2 if target is key.right else 1]
        for side in (-1, 1):
            yield from (value + side * size * margin for margin in margins)
            for decimals in range(-4, 9):
                # Rounded up and down, if it lies halfway.
                rounded = round(value + side * 0.0002 * 10.0**-decimals, decimals)
                if abs(rounded - value) > size * compare.MARGIN:
                    yield rounded


def _targets(key: Key) -> list[Any]:
    every = [key.right, *key.also, *key.mistakes.values()]
    return [target for target in every if np.size(target) == np.size(key.right)]


def _forms(key: Key) -> list[int]:
    """May the answer be flipped, or be a percentage without its sign?"""
    right = np.asarray(key.right)
    return [by for by in (1, -1, 100) if key.same(right * by, key.right)]


def _written_forms(key: Key) -> list[tuple[int, str]]:
    """Each form as a multiplier and a sign. A percentage may be typed with its sign."""
    forms = [(by, "") for by in _forms(key)]
    if (100, "") in forms:
        forms.append((100, "%"))
    return forms


def _short(number: float) -> float:
    return float(f"{round(float(number), 12):.{DIGITS}g}") + 0.0
