"""Test whether removing outliers improves predictions, in a table of real rows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from helpers.arguments import check_number, check_whole
from helpers.display import Result, formatted
from helpers.outliers.scores import outlier_scores
from helpers.outliers.study.sparse_regression import numeric_outcome, outcome_column
from helpers.tables.checks import observations
from helpers.tables.labels import Array, Table
from helpers.waiting import progress_bar

SPLITS, SCREEN, FEWEST_ROWS = 10, 1.5, 60
PENALTIES = [0.4, 4, 40, 400, 4000]


@dataclass(frozen=True, eq=False, repr=False)
class Removal(Result):
    """What removing outliers did, in ten splits.

    See :doc:`chapter 18 </chapters/18-removing-outliers>`.

    Attributes
    ----------
    scores : each split's test R², after removing `none`, `outliers` or `random` rows.
    passed : the labels of the rows that passed the screen, and so could be test rows.
    outliers : the labels of the rows to remove from the whole table, if removal wins.

    Examples
    --------
    >>> marks = helpers.load("marks")
    >>> helpers.try_removal(marks.drop(columns="algebra"), marks["algebra"]).gains.shape
    (10, 2)
    """

    scores: pd.DataFrame
    passed: pd.Index
    outliers: pd.Index

    @property
    def gains(self) -> pd.DataFrame:
        """The scores of both kinds of removal, less that of removing nothing."""
        return self.scores[["outliers", "random"]].sub(self.scores["none"], axis=0)

    @property
    def wins(self) -> int:
        """In how many splits removing the outliers beat both other choices."""
        rivals = self.scores[["none", "random"]].max(axis=1)
        return int((self.scores["outliers"] > rivals).sum())

    def _parts(self) -> list[str | pd.DataFrame]:
        return [
            f"{len(self.passed)} rows passed the screen",
            f"Removing the outliers won {self.wins} of {len(self.scores)} splits",
            formatted(self.scores.mean().rename_axis("removed").to_frame("mean R²")),
        ]


def try_removal(
    predictors: Table, outcome: ArrayLike, threshold: float = 1.5, *, seed: int = 0
) -> Removal:
    """Fit ridge regression with all rows, without outliers, and without random rows.

    Real faults reach the test rows too, where one can swamp a score. So all three fits
    are judged only on test rows that pass a screen, which never sees the outcome.

    See :doc:`chapter 18 </chapters/18-removing-outliers>`.

    Parameters
    ----------
    predictors : numeric columns, and at least 60 rows that were sampled separately.
        One with only two values is in the model, but not in the outlier score.
    outcome : a number for each row. Write two classes as 1 and 0.
    threshold : a training row is removed if its outlier score is below minus this.
    seed : that of the first of the ten splits.

    Returns
    -------
    Removal : the `scores`, `gains` and `wins`, the rows that `passed` the screen, and
        the `outliers`.

    Examples
    --------
    >>> marks = helpers.load("marks")
    >>> helpers.try_removal(marks.drop(columns="algebra"), marks["algebra"]).wins < 9
    True
    """
    check_number("threshold", threshold, 0)
    check_whole("seed", seed, 0, 2**32 - SPLITS)
    X = observations(predictors, min_rows=FEWEST_ROWS)
    y = numeric_outcome(outcome_column(outcome, X))

    measured = X.loc[:, X.nunique() > 2]  # or a small group would be removed whole
    if measured.empty:
        raise ValueError(
            "No predictor has more than two values, so no row can lie far out. "
            "Keep all the rows."
        )

    def z(rows: NDArray[np.intp]) -> Array:
        part = measured.iloc[rows]
        part = part.loc[:, part.nunique() > 1]  # a sparse count may be all 0 here
        return outlier_scores(part)["z"].to_numpy()

    everyone = np.arange(len(X))
    overall = z(everyone)
    passed = everyone[overall >= -SCREEN]
    passed = passed[z(passed) >= -SCREEN]  # the worst faults hid the milder ones

    fifths = pd.qcut(pd.Series(y).rank(method="first"), 5)  # ranks part tied outcomes
    model, scores = make_pipeline(StandardScaler(), RidgeCV(PENALTIES)), []
    values = X.to_numpy()
    with progress_bar(SPLITS, "splits") as bar:
        for split in range(seed, seed + SPLITS):
            train, test = train_test_split(
                everyone, test_size=1 / 3, stratify=fifths, random_state=split
            )
            test = test[np.isin(test, passed)]
            is_outlier = z(train) < -threshold
            at_random = np.random.default_rng(split).permutation(is_outlier)
            scores.append(
                [
                    model.fit(values[kept], y[kept]).score(values[test], y[test])
                    for kept in (train, train[~is_outlier], train[~at_random])
                ]
            )
            bar.update()
    splits = pd.RangeIndex(1, SPLITS + 1, name="split")
    table = pd.DataFrame(scores, splits, ["none", "outliers", "random"])
    return Removal(table, X.index[passed], X.index[overall < -threshold])
