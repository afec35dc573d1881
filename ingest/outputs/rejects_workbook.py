"""The rejects as a workbook that their sender mends, and that then loads as it is."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from openpyxl import Workbook
from openpyxl.comments import Comment
from openpyxl.styles import Alignment, Font, NamedStyle, PatternFill
from openpyxl.utils import get_column_letter

from ingest.console import printable, progress_bar, say
from ingest.deliveries import ROWS_PER_DELIVERY, read_deliveries, reference
from ingest.errors import IngestError, WrongCallError
from ingest.outputs.files import replacing, require_suffix
from ingest.outputs.rejects import OPEN_REJECTS, Problem, add_suggestions, count_rejects, of_delivery, read_problems
from ingest.outputs.sheets import CELL_CHARACTERS, SHEET_ROWS, sheet_title, text_cell
from ingest.readers import REFERENCE_HEADER
from ingest.sources import Column, Source
from ingest.summary import COMMAND
from ingest.warehouses import Warehouse

TITLE = "Rejected rows"
INSTRUCTIONS = (
    "These rows were not loaded. Mend the red cells, save, and send this workbook back. "
    "Leave the grey columns as they are. A row that you can't mend may stay, or be deleted."
)
OWN_WIDTHS = {"Reject problem": 72, "Reject file": 34, "Reject row": 13, REFERENCE_HEADER: 18}
DATE_TYPES = ("date", "day", "month", "year")
MENDABLE = "d.state = 'loaded' and r.reason <> 'already_settled'"
# Notes on cells make a workbook slow to open. The column of problems explains every row anyway.
MOST_NOTES = 1000
# Styles double the time it takes to write a sheet, so a long one has them on its faulty cells only.
MOST_STYLED_ROWS = 10_000


def send_rejects(warehouse: Warehouse, sources: Sequence[Source], number: int | None, path: Path) -> None:
    """Write the workbook, and say what it has and what it lacks."""
    require_suffix(path, [".xlsx"])
    _refuse_other_file(path)
    with progress_bar(f"Writing {path}"):
        count = _write(warehouse, sources, number, path)
    if count:
        say(f"Wrote {path}: {count:,} row{'s' * (count != 1)}. Once it is mended, load it with: {COMMAND} run {path}")
    else:
        say("There are no rejects for a sender to mend, so no workbook was written.")
    if others := count_rejects(warehouse, number)[0] - count:
        say(f"Left out: {others:,} of held files, of databases, or settled already. Mend those at their source.")


def _write(warehouse: Warehouse, sources: Sequence[Source], number: int | None, path: Path) -> int:
    warehouse.lock()  # The rejects must stay as they are between the queries.
    deliveries = read_deliveries(warehouse)
    wanted = f"{MENDABLE} and {of_delivery(number)}"
    problems = read_problems(warehouse, wanted)
    add_suggestions(warehouse, problems)
    by_row = defaultdict(list)
    for problem in problems:
        by_row[problem.row_id].append(problem)
    if len(by_row) >= SHEET_ROWS:
        raise IngestError(f"{len(by_row):,} rejected rows are more than a sheet holds. Name a delivery, or use --json.")
    names = {deliveries[problem.delivery_id].source_name for problem in problems}
    staged = {s: _staged_rows(warehouse, s, wanted) for s in sources if s.name in names and not s.url}
    if not staged:
        return 0
    origins = _origins(warehouse, wanted)
    with replacing(path) as draft:
        workbook = _styled_workbook()
        for source, rows in staged.items():
            sheet = _Sheet(workbook, source, len(rows))
            for row_id, row_problem, *cells in rows:
                delivery, first = deliveries[row_id // ROWS_PER_DELIVERY], by_row[row_id][0]
                root = deliveries[delivery.mends_id or delivery.delivery_id]
                root_row = root.delivery_id * ROWS_PER_DELIVERY + row_id % ROWS_PER_DELIVERY
                sheet_name, source_row = origins.get(root_row, (first.sheet_name, first.source_row))
                file = ", ".join(filter(None, [root.file_name, sheet_name]))
                sheet.add(cells, by_row[row_id], bool(row_problem), [file, str(source_row), reference(root, row_id)])
        workbook.save(draft)
    return sum(map(len, staged.values()))


def _refuse_other_file(path: Path) -> None:
    """`--workbook north.xlsx` reads as if it asked for the rejects of that file."""
    with suppress(BadZipFile, KeyError, OSError), ZipFile(path) as archive:
        if f">{TITLE}<".encode() in archive.read("docProps/core.xml"):
            return
    if path.exists():
        raise WrongCallError(f"{path} exists, and is no workbook of rejects. Give --workbook a new name.")


def _staged_rows(warehouse: Warehouse, source: Source, wanted: str) -> list[tuple[Any, ...]]:
    return warehouse.execute(
        f"select row_id, row_problem, {', '.join(column.name for column in source.columns)}"
        f" from {{schema}}.{source.raw_table}"
        f" where row_id in (select r.row_id {OPEN_REJECTS} and {wanted} and d.source_name = :name) order by row_id",
        name=source.name,
    ).fetchall()


def _origins(warehouse: Warehouse, wanted: str) -> dict[int, tuple[str | None, int]]:
    """Where the rows that have come back before stood in the sender's own file."""
    rows = warehouse.execute(
        "select row_id, sheet_name, source_row from {schema}.ingest_rejects"
        f" where delivery_id in (select d.mends_id {OPEN_REJECTS} and {wanted})"
    ).fetchall()
    return {row_id: (sheet_name, source_row) for row_id, sheet_name, source_row in rows}


