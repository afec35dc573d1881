"""The deliveries and runs that the warehouse has seen."""

import json
from dataclasses import asdict
from typing import Any

from ingest.console import say, show_table
from ingest.deliveries import open_reasons, read_deliveries
from ingest.errors import outcome
from ingest.summary import COUNTS, TITLES, hold_message
from ingest.warehouses import Warehouse

LATEST = 20


def read_status(warehouse: Warehouse, show_all: bool) -> dict[str, list[dict[str, Any]]]:
    """The latest deliveries and every held one, and the latest runs, oldest first."""
    deliveries = read_deliveries(warehouse)
    if not deliveries:
        return {"deliveries": [], "runs": []}
    reasons, latest = open_reasons(warehouse), set(deliveries if show_all else list(deliveries)[-LATEST:])
    return {
        "deliveries": [
            asdict(delivery)
            | {"open_rejects": reasons.get(number, {})}
            | {"message": hold_message(delivery, deliveries) if delivery.state == "held" else None}
            for number, delivery in deliveries.items()
            if number in latest or delivery.state == "held"
        ],
        "runs": read_runs(warehouse, show_all),
    }


def read_runs(warehouse: Warehouse, show_all: bool) -> list[dict[str, Any]]:
    limit = "" if show_all else f" fetch first {LATEST} rows only"
    runs = warehouse.rows("select * from {schema}.ingest_runs order by started_at desc" + limit)
    return [run | {"timings": json.loads(run["timings"])} for run in reversed(runs)]


def show_status(status: dict[str, list[dict[str, Any]]]) -> None:
    deliveries, runs = status["deliveries"], status["runs"]
    if not deliveries:
        say("Nothing has been delivered yet.")
        return
    counts = [name for name in COUNTS if any(delivery[f"rows_{name}"] for delivery in deliveries)]
    show_table(
        ["Delivery", "Staged (UTC)", "File", "State", *(TITLES[name] for name in counts)],
        (
            [str(delivery["delivery_id"]), f"{delivery['staged_at']:%Y-%m-%d %H:%M}", delivery["file_path"]]
            + [delivery["state"] + (f" by {delivery['successor_id']}" if delivery["successor_id"] else "")]
            + [delivery[f"rows_{name}"] for name in counts]
            for delivery in deliveries
        ),
    )
    if runs:
        say("")
        show_table(
            ["Run (UTC)", "Result", "Files", "Loaded", "Rejected", "Took"],
            (
                [
                    *(f"{run['started_at']:%Y-%m-%d %H:%M:%S}", outcome(run["exit_status"]), run["files"]),
                    *(run["rows_loaded"], run["rows_rejected"], f"{sum(run['timings'].values()):.1f} s"),
                ]
                for run in runs
            ),
        )
    for delivery in deliveries:
        if delivery["message"]:
            say("\n" + delivery["message"])
