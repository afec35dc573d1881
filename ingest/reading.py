"""Reads files in a second process. It works while dbt starts, gives its memory back, and can crash alone."""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from queue import Empty
from typing import TYPE_CHECKING, Any

from ingest.errors import IngestError, RefusedError

if TYPE_CHECKING:
    import pyarrow as pa

    from ingest.arrivals import Arrival

# How far the reader may get ahead of the warehouse.
WAITING_BATCHES = 24


class Reader:
    """Hands over the batches of the files that it was told to expect, in that order."""

    def __init__(self) -> None:
        self.expected: list[Arrival] = []
        self.process: Any = None

    def __enter__(self) -> Reader:
        return self

    def __exit__(self, *_: object) -> None:
        self.expect([])

    def expect(self, arrivals: Sequence[Arrival]) -> None:
        if list(arrivals) == self.expected and arrivals:
            return
        if self.process:
            self.process.kill()
            self.process.join()
        self.expected, self.process = list(arrivals), None
        if arrivals:
            context = multiprocessing.get_context("spawn")
            self.queue = context.Queue(WAITING_BATCHES)
            files = [(arrival.path, arrival.sources) for arrival in arrivals]
            self.process = context.Process(target=_read_all, args=(files, self.queue), daemon=True)
            self.process.start()

    def next_file(self, note: Callable[[str], None]) -> Iterator[tuple[str, pa.RecordBatch]]:
        """Each batch with its source's name. To leave a file unfinished, call `expect` with the rest."""
        path = self.expected[0].path
        while True:
            kind, content = self._receive()
            if kind == "batch":
                yield content
            elif kind == "note":
                note(content)
            else:
                break
        rest = self.expected[1:]
        if kind == "crash":
            self.expect(rest)
            raise RefusedError(
                f"{path} stopped its reader; it may be damaged or too large. Save it again, or split it."
            )
        self.expected = rest
        if content:
            raise content

    def _receive(self) -> tuple[str, Any]:
        while True:
            is_alive = self.process.is_alive()
            try:
                message: tuple[str, Any] = self.queue.get(timeout=0.5)
                return message
            except Empty:
                if not is_alive:
                    return "crash", None
            except (EOFError, OSError):
                return "crash", None


def _read_all(files: list[Any], queue: Any) -> None:
    from ingest.readers import read_file

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_die_with_parent, daemon=True).start()
    for path, sources in files:
        try:
            for source, batch in read_file(path, sources, lambda text: queue.put(("note", text))):
                queue.put(("batch", (source.name, batch)))
            queue.put(("end", None))
        except IngestError as error:
            queue.put(("end", error))
        except Exception as error:
            queue.put(("end", RefusedError(f"{path} can't be read ({error!r}). Open it, save it again and retry.")))


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
