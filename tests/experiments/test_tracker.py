"""The ready experiment: each task can be solved through each interface, and only by doing what it asks."""

import io
import json
import shlex
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

import jmespath
import pytest
import toon

from axibench.experiments import FOLDERS
from axibench.experiments.tracker.example.grading import __main__ as grading
from axibench.experiments.tracker.example.tool.taskboard import __main__ as tracker
from axibench.experiments.tracker.example.tool.taskboard import cli, server, store
from axibench.experiments.tracker.example.tool.taskboard.commands import COMMANDS, verbs_of
from axibench.readers.trial_config import read_plan

PLAN = read_plan(f"{FOLDERS['tracker']}/trial.toml")
SOLUTIONS = grading.solutions()
CONDITIONS = [condition.name for condition in PLAN.conditions]
CLIS = [name for name in CONDITIONS if name != "mcp"]


class Output(NamedTuple):
    failed: bool
    text: str


class Run:
    """A new board under one condition, in the current folder."""

    def __init__(self, condition):
        self.condition = condition
        ((_, *arguments),) = next(each.setup for each in PLAN.conditions if each.name == condition)
        assert grading.main(arguments) == 0

    def __call__(self, line):
        words = shlex.split(line)
        if self.condition == "mcp":
            command = verbs_of(words[0])[words[1]]
            params = {"name": "_".join(words[:2]), "arguments": cli.parse(command, command.optional, words[2:])}
            result = server.respond(json.dumps({"id": 1, "method": "tools/call", "params": params}))["result"]
            return Output(result["isError"], result["content"][0]["text"])
        with redirect_stdout(io.StringIO()) as printed, redirect_stderr(printed):
            code = tracker.main(words)
        return Output(code != 0, printed.getvalue())

    def read(self, line):
        output = self(line)
        assert not output.failed, output.text
        return toon.decode(output.text) if self.condition.startswith("axi") else json.loads(output.text)

    def solve(self, task):
        solution = SOLUTIONS[task.name]
        *first, last = solution["commands"]
        for line in first:
            self.read(line)
        if self.condition.startswith("axi"):
            last += " " + solution.get("axi_flags", "")
        return jmespath.search(solution.get("answer", "`null`"), self.read(last))


def passes_check(task):
    return grading.main(list(task.check[1:])) == 0


def holds(found, expect):
    """A body or a comment ends in the answer."""
    if isinstance(found, str):
        return found.endswith(f" {expect}.")
    return tuple(map(str, found)) == expect if isinstance(found, list) else str(found) == expect


@pytest.fixture(autouse=True)
def counted(tmp_path, monkeypatch):
    counters = tmp_path / "counters"
    counters.touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("AXIBENCH_COUNTERS", str(counters))
    return lambda: counters.read_text().split()


def test_there_are_five_conditions_and_twenty_tasks():
    assert CONDITIONS == ["json", "axi", "axi-folded", "axi-pruned", "mcp"]
    assert len({each.instructions.replace("tools", "command") for each in PLAN.conditions}) == 1
    assert len(PLAN.tasks) >= 20
    assert [task.check[-1] for task in PLAN.tasks] == [task.name for task in PLAN.tasks] == list(SOLUTIONS)
    assert all(bool(task.expect) != ("changes" in SOLUTIONS[task.name]) for task in PLAN.tasks)


@pytest.mark.parametrize("condition", CONDITIONS)
def test_the_reference_commands_solve_every_task_and_a_further_change_fails_it(condition, counted):
    for task in PLAN.tasks:
        run = Run(condition)
        found = run.solve(task)
        assert task.expect is None or holds(found, task.expect), task.name
        assert passes_check(task), task.name
        run.read("task comment 201 Looked")
        assert not passes_check(task), task.name
    assert counted() == []


@pytest.mark.parametrize("condition", CONDITIONS)
def test_doing_nothing_fails_every_task(condition):
    run = Run(condition)
    assert not any(passes_check(task) for task in PLAN.tasks)
    run.read("member list")
    assert not any(passes_check(task) for task in PLAN.tasks if task.expect is None)


def test_no_answer_is_small_or_in_its_prompt_or_in_what_the_agent_can_read():
    Run("axi")
    stored = Path(store.FOLDER, "board").read_bytes()
    source = "".join(path.read_text() for path in Path(PLAN.conditions[0].path[0]).rglob("*.py"))
    assert b"checkout" not in stored
    assert "checkout" not in source
    for task in PLAN.tasks:
        if isinstance(task.expect, str):
            assert int(task.expect) > 10
            assert task.expect not in task.prompt


@pytest.mark.parametrize("condition", CONDITIONS)
def test_a_refused_change_is_counted_and_changes_nothing(condition, counted):
    run = Run(condition)
    refused = [
        *("task close 204", "task start 267", "task start 265", "task start 268", "task reopen 210"),
        *("task assign 205 eli", "task assign 205 zed", "task block 264 266", "task block 265 999"),
        *("label add 268 ui", "label add 205 nope", "task edit 205 --priority soon", "task edit 205 --points -1"),
    ]
    for line in [*refused, "task view 999", "task list --state shut"]:
        assert run(line).failed, line
    assert counted() == ["failed_changes"] * len(refused)
    assert grading.faults({}) == []


@pytest.mark.parametrize("condition", CLIS)
def test_each_help_page_is_counted(condition, counted):
    run = Run(condition)
    lines = ["--help", "help task", "label -h", *(f"{each.noun} {each.verb} --help" for each in COMMANDS)]
    assert all(run(line).text.startswith("usage: ") for line in lines)
    assert counted() == ["help_lookups"] * len(lines)


def test_the_axi_cli_shows_the_values_of_the_raw_one():
    def views(condition, flag):
        run = Run(condition)
        for title in ["true", "12", "-x", "a, b: [c]", 'say "hi"\\', " padded ", "two\nlines", "# é"]:
            run.read(f"task create {shlex.quote(title)}")
        return [run.read(f"task view {id} {flag}") | {"help": None} for id in range(255, 281)]

    assert views("axi", "--full") == views("json", "")


def test_folding_adds_only_the_commands_to_a_bare_node():
    for node in ["", "task", "label", "member"]:
        plain, folded = Run("axi").read(node), Run("axi-folded").read(node)
        assert folded.pop("commands")
        assert folded == plain
    assert len(Run("axi-folded").read("task")["commands"]) == len(verbs_of("task"))


@pytest.mark.parametrize("id", [204, 210, 265, 267, 268])
def test_pruning_keeps_exactly_the_hints_that_would_change_the_task(id):
    def changes_the_task(hint):
        Run("axi")(hint.split("`")[1].removeprefix("tracker ").replace("<member>", "bo"))
        return bool(grading.faults({}))

    plain, pruned = Run("axi").read(f"task view {id}"), Run("axi-pruned").read(f"task view {id}")
    assert pruned["help"] != plain["help"]
    assert pruned == plain | {"help": [hint for hint in plain["help"] if changes_the_task(hint)]}


def test_the_mcp_board_has_no_cli():
    Run("mcp")
    assert tracker.main(["task", "list"]) == cli.MISUSED


def test_a_damaged_board_fails_the_task():
    run = Run("axi")
    run.solve(PLAN.tasks[0])
    Path(store.FOLDER, "board").write_text("{}")
    assert "damaged" in run("task list").text
    assert grading.main(list(PLAN.tasks[0].check[1:])) == grading.FAILED
