"""The course's own files, in a warehouse made with plain DDL."""

import csv

import pytest

from tests.support.star import columns, star_ddl

DIMENSIONS = ["sscustomer", "ssdivision", "ssstore", "ssitem", "sstimedim"]
SALES_COLUMNS = "salesno, salesunits, salesdollar, salescost, custid, storeid, itemid, timeno"


@pytest.fixture
def tutorial(shared):
    return shared / "tutorial"


def read(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def fill(site, tutorial, sales="sssales.csv"):
    for table, name in [*((table, f"{table}.csv") for table in DIMENSIONS), ("sssales", sales)]:
        names = columns(table)
        rows = [[_typed(name, row[name]) for name in names] for row in read(tutorial / name)]
        site.insert(f"{table} ({', '.join(names)})", rows)


def _typed(name, text):
    return float(text) if name.endswith("price") else int(text) if name.startswith(("time", "sales")) else text


def assert_as_expected(site, tutorial):
    expected = [
        tuple(_typed(name, text) for name, text in row.items()) for row in read(tutorial / "expected_sssales.csv")
    ]
    assert site.sql(f"select {SALES_COLUMNS} from sssales order by salesno") == expected


def load(site, tutorial):
    return site.ingest("run", tutorial / "SSExcelSource.xls", tutorial / "SSAccessData.mdb")


@pytest.mark.parametrize("tables", ["adopted", "new"])
def test_the_files_give_the_expected_sales_and_rejects(site, tutorial, tables):
    if tables == "adopted":
        site.sql(*star_ddl(site.database, next_sale=97, next_day=17))
    else:
        site.ingest("--no-sample")
    fill(site, tutorial)
    rejects = [
        (row["file_name"], int(row["source_row"]), row["reason"]) for row in read(tutorial / "expected_rejects.csv")
    ]

    for _ in range(2 if tables == "adopted" else 1):
        load(site, tutorial)
        assert_as_expected(site, tutorial)
        assert site.rejects() == sorted(rejects)


@pytest.mark.parametrize("database", ["duckdb", "postgres"])
def test_files_that_pentaho_has_loaded_are_not_loaded_again(site, tutorial):
    site.sql(*star_ddl(site.database, next_sale=113, next_day=17))
    fill(site, tutorial, sales="expected_sssales.csv")

    load(site, tutorial)

    assert_as_expected(site, tutorial)
    messages = site.sql("select message from sales_rejects where reason = 'duplicate'")
    assert {int(message.split()[4].strip(",")) for (message,) in messages} == set(range(97, 113))
