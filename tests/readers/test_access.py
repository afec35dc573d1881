import contextlib
import json
import random
import shutil
import struct
import uuid
from datetime import datetime, timedelta
from decimal import Decimal

import pyodbc
import pytest
from pyopenvba.access import AccessDatabase, ColumnSpec

from ingest.errors import RefusedError
from ingest.readers import access, access_drivers
from tests.readers.helpers import CELLS, HEADER, ROWS, read, refusal, source, write_access
from tests.support.servers import require, unavailable

ORDERS = dict(zip(HEADER, ["long", "currency", ("text", 20), ("text", 20)], strict=True))
CALCULATED = "LastFirst LastFirstLen MonthlySalary IsRich AllNames WeeklySalary SalaryTest BoolTest DecimalTest"
CALCULATED += " FloatTest BigNumTest"
KINDS = {
    "long": lambda chance: chance.randint(-(2**31), 2**31 - 1),
    "integer": lambda chance: chance.randint(-32768, 32767),
    "byte": lambda chance: chance.randrange(256),
    "currency": lambda chance: Decimal(chance.randint(-(10 ** (n := chance.choice([4, 14, 14, 18]))), 10**n)).scaleb(
        -4
    ),
    ("decimal", (18, 3)): lambda chance: Decimal(chance.randint(-(10**17), 10**17)).scaleb(-3),
    "single": lambda chance: chance.uniform(-99, 99),
    "double": lambda chance: chance.uniform(-1, 1) * 10 ** chance.randint(-9, 14),
    "datetime": lambda chance: chance.randint(-600_000, 2_900_000) + chance.choice([0.0, 0.25, 0.3]),
    "yesno": lambda chance: chance.random() < 0.5,
    ("text", 255): lambda chance: "".join(
        chance.choices(chance.choice(["ab 1", "aé", "a東😀"]), k=chance.randrange(30))
    ),
    "memo": lambda chance: "mé" * chance.choice([1, 50, 1200]),
    "guid": lambda chance: uuid.UUID(int=chance.getrandbits(128)),
}


def is_same(text, value):
    """Whether a staged cell says what the value does."""
    if value is None or value == "" or text is None:
        return text is None and not value
    if isinstance(value, bool):
        return text == str(value).lower()
    if isinstance(value, datetime):
        return abs(datetime.fromisoformat(text) - value) < timedelta(milliseconds=1)
    if isinstance(value, float):
        return value in (float(text), struct.unpack("f", struct.pack("f", float(text)))[0])
    return Decimal(text) == value if isinstance(value, int | Decimal) else text == str(value)


def assert_same_as_pyopenvba(path, table):
    reading = read(path, source(*table.column_names, table=table.name))
    expected = [list(row.values()) for row in table.rows()]
    assert len(reading.rows) == len(expected)
    for cells, values in zip(reading.cells, expected, strict=True):
        assert all(map(is_same, cells, values)), (cells, values)


@pytest.mark.parametrize("ending", ["accdb", "mdb"])
def test_rows_are_numbered_by_position(tmp_path, ending):
    reading = read(write_access(tmp_path / f"a.{ending}", ORDERS, [ROWS[0], [None] * 4, ROWS[1]]))
    assert (reading.cells, reading.all("source_row"), reading.all("sheet_name")) == (CELLS, [1, 3], ["Orders"] * 2)


@pytest.mark.parametrize("seed", range(8))
def test_pages_decode_as_pyopenvba_reads_them(tmp_path, monkeypatch, seed):
    chance = random.Random(seed)
    monkeypatch.setattr(access, "PAGES_PER_CHUNK", chance.choice([1, 512]))
    kinds = chance.sample(list(KINDS), len(KINDS))
    columns = {"id": "long", "grows": ("text", 255), "dropped": ("text", 9)} | {f"c{n}": k for n, k in enumerate(kinds)}
    rows = [[n, "", "old", *(KINDS[k](chance) if chance.random() < 0.8 else None for k in kinds)] for n in range(90)]

    def age(table, ids):
        chance.shuffle(ids)
        for row in ids[:15]:
            table.update_row(row, {"grows": "東" * 255})  # too long for its page, so it moves
        for row in ids[10:25]:
            table.delete_row(row)
        table.drop_column("dropped")
        table.add_column(ColumnSpec("added", "text", 9))
        table.insert_row({"id": 99, "added": "new"})

    path = write_access(tmp_path / f"a.{['accdb', 'mdb'][seed % 2]}", columns, rows, age)
    assert_same_as_pyopenvba(path, AccessDatabase(path).table("Orders"))


def test_old_far_and_impossible_dates(tmp_path):
    serials = [[-728.0], [-728.25], [2958101.0], [2958465.999988426], [-660000.0]]
    reading = read(write_access(tmp_path / "a.accdb", {"On": "datetime"}, serials), source("On"))
    assert reading.all("c0_text")[:4] == ["1898-01-01", "1898-01-01 06:00:00", "9999-01-01", "9999-12-31 23:59:59"]
    assert reading.reasons == [None, None, None, None, "invalid_date"]


