"""The sources that dbt's YAML declares under `config.meta.ingest`, read without starting dbt."""

import codecs
import os
import re
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, field_validator, model_validator

from ingest.errors import WrongCallError

SqlName = Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9_]*$")]
Texts = Annotated[tuple[str, ...], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]

HEADER_SEARCH_ROWS = 100
# dbt copies the YAML, with env_var() filled in, into its manifest. It leaves ${NAME} alone.
PLACEHOLDER = re.compile(r"\$\{(\w+)\}")
URL_PASSWORD = re.compile(r"://[^:/]*:(.+)@|(?:password|passwd|pwd)(?:=|%3D)(.+?)(?=[&;]|%3B|$)", re.IGNORECASE)


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Column(Settings):
    name: Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]*_text$")]
    header: str
    aliases: Texts = ()
    type: Annotated[str, Field(pattern=r"^(text|integer|decimal\(\d+, ?\d+\)|date|day|month|year)$")] = "text"
    required: bool = True
    width: Annotated[int, Field(ge=1)] | None = None
    pad_to: Annotated[int, Field(ge=1, le=100)] | None = None

    @property
    def is_number(self) -> bool:
        return self.type.startswith(("integer", "decimal"))


class Source(Settings):
    name: str
    raw_table: SqlName
    declared_in: Path
    columns: tuple[Column, ...]

    path: Texts = ()
    sample: Texts = ()

    sheet: Texts = ()
    header_row: Annotated[int, Field(ge=0, le=HEADER_SEARCH_ROWS)] | None = None
    footer_rows: Annotated[int, Field(ge=0)] = 0
    encoding: str | None = None
    delimiter: Annotated[str, Field(pattern=r'^[^"\r\n]$')] | None = None
    password: str | None = None

    url: str | None = None
    table: str | None = None
    query: str | None = None
    cursor: str | None = None

    # The rest is read by the dbt macros, and only checked here.
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    decimal_mark: Literal[".", ","] | None = None
    redelivery: Literal["hold", "replace", "append"] = "hold"
    repeats: Literal["reject", "load"] = "reject"
    max_rejects: Annotated[int, Field(ge=0)] | Annotated[str, Field(pattern=r"^\d+(\.\d+)? ?%$")] | None = None

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str) -> str:
        try:
            "".encode(name)
        except LookupError:
            raise ValueError(f"{name} is no encoding. Use a name such as utf-8, cp1250 or shift_jis") from None
        return codecs.lookup(name).name

    @model_validator(mode="after")
    def _settings_agree(self) -> Self:
        passwords = [self.password, *(one or other for one, other in URL_PASSWORD.findall(self.url or ""))]
        if any(password and not PLACEHOLDER.fullmatch(password) for password in passwords):
            raise ValueError(
                "dbt would copy this password into its manifest. Write ${NAME} in its place, not env_var(), "
                "and put the password in the environment variable NAME"
            )
        if self.url and bool(self.table) == bool(self.query):
            raise ValueError("`url` needs either `table` or `query`")
        if not self.url and (self.query or self.cursor):
            raise ValueError("`query` and `cursor` need a `url`")
        if len({column.width is None for column in self.columns}) > 1:
            raise ValueError("give every column a `width`, or none")
        return self


SettingsT = TypeVar("SettingsT", bound=Settings)


def load_sources(root: Path) -> list[Source]:
    """Every table with `ingest` settings, its own or its source's, in the order declared."""
    return [
        _source(file, group, table)
        for file, group in declarations(root, "sources")
        for table in group.get("tables") or []
        if "ingest" in _meta(group) | _meta(table)
    ]


def declarations(root: Path, kind: str) -> Iterator[tuple[Path, dict[str, Any]]]:
    """The entries under one top-level key of the project's YAML, each with its file."""
    for folder in read_yaml(root / "dbt_project.yml").get("model-paths", ["models"]):
        for file in sorted((root / folder).rglob("*.y*ml")):
            for entry in read_yaml(file).get(kind) or []:
                yield Path(os.path.relpath(file, root)), entry


def read_yaml(file: Path) -> dict[str, Any]:
    try:
        return yaml.load(file.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader)) or {}
    except yaml.YAMLError as error:
        raise WrongCallError(f"{file} is not valid YAML. Mend it and run again.\n{error}") from None


def ingest_settings(entry: dict[str, Any]) -> dict[str, Any]:
    return {key: _render(value) for key, value in (_meta(entry).get("ingest") or {}).items()}


def validated(kind: type[SettingsT], place: str, values: dict[str, Any]) -> SettingsT:
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        fault = error.errors()[0]
        setting = str(fault["loc"][0]) if fault["loc"] else ""
        if fault["type"] != "extra_forbidden":
            problem = fault["msg"].removeprefix("Value error, ")
            raise WrongCallError(f"{place}: {setting and f'`{setting}`: '}{problem}.") from None
        near = get_close_matches(setting, kind.model_fields, n=1)
        advice = f"Did you mean `{near[0]}`?" if near else "Remove it."
        raise WrongCallError(f"{place}: there is no setting `{setting}`. {advice}") from None


def from_environment(name: str, default: str | None = None) -> str:
    if (found := os.environ.get(name, default)) is None:
        raise WrongCallError(f"The environment variable {name} is not set. Set it and run again.")
    return found


def _source(file: Path, group: dict[str, Any], table: dict[str, Any]) -> Source:
    name = f"{group['name']}.{table['name']}"
    columns = [
        validated(
            Column,
            f"{file}, {name}, column {column['name']}",
            {"name": column["name"], "header": re.sub("_text$", "", column["name"])} | ingest_settings(column),
        )
        for column in table.get("columns") or []
    ]
    if not columns:
        raise WrongCallError(f"{file}, {name}: no columns are declared. List them under `columns`.")
    fixed = {"name": name, "raw_table": table.get("identifier", table["name"]), "declared_in": file, "columns": columns}
    return validated(Source, f"{file}, {name}", ingest_settings(group) | ingest_settings(table) | fixed)


def _meta(entry: dict[str, Any]) -> dict[str, Any]:
    return (entry.get("config") or {}).get("meta") or {}


def _render(value: Any) -> Any:
    """Fill in `{{ env_var(...) }}`, as dbt does in the same YAML."""
    if isinstance(value, list):
        return [_render(item) for item in value]
    if not isinstance(value, str) or "{{" not in value:
        return value
    import jinja2

    try:
        return jinja2.Template(value, undefined=jinja2.StrictUndefined).render(env_var=from_environment)
    except jinja2.TemplateError as error:
        raise WrongCallError(f"Can't fill in {value}: {error}. Only env_var() works in ingest settings.") from None
