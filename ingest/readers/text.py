"""Delimited and fixed-width text, streamed in blocks, with true line numbers."""

import codecs
import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate, pairwise
from pathlib import Path
from typing import TextIO

import chardet
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ingest.errors import RefusedError
from ingest.readers import Note
from ingest.readers.cells import Fault
from ingest.readers.headers import ranked_matches
from ingest.readers.tables import Chunk, NumberedRow, Table, top_rows, usual_length
from ingest.sources import Source

DELIMITERS = ("\t", ";", "|", ",")  # of two that fit equally well, the one less likely to be part of a value
# What Excel and Windows write. Telling more code pages apart would be a guess.
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
BLOCK_SIZE = 2**20
MAX_LINE_CHARACTERS = 2**22
MAX_RECORD_LINES = 100_000

BAD_QUOTES = "This line has a quotation mark that is not closed where its field ends. Close it, or write it twice."

Record = tuple[int, list[str], Fault | None]  # the line it starts on, its fields, and what is wrong with it


@dataclass(frozen=True)
class Layout:
    encoding: str
    delimiter: str = ","
    widths: tuple[int, ...] = ()
    is_spaced: bool = False  # a, "b, c"


def tables(path: Path, sources: Sequence[Source], note: Note) -> Iterator[Table]:
    """The one table of the file, in the layout that fits a source best, or else that splits it most evenly."""
    csv.field_size_limit(MAX_LINE_CHARACTERS)
    detected = _encoding(path) if not sources or not all(source.encoding for source in sources) else ""
    layouts: dict[Layout, list[Source]] = {} if sources else {Layout(detected, mark): [] for mark in DELIMITERS}
    for source in sources:
        widths = tuple(column.width for column in source.columns if column.width)
        for mark in [source.delimiter or ","] if source.delimiter or widths else DELIMITERS:
            layouts.setdefault(Layout(source.encoding or detected, mark, widths), []).append(source)
    readings, refusals = [], []
    for layout, its_sources in layouts.items():
        try:
            table = _table(path, layout, its_sources)
        except RefusedError as refusal:  # another source's encoding may fit
            refusals.append(refusal)
            continue
        match = next(iter(ranked_matches(path, table, sources)), None)
        best = match.rank if match else (False, 0)
        length = len(match.headers) if match else usual_length(table.top)
        is_split = match or (length > 1 and not layout.widths)
        evenness = sum(len(row) == length for _, row in table.top) if is_split else 0
        readings.append((best, evenness, layout, table))
    if not readings:
        raise refusals[0]
    best, _, layout, table = max(readings, key=lambda reading: reading[:2])
    if refusals and not best[0]:
        raise refusals[0]
    if layout.encoding == detected == "cp1252":
        note("Read as Windows-1252, since it is not Unicode. If accented letters look wrong, set `encoding`.")
    # A source that fits as well in another layout is a tie, which the caller refuses.
    rivals = {source.name: source for rank, _, other, _ in readings if rank == best for source in layouts[other]}
    yield replace(table, only_for=list(rivals.values()))


def _encoding(path: Path) -> str:
    """Judged on the first block that is more than ASCII, which may lie far into the file."""
    with path.open("rb") as file:
        blocks = iter(lambda: file.read(BLOCK_SIZE), b"")
        sample = next((block for block in blocks if not block.isascii() or b"\0" in block), b"")
        sample += file.readline(BLOCK_SIZE)  # so as not to end inside a character
    found = chardet.detect(sample, max_bytes=2 * BLOCK_SIZE, include_encodings=ENCODINGS)
    return codecs.lookup(found["encoding"] or "utf-8").name


@contextmanager
def _opened(path: Path, layout: Layout) -> Iterator[TextIO]:
    try:
        with path.open(encoding=layout.encoding, newline="") as file:
            if file.read(1) != "\ufeff":
                file.seek(0)
            yield file
    except UnicodeError as error:
        near = error.object[max(error.start - 20, 0) : error.end + 20] if isinstance(error, UnicodeDecodeError) else b""
        raise RefusedError(
            f"{path} is not {layout.encoding.replace('_', '-')} text near {near.decode('ascii', 'replace')!r}. "
            "Save it as CSV UTF-8, or set `encoding` for its source."
        ) from None


def _table(path: Path, layout: Layout, sources: list[Source]) -> Table:
    with _opened(path, layout) as file:
        start = file.read(4096)
    layout = replace(layout, is_spaced=f'{layout.delimiter} "' in start)
    with _opened(path, layout) as file:
        text = _Text(path, file, layout)
        records = (record for block in text.blocks(4096) for record in text.records(block))
        top = top_rows((number, fields) for number, fields, _ in records)
    return Table("file", None, str(path), top, partial(_chunks, path, layout, top), only_for=sources)


def _chunks(path: Path, layout: Layout, top: list[NumberedRow], header_line: int) -> Iterator[Chunk]:
    body = [row for row in top if row[0] > header_line]
    usual = usual_length(body)
    header = dict(top).get(header_line) or ["?"] * usual
    lengths = {len(header)}
    # Some programs end the header with a delimiter but not the other lines, or the other way round.
    if not any(header[usual:]) and not any(any(row[len(header) :]) for _, row in body if len(row) == usual):
        lengths.add(usual)
    with _opened(path, layout) as file:
        text = _Text(path, file, layout)
        records: list[Record] = []
        while text.line <= header_line and (line := text.next_line()):
            # An open quote in a title takes lines from below the header with it.
            for record in text.records(line):
                text.lengths = lengths if record[0] >= header_line else None
                records += [record] * (record[0] > header_line)
        text.lengths = lengths
        if records:
            yield _chunk_of(records, max(lengths))
        for block in text.blocks(BLOCK_SIZE):
            regular = text.regular_chunk(block, usual if usual in lengths else len(header), len(header))
            yield regular or _chunk_of(list(text.records(block)), max(lengths))


