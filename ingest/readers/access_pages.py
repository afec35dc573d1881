"""Decode an Access table's data pages a column at a time, about 30 times as fast as pyopenvba's rows.

A page lists its rows' offsets from byte 14, and the rows lie back to back from its end. A row is:

    column count | fixed-size values | other values | their offsets, last first | their count | null mask

Whatever is not a plain number, date or ASCII text goes to pyopenvba cell by cell.
"""

from decimal import Decimal
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyopenvba.access import Table
from pyopenvba.access import _tdef as types
from pyopenvba.access._lval import read_long_value
from pyopenvba.access._pages import PAGE_SIZE, ROW_DELETED, ROW_OFFSET_MASK, ROW_OVERFLOW
from pyopenvba.access._rows import LongValueRef, decode_scalar, decode_text
from pyopenvba.access._tdef import ColumnDef

from ingest.readers.cells import Fault, Values, storable

SLOT_COUNT, SLOTS = 12, 14
CALCULATED = 0xC0
NUMBERS = {
    types.TYPE_BYTE: "u1",
    types.TYPE_INT: "<i2",
    types.TYPE_LONG: "<i4",
    types.TYPE_BIGINT: "<i8",
    types.TYPE_MONEY: "<i8",
    types.TYPE_FLOAT: "<f4",
    types.TYPE_DOUBLE: "<f8",
    types.TYPE_DATETIME: "<f8",
}
READABLE = {*NUMBERS, types.TYPE_BOOLEAN, types.TYPE_TEXT, types.TYPE_MEMO, types.TYPE_GUID, types.TYPE_NUMERIC}
UNREADABLE = {
    types.TYPE_COMPLEX: "an attachment or multi-value field",
    types.TYPE_EXTENDED_DATETIME: "a Date/Time Extended field",
}
# Access counts days from 1899-12-30, in the years 100 to 9999.
EPOCH, FIRST_DAY, LAST_DAY, DAY_MS = np.datetime64("1899-12-30", "ms"), -657434, 2958465, 86_400_000


def why_unreadable(column: ColumnDef) -> str | None:
    if column.misc_flags & CALCULATED == CALCULATED:
        what = "a calculated field"
    elif column.type_code not in READABLE:
        what = UNREADABLE.get(column.type_code, "a binary field")
    else:
        return None
    return f"is {what}, which can't be read. In Access, copy its values into a Text, Number or Date/Time field."


