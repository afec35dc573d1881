"""The command that checks a warehouse before a load."""

from __future__ import annotations

import json
import sys
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from ingest.commands.options import in_project, json_option

if TYPE_CHECKING:
    from ingest.project import Project

STYLES = {"ok": None, "note": "yellow", "mend": "red"}


@click.command()
@json_option
@in_project
def doctor(project: Project, as_json: bool) -> None:
    """Check the connection, rights, tables and SQL. Changes nothing.

    Exits with 1 when something needs mending, and says how.

    Example: ingest doctor --target oracle
    """
    from ingest.console import say
    from ingest.doctor import examine

    findings = []
    for finding in examine(project):
        findings.append(finding)
        if not as_json:
            say(
                f"{finding.verdict:<6}{finding.subject}: {finding.text}".replace("\n", "\n      "),
                STYLES[finding.verdict],
            )
    faults = sum(finding.verdict == "mend" for finding in findings)
    if as_json:
        print(json.dumps([asdict(finding) for finding in findings], indent=2))
    else:
        say(f"\nThings to mend: {faults}. Nothing was changed." if faults else "\nReady to load. Nothing was changed.")
    sys.exit(1 if faults else 0)


COMMANDS = [doctor]
