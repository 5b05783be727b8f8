"""The policies on any result, against stock tiktoken and prices worked out by hand."""

import json
import random
import shlex
import sys

import pytest

import axibench
from axibench.analyses.session.rereads import rereads
from axibench.model.errors import AxibenchError
from axibench.model.session import Call, Invocation, Request, Session
from tests.logs import claude_log, lines
from tests.support import by, cli, cli_json

PRICES = "3,3.75,0.30,15"
WRITE, READ = 3.75e-6, 0.30e-6
POINTER = 20
SOURCE = [f"value_{number} = compute({number}, 'step {number * 7}')" for number in range(60)]
HITS = "\n".join(f"handlers.py:{number}:return {number}" for number in range(1, 30))
COMPACTION = {"type": "system", "subtype": "compact_boundary"}


def numbered(texts, first=1):
    return "\n".join(f"{number:6}\t{text}" for number, text in enumerate(texts, first))


def python(code):
    return shlex.join([sys.executable, "-S", "-c", f"import sys; text = sys.stdin.read(); {code}"])


def saved(report, policy):
    return by(report, "savings", "policy", "saved_tokens")[policy]


def action(report, kind):
    return next(row for row in report.tables["actions"] if row["kind"] == kind)


@pytest.fixture
def log(write):
    def save(steps, compact_after=None):
        records = claude_log(steps, model="gpt-5", growth=5000)
        if compact_after is not None:
            records.insert(2 * compact_after, COMPACTION)
        return write("log.jsonl", lines(records))

    return save


@pytest.fixture
def run(log):
    return lambda steps, compact_after=None, **options: axibench.session(
        log(steps, compact_after), prices=PRICES, **options
    )


@pytest.mark.parametrize("compact_after, reads", [(None, 3), (3, 1)])
def test_a_cap_saves_a_write_and_each_read_until_a_compaction(run, o200k, compact_after, reads):
    long = "\n".join(SOURCE * 5)
    report = run([("make", long), ("a", "ok"), ("b", "ok"), ("c", "ok")], compact_after)
    beyond = o200k(long) - 2000
    assert saved(report, "cap") == beyond > 0
    assert action(report, "cap")["usd"] == pytest.approx(beyond * (WRITE + reads * READ), abs=2e-6)
    assert action(report, "cap")["round_trips"] > 0


@pytest.mark.parametrize("still_cached, rewrites", [(10_000, 1), (15_000, 0)])
def test_a_cap_also_spares_the_rewrite_at_a_miss_that_reaches_the_result(write, o200k, still_cached, rewrites):
    long = "\n".join(SOURCE * 5)
    records = claude_log([("make", long), ("a", "ok"), ("b", "ok")], model="gpt-5", growth=5000)
    usage = records[-1]["message"]["usage"]
    usage.update(cache_read_input_tokens=still_cached, cache_creation_input_tokens=25_000 - still_cached)
    report = axibench.session(write("log.jsonl", lines(records)), prices=PRICES)
    each = (1 + rewrites) * WRITE + (2 - rewrites) * READ
    assert action(report, "cap")["usd"] == pytest.approx((o200k(long) - 2000) * each, abs=2e-6)


def test_the_wrapper_of_a_harness_earns_no_credit(run, o200k):
    body = "\n".join(SOURCE)
    wrapped = f"{body}\n<system-reminder>{'mind the rules ' * 200}</system-reminder>"
    report = run([("make", wrapped)], cap=100, through=lambda text: "")
    assert saved(report, "cap") == pytest.approx(o200k(body) - 100, abs=2)
    assert saved(report, "through") == pytest.approx(o200k(body), abs=2)


def test_lines_read_again_under_other_numbers_become_a_pointer(run, o200k):
    again = numbered(["a new first line", *SOURCE[10:40], "a new last line"], first=15)
    steps = [("cat -n a.py", numbered(SOURCE)), ("ls", "a.py"), ("nl a.py", again), ("ls b", "b.py")]
    expected = o200k(numbered(SOURCE[10:40], first=16)) - POINTER
    report = run(steps)
    assert saved(report, "re-reads") == expected
    assert action(report, "re-reads")["usd"] == pytest.approx(expected * (WRITE + READ), abs=2e-6)
    assert saved(run(steps, compact_after=2), "re-reads") == 0


@pytest.mark.parametrize(
    "first, second",
    [
        ("\n".join(SOURCE), "\n".join(reversed(SOURCE))),
        ("a\nb\nc", "a\nb\nc"),
        ("\n".join(f"8\t{line}" for line in SOURCE), "\n".join(f"96\t{line}" for line in SOURCE)),
        ("\n".join(SOURCE), "\n".join([*SOURCE, "... [90 lines truncated]"])),
    ],
    ids=["another order", "cheaper than a pointer", "sizes and not line numbers", "cut by the harness"],
)
def test_what_no_pointer_would_save(run, first, second):
    assert saved(run([("a", first), ("b", second)]), "re-reads") == 0


