"""Every example in the README and docs is run, in a folder that has what the examples name."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from datetime import date

import pytest
import yaml
from write_docs import PAGES, refreshed

from axibench.tokenizers import claude
from tests.logs import claude_log, lines
from tests.support import ROOT, needs_claude, needs_sandbox, posix_only

BLOCK = re.compile(r"(?s)(?:`([\w.]+)`:\n\n)?```(\w+)\n(.*?)```")
# Any other variable could lead `session --local` to the logs of whoever runs the tests, or give an example their key.
INHERITED = {"PATH", "PYTHONPATH", "LD_LIBRARY_PATH", "LANG", "TMPDIR", "XDG_CACHE_HOME", "PYTEST_CURRENT_TEST"}
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@pytest.fixture
def project(tmp_path, write, monkeypatch):
    shutil.copytree(ROOT / "datasets", tmp_path / "datasets")
    shutil.copy(ROOT / "tests/tools/mcp_server.py", tmp_path / "server.py")
    python = shlex.quote(sys.executable)
    tools = {"axibench": "-m axibench", "pip": "-m pip", "python": "", "mytool": f"'{ROOT}/tests/tools/todo.py'"}
    for name, words in tools.items():
        write(f"bin/{name}", f'#!/bin/sh\nexec {python} {words} "$@"\n').chmod(0o755)
    for number, folder in enumerate(["logs/gh", "logs/gh-axi", "claude/projects/demo"]):
        log = lines(claude_log([("gh pr list", '[{"number": 1}]')], session=f"s{number}"))
        write(f"{folder}/log.jsonl", log.replace("2026-12-01", str(date.today())))
    for name in set(os.environ) - INHERITED:
        monkeypatch.delenv(name)
    (tmp_path / "home").mkdir()
    settings = {"HOME": "home", "CLAUDE_CONFIG_DIR": "claude", "GITHUB_STEP_SUMMARY": "step.md"}
    for name, path in settings.items():
        monkeypatch.setenv(name, str(tmp_path / path))
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.chdir(tmp_path)


def shell(script):
    done = subprocess.run(["sh", "-ec", script], stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert done.returncode in ((0, 3) if "audit" in script else (0,)), f"{script}\n{done.stdout}{done.stderr}"


@needs_sandbox
@each_page
def test_the_examples_run(page, project, write):
    names = {}
    for file, language, text in BLOCK.findall(page.read_text("utf-8")):
        if file:
            write(file, text)
        elif language == "sh":
            for line in text.splitlines():
                if claude.available() or "claude" not in line:
                    shell(line)
        elif language == "yaml":
            shell(yaml.safe_load(text)[0]["run"])
        elif language == "python":
            exec(text, names)
        else:
            assert language in ("console", "text", "toml", "json")
    for name in [name for name in names if name.startswith("test_")]:
        names[name]()


@each_page
@needs_claude
@needs_sandbox
def test_output_and_generated_tables_are_fresh(page):
    text = page.read_text("utf-8")
    assert text == refreshed(text), "run `python scripts/write_docs.py`"


@each_page
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        if path.startswith("https://"):
            continue
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]


def test_the_readme_lists_every_page():
    assert all(f"docs/{page.name}" in PAGES[0].read_text("utf-8") for page in PAGES[1:])


@posix_only
def test_the_tutorial_quotes_what_its_steps_print(project, write):
    blocks = BLOCK.findall((ROOT / "docs/tutorial.md").read_text("utf-8"))
    for file, _, text in blocks:
        if file:
            write(file, text)
    script = "".join(text for _, language, text in blocks if language == "sh")
    printed = subprocess.run(["sh", "-ec", script], stdin=subprocess.DEVNULL, capture_output=True, text=True).stdout
    quotes = [text.strip() for _, language, text in blocks if language == "text"]
    assert quotes
    for quote in quotes:
        assert quote.lower() in printed.lower()  # a terminal capitalises what a pipe does not
