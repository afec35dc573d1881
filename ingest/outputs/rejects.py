"""The open rejects, each with the ids that may have been meant."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ingest.console import say, show_table
from ingest.outputs.suggestions import nearest_ids
from ingest.summary import COMMAND
from ingest.warehouses import Warehouse

SHOWN_PROBLEMS = 50
OPEN_REJECTS = (
    "from {schema}.ingest_rejects r inner join {schema}.ingest_deliveries d on d.delivery_id = r.delivery_id"
    " where r.closed_by is null"
)


@dataclass(slots=True)
class Problem:
    """One thing that is wrong with a row."""

    row_id: int
    delivery_id: int
    file_name: str
    sheet_name: str | None
    source_row: int | None
    column_name: str | None
    raw_value: str | None
    reason: str
    message: str
    known_in: str | None
    suggestions: Sequence[str] = ()

    @property
    def explanation(self) -> str:
        return f"{self.message} Did you mean {' or '.join(self.suggestions)}?" if self.suggestions else self.message


def read_problems(warehouse: Warehouse, condition: str, limit: int | None = None, **values: Any) -> list[Problem]:
    """Those that meet a condition on the reject r and its delivery d, the latest delivery first."""
    sql = (
        "select r.row_id, r.delivery_id, d.file_name, r.sheet_name, r.source_row, r.column_name, r.raw_value,"
        f" r.reason, r.message, r.known_in {OPEN_REJECTS} and {condition}"
        " order by r.delivery_id desc, r.row_id, r.reason, r.column_name"
    )
    rows = warehouse.execute(sql + (f" fetch first {limit} rows only" if limit else ""), **values).fetchall()
    return [Problem(*row) for row in rows]


def add_suggestions(warehouse: Warehouse, problems: Sequence[Problem]) -> None:
    misses = defaultdict(list)
    for problem in problems:
        if problem.known_in and problem.raw_value:
            misses[problem.known_in].append((problem, problem.raw_value))
    for place, missed in misses.items():
        schema, table, column = place.rsplit(".", 2)
        try:
            rows = warehouse.execute(f"select distinct {column} from {warehouse.quoted(schema)}.{table}").fetchall()
        except warehouse.errors:
            continue  # The table has been renamed since. The rejects are still worth showing.
        nearest = nearest_ids((text for _, text in missed), (str(key).strip() for (key,) in rows if key is not None))
        for problem, text in missed:
            problem.suggestions = nearest.get(text, ())


def of_delivery(number: int | None) -> str:
    """A condition for `read_problems`. What is left of a mended workbook belongs to the first delivery too."""
    return f"{number:d} in (d.delivery_id, d.mends_id)" if number else "1 = 1"


def count_rejects(warehouse: Warehouse, number: int | None = None) -> tuple[int, int]:
    """How many rows, and how many problems."""
    sql = f"select count(distinct r.row_id), count(*) {OPEN_REJECTS} and {of_delivery(number)}"
    return warehouse.execute(sql).fetchall()[0]


def read_records(warehouse: Warehouse, number: int | None) -> list[dict[str, Any]]:
    problems = read_problems(warehouse, of_delivery(number))
    add_suggestions(warehouse, problems)
    names = [name for name in Problem.__annotations__ if name not in ("row_id", "known_in")]
    return [{name: getattr(problem, name) for name in names} for problem in problems]


def show_rejects(warehouse: Warehouse, number: int | None) -> None:
    problems = read_problems(warehouse, of_delivery(number), SHOWN_PROBLEMS)
    if not problems:
        say("There are no open rejects.")
        return
    add_suggestions(warehouse, problems)
    show_table(
        ["Delivery", "File", "Sheet", "Row", "Problem"],
        ([str(p.delivery_id), p.file_name, p.sheet_name, str(p.source_row), p.explanation] for p in problems),
    )
    rows, total = count_rejects(warehouse, number)
    more = f" These are {len(problems)} of their {total:,} problems; --json lists all." * (total > len(problems))
    say(f"\nRejected rows: {rows:,}.{more}")
    say(f"To have their sender mend them: {COMMAND} rejects{f' {number}' if number else ''} --workbook rejects.xlsx")
