import shutil

import pytest

from tests.support.site import REPOSITORY


@pytest.fixture
def with_examples(new_site):
    """Makes a site that has the examples. They share its warehouse, as they would share a server's schema."""

    def make(database="duckdb"):
        site = new_site(database)
        leftovers = shutil.ignore_patterns("target", "logs", "exports", "*.duckdb*")
        shutil.copytree(REPOSITORY / "examples", site.folder / "examples", ignore=leftovers)
        site.variables["WAREHOUSE_PATH"] = str(site.folder / "warehouse.duckdb")
        return site

    return make
