"""Read a file's sheets, tables or lines as batches of text, each for the source whose columns it has.

A format's module yields `Table`s, `headers` finds their sources, and `batches` turns their rows into text.
Nothing heavy is imported until a file is read.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from ingest.errors import RefusedError

if TYPE_CHECKING:
    import pyarrow as pa

    from ingest.readers.tables import Table
    from ingest.sources import Source

REFERENCE_HEADER = "Reject ref"
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
ACCESS_SUFFIXES = (".accdb", ".mdb")
SUFFIXES = (*WORKBOOK_SUFFIXES, *ACCESS_SUFFIXES, ".csv", ".tsv", ".tab", ".psv", ".txt", ".dat", ".prn")

Note = Callable[[str], None]


def is_data_file(path: Path) -> bool:
    """Whether a scan of a folder should pick this up. Office's lock files start with `~$` or `.~lock`."""
    return path.suffix.lower() in SUFFIXES and not path.name.startswith(("~$", ".")) and not path.is_dir()


def read_file(path: Path, sources: Sequence[Source], note: Note) -> Iterator[tuple[Source, pa.RecordBatch]]:
    """Yield every row that a source takes. A RefusedError may follow some batches, which are then void."""
    from ingest.readers.batches import staged_batches
    from ingest.readers.headers import matched_tables

    sources = [source for source in sources if not source.url]
    try:
        for table, match in matched_tables(path, open_tables(path, sources, note), sources, note):
            for batch in staged_batches(table, match, note):
                yield match.source, batch
    except OSError as error:
        raise _cannot_open(path, error) from None


def open_tables(path: Path, sources: Sequence[Source], note: Note) -> Iterator[Table]:
    """The file's tables, each to be read before the next is asked for. `sources` may say how to open it."""
    try:
        yield from import_module(f"{__name__}.{_format(path)}").tables(path, sources, note)
    except OSError as error:
        raise _cannot_open(path, error) from None


def _format(path: Path) -> str:
    """The first bytes decide, because files get renamed."""
    with path.open("rb") as file:
        start = file.read(20)
    if not start:
        raise RefusedError(f"{path} is empty (0 bytes). Copy or save it again.")
    if path.name.startswith("~$"):
        raise RefusedError(f"{path} is the lock file of an open workbook. Load the workbook itself.")
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return "workbook"
    if start[4:19] in (b"Standard Jet DB", b"Standard ACE DB"):
        return "access"
    if path.suffix.lower() in ACCESS_SUFFIXES:
        raise RefusedError(f"{path} is not an Access database, whatever its name says. Ask for the file again.")
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        raise RefusedError(
            f"{path} is not a workbook, whatever its name says. If Excel opens it, save it as .xlsx. "
            "If it is delimited text, rename it to end in .csv."
        )
    return "text"


def _cannot_open(path: Path, error: OSError) -> RefusedError:
    advice = "Check the name." if isinstance(error, FileNotFoundError) else "Check that it is a file you may read."
    return RefusedError(f"{path} can't be read: {error.strerror or error}. {advice}")
