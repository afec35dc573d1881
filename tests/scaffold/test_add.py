"""From a strange file to a loaded table, in a project that `init` made."""

import shutil
import subprocess
import sys
from datetime import date, datetime
from decimal import Decimal

import openpyxl
import pytest

from ingest.sources import load_sources

AWKWARD = ["Order", "Action", "Row ID", "Fee size", "Main problem", "2026", "Größe", "c", "User", "Group ID"]
HOSTILE = 'It\'s {{ 1/0 }} {% if %} {# "x": \\ | 100%s :y;\n--'
QUESTION = "How did you hear of us? " * 15
HEADER = ["Visit No", "Date", "Fee", "Pets", "Zip", "Seen at", "Notes", HOSTILE, QUESTION, *AWKWARD]


def visit(number, fee=12.125, pets=1, note=None):
    seen = datetime(2026, 5, number, 9, 30)
    return [number, f"{number:02}/05/2026", fee, pets, "01234", seen, note, "x", "y", *["z"] * len(AWKWARD)]


def save_visits(site, rows):
    workbook = openpyxl.Workbook()
    for row in [["Visits to the vet"], [], HEADER, *rows, ["Total", None, 999]]:
        workbook.active.append(row)
    workbook.create_sheet("Rooms").append(["Room", "Floor"])
    workbook["Rooms"].append(["Blue", 2])
    workbook.save(site.folder / "inbox/Visits 2026-05.xlsx")
    return "inbox/Visits 2026-05.xlsx"


@pytest.fixture
def new_project(new_site):
    def make(database="duckdb"):
        site = new_site(database)
        shutil.rmtree(site.folder)
        site.folder.mkdir()
        site.ingest("init", ".")
        return site

    return make


def files_of(site):
    return {path: path.read_bytes() for path in site.folder.rglob("*") if path.is_file()}


def test_an_added_file_loads_with_its_values_whole(new_project, database):
    site = new_project(database)
    rows = [visit(number) for number in range(1, 16)]
    rows[1], rows[2], rows[3] = visit(2, note="late"), visit(3, pets="two"), visit(4)
    rows[3][7] = None
    name = save_visits(site, rows)
    assert '"13/05/2026" shows that `date_order` is "dmy"' in site.ingest("add", name).stdout
    site.ingest("run")

    assert site.value("select count(*) from visits") == 13
    assert site.value("select count(*) from sscustomer") == 0
    [(day, fee, *others)] = site.sql(
        "select visits_date, fee, pets, zip, seen_at, notes from visits where visit_no = '2'"
    )
    assert (str(day)[:10], Decimal(str(fee))) == (str(date(2026, 5, 2)), Decimal("12.125"))
    assert others == [1, "01234", "2026-05-02 09:30:00", "late"]
    assert site.sql("select source_row, message from visits_rejects order by source_row") == [
        (6, 'Pets "two" is not a number.'),
        (7, 'It\'s (( 1/0 )) (% if %) (# "x": \\ / 100%s :y; -- is empty.'),
    ]
    if database != "duckdb":
        return

    assert 'Pets "two"' in site.ingest("rejects").stdout
    numbered = site.value("select visits_no from visits where visit_no = '5'")
    rows[2], rows[3], rows[4] = visit(3), visit(4), visit(5, fee=20)
    site.ingest("run", save_visits(site, rows), "--replace")
    assert site.rejects("visits_rejects") == []
    assert site.value("select count(*) from visits") == 15
    assert site.sql("select visits_no, fee from visits where visit_no = '5'") == [(numbered, 20)]


def test_doubts_are_rejects_until_the_suggested_settings_are_made(new_project):
    site = new_project()
    (site.folder / "inbox/coffee.csv").write_text("Day;Paid\n01/02/2026;1.250\n2026-03-04;3\n2026-03-04;3\n")
    (site.folder / "inbox/meter_01.csv").write_text("1,0.5,7\n2,0.75,8\n")
    said = site.ingest("add", "inbox/coffee.csv").stdout
    assert all(f"until `{setting}` is set" in said for setting in ("date_order", "decimal_mark", "repeats"))
    assert "No row looks like a header" in site.ingest("add", "inbox/meter_01.csv").stdout
    site.ingest("run")
    assert {reason for *_, reason in site.rejects("coffee_rejects")} == {
        "ambiguous_date",
        "ambiguous_number",
        "duplicate",
    }
    assert site.sql("select column_1, column_2 from meter order by meter_no") == [(1, 0.5), (2, 0.75)]

    source = site.folder / "models/staging/_coffee.yml"
    text = source.read_text().replace("# date_order", "date_order").replace("# decimal_mark", "decimal_mark")
    source.write_text(text.replace("repeats: reject", "repeats: load"))
    site.ingest("run")
    assert sorted(site.sql("select day, paid from coffee")) == [(date(2026, 2, 1), 1.25), *[(date(2026, 3, 4), 3)] * 2]


