import json

import pytest

import axibench
from axibench.execution import probing
from axibench.execution.sandbox import SWITCH
from tests.support import by, needs_sandbox, posix_only

NAMES = "apple berry cherry date elder fig grape hazel iris juniper kiwi lemon".split()
GLOBAL = "Global options:\n" + "".join(f"  --{name}-mode  Sets how each {name} is handled\n" for name in NAMES)
POINTER = "\nShared options and notes: see `shop --help`\n"
SHORT = "Usage: shop $1 [OPTIONS]\n\nOptions:\n  --all  Every one\n"


def own(name):
    return f"Usage: shop {name}\nShows one {name}."


def shop(root, page):
    commands = [{"path": [], "page": root}, *({"path": [name], "page": page(name)} for name in NAMES)]
    return {"schema": 1, "kind": "surface", "name": "shop", "source": "cli", "commands": commands}


@pytest.mark.parametrize("on_root", [GLOBAL, ""])
def test_a_block_on_every_page_is_paid_once(on_root, o200k):
    root = "Usage: shop COMMAND\n"
    report = axibench.disclosure(shop(root + on_root, lambda name: f"{own(name)}\n\n{GLOBAL}"), touched=12)
    expected = o200k(root + GLOBAL) + sum(o200k(own(name) + POINTER) for name in NAMES)
    assert by(report, "changes", "change")["state-once"] == expected
    assert report.findings["recommendation"].startswith("state-once, a small change")
    dollars = [row["usd"] for row in report.tables["changes"]]
    assert dollars == sorted(dollars) and len(dollars) == len(report.tables["typical"]) + 1


def test_a_fix_that_saves_little_comes_after_the_restructuring():
    report = axibench.disclosure(shop("Usage: shop\n", lambda name: f"{f'About {name}. ' * 200}\n{GLOBAL}"))
    assert report.findings["recommendation"].startswith(report.tables["typical"][0]["strategy"])
    assert report.findings["small_change"].startswith("state-once")


def test_headings_and_a_lone_help_flag_are_no_block():
    report = axibench.disclosure(shop("Usage: shop\n", lambda name: f"{own(name)}\nOptions:\n  -h, --help  Help\n"))
    assert "state-once" not in by(report, "changes", "change")


@pytest.fixture
def asked(monkeypatch):
    """The words of each run that ended in -h."""
    runs, ask = [], probing.Prober.ask

    def recording(self, tool, words, *rest):
        if words[-1] == "-h":
            runs.append(words)
        return ask(self, tool, words, *rest)

    monkeypatch.setattr(probing.Prober, "ask", recording)
    return runs


@pytest.fixture
def tool(tmp_path):
    def make(on_h, row=""):
        listing = "".join(f"  {name}  Shows one\n" for name in NAMES)
        path = tmp_path / "shop"
        path.write_text(f"""#!/bin/sh
long() {{ echo "{SHORT}{row}\n{"More about $1. " * 60}"; }}
case "$1 $2" in
  -*) echo "Usage: shop COMMAND\n\nCommands:\n{listing}";;
  help*) exit 2;;
  *-h) {on_h};;
  *) long $1;;
esac
""")
        path.chmod(0o755)
        return [str(path)]

    return make


@needs_sandbox
def test_short_help_is_sampled_measured_and_saved(tool, asked, o200k, tmp_path):
    saved = tmp_path / "shop.json"
    report = axibench.disclosure(command=tool(f'echo "{SHORT}"'), save=saved, touched=12)
    root = by(report, "pages", "path")[""]
    every_page = root + sum(o200k(SHORT.replace("$1", name) + "\n") for name in NAMES)
    assert by(report, "changes", "change")["short-help"] == pytest.approx(every_page, rel=0.1)
    assert report.findings["recommendation"].startswith("short-help, a small change")
    assert len(asked) == 9
    assert axibench.disclosure(saved, touched=12).tables == report.tables


@needs_sandbox
@pytest.mark.parametrize(
    "on_h",
    [
        "long $1",
        f'echo "flag needs an argument: -h\n{SHORT}"; exit 125',
        f'echo "Error: unknown option -h\n{SHORT}"',
        'echo "Usage: shop $1 [OPTIONS]"',
        "echo 4.0K total",
    ],
)
def test_what_is_no_shorter_page_ends_the_sample(on_h, tool, asked):
    assert "short-help" not in by(axibench.disclosure(command=tool(on_h)), "changes", "change")
    assert len(set(asked)) == 1


@needs_sandbox
def test_h_is_not_asked_where_it_is_another_option(tool, asked):
    axibench.disclosure(command=tool("echo ran", row="  -h, --hostname NAME  The host\n"))
    assert asked == []


@needs_sandbox
def test_h_runs_confined(tool, asked, tmp_path):
    axibench.disclosure(command=tool(f"touch {tmp_path}/ran"))
    assert asked and not (tmp_path / "ran").exists()


@posix_only
@pytest.mark.parametrize("include_mutating", [False, True])
def test_h_is_never_asked_where_nothing_can_confine(include_mutating, tool, asked, monkeypatch):
    monkeypatch.setenv(SWITCH, "unavailable")
    axibench.disclosure(command=tool(f'echo "{SHORT}"'), include_mutating=include_mutating)
    assert not asked


@needs_sandbox
def test_a_file_is_set_against_a_crawl(tool, write):
    saved = write("old.json", json.dumps(shop("Usage: shop\n", own)))
    report = axibench.disclosure(saved, command=tool("long $1"))
    assert by(report, "sides", "surface", "commands") == {"shop (A)": 12, "shop (B)": 12}
