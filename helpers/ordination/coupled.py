"""Co-inertia and RLQ: the weighted SVD of the covariances between two tables."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from helpers.arguments import check_seed, check_switch, check_whole
from helpers.ordination.exchanges import Groups
from helpers.ordination.held_out import held_out_correlations
from helpers.ordination.linked import Linked
from helpers.ordination.prepared import Prepared, for_mixed, for_pca
from helpers.ordination.results import ActivePoints, Axes, Correspondence, Ordination
from helpers.ordination.shuffles import (
    Orders,
    PermutationTest,
    Shuffle,
    shuffled_columns,
)
from helpers.ordination.svd import decompose, narrowed, signs
from helpers.tables.checks import observations, refuse_symmetric
from helpers.tables.labels import Array, Table, matched
from helpers.tables.mixed import Mixed


def couple(
    x: Prepared, y: Prepared, prefix: str
) -> tuple["pd.Series[float]", ActivePoints, ActivePoints]:
    """Return the eigenvalues, and the columns of x and of y on the axes."""
    # With y narrowed, the table of covariances is never larger than x.
    covariances = x.values.to_numpy().T @ (
        np.sqrt(x.row_weights)[:, None] * narrowed(y)
    )
    cross = pd.DataFrame(covariances, x.values.columns, copy=False)
    eigenvalues, of_x, _ = decompose(
        Prepared(cross, x.column_weights, np.ones(cross.shape[1])), prefix
    )
    if eigenvalues.empty:
        raise ValueError(
            "The two tables have no covariance at all, so there is no axis."
        )
    # A column of y lies at its covariance with the scores of x's rows.
    scores = _row_scores(x, of_x, eigenvalues).coordinates.to_numpy()
    places = y.values.to_numpy().T @ (x.row_weights[:, None] * scores)
    flips = signs(places, y.values.columns)
    of_y = pd.DataFrame(places * flips, y.values.columns, eigenvalues.index, copy=False)
    return (
        eigenvalues,
        ActivePoints.of(of_x * flips, x.column_weights),
        ActivePoints.of(of_y, y.column_weights),
    )


def _row_scores(
    table: Prepared, columns: pd.DataFrame, eigenvalues: "pd.Series[float]"
) -> ActivePoints:
    """Project a table's rows onto its side of the axes."""
    loadings = (
        columns.to_numpy()
        * table.column_weights[:, None]
        / np.sqrt(eigenvalues.to_numpy())
    )
    scores = pd.DataFrame(
        table.values.to_numpy() @ loadings, table.values.index, eigenvalues.index
    )
    return ActivePoints.of(scores, table.row_weights)


@dataclass(frozen=True, eq=False, repr=False)
class Coinertia(Axes):
    """The `Axes` that two tables share.

    See :doc:`chapter 12 </chapters/12-co-inertia>`.

    Attributes
    ----------
    x, y : the `ActivePoints` of each table's columns.
    x_sites, y_sites : those of its rows.
    prepared : the two `Prepared` tables.

    Examples
    --------
    >>> river, fish = helpers.load("doubs_river"), helpers.load("doubs_fish")
    >>> helpers.coinertia(river, fish).correlations.head(2).round(2).tolist()
    [0.72, 0.75]
    """

    x: ActivePoints
    y: ActivePoints
    x_sites: ActivePoints
    y_sites: ActivePoints
    prepared: tuple[Prepared, Prepared]
    moved: int = 0  # the table whose rows are shuffled: the other one has the weights

    @cached_property
    def rv(self) -> float:
        """The total co-inertia, on a scale from 0 to 1."""
        x, y = map(_unit_table, self.prepared)
        return float(((x.T @ y) ** 2).sum())

    @property
    def correlations(self) -> "pd.Series[float]":
        """The weighted correlation between the two tables' site scores, by axis."""
        w, x, y = (
            self.prepared[0].row_weights,
            self.x_sites.coordinates,
            self.y_sites.coordinates,
        )
        return pd.Series((self.eigenvalues / (w @ x**2) / (w @ y**2)) ** 0.5, name=None)

    def test(
        self,
        permutations: int = 999,
        seed: int = 0,
        *,
        within: Groups = None,
        units: Groups = None,
    ) -> PermutationTest:
        """Test RV, by shuffling the rows of one table.

        See :doc:`chapter 12 </chapters/12-co-inertia>`.

        Parameters
        ----------
        permutations, seed : how many shuffles to make, and which.
        within, units : each row's block, inside which it stays, or its unit, which
            moves whole.

        Returns
        -------
        PermutationTest : its `statistic` is RV.

        Examples
        --------
        >>> river, fish = helpers.load("doubs_river"), helpers.load("doubs_fish")
        >>> helpers.coinertia(river, fish).test(99).p_value
        0.01
        """
        table = self.prepared[self.moved]
        shuffle = Shuffle.of(permutations, seed, table.values, within, units)
        shuffle.refuse_stuck(
            {
                name: t.values.to_numpy()
                for name, t in zip("xy", self.prepared, strict=True)
            }
        )
        moved, fixed = _unit_table(table), _unit_table(self.prepared[1 - self.moved])
        w = table.row_weights

        def rv(orders: Orders) -> Array:
            if np.ptp(w):  # the weights stay put, so each order is prepared anew
                tables = [_unit_table(table.reweighted(w, order)) for order in orders]
                cross = np.array(tables).mT @ fixed
            elif moved.size <= fixed.size:
                cross = shuffled_columns(moved, orders) @ fixed
            else:  # the opposite shuffle of the smaller table gives the same, sooner
                cross = shuffled_columns(fixed, orders.argsort(axis=1)) @ moved
            return np.asarray((cross**2).sum(axis=(1, 2)))

        return shuffle.test("RV", rv, table.values.index, moved.size)

    def in_new_rows(self, axes: int = 3, seed: int = 0) -> pd.DataFrame:
        """Check the first axes in rows that had no part in finding them.

        See :doc:`chapter 12 </chapters/12-co-inertia>`.

        Parameters
        ----------
        axes : how many axes to check, if there are that many.
        seed : fixes the 50 splits, each of which holds out a third of the rows.

        Returns
        -------
        DataFrame : each axis's `share`, the correlation of its two scores in
            `all rows`, its median in `new rows`, and the mark `to beat`, 2.5 / √n.

        Examples
        --------
        >>> river, fish = helpers.load("doubs_river"), helpers.load("doubs_fish")
        >>> check = helpers.coinertia(river, fish).in_new_rows()
        >>> (check["new rows"] > check["to beat"]).tolist()
        [True, True, False]
        """
        check_whole("axes", axes)
        check_seed(seed)
        check = pd.DataFrame({"share": self.explained, "all rows": self.correlations})
        check = check.iloc[:axes].copy()
        check["new rows"] = held_out_correlations(*self.prepared, len(check), seed)
        # The weights add up to 1, so if they are equal their length is 1 / √n.
        check["to beat"] = 2.5 * np.linalg.norm(self.prepared[0].row_weights)
        return check

    def _heading(self) -> list[str]:
        return [f"Total co-inertia {self.total_inertia:.6g}, RV {self.rv:.3f}"]


