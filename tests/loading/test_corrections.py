"""Files that come back: mended, corrected, renamed, or overwritten by the next export."""

import pytest

from tests.support.site import sale

ON_DUCKDB = pytest.mark.parametrize("database", ["duckdb"])


def counts(finished, *names):
    return [tuple(file[name] for name in names) for file in finished.json["files"] if file["state"] != "skipped"]


def test_mend_correct_and_undo(site):
    site.adopt()
    site.ingest("run", site.write("sales.csv", [sale(1), sale(2, customer="C2"), sale(None), sale(4, customer="C9")]))
    assert site.sales() == {1: (1, 100), 2: (2, 100)}

    # The rows move and one is mended, while the missing customer arrives.
    site.add_customer("C9")
    site.ingest("run", site.write("sales.csv", [sale(4, customer="C9"), sale(3), sale(2, customer="C2"), sale(1)]))
    mended = {1: (1, 100), 2: (2, 100), 3: (4, 100), 4: (3, 100)}
    assert (site.sales(), site.rejects()) == (mended, [])

    # Under another name, one sale is corrected and another is new.
    rows = [sale(4, customer="C9"), sale(3), sale(2, 250, customer="C2"), sale(1), sale(5, store="S2")]
    held = site.ingest("run", site.write("fixed.csv", rows), status=3).stdout
    assert "lacks 1 of the 4 rows" in held
    assert "settle 3 --replace" in held
    assert "settle 3 --append" in held
    assert site.sales() == mended

    (site.folder / "fixed.csv").unlink()
    site.ingest("settle", "3", "--replace")
    assert site.sales() == mended | {2: (2, 250), 5: (5, 100)}
    assert site.sql(
        "select file_name, source_row, action, previous_salesdollar"
        " from sales_lineage where salesno = 2 and is_current = 1"
    ) == [("fixed.csv", 4, "updated", 100)]

    site.ingest("prune", "--older-than", "0")
    assert site.value("select count(*) from raw_access_sales") < 13
    site.ingest("undo", "3")
    assert site.sales() == mended


@ON_DUCKDB
def test_a_hold_fails_dbt_test_until_it_is_settled(site):
    site.adopt()
    site.ingest(site.write("day.csv", [sale(1), sale(2)]))
    site.ingest(site.write("day.csv", [sale(3), sale(2)]))
    site.dbt("run")
    assert "no_delivery_is_held" in site.dbt("test", "--select", "test_type:singular", status=1).stdout
    assert "settle 2 --append" in site.ingest("status").stdout

    site.ingest("day.csv", "--append", status=0)
    site.dbt("build", "--select", "sssales+", "--exclude-resource-type", "unit_test")
    assert site.sales() == {1: (1, 100), 2: (2, 100), 3: (3, 100)}
    assert site.sql("select message from sales_rejects") == [("This row repeats sale 2, which is already loaded.",)]


@ON_DUCKDB
def test_the_same_bytes_are_skipped_and_an_undone_file_stays_undone(site):
    site.adopt()
    site.write("inbox/north/sales.csv", [sale(1)])
    site.write("inbox/south/sales.csv", [sale(2)])
    site.ingest("run")
    assert len(site.sales()) == 2
    assert "same bytes as delivery 1" in site.ingest(site.write("copy.csv", [sale(1)])).stdout
    assert "could be any of the deliveries 1, 2" in site.ingest("undo", "sales.csv", status=2).stderr

    site.ingest("undo", "inbox/south/sales.csv")
    assert "which was undone" in site.ingest().stdout
    assert site.sales() == {1: (1, 100)}
    site.ingest("run", "inbox/south/sales.csv")
    assert site.sales() == {1: (1, 100), 3: (2, 100)}


