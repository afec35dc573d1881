import re

import duckdb
import pyarrow as pa
import pytest

from ingest.scaffold.guessing import doubts, guess_column
from ingest.scaffold.names import HELPER_SUFFIXES, RESERVED, column_names, table_name
from tests.oracle import words
from tests.support.site import REPOSITORY


def guess(cells, header="Value", is_typed=False):
    return guess_column(header, pa.array(cells, pa.string()), is_typed)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1", "-20", " 300 ", None], "integer"),
        (["1", "2", "3", "4", "n/a"], "integer"),
        (["1", "2", "a", "b"], "text"),
        (["12.5", "3"], "decimal(18,4)"),
        (["12.00", "3.00"], "decimal(18,4)"),
        (["0.1234567", "3"], "decimal(18,7)"),
        (["1e-7", "0.5"], "decimal(18,7)"),
        (["0.30000000000000004"], "decimal(38,17)"),
        (["0." + "1" * 38], "text"),
        (["1.234,50", "(7,25)"], "decimal(18,4)"),
        (["$5", "$7"], "decimal(18,4)"),
        (["$5", "7 €"], "text"),
        (["5%", "7%"], "text"),
        (["1,234,567,890"], "decimal(18,4)"),
        (["12345678901", "0.5"], "decimal(18,4)"),
        (["1", "2", "3", "4", "5", "007"], "text"),
        (["4111111111111111"], "text"),
        (["+4420794600"], "text"),
        (["1201", "1202", "1203", "1204", "12E3"], "text"),
        (["2026-05-01", "1 Feb 2026", "Feb 3, 2026", "25/12/2026", "soon"], "date"),
        (["2026-05-01 00:00:00"], "date"),
        (["2026-05-01", "2026-05-01 09:30:00"], "text"),
        (["20260501"], "integer"),
        (["40-47-84", "60-16-13"], "text"),
        ([None, " "], "text"),
    ],
)
def test_a_type_never_changes_a_value(cells, expected):
    assert guess(cells).type == expected


@pytest.mark.parametrize(
    ("header", "expected"),
    [("CustomerID", "text"), ("Zip", "text"), ("Order #", "text"), ("Paid", "integer"), ("Start date", "date")],
)
def test_a_header_tells_digits_apart(header, expected):
    assert guess(["20260501", "20260502"], header).type == expected


def test_odd_and_empty_cells_are_counted():
    found = guess(["2026-02-01"] * 17 + ["31/02/2026", "31/02/2026", None])
    assert (found.odd, found.odd_count, found.empty, found.is_required) == (["31/02/2026"], 2, 1, True)
    assert not guess(["a", "b", "c", None]).is_required


@pytest.mark.parametrize(
    ("columns", "is_typed", "expected"),
    [
        ([["25/12/2026", "1.5"], ["05/05/2026"]], False, []),
        ([["01/02/2026", "2026-12-25"]], False, [("date_order", None)]),
        ([["01/02/2026", "25/12/2026"]], False, [("date_order", "dmy")]),
        ([["01/02/2026", "25/12/2026"], ["12/25/2026"]], False, [("date_order", None)]),
        ([["01/02/2026"], ["25/12/2026"]], False, [("date_order", None)]),
        ([["1,234", "7"]], False, [("decimal_mark", None)]),
        ([["1,234", "7,5"]], False, [("decimal_mark", ",")]),
        ([["1,234", "7.5"]], False, [("decimal_mark", ".")]),
        ([["1,234", "7.5"]], True, [("decimal_mark", None)]),
        ([["1,234", "1,000.5"]], True, [("decimal_mark", ".")]),
    ],
)
def test_a_setting_is_settled_only_by_the_doubtful_column_itself(columns, is_typed, expected):
    found = doubts([guess(cells, is_typed=is_typed) for cells in columns])
    assert [(doubt.setting, doubt.value) for doubt in found] == expected


def test_column_names():
    expected = {
        "UnitPriceUSD": "unit_price_usd",
        "Größe (cm)": "grosse_cm",
        "Grosse cm": "grosse_cm_2",
        "Цена": "tsena",
        "Order": "visits_order",
        "2026.0": "visits_2026",
        "Row ID": "visits_row_id",
        "Main problem": "main_problem_2",
        "Pack": "pack",
        "Pack size": "pack_size_2",
        "Margin %": "margin_percent",
        "Visits no": "visits_no_2",
        "?": "column_13",
    }
    assert column_names(list(expected), "visits") == list(expected.values())


@pytest.mark.parametrize(
    ("label", "name"),
    [("Visits 2026-05", "visits"), ("2026", "file_rows"), ("Order", "file_order"), ("ingest runs", "file_ingest_runs")],
)
def test_table_names(label, name):
    assert table_name(label) == name


def test_the_reserved_words_are_those_of_the_databases(postgres_server):
    rows = duckdb.sql("select keyword_name from duckdb_keywords() where keyword_category <> 'unreserved'").fetchall()
    rows += postgres_server.execute("select word from pg_get_keywords() where catcode <> 'U'")
    assert ({word for (word,) in rows} | words.RESERVED) - RESERVED == set()


def test_the_helper_suffixes_are_those_of_the_macros():
    macros = "".join(path.read_text(encoding="utf-8") for path in (REPOSITORY / "macros/parsing").glob("*.sql"))
    used = set(re.findall(r"name ~ '(_\w+)'", macros))
    assert "_quick" in used
    assert used <= set(HELPER_SUFFIXES)
