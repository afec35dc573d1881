"""Make seeded, invented sales files and their dimensions, and keep them for the next run."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import click
import xlwt

from samples.make_sample import WORKBOOK_HEADERS, Rows, calendar, write_access, write_csv, write_workbook
from tests.support.star import columns

DEFAULT_FOLDER = Path(__file__).resolve().parent / "inputs"
CUSTOMERS, ITEMS, STORES, DIVISIONS = 20_000, 5_000, 200, 8
DAYS = [date(2022, 1, 1) + timedelta(days) for days in range(1461)]
BAD_SHARE, REPEAT_SHARE = 0.01, 0.001
MOST_ROWS = {"xls": 65_535, "xlsx": 1_048_575}

# Cells to overwrite, by position. Access's typed columns can hold only the first list.
TYPED_FAULTS: list[dict[int, Any]] = [
    {0: None},
    {2: None},
    {3: None},
    {3: "C9999999"},
    {4: "S9999999"},
    {5: "I9999999"},
    {6: 14, 7: 3, 8: 2009},
]
LOOSE_FAULTS: list[dict[int, Any]] = [*TYPED_FAULTS, {0: "twelve"}, {1: "ask Sam"}, {6: 30, 7: 2}]


class Totals(NamedTuple):
    sales: int
    units: int
    dollars: Decimal
    cost: Decimal


def key(letter: str, index: int) -> str:
    return f"{letter}{index + 1:07}"


def price_in_cents(item: int) -> int:
    return 199 + item * 7919 % 49_800


def address(index: int) -> tuple[str, ...]:
    return f"{index % 900 + 1} Market St", f"Town {index % 300}", f"State {index % 50}", f"{index:05}", "USA"


def dimension_rows() -> dict[str, Rows]:
    return {
        "ssdivision": ((key("D", n), f"Division {n}", f"Director {n}") for n in range(DIVISIONS)),
        "ssstore": ((key("S", n), key("D", n % DIVISIONS), f"Manager {n}", *address(n)) for n in range(STORES)),
        "sscustomer": ((key("C", n), f"Customer {n}", f"555-01{n % 100:02}", *address(n)) for n in range(CUSTOMERS)),
        "ssitem": (
            (key("I", n), f"Item {n}", f"Brand {n % 120}", f"Category {n % 15}", Decimal(price_in_cents(n)) / 100)
            for n in range(ITEMS)
        ),
        "sstimedim": calendar(DAYS),
    }


def write_xls(path: Path, rows: Rows) -> None:
    workbook = xlwt.Workbook()
    sheet = workbook.add_sheet("Sales")
    for number, row in enumerate([WORKBOOK_HEADERS, *rows]):
        for column, value in enumerate(row):
            sheet.write(number, column, value)
    workbook.save(str(path))


WRITERS: dict[str, Callable[[Path, Rows], None]] = {
    "xlsx": write_workbook,
    "xls": write_xls,
    "csv": lambda path, rows: write_csv(path, WORKBOOK_HEADERS, rows),
    "accdb": lambda path, rows: write_access(path, ([*row[:6], datetime(row[8], row[7], row[6])] for row in rows)),
}


def cached(path: Path, write: Callable[[Path], None]) -> Path:
    """Write the file unless it exists. It gets its name only when whole."""
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_name(f"unfinished-{path.name}")
        write(unfinished)
        unfinished.replace(path)
    return path


def dimension_files(folder: Path = DEFAULT_FOLDER) -> dict[str, Path]:
    """Return each dimension table's CSV file, parents first, with columns in the table's order."""
    return {
        table: cached(folder / f"{table}.csv", partial(write_csv, headers=columns(table), rows=rows))
        for table, rows in dimension_rows().items()
    }


@dataclass(frozen=True)
class Sales:
    """One delivery. Its good rows are the same in every format."""

    rows: int
    seed: int = 1

    def generate(self, faults: list[dict[int, Any]]) -> Iterator[tuple[list[Any], bool]]:
        """Yield each row, and whether it is good."""
        draw = random.Random(self.seed).random
        recent: list[list[Any]] = []
        for _ in range(self.rows):
            item, units, day = int(draw() * ITEMS), 1 + int(draw() * 60), DAYS[int(draw() * len(DAYS))]
            cents = units * price_in_cents(item)
            money = [Decimal(int(cents * share)).scaleb(-2) for share in (1 - draw() / 5, 0.5 + draw() / 4)]
            keys = [key("C", int(draw() * CUSTOMERS)), key("S", int(draw() * STORES)), key("I", item)]
            row = [units, *money, *keys, day.day, day.month, day.year]
            fate = draw()
            if fate < BAD_SHARE:
                fault = faults[int(draw() * len(faults))]
                yield [fault.get(position, value) for position, value in enumerate(row)], False
            elif fate < BAD_SHARE + REPEAT_SHARE and recent:
                yield recent[int(draw() * len(recent))], True
            else:
                if len(recent) < 10_000:
                    recent.append(row)
                yield row, True

    def totals(self) -> Totals:
        """What a right load puts in an empty SSSales."""
        sales = {tuple(row) for row, good in self.generate(TYPED_FAULTS) if good}
        return Totals(len(sales), *(sum(sale[position] for sale in sales) for position in range(3)))

    def file(self, kind: str, folder: Path = DEFAULT_FOLDER) -> Path:
        if self.rows > MOST_ROWS.get(kind, self.rows):
            raise click.UsageError(f"An .{kind} sheet holds at most {MOST_ROWS[kind]:,} rows below its header.")
        rows = (row for row, _ in self.generate(TYPED_FAULTS if kind == "accdb" else LOOSE_FAULTS))
        return cached(folder / f"sales-{self.rows}-seed{self.seed}.{kind}", lambda path: WRITERS[kind](path, rows))


def input_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option("--folder", type=Path, default=DEFAULT_FOLDER, help="Where the input files are kept."),
        click.option("--seed", default=1, show_default=True, help="Another seed gives other sales."),
        click.option("--rows", type=click.IntRange(1), default=1_000_000, show_default=True, help="Rows in a file."),
    ):
        command = option(command)
    return command


@click.command()
@click.argument("formats", nargs=-1, type=click.Choice(list(WRITERS)))
@input_options
def main(formats: tuple[str, ...], rows: int, seed: int, folder: Path) -> None:
    """Make the dimensions and one sales file per format, as in `python -m benchmarks.inputs xlsx csv --rows 5000`."""
    for path in dimension_files(folder).values():
        click.echo(path)
    for kind in formats:
        click.echo(Sales(rows, seed).file(kind, folder))


if __name__ == "__main__":
    main()
