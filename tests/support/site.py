"""A copy of the project with a warehouse of its own, used as a person would use it."""

# mypy: allow-untyped-defs

import csv
import json
import multiprocessing
import os
import shutil
import sys
import tempfile
from contextlib import closing
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

import duckdb
import openpyxl
import psycopg2
import yaml

from tests.oracle.servers import connect as connect_to_oracle
from tests.support.star import star_ddl

REPOSITORY = Path(__file__).resolve().parents[2]
PROJECT_PARTS = ["dbt_project.yml", "profiles.yml", "macros", "models", "seeds", "snapshots", "samples", "tests/data"]
HEADER = ["SalesUnits", "SalesDollar", "SalesCost", "CustID", "StoreID", "ItemID", "myDate"]
OUR_VARIABLES = ("DBT_", "PG", "WAREHOUSE_", "STAR_", "INGEST_")

# Each command is a new process, forked from one that has started dbt already, which saves most of its time.
FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload(["tests.support.warm"])


def sale(units, dollars=100, customer="C1", store="S1", item="I1", day="2024-01-01", cost=50):
    """A row under HEADER. The defaults are in the dimensions that `adopt` makes."""
    return [units, dollars, cost, customer, store, item, day]


def copy_project(folder):
    (folder / "inbox").mkdir(parents=True)
    for part in PROJECT_PARTS:
        (shutil.copytree if (REPOSITORY / part).is_dir() else shutil.copy)(REPOSITORY / part, folder / part)


@dataclass
class Finished:
    status: int
    stdout: str
    stderr: str

    @property
    def output(self):
        return self.stdout + self.stderr

    @property
    def json(self):
        return json.loads(self.stdout)


class Running:
    def __init__(self, entry, arguments, folder, variables):
        self.outputs = Path(tempfile.mkdtemp(dir=folder.parent))
        arguments = [str(argument) for argument in arguments]
        self.process = FORKS.Process(target=_run, args=(entry, arguments, folder, variables, self.outputs))
        self.process.start()

    def wait(self):
        self.process.join(240)
        self.process.kill()
        texts = [self.outputs / name for name in ("stdout", "stderr")]
        return Finished(self.process.exitcode, *(text.read_text() if text.exists() else "" for text in texts))


def _run(entry, arguments, folder, variables, outputs):
    for descriptor, name in ((1, "stdout"), (2, "stderr")):
        os.dup2(os.open(outputs / name, os.O_WRONLY | os.O_CREAT), descriptor)
    if not {"init", "preview", "add"} & set(arguments):
        import_module("tests.support.warm").lend_parse(folder)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(variables)
    module, function = entry.split(":")
    sys.argv = [module.split(".")[0], *arguments]
    getattr(import_module(module), function)()


class Site:
    def __init__(self, folder, variables):
        self.folder = folder
        self.database = variables.get("DBT_TARGET", "duckdb")
        self.variables = {name: value for name, value in os.environ.items() if not name.startswith(OUR_VARIABLES)}
        self.variables |= variables
        copy_project(folder)

    def start(self, *arguments, entry="ingest.cli:main", folder=None):
        return Running(entry, arguments, folder or self.folder, self.variables)

    def ingest(self, *arguments, status=0, **options):
        """Run a command to its end, and require its exit status and no traceback."""
        finished = self.start(*arguments, **options).wait()
        assert finished.status == status, finished.output
        assert "Traceback" not in finished.output, finished.output
        return finished

    def dbt(self, *arguments, status=0):
        return self.ingest(*arguments, status=status, entry="dbt.cli.main:cli")

    def connect(self):
        if self.database == "duckdb":
            return duckdb.connect(self.folder / "warehouse.duckdb")
        if self.database == "oracle":
            return connect_to_oracle({name: value for name, value in self.variables.items() if name.startswith("DBT_")})
        names = {"host": "PGHOST", "port": "PGPORT", "user": "PGUSER", "password": "PGPASSWORD", "dbname": "PGDATABASE"}
        return psycopg2.connect(**{setting: self.variables[name] for setting, name in names.items()})

    def sql(self, *statements):
        """Run and commit the statements, and return the last one's rows, without the padding of CHAR columns."""
        with closing(self.connect()) as connection:
            cursor = connection.cursor()
            for statement in statements:
                cursor.execute(statement)
            rows = cursor.fetchall() if cursor.description else []
            connection.commit()
        return [tuple(cell.rstrip() if isinstance(cell, str) else cell for cell in row) for row in rows]

    def value(self, query):
        return self.sql(query)[0][0]

    def insert(self, table, rows):
        def literal(cell):
            return "'" + cell.replace("'", "''") + "'" if isinstance(cell, str) else str(cell)

        self.sql(*(f"insert into {table} values ({', '.join(map(literal, row))})" for row in rows))

    def adopt(self, next_sale=1):
        """Make the star with plain DDL: customers C1 to C3, stores S1 and S2, items I1 and I2, 1 to 28 January 2024."""
        self.sql(*star_ddl(self.database, next_sale, next_day=29))
        for number in (1, 2, 3):
            self.add_customer(f"C{number}")
        self.insert("ssdivision", [["D1", "Division", "Manager"]])
        self.insert(
            "ssstore", [[store, "D1", "Manager", "Street", "City", "State", "1", "Nation"] for store in ("S1", "S2")]
        )
        self.insert("ssitem", [[item, "Item", "Brand", "Category", 10] for item in ("I1", "I2")])
        self.insert("sstimedim", [[day, day, 1, 1, 2024, day % 7 + 1, 2024] for day in range(1, 29)])
        return self

    def add_customer(self, customer):
        self.insert("sscustomer", [[customer, "Name", "555", "Street", "City", "State", "1", "Nation"]])

    def write(self, name, rows, header=HEADER):
        """Save rows as a workbook or as CSV, by the name's ending, and return the name."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.suffix == ".xlsx":
            workbook = openpyxl.Workbook()
            for row in [header, *rows]:
                workbook.active.append(row)
            workbook.save(path)
        else:
            with path.open("w", newline="", encoding="utf-8") as file:
                csv.writer(file).writerows([header, *rows])
        return name

    def declare(self, **settings):
        """Set ingest settings of both sales sources. None takes a setting away."""
        path = self.folder / "models/staging/_units.yml"
        declared = yaml.safe_load(path.read_text())
        meta = declared["sources"][0]["config"]["meta"]
        meta["ingest"] = {name: value for name, value in (meta["ingest"] | settings).items() if value is not None}
        path.write_text(yaml.safe_dump(declared))

    def sales(self):
        """SalesNo to (units, dollars), which is enough to tell a test's sales apart."""
        return {
            number: (units, dollars)
            for number, units, dollars in self.sql("select salesno, salesunits, salesdollar from sssales")
        }

    def rejects(self, view="sales_rejects"):
        return sorted(self.sql(f"select file_name, source_row, reason from {view}"))
