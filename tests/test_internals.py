"""The undocumented names in booktools/internals.py are still there, and only there."""

import re
import tomllib
from pkgutil import resolve_name
from unittest.mock import patch

import pytest
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from tests.harness.pages import ROOT

IMPORTED = [
    "jupyter_cache.executors.utils:single_nb_execution",
    "myst_nb.core.read:is_myst_markdown_notebook",
    "myst_nb.core.read:read_myst_markdown_notebook",
    "myst_parser.config.main:MdParserConfig",
]
OF_THE_APP = [
    "_warncount",
    "keep_going",
    "registry.translation_handlers",
    "env.toc_fignumbers",
    "env.toc_secnumbers",
]
GONE = "{} has gone. Mend booktools/internals.py, or keep the bound in pyproject.toml."


@pytest.fixture
def app(tmp_path):
    (tmp_path / "index.rst").write_text("Title\n=====\n\n:ref:`nowhere`\n")
    return Sphinx(tmp_path, None, tmp_path / "out", tmp_path / "trees", "html")


@pytest.mark.parametrize("name", IMPORTED)
def test_an_imported_name_is_there(name):
    try:
        resolve_name(name)
    except (ImportError, AttributeError):
        pytest.fail(GONE.format(name))


def test_sphinxs_names_are_there_and_a_warning_fails_the_build(app):
    from booktools import internals

    for name in OF_THE_APP:
        owner, _, last = name.rpartition(".")
        assert hasattr(getattr(app, owner, app), last), GONE.format(f"Sphinx.{name}")
    contexts = []
    app.connect("html-page-context", lambda *given: contexts.append(given[3]))
    internals.fail_on_warnings(app)
    app.build()
    assert internals.has_warned(app), GONE.format("The count of warnings")
    assert app.statuscode == 1, GONE.format("The effect of keep_going")
    script = contexts[0].get("script_files", [None])[0]
    for name in ["filename", "attributes"]:
        assert hasattr(script, name), GONE.format(f"script_files[0].{name}")


def test_a_page_is_loaded_once_for_all_references_to_its_figures(tmp_path):
    from booktools import internals

    tables = [f".. table:: T\n   :name: t{i}\n\n   = =\n   a b\n   = =\n" for i in "12"]
    references = ":numref:`t2` :numref:`t1` " * 10
    (tmp_path / "index.rst").write_text(
        "\n".join(["Title\n=====\n", *tables, references])
    )
    folders = tmp_path / "out", tmp_path / "trees"
    app = Sphinx(tmp_path, None, *folders, "html", {"numfig": True})
    load = BuildEnvironment.get_doctree
    with patch.object(BuildEnvironment, "get_doctree", autospec=True) as loads:
        loads.side_effect = load
        internals.remember_targets(app)
        app.build()
    assert loads.call_count < 10, GONE.format("The effect of remember_targets")
    page = (tmp_path / "out" / "index.html").read_text(encoding="utf-8")
    assert re.findall(r'std-numref">Table (\d)', page) == ["2", "1"] * 10


def test_no_other_file_uses_them():
    names = [re.split("[.:]", name)[-1] for name in IMPORTED + OF_THE_APP]
    private = "|".join([*names, "script_files", r"myst_nb\.", r"\b(?:app|env)\._"])
    files = [*ROOT.glob("booktools/*.py"), *ROOT.glob("tests/harness/*.py")]
    users = [f.name for f in files if re.search(private, f.read_text(encoding="utf-8"))]
    assert users == ["internals.py"]


@pytest.mark.parametrize("name", ["sphinx", "myst-nb", "myst-parser", "jupyter-cache"])
def test_the_version_is_bounded(name):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert any(re.match(f"{name}>=.*,<", line) for line in project["dependencies"])
