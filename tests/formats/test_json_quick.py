"""orjson stands in for the standard reader only where both give the same value."""

import json

import pytest
from hypothesis import given

from axibench import AxibenchError, formats
from axibench.formats import round_trip
from axibench.formats.base import Document
from axibench.formats.json import quick, reader
from tests.support import values


def read_quickly(text):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(quick, "suits", lambda text: True)
        return reader.read(text)


@given(values)
def test_both_readers_agree(value):
    for text in (json.dumps(value), json.dumps(value, indent=1, ensure_ascii=False)):
        assert repr(read_quickly(text)) == repr(reader.read(text))


@pytest.mark.parametrize("text", ["[-0, -0.0, 1E2, 1e-7]", "[18446744073709551616]", '["\\ud800"]', "[1]\n[2]"])
def test_they_agree_on_odd_spellings(text):
    assert repr(read_quickly(text)) == repr(reader.read(text))


@pytest.mark.parametrize("text", ['{"a": 1, "a": 2}', '{"a": 1, "a": "\\u003a"}', '[{"b": {"a": ":", "a": ":"}}]'])
def test_a_duplicate_key_is_still_refused(text):
    with pytest.raises(AxibenchError, match="duplicate key"):
        read_quickly(text)


@pytest.mark.parametrize("name", ["json", "json-pretty"])
@pytest.mark.parametrize("wrap", [list, lambda rows: {"count": 1, "rows": rows, "help": ["x"]}])
@pytest.mark.parametrize("cell", ["plain", 'a,{"b', [{"x": 1}, {"x": 2}]])
def test_a_long_list_checked_in_parts_still_shows_a_change(name, wrap, cell, monkeypatch):
    monkeypatch.setattr(round_trip, "_PART", 50)
    document, form = Document(wrap([{"id": 1000 + at, "cell": cell} for at in range(40)])), formats.resolve(name)
    text = form.encode(document)
    assert form.losses(document, text) == ()
    assert form.losses(document, text.replace("1033", "1034")) == ("values",)
