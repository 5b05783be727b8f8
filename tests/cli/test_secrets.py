"""No form of output holds a secret that a command was handed, or printed."""

import json
import random
import string
import sys

import pytest

from tests.support import cli, cli_json, needs_sandbox

FLAG, VARIABLE, IN_URL = "marzipan", "liquorice", "butterscotch"  # plain words: only place or value gives them away
SHAPED = "".join(random.Random(0).choices(string.ascii_letters + string.digits, k=40))
ENV = {"LEAKY_TOKEN": VARIABLE}
TOOL = f"""
import json, os, sys
words = sys.argv[1:]
handed = [os.environ["LEAKY_TOKEN"], *(b for a, b in zip(words, words[1:]) if a == "--token")]
# Padded so that an excerpt's cut falls inside a secret.
said = f"as {{' '.join(handed)}} at pg://bob:{IN_URL}@db ".ljust(86, ".") + " {SHAPED} "
if "--help" in words and "broken" not in words:
    print(f"usage: leaky COMMAND\\n\\nSigned in {{' '.join(handed)}} on every page of this tool, with its defaults")
    print("\\ncommands:\\n  list  List them\\n  view  Show one" if not {{"list", "view"}} & set(words) else words[-2])
elif "list" in words:
    print(json.dumps({{"{SHAPED}": 1, "pg://bob:{IN_URL}@db": 2, "users": dict.fromkeys(handed, 3)}}))
else:
    sys.exit("refused " + said * 2)
"""


@pytest.fixture
def tool(write):
    return [sys.executable, str(write("leaky.py", TOOL)), "--token", FLAG]


def assert_clean(*texts):
    for text in texts:
        assert text.strip()
        for secret in (FLAG, VARIABLE, IN_URL, SHAPED):
            assert secret[:5] not in text


def saved(folder, *suffixes):
    paths = [folder / f"out{suffix}" for suffix in suffixes]
    return paths, [word for path in paths for word in ("-o", path)]


@pytest.mark.parametrize("name", ["count", "compare", "profile"])
def test_a_measured_command(name, tool, tmp_path):
    paths, outputs = saved(tmp_path, ".json", ".md", ".csv")
    done = cli(name, *outputs, "--", *tool, "list", env=ENV)
    assert done.returncode == 0
    assert_clean(done.stdout, *(path.read_text("utf-8") for path in paths))


def test_a_hint_repeats_only_a_command_without_secrets(tool):
    assert "-- <command>`" in cli("compare", "--", *tool, "list", env=ENV).stdout
    assert "leaky.py list`" in cli("compare", "--", *tool[:2], "list", env=ENV).stdout
    assert_clean(cli("compare", "--", *tool[:2], "list", VARIABLE, env=ENV).stdout)


def test_a_selection(write):
    path = write("keys.json", json.dumps({SHAPED: [{"a": 1}, {"a": 2}]}))
    assert_clean(*(cli("compare", path, "--select", f'"{SHAPED}"', *form).stdout for form in ([], ["--json"])))


def test_the_text_of_a_failed_command(tool):
    done = cli("compare", "--full", "--", *tool, "broken", env=ENV)
    assert done.returncode == 0 and "the command exited" in done.stdout
    assert_clean(done.stdout)


def test_an_error_that_quotes_a_command(tool):
    done = cli("disclosure", "--", *tool, "broken", env=ENV)
    assert done.returncode == 1 and "refused as *** ***" in done.stdout
    assert_clean(done.stdout)


def test_a_usage_error_that_quotes_an_argument():
    done = cli("compare", f"https://bob:{IN_URL}@example.com/x.json")
    assert "bob:***@example.com" in done.stdout


@needs_sandbox
def test_disclosure_and_its_saved_surface(tool, tmp_path):
    done = cli("disclosure", "--json", "--save", tmp_path / "surface.json", "--", *tool, env=ENV)
    assert "Signed in *** ***" in done.stdout
    assert_clean(done.stdout, (tmp_path / "surface.json").read_text("utf-8"))


def test_audit_in_every_form(tool, tmp_path):
    paths, outputs = saved(tmp_path, ".json", ".md", ".csv", ".html")
    scenarios = ["--scenario", f"list=list --token {FLAG}", "--scenario", f"error=view --token {FLAG}"]
    done = cli("audit", "--full", *scenarios, *outputs, "--", *tool[:2], env=ENV)
    assert done.returncode == 3 and "refused as ***" in done.stdout
    assert_clean(done.stdout, *(path.read_text("utf-8") for path in paths))


def test_check_and_its_snapshot(tool, write, tmp_path):
    write("axibench.toml", f"[[scenario]]\nkind = 'list'\ncommand = {json.dumps([*tool, 'list'])}\n")
    updated = cli("check", "--update", env=ENV, cwd=tmp_path)
    checked = cli("check", "--json", env=ENV, cwd=tmp_path)
    assert checked.returncode == 0
    assert_clean(updated.stdout, checked.stdout, (tmp_path / "axibench.snapshot.json").read_text("utf-8"))


def test_session_keeps_no_argument_that_stands_before_a_verb(write):
    lines = [json.dumps({"command": f"{program} {FLAG} restart", "output": "x"}) for program in ("service", "mycli")]
    rows = cli_json("session", write("log.jsonl", "\n".join(lines)))["tables"]["commands"]
    assert {row["command"] for row in rows} == {"service restart", "mycli restart"}
