"""The quickest way from a workbook to Python rows."""

import gc
from typing import Any

from python_calamine import CalamineWorkbook


def read_rows(path: str) -> tuple[list[str], list[list[Any]]]:
    """Return the lower-case headers and the rows below them. An empty cell is an empty string."""
    gc.disable()  # It would walk the growing list again and again.
    rows = CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False).to_python()
    gc.freeze()
    gc.enable()
    return [str(header).lower() for header in rows.pop(0)], rows
