"""Try to break the general rules of chapter 9, and run its recipe on other data."""

from itertools import combinations, product

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from scipy.stats import chi2_contingency

from helpers import describe_groups, famd, kmeans, load, mca, pca, standardise
from helpers.ordination import chance
from tests.chapters.page import read, run_recipe, saved, says
from tests.chapters.trials import blocks_of_columns, within


def habits():
    return load("tea").iloc[:, :18]


def test_the_dimensions_of_a_question(rng):
    says(
        9,
        "The total itself tells you nothing about the people",
        "its number of categories less one, divided by Q",
        "there are so many axes to share it",
    )
    for k in (2, 3, 6):
        answer = rng.choice(list("abcdef")[:k], 200, p=rng.dirichlet([9] * k))
        agreeing = mca(pd.DataFrame({"a": answer, "b": answer, "c": answer}))
        assert np.isclose(agreeing.explained.iloc[0], 1 / (k - 1))
    columns = mca(habits()).columns
    inertia = columns.weights * (columns.coordinates**2).sum(axis=1)
    assert np.allclose(inertia, (1 - 18 * columns.weights) / 18)
    by_question = inertia.groupby(inertia.index.str.split(":").str[0]).sum()
    assert np.allclose(by_question[habits().columns], (habits().nunique() - 1) / 18)


