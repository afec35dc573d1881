"""The test server acts as Oracle's manuals say. On a real server these same tests check that reading."""

import oracledb
import pyarrow as pa
import pytest

from tests.oracle.servers import ScratchSchema, connect
from tests.support.star import star_ddl

pytestmark = pytest.mark.oracle


@pytest.fixture
def schema(oracle_server):
    return oracle_server.new_database()


@pytest.fixture
def cursor(schema):
    with connect(schema) as connection:
        yield connection.cursor()


def run(cursor, *statements):
    for statement in statements:
        cursor.execute(statement)
    return cursor.fetchall() if cursor.description else None


def test_expressions(cursor):
    expected = {
        "coalesce('', 'null')": "null",
        "nvl(ltrim('00', '0'), 'null')": "null",
        "nvl(trim(substr('a ', 2)), 'null')": "null",
        "translate('a1', '1', '')": None,
        "replace('ab', 'a')": "b",
        "regexp_replace('a(a)', 'a', '')": "()",
        "regexp_replace('aAa', 'a', '', 1, 0, 'c')": "A",
        "case when regexp_like('a', '^a(b)?$', 'c') then 1 end": 1,
        "regexp_substr('a', '^(b)?(a)$', 1, 1, 'c', 2)": "a",
        "regexp_substr('01/02', '([0-9]+)/([0-9]+)', 1, 1, null, 2)": "02",
        "instr('a.b.c', '.', 1.0 + 2)": 4,
        "lengthb('é')": 2,
        "greatest(1, null)": None,
        "to_number('1e3')": 1000,
        "to_number(upper('-1.5e1') default null on conversion error)": -15,
        "to_number('x' default null on conversion error)": None,
        "extract(day from to_date('2024-02-29', 'YYYY-MM-DD'))": 29,
        "(select sum(level) from dual connect by level <= (select 3 from dual))": 6,
    }
    assert {sql: run(cursor, f"select {sql} from dual")[0][0] for sql in expected} == expected


def test_ddl_leaves_literals_alone(cursor):
    query = "select 'a number (or a date)' a from dual"
    run(cursor, f"create table t as {query}", f"create or replace view v as {query}")
    assert run(cursor, "select a from t union select a from v") == run(cursor, query) == [("a number (or a date)",)]


def test_a_temporary_table_outlives_its_session_but_its_rows_end_at_commit(schema, cursor):
    with connect(schema) as other:
        run(other.cursor(), "create global temporary table g on commit delete rows as select 1 a from dual")
    assert run(cursor, "insert into g values (2)", "update g set a = a + 1", "select a from g") == [(3,)]
    assert run(cursor, "commit", "select a from g") == []
    run(cursor, "insert into g values (4)", "drop table g")


def test_numbers_are_drawn_in_order_and_merged(cursor):
    run(cursor, "create table t (n number(19), word varchar2(5 char))", "create sequence s start with 7")
    cursor.executemany("insert into t (word) values (:1)", pa.table({"word": ["a", "B"]}))
    assert run(
        cursor,
        "insert into t select s.nextval, word from (select word from t order by nlssort(word, 'NLS_SORT=BINARY'))",
        "declare n number; begin for i in 1 .. 10 loop n := s.nextval; end loop; end;",
        "insert into t values (s.nextval, 'c')",
        """merge into t using (select level + 5 n from dual connect by level <= 3) u on (t.n = u.n)
           when matched then update set t.word = 'seen' where t.word = 'a'
           when not matched then insert (t.n, t.word) values (u.n, 'new')""",
        "select n, word from t where n is not null order by n",
    ) == [(6, "new"), (7, "B"), (8, "seen"), (19, "c")]


def test_ddl_commits_and_a_locked_row_refuses_a_rival(schema, cursor):
    run(cursor, "create table t (n number)", "insert into t values (1)", "create index i on t (n)")
    assert run(cursor, "insert into t values (2)", "rollback", "select n from t for update") == [(1,)]
    with connect(schema) as rival, pytest.raises(oracledb.DatabaseError, match="ORA-00054"):
        run(rival.cursor(), "select n from t for update nowait")


def test_statements_are_logged_as_sent(oracle_server, schema, cursor):
    sent = ["create table t (a varchar2(1)) -- why", "select '' as a from (select 1 from dual)"]
    run(cursor, *sent)
    assert oracle_server.statements(schema) == ([] if oracle_server.is_real else sent)


def test_a_scratch_schema_is_emptied_between_uses(schema, cursor):
    with ScratchSchema(schema) as scratch:
        run(cursor, *star_ddl("oracle"), "create view v as select custid from sscustomer")
        scratch.new_database()
        assert scratch.objects(cursor.connection) == []


def test_a_schema_in_use_is_refused_and_left_alone(schema, cursor):
    run(cursor, "create table precious (n number)")
    with pytest.raises(RuntimeError, match="PRECIOUS"), ScratchSchema(schema):
        pass
    assert run(cursor, "select count(*) from precious") == [(0,)]
