"""Turn a column of typed values into text that SQL can read in only one way."""

import json
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from functools import singledispatch
from types import NoneType
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ingest.sources import Column

MAX_CELL_BYTES = 4000  # Oracle's VARCHAR2
SHOWN_CHARACTERS = 200
EXACT_FLOATS = 2**53
NO_TEXT = pa.scalar(None, pa.string())
ARROW_TYPES = {str: pa.string(), float: pa.float64(), int: pa.int64(), date: pa.date32(), datetime: pa.timestamp("us")}

Values: TypeAlias = list[Any] | pa.Array


@dataclass(frozen=True)
class Fault:
    """What only a reader can see is wrong with a cell or a row. In a list of values it stands for its cell."""

    reason: str
    message: str  # follows the column's header, unless the whole row is at fault
    text: str = ""

    def __str__(self) -> str:
        return self.text

    def packed(self, header: str = "") -> str:
        """As the `row_problem` column holds it."""
        parts = (self.reason, header, f"{header} {self.message}".strip())
        return "|".join([*(part.replace("|", "/") for part in parts), storable(self.text[:SHOWN_CHARACTERS])])


Texts = tuple[pa.Array, dict[int, Fault]]  # and the faults by index


def as_text(values: Values, column: Column | None = None) -> Texts:
    """Empty cells become null. Nothing is trimmed."""
    text, faults = _from_arrow(values, column) if isinstance(values, pa.Array) else _from_python(values, column)
    characters = text.buffers()[2]
    if characters is not None and not np.frombuffer(characters, np.uint8).all():
        text = pc.replace_substring(text, "\0", " ")
    lengths = pc.binary_length(text)
    shortest, longest = (length.as_py() for length in pc.min_max(lengths).values())
    if shortest == 0:
        text = pc.if_else(pc.equal(lengths, 0), NO_TEXT, text)
    if longest and longest > MAX_CELL_BYTES:
        too_long = pc.greater(lengths, MAX_CELL_BYTES)
        text = pc.if_else(too_long, pc.utf8_slice_codeunits(text, 0, SHOWN_CHARACTERS), text)
        for index in where(too_long).tolist():
            message = f"is too long: {lengths[index].as_py():,} bytes, where {MAX_CELL_BYTES:,} fit. Shorten it."
            faults[index] = Fault("too_long", message, text[index].as_py())
    if column and column.pad_to:
        text = pc.if_else(pc.ascii_is_decimal(text), pc.ascii_lpad(text, column.pad_to, "0"), text)
    return text, faults


@singledispatch
def spelled(value: Any, column: Column | None) -> Any:
    """One value that Arrow can't convert, as text, None or a Fault. A format registers its own kinds."""
    if isinstance(value, Fault):
        return value
    if isinstance(value, Decimal):
        digits = f"{value:f}"
        return digits.rstrip("0").rstrip(".") if "." in digits else digits
    if isinstance(value, bool | dict | list):
        return json.dumps(value, ensure_ascii=False, default=str)
    if isinstance(value, bytes | bytearray | memoryview):
        try:
            return bytes(value).decode()
        except UnicodeDecodeError:
            return Fault("unreadable_cell", "holds binary data, not text. Replace it.", bytes(value[:100]).hex())
    return storable(str(value))


def storable(text: str) -> str:
    """PostgreSQL refuses NUL characters and halves of surrogate pairs."""
    return text.replace("\0", " ").encode(errors="replace").decode()


def where(mask: pa.Array) -> np.ndarray:
    return pc.indices_nonzero(mask).to_numpy().astype(np.int64)


def _from_python(values: list[Any], column: Column | None) -> Texts:
    kinds = set(map(type, values)) - {NoneType}
    if len(kinds) <= 1:
        return _of_one_kind(values, kinds.pop() if kinds else str, column)
    # Left to itself, Arrow would make 1.0 of True and a date of 3, so each kind is converted apart.
    objects = np.fromiter(values, object, len(values))
    types = np.fromiter(map(type, values), object, len(values))
    parts = [pa.nulls(1, pa.string())]
    faults: dict[int, Fault] = {}
    order = np.zeros(len(values), np.int64)
    for kind in kinds:
        indexes = np.flatnonzero(types == kind)
        text, found = _of_one_kind(objects[indexes].tolist(), kind, column)
        order[indexes] = np.arange(len(indexes)) + sum(map(len, parts))
        parts.append(text)
        faults |= {int(indexes[index]): fault for index, fault in found.items()}
    return pa.concat_arrays(parts).take(order), faults


def _of_one_kind(values: list[Any], kind: type, column: Column | None) -> Texts:
    if kind is datetime and next(filter(None, values)).tzinfo:
        # Keep the clock time that the database shows: in UTC, it may be another day.
        values = [value and value.replace(tzinfo=None) for value in values]
    if kind in ARROW_TYPES:
        try:
            return _from_arrow(pa.array(values, ARROW_TYPES[kind]), column)
        except (OverflowError, UnicodeError):
            pass  # an integer beyond 64 bits, or half a surrogate pair
    spell = spelled.dispatch(kind)
    cells = [None if value is None else spell(value, column) for value in values]
    faults = {index: cell for index, cell in enumerate(cells) if type(cell) is Fault}
    for index, fault in faults.items():
        cells[index] = fault.text
    text = pa.array(cells, pa.string())
    return (_unambiguous(text, column) if kind is Decimal else text), faults


def _from_arrow(values: pa.Array, column: Column | None) -> Texts:
    if pa.types.is_floating(values.type):
        return _from_floats(values, column)
    if pa.types.is_timestamp(values.type):
        days = values.cast(pa.date32())
        if days.cast(values.type).equals(values):
            return days.cast(pa.string()), {}
        text = pc.floor_temporal(values, unit="millisecond").cast(pa.timestamp("ms")).cast(pa.string())
        return pc.replace_substring_regex(text, r"( 00:00:00)?\.000$", ""), {}
    return values.cast(pa.string()), {}


def _from_floats(values: pa.Array, column: Column | None) -> Texts:
    numbers = (values.fill_null(0) if values.null_count else values).to_numpy()
    sizes = np.abs(numbers)
    if sizes.max(initial=0) < EXACT_FLOATS and (numbers == np.trunc(numbers)).all():
        return values.cast(pa.int64(), safe=False).cast(pa.string()), {}
    text = values.cast(pa.string())
    # Arrow writes an exponent from 1e10 on, and a sign on -0.
    odd = (sizes >= 1e10) | ((numbers == 0) & np.signbit(numbers))
    if odd.any():
        plain = [np.format_float_positional(number + 0, trim="-") for number in numbers[odd]]
        text = pc.replace_with_mask(text, odd, pa.array(plain, pa.string()))
    faults = {}
    if column and column.type in ("text", "integer"):
        message = "is a number with too many digits to be stored exactly. Format the cell as text and type it again."
        inexact = np.flatnonzero(sizes >= EXACT_FLOATS).tolist()
        faults = {index: Fault("inexact_number", message, text[index].as_py()) for index in inexact}
    return _unambiguous(text, column), faults


def _unambiguous(numbers: pa.Array, column: Column | None) -> pa.Array:
    """As text, 1.234 might be a thousand and more. 1.2340 can't."""
    if not (column and column.is_number):
        return numbers
    if not pc.any(pc.starts_with(pc.binary_slice(numbers.view(pa.binary()), -4, -3), ".")).as_py():
        return numbers
    return pc.replace_substring_regex(numbers, r"^-?[1-9]\d{0,2}\.\d{3}$", r"\00")
