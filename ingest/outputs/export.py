"""Exports: a model's rows as a file, declared by a dbt exposure or named on the command line."""

from __future__ import annotations

import re
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from ingest.errors import IngestError, WrongCallError
from ingest.outputs.files import replacing, require_suffix
from ingest.outputs.formats import SUFFIXES, Columns, write_text, write_workbook
from ingest.project import Project
from ingest.sources import Settings, Texts, validated
from ingest.warehouses import Warehouse


def _with_tab(delimiter: Any) -> Any:
    """A tab is hard to type in a shell."""
    return "\t" if delimiter in ("tab", r"\t") else delimiter


class Export(Settings):
    """`config.meta.export` of an exposure; docs/exports.md describes the settings."""

    path: Path
    order_by: Texts = ()
    columns: Texts | dict[str, str] = ()
    delimiter: Annotated[Annotated[str, Field(pattern=r'^[^"\r\n]$')] | None, BeforeValidator(_with_tab)] = None
    header: bool = True
    encoding: Literal["utf-8", "utf-8-sig"] = "utf-8"
    guard_formulas: bool = True


Job = tuple[Any, Export]  # dbt's node, and how to write it


def declared_exports(project: Project) -> dict[str, Job]:
    manifest, jobs = project.manifest, dict[str, Job]()
    for exposure in manifest.exposures.values():
        if "export" not in (meta := exposure.meta | exposure.config.meta):
            continue
        place, needs = f"{exposure.original_file_path}, {exposure.name}", exposure.depends_on.nodes
        export = validated(Export, place, meta["export"] or {})
        require_suffix(export.path, SUFFIXES)
        if len(needs) != 1 or needs[0] not in manifest.nodes:
            raise WrongCallError(f"{place}: an export writes one model. Put one ref() under `depends_on`.")
        for name, (_, other) in jobs.items():
            if other.path.resolve() == export.path.resolve():
                raise WrongCallError(f"{place}: {name} writes {export.path} too. Give each export its own `path`.")
        jobs[exposure.name] = manifest.nodes[needs[0]], export
    return jobs


def named_export(project: Project, name: str, options: dict[str, Any]) -> Job:
    """An exposure or else a model, with the command line's options over its settings."""
    declared = declared_exports(project)
    models = {node.name: node for node in project.manifest.nodes.values() if node.is_refable}
    if name in declared:
        node, settings = declared[name][0], declared[name][1].model_dump()
    elif name.lower() in models or name in models:
        node, settings = models.get(name) or models[name.lower()], {"path": Path("exports", f"{name}.csv")}
    else:
        near = get_close_matches(name, [*declared, *models], n=1)
        advice = f"Did you mean {near[0]}?" if near else "List them with: dbt ls --resource-types model exposure"
        raise WrongCallError(f"There is no export or model {name}. {advice}")
    export = validated(Export, f"export {name}", settings | options)
    require_suffix(export.path, SUFFIXES)
    return node, export


def write_export(warehouse: Warehouse, node: Any, export: Export) -> int:
    """Return how many rows were written."""
    described = _describe(warehouse, node)
    # Each database folds a plain name its own way. A name that needs quotes is the same on all.
    names = [column[0].lower() if re.fullmatch(r"\w+", column[0]) else column[0] for column in described]
    chosen = [_position(node, names, name) for name in export.columns] or range(len(names))
    headers = list(export.columns.values() if isinstance(export.columns, dict) else export.columns) or names
    is_workbook, count = export.path.suffix.lower() == ".xlsx", 0
    if is_workbook:
        _require_room_in_a_sheet(warehouse, node, export.path)

    def as_columns(rows: Sequence[tuple[Any, ...]]) -> Columns:
        nonlocal count
        count += len(rows)
        columns: Columns = list(zip(*rows, strict=True))
        for at in chosen:
            if described[at][1] in warehouse.padded_types:
                columns[at] = [text and text.rstrip(" ") for text in columns[at]]
        return [columns[at] for at in chosen]

    sql = f"select * from {node.relation_name}{_order_by(warehouse, node, described, names, export.order_by)}"
    with replacing(export.path) as draft, warehouse.stream(sql) as (_, parts):
        (write_workbook if is_workbook else write_text)(draft, export, headers, map(as_columns, parts))
    return count


def _describe(warehouse: Warehouse, node: Any) -> Sequence[Any]:
    if not node.relation_name:
        raise WrongCallError(f"{node.name} is ephemeral, so the warehouse doesn't hold it. Make it a view.")
    try:
        return list(warehouse.execute(f"select * from {node.relation_name} where 1 = 0").description)
    except warehouse.errors as error:
        cause = warehouse.without_password(str(error).splitlines()[0])
        raise IngestError(f"Can't read {node.name}: {cause}\nBuild it first with: python -m ingest run") from None


def _position(node: Any, names: list[str], name: str) -> int:
    for spelling in (name, name.lower()):
        if spelling in names:
            return names.index(spelling)
    raise WrongCallError(f"{node.name} has no column {name}. Choose from: {', '.join(names)}.")


def _order_by(warehouse: Warehouse, node: Any, described: Sequence[Any], names: list[str], terms: Sequence[str]) -> str:
    """The other columns settle ties, so that the same rows always give the same file."""
    directions: dict[int, str] = {}
    for term in ",".join(terms).split(",") if terms else ():
        name, direction = re.findall(r"(?is)^(.*?)(?:\s+(asc|desc))?$", term.strip())[0]
        directions.setdefault(_position(node, names, name), direction)
    if not directions:
        return ""
    for at, column in enumerate(described):
        if column[1] not in warehouse.unsortable_types:
            directions.setdefault(at, "")
    keys = (f"{warehouse.sort_key(at + 1, described[at])} {way} nulls last" for at, way in directions.items())
    return f" order by {', '.join(keys)}"


def _require_room_in_a_sheet(warehouse: Warehouse, node: Any, path: Path) -> None:
    from ingest.outputs.sheets import SHEET_ROWS

    if (count := warehouse.value(f"select count(*) from {node.relation_name}")) > SHEET_ROWS:
        raise IngestError(
            f"Can't write {path}: {node.name} has {count:,} rows, and a sheet holds {SHEET_ROWS:,} below its header. "
            "Export to .csv instead."
        )
