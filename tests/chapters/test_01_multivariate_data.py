"""Try to break the general rules of chapter 1, and run its recipe on other data."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.cluster.hierarchy import fcluster, linkage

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


def test_real_blocks_come_back_every_time_and_chance_ones_seldom(rng):
    says(1, "Name blocks only if they come back every time")

    def come_back(between):
        table = pd.DataFrame(blocks_of_columns(rng, 100, 6, 2, 0.6, between))
        parts = [table, *(table.sample(frac=0.5, random_state=s) for s in range(5))]
        cuts = [fcluster(linkage(p.corr(), "average"), 2, "maxclust") for p in parts]
        return len({tuple(cut == cut[0]) for cut in cuts}) == 1

    assert sum(come_back(0.2) for _ in range(20)) >= 17
    assert sum(come_back(0.6) for _ in range(40)) <= 3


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


def test_the_exams_split_the_same_way_in_three_halves_of_five():
    says(1, "in only three of the five halves")
    marks, count = load("marks"), 0
    for seed in range(5):
        r = marks.sample(frac=0.5, random_state=seed).corr()
        blocks = pd.Series(fcluster(linkage(r, "average"), 2, "maxclust"), r.index)
        count += set(r.index[blocks == blocks["vectors"]]) == {"mechanics", "vectors"}
    assert count == 3
