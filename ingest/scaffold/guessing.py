"""Guess each column's type from its cells. Where a type could change a value, the column stays text.

The spellings known here are among those that macros/parsing reads, so what fits a guess also loads.
"""

import calendar
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

import pyarrow as pa
import pyarrow.compute as pc

from ingest.readers.batches import SPACES
from ingest.scaffold.names import snake_case

ODD_SHARE = 0.2  # with more odd cells than this, a column is text
EMPTY_SHARE = 0.1  # with more empty cells than this, a column is optional
# A later file may have more places than this one, and they would be rounded.
LEAST_PLACES, SPARE_DIGITS = 4, 3

ID_WORDS = r"id|key|no|nr|num|number|ref|reference"
CODE_WORDS = (
    r"code|zip|postcode|postal|plz|phone|telephone|tel|mobile|fax|account|iban|sku|ean|upc|isbn|barcode|version"
)
ID_HEADER = re.compile(rf"(^|_)({ID_WORDS})$")
CODE_HEADER = re.compile(rf"(^|_)({ID_WORDS}|{CODE_WORDS})(_\d+)?$")
CODE = re.compile(r"[-+]?0\d[\d .,]*|\+\d[\d ]{6,}|\d{10,}|\d+e\d+")

CURRENCY = r"[$€£¥₹]|usd|eur|gbp|chf"
NUMBER = re.compile(
    rf"(\()?(?(1)|[-+]?)(?:({CURRENCY}) ?)?([\d.,' ]*\d)(?:e([-+]\d\d?))?(?(2)| ?({CURRENCY})?)(?(1)\))"
)
WITH_POINT = re.compile(r"(\d*|[1-9]\d{0,2}(?:(?:,\d{3})+|(?: \d{3})+|(?:'\d{3})+|(?:,\d\d)+,\d{3}))(?:\.(\d+))?")
SWAPPED_MARKS = str.maketrans(".,", ",.")
PLAIN_SPELLING = str.maketrans("\u2212\u2019\xa0\u202f\u2009", "-'   ")

TIME = re.compile(r"(?:,? +|t)(\d\d?:\d\d.*)$")
MIDNIGHT = re.compile(r"00?:00(:00(\.0+)?)?|12:00(:00)? ?am")
DATE = re.compile(r"(\d{1,4}|[a-z]{3,9})[-/., ]+(\d\d?|[a-z]{3,9})[-/., ]+(\d{1,4})|([12]\d{3})(\d\d)(\d\d)")
MONTHS = {name.lower(): n for names in (calendar.month_name, calendar.month_abbr) for n, name in enumerate(names)}

Readings = Mapping[str, object]  # what a cell means under each value of a setting that can read it


@dataclass
class Guess:
    header: str
    rows: int
    cells: Counter[str]  # the filled ones
    type: str = "text"
    odd: list[str] = field(default_factory=list)  # the cells that don't fit the type
    why_text: str = ""
    setting: str = ""  # date_order or decimal_mark
    ambiguous: str | None = None  # a cell that needs the setting
    proofs: dict[str, str] = field(default_factory=dict)  # by the setting's value, a cell that only it can read

    @property
    def empty(self) -> int:
        return self.rows - self.cells.total()

    @property
    def odd_count(self) -> int:
        return sum(self.cells[cell] for cell in self.odd)

    @property
    def is_required(self) -> bool:
        return bool(self.cells) and self.empty <= EMPTY_SHARE * self.rows

    @property
    def is_identifier(self) -> bool:
        is_named_so = ID_HEADER.search(snake_case(self.header))
        return bool(is_named_so) and self.is_required and len(self.cells) >= 0.9 * self.cells.total()


@dataclass(frozen=True)
class Doubt:
    """A cell that can be read two ways, and the setting's `value` if other cells leave only one."""

    setting: str
    value: str | None
    words: str


def guess_column(header: str, column: pa.Array | pa.ChunkedArray, is_typed: bool) -> Guess:
    """`is_typed` says that the file can hold real numbers, which arrive with a point whoever typed them."""
    counted = pc.value_counts(pc.utf8_trim(column, SPACES).drop_null())
    cells = Counter(dict(zip(counted.field(0).to_pylist(), counted.field(1).to_pylist(), strict=True)))
    del cells[""]
    guess = Guess(header, len(column), cells)
    plain = {cell: cell.lower().translate(PLAIN_SPELLING) for cell in cells}
    if not CODE_HEADER.search(snake_case(header)):
        _try_dates(guess, plain) or _try_numbers(guess, plain)
    elif cells and all(cell.isdigit() for cell in cells):
        guess.why_text = "a code, by its header"
    if is_typed and "," not in guess.proofs.get(".", ","):
        del guess.proofs["."]
    return guess


def doubts(guesses: Sequence[Guess]) -> Iterator[Doubt]:
    """A setting holds for a whole source, so it is settled only if no column speaks against it."""
    for setting, choices in (("date_order", "dmy, mdy or ymd"), ("decimal_mark", '"." or ","')):
        columns = [guess for guess in guesses if guess.setting == setting]
        doubtful = sorted((guess for guess in columns if guess.ambiguous), key=lambda guess: len(guess.proofs))
        if not doubtful:
            continue
        first, proven = doubtful[0], {value for guess in columns for value in guess.proofs}
        start = f'{first.header} "{first.ambiguous}" can be read two ways'
        if first.proofs and len(proven) == 1:
            [(value, proof)] = first.proofs.items()
            yield Doubt(setting, value, f'{start}, but "{proof}" shows that `{setting}` is "{value}".')
        else:
            yield Doubt(setting, None, f"{start}. Such rows are rejects until `{setting}` is set to {choices}.")


