import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import duckdb
import pytest

from ingest.errors import WrongCallError
from ingest.scaffold.new_project import create_project
from ingest.sources import load_sources
from tests.support.site import OUR_VARIABLES, REPOSITORY


def files_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_clean_project_has_nothing_of_the_sample(tmp_path):
    create_project(tmp_path, with_sample=False)
    assert {"inbox/.gitkeep", ".gitignore", "dbt_project.yml", "profiles.yml"} <= set(files_in(tmp_path))
    assert not {"seeds", "samples"} & {path.name for path in tmp_path.iterdir()}
    assert load_sources(tmp_path) == [source.model_copy(update={"sample": ()}) for source in load_sources(REPOSITORY)]


@pytest.mark.parametrize("obstacle", ["profiles.yml", "inbox"])
def test_init_overwrites_nothing(tmp_path, obstacle):
    (tmp_path / obstacle).write_text("mine")
    with pytest.raises(WrongCallError, match=f"{obstacle} is there already"):
        create_project(tmp_path, with_sample=True)
    assert files_in(tmp_path) == {obstacle: b"mine"}


def test_the_wheel_alone_makes_a_project_that_loads_the_sample(tmp_path):
    variables = {name: value for name, value in os.environ.items() if not name.startswith((*OUR_VARIABLES, "PYTHON"))}

    def run(*command, folder=tmp_path):
        finished = subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True)
        assert finished.returncode == 0, finished.stdout + finished.stderr
        return finished.stdout.strip()

    # The wheel is built from the source archive, which so is checked too.
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, REPOSITORY)
    venv.create(tmp_path / "venv")
    scripts = Path(sysconfig.get_path("scripts", "venv", {"base": tmp_path / "venv"}))
    [wheel] = tmp_path.glob("*.whl")
    run(sys.executable, "-m", "pip", "--python", scripts / "python", "install", "--no-deps", "--no-index", wheel)
    # Dependencies are borrowed from this environment. Its own .pth files, which lead to the checkout, are not read.
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": tmp_path / "venv"}))
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    origin = run(scripts / "python", "-c", "from ingest.scaffold.new_project import PROJECT; print(PROJECT)")
    assert Path(origin).is_relative_to(packages)

    run(scripts / "ingest", "init", "x", "--sample")
    create_project(tmp_path / "from_checkout", with_sample=True)
    assert files_in(tmp_path / "x") == files_in(tmp_path / "from_checkout")
    run(scripts / "ingest", "run", folder=tmp_path / "x")
    with duckdb.connect(tmp_path / "x/warehouse.duckdb") as warehouse:
        assert warehouse.sql("select count(*) from sssales").fetchall() == [(112,)]
