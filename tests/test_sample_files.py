"""The committed sample is what its script makes."""

from pathlib import Path

import pytest
from pyopenvba.access import AccessDatabase
from python_calamine import CalamineWorkbook

from samples.make_sample import make_sample

PROJECT = Path(__file__).resolve().parents[1]


@pytest.fixture(scope="module")
def remade(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample")
    make_sample(folder)
    return folder


def seeds(project):
    return {path.name: path.read_text().splitlines() for path in project.glob("seeds/sample_*.csv")}


def workbook_rows(project):
    workbook = CalamineWorkbook.from_path(project / "samples/north_sales.xlsx")
    return workbook.get_sheet_by_name("Sales", load_merged_cells=False).to_python()[1:]


def access_rows(project):
    return list(AccessDatabase(project / "samples/south_sales.accdb").table("Sales").rows())


def test_the_script_makes_the_committed_seeds(remade):
    assert len(seeds(remade)) == 6
    assert seeds(remade) == seeds(PROJECT)


@pytest.mark.parametrize("rows", [workbook_rows, access_rows])
def test_the_script_makes_the_committed_files(remade, rows):
    assert len(rows(remade)) == 12
    assert rows(remade) == rows(PROJECT)


def test_the_seeded_sales_are_distinct():
    sales = seeds(PROJECT)["sample_6_sales.csv"][1:]
    assert len({line.partition(",")[2] for line in sales}) == len(sales) == 96
