import json
import sys

import pytest

import axibench
from axibench.analyses.masks import masked
from tests.support import ROOT, by, cli, needs_sandbox, posix_only

ISSUES = [{"number": number, "title": "A private title"} for number in range(5)]
FILE = '[[scenario]]\nname = "issue list"\nkind = "list"\nfile = "issues.json"\n'


def command(code, **keys):
    lines = (
        f"{key} = {json.dumps(value)}\n"
        for key, value in {"kind": "list", "command": [sys.executable, "-c", code], **keys}.items()
    )
    return "[[scenario]]\n" + "".join(lines)


@pytest.fixture
def project(write, tmp_path):
    write("issues.json", json.dumps(ISSUES))
    write("axibench.toml", FILE)
    axibench.check(tmp_path, update=True)
    return tmp_path


def test_a_breach_names_its_cause_and_exits_3(project, write, o200k):
    assert cli("check", cwd=project).returncode == 0
    grown = json.dumps([{**row, "body": {"text": "word " * 20}} for row in ISSUES])
    write("issues.json", grown)
    done = cli("check", "-o", "summary.md", cwd=project)
    assert done.returncode == 3
    assert f"`issue list` {o200k(json.dumps(ISSUES))} → {o200k(grown)} tokens: new field `[].body`, +" in done.stdout
    assert "| fail |" in (project / "summary.md").read_text("utf-8")
    assert cli("check", "--update", cwd=project).returncode == cli("check", cwd=project).returncode == 0


def test_the_tolerance_and_the_absolute_limit(project, write):
    write("issues.json", json.dumps([*ISSUES, ISSUES[0]]))
    assert "5 → 6 rows" in axibench.check(project).tables["budgets"][0]["cause"]
    write("axibench.toml", "tolerance = 30\n" + FILE)
    assert axibench.check(project).ok
    write("axibench.toml", FILE + "max_tokens = 10")
    assert "over max_tokens of 10" in axibench.check(project, update=True).tables["budgets"][0]["cause"]


def test_a_snapshot_is_stable_and_holds_no_output(project):
    path = project / "axibench.snapshot.json"
    before = path.read_text()
    axibench.check(project, update=True)
    assert path.read_text() == before and "private" not in before and "[].title" in before
    assert "also an input" in cli("check", "-o", path, cwd=project).stdout


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        (command("print(1)"), "missing from the snapshot"),
        (command("pass", name="issue list"), "printed nothing"),
        (command("print(1); exit(4)", name="issue list"), "exited 4"),
        (command("", name="issue list", command="no-such-program-here"), "not found"),
        (FILE.replace("issues.json", "gone.json"), "cannot read"),
        ("snapshot = false\n" + FILE, "no limit"),
        ("tolerance = 5", "no scenario"),
        (command("print(1)", kind="mutation"), "no scenario"),
    ],
)
def test_what_cannot_be_measured_fails(project, write, config, cause):
    write("axibench.toml", config)
    report = axibench.check(project)
    assert not report.ok and cause in report.tables["budgets"][0]["cause"]


def test_an_update_keeps_the_reading_of_a_scenario_that_cannot_run(project, write):
    write("axibench.toml", FILE.replace("issues.json", "gone.json") + command("print(1)", name="new"))
    assert not axibench.check(project, update=True).ok
    assert set(json.loads((project / "axibench.snapshot.json").read_text())["scenarios"]) == {"issue list", "new"}


@pytest.mark.parametrize("allowed", [False, True])
def test_a_mutation_runs_only_where_it_opts_in(project, write, allowed):
    write("axibench.toml", FILE + command("open('ran', 'w')", kind="mutation", allow_mutation=allowed))
    assert axibench.check(project, update=True).ok and (project / "ran").exists() == allowed


@pytest.mark.parametrize(
    ("config", "message"),
    [
        (FILE + "max_token = 5", "For example: max_tokens = 500"),
        ("tolerence = 5\n" + FILE, "For example: tolerance = 5"),
        (FILE + 'max_tokens = "5"', "cannot be '5'"),
        (FILE + 'mask = "("', "not a regular expression"),
        (FILE * 2, "two scenarios"),
        ("[[scenario]]\nname = 'a'", "needs a kind"),
        ('[[scenario]]\nkind = "list"\ncommand = "a | b"', "without a shell"),
        ("[scenario", "broken TOML"),
        ('tokenizer = "cl100k"\n' + FILE, "made with the tokenizer o200k"),
    ],
)
def test_a_broken_configuration_does_not_exit_3(project, write, config, message):
    write("axibench.toml", config)
    done = cli("check", cwd=project)
    assert done.returncode in (1, 2) and message in done.stdout


