import subprocess

import openpyxl
import pytest

from ingest.outputs.suggestions import nearest_ids
from tests.support.servers import require
from tests.support.site import HEADER, sale

FIRST_ROW = 3
NORTH = [sale(1), sale(2, customer="C-02"), sale("three"), sale(4, day="2024-02-30")]


def rows_of(path, sheet="units.access_sales"):
    """The cells of each reject by their headers."""
    headers, *rows = openpyxl.load_workbook(path)[sheet].iter_rows(min_row=FIRST_ROW - 1)
    return [{header.value: cell for header, cell in zip(headers, row, strict=True)} for row in rows]


def marked(row):
    return [header for header, cell in row.items() if cell.fill.fgColor.rgb.endswith("FFC7CE")]


def mend(path, changes):
    """`changes` has, by a reject's index, the new values by their headers."""
    rows = rows_of(path)
    for index, values in changes.items():
        for header, value in values.items():
            rows[index][header].value = value
    rows[0]["CustID"].parent.parent.save(path)


def resave_in_libreoffice(path, folder):
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = [require("soffice"), profile, "--headless", "--convert-to", "xlsx", "--outdir", folder, path]
    subprocess.run(command, check=True, capture_output=True, timeout=200)
    return folder / path.name


def units(site):
    return sorted(units for units, _ in site.sales().values())


def test_a_mended_workbook_loads_and_closes_the_rejects(site):
    site.adopt().ingest("run", site.write("north.csv", NORTH), "--select", "+sssales", "--report")
    assert "Did you mean C2?" in (site.folder / "report.html").read_text()
    site.ingest("rejects", "north.csv", "--workbook", "back.xlsx")
    rows = rows_of(site.folder / "back.xlsx")
    assert [marked(row) for row in rows] == [["CustID"], ["SalesUnits"], ["myDate"]]
    assert [(row["Reject file"].value, row["Reject row"].value) for row in rows] == [("north.csv", n) for n in "345"]
    assert rows[0]["CustID"].comment.text == rows[0]["Reject problem"].value
    assert rows[0]["Reject problem"].value == 'CustID "C-02" is not a known customer. Did you mean C2?'

    mend(site.folder / "back.xlsx", {0: {"CustID": "C2"}, 1: {"SalesUnits": 3}, 2: {"myDate": "2024-01-20"}})
    (file,) = site.ingest("run", "back.xlsx", "--select", "+sssales", "--json").json["files"]
    assert (file["loaded"], file["rejected"], file["messages"]) == (3, 0, [])
    assert units(site) == [1, 2, 3, 4]
    assert site.ingest("rejects", "--json").json == []


def test_rejects_go_back_and_forth_without_doubling(new_site, tmp_path):
    site = new_site().adopt()
    first, second = site.folder / "first.xlsx", site.folder / "second.xlsx"
    site.ingest("run", site.write("north.xlsx", NORTH))
    assert 'SalesUnits "three" is not a number.' in site.ingest("rejects").stdout
    assert "no workbook of rejects" in site.ingest("rejects", "--workbook", "north.xlsx", status=2).stderr

    site.ingest("rejects", "--workbook", first)
    mend(first, {0: {"CustID": "C2"}})
    resaved = resave_in_libreoffice(first, tmp_path)
    site.ingest("run", resaved)
    assert units(site) == [1, 2]

    # What is left still points at the sender's own file.
    site.ingest("rejects", "1", "--workbook", second)
    places = [(row["Reject file"].value, row["Reject row"].value) for row in rows_of(second)]
    assert places == [("north.xlsx, Sheet", "4"), ("north.xlsx, Sheet", "5")]
    mend(second, {0: {"SalesUnits": 3}})
    site.ingest("run", second)
    assert units(site) == [1, 2, 3]

    assert "Undo that first" in site.ingest("undo", "first.xlsx", status=2).stderr
    site.ingest("undo", "second.xlsx")
    assert units(site) == [1, 2]
    assert [reject["raw_value"] for reject in site.ingest("rejects", "--json").json] == ["three", "2024-02-30"]

    # The first workbook again, with a second opinion on the row that has loaded.
    mend(first, {0: {"CustID": "C3"}, 1: {"SalesUnits": 3}})
    site.ingest("run", first)
    assert units(site) == [1, 2, 3]
    assert "1 row. " in site.ingest("rejects", "--workbook", second).stdout

    site.ingest("run", site.write("north.xlsx", [sale(1), sale(2, customer="C2"), sale(3), sale(4)]))
    assert units(site) == [1, 2, 3, 4]
    assert "no open rejects" in site.ingest("rejects").stdout


def test_a_workbook_that_comes_back_unmended_loads_nothing(new_site, tmp_path):
    site = new_site().adopt()
    site.declare(header_row=1, footer_rows=1, sheet="Data")
    odd = ["=HYPERLINK(A1)", "bell\x07_x0041_", "#N/A", " 007 "]
    # An unquoted 1,500 shifts the cells. Those that fit the columns would make a sound row.
    shifted = [7, 1, 500, "C1", "S1", "I1", "2024-01-01", "more"]
    footer = ["End", *[""] * 6]
    site.write("north.csv", [sale(1), sale(1), shifted, *(sale(2, customer=text) for text in odd), footer])
    parts = [[*sale(9)[:6], 30, 2, 2024], [*footer, "", ""]]
    site.write("south.csv", parts, [*HEADER[:6], "Day", "Month", "Year"])
    site.ingest("run", "north.csv", "south.csv", status=3)

    path = site.folder / "back.xlsx"
    site.ingest("rejects", "--workbook", path)
    repeated, doubtful, *rows = rows_of(path)
    assert "delete the row" in repeated["Reject problem"].value
    assert [doubtful[header].value for header in HEADER] == [None] * 7
    assert "7 | 1 | 500 | C1" in doubtful["Reject problem"].value
    assert {row["CustID"].data_type for row in rows} == {"s"}
    assert marked(rows_of(path, "units.excel_sales")[0]) == ["Day", "Month", "Year"]

    files = site.ingest("run", resave_in_libreoffice(path, tmp_path), "--json", status=3).json["files"]
    assert sorted((file["read"], file["rejected"]) for file in files) == [(1, 1), (6, 6)]
    assert units(site) == [1]
    came_back = "select cust_id_text from raw_access_sales where delivery_id > 2 and source_row > 4 order by row_id"
    assert site.sql(came_back) == [(text.rstrip(),) for text in odd]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("C1O42", ["C1042"]),
        ("c-001042", ["C1042"]),
        ("C1024", ["C1042"]),
        ("C10422", ["C1042"]),
        ("Nort", ["North"]),
        ("X7770", ["X7771", "X7772"]),
        ("Y5550", None),  # four are as near
        ("C0427", None),  # two slips
        ("Z9", None),
    ],
)
def test_only_a_near_id_is_suggested(typed, meant):
    real = ["C1042", "North", "X7771", "X7772", "Y5551", "Y5552", "Y5553", "Y5554", "Z1"]
    assert nearest_ids([typed], real).get(typed) == meant
