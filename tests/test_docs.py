"""Runs each page's console blocks in order on a new sample project, and compares what they print.

A block opened as ```csv NAME is saved under that name first.
With INGEST_TEST_DOCS=write, the pages get the real output.
"""

import os
import re
import shlex

import pytest

from tests.support.site import REPOSITORY

BLOCK = re.compile(r"^```(console|csv (\S+))\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = [REPOSITORY / "README.md", *sorted(REPOSITORY.glob("docs/*.md"))]
PROGRAMS = {"python -m ingest": "ingest.cli:main", "ingest": "ingest.cli:main", "dbt": "dbt.cli.main:cli"}
CLOCK = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d(:\d\d)?|\d+\.\d s\b")


def printed(site, command):
    program = next(name for name in PROGRAMS if f"{command} ".startswith(f"{name} "))
    finished = site.start(*shlex.split(command.removeprefix(program)), entry=PROGRAMS[program]).wait()
    assert finished.status in (0, 3), finished.output
    return f"$ {command}\n{finished.output.rstrip()}\n"


def comparable(text):
    return [line.split() for line in CLOCK.sub("", text).splitlines()]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```console" in page.read_text()], ids=lambda page: page.name
)
def test_the_commands_print_what_the_page_shows(new_site, page):
    site = new_site()

    def with_real_output(block):
        if block[2]:
            (site.folder / block[2]).write_text(block[3])
            return block[0]
        commands = re.findall(r"^\$ (.*)", block[3], re.MULTILINE)
        return "```console\n" + "\n".join(printed(site, command) for command in commands) + "```"

    shown = page.read_text()
    real = BLOCK.sub(with_real_output, shown)
    if os.environ.get("INGEST_TEST_DOCS") == "write":
        page.write_text(real)
    else:
        assert comparable(real) == comparable(shown)


def test_every_link_leads_to_a_file():
    pages = [*PAGES, REPOSITORY / "CONTRIBUTING.md", *REPOSITORY.glob("examples/**/README.md")]
    links = [(page, link) for page in pages for link in re.findall(r"\]\((?!https?:)([\w.][^)#]*)", page.read_text())]
    assert links
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []
