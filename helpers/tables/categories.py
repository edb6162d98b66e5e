"""Turn categories into indicators: one column of 0 and 1 for each category."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from math import prod
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.tables.advice import refuse_misread
from helpers.tables.checks import holds_numbers, refuse_missing, sized_table
from helpers.tables.labels import Array, Table, listed
from helpers.tables.lookalikes import CODE, MOST_CODES, refuse_disguised
from helpers.tables.memory import refuse_too_large

Codes = NDArray[np.int32]
MOST_CATEGORIES = 5_000  # their Burt table takes 200 MB


def is_measurement(column: "pd.Series[Any]") -> bool:
    """True for numbers, unless they are a few whole numbers, which may be codes."""
    if not holds_numbers(column.dtype):
        return False
    values = pd.unique(column.to_numpy(float, na_value=np.nan))
    values = values[~np.isnan(values)]
    return len(values) > MOST_CODES or bool((values != values.round()).any())


def coded(column: "pd.Series[Any]") -> tuple[Codes, list[str]]:
    """Return each row's category number, or -1 for a gap, and the categories' names."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        codes, values = np.asarray(column.array.codes), column.dtype.categories.tolist()
        is_used = np.isin(range(len(values)), codes[:1000])  # this seldom misses one
        is_used = is_used if is_used.all() else np.isin(range(len(values)), codes)
    else:
        codes, found = pd.factorize(np.asarray(column.array), sort=True)
        values, is_used = found.tolist(), np.ones(len(found), bool)
    # "yes " is "yes", 2.0 is 2, and a blank is a missing answer.
    texts = [f"{v:.15g}" if isinstance(v, float) else str(v).strip() for v in values]
    texts = [text * used for text, used in zip(texts, is_used.tolist(), strict=True)]
    names = {text: j for j, text in enumerate(dict.fromkeys(filter(None, texts)))}
    numbers = np.array([names.get(text, -1) for text in [*texts, ""]], np.int32)
    is_same = (numbers[:-1] == np.arange(len(texts))).all()
    codes = codes.astype(np.int32) if is_same else numbers.take(codes)
    # The column's name keeps the "yes" of two questions apart.
    return codes, [f"{column.name}: {name}" for name in names]


@dataclass(frozen=True, eq=False)
class Indicators:
    """A table's indicators, stored as the number of each row's categories."""

    codes: Codes  # one row for each of the table's columns
    questions: "pd.Series[Any]"  # the column that each category came from
    rows: pd.Index
    weights: Array | None = None  # how many rows each row counts as. Their mean is 1

    @classmethod
    def of(cls, table: pd.DataFrame, shares: Array | None = None) -> "Indicators":
        codes = np.empty(table.shape[::-1], dtype=np.int32)
        categories, questions = list[str](), []
        for j, (name, column) in enumerate(table.items()):
            numbers, names = coded(column)
            if numbers.min() < 0:
                gaps = np.column_stack([coded(c)[0] < 0 for _, c in table.items()])
                refuse_missing(table.mask(gaps))
            codes[j] = numbers + len(categories)
            categories += names
            questions += [name] * len(names)
        weights = None if shares is None else shares * len(table)
        return cls(codes, pd.Series(questions, index=categories), table.index, weights)

    @cached_property
    def counts(self) -> Array:
        """How many rows have each category."""
        return np.concatenate([count @ of_a for _, of_a, count in self._small_groups])

    @cached_property
    def _small_groups(self) -> list[tuple[Codes, Array, Array]]:
        """Two of these have fewer pairs of patterns than the table has rows."""
        return [
            (a, of_a, np.bincount(a, self.weights, len(of_a)).astype(float))
            for a, of_a in self._joined(most=len(self.rows) ** 0.5 / 2)
        ]

    def frame(self) -> pd.DataFrame:
        values = np.zeros((len(self.rows), len(self.questions)))
        values[np.arange(len(self.rows)), self.codes] = 1
        return pd.DataFrame(values, self.rows, self.questions.index, copy=False)

    def burt(self) -> pd.DataFrame:
        """Count the rows that have each pair of categories."""
        groups = self._small_groups
        blocks: list[list[Array]] = []
        for i, (a, of_a, count) in enumerate(groups):
            blocks.append([row[i].T for row in blocks] + [of_a.T * count @ of_a])
            for b, of_b, _ in groups[i + 1 :]:
                size = len(of_a) * len(of_b)
                pairs = np.bincount(a * len(of_b) + b, self.weights, size)
                blocks[i].append(of_a.T @ pairs.reshape(len(of_a), -1) @ of_b)
        names = self.questions.index
        return pd.DataFrame(np.block(blocks), names, names)

    def times(self, matrix: Array) -> Array:
        """Multiply the indicators by a matrix that has a row for each category."""
        groups = []
        for numbers, patterns in self._joined(most=len(self.rows) / 100):
            own, matrix = np.split(matrix, [patterns.shape[1]])
            groups.append((numbers.astype(np.intp), patterns @ own))
        product = np.empty((len(self.rows), matrix.shape[1]))
        # A few rows at a time stay in the processor's cache, where adding is quick.
        step = 1 + 24_000 // product.shape[1]
        (first, first_sums), *others = groups
        for start in range(0, len(product), step):
            rows = slice(start, start + step)
            # No number is out of range. "clip" only spares NumPy a copy.
            total = first_sums.take(first[rows], axis=0, out=product[rows], mode="clip")
            for pattern, sums in others:
                total += sums.take(pattern[rows], axis=0, mode="clip")
        return product

    def _joined(self, most: float) -> Iterator[tuple[Codes, Array]]:
        """Treat a few questions as one, with up to `most` patterns of answers.

        That leaves less to do for each row. For each such group, yield the number of
        each row's pattern, and the indicators of each pattern.
        """
        sizes = self.questions.value_counts(sort=False).tolist()
        firsts, start = [0, *accumulate(sizes)], 0
        while start < len(sizes):
            end, numbers = start + 1, self.codes[start] - firsts[start]
            while end < len(sizes) and prod(sizes[start : end + 1]) <= min(most, 1000):
                numbers *= sizes[end]
                numbers += self.codes[end] - firsts[end]
                end += 1
            answers = np.indices(sizes[start:end]).reshape(end - start, -1)
            indicators = [np.eye(sizes[start + j])[a] for j, a in enumerate(answers)]
            yield numbers, np.hstack(indicators)
            start = end

    def ratios(self, coordinates: pd.DataFrame) -> pd.DataFrame:
        """For each question, the mean square of its rows' categories' coordinates."""
        inertias = (coordinates**2).mul(self.counts / len(self.rows), axis=0)
        return inertias.groupby(self.questions, sort=False).sum()

    def refuse_useless(self, table: pd.DataFrame) -> None:
        """Refuse a column in which all rows agree or differ, or that holds numbers."""
        if self.weights is not None and not self.counts.all():
            unchosen = listed(self.questions.index[self.counts == 0])
            raise ValueError(
                f"Only rows of weight 0 have {unchosen}, so they cannot be placed. "
                "Drop the rows of weight 0."
            )
        for name, count in self.questions.value_counts(sort=False).items():
            refuse_uninformative(table[name], count)


