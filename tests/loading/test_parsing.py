"""The parsing macros against Python's decimal and datetime, on seeded random values and spellings."""

import random
from contextlib import closing
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal

import pytest

# A view for each way of reading a cell: its type, and its source's settings.
READINGS = {
    "money": ("decimal(12,2)", {}),
    "money_point": ("decimal(12,2)", {"decimal_mark": "."}),
    "money_comma": ("decimal(12,2)", {"decimal_mark": ","}),
    "whole": ("integer", {}),
    "any_date": ("date", {}),
    "dmy": ("date", {"date_order": "dmy"}),
    "mdy": ("date", {"date_order": "mdy"}),
    "ymd": ("date", {"date_order": "ymd"}),
    "a_month": ("month", {}),
    "a_year": ("year", {}),
    "words": ("text", {}),
}
PROBE = """select id, cell, cell_problem from ({{{{ parse_columns(
    "select * from " ~ target.schema ~ ".cells where reading = '{0}'", [{{'name': 'cell', 'type': '{1}'}}], {2}
) }}}}) parsed"""
KNOWN = {
    "money": {
        "1.234,50": Decimal("1234.5"),
        "1,234": "ambiguous_number",
        "1.234": "ambiguous_number",
        "0.125": Decimal("0.13"),
        "-2.6750": Decimal("-2.68"),
        "12,34,567.8": Decimal("1234567.8"),
        "1e3": 1000,
        "12,-": 12,
        "CHF 1'234.--": 1234,
        "-1.234,- €": -1234,
        "12,-5": "invalid_number",
        "5E-3": Decimal("0.01"),
        ".5": Decimal("0.5"),
        "9999999999.994": Decimal("9999999999.99"),
        "9999999999.995": "out_of_range",
        "1e99": "out_of_range",
        "TBD": "invalid_number",
        "1,2,3": "invalid_number",
        "1 2": "invalid_number",
        "--1": "invalid_number",
        "(1": "invalid_number",
        "NaN": "invalid_number",
        "5%": "invalid_number",
        ".": "invalid_number",
        "#N/A": "invalid_number",
        "#": "invalid_number",
        "1#": "invalid_number",
        "1_000": "invalid_number",
        "0x1F": "invalid_number",
        "١٢": "invalid_number",
        "\u00a0 ": "missing_value",
        None: "missing_value",
    },
    "money_point": {"1,234": 1234, "1.234": Decimal("1.23"), "1,5": "invalid_number"},
    "money_comma": {"1.234": 1234, "1,234": Decimal("1.23"), "1.2340": Decimal("1.23"), "0.19 €": Decimal("0.19")},
    "whole": {
        "12.0": 12,
        "1.2e1": 12,
        "12.5": "invalid_number",
        "1e-40": "invalid_number",
        "1.25e1": "invalid_number",
        "007": 7,
        "2147483647": 2147483647,
        "2147483648": "out_of_range",
        "1 000": 1000,
        "0.0": 0,
        "1.0000000000000000001": "invalid_number",
    },
    "any_date": {
        "01/02/2013": "ambiguous_date",
        "25/12/2013": date(2013, 12, 25),
        "12/25/13": date(2013, 12, 25),
        "25/12/13": "ambiguous_date",
        "25/12/99": date(1999, 12, 25),
        "1 Feb 49": date(2049, 2, 1),
        "1-Feb-50": date(1950, 2, 1),
        "2025-05-55": "invalid_date",
        "2023-02-29": "invalid_date",
        "1900-02-29": "invalid_date",
        "9999-01-01": date(9999, 1, 1),
        "1898-01-01": date(1898, 1, 1),
        "00:00:00": "invalid_date",
        "Feb 2013": "invalid_date",
        "2013": "invalid_date",
        "2013-02-01 25:00": "invalid_date",
        "today": "invalid_date",
        "1 Febx 2013": "invalid_date",
        "0000-00-00": "invalid_date",
        "-41306": "invalid_date",
    },
    "dmy": {"12/25/2013": "invalid_date", "1/2/13": date(2013, 2, 1)},
    "ymd": {"13/02/01": date(2013, 2, 1)},
    "a_month": {
        "Feb": 2,
        "SEPTEMBER ": 9,
        "sept.": 9,
        "02": 2,
        "2.0": 2,
        "2.5": "invalid_date",
        "Febr": "invalid_date",
    },
    "a_year": {"13": 2013, "2,013": 2013, "2013.00": 2013, "x": "invalid_date"},
    "words": {" NA\u00a0": "NA", "020099": "020099", "\t": "missing_value", "it's a|b": "it's a|b"},
}


