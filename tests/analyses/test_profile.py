import json
from collections import Counter

import pytest
from hypothesis import given

import axibench
from axibench import formats, tokenizers
from axibench.analyses.profile import breakdown
from axibench.analyses.profile.parts import take_apart
from axibench.api.profile import subject_of
from axibench.formats.registry import WRITTEN
from axibench.model.payload import Payload
from axibench.readers.payloads import from_text
from tests.support import CAPTURED, CORPUS, SHARED, by, cli, needs_claude, needs_shared, on_terminal, posix_only, values

RUFF = CAPTURED / "ruff-check.json"
NESTED = {
    "total": "Aé",
    "rows": [
        {"id": "Bb", "user": {"login": "Cc", "a.b": "Dd"}, "note": 'E"e\nE'},
        {"id": "Bb", "user": {"login": "Cc", "a.b": "Dd"}, "note": "Ee"},
    ],
}
OWNERS = {"A": "total", "B": "rows[].id", "C": "rows[].user.login", "D": 'rows[].user."a.b"', "E": "rows[].note"}


def parts_of(value, name, tokenizer="o200k"):
    return take_apart(
        subject_of(Payload("", value), formats.resolve(name)), tokenizers.resolve(tokenizer), savings=True
    )


def owner_of_each_byte(anatomy):
    return [
        owner
        for owner, start, end in zip(anatomy.owners, [0, *anatomy.ends], anatomy.ends, strict=False)
        for _ in range(start, end)
    ]


def adds_up(report, total):
    return sum(by(report, "fields", "path").values()) == sum(by(report, "syntax", "kind").values()) == total


@given(values)
def test_both_breakdowns_add_up_in_every_format(o200k, value):
    value = json.loads(json.dumps(value))
    for name, tokens in by(axibench.compare(value, formats=list(WRITTEN)), "formats", "format").items():
        if tokens is not None:
            parts = parts_of(value, name)
            assert len(parts.anatomy.letters) == len(parts.anatomy.data), name
            assert sum(parts.own_by_path().values()) == sum(parts.occupied.kinds.values()) == tokens, name


@pytest.mark.parametrize("name", [name for name in WRITTEN if name != "jsonl"])
def test_each_value_is_charged_to_its_own_field(name):
    anatomy = parts_of(NESTED, name).anatomy
    found = {
        (chr(byte), owner.path, chr(letter))
        for byte, owner, letter in zip(anatomy.data, owner_of_each_byte(anatomy), anatomy.letters, strict=True)
        if chr(byte) in OWNERS
    }
    assert found == {(mark, path, "v") for mark, path in OWNERS.items()}


@pytest.mark.parametrize(
    "tokenizer",
    ["o200k", pytest.param("claude", marks=needs_claude), pytest.param("claude-legacy", marks=needs_claude)],
)
@pytest.mark.parametrize("name", ["json", "json-pretty", "toon", "yaml", "csv"])
@pytest.mark.parametrize("dense", [0, 200])
def test_savings_equal_a_recount_of_the_whole_text(name, tokenizer, dense, monkeypatch):
    monkeypatch.setattr(breakdown, "_DENSE", dense)
    parts, count = (
        parts_of(axibench.generate("nested", rows=4, language="ja"), name, tokenizer),
        tokenizers.resolve(tokenizer).count,
    )
    owners, data = owner_of_each_byte(parts.anatomy), parts.anatomy.data
    for field, saves in parts.field_savings.items():
        inside = set(field.walk())
        rest = bytes(byte for byte, owner in zip(data, owners, strict=True) if owner not in inside)
        assert saves == count(data.decode()) - count(rest.decode()), field.path


@pytest.mark.parametrize("tokenizer", ["o200k", pytest.param("claude", marks=needs_claude), len])
def test_real_output_adds_up_as_given(tokenizer):
    for path in CAPTURED.iterdir():
        report = axibench.profile(path, tokenizers=tokenizer)
        text = path.read_bytes().decode().removesuffix("\n").removesuffix("\r")
        assert adds_up(report, tokenizers.resolve(tokenizer).count(text)), path
        assert ("method" in report.result.about) == (tokenizer != "o200k")


@pytest.mark.parametrize(
    "text",
    [
        '\x1b[1m{\x1b[0m\r\n \x1b[34m"a"\x1b[0m: "Xé"\r\n}',
        "# note\r\n[t]\r\nb = '''\r\nz'''\r\n[u]\r\n".replace("[t]", "a = 'Xé' # why\r\n[t]"),
        "---\n# é\nb: &z [1, {c: é}]\na: >\n  Xé\nd: *z",
        "Title;\n\nb;a\n1;Xé\n",
        "a: Xé\nhelp[1]:\n  Run `x`: now",
    ],
)
def test_text_as_people_save_it(text):
    anatomy = take_apart(subject_of(from_text("", text)), tokenizers.resolve("o200k")).anatomy
    at = anatomy.data.index(b"X")
    assert len(anatomy.letters) == len(anatomy.data)
    assert (owner_of_each_byte(anatomy)[at].name, anatomy.letters[at : at + 3]) == ("a", b"vvv")


@needs_shared
def test_the_studys_detail_view():
    report = axibench.profile(SHARED / "study/detail.json", format="toon")
    saves = by(report, "syntax", "kind", "saves")
    assert (saves["indentation"], saves["quotes"], by(report, "alone", "change")["drop the wrapper key"]) == (7, 1, 76)


