import json
import pickle
import statistics
from concurrent.futures import ThreadPoolExecutor

import pytest

import axibench
from axibench.tokenizers import claude
from tests.logs import assistant, claude_log, lines
from tests.support import CORPUS, by, cli, cli_json, needs_claude, needs_shared, on_terminal, posix_only

PRICES = "3,3.75,0.30,15"
TASKS = axibench.generate("wide-list", rows=4, text_length=900)
STUDY = CORPUS / "transcripts" / "axi-study"


@pytest.fixture
def run(write):
    def report(steps, **options):
        return axibench.session(write("log.jsonl", lines(claude_log(steps, model="gpt-5"))), prices=PRICES, **options)

    return report


def test_the_trace_reproduces_the_study():
    report = axibench.session(round_trip=600)
    tokens = by(report, "savings", "policy")
    assert [tokens[name] for name in ("toon", "json", "json-pretty")] == pytest.approx([5215, 7060, 12360], rel=0.05)
    assert [100 * (1 - tokens["toon"] / tokens[name]) for name in ("json", "json-pretty")] == pytest.approx(
        [26, 58], abs=3
    )
    assert by(report, "commands", "command", "calls") == {"tasks list": 20, "tasks view": 15, "tasks move": 5}
    assert by(report, "savings", "policy", "round_trips")["toon"] == round((tokens["json"] - tokens["toon"]) / 600, 1)
    assert "built-in" in cli("session").stdout.splitlines()[0]


def test_a_closed_task_stays_closed():
    closed, seen_again = set(), 0
    for call in axibench.generate("trace", rows=100):
        value = json.loads(call["output"])
        for task in value.get("tasks") or filter(None, [value.get("task")]):
            seen_again += task["number"] in closed
            assert task["state"] == "closed" or task["number"] not in closed
            closed |= {task["number"]} if task["state"] == "closed" else set()
    assert seen_again


def test_length_mix_and_the_simulation():
    report = axibench.session(length=9, mix="detail=2,close=1")
    assert by(report, "commands", "command", "calls") == {"tasks view": 6, "tasks close": 3}
    failed = {(row["hints"], row["follow_rate"]): row["failed_calls"] for row in report.tables["hint_simulation"]}
    assert failed["ranked", 100] > failed["ranked", 50] > failed["ranked", 0] == failed["pruned", 100] == 0


def test_a_result_is_written_once_and_read_until_a_compaction(write, o200k):
    records = claude_log([("first", "some words here"), ("b", ""), ("c", "")], model="gpt-5")
    records += [{"type": "system", "subtype": "compact_boundary"}, assistant("after", [], read=9000, model="gpt-5")]
    report = axibench.session(write("a.jsonl", lines(records)), prices=PRICES)
    assert by(report, "commands", "command", "usd")["first"] == pytest.approx(
        o200k("some words here") * (3.75 + 2 * 0.3) / 1e6, abs=1e-6
    )


def test_only_the_tools_own_whole_output_is_re_encoded(run, o200k):
    text = json.dumps(TASKS, indent=2)
    others = [("t list | jq .", text), ("t list; t list", text), ("t list", text[:999]), ("grep x", "a.py: b\nc.py: d")]
    report = run([("cd x && t list", text), *others])
    tokens = by(report, "savings", "policy")
    assert report.findings["re-encoded"].startswith("1 of 5")
    assert tokens["as-given"] - tokens["toon"] == o200k(text) - o200k(axibench.encode(TASKS))
    for policy, options in [("fields", {"fields": "number,title,state,assignee"}), ("truncate", {"truncate": 500})]:
        assert tokens["as-given"] - tokens[policy] == o200k(text) - o200k(
            axibench.encode(TASKS, "json-pretty", **options)
        )


def test_losses_show(run):
    assert by(run([("t", "[[1,2],[3,4]]")]), "savings", "policy", "saved_tokens")["toon"] == -13


