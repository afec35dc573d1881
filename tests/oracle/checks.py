"""Judge statements without a server: by Oracle's own parser, which SQLcl carries, and by the lint."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from tests.oracle.lint import dynamic_statements, is_block, lint
from tests.support.servers import require, unavailable

HERE = Path(__file__).resolve().parent

# Judging a load takes seconds, so statements that differ only in dbt's comment, schema, run or ids are judged once.
PARTICULARS = re.compile(
    r'^/\* \{"app".*?\*/|(?<=scratch_)\d+|(?<=ingest_work_)\d{6}_\w{8}|\w{8}(-\w{4}){3}-\w{12}|(?<=[>=] )\d+\b',
    re.IGNORECASE,
)
SOUND_FORMS = set()


def parser_command():
    """SQLCL_HOME may be Oracle's unzipped folder, or a conda environment, which brings its own Java."""
    home = Path(os.environ.get("SQLCL_HOME") or HERE.parents[1] / ".tools/sqlcl")
    for jars in (home / "lib", home / "opt/sqlcl/lib"):
        if (jars / "dbtools-common.jar").exists():
            java = shutil.which("java", path=home / "bin") or require("java")
            return [java, "-XX:+UseSerialGC", "-cp", jars / "*", HERE / "ParseStatements.java"]
    return unavailable(f"SQLcl is not in {home}. Install it there, or set SQLCL_HOME.")


def syntax_errors(statements):
    """Map each statement that the parser refuses to a description. One Java process reads them all."""
    # The parser reads scripts, in which a semicolon ends each statement.
    scripts = [sql if is_block(sql) else f"{sql}\n;" for sql in statements]
    if not scripts:
        return {}
    parser = subprocess.run(parser_command(), input="\0".join(scripts), encoding="utf-8", capture_output=True)
    assert parser.returncode == 0, parser.stderr
    return {
        sql: f"a syntax error on line {int(verdict) + 1}"
        for sql, verdict in zip(statements, parser.stdout.splitlines(), strict=True)
        if verdict != "ok"
    }


def faults(statements):
    """Return a message for each distinct statement that Oracle 19c would refuse or misread, ending in the statement."""
    by_form = {PARTICULARS.sub("", sql): sql for sql in statements}
    inner = {sql: list(dynamic_statements(sql)) for form, sql in by_form.items() if form not in SOUND_FORMS}
    errors = syntax_errors(list(dict.fromkeys(text for sql in inner for text in (sql, *inner[sql]))))
    messages = []
    for sql in inner:
        if found := [errors[text] for text in (sql, *inner[sql]) if text in errors] + lint(sql):
            messages.append(f"{'; '.join(found)}:\n{sql}")
        else:
            SOUND_FORMS.add(PARTICULARS.sub("", sql))
    return messages
