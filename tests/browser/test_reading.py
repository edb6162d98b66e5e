"""Reading the book: by keyboard, on a phone, and in print."""

import re

import nbformat
import pytest
from playwright.sync_api import expect

from booktools import cells, reference
from booktools.building import build_pdf
from booktools.sources import lessons
from tests.browser.checks import NAMES, PCA, PHONE, finish_loading, serious_violations
from tests.harness.pages import ROOT
from tests.small_book import cell
from tests.test_build import Book

HREFS = "links => links.map(link => link.getAttribute('href'))"


@pytest.mark.parametrize("name", NAMES)
def test_a_page_has_its_maths_fits_a_phone_and_is_accessible(visit, name):
    page = visit(name, viewport=PHONE)
    expect(page.locator(".math:not(:has(mjx-container))")).to_have_count(0)
    assert page.locator("mjx-merror").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert serious_violations(page) == []


@pytest.mark.parametrize("name", NAMES)
def test_a_page_shows_the_cells_that_are_tested(browser, site, name):
    page = browser.new_page(java_script_enabled=False)
    page.goto(f"{site}/{name}.html", wait_until="domcontentloaded")
    shown = page.locator(".cell_input pre").all_text_contents()
    page.close()
    tested = filter(cells.is_run, cells.read(ROOT / f"{name}.md").cells)
    assert [code.strip() for code in shown] == [c.source.strip() for c in tested]


def test_the_reference_has_every_name_and_no_raw_docstring(visit):
    page = visit("chapters/appendix-helpers")
    names = page.locator("dt.sig").evaluate_all("all => all.map(entry => entry.id)")
    assert set(reference.exported()) <= set(names)
    prose = " ".join(page.locator("dl.py p").all_text_contents())
    assert not [mark for mark in (" : ", "---", ">>>", "`") if mark in prose]
    assert page.locator("dl.py .classifier").count() == 0
    assert serious_violations(page) == []


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_wide_page_is_legible_in_both_themes(visit, scheme):
    page = visit(PCA, color_scheme=scheme)
    expect(page.locator("html")).to_have_attribute("data-theme", scheme)
    page.locator(".solution .admonition-title").first.click()
    assert serious_violations(page) == []
    corners = page.locator("figure img[src*=_images]").evaluate_all(
        """images => images.map(image => {
            const canvas = new OffscreenCanvas(1, 1).getContext("2d");
            canvas.drawImage(image, 0, 0);
            return [...canvas.getImageData(0, 0, 1, 1).data];
        })"""
    )
    assert corners and all(corner == [255] * 4 for corner in corners)  # opaque white


def test_a_solution_unfolds(visit):
    solution = visit(PCA).locator(".solution").first
    expect(solution.locator(".cell").first).to_be_hidden()
    solution.locator(".admonition-title").click()
    expect(solution.locator(".cell").first).to_be_visible()


def test_the_sidebar_opens_on_a_phone_and_leads_to_a_chapter(visit):
    page = visit("index", viewport=PHONE)
    page.locator(".primary-toggle:visible").click()
    page.locator(f".bd-sidebar-primary a[href='{PCA}.html']:visible").click()
    expect(page.locator("article h1")).to_contain_text("PCA")
    finish_loading(page)


def test_a_page_offers_its_student_notebook(visit):
    page = visit(PCA)
    with page.expect_download() as download:
        page.get_by_text("Download the notebook").click()
    text = str(nbformat.read(download.value.path(), as_version=4))
    assert "Exercise 4.1" in text
    assert "Solution" not in text


@pytest.mark.parametrize(
    ("name", "offered"), [(PCA, ["Notebook", ".pdf"]), ("index", [".pdf"])]
)
def test_the_download_menu_offers_no_source(visit, name, offered):
    page = visit(name, viewport=PHONE)
    page.get_by_label("Download this page").press("Enter")
    items = page.locator(".dropdown-download-buttons .dropdown-item:visible")
    expect(items).to_have_text(offered)
    assert page.locator("a[href*=_sources]").count() == 0