@needs_shared
def test_the_corpus():
    for form in (None, "toon"):
        steps = axibench.profile(
            CORPUS / "payloads/gh-api-issues-list.json", fields="number,title,state", format=form
        ).tables["what_if"]
        assert (steps[0]["tokens"], steps[-1]["tokens"], steps[-1]["format"]) == (40_875, 574, "toon")
    assert "metadata.description" in axibench.profile(CORPUS / "payloads/pip-inspect.json").findings["costliest_field"]
    for path in (CORPUS / "payloads").iterdir():
        report = axibench.profile(path)
        assert adds_up(report, report.result.about["tokens"]), path


def test_id_like_keys_are_folded():
    value = {"by_id": {"17": {"a": 1}, "18": {"a": 2}, "next": 3}, "deps": {name: {"v": 1} for name in "abcde"}}
    assert set(by(axibench.profile(value), "fields", "path")) == {
        "(root)",
        "by_id",
        "by_id.*",
        "by_id.*.a",
        "by_id.next",
        "deps",
        "deps.*",
        "deps.*.v",
    }


def test_marks():
    rows = [{**row, "again": row["title"]} for row in axibench.generate("wide-list", text_length=400)["tasks"]]
    marks = by(axibench.profile(rows), "fields", "path", "marks")
    expected = {"deleted_at": "always null", "notes": "always empty", "kind": "constant", "again": "copy of [].title"}
    expected |= {"url": "url", "uuid": "id", "created_at": "timestamp", "body": "long text", "title": ""}
    assert {name: marks[f"[].{name}"] for name in expected} == expected


def test_the_waterfall_is_measured_and_ends_where_encode_does(o200k):
    options = {"fields": "number,body", "truncate": 40, "limit": 5}
    report = axibench.profile(dataset="wide-list", **options)
    steps = report.tables["what_if"]
    assert steps[-1]["tokens"] == o200k(axibench.encode(dataset="wide-list", format=steps[-1]["format"], **options))
    assert [step["lossless"] for step in steps[:3]] == [True] * 3 and steps[2]["change"] == "hoist constant columns"
    assert sum(step["saves"] for step in steps) == steps[0]["tokens"] - steps[-1]["tokens"]
    assert by(report, "alone", "change")["--limit 5"] == o200k(axibench.encode(dataset="wide-list", limit=5))


SERVERS = [{"Arn": n, "ServerId": f"s{n}", "State": {"Code": 1, "Name": "up"}, "ServerType": "x"} for n in range(3)]


@pytest.mark.parametrize(
    ("source", "fields"),
    [
        (axibench.generate("wide-list"), "number,title,state,assignee"),
        (RUFF, "filename,location.row,severity,code,message"),
        ({"Groups": [{"Owner": 1, "Servers": SERVERS}]}, "Servers.ServerId,Servers.State.Name,Servers.ServerType"),
        (axibench.generate("list"), None),
    ],
)  # fmt: skip
def test_suggested_fields(source, fields):
    assert axibench.profile(source).findings.get("suggested_fields") == fields


def test_plain_text():
    log = "┌────┐\n\x1b[31mretrying now\x1b[0m\nname      state\nretrying now\n"
    report = axibench.profile(text=log)
    assert {"lines", "padding", "colour codes", "box drawing", "repeated lines"} <= set(by(report, "syntax", "kind"))
    assert (
        report.tables["what_if"][-1]["tokens"]
        == axibench.count(text="retrying now\nname state\nretrying now").tables["counts"][0]["tokens"]
    )


def test_before_and_after():
    old = [{"n": 1, "title": "a much longer title", "user": {"login": "a", "id": 2}}]
    report = axibench.profile(old, {"issues": [{"n": 1, "title": "a", "state": "open"}]})
    status = by(report, "changes", "path", "status")
    assert (status["issues[].user"], status["issues[].title"], status["issues[].state"]) == ("went", "shrank", "came")
    (totals,) = report.tables["totals"]
    assert Counter(status.values())["went"] == 1
    assert sum(by(report, "changes", "path", "delta").values()) == totals["new"] - totals["old"]


def test_show_tokens(o200k):
    text = '{"a": "日本語 🧑‍🚀"}'
    pieces = axibench.profile(text=text, show_tokens=True).tables["tokens"]
    assert ("".join(row["text"] for row in pieces), sum(row["tokens"] for row in pieces)) == (text, o200k(text))
    assert cli("profile", "--show-tokens", stdin=text).stdout.startswith('{"│a│":')


@posix_only
def test_on_a_terminal():
    shown = on_terminal("profile", RUFF, "--show-tokens")
    assert "\x1b[30;48;5;" in shown and "    fix" in shown


def test_constant_means_the_same_on_every_row():
    rows = [{"all": 1, "some": "ok", "mixed": 1}, {"all": 1, "some": "ok", "mixed": True}, {"all": 1, "mixed": 1}]
    marks = by(axibench.profile(rows), "fields", "path", "marks")
    assert [path for path, marked in marks.items() if "constant" in marked] == ["[].all"]


def test_any_input_can_be_profiled_as_text(o200k):
    report = axibench.profile(text="{ npm: '11' }", format="text")
    assert sum(by(report, "syntax", "kind").values()) == o200k("{ npm: '11' }")
