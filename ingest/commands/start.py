"""Commands for a new project and a new kind of file. None of them needs a warehouse or starts dbt."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from ingest.commands.options import in_project

if TYPE_CHECKING:
    from ingest.project import Project

file_argument = click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--sample", is_flag=True, help="Add invented rows and two files to try it on.")
def init(folder: Path, sample: bool) -> None:
    """Make a dbt project in DIR. No file is overwritten.

    Example: ingest init warehouse --sample
    """
    from ingest.console import say
    from ingest.scaffold.new_project import create_project

    create_project(folder, sample)
    step = "load the sample" if sample else "put files in inbox/ and load them"
    say(f"Made a project in {folder}. Go there, then {step} with: python -m ingest run")


@click.command()
@file_argument
@click.option("--rows", type=click.IntRange(0), default=5, metavar="COUNT", help="How many rows to show.  [5]")
@click.option(
    "--project-dir",
    envvar="DBT_PROJECT_DIR",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The project whose sources to try.  [this folder, or one above it, or none]",
)
def preview(file: Path, rows: int, project_dir: Path | None) -> None:
    """Show a file's tables, first rows and likely types, and which source would take it.

    Example: ingest preview visits.xlsx
    """
    from ingest.project import find_upward
    from ingest.scaffold.showing import show_preview
    from ingest.sources import load_sources

    root = find_upward("dbt_project.yml", (project_dir or Path.cwd()).resolve())
    show_preview(file, load_sources(root) if root else [], rows)


@click.command()
@file_argument
@click.option("--name", metavar="NAME", help="The table to load it into.  [after the sheet or the file]")
@click.option("--sheet", metavar="NAME", help="The sheet or Access table.  [the longest, and all with its columns]")
@in_project
def add(project: Project, file: Path, name: str | None, sheet: str | None) -> None:
    """Write the source and the models that load a new kind of file.

    Example: ingest add visits.xlsx --name visits
    """
    from ingest.scaffold.new_source import add_source

    add_source(project, file, name, sheet)


COMMANDS = [init, preview, add]
