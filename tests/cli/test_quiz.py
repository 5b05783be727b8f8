"""`quiz` from end to end, against servers on localhost."""

import json
import os
import random
import signal
import subprocess
import sys
import threading
from collections import Counter

import pytest

import axibench
from axibench.cli import main
from tests.quiz_models import decoding, format_of, guessing, parts
from tests.scripted_model import Finish, ScriptedModel, Tokens, Turn
from tests.support import posix_only

_dice = random.Random(1)
ROWS = [
    {
        "id": 101 + place,
        "title": f"{_dice.choice(['Fix', 'Add', 'Drop'])} part {letter}{letter}",
        "owner": _dice.choice(["ash", "birch", "cedar", "elm", "fir", "oak"]),
        "points": _dice.randint(1, 60),
    }
    for place, letter in enumerate("abcdefghijklmnopqrst")
]
MODELS = {"openai": "gpt-4.1-mini", "anthropic": "claude-haiku-4-5"}
on_both = pytest.mark.parametrize("protocol", MODELS)


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "ANTHROPIC_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rows.json").write_text(json.dumps(ROWS))


def arguments(server, protocol="openai"):
    address = f"{server.url}/v1" if protocol == "openai" else server.url
    return ["quiz", "rows.json", "--model", MODELS[protocol], "--base-url", address, "--json"]


@pytest.fixture
def cli(capfd):
    def run(*words, code=0):
        found = main.run(list(words))
        printed = capfd.readouterr().out
        assert found == code, printed
        return json.loads(printed)

    return run


def accuracy(result):
    return {row["format"]: row for row in result["tables"]["accuracy"]}


def asked(server):
    return Counter(each.prompt.messages[-1].text for each in server.exchanges)


@on_both
def test_a_model_that_decodes_scores_everything(cli, protocol):
    with ScriptedModel(decoding) as server:
        result = cli(*arguments(server, protocol), "--questions", "30")
    assert {name: row["correct"] for name, row in accuracy(result).items()} == dict.fromkeys(
        ("json", "toon", "csv", "yaml"), 30
    )
    assert len({row["kind"] for row in result["tables"]["accuracy_by_kind"]}) == 6
    assert all(row["verdict"] == "inconclusive" for row in result["tables"]["differences"])
    assert result["decisions"]["format"] == "csv"
    assert result["decisions"]["possible_loss"] > 10  # thirty ties do not show that two formats are equal
    billed = sum(each.turn.usage.context + each.turn.usage.output for each in server.exchanges)
    assert sum(row["billed_tokens"] for row in accuracy(result).values()) == billed


@on_both
def test_a_model_that_guesses_scores_near_chance(cli, protocol):
    with ScriptedModel(guessing(ROWS)) as server:
        result = cli(*arguments(server, protocol), "--questions", "72", "-f", "json")
    # A sixth of the questions are yes or no, and the rest have from 6 to 20 answers or more: about 13%.
    assert 4 < accuracy(result)["json"]["accuracy"] < 25


def test_a_cheaper_format_that_is_read_worse_is_passed_over(cli):
    def script(prompt):
        return Turn("") if format_of(parts(prompt)[0]) == "csv" else decoding(prompt)

    with ScriptedModel(script) as server:
        result = cli(*arguments(server), "--questions", "12", "-o", "plot.png")
    csv = accuracy(result)["csv"]
    assert (csv["asked"], csv["correct"], csv["wrong"], csv["unparsed"]) == (12, 0, 0, 12)
    assert result["decisions"]["format"] == "toon"
    assert "shown to be worse: csv" in result["findings"]["cheapest_not_shown_worse"]
    assert os.path.getsize("plot.png") > 0


@on_both
def test_faults_lose_nothing_and_a_rerun_repeats_nothing(cli, protocol):
    at_once = {"retry-after-ms": "1"}
    faults = [
        Turn("slow down", status=429, headers=at_once),
        Turn("overloaded", status=503, headers=at_once),
        Turn(raw='{"id": "broken off'),
        Turn("bad request", status=400),
        Turn("1", finish=Finish.CUT_OFF),
    ]

    def script(prompt):
        return faults.pop(0) if faults else decoding(prompt)

    with ScriptedModel(script) as server:
        words = [*arguments(server, protocol), "--questions", "6", "-f", "json", "--concurrency", "1"]
        first = accuracy(cli(*words))["json"]
        before = len(server.exchanges)
        second = accuracy(cli(*words))["json"]
        cli(*words)
    assert (first["correct"], first["wrong"], first["errors"], first["cut_off"]) == (4, 0, 1, 1)
    assert (second["correct"], second["wrong"], second["errors"], second["unparsed"]) == (5, 0, 0, 1)
    assert len(server.exchanges) == before + 1


