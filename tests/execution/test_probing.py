"""What a crawl and an audit run, and what they make of it: confined, and by allow-list."""

import json
import re
import signal
import socket
import sys
import time

import psutil
import pytest

import axibench
from axibench.execution.probing import probing
from axibench.execution.sandbox import SWITCH
from axibench.model.surface import Unread
from axibench.readers import surfaces
from tests.support import ROOT, by, cli, needs_sandbox, posix_only

pytestmark = posix_only
TOOLS = ROOT / "tests" / "tools"
# It takes no notice of --help after a command.
DISPATCHER = """
case "$1" in
  --help) printf 'Usage: tool <command>\\n\\nCommands:\\n  status  Shows it\\n  ship    Sends it off\\n{more}';;
  {help}) echo "Usage: tool $2";;
  *) echo "$*" >> "$(dirname "$0")/ran"; echo done;;
esac
"""
WITHOUT_HELP = DISPATCHER.format(more="", help="never")
WITH_HELP = DISPATCHER.format(more="  help    Explains one\\n", help="help")


@pytest.fixture
def script(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def make(body):
        path = write("tool", f"#!/bin/sh\n{body}")
        path.chmod(0o755)
        return [str(path)]

    return make


@pytest.fixture
def unconfinable(monkeypatch):
    monkeypatch.setenv(SWITCH, "unavailable")


def finding(report, rule):
    return next(row for row in report.tables["findings"] if row["rule"] == rule)


@needs_sandbox
def test_no_made_up_command_changes_anything(script, tmp_path):
    tool = script(WITHOUT_HELP)
    crawled = axibench.disclosure(command=tool)
    assert by(crawled, "pages", "path", "reason") == {"": "", "status": "no-page", "ship": "no-page"}
    reports = [crawled, axibench.audit(tool), axibench.audit([*tool, "ship"])]
    assert {report.result.about["ran"] for report in reports} == {"confined"}
    assert not (tmp_path / "ran").exists()


@needs_sandbox
def test_a_scenario_runs_as_written_but_not_with_our_flag(script, tmp_path):
    axibench.audit(script(WITHOUT_HELP), scenario="list=status --all")
    assert (tmp_path / "ran").read_text() == "status --all\n"


@needs_sandbox
def test_a_crawl_survives_every_hazard(write, tmp_path):
    precious, tool = write("precious", ""), [sys.executable, "-S", TOOLS / "hazards.py", tmp_path]
    done = cli("disclosure", "--full", "--timeout", "1.5", "--save", "saved.json", "--", *tool, cwd=tmp_path)
    assert precious.exists() and not (tmp_path / "litter").exists()
    assert "ghost" not in done.stdout and "loop list" not in done.stdout and "--include-mutating" not in done.stdout
    commands = {each.name: each for each in surfaces.from_file(str(tmp_path / "saved.json")).commands}
    assert (commands["hang"].unread, commands["flood"].unread) == (Unread.TIMED_OUT, Unread.TOO_MUCH_OUTPUT)
    assert commands["delete"].unread is Unread.NO_PAGE
    pid = int(re.search(r"pid (\d+)", commands["daemon"].page)[1])
    assert not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE


@needs_sandbox
def test_a_tool_that_writes_in_its_home_as_it_starts(script, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    tool = script('mkdir -p "$HOME/.tool" || exit 1\necho "Usage: tool [--cache $XDG_CACHE_HOME] [--rc $HOME/rc]"')
    axibench.disclosure(command=tool, save="saved.json")
    page = json.loads((tmp_path / "saved.json").read_text())["commands"][0]["page"]
    assert page == f"Usage: tool [--cache {tmp_path}/.cache] [--rc {tmp_path}/rc]\n"
    assert not (tmp_path / ".tool").exists()


@needs_sandbox
def test_commands_that_write_in_their_home_are_asked_once_each(script, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "plugin").touch()
    tool = script(
        r"""
echo >> "$TMPDIR/asked-$1"
case $1 in
--help) printf 'Usage: tool\n\nCommands:\n  list    Lists\n  build   Builds\n  plugin  Extends\n'; exit ;;
help) exit 1 ;;
plugin) [ -e "$HOME/plugin" ] || exit 1 ;;
*) mkdir -p "$HOME/.tool" || exit 1 ;;
esac
echo "Usage: tool $1, asked" $(wc -l < "$TMPDIR/asked-$1")"""
    )
    axibench.disclosure(command=tool, save="saved.json")
    pages = {each.name: each.page for each in surfaces.from_file(str(tmp_path / "saved.json")).commands}
    assert pages["build"] == "Usage: tool build, asked 1\n"
    assert pages["plugin"] == "Usage: tool plugin, asked 2\n"


@needs_sandbox
def test_a_home_view_that_needs_the_network_is_checked_only_by_a_scenario(write, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        source = (
            "import socket, sys\n"
            "if sys.argv[1:]: sys.exit(print('Usage: tool'))\n"
            f"try: socket.create_connection({server.getsockname()})\n"
            "except OSError: sys.exit('could not load your tasks')\n"
            "print('bin: tool\\ndescription: Keeps tasks')"
        )
        tool = [sys.executable, "-S", str(write("tool.py", source))]
        confined, declared = (axibench.audit(tool, config=tmp_path, scenario=each) for each in ([], "home"))
    for rule in ("content-first", "home-identity"):
        row = finding(confined, rule)
        assert row["status"] == "not-checked" and "network" in row["evidence"] and "home scenario" in row["fix"]
        assert finding(declared, rule)["status"] == "pass"


@needs_sandbox
@pytest.mark.parametrize(
    "body", ["echo 'error: the network is down'; exit 1", "true > log; echo 'Usage: tool'; exit 2"]
)
def test_a_fault_of_the_tools_own_still_fails(script, body):
    report = axibench.audit(script(f'[ "$1" = --help ] && echo "Usage: tool" && exit\n{body}'))
    assert finding(report, "content-first")["status"] == "fail"


def test_by_allow_list_an_unknown_parser_is_asked_for_its_root_page_alone(script, tmp_path, unconfinable):
    tool = script(WITHOUT_HELP)
    done = cli("disclosure", "--", *tool)
    assert "allow-list" in done.stdout and "2 pages left out" in done.stdout and "--include-mutating" in done.stdout
    report = axibench.audit(tool)
    for rule in ("content-first", "unknown-flag", "unknown-command", "bare-version", "no-prompt"):
        assert finding(report, rule)["status"] == "not-checked" and "--scenario" in finding(report, rule)["fix"]
    with pytest.raises(axibench.AxibenchError, match="after one of its commands"):
        axibench.audit([*tool, "ship"])
    assert not (tmp_path / "ran").exists()


def test_by_allow_list_a_listed_help_command_is_used(script, tmp_path, unconfinable):
    assert None not in by(axibench.disclosure(command=script(WITH_HELP)), "pages", "path").values()
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("framework", ["argparse", "click", "typer"])
def test_by_allow_list_a_known_parser_is_asked_with_the_flag(framework, script, unconfinable):
    report = axibench.disclosure(command=script(f'exec "{sys.executable}" "{TOOLS}/notes.py" {framework} "$@"'))
    assert {path for path, why in by(report, "pages", "path", "reason").items() if why} == {"tag delete"}


def test_by_allow_list_a_command_that_no_page_lists_is_not_run_either(script, tmp_path, unconfinable):
    with pytest.raises(axibench.AxibenchError, match="nothing can confine"):
        axibench.audit([*script(WITHOUT_HELP), "unlisted"])
    assert not (tmp_path / "ran").exists()


def test_by_allow_list_argparse_is_not_trusted_where_it_leaves_the_rest_unread(write, tmp_path, unconfinable):
    code = f"""import argparse
parser = argparse.ArgumentParser()
parser.add_argument("command", choices=["status", "ship"])
parser.add_argument("rest", nargs=argparse.REMAINDER)
parser.parse_args()
open({str(tmp_path / "ran")!r}, "w")
"""
    report = axibench.disclosure(command=[sys.executable, write("tool.py", code)])
    assert by(report, "pages", "path", "reason")["ship"] == "unsafe"
    assert not (tmp_path / "ran").exists()


def test_include_mutating_lifts_the_allow_list(script, tmp_path, unconfinable):
    report = axibench.audit(script(WITHOUT_HELP), include_mutating=True)
    assert report.result.about["ran"].startswith("unconfined")
    assert {"", "status --help", "--version"} <= set((tmp_path / "ran").read_text().splitlines())


def test_the_scenario_that_a_finding_names_does_check_it(script, unconfinable):
    tool = script(WITHOUT_HELP)
    rules = ("content-first", "unknown-flag", "unknown-command", "bare-version")
    unjudged = axibench.audit(tool)
    named = re.findall(r"--scenario (\S+)", " ".join(finding(unjudged, rule)["fix"] for rule in rules))
    judged = axibench.audit(tool, scenario=named)
    assert [finding(judged, rule)["status"] for rule in rules] == ["pass", "fail", "fail", "fail"]


def test_a_surface_that_saved_only_a_note_opens_with_its_reason():
    commands = [{"path": [], "page": "x"}, {"path": ["a"], "page": None, "note": "timed out after 15 s"}]
    saved = {"schema": 1, "kind": "surface", "name": "t", "source": "cli", "commands": commands}
    command = surfaces.from_value("t", saved).commands[1]
    assert (command.unread, command.note) == (Unread.TIMED_OUT, "timed out after 15 s")


def test_an_interrupt_also_ends_what_a_task_starts_next():
    def ask_twice(prober):
        return [prober.run(["sleep", "60"]) for _ in range(2)]

    with pytest.raises(KeyboardInterrupt), probing(30, 1, sweep=False) as prober:
        asked = prober.pool.submit(ask_twice, prober)
        while not asked.running():
            time.sleep(0.01)
        raise KeyboardInterrupt
    assert [(run.exit_code, run.stopped) for run in asked.result()] == [(-signal.SIGKILL, None)] * 2