@pytest.mark.parametrize(
    ("steps", "kind"),
    [
        ([("t issue --help", "usage")], "help look-up"),
        ([("t list --x", "error: unknown flag --x", True), ("t list", "a")], "retry after a usage error"),
        ([("t view 1", "body... (truncated)"), ("t view 1 --full", "body")], "fetch again after truncation"),
        ([("t list", "a"), ("t list --page 2", "b")], "paging"),
        ([("t list", "a"), ("ls", "b"), ("t list", "a")], "identical repeat"),
        ([("t list", "[]"), ("t list --all", "a")], "probe after an empty result"),
        ([("git add x", ""), ("git add y", ""), ("t view 1", "truncated"), ("t view 2", "b"), ("ls -h", "c")], None),
    ],
)
def test_avoidable_round_trips(run, steps, kind):
    rows = run(steps, round_trip=600).tables["avoidable"]
    assert [(row["kind"], row["calls"], row["tokens"]) for row in rows] == [(kind, 1, 600)] * bool(kind)
    assert all(row["usd"] > 0 and row["principle"][0].isdigit() for row in rows)


def test_hints(run, o200k):
    block = "help[1]:\n  Run `t view <id>` for more"
    steps = [
        ("t list", "a: 1\n" + block),
        ("t view 7", "error: gone", True),
        ("t list -a", "a: 2\n" + block),
        ("t add", "ok"),
    ]
    (hints,) = run(steps).tables["hints"]
    assert (hints["results"], hints["tokens"], hints["followed"], hints["then_failed"]) == (2, 2 * o200k(block), 1, 1)


def test_narrowing(run):
    steps = [("gh pr list", "a"), ("gh-axi pr list", "b"), ("gh issue list", "c")]
    assert set(by(run(steps, command="gh"), "commands", "command")) == {"gh pr list", "gh issue list"}
    since = run(steps, since="2026-12-03")
    assert (list(by(since, "commands", "command")), since.tables["totals"][0]["requests"]) == (["gh issue list"], 2)


def test_an_unknown_model_gives_tokens_and_no_dollars(write):
    report = axibench.session(write("a.jsonl", lines(claude_log([("ls", "a")], model="mystery"))))
    (totals,) = report.tables["totals"]
    assert totals["cache_read"] > 0 and totals["usd"] is report.tables["commands"][0]["usd"] is None


def test_without_ctok_counts_are_scaled_to_the_bill_and_say_so(write, monkeypatch, o200k):
    monkeypatch.setattr(claude, "available", lambda: False)
    text = "word " * 300
    report = axibench.session(
        write("a.jsonl", lines(claude_log([("ls", text)] * 3, growth=round(1.5 * o200k(text)) + 64))), calls=True
    )
    assert report.tables["calls"][0]["tokens"] == pytest.approx(1.5 * o200k(text), abs=2)
    assert "estimate" in report.result.about["tokenizer"]


def test_a_result_holds_no_private_text(write, tmp_path):
    steps = [
        ("TOKEN=hunter curl -H hunter https://hunter", '{"hunter": "hunter"}'),
        ("tool hunter", "help[1]:\n  Run `hunter`"),
    ]
    logs = [write(f"-home-hunter-{name}/a.jsonl", lines(claude_log(steps, session=name))).parent for name in "ab"]
    assert "hunter" not in cli("session", *logs, "--group", "--calls", "--json").stdout


def test_groups(write):
    for name, lengths in [("gh", (1, 2, 3)), ("axi", (5, 6, 7))]:
        for length in lengths:
            folder = write(
                f"{name}/{length}.jsonl", lines(claude_log([("ls", "a")] * length, session=f"{name}{length}"))
            ).parents[1]
    first, second = [
        row
        for row in axibench.session(folder / "gh", folder / "axi", group=True).tables["groups"]
        if row["measure"] == "requests"
    ]
    # Divided and multiplied by exp(t * standard error / mean) = exp(4.303 * 0.577 / 3) = 2.29.
    assert (first["mean"], first["low"], first["high"]) == (3, 1.3, 6.9)
    assert (second["difference"], second["difference_low"], second["difference_high"]) == (4, 1.7, 6.3)


def test_any_executor_gives_the_same_result(write, tmp_path):
    class Remote(ThreadPoolExecutor):
        def submit(self, *task):
            return super().submit(*pickle.loads(pickle.dumps(task)))

    for name in "ab":
        write(
            f"{name}.jsonl",
            lines([*claude_log([("t list", json.dumps(TASKS))], session=name, model="gpt-5"), {"pad": "x" * 2**22}]),
        )
    seen = []
    with Remote(2) as executor:
        report = axibench.session(tmp_path, executor=executor, progress=lambda done, total: seen.append(done / total))
    assert report.tables == cli_json("session", tmp_path)["tables"] and seen[-1] == 1