def _unit_table(table: Prepared) -> Array:
    """The weighted table, scaled so that its co-inertia with itself is 1."""
    values = narrowed(table)
    values /= np.abs(values).max()
    return np.asarray(values / np.linalg.norm(values.T @ values) ** 0.5)


def coinertia(
    x: Table | Ordination,
    y: Table | Ordination,
    *,
    scale: tuple[bool, bool] = (True, True),
) -> Coinertia:
    """Find the pairs of axes, one in each table, whose scores have most covariance.

    See :doc:`chapter 12 </chapters/12-co-inertia>`.

    Parameters
    ----------
    x, y : two tables with the same rows. Numeric columns are standardised, and
        categories become weighted indicators. Either may instead be the result of
        `pca`, `ca` or `mca`, whose prepared table is then used. Beside a CA, the other
        table is centred and scaled with the CA's row weights.
    scale : False in a table's place only centres it, which suits Hellinger values.

    Returns
    -------
    Coinertia : the axes, `rv` and `test()`, and the points of both tables.

    Examples
    --------
    >>> river, fish = helpers.load("doubs_river"), helpers.load("doubs_fish")
    >>> round(helpers.coinertia(river, fish).rv, 3)
    0.418
    >>> both = helpers.coinertia(helpers.pca(river.drop(8)), helpers.ca(fish.drop(8)))
    """
    is_pair = isinstance(scale, tuple | list) and len(scale) == 2
    scale_x, scale_y = scale if is_pair else (scale, scale)
    first = _prepared(x, scale_x)
    rows, others = first.values.index, ("y", "x's", first.values)
    if isinstance(y, Ordination):
        positions = pd.Series(range(len(y.rows.weights)), y.rows.weights.index)
        order = matched(positions, rows, *others).to_numpy().ravel()
        second = y.prepared.reweighted(y.prepared.row_weights[order], order)
    else:
        second = _prepared(matched(y, rows, *others), scale_y)

    moved = int(isinstance(x, Correspondence) or np.ptp(first.row_weights) > 0)
    if not np.allclose(first.row_weights, second.row_weights, rtol=1e-10, atol=0):
        if isinstance(x, Correspondence) and isinstance(y, Correspondence):
            raise ValueError(
                "The two CAs give the rows different weights. Pass one table as "
                "helpers.hellinger(counts), with False in its place in scale."
            )
        if np.ptp(first.row_weights) and np.ptp(second.row_weights):
            raise ValueError(
                "The two analyses give the rows different weights. Give both the same "
                "weights=, or leave it out of one, which then takes the other's."
            )
        if moved:
            second = second.reweighted(first.row_weights)
        else:
            first = first.reweighted(second.row_weights)
    eigenvalues, of_x, of_y = couple(first, second, "axis ")
    x_sites = _row_scores(first, of_x.coordinates, eigenvalues)
    y_sites = _row_scores(second, of_y.coordinates, eigenvalues)
    return Coinertia(
        "Co-inertia", eigenvalues, of_x, of_y, x_sites, y_sites, (first, second), moved
    )