def spelled_numbers(chance):
    number = Decimal(chance.randrange(10 ** chance.randint(1, 13))).scaleb(-chance.randint(0, 5))
    mark, group = chance.choice(
        [(".", ""), (".", ","), (",", "."), (",", ""), (",", "\u00a0"), (".", "'"), (",", "\u202f")]
    )
    digits = f"{number:,f}".translate({ord(","): group, ord("."): mark})
    if chance.random() < 0.1:
        digits = f"{number:e}".replace(".", mark)
    frame = chance.choice(
        ["{}", "{}", " {} ", "+{}", "${}", "{} €", "EUR {}", "-{}", "({})", "{}-", "-£{}", "($ {})", "\u2212{}"]
    )
    value = (-number if set(frame) & set("-(\u2212") else number).quantize(Decimal("0.01"), ROUND_HALF_UP)
    expected = value if abs(value) < 10**10 else "out_of_range"
    yield "money_point" if mark == "." else "money_comma", frame.format(digits), expected
    is_two_way = (
        5 <= len(digits) <= 7
        and digits[-4] in ".,"
        and digits[0] != "0"
        and digits.replace(digits[-4], "", 1).isdigit()
    )
    yield "money", frame.format(digits), "ambiguous_number" if is_two_way else expected


def spelled_dates(chance):
    day = date(1950, 1, 1) + timedelta(chance.randrange(36500))
    time = chance.choice(["", "", " 00:00:00", " 9:30 PM", "T23:59:59.999Z", ", 08:15"])
    form = chance.choice(
        ["%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%d %b %Y", "%B %d, %Y", "%d-%b-%y", "%A, %d %B %Y", "%d%b%Y", "%d. %b. %Y"]
    )
    yield "any_date", day.strftime(form.replace("%y", f"{day.year % 100:02}")) + time, day
    yield "any_date", f"{(day - date(1899, 12, 30)).days}{chance.choice(['', '.5', ',25'])}", day
    separator, width = chance.choice("/-. "), chance.choice("12")
    parts = {"d": f"{day.day:0{width}}", "m": f"{day.month:0{width}}", "y": str(day.year)}
    for order in ("dmy", "mdy"):
        text = separator.join(parts[part] for part in order) + time
        yield order, text, day
        yield "any_date", text, "ambiguous_date" if day.day <= 12 and day.day != day.month else day


def noise(chance):
    pieces = [*"0123456789" * 2, *".,-+()e E/:'$%_\\|\t\n", "€", "feb", "İ", "😀", "9" * 45, "é" * 300, "inf", "0" * 20]
    text = "".join(chance.choices(pieces, k=chance.randint(1, 7)))
    yield chance.choice(list(READINGS)), text, ...


def read_all(site, cases):
    """What the warehouse makes of each case: a value, or a reason."""
    (site.folder / "models/probes").mkdir()
    for reading, (kind, settings) in READINGS.items():
        (site.folder / f"models/probes/read_{reading}.sql").write_text(PROBE.format(reading, kind, settings))
    site.sql("create table cells (id integer, reading varchar(20), cell_text varchar(4000))")
    places = {"duckdb": "?, ?, ?", "postgres": "%s, %s, %s", "oracle": ":1, :2, :3"}[site.database]
    with closing(site.connect()) as connection:
        cursor = connection.cursor()
        cursor.execute("begin" if site.database == "duckdb" else "select 1 from cells")
        cursor.executemany(f"insert into cells values ({places})", [(n, *case[:2]) for n, case in enumerate(cases)])
        cursor.execute("commit")
    site.dbt("run", "--select", "path:models/probes")
    found = {}
    for reading in READINGS:
        for number, value, problem in site.sql(f"select * from read_{reading}"):
            assert (value is None) != (problem is None), cases[number]
            found[number] = problem.split("|")[0] if problem else _comparable(value)
    return [found[number] for number in range(len(cases))]


def _comparable(value):
    """Oracle's driver gives a float for a decimal and a datetime for a date."""
    return Decimal(str(value)) if isinstance(value, float) else value.date() if hasattr(value, "date") else value


def all_cases(rounds):
    chance = random.Random(11)
    cases = [(reading, text, expected) for reading, texts in KNOWN.items() for text, expected in texts.items()]
    makers = (spelled_numbers, spelled_dates, noise, noise, noise)
    return cases + [case for _ in range(rounds) for make in makers for case in make(chance)]


@pytest.mark.parametrize(
    "databases", [("duckdb", "postgres"), pytest.param(("oracle",), marks=pytest.mark.oracle)], ids="-".join
)
def test_every_spelling_is_read_right_and_no_text_fails(new_site, databases):
    cases = all_cases(rounds=30 if "oracle" in databases else 600)
    answers = [read_all(new_site(database), cases) for database in databases]
    wrong = [
        (case, found)
        for case, *found in zip(cases, *answers, strict=True)
        if len(set(found)) > 1 or case[2] not in (..., found[0])
    ]
    assert wrong == []
