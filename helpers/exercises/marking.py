"""Decide whether an answer is right, and choose the hint for one that is not."""

from contextlib import suppress
from typing import Any

import numpy as np

from helpers.exercises.answers import UnreadableAnswer, as_numbers, has_percent_sign
from helpers.exercises.compare import Key, is_rounding

NEAR = 1 / 50  # of the right answer
MORE_DIGITS = "That is rounded too far to judge. Give more digits."
NEARLY = (
    "That is close. If you rounded on the way, or cut the answer short, keep more "
    "digits. If not: "
)
PERCENT = "A % sign means per cent, so 7% is 0.07. Does your number need the sign?"


def is_right(answer: Any, key: Key) -> bool:
    return not is_impossible(answer, key) and any(
        matches(answer, target, key) for target in (key.right, *key.also)
    )


def hint(answer: Any, key: Key) -> str:
    """A slip in writing the number down comes before any doubt about the method."""
    too_coarse, near = rounding_slips(answer, key)
    for words, mistake in key.mistakes.items():
        if matches(answer, mistake, key) and (
            not too_coarse or is_exactly(answer, mistake)
        ):
            return words
    try:
        key.same(answer, key.right)
    except UnreadableAnswer as problem:
        return str(problem)
    if _has_stray_percent_sign(answer, key):
        return PERCENT
    if key.limits and is_impossible(answer, key):
        return key.limits.rule
    if too_coarse:
        return MORE_DIGITS
    return NEARLY + key.otherwise if near else key.otherwise


def matches(answer: Any, target: Any, key: Key) -> bool:
    with suppress(UnreadableAnswer):
        return key.same(answer, target)
    return False


def is_exactly(answer: Any, target: Any) -> bool:
    return np.allclose(*as_numbers(answer, target))


def is_impossible(answer: Any, key: Key) -> bool:
    if key.limits is None:
        return False
    with suppress(UnreadableAnswer):
        given, right = as_numbers(answer, key.right)
        least, most, _ = key.limits
        if given.max() > most and not has_percent_sign(answer):
            most *= 100 if key.same(100 * right, right) else 1  # it may be a percentage
        return bool(given.min() < least or given.max() > most + 1e-9)
    return False


def _has_stray_percent_sign(answer: Any, key: Key) -> bool:
    if not isinstance(answer, str) or "%" not in answer:
        return False
    return is_right(answer.replace("%", ""), key)


def rounding_slips(answer: Any, key: Key) -> tuple[bool, bool]:
    """Is this the right answer with too few digits? Is it within 2% of it?"""
    if np.asarray(key.right).dtype.kind != "f":
        return False, False
    try:
        given, right = as_numbers(answer, key.right)
    except UnreadableAnswer:
        return False, False
    # Flipped, or as a percentage, if the exercise allows that.
    forms = [right * by for by in (1, -1, 100) if key.same(right * by, key.right)]
    too_coarse = any(
        is_rounding(given, form, fewest=min(0, -int(np.log10(np.abs(form).max()))))
        for form in forms
    )
    near = any(np.abs(given - f).max() <= np.abs(f).max() * NEAR for f in forms)
    return too_coarse, near
