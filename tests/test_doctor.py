"""`python -m ingest doctor` finds what would stop a load, says how to mend it, and changes nothing."""

import re

import pytest

from tests.support.site import sale
from tests.support.star import star_ddl

TABLES = {
    "duckdb": "select table_name from information_schema.tables",
    "postgres": "select relname from pg_class where relnamespace = 'public'::regnamespace",
    "oracle": "select object_name from user_objects",
}


def examine(site, status=0):
    """What is said, by verdict and subject."""
    findings = {"ok": {}, "note": {}, "mend": {}}
    for finding in site.ingest("doctor", "--json", status=status).json:
        said = findings[finding["verdict"]]
        said[finding["subject"]] = said.get(finding["subject"], "") + finding["text"] + "\n"
    return findings


def follow(site, advice):
    site.sql(*re.findall(r"^([a-z].*);$", advice, re.MULTILINE))


def test_an_empty_warehouse_is_ready_and_stays_empty(site):
    output = site.ingest("doctor").stdout

    assert re.search(r"macros: All \d+ known values give the right result", output)
    assert "Ready to load" in output
    assert not (site.folder / "warehouse.duckdb").exists()
    assert site.sql(TABLES[site.database]) == []


def test_an_adopted_star_is_compared_with_the_models(site):
    changes = {
        "itemunitprice decimal(12,2)": "itemunitprice decimal(8,1)",
        "custphone": "telephone",
        "divname varchar(50)": "divname integer",
        "divname varchar2(50)": "divname integer",
    }
    ddl = "\n".join(star_ddl(site.database, next_sale=5, next_day=100, foreign_keys=False))
    for old, new in changes.items():
        ddl = ddl.replace(old, new)
    site.sql(*ddl.splitlines())
    site.insert("sssales", [[70, 1, 1, 1, "C1", "I1", "S1", 1]])
    before = sorted(site.sql(TABLES[site.database]))

    found = examine(site, status=1)

    assert set(found["mend"]) == {"sscustomer", "ssitem", "ssdivision"}
    assert "no column custphone" in found["mend"]["sscustomer"]
    assert "telephone needs a value" in found["mend"]["sscustomer"]
    assert "could be rounded" in found["mend"]["ssitem"]
    assert "the model writes varchar(50)" in found["mend"]["ssdivision"]
    assert "stands at 5, and the highest salesno is 70" in found["note"]["sssalesnoseq"]
    assert {"sssales", "ssstore", "sstimedim", "sstimenoseq"} <= set(found["ok"])
    assert sorted(site.sql(TABLES[site.database])) == before
    draw = "select sssalesnoseq.nextval from dual" if site.database == "oracle" else "select nextval('sssalesnoseq')"
    assert site.value(draw) == 5


@pytest.mark.parametrize("database", ["postgres", pytest.param("oracle", marks=pytest.mark.oracle)])
def test_a_missing_index_comes_with_the_statement_that_makes_it(site):
    site.adopt().ingest()
    site.sql("drop index sssales_repeats_ix")

    follow(site, examine(site, status=1)["mend"]["sssales"])

    assert examine(site)["note"] == {}


@pytest.mark.parametrize("database", ["duckdb"])
def test_a_macro_that_misreads_or_fails_is_named(site):
    (site.folder / "macros/dialects/text.sql").write_text(
        (site.folder / "macros/dialects/text.sql").read_text().replace("regexp_extract(", "no_such_function(")
    )
    dates = site.folder / "macros/parsing/dates.sql"
    dates.write_text(dates.read_text().replace("1899-12-30", "1899-12-31"))

    faults = examine(site, status=1)["mend"]

    assert "no_such_function" in faults["regex_group"]
    assert "'41306' gives 2013-02-02, not 2013-02-01" in faults["parse_columns, as date"]


@pytest.mark.parametrize("database", ["postgres"])
def test_the_grants_that_it_asks_for_are_enough(site):
    user = f"loader_{site.variables['PGDATABASE']}"
    site.adopt().sql(f"create role {user} login password '{site.variables['PGPASSWORD']}'")
    owner, loader = site.variables, site.variables | {"PGUSER": user}
    for _ in range(2):  # The sequence and the index are looked at once the table can be read.
        site.variables = loader
        advice = "".join(examine(site, status=1)["mend"].values())
        site.variables = owner
        follow(site, advice)
    site.variables = loader

    site.ingest("run", site.write("sales.csv", [sale(1)]))

    assert site.sales() == {1: (1, 100)}


@pytest.mark.parametrize("database", ["postgres", pytest.param("oracle", marks=pytest.mark.oracle)])
def test_a_refused_login_is_reported_without_its_password(site):
    site.variables |= dict.fromkeys(["PGPASSWORD", "DBT_ORACLE_PASSWORD"], "wrong-and-secret")
    output = site.ingest("doctor", status=1).output
    assert f"Can't reach the {site.database} warehouse" in output
    assert "wrong-and-secret" not in output


@pytest.mark.oracle
def test_a_wrong_database_name_and_a_schema_of_another_user_are_found(new_site):
    site = new_site("oracle")
    name = site.value("select sys_context('userenv', 'db_name') from dual")
    site.variables |= {"DBT_ORACLE_DATABASE": "ELSEWHERE", "DBT_ORACLE_SCHEMA": "SOMEONE_ELSE"}

    faults = examine(site, status=1)["mend"]

    assert f"DBT_ORACLE_DATABASE={name}" in faults["database"]
    assert "STAR_SCHEMA=SOMEONE_ELSE" in faults["rights"]
    assert "absent or hidden" in faults["sssales"]