def _prepared(table: Table | Ordination, scale: Any) -> Prepared:
    check_switch("scale, or each of its two parts,", scale)
    if isinstance(table, Ordination):
        return table.prepared
    if scale:
        return for_mixed(Mixed.of(table))
    numbers = observations(table, min_rows=3)
    refuse_symmetric(numbers)
    return for_pca(numbers, scale=False)


@dataclass(frozen=True, eq=False, repr=False)
class DoubleTest(PermutationTest):
    """RLQ's `PermutationTest`. Its `p_value` is the larger of two.

    See :doc:`chapter 13 </chapters/13-rlq>`.

    Attributes
    ----------
    by_sites, by_species : the tests that shuffle the sites, and the species.

    Examples
    --------
    >>> tables = map(helpers.load, ["bird_sites", "bird_counts", "bird_traits"])
    >>> helpers.rlq(*tables).test(99).by_sites.p_value
    0.01
    """

    by_sites: PermutationTest
    by_species: PermutationTest

    def _parts(self) -> list[str | pd.DataFrame]:
        tests = [self.by_sites, self.by_species, self]
        table = pd.concat(pd.DataFrame(PermutationTest._parts(t)[0]) for t in tests)
        return [
            table.set_axis(["shuffling sites", "shuffling species", "the larger p"]),
            *[f"The sites were shuffled as {self.shuffled}"] * bool(self.shuffled),
        ]

    def __repr__(self) -> str:
        return (
            f"{super().__repr__()}\nShuffling sites gives p = "
            f"{self.by_sites.p_value:.3g}, and shuffling species p = "
            f"{self.by_species.p_value:.3g}"
        )


@dataclass(frozen=True, eq=False, repr=False)
class RLQ(Axes):
    """The `Axes` that the variables of sites share with the traits of species.

    See :doc:`chapter 13 </chapters/13-rlq>`.

    Attributes
    ----------
    environment, traits : the `ActivePoints` of the two tables' columns.
    sites, species : sites scored by their environment, and species by their traits.
    prepared : the `Prepared` environment and traits.

    Examples
    --------
    >>> tables = map(helpers.load, ["bird_sites", "bird_counts", "bird_traits"])
    >>> len(helpers.rlq(*tables).species.coordinates)
    40
    """

    environment: ActivePoints
    traits: ActivePoints
    sites: ActivePoints
    species: ActivePoints
    prepared: tuple[Prepared, Prepared]
    tables: Linked

    def test(
        self,
        permutations: int = 999,
        seed: int = 0,
        *,
        within: Groups = None,
        units: Groups = None,
    ) -> DoubleTest:
        """Test the total co-inertia, by shuffling the sites and then the species.

        See :doc:`chapter 13 </chapters/13-rlq>`.

        Parameters
        ----------
        permutations, seed : how many shuffles to make of each kind, and which.
        within, units : each site's block, inside which it stays, or its unit, which
            moves whole.

        Returns
        -------
        DoubleTest : both tests. The larger p-value is the answer.

        Examples
        --------
        >>> tables = map(helpers.load, ["bird_sites", "bird_counts", "bird_traits"])
        >>> helpers.rlq(*tables).test().p_value < 0.05
        True
        """
        shuffles = self.tables.shuffles(permutations, seed, within, units)
        both = [
            shuffle.test("total co-inertia", side.totals, side.shares.index, side.width)
            for side, shuffle in zip(
                (self.tables, self.tables.turned()), shuffles, strict=True
            )
        ]
        weaker = max(both, key=lambda test: test.p_value)
        return DoubleTest(
            weaker.name,
            self.total_inertia,
            weaker.permuted,
            *both,
            shuffled=both[0].shuffled,
        )

    def _heading(self) -> list[str]:
        n, p = self.tables.shares.shape
        return [
            f"RLQ of {n} sites and {p} species, co-inertia {self.total_inertia:.6g}"
        ]


def rlq(environment: Table, abundance: Table, traits: Table) -> RLQ:
    """Relate the variables of sites to the traits of the species that live there.

    See :doc:`chapter 13 </chapters/13-rlq>`.

    Parameters
    ----------
    environment : a row for each site, with numbers or categories.
    abundance : a row for each site and a column for each species. It is used as given,
        and its totals are the weights.
    traits : a row for each species, with numbers or categories.

    Returns
    -------
    RLQ : the axes, `test()`, and the four sets of points.

    Examples
    --------
    >>> tables = map(helpers.load, ["alpine_sites", "alpine_plants", "alpine_traits"])
    >>> helpers.rlq(*tables).explained.head(2).round(2).tolist()
    [0.87, 0.1]
    """
    tables = Linked.of(environment, abundance, traits)
    r, q = tables.near, tables.far
    eigenvalues, of_r, of_q = couple(r, tables.means, "RLQ")
    sites = _row_scores(r, of_r.coordinates, eigenvalues)
    species = _row_scores(q, of_q.coordinates, eigenvalues)
    return RLQ("RLQ", eigenvalues, of_r, of_q, sites, species, (r, q), tables)
