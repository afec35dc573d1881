"""Access files (.mdb, .accdb). pyopenvba reads the catalog of Access 2000 and later, with nothing to install."""

import mmap
import struct
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from pyopenvba.access import AccessDatabase
from pyopenvba.access import Table as AccessTable

from ingest.errors import RefusedError
from ingest.readers import Note, access_drivers
from ingest.readers.access_pages import PAGE_SIZE, Rows, why_unreadable
from ingest.readers.cells import Values
from ingest.readers.tables import Chunk, Table
from ingest.sources import Source

MAX_FILE_BYTES = 2**31 + 2**27  # Access itself stops at 2 GiB
PAGES_PER_CHUNK = 512
INDEX_COUNTS = 0x2F  # where a table's definition has them
# The catalog's kinds of object that only Access's own engine can read.
NEEDS_ENGINE = {4: "linked table", 5: "saved query", 6: "linked table"}


def tables(path: Path, sources: Sequence[Source], note: Note) -> Iterator[Table]:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise RefusedError(f"{path} is larger than any Access database (2 GiB). Ask for the file again.")
    with path.open("rb") as file:
        content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    if content[20:21] == b"\0":
        yield from access_drivers.access_97_tables(path, sources)
        return
    with _refusing(path):
        database = _open(content)
    if database.header.encoding_key:
        advice = "In Access, save a copy without the password or encoding"
        yield from access_drivers.odbc_tables(path, sources, None, "is encrypted", advice)
        return
    with _refusing(path):
        stored = [database.table(name) for name in database.table_names() if not name.startswith("~")]
        others = {e.name: NEEDS_ENGINE[e.type] for e in database.catalog() if e.type in NEEDS_ENGINE}
    # A link leads wherever the sender pointed it, so it is followed only where a source names it.
    named = {source.table.casefold() for source in sources if source.table}
    advice = "In Access, copy its rows into an ordinary table"
    for name, kind in others.items():
        if name.casefold() in named:
            yield from access_drivers.odbc_tables(path, sources, [name], f'has "{name}" as a {kind}', advice)
        elif kind == "linked table" and not name.startswith("~"):
            left = f'"{name}" is a linked table, whose rows are in another database. Load that, or name it in `table`.'
            if not stored and not named:
                raise RefusedError(f"{path} has no tables of its own. {left}")
            note(f"Not read: {left}")
    for table in stored:
        yield Table(
            "table",
            table.name,
            f'{path}, table "{table.name}",',
            [(0, table.column_names)],
            partial(_chunks, path, table, np.frombuffer(content, np.uint8), note),
            unreadable={place: why for place, column in enumerate(table.columns) if (why := why_unreadable(column))},
            is_empty=not table.row_count,
        )


class _Database(AccessDatabase):
    def definition(self, page: int) -> Any:
        # pyopenvba believes a damaged count of indexes, and loops billions of times.
        if max(struct.unpack_from("<2I", self.store.read(page), INDEX_COUNTS)) > 1000:
            raise ValueError(f"page {page} does not describe a table")
        return super().definition(page)


def _open(content: mmap.mmap) -> AccessDatabase:
    if len(content) % PAGE_SIZE:
        raise ValueError("it ends in the middle of a page")
    # Given the whole file, pyopenvba would hold two copies of it in memory.
    database = _Database(content[: 2 * PAGE_SIZE])
    database.store._data = content
    return database


def _chunks(path: Path, table: AccessTable, content: np.ndarray, note: Note, _header_row: int) -> Iterator[Chunk]:
    def column(rows: Rows, position: int) -> Values:
        with _refusing(path):
            return rows.values(table.columns[position])

    count = 0
    with _refusing(path):
        pages = np.array(table.data_pages(), np.int64)
    for start in range(0, len(pages), PAGES_PER_CHUNK):
        with _refusing(path):
            rows = Rows(table, content, pages[start : start + PAGES_PER_CHUNK])
        if len(rows):
            yield Chunk(np.arange(len(rows)) + count + 1, len(table.columns), partial(column, rows))
        count += len(rows)
    counts = f'table "{table.name}" has {count:,} rows where its header says {table.row_count:,}'
    # A file cut between two pages shows no other sign.
    if count < table.row_count:
        raise access_drivers.damaged(path, counts)
    if count > table.row_count:
        note(f"The {counts}. All were read; Compact and Repair in Access corrects the count.")


@contextmanager
def _refusing(path: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # damaged bytes lead pyopenvba into errors of every kind
        raise access_drivers.damaged(path, str(error)) from None
