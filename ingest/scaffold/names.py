"""Names for a user's table and columns that need no quotes on any of the databases and clash with none of ours."""

import re
from collections.abc import Sequence
from pathlib import Path

from slugify import slugify

# Keywords and built-in columns of DuckDB, PostgreSQL and Oracle.
RESERVED = frozenset(Path(__file__).with_name("reserved_words.txt").read_text().split())
# The columns that the loading macros set beside a user's.
OUR_COLUMNS = frozenset(
    {"row_id", "delivery_id", "sheet_name", "source_row", "mends_row", "fact_key", "action", "changed_at", "group_id"}
    | {"nth", "cells", "staged"}
)
# What the macros append to a column's name while they parse and check it.
HELPER_SUFFIXES = (
    *("", "_text", "_problem", "_width_problem", "_quick", "_body", "_frame", "_size", "_number", "_field"),
    *("_shape", "_order", "_a", "_b", "_c", "_y", "_m", "_d"),
)
# PostgreSQL cuts a name at 63 characters, and both of these get prefixes and suffixes.
LONGEST_TABLE, LONGEST_COLUMN = 30, 40


def snake_case(text: str, longest: int = 1000) -> str:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", text)
    signs = [["%", " percent "], ["#", " no "]]
    return slugify(words, separator="_", replacements=signs, max_length=longest, word_boundary=True, save_order=True)


def is_table_name(name: str) -> bool:
    is_plain = re.fullmatch(rf"[a-z][a-z0-9_]{{0,{LONGEST_TABLE - 1}}}", name)
    return bool(is_plain) and name not in RESERVED and not f"{name}_".startswith("ingest_")


def table_name(label: str) -> str:
    """`orders` for "Orders 2026-05": next month's file belongs in the same table."""
    name = re.sub(r"^[\d_]+|[\d_]+$", "", snake_case(label))[:LONGEST_TABLE].rstrip("_")
    return name if is_table_name(name) else f"file_{name or 'rows'}"[:LONGEST_TABLE]


def column_names(headers: Sequence[str], table: str) -> list[str]:
    """One name for each header. A word that is taken gets the table's name before it, and a repeat a number."""
    names, taken = [], {f"{table}_no"}
    for position, header in enumerate(headers, 1):
        # A year that heads a column of a workbook arrives as 2026.0.
        stem = snake_case(header.removesuffix(".0"), LONGEST_COLUMN) or f"column_{position}"
        if stem in RESERVED or stem in OUR_COLUMNS or stem[0].isdigit() or len(stem) == 1:
            stem = f"{table}_{stem}"[:LONGEST_COLUMN]
        name, number = stem, 1
        while name.endswith("_problem") or name in OUR_COLUMNS or taken & _with_helpers(name):
            number += 1
            name = f"{stem}_{number}"
        names.append(name)
        taken |= _with_helpers(name)
    return names


def _with_helpers(name: str) -> set[str]:
    return {name + suffix for suffix in HELPER_SUFFIXES}
