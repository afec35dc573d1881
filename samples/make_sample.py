"""Make the sample: six seeds, a workbook and an Access file. Every company, person and sale in it is invented.

Run `python samples/make_sample.py`.
"""

import csv
import random
from collections.abc import Iterable, Sequence
from datetime import date, datetime, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any

import xlsxwriter
from pyopenvba.access import AccessDatabase, ColumnSpec

Rows = Iterable[Sequence[Any]]

SALE_HEADERS = ["SalesUnits", "SalesDollar", "SalesCost", "CustID", "StoreID", "ItemID"]
WORKBOOK_HEADERS = [*SALE_HEADERS, "Day", "Month", "Year"]
ACCESS_HEADERS = [*SALE_HEADERS, "myDate"]
ACCESS_TYPES = ["long", "currency", "currency", "text", "text", "text", "datetime"]
CALENDAR_HEADERS = "timeno timeday timemonth timequarter timeyear timedayofweek timefiscalyear"

DIVISIONS = [
    ("D0000010", "North Division", "Ingrid Solberg"),
    ("D0000020", "South Division", "Mateo Quintana"),
]
STORES = [
    ("S0000101", "D0000010", "Priya Raman", "410 Foundry Ave", "Minneapolis", "MN", "55401", "USA"),
    ("S0000102", "D0000010", "Owen Lindqvist", "77 Harbor Row", "Milwaukee", "WI", "53202", "USA"),
    ("S0000103", "D0000010", "Colette Marchand", "1250 Grain Exchange Rd", "Winnipeg", "MB", "R3B 0T4", "Canada"),
    ("S0000201", "D0000020", "Darnell Whitlock", "908 Pecan Grove Blvd", "Austin", "TX", "78702", "USA"),
    ("S0000202", "D0000020", "Lucia Ferreira", "36 Cotton Wharf", "Savannah", "GA", "31401", "USA"),
    ("S0000203", "D0000020", "Hana Okafor", "5120 Mesquite Way", "Tucson", "AZ", "85701", "USA"),
]
CUSTOMERS = [
    ("C0001001", "Alder & Finch Architects", "(612)555-0114", "22 Millrace St", "Minneapolis", "MN", "55415", "USA"),
    ("C0001002", "Brightwater Dental", "(414)555-0127", "840 Bluff Rd", "Milwaukee", "WI", "53211", "USA"),
    ("C0001003", "Cobalt Prairie Freight", "(204)555-0133", "9 Railyard Cres", "Winnipeg", "MB", "R2C 3T5", "Canada"),
    ("C0001004", "Driftless Seed Co-op", "(608)555-0148", "315 Coulee Ln", "La Crosse", "WI", "54601", "USA"),
    ("C0001005", "Eastlake Tutoring", "(218)555-0152", "61 Lighthouse Dr", "Duluth", "MN", "55802", "USA"),
    ("C0001006", "Fennel Street Bakery", "(701)555-0169", "104 Fennel St", "Fargo", "ND", "58102", "USA"),
    ("C0001007", "Gulfwind Marine Supply", "(912)555-0171", "2 Shrimpers Quay", "Savannah", "GA", "31404", "USA"),
    ("C0001008", "Hollis & Vega Law", "(512)555-0186", "700 Limestone Ave", "Austin", "TX", "78701", "USA"),
    ("C0001009", "Ironwood Veterinary", "(520)555-0190", "4480 Ocotillo Rd", "Tucson", "AZ", "85712", "USA"),
    ("C0001010", "Juniper Mesa Solar", "(505)555-0105", "18 Arroyo Ct", "Santa Fe", "NM", "87505", "USA"),
    ("C0001011", "Kestrel Survey Group", "(210)555-0118", "233 Acequia St", "San Antonio", "TX", "78205", "USA"),
    ("C0001012", "Lantern Bay Hotels", "(843)555-0122", "56 Tidewater Pl", "Charleston", "SC", "29401", "USA"),
]
ITEMS = [
    ("I0002001", "Standing Desk", "Oakhollow", "Furniture", Decimal("489.00")),
    ("I0002002", "Mesh Task Chair", "Oakhollow", "Furniture", Decimal("229.50")),
    ("I0002003", "Three-Drawer Cabinet", "Tinsmith Works", "Furniture", Decimal("164.00")),
    ("I0002004", "Conference Speaker", "Voxelle", "Electronics", Decimal("139.99")),
    ("I0002005", "Laptop Dock", "Voxelle", "Electronics", Decimal("119.95")),
    ("I0002006", "Wireless Keyboard", "Quillkey", "Electronics", Decimal("54.90")),
    ("I0002007", "LED Desk Lamp", "Lumenary", "Lighting", Decimal("42.75")),
    ("I0002008", "Arc Floor Lamp", "Lumenary", "Lighting", Decimal("98.00")),
    ("I0002009", "Recycled Paper, 10 Reams", "Fernleaf", "Supplies", Decimal("47.80")),
    ("I0002010", "Whiteboard Markers, 24", "Fernleaf", "Supplies", Decimal("18.25")),
]
DAYS = [date(2026, 1, 1) + timedelta(days) for days in range(90)]

