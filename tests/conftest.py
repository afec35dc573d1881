"""Fixtures for every test. Under pytest-xdist each worker starts servers of its own."""

from pathlib import Path

import pytest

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
