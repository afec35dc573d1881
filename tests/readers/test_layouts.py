"""Headers, titles, totals and footers, which workbooks and text files share."""

import csv
import io
from pathlib import Path

import pytest

from ingest.readers import REFERENCE_HEADER, batches, is_data_file, read_file, tables, text
from tests.readers.helpers import CELLS, HEADER, ROWS, read, refusal, source, write_text, write_workbook


@pytest.fixture(params=["workbook", "text"])
def write(request, tmp_path):
    def as_csv(rows):
        content = io.StringIO()
        csv.writer(content).writerows(rows)
        return write_text(tmp_path, content.getvalue())

    return as_csv if request.param == "text" else lambda rows: write_workbook(tmp_path, rows)


def test_titles_and_blank_rows_keep_true_row_numbers(write):
    reading = read(write([["Orders of May"], [], HEADER, ROWS[0], [], [" ", "\xa0", "", " "], ROWS[1]]))
    assert (reading.cells, reading.all("source_row"), reading.notes) == (CELLS, [4, 7], [])


def test_columns_are_found_in_any_order_case_and_spacing(write):
    rows = [[None, " STORE ", "Remark", None, "amount:", "Cus_tomer", "units"], [None, "S1", "x", None, 12.5, "C1", 3]]
    assert read(write(rows)).cells == CELLS[:1]


def test_the_header_beats_an_alias(write):
    wanted = source({"header": "Sold", "aliases": ["Date"]}, {"header": "Shop", "aliases": ["Store"]})
    assert read(write([["Date", "Sold", "Store"], ["a", "b", "c"]]), wanted).cells == [["b", "c"]]


def test_punctuation_tells_like_headers_apart(write):
    assert read(write([["Tax %", "Tax $"], [5, 7]]), source("Tax $", "Tax%")).cells == [["7", "5"]]


def test_a_header_that_occurs_twice_is_refused(write):
    assert "2 columns headed Amount" in refusal(write([[*HEADER, "amount"], [*ROWS[0], 9]]))


def test_an_empty_cell_shifts_nothing(write):
    assert read(write([["a", "b", "c"], [1, None, 3]]), source("a", "b", "c")).cells == [["1", None, "3"]]


def test_text_is_never_retyped_or_trimmed(write):
    codes = ["020099", "NA", "NULL", "None", "1e5", " x "]
    assert read(write([["Code"], *zip(codes)]), source("Code")).all("c0_text") == codes


def test_no_type_is_guessed_from_the_first_rows(write):
    assert read(write([HEADER, *[ROWS[0]] * 1500, ["TBD", 1, "C", "S"]])).all("c0_text") == ["3"] * 1500 + ["TBD"]


def test_an_impossible_date_is_left_for_sql_to_reject(write):
    assert read(write([["On"], ["2025-05-55"]]), source({"header": "On", "type": "date"})).cells == [["2025-05-55"]]


def test_a_long_cell_is_cut_and_marked(write):
    reading = read(write([HEADER, [1, 2, "é" * 2000, "S"], [1, 2, "é" * 2001, "S"]]))
    assert reading.all("c2_text") == ["é" * 2000, "é" * 200]
    assert reading.all("row_problem") == [
        None,
        f"too_long|Customer|Customer is too long: 4,002 bytes, where 4,000 fit. Shorten it.|{'é' * 200}",
    ]


def test_pad_to_restores_leading_zeros(write):
    reading = read(write([["Zip"], [501], ["A1"], [123456]]), source({"header": "Zip", "pad_to": 5}))
    assert reading.all("c0_text") == ["00501", "A1", "123456"]


def test_a_repeated_header_is_skipped(write):
    reading = read(write([HEADER, ROWS[0], [name.upper() for name in HEADER], ROWS[1]]))
    assert reading.cells == CELLS
    assert "3" in reading.notes[0] and "the header again" in reading.notes[0]


def test_a_second_header_in_another_order_is_refused(write):
    assert "second header in row 3" in refusal(write([HEADER, ROWS[0], ["Amount", "Units", *HEADER[2:]], ROWS[1]]))


def test_data_above_the_header_is_refused_unless_declared(write):
    path = write([["Unit", *HEADER[1:]], ROWS[0], HEADER, ROWS[1]])
    assert "row 2 above it looks like data" in refusal(path)
    assert read(path, source(header_row=3)).cells == CELLS[1:]


