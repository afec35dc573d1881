"""A look into a file that no source need describe: its tables, their likely header rows, and cells as text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ingest.readers import Note, open_tables
from ingest.readers.batches import joined_cells
from ingest.readers.cells import as_text
from ingest.readers.headers import Match, ranked_matches
from ingest.readers.tables import Table, usual_length
from ingest.sources import Column, Source

# As in a column of numbers, a typed 1.234 is written 1.2340, so that it isn't taken for ambiguous text.
ANY_COLUMN = Column(name="any_text", header="", type="decimal(38,10)")


@dataclass(frozen=True)
class TablePreview:
    kind: str  # sheet, table or file
    name: str | None
    header_row: int  # 0 in an Access table, and where no row looks like a header
    headers: list[str]  # '' for a column that has none
    columns: list[pa.Array]  # one for each header, as text
    row_numbers: list[int]
    has_more_rows: bool
    unreadable: dict[str, str]  # why, by header; these columns are all null
    matches: list[Match]  # best first; the first takes the table if it `is_whole`, and else has a `shortfall()`


def preview_file(
    path: Path, sources: Sequence[Source] = (), note: Note = lambda _: None, max_rows: int = 10_000
) -> Iterator[TablePreview]:
    """Every table that holds anything, with its first rows that aren't blank. Totals and footers stay in."""
    sources = [source for source in sources if not source.url]
    for table in open_tables(path, sources, note):
        if table.top:
            yield _preview(table, ranked_matches(path, table, sources), max_rows)


def likely_header_row(table: Table) -> int:
    """The first row about as wide as the table, if it holds names rather than numbers or dates."""
    if table.kind == "table":
        return 0
    filled = [(number, [cell for cell in row if cell]) for number, row in table.top]
    usual = usual_length([row for row in filled if len(row[1]) > 1]) or 1
    for number, cells in filled:
        names = [cell for cell in cells if re.search(r"[^\W\d]", cell)]
        years = [cell for cell in cells if re.fullmatch(r"(19|20)\d\d(\.0)?", cell)]
        if len(cells) > 0.7 * usual:
            return number if names and len(names) + len(years) == len(cells) else 0
    return 0


def _preview(table: Table, matches: list[Match], max_rows: int) -> TablePreview:
    is_known = matches and (matches[0].is_whole or matches[0].rank[1] >= 0.5)
    header_row = matches[0].row if is_known else likely_header_row(table)
    headers = matches[0].headers if is_known else dict(table.top).get(header_row) or [""] * usual_length(table.top)
    numbers: list[int] = []
    parts = [[pa.nulls(0, pa.string())] for _ in headers]
    for chunk in table.chunks(header_row):
        lines = joined_cells(table, chunk, np.arange(len(chunk.numbers)))
        kept = np.flatnonzero(pc.not_equal(lines, ""))
        numbers += chunk.numbers[kept].tolist()
        for position, part in enumerate(parts):
            cells = [None] * len(kept) if position in table.unreadable else chunk.cells_at(position, kept)
            part.append(as_text(cells, ANY_COLUMN)[0])
        if len(numbers) > max_rows:
            break
    columns = [pa.concat_arrays(part)[:max_rows] for part in parts]
    shown = [place for place, column in enumerate(columns) if headers[place] or column.null_count < len(column)]
    return TablePreview(
        table.kind,
        table.name,
        header_row,
        [headers[place] for place in shown],
        [columns[place] for place in shown],
        numbers[:max_rows],
        len(numbers) > max_rows,
        {headers[place]: why for place, why in table.unreadable.items()},
        matches,
    )
