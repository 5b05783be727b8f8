"""What several test modules share: paths, the real CLI, and values to draw."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import strategies as st

from axibench.execution import sandbox
from axibench.tokenizers import claude

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared"
CORPUS = SHARED / "corpus"
CAPTURED = ROOT / "datasets" / "captured"
AXIBENCH = [sys.executable, "-m", "axibench"]

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the outside test data in ../shared is absent")
needs_claude = pytest.mark.skipif(not claude.available(), reason="ctok needs Python 3.12")
needs_sandbox = pytest.mark.skipif(not sandbox.available(), reason="nothing can confine a program on this machine")
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals, permissions or a pseudo-terminal")


def cli(*words, stdin=None, env=None, **options):
    feed = (
        {"stdin": subprocess.DEVNULL} if stdin is None else {"input": stdin.encode() if type(stdin) is str else stdin}
    )
    done = subprocess.run(
        [*AXIBENCH, *map(str, words)], capture_output=True, env=os.environ | (env or {}), timeout=120, **feed, **options
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert "Traceback" not in done.stderr and "internal error" not in done.stdout, done.stdout + done.stderr
    return done


def cli_json(name, *words, **options):
    done = cli(name, "--json", *words, **options)
    assert done.returncode in (0, 3), done.stdout
    return json.loads(done.stdout)


def on_terminal(*words, columns=100):
    import pty

    reader, writer = pty.openpty()
    env = {**os.environ, "COLUMNS": str(columns), "TERM": "xterm", "NO_COLOR": ""}
    with subprocess.Popen([*AXIBENCH, *map(str, words)], stdin=writer, stdout=writer, stderr=writer, env=env):
        os.close(writer)
        shown = b""
        try:
            while data := os.read(reader, 65536):
                shown += data
        except OSError:
            pass
    os.close(reader)
    return shown.decode().replace("\r\n", "\n")


def python(code):
    return [sys.executable, "-c", code]


def by(report, table, key, value="tokens"):
    return {row[key]: row[value] for row in report.tables[table]}


def typed(value):
    """For comparing: True is not 1, and "1" is not 1, but 1.0 is."""
    if isinstance(value, dict):
        return {key: typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [typed(item) for item in value]
    return ("bool", value) if isinstance(value, bool) else value


AWKWARD = [
    *["", " ", "no", "null", "true", "12:30", "007", "42", "1e3", "0o17", "1.10", "2027-01-02", "a,b", "a|b", "a\nb"],
    *["a\rb", "a\tb", '"q"', "it's", "\\", "- x", "#1", "a: b", "[1]", "{x}", "日本語", "😀", "%s", "<b>", "\x7f", "é"],
]
strings = st.sampled_from(AWKWARD) | st.text(st.characters(codec="utf-8"), max_size=8)
numbers = st.integers() | st.sampled_from([2**53 + 1, 10**30]) | st.floats(allow_nan=False, allow_infinity=False)
scalars = st.none() | st.booleans() | numbers | strings
keys = st.sampled_from(["a", "b", "id", "name"]) | strings
flat_rows = st.lists(keys, min_size=1, max_size=4, unique=True).flatmap(
    lambda names: st.lists(st.fixed_dictionaries(dict.fromkeys(names, scalars)), min_size=1, max_size=4)
)
values = st.one_of(
    flat_rows,
    flat_rows.map(lambda rows: {"rows": rows}),
    flat_rows.map(lambda rows: {"total_count": 847, "items": rows}),
    st.recursive(
        scalars, lambda inner: st.lists(inner, max_size=4) | st.dictionaries(keys, inner, max_size=4), max_leaves=12
    ).filter(lambda value: isinstance(value, dict | list)),
)
