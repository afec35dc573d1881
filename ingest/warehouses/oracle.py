from __future__ import annotations

from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

import oracledb

from ingest.errors import IngestError, RefusedError
from ingest.warehouses.base import FETCH_ROWS, Warehouse

if TYPE_CHECKING:
    import pyarrow as pa

RESOURCE_BUSY = 54
BIND_ROWS = 10_000


class Database(Warehouse):
    errors = (oracledb.Error,)
    placeholder = r":\1"
    advice = "Check the DBT_ORACLE_* variables; docs/oracle.md lists them."
    padded_types = (oracledb.DB_TYPE_CHAR, oracledb.DB_TYPE_NCHAR)
    unsortable_types = (oracledb.DB_TYPE_CLOB, oracledb.DB_TYPE_NCLOB, oracledb.DB_TYPE_BLOB)
    lock_holder: Any = None
    storable = frozenset(map(chr, range(128)))

    def open(self) -> Any:
        if not self.credentials.get_dsn() or not self.credentials.schema:
            raise IngestError(
                "The Oracle warehouse is not named. Set DBT_ORACLE_USER, and one of DBT_ORACLE_HOST, "
                "DBT_ORACLE_TNS_NAME and DBT_ORACLE_CONNECT_STRING; docs/oracle.md lists the variables."
            )
        handle = super().open()
        # Autonomous Database turns it on, and a table changed in parallel can't be read before the commit.
        handle.cursor().execute("alter session disable parallel dml")
        return handle

    @cached_property
    def character_set(self) -> str:
        return str(self.value("select value from nls_database_parameters where parameter = 'NLS_CHARACTERSET'"))

    def quoted(self, name: str) -> str:
        """dbt leaves Oracle's names unquoted, so that they fold to upper case."""
        return name

    def begin(self) -> None:
        """A transaction starts with its first change."""

    def next_number(self, sequence: str) -> int:
        return int(self.value(f"select {{schema}}.{sequence}.nextval from dual"))

    def columns(self, table: str) -> set[str]:
        sql = "select column_name from all_tab_columns where owner = :owner_name and table_name = :name"
        return {
            row["column_name"].lower() for row in self.rows(sql, owner_name=self.schema.upper(), name=table.upper())
        }

    def try_lock(self) -> bool:
        """DBMS_LOCK needs a grant. A row lock needs none, on a connection that never commits."""
        self.lock_holder = self.lock_holder or self.open()
        try:
            sql = "select setting from {schema}.ingest_settings where setting = 'run' for update nowait"
            self._execute(self.lock_holder.cursor(), sql, {}).fetchall()
        except oracledb.DatabaseError as error:
            if error.args[0].code == RESOURCE_BUSY:
                return False
            raise
        return True

    def close(self) -> None:
        if self.lock_holder:
            with suppress(*self.errors):
                self.lock_holder.close()
        super().close()

    def streaming_cursor(self) -> Any:
        cursor = self.handle.cursor()
        cursor.arraysize = FETCH_ROWS
        cursor.outputtypehandler = _exact_numbers
        return cursor

    def append(self, table: str, rows: pa.Table) -> None:
        if self.character_set != "AL32UTF8":
            self._require_storable(rows)
        # Not a direct-path load: that commits, and a delivery must arrive together with its entry in the log.
        places = ", ".join(f":{position + 1}" for position in range(rows.num_columns))
        sql = f"insert into {self.schema}.{table} ({', '.join(rows.column_names)}) values ({places})"
        self.handle.cursor().executemany(sql, rows, batch_size=BIND_ROWS)

    def _require_storable(self, rows: pa.Table) -> None:
        """Oracle silently stores a stand-in for a character that its character set lacks."""
        texts = (text for column in rows.columns if column.type == "string" for text in column.unique().to_pylist())
        for character in sorted(set("".join(text for text in texts if text and not text.isascii())) - self.storable):
            if self.value("select :sent from dual", sent=character) != character:
                raise RefusedError(
                    f'A cell holds "{character}" (U+{ord(character):04X}), which the warehouse\'s character set, '
                    f"{self.character_set}, can't store. Replace that character in the file, and run again."
                )
            self.storable |= {character}


def _exact_numbers(cursor: Any, column: Any) -> Any:
    from decimal import Decimal

    return cursor.var(Decimal, arraysize=cursor.arraysize) if column.type_code is oracledb.DB_TYPE_NUMBER else None
