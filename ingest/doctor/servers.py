"""What the doctor asks each kind of database."""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from ingest.warehouses import Warehouse
from ingest.warehouses.base import Row


@dataclass
class Finding:
    """A note tells of something that loads get by with."""

    verdict: Literal["ok", "note", "mend"]
    subject: str
    text: str


class Server(ABC):
    """Tables and sequences are passed as dbt's relations."""

    # Rows of column_name, column_type and is_required, which is 1 when an insert must give a value.
    columns_sql: str
    # A row of next_value, step, max_value and cycles.
    sequence_sql: str
    # Rows of column_name: the first column of each index.
    leading_columns_sql: str
    pads_text = False

    def __init__(self, warehouse: Warehouse) -> None:
        self.warehouse = warehouse

    @abstractmethod
    def check_server(self) -> Iterator[Finding]: ...

    def check_rights(self) -> Iterator[Finding]:
        """Whether the login can make the loader's own tables."""
        yield from ()

    def check_absent(self, relation: Any, kind: str) -> Finding:
        return Finding("ok", relation.identifier, f"The {kind} is absent, and the first run will make it.")

    def lacking(self, relation: Any, rights: list[str]) -> list[str]:
        return []

    def owns(self, relation: Any) -> bool:
        return True

    @property
    def user(self) -> str:
        return str(self.warehouse.credentials.user)

    def ask(self, sql: str, relation: Any) -> list[Row]:
        return self.warehouse.rows(sql, owner_name=relation.schema, object_name=relation.identifier)


class DuckDB(Server):
    columns_sql = """
        select column_name, data_type as column_type, (not is_nullable and column_default is null) as is_required
        from duckdb_columns()
        where database_name = current_database()
            and lower(schema_name) = lower(:owner_name) and lower(table_name) = :object_name
    """
    sequence_sql = """
        select
            coalesce(last_value + increment_by, start_value) as next_value,
            increment_by as step, max_value, cycle as cycles
        from duckdb_sequences()
        where database_name = current_database()
            and lower(schema_name) = lower(:owner_name) and lower(sequence_name) = :object_name
    """

    @staticmethod
    def check_new_file(path: Path) -> Finding:
        if os.access(path.parent, os.W_OK):
            return Finding("ok", "warehouse", f"{path} is absent, and the first run will make it.")
        return Finding("mend", "warehouse", f"{path} can't be made. Make its folder, or change WAREHOUSE_PATH.")

    def check_server(self) -> Iterator[Finding]:
        yield Finding("ok", "server", f"DuckDB {self.warehouse.value('select version()').removeprefix('v')}.")


class Postgres(Server):
    RELATION = """(
        select c.oid from pg_class c inner join pg_namespace n on n.oid = c.relnamespace
        where n.nspname = :owner_name and c.relname = :object_name
    )"""
    columns_sql = f"""
        select
            attname as column_name, format_type(atttypid, atttypmod) as column_type,
            (attnotnull and not atthasdef and attidentity = '') as is_required
        from pg_attribute where attrelid = {RELATION} and attnum > 0 and not attisdropped
    """
    sequence_sql = """
        select
            coalesce(last_value + increment_by, start_value) as next_value,
            increment_by as step, max_value, cycle as cycles
        from pg_sequences where schemaname = :owner_name and sequencename = :object_name
    """
    leading_columns_sql = f"""
        select attname as column_name
        from pg_index inner join pg_attribute on attrelid = indrelid and attnum = indkey[0]
        where indrelid = {RELATION} and indisvalid
    """

    def check_server(self) -> Iterator[Finding]:
        version = self.warehouse.value("show server_version").split()[0]
        if int(self.warehouse.value("show server_version_num")) >= 150000:
            yield Finding("ok", "server", f"PostgreSQL {version}, as {self.user}.")
        else:
            yield Finding("mend", "server", f"PostgreSQL {version} is too old. Use 15 or later.")
        if (encoding := self.warehouse.value("show server_encoding")) != "UTF8":
            yield Finding("mend", "server", f"The database's encoding is {encoding}. Use a database made with UTF8.")

    def check_rights(self) -> Iterator[Finding]:
        grants = self._grants_to_create_in(self.warehouse.credentials.schema)
        if not self.warehouse.value("select has_database_privilege(current_database(), 'temporary')"):
            grants.append(f"grant temporary on database {self.warehouse.credentials.database} to {self.user};")
        if grants:
            yield Finding("mend", "rights", "\n".join(["The login can't make its tables. Ask for:", *grants]))
        else:
            yield Finding("ok", "rights", f"The login can make tables in {self.warehouse.credentials.schema}.")

    def check_absent(self, relation: Any, kind: str) -> Finding:
        if grants := self._grants_to_create_in(relation.schema):
            return Finding("mend", relation.identifier, f"The {kind} is absent. To have it made, ask for:\n{grants[0]}")
        return super().check_absent(relation, kind)

    def _grants_to_create_in(self, schema: str) -> list[str]:
        sql = """select has_schema_privilege(oid, 'create') and has_schema_privilege(oid, 'usage')
            from pg_namespace where nspname = :name"""
        allowed, grant = self.warehouse.value(sql, name=schema), f"usage, create on schema {schema}"
        if allowed is None:
            allowed = self.warehouse.value("select has_database_privilege(current_database(), 'create')")
            grant = f"create on database {self.warehouse.credentials.database}"
        return [] if allowed else [f"grant {grant} to {self.user};"]

    def lacking(self, relation: Any, rights: list[str]) -> list[str]:
        def has(right: str) -> bool:
            kind = "sequence" if right == "usage" else "table"
            return bool(self.ask(f"select 1 where has_{kind}_privilege({self.RELATION}, '{right}')", relation))

        return [right for right in rights if not has(right)]

    def owns(self, relation: Any) -> bool:
        sql = f"select 1 from pg_class where oid = {self.RELATION} and pg_has_role(relowner, 'usage')"
        return bool(self.ask(sql, relation))
