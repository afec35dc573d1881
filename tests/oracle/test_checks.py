"""The parser and the lint refuse what Oracle 19c refuses, and nothing else. All verdicts here are model-labelled."""

import json

import pytest

from tests.oracle.checks import faults
from tests.oracle.lint import lint
from tests.support.star import star_ddl

pytestmark = pytest.mark.oracle


def test_the_reference_statements_are_told_apart(shared):
    cases = [json.loads(line) for line in (shared / "oracle/statements.jsonl").read_text(encoding="utf-8").splitlines()]
    refused = {message.partition(":\n")[2] for message in faults([case["sql"] for case in cases])}
    invalid = {case["sql"] for case in cases if not case["valid_on_19c"]}
    assert len(invalid) == 29
    assert refused <= invalid
    assert len(refused) >= 26


def test_the_parser_reads_blocks_and_the_text_that_they_execute():
    broken = ["begin commit end;", "begin execute immediate 'drop tabel t'; end;"]
    sound = ["begin execute immediate 'drop table t'; end;", "-- why\ncommit", *star_ddl("oracle")]
    assert faults([*sound, *broken, *broken]) == [f"a syntax error on line 1:\n{sql}" for sql in broken]


@pytest.mark.parametrize(
    ("sql", "fault"),
    [
        ("begin for r in (select 1) loop null; end loop; end;", "without FROM"),
        ("begin execute immediate 'create table t (a bigint default ''1'')'; end;", "BIGINT"),
        ("create table t (file varchar2(9))", "reserved word FILE"),
        ("create view v as select s.nextval n from dual", "NEXTVAL"),
        ("insert into t select s.nextval from a union all select 1 from dual", "NEXTVAL"),
        ("select * from (select 1 a from dual) as q", "AS before"),
        ("select regexp_like(a, 'x') from t", "condition used as a value"),
        ("select a from t where flag", "value used as a condition"),
        ("select a from t where a <> ''", "comparison with ''"),
        ("select regexp_substr(a, '(?:x)') from t", "regular expression"),
        (r"select a from t where regexp_like(a, '[\d.]')", "regular expression"),
        ("select a + 1 as b from t group by b", "GROUP BY"),
        ("select a from t group by 1", "GROUP BY"),
        ("select case when a = 1 then 1 else 'x' end from t", "text and numbers"),
        ("select string_agg(a, ',') from t", "STRING_AGG"),
        ("select left(a, 1) from t", "LEFT"),
        ("select a from t except select a from u", "EXCEPT"),
        ("with a as (select 1 x from dual) insert into t select x from a", "WITH before"),
        ("drop table if exists t", "IF EXISTS"),
        pytest.param(f"select a from t where a in ({', '.join(['1'] * 1001)})", "1000", id="long list"),
    ],
)
def test_the_lint_refuses(sql, fault):
    assert fault in "; ".join(lint(sql))


@pytest.mark.parametrize(
    "sql",
    [
        "select 'true :: 5 % _x;' as \"date\" from dual -- limit 1;",
        "insert into t (a, b) values (:1, :2)",
        "insert into t (a, b) select s.nextval, b from (select b from u order by b)",
        "insert into t (a) with w as (select 1 a from dual) select a from w",
        "create global temporary table g on commit delete rows as select a from t where 1 = 0",
        "create table t (a number(19), b varchar2(9 char) check (b in ('x', 'y')), c clob, d timestamp)",
        "select case a when 1 then 'x' end, case when not (a like 'x' escape '!' or b is not null) then 1 end from t",
        "select t.*, 1 b from t join u on (a = c) where not exists (select 1 from v) or a > all (select 1 from w)",
        "update t set a = '', (b, c) = (select 1, 2 from dual) where a between 1 and 2",
        "merge into t using u on (t.a = u.a) when not matched then insert (a) values (s.nextval) where u.a > 1",
        "declare n t.a%type; begin select max(a) into n from t; for i in 1 .. n loop n := s.nextval; end loop; end;",
    ],
)
def test_the_lint_accepts(sql):
    assert lint(sql) == []
