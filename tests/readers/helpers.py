"""Invented rows, and short ways to write and read files of them."""

from dataclasses import dataclass
from pathlib import Path

import msaccessdb
import openpyxl
import pytest
from pyopenvba.access import AccessDatabase, ColumnSpec

from ingest.errors import RefusedError
from ingest.readers import read_file
from ingest.readers.batches import batch_schema
from ingest.sources import Column, Source

HEADER = ["Units", "Amount", "Customer", "Store"]
ROWS = [[3, 12.5, "C1", "S1"], [4, 20, "C2", "S2"]]
CELLS = [["3", "12.5", "C1", "S1"], ["4", "20", "C2", "S2"]]


def source(*columns, name="test.orders", **settings):
    """A column is its header, or a dict of its settings."""
    columns = columns or [
        {"header": "Units", "type": "integer"},
        {"header": "Amount", "type": "decimal(12,2)"},
        *HEADER[2:],
    ]
    declared = [
        Column(name=f"c{number}_text", **(column if isinstance(column, dict) else {"header": column}))
        for number, column in enumerate(columns)
    ]
    return Source(name=name, raw_table="raw", declared_in=Path("sources.yml"), columns=declared, **settings)


@dataclass
class Reading:
    rows: list
    notes: list

    def all(self, name):
        return [row[name] for row in self.rows]

    @property
    def cells(self):
        return [[cell for name, cell in row.items() if name.endswith("_text")] for row in self.rows]

    @property
    def reasons(self):
        return [problem and problem.split("|")[0] for problem in self.all("row_problem")]


def read(path, *sources):
    reading = Reading([], [])
    for taker, batch in read_file(path, sources or [source()], reading.notes.append):
        batch.validate(full=True)
        assert batch.schema == batch_schema(taker)
        reading.rows += [row | {"source": taker.name} for row in batch.to_pylist()]
    return reading


def refusal(path, *sources):
    with pytest.raises(RefusedError) as caught:
        read(path, *sources)
    return str(caught.value)


def write_workbook(folder, rows=None, edit=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, its_rows in (sheets or {"Orders": rows}).items():
        sheet = book.create_sheet(name)
        for row in its_rows:
            sheet.append(row)
    if edit:
        edit(book.worksheets[0])
    book.save(folder / "orders.xlsx")
    return folder / "orders.xlsx"


def write_text(folder, text, encoding="utf-8"):
    (folder / "orders.csv").write_bytes(text.encode(encoding))
    return folder / "orders.csv"


def write_access(path, columns, rows, edit=None):
    """`columns` maps a name to its type, or to its type and size."""
    if path.suffix == ".mdb":
        msaccessdb.create(str(path))
    database = AccessDatabase(path) if path.suffix == ".mdb" else AccessDatabase.create_new(path)
    specs = [ColumnSpec(name, *([kind] if isinstance(kind, str) else kind)) for name, kind in columns.items()]
    table = database.create_table("Orders", specs)
    ids = [table.insert_row(dict(zip(columns, row, strict=True))) for row in rows]
    if edit:
        edit(table, ids)
    database.save()
    return path