def test_a_dry_run_changes_nothing(site):
    site.adopt()
    site.ingest("run", site.write("sales.csv", [sale(1), sale(2, customer="C2"), sale(3, customer="C3")]))
    site.write("sales.csv", [sale(1), sale(2, 7, customer="C2"), sale(4, store="S2"), sale("x")])
    names = ("loaded", "updated", "unchanged", "removed", "rejected", "reasons")

    foreseen = site.ingest("run", "sales.csv", "--replace", "--dry-run", "--json")

    assert counts(foreseen, *names)[-1] == (2, 1, 1, 1, 1, {"invalid_number": 1})
    assert site.sales() == {1: (1, 100), 2: (2, 100), 3: (3, 100)}
    assert site.value("select count(*) from ingest_deliveries") == 1
    assert counts(site.ingest("run", "sales.csv", "--replace", "--json"), *names) == counts(foreseen, *names)
    assert site.sales() == {1: (1, 100), 2: (2, 7), 4: (4, 100)}


@ON_DUCKDB
def test_a_setting_heals_rejects_unless_they_were_dismissed(site):
    site.adopt()
    site.write("a.csv", [sale(1, day="02/01/2024"), sale(2, "1,234"), sale(3)])
    site.write("b.csv", [sale(4, day="02/01/2024")])
    assert "Every row of b.csv is rejected" in site.ingest("run", "a.csv", "b.csv", status=3).stdout
    assert site.rejects() == [
        ("a.csv", 2, "ambiguous_date"),
        ("a.csv", 3, "ambiguous_number"),
        ("b.csv", 2, "ambiguous_date"),
    ]

    site.ingest("dismiss", "b.csv")
    site.declare(date_order="dmy", decimal_mark=".")
    site.ingest("run")

    assert site.sql("select salesunits, salesdollar, timeno from sssales order by 1") == [
        (1, 100, 2),
        (2, 1234, 1),
        (3, 100, 1),
    ]
    assert site.rejects() == []


@ON_DUCKDB
def test_a_file_over_max_rejects_loads_nothing_until_it_is_mended(site):
    site.adopt().declare(max_rejects="25%")
    site.write("over.csv", [sale(1), sale(2), sale(None)])
    site.write("within.csv", [sale(4), sale(5), sale(6), sale(None)])

    finished = site.ingest("run", "over.csv", "within.csv", "--json", status=3)
    assert counts(finished, "state", "loaded", "rejected", "held") == [("held", 0, 1, 2), ("loaded", 3, 1, 0)]

    site.ingest("run", site.write("over.csv", [sale(1), sale(2), sale(3)]))
    assert sorted(units for units, _ in site.sales().values()) == [1, 2, 3, 4, 5, 6]
    assert site.rejects() == [("within.csv", 5, "missing_value")]
    assert "Undo that first" in site.ingest("undo", "1", status=2).stderr

    site.ingest("prune", "--older-than", "0")
    assert "over.csv is held" in site.ingest("undo", "3", status=3).stdout


@ON_DUCKDB
def test_the_next_export_does_not_close_a_day_that_waits_for_its_store(site):
    site.adopt()
    site.ingest(site.write("today.csv", [sale(1, customer="C9")]))
    site.ingest("--json", "run", site.write("today.csv", [sale(2, day="2024-01-02")]), status=3)
    site.add_customer("C9")
    site.ingest("run", "..", folder=site.folder / "inbox")
    assert site.sales() == {1: (2, 100), 2: (1, 100)}


@ON_DUCKDB
def test_an_undo_leaves_a_reused_number_alone_and_blocks_nothing(site):
    site.adopt()
    site.ingest(site.write("sales.csv", [sale(1), sale(2)]))
    site.ingest("run", site.write("sales.csv", [sale(1)]), "--replace")
    site.insert("sssales", [[2, 77, 1, 1, "C1", "I1", "S1", 1]])

    assert "someone has used that number" in site.ingest("undo", "2", status=1).stderr

    assert site.sales() == {1: (1, 100), 2: (77, 1)}
    assert site.value("select request from ingest_deliveries where delivery_id = 2") == "replace"
