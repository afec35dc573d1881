"""The command line. A command imports what it needs when it runs, so that --help answers at once."""

import gc
import io
import sys
from typing import Any

import click

from ingest.commands import deliveries, doctor, load, outputs, start
from ingest.errors import IngestError


class Commands(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """With no command, stage. An option may also stand before the command's name."""
        if args[:1] not in (["--help"], ["-h"], ["--version"]):
            valued = {
                name for option in load.run.params if not getattr(option, "is_flag", True) for name in option.opts
            }
            words = (at for at, word in enumerate(args) if word[:1] != "-" and not valued & set(args[at - 1 : at]))
            at = next(words, None)
            is_named = at is not None and args[at] in self.commands
            args = [args.pop(at or 0), *args] if is_named else ["stage", *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (IngestError, OSError) as error:
            from ingest.console import warn

            is_ours = isinstance(error, IngestError)
            warn(str(error) if is_ours else f"{error}. Nothing is half done. Mend the cause and run again.", "red")
            ctx.exit(getattr(error, "exit_status", 1))
        except KeyboardInterrupt:
            click.echo(
                "\nStopped. Each table has all its changes or none; `status` shows which. Run again to carry on.",
                err=True,
            )
            ctx.exit(130)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="warehouse-ingest", message="ingest %(version)s")
def cli() -> None:
    """Load workbooks, Access files, text files and databases into a warehouse, without losing or doubling a row.

    With no command, the files are staged for `dbt run`.

    \b
    Exit status: 0 done, rejects or not; 1 failed; 2 wrong call; 3 a file needs a person.
    Example: ingest run north.xlsx south.accdb
    """


for module in (start, load, deliveries, doctor, outputs):
    for command in module.COMMANDS:
        cli.add_command(command)


def main() -> None:
    # Importing dbt makes a million objects that all live on. Collecting less often saves a quarter of the start-up.
    gc.set_threshold(1_000_000)
    # A Windows pipe may have a code page that lacks a character of a file's name.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        cli()
    finally:
        # Or the interpreter would walk them all once more as it exits.
        gc.freeze()