def cautions(guess: Guess) -> Iterator[str]:
    """What a column's settings would do to some of its cells."""
    if guess.is_required and guess.empty:
        yield f"Rows with no {guess.header}: {guess.empty:,}. They are rejects until it has `required: false`."
    widths = {len(cell) for cell in guess.cells if re.fullmatch(r"0\d+", cell)}
    shorter = (cell for cell in guess.cells if cell.isdecimal() and len(cell) < min(widths))
    if len(widths) == 1 and (short := next(shorter, None)):
        yield f'{guess.header} "{short}" may have lost its leading zeros. If so, give it `pad_to: {min(widths)}`.'


def _adopt(guess: Guess, type_name: str, setting: str, readings: Mapping[str, Readings]) -> bool:
    guess.type, guess.setting = type_name, setting
    guess.odd = [cell for cell in guess.cells if not readings[cell]]
    for cell, ways in readings.items():
        if len(set(ways.values())) > 1:
            guess.ambiguous = guess.ambiguous or cell
        elif len(ways) == 1 and "" not in ways:
            guess.proofs.setdefault(next(iter(ways)), cell)
    return True


def _mostly_fit(guess: Guess, readings: Mapping[str, Readings]) -> bool:
    odd = sum(count for cell, count in guess.cells.items() if not readings[cell])
    return 2 * odd < guess.cells.total() and odd <= max(1, ODD_SHARE * guess.cells.total())


def _try_dates(guess: Guess, plain: dict[str, str]) -> bool:
    # 20260131 is as likely an amount, unless the header says otherwise.
    takes_digits = "dat" in guess.header.lower()
    days = {cell: TIME.sub("", text) for cell, text in plain.items()}
    by_day = {day: _date_readings(day) if takes_digits or not day.isdigit() else {} for day in set(days.values())}
    readings = {cell: by_day[day] for cell, day in days.items()}
    if not _mostly_fit(guess, readings):
        return False
    if any((time := TIME.search(text)) and not MIDNIGHT.fullmatch(time[1]) for text in plain.values()):
        guess.why_text = "a date would drop the time of day"
        return True
    return _adopt(guess, "date", "date_order", readings)


def _date_readings(text: str) -> Readings:
    """Under the key '', a date that says nothing about the order of the others."""
    if not (found := DATE.fullmatch(text)):
        return {}
    fields = list(filter(None, found.groups()))
    readings = {}
    is_spelled_out = len(fields[0]) == 4 or not "".join(fields).isdigit()
    for order in ("ymd", "mdy", "dmy"):
        year, month, day = (fields[order.index(part)] for part in "ymd")
        if len(year) == 4 or (len(year) == 2 and not (is_spelled_out and order == "ymd")):
            try:
                moment = date(int(year) + 2000 * (len(year) == 2), MONTHS.get(month) or int(month), int(day))
            except ValueError:
                continue
            readings["" if is_spelled_out else order] = moment
    return readings


def _try_numbers(guess: Guess, plain: dict[str, str]) -> bool:
    found = {cell: NUMBER.fullmatch(text) for cell, text in plain.items()}
    sizes = {cell: _number_readings(match[3], int(match[4] or 0)) if match else {} for cell, match in found.items()}
    if not _mostly_fit(guess, sizes):
        return False
    currencies = {match[2] or match[5] for match in found.values() if match} - {None}
    whole = max(digits for ways in sizes.values() for digits, _ in ways.values())
    places = max(places for ways in sizes.values() for _, places in ways.values())
    has_decimals = any(len(ways) == 1 and next(iter(ways.values()))[1] for ways in sizes.values())
    codes = (cell for cell, text in plain.items() if CODE.fullmatch(text))
    # Among amounts with decimals, ten digits are a large amount.
    code = next((cell for cell in codes if not (has_decimals and re.fullmatch(r"[1-9]\d*", cell))), None)
    scale = max(places, LEAST_PLACES)
    if code:
        guess.why_text = f'"{code}" looks like a code'
    elif len(currencies) > 1:
        guess.why_text = "a number would drop the different currencies"
    elif whole + scale > 38:
        guess.why_text = "too many digits for a number"
    else:
        is_whole = whole < 10 and not places and not currencies and not any(map(_shows_decimals, plain.values()))
        decimal = f"decimal({18 if whole + scale + SPARE_DIGITS <= 18 else 38},{scale})"
        _adopt(guess, "integer" if is_whole else decimal, "decimal_mark", sizes)
    return True


def _shows_decimals(text: str) -> bool:
    return bool(re.search(r"[.,]\d\d?\)?$", text))


def _number_readings(digits: str, exponent: int) -> dict[str, tuple[int, int]]:
    """How many digits stand before and after each decimal mark that can read them."""
    readings = {}
    for mark, spelling in ((".", digits), (",", digits.translate(SWAPPED_MARKS))):
        if found := WITH_POINT.fullmatch(spelling):
            whole, places = sum(map(str.isdigit, found[1])), len((found[2] or "").rstrip("0"))
            readings[mark] = whole + exponent, max(places - exponent, 0)
    return readings