def test_the_download_menu_gives_the_student_notebook(visit):
    page = visit(PCA)
    page.get_by_label("Download this page").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Notebook", exact=True).press("Enter")
    student = ROOT / "_build/html/notebooks/04-pca-by-hand.ipynb"
    assert download.value.path().read_bytes() == student.read_bytes()


def test_a_followed_citation_is_highlighted(visit):
    page = visit(PCA)
    page.locator("article a[href*='bibliography.html#']:visible").first.press("Enter")
    clear = "rgba(0, 0, 0, 0)"
    expect(page.locator(".citation:target p")).not_to_have_css(
        "background-color", clear
    )
    expect(page.locator(".citation:not(:target) p").first).to_have_css(
        "background-color", clear
    )
    finish_loading(page)
    assert serious_violations(page) == []


def test_the_first_page_has_a_start_a_picture_and_paths_to_every_chapter(visit):
    page = visit("index", viewport=PHONE)
    start = page.get_by_role("link", name="Start with chapter 1")
    expect(start).to_be_in_viewport()
    picture, table = page.locator("figure img").first, page.locator("table").first
    assert picture.bounding_box()["y"] < table.bounding_box()["y"]
    paths = page.locator("#choose-a-path a.reference").evaluate_all(HREFS)
    assert set(paths) == {f"chapters/{path.stem}.html" for path in lessons(ROOT)}
    start.press("Enter")
    expect(page.locator("article h1")).to_contain_text("1. ")
    finish_loading(page)


def test_each_box_of_which_method_links_to_the_chapter_that_it_names(visit):
    page = visit("chapters/appendix-which-method", viewport=PHONE)
    boxes = page.locator(".tree a")
    assert boxes.count() == page.locator(".tree li li").count() > 0
    links = zip(boxes.all_inner_texts(), boxes.evaluate_all(HREFS), strict=True)
    for words, address in links:
        assert int(re.search(r"\((\d+)", words)[1]) == int(address[:2])
    page.get_by_role("link", name="RDA (10)").press("Enter")
    expect(page.locator("article h1")).to_contain_text("Redundancy analysis")
    finish_loading(page)


@pytest.mark.parametrize("name", ["index", "chapters/appendix-which-method"])
def test_the_signposts_are_legible_in_the_dark(visit, name):
    assert serious_violations(visit(name, color_scheme="dark")) == []


@pytest.mark.parametrize(
    ("start", "end", "faults"),
    [("silver", "black", []), ("black", "silver", ["color-contrast"])],
)
def test_contrast_is_judged_where_a_fade_ends(visit, start, end, faults):
    page = visit("index")
    page.locator("article h1").evaluate(
        "(h1, color) => { h1.animate({color}, {duration: 3000, fill: 'forwards',"
        " easing: 'step-end'}) }",
        [start, end],
    )
    assert [fault[0] for fault in serious_violations(page)] == faults


@pytest.mark.parametrize("name", ["02-k-means", "04-pca-by-hand", "16-kernel-density"])
def test_a_slider_moves_by_keyboard(visit, name):
    player = visit(f"chapters/{name}").locator(".player").first
    picture, slider = player.locator("img"), player.get_by_role("slider")
    assert "A figure that changes" not in picture.get_attribute("alt")  # the author's
    slider.press("Home")
    first = picture.get_attribute("src")
    slider.press("ArrowRight")
    assert picture.get_attribute("src") != first
    slider.press("Home")
    assert picture.get_attribute("src") == first


def test_the_pdf_has_typeset_maths_and_a_figure_from_a_folded_solution(
    browser, tmp_path
):
    Book(tmp_path).write(
        "chapters/one",
        "```{exercise} Draw\n:label: draw\nDraw a line.\n```",
        "```{solution-start} draw\n:class: dropdown\n```",
        cell("import matplotlib.pyplot as plt\nplt.plot([1, 2]);"),
        "```{solution-end}\n```",
    )
    pdf = build_pdf(tmp_path).read_bytes()
    assert b"/Subtype /Image" in pdf
    assert b"MathJax" in pdf or b"MJX" in pdf  # the name of its font
