"""Try to break the general rules of chapter 8, and run its recipe on other data."""

import numpy as np
import pytest
from scipy.stats import chi2_contingency, random_table

from helpers import ca, load
from helpers.exercises.keys.small_tables import penguin_sizes
from tests.chapters.page import run_recipe, saved, says


def shuffled_counts(table, draws):
    return random_table(table.sum(axis=1), table.sum(axis=0), seed=0).rvs(draws)


@pytest.mark.parametrize(("n", "p", "total"), [(2, 2, 30), (3, 8, 100), (20, 10, 400)])
def test_the_inertia_by_chance(rng, n, p, total):
    says(8, "\\approx \\frac{(n - 1)(p - 1)}{N}")
    table = 1 + rng.multinomial(total - n * p, rng.dirichlet(np.ones(n * p)))
    tables = shuffled_counts(table.reshape(n, p), 600)
    expected = np.outer(tables[0].sum(axis=1), tables[0].sum(axis=0)) / total
    inertias = ((tables - expected) ** 2 / expected).sum(axis=(1, 2)) / total
    assert inertias.mean() == pytest.approx((n - 1) * (p - 1) / total, rel=0.15)


def test_a_map_of_chance():
    says(8, "with most of the inertia on its first axis")
    small = (load("hair_eye") / 15).round().astype(int)
    shares = [ca(table).explained.iloc[0] for table in shuffled_counts(small, 30)]
    assert np.mean(shares) > 0.65


def test_the_limits_of_a_ca(rng):
    says(
        8,
        "the number of axes is at most the table's shorter side, less one",
        "An eigenvalue in CA is at most 1",
        "Transpose the table and you get the same eigenvalues",
    )
    assert np.allclose(ca(np.diag([5, 9, 2, 30])).eigenvalues, [1, 1, 1])
    for table in (
        rng.poisson(rng.exponential(3, (10, 4, 7)))
        + np.eye(4, 7)
        + [[1], [0], [0], [0]]
    ):
        eigenvalues = ca(table).eigenvalues
        assert len(eigenvalues) == 3
        assert eigenvalues.max() < 1
        assert np.allclose(ca(table.T).eigenvalues, eigenvalues)


def test_directions_on_a_map():
    says(
        8,
        "far out in the same direction suggests attraction",
        "the stronger the attraction",
    )
    counts = load("hair_eye")
    fit, departures = ca(counts), counts / chi2_contingency(counts).expected_freq - 1
    f, g = fit.rows.coordinates, fit.columns.coordinates
    products = f.iloc[:, :2] @ g.iloc[:, :2].T
    assert np.corrcoef(products.stack(), departures.stack())[0, 1] > 0.85
    assert np.allclose(f @ fit.loadings.T, departures)


def test_one_gradient_fills_three_axes():
    says(
        8,
        "the line has to bend",
        "can come back on the third axis, as an S-shaped curve",
    )
    gaps = np.subtract.outer(np.linspace(0, 10, 40), np.linspace(0, 10, 30))
    rows = ca(np.round(20 * np.exp(-(gaps**2) / 4))).rows
    f = rows.coordinates.to_numpy()[:, :3]
    for degree in (2, 3):
        curve = np.polyval(np.polyfit(f[:, 0], f[:, degree - 1], degree), f[:, 0])
        assert np.corrcoef(curve, f[:, degree - 1])[0, 1] > 0.95
    assert np.allclose(np.triu(np.cov(f.T, aweights=rows.weights), 1), 0)


def test_units_change_a_ca():
    says(8, "Do not use CA on columns with different units")
    grams, kilograms = penguin_sizes(), penguin_sizes() / [1, 1, 1, 1000]
    first = [ca(table).rows.coordinates["CA1"] for table in (grams, kilograms)]
    assert abs(np.corrcoef(first)[0, 1]) < 0.9


def test_the_most_extreme_countries_count_least():
    says(8, "the most extreme points are often the least important")
    fit = ca(load("medals"))
    furthest = fit.columns.coordinates["CA1"].abs().nlargest(5).index
    assert (fit.columns.contributions["CA1"][furthest] < 0.02).sum() >= 3


def test_no_other_pins_spread_the_rows_further(rng):
    says(8, "spread the hair colours out as far as possible")
    counts = load("hair_eye").to_numpy()
    w, m = counts.sum(axis=1) / counts.sum(), counts.sum(axis=0) / counts.sum()
    pins = rng.normal(size=(4, 5000))
    pins -= m @ pins
    pins /= np.sqrt(m @ pins**2)
    spreads = w @ (counts / counts.sum(axis=1, keepdims=True) @ pins) ** 2
    assert 0.99 < spreads.max() / ca(counts).eigenvalues.iloc[0] <= 1


def test_the_line_is_strict_for_a_second_axis(rng):
    says(8, "it is a hard test for a second axis")
    chances = 1 + 0.3 * np.outer(*[np.linspace(-1.5, 1.5, 4)] * 2)
    tables = rng.poisson(40 * chances, (200, 4, 4))
    line = np.quantile(
        [ca(table).eigenvalues.iloc[0] for table in shuffled_counts(tables[0], 200)],
        0.95,
    )
    above = np.mean([ca(table).eigenvalues.iloc[:2] > line for table in tables], axis=0)
    assert above[0] > 0.9 and above[1] < 0.03


@pytest.mark.parametrize("separate", [True, False])
def test_the_recipe_works_on_the_medals(tmp_path, separate):
    import prince

    says(8, "is above the line", 'prince.CA(engine="scipy").fit(table)')
    medals = load("medals").rename_axis("Event")
    found = run_recipe(
        8,
        tmp_path,
        file=saved(medals, tmp_path / "medals.xlsx"),
        row_names="Event",
        separate_cases=separate,
    )
    theirs, ours = prince.CA(engine="scipy").fit(medals), found["fit"]
    assert np.allclose(ours.eigenvalues.iloc[:2], theirs.eigenvalues_)
    assert np.allclose(
        abs(ours.rows.coordinates.iloc[:, :2]), abs(theirs.row_coordinates(medals))
    )
    assert ours.eigenvalues.iloc[0] > found["chance"]
