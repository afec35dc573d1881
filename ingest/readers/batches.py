"""Turn a matched table's rows into the batches that are staged, leaving out only what is clearly not data."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ingest.errors import RefusedError
from ingest.readers import REFERENCE_HEADER, Note
from ingest.readers.cells import Fault, as_text, where
from ingest.readers.headers import Match, match_row, positions_of
from ingest.readers.tables import Chunk, Table
from ingest.sources import Source

BATCH_ROWS = 65_536
LONGEST_FOOTER = 20
SPACES = " \t\r\n\x1a\xa0\u2007\u202f\u200b\u3000\ufeff"  # old Windows programs end a file with \x1a

# These are matched against a row's filled cells, joined by tabs.
TOTAL = r"(?:(?:grand|sub)[ -]?)?(?:totals?|totale|totaal|sum|summe|gesamt|gesamtsumme|gesamtergebnis|suma|somme)"
AMOUNT = r"(?:[^\pL\t]+|=[^\t]*)"
TOTALS = rf"(?i)^(?:{AMOUNT}\t)*(?:{TOTAL}(?:[ :][^\t]*)?|[^\t]* {TOTAL}:?)(?:\t{AMOUNT})*$"
PLAIN_TOTALS = rf"(?i)^{TOTAL}:?(?:\t{AMOUNT})+$"


def batch_schema(source: Source) -> pa.Schema:
    own = {"sheet_name": pa.string(), "source_row": pa.int64(), "row_problem": pa.string(), "mends_row": pa.string()}
    return pa.schema(own | {column.name: pa.string() for column in source.columns})


def staged_batches(table: Table, match: Match, note: Note) -> Iterator[pa.RecordBatch]:
    """At least one batch, which may be empty."""
    rows = _Rows(table, match)
    held = [pa.RecordBatch.from_pylist([], batch_schema(match.source))]
    # A footer is known only at the end, so the last rows wait.
    waiting = match.source.footer_rows + LONGEST_FOOTER
    for chunk in table.chunks(match.row):
        held.append(rows.batch(chunk))
        if sum(map(len, held)) >= BATCH_ROWS + waiting:
            ready = pa.concat_batches(held)
            held = [ready[-waiting:]]
            yield ready[:-waiting]
    yield rows.without_footer(pa.concat_batches(held))
    for what, numbers in rows.skipped.items():
        note(f"Skipped {table.rows_label(numbers)}: {what}.")


def joined_cells(table: Table, chunk: Chunk, indexes: np.ndarray) -> pa.Array:
    """The filled cells of some rows, from all columns, joined by tabs. A blank row gives ''."""
    cells = [cell.fill_null("") for cell in _trimmed_cells(table, chunk, indexes)]
    lines = pc.binary_join_element_wise(*cells, "\t")
    return pc.utf8_trim(pc.replace_substring_regex(lines, "\t\t+", "\t"), "\t")


def _trimmed_cells(table: Table, chunk: Chunk, indexes: np.ndarray) -> list[pa.Array]:
    readable = [position for position in range(chunk.width) if position not in table.unreadable]
    return [pc.utf8_trim(as_text(chunk.cells_at(position, indexes))[0], SPACES) for position in readable]


def _is_filled(text: pa.Array) -> np.ndarray:
    # Trimming is slow, and most columns have no cell that starts with a space or anything else unusual.
    _, offsets, characters = text.buffers()
    filled = text.is_valid().to_numpy(zero_copy_only=False)
    starts = np.frombuffer(offsets, np.int32)[text.offset :][: len(text)][filled]
    if len(starts) and np.frombuffer(characters, np.int8)[starts].min() <= ord(" "):
        return pc.not_equal(pc.utf8_trim(text, SPACES), "").fill_null(False).to_numpy(zero_copy_only=False)
    return filled


def _is_remark(line: str) -> bool:
    """One cell of words, such as `Printed on 3 May`, and not a row of data with another separator."""
    has_words = " " in line and re.search(r"[^\W\d]{3}", line)
    return bool(has_words) and "\t" not in line and max(map(line.count, ",;|")) < 3


class _Rows:
    """Converts one table's chunks, and remembers which rows it left out."""

    def __init__(self, table: Table, match: Match) -> None:
        self.table, self.match, self.source = table, match, match.source
        self.reference = positions_of([REFERENCE_HEADER], match.headers)
        self.skipped: dict[str, list[int]] = defaultdict(list)
        self.remarks: set[int] = set()

    def batch(self, chunk: Chunk) -> pa.RecordBatch:
        size = len(chunk.numbers)
        nothing = pa.nulls(size, pa.string())
        problems = {index: fault.packed() for index, fault in chunk.faults.items()}
        columns = []
        for column, places in zip(self.source.columns, self.match.places, strict=True):
            text, faults = as_text(chunk.column(places[0]), column) if places else (nothing, {})
            problems = {index: fault.packed(column.header) for index, fault in faults.items()} | problems
            columns.append(text)
        own = [
            pa.repeat(pa.scalar(self.table.name, pa.string()), size),
            pa.array(chunk.numbers, pa.int64()),
            pa.array(map(problems.get, range(size)), pa.string(), size=size) if problems else nothing,
            as_text(chunk.column(self.reference[0]))[0] if self.reference else nothing,
        ]
        batch = pa.RecordBatch.from_arrays(own + columns, schema=batch_schema(self.source))
        keep = np.ones(size, bool)
        keep[self._blank_or_totals(chunk, columns, problems)] = False
        keep[self._repeated_headers(chunk, columns)] = False
        return batch if keep.all() else batch.filter(keep)

    def without_footer(self, batch: pa.RecordBatch) -> pa.RecordBatch:
        if self.table.kind == "table":
            return batch
        end = max(len(batch) - self.source.footer_rows, 0) if self.source.footer_rows else self._footer_start(batch)
        if end == len(batch):
            return self._doubting_last_row(batch)
        self.skipped["a footer"] = batch["source_row"][end:].to_pylist()
        return batch[:end] if self.source.footer_rows else self._doubting_last_row(batch[:end])

    def _footer_start(self, batch: pa.RecordBatch) -> int:
        """A footer is a run of remarks at the end. In a text column, only a gap above tells one from a value."""
        numbers = batch["source_row"].to_numpy()
        start = index = len(batch)
        while index and numbers[index - 1] in self.remarks:
            index -= 1
            follows_gap = numbers[index] > (numbers[index - 1] if index else self.match.row) + 1
            is_value = any(batch[c.name][index].is_valid for c in self.source.columns if c.type in ("text", "date"))
            if follows_gap or (start == index + 1 and not is_value):
                start = index
        return start

    def _blank_or_totals(self, chunk: Chunk, columns: list[pa.Array], problems: dict[int, str]) -> np.ndarray:
        """Look at all cells of the few rows that lack the ids and dates which a row of data has."""
        filled = np.array([_is_filled(text) for text in columns])
        is_suspect = ~filled.any(axis=0)
        is_naming = [column.type in ("text", "date") for column in self.source.columns]
        if self.table.kind != "table":
            is_required = [column.required for column in self.source.columns]
            is_suspect |= (filled[is_naming].sum(axis=0) <= 1) & ~filled[is_required].all(axis=0)
        suspects = np.flatnonzero(is_suspect)
        if not len(suspects):
            return suspects
        lines = joined_cells(self.table, chunk, suspects)
        is_blank = pc.equal(lines, "").to_numpy(zero_copy_only=False) & ~np.isin(suspects, list(problems))
        if self.table.kind == "table" or self.source.footer_rows:
            return suspects[is_blank]
        last = np.flatnonzero(~is_blank)[-LONGEST_FOOTER:]
        numbered = zip(chunk.numbers[suspects[last]].tolist(), lines.take(last).to_pylist(), strict=True)
        self.remarks |= {number for number, line in numbered if _is_remark(line)}
        # With no ids to lack, "Total Greek Yogurt" without its price would pass for totals.
        totals = suspects[where(pc.match_substring_regex(lines, TOTALS if sum(is_naming) > 1 else PLAIN_TOTALS))]
        if len(totals):
            self.skipped["totals"] += chunk.numbers[totals].tolist()
        return np.concatenate([suspects[is_blank], totals])

    def _repeated_headers(self, chunk: Chunk, columns: list[pa.Array]) -> list[int]:
        if self.table.kind == "table":
            return []
        names = [*self.match.headers, *(name for c in self.source.columns for name in (c.header, *c.aliases))]
        spellings = pc.ascii_lower(pa.array(list(filter(None, names)), pa.string()))
        probes = [text for text, places in zip(columns, self.match.places, strict=True) if places][:2]
        hits = (pc.is_in(pc.ascii_lower(pc.ascii_trim_whitespace(text)), spellings) for text in probes)
        suspects = where(reduce(pc.or_, hits))
        if not len(suspects):
            return []
        repeats = []
        cells = [cell.fill_null("").to_pylist() for cell in _trimmed_cells(self.table, chunk, suspects)]
        for index, row in zip(suspects.tolist(), zip(*cells, strict=True), strict=True):
            again = match_row(self.source, int(chunk.numbers[index]), list(row))
            if again.places == self.match.places:
                repeats.append(index)
                self.skipped["the header again"].append(again.row)
            elif again.found > max(2, self.match.found / 2) or (again.is_whole and again.found > 1):
                raise RefusedError(
                    f"{self.table.place} has a second header in row {again.row}, with other columns or in another "
                    "order. Give each table a sheet or file of its own."
                )
        return repeats

    def _doubting_last_row(self, batch: pa.RecordBatch) -> pa.RecordBatch:
        """A last row such as `Total, 6.07` fills every column. It may be data, but must not load unseen."""
        if len(batch) < 2 or not any(column.is_number for column in self.source.columns):
            return batch
        cells = [batch[column.name][-1].as_py() or "" for column in self.source.columns]
        words = [cell.strip() for cell in cells if re.search(r"[^\W\d]", cell)]
        if len(words) != 1 or not re.fullmatch(rf"(?i){TOTAL}:?", words[0]):
            return batch
        message = "This last row looks like totals. Delete it, or if it is data, move it above another row."
        problem = pa.array([Fault("totals_row", message, words[0]).packed()])
        return batch.set_column(2, "row_problem", pa.concat_arrays([batch["row_problem"][:-1], problem]))
