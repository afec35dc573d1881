"""The dbt step that several peers share: one incremental model over staging.sales."""

import os
from pathlib import Path

from dbt.cli.main import dbtRunner

HERE = Path(__file__).resolve().parent
ON_POSTGRES = os.environ.get("DBT_TARGET") == "postgres"


def run_model() -> None:
    """Run dbt in this process, which spares it a second start of Python."""
    if ON_POSTGRES:
        import psycopg2

        # Without statistics on the new table, PostgreSQL may choose a slow plan.
        with psycopg2.connect("") as connection:
            connection.cursor().execute("analyze staging.sales")
    folders = ["--project-dir", HERE / "dbt_project", "--profiles-dir", HERE.parents[1]]
    outputs = ["--target-path", Path.cwd() / "target", "--log-path", Path.cwd() / "logs"]
    outcome = dbtRunner().invoke(["run", "--quiet", *map(str, folders + outputs)])
    if not outcome.success:
        raise SystemExit(f"dbt failed: {outcome.exception or 'see above'}")