def test_types_fit_rows_far_below_those_that_preview_judges(new_project):
    site = new_project()
    site.write("long.csv", [[1, 1.5]] * 12_000 + [["007", "0.123456"]], ["Room", "Area"])
    site.ingest("add", "long.csv", "--name", "rooms")
    [source] = [source for source in load_sources(site.folder) if source.name == "files.rooms"]
    assert [column.type for column in source.columns] == ["text", "decimal(18,6)"]


def test_a_sheet_is_added_from_a_subfolder_beside_another(new_project):
    site = new_project()
    name = save_visits(site, [visit(1)])
    site.ingest("add", name)
    site.ingest("add", "Visits 2026-05.xlsx", "--sheet", "rooms", folder=site.folder / "inbox")
    assert {source.name: source.sheet for source in load_sources(site.folder)}["files.rooms"] == ("Rooms",)
    said = site.ingest("preview", name).stdout
    assert "The source files.visits takes it." in said
    assert "The source files.rooms takes it." in said


def test_add_writes_nothing_when_it_refuses(new_project):
    site = new_project()
    site.write("pets.csv", [["Rex", 3]], ["Pet", "Age"])
    site.write("twice.csv", [["Rex", "Max"]], ["Pet", "pet"])
    site.write("known.csv", [["D1", "North", "Ann"]], ["DivID", "DivName", "DivManager"])
    site.write("bare.csv", [], ["Pet", "Age"])
    (site.folder / "empty.csv").touch()
    before = files_of(site)
    for arguments, status, cause in [
        (["twice.csv"], 3, "2 columns headed"),
        (["empty.csv"], 3, "is empty"),
        (["bare.csv"], 3, "has no rows"),
        (["known.csv"], 2, "lists.divisions takes known.csv already"),
        (["pets.csv", "--sheet", "May"], 2, 'no sheet "May"'),
        (["pets.csv", "--name", "../x"], 2, "can't name a table"),
        (["pets.csv", "--name", "sssales"], 2, "Choose another name"),
        (["pets.csv", "--name", "customer"], 2, "has customer_history already"),
    ]:
        assert cause in site.ingest("add", *arguments, status=status).stderr
    assert files_of(site) == before


def test_preview_needs_no_project_and_no_dbt(tmp_path):
    (tmp_path / "pets.csv").write_text("Our pets\n\nPet,Age,Born\nRex,3,01/02/2020\nMax,old,\nTib,4,03/04/2021\n")
    command = [sys.executable, "-X", "importtime", "-m", "ingest", "preview", "pets.csv"]
    finished = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    lines = [" ".join(line.split()) for line in finished.stdout.splitlines()]
    assert lines[0] == "pets.csv: header in row 3, 3 rows"
    assert {"5 Max old", 'Age integer 0 1 "old"', "Born date 1 0"} <= set(lines)
    assert "until `date_order` is set" in lines[-2]
    assert lines[-1] == "No source takes it. To make one: python -m ingest add pets.csv"
    imported = {line.split("|")[-1].strip().split(".")[0] for line in finished.stderr.splitlines()}
    assert "pyarrow" in imported
    assert not imported & {"dbt", "duckdb"}
    assert [path.name for path in tmp_path.iterdir()] == ["pets.csv"]


def test_the_generated_models_are_clean_under_sqlfluff(new_project):
    site = new_project()
    site.ingest("add", site.write("pets.csv", [["Rex", 3, "x"]], ["Name", "Age", "Order"]))
    models = list(site.folder.glob("models/*/*pets*.sql"))
    assert len(models) == 3
    site.ingest("lint", *models, entry="sqlfluff.cli.commands:cli")
