"""calamine, pygrametl's cached lookups, and COPY into PostgreSQL. No dbt."""

import sys
from typing import IO, Any

import psycopg2
import pygrametl
from pygrametl.tables import BulkFactTable, CachedDimension

from benchmarks.peers.workbook import read_rows

VALUES = ["salesunits", "salesdollar", "salescost", "custid", "itemid", "storeid", "timeno"]


def dimension(table: str, key: str, attributes: list[str]) -> CachedDimension:
    """With every row in the cache, not even a miss asks the database."""
    return CachedDimension(table, key, attributes, size=0, prefill=True)


def main(path: str) -> None:
    connection = psycopg2.connect("")
    cursor = connection.cursor()
    wrapper = pygrametl.ConnectionWrapper(connection)

    def copy(table: str, columns: list[str], separator: str, _end: str, _null: Any, file: IO) -> None:
        cursor.copy_from(file, table, sep=separator, columns=columns)

    customer = dimension("sscustomer", "custid", ["custid"]).lookup
    item = dimension("ssitem", "itemid", ["itemid"]).lookup
    store = dimension("ssstore", "storeid", ["storeid"]).lookup
    day = dimension("sstimedim", "timeno", ["timeday", "timemonth", "timeyear"]).lookup
    facts = BulkFactTable("sssales", ["salesno"], VALUES, copy, strconverter=lambda value, _: str(value))

    cursor.execute(
        "select salesunits, salesdollar::float, salescost::float, custid, itemid, storeid, timeno from sssales"
    )
    seen = set(cursor)
    # Counting here and setting the sequence once spares a round trip per row.
    cursor.execute("select nextval('sssalesnoseq')")
    (number,) = cursor.fetchone()

    headers, rows = read_rows(path)
    headers = [f"time{header}" if header in ("day", "month", "year") else header for header in headers]
    for cells in rows:
        row = dict(zip(headers, cells, strict=False))
        units, dollars, cost = row["salesunits"], row["salesdollar"], row["salescost"]
        if not type(units) is type(dollars) is type(cost) is float:
            continue
        sale = (int(units), dollars, cost, customer(row), item(row), store(row), day(row))
        if None in sale or sale in seen:
            continue
        seen.add(sale)
        row["salesno"], row["salesunits"], row["timeno"] = number, sale[0], sale[-1]
        facts.insert(row)
        number += 1
    cursor.execute("select setval('sssalesnoseq', %s, false)", [number])
    wrapper.commit()


if __name__ == "__main__":
    main(sys.argv[1])
