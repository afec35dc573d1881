import contextlib
import random
import struct
import subprocess
import sys
from datetime import date, datetime, time
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
import xlsxwriter
import xlwt
from openpyxl.utils.datetime import CALENDAR_MAC_1904
from xlwt.CompoundDoc import XlsDoc

from ingest.errors import RefusedError
from ingest.readers import workbook_zip
from tests.readers.helpers import CELLS, HEADER, ROWS, read, refusal, source, write_workbook
from tests.support.servers import require

SHEET = "xl/worksheets/sheet1.xml"


def rewrite(path, part, change):
    with ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, change(content) if name == part else content)
    return path


def old_workbook():
    book = xlwt.Workbook()
    sheet = book.add_sheet("Orders")
    for number, row in enumerate([HEADER, *ROWS]):
        for place, cell in enumerate(row):
            sheet.write(number, place, cell)
    return book


def test_typed_cells_become_text_that_reads_one_way(tmp_path):
    expected = [
        (42.0, "42"),
        (0.1, "0.1"),
        (1.234, "1.2340"),
        (-999.125, "-999.1250"),
        (1234.567, "1234.567"),
        (0.125, "0.125"),
        ("1.234", "1.234"),
        (12345678901.5, "12345678901.5"),
        (123456789012345, "123456789012345"),
        (True, "true"),
        (date(2013, 2, 1), "2013-02-01"),
        (datetime(2013, 2, 1, 8, 30), "2013-02-01 08:30:00"),
        (datetime(2013, 2, 1, 0, 0, 0, 250000), "2013-02-01 00:00:00.250"),
        (time(8, 30), "08:30:00"),
        ("#DIV/0!", "#DIV/0!"),
    ]
    path = write_workbook(tmp_path, [["Value"], *([value] for value, _ in expected)])
    reading = read(path, source({"header": "Value", "type": "decimal(20,4)"}))
    assert reading.all("c0_text") == [text for _, text in expected]
    assert not any(reading.reasons)


def test_errors_and_inexact_numbers_are_no_ids(tmp_path):
    reading = read(write_workbook(tmp_path, [["Id"], [1.234], [1001], ["#N/A"], [2**53]]), source("Id"))
    assert reading.all("c0_text") == ["1.234", "1001", "#N/A", "9007199254740992"]
    assert reading.reasons == [None, None, "error_cell", "inexact_number"]


def test_1904_dates(tmp_path):
    def count_from_1904(sheet):
        sheet.parent.epoch = CALENDAR_MAC_1904

    path = write_workbook(tmp_path, [["On"], [date(2013, 2, 1)]], count_from_1904)
    assert read(path, source("On")).cells == [["2013-02-01"]]


@pytest.mark.parametrize("block_bytes", [2**21, 64])
def test_a_formula_without_a_result_is_marked(tmp_path, monkeypatch, block_bytes):
    monkeypatch.setattr(workbook_zip, "BLOCK_BYTES", block_bytes)
    rows = [HEADER, [*ROWS[0], "=1+1"], [4, "=1+1", "C2", "S2"], ["=A2", "=B2", "=C2", "=D2"]]
    reading = read(write_workbook(tmp_path, [[None, *row] for row in rows]))
    assert reading.reasons == [None, "uncached_formula", "uncached_formula"]
    assert reading.all("row_problem")[1].startswith("uncached_formula|Amount|Amount is a formula with no saved result")


def test_a_saved_result_is_read_but_a_placeholder_zero_is_not(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "Units")
        sheet.write_formula(1, 0, "=1+1", value=2)
        sheet.write_formula(2, 0, "=1+1")
    reading = read(tmp_path / "a.xlsx", source("Units"))
    assert (reading.cells, reading.reasons) == ([["2"], [None]], [None, "uncached_formula"])


def test_a_merged_id_fills_down_but_a_merged_amount_does_not(tmp_path):
    def merge(sheet):
        for cells in ("A1:A2", "B1:B2", "C1:C2", "D1:D2", "D3:D5", "B4:B5", "C6:C7"):
            sheet.merge_cells(cells)

    rows = [HEADER, [], [1, 5, "C1", 17], [2, 6, "C2"], [3, None, "C3"], [4, 7, "#N/A", "S"], [5, 8, None, "S"]]
    reading = read(write_workbook(tmp_path, rows, merge))
    assert reading.all("c3_text") == ["17", "17", "17", "S", "S"]
    assert reading.reasons == [None, None, "merged_cell", "error_cell", "error_cell"]