def test_a_long_memo_is_marked_and_typed_numbers_are_unambiguous(tmp_path):
    columns = {"Memo": "memo", "a": "currency", "b": "single", "c": ("decimal", (9, 3))}
    path = write_access(tmp_path / "a.accdb", columns, [["x" * 40_000, 1.234, 1.234, Decimal("1.234")]])
    reading = read(path, source("Memo", *({"header": name, "type": "decimal(9,3)"} for name in "abc")))
    assert (reading.cells, reading.reasons) == ([["x" * 200, "1.2340", "1.2340", "1.2340"]], ["too_long"])


@pytest.mark.parametrize("lost", [100, 4096, 3 * 4096, 60 * 4096])
def test_a_file_cut_short_is_refused(tmp_path, lost):
    path = write_access(tmp_path / "a.accdb", ORDERS, ROWS * 250)
    last = max(AccessDatabase(path).table("Orders").data_pages())
    path.write_bytes(path.read_bytes()[: (last + 1) * 4096 - lost])
    assert "damaged or cut short" in refusal(path)


def test_damaged_pages_raise_nothing_but_a_refusal(tmp_path):
    path = write_access(tmp_path / "a.accdb", ORDERS, ROWS * 100)
    table = AccessDatabase(path).table("Orders")
    sound, chance, survived = path.read_bytes(), random.Random(1), 0
    for attempt in range(100):
        content = bytearray(sound)
        page = chance.choice([*table.data_pages(), table.definition.page])
        for _ in range(3):
            content[page * 4096 + chance.randrange(chance.choice([200, 4096]))] = chance.randrange(256)
        (damaged := tmp_path / f"{attempt}.accdb").write_bytes(content)
        with contextlib.suppress(RefusedError):
            assert len(read(damaged).rows) >= 200
            survived += 1
    assert 0 < survived < 100


def test_files_written_by_access_read_as_jackcess_reads_them(shared):
    require("mdb-json")
    parse = {"TEXT": str, "MEMO": str, "SHORT_DATE_TIME": datetime.fromisoformat, "BOOLEAN": lambda t: t == "true"}
    for line in (shared / "access-samples/expected.jsonl").read_text("utf-8").splitlines():
        table = json.loads(line)
        kept = [(n, *column) for n, column in enumerate(table["columns"]) if column[0] not in CALCULATED.split()]
        wanted = source(*(name for _, name, _ in kept), table=table["table"])
        cells = read(shared / "access-samples" / table["file"], wanted).cells
        assert len(cells) == len(table["rows"]), table["file"]
        for row in table["rows"]:
            values = [row[n] and parse.get(kind, Decimal)(row[n]) for n, _, kind in kept]
            assert any(all(map(is_same, found, values)) for found in cells), (table["file"], values, cells)


def test_files_written_by_access_read_as_pyopenvba_reads_them(shared):
    paths = [*shared.glob("access-samples/*V20*"), shared / "tutorial/SSAccessData.mdb"]
    for path in (path for path in paths if not path.name.startswith(("calc", "encrypted"))):
        for table in AccessDatabase(path).tables():
            assert_same_as_pyopenvba(path, table)


def test_what_needs_another_program_is_refused_by_cause(shared, monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda _: None)
    monkeypatch.setattr(access_drivers, "DRIVER_PREFIX", "no such driver")
    folder = shared / "access-samples"
    for name in CALCULATED.split():
        assert f"{name} is a calculated field" in refusal(folder / "calcFieldTestV2010.accdb", source(name))
    assert "is encrypted" in refusal(folder / "encryptedV2010.accdb")
    assert "Install mdbtools" in refusal(folder / "testV1997.mdb")
    assert '"Table2" as a linked table' in refusal(folder / "linkerTestV2007.accdb", source("ID", table="Table2"))
    assert '"Table2" is a linked table' in read(folder / "linkerTestV2007.accdb", source("ID")).notes[0]


def test_an_access_97_file_cut_short_is_refused(shared, tmp_path):
    require("mdb-json")
    (tmp_path / "a.mdb").write_bytes((shared / "access-samples/testV1997.mdb").read_bytes()[: 20 * 2048])
    assert "damaged or cut short" in refusal(tmp_path / "a.mdb", source("A", "I", table="Table1"))


def test_the_odbc_path_with_mdbtools_standing_in_for_microsofts_driver(tmp_path, monkeypatch):
    if "MDBTools" not in pyodbc.drivers():
        unavailable("The ODBC driver of mdbtools is not installed.")
    monkeypatch.setattr(access_drivers, "DRIVER_PREFIX", "MDBTools")
    monkeypatch.setattr(pyodbc, "drivers", lambda: ["MDBTools"])
    path = write_access(tmp_path / "a.mdb", {"Units": "long", "Store": ("text", 9)}, [[3, "S1"]])
    rows = [
        [chunk.column(0), chunk.column(1)]
        for table in access_drivers.odbc_tables(path, [], None, "is encrypted", "")
        for chunk in table.chunks(0)
    ]
    assert rows == [[[3], ["S1"]]]
