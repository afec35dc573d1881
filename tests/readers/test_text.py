import csv
import io
import random
from decimal import Decimal

import pytest

from ingest.readers import read_file, text
from tests.readers.helpers import CELLS, read, refusal, source, write_text

PLAIN = "Units,Amount,Customer,Store\n3,12.5,C1,S1\n4,20,C2,S2\n"


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_delimiters_and_line_endings(tmp_path, delimiter, line_end):
    reading = read(write_text(tmp_path, PLAIN.replace(",", delimiter).replace("\n", line_end)))
    assert (reading.cells, reading.all("source_row"), reading.all("sheet_name")) == (CELLS, [2, 3], [None, None])


@pytest.mark.parametrize(
    "content",
    [
        PLAIN.rstrip(),
        PLAIN + "\x1a",
        PLAIN + "\0\0\0",
        "sep=,\n" + PLAIN,
        '"May orders\n' + PLAIN,
        PLAIN.replace("\n", ",\n"),
        PLAIN.replace("Store\n", "Store,\n"),
        PLAIN.replace("1\n", "1,\n").replace("2\n", "2,\n"),
        PLAIN.replace(",C1,", ', "C1",'),
        PLAIN.replace("\n4", "\n\ufeffUnits,Amount,Customer,Store\n4"),
    ],
)
def test_habits_of_other_programs(tmp_path, content):
    reading = read(write_text(tmp_path, content))
    assert (reading.cells, reading.reasons) == (CELLS, [None, None])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("name", ["Zoë O’Neil €", "é", "0.19 €", "ÀÉÎ ñ ¿¡"])
def test_encodings_with_the_first_accent_far_down(tmp_path, monkeypatch, encoding, name):
    monkeypatch.setattr(text, "BLOCK_SIZE", 1024)
    reading = read(write_text(tmp_path, PLAIN + "1,2,C,S\n" * 300 + f"1,2,{name},S\n", encoding))
    assert reading.all("c2_text")[-1] == name
    assert bool(reading.notes) == (encoding == "cp1252")


def test_a_declared_encoding_and_delimiter(tmp_path):
    path = write_text(tmp_path, PLAIN.replace("C1", "Łódź").replace(",", "~"), "cp1250")
    assert read(path, source(encoding="cp1250", delimiter="~")).all("c2_text") == ["Łódź", "C2"]
    assert "is not utf-8 text near" in refusal(path, source(encoding="utf8", delimiter="~"))


def test_decimal_commas_do_not_pass_for_delimiters(tmp_path):
    assert read(write_text(tmp_path, "Amount\n1,5\n2,5\n"), source("Amount")).cells == [["1,5"], ["2,5"]]


def test_faulty_lines_are_marked_and_their_neighbours_load(tmp_path):
    lines = ["1,1,234.50,C,S", '2,2,"two\nlines",S', "3,3,C", '4,4,"open,S', "5,5,C,S", '6,6,"a, b",S', '7,7,5" nail,S']
    reading = read(write_text(tmp_path, PLAIN + "\n".join(lines)))
    assert reading.all("source_row") == [2, 3, 4, 5, 7, 8, 9, 10, 11]
    assert reading.reasons[2:] == ["wrong_field_count", None, "wrong_field_count", "bad_quotes", None, None, None]
    assert reading.all("c2_text")[-3:] == ["C", "a, b", '5" nail']
    assert reading.all("row_problem")[2].startswith("wrong_field_count||This line has 5 fields where 4 are expected.")
    assert reading.all("row_problem")[2].endswith("|1,1,234.50,C,S")


def test_quotes_that_never_pair_up_are_refused(tmp_path):
    assert "don't pair up" in refusal(write_text(tmp_path, PLAIN + '1","2","C","S\n' * 5000))


def test_nul_characters_become_spaces(tmp_path):
    assert read(write_text(tmp_path, PLAIN.replace("C1", "C1\0"))).all("c2_text") == ["C1 ", "C2"]


def test_an_endless_line_is_refused(tmp_path):
    assert "line of more than" in refusal(write_text(tmp_path, PLAIN + "x" * 6 * 2**20))


@pytest.mark.parametrize("seed", range(25))
def test_cells_and_line_numbers_are_right_wherever_blocks_end(tmp_path, monkeypatch, seed):
    chance = random.Random(seed)
    monkeypatch.setattr(text, "BLOCK_SIZE", chance.choice([1, 16, 100]))
    content = io.StringIO()
    quoting = chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    line_end = chance.choice(["\n", "\r\n"])
    writer = csv.writer(content, lineterminator=line_end, quoting=quoting)
    writer.writerow("abc")
    expected = {}
    for _ in range(40):
        content.write(line_end * chance.choice([0, 0, 0, 1, 3]))
        row = ["x", *(chance.choice(["", "1", "é", 'a"b', "a,b", "a\nb", "a\r\n\r\nb", "plain"]) for _ in range(2))]
        expected[content.getvalue().count("\n") + 1] = [cell or None for cell in row]
        writer.writerow(row)
    reading = read(write_text(tmp_path, content.getvalue()), source(*"abc", encoding="utf-8"))
    assert dict(zip(reading.all("source_row"), reading.cells, strict=True)) == expected


def test_batches_arrive_before_the_file_is_read_to_its_end(tmp_path):
    path = write_text(tmp_path, PLAIN + "1,2,C,S\n" * 400_000 + "é", "cp1252")
    _, first = next(read_file(path, [source(encoding="utf-8")], print))
    assert 65_536 <= len(first) < 200_000


@pytest.mark.parametrize(("top", "header_row"), [("", 0), ("Id Name  \n", None), ("LIST\nNR TEXT\n", 2)])
def test_fixed_widths(tmp_path, top, header_row):
    wanted = source({"header": "Id", "width": 3}, {"header": "Name", "width": 6}, header_row=header_row)
    reading = read(write_text(tmp_path, top + '001Zoë, "\n002Al\n003Too long\n'), wanted)
    assert reading.cells[:2] == [["001", 'Zoë, "'], ["002", "Al"]]
    assert reading.reasons == [None, None, "wrong_field_count"]


def test_the_published_text_files(shared):
    cities = read(shared / "text-files/cost_of_living_europe.txt", source("City", "Rent Index")).all("c0_text")
    assert (len(cities), len({city.split(",")[-1].strip() for city in cities})) == (193, 40)
    foods = read(shared / "text-files/recommended_food.txt", source("Food", "Price", footer_rows=3))
    assert sum(Decimal(price.split()[0]) for price in foods.all("c1_text")) == Decimal("6.07")
