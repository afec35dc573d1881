"""What every workbook that we write needs."""

import re
from typing import Any

from openpyxl.cell import WriteOnlyCell

SHEET_ROWS = 1_048_575  # below the header
CELL_CHARACTERS = 32_767
# The format spells a character that XML forbids as _x0001_, so text that looks like that is escaped too.
NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def text_cell(sheet: Any, text: str | None, style: str | None = None) -> Any:
    """Left to itself, openpyxl makes a formula of =1+1 and an error of #N/A. It writes other text faster bare."""
    text = text and NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
    if not style and not (text or "").startswith(("=", "#")):
        return text
    cell = WriteOnlyCell(sheet, text)
    if text:
        cell.data_type = "s"
    if style:
        cell.style = style
    return cell


def sheet_title(name: str) -> str:
    return re.sub(r"[\\/*?:\[\]']", "_", name)[:31]