class Rows:
    """The live rows of some pages, in pyopenvba's order. Offsets that can't be right raise an error."""

    def __init__(self, table: Table, content: np.ndarray, pages: np.ndarray) -> None:
        self.table, self.content = table, content
        counts = self._words(pages * PAGE_SIZE + SLOT_COUNT)
        _require(SLOTS + 2 * counts <= PAGE_SIZE)
        page, slot = np.repeat(pages, counts) * PAGE_SIZE, _counting(counts)
        flags = self._words(page + SLOTS + 2 * slot)
        is_live = flags & ROW_DELETED == 0
        page, slot, is_moved = page[is_live], slot[is_live], flags[is_live] & ROW_OVERFLOW != 0
        # A row that outgrew its page left a pointer: one byte of slot and three of page.
        pointers = self._read(self._span(page[is_moved], slot[is_moved])[0], "<u4").astype(np.int64)
        page[is_moved], slot[is_moved] = (pointers >> 8) * PAGE_SIZE, pointers & 0xFF
        _require(slot[is_moved] < self._words(page[is_moved] + SLOT_COUNT))
        _require(self._words(page[is_moved] + SLOTS + 2 * slot[is_moved]) & ROW_OVERFLOW == 0)
        self.start, self.end = self._span(page, slot)
        self.column_count = self._words(self.start)
        self.mask = self.end - (self.column_count + 7) // 8
        _require(self.start + 2 <= self.mask)

    def __len__(self) -> int:
        return len(self.start)

    def values(self, column: ColumnDef) -> Values:
        # A row written before the column was added has no bit for it.
        present = column.number < self.column_count
        present[present] = self.content[self.mask[present] + column.number // 8] >> column.number % 8 & 1
        if column.type_code == types.TYPE_BOOLEAN:
            return pa.array(present)
        start, size = self._cells(column, self.start[present], self.mask[present])
        if column.type_code in NUMBERS:
            _require(size == np.dtype(NUMBERS[column.type_code]).itemsize)
            found = _numbers(self._read(start, NUMBERS[column.type_code]), column.type_code)
        elif column.type_code == types.TYPE_TEXT:
            found = self._texts(column, start, size)
        else:
            found = self._one_by_one(column, start, size)
        if present.all():
            return found
        if isinstance(found, pa.Array):
            return found.take(pa.array(np.cumsum(present) - 1, mask=~present))
        cells = iter(found)
        return [next(cells) if is_present else None for is_present in present.tolist()]

    def _cells(self, column: ColumnDef, row: np.ndarray, mask: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        if column.is_fixed:
            start = row + 2 + column.fixed_offset
            end = start + column.length
        else:
            count = self._words(mask - 2)
            _require((column.var_index < count) & (mask - 4 - 2 * count >= row + 2))
            offset = mask - 4 - 2 * column.var_index
            start, end = row + self._words(offset), row + self._words(offset - 2)
        _require((row + 2 <= start) & (start <= end) & (end <= mask))
        return start, end - start

    def _texts(self, column: ColumnDef, start: np.ndarray, size: np.ndarray) -> pa.Array:
        """Text is UTF-16, or after the mark FF FE, one byte a character."""
        is_compressed = (size >= 2) & (self._words(start) == 0xFEFF)
        lengths = np.where(is_compressed, size - 2, size // 2)
        is_wide = np.repeat(~is_compressed, lengths)
        at = np.repeat(start + 2 * is_compressed, lengths) + (_counting(lengths) << is_wide)
        letters = self.content[at]
        is_plain = (letters.view(np.int8) > 0) & ~(is_wide & (self.content[at + 1] != 0))
        offsets = np.concatenate([[0], np.cumsum(lengths)]).astype(np.int32)
        text = pa.StringArray.from_buffers(len(start), pa.py_buffer(offsets), pa.py_buffer(letters * is_plain))
        is_other = ~is_compressed & (size % 2 == 1)
        is_other[np.searchsorted(offsets, np.flatnonzero(~is_plain), side="right") - 1] = True
        if not is_other.any():
            return text
        others = self._one_by_one(column, start[is_other], size[is_other])
        return pc.replace_with_mask(text, is_other, pa.array(others, pa.string()))

    def _one_by_one(self, column: ColumnDef, start: np.ndarray, size: np.ndarray) -> list[Any]:
        values, content = [], self.content.data
        for first, end in zip(start.tolist(), (start + size).tolist(), strict=True):
            try:
                value = decode_scalar(column, bytes(content[first:end]))
                if isinstance(value, LongValueRef):
                    value = decode_text(read_long_value(self.table.database.store, value))
            except UnicodeDecodeError as error:  # Access cuts text at its length, even in the middle of an emoji
                value = storable(error.object.decode("utf-16-le", "surrogatepass"))
            values.append(value)
        return values

    def _span(self, page: np.ndarray, slot: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        entry = page + SLOTS + 2 * slot
        start = self._words(entry) & ROW_OFFSET_MASK
        end = np.where(slot == 0, PAGE_SIZE, self._words(entry - 2) & ROW_OFFSET_MASK)
        _require((start >= SLOTS) & (start < end) & (end <= PAGE_SIZE))
        return page + start, page + end

    def _words(self, at: np.ndarray) -> np.ndarray:
        return self._read(at, "<u2").astype(np.int64)

    def _read(self, at: np.ndarray, dtype: str) -> np.ndarray:
        """The numbers that start at these bytes, aligned or not."""
        count = len(self.content) - np.dtype(dtype).itemsize + 1
        return np.ndarray((count,), dtype, self.content.data, strides=(1,))[at]


def _numbers(numbers: np.ndarray, type_code: int) -> Values:
    if type_code == types.TYPE_MONEY:
        # Up to 15 digits survive the trip through a float.
        if ((numbers > -(10**15)) & (numbers < 10**15)).all():
            return pa.array(numbers / 10_000)
        return [Decimal(number).scaleb(-4) for number in numbers.tolist()]
    if type_code != types.TYPE_DATETIME:
        return pa.array(numbers)
    is_date = (numbers > FIRST_DAY - 1) & (numbers < LAST_DAY + 1)
    # Before 1899-12-30 the day counts backwards, but the time of day still forwards.
    time, day = np.modf(np.where(is_date, numbers, 0))
    moments = EPOCH + (day * DAY_MS + np.minimum(np.round(np.abs(time) * DAY_MS), DAY_MS - 1)).astype("m8[ms]")
    if is_date.all():
        return pa.array(moments)
    message = "is outside the years 100 to 9999. Type the date again."
    cells = zip(moments.tolist(), is_date, numbers.tolist(), strict=True)
    return [moment if is_valid else Fault("invalid_date", message, str(number)) for moment, is_valid, number in cells]


def _counting(lengths: np.ndarray) -> np.ndarray:
    """0, 1, 2, 0, 1 for the lengths 3, 2."""
    return np.arange(lengths.sum()) - np.repeat(np.cumsum(lengths) - lengths, lengths)


def _require(is_sound: np.ndarray) -> None:
    if not is_sound.all():
        raise ValueError("a row does not fit its page")
