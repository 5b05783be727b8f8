"""A log is read rightly, or named."""

import json

import pytest

import axibench
from axibench.readers.transcripts import locations
from axibench.readers.transcripts.base import text_of
from tests.logs import assistant, bash, claude_log, lines
from tests.support import by

GOOD = lines(claude_log([("ls", "a b")], model="gpt-5"))
IMAGE = {"type": "image", "source": {"type": "base64", "data": "A" * 999}}
ALIEN = lines([{"event": "tool_call", "command": "ls", "output": "a"}])
CALL = {"id": "1", "function": {"name": "bash", "arguments": '{"command": "ls"}'}}
UNREADABLE = [
    (ALIEN, "a log of an unknown kind"),
    ('{"theme": "dark"}', "JSON of an unknown kind"),
    ("", "empty"),
    (b"\x89PNG\xff\xe9" * 9, "not JSON"),
    ('{"command": "ls", "output": "é'.encode()[:-1], "not JSON, or cut off"),
    ('{"command": "ls", "output": "café"}'.encode("cp1252"), "Windows-1252"),
    ('[\n{"command": "ls", "output": "café"}]'.encode("cp1252"), "Windows-1252"),
    (json.dumps([{"role": "assistant", "tool_calls": [CALL]}]), "could be paired"),
    (json.dumps([{"role": "assistant", "content": [{"type": "tool-call", "run": "ls"}]}]), "could be paired"),
]


@pytest.mark.parametrize(
    "rows", [[{"id": 1, "text": "a"}, {"id": 2}], [{"type": "image", "name": "x"}], [1], ["a"], []]
)
def test_a_list_of_rows_counts_as_its_json(write, o200k, rows):
    report = axibench.session(write("a.jsonl", lines([{"command": "t list", "output": rows}])), model="gpt-5")
    assert by(report, "commands", "command")["t list"] == o200k(json.dumps(rows))


def test_an_unknown_block_is_json_and_an_image_is_nothing():
    assert text_of([{"type": "text", "text": "a"}, IMAGE, {"type": "new", "n": 1}]) == 'a\n{"type": "new", "n": 1}'
    assert text_of({"pages": [IMAGE], "n": 1}) == '{"pages": [], "n": 1}'


@pytest.mark.parametrize(("content", "cause"), UNREADABLE)
def test_a_file_that_cannot_be_measured_is_named_with_its_cause(write, content, cause):
    path = write("odd.jsonl", content)
    with pytest.raises(axibench.AxibenchError) as alone:
        axibench.session(path)
    write("good.jsonl", GOOD)
    beside = axibench.session(path.parent)
    assert beside.tables["totals"][0]["requests"] == 2 and str(path.parent) not in beside.to_json()
    for message in (str(alone.value), beside.result.about["skipped"]):
        assert "odd.jsonl" in message and cause in message
        assert ("1252" in message) == ("1252" in cause)


@pytest.mark.parametrize("block", [bash("t1", "ls"), {"type": "toolCall", "name": "ls"}])
def test_a_billed_log_keeps_its_bill_when_its_calls_cannot_be_paired(write, block):
    report = axibench.session(write("live.jsonl", lines([assistant("m1", [block], model="gpt-5")])))
    (totals,) = report.tables["totals"]
    assert totals["usd"] > 0 and totals["tool_usd"] is None
    assert "live.jsonl" in report.result.about["unpaired"]


def test_local_passes_over_settings_but_not_over_logs(write, monkeypatch):
    folder = write("good.jsonl", GOOD).parent
    write("settings.json", '{"theme": "dark"}')
    write("cache.json", "")
    monkeypatch.setattr(locations, "local_folders", lambda: [str(folder)])
    assert "skipped" not in axibench.session(local=True).result.about
    write("new.jsonl", ALIEN)
    assert axibench.session(local=True).result.about["skipped"] == "new.jsonl (a log of an unknown kind)"


def test_a_first_line_that_lacks_a_key_is_counted_as_skipped(write):
    log = write("a.jsonl", lines([{"output": "a"}, {"command": "ls", "output": "b"}]))
    assert axibench.session(log).result.about["skipped"].startswith("1 line ")
