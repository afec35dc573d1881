"""One HTML page about the warehouse's deliveries. Its size doesn't grow with them."""

from collections import Counter
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2

from ingest.console import printable
from ingest.deliveries import Delivery, open_reasons, read_deliveries, utc_now
from ingest.errors import IngestError, outcome
from ingest.outputs import flow
from ingest.outputs.files import replacing, require_suffix
from ingest.outputs.rejects import add_suggestions, count_rejects, read_problems
from ingest.project import Project
from ingest.status import read_runs
from ingest.summary import COMMAND, COUNTS, Summary, hold_message
from ingest.warehouses import Warehouse

NAMED_FILES, LISTED_FILES, ROWS_PER_REASON, LISTED_REASONS = 6, 30, 100, 20
IN_FORCE = ("staged", "held", "loaded")
# A row with several problems counts at the first of these that it fails. A project's own reasons are its rules.
CHECKS = {
    "Readable": (
        *("wrong_field_count", "bad_quotes", "totals_row", "uncached_formula"),
        *("error_cell", "merged_cell", "unreadable_cell", "inexact_number"),
    ),
    "Complete": ("missing_value",),
    "Numbers": ("invalid_number", "ambiguous_number"),
    "Dates": ("invalid_date", "ambiguous_date"),
    "In range": ("out_of_range", "too_long"),
    "Known ids": ("unknown_key",),
    "Own rules": (),
    "No repeat": ("duplicate", "already_settled"),
}


def report_path(project: Project, typed: str) -> Path:
    require_suffix(Path(typed), [".html", ".htm"])
    return project.locate(typed)


def add_report(project: Project, warehouse: Warehouse, path: Path, summary: Summary) -> None:
    """A report that can't be written fails the run, but doesn't hide its summary."""
    try:
        write_report(project, warehouse, path, summary)
        summary.written.append(str(path))
    except IngestError as error:
        summary.error = "\n".join(filter(None, [summary.error, str(error)]))


def write_report(project: Project, warehouse: Warehouse, path: Path, summary: Summary | None = None) -> None:
    deliveries = read_deliveries(warehouse)
    in_force = [delivery for delivery in reversed(deliveries.values()) if delivery.state in IN_FORCE]
    reasons = open_reasons(warehouse) if deliveries else {}
    held = [delivery for delivery in in_force if delivery.state == "held"]
    environment = jinja2.Environment(autoescape=True, finalize=_shown, undefined=jinja2.StrictUndefined)
    page = environment.from_string(files(__package__).joinpath("report.html").read_text("utf-8")).render(
        name=project.root.name,
        command=COMMAND,
        written_at=utc_now(),
        summary=summary,
        outcome=outcome,
        totals={count: sum(getattr(delivery, f"rows_{count}") for delivery in in_force) for count in COUNTS},
        open_rows=count_rejects(warehouse)[0] if deliveries else 0,
        flow=_flow(warehouse, in_force) if in_force else None,
        layout=flow,
        held=[hold_message(delivery, deliveries).split("\n") for delivery in held],
        reasons=_rejects_by_reason(warehouse, sum(map(Counter, reasons.values()), Counter())),
        deliveries=list(reversed(deliveries.values()))[:LISTED_FILES],
        delivery_count=len(deliveries),
        runs=read_runs(warehouse, show_all=False)[::-1] if deliveries else [],
    )
    with replacing(path) as draft:
        draft.write_text(page, "utf-8", errors="replace")


def _shown(value: Any) -> Any:
    """Counts get their separators. Escaping follows."""
    return value if isinstance(value, float) or hasattr(value, "__html__") else printable(value)


def _flow(warehouse: Warehouse, in_force: list[Delivery]) -> flow.Flow:
    named = in_force if len(in_force) <= NAMED_FILES else in_force[: NAMED_FILES - 1]
    sources = [(delivery.file_name, delivery.rows_read) for delivery in reversed(named)]
    if earlier := in_force[len(named) :]:
        sources.insert(0, (f"{len(earlier):,} earlier files", sum(delivery.rows_read for delivery in earlier)))
    ends = {
        "Loaded": sum(delivery.rows_loaded for delivery in in_force),
        "Unchanged": sum(delivery.rows_unchanged for delivery in in_force),
        "Held": sum(delivery.rows_held for delivery in in_force),
        "Staged": sum(delivery.rows_read for delivery in in_force if delivery.state == "staged"),
    }
    stopped = _stopped_by_check(warehouse)
    return flow.lay_out(
        sources,
        [(check, stopped.get(at, 0)) for at, check in enumerate(CHECKS) if CHECKS[check] or at in stopped],
        [(end, count) for end, count in ends.items() if count or end == "Loaded"],
    )


def _stopped_by_check(warehouse: Warehouse) -> dict[int, int]:
    ranks = " ".join(f"when '{reason}' then {at}" for at, listed in enumerate(CHECKS.values()) for reason in listed)
    rows = warehouse.execute(
        "select first_check, count(*) from ("
        f"select min(case reason {ranks} else {list(CHECKS).index('Own rules')} end) as first_check"
        " from {schema}.ingest_rejects"
        f" where delivery_id in (select delivery_id from {{schema}}.ingest_deliveries where state in {IN_FORCE})"
        " group by row_id) stopped group by first_check"
    )
    return dict(rows.fetchall())


def _rejects_by_reason(warehouse: Warehouse, counts: Counter[str]) -> list[dict[str, Any]]:
    groups: list[dict[str, Any]] = []
    for reason, count in counts.most_common(LISTED_REASONS):
        problems = read_problems(warehouse, "r.reason = :reason", ROWS_PER_REASON, reason=reason)
        add_suggestions(warehouse, problems)
        groups.append({"reason": reason, "count": count, "problems": problems})
    return groups