def refuse_uninformative(column: "pd.Series[Any]", count: int) -> None:
    """`count` is the column's number of categories."""
    if count == 1:
        raise ValueError(
            f"Column '{column.name}' is constant, so it tells no rows apart. Leave it "
            "out with table.drop(columns=...)."
        )
    refuse_identifier(column.name, count, len(column))
    # In MCA every column is categories, so whole numbers as text are no slip.
    if count > MOST_CODES and not all(map(CODE.fullmatch, map(str, column.dropna()))):
        refuse_disguised(column)


def refuse_identifier(name: Any, count: int, n: int) -> None:
    if count == n > 3 or count > max(MOST_CODES, n / 2):
        raise ValueError(
            f"Column '{name}' has {count} different values in {n} rows, so it "
            f"looks like an identifier. Use table.set_index({name!r})."
        )


def answer_table(table: Table, shares: Array | None = None) -> Indicators:
    """Return the indicators of a table that holds only categories."""
    frame = sized_table(table, min_rows=2)
    refuse_misread(frame)
    numeric = frame.loc[:, [holds_numbers(dtype) for dtype in frame.dtypes]]
    if measured := [name for name, column in numeric.items() if is_measurement(column)]:
        raise ValueError(
            "These columns hold measurements or identifiers, not categories: "
            f"{listed(measured)}. Make them supplementary, group them with pd.cut, or "
            "use set_index. To analyse them too, use famd. Name a column of survey "
            "weights in weights=."
        )
    if frame.shape[1] < 2:
        raise ValueError("MCA needs at least two active questions. Add another column.")
    answers = Indicators.of(frame, shares)
    answers.refuse_useless(frame)
    n, k = len(frame), len(answers.questions)
    if min(n, k) > MOST_CATEGORIES:
        raise ValueError(
            f"The questions have {k:,} categories, and with so many rows MCA takes at "
            f"most {MOST_CATEGORIES:,}. Merge rare ones, or use fewer questions."
        )
    refuse_too_large(n, k, copies=1.5 if n > k else 4, what="An indicator table")
    return answers


def indicators_like(table: pd.DataFrame, categories: pd.Index) -> pd.DataFrame:
    """Code new rows with the categories that an earlier analysis found."""
    found = Indicators.of(table).frame()
    unknown = found.columns.difference(categories)
    if len(unknown):
        raise ValueError(
            f"The analysis never met {listed(unknown)}. Correct the spelling, or leave "
            "out the rows that have it."
        )
    return found.reindex(columns=categories, fill_value=0.0)
