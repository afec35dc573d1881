"""A table or query of another database, streamed over a SQLAlchemy URL: whole, or from a bookmark on."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any
from urllib.parse import quote, quote_plus, unquote_plus

import pyarrow as pa

from ingest.errors import IngestError, WrongCallError, missing_extra
from ingest.readers.batches import staged_batches
from ingest.readers.cells import spelled
from ingest.readers.headers import check_match, match_row, positions_of
from ingest.readers.tables import CHUNK_ROWS, Table, chunked
from ingest.sources import PLACEHOLDER, URL_PASSWORD, Source, from_environment

try:
    import sqlalchemy as sa
except ImportError:
    sa = None  # type: ignore[assignment]

# The drivers that our extras install, for URLs that name none.
DRIVERS = {"postgresql": "psycopg2", "mysql": "pymysql", "mariadb": "pymysql", "oracle": "oracledb"}
EXTRAS = {"psycopg2": "postgres", "pymysql": "mysql", "oracledb": "oracle", "pyodbc": "odbc"}
CURSOR_TYPES: dict[str, Callable[[str], Any]] = {
    "int": int,
    "float": float,
    "Decimal": Decimal,
    "str": str,
    "date": date.fromisoformat,
    "datetime": datetime.fromisoformat,
    "NoneType": lambda _: None,
}

Row = Sequence[Any]


@dataclass(frozen=True)
class Bookmark:
    """How far a source has been read."""

    value: str  # the highest cursor after its type, as in `date:2026-05-01`
    seen: tuple[str, ...]  # a hash for each row that has this cursor or none, since the next query finds them again


def read_database(source: Source, after: Bookmark | None) -> "DatabaseRows":
    if sa is None:
        raise missing_extra(f"SQLAlchemy, which reads {source.name},", "databases")
    return DatabaseRows(source, after)


class DatabaseRows:
    """Yields at least one batch. After the last, `bookmark` says where to go on and `notes` what to mention."""

    def __init__(self, source: Source, after: Bookmark | None) -> None:
        self.source, self.after = source, after
        self.bookmark: Bookmark | None = None
        self.notes: list[str] = []

    def __iter__(self) -> Iterator[pa.RecordBatch]:
        url = _filled_url(self.source.url or "")
        try:
            # Never committed, so even a query that writes leaves nothing behind where the database can undo it.
            with _engine(url, self.source).connect() as connection:
                yield from self._batches(connection.execution_options(yield_per=CHUNK_ROWS))
        except IngestError:
            raise
        except Exception as error:  # drivers raise more than SQLAlchemy wraps
            said = _without_passwords(" ".join(str(getattr(error, "orig", None) or error).split()), url)
            raise IngestError(
                f"Can't read {self.source.name}: {said.rstrip('.')}. "
                f"Check that the database is up, and the source's settings in {self.source.declared_in}."
            ) from None

    def _batches(self, connection: "sa.Connection") -> Iterator[pa.RecordBatch]:
        source = self.source
        result = connection.execute(self._statement(connection))
        headers = list(result.keys())
        place = f"The {'query' if source.query else 'table'} of {source.name}"
        match = match_row(source, 0, headers)
        if not match.is_whole:
            raise WrongCallError(f"{place} {match.shortfall()}. Check the columns in {source.declared_in}.")
        parts: Iterator[Sequence[Row]] = result.partitions(CHUNK_ROWS)
        if source.cursor:
            used = [*(places[0] for places in match.places if places), self._cursor_position(headers)]
            parts = self._unseen(parts, used)
        table = Table("table", None, place, [], lambda _: chunked(chain.from_iterable(parts)))
        check_match(table, match, self.notes.append)
        yield from staged_batches(table, match, self.notes.append)

    def _statement(self, connection: "sa.Connection") -> "sa.Executable":
        # To SQLAlchemy, a colon would start a parameter.
        query = (self.source.query or "").strip().rstrip(";").replace(":", r"\:")
        if query and not self.source.cursor:
            return sa.text(query)
        schema, _, name = (self.source.table or "").rpartition(".")
        origin = sa.text(f"({query}\n) source_query") if query else sa.table(name, schema=schema or None)
        everything = sa.select(sa.text("*")).select_from(origin)
        if not self.source.cursor:
            return everything
        with connection.execute(everything.where(sa.text("1 = 0"))) as no_rows:
            headers = list(no_rows.keys())
        cursor: Any = sa.column(headers[self._cursor_position(headers)])
        if (lowest := self._last_cursor()) is not None:
            everything = everything.where((cursor >= lowest) | cursor.is_(None))
        return everything.order_by(cursor)

    def _cursor_position(self, headers: list[str]) -> int:
        if not (places := positions_of([self.source.cursor or ""], headers)):
            raise WrongCallError(
                f"{self.source.name} has no column {self.source.cursor} (it has {', '.join(headers)}). "
                f"Set `cursor` in {self.source.declared_in}."
            )
        return places[0]

    def _last_cursor(self) -> Any:
        kind, _, text = (self.after.value if self.after else "NoneType").partition(":")
        return CURSOR_TYPES[kind](text)

    def _unseen(self, parts: Iterator[Sequence[Row]], used: list[int]) -> Iterator[list[Row]]:
        """Drop the rows that the last read took, and make the next bookmark. Rows come in the cursor's order."""
        at, digest = used[-1], partial(_digest, used)
        lowest = highest = self._last_cursor()
        seen = Counter(self.after.seen if self.after else ())
        is_moment = isinstance(lowest, datetime)
        without_cursor: list[str] = []
        tied: list[Row] = []
        for rows in parts:
            fresh = []
            for row in rows:
                cursor = row[at]
                if cursor is None:
                    without_cursor.append(digest(row))
                elif is_moment and cursor < lowest:  # found by a driver that binds whole seconds
                    continue
                elif _as_compared(cursor) == _as_compared(highest):
                    tied.append(row)
                else:
                    highest, tied = cursor, [row]
                if (
                    seen
                    and (cursor is None or _as_compared(cursor) == _as_compared(lowest))
                    and seen[key := digest(row)]
                ):
                    seen[key] -= 1
                else:
                    fresh.append(row)
            yield fresh
        if type(highest).__name__ not in CURSOR_TYPES:
            raise WrongCallError(f"{self.source.name}: `cursor` must be a column of numbers, dates or text.")
        hashes = sorted([*map(digest, tied), *without_cursor])
        self.bookmark = Bookmark(f"{type(highest).__name__}:{highest}", tuple(hashes))


