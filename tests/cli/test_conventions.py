"""The rules that every command keeps, through the real CLI."""

import json
import os
import re
import shlex
import signal
import subprocess
import sys
import time

import psutil
import pytest
import toon

import axibench
from axibench.cli import main, parser
from axibench.cli.command import COMMANDS
from tests.support import AXIBENCH, CAPTURED, cli, cli_json, on_terminal, posix_only, python

PIP_LIST = CAPTURED / "pip-list.json"


@pytest.mark.parametrize("flag", ["--version", "-v", "-V"])
def test_version(flag):
    assert cli(flag).stdout == axibench.__version__ + "\n"


def test_the_home_view_is_not_the_help_page():
    home = toon.decode(cli().stdout)
    assert {"bin", "description", "commands", "help"} <= set(home)
    assert cli("--help").stdout.startswith("usage:")


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_examples_and_names_its_flags_on_a_mistake(name):
    page = cli(name, "--help").stdout
    assert f"axibench {name}" in page.partition("examples:")[2]
    done = cli(name, "--bogus")
    assert (done.returncode, done.stderr) == (2, "")
    assert "--bogus" in done.stdout
    assert set(re.findall(r"(?m)^  (?:-\w, )?(--[\w-]+)", page)) <= set(re.findall(r"--[\w-]+", done.stdout))


@pytest.mark.parametrize(
    ("words", "stdin", "status", "message"),
    [
        (["comapre"], None, 2, "Commands: compare"),
        (["compare", PIP_LIST, "-f", "tooon"], None, 2, "Choose from: toon"),
        (["compare", PIP_LIST, "--limit", "x"], None, 2, "whole number"),
        (["compare", PIP_LIST, "--rows", "3"], None, 2, "use --limit"),
        (["compare", "--"], None, 2, "no command"),
        (["compare", "missing.json"], None, 1, "No such file"),
        (["compare"], "", 1, "pipe is empty"),
        (["count"], "", 1, "pipe is empty"),
        (["count"], None, 2, "no source"),
        (["encode"], "Some words.", 1, "--step"),
        (["compare", "--timeout", "0.3", "--", *python("import time; time.sleep(30)")], None, 1, "timed out"),
        (["encode", PIP_LIST, "-f", "toml"], None, 1, "object at the root"),
    ],
)
def test_errors_go_to_standard_output_with_their_fix(words, stdin, status, message):
    done = cli(*words, stdin=stdin)
    assert (done.returncode, done.stderr) == (status, "")
    assert message in done.stdout and set(toon.decode(done.stdout)) == {"error", "help"}


def test_an_error_is_json_under_json():
    assert "missing.json" in json.loads(cli("compare", "missing.json", "--json").stdout)["error"]


def test_every_kind_of_source_gives_the_same_counts():
    def counts(*words, **options):
        return [(row["format"], row["tokens"]) for row in cli_json("compare", *words, **options)["tables"]["formats"]]

    printing = python(f"print(open({str(PIP_LIST)!r}).read(), end='')")
    assert counts(PIP_LIST) == counts(stdin=PIP_LIST.read_bytes()) == counts("--", *printing)


def test_built_in_data_says_so_first():
    lines = cli("compare").stdout.splitlines()
    assert "built-in" in lines[0] and len(lines) < 24


def test_the_same_input_gives_the_same_bytes():
    runs = [
        cli("compare", CAPTURED, "--json", env={"PYTHONHASHSEED": seed, "LC_ALL": locale}).stdout
        for seed, locale in ("1C", ("2", "C.UTF-8"))
    ]
    assert runs[0] == runs[1]


def test_encode_piped_into_count_gives_compares_figure():
    counted = cli_json("count", stdin=cli("encode", PIP_LIST, "-f", "yaml").stdout)["tables"]["counts"]
    assert counted[0]["tokens"] == cli_json("compare", PIP_LIST, "-f", "yaml")["tables"]["formats"][0]["tokens"]


