"""Copies the dbt project that came with the loader into a folder of the user's."""

import re
from collections.abc import Iterator
from pathlib import Path

from ingest.errors import WrongCallError

HERE = Path(__file__).parent
# pyproject.toml has the wheel carry these parts. An editable install finds them in the repository.
PROJECT = HERE / "project" if (HERE / "project").is_dir() else HERE.parents[1]
PARTS = (
    "dbt_project.yml",
    "profiles.yml",
    ".sqlfluff",
    "macros/**/*",
    "models/**/*",
    "snapshots/**/*",
    "tests/data/**/*",
)
SAMPLE_PARTS = ("seeds/**/*", "samples/*.xlsx", "samples/*.accdb")

# The `sample` setting, with the keys above it if it is all that they hold.
SAMPLE_SETTING = re.compile(rb"^ +meta:\s+ingest:\n( +)sample: .*\n(?!\1)|^ +sample: .*\n", re.MULTILINE)


def create_project(folder: Path, with_sample: bool) -> None:
    files = {folder / name: content for name, content in _project_files(with_sample)}
    write_new(files, "Choose a new or empty folder.")


def write_new(files: dict[Path, bytes], way_out: str) -> None:
    """Write all of the files or, if one is there already, none."""
    for path in files:
        blocking = [folder for folder in path.parents if folder.is_file()]
        if blocking or path.exists() or path.is_symlink():
            raise WrongCallError(f"{(blocking or [path])[0]} is there already, so nothing was written. {way_out}")
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def _project_files(with_sample: bool) -> Iterator[tuple[Path, bytes]]:
    for pattern in PARTS + SAMPLE_PARTS * with_sample:
        for path in sorted(filter(Path.is_file, PROJECT.glob(pattern))):
            content = path.read_bytes()
            if path.suffix == ".yml" and not with_sample:
                content = SAMPLE_SETTING.sub(b"", content.replace(b"\r\n", b"\n"))
            yield path.relative_to(PROJECT), content
    yield Path(".gitignore"), (HERE / "templates" / "gitignore").read_bytes()
    yield Path("inbox/.gitkeep"), b""
