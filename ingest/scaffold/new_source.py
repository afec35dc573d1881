"""Writes the source and models that load a new kind of file into a ledgered table of its own."""

import glob
import json
from collections.abc import Sequence
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path

import jinja2
import pyarrow as pa

from ingest.console import say
from ingest.errors import RefusedError, WrongCallError
from ingest.project import Project
from ingest.readers import read_file
from ingest.readers.preview import TablePreview, preview_file
from ingest.scaffold.guessing import Guess, cautions, doubts, guess_column
from ingest.scaffold.names import LONGEST_TABLE, column_names, is_table_name, table_name
from ingest.scaffold.new_project import write_new
from ingest.scaffold.showing import guess_table, place_of, quoted, show_columns, taker
from ingest.sources import Column, Source, declarations, read_yaml

FILES = {
    "source.yml": "staging/_{}.yml",
    "staging.sql": "staging/stg_files__{}.sql",
    "table.sql": "marts/{}.sql",
    "table.yml": "marts/_{}.yml",
    "rejects.sql": "marts/{}_rejects.sql",
}
RELATIONS = ("{}", "raw_{}", "stg_files__{}", "{}_rejects", "{}_ledger", "{}_history", "{}_seq")
LONGEST_HEADER = 100  # a reject's message has to hold it
INDEXED_WIDTH = 300  # two such texts fit in an index entry of PostgreSQL


@dataclass
class Field:
    name: str
    column: Column
    guess: Guess


def add_source(project: Project, file: Path, name: str | None, sheet: str | None) -> None:
    sources = project.sources
    models = Path(read_yaml(project.root / "dbt_project.yml").get("model-paths", ["models"])[0])
    notes: list[str] = []
    with chdir(project.called_from):
        table = _chosen_table(file, sources, sheet, is_named=name is not None)
        name = _free_name(project, models, name or table_name(sheet or file.stem))
        draft = _draft(file, table, name, models / FILES["source.yml"].format(name), sheet, notes)
        rows = _all_rows(file, draft, sources, notes)
    fields = [
        Field(
            column.name.removesuffix("_text"),
            column,
            guess_column(column.header, rows[column.name], table.kind != "file"),
        )
        for column in draft.columns
    ]
    guesses = [field.guess for field in fields]
    identifier = next((field for field in fields if field.guess.is_identifier), None)
    open_doubts = list(doubts(guesses))
    values = {"name": name, "source": draft, "fields": fields, "doubts": open_doubts, "identifier": identifier}
    values |= {"indexed": _indexed(fields, identifier), "indexed_width": INDEXED_WIDTH}
    files = {models / path.format(name): _rendered(template, values) for template, path in FILES.items()}
    write_new(files, "Choose another name with --name.")

    sheets = len(rows["sheet_name"].unique())
    place = f"{file}, {sheets} {table.kind}s" if sheets > 1 else place_of(file, table)
    say(f"{place}: {len(rows):,} row{'s' * (len(rows) != 1)}", "bold")
    show_columns(guesses, [field.name for field in fields])
    warnings = [doubt.words for doubt in open_doubts] + [words for guess in guesses for words in cautions(guess)]
    if not identifier and (
        repeats := len(rows) - len(rows.group_by([column.name for column in draft.columns]).aggregate([]))
    ):
        warnings.append(
            f"{repeats:,} row{' equals' if repeats == 1 else 's equal'} an earlier one, and no column is an id. "
            "Repeats are rejects until `repeats` is set to load."
        )
    for note in notes + warnings:
        say(note, "yellow")
    say("\n".join(f"Wrote {path.as_posix()}" for path in files))
    say(f"Check the settings in the first file, then load with: python -m ingest run {quoted(file)}")


def _chosen_table(file: Path, sources: Sequence[Source], sheet: str | None, is_named: bool) -> TablePreview:
    tables = list(preview_file(file, sources))
    if not tables:
        raise RefusedError(f"{file} holds no rows, not even a header. Check that it is the right file.")
    wanted = [table for table in tables if sheet is None or (table.name or "").casefold() == sheet.casefold()]
    if not wanted:
        has = ", ".join(f'"{table.name}"' for table in tables if table.name) or "none"
        raise WrongCallError(f'{file} has no sheet "{sheet}" (it has {has}). Name one of them, or leave --sheet out.')
    table = max(wanted, key=lambda table: len(table.row_numbers) * len(table.headers))
    # A source with more of a file's columns takes it from one with fewer, so that has to be asked for.
    if (source := taker(table)) and not (is_named and len(table.headers) > table.matches[0].found):
        way_out = "Load it with: python -m ingest run " + quoted(file)
        if len(table.headers) > table.matches[0].found:
            way_out += "\nTo give files with its further columns a table of their own, name the table with --name."
        if len(wanted) > 1:
            way_out += f"\nTo add another {table.kind}, name it with --sheet."
        raise WrongCallError(f"The source {source.name} takes {place_of(file, table)} already. {way_out}")
    if not table.row_numbers:
        raise RefusedError(f"{place_of(file, table)} has no rows to tell the types from. Add a file that has some.")
    return table


