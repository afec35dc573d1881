"""Find a table's header row, and the source whose columns it has."""

import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from fnmatch import fnmatchcase
from functools import lru_cache
from pathlib import Path, PurePath

from ingest.errors import RefusedError
from ingest.readers import REFERENCE_HEADER, Note
from ingest.readers.tables import Table, usual_length
from ingest.sources import Column, Source


@dataclass(frozen=True)
class Match:
    """How far one row is the header of one source."""

    source: Source
    row: int
    headers: list[str]
    places: list[list[int]]  # for each of the source's columns, the positions that have its name
    by_position: bool = False

    @property
    def found(self) -> int:
        return sum(map(bool, self.places))

    @property
    def absent(self) -> list[Column]:
        return [column for column, places in zip(self.source.columns, self.places, strict=True) if not places]

    @property
    def missing(self) -> list[Column]:
        return [column for column in self.absent if column.required]

    @property
    def is_whole(self) -> bool:
        return self.found > 0 and not self.missing

    @property
    def rank(self) -> tuple[bool, float]:
        """Of whole matches the one with most columns is best, and of the others the one that lacks least."""
        if self.is_whole:
            return True, 0 if self.by_position else self.found
        return False, self.found / (self.found + len(self.missing) or 1)

    def misspelling(self, column: Column) -> str | None:
        taken = {place for places in self.places for place in places}
        spare = {header_key(header): header for place, header in enumerate(self.headers) if place not in taken}
        near = get_close_matches(header_key(column.header), spare, n=1, cutoff=0.7)
        return spare[near[0]] if near else None

    def shortfall(self) -> str:
        names = [
            column.header + (f' (is it "{near}"?)' if (near := self.misspelling(column)) else "")
            for column in self.missing
        ]
        return f"lacks the column{'s' * (len(names) > 1)} {', '.join(names)} of {self.source.name}"


@lru_cache(maxsize=4096)
def header_key(header: str) -> str:
    """What is left of a header without its case, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", header).casefold()) or header.strip()


def positions_of(names: Sequence[str], headers: Sequence[str]) -> list[int]:
    """Where the first of `names` that occurs is. Punctuation counts only to tell `Change $` from `Change %`."""
    keys = list(map(header_key, headers))
    for name in names:
        if header_key(name) in keys:
            places = [place for place, key in enumerate(keys) if key == header_key(name)]
            marks = {place: re.sub(r"[\w\s]", "", headers[place]) for place in places}
            return [place for place in places if marks[place] == re.sub(r"[\w\s]", "", name)] or places
    return []


def match_row(source: Source, number: int, headers: list[str]) -> Match:
    places = [positions_of((column.header, *column.aliases), headers) for column in source.columns]
    return Match(source, number, headers, places)


def ranked_matches(path: Path, table: Table, sources: Sequence[Source]) -> list[Match]:
    """Each source's best row among the table's first, the best of all first."""
    offered = _for_rejects(table, sources) or [s for s in table.only_for or sources if _is_allowed(table, s)]
    keyed = [(number, row, set(map(header_key, row))) for number, row in table.top]
    matches = []
    for source in offered:
        header_row = None if table.kind == "table" else source.header_row
        if header_row == 0 or (header_row and table.kind == "file" and source.columns[0].width):
            # With no headers to go by, it would take anybody's file.
            if len(sources) == 1 or _fits(path.name, [PurePath(glob).name for glob in source.path + source.sample]):
                matches += _by_position(table, source, header_row)
            continue
        names = {header_key(name) for column in source.columns for name in (column.header, *column.aliases)}
        rows = [match_row(source, n, row) for n, row, keys in keyed if header_row in (None, n) and keys & names]
        if rows:
            # The first whole row is the header, whatever a later one has.
            matches.append(next((row for row in rows if row.is_whole), max(rows, key=lambda row: row.rank)))
    return sorted(matches, key=lambda match: match.rank, reverse=True)


def matched_tables(
    path: Path, tables: Iterable[Table], sources: Sequence[Source], note: Note
) -> Iterator[tuple[Table, Match]]:
    """The tables that a source takes. The others are mentioned, or refuse the file if they were meant to load."""
    fed: set[str] = set()
    skipped: list[tuple[Table, Match | None]] = []
    for table in tables:
        matches = ranked_matches(path, table, sources)
        if matches and matches[0].is_whole:
            _refuse_tie(table, matches)
            check_match(table, matches[0], note)
            fed.add(matches[0].source.name)
            yield table, matches[0]
        elif table.top:
            # Without its rows, a skipped sheet takes no memory.
            skipped.append((replace(table, chunks=lambda _: iter(())), matches[0] if matches else None))
        del table
    if not fed:
        raise _no_source(path, skipped, sources)
    for table, closest in skipped:
        if table.is_empty:
            continue
        if closest and _was_meant(closest, fed):
            raise RefusedError(
                f"{table.place} {closest.shortfall()}, so its rows would be left out. Mend the header, or if it "
                f"should not load, name what should with `{table.kind}` in {closest.source.declared_in}."
            )
        why = f"it {closest.shortfall()}" if closest and closest.rank[1] >= 0.5 else "no source takes it"
        note(f"Skipped {table.label}, which holds data: {why}.")


def check_match(table: Table, match: Match, note: Note) -> None:
    """Refuse a whole match that can't be read safely."""
    source = match.source
    for column, places in zip(source.columns, match.places, strict=True):
        if len(places) > 1:
            raise RefusedError(
                f"{table.place} has {len(places)} columns headed {column.header}. Rename or remove all but one."
            )
        if places and places[0] in table.unreadable:
            raise RefusedError(f"{table.place}: the column {match.headers[places[0]]} {table.unreadable[places[0]]}")
    if match.absent:
        note(f"There is no column {', '.join(column.header for column in match.absent)} in {table.label}: left empty.")
    if table.is_hidden:
        note(f"Read {table.label}, which is hidden.")
    if source.header_row is not None:
        return
    used = [places[0] for places in match.places if places]
    above = {n: [row[place] for place in used if row[place:] and row[place]] for n, row in table.top if n < match.row}
    for number, cells in above.items():
        if len(cells) == len(used) > 2 and re.search(r"\d", "".join(cells)):
            raise RefusedError(
                f"{table.place} has its header in row {match.row}, but row {number} above it looks like data. "
                f"Move the header to the top, or set `header_row` for {source.name} in {source.declared_in}."
            )
    if wide := [number for number, cells in above.items() if len(cells) > len(used) / 2]:
        note(f"Skipped {table.rows_label(wide)}, above the header.")


