"""Try to break the general rules of chapter 13, and run its recipe on other data."""

import numpy as np
import pandas as pd
import pytest

import helpers
from helpers import rlq
from tests.chapters.page import run_recipe, saved, says
from tests.chapters.trials import birds, passes


def community(rng, sites, species):
    """A gradient, the abundances, and the species' optima on it."""
    gradient, optima = rng.normal(size=(sites, 1)), rng.normal(size=(species, 1))
    counts = rng.poisson(20 * np.exp(-((gradient - optima.T) ** 2) / 2))
    return gradient, counts + 0.01, optima


def long_table(counts, sites, traits):
    """The sites and the traits, with a row for each individual."""
    cells = counts.stack()
    individuals = cells.index.repeat(cells)
    return (
        table.loc[individuals.get_level_values(level)].reset_index(drop=True)
        for level, table in enumerate([sites, traits])
    )


def test_the_recipe_works_on_plants_with_spare_traits_in_another_order(tmp_path):
    plants = helpers.load("alpine_plants").iloc[:, :70]
    sites, traits = helpers.load("alpine_sites"), helpers.load("alpine_traits")
    variables, chosen = ["slope", "snowmelt"], ["height", "specific leaf area"]
    found = run_recipe(
        13,
        tmp_path,
        abundance_file=saved(plants, tmp_path / "plants.csv"),
        sites_file=saved(sites[::-1], tmp_path / "sites.xlsx"),
        traits_file=saved(traits[::-1], tmp_path / "traits.csv"),
        site_names="site",
        species_names="species",
        unwanted_variables=list(sites.columns.drop(variables)),
        unwanted_traits=list(traits.columns.drop(chosen)),
        take_logs=False,
    )
    r, q = long_table(plants, sites[variables], traits[chosen])
    corner = r.join(q).corr().loc[variables, chosen]
    assert np.allclose(found["model"].eigenvalues, np.linalg.svd(corner).S ** 2)


def test_strengths_are_what_the_text_says():
    says(13, "its square root can be read like a correlation")
    says(13, "For two numeric columns it is just r^2", "a long table gives the same")
    plants = helpers.load("alpine_plants")
    sites = helpers.load("alpine_sites")[["landform", "snowmelt"]]
    traits = helpers.load("alpine_traits")[["specific leaf area"]]
    r, q = long_table(plants, sites, traits)
    area = q["specific leaf area"]
    between = area.groupby(r["landform"]).transform("mean").var() / area.var()
    pairs = helpers.fourth_corner(sites, plants, traits, permutations=1)
    expected = [between, area.corr(r["snowmelt"]) ** 2]
    assert pairs["strength"].tolist() == pytest.approx(expected)


def test_close_relatives_fool_the_test(rng):
    says(13, "They are not separate pieces of evidence")
    fooled = 0
    for _ in range(20):
        gradient, counts, _ = community(rng, 30, 8)
        junk = np.repeat(rng.normal(size=(8, 1)), 5, axis=0)
        fooled += passes(rlq(gradient, np.repeat(counts, 5, axis=1), junk))
    assert fooled >= 5


def test_each_link_needs_its_own_shuffle(rng):
    says(13, "each needs its own test", "the larger p-value is the answer")
    no_trait, no_habitat = [], []
    for _ in range(60):
        gradient, counts, optima = community(rng, 30, 30)
        junk = rng.normal(size=(30, 1))
        no_trait.append(rlq(gradient, counts, junk).test(99))
        no_habitat.append(rlq(junk, counts, optima).test(99))
    assert sum(test.by_sites.p_value <= 0.05 for test in no_trait) > 20
    assert sum(test.by_species.p_value <= 0.05 for test in no_habitat) > 20
    assert sum(test.p_value <= 0.05 for test in no_trait + no_habitat) <= 12


def test_more_species_help_and_more_sites_do_not(rng):
    says(13, "More sites would hardly help", "the study needs more species")
    says(13, "The test will usually miss a moderate link")

    def power(sites, species):
        found = []
        for _ in range(40):
            gradient, counts, optima = community(rng, sites, species)
            trait = 0.4 * optima + 0.9 * rng.normal(size=(species, 1))
            found.append(passes(rlq(gradient, counts, trait)))
        return np.mean(found)

    assert max(power(200, 12), power(400, 12)) < 0.4 < 0.55 < power(200, 48)


def test_a_trait_that_travels_with_the_cause_passes(rng):
    says(13, "A trait may only be travelling with the one that matters")
    gradient, counts, optima = community(rng, 40, 40)
    traits = np.hstack([optima, optima + rng.normal(size=(40, 1))])
    assert helpers.fourth_corner(gradient, counts, traits)["p_adjusted"].max() < 0.05


def test_points_that_lie_the_same_way_usually_go_together():
    says(13, "that lie the same way usually go together")
    habitat, abundance, traits = birds()
    fit = rlq(habitat, abundance, traits)
    shares = abundance / abundance.sum(axis=None)
    excess = shares - np.outer(shares.sum(axis=1), shares.sum())
    r, q = (pd.get_dummies(t, prefix_sep=": ", dtype=float) for t in (habitat, traits))
    a, b = (side.coordinates.iloc[:, :2] for side in (fit.environment, fit.traits))
    lengths = np.outer(np.linalg.norm(a, axis=1), np.linalg.norm(b, axis=1))
    same_way = (a @ b.T / lengths).to_numpy() > 0.8
    together = (r.T @ excess @ q).loc[a.index, b.index].to_numpy() > 0
    assert 0.9 < together[same_way].mean() < 1


def test_more_categories_give_more_strength_by_chance(rng):
    says(13, "partly because it has eight categories")
    habitat, abundance, traits = birds()
    strengths = 0
    for _ in range(10):
        shuffled = habitat.iloc[rng.permutation(51)].set_axis(habitat.index)
        pairs = helpers.fourth_corner(shuffled, abundance, traits, permutations=1)
        strengths += pairs.groupby("variable")["strength"].sum()
    assert strengths["cover"] > 3 * strengths.drop("cover").max()


def recipe_on_birds(folder, counts, traits):
    return run_recipe(
        13,
        folder,
        abundance_file=saved(counts, folder / "counts.csv"),
        sites_file=helpers.data_file("bird_sites"),
        traits_file=saved(traits.rename_axis("species"), folder / "traits.csv"),
        site_names="site",
        species_names="species",
        unwanted_variables=list(helpers.load("bird_sites").columns[2:]),
        unwanted_traits=[],
        take_logs=True,
    )


def test_the_recipe_takes_species_with_numeric_codes(tmp_path):
    habitat, abundance, traits = birds()
    codes = range(101, 141)
    counts = helpers.load("bird_counts").set_axis(codes, axis=1)
    model = recipe_on_birds(tmp_path, counts, traits.set_axis(codes))["model"]
    by_name = rlq(habitat.iloc[:, :2], abundance, traits)
    assert np.allclose(model.eigenvalues, by_name.eigenvalues)


def test_the_recipe_names_a_text_column_among_the_abundances(tmp_path):
    counts = helpers.load("bird_counts").assign(weather="dry")
    with pytest.raises(ValueError, match=r"hold text.*'weather'"):
        recipe_on_birds(tmp_path, counts, helpers.load("bird_traits"))


def test_logs_change_nothing_for_presences():
    says(13, "For presences they change nothing")
    habitat, abundance, traits = birds()
    present = np.sign(abundance)
    plain, logged = (rlq(habitat, t, traits) for t in (present, np.log1p(present)))
    assert np.allclose(plain.eigenvalues, logged.eigenvalues)
