"""A connection to the warehouse, opened by dbt's adapter from profiles.yml. One module for each database."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import TYPE_CHECKING

from ingest import DEFAULT_WAIT_SECONDS
from ingest.errors import IngestError, WrongCallError
from ingest.warehouses.base import Warehouse

if TYPE_CHECKING:
    from ingest.project import Project


@contextmanager
def connect(project: Project, wait_seconds: float = DEFAULT_WAIT_SECONDS) -> Iterator[Warehouse]:
    """The database's errors leave the block as messages, without the password."""
    credentials = project.profile.credentials
    if credentials.type not in ("duckdb", "postgres", "oracle"):
        raise WrongCallError(f"profiles.yml asks for {credentials.type}. Use duckdb, postgres or oracle.")
    warehouse: Warehouse = import_module(f"{__name__}.{credentials.type}").Database(credentials, wait_seconds)
    try:
        yield warehouse
    except warehouse.errors as error:
        message = warehouse.without_password(str(error).strip())
        raise IngestError(
            f"The warehouse failed: {message}\nNothing is half done. Mend the cause and run again."
        ) from None
    finally:
        warehouse.close()
