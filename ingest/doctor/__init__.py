"""Checks, with selects alone, that a load would work. macros/doctor.sql says which tables and values to try."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

from ingest.deliveries import read_settings
from ingest.doctor.oracle import Oracle
from ingest.doctor.servers import DuckDB, Finding, Postgres, Server
from ingest.doctor.tables import check_table
from ingest.errors import IngestError, WrongCallError
from ingest.project import Project
from ingest.warehouses import Warehouse, connect

SERVERS: dict[str, type[Server]] = {"duckdb": DuckDB, "postgres": Postgres, "oracle": Oracle}


def examine(project: Project) -> Iterator[Finding]:
    credentials: Any = project.profile.credentials
    plan = _read_plan(project)
    if credentials.type == "duckdb" and ":" not in credentials.path[2:] and not Path(credentials.path).exists():
        yield DuckDB.check_new_file(Path(credentials.path))
        credentials.path = ":memory:"  # Opening the file would make it.
    try:
        with connect(project, wait_seconds=0) as warehouse:
            server = SERVERS[credentials.type](warehouse)
            for statement in plan["session"]:
                warehouse.execute(statement)
            yield from _guarded(warehouse, "server", server.check_server())
            yield from _guarded(warehouse, "rights", server.check_rights())
            is_set_up = "format" in read_settings(warehouse)
            for load in plan["loads"]:
                yield from _guarded(warehouse, load["name"], check_table(server, load, is_set_up, plan["uses_indexes"]))
            yield from _check_macros(warehouse, plan["trials"])
    except WrongCallError:
        raise
    except IngestError as error:
        yield Finding("mend", "warehouse", str(error))


def _read_plan(project: Project) -> dict[str, Any]:
    """Not by `dbt run-operation`, which would open the warehouse."""
    from dbt.adapters.factory import get_adapter_by_type

    manifest = project.manifest
    adapter: Any = get_adapter_by_type(project.profile.credentials.type)
    return dict(adapter.execute_macro("doctor_plan", macro_resolver=manifest))


def _guarded(warehouse: Warehouse, subject: str, findings: Iterator[Finding]) -> Iterator[Finding]:
    """One check that the database refuses must not hide the others."""
    try:
        yield from findings
    except warehouse.errors as error:
        cause = warehouse.without_password(str(error)).strip().splitlines()[0]
        yield Finding("mend", subject, f"The database refused a check: {cause}")


def _check_macros(warehouse: Warehouse, trials: list[dict[str, Any]]) -> Iterator[Finding]:
    faults = [fault for trial in trials for fault in _guarded(warehouse, trial["macro"], _try(warehouse, trial))]
    yield from faults
    if not faults:
        count = sum(len(trial["cases"]) for trial in trials)
        yield Finding("ok", "macros", f"All {count} known values give the right result.")


def _try(warehouse: Warehouse, trial: dict[str, Any]) -> Iterator[Finding]:
    for (given, expected), row in zip(trial["cases"].items(), warehouse.rows(trial["sql"]), strict=True):
        found = row.get("reason") or row["cell"]
        if _plain(found) != _plain(expected):
            yield Finding(
                "mend",
                trial["macro"],
                f"{given!r} gives {found}, not {expected}, so a load could be wrong. Undo any change to macros/. "
                "If there is none, report this output to the loader's maintainers.",
            )


def _plain(value: Any) -> Any:
    return Decimal(str(value)) if isinstance(value, float) else value
