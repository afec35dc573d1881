"""Options that several commands share."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from ingest import DEFAULT_WAIT_SECONDS

Command = Callable[..., Any]

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON for a script to read.")
wait_option = click.option(
    "--wait",
    type=click.FloatRange(0),
    default=DEFAULT_WAIT_SECONDS,
    metavar="SECONDS",
    help="How long to wait for another run.",
    show_default=True,
)


def in_project(command: Command) -> Command:
    """Pass the command its `project`, as --project-dir and --target choose it."""

    @click.option("--target", "-t", metavar="NAME", help="duckdb, postgres or oracle.  [DBT_TARGET, or duckdb]")
    @click.option(
        "--project-dir",
        envvar="DBT_PROJECT_DIR",
        type=click.Path(exists=True, file_okay=False, path_type=Path),
        help="The project.  [this folder, or one above it]",
    )
    @wraps(command)
    def wrapper(target: str | None, project_dir: Path | None, **options: Any) -> Any:
        from ingest.project import Project

        return command(project=Project(project_dir, target), **options)

    return wrapper


def with_request(command: Command) -> Command:
    """Pass the command its `request`: replace, append or None."""

    @click.option(
        "--replace", is_flag=True, help="The file corrects its earlier version: update and remove rows to match."
    )
    @click.option(
        "--append", is_flag=True, help="The file is a delivery of its own, though it looks like a new version."
    )
    @wraps(command)
    def wrapper(replace: bool, append: bool, **options: Any) -> Any:
        if replace and append:
            raise click.UsageError("Choose one of --replace and --append.")
        return command(request="replace" if replace else "append" if append else None, **options)

    return wrapper
