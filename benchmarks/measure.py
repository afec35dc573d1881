"""Time a command and watch its memory."""

import subprocess
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import click
import psutil


class Measurement(NamedTuple):
    seconds: float
    peak_bytes: int
    output: str


def measure(command: list[str], folder: Path, env: dict[str, str]) -> Measurement:
    """Memory is the resident size of the process and its descendants, added up twenty times a second."""
    sizes = [0]
    finished = threading.Event()

    def watch(root: psutil.Process) -> None:
        while not finished.wait(0.05):
            with suppress(psutil.NoSuchProcess):
                sizes.append(sum(member.memory_info().rss for member in [root, *root.children(recursive=True)]))

    start = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, env=env, text=True, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    threading.Thread(target=watch, args=[psutil.Process(process.pid)], daemon=True).start()
    output, errors = process.communicate()
    seconds = time.perf_counter() - start
    finished.set()
    if process.returncode:
        raise click.ClickException(f"`{' '.join(command)}` ended with status {process.returncode}:\n{output}{errors}")
    return Measurement(seconds, max(sizes), output)
