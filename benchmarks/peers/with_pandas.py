"""The usual script, as a baseline: pandas with its default reader, openpyxl, then a bulk load and dbt."""

import io
import os
import sys

import duckdb
import pandas as pd
import psycopg2

from benchmarks.peers.transform import ON_POSTGRES, run_model

CREATE = """
    create schema staging;
    create table staging.sales (
        salesunits float8, salesdollar float8, salescost float8,
        custid text, storeid text, itemid text, day integer, month integer, year integer
    )
"""


def main(path: str) -> None:
    frame = pd.read_excel(path, engine="openpyxl")
    for column in ("SalesUnits", "SalesDollar", "SalesCost"):
        frame[column] = pd.to_numeric(frame[column], errors="coerce")
    if ON_POSTGRES:
        with psycopg2.connect("") as server:
            server.cursor().execute(CREATE)
            rows = io.StringIO(frame.to_csv(header=False, index=False))
            server.cursor().copy_expert("copy staging.sales from stdin csv", rows)
    else:
        with duckdb.connect(os.environ["WAREHOUSE_PATH"]) as connection:
            connection.execute(CREATE).from_df(frame).insert_into("staging.sales")
    run_model()


if __name__ == "__main__":
    main(sys.argv[1])
