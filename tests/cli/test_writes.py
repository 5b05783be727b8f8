"""No command replaces a file that it read, and none passes off a part of its output as the whole."""

import os
import subprocess
import sys

import pytest

import axibench
from tests.support import AXIBENCH, cli, posix_only, python

PAYLOAD = '[{"id": 1}]'
ECHO = python("print('[1]')")


@pytest.mark.parametrize(
    "words",
    [
        ["encode", "-o", "in/a.json", "in"],
        ["encode", "-o", "link.json", "in/a.json"],
        ["count", "-o", "in/a.json", "."],
        ["profile", "-o", "in/a.json", "in"],
        ["encode", "-o", "in/a.json", "--", *ECHO, "--from=in/a.json"],
        ["encode", "-o", "in/a.json", "--", *ECHO, "-fin/a.json"],
        ["encode", "-o", "in/a.json", "--", *ECHO, "@in/a.json"],
        ["compare", "-o", "in/a.json", "--", *ECHO, "jq . <in/a.json | head"],
        ["compare", "--dataset", "list", "-t", "o200k,in/a.json", "-o", "in/a.json"],
        ["disclosure", "-t", "in/a.json", "--save", "in/a.json"],
    ],
    ids=lambda words: " ".join([words[0], words[-1]]),
)
def test_an_input_is_not_replaced(words, write, tmp_path):
    source = write("in/a.json", PAYLOAD)
    os.link(source, tmp_path / "link.json")
    done = cli(*words, cwd=tmp_path)
    assert done.returncode == 2 and "is also an input" in done.stdout
    assert source.read_text() == PAYLOAD


def test_a_report_is_not_saved_over_what_its_command_read(write):
    source = write("a b.json", PAYLOAD)
    report = axibench.count(command=python(f"print(open({str(source)!r}).read())"))
    with pytest.raises(axibench.UsageError, match="also an input"):
        report.save(source)


@posix_only
@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("words", [["--version"], ["encode", "--dataset", "list"], ["compare", "missing.json"]])
def test_a_short_write_is_an_error(words, unbuffered, tmp_path):
    """A limit on the file's size acts as a disk that fills up after three bytes."""
    limited = (
        "import os, resource, sys; resource.setrlimit(resource.RLIMIT_FSIZE, (3, 3)); "
        "os.execv(sys.executable, sys.argv[1:])"
    )
    with open(tmp_path / "out", "wb") as out:
        done = subprocess.run(
            [sys.executable, "-c", limited, *AXIBENCH, *words],
            stdin=subprocess.DEVNULL,
            stdout=out,
            stderr=subprocess.PIPE,
            text=True,
            env=os.environ | {"PYTHONUNBUFFERED": unbuffered, "PYTHONDONTWRITEBYTECODE": "1"},
        )
    assert done.returncode == 1 and done.stderr.startswith("error: cannot write to standard output")
    assert "Traceback" not in done.stderr and "Exception" not in done.stderr


@posix_only
def test_a_file_in_a_folder_that_a_command_was_given_is_not_replaced(write, tmp_path):
    kept, beside = write("data/a.json", '[{"a": 1}]'), write("report.json", "{}")
    assert cli("compare", "-o", "data/a.json", "--", "grep", "-rh", "a", "data", cwd=tmp_path).returncode == 2
    assert kept.read_text() == '[{"a": 1}]'
    assert cli("count", "-o", "report.json", "--", "ls", ".", cwd=tmp_path).returncode == 0
    assert beside.read_text() != "{}"
