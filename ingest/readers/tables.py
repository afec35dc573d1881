"""What every format's reader yields: tables whose rows come in chunks of columns."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any, Literal

import numpy as np
import pyarrow as pa

from ingest.readers.cells import Fault, Values
from ingest.sources import HEADER_SEARCH_ROWS, Source

# Python's objects for this many rows still fit in the processor's cache.
CHUNK_ROWS = 16_384

NumberedRow = tuple[int, list[str]]


@dataclass
class Chunk:
    """Some consecutive rows. A column is decoded only when it is asked for."""

    numbers: np.ndarray
    width: int
    column: Callable[[int], Values]
    faults: dict[int, Fault] = field(default_factory=dict)  # of whole rows, by index in the chunk

    @classmethod
    def of_rows(cls, numbers: Sequence[int], rows: Sequence[Sequence[Any]]) -> "Chunk":
        width = len(rows[0])
        cells = list(chain.from_iterable(rows))
        counted = np.arange(numbers.start, numbers.stop) if isinstance(numbers, range) else np.array(numbers)
        return cls(counted, width, lambda position: cells[position::width])

    def cells_at(self, position: int, indexes: np.ndarray) -> Values:
        values = self.column(position)
        return values.take(indexes) if isinstance(values, pa.Array) else [values[index] for index in indexes.tolist()]


@dataclass
class Table:
    """A sheet, a table of a database, or a text file."""

    kind: Literal["sheet", "table", "file"]
    name: str | None
    place: str  # how an error names it
    top: list[NumberedRow]  # the first rows that aren't blank; a database's column names are its row 0
    chunks: Callable[[int], Iterator[Chunk]]  # the rows below a row number
    unreadable: dict[int, str] = field(default_factory=dict)  # why, by column position
    only_for: Sequence[Source] | None = None  # the sources whose settings it was opened with
    is_empty: bool = False
    is_hidden: bool = False

    @property
    def label(self) -> str:
        return f"the {self.kind}" if self.name is None else f'{self.kind} "{self.name}"'

    def rows_label(self, numbers: Sequence[int]) -> str:
        """Such as `rows 14, 15 of sheet "May"`."""
        word = ("line" if self.kind == "file" else "row") + "s" * (len(numbers) > 1)
        listed = ", ".join(map(str, numbers[:10])) + f" and {len(numbers) - 10:,} more" * (len(numbers) > 10)
        return f"{word} {listed}" + f" of {self.label}" * (self.name is not None)


def top_rows(rows: Iterable[tuple[int, Sequence[Any]]]) -> list[NumberedRow]:
    texts = ((number, ["" if cell is None else str(cell).strip() for cell in row]) for number, row in rows if any(row))
    return list(islice(((number, row) for number, row in texts if any(row)), HEADER_SEARCH_ROWS))


def usual_length(rows: Sequence[NumberedRow]) -> int:
    """The commonest number of cells in a row, and the larger of two that are as common."""
    lengths = Counter(len(row) for _, row in rows)
    return max(lengths, key=lambda length: (lengths[length], length), default=0)


def chunked(rows: Iterable[Sequence[Any]], first_number: int = 1) -> Iterator[Chunk]:
    """Chunks of rows that have one length and consecutive numbers."""
    rows = chain(rows)  # which stays at its end, where some ODBC cursors start over
    while some := list(islice(rows, CHUNK_ROWS)):
        yield Chunk.of_rows(range(first_number, first_number + len(some)), some)
        first_number += len(some)
