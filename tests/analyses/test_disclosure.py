import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import axibench
from tests.support import CORPUS, ROOT, by, cli_json, needs_sandbox, needs_shared, python

TOOLS = ROOT / "tests" / "tools"


def strategy(report, name, touched):
    return next(row for row in report.tables["strategies"] if (row["strategy"], row["touched"]) == (name, touched))


def test_tmux_reproduces_the_study():
    report = axibench.disclosure(round_trip=600)
    found = [strategy(report, *pair)["tokens"] for pair in [("manifest", 1), ("slice", 1), ("slice", 12)]]
    assert [*found, max(by(report, "resources", "resource").values())] == pytest.approx([1517, 138, 1660, 246], rel=0.1)
    assert list(by(report, "resources", "resource", "commands").values()) == [8, 9, 10, 5, 6, 4, 4, 4, 5, 4, 3, 4]
    (slices,) = [row for row in report.tables["break_even"] if row["strategy"] == "slice"]
    assert (round(slices["without_trips"]), round(slices["with_trips"])) == (11, 3)


@pytest.mark.parametrize("trip", [0, 600])
def test_break_even_is_where_the_table_turns(trip):
    report = axibench.disclosure(resources=40, verbs=3, round_trip=trip)
    for name, point in by(report, "break_even", "strategy", "with_trips").items():
        for touched in range(1, 41):
            if point is not None and abs(touched - point) > 0.1:
                dearer = (
                    strategy(report, name, touched)["with_trips"] > strategy(report, "manifest", touched)["with_trips"]
                )
                assert dearer == (touched > point), (name, touched)
    assert report.findings["recommendation"].startswith(
        min(report.tables["typical"], key=lambda row: row["usd"])["strategy"]
    )


@pytest.mark.parametrize(("levels", "commands"), [(1, 12), (2, 16), (3, 36)])
def test_a_generated_surface_has_the_size_asked_for(levels, commands):
    (totals,) = axibench.disclosure(resources=4, verbs=3, levels=levels).tables["totals"]
    assert (totals["commands"], totals["depth"]) == (commands, levels)


@needs_sandbox
@pytest.mark.parametrize("framework", ["argparse", "click", "typer"])
def test_a_real_cli(framework, o200k, tmp_path):
    tool = [sys.executable, "notes.py", framework]
    result = cli_json("disclosure", "--save", tmp_path / "s.json", "--", *tool, cwd=TOOLS)
    pages = {row["path"]: row["tokens"] for row in result["tables"]["pages"]}
    assert set(pages) == {"", "list", "tag", "tag show", "tag delete"}
    assert "not_read" not in result["findings"]
    env = {name: value for name, value in os.environ.items() if name != "GITHUB_ACTIONS"} | {
        "COLUMNS": "80",
        "NO_COLOR": "1",
    }

    def printed(path):
        return subprocess.check_output([*tool, *path.split(), "--help"], cwd=TOOLS, env=env).decode()

    with ThreadPoolExecutor() as pool:
        assert list(pages.values()) == [o200k(page) for page in pool.map(printed, pages)]
    assert axibench.disclosure(tmp_path / "s.json").tables == result["tables"]
    saved = {" ".join(each["path"]): each for each in json.loads((tmp_path / "s.json").read_text("utf-8"))["commands"]}
    assert saved["list"]["flags"] == ["--limit"] and saved["tag show"]["args"] == ["<name>"]


def test_limits():
    tool = [sys.executable, TOOLS / "notes.py", "argparse"]
    assert by(axibench.disclosure(command=tool, depth=1), "pages", "path", "not_read")["tag show"] == "past --depth"
    assert axibench.disclosure(command=tool, max_pages=2).tables["totals"][0]["pages_read"] == 2


def test_boilerplate(o200k):
    footer = "Read the whole manual on our site, or ask in the forum.\n"
    commands = [{"path": path, "page": f"{path}\n{footer}"} for path in ([], ["a"], ["b"])]
    (block,) = axibench.disclosure(
        {"schema": 1, "kind": "surface", "name": "t", "source": "cli", "commands": commands}
    ).tables["boilerplate"]
    assert (block["pages"], block["repeated"]) == (3, 2 * o200k(footer))


def test_a_live_server_is_followed_through_its_pages():
    tools = [{"name": f"get_{page}", "description": "Gets it.", "inputSchema": {"type": "object"}} for page in range(3)]
    live = axibench.disclosure(command=[sys.executable, TOOLS / "mcp_server.py"], mcp=True)
    assert live.tables == axibench.disclosure({"jsonrpc": "2.0", "result": {"tools": tools}}).tables


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"command": ["no-such-program-here"]}, "not found"),
        ({"command": python("import sys; sys.exit('no token set')"), "mcp": True}, "no token set"),
        ({"command": python("import time; time.sleep(60)"), "mcp": True, "timeout": 0.5}, "timed out"),
        ({"command": python("while True: print('x' * 2**20, end='')"), "mcp": True, "timeout": 60}, "far more"),
        ({"surface": {"a": 1}}, "neither"),
        ({"surface": {"tools": []}}, "no tools"),
        ({"surface": {"kind": "surface", "schema": 2}}, "newer"),
        (
            {
                "surface": {
                    "kind": "surface",
                    "schema": 1,
                    "name": "t",
                    "source": "cli",
                    "commands": [{"path": ["a", "b"]}],
                }
            },
            "damaged",
        ),
    ],
)
def test_errors(options, message):
    with pytest.raises(axibench.AxibenchError, match=message):
        axibench.disclosure(**options)


@needs_shared
def test_githubs_tool_list():
    report = axibench.disclosure(CORPUS / "mcp/github.tools-list.json")
    assert (len(report.tables["pages"]), strategy(report, "manifest", 1)["tokens"]) == (114, 24_277)


def test_a_saved_reply_that_has_more_pages_says_so():
    assert "only a part" in axibench.disclosure({"tools": [{"name": "a"}], "nextCursor": "2"}).result.about["surface"]