def _as_compared(cursor: Any) -> Any:
    """To a database, texts that differ in case or trailing spaces may be a tie."""
    return cursor.rstrip().casefold() if type(cursor) is str else cursor


def _digest(positions: list[int], row: Row) -> str:
    values = (row[position] for position in positions)
    # The same moment is the same value, whatever the session's time zone.
    cells = (
        value.timestamp() if getattr(value, "tzinfo", None) and type(value) is datetime else value for value in values
    )
    text = repr([None if cell is None else str(spelled(cell, None)) for cell in cells])
    return hashlib.blake2b(text.encode(), digest_size=10).hexdigest()


def _filled_url(url: str) -> str:
    def fill(placeholder: re.Match[str]) -> str:
        # In a user name, a password or a parameter, characters such as @ and & need escaping.
        needs_escaping = "@" in url[placeholder.end() :] or "?" in url[: placeholder.start()]
        value = from_environment(placeholder[1])
        return quote(value, safe="") if needs_escaping else value

    return PLACEHOLDER.sub(fill, url)


def _engine(text: str, source: Source) -> "sa.Engine":
    try:
        url = sa.make_url(text)
        # The driver's error would show the end of such a password as the host.
        is_valid = "@" not in (url.host or "")
    except (sa.exc.ArgumentError, ValueError):
        is_valid = False
    if not is_valid:
        raise WrongCallError(
            f"The `url` of {source.name} is not of the form postgresql://user:${{PASSWORD}}@host:port/database. "
            f"Mend it in {source.declared_in}. In a variable that holds a whole URL, write a password's @ as %40."
        )
    backend, _, driver = url.drivername.partition("+")
    if backend == "odbc":
        sa.dialects.registry.register("odbc", "ingest.readers.odbc_dialect", "PlainOdbcDialect")
    backend = "postgresql" if backend == "postgres" else backend
    driver = driver or DRIVERS.get(backend, "")
    if backend == "sqlite" and "uri" not in url.query and not Path(url.database or "").is_file():
        raise IngestError(f"Can't read {source.name}: there is no file {url.database}. Check its `url`.")
    try:
        return sa.create_engine(url.set(drivername=f"{backend}+{driver}".rstrip("+")), poolclass=sa.NullPool)
    except ImportError as error:
        if error.name in EXTRAS:
            raise missing_extra(f"The driver {error.name}, which reads {source.name},", EXTRAS[error.name]) from None
        raise IngestError(f"Can't read {source.name}: {error}. Install the driver that its `url` names.") from None


def _without_passwords(message: str, url: str) -> str:
    for written in filter(None, chain.from_iterable(URL_PASSWORD.findall(url))):
        plain = unquote_plus(written)
        for form in (written, plain, plain.strip("{}"), quote_plus(plain)):
            message = message.replace(form, "***") if form else message
    return message
