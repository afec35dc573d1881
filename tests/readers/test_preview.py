from ingest.readers.preview import preview_file
from tests.readers.helpers import CELLS, HEADER, ROWS, source, write_access, write_text, write_workbook


def cells(table):
    return [list(row) for row in zip(*(column.to_pylist() for column in table.columns), strict=True)]


def test_each_sheet_shows_its_likely_header(tmp_path):
    may = [["Orders", None, "May"], [], [None, *HEADER], [None, *ROWS[0]], [], [None, *ROWS[1]]]
    first, second = preview_file(write_workbook(tmp_path, May=may, Blank=[], Bare=ROWS))
    assert (first.name, first.header_row, first.headers, first.row_numbers) == ("May", 3, HEADER, [4, 6])
    assert (second.header_row, second.headers) == (0, [""] * 4)
    assert cells(first) == cells(second) == CELLS


def test_the_delimiter_is_found_without_a_source(tmp_path):
    (table,) = preview_file(
        write_text(tmp_path, "Prices, May\nFood;Price\nRice, white;1,5\nTea;2\nOil;3\n"), max_rows=2
    )
    assert (table.headers, table.has_more_rows) == (["Food", "Price"], True)
    assert cells(table) == [["Rice, white", "1,5"], ["Tea", "2"]]


def test_the_source_that_would_take_a_table_comes_first(tmp_path):
    path = write_access(tmp_path / "a.accdb", {"Units": "long", "Store": ("text", 9)}, [[3, "S1"]])
    (table,) = preview_file(path, [source(), source("Store", name="test.stores")])
    assert cells(table) == [["3", "S1"]]
    assert [(match.source.name, match.is_whole) for match in table.matches] == [
        ("test.stores", True),
        ("test.orders", False),
    ]