def _styled_workbook() -> Workbook:
    workbook = Workbook(write_only=True)
    workbook.properties.title = TITLE

    def add(name: str, ink: str = "1F2937", paper: str = "", bold: bool = False, shown: str = "General") -> None:
        style = NamedStyle(name, Font(name="Calibri", size=11, color=ink, bold=bold), number_format=shown)
        style.alignment = Alignment(vertical="top", wrap_text=name == "about")
        if paper:
            style.fill = PatternFill("solid", fgColor=paper)
        workbook.add_named_style(style)

    add("instructions", bold=True)
    add("header", "FFFFFF", "1F3A5F", bold=True)
    add("about header", "FFFFFF", "6B7280", bold=True)
    add("about", paper="F3F4F6")
    # An id that is typed anew keeps its zeros. A number or date becomes one, which leaves no doubt how to read it.
    for kind, shown in (("text", "@"), ("value", "General")):
        add(f"sound {kind}", shown=shown)
        add(f"faulty {kind}", "9C0006", "FFC7CE", shown=shown)
    return workbook


class _Sheet:
    def __init__(self, workbook: Workbook, source: Source, rows: int) -> None:
        title = sheet_title(source.name)
        # openpyxl numbers a title that is taken, and needs room for that.
        self.sheet: Any = workbook.create_sheet(title[:28] if title in workbook.sheetnames else title)
        self.columns = source.columns
        # The cells that a problem's column stands for. A problem can't hold a | in its column's name.
        self.places = {"Date": [at for at, column in enumerate(self.columns) if column.type in DATE_TYPES]}
        self.places |= {column.header.replace("|", "/"): [at] for at, column in enumerate(self.columns)}
        self.notes = 0
        self.is_styled = rows <= MOST_STYLED_ROWS
        widths = [max(len(column.header) + 4, 13) for column in self.columns] + list(OWN_WIDTHS.values())
        for position, width in enumerate(widths, 1):
            self.sheet.column_dimensions[get_column_letter(position)].width = width
        self.sheet.freeze_panes = "A3"
        self.sheet.auto_filter.ref = f"A2:{get_column_letter(len(widths))}{rows + 2}"
        self.sheet.row_dimensions[1].height = 24
        self.sheet.page_setup.orientation, self.sheet.page_setup.fitToHeight = "landscape", 0
        self.sheet.sheet_properties.pageSetUpPr.fitToPage = True
        self.sheet.append([text_cell(self.sheet, INSTRUCTIONS, "instructions")])
        headers = [text_cell(self.sheet, column.header, "header") for column in self.columns]
        self.sheet.append(headers + [text_cell(self.sheet, header, "about header") for header in OWN_WIDTHS])

    def add(self, texts: list[str | None], problems: list[Problem], is_doubtful: bool, origin: list[str]) -> None:
        lines = [problem.explanation for problem in problems]
        if is_doubtful:
            # Any of its cells may be cut short, shifted or repeated, and would look sound when it came back.
            as_read = " | ".join(text or "" for text in texts)
            lines.append(f"Type the whole row again. It was read as: {as_read}")
            cells = [self._cell(column, None, "Type this cell again.") for column in self.columns]
            if not any(column.required for column in self.columns):
                cells[0].value = "#N/A"  # An empty row would load. An error cell never does.
        else:
            faults = [""] * len(texts)
            for problem in problems:
                for at in self.places.get(problem.column_name or "", ()):
                    faults[at] = f"{faults[at]}\n{problem.explanation}".strip()
            cells = list(map(self._cell, self.columns, texts, faults))
        if any(problem.reason == "duplicate" and not problem.column_name for problem in problems):
            lines.append("If it is a different one, mend what differs. If not, delete the row.")
        about = ["\n".join(lines)[: CELL_CHARACTERS // 8], *origin]
        self.sheet.append(cells + [text_cell(self.sheet, text, "about" if self.is_styled else None) for text in about])

    def _cell(self, column: Column, text: str | None, fault: str) -> Any:
        style = f"{'faulty' if fault else 'sound'} {'text' if column.type == 'text' else 'value'}"
        cell = text_cell(self.sheet, text, style if fault or self.is_styled else None)
        if fault and self.notes < MOST_NOTES:
            self.notes += 1
            cell.comment = Comment(printable(fault).translate({0xFFFE: "?", 0xFFFF: "?"}), "ingest", 90, 300)
        return cell
