import contextlib
import gzip
import json

import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

import axibench
from tests.logs import assistant, bash, claude_log, codex, codex_count, lines, result
from tests.support import CORPUS, by, needs_shared, values

STEPS = [("gh pr list", "café"), ("ls", "a b")]
BILL = ("requests", "tool_calls", "input", "cache_write", "cache_read", "output")


def bill(*logs, **options):
    (totals,) = axibench.session(*logs, **options).tables["totals"]
    return tuple(totals[name] for name in BILL)


@needs_shared
def test_every_billed_total_in_the_corpus():
    for line in (CORPUS / "transcript-totals.jsonl").read_text().splitlines():
        expected = json.loads(line)
        paths = [CORPUS / "transcripts" / path for path in expected["paths"]]
        assert bill(*paths) == bill(*paths, *paths) == tuple(expected[name] for name in BILL), paths


def test_a_response_counts_once_with_its_fullest_row(write):
    records = [
        {"type": "summary"},
        result("early", "logged before its call"),
        assistant("m1", [bash("early", "ls")], written=100, output=3),
        assistant("m1", [bash("t1", "pwd")], written=100, output=40),
        result("t1", [{"type": "image", "source": {"data": "A" * 9999}}]),
        result("lost", "its call is missing"),
        assistant("m2", [], model="<synthetic>"),
    ]
    log = write("a.jsonl", lines(records))
    assert bill(log) == bill(log, write("copy.jsonl", lines(records))) == (1, 2, 0, 100, 0, 40)
    assert by(axibench.session(log), "commands", "command")["pwd"] == 0


def test_a_stream_takes_its_output_from_the_result_event(write):
    records = [{**each, "session_id": "s"} for each in claude_log(STEPS)] + [
        {"type": "result", "usage": {"output_tokens": 1001}}
    ]
    assert bill(write("a.jsonl", lines(records)))[-1] == 1001


def test_a_log_brings_its_subagents(write):
    main = write("s1.jsonl", lines(claude_log(STEPS)))
    write("s1/subagents/agent-a.jsonl", lines([assistant("new", [])]))
    write("agent-b.jsonl", lines([assistant("old", [])]))
    write("agent-c.jsonl", lines([assistant("other", [], session="s2")]))
    assert (bill(main)[0], bill(main.parent)[0]) == (5, 6)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n\r\n").encode("utf-16"),
        lambda text: "\n".join(json.dumps(json.loads(line), indent=2) for line in text.splitlines()).encode(),
        lambda text: gzip.compress(text.encode()),
        lambda text: zstandard.compress(text.encode()),
        lambda text: json.dumps(list(map(json.loads, text.splitlines())), indent=1).encode(),
    ],
)
def test_a_log_as_it_gets_saved(write, save):
    text = lines(claude_log(STEPS))
    assert (
        axibench.session(write("é b.JSONL", save(text))).to_json() == axibench.session(write("a.jsonl", text)).to_json()
    )


def test_a_damaged_log_is_read_as_far_as_it_goes(write):
    text = lines(claude_log([("ls", "half \ud83d an emoji")]))
    report = axibench.session(write("a.jsonl", "{oops\n" + text + '{"type": "assistant", "message": 7}\n' + text[:40]))
    assert report.tables["totals"][0]["requests"] == 2
    assert report.result.about["skipped"].startswith("3 lines")


def test_codex(write):
    wrapped = 'const r = await tools.exec_command({cmd:"kubectl get pods -o json"});'
    records = [
        codex("session_meta", id="c1"),
        codex("turn_context", model="gpt-5"),
        codex("event_msg", type="token_count", info=None),
        codex("response_item", type="custom_tool_call", name="exec", call_id="a", input=wrapped),
        codex_count(1000, 1000),
        codex("response_item", type="custom_tool_call_output", call_id="a", output='Wall time 1\nOutput:\n{"a": 1}'),
        codex_count(1000, 1000),
        codex_count(3000, 2000),
    ]
    report = axibench.session(log := write("a.jsonl", lines(records)), show="savings")
    assert bill(log) == (2, 1, 1500, 0, 1500, 30)
    assert list(by(report, "commands", "command")) == ["kubectl get"]
    assert report.findings["re-encoded"].startswith("1 of 1")