def _for_rejects(table: Table, sources: Sequence[Source]) -> list[Source]:
    """A sheet of mended rejects is named after its source, and has our layout, whatever the source's files have."""
    header_row = next((number for number, row in table.top[:2] if REFERENCE_HEADER in row), None)
    if table.kind != "sheet" or not header_row:
        return []
    named = [source for source in sources if source.name[:31] == table.name]
    return [source.model_copy(update={"header_row": header_row, "footer_rows": 0}) for source in named or sources]


def _is_allowed(table: Table, source: Source) -> bool:
    wanted = {"sheet": source.sheet, "table": (source.table,) if source.table else (), "file": ()}[table.kind]
    return not wanted or _fits(table.name or "", wanted)


def _fits(name: str, patterns: Sequence[str]) -> bool:
    name = name.strip().casefold()
    return any(name == pattern.casefold() or fnmatchcase(name, pattern.casefold()) for pattern in patterns)


def _by_position(table: Table, source: Source, header_row: int) -> list[Match]:
    if usual_length(table.top) != len(source.columns):
        return []
    headers = [column.header for column in source.columns]
    return [Match(source, header_row, headers, [[place] for place in range(len(headers))], by_position=True)]


def _was_meant(closest: Match, fed: set[str]) -> bool:
    """Whether a table that lacks columns looks like a slip rather than a summary or a list of something else."""
    share = closest.rank[1]
    is_like_the_others = share >= 0.75 and closest.source.name in fed
    return is_like_the_others or (share >= 0.5 and all(map(closest.misspelling, closest.missing)))


def _refuse_tie(table: Table, matches: list[Match]) -> None:
    tied = [match.source.name for match in matches if match.rank == matches[0].rank]
    if len(tied) > 1:
        raise RefusedError(f"{table.place} has the columns of {' and of '.join(tied)}. Choose one with --source.")


def _no_source(path: Path, skipped: list[tuple[Table, Match | None]], sources: Sequence[Source]) -> RefusedError:
    if not skipped:
        return RefusedError(f"{path} holds no rows, not even a header. Check that it is the right file.")
    if partial := [(table, match) for table, match in skipped if match]:
        table, match = max(partial, key=lambda pair: pair[1].rank)
        return RefusedError(
            f"{table.place} {match.shortfall()}, the closest source. Mend the header, "
            f"or declare the file's own names as `aliases` in {match.source.declared_in}."
        )
    first = skipped[0][0]
    for source in sources:
        if not any(_is_allowed(table, source) for table, _ in skipped):
            wanted = source.sheet if first.kind == "sheet" else [source.table]
            return RefusedError(
                f"{path} has no {first.kind} {_quoted(wanted)} (it has {_quoted(table.name for table, _ in skipped)}). "
                f"Set `{first.kind}` for {source.name} in {source.declared_in}."
            )
    start = _quoted(cell[:30] for cell in first.top[0][1][:10] if cell)
    # With nothing in common, the closest source is one with as many columns.
    closest = sorted(sources, key=lambda source: abs(len(source.columns) - usual_length(first.top)))[:1]
    expected = "".join(f" {s.name} needs {', '.join(column.header for column in s.columns)}." for s in closest)
    return RefusedError(
        f"{path} has the columns of no source: {first.label} starts with {start}.{expected} "
        "Add a header row, or declare a source for the file."
    )


def _quoted(names: Iterable[str | None]) -> str:
    return ", ".join(json.dumps(name, ensure_ascii=False) for name in names)