def _chunk_of(records: list[Record], width: int) -> Chunk:
    numbers, rows, faults = zip(*records, strict=True)
    chunk = Chunk.of_rows(numbers, [row if len(row) == width else (row + [""] * width)[:width] for row in rows])
    chunk.faults = {index: fault for index, fault in enumerate(faults) if fault}
    return chunk


class _Text:
    """An open file and the number of its next line."""

    def __init__(self, path: Path, file: TextIO, layout: Layout) -> None:
        self.path, self.file, self.layout = path, file, layout
        self.lengths: set[int] | None = None  # how many fields a line may have
        self.line = 1
        self.lines_read_again = 0

    def blocks(self, size: int) -> Iterator[str]:
        """Whole lines, about `size` characters at a time."""
        while block := self.file.read(size):
            yield block + self.next_line()

    def regular_chunk(self, block: str, length: int, width: int) -> Chunk | None:
        """Arrow is five times as fast as the csv module, but counts no lines. It gets blocks with a row a line."""
        if self.layout.widths or self.layout.is_spaced or not self.layout.delimiter.isascii():
            return None
        if '"' in block:
            mark = f"\\x{ord(self.layout.delimiter):02x}"
            field = rf'(?:"(?:[^"\r\n]|"")*"|[^"{mark}\r\n]*)'
            if not pc.match_substring_regex(block, rf"^{field}(?:[{mark}\r\n]{field})*$").as_py():
                return None
        names = list(map(str, range(length)))
        content = block.encode()
        try:
            parsed = pyarrow.csv.read_csv(
                pa.BufferReader(content),
                pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(content) + 1),
                pyarrow.csv.ParseOptions(delimiter=self.layout.delimiter, ignore_empty_lines=False),
                pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
            )
        except pa.ArrowInvalid:
            return None
        columns = [column.combine_chunks() for column in parsed.columns]
        columns += [pa.nulls(len(parsed), pa.string())] * (width - length)
        self.line += len(parsed)
        return Chunk(np.arange(self.line - len(parsed), self.line), len(columns), columns.__getitem__)

    def records(self, block: str) -> Iterator[Record]:
        """The block's records. One with a quoted line break may take further lines from the file."""
        lines = io.StringIO(block, newline="").readlines()
        done = 0
        while done < len(lines):
            for count, fields, fault in self._fixed(lines) if self.layout.widths else self._delimited(lines, done):
                yield self.line, fields, fault
                self.line += count
                done += count

    def _delimited(self, lines: list[str], start: int) -> Iterator[tuple[int, list[str], Fault | None]]:
        """Records with their number of lines, up to the first faulty one."""

        def supply() -> Iterator[str]:
            yield from map(lines.__getitem__, range(start, len(lines)))
            while reader.line_num - done < MAX_RECORD_LINES and (line := self.next_line()):
                lines.append(line)
                yield line

        delimiter = self.layout.delimiter
        reader = csv.reader(supply(), delimiter=delimiter, skipinitialspace=self.layout.is_spaced, strict=True)
        done = 0
        while start + done < len(lines):
            line = lines[start + done]
            try:
                fields = next(reader)
            except csv.Error:
                # Only this line is at fault. Those that its open quote swallowed are read again.
                self._read_again(reader.line_num - done - 1)
                yield 1, line.split(delimiter), Fault("bad_quotes", BAD_QUOTES, line.rstrip("\r\n"))
                return
            count, done = reader.line_num - done, reader.line_num
            if self.lengths is None or len(fields) in self.lengths or not re.search(r"[^\s\x1a\0]", "".join(fields)):
                yield count, fields, None
                continue
            message = (
                f"This line has {len(fields)} field{'s' * (len(fields) > 1)} where {min(self.lengths)} are expected. "
                "Add what is missing, or put quotation marks around a value that contains the separator."
            )
            yield 1, fields, Fault("wrong_field_count", message, line.rstrip("\r\n"))
            if count > 1:
                self._read_again(count - 1)
                return

    def _read_again(self, lines: int) -> None:
        self.lines_read_again += lines
        if self.lines_read_again > 2 * MAX_RECORD_LINES + 10 * self.line:
            raise RefusedError(
                f"{self.path} has quotation marks that don't pair up on many lines, such as line {self.line}. "
                "Export it again."
            )

    def _fixed(self, lines: list[str]) -> Iterator[tuple[int, list[str], Fault | None]]:
        edges = list(pairwise([0, *accumulate(self.layout.widths)]))
        end = edges[-1][1]
        for line in lines:
            line = line.rstrip("\r\n")
            fault = None
            if line[end:].strip():
                message = f"This line is longer than the {end} characters of its columns. Line its values up."
                fault = Fault("wrong_field_count", message, line)
            yield 1, [line[first:last] for first, last in edges], fault

    def next_line(self) -> str:
        line = self.file.readline(MAX_LINE_CHARACTERS)
        if len(line) == MAX_LINE_CHARACTERS:
            raise RefusedError(
                f"{self.path} has a line of more than {MAX_LINE_CHARACTERS:,} characters, which is the limit. "
                "Check that it is a text file with one row a line."
            )
        return line
