"""Tools and checks, laid out as people keep them."""

import json
import sys

import pytest

import axibench
from axibench.execution import supervised
from axibench.model.errors import UsageError
from axibench.readers.trial_config import read_plan
from tests.cli.test_trial import ECHO, script, task

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the tools are shell scripts")
confined = pytest.mark.skipif(not supervised.available(), reason="nothing can confine")
OLD = '[[condition]]\nname = "old"\npath = ["old/bin"]\n'
NEW = OLD.replace("old", "new")
ANY = task("a", "tasks", "expect = 14")


def configured(folder, *parts):
    (folder / "trial.toml").write_text("\n".join([ECHO, *parts]))
    return str(folder / "trial.toml")


def readable(folder, *parts):
    return [each.readable for each in read_plan(configured(folder, *parts)).conditions]


@confined
def test_a_tool_reads_the_data_beside_it_and_no_other_condition_does(tmp_path):
    script(tmp_path / "old/bin/tasks", 'cat "$(dirname "$0")/../open"')
    script(tmp_path / "new/bin/tasks", f"cat {tmp_path}/old/open; true")
    (tmp_path / "old/open").write_text("14")
    report = axibench.trial(configured(tmp_path, OLD, NEW, ANY), runs=tmp_path / "runs.jsonl")
    assert [row["success"] for row in report.tables["conditions"]] == [100, 0]
    assert "no run passed under new, so" in str(report)


def test_a_link_a_server_and_an_editable_install_bring_their_folders(tmp_path):
    script(tmp_path / "real/tasks", "")
    script(tmp_path / "served/server", "")
    for folder in ("venv/bin", "venv/lib/python3/site-packages", "src"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "venv/pyvenv.cfg").touch()
    (tmp_path / "venv/lib/python3/site-packages/own.pth").write_text(f"import os\n{tmp_path}/src\n{tmp_path}\n")
    (tmp_path / "venv/bin/tasks").symlink_to(tmp_path / "real/tasks")
    conditions = OLD.replace("old/bin", "venv/bin"), '[[condition]]\nname = "mcp"\nmcp = ["served/server"]\n'
    expected = [(f"{tmp_path}/real", f"{tmp_path}/src"), (f"{tmp_path}/served",)]
    assert readable(tmp_path, *conditions, ANY) == expected


@pytest.mark.parametrize(
    "parts",
    [
        [OLD.replace("old/bin", "bin"), ANY],
        [OLD.replace("old/bin", ".cargo/bin"), ANY],
        ['[[condition]]\nname = "mcp"\nmcp = ["bin/tasks", "old/data.json"]\n', ANY],
        [OLD, NEW.replace("new/bin", "old/new/bin"), ANY],
        [OLD, task("a", "?", 'check = ["old/other"]')],
        [OLD, '[[condition]]\nname = "mcp"\nmcp = ["old/other"]\n', ANY],
    ],
)
def test_a_folder_with_answers_credentials_or_anothers_server_stays_hidden(tmp_path, parts):
    for name in ("bin/tasks", ".cargo/bin/tasks", "old/bin/tasks", "old/other", "old/new/bin/tasks"):
        script(tmp_path / name, "")
    (tmp_path / "old/data.json").touch()
    assert readable(tmp_path, *parts)[0] == ()


@pytest.mark.parametrize("words", [["verify"], ["sh", "verify"]])
def test_a_check_beside_the_configuration_is_found_by_its_bare_name(tmp_path, words):
    script(tmp_path / "old/bin/tasks", "")
    script(tmp_path / "verify", "")
    plan = read_plan(configured(tmp_path, OLD, task("a", "?", f"check = {json.dumps(words)}")))
    assert plan.tasks[0].check[-1] == str(tmp_path / "verify")
    assert str(tmp_path / "verify") in plan.hidden


def test_a_check_that_cannot_start_is_refused_before_anything_is_spent(tmp_path):
    script(tmp_path / "old/bin/tasks", "")
    (tmp_path / "verify").write_text("#!/bin/sh\n")
    with pytest.raises(UsageError, match="not executable"):
        read_plan(configured(tmp_path, OLD, task("a", "?", 'check = ["./verify"]')))
