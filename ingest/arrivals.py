"""Which files there are to stage."""

import glob
import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ingest.known import Offer
from ingest.project import Project
from ingest.readers import is_data_file
from ingest.sources import Source


@dataclass
class Arrival:
    """`offer` is the file as it was before anything read it. It is None if it can't be read; its reader says why."""

    path: Path
    sources: Sequence[Source]
    is_named: bool
    offer: Offer | None = field(init=False)

    def __post_init__(self) -> None:
        self.offer = self.look()

    def look(self) -> Offer | None:
        try:
            with self.path.open("rb") as file:
                content_hash = hashlib.file_digest(file, "sha256").hexdigest()
            return Offer(self.path.as_posix(), content_hash, str(self.path.stat().st_mtime_ns), self.is_named)
        except OSError:
            return None

    @property
    def offered_to(self) -> str:
        return hashlib.sha256(" ".join(source.name for source in self.sources).encode()).hexdigest()[:16]


def named_files(project: Project, names: Sequence[str], sources: Sequence[Source]) -> list[Arrival]:
    """In the order given. A folder stands for its data files."""
    arrivals = []
    for path in map(project.locate, names):
        members = _oldest_first(list(filter(is_data_file, path.iterdir()))) if path.is_dir() else [path]
        arrivals += [Arrival(member, sources, is_named=member == path) for member in members]
    return arrivals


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
    samples = [
        Arrival(Path(path), [source], is_named=False) for source in sources for path in source.sample if with_sample
    ]
    return samples + [Arrival(path, found[path], is_named=False) for path in _oldest_first(list(found))]


def _oldest_first(paths: list[Path]) -> list[Path]:
    return sorted(paths, key=lambda path: (path.lstat().st_mtime_ns, path))
