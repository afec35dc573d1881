"""Commands that take files in."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

import click

from ingest.commands.options import Command, in_project, json_option, wait_option, with_request
from ingest.commands.outputs import REPORT, with_mail

if TYPE_CHECKING:
    from ingest.project import Project
    from ingest.summary import Summary


def intake_options(command: Command) -> Command:
    sample_help = "Load the invented sample, or don't.  [only into a new DuckDB file]"
    for decorate in (
        in_project,
        wait_option,
        json_option,
        click.option("--sample/--no-sample", default=None, help=sample_help),
        with_request,
        click.option("--source", metavar="NAME", help="The source to stage.  [each file goes by its columns]"),
        click.argument("files", nargs=-1, metavar="[FILE]..."),
    ):
        command = decorate(command)
    return command


@click.command()
@intake_options
def stage(project: Project, as_json: bool, wait: float, **intake: Any) -> None:
    """Stage files as text for `dbt run`. This is the default.

    With no FILE, stage what the sources declare.

    Example: ingest north.xlsx && dbt run && dbt test
    """
    from ingest.pipeline import Intake, staged_run

    with staged_run(project, Intake(**intake), wait, will_build=False) as this_run:
        summary = this_run.finish(has_run=False)
    summary.show(as_json)
    sys.exit(summary.exit_status)


@click.command()
@click.option("--dry-run", is_flag=True, help="Say what would happen, and change nothing.")
@click.option("--select", "-s", multiple=True, metavar="NODES", help="Build only these, in dbt's selector syntax.")
@click.option(
    "--report", is_flag=False, flag_value=REPORT, metavar="[FILE]", help=f"Write the HTML report.  [{REPORT}]"
)
@with_mail
@intake_options
def run(
    project: Project,
    as_json: bool,
    wait: float,
    dry_run: bool,
    select: tuple[str, ...],
    report: str | None,
    **intake: Any,
) -> Summary:
    """Stage, load, check and export, then summarise.

    With no FILE, take what the sources declare. Rows rejected earlier are tried again.

    Example: ingest run north.xlsx south.accdb
    """
    from ingest.outputs.report import add_report, report_path
    from ingest.pipeline import Intake, staged_run

    if report and dry_run:
        raise click.UsageError("A dry run writes no report. Choose one of --dry-run and --report.")
    page = report_path(project, report) if report else None
    with staged_run(project, Intake(**intake), wait, will_build=True, dry_run=dry_run) as this_run:
        this_run.build(select)
        this_run.export()
        summary = this_run.finish()
        if page:
            add_report(project, this_run.warehouse, page, summary)
    summary.show(as_json)
    return summary


COMMANDS = [stage, run]