def test_local_reads_the_configured_folders(write, tmp_path):
    write("claude/projects/p/a.jsonl", lines(claude_log([("ls", "a")])))
    env = {"CLAUDE_CONFIG_DIR": str(tmp_path / "claude"), "CODEX_HOME": str(tmp_path / "none")}
    assert cli_json("session", "--local", env=env)["tables"]["totals"][0]["requests"] == 2


@posix_only
def test_progress_on_a_terminal(write):
    assert "100%" in on_terminal("session", write("a.jsonl", lines(claude_log([("ls", "a")], model="gpt-5"))))


@needs_shared
def test_dollars_match_each_logs_own():
    for path in STUDY.rglob("*.jsonl"):
        stated = json.loads(path.read_text("utf-8").splitlines()[-1])["total_cost_usd"]
        assert axibench.session(path, prices=PRICES).tables["totals"][0]["usd"] == pytest.approx(stated, rel=0.01)
        assert axibench.session(path).tables["totals"][0]["usd"] > stated


@needs_shared
@needs_claude
def test_result_counts_agree_with_the_bill():
    import ctok

    errors = []
    for path in STUDY.rglob("*.jsonl"):
        counted, requests = by(axibench.session(path, calls=True), "calls", "id"), {}
        for record in map(json.loads, path.read_text("utf-8").splitlines()):
            if record["type"] == "assistant":
                usage = record["message"]["usage"]
                context = (
                    usage["input_tokens"] + usage["cache_creation_input_tokens"] + usage["cache_read_input_tokens"]
                )
                requests.setdefault(record["message"]["id"], (context, []))[1].extend(record["message"]["content"])
        for (before, blocks), (after, _) in zip(requests.values(), list(requests.values())[1:], strict=False):
            if len(blocks) == 1 and blocks[0].get("name") == "Bash" and counted[blocks[0]["id"]] > 100:
                arguments = [ctok.token_count(str(value)) - 7 for value in blocks[0]["input"].values()]
                billed = after - before - sum(arguments) - (63 if len(arguments) == 1 else 79)
                errors.append(abs(counted[blocks[0]["id"]] / billed - 1))
    assert len(errors) >= 10 and statistics.median(errors) <= 0.02, statistics.median(errors)


FLAT = [{"id": number, "name": f"task {number}", "state": "open"} for number in range(30)]
NUMERIC_TEXT = [{"id": number, "zip": str(90210 + number), "owner": {"name": "a"}} for number in range(30)]


@pytest.mark.parametrize("value", [FLAT, NUMERIC_TEXT, TASKS], ids=["flat", "nested", "wrapped"])
def test_session_and_compare_agree_on_what_is_lossless_and_cheapest(run, write, value):
    text = json.dumps(value, indent=2)
    compared = axibench.compare(write("value.json", text))
    report = run([("t list", text)], tokenizers="o200k")
    assert report.findings["best_lossless_format"].split()[0] == compared.findings["cheapest_lossless"].split(",")[0]
    kinds = by(report, "savings", "policy", "kind")
    for row in compared.tables["formats"]:
        if row["fidelity"] != "unsupported":
            assert (kinds[row["format"]] == "lossless") == (row["fidelity"] == "lossless"), row["format"]


def test_one_loss_among_the_selected_results_makes_a_format_lossy(run):
    steps = [("zips", json.dumps(NUMERIC_TEXT)), ("tasks", json.dumps(FLAT))]

    def kind_of_csv(steps, **options):
        return by(run(steps, **options), "savings", "policy", "kind")["csv"]

    assert kind_of_csv(steps) == kind_of_csv(steps[::-1]) == "may lose"
    assert kind_of_csv(steps, command="tasks") == kind_of_csv(steps, since="2026-12-02") == "lossless"
    assert kind_of_csv([("ls", "no data")]) == "may lose"


def test_a_format_is_not_decoded_again_once_it_has_lost_something(run):
    decoded = []
    forgetful = axibench.custom_format("forgetful", json.dumps, decoded.append)
    report = run([("t", json.dumps(FLAT[:size])) for size in (1, 2, 3)], formats=[forgetful])
    assert (by(report, "savings", "policy", "kind")["forgetful"], len(decoded)) == ("may lose", 1)
