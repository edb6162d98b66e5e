"""What the tests of the built pages share."""

from axe_playwright_python.sync_playwright import Axe

from tests.harness.pages import PAGES, ROOT

NAMES = [page.relative_to(ROOT).with_suffix("").as_posix() for page in PAGES]
PCA = "chapters/04-pca-by-hand"
PHONE = {"width": 375, "height": 700}
LARGER_PHONE = {"width": 390, "height": 844}


def finish_loading(page):
    """Wait for the files, maths and fonts. A busy machine may never seem idle."""
    page.wait_for_load_state()
    page.evaluate(
        """async () => {
            await window.MathJax?.startup?.promise;
            await document.fonts.ready;
        }"""
    )


def serious_violations(page):
    # Colours fade when the theme is set or a fold opens, and axe reads them at once.
    page.wait_for_function(
        "document.getAnimations().every(fade => fade.playState !== 'running')"
    )
    # axe's own preloading asks for style sheets at wrong addresses.
    options = {"preload": False, "resultTypes": ["violations"]}
    found = Axe().run(page, options=options).response["violations"]
    return [
        (
            fault["id"],
            fault["nodes"][0]["html"][:150],
            fault["nodes"][0]["failureSummary"],
        )
        for fault in found
        if fault["impact"] in ("serious", "critical")
    ]


def unfold(page):
    """Open every detour, solution and hidden cell, and show every reply."""
    page.evaluate(
        """async () => {
            const all = selector => document.querySelectorAll(`article ${selector}`);
            all("details").forEach(fold => fold.open = true);
            all(".toggle-hidden").forEach(box => box.classList.remove("toggle-hidden"));
            all(".reply").forEach(reply => reply.hidden = false);
            for (const _ of "abc") await new Promise(requestAnimationFrame);
            await document.fonts.ready;
        }"""
    )
