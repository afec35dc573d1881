"""What pyopenvba can't read of Access, through a program that the user installed: mdbtools or Microsoft's driver."""

import json
import os
import re
import shutil
import subprocess
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any

from ingest.errors import RefusedError
from ingest.readers.cells import Fault
from ingest.readers.tables import Chunk, Table, chunked
from ingest.sources import PLACEHOLDER, Source, from_environment

# odbc-mdbtools is left out on purpose: it reads the Integer -23 as 65513.
DRIVER_PREFIX = "Microsoft Access Driver"
LOST_DATE = Fault("invalid_date", "is a date that mdbtools can't read. Save the database in a newer format.")


def damaged(path: Path, sign: str) -> RefusedError:
    return RefusedError(
        f"{path} is damaged or cut short: {sign}. Copy it again, or run Compact and Repair on it in Access."
    )


def access_97_tables(path: Path, sources: Sequence[Source]) -> Iterator[Table]:
    if not shutil.which("mdb-json"):
        advice = "Install mdbtools 1.0 or later, or save it in a newer format with Access 2010 or earlier"
        yield from odbc_tables(path, sources, None, "is an Access 97 database", advice)
        return
    if path.stat().st_size % 2048:
        raise damaged(path, "it ends in the middle of a page")
    for name in list(_mdbtools(path, "mdb-tables", "-1")):
        with closing(_mdbtools(path, "mdb-export", "-d", "\t", table=name)) as lines:
            headers = next(lines, "").split("\t")
        count = int(list(_mdbtools(path, "mdb-count", table=name))[-1])
        chunks = partial(_exported_chunks, path, name, headers, count)
        yield Table("table", name, f'{path}, table "{name}",', [(0, headers)], chunks, is_empty=not count)


def odbc_tables(
    path: Path, sources: Sequence[Source], names: list[str] | None, cause: str, advice: str
) -> Iterator[Table]:
    """The named tables or queries, or else all ordinary tables and whatever a source names."""
    try:
        import pyodbc

        drivers = [driver for driver in pyodbc.drivers() if driver.startswith(DRIVER_PREFIX)]
    except ImportError:
        drivers = []
    if not drivers:
        raise RefusedError(
            f"{path} {cause}, which can't be read with what is installed. {advice}. "
            'On Windows you can instead install Microsoft\'s Access driver and run: pip install ".[odbc]"'
        )
    variable = next((PLACEHOLDER.sub(r"\1", source.password) for source in sources if source.password), None)
    password = from_environment(variable) if variable else ""
    settings = {"DRIVER": max(drivers, key=len), "DBQ": str(path.resolve()), "PWD": password}

    def refusal(error: Exception) -> RefusedError:
        said = str(error).replace(password, "***") if password else error
        return RefusedError(f"{path} {cause}, and the Access driver failed: {said}. Check `password`. {advice}.")

    def chunks(cursor: Any, _header_row: int) -> Iterator[Chunk]:
        try:
            yield from chunked(cursor)
        except pyodbc.Error as error:
            raise refusal(error) from None

    try:
        text = ";".join(f"{key}={_odbc_value(value)}" for key, value in settings.items() if value)
        with closing(pyodbc.connect(text, readonly=True, autocommit=True)) as connection:
            wanted = {source.table.casefold() for source in sources if source.table}
            listed = [] if names else connection.cursor().tables().fetchall()
            for name in names or [row[2] for row in listed if row[3] == "TABLE" or row[2].casefold() in wanted]:
                if "]" in name:
                    raise damaged(path, "a table has a name that Access doesn't allow")
                cursor = connection.cursor().execute(f"select * from [{name}]")
                headers = [column[0] for column in cursor.description]
                yield Table("table", name, f'{path}, table "{name}",', [(0, headers)], partial(chunks, cursor))
    except pyodbc.Error as error:
        raise refusal(error) from None


def _odbc_value(value: str) -> str:
    return "{" + value.replace("}", "}}") + "}" if set(value) & set(";{}=(") else value


def _exported_chunks(path: Path, name: str, headers: list[str], count: int, _header_row: int) -> Iterator[Chunk]:
    schema = "\n".join(_mdbtools(path, "mdb-schema", "-T", name))
    yes_no = set(re.findall(r"\[(.+)\]\s+Boolean", schema))  # mdb-json prints these as 1 and 0
    lines = _mdbtools(path, "mdb-json", "-D", "%Y-%m-%d", "-T", "%Y-%m-%d %H:%M:%S", table=name)
    records = map(json.JSONDecoder(parse_float=Decimal, strict=False).decode, lines)
    read = 0
    try:
        for chunk in chunked([_exported_cell(record.get(h), h in yes_no) for h in headers] for record in records):
            read += len(chunk.numbers)
            yield chunk
    except ValueError:
        raise damaged(path, f'mdbtools garbled a row of table "{name}"') from None
    if read < count:
        raise damaged(path, f'table "{name}" has {read:,} rows where its header says {count:,}')


def _exported_cell(value: Any, is_yes_no: bool) -> Any:
    if is_yes_no:
        return bool(value)
    if isinstance(value, str) and len(value) in (10, 19) and value[4:8:3] == "--":
        return LOST_DATE if value.startswith("1900-01-00") else value.removesuffix(" 00:00:00")
    return value


def _mdbtools(path: Path, *command: str, table: str | None = None) -> Generator[str, None, None]:
    """Yield the lines that one of its programs prints."""
    arguments = [*command, "--", str(path), *([table] if table else [])]
    environment = os.environ | {"LC_ALL": "C.UTF-8"}  # for accents in a table's name
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=environment) as program:
        for line in program.stdout or ():
            yield line.decode(errors="replace").rstrip("\r\n")
    if program.returncode:
        raise damaged(path, f"{command[0]} can't read it")
