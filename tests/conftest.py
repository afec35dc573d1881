"""Fixtures for every test. Under pytest-xdist each worker starts servers of its own."""

import os
import tempfile
from pathlib import Path

import pytest

from tests.oracle.checks import faults
from tests.oracle.servers import Emulator, ScratchSchema
from tests.support.servers import MariaDBServer, PostgresServer
from tests.support.site import Site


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


@pytest.fixture
def new_site(request, tmp_path):
    """Makes a project with an empty warehouse. What was sent to Oracle's emulator must be valid on 19c."""
    on_oracle = []

    def make(database="duckdb"):
        variables = {} if database == "duckdb" else request.getfixturevalue(f"{database}_server").new_database()
        if database == "oracle":
            on_oracle.append((request.getfixturevalue("oracle_server"), variables))
        return Site(Path(tempfile.mkdtemp(dir=tmp_path)) / "project", variables)

    yield make
    for server, variables in on_oracle:
        if not server.is_real:
            server.discard(variables)
            assert faults(list(dict.fromkeys(server.statements(variables)))) == []


@pytest.fixture(params=["duckdb", "postgres", pytest.param("oracle", marks=pytest.mark.oracle)])
def database(request):
    """Runs a test on each database. A test that needs fewer parametrizes `database` itself."""
    return request.param


@pytest.fixture
def site(new_site, database):
    return new_site(database)
