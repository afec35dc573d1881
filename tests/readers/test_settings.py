import re
from pathlib import Path

import pytest

from ingest.errors import WrongCallError
from ingest.sources import Column, Source, validated
from tests.readers.helpers import source


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"shet": "May"}, "Did you mean `sheet`?"),
        ({"encoding": "klingon"}, "klingon is no encoding"),
        ({"delimiter": ";;"}, "`delimiter`"),
        ({"cursor": "id"}, "need a `url`"),
        ({"url": "sqlite:///a.db"}, "either `table` or `query`"),
        ({"url": "mysql://ann:hunter2@h/d", "table": "t"}, "${NAME}"),
        ({"url": "mysql://h/d?password=hunter2", "table": "t"}, "${NAME}"),
        ({"url": "odbc:///?odbc_connect=DSN%3Dx%3BPWD%3Dhunter2", "table": "t"}, "${NAME}"),
        ({"password": "hunter2"}, "${NAME}"),
    ],
)
def test_a_wrong_setting_is_an_error_that_shows_no_password(settings, message):
    with pytest.raises(WrongCallError, match=re.escape(message)) as caught:
        validated(Source, "sources.yml", source().model_dump(exclude_unset=True) | settings)
    assert "hunter2" not in str(caught.value)


def test_the_reference_has_every_setting():
    page = (Path(__file__).parents[2] / "docs/sources.md").read_text("utf-8")
    settings = {*Source.model_fields, *Column.model_fields} - {"name", "raw_table", "declared_in", "columns"}
    assert settings <= set(re.findall(r"^\| `(\w+)` \|", page, re.MULTILINE))
