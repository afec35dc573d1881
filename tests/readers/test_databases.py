import sqlite3
import sys
from dataclasses import dataclass

import pyodbc
import pytest
import sqlalchemy as sa

from ingest.errors import IngestError, WrongCallError
from ingest.readers import database
from ingest.readers.database import read_database
from tests.readers.helpers import Reading, source
from tests.support.servers import unavailable


@dataclass
class Origin:
    url: str
    engine: sa.Engine

    def run(self, *statements):
        with self.engine.begin() as connection:
            for statement in statements:
                connection.exec_driver_sql(statement)

    def read(self, *columns, after=None, **settings):
        rows = read_database(source(*columns, url=self.url, **settings), after)
        return Reading([row for batch in rows for row in batch.to_pylist()], rows.notes).cells, rows.bookmark


@pytest.fixture(params=["sqlite", "postgres", "mariadb"])
def origin(request, tmp_path, monkeypatch):
    if request.param == "sqlite":
        url = f"sqlite:///{tmp_path / 'a.db'}"
        return Origin(url, sa.create_engine(url, poolclass=sa.NullPool))
    server = request.getfixturevalue(f"{request.param}_server")
    made = server.new_database()
    name = made.get("database") or made["PGDATABASE"]
    backend, driver = ("postgresql", "psycopg2") if request.param == "postgres" else ("mysql", "pymysql")
    monkeypatch.setenv("ORIGIN_PASSWORD", server.password)
    own = sa.URL.create(f"{backend}+{driver}", server.user, server.password, server.host, server.port, name)
    url = f"{backend}://{server.user}:${{ORIGIN_PASSWORD}}@{server.host}:{server.port}/{name}"
    return Origin(url, sa.create_engine(own, poolclass=sa.NullPool))


on_servers = pytest.mark.parametrize("origin", ["postgres", "mariadb"], indirect=True)


def test_a_table_or_a_query(origin):
    origin.run("create table t (id int, full_name varchar(9))", "insert into t values (1, 'Zoë :x'), (2, '')")
    assert origin.read("Full Name", "ID", table="t") == ([["Zoë :x", "1"], [None, "2"]], None)
    for cursor in (None, "id"):
        query = "select id from t where full_name like '% :x' -- why\n;"
        assert origin.read("id", query=query, cursor=cursor)[0] == [["1"]]


@on_servers
def test_decimals_are_exact(origin):
    values = ["1"] * 1500 + ["1.234567", "1.234", "12345678901234567890.123456", "100"]
    origin.run("create table t (n decimal(30,6))", f"insert into t values ({'), ('.join(values)})")
    cells, _ = origin.read({"header": "n", "type": "decimal(30,6)"}, table="t")
    assert [cell for (cell,) in cells] == [*values[:-3], "1.2340", *values[-2:]]


@pytest.mark.parametrize("origin", ["postgres"], indirect=True)
def test_other_types(origin):
    query = """select timestamptz '2026-05-01 23:30-05' a, true b, '{"k": 1}'::json c, 'x'::bytea d, 2::int8 ^ 3 e"""
    origin.url += "?options=-c timezone=America/Chicago"
    assert origin.read(*"abcde", query=query)[0] == [["2026-05-01 23:30:00", "true", '{"k": 1}', "x", "8"]]


@pytest.mark.parametrize(
    ("kind", "early", "late"),
    [
        ("int", "9", "10"),
        ("decimal(9,2)", "9.5", "10.5"),
        ("date", "'2026-05-01'", "'2026-05-02'"),
        ("timestamp(6) null", "'2026-05-01 08:00:00.000001'", "'2026-05-01 08:00:00.000002'"),
        ("varchar(9)", "'a:1'", "'b:1'"),
    ],
)
def test_increments_miss_and_repeat_nothing(origin, monkeypatch, kind, early, late):
    monkeypatch.setattr(database, "CHUNK_ROWS", 2)
    origin.run(f"create table t (name varchar(9), changed {kind.removesuffix(' null')} null)")
    bookmark = None
    steps = [[], [("n", "null")], [("a", early), ("b", early)], [], [("a", early), ("n", "null")]]
    for step in [*steps, [("d", late), ("c", early)], [("d", late), ("d", late)], []]:
        origin.run(*(f"insert into t values ('{name}', {changed})" for name, changed in step))
        cells, bookmark = origin.read("name", table="t", cursor="Changed", after=bookmark)
        assert sorted(cells) == sorted([name] for name, _ in step)
    assert len(bookmark.seen) == 5


def test_wrong_settings_are_named(origin):
    origin.run("create table t (id int)")
    with pytest.raises(WrongCallError, match="lacks the column name"):
        origin.read("id", "name", table="t")
    with pytest.raises(WrongCallError, match="no column changed"):
        origin.read("id", table="t", cursor="changed")
    with pytest.raises(IngestError, match=r"Can't read test\.orders: .*absent"):
        origin.read("id", table="absent")


@on_servers
def test_a_password_is_never_shown(origin, monkeypatch):
    monkeypatch.setenv("ORIGIN_PASSWORD", "wr@ng/#7")
    with pytest.raises(IngestError, match=r"denied|authentication failed") as caught:
        origin.read("id", table="t")
    assert "wr@ng" not in str(caught.value)


def test_a_password_that_a_driver_repeats_is_hidden(monkeypatch):
    monkeypatch.setenv("SECRET", "p&ss w%rd")
    for url in ("mysql://ann:${SECRET}@h/d", "mssql+pyodbc:///?odbc_connect=DSN%3Dx%3BPWD%3D${SECRET}%3BUID%3Da"):
        assert database._without_passwords("bad p&ss w%rd", database._filled_url(url)) == "bad ***"


def test_a_missing_file_variable_or_driver_is_named(tmp_path, monkeypatch):
    def problem(url):
        with pytest.raises(IngestError) as caught:
            list(read_database(source(url=url, table="t"), None))
        return str(caught.value)

    monkeypatch.setitem(sys.modules, "pymysql", None)
    assert 'pip install ".[mysql]"' in problem("mysql://127.0.0.1/d")
    assert "NEVER_SET is not set" in problem("${NEVER_SET}")
    assert "is not of the form" in problem("no url")
    assert "there is no file" in problem(f"sqlite:///{tmp_path}/absent.db")
    assert not list(tmp_path.iterdir())


def test_any_odbc_driver(tmp_path):
    if "SQLite3" not in pyodbc.drivers():
        unavailable("SQLite's ODBC driver is not installed.")
    with sqlite3.connect(tmp_path / "a.db") as connection:
        connection.executescript("create table t (id int, name text); insert into t values (1, 'a'), (2, 'b')")
    origin = Origin(f"odbc:///?odbc_connect=DRIVER=SQLite3;Database={tmp_path / 'a.db'}", None)
    cells, bookmark = origin.read("name", table="t", cursor="id")
    assert cells == [["a"], ["b"]]
    assert origin.read("name", table="t", cursor="id", after=bookmark) == ([], bookmark)
