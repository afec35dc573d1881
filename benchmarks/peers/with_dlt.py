"""calamine into Arrow, dlt into the warehouse (Parquet for DuckDB, COPY for PostgreSQL), then dbt."""

import os
import sys

import dlt
import pyarrow as pa

from benchmarks.peers.transform import ON_POSTGRES, run_model
from benchmarks.peers.workbook import read_rows


def read_table(path: str) -> pa.Table:
    headers, rows = read_rows(path)
    columns = {}
    for position, header in enumerate(headers):
        if header.endswith("id"):
            columns[header] = pa.array([row[position] for row in rows], pa.string())
        else:
            numbers = pa.array([cell if type(cell := row[position]) is float else None for row in rows], pa.float64())
            columns[header] = numbers.cast(pa.int32()) if header in ("day", "month", "year") else numbers
    return pa.table(columns)


def main(path: str) -> None:
    os.environ["DATA_WRITER__DISABLE_COMPRESSION"] = "true"
    if ON_POSTGRES:
        url = "postgresql://{PGUSER}:{PGPASSWORD}@{PGHOST}:{PGPORT}/{PGDATABASE}".format_map(os.environ)
        os.environ["DESTINATION__CREDENTIALS"] = url
    else:
        os.environ["DESTINATION__CREDENTIALS"] = os.environ["WAREHOUSE_PATH"]
    pipeline = dlt.pipeline("peer", "dlt", destination=os.environ["DBT_TARGET"], dataset_name="staging")
    pipeline.run(read_table(path), table_name="sales", loader_file_format="csv" if ON_POSTGRES else "parquet")
    run_model()


if __name__ == "__main__":
    main(sys.argv[1])
