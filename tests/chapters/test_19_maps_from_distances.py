"""Try to break the general rules of chapter 19, and run its recipe on other data."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform
from scipy.stats import spearmanr
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LinearRegression

import helpers
from helpers import distances, fit_variables, load, nmds, pcoa, rarefy
from tests.chapters.page import function_of, run_recipe, saved, says


def patchy(rng, n, p=12):
    counts = rng.negative_binomial(1, 0.15, (n, p)) * (rng.random((n, p)) < 0.5)
    return counts[counts.any(axis=1)]


def test_the_recipe_works_on_lichens_whose_files_differ_in_order(tmp_path):
    cover, soil = load("lichen_cover"), load("lichen_soil")
    soil["ground"] = np.where(soil["bare soil"] > 20, "open", "covered")
    found = run_recipe(
        19,
        tmp_path,
        species_file=saved(cover.rename_axis("Plot"), tmp_path / "cover.csv"),
        sites_file=saved(soil[::-1].rename_axis("Plot"), tmp_path / "soil.xlsx"),
        site_names="Plot",
        group="ground",
        measured=["Al", "N"],
        metric="bray-curtis",
        unequal_samples=False,
        take_roots=True,
    )
    places = found["result"].rows.coordinates
    on_map, given = pdist(places), pdist(cover**0.5, "braycurtis")
    misses = on_map - IsotonicRegression().fit_transform(given, on_map)
    stress = np.linalg.norm(misses) / np.linalg.norm(on_map)
    assert found["result"].stress == pytest.approx(stress) and stress < 0.2
    r2 = LinearRegression().fit(places, soil["Al"]).score(places, soil["Al"])
    assert found["fitted"].loc["Al", "r2"] == pytest.approx(r2)
    assert found["share_on_two_axes"](found["species"]) > max(found["by_chance"])


def test_the_recipe_checks_a_table_whose_shuffles_have_empty_rows(rng, tmp_path):
    counts = pd.DataFrame(rng.poisson(0.3, (40, 10))).add_prefix("species ")
    counts = counts[counts.any(axis=1)].rename_axis("Plot")
    sites = pd.DataFrame({"code": counts.index % 2 + 1}, counts.index)
    sites["pH (water)"] = rng.normal(size=len(sites))
    found = run_recipe(
        19,
        tmp_path,
        species_file=saved(counts, tmp_path / "counts.csv"),
        sites_file=saved(sites, tmp_path / "sites.csv"),
        site_names="Plot",
        group="code",
        measured=["pH (water)"],
        metric="bray-curtis",
        unequal_samples=False,
        take_roots=False,
    )
    assert np.isfinite(found["by_chance"]).sum() == 19


@pytest.mark.parametrize("kind", ["counts", "rarefied", "percentages"])
def test_the_recipe_gives_no_verdict_if_the_totals_are_fixed(kind, tmp_path, capsys):
    table = load("mite_counts").head(25)
    if kind == "percentages":
        table = (100 * table.div(table.sum(axis=1), axis=0)).round(1)
    run_recipe(
        19,
        tmp_path,
        species_file=saved(table, tmp_path / "mites.csv"),
        sites_file=saved(load("mite_sites").head(25), tmp_path / "cores.csv"),
        site_names="core",
        group="ground",
        measured=["water"],
        metric="bray-curtis",
        unequal_samples=kind == "rarefied",
        take_roots=True,
    )
    assert ("best noise" in capsys.readouterr().out) == (kind == "counts")


@pytest.mark.parametrize("distance", ["jaccard", "gower", "euclidean"])
def test_the_recipe_needs_only_the_name_of_another_distance(tmp_path, distance):
    soil, cover = load("lichen_soil"), load("lichen_cover")
    sites = soil.assign(code=1 + (soil["bare soil"] > 20))
    z = (soil - soil.mean()) / soil.std(ddof=0)
    kinds = pd.Series(np.where(soil["pH"] > 3, "mild", "sour"), soil.index, name="kind")
    scaled = np.c_[soil / np.ptp(soil, axis=0), kinds == "sour"]
    table, expected = {
        "jaccard": (cover, pdist(cover > 0, "jaccard")),
        "gower": (soil.join(kinds), pdist(scaled, "cityblock") / scaled.shape[1]),
        "euclidean": (soil, pdist(z)),
    }[distance]
    found = run_recipe(
        19,
        tmp_path,
        species_file=saved(table.rename_axis("Plot"), tmp_path / "table.csv"),
        sites_file=saved(sites.rename_axis("Plot"), tmp_path / "sites.csv"),
        site_names="Plot",
        group="code",
        measured=["Al"],
        metric=distance,
        unequal_samples=False,
        take_roots=False,
    )
    assert np.allclose(squareform(found["apart"]), expected)
    assert found["share_on_two_axes"](found["species"]) > max(found["by_chance"])
    assert found["fitted"]["NMDS1"].isna().tolist() == [False, True]  # codes: no arrow


@pytest.mark.parametrize(
    ("level", "gradient", "effort", "trials", "low", "high"),
    [
        (1, 0, 0, 30, 0, 0.14),
        (-2, 0, 0, 30, 0, 0.14),
        (1, 1, 0, 8, 0.8, 1),
        (1, 0, 1, 8, 0.8, 1),
    ],
    ids=["noise", "sparse noise", "gradient", "unequal samples"],
)
def test_the_check_against_noise(rng, level, gradient, effort, trials, low, high):
    says(19, "luck would do that only once in 20", "that counts as a pattern too")
    share, beaten = function_of(19, "share_on_two_axes", "metric"), []
    for _ in range(trials):
        slopes = effort + gradient * rng.normal(size=15)
        means = np.exp(rng.normal(level, 1, 15) + rng.normal(size=(20, 1)) * slopes)
        roots = rng.negative_binomial(2, 2 / (2 + means)) ** 0.5
        roots = roots[roots.any(axis=1)]
        real = share(roots)
        beaten.append(all(share(rng.permuted(roots, axis=0)) < real for _ in range(19)))
    assert low <= np.mean(beaten) <= high


@pytest.mark.parametrize("name", ["mite_counts", "lichen_cover"])
def test_roots_do_not_hide_a_total_or_the_plots_numbers(name):
    table = load(name).reset_index(drop=True)
    for spoilt, word in [
        (table.assign(all=table.sum(axis=1)), "total"),
        (pd.concat([table, table.sum().to_frame("all").T]), "total"),
        (table.assign(plot=table.index + 1), "plot"),
    ]:
        with pytest.raises(ValueError, match=word):
            distances(np.sqrt(spoilt), "bray-curtis")


def test_a_gradient_bends_before_any_distance_is_one():
    says(19, "The bend starts before any distance reaches 1")
    position = np.linspace(-1, 1, 30)
    apart = distances(np.exp(-((position[:, None] - position) ** 2)), "bray-curtis")
    second = pcoa(apart).rows.coordinates["PCo2"]
    assert apart.to_numpy().max() < 1
    assert abs(np.corrcoef(second, position**2)[0, 1]) > 0.95


def test_the_recipes_p_value_holds_its_level_and_finds_a_gradient(rng):
    result = nmds(distances(load("lichen_cover") ** 0.5, "bray-curtis"), starts=2)
    axis = result.rows.coordinates[["NMDS1"]]
    noise = pd.DataFrame(rng.normal(size=(24, 200)), axis.index)
    real = noise.iloc[:, :40] + (axis / axis.std()).to_numpy()
    false, true = (
        (fit_variables(result, table, permutations=99)["p_value"] <= 0.05).mean()
        for table in (noise, real)
    )
    assert false < 0.09 and true > 0.85


def test_bray_curtis_credits_shared_species_and_not_double_zeros(rng):
    says(19, "and so brings them closer", "A double zero adds nothing anywhere")
    counts = patchy(rng, 15)
    before, zeros, shared = (
        pdist(np.column_stack([counts, *[np.full(len(counts), v) for v in more]]), m)
        for more, m in [([], "braycurtis"), ([0], "braycurtis"), ([8], "braycurtis")]
    )
    assert np.allclose(zeros, before) and (shared < before).all()


@pytest.mark.parametrize("metric", ["bray-curtis", "jaccard"])
def test_roots_have_no_negative_eigenvalues(rng, metric):
    says(19, "The roots of Bray–Curtis and Jaccard distances always fit a map")
    tables = [distances(patchy(rng, 40), metric) for _ in range(15)]
    assert min(pcoa(table).negative_share for table in tables) > 0.01
    assert max(pcoa(table**0.5).negative_share for table in tables) < 1e-9


def test_the_products_are_those_of_the_centred_rows(rng):
    says(19, "Given Euclidean distances, PCoA draws exactly the map of a PCA")
    table = rng.normal(size=(12, 4)) * [1, 2, 3, 4]
    centred = table - table.mean(axis=0)
    products = function_of(19, "products_from")(pd.DataFrame(squareform(pdist(table))))
    assert np.allclose(products, centred @ centred.T)
    maps = pcoa(distances(table)), helpers.pca(table, scale=False)
    assert np.allclose(*(result.rows.coordinates.abs() for result in maps))


def test_nmds_uses_only_the_order_and_keeps_it_better_than_pcoa(rng):
    says(19, "NMDS usually keeps the order of the distances better on two axes")
    for _ in range(4):
        apart = distances(patchy(rng, 25) ** 0.5, "bray-curtis")
        ranked, pairs = nmds(apart, starts=5), squareform(apart)
        kept = [
            spearmanr(pdist(result.rows.coordinates.iloc[:, :2]), pairs).statistic
            for result in (ranked, pcoa(apart))
        ]
        assert kept[0] > kept[1]
        assert nmds(apart**3, starts=5).stress == pytest.approx(ranked.stress, abs=0.01)


def test_a_few_rows_of_noise_have_a_low_stress(rng):
    says(19, "With few rows, a low stress is no evidence of a pattern")

    def typical(n):
        tables = rng.poisson(3, (9, n, 35))
        maps = [nmds(distances(table, "bray-curtis"), starts=3) for table in tables]
        return np.median([result.stress for result in maps])

    assert typical(7) < 0.11 and typical(30) > 0.25


def test_a_peak_in_the_middle_has_a_short_arrow(rng):
    says(19, "such as a peak in the middle")
    places = rng.uniform(-1, 1, (200, 2))
    peak = pd.DataFrame({"peak": -(places**2).sum(axis=1)})
    fitted = fit_variables(pcoa(distances(places)), peak, permutations=1)
    assert fitted["r2"].item() < 0.05


def test_clusters_of_noise_fit_their_own_map(rng):
    says(19, "Draw it, but ignore its p-value")
    for table in rng.poisson(3, (5, 30, 10)):
        apart = distances(table, "bray-curtis")
        clusters = helpers.hierarchical(apart**0.5).cut(3).astype("category")
        assert fit_variables(pcoa(apart), clusters)["p_value"].item() < 0.01


def test_wards_heights_on_roots_are_sums_of_squares_of_real_points(rng):
    says(19, "With Bray–Curtis there are no points at those distances")
    apart = distances(patchy(rng, 30), "bray-curtis")
    for table, is_real in [(apart**0.5, True), (apart, False)]:
        of_points = distances(pcoa(table).rows.coordinates)
        heights = (helpers.hierarchical(d).heights for d in (table, of_points))
        assert np.allclose(*heights) == is_real


def test_rarefied_reads_fool_the_check_against_noise(rng):
    says(19, "passes a third or more of such tables with no pattern")
    share = function_of(19, "share_on_two_axes", "metric")

    def passes():
        amounts = np.exp(rng.normal(0, 1.5, 30) + rng.normal(0, 0.5, (20, 30)))
        totals = rng.integers(300, 5000, 20)
        reads = rng.multinomial(totals, amounts / amounts.sum(axis=1, keepdims=True))
        roots = rarefy(reads).to_numpy() ** 0.5
        return all(share(rng.permuted(roots, axis=0)) < share(roots) for _ in range(19))

    assert sum(passes() for _ in range(40)) >= 12
