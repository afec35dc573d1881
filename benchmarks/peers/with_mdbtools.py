"""mdb-export into a CSV file, DuckDB's own reader, then dbt."""

import os
import subprocess
import sys
from pathlib import Path

STAGE = """
    create schema staging;
    create table staging.sales as
    select * exclude (mydate), day(mydate) as day, month(mydate) as month, year(mydate) as year
    from read_csv('sales.csv', header = true, auto_detect = false, columns = {
        salesunits: integer, salesdollar: 'decimal(12,2)', salescost: 'decimal(12,2)',
        custid: varchar, storeid: varchar, itemid: varchar, mydate: date
    })
"""


def main(path: str) -> None:
    command = ["mdb-export", "-D", "%Y-%m-%d", "-T", "%Y-%m-%d", path, "Sales"]
    with Path("sales.csv").open("wb") as file, subprocess.Popen(command, stdout=file) as export:
        # The slow imports overlap the export.
        import dbt.adapters.duckdb  # noqa: F401
        import duckdb

        from benchmarks.peers.transform import run_model
    if export.returncode:
        raise SystemExit("mdb-export failed.")
    with duckdb.connect(os.environ["WAREHOUSE_PATH"]) as connection:
        connection.execute(STAGE)
    run_model()


if __name__ == "__main__":
    main(sys.argv[1])
