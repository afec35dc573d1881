"""Results go to stdout, and progress and errors to stderr. Text from files is never read as markup."""

import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from rich import box
from rich.console import Console, JustifyMethod
from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn
from rich.table import Table

CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
UNFOLDED_WIDTH = 17


def _console(stderr: bool) -> Console:
    # Piped output is never folded, so that a path or a command stays on one line.
    width = None if (sys.stderr if stderr else sys.stdout).isatty() else 1000
    colours: Any = None if os.environ.get("NO_COLOR") else "auto"
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False, width=width, color_system=colours)


out, err = _console(stderr=False), _console(stderr=True)


def printable(value: object) -> str:
    """A cell must not be able to steer the terminal."""
    return CONTROL_CHARACTERS.sub("?", "" if value is None else f"{value:,}" if type(value) is int else str(value))


def say(message: str, style: str | None = None) -> None:
    out.print(printable(message), style=style, soft_wrap=True)


def warn(message: str, style: str | None = None) -> None:
    err.print(printable(message), style=style, soft_wrap=True)


def show_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Columns of integers are right-aligned and get thousands separators."""
    rows = list(rows)
    texts = [list(map(printable, row)) for row in (headers, *rows)]
    widths = [min(max(map(len, column)), UNFOLDED_WIDTH) for column in zip(*texts, strict=True)]
    if sum(widths) + 3 * (len(widths) - 1) > out.width:
        # Folded numbers can't be read, so a narrow terminal gets a paragraph for each row.
        for row in texts[1:]:
            out.print(", ".join(f"{header}: {cell}" for header, cell in zip(texts[0], row, strict=True) if cell))
        return
    table = Table(box=box.SIMPLE_HEAD if out.is_terminal else None, pad_edge=False, show_edge=False)
    for position, header in enumerate(texts[0]):
        is_count = any(type(row[position]) is int for row in rows)
        justify: JustifyMethod = "right" if is_count else "left"
        table.add_column(header, justify=justify, overflow="fold", no_wrap=widths[position] < UNFOLDED_WIDTH)
    for row in texts[1:]:
        table.add_row(*row)
    with out.capture() as captured:
        out.print(table)
    out.file.write(re.sub(r" +$", "", captured.get(), flags=re.MULTILINE))


class Bar:
    def __init__(self, progress: Progress, total: int | None) -> None:
        self._progress = progress
        self._task = progress.add_task("", total=total)

    def show(self, text: str, done: int | None = None, total: int | None = None) -> None:
        self._progress.update(self._task, description=printable(text), completed=done, total=total)


@contextmanager
def progress_bar(text: str, total: int | None = None) -> Iterator[Bar]:
    """Shown only in a terminal, and gone when the work is."""
    columns = SpinnerColumn(), TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    with Progress(
        *columns, console=err, transient=True, disable=not err.is_terminal, redirect_stdout=False
    ) as progress:
        bar = Bar(progress, total)
        bar.show(text)
        yield bar
