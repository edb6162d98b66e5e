"""How far the predictors of a regression repeat each other."""

import numpy as np
import pandas as pd

from helpers.arguments import check_switch
from helpers.ordination.prepared import Prepared
from helpers.ordination.svd import short_axes
from helpers.tables.checks import sized_table
from helpers.tables.formulas import code_terms, terms_of
from helpers.tables.labels import Array, Table, as_frame, listed


def vif(
    predictors: Table, *, formula: str | None = None, per_column: bool = False
) -> "pd.Series[float]":
    """Return each predictor's variance inflation factor.

    See :doc:`chapter 14 </chapters/14-multicollinearity>`.

    Parameters
    ----------
    predictors : numbers or categories, without the outcome or an intercept.
    formula : which terms to fit, such as "dose * week". By default each column is one.
    per_column : True puts a generalised VIF on the scale of an ordinary one, by taking
        its square root for two indicator columns, its cube root for three, and so on.

    Returns
    -------
    Series : the VIFs. A column of categories gets one generalised VIF, as in R's car.

    Examples
    --------
    >>> helpers.vif(helpers.load("body_fat").drop(columns="body fat")).round().tolist()
    [709.0, 564.0, 105.0]
    """
    check_switch("per_column", per_column)
    _, terms, found = _coded(predictors, formula)
    if per_column:
        found **= 1 / terms.value_counts()[found.index].to_numpy()
    return found


def inflation(
    columns: pd.DataFrame, weights: Array, terms: "pd.Series[str]"
) -> "pd.Series[float]":
    """Return each term's generalised VIF, from columns standardised with these weights.

    It is infinite if the other terms give some part of the term exactly.
    """
    table = Prepared(columns, weights, np.ones(len(terms)))
    sizes, directions = short_axes(table)
    if len(columns) < len(terms):  # then those were the rows' directions
        directions = table.weighted().T @ directions / sizes
    directions, sizes = directions[:, sizes > 1e-7], sizes[sizes > 1e-7]
    inverse = directions / sizes  # times its transpose, the inverse of the correlations
    is_repeated = (directions**2).sum(axis=1) < 1 - 1e-11
    each = pd.Series(
        np.where(is_repeated, np.inf, (inverse**2).sum(axis=1)), name="VIF"
    )
    found = each.groupby(terms.to_numpy(), sort=False).max()
    for term in terms[terms.duplicated()].unique():  # it has several indicators
        own = (terms == term).to_numpy()
        z = columns.to_numpy()[:, own]
        if np.isfinite(found[term]):
            found[term] = np.linalg.det(
                weights * z.T @ z @ inverse[own] @ inverse[own].T
            )
    return found


def condition_indices(predictors: Table, *, centred: bool = True) -> pd.DataFrame:
    """Find the thin directions of the predictors, and whose slopes they unsettle.

    See :doc:`chapter 14 </chapters/14-multicollinearity>`.

    Parameters
    ----------
    predictors : numbers or categories, without the outcome or an intercept.
    centred : False only scales the columns, and includes the intercept. That is
        Belsley's version, to which the rule of thumb of 30 belongs.

    Returns
    -------
    DataFrame : each axis's `condition index`, and its share of each slope's variance.

    Examples
    --------
    >>> predictors = helpers.load("body_fat").drop(columns="body fat")
    >>> helpers.condition_indices(predictors)["condition index"].round().tolist()
    [1.0, 1.0, 53.0]
    """
    columns, _, _ = _coded(predictors)
    check_switch("centred", centred)
    if not centred:
        raw = pd.get_dummies(as_frame(predictors), prefix_sep=": ", drop_first=True)
        columns = pd.concat(
            [pd.Series(1.0, raw.index, name="intercept"), raw.astype(float)], axis=1
        )
    scaled = columns / np.linalg.norm(columns, axis=0)
    sizes, directions = short_axes(
        Prepared(scaled, np.ones(len(scaled)), np.ones(scaled.shape[1]))
    )
    variances = (directions / sizes).T ** 2
    shares = pd.DataFrame(variances / variances.sum(axis=0), columns=columns.columns)
    table = pd.concat(
        [pd.Series(sizes[0] / sizes, name="condition index"), shares], axis=1
    )
    return table.set_axis(pd.RangeIndex(1, len(sizes) + 1, name="axis"))


def _coded(
    predictors: Table, formula: str | None = None
) -> tuple[pd.DataFrame, "pd.Series[str]", "pd.Series[float]"]:
    """Return the standardised columns, their terms, and the VIFs if all are finite."""
    table = sized_table(predictors, min_rows=3)
    n = len(table)
    columns, terms = code_terms(
        table, terms_of(formula, table.columns), np.full(n, 1 / n)
    )
    if columns.shape[1] >= n:
        raise ValueError(
            f"Too few rows: {n} rows cannot separate {columns.shape[1]} predictor "
            "columns. Use fewer predictors than rows."
        )
    found = inflation(columns, np.full(n, 1 / n), terms)
    if len(repeated := found.index[np.isinf(found)]):
        raise ValueError(
            f"'{repeated[-1]}' can be computed exactly from "
            f"{listed(repeated[:-1], 20)}, so its VIF is infinite. Leave one out."
        )
    return columns, terms, found