def test_five_people_make_half_an_axis_only_with_rare_answers(rng):
    says(9, "add up the contributions of the top twentieth of the people")

    def of_top(table):
        parts = mca(table).rows.contributions
        return max(
            parts[axis].nlargest(len(table) // 20).sum() for axis in ["MCA1", "MCA2"]
        )

    for n in [100] * 20 + [1200] * 3:
        opinions = rng.normal(size=(n, 1)) + rng.normal(size=(n, 6))
        table = pd.DataFrame(np.digitize(opinions, [-0.8, 0.8]))
        assert of_top(table) < 0.5
        table.iloc[: n * 3 // 100, :3] = 9
        assert of_top(table) > 0.5


def test_shuffled_answers(rng):
    says(
        9,
        "about half by Benzécri's rule, and a quarter by Greenacre's",
    )
    fits = [mca(habits().apply(rng.permutation)) for _ in range(12)]
    benzecri = np.mean([fit.benzecri["explained"].iloc[:2].sum() for fit in fits])
    greenacre = np.mean([fit.greenacre["explained"].iloc[:2].sum() for fit in fits])
    assert np.allclose([benzecri, greenacre], [0.5, 0.25], atol=0.06)


def test_no_score_is_more_closely_tied_than_the_first_axis(rng):
    says(9, "a strong axis is one that is tied to many questions")
    answers = habits().iloc[:, -5:]
    first = mca(answers).rows.coordinates["MCA1"]

    def tie(score):
        total = within(score, np.zeros(300))
        return np.mean([1 - within(score, answers[q]) / total for q in answers])

    nearby = [
        first + rng.normal(0, 0.3, 6)[pd.factorize(answers[q])[0]] for q in answers
    ]
    assert max(map(tie, nearby)) < tie(first)


def test_close_categories_share_people():
    says(9, "that lie close together tend to be chosen by the same people")
    g = mca(habits()).columns.coordinates.iloc[:, :2]
    r = pd.get_dummies(habits(), prefix_sep=": ")[g.index].corr().to_numpy()
    question = g.index.str.split(":").str[0].to_numpy()
    close = (cdist(g, g) < 0.3) & (question[:, None] != question)
    assert np.mean(r[close] > 0) > 0.6


def test_missing_as_a_category_takes_an_axis():
    says(9, "since the same few people skip many questions")
    skipping = habits().astype(str)
    skipping.iloc[:4, :6] = "skipped"
    assert mca(skipping).rows.contributions["MCA1"].iloc[:4].sum() > 0.9


def test_ordered_answers_draw_an_arch(rng):
    says(9, "their answers often form a U on the map")
    scores = pd.DataFrame(blocks_of_columns(rng, 300, 8, 1, 0.6, 0))
    f = mca(scores.apply(pd.qcut, q=5).astype(str)).rows.coordinates
    assert abs(f["MCA2"].corr(f["MCA1"] ** 2)) > 0.8


def test_a_variable_brings_at_most_one_to_a_mixed_axis(rng):
    says(9, "any variable, of either kind, can bring at most 1 to an axis")
    category = rng.integers(0, 4, 100)
    indicators = pd.get_dummies(category, prefix="is", dtype=float)
    number = standardise(pd.DataFrame({"number": category + rng.normal(0, 0.01, 100)}))
    coded = (indicators / np.sqrt(indicators.mean())).join(number)
    assert 1.99 < pca(coded, scale=False).eigenvalues.iloc[0] <= 2


def test_the_adjustments(rng):
    says(9, "divides by the mean inertia of the 153 cross tables")
    says(9, "those blocks alone would give every axis an eigenvalue of 1/Q")
    answers, fit = habits(), mca(habits())
    crossed = [pd.crosstab(answers[a], answers[b]) for a, b in combinations(answers, 2)]
    chi2 = [chi2_contingency(table, correction=False).statistic for table in crossed]
    adjusted = ((fit.eigenvalues.iloc[0] - 1 / 18) / (1 - 1 / 18)) ** 2
    assert np.isclose(
        fit.greenacre["explained"].iloc[0], adjusted * 300 / np.mean(chi2)
    )
    says(9, f"their mean link is {np.mean(chi2) / 300:.4f}")
    unrelated = pd.DataFrame(product("ab", "abc", "abcd"))
    assert np.allclose(mca(unrelated).eigenvalues, 1 / 3)


def test_a_small_survey_has_a_higher_chance_line(rng):
    says(9, "its axes must be stronger to beat chance")
    small, large = (pd.DataFrame(rng.choice(list("abc"), (n, 8))) for n in (30, 600))
    assert mca(small).eigenvalues.iloc[0] > 1.4 * mca(large).eigenvalues.iloc[0]


def test_famd_is_the_pca_that_the_text_describes():
    says(9, "each indicator is divided by the root of its share")
    tea = load("tea")[["form", "shop", "age"]]
    indicators = pd.get_dummies(tea[["form", "shop"]], dtype=float)
    coded = (indicators / np.sqrt(indicators.mean())).join(standardise(tea[["age"]]))
    assert np.allclose(pca(coded, scale=False).eigenvalues, famd(tea).eigenvalues)


def test_clusters_of_noise_have_large_v_tests_only_on_their_own_columns(rng):
    says(9, "even shuffled answers would give values far above 2")
    noise = habits().apply(rng.permutation)
    types = kmeans(mca(noise).rows.coordinates.iloc[:, :2], 3).clusters
    assert describe_groups(types, noise)["v_test"].groupby("group").max().min() > 4
    others = pd.DataFrame(rng.normal(size=(300, 400)), noise.index)
    assert 0.03 < (describe_groups(types, others)["v_test"].abs() > 2).mean() < 0.07


def beats_the_line(rng, heavy, link):
    """Five yes/no questions, of which the `heavy` ones set the weights."""
    yes = rng.normal(size=(6000, 5)) + link * rng.normal(size=(6000, 1)) > 0.7
    w = 3.5 ** yes[:, heavy].sum(axis=1) * rng.lognormal(0, 0.3, 6000)
    asked = rng.choice(6000, 400, replace=False, p=1 / w / (1 / w).sum())
    # With two answers to each question, this PCA is the MCA, and quicker.
    table, w = yes[asked].astype(float), w[asked]
    line = chance.chance_line(pca, table, weights=w)
    return pca(table, weights=w).eigenvalues.iloc[0] > line.iloc[0]


def test_the_chance_line_with_weights(rng, monkeypatch):
    says(9, "and allows for any weights")
    monkeypatch.setattr(chance, "SHUFFLES", 39)
    assert sum(beats_the_line(rng, [0], 0) for _ in range(100)) <= 13
    assert sum(beats_the_line(rng, [0], 0.7) for _ in range(20)) >= 16
    says(9, "The chance line is then too strict, so a real axis can fail")
    assert sum(beats_the_line(rng, [0, 1], 0.5) for _ in range(20)) <= 12


def test_the_chance_line_is_the_shuffling_by_hand(rng):
    says(9, "does the shuffling that we did by hand")
    answers = habits().iloc[:, -5:]
    by_hand = [mca(answers.apply(rng.permutation)).eigenvalues for _ in range(200)]
    line = chance.chance_line(mca, answers)
    assert np.allclose(line, np.quantile(by_hand, 0.95, axis=0), rtol=0.03)


def test_the_recipe_works_on_coded_answers_with_gaps(tmp_path):
    import prince

    says(9, 'prince.MCA(engine="scipy").fit(answers)')
    survey = load("big_five").iloc[:400]
    questions = [*survey.columns[:4], "gender", "education"]
    file = saved(survey, tmp_path / "survey.csv")
    fit = run_recipe(9, tmp_path, file=file, questions=questions, weight_column=None)[
        "fit"
    ]
    complete = survey[questions].dropna().astype(str)
    theirs = prince.MCA(engine="scipy").fit(complete)
    assert len(fit.rows.coordinates) == len(complete) < 400
    assert np.allclose(fit.eigenvalues.iloc[:2], theirs.eigenvalues_)
    assert np.allclose(
        abs(fit.rows.coordinates.iloc[:, :2]), abs(theirs.row_coordinates(complete))
    )


def test_the_recipe_works_on_an_export_with_gaps_and_weights(tmp_path, rng):
    import prince

    survey = load("big_five").iloc[:400].assign(wt=rng.integers(0, 4, 400) / 2)
    questions = [*survey.columns[:4], "education"]
    file = saved(survey, tmp_path / "export.csv")
    found = run_recipe(9, tmp_path, file=file, questions=questions, weight_column="wt")
    (types,) = [cell for cell in read(9).cells if "KMeans(3" in cell.source]
    exec(types.source, found)
    kept = survey.dropna(subset=questions).assign(cluster=found["clusters"])
    people = kept.loc[kept.index.repeat(2 * kept["wt"])].reset_index(drop=True)
    theirs = prince.MCA(engine="scipy").fit(people[questions].astype(str))
    assert np.allclose(found["fit"].eigenvalues.iloc[:2], theirs.eigenvalues_)
    shares = pd.crosstab(people["cluster"], people["education"], normalize="index")
    marks = describe_groups(
        found["clusters"], found["answers"], weights=found["weights"]
    )
    ours = marks["in_group"].unstack().filter(like="education")
    assert np.allclose(ours, shares)