@pytest.mark.parametrize("turns", [("00000000-0001-7", "ffffffff-ffff-7"), (None, None)])
def test_sibling_forks_pay_for_their_own_requests_only(write, turns):
    history = [codex("event_msg", type="task_started", turn_id=turns[0]), codex_count(1000, 1000)]
    write("parent.jsonl", lines([codex("session_meta", id="p"), *history]))
    for name in "ab":
        meta = codex("session_meta", id=name, forked_from_id="p", timestamp="2026-12-01T10:00:00Z")
        own = [codex("event_msg", type="task_started", turn_id=turns[1]), codex_count(3000, 2000)]
        folder = write(f"{name}.jsonl", lines([meta, codex("session_meta", id="p"), *history, *own])).parent
    assert bill(folder) == (3, 0, 2500, 0, 2500, 50)


def test_logs_with_no_usage_have_unknown_totals(write):
    call = {"id": "1", "function": {"name": "bash", "arguments": '{"command": "git status"}'}}
    openai = [
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "1", "content": "clean"},
    ] * 2
    anthropic = {
        "messages": [{"role": "assistant", "content": [bash("1", "git status")]}, result("1", "clean")["message"]] * 2
    }
    simple = [{"command": "git status", "output": "clean"}] * 2
    for name, text in [
        ("a", json.dumps(openai)),
        ("b", json.dumps(anthropic, indent=1)),
        ("c", lines(simple)),
        ("d", json.dumps(openai * 2, indent=1)[:-300]),
    ]:
        report = axibench.session(log := write(name, text))
        assert bill(log)[2:] == (None,) * 4 and report.tables["totals"][0]["usd"] is None
        assert by(report, "commands", "command", "calls")["git status"] >= 2


def test_what_is_no_log_is_an_error(write):
    for content in (b"", b"\x00\xff\xfe" * 99, b'{"a": 1}'):
        with pytest.raises(axibench.AxibenchError, match="no agent log"):
            axibench.session(write("a.jsonl", content))


RECORDS = [
    *claude_log(STEPS),
    codex("session_meta", id="c", forked_from_id="p", timestamp="2026-12-01T10:00:00Z"),
    codex("response_item", type="function_call", name="shell", call_id="a", arguments='{"command": ["ls"]}'),
    codex("response_item", type="function_call_output", call_id="a", output="x"),
    codex_count(10, 10),
    {"command": "ls", "output": "x", "usage": {"input": 1}},
    {"role": "assistant", "content": [bash("1", "ls")], "usage": {"input_tokens": 1}},
]


@given(data=st.data())
def test_records_of_any_shape_never_crash(tmp_path, data):
    def damaged(value):
        if not value or not isinstance(value, dict | list) or data.draw(st.integers(0, 5)) == 0:
            return data.draw(values | st.none() | st.integers() | st.text(max_size=3))
        place = data.draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
        copy = value.copy()
        copy[place] = damaged(value[place])
        return copy

    records = data.draw(st.lists(st.sampled_from(RECORDS), min_size=1, max_size=6))
    (tmp_path / "a.jsonl").write_text(lines([*records, damaged(records[0]), damaged(records[-1])]))
    with contextlib.suppress(axibench.AxibenchError):
        assert json.loads(axibench.session(tmp_path / "a.jsonl").to_json())["kind"] == "session"


@pytest.mark.parametrize(
    ("usage", "fresh"), [({"input": 9.0}, 9), ({"input_tokens": 9}, 9), ({"prompt_tokens": 9}, 9), ({"other": 9}, None)]
)
def test_usage_in_the_simple_form(write, usage, fresh):
    call = {"command": "ls", "output": "a", "usage": usage, "model": "/home/someone/model.gguf"}
    report = axibench.session(write("log.jsonl", lines([call])))
    assert report.tables["totals"][0]["input"] == fresh and "someone" not in report.to_json()
