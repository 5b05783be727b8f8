import contextlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import axibench
from axibench import AxibenchError
from axibench.formats.recognise import parse
from axibench.model.errors import NotStructured
from tests.support import typed, values

ROWS = [{"name": "a b", "n": 1}, {"name": "c", "n": 2}]


@pytest.mark.parametrize(
    ("text", "syntax", "value"),
    [
        ('{"a":1}\n{"a":2}\n', "jsonl", [{"a": 1}, {"a": 2}]),
        ("[1][2]", "jsonl", [[1], [2]]),
        ('\x1b[1;34m{"a"\x1b[0m:1}', "json", {"a": 1}),
        ("42\n", "json", 42),
        ("---\na: 1\n---\na: 2\n---\n", "yaml", [{"a": 1}, {"a": 2}]),
        ("- no\n- 12:30\n- 007\n- 2027-01-02\n- 1e3\n- ~", "yaml", ["no", "12:30", "007", "2027-01-02", 1000, None]),
        ("on: push\n1: 'x'\nbig: 123456789012345678901234567890", "yaml", {"on": "push", "1": "x", "big": 123456789012345678901234567890}),
        ("base: &b {x: 1, y: 2}\nown:\n  <<: *b\n  y: 3", "yaml", {"base": {"x": 1, "y": 2}, "own": {"x": 1, "y": 3}}),
        ("a:\nb: 1 # note", "yaml", {"a": None, "b": 1}),
        ("run: |\n  x[0]: y\n", "yaml", {"run": "x[0]: y\n"}),
        ('[tool]\nname = "x"\nwhen = 2027-01-02T03:04:05Z', "toml", {"tool": {"name": "x", "when": "2027-01-02T03:04:05Z"}}),
        ("[[r]]\na = 1\n\n[[r]]\na = 2", "toml", {"r": [{"a": 1}, {"a": 2}]}),
        ("title: Fix #12\nstate: open", "toon", {"title": "Fix #12", "state": "open"}),
        ("error: bad flag: --x\ncode: 2", "toon", {"error": "bad flag: --x", "code": 2}),
        ("[2]{name,n}:\n  a b,1\n  c,2", "toon", ROWS),
        ("n: 1\nhelp[2]:\n  Run `x a`, then: b\n  Run `x`", "toon", {"n": 1, "help": ["Run `x a`, then: b", "Run `x`"]}),
        ("n: 1\nhelp[1]:\n  - Run `x`\n", "toon", {"n": 1, "help": ["Run `x`"]}),
        ("n: 1\nhelp[1]: Run a, or b", "toon", {"n": 1, "help": ["Run a, or b"]}),
        ("name,n\na b,1\nc,2", "csv", ROWS),
        ("name\tn\na b\t1\nc\t2", "tsv", ROWS),
        ('a\tb\n"x\t1\ny"z\t2', "tsv", [{"a": '"x', "b": 1}, {"a": 'y"z', "b": 2}]),
        ('"name", "n"\n"a b",  1\n"c",  2', "csv", ROWS),
        ("Report;\n;\nname;n\r\na b;1\r\n\r\nc;2\r\n;\r\n", "csv", ROWS),
        ("sep=;\nname;n;\na b;1;\nc;2;", "csv", ROWS),
        ("x;y\n0,28;1,234\n3;2,345", "csv", [{"x": 0.28, "y": "1,234"}, {"x": 3, "y": "2,345"}]),
        ("zip,v,usd,n\n007,1.10,9.50,1\n123,1.2,3.25,n/a", "csv", [{"zip": "007", "v": "1.10", "usd": 9.5, "n": "1"}, {"zip": "123", "v": "1.2", "usd": 3.25, "n": "n/a"}]),
    ],
)  # fmt: skip
def test_the_format_is_told_from_the_content(text, syntax, value):
    parsed = parse(text)
    assert (parsed.syntax, typed(parsed.value)) == (syntax, typed(value))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"a": 1,}', "line 1, column"),
        ('{"a": 1 // one\n}', "no comments"),
        ("a." * 1000 + "a = []", "100 levels"),
        ("{a: 1}", "line 1, column 2"),
        ("[1, 2", "cut off"),
        ("['a', 'b']", "line 1, column 2"),
        ('{"a":1,"b":2}\n{"a":1,"b":\n', "broken JSON"),
        ('WARNING: old version\n{"a": 1}', "broken JSON at line 1"),
        ('"a": 1,\n"b": 2\n}', "broken JSON"),
        ('{"a": "NaN", "b": NaN}', "column 19: NaN"),
        ('{"a": 1, "a": 2}', 'duplicate key "a"'),
        ("rows[3]{a,b}:\n  1,2\n", "broken TOON"),
        ("[" * 100_000, "100 levels"),
        ("- " * 5000 + "x", "100 levels"),
        ("[" + "1" * 5000 + "]", "digits"),
        ("a: &a [x,x,x,x,x,x,x,x,x]\n" + "".join(f"{b}: &{b} [{f'*{a},' * 9}]\n" for a, b in zip("abcdefghijk", "bcdefghijkl", strict=True)), "64 MB"),
        ("a\0b", "binary"),
    ],
    ids=lambda each: each[:20],
)  # fmt: skip
def test_broken_input_names_its_cause(text, message):
    with pytest.raises(AxibenchError, match=message) as caught:
        parse(text)
    assert not isinstance(caught.value, NotStructured)


