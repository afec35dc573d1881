from __future__ import annotations

import re
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

from ingest.console import warn
from ingest.errors import IngestError

if TYPE_CHECKING:
    import pyarrow as pa

Row = dict[str, Any]
FETCH_ROWS = 20_000


class Warehouse(ABC):
    """SQL is written with `:name` for a value and `{schema}` for the target's schema."""

    errors: tuple[type[Exception], ...]
    placeholder: str
    advice: str
    # Type codes, as a cursor's description gives them.
    padded_types: tuple[Any, ...] = ()
    unsortable_types: tuple[Any, ...] = ()

    def __init__(self, credentials: Any, wait_seconds: float) -> None:
        self.credentials = credentials
        self.wait_seconds = wait_seconds
        self.schema = self.quoted(credentials.schema)
        self.handle = self.open()

    @abstractmethod
    def append(self, table: str, rows: pa.Table) -> None:
        """Add rows by the database's bulk path."""

    @abstractmethod
    def try_lock(self) -> bool:
        """Take the lock that lets one run go at a time. It must die with the process."""

    def open(self) -> Any:
        from dbt.adapters.contracts.connection import Connection, Identifier
        from dbt.adapters.factory import get_adapter_class_by_name
        from dbt_common.exceptions import DbtRuntimeError

        connection = Connection(type=Identifier(self.credentials.type), name="ingest", credentials=self.credentials)
        failures: tuple[type[Exception], ...] = (DbtRuntimeError, OSError, *self.errors)
        try:
            return get_adapter_class_by_name(self.credentials.type).ConnectionManager.open(connection).handle
        except failures as error:
            cause = self.without_password(" ".join(str(getattr(error, "msg", error)).split()))
            raise IngestError(f"Can't reach the {self.credentials.type} warehouse: {cause}\n{self.advice}") from None

    def close(self) -> None:
        with suppress(*self.errors):
            self.handle.close()

    def without_password(self, text: str) -> str:
        password = getattr(self.credentials, "password", None)
        return text.replace(password, "***") if password else text

    def quoted(self, name: str) -> str:
        return '"' + name.replace('"', '""') + '"'

    def next_number(self, sequence: str) -> int:
        return int(self.value(f"select nextval('{{schema}}.{sequence}')"))

    def execute(self, sql: str, **values: Any) -> Any:
        return self._execute(self.handle.cursor(), sql, values)

    def rows(self, sql: str, **values: Any) -> list[Row]:
        cursor = self.execute(sql, **values)
        names = [column[0].lower() for column in cursor.description]
        return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]

    def value(self, sql: str, **values: Any) -> Any:
        rows = self.execute(sql, **values).fetchall()
        return rows[0][0] if rows else None

    def insert(self, table: str, **values: Any) -> None:
        self.execute(f"insert into {{schema}}.{table} ({', '.join(values)}) values (:{', :'.join(values)})", **values)

    @contextmanager
    def stream(self, sql: str) -> Iterator[tuple[list[str], Iterator[Sequence[tuple[Any, ...]]]]]:
        """The names of a result's columns, and its rows in parts, in constant memory."""
        with self.transaction():
            cursor = self._execute(self.streaming_cursor(), sql, {})
            first = cursor.fetchmany(FETCH_ROWS)

            def parts(part: Sequence[tuple[Any, ...]]) -> Iterator[Sequence[tuple[Any, ...]]]:
                while part:
                    yield part
                    part = cursor.fetchmany(FETCH_ROWS)

            yield [column[0] for column in cursor.description], parts(first)

    def sort_key(self, position: int, column: Sequence[Any]) -> str:
        """What follows `order by` to sort a described column, and its text by code point."""
        return str(position)

    def streaming_cursor(self) -> Any:
        return self.handle.cursor()

    def columns(self, table: str) -> set[str]:
        """The columns of a table in the target's schema; none if it is absent."""
        sql = "select column_name from information_schema.columns where table_schema = :owner and table_name = :name"
        return {row["column_name"].lower() for row in self.rows(sql, owner=self.credentials.schema, name=table.lower())}

    def begin(self) -> None:
        self.execute("begin")

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self.begin()
        try:
            yield
        except BaseException:
            with suppress(*self.errors):
                self.execute("rollback")
            raise
        self.execute("commit")

    def lock(self) -> None:
        self.wait_for(self.try_lock)

    def wait_for(self, attempt: Callable[[], bool]) -> None:
        if attempt():
            return
        deadline = time.monotonic() + self.wait_seconds
        if self.wait_seconds:
            warn(f"Another process is using this warehouse. Waiting up to {self.wait_seconds:g} seconds for it.")
        while time.monotonic() < deadline:
            time.sleep(0.2)
            if attempt():
                return
        raise IngestError(
            "Another process is using this warehouse, so nothing was done. Run again later, or raise --wait."
        )

    def _execute(self, cursor: Any, sql: str, values: dict[str, Any]) -> Any:
        sql = sql.replace("{schema}", self.schema)
        if values:
            cursor.execute(re.sub(r"(?<![:\w]):(\w+)", self.placeholder, sql), values)
        else:
            cursor.execute(sql)
        return cursor
