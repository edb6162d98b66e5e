"""Try to break the general rules of chapter 1, and run its recipe on other data."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from helpers import correlation_limit, load, standardise
from tests.chapters.page import run_recipe, saved, says
from tests.chapters.trials import blocks_of_columns


def recipe(table, folder, columns, method="pearson"):
    file = saved(table, folder / "table.csv")
    return run_recipe(
        1, folder, file=file, row_names=None, columns=columns, method=method
    )


@pytest.mark.parametrize("method", ["pearson", "spearman"])
def test_the_recipe_works_on_penguins_with_gaps_and_text(tmp_path, method):
    columns = ["flipper length", "bill depth", "body mass"]
    found = recipe(load("penguins"), tmp_path, columns, method)
    values = load("penguins")[columns].dropna().to_numpy()
    values = stats.rankdata(values, axis=0) if method == "spearman" else values
    drawn = found["grid"].data2d
    assert np.allclose(drawn.loc[columns, columns], np.corrcoef(values.T))
    assert drawn.columns[1] != "bill depth"
    # By theory, each of the three pairs is normal with a variance of 1 / (n - 1).
    limit = stats.norm.isf(0.025 / 3) / 341**0.5
    assert found["limit"] == pytest.approx(limit, abs=0.015)


def test_the_recipe_names_a_column_of_text(tmp_path):
    with pytest.raises(ValueError, match="island"):
        recipe(load("penguins"), tmp_path, ["body mass", "island"])


def largest(table):
    return np.abs(np.triu(np.corrcoef(table.T), 1)).max()


def lead(table, block):
    r, size = np.corrcoef(table.T)[block], len(block)
    inside = (r[:, block].sum() - size) / (size * (size - 1))
    return inside - np.delete(r, block, axis=1).mean()


def test_the_chance_limit_holds_unless_rows_repeat(rng):
    says(1, "Only one shuffled table in twenty", "or the chance limit may be too low")
    tables = rng.lognormal(size=(100, 30, 5))
    assert sum(largest(t) > correlation_limit(t) for t in tables) <= 11
    repeated = rng.normal(size=(20, 10, 5)).repeat(5, axis=1)
    assert sum(largest(t) > correlation_limit(t) for t in repeated) >= 15


def test_trends_beat_the_limit_and_their_changes_do_not(rng):
    says(1, "Any two things that grow with time will correlate")
    walks = rng.normal(size=(30, 30, 5)).cumsum(axis=1)
    assert sum(largest(t) > correlation_limit(t) for t in walks) >= 28
    assert sum(largest(t) > correlation_limit(t) for t in np.diff(walks, axis=1)) <= 5


@pytest.mark.parametrize(("rows", "r"), [(20, 0), (100, 0), (20, 0.5), (100, 0.3)])
def test_the_best_of_all_blocks_seldom_leads_by_the_limit(rng, rows, r):
    says(1, "the block is more than luck, even if you picked it out by eye")
    blocks = [list(b) for size in (2, 3, 4, 5) for b in combinations(range(6), size)]
    tables = [blocks_of_columns(rng, rows, 6, 1, r, r) for _ in range(60)]
    best = [max(lead(t, block) for block in blocks) for t in tables]
    assert (np.array(best) > [correlation_limit(t) for t in tables]).sum() <= 6


def test_a_clear_block_leads_by_the_limit_and_a_pale_one_may_not(rng):
    says(1, "This check is cautious, and it can miss a pale block")

    def passes(inside):
        table = blocks_of_columns(rng, 100, 6, 2, inside, 0.2)
        darkest = np.argsort(-np.corrcoef(table.T)[0])[:3]
        return lead(table, list(darkest)) > correlation_limit(table)

    assert sum(passes(0.7) for _ in range(20)) >= 18
    assert sum(passes(0.35) for _ in range(20)) <= 10


def test_few_rows_and_many_pairs_make_dark_cells(rng):
    says(1, "most shuffled tables have one", "Fewer rows and more pairs both raise it")
    assert np.mean([largest(t) >= 0.6 for t in rng.normal(size=(100, 20, 30))]) > 0.7
    ours, short, wide = (
        correlation_limit(rng.normal(size=s)) for s in [(301, 9), (20, 9), (301, 30)]
    )
    assert ours < min(short, wide)


def test_what_ranks_cure(rng):
    says(1, "is curved but only rises or only falls", "far out on both tests")
    x = rng.normal(size=300)
    assert stats.spearmanr(x, np.exp(3 * x)).statistic == pytest.approx(1)
    both = np.r_[rng.normal(size=(300, 2)), [[575, 575]]].T
    assert abs(stats.spearmanr(*both).statistic) < 0.2 < 0.99 < np.corrcoef(both)[0, 1]


def test_what_scaling_changes(rng):
    says(1, "leaves its shape alone", "does not make the variances equal")
    table = pd.DataFrame({"a": rng.lognormal(size=200), "b": rng.uniform(size=200)})
    assert np.allclose(standardise(table).skew(), table.skew())
    squeezed = (table - table.min()) / (table.max() - table.min())
    assert squeezed["b"].var() > 2 * squeezed["a"].var()


def test_n_or_n_minus_one(rng):
    says(1, "Either is fine if you keep to it")
    table = pd.DataFrame(rng.normal(size=(6, 3)))
    for ddof in (0, 1):
        z = (table - table.mean()) / table.std(ddof=ddof)
        assert np.allclose(z.T @ z / (6 - ddof), table.corr())


def test_what_gaps_do(rng):
    says(
        1,
        "it shrinks the variances and usually weakens the correlations",
        "corr silently uses whichever rows have both values",
        "Dropping incomplete rows costs more than the count of gaps suggests",
    )
    weaker = []
    for _ in range(30):
        table = pd.DataFrame(blocks_of_columns(rng, 100, 3, 1, 0.5, 0))
        gappy = table.mask(rng.random(table.shape) < 0.15)
        filled = gappy.fillna(gappy.mean())
        assert (filled.var() < gappy.var()).all()
        assert np.isclose(gappy.corr()[0][1], gappy[[0, 1]].dropna().corr()[0][1])
        assert gappy.isna().any(axis=1).mean() > gappy.isna().to_numpy().mean()
        weaker.append(filled.corr()[0][1] < table.corr()[0][1])
    assert np.mean(weaker) > 0.8


def test_why_a_few_codes_wipe_out_a_correlation():
    says(1, "these few values make up most of the variance", "nobody has a 99 in both")
    anger = load("big_five")[["N1", "N2"]]
    assert (anger.var() < anger.fillna(99).var() / 10).all()
    assert not anger.isna().all(axis=1).any()


def test_longer_bills_are_deeper_within_species():
    says(1, "Within each species, longer bills are deeper")
    for _, birds in load("penguins").groupby("species"):
        assert birds["bill length"].corr(birds["bill depth"]) > 0.3


def test_a_tie_with_the_limit_is_not_beyond_it(rng):
    rare = np.tile(np.arange(40)[:, None] < 4, 6).astype(float)
    tables = [rng.permuted(rare, axis=0) for _ in range(100)]
    assert sum(largest(t) > correlation_limit(t) for t in tables) <= 10
