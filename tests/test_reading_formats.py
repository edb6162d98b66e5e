"""Workbooks, the files of SPSS and Stata, and files that cannot be read."""

import gzip
import re
import subprocess
import sys
from datetime import date
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest

from helpers import read_table
from tests.test_reading import CLEAN


@pytest.fixture
def workbook(tmp_path):
    def workbook(*rows, merged=(), edits=()):
        """`edits` rewrite its XML, to save it as another program would."""
        book, path = openpyxl.Workbook(), tmp_path / "book.xlsx"
        for row in rows:
            book.active.append(row)
        for cells in merged:
            book.active.merge_cells(cells)
        book.save(path)
        for pattern, new in edits:
            rewrite(path, pattern, new)
        return path

    return workbook


def rewrite(path, pattern, new):
    with ZipFile(path) as old:
        parts = {name: old.read(name).decode() for name in old.namelist()}
    assert any(re.search(pattern, part) for part in parts.values())
    zipped(path, {name: re.sub(pattern, new, part) for name, part in parts.items()})


def zipped(path, parts):
    with ZipFile(path, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return path


def test_a_workbook_with_a_title_and_a_second_sheet(tmp_path):
    path = tmp_path / "survey.xlsx"
    with pd.ExcelWriter(path, engine="openpyxl") as book:
        CLEAN.to_excel(book, sheet_name="data", startrow=3, startcol=1)
        book.sheets["data"]["A1"] = "Soil survey"
        book.book.create_sheet("unused")
    pd.testing.assert_frame_equal(read_table(path, index="site"), CLEAN)
    with pd.ExcelWriter(path, engine="openpyxl", mode="a") as book:
        CLEAN.head(1).to_excel(book, sheet_name="notes")
    for sheet in [None, "Data", "unused", 0, ["data"]]:
        with pytest.raises(ValueError, match="sheet=.*'data'.*'notes'"):
            read_table(path, sheet=sheet)
    # The chosen sheet is the only one that is opened.
    rewrite(path, r'(?s)<dimension ref="A1:D2".*', "<broken")
    pd.testing.assert_frame_equal(read_table(path, index="site", sheet="data"), CLEAN)


def test_dates_truths_and_long_numbers_in_a_workbook(workbook):
    rows = [[date(2020, 1, i), i > 1, 10**15 + i, "9" * 24 + str(i)] for i in (1, 2)]
    table = read_table(workbook(["day", "wet", "id", "tag"], *rows))
    assert table.iloc[1].tolist() == ["2020-01-02 00:00:00", *rows[1][1:]]


@pytest.mark.parametrize("first", [98 * 10**16, 123456789012345678901234])
@pytest.mark.parametrize("options", [{}, {"index": "id"}, {"text": "id"}])
def test_identifiers_stored_as_numbers_are_refused(workbook, first, options):
    path = workbook(["id", "x"], *([first + i, i] for i in range(3)))
    with pytest.raises(ValueError, match="'id'.*lost their last digits"):
        read_table(path, **options)


def test_a_decimal_comma_applies_only_to_numbers_stored_as_text(workbook):
    path = workbook(["a", "b"], [1.234, 2.501], [987, "1,5"], [1e-7, "1.234"])
    table = read_table(path, decimal=",")
    assert table.to_numpy().tolist() == [[1.234, 2.501], [987, 1.5], [1e-7, 1234]]
    with pytest.raises(ValueError, match="decimal="):
        read_table(path)


def test_only_text_in_a_workbook_is_ambiguous(workbook):
    path = workbook(["plot", "400.125"], ["1.100", 1.234], ["7", 987])
    assert read_table(path, header=1, index="plot")["400.125"].tolist() == [1.234, 987]
    with pytest.raises(ValueError, match="'a', '1.234' is ambiguous"):
        read_table(workbook(["a", "b"], ["1.234", 1], [987, 2]))


FORMULAS = [["a", "b"], [0, "=2*A2"], [3, "=2*A3"], [1, "=2*A4"]]
NO_RESULT = r"</f><v( ?/>|></v>)"
ZEROS, NO_FLAG = (NO_RESULT, "</f><v>0</v>"), (' fullCalcOnLoad="1"', "")


@pytest.mark.parametrize("edits", [[], [NO_FLAG], [(NO_RESULT, "</f>")], [ZEROS]])
def test_a_formula_that_was_never_calculated_is_refused(workbook, edits):
    with pytest.raises(ValueError, match="formula in cell B2 has no saved result"):
        read_table(workbook(*FORMULAS, edits=edits))


def test_saved_results_are_read_even_if_zero_or_empty(workbook):
    def results(*edits):
        return read_table(workbook(*FORMULAS, edits=edits))["b"]

    six = (r"A3</f><v>0", "A3</f><v>6")
    assert results(ZEROS, NO_FLAG).tolist() == [0, 0, 0]
    assert results(ZEROS, six).tolist() == [0, 6, 0]
    assert results((r'(<c r="B[234]")', r'\1 t="str"')).isna().all()


@pytest.mark.parametrize("error", ["#N/A", "#REF!", "#DIV/0!", "#VALUE!", "#NUM!"])
def test_error_cells_in_a_workbook(workbook, error):
    path = workbook(["soil", "x"], ["clay", 1], [error, 7], ["sand", error], ["a", 2])
    with pytest.raises(ValueError, match=f"'soil'.*line 3 holds '{error}'"):
        read_table(path)
    assert read_table(path, missing=error).isna().sum().tolist() == [1, 1]


def test_merged_cells_hold_their_value_throughout(workbook):
    path = workbook(
        ["Soil survey"],
        ["plot", "soil", "Chemistry"],
        [None, None, "ph", "salt", "iron"],
        [1, "clay", 4.5, 3, 8],
        [None, None, 5.5, 1, 2],
        [2, None, 6.5, 2, 7],
        [None, None, 4.0, 9, 3],
        merged=["A1:E1", "A2:A3", "B2:B3", "C2:E2", "A4:A5", "A6:A7", "B4:B6"],
    )
    with pytest.raises(ValueError, match="'Chemistry'.*header="):
        read_table(path)
    table = read_table(path, header=3)
    assert list(table) == ["plot", "soil", "ph", "salt", "iron"]
    assert table["plot"].tolist() == [1, 1, 2, 2]
    assert table["soil"].fillna("gap").tolist() == ["clay", "clay", "clay", "gap"]


def test_merged_titles_and_groups_are_passed_over(workbook):
    rows = [["Soil"], ["Size", None, "Kind"], list("abcd"), [1, 2, 3, 4], [7, 5, 0, 1]]
    table = read_table(workbook(*rows, merged=["A1:D1", "A2:B2", "C2:D2"]))
    assert table.to_dict("list") == {"a": [1, 7], "b": [2, 5], "c": [3, 0], "d": [4, 1]}


def test_one_name_merged_over_two_columns_is_refused(workbook):
    path = workbook(["site", "size"], ["a", 1, 2], ["b", 5, 3], merged=["B1:C1"])
    with pytest.raises(ValueError, match="'size'.*merged"):
        read_table(path)


def test_a_survey_export_as_a_workbook(workbook):
    names = ["ResponseId", "Q1"]
    path = workbook(names, ["Response ID", "Likes tea"], ["R_a", 4], ["R_b", 2])
    with pytest.raises(ValueError, match="skip=1"):
        read_table(path)
    assert read_table(path, index="ResponseId", skip=1)["Q1"].to_dict() == {
        "R_a": 4,
        "R_b": 2,
    }


SOILS = pd.DataFrame(
    {"site": list("abc"), "soil": ["clay", "clay", "sand"], "ph": [4.125, 5, np.nan]}
)


def test_an_old_excel_workbook():
    """The file holds SOILS, with "clay" merged and an error in place of the gap."""
    path = Path(__file__).with_name("merged_and_failed.xls")
    with pytest.raises(ValueError, match="'ph'.*line 4 holds '#DIV/0!'"):
        read_table(path)
    pd.testing.assert_frame_equal(read_table(path, missing="#DIV/0!"), SOILS)


def ods(path, last_cell):
    def cell(value, more=""):
        kind = "string" if isinstance(value, str) else f'float" office:value="{value}'
        return (
            f'<table:table-cell office:value-type="{kind}" {more}>'
            f"<text:p>{value}</text:p></table:table-cell>"
        )

    margin = '<table:table-cell table:number-columns-repeated="2"/>'
    rows = [
        cell("site") + cell("soil") + cell("ph"),
        cell("a") + cell("clay", 'table:number-rows-spanned="2"') + cell(4.125),
        cell("b") + "<table:covered-table-cell/>" + cell(5),
        cell("c") + cell("sand") + f"<table:table-cell {last_cell}</table:table-cell>",
    ]
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ["office", "table", "text"]
    )
    content = (
        f'<office:document-content {spaces} xmlns:calcext="urn:org:documentfoundation:'
        'names:experimental:calc:xmlns:calcext:1.0"><office:body><office:spreadsheet>'
        '<table:table table:name="data"><table:table-row table:number-rows-repeated='
        f'"2">{margin}</table:table-row>'
        + "".join(f"<table:table-row>{margin}{row}</table:table-row>" for row in rows)
        + "</table:table></office:spreadsheet></office:body></office:document-content>"
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    manifest = {"META-INF/manifest.xml": "<manifest/>"}
    return zipped(path, {"mimetype": kind, "content.xml": content} | manifest)


@pytest.mark.parametrize(
    "stored", ['"float" office:value="0"', '"string" office:string-value=""']
)
def test_a_libreoffice_workbook(tmp_path, stored):
    path = tmp_path / "soils.ods"
    pd.testing.assert_frame_equal(read_table(ods(path, ">")), SOILS)
    rewrite(path, 'table:number-rows-spanned="2"', "")
    assert read_table(path)["soil"].isna().tolist() == [False, True, False]
    error = 'calcext:value-type="error"><text:p>#DIV/0!</text:p>'
    ods(path, f'table:formula="of:=1/0" office:value-type={stored} {error}')
    with pytest.raises(ValueError, match="'ph'.*line 6 holds '#DIV/0!'"):
        read_table(path)
    pd.testing.assert_frame_equal(read_table(path, missing="#DIV/0!"), SOILS)
    with pytest.raises(ValueError, match="row 6, column 5 has no saved result"):
        read_table(ods(path, 'table:formula="of:=1+1">'))


PEOPLE = pd.DataFrame(
    {"id": [7, 8, 9], "sex": [1, 2, 9], "age": [30, 99, 41], "town": ["Ely", "", "NA"]}
)
SEXES = {1: "male", 2: "female", 9: "not given"}


@pytest.mark.parametrize("kind", ["sav", "dta"])
def test_value_labels(tmp_path, kind):
    path = tmp_path / f"people.{kind}"
    labels = {"sex": SEXES, "age": {99: "refused"}}
    getattr(pyreadstat, f"write_{kind}")(PEOPLE, path, variable_value_labels=labels)
    with pytest.raises(ValueError, match="'age'.*missing='refused'.*labels=False"):
        read_table(path)
    expected = pd.DataFrame(
        {
            "sex": ["male", "female", "not given"],
            "age": [30, np.nan, 41],
            "town": ["Ely", np.nan, "NA"],
        },
        index=pd.Index([7, 8, 9], name="id"),
    )
    for missing in ["refused", 99]:
        found = read_table(path, index="id", missing=missing)
        pd.testing.assert_frame_equal(found, expected)
    pd.testing.assert_frame_equal(
        read_table(path, labels=False), PEOPLE.replace("", np.nan)
    )
    with pytest.raises(ValueError, match="footer="):
        read_table(path, footer=1)
    with pytest.raises(ValueError, match="labels must be True or False"):
        read_table(path, labels="no")


def test_codes_that_the_file_declares_missing_are_gaps(tmp_path):
    sav, dta = tmp_path / "people.sav", tmp_path / "people.dta"
    ranges = {"sex": [9], "age": [{"lo": 97, "hi": 99}]}
    labels = {"sex": SEXES, "age": {99: "refused"}}
    pyreadstat.write_sav(
        PEOPLE, sav, variable_value_labels=labels, missing_ranges=ranges
    )
    table = read_table(sav)
    assert table["sex"].fillna("gap").tolist() == ["male", "female", "gap"]
    np.testing.assert_array_equal(table["age"], [30, np.nan, 41])
    ages = pd.DataFrame({"age": [30, "a", 41]})
    pyreadstat.write_dta(ages, dta, missing_user_values={"age": ["a"]})
    np.testing.assert_array_equal(read_table(dta)["age"], [30, np.nan, 41])


# Without mtime=0 the clock gets into the ids, on which parallel workers must agree.
@pytest.mark.parametrize(
    "name, content, message",
    [
        ("a.rds", gzip.compress(b"X\n", mtime=0), "R data file.*write.csv"),
        ("a.RData", gzip.compress(b"RDX3\n", mtime=0), "R data file"),
        ("a.parquet", b"PAR1\x15\x04", "Parquet"),
        ("a.json", b"[[1, 2],\n[3, 4]]", "JSON"),
        ("a.pdf", b"%PDF-1.7\n\xe2\xe3", "PDF"),
        ("a.xls", b"<html><table>", "HTML"),
        ("a.csv.gz", gzip.compress(b"x\n1\n", mtime=0), "compressed"),
        ("a.csv", gzip.compress(b"x\n1\n", mtime=0), "archive"),
        ("a.xlsb", {"xl/workbook.bin": ""}, "Save it as xlsx"),
        ("a.docx", {"word/document.xml": ""}, "Word"),
        ("a.doc", b"\xd0\xcf\x11\xe0", "Word"),
        ("a.numbers", {"Index/Document.iwa": ""}, "Apple Numbers"),
        ("a.zip", {"a.csv": "x\n1\n"}, "archive"),
        ("a.csv", {"xl/workbook.xml": ""}, "workbook.*Rename it a.xlsx"),
        ("a.xlsx", b"PK\x03\x04cut short", "damaged"),
        ("a.xlsx", {"xl/workbook.xml": "<"}, "damaged"),
        ("a.xlsx", b"\xd0\xcf\x11\xe0", "password"),
        ("a.xlsx", b"x,y\n1,2\n", "rename it a.csv"),
        ("a.sav", b"$FL2\0\0", "damaged"),
        ("a.dta", b"<stata_dta>\0", "damaged"),
    ],
)
def test_another_kind_of_file_is_named(tmp_path, name, content, message):
    path = tmp_path / name
    zipped(path, content) if isinstance(content, dict) else path.write_bytes(content)
    with pytest.raises(ValueError, match=message) as refusal:
        read_table(path)
    assert "encoding" not in str(refusal.value)


def test_paths(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    (tmp_path / "text.xls").write_text("PAR1\tPAR2\n1\t2\n")
    assert read_table("~/text.xls")["PAR2"].tolist() == [2]
    for path, message in [
        ("~", "is a folder"),
        (CLEAN, "name of a file.*DataFrame"),
    ]:
        with pytest.raises(ValueError, match=message):
            read_table(path)
    for path in ["~/other.csv", "~$other.csv"]:
        with pytest.raises(
            FileNotFoundError, match="no file .*other.csv' in the folder"
        ):
            read_table(path)


def test_a_text_file_needs_no_library_for_other_formats(tmp_path):
    CLEAN.to_csv(path := tmp_path / "table.csv")
    code = (
        "import sys, helpers; helpers.read_table(sys.argv[1]); "
        "print({'openpyxl', 'pyreadstat', 'python_calamine'} & set(sys.modules))"
    )
    printed = subprocess.check_output([sys.executable, "-c", code, path], text=True)
    assert printed.strip() == "set()"
