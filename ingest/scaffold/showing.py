"""Prints what `preview` and `add` found in a file."""

import os
import shlex
import subprocess
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

from ingest.console import out, say, show_table
from ingest.readers.preview import TablePreview, preview_file
from ingest.scaffold.guessing import Guess, doubts, guess_column
from ingest.sources import Source

SHOWN_CHARACTERS, SHOWN_ODD_CELLS = 24, 3


def guess_table(table: TablePreview) -> list[Guess]:
    return [guess_column(*column, table.kind != "file") for column in zip(table.headers, table.columns, strict=True)]


def taker(table: TablePreview) -> Source | None:
    return table.matches[0].source if table.matches and table.matches[0].is_whole else None


def place_of(path: Path, table: TablePreview) -> str:
    return str(path) if table.name is None else f'{path}, {table.kind} "{table.name}"'


def quoted(argument: Path | str) -> str:
    """As the user's shell wants it."""
    return subprocess.list2cmdline([argument]) if os.name == "nt" else shlex.quote(str(argument))


def show_preview(path: Path, sources: Sequence[Source], rows: int) -> None:
    tables = list(preview_file(path, sources, say))
    if not tables:
        say(f"{path} holds no rows.")
    filled = [table for table in tables if table.row_numbers]
    for table in tables:
        say("\n" * (table is not tables[0]) + f"{place_of(path, table)}: {_extent(table)}", "bold")
        if not table.row_numbers:
            say(", ".join(map(_short, table.headers)))
            continue
        _show_first_rows(table, rows)
        guesses = guess_table(table)
        show_columns(guesses)
        for column, why in table.unreadable.items():
            say(f"The column {column} {why}")
        source = taker(table)
        for doubt in doubts(guesses):
            if not (source and getattr(source, doubt.setting)):
                say(doubt.words, "yellow")
        say(_verdict(path, table, is_alone=all(other.headers == table.headers for other in filled)))


def show_columns(guesses: Sequence[Guess], names: Sequence[str] = ()) -> None:
    headers = ["Column", *["Name"] * bool(names), "Type", "Empty", "Odd", "Remarks"]
    rows = []
    for position, guess in enumerate(guesses):
        odd = ", ".join(f'"{_short(cell)}"' for cell in guess.odd[:SHOWN_ODD_CELLS])
        remarks = [guess.why_text, odd, "optional" * (bool(names) and not guess.is_required)]
        figures = [guess.type, guess.empty, guess.odd_count, "; ".join(filter(None, remarks))]
        rows.append([_short(guess.header) or "(no header)", *names[position : position + 1], *figures])
    say("")
    show_table(headers, rows)
    say("")


def _extent(table: TablePreview) -> str:
    size = len(table.row_numbers)
    rows = f"{size:,} row{'s' * (size != 1)}" + " judged, and more below" * table.has_more_rows
    if table.kind == "table":
        return rows
    return f"header in row {table.header_row}, {rows}" if table.header_row else f"no header row, {rows}"


def _show_first_rows(table: TablePreview, count: int) -> None:
    columns = [
        [_short(cell) for cell in [header, *column[:count].to_pylist()]]
        for header, column in zip(table.headers, table.columns, strict=True)
    ]
    # A terminal gets the columns that fit, since folded cells can't be read.
    edges = accumulate((max(map(len, column)) + 3 for column in columns), initial=len("Row") + 3)
    fitting = max(sum(edge <= out.width for edge in edges) - 1, 1)
    headers, *rows = zip(["Row", *table.row_numbers[:count]], *columns[:fitting], strict=True)
    say("")
    show_table(headers, rows)
    if len(columns) > fitting:
        say(f"Columns not shown: {len(columns) - fitting}")


def _verdict(path: Path, table: TablePreview, is_alone: bool) -> str:
    if source := taker(table):
        rivals = [match.source.name for match in table.matches if match.rank == table.matches[0].rank]
        if len(rivals) > 1:
            return f"It fits {' and '.join(rivals)}. Choose one with --source when you load it."
        return f"The source {source.name} takes it."
    is_near = table.matches and table.matches[0].rank[1] >= 0.5
    why = f": it {table.matches[0].shortfall()}" if is_near else ""
    sheet = "" if is_alone or table.name is None else f" --sheet {quoted(table.name)}"
    return f"No source takes it{why}. To make one: python -m ingest add {quoted(path)}{sheet}"


def _short(cell: str | None) -> str:
    text = " ".join((cell or "").split())
    return text if len(text) <= SHOWN_CHARACTERS else text[: SHOWN_CHARACTERS - 3] + "..."
