"""What calamine doesn't tell about a zipped workbook: its unzipped size, and formulas that have no saved result."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

from ingest.errors import RefusedError

MAX_UNZIPPED_BYTES = 4 * 2**30
# Real sheets shrink 5 to 50 times.
MAX_INFLATION, ALWAYS_ALLOWED_BYTES = 300, 64 * 2**20
BLOCK_BYTES = 2**21

# The end of an <f> element, then the end of its cell. Starting at a rare letter makes the search fast.
FORMULA_THEN = rb"f(?<=[</:]f)(?:>|(?:\s[^<>]*)?/>)\s*(?:<(?:\w+:)?v\s*(?:/>|>%b</(?:\w+:)?v>)\s*)?</(?:\w+:)?c>"
NO_RESULT = re.compile(FORMULA_THEN % b"")
# XlsxWriter saves 0 as every result, and asks for a recalculation on opening.
NO_RESULT_OR_ZERO = re.compile(FORMULA_THEN % b"0?")
CELL_TAG = re.compile(rb"<(?:\w+:)?c[\s>][^>]*")
REFERENCE = re.compile(rb"""\sr=["']([A-Z]+)(\d+)""")
MERGED = re.compile(rb"""mergeCell\s+ref=["']([A-Z]+)(\d+):([A-Z]+)(\d+)""")

Cell = tuple[int, int]  # row and column, from 0


@dataclass
class Marks:
    uncached: dict[int, list[int]] = field(default_factory=dict)  # columns by row
    merged: list[tuple[Cell, Cell]] = field(default_factory=list)


class WorkbookZip:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.parts: dict[str, str] = {}
        with path.open("rb") as file:
            self.has_binary_sheets = file.read(2) != b"PK"
            if self.has_binary_sheets:
                return
            with ZipFile(file) as archive:
                self._check_size(sum(entry.file_size for entry in archive.infolist()))
                names = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
                self.has_binary_sheets = "xl/workbook.bin" in names
                if "xl/workbook.xml" in names:
                    self._find_sheets(archive, names)

    def marks(self, sheet: str) -> Marks:
        """Scan a sheet's XML. It finds the merged ranges too, for which calamine would parse the sheet again."""
        marks = Marks()
        if sheet not in self.parts:
            return marks
        with ZipFile(self.path) as archive, archive.open(self.parts[sheet]) as part:
            rest = b""
            while block := part.read(BLOCK_BYTES):
                xml = rest + block
                end = xml.rfind(b"row>") + 1 or max(len(xml) - BLOCK_BYTES * 8, 0)
                self._scan(xml, end, marks)
                rest = xml[end:]
            self._scan(rest, len(rest), marks)
        return marks

    def _scan(self, xml: bytes, end: int, marks: Marks) -> None:
        if xml.find(b"f", 0, end) < 0:  # in neither `<f>` nor `ref=`, as in most blocks
            return
        for formula in self.no_result.finditer(xml, 0, end):
            start = formula.start()
            while start >= 0 and not (tag := CELL_TAG.match(xml, start)):
                start = xml.rfind(b"<", 0, start)
            if start < 0 or not tag or not (reference := REFERENCE.search(tag[0])):
                raise RefusedError(f"{self.path} has formulas with no saved result. Open it, recalculate and save it.")
            if not (re.search(rb"""t=["']str["']""", tag[0]) and b"v" in formula[0]):  # that result is ""
                row, column = _cell(*reference.groups())
                marks.uncached.setdefault(row, []).append(column)
        if xml.find(b"mergeCell", 0, end) >= 0:
            marks.merged += [(_cell(*ends[:2]), _cell(*ends[2:])) for ends in MERGED.findall(xml, 0, end)]

    def _check_size(self, unzipped: int) -> None:
        limit = min(MAX_UNZIPPED_BYTES, max(ALWAYS_ALLOWED_BYTES, MAX_INFLATION * self.path.stat().st_size))
        if unzipped > limit:
            raise RefusedError(
                f"{self.path} unzips to {unzipped >> 20:,} MiB, and the limit for a file of its size is "
                f"{limit >> 20:,} MiB. Split it, or save its data as CSV."
            )

    def _find_sheets(self, archive: ZipFile, names: dict[str, str]) -> None:
        workbook = ElementTree.fromstring(archive.read(names["xl/workbook.xml"]))
        links = ElementTree.fromstring(archive.read(names["xl/_rels/workbook.xml.rels"]))
        targets = {
            link.get("Id"): link.get("Target", "").lower().removeprefix("/").removeprefix("xl/") for link in links
        }
        for sheet in workbook.iterfind(".//{*}sheet"):
            link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
            if part := names.get(f"xl/{targets.get(link)}"):
                self.parts[sheet.get("name", "")] = part
        is_stale = any(each.get("fullCalcOnLoad") in ("1", "true") for each in workbook.iterfind("{*}calcPr"))
        self.no_result = NO_RESULT_OR_ZERO if is_stale else NO_RESULT


def _cell(letters: bytes, digits: bytes) -> Cell:
    column = sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))
    if not (0 < int(digits) <= 2**20 and column <= 2**14):
        raise ValueError(f"there is no cell {(letters + digits).decode()}")
    return int(digits) - 1, column - 1
