"""An exercise's key, and what counts as the same answer."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from math import inf
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import scipy  # it loads its distributions on first use

from helpers.exercises.answers import (
    UnreadableAnswer,
    as_names,
    as_numbers,
    by_label,
    has_percent_sign,
)
from helpers.tables.labels import Array

MARGIN = 1 / 2000  # of the target: numbers this close are the same


class Limits(NamedTuple):
    """The values that a kind of number can take, and the rule in words."""

    least: float
    most: float
    rule: str


CORRELATION = Limits(-1, 1, "A correlation lies between -1 and 1.")
COUNT = Limits(0, inf, "A count cannot be negative.")
P_VALUE = Limits(
    np.finfo(float).tiny,
    1,
    "A p-value lies above 0 and is at most 1. In a permutation test, the real data "
    "count as one of the shuffles. If you rounded, give more digits.",
)
SHARE = Limits(0, 1, "A share lies between 0 and 1, which is 100%.")
SIZE = Limits(0, inf, "A variance, a distance or a density cannot be negative.")
VIF = Limits(1, inf, "A VIF is at least 1.")


@dataclass(frozen=True)
class Key:
    """An exercise's right answer, how to compare with it, and what to say."""

    right: Any
    same: Callable[[Any, Any], bool]
    lesson: str  # said to a right answer. It speaks to any question asked in words
    mistakes: Mapping[str, Any]  # each hint, with the wrong answer that earns it
    otherwise: str  # said to any other wrong answer
    # Where other right work ends: from rounded numbers, or by another fair method.
    # Listing these keeps out the wrong answers that a wider tolerance would let in.
    also: Sequence[Any] = ()
    limits: Limits | None = None


def roundings(values: Any, *decimals: int) -> list[Any]:
    """The exact values, and each way in which a student may have copied them."""
    return [values, *(np.round(values, d) for d in decimals)]


def same_numbers(answer: Any, target: Any, slack: float = 0, decimals: int = 0) -> bool:
    """Equal in any container, after sensible rounding or within `slack`.

    A target of integers must be met exactly. Give `decimals` where the usual rounding
    would hide a mistake.
    """
    given, wanted = as_numbers(answer, target)
    if np.asarray(target).dtype.kind == "i":
        slack = max(slack, 1e-6)
    elif _close(given, wanted, decimals):
        return True
    return bool(np.abs(given - wanted).max() <= slack)


def same_shares(answer: Any, target: Any, decimals: int = 0) -> bool:
    """As `same_numbers`, for fractions that may be percentages without their sign."""
    given, wanted = as_numbers(answer, target)
    return _close(given, wanted, decimals) or (
        not has_percent_sign(answer) and _close(given, 100 * wanted)
    )


def same_axis(answer: Any, target: Any) -> bool:
    """As `same_numbers`, for the values along an axis, which may be flipped."""
    given, wanted = as_numbers(answer, target)
    return _close(given, wanted) or _close(-given, wanted)


def same_rows(answer: Any, target: Any) -> bool:
    """As `same_numbers`, for a table such as centroids, whose rows have no order."""
    given, wanted = (rows[rows[:, 0].argsort()] for rows in as_numbers(answer, target))
    return _close(given, wanted)


def same_p_value(answer: Any, target: Any) -> bool:
    """A p-value that 99 or more shuffles can give, if very many give `target`."""
    given, wanted = as_numbers(answer, target)
    few, many = likely_p_values(float(wanted))
    nearest = few[np.abs(few - given).argmin()]
    return bool(many.min() <= given <= many.max()) or _close(given, nearest)


@cache
def likely_p_values(target: float) -> tuple[Array, Array]:
    """What up to 1,000 shuffles are likely to give, and what more are."""

    def likely(shuffles: int) -> Array:
        fewest, most = scipy.stats.binom.interval(0.999, shuffles, target)
        return (np.arange(int(fewest), int(most) + 1) + 1) / (shuffles + 1)

    # Few shuffles give only a few values: 0.01, 0.02 and so on, for 99.
    few = np.concatenate([likely(n - i) for n in range(100, 1001, 50) for i in (0, 1)])
    return few, np.concatenate([likely(999), likely(9999), likely(99_999)])


def same_names(answer: Any, target: Any) -> bool:
    """The same name or names, whatever their order, case, spaces and punctuation."""
    return as_names(answer) == as_names(target)


def same_letter(answer: Any, target: Any) -> bool:
    """The same choice among A, B and C, with or without a word before the letter."""
    words = ("", "set ", "option ", "answer ", "analysis ", "paper ", "model ")
    return any(same_names(answer, word + target) for word in words)


def same_groups(answer: Any, target: Any) -> bool:
    """The same rows go together, whatever the clusters are called."""
    given = np.ravel(by_label(answer, target))
    if len(given) != len(target):
        raise UnreadableAnswer(
            f"Give {len(target)} cluster labels, not {len(given)}. Use .clusters or "
            ".cut(k), and check that you clustered the right things."
        )
    return np.array_equal(pd.factorize(given)[0], pd.factorize(np.asarray(target))[0])


def is_rounding(given: Array, wanted: Array, fewest: int) -> bool:
    """True if each number is the wanted one, rounded to `fewest` decimals or more."""
    gap, slack = np.abs(given - wanted), np.abs(wanted).max() * MARGIN
    if gap.max() <= slack:
        return True
    for d in range(fewest, fewest + 8):
        half_a_digit = 0.5001 * 10.0**-d
        if gap.max() > np.maximum(slack, half_a_digit).max():
            break  # more decimals allow even less
        ends_here = np.abs(np.round(given, d) - given) <= 1e-7 * np.abs(given)
        slack = np.maximum(slack, ends_here * half_a_digit)
    return bool((gap <= slack).all())


def _close(given: Array, wanted: Array, decimals: int = 0) -> bool:
    """Allow for the rounding that was used, down to two digits or two decimals."""
    size = np.abs(wanted).max() or 0.1
    two_digits = 1 - int(np.floor(np.log10(size)))
    fewest = max(-1, min(two_digits, 2) if size >= 0.01 else two_digits)
    return is_rounding(given, wanted, decimals or fewest)