def test_each_sheet_goes_to_its_source_and_others_are_mentioned(tmp_path):
    sheets = {"May": [HEADER, ROWS[0]], "Notes": [["call Ann"]], "Blank": [], "June": [HEADER, ROWS[1]]}
    path = write_workbook(tmp_path, **sheets, Stores=[["Store", "City"], ["S1", "Oslo"]])
    reading = read(path, source(), source("Store", "City", name="test.stores"))
    assert reading.all("sheet_name") == ["May", "June", "Stores"]
    assert reading.all("source") == ["test.orders", "test.orders", "test.stores"]
    assert reading.notes == ['Skipped sheet "Notes", which holds data: no source takes it.']


def test_a_month_with_a_mistyped_header_is_not_lost(tmp_path):
    path = write_workbook(tmp_path, May=[HEADER, ROWS[0]], June=[["Qty", *HEADER[1:]], ROWS[1]])
    assert 'sheet "June", lacks the column Units' in refusal(path)
    assert read(path, source(sheet="m*")).cells == CELLS[:1]
    assert 'has no sheet "July" (it has "May", "June")' in refusal(path, source(sheet="July"))


def test_a_hidden_sheet_is_read_and_mentioned(tmp_path):
    path = write_workbook(
        tmp_path, edit=lambda sheet: setattr(sheet, "sheet_state", "hidden"), May=[HEADER, *ROWS], B=[]
    )
    reading = read(path)
    assert (reading.cells, reading.notes) == (CELLS, ['Read sheet "May", which is hidden.'])


@pytest.mark.parametrize("name", ["a.xls", "a.csv", "a.XLSM", "a"])
def test_a_renamed_workbook_is_read(tmp_path, name):
    assert read(write_workbook(tmp_path, [HEADER, *ROWS]).rename(tmp_path / name)).cells == CELLS


@pytest.mark.parametrize("ending", ["xlsx", "xlsm", "xls", "ods"])
def test_libreoffice_files_give_the_same_cells(tmp_path, tmp_path_factory, ending):
    rows = [["May"], [], [None, *HEADER, "On"], [None, "=1+2", 12.5, "007", "Süd", date(2013, 2, 1)]]
    rows += [[None, "=1-1", 1.234, "=NA()", '=""', datetime(2013, 2, 1, 8, 30)]]
    path = write_workbook(tmp_path, rows, lambda sheet: sheet.merge_cells("A1:D1"))
    profile = f"-env:UserInstallation={(tmp_path_factory.getbasetemp() / 'office').as_uri()}"
    command = [require("soffice"), profile, "--headless", "--convert-to", ending, "--outdir", tmp_path / "saved", path]
    subprocess.run(command, check=True, capture_output=True, timeout=120)
    wanted = source("Units", {"header": "Amount", "type": "decimal(9,3)"}, "Customer", "Store", "On")
    reading = read(tmp_path / "saved" / f"orders.{ending}", wanted)
    assert reading.cells == [
        ["3", "12.5", "007", "Süd", "2013-02-01"],
        ["0", "1.2340", "#N/A", None, "2013-02-01 08:30:00"],
    ]
    assert (reading.all("source_row"), reading.reasons) == ([4, 5], [None, "error_cell"])


