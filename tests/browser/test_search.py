"""Searching the book."""

import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.browser.checks import PHONE, finish_loading, serious_violations
from tests.harness.pages import PAGES

FOUND = "#search-results h2 a"


@pytest.fixture
def search(visit):
    return lambda words, **more: visit("search", f"?{urlencode({'q': words})}", **more)


def pages_found(page):
    paths = page.locator(FOUND).evaluate_all("all => all.map(link => link.pathname)")
    return [path.split("/")[-1].removesuffix(".html") for path in paths]


@pytest.mark.parametrize(
    ("words", "first"),
    [
        ("factor analysis", "06-factor-analysis"),
        ("correspondence analysis", "08-correspondence-analysis"),
        ("kmeans", "02-k-means"),
        ("coinertia", "12-co-inertia"),
    ],
)
def test_the_chapter_on_a_method_comes_first(search, words, first):
    assert pages_found(search(words))[0] == first


def test_t_sne_finds_only_pages_that_name_it(search):
    found = set(pages_found(search("t-SNE"))) - {"appendix-bibliography"}
    naming = {p.stem for p in PAGES if re.search("t-?SNE", p.read_text("utf-8"), re.I)}
    assert {"17-outliers", "appendix-glossary"} <= found <= naming


@pytest.mark.parametrize("words", ["cos2", "cos²"])
def test_cos2_finds_the_glossarys_entry(search, words):
    entry = search(words).locator("#search-results a[href*=glossary][href$=cos2]")
    expect(entry.locator("mark")).to_have_text("cos²")


def test_nothing_that_can_be_quoted_is_latex(search):
    text = search("").evaluate(
        "Object.values(PASSAGES).flat().map(p => `${p.heading} ${p.text}`).join()"
    )
    assert len(text) > 100_000
    assert (
        re.findall(r".{0,30}(?:\\[(\[]|\\(?:math|frac|sum|lambda)).{0,30}", text) == []
    )


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_by_keyboard_from_a_page_to_the_highlighted_words(visit, scheme):
    page = visit("index", viewport=PHONE, color_scheme=scheme)
    page.keyboard.press("Control+k")
    page.keyboard.type("factor analysis\n")
    expect(page.locator(FOUND).first).to_be_visible()
    finish_loading(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert serious_violations(page) == []
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("article h1 mark")).to_have_text(["Factor", "analysis"])
    finish_loading(page)
    expect(page.locator(".math:not(:has(mjx-container))")).to_have_count(0)
    assert serious_violations(page) == []
    page.keyboard.press("Escape")
    expect(page.locator("mark")).to_have_count(0)


def test_only_whole_words_are_highlighted_until_they_are_cleared(visit):
    page = visit("chapters/08-correspondence-analysis", "?highlight=CA")
    assert {word.lower() for word in page.locator("mark").all_text_contents()} == {"ca"}
    page.get_by_role("button", name="Clear the highlights").click()
    expect(page.locator("mark")).to_have_count(0)


@pytest.mark.parametrize("words", ["<img src=x> qqqq", "(qqqq[", "constructor qqqq"])
def test_odd_words_stay_text_and_find_nothing(search, words):
    page = search(words)
    expect(page.locator("main input[name=q]")).to_have_value(words)
    expect(page.locator("#search-results")).to_contain_text("Nothing was found")
