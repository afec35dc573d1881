"""Imported once by the process that every command is forked from, so that they share dbt's slow start."""

import gc
import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from dbt.contracts.graph.manifest import Manifest
from dbt.contracts.project import Configuration, ProfileConfig, Project
from dbt.parser.manifest import extended_mashumuro_decoder
from dbt_common.clients.jinja import template_cache

from tests.support.site import OUR_VARIABLES, copy_project

gc.disable()
for name in [name for name in os.environ if name.startswith(OUR_VARIABLES)]:
    del os.environ[name]
for module in ("dbt.cli.main", "dbt.task.build", "dbt.adapters.postgres", "ingest.pipeline"):
    import_module(module)

with tempfile.TemporaryDirectory() as folder:
    copy_project(Path(folder))
    # In another process, because dbt's parser starts threads, which a fork would wait for in vain.
    subprocess.run([sys.executable, "-W", "ignore", "-m", "dbt.cli.main", "parse", "-q"], cwd=folder, check=True)
    PARSED = Path(folder, "target/partial_parse.msgpack").read_bytes()
for macro in Manifest.from_msgpack(PARSED, decoder=extended_mashumuro_decoder).macros.values():
    template_cache.get_node_template(macro)
for checked in (Project, Configuration, ProfileConfig):
    checked.json_schema()
gc.freeze()
gc.enable()


def lend_parse(folder):
    """dbt checks a saved parse against the project and the profile, and ignores one that doesn't fit."""
    saved = folder / "target/partial_parse.msgpack"
    if (folder / "profiles.yml").exists() and not saved.parent.exists():
        with suppress(FileExistsError):
            saved.parent.mkdir()
            saved.write_bytes(PARSED)
