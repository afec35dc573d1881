"""Fixtures for every test. Under pytest-xdist each worker starts servers of its own."""

import os
from pathlib import Path

import pytest

from tests.oracle.servers import Emulator, ScratchSchema
from tests.support.servers import MariaDBServer, PostgresServer


@pytest.fixture(scope="session")
def postgres_server():
    with PostgresServer() as server:
        yield server


@pytest.fixture(scope="session")
def mariadb_server():
    with MariaDBServer() as server:
        yield server


@pytest.fixture(scope="session")
def shared():
    """The folder of other people's data files, which the project may read but not hold."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip(f"The reference files are not in {folder}.")
    return folder


@pytest.fixture(scope="session")
def oracle_server(request):
    """The emulator or, with INGEST_TEST_ORACLE=scratch, the real and empty schema that DBT_ORACLE_* name."""
    if os.environ.get("INGEST_TEST_ORACLE") != "scratch":
        server = Emulator(request.getfixturevalue("postgres_server"))
    elif "PYTEST_XDIST_WORKER" in os.environ:
        pytest.fail("Workers would empty each other's scratch schema. Run with -n 0.", pytrace=False)
    else:
        server = ScratchSchema.from_environment()
    with server:
        yield server
