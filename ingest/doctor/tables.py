"""Compares a table of the star, and its sequence, with what its model's YAML declares."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from ingest.doctor.servers import Finding, Server

KINDS = {
    "text": r"char|varchar|bpchar|text",
    "number": r"(small|big|tiny|huge)?int(eger|\d)?\b|num|dec",
    "date": r"date|timestamp",
}
# Digits before and after the point.
INTEGERS = {"tinyint": (2, 0), "smallint": (4, 0), "integer": (9, 0), "bigint": (18, 0)}


def check_table(server: Server, load: dict[str, Any], is_set_up: bool, uses_indexes: bool) -> Iterator[Finding]:
    table = load["table"]
    columns = {row["column_name"].lower(): row for row in server.ask(server.columns_sql, table)}
    if not columns:
        yield server.check_absent(table, "table")
        return
    faults = [Finding("mend", load["name"], text) for text in _shape_faults(server, load, columns)]
    yield from faults or [Finding("ok", load["name"], f"Its columns fit the model {load['model']}.")]

    if lacking := server.lacking(table, ["select", "insert", "update", "delete"]):
        grant = f"grant {', '.join(lacking)} on {_name(table)} to {server.user};"
        if "select" in lacking or load["is_ledgered"]:
            yield Finding(
                "mend", load["name"], f"The login lacks rights of its own, which loads need. Ask for:\n{grant}"
            )
            return
        yield Finding("note", load["name"], f"It can be read, but loading into it needs:\n{grant}")
    if load["sequence"] and not faults:
        yield _check_sequence(server, load)
    if load["is_ledgered"] and uses_indexes and (is_set_up or not server.owns(table)):
        leading = {row["column_name"].lower() for row in server.ask(server.leading_columns_sql, table)}
        if load["repeat_columns"][0].lower() not in leading:
            yield Finding(
                "mend",
                load["name"],
                "Without an index, every load reads the whole table to find repeats. As its owner, run:\n"
                f"create index {load['repeat_index'].identifier} on {_name(table)} "
                f"({', '.join(load['repeat_columns'])});",
            )


def _shape_faults(server: Server, load: dict[str, Any], columns: dict[str, Any]) -> Iterator[str]:
    way_out = f"Change the table, or the model {load['model']} and its YAML."
    for name, declared in load["columns"].items():
        if name not in columns:
            yield f"It has no column {name}. {way_out}"
            continue
        found, wanted = columns[name]["column_type"].lower(), declared["type"]
        is_padded = server.pads_text and found == "char" and not wanted.startswith("char")
        # Keys only ever take values that a table or a sequence has given.
        is_key = any(constraint["type"] in ("primary_key", "foreign_key") for constraint in declared["constraints"])
        if _kind(found) != _kind(wanted) or is_padded:
            yield f"{name} is {found}, but the model writes {wanted}. {way_out}"
        elif not is_key and any(has < needs for has, needs in zip(_digits(found), _digits(wanted), strict=False)):
            yield f"{name} is {found}, so a {wanted} could be rounded or stop a load. {way_out}"
    for name, column in columns.items():
        if column["is_required"] and name not in load["columns"]:
            yield f"{name} needs a value, and the model gives it none. Give it a default, or add it to the model."


def _kind(column_type: str) -> str:
    return next((kind for kind, pattern in KINDS.items() if re.match(pattern, column_type)), column_type)


def _digits(column_type: str) -> tuple[int, ...]:
    if sized := re.fullmatch(r"(?:num|dec)\w+\((\d+), ?(\d+)\)", column_type):
        return int(sized[1]) - int(sized[2]), int(sized[2])
    return INTEGERS.get(column_type, ())


def _check_sequence(server: Server, load: dict[str, Any]) -> Finding:
    sequence, number = load["sequence"], load["number"]
    found = server.ask(server.sequence_sql, sequence)
    if not found:
        return server.check_absent(sequence, "sequence")
    name, state = sequence.identifier, found[0]
    if server.lacking(sequence, ["usage"]):
        text = f"The login can't draw from it. Ask for:\ngrant usage on sequence {_name(sequence)} to {server.user};"
        return Finding("mend" if load["is_ledgered"] else "note", name, text)
    highest = int(server.warehouse.value(f"select coalesce(max({number}), 0) from {_name(load['table'])}"))
    if state["step"] < 0 or state["cycles"] or state["max_value"] <= highest:
        return Finding("mend", name, f"It must rise past {highest} and never cycle. Alter it so that it does.")
    if state["next_value"] <= highest:
        text = f"It stands at {state['next_value']}, and the highest {number} is {highest}."
        return Finding("note", name, f"{text} The next load that adds a row draws from it until it is past.")
    return Finding("ok", name, f"It is past the highest {number}, {highest}.")


def _name(relation: Any) -> str:
    return str(relation.include(database=False))
