"""Which files there are to stage, and which of them the warehouse has already."""

import glob
import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ingest.deliveries import Delivery, is_in_force
from ingest.project import Project
from ingest.readers import is_data_file
from ingest.sources import Source


@dataclass
class Arrival:
    path: Path
    sources: Sequence[Source]
    is_named: bool

    @cached_property
    def version(self) -> tuple[str, str] | None:
        return file_version(self.path)


def file_version(path: Path) -> tuple[str, str] | None:
    """The hash of a file's bytes and the time it was written. None if it can't be read: its reader says why."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest(), str(path.stat().st_mtime_ns)
    except OSError:
        return None


def named_files(project: Project, names: Sequence[str], sources: Sequence[Source]) -> list[Arrival]:
    """In the order given. A folder stands for its data files."""
    paths: list[Path] = []
    for path in map(project.locate, names):
        paths += _oldest_first([found for found in path.iterdir() if is_data_file(found)]) if path.is_dir() else [path]
    return [Arrival(path, sources, is_named=True) for path in paths]


def declared_files(project: Project, sources: Sequence[Source], with_sample: bool) -> list[Arrival]:
    """The sample's files, then those under each source's `path`, oldest first so that a correction comes last."""
    takers: dict[str, list[Source]] = defaultdict(list)
    for source in sources:
        for pattern in source.path:
            takers[pattern].append(source)
    found: dict[Path, list[Source]] = defaultdict(list)
    for pattern, its_sources in takers.items():
        for name in glob.iglob(pattern, recursive=True):  # noqa: PTH207 (pathlib refuses absolute patterns)
            # A file declared by its full name is taken whatever its ending.
            if is_data_file(Path(name)) or (name == pattern and Path(name).is_file()):
                found[project.locate(project.root / name)] += its_sources
    samples = [Arrival(Path(path), [source], is_named=False) for source in sources for path in source.sample]
    return samples * with_sample + [Arrival(path, found[path], is_named=False) for path in _oldest_first(list(found))]


class Known:
    """Finds the delivery that makes staging some bytes needless."""

    def __init__(self, deliveries: dict[int, Delivery]) -> None:
        self.deliveries = deliveries
        self.by_hash: dict[str | None, list[Delivery]] = defaultdict(list)
        for delivery in reversed(deliveries.values()):
            self.by_hash[delivery.content_hash].append(delivery)
        self.last_staged = {d.file_path: d.content_hash for d in deliveries.values() if d.state == "staged"}

    def same(self, arrival: Arrival, version: tuple[str, str], request: str | None) -> Delivery | None:
        (content_hash, stamp), path = version, arrival.path.as_posix()
        names = {source.name for source in arrival.sources}
        # What waits under this path may yet replace these bytes, and then they are a delivery again.
        is_coming_back = self.last_staged.get(path, content_hash) != content_hash
        for delivery in self.by_hash[content_hash]:
            if delivery.source_name not in names and delivery.state == "undone":
                continue
            is_going_back = request == "replace" and delivery.state == "extended"
            if is_in_force(delivery, self.deliveries) and not is_going_back and not is_coming_back:
                return delivery
            # A replaced or undone file that still lies in its folder has not been sent again.
            is_untouched = not arrival.is_named and delivery.file_stamp == stamp
            if delivery.file_path == path and (delivery.state == "held" or is_untouched):
                return delivery
        return None


def _oldest_first(paths: list[Path]) -> list[Path]:
    return sorted(paths, key=lambda path: (path.lstat().st_mtime_ns, path))