def test_a_binary_workbook(tmp_path):
    """No library at hand writes .xlsb, so this one is put together from its records."""

    def record(kind, body=b""):
        return (bytes([kind]) if kind < 128 else bytes([kind & 127 | 128, kind >> 7])) + bytes([len(body)]) + body

    def wide(text):
        return struct.pack("<I", len(text)) + text.encode("utf-16-le")

    sheet = record(129) + record(148, struct.pack("<4I", 0, 2, 0, 3)) + record(145)
    for number, row in enumerate([HEADER, *ROWS]):
        sheet += record(0, struct.pack("<I13x", number))
        for place, cell in enumerate(row):
            kind, value = (6, wide(cell)) if isinstance(cell, str) else (5, struct.pack("<d", cell))
            sheet += record(kind, struct.pack("<II", place, 0) + value)
    with ZipFile(tmp_path / "a.xlsb", "w") as archive:
        listed = record(156, bytes(8) + wide("rId1") + wide("Orders"))
        archive.writestr("xl/workbook.bin", record(131) + listed + record(144) + record(157) + record(132))
        link = '<Relationships><Relationship Id="rId1" Target="worksheets/sheet1.bin"/></Relationships>'
        archive.writestr("xl/_rels/workbook.bin.rels", link)
        archive.writestr("xl/worksheets/sheet1.bin", sheet + record(146) + record(130))
    assert read(tmp_path / "a.xlsb").cells == CELLS


def test_a_password_is_named_as_the_cause(tmp_path):
    # In an .xls, a FILEPASS record follows the first. An .xlsx is wrapped in a stream named EncryptedPackage.
    stream = old_workbook().get_biff_data()
    XlsDoc().save(tmp_path / "a.xls", stream[:20] + struct.pack("<3H4x", 0x2F, 6, 1) + stream[20:])
    plain, wrapped = (f"{name}\0".encode("utf-16-le") for name in ("Workbook", "EncryptedPackage"))
    entries = [name.ljust(64, b"\0") + struct.pack("<H", len(name)) for name in (plain, wrapped)]
    (tmp_path / "a.xlsx").write_bytes((tmp_path / "a.xls").read_bytes().replace(*entries))
    assert "protected by a password" in refusal(tmp_path / "a.xls")
    assert "protected by a password" in refusal(tmp_path / "a.xlsx")


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the cap on memory.")
@pytest.mark.parametrize("cause", ["100,000,000 cells", "unzips to", "larger than 1 GiB"])
def test_past_a_limit_comes_a_refusal_within_a_cap_on_memory_and_time(tmp_path, cause):
    path = write_workbook(tmp_path, [HEADER, *ROWS], lambda sheet: "cells" in cause and sheet.cell(2**20, 2**14, "x"))
    if cause == "unzips to":
        rewrite(path, SHEET, lambda xml: xml + b" " * 80 * 2**20)
    if cause == "larger than 1 GiB":
        with path.open("ab") as file:
            file.truncate(2**30 + 1)
    script = (
        "import resource, sys, pathlib; from tests.readers.helpers import refusal; import ingest.readers.workbook;"
        "used = int(open('/proc/self/statm').read().split()[5]) * resource.getpagesize();"
        "resource.setrlimit(resource.RLIMIT_DATA, (used + 2**28,) * 2); print(refusal(pathlib.Path(sys.argv[1])))"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, path], cwd=Path(__file__).parents[2], capture_output=True, text=True, timeout=60
    )
    assert cause in done.stdout, done.stderr


@pytest.mark.parametrize("ending", ["xlsx", "xls"])
def test_a_workbook_cut_short_is_refused(tmp_path, ending):
    old_workbook().save(tmp_path / "orders.xls")
    path = write_workbook(tmp_path, [HEADER, *ROWS]).with_suffix(f".{ending}")
    path.write_bytes(path.read_bytes()[:1500])
    assert "damaged, cut short" in refusal(path)


def test_a_damaged_sheet_raises_nothing_but_a_refusal(tmp_path):
    chance = random.Random(1)
    path = write_workbook(tmp_path, [[*HEADER, "On"], [*ROWS[0], date(2020, 1, 1)], [1, "=A1", "C", "S"]])
    sound = path.read_bytes()

    def damage(xml):
        at = chance.randrange(xml.index(b"<sheetData"), xml.index(b"</sheetData"))
        return xml[:at] + chance.choice([b"", b"9", b"-", b"e99", b"<", b"\xff"]) + xml[at + chance.randrange(3) :]

    survived = 0
    for _ in range(100):
        path.write_bytes(sound)
        with contextlib.suppress(RefusedError):
            survived += bool(read(rewrite(path, SHEET, damage), source(*HEADER, "On")).rows)
    assert 0 < survived < 100