@pytest.mark.parametrize(
    "words", [[], ["generate"], ["compare", "it's $HOME.json"], ["compare", "--dataset", "nested"]]
)
def test_hints_work(words, write, tmp_path):
    write("it's $HOME.json", PIP_LIST.read_bytes())
    hints = re.findall(r"`axibench ([^`<]*)`", " ".join(toon.decode(cli(*words, cwd=tmp_path).stdout)["help"]))
    assert hints
    for hint in hints:
        assert cli(*shlex.split(hint), cwd=tmp_path).returncode == 0, hint


def test_output_files(write, tmp_path):
    source = write("in.json", PIP_LIST.read_bytes())
    cli("compare", source, "-o", "r.JSON", "-o", "r.md", "-o", "r.csv", cwd=tmp_path)
    assert json.loads((tmp_path / "r.JSON").read_text())["kind"] == "compare"
    assert "| toon |" in (tmp_path / "r.md").read_text("utf-8")
    assert (tmp_path / "r.csv").read_text().startswith("payload,")
    for target, message in [("in.json", "also an input"), ("no/r.json", "does not exist"), ("r.docx", "End its name")]:
        assert message in cli("compare", source, "-o", target, cwd=tmp_path).stdout
    assert "also an input" in cli("compare", tmp_path, "-o", source).stdout
    assert source.read_bytes() == PIP_LIST.read_bytes()
    assert len(list(tmp_path.iterdir())) == 4


def test_heavy_libraries_load_only_when_used():
    code = f"import sys, axibench; repr(axibench.compare({str(PIP_LIST)!r})); print(*sys.modules)"
    loaded = set(subprocess.check_output(python(code), text=True).split())
    assert not loaded & {"pandas", "matplotlib", "numpy", "gigatoken", "genai_prices", "ctok", "socket"}


@posix_only
def test_a_terminal_gets_bars_and_no_escapes_from_the_payload(write):
    assert "█" in on_terminal("compare", PIP_LIST)
    assert "\x1b[2J" not in on_terminal("encode", write("a.json", '{"a": "\\u001b[2J"}'), "-f", "plain")


@posix_only
def test_a_closed_pipe_is_quiet():
    with subprocess.Popen(
        [*AXIBENCH, "generate", "list", "--rows", "9000"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


@posix_only
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_no_process(number):
    def heed_interrupts():  # a shell starts its background jobs deaf to them
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    argv = [*AXIBENCH, "compare", "--", "sleep", "60"]
    with subprocess.Popen(argv, stderr=subprocess.PIPE, preexec_fn=heed_interrupts) as process:
        while not (children := psutil.Process(process.pid).children()):
            time.sleep(0.02)
        time.sleep(0.2)
        os.kill(process.pid, number)
        assert (process.stderr.read(), process.wait()) == (b"", 130)
    assert not children[0].is_running()


@pytest.mark.parametrize("words", [("compare", "-o"), ("count", "-o"), ("disclosure", "--save")])
def test_a_file_that_the_command_names_is_not_replaced(words, write):
    tool = write("tool.json", "print('[1]')")
    done = cli(*words, tool, "--", sys.executable, tool)
    assert "is also an input" in done.stdout and tool.read_text() == "print('[1]')"


def test_the_output_files_name_picks_the_format(tmp_path):
    for name in ("encode", "generate"):
        cli(name, "--dataset", "list", "-o", tmp_path / "out.CSV")
        assert (tmp_path / "out.CSV").read_text().startswith("number,title")


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("a -t x --tokenizers=y -tz -t=w b", (["a", "b"], {"tokenizers": ["x", "y", "z", "w"]})),
        ("- --limit -1 --select=a=b --limit 2", (["-"], {"limit": "2", "select": "a=b"})),
        ("--limit", "--limit needs a value"),
        ("--select --json", "--select needs a value"),
        ("--json=1", "--json takes no value"),
        ("--lim 3", "unknown flag --lim"),
    ],
)
def test_the_spellings_of_a_flag(words, expected):
    if isinstance(expected, str):
        with pytest.raises(axibench.UsageError, match=expected):
            parser.parse("compare", main.load("compare"), words.split(), None)
    else:
        call = parser.parse("compare", main.load("compare"), words.split(), None)
        assert (call.sources, call.options) == expected