@pytest.mark.parametrize(
    "ending",
    [
        [[7, 32.5, "Total", None]],
        [["Grand total:", 32.5, None, None]],
        [[], ["Total", "=SUM(B2:B3)", None, None]],
        [[7, 32.5, None, "S1 Total"]],
        [["Printed on 3 May 2026"]],
        [[], [None, None, "Made by the north office", None], ["Do not forward"]],
    ],
)
def test_totals_and_footers_are_skipped_and_mentioned(write, ending):
    reading = read(write([HEADER, *ROWS, *ending]))
    assert reading.cells == CELLS
    assert len(reading.notes) == 1 and str(3 + len(ending)) in reading.notes[0]


@pytest.mark.parametrize(
    "row",
    [[7, 32.5, "Total", "S1"], [7, 32.5, None, None], [None, None, "Acme Tools", None], ["5;1.5;Acme Tools;S1"], [5]],
)
def test_a_last_row_that_may_be_data_is_staged(write, row):
    assert read(write([HEADER, *ROWS, row])).all("source_row") == [2, 3, 4]


def test_a_remark_among_the_rows_is_staged(write):
    assert read(write([HEADER, ROWS[0], ["ask the north office"], ROWS[1]])).all("source_row") == [2, 3, 4]


def test_totals_that_fill_every_column_do_not_load_unseen(write):
    prices = source("Food", {"header": "Price", "type": "decimal(6,2)"})
    reading = read(write([["Food", "Price"], ["Total Yogurt", None], ["Milk", 2], ["Total", 2]]), prices)
    assert reading.reasons == [None, None, "totals_row"]


def test_a_declared_footer_may_span_batches(write, monkeypatch):
    monkeypatch.setattr(tables, "CHUNK_ROWS", 7)
    monkeypatch.setattr(text, "BLOCK_SIZE", 50)
    monkeypatch.setattr(batches, "BATCH_ROWS", 10)
    assert read(write([HEADER, *ROWS * 50]), source(footer_rows=30)).all("source_row") == list(range(2, 72))


def test_a_file_without_a_header_is_read_by_position(write):
    assert read(write(ROWS), source(header_row=0)).cells == CELLS


def test_a_source_without_headers_takes_only_its_own_files(write):
    path, other = write(ROWS), source("a", "b", name="test.other")
    assert "columns of no source" in refusal(path, source(header_row=0, path="in/legacy_*"), other)
    assert read(path, source(header_row=0, path="in/orders.*"), other).cells == CELLS


def test_an_optional_column_may_be_absent(write):
    reading = read(write([HEADER, ROWS[0]]), source("Store", {"header": "Till", "required": False}))
    assert reading.cells == [["S1", None]] and "Till" in reading.notes[0]


def test_the_source_with_most_columns_wins_and_a_tie_is_refused(write):
    path = write([HEADER, *ROWS])
    assert set(read(path, source("Store", name="test.few"), source()).all("source")) == {"test.orders"}
    assert "test.orders and of test.twin. Choose one with --source" in refusal(path, source(), source(name="test.twin"))


def test_a_missing_column_is_named_with_the_closest_source(write):
    message = refusal(write([["Units", "Amuont", "Customer"]]), source("Units", "x", "y", name="test.far"), source())
    assert 'lacks the columns Amount (is it "Amuont"?), Store of test.orders' in message


def test_a_header_alone_gives_one_empty_batch(write):
    assert [len(batch) for _, batch in read_file(write([HEADER]), [source()], print)] == [0]


def test_a_mended_reject_keeps_its_reference(write):
    reading = read(write([[*HEADER, "Problem", REFERENCE_HEADER], [*ROWS[0], "x", "7-12"], [*ROWS[1], None, None]]))
    assert (reading.cells, reading.all("mends_row")) == (CELLS, ["7-12", None])


def test_only_data_files_are_picked_up():
    names = ["a.XLSX", "a.csv", "a.accdb", "~$a.xlsx", ".~lock.a.xlsx#", "._a.xlsx", "a.laccdb", "README.md"]
    assert [name for name in names if is_data_file(Path(name))] == names[:3]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.xlsx", None, "No such file"),
        ("a.csv", b"", "is empty"),
        ("a.csv", b"\n\n", "holds no rows"),
        ("a.xls", b"<html><table>", "is not a workbook"),
        ("a.xlsx", b"PK\x03\x04 and no more", "damaged"),
        ("a.mdb", b"hello", "is not an Access database"),
        ("~$a.xlsx", b"\x05owner", "lock file"),
    ],
)
def test_what_is_no_data_file_is_refused_by_cause(tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    assert cause in refusal(tmp_path / name)