def _free_name(project: Project, models: Path, name: str) -> str:
    if not is_table_name(name):
        raise WrongCallError(
            f'"{name}" can\'t name a table. Give --name up to {LONGEST_TABLE} small letters, digits and underscores '
            "that start with a letter and are no word of SQL."
        )
    used = {path.stem for path in [*(project.root / models).rglob("*.sql"), *(project.root / "seeds").rglob("*.csv")]}
    used |= {
        entry["name"]
        for file in (project.root / "snapshots").rglob("*.yml")
        for entry in read_yaml(file).get("snapshots", [])
    }
    used |= {source.raw_table for source in project.sources}
    for _, model in declarations(project.root, "models"):
        if (model.get("config") or {}).get("materialized") == "ledgered":
            used |= {pattern.format(model["name"]) for pattern in RELATIONS}
    if clashes := {word.lower() for word in used} & {pattern.format(name) for pattern in RELATIONS}:
        raise WrongCallError(f"The project has {min(clashes)} already. Choose another name with --name.")
    return name


def _draft(
    file: Path, table: TablePreview, name: str, declared_in: Path, sheet: str | None, notes: list[str]
) -> Source:
    """The source as the first rows suggest it. With every column required, the reader leaves out all totals."""
    is_headless = not any(table.headers)
    guesses = []
    for position, guess in enumerate(guess_table(table), 1):
        guess.header = f"Column {position}" if is_headless else guess.header
        if not guess.header:
            notes.append(f"Column {position} holds data but has no header, so it is left out.")
        elif guess.header in table.unreadable:
            notes.append(f"Left out the column {guess.header}, which {table.unreadable[guess.header]}")
        else:
            guesses.append(guess)
    columns = []
    for column, guess in zip(column_names([guess.header for guess in guesses], name), guesses, strict=True):
        header = _inert(guess.header)
        shortened = {"header": column, "aliases": header} if len(header) > LONGEST_HEADER else {"header": header}
        columns.append(Column.model_validate({"name": f"{column}_text", "type": guess.type} | shortened))
    settings: dict[str, object] = {"path": "inbox/**/*"}
    if is_headless:
        notes.append(
            "No row looks like a header, so the first is data too. If it is one, put a name in each cell of it."
        )
        # Without headers, only its name tells a file from any other with as many columns.
        start = file.stem.rstrip("0123456789-_ .") or file.stem
        settings = {"path": f"inbox/**/{_pattern(start)}*{_pattern(file.suffix)}", "header_row": 0}
    if table.name and (sheet or is_headless):
        settings[table.kind] = _pattern(table.name)
    fixed = {"name": f"files.{name}", "raw_table": f"raw_{name}", "declared_in": declared_in, "columns": columns}
    return Source.model_validate(fixed | settings)


def _all_rows(file: Path, draft: Source, sources: Sequence[Source], notes: list[str]) -> pa.Table:
    """Read as a load will read it, so that the types fit every row and a file that would be refused is refused now."""
    try:
        batches = [batch for source, batch in read_file(file, [draft, *sources], notes.append) if source is draft]
    except RefusedError as refusal:
        raise RefusedError(f"{refusal}\nNo source was added.") from None
    if not batches:
        raise RefusedError(f"Another source takes the rows of {file}. See which with: python -m ingest preview")
    return pa.Table.from_batches(batches)


def _indexed(fields: list[Field], identifier: Field | None) -> list[Field]:
    """The columns by which an equal row is found: the id, or else the two that are filled and vary most."""
    short = [
        field for field in fields if field.guess.is_required and max(map(len, field.guess.cells)) <= INDEXED_WIDTH / 3
    ]
    return [identifier] if identifier in short and identifier else sorted(short, key=lambda f: -len(f.guess.cells))[:2]


def _inert(text: str) -> str:
    """dbt runs its YAML through Jinja, so no brace may stay. Headers match whatever their punctuation and spacing."""
    printable = "".join(character if character.isprintable() else " " for character in text)
    return " ".join(printable.replace("{", "(").replace("}", ")").split())


def _pattern(name: str) -> str:
    """A glob for a name, with a wildcard for what can't stand in the YAML."""
    return "".join(glob.escape(c) if c.isprintable() and c not in "{}" else "?" for c in name.strip())


def _rendered(template: str, values: dict[str, object]) -> bytes:
    # The templates write dbt's Jinja, so their own has other brackets.
    templates = jinja2.Environment(
        "<%", "%>", "<<", ">>", "<#", "#>",
        loader=jinja2.PackageLoader("ingest.scaffold"),
        trim_blocks=True,
        keep_trailing_newline=True,
        undefined=jinja2.StrictUndefined,
    )  # fmt: skip
    templates.filters["text"] = lambda text: json.dumps(text, ensure_ascii=False)
    return templates.get_template(f"{template}.jinja").render(values).encode()