def test_every_run_stands_whole_in_one_earlier_result():
    dice = random.Random(1)
    bodies = ["\n".join(dice.choices("abc", k=dice.randint(1, 12))) for _ in range(200)]
    calls = [Call("", "", Invocation("cat"), (), 0, body, body) for body in bodies]
    found = list(rereads(Session("s", "", [Request("r")], calls)))
    assert sum(map(len, found)) > 100
    for at, runs in enumerate(found):
        assert all(any(run in earlier for earlier in bodies[:at]) for run in runs)
        assert sum(map(len, runs)) <= len(bodies[at])


def test_hits_are_grouped_unless_they_are_a_file_s_text(run, o200k):
    grouped = "\n".join(["handlers.py", *(f" {number}:return {number}" for number in range(1, 30))])
    report = run([("grep -Hn return handlers.py", HITS), ("cat hits.txt", HITS), ("ls; cat hits.txt", HITS)])
    expected = o200k(HITS) - o200k(grouped)
    assert saved(report, "text-steps") == saved(report, "lossy-text-steps") == expected
    assert action(report, "text-steps")["usd"] == pytest.approx(expected * (WRITE + 2 * READ), abs=2e-6)


def test_routine_lines_count_only_among_the_lossy_steps(run, o200k):
    output = "\n".join(f"fetched chunk {number} of the index" for number in range(200))
    report = run([("make", output)])
    assert saved(report, "text-steps") == 0
    assert saved(report, "lossy-text-steps") == o200k(output) - o200k(
        "[200 lines like: fetched chunk <n> of the index]"
    )
    assert action(report, "lossy-text-steps")["lossy"]


def test_a_function_sees_identical_results_once(run, o200k):
    seen = []

    def first_line(text):
        seen.append(text)
        return text.partition("\n")[0]

    report = run([("a", HITS), ("b", HITS), ("c", "")], through=first_line)
    each = o200k(HITS) - o200k("handlers.py:1:return 1")
    assert seen == [HITS]
    assert action(report, "through")["usd"] == pytest.approx(each * (2 * WRITE + 3 * READ), abs=2e-6)


def test_growth_is_a_loss_and_a_failure_is_no_saving(run, o200k):
    report = run([("a", "keep this"), ("b", HITS)], through=python("print(text, text); sys.exit('.py' in text)"))
    assert saved(report, "through") == o200k("keep this") - o200k("keep this keep this")
    assert action(report, "through")["usd"] < 0
    assert "failed on 1, mostly with exit code 1" in report.findings["through"]


@pytest.mark.parametrize(
    "through, cause",
    [
        ("no-such-filter", "command not found"),
        (python("sys.exit(3)"), "failed on every result, mostly with exit code 3"),
        (python("import time; time.sleep(60)"), "timed out"),
        ("sort | uniq", "without a shell"),
        ("sort 'a", "cannot be split"),
        (" ", "needs a command"),
        (len, "returned int"),
        (json.loads, "JSONDecodeError"),
    ],
)
def test_a_filter_that_cannot_work_is_an_error(run, through, cause):
    with pytest.raises(AxibenchError, match=cause):
        run([("a", HITS)], through=through, timeout=0.2 if cause == "timed out" else 30)


def test_the_command_line_masks_the_filter(log, o200k):
    secret = "ghp_" + "aB3" * 12
    path = log([("a", HITS)])
    document = cli_json("session", path, "--cap", "50", "--through", f"{python('print(text[:11])')} --token {secret}")
    tokens = {row["policy"]: row["tokens"] for row in document["tables"]["savings"]}
    assert (tokens["cap"], tokens["through"]) == (50, o200k("handlers.py"))
    assert "--token" in document["provenance"]["options"]["through"]
    assert secret not in json.dumps(document)
    assert secret not in cli("session", path, "--through", f"{python('print(text)')} --token {secret}").stdout


def test_the_rows_of_a_listing_or_a_table_are_no_routine(log):
    sizes = "\n".join(f"{number * 37}\tpart{number}.bin" for number in range(150))
    rows = [f"{f'web-{number:04}':<12}Running   {number}" for number in range(150)]
    table = "\n".join(["NAME        STATUS    AGE", *rows])
    progress = "\n".join(f"Copying layer {number} of 150" for number in range(150))
    for command, output in [("du -k", sizes), ("docker ps", table), ("tool get layers", progress)]:
        report = axibench.session(log([(command, output)]))
        assert saved(report, "lossy-text-steps") < report.tables["totals"][0]["tool_tokens"] / 2, command
    report = axibench.session(log([("tool pull", progress)]))
    assert saved(report, "lossy-text-steps") > report.tables["totals"][0]["tool_tokens"] * 0.9


def test_an_action_that_was_asked_for_is_answered_on_any_screen(log):
    path = log([("cat a.py", numbered(SOURCE))])
    done = cli("session", path, "--prices", PRICES, "--through", python("print(text[:-9])"), "--show", "bill", "--full")
    assert "pass each result through your filter: saves $" in done.stdout
    assert "bill[" in done.stdout and "timeline[" not in done.stdout


def test_a_partial_copy_of_a_log_changes_no_round_trip(write):
    records = claude_log([(f"tool get {number}", "text") for number in range(6)])
    whole, start = write("whole.jsonl", lines(records)), write("start.jsonl", lines(records[:5]))
    assert axibench.session([start, whole]).tables["round_trips"] == axibench.session(whole).tables["round_trips"]
