"""The examples that read files: cost_of_living and bike_hire."""

import csv
from decimal import Decimal

import openpyxl
import pytest

pytestmark = pytest.mark.examples

LIVING = ("run", "--project-dir", "examples/cost_of_living")
BIKES = ("run", "--project-dir", "examples/bike_hire")
HIRES = "select hire_no, hire_id, start_id, end_id, tariff_id, speed_kmh, is_round_trip from fct_hires order by hire_no"


def exactly(rows):
    """Oracle's driver returns floats where the others return decimals."""
    return [tuple(Decimal(str(cell)) if isinstance(cell, float) else cell for cell in row) for row in rows]


def test_cost_of_living(with_examples, database):
    site = with_examples(database)
    site.ingest(*LIVING)

    exports = site.folder / "examples/cost_of_living/exports"
    with (exports / "costly_countries.csv").open(encoding="utf-8") as file:
        header, *ranking = csv.reader(file)
    assert header == ["ranking", "country", "region", "cities", "cost_index", "highest_rent_index"]
    assert [(*row[:5], float(row[5])) for row in ranking] == [
        ("1", "Norland", "North", "3", "104.9", 60.25),
        ("2", "Westria", "West", "1", "88.8", 52.1),
        ("3", "Sudmark", "South", "2", "83.3", 41),
        ("4", "Far Isles", "Other", "1", "66.6", 19.9),
    ]
    assert site.sql("select city from city_costs where country = 'Westria' order by city") == [
        ("Ashby-on-Sea",),
        ("Old Tarn",),
    ]
    assert site.rejects("living_rejects") == [("cities.txt", 11, "invalid_place")]
    assert list(openpyxl.load_workbook(exports / "prices.xlsx").active.values)[1:] == [
        ("Cabbage", 0.2, "head", "0,22"),
        ("Goat cheese", 0.1, "kg", "1,05"),
        ("Oat drink (plain)", 0.25, "liter", "0,19"),
        ("Quail eggs (small)", 3, None, "0,84"),
        ("Rye loaf", 125, "g", "0,31"),
        ("Saffron", 0.25, "kg", "1.250,50"),
    ]


def test_cost_of_living_on_the_real_files(with_examples, shared):
    site = with_examples()
    site.ingest(*LIVING, shared / "text-files/cost_of_living_europe.txt", shared / "text-files/recommended_food.txt")

    assert site.rejects("living_rejects") == []
    assert site.sql("select count(*), count(distinct country) from city_costs") == [(193, 40)]
    assert site.value("select country from costly_countries where ranking = 1") == "Switzerland"
    assert site.sql("select count(*), sum(price) from food_prices") == [(14, Decimal("6.07"))]
    foods = {
        name: (quantity, unit) for name, quantity, unit in site.sql("select food_name, quantity, unit from food_prices")
    }
    assert {unit for _, unit in foods.values()} == {"liter", "g", "kg", "head", None}
    assert foods["Eggs (regular)"] == (Decimal("2.4"), None)
    assert foods["Beef Round"] == foods["Chicken Breasts (Boneless, Skinless)"] == (Decimal("0.15"), "kg")


def test_bike_hire_loads_a_star_and_takes_a_correction(with_examples, database):
    site = with_examples(database)
    site.ingest(*BIKES)
    loaded = [
        (1, "H-1001", "ST01", "ST02", "MEMBER", Decimal("15.5"), 0),
        (2, "H-1002", "ST03", "ST01", "OTHER", Decimal("17.4"), 0),
        (3, "H-1003", "ST02", "ST02", "CASUAL", 8, 1),
        (4, "H-1006", "ST03", "ST02", "OTHER", Decimal("12.8"), 0),
    ]
    assert exactly(site.sql(HIRES)) == loaded
    assert site.rejects("hire_rejects") == [("hires.csv", 5, "unknown_key"), ("hires.csv", 6, "out_of_range")]
    assert exactly(site.sql("select * from hires_by_district where district = 'Hill'")) == [("Hill", 2, 15.75, 6.5)]
    if database != "postgres":
        return

    # The main project and an example share one schema's delivery log without meeting.
    ours = site.ingest("run", "--sample")
    assert len(site.sales()) == 112
    assert "hires.csv" not in ours.output

    data = site.folder / "examples/bike_hire/data"
    with (data / "stations.csv").open("a") as file:
        file.write("ST09,Lido,Harbour\n")
    (data / "hires.csv").write_bytes((data / "hires.csv").read_bytes().replace(b"MEMBER,12,", b"MEMBER,6,"))
    theirs = site.ingest(*BIKES, "--replace")
    assert site.sql(HIRES) == [
        (*loaded[0][:5], 31, 0),
        *loaded[1:],
        (5, "H-1004", "ST01", "ST09", "MEMBER", Decimal("13.3"), 0),
    ]
    assert site.sql("select hire_no, previous_minutes from hire_lineage where action = 'updated'") == [(1, 12)]
    assert len(site.sales()) == 112
    assert "north_sales" not in theirs.output
