"""Commands that take something out of the warehouse."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from ingest.commands.options import in_project, wait_option

if TYPE_CHECKING:
    from ingest.project import Project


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


COMMANDS = [export]
