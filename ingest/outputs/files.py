"""Writes a file whole or not at all."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from ingest.errors import IngestError, WrongCallError


def require_suffix(path: Path, suffixes: Sequence[str]) -> None:
    """Also keeps a slip of the hand from overwriting a model or the warehouse."""
    if path.suffix.lower() not in suffixes:
        raise WrongCallError(f"Can't write {path}. Give it a name that ends in {' or '.join(suffixes)}.")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A hidden draft beside `path`, which takes its place if the block ends well."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.touch()
        if path.exists():
            shutil.copymode(path, draft)
        yield draft
        draft.replace(path)
    except OSError as error:
        raise IngestError(
            f"Can't write {path}: {error.strerror or error}. Close it if it is open, or choose another place."
        ) from None
    finally:
        with suppress(OSError):
            draft.unlink()