# Position in the file, from 0: the cells that give that row its one problem.
NORTH_FAULTS: dict[int, dict[str, Any]] = {
    2: {"SalesCost": None},
    5: {"CustID": "C0001099"},
    7: {"Day": 30, "Month": 2},
    10: {"SalesUnits": "twelve"},
}
SOUTH_FAULTS: dict[int, dict[str, Any]] = {
    1: {"ItemID": "I0002099"},
    4: {"CustID": None},
    8: {"myDate": datetime(2009, 3, 14)},
    11: {"StoreID": "S0000299"},
}


def write_csv(path: Path, headers: Sequence[str], rows: Rows) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(headers)
        writer.writerows(rows)


def write_workbook(path: Path, rows: Rows) -> None:
    """Write sales as Excel does: numbers as numbers, and text in a table of shared strings."""
    with xlsxwriter.Workbook(path) as workbook:
        workbook.set_properties({"created": datetime(2026, 4, 1)})  # or the bytes would differ on each run
        sheet = workbook.add_worksheet("Sales")
        sheet.set_column("A:I", 12)
        sheet.set_column("B:C", 12, workbook.add_format({"num_format": "#,##0.00"}))
        sheet.freeze_panes(1, 0)
        sheet.write_row(0, 0, WORKBOOK_HEADERS, workbook.add_format({"bold": True}))
        for number, row in enumerate(rows, 1):
            sheet.write_row(number, 0, row)


def write_access(path: Path, rows: Rows) -> None:
    path.unlink(missing_ok=True)
    database = AccessDatabase.create_new(path)
    columns = [
        ColumnSpec(name, kind, 20) if kind == "text" else ColumnSpec(name, kind)
        for name, kind in zip(ACCESS_HEADERS, ACCESS_TYPES, strict=True)
    ]
    table = database.create_table("Sales", columns)
    for row in rows:
        table.insert_row(dict(zip(ACCESS_HEADERS, row, strict=True)))
    database.save()


def calendar(days: Iterable[date]) -> Rows:
    """Yield SSTimeDim's rows. Sunday is day 1 of the week, and the fiscal year is the calendar's."""
    for number, day in enumerate(days, 1):
        yield number, day.day, day.month, (day.month + 2) // 3, day.year, day.isoweekday() % 7 + 1, day.year


def invent_sale(chance: random.Random, division: int, day: date) -> dict[str, Any]:
    """Return a sale by one of a division's three stores to one of its six customers."""
    item, *_, price = chance.choice(ITEMS)
    units = chance.randint(1, 12 if price > 150 else 40)
    return {
        "SalesUnits": units,
        "SalesDollar": round(units * price * chance.choice([100, 100, 95, 90]) / 100, 2),
        "SalesCost": round(units * price * chance.randint(55, 72) / 100, 2),
        "CustID": CUSTOMERS[6 * division + chance.randrange(6)][0],
        "StoreID": STORES[3 * division + chance.randrange(3)][0],
        "ItemID": item,
        "Day": day.day,
        "Month": day.month,
        "Year": day.year,
        "myDate": datetime(day.year, day.month, day.day),
    }


def invent_delivery(chance: random.Random, division: int, headers: list[str], faults: dict[int, dict]) -> Rows:
    """Yield twelve rows from the quarter's last two weeks, which follow the seeded sales."""
    for position, day in enumerate(sorted(chance.choices(DAYS[-14:], k=12))):
        sale = invent_sale(chance, division, day) | faults.get(position, {})
        yield [sale[header] for header in headers]


def invent_history(chance: random.Random) -> Rows:
    for number, day in enumerate(sorted(chance.choices(DAYS[:-14], k=96)), 1):
        sale = invent_sale(chance, chance.randrange(2), day)
        yield [number, *(sale[header] for header in SALE_HEADERS), DAYS.index(day) + 1]


def make_sample(project: Path) -> None:
    chance = random.Random(2026)
    seeds: dict[str, tuple[str, Rows]] = {
        "1_divisions": ("divid divname divmanager", DIVISIONS),
        "2_stores": ("storeid divid storemanager storestreet storecity storestate storezip storenation", STORES),
        "3_customers": ("custid custname custphone custstreet custcity custstate custzip custnation", CUSTOMERS),
        "4_items": ("itemid itemname itembrand itemcategory itemunitprice", ITEMS),
        "5_calendar": (CALENDAR_HEADERS, calendar(DAYS)),
        "6_sales": ("salesno salesunits salesdollar salescost custid storeid itemid timeno", invent_history(chance)),
    }
    for folder in ("seeds", "samples"):
        (project / folder).mkdir(exist_ok=True)
    for name, (headers, rows) in seeds.items():
        write_csv(project / f"seeds/sample_{name}.csv", headers.split(), rows)
    write_workbook(project / "samples/north_sales.xlsx", invent_delivery(chance, 0, WORKBOOK_HEADERS, NORTH_FAULTS))
    write_access(project / "samples/south_sales.accdb", invent_delivery(chance, 1, ACCESS_HEADERS, SOUTH_FAULTS))


if __name__ == "__main__":
    make_sample(Path(__file__).resolve().parents[1])
