"""What the doctor asks Oracle. Every view that it reads is open to an ordinary login."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from ingest.doctor.servers import Finding, Server

OLDEST_VERSION = 19
NEEDED = ["CREATE TABLE", "CREATE VIEW", "CREATE SEQUENCE"]
# What profiles.yml puts in place of an unset DBT_ORACLE_DATABASE.
NO_DATABASE = "ORACLE"


class Oracle(Server):
    columns_sql = """
        select
            column_name,
            data_type || case
                when data_type = 'NUMBER' and data_scale is not null
                    then '(' || to_char(coalesce(data_precision, 38)) || ',' || to_char(data_scale) || ')'
            end as column_type,
            case when nullable = 'N' and default_length is null then 1 else 0 end as is_required
        from all_tab_columns
        where owner = upper(:owner_name) and table_name = upper(:object_name)
    """
    # last_number is the end of the cache, so a sequence that lags by less than its cache looks sound.
    sequence_sql = """
        select last_number as next_value, increment_by as step, max_value, case cycle_flag when 'Y' then 1 end as cycles
        from all_sequences
        where sequence_owner = upper(:owner_name) and sequence_name = upper(:object_name)
    """
    leading_columns_sql = """
        select column_name from all_ind_columns
        where table_owner = upper(:owner_name) and table_name = upper(:object_name) and column_position = 1
    """
    pads_text = True

    @cached_property
    def user(self) -> str:
        return str(self.warehouse.value("select user from dual"))

    @cached_property
    def privileges(self) -> set[str]:
        return {row["privilege"] for row in self.warehouse.rows("select privilege from session_privs")}

    def check_server(self) -> Iterator[Finding]:
        warehouse: Any = self.warehouse
        version = warehouse.handle.version
        if int(version.split(".")[0]) >= OLDEST_VERSION:
            yield Finding("ok", "server", f"Oracle {version}, as {self.user}.")
        else:
            yield Finding("mend", "server", f"Oracle {version} is too old. Use {OLDEST_VERSION}c or later.")

        name, given = (
            warehouse.value("select sys_context('userenv', 'db_name') from dual"),
            warehouse.credentials.database,
        )
        if name.upper() != given.upper():
            yield Finding(
                "note" if given == NO_DATABASE else "mend",
                "database",
                f"The profile does not give the server's DB_NAME, so `dbt docs generate` finds no tables. "
                f"Set DBT_ORACLE_DATABASE={name}",
            )
        if warehouse.character_set != "AL32UTF8":
            text = f"The character set is {warehouse.character_set}. A file with a character that it lacks is refused."
            yield Finding("note", "server", text)
        try:
            warehouse.value("select 1 as a_name_of_more_than_thirty_bytes from dual")
        except warehouse.errors:
            yield Finding("mend", "server", "Names end at 30 bytes. Ask for COMPATIBLE to be set to 12.2 or later.")

    def check_rights(self) -> Iterator[Finding]:
        schema = self.warehouse.schema.upper()
        if schema != self.user:
            yield self._check_other_schema(schema)
            return
        asks = []
        if lacking := [right for right in NEEDED if not {right, right.replace(" ", " ANY ")} & self.privileges]:
            asks.append(f"grant {', '.join(lacking).lower()} to {self.user};")
        tablespace = self.warehouse.value("select default_tablespace from user_users")
        room = "select 1 from user_ts_quotas where tablespace_name = :name and (max_bytes < 0 or max_bytes > bytes)"
        if "UNLIMITED TABLESPACE" not in self.privileges and not self.warehouse.value(room, name=tablespace):
            asks.append(f"alter user {self.user} quota unlimited on {tablespace};")
        if asks:
            yield Finding("mend", "rights", "\n".join(["The login can't make or fill its tables. Ask for:", *asks]))
        else:
            yield Finding(
                "ok", "rights", f"The login can make tables, views and sequences, and has room in {tablespace}."
            )

    def _check_other_schema(self, schema: str) -> Finding:
        needed = {f"CREATE ANY {kind}" for kind in ("TABLE", "VIEW", "SEQUENCE", "INDEX")} | {"SELECT ANY SEQUENCE"}
        needed |= {f"{verb} ANY TABLE" for verb in ("SELECT", "INSERT", "UPDATE", "DELETE", "ALTER", "DROP")}
        if needed <= self.privileges:
            return Finding("ok", "rights", f"The login can make and fill tables in {schema}.")
        return Finding(
            "mend",
            "rights",
            f"{self.user} can't make the loader's tables in {schema}. If the star is there, unset DBT_ORACLE_SCHEMA "
            f"and set STAR_SCHEMA={schema}. Or set DBT_ORACLE_USER={self.user}[{schema}], and ask for:\n"
            f"alter user {schema} grant connect through {self.user};",
        )

    def check_absent(self, relation: Any, kind: str) -> Finding:
        if not self.owns(relation) and f"CREATE ANY {kind.upper()}" not in self.privileges:
            text = f"The {kind} is absent or hidden. Ask its owner to make it, and for:\ngrant select on {relation} to "
            return Finding("mend", relation.identifier, f"{text}{self.user};")
        sql = "select min(owner) from all_tables where table_name = upper(:name)"
        if owner := self.warehouse.value(sql, name=relation.identifier):
            text = f"The first run will make a new table, though {owner} has one. To load that, set STAR_SCHEMA={owner}"
            return Finding("note", relation.identifier, text)
        return super().check_absent(relation, kind)

    def lacking(self, relation: Any, rights: list[str]) -> list[str]:
        """A view reads a table only by a direct grant, not through a role. A sequence shows once it is granted."""
        if self.owns(relation) or rights == ["usage"]:
            return []
        sql = """select grantee, privilege from all_tab_privs
            where table_schema = upper(:owner_name) and table_name = upper(:object_name)"""
        grants = self.ask(sql, relation)
        direct = {row["privilege"] for row in self.warehouse.rows("select privilege from user_sys_privs")}
        direct |= {grant["privilege"] for grant in grants if grant["grantee"] in (self.user, "PUBLIC")}
        held = self.privileges | {grant["privilege"] for grant in grants}

        def has(right: str) -> bool:
            names = ["SELECT", "READ"] if right == "select" else [right.upper()]
            return any({name, f"{name} ANY TABLE"} & (direct if right == "select" else held) for name in names)

        return [right for right in rights if not has(right)]

    def owns(self, relation: Any) -> bool:
        return bool(relation.schema.upper() == self.user)
