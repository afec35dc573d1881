"""seerdb's Mirror, which speaks Oracle's protocol over PostgreSQL: `emulator.py PORT CONNINFO PASSWORD`.

Every statement is logged as the client sent it, in sent.jsonl. This relies on the internals of seerdb 3.3.0.
"""

import json
import re
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import psycopg
from dialect import FLAGS, respell
from seerdb.server.backends import postgres as mirror
from seerdb.server.service import serve

# Debian 12's orafce lacks one setting, and IS JSON came with PostgreSQL 16.
mirror._ORAFCE_SESSION_SETTINGS = re.sub(r"SET orafce\.\w*date_limit = off;?", "", mirror._ORAFCE_SESSION_SETTINGS)
mirror._HELPER_FUNCTIONS_DDL = mirror._HELPER_FUNCTIONS_DDL.replace("$1 IS JSON END", "NULL::boolean END")

ATTEMPT = re.compile(r"begin execute immediate '(.*)'; exception when others then null; end;$", FLAGS)
TABLE_FROM_QUERY = re.compile(r"create [^(]*\btable [^(]*\bas\b", FLAGS)
TRANSACTION_TABLE = re.compile(r"create global temporary table ([^\s(]+)(.*?)on commit delete rows(.*)", FLAGS)


def sparing_literals(translate):
    """In CREATE TABLE, seerdb would rename types inside literals too: 'a number' became 'a numeric'."""

    def translate_masked(sql):
        masked, literals = mirror._mask_quoted(sql)
        return mirror._unmask_quoted(translate(masked), literals)

    return translate_masked


mirror._translate_column_types = sparing_literals(mirror._translate_column_types)

# In CREATE TABLE AS, seerdb would take the query's first brackets for a list of columns, and CASE for a column's name.
declared_names = mirror._declared_name_positions
mirror._declared_name_positions = lambda sql: set() if TABLE_FROM_QUERY.match(sql) else declared_names(sql)


class Backend(mirror.PostgresBackend):
    inside_a_call = False

    def received(self, method, sql, *arguments):
        # seerdb retries by calling itself with SQL of its own, which no client sent.
        if self.inside_a_call:
            return method(sql, *arguments)
        with Path("sent.jsonl").open("ab", buffering=0) as log:
            log.write(json.dumps([self._login_user, sql]).encode() + b"\n")
        self.inside_a_call = True
        try:
            sql = respell(sql)
            if attempt := ATTEMPT.match(sql):
                return self.attempt(attempt[1].replace("''", "'"))
            if re.match(r"(create|drop|truncate|alter table)\b", sql, FLAGS):
                self.commit()  # Oracle commits before DDL, and seerdb only after it.
            if table := TRANSACTION_TABLE.match(sql):
                return self.create_transaction_table(*table.groups())
            return method(sql, *arguments)
        finally:
            self.inside_a_call = False

    def attempt(self, ddl):
        self.commit()
        with suppress(mirror.BackendError):
            self.execute(ddl)
        return self.execute("commit")

    def create_transaction_table(self, name, columns, query):
        """PostgreSQL's temporary tables vanish with their session. Oracle's stay, and only their rows go."""
        result = self.execute(f"create table {name} {columns} {query}")
        self._conn.execute(
            f"delete from {name}; create constraint trigger on_commit_delete_rows after insert or update on {name}"
            " initially deferred for each row execute function sys.shim_delete_row()"
        )
        self.commit()
        return result

    def execute(self, sql, binds=()):
        result = self.received(super().execute, sql, binds)
        # A quoted alias keeps its case, which `dbt docs generate` relies on.
        quoted = {name.upper().encode(): name.encode() for name in re.findall(r'\bas\s+"(\w+)"', sql, FLAGS)}
        columns = [replace(column, name=quoted.get(column.name, column.name)) for column in result.columns]
        return replace(result, columns=columns)

    def execute_many(self, sql, rows):
        return self.received(super().execute_many, sql, rows)

    def execute_many_rowcounts(self, sql, rows):
        return self.received(super().execute_many_rowcounts, sql, rows)

    def execute_returning(self, sql, rows):
        return self.received(super().execute_returning, sql, rows)

    def parse(self, sql):
        return self.received(super().parse, sql)


def main(port, conninfo, password):
    accounts = {f"SCRATCH_{number}": password for number in range(1000)}

    def new_backend():
        return Backend(conninfo, credentials=accounts, presents="23ai")

    new_backend().close()  # The first one installs seerdb's objects.
    with psycopg.connect(conninfo) as connection:
        if connection.execute("select to_regproc('sys.shim_text')").fetchone() == (None,):
            connection.execute("set seerdb.installing = 'on'")
            connection.execute(Path(__file__).with_suffix(".sql").read_text())
    serve("127.0.0.1", int(port), backend_factory=new_backend)


if __name__ == "__main__":
    main(*sys.argv[1:])
