"""Warehouses as a benchmark finds them: made with plain DDL, dimensions filled, SSSales empty.

A fresh one keeps the name of the last, because a changed connection makes dbt parse its project again.
"""

from pathlib import Path

import duckdb

from benchmarks.inputs import Totals
from tests.support.servers import PostgresServer
from tests.support.star import star_ddl

TOTALS = "select count(*), sum(salesunits), sum(salesdollar), sum(salescost) from sssales"


def star(database: str, dimensions: dict[str, Path], foreign_keys: bool = True) -> list[str]:
    days = len(dimensions["sstimedim"].read_text().splitlines()) - 1
    return star_ddl(database, next_day=days + 1, foreign_keys=foreign_keys)


class DuckDB:
    def __init__(self, folder: Path, dimensions: dict[str, Path], foreign_keys: bool) -> None:
        self.path = folder / "warehouse.duckdb"
        self.dimensions = dimensions
        self.ddl = star("duckdb", dimensions, foreign_keys)
        self.variables = {"DBT_TARGET": "duckdb", "WAREHOUSE_PATH": str(self.path), "WAREHOUSE_SCHEMA": "main"}

    def renew(self, with_star: bool = True) -> None:
        for file in self.path.parent.glob("warehouse.duckdb*"):
            file.unlink()
        if not with_star:
            return
        with duckdb.connect(self.path) as connection:
            connection.execute(";".join(self.ddl))
            for table, file in self.dimensions.items():
                connection.execute(f"insert into {table} from read_csv(?, all_varchar = true)", [str(file)])

    def settle(self) -> None:
        """DuckDB has no work in the background."""

    def totals(self) -> Totals:
        with duckdb.connect(self.path) as connection:
            return Totals(*connection.execute(TOTALS).fetchall()[0])


class Postgres:
    def __init__(self, server: PostgresServer, dimensions: dict[str, Path]) -> None:
        self.server = server
        self.dimensions = dimensions
        self.variables = server.new_database() | {"WAREHOUSE_SCHEMA": "public"}
        self.name = self.variables["PGDATABASE"]

    def renew(self, with_star: bool = True) -> None:
        self.server.execute(f"drop database {self.name} (force)", f"create database {self.name}")
        if not with_star:
            return
        connection = self.server.connect(self.name)
        cursor = connection.cursor()
        cursor.execute(";".join(star("postgres", self.dimensions)))
        for table, file in self.dimensions.items():
            with file.open("rb") as rows:
                cursor.copy_expert(f"copy {table} from stdin csv header", rows)
            cursor.execute(f"vacuum analyze {table}")
        cursor.execute("checkpoint")  # or one run would pay for the writes of the one before
        connection.close()

    def settle(self) -> None:
        """Do now what autovacuum and the checkpointer would otherwise do during the next timing."""
        self.server.execute("vacuum analyze", "checkpoint", database=self.name)

    def totals(self) -> Totals:
        return Totals(*self.server.execute(TOTALS, database=self.name)[0])