@on_both
def test_a_killed_run_resumes(cli, protocol):
    reached, released = threading.Event(), threading.Event()

    def script(prompt):
        if len(server.exchanges) == 7 and not reached.is_set():
            reached.set()
            released.wait(30)
            return Turn(hangs_up=True)
        return decoding(prompt)

    with ScriptedModel(script) as server:
        words = [*arguments(server, protocol), "--questions", "6", "--concurrency", "1"]
        environment = os.environ | {"PYTHONPATH": os.path.dirname(axibench.__path__[0])}
        with subprocess.Popen([sys.executable, "-m", "axibench", *words], env=environment) as child:
            assert reached.wait(30)
            child.kill()
        result = cli(*words)
        answered = asked(server)
        released.set()
    assert [row["correct"] for row in accuracy(result).values()] == [6, 6, 6, 6]
    assert (len(answered), max(answered.values())) == (24, 1)


def test_nothing_is_sent_by_a_dry_run_or_over_the_budget(cli, tmp_path):
    with ScriptedModel(decoding) as server:
        (estimate,) = cli(*arguments(server), "--dry-run")["tables"]["estimate"]
        assert not (tmp_path / "state").exists()
        refused = cli(*arguments(server), "--budget", str(estimate["usd"] * 0.9), code=1)
        many = ["--questions", "200", "-f", "json,toon,csv,yaml,tsv,jsonl,plain"]
        unpriced = cli("quiz", "rows.json", "--model", "x", "--base-url", server.url, *many, "--json", code=1)
    assert server.exchanges == []
    assert estimate["requests"] == 400
    assert estimate["usd"] == pytest.approx((estimate["input_tokens"] * 0.4 + estimate["output_tokens"] * 1.6) / 1e6)
    assert "over the budget" in refused["error"]
    assert "price is unknown" in unpriced["error"]


def test_a_run_that_reaches_the_budget_reports_its_pairs(cli):
    def script(prompt):
        return decoding(prompt)._replace(usage=Tokens(input=25_000))  # a cent, far over the estimate

    with ScriptedModel(script) as server:
        result = cli(*arguments(server), "--questions", "10", "--budget", "0.095", "--concurrency", "1")
    assert result["decisions"]["ending"] == "budget"
    assert 8 <= len(server.exchanges) <= 10
    assert [row["pairs"] for row in result["tables"]["differences"]] == [2, 2, 2]


def test_a_changed_payload_or_model_reuses_no_answer(cli, tmp_path):
    with ScriptedModel(decoding) as server:
        words = [*arguments(server), "--questions", "3", "-f", "json", "--runs", "runs.jsonl"]
        cli(*words)
        cli(*[word.replace("mini", "nano") for word in words])
        (tmp_path / "rows.json").write_text(json.dumps([{**ROWS[0], "title": "Other"}, *ROWS[1:]]))
        cli(*words)
    assert len(server.exchanges) == 9


def test_questions_that_a_cut_leaves_unanswerable_are_not_asked(cli):
    cut = ["--fields", "id,points", "--questions", "24", "-f", "json"]
    lost = cli("quiz", "rows.json", "--json", *cut)["tables"]["unanswerable"]
    with ScriptedModel(decoding) as server:
        result = cli(*arguments(server), *cut)
    assert lost
    assert all("`owner`" in row["question"] or "`title`" in row["question"] for row in lost)
    assert accuracy(result)["json"]["correct"] == len(server.exchanges) == 24 - len(lost)


def test_a_refused_key_is_an_error_and_no_score(cli):
    with ScriptedModel(lambda prompt: Turn("no such key", status=401)) as server:
        result = cli(*arguments(server), "--concurrency", "1", code=1)
    assert "no request was answered" in result["error"]
    assert len(server.exchanges) == 1


def test_the_text_as_given_gets_the_same_questions():
    report = axibench.quiz("rows.json", formats="as-given,csv", questions=20)
    assert [row["requests"] for row in report.tables["plan"]] == [20, 20, 20]


@posix_only
def test_an_interrupted_run_reports_what_it_has_and_exits_130(cli):
    def script(prompt):
        if len(server.exchanges) == 8:
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        return decoding(prompt)

    with ScriptedModel(script) as server:
        result = cli(*arguments(server), "--concurrency", "1", code=130)
    assert all(row["correct"] >= 2 for row in accuracy(result).values())


def test_a_run_that_errors_stop_reports_what_it_has_and_exits_1(cli):
    def script(prompt):
        return decoding(prompt) if len(server.exchanges) < 8 else Turn("no such key", status=401)

    with ScriptedModel(script) as server:
        result = cli(*arguments(server), "--concurrency", "1", code=1)
    assert [row["correct"] for row in accuracy(result).values()] == [2, 2, 2, 2]


def test_what_was_spent_on_replies_without_usage_is_called_a_bound(cli):
    with ScriptedModel(lambda prompt: Turn("3", reports_usage=False)) as server:
        result = cli(*arguments(server), "--questions", "2")
    assert "8 requests for at most $" in result["findings"]["sent"]
