"""Run the product and its alternatives on the same files, and compare their time and memory."""

import json
import os
import platform
import sys
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import click
import psutil

from benchmarks.inputs import Sales, Totals, dimension_files, input_options
from benchmarks.measure import Measurement, measure
from benchmarks.warehouses import DuckDB, Postgres
from tests.support.servers import PostgresServer

PROJECT = Path(__file__).resolve().parents[1]
PRODUCT = "ingest"
LABELS = {
    PRODUCT: "python -m ingest run",
    "dlt": "dlt + dbt",
    "pygrametl": "pygrametl",
    "mdbtools": "mdb-export + DuckDB + dbt",
    "pandas": "pandas + openpyxl + dbt",
}
# A job is named for its file format and its warehouse.
JOBS = {
    "xlsx-duckdb": [PRODUCT, "dlt", "pandas"],
    "xlsx-postgres": [PRODUCT, "pygrametl", "dlt", "pandas"],
    "accdb-duckdb": [PRODUCT, "mdbtools"],
}
NO_TELEMETRY = {"DO_NOT_TRACK": "1", "DBT_SEND_ANONYMOUS_USAGE_STATS": "false", "RUNTIME__DLTHUB_TELEMETRY": "false"}


class Delivery(NamedTuple):
    file: Path
    totals: Totals


def load(tool: str, delivery: Delivery, warehouse: DuckDB | Postgres, scratch: Path) -> Measurement:
    """Load a file into a fresh warehouse, and insist on the totals that its generator worked out."""
    warehouse.renew()
    env = os.environ | warehouse.variables | NO_TELEMETRY | {"PYTHONPATH": str(PROJECT)}
    env.pop("PYTHONDONTWRITEBYTECODE", None)
    file = str(delivery.file.resolve())
    if tool == PRODUCT:
        result = measure([sys.executable, "-m", "ingest", "run", file, "--json"], PROJECT, env)
    else:
        result = measure([sys.executable, "-m", f"benchmarks.peers.with_{tool}", file], scratch, env)
    if (totals := warehouse.totals()) != delivery.totals:
        raise click.ClickException(f"{LABELS[tool]} loaded {totals}, but {file} holds {delivery.totals}.")
    return result


def report(results: dict[str, list[Measurement]]) -> None:
    middle = {tool: sorted(runs)[(len(runs) - 1) // 2] for tool, runs in results.items()}
    base = middle[PRODUCT].seconds if PRODUCT in middle else min(middle.values()).seconds
    click.echo(f"  {'':26}{'seconds':>8}{'range':>14}{'ratio':>8}{'peak MB':>9}")
    for tool, runs in results.items():
        seconds, spread = middle[tool].seconds, f"{min(runs).seconds:.1f}-{max(runs).seconds:.1f}"
        peak = max(run.peak_bytes for run in runs) / 1e6
        click.echo(f"  {LABELS[tool]:26}{seconds:8.1f}{spread:>14}{seconds / base:7.2f}x{peak:9,.0f}")
        if tool == PRODUCT:
            for phase, phase_seconds in json.loads(middle[tool].output)["timings"].items():
                click.echo(f"    {phase:24}{phase_seconds:8.1f}")


@click.command()
@input_options
@click.option("--job", "jobs", type=click.Choice(list(JOBS)), multiple=True, help="Repeatable. Default: all.")
@click.option("--tool", "tools", type=click.Choice(list(LABELS)), multiple=True, help="Default: all but pandas.")
@click.option("--repeats", type=click.IntRange(1), default=1, show_default=True, help="Timed runs of each tool.")
@click.option("--duckdb-foreign-keys", is_flag=True, help="Declare them on DuckDB too. PostgreSQL always has them.")
def main(
    rows: int, seed: int, folder: Path, jobs: list[str], tools: list[str], repeats: int, duckdb_foreign_keys: bool
) -> None:
    """Time whole loads into an empty SSSales, as in `python -m benchmarks.compare --rows 100000 --repeats 3`.

    Each tool first loads a small file untimed, so that Python has compiled it and dbt has parsed its project. Seconds
    are the middle run's. Ratios are to the product, or without it to the fastest. Memory leaves out PostgreSQL's own.
    """
    tools = tools or [tool for tool in LABELS if tool != "pandas"]
    dimensions = dimension_files(folder)
    totals = {sales: sales.totals() for sales in (Sales(100, seed), Sales(rows, seed))}
    memory = psutil.virtual_memory().total / 1e9
    click.echo(f"{os.cpu_count()} cores, {memory:.0f} GB, {platform.system()}, Python {platform.python_version()}")
    for job in jobs or JOBS:
        kind, database = job.split("-")
        results: dict[str, list[Measurement]] = {tool: [] for tool in JOBS[job] if tool in tools}
        if not results:
            continue
        warm_up, delivery = (Delivery(s.file(kind, folder), totals[s]) for s in (Sales(100, seed), Sales(rows, seed)))
        click.echo(f"\n{job}: {rows:,} rows, of which each tool must load {delivery.totals.sales:,}")
        with ExitStack() as stack:
            scratch = Path(stack.enter_context(TemporaryDirectory()))
            warehouse: DuckDB | Postgres = (
                Postgres(stack.enter_context(PostgresServer(fsync=True)), dimensions)
                if database == "postgres"
                else DuckDB(scratch, dimensions, duckdb_foreign_keys)
            )
            for tool in results:
                load(tool, warm_up, warehouse, scratch)
            for _ in range(repeats):
                for tool, runs in results.items():
                    runs.append(load(tool, delivery, warehouse, scratch))
        report(results)


if __name__ == "__main__":
    main()