@pytest.mark.parametrize("content", ["[]", '{"kind": "snapshot", "schema": 2}', "<<<<<<< HEAD"])
def test_a_snapshot_that_cannot_be_read_is_left_alone(project, write, content):
    path = write("axibench.snapshot.json", content)
    assert cli("check", "--update", cwd=project).returncode == 1 and path.read_text() == content


def test_pyproject_saved_on_windows(project, write):
    (project / "axibench.toml").unlink()
    write("pyproject.toml", FILE.replace("[[", "[[tool.axibench.").replace("\n", "\r\n").encode("utf-16"))
    assert axibench.check(project).ok


def test_masks():
    def line(time, age, id, pid):
        return masked(json.dumps({"at": time, "age": age, "id": id, "pid": pid}), ["time", "id", r'"pid": (\d+)'])

    assert line("2026-03-04T05:06:07.123Z", "4m ago", "9f8e7d6", 1) == line(
        "2026-12-31T23:59:59Z", "3 days ago", "0a1b2c3", 98765
    )


@needs_sandbox
def test_the_help_tree(write, tmp_path, monkeypatch):
    monkeypatch.setenv("FAULTS", "variant-flat-when-small")  # two verbs a noun, so few pages to crawl
    write(
        "axibench.toml",
        f"command = {json.dumps([sys.executable, '-S', str(ROOT / 'tests/tools/todo.py')])}\n[help]\ntolerance = 0",
    )
    assert by(axibench.check(tmp_path, update=True), "budgets", "name", "status") == {"(help)": "pass"}
    monkeypatch.setenv("FAULTS", "variant-flat-when-small variant-third-level")
    assert "new page `tag colour" in axibench.check(tmp_path).tables["budgets"][0]["cause"]


def test_init(tmp_path, write):
    write("tool.py", 'print(\'[{"a": "x, y"}]\')')
    assert cli("check", "--init", "--", sys.executable, "tool.py", "issue", "list", cwd=tmp_path).returncode == 0
    written = (tmp_path / "axibench.toml").read_text()
    assert 'name = "tool.py issue list"' in written and 'kind = "list"' in written
    assert cli("check", cwd=tmp_path).returncode == 0
    assert (
        cli("check", "--init", "--", "ls", cwd=tmp_path).returncode == 2
        and (tmp_path / "axibench.toml").read_text() == written
    )


@pytest.mark.parametrize(
    ("code", "kind", "cause"),
    [
        ("print('[1]')", "error", "printed no error"),
        ("import sys; print('warning', file=sys.stderr)", "list", "nothing on standard output"),
        ("import sys; print('[1]'); print('word ' * 99, file=sys.stderr)", "list", "standard error"),
        pytest.param("import os; print('error', flush=True); os.abort()", "error", "signal", marks=posix_only),
    ],
)
def test_what_only_seems_to_be_within_its_limit(write, tmp_path, code, kind, cause):
    write("axibench.toml", "snapshot = false\n" + command(code, kind=kind, max_tokens=50))
    (row,) = axibench.check(tmp_path).tables["budgets"]
    assert row["status"] == "fail" and cause in row["cause"]


def test_a_list_that_collapses_is_no_gain(project, write):
    write("issues.json", '{"error": "not logged in"}')
    assert "5 → no rows" in axibench.check(project).tables["budgets"][0]["cause"]


def test_keys_that_are_secrets_or_addresses_stay_out_of_the_snapshot(project, write):
    write("issues.json", json.dumps({"someone@example.com": 1, "sk_live_a1B2c3D4e5F6g7H8": 2}))
    axibench.check(project, update=True)
    (reading,) = json.loads((project / "axibench.snapshot.json").read_text("utf-8"))["scenarios"].values()
    assert reading["parts"].keys() == {"(root)", "*"}


def test_init_does_not_run_a_mutation(tmp_path):
    with pytest.raises(axibench.UsageError, match="was not run"):
        axibench.check(tmp_path, init=True, command=["mytool", "delete", "3"])
    assert not list(tmp_path.iterdir())
