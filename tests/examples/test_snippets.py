"""The SQL and YAML in two pages of the manual are extracts of files that tests run."""

import re
import textwrap

import pytest

from tests.support.site import REPOSITORY

pytestmark = pytest.mark.examples

SNIPPET = re.compile(r"^([^\n]*)\n\n```(?:sql|yaml)\n(.*?)\n```", re.MULTILINE | re.DOTALL)
TESTED = ("examples/", "models/", "snapshots/", "tests/loading/ways/")


@pytest.mark.parametrize("page", ["from-pentaho.md", "add-a-fact-table.md"])
def test_each_snippet_is_in_the_file_linked_above_it(page):
    text = (REPOSITORY / "docs" / page).read_text(encoding="utf-8")
    snippets = SNIPPET.findall(text)
    assert len(snippets) == len(re.findall("```(sql|ya?ml)", text)) > 0
    for link, snippet in snippets:
        path = link.partition("](../")[2].removesuffix(")")
        assert path.startswith(TESTED), snippet
        lines, size = (REPOSITORY / path).read_text(encoding="utf-8").splitlines(), snippet.count("\n") + 1
        extracts = [textwrap.dedent("\n".join(lines[start : start + size])) for start in range(len(lines))]
        assert snippet in extracts, f"{path} has no:\n{snippet}"
