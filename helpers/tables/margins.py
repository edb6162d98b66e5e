"""Find a spreadsheet's row of totals or means by its arithmetic, in any language."""

from collections.abc import Iterator
from functools import cache
from itertools import compress

import numpy as np
import pandas as pd

from helpers.tables.labels import Array

FOOT = 8  # how many rows at the foot of a table may be summaries
SAMPLE = 60  # this many columns are evidence enough
# A small table may add up by accident, so we ask how likely such an accident is.
ACCIDENT = {"total": 1e-3, "mean": 1e-4}


def refuse_summary(table: pd.DataFrame, kind: str = "row") -> None:
    """With `kind="column"`, look for a column of totals or means."""
    lines = table if kind == "row" else table.T
    if found := summary_row(lines.to_numpy()):
        label = lines.index[found[0] : found[0] + 1].tolist()[0]
        axis = "index" if kind == "row" else "columns"
        raise ValueError(
            f"The {kind} '{label}' is the {found[1]} of other {kind}s, so it would "
            f"count them twice. Leave it out with table.drop({axis}=[{label!r}])."
            + f" If it is a real {kind}, move it to the middle."
            * (found[1] == "mean")
        )


def summary_row(values: Array) -> tuple[int, str] | None:
    """Return the position of a row that is the "total" or the "mean" of others."""
    if len(values) < 3 or not values.size:
        return None
    sample = SAMPLE if len(values) < 10_000 else SAMPLE // 6
    values = np.asfortranarray(values[:, :: -(-values.shape[1] // sample)], dtype=float)
    unit_of = cache(lambda row: _last_digit(values[row]))
    with np.errstate(all="ignore"):  # a column may be all gaps
        for rows, others, kinds in _suspects(values):
            sums, counts = _sums_and_counts(others)
            # Most rows are nowhere near in most columns, which is quick to see.
            gaps = np.fmin(abs(values[rows] - sums), abs(values[rows] - sums / counts))
            units = np.array([unit_of(row) for row in rows])
            near = 0.51 * np.maximum(units, units.clip(max=0.1) * np.sqrt(counts))
            near += 2e-6 * abs(values[rows]) * np.sqrt(counts)
            for row in compress(rows, (gaps > near).mean(axis=1) <= 0.3):
                if kind := _summarises(values[row], others, sums, counts, kinds):
                    return row, kind
    return None


def _suspects(values: Array) -> Iterator[tuple[range, Array, list[str]]]:
    """Yield some rows, the rows that they may sum up, and in which ways."""
    n = len(values)
    for cut in range(max(2, n - FOOT), n):
        if cut > 3 or cut == n - 1:
            yield range(cut, n), values[:cut], ["total", "mean"]
    yield range(1), values[1:], ["total", "mean"]
    # A sorted table has its total anywhere, and a subtotal follows its own rows.
    sizes = _sums_and_counts(values.T)[0]
    so_far = sizes.cumsum()
    for row in np.flatnonzero(abs(so_far[-1] / sizes - 2) < 0.02)[:3].tolist():
        yield range(row, row + 1), np.delete(values, row, axis=0), ["total"]
    for row in (3 + np.flatnonzero(abs(so_far / sizes - 2)[3:] < 0.02))[:3].tolist():
        yield range(row, row + 1), values[:row], ["total"]


def _sums_and_counts(values: Array) -> tuple[Array, Array]:
    sums, counts = values.sum(axis=0), np.full(values.shape[1], float(len(values)))
    if np.isnan(sums).any():
        return np.nansum(values, axis=0), counts - np.isnan(values).sum(axis=0)
    return sums, counts


def _summarises(
    row: Array, others: Array, sums: Array, counts: Array, kinds: list[str]
) -> str | None:
    """A summary may be rounded, mix totals with means, and be out of date in places."""
    # Among values with one decimal, 2.0 is not rounded to a whole number.
    unit = _last_digit(row)
    finest = np.maximum(unit[~np.isnan(row)].min(initial=1), _last_digit(others[0]))
    unit = np.minimum(unit, finest)
    slack = np.maximum(0.5001 * unit, 1e-6 * abs(row))
    # The parts of a total may have been rounded after it was worked out.
    is_total = abs(row - sums) <= slack * np.where(unit < 1, np.sqrt(counts), 1)
    is_mean = (abs(row - sums / counts) <= slack) & ("mean" in kinds)
    in_use = ~np.isnan(row) & ((row != 0) | (sums != 0))
    misfits = (in_use & ~is_total & ~is_mean).sum()
    if misfits > (0.3 * in_use.sum() if len(others) > 4 else 0):
        return None

    both = np.vstack([others[:1000], row])
    ranges = np.fmax.reduce(both) - np.fmin.reduce(both)
    if not (in_use & (is_total | (is_mean & (ranges > 40 * slack)))).any():
        return None  # as in sparse counts, where any 0 is a rounded mean
    steps = np.maximum([_step(column) for column in both.T], 2 * slack)
    stands_out = abs(row) > np.fmax.reduce(abs(others))
    centred = (both[:-1] - sums / counts) / steps
    accidents = {
        "total": np.prod((steps / (ranges + steps))[is_total & stands_out]),
        "mean": _chance_of_centre(centred[:, is_mean & in_use]),
    }
    doubt = 10.0**misfits * (1000 if in_use.sum() == 1 else 1)
    return next((k for k in kinds if accidents[k] * doubt < ACCIDENT[k]), None)


def _chance_of_centre(centred: Array) -> float:
    """How often a row of a bell-shaped cloud lies within one step of its centre."""
    centred = np.nan_to_num(centred)
    centred = centred[:, centred.std(axis=0) > 10][:, : len(centred) - 1]
    spreads = abs(np.linalg.qr(centred).R.diagonal()) / np.sqrt(len(centred))
    return float(np.prod(1 / (2.5 * spreads).clip(1)))  # each given those before it


def _last_digit(values: Array) -> Array:
    """The unit to which each value seems to be rounded, such as 0.01. At most 1."""
    units = 10.0 ** -np.arange(7)[:, None]
    is_round = abs(values / units - np.round(values / units)) < 1e-6
    is_round &= (abs(values) >= units / 2) | (values == 0)
    return np.asarray(np.where(is_round, units, 0).max(axis=0))


def _step(column: Array) -> float:
    """The spacing of the grid that the values lie on, such as 50 in 100, 150, 250."""
    column = column[~np.isnan(column)]
    unit = _last_digit(column).min(initial=1)
    if not unit:  # ratings still lie on a grid after they are standardised
        gaps = np.diff(np.unique(column))
        is_grid = len(gaps) and np.allclose(
            gaps, gaps.min() * (gaps / gaps.min()).round()
        )
        return float(gaps.min()) if is_grid else 0.0
    if not len(column) or abs(column).max() / unit > 1e15:
        return 0.0
    return float(
        unit * np.gcd.reduce(np.round((column - column[0]) / unit).astype(int))
    )