@pytest.mark.parametrize(
    "text",
    [
        "Just a sentence.",
        "Hello, world\nGoodbye, moon",
        "The build failed for one reason: the cache was cold.",
        "Usage: tool [flags]\n\nOptions:\n  -h  show help\n  -v  say more",
        "[INFO] started\n[WARN] slow",
        "[2027-01-02 10:00:00] started",
        "2027-01-02 10:00:00,123 INFO started\n2027-01-02 10:00:01,456 INFO done",
        'starting server\n{"level": "info"}\ndone',
        "INFO: started\nINFO: done",
        "# Title\n\nSome words, and more.\n\n- a point",
    ],
)
def test_prose_is_not_a_payload(text):
    with pytest.raises(NotStructured, match="axibench count"):
        parse(text)


@given(values)
def test_what_is_written_is_read_back(value):
    for name, suffix in [("json", ""), ("json-pretty", ""), ("yaml", ".YML"), ("toon", ".toon")]:
        if name != "toon" or axibench.compare(value, formats="toon").tables["formats"][0]["fidelity"] == "lossless":
            assert typed(parse(axibench.encode(value, name), suffix).value) == typed(value)


@given(
    st.lists(st.sampled_from([*"{}[]\",:;|\t\n-#&*!'=. a1", "  ", "help[1]:", "a[2]{b,c}:", "<<", "---", "sep="])).map(
        "".join
    ),
    st.sampled_from(["", "", ".json", ".yaml", ".toml", ".csv", ".tsv", ".toon"]),
)
def test_any_text_gives_a_value_or_a_clear_error(text, suffix):
    with contextlib.suppress(AxibenchError):
        value = parse(text, suffix).value
        assert json.loads(json.dumps(value)) == value


@pytest.mark.parametrize(
    ("text", "suffix", "value"),
    [
        ('```json\n{"a": 1}\n```\n', "", {"a": 1}),
        ('[{"a": 1}]', ".jsonl", [{"a": 1}]),
        ("host\tcpus\nweb\t0,1\n", "", [{"host": "web", "cpus": "0,1"}]),
        ("a,b\nx,9.5E+00\ny,3\n", ".csv", [{"a": "x", "b": 9.5}, {"a": "y", "b": 3}]),
        ("By,me,\nDate,2027-01-02,\n,,\nid,name,n\n1,a,3\n", ".csv", [{"id": 1, "name": "a", "n": 3}]),
        ("land,2019,2xx\nfr,12,4\n", ".csv", [{"land": "fr", "2019": 12, "2xx": 4}]),
        ("Version: 3.10\nCommit: 1234e56\nLoad: 0.50", "", {"Version": "3.10", "Commit": "1234e56", "Load": 0.5}),
        ("version: 3.10\nsha: 1234e56\nload: 0.50", ".yaml", {"version": "3.10", "sha": "1234e56", "load": 0.5}),
    ],
)
def test_files_as_people_save_them(text, suffix, value):
    assert typed(parse(text, suffix).value) == typed(value)


@pytest.mark.parametrize("suffix", ["", ".tsv"])
def test_a_table_with_no_header_does_not_lose_its_first_row(suffix):
    with pytest.raises(NotStructured, match="no header: line 1 holds"):
        parse("adduser\t3.134\napt\t2.6.1\nbash\t5.2\n", suffix)
