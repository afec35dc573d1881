"""The examples that read other databases: users_report and countries."""

import sqlite3
from contextlib import closing
from urllib.parse import quote

import pytest

from tests.oracle.servers import connect as connect_to_oracle
from tests.support.site import REPOSITORY

pytestmark = pytest.mark.examples

EXAMPLES = REPOSITORY / "examples"
REPORT = [
    "user_id,user_name,email,plan_name",
    "1,Ada Quill,ada@example.com,gold",
    "2,Bruno Sørli,Bruno@Example.com,basic",
    "3,Cleo O'Marra,cleo@example.org,",
    '4,"Dev Anand, Jr.",dev@example.net,silver',
    "5,Edda Winter,,",
]


def statements(script):
    lines = (EXAMPLES / script).read_text(encoding="utf-8").splitlines()
    return [line.removesuffix(";") for line in lines if not line.startswith("--")]


def exported(site, example, name):
    return (site.folder / "examples" / example / "exports" / name).read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize(
    "script", ["users_report/data/shop.sql", "users_report/data/crm.sql", "countries/data/countries.sql"]
)
def test_a_stand_in_holds_what_its_script_makes(script):
    stand_in = (EXAMPLES / script).with_suffix(".sqlite")
    with (
        closing(sqlite3.connect(":memory:")) as made,
        closing(sqlite3.connect(f"{stand_in.as_uri()}?mode=ro", uri=True)) as kept,
    ):
        made.executescript((EXAMPLES / script).read_text(encoding="utf-8"))
        assert list(kept.iterdump()) == list(made.iterdump())


def test_users_report_runs_with_no_server(with_examples):
    site = with_examples()
    site.ingest("run", "--project-dir", "examples/users_report")
    assert exported(site, "users_report", "users.csv") == REPORT


def test_users_of_mariadb_are_joined_to_users_of_postgresql(with_examples, mariadb_server, postgres_server):
    shop, crm = mariadb_server.new_database()["database"], postgres_server.new_database()["PGDATABASE"]
    postgres_server.execute(*statements("users_report/data/crm.sql"), database=crm)

    def in_shop(*changes):
        with mariadb_server.connect(shop) as connection:
            for change in changes:
                connection.cursor().execute(change)

    in_shop(*statements("users_report/data/shop.sql"))
    site = with_examples()
    for name, scheme, server, database in (
        ("SHOP", "mysql", mariadb_server, shop),
        ("CRM", "postgresql", postgres_server, crm),
    ):
        site.variables[f"{name}_URL"] = (
            f"{scheme}://{server.user}:${{{name}_PASSWORD}}@{server.host}:{server.port}/{database}"
        )
        site.variables[f"{name}_PASSWORD"] = server.password
    site.ingest("run", "--project-dir", "examples/users_report")
    assert exported(site, "users_report", "users.csv") == REPORT

    in_shop("delete from users where id = 5")
    postgres_server.execute("update users set email = 'cleo@example.org' where id = 104", database=crm)
    site.ingest("run", "--project-dir", "examples/users_report")
    assert exported(site, "users_report", "users.csv") == [*REPORT[:3], REPORT[3] + "gold", REPORT[4]]


@pytest.mark.parametrize("origin", ["sqlite", pytest.param("oracle", marks=pytest.mark.oracle)])
def test_countries_are_filtered_into_two_files(with_examples, request, origin):
    site = with_examples()
    if origin == "oracle":
        login = request.getfixturevalue("oracle_server").new_database()
        with closing(connect_to_oracle(login)) as connection:
            for statement in statements("countries/data/countries.sql"):
                connection.cursor().execute(statement)
            connection.commit()
            address = quote(connection.dsn, safe="")
        site.variables |= {
            "COUNTRIES_URL": f"oracle://{login['DBT_ORACLE_USER']}:${{COUNTRIES_PASSWORD}}@/?dsn={address}",
            "COUNTRIES_PASSWORD": login["DBT_ORACLE_PASSWORD"],
        }
        # Or a URL that went unused would pass.
        (site.folder / "examples/countries/data/countries.sqlite").unlink()
    site.ingest("run", "--project-dir", "examples/countries")

    passed, rejected = exported(site, "countries", "passed.txt"), exported(site, "countries", "rejected.txt")
    assert (len(passed), len(rejected)) == (32, 219)
    assert passed[0] == rejected[0] == "country_id;country_name"
    names = [[line.split(";")[1] for line in lines[1:]] for lines in (passed, rejected)]
    assert names[0] == sorted(names[0])
    assert {name[0] for name in names[0]} == {"S"}
    assert {"North Salavia", "Šumavia", "Côte d'Ambre"} <= set(names[1])
    assert {int(line.split(";")[0]) for line in passed[1:] + rejected[1:]} == set(range(1, 250))
