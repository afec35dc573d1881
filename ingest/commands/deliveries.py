"""Commands about deliveries that are already in the warehouse."""

from __future__ import annotations

import json
import sys
from typing import TYPE_CHECKING

import click

from ingest.commands.options import in_project, json_option, wait_option, with_request

if TYPE_CHECKING:
    from ingest.project import Project

delivery_argument = click.argument("name", metavar="DELIVERY")


@click.command()
@click.option("--all", "show_all", is_flag=True, help="List everything, not only the latest and the held.")
@json_option
@in_project
def status(project: Project, show_all: bool, as_json: bool) -> None:
    """List deliveries and runs, with their counts and state.

    Example: ingest status --all
    """
    from ingest.status import read_status, show_status
    from ingest.warehouses import connect

    with connect(project) as warehouse:
        found = read_status(warehouse, show_all or as_json)
    if as_json:
        print(json.dumps(found, indent=2, default=str))
    else:
        show_status(found)


@click.command()
@delivery_argument
@with_request
@json_option
@wait_option
@in_project
def settle(project: Project, name: str, request: str | None, as_json: bool, wait: float) -> None:
    """Load a held delivery, as a correction or on its own.

    The file is not needed. DELIVERY is a number from `ingest status`, or a file's name.

    Example: ingest settle 7 --replace
    """
    if not request:
        raise click.UsageError("Say which it is: --replace or --append.")
    _carry_out(project, name, request, as_json, wait)


@click.command()
@delivery_argument
@json_option
@wait_option
@in_project
def undo(project: Project, name: str, as_json: bool, wait: float) -> None:
    """Take back what a delivery did, and restore what it replaced.

    Example: ingest undo 7
    """
    _carry_out(project, name, "undo", as_json, wait)


@click.command()
@delivery_argument
@wait_option
@in_project
def dismiss(project: Project, name: str, wait: float) -> None:
    """Close a delivery's rejects for good. They will never load.

    Example: ingest dismiss 7
    """
    from ingest.console import say
    from ingest.decisions import dismiss_rejects
    from ingest.warehouses import connect

    with connect(project, wait) as warehouse:
        say(f"Rejected rows dismissed: {dismiss_rejects(warehouse, name):,}.")


@click.command()
@click.option(
    "--older-than", "days", type=click.IntRange(0), default=90, metavar="DAYS", help="Age since staging.  [90]"
)
@wait_option
@in_project
def prune(project: Project, days: int, wait: float) -> None:
    """Delete the raw rows of old, settled deliveries.

    Rejects, corrections, undo and lineage work as before.

    Example: ingest prune --older-than 30
    """
    from ingest.console import say
    from ingest.pipeline import Run
    from ingest.warehouses import connect

    pruned = "select count(pruned_at) from {schema}.ingest_deliveries"
    with connect(project, wait) as warehouse:
        Run(project, warehouse).begin()
        before = warehouse.value(pruned)
        project.dbt("run-operation", "prune_raw_rows", "--args", json.dumps({"days": days}))
        say(f"Deliveries pruned: {warehouse.value(pruned) - before:,}.")


def _carry_out(project: Project, name: str, request: str, as_json: bool, wait: float) -> None:
    from ingest.decisions import make_request, withdraw_request
    from ingest.pipeline import Run
    from ingest.warehouses import connect

    with connect(project, wait) as warehouse:
        run = Run(project, warehouse)
        run.begin()
        delivery = make_request(project, warehouse, name, request)
        run.build()
        if run.summary.error:
            withdraw_request(warehouse, delivery)
        summary = run.finish()
    summary.show(as_json)
    sys.exit(summary.exit_status)


COMMANDS = [status, settle, undo, dismiss, prune]
