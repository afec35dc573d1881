"""Commands that take something out of the warehouse."""

from __future__ import annotations

import json
import sys
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ingest.commands.options import Command, in_project, json_option, wait_option

if TYPE_CHECKING:
    from ingest.project import Project

REPORT = "report.html"


@click.command()
@click.argument("name", required=False)
@click.option("--to", metavar="FILE", help="A .csv, .tsv, .txt or .xlsx file.  [as declared, or exports/NAME.csv]")
@click.option("--order-by", multiple=True, metavar="COLUMNS", help='Such as "year desc, name".')
@click.option("--delimiter", metavar="CHARACTER", help='One character, or "tab".  [by the ending of FILE]')
@wait_option
@in_project
def export(project: Project, name: str | None, to: str | None, wait: float, **settings: Any) -> None:
    """Write a model as delimited text or a workbook.

    NAME is an exposure or a model. With no NAME, write every export that an exposure declares.

    Example: ingest export my_model --to my_model.xlsx --order-by "year desc, name"
    """
    from ingest.console import progress_bar, say
    from ingest.outputs.export import declared_exports, named_export, write_export
    from ingest.warehouses import connect

    given = {setting: value for setting, value in (settings | {"path": to and project.locate(to)}).items() if value}
    if given and not name:
        raise click.UsageError("Name the exposure or model that these options are for.")
    with progress_bar("Reading the project"):
        jobs = [named_export(project, name, given)] if name else list(declared_exports(project).values())
    if not jobs:
        raise click.UsageError("No exposure declares an export. Name a model to export it.")
    with connect(project, wait) as warehouse:
        for node, job in jobs:
            with progress_bar(f"Writing {job.path}"):
                count = write_export(warehouse, node, job)
            say(f"Wrote {job.path}: {count:,} row{'s' * (count != 1)}.")


@click.command()
@click.argument("name", metavar="[DELIVERY]", required=False)
@click.option("--workbook", metavar="FILE", help="Write an .xlsx file that the sender can mend, and that then loads.")
@json_option
@wait_option
@in_project
def rejects(project: Project, name: str | None, workbook: str | None, as_json: bool, wait: float) -> None:
    """List the rows that did not load, and why.

    DELIVERY is a number from `ingest status`, or a file's name.

    Example: ingest rejects north.xlsx --workbook rejects.xlsx
    """
    from ingest.console import say
    from ingest.decisions import find_delivery
    from ingest.deliveries import read_deliveries
    from ingest.outputs.rejects import read_records, show_rejects
    from ingest.warehouses import connect

    if workbook and as_json:
        raise click.UsageError("Choose one of --workbook and --json.")
    with connect(project, wait) as warehouse:
        deliveries = read_deliveries(warehouse)
        number = find_delivery(deliveries, name).delivery_id if name else None
        if as_json:
            print(json.dumps(read_records(warehouse, number) if deliveries else [], indent=2))
        elif not deliveries:
            say("Nothing has been delivered yet.")
        elif workbook:
            from ingest.outputs.rejects_workbook import send_rejects

            send_rejects(warehouse, project.sources, number, project.locate(workbook))
        else:
            show_rejects(warehouse, number)


@click.command()
@click.option("--to", metavar="FILE", default=REPORT, help=f"Where to write it.  [{REPORT}]")
@wait_option
@in_project
def report(project: Project, to: str, wait: float) -> None:
    """Write one HTML page about the loads: rows, rejects, holds and timings.

    Example: ingest report --to today.html
    """
    from ingest.console import say
    from ingest.outputs.report import report_path, write_report
    from ingest.warehouses import connect

    path = report_path(project, to)
    with connect(project, wait) as warehouse:
        write_report(project, warehouse, path)
    say(f"Wrote {path}.")


def with_mail(command: Command) -> Command:
    """Exit as the summary that the command returns says, after mailing it, or the error that came instead."""

    @click.option("--mail-to", multiple=True, metavar="ADDRESS", help="Mail the summary, through INGEST_SMTP_HOST.")
    @click.option("--mail-on", type=click.Choice(["failure", "always"]), help="When to mail.  [failure]")
    @wraps(command)
    def wrapper(mail_to: tuple[str, ...], mail_on: str | None, **options: Any) -> None:
        if mail_on and not mail_to:
            raise click.UsageError("--mail-on needs --mail-to.")
        if not mail_to:
            sys.exit(command(**options).exit_status)
        from ingest.outputs.mail import Mailer

        name = (options["project_dir"] or Path.cwd()).resolve().name
        sys.exit(Mailer(mail_to, name).watch(lambda: command(**options), mail_on == "always"))

    return wrapper


COMMANDS = [rejects, report, export]
