"""The suggested fields, what they drop, how they are steered, and the costliest field."""

import hashlib
import subprocess
import sys

import pytest

import axibench
from axibench.model.errors import AxibenchError


def digest(seed):
    return hashlib.sha256(str(seed).encode()).hexdigest()


def rows(**columns):
    return [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]


def suggested(value, **options):
    return axibench.profile(value, **options).findings["suggested_fields"].split(",")


TIMES = [f"2026-03-0{day}T10:00:00Z" for day in (1, 2, 3)]
HASHES = [digest(n) for n in range(3)]
BACKUPS = rows(
    time=TIMES,
    tree=[digest(each) for each in HASHES],
    paths=[["/srv/a"], ["/srv/b"], ["/srv/c"]],
    machine=["box"] * 3,
    id=HASHES,
    brief=[each[:8] for each in HASHES],
)
LINT = [
    {
        "filePath": f"src/m{n}.js",
        "messages": [
            {
                "ruleId": f"r{line}{n}",
                "severity": line,
                "message": f"Rule {line} is broken",
                "line": line + 5,
                "column": 9,
            }
            for line in (1, 2)
        ],
        "retired": [{"rule": f"old{k}{n}", "by": f"new{k}", "since": k} for k in range(3)],
    }
    for n in range(3)
]
SCHEMA = {"type": "object", "properties": {"path": {"type": "string", "description": "Where it is. " * 20}}}


def test_a_backup_keeps_its_time_and_its_short_id():
    assert suggested(BACKUPS) == ["brief", "paths", "time"]


def test_a_diagnostic_keeps_its_severity_and_the_costliest_field_is_a_subtree():
    report = axibench.profile(LINT)
    assert "messages.severity" in suggested(LINT)
    inclusive = next(row["inclusive"] for row in report.tables["fields"] if row["path"] == "[].retired")
    assert report.findings["costliest_field"] == f"[].retired, {inclusive} tokens"
    assert [row["field"] for row in report.tables["suggestion"] if not row["kept"]] == ["retired", "messages.column"]
    assert report.findings["suggestion_drops"].startswith("retired, messages.column")
    assert report.findings["with_every_step"].endswith("%, if you keep only the suggested fields")


@pytest.mark.parametrize("key", ["inputSchema", "parameters"])
def test_a_tool_keeps_its_schema(key):
    tools = [{"name": name, "title": name.upper(), "description": f"{name} it. " * 50, key: SCHEMA} for name in "ab"]
    assert suggested({"tools": tools}) == ["name", "description", key]
    assert axibench.profile({"tools": tools}).findings["costliest_field"].startswith("tools[].title")


def test_fields_of_unknown_names_are_judged_by_their_values():
    alerts = rows(
        zone=["eu"] * 3,
        ref=HASHES,
        what=["Disk is full", "Link is slow", "Fan has stopped"],
        weight=[1, 2, 3],
        grade=["high", "low", "high"],
        raised=TIMES,
    )
    assert suggested(alerts) == ["ref", "what", "grade", "raised"]


def test_the_headings_of_a_table():
    pods = rows(
        NAME=["web", "db", "job"],
        READY=["1/1", "1/1", "0/1"],
        STATUS=["Running", "Running", "Error"],
        RESTARTS=[0, 2, 5],
        AGE=["3d", "5h12m", "40s"],
    )
    assert suggested(pods) == ["NAME", "STATUS", "AGE", "READY"]


def test_nothing_is_suggested_for_measurements():
    assert "suggested_fields" not in axibench.profile([dict.fromkeys("abcdef", n) for n in range(5)]).findings


def test_steering():
    assert suggested(BACKUPS, keep="machine", drop=["[].brief"]) == ["id", "paths", "time", "machine"]
    assert suggested(LINT, keep="retired", drop="retired.by")[-2:] == ["retired.rule", "retired.since"]
    assert suggested(rows(a=[1, 2], b=[3, 4], c=[5, 6]), drop="b", limit=1) == ["a", "c"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"keep": "tiem"}, "no field is named 'tiem'"),
        ({"drop": "tiem"}, "no field is named 'tiem'"),
        ({"keep": "id", "drop": "id"}, "both kept and dropped"),
        ({"keep": "id", "fields": "time"}, "--fields replaces"),
        ({"drop": list(BACKUPS[0])}, "leaves no field"),
    ],
)
def test_steering_that_cannot_be_followed(options, cause):
    with pytest.raises(AxibenchError, match=cause):
        axibench.profile(BACKUPS, **options)


def test_the_next_step_has_the_steered_fields():
    command = [
        sys.executable,
        "-m",
        "axibench",
        "profile",
        "--dataset",
        "wide-list",
        "--keep",
        "url",
        "--drop",
        "state",
    ]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    fields = suggested(axibench.generate("wide-list"), keep="url", drop="state")
    assert "url" in fields and "state" not in fields
    assert f"--fields {','.join(fields)}`" in printed


def test_encode_prints_the_steered_step():
    steering = {"keep": "machine", "drop": "brief"}
    printed = axibench.encode(BACKUPS, "json", step="keep-fields", **steering)
    assert printed == axibench.encode(BACKUPS, "json", fields=suggested(BACKUPS, **steering))


def test_a_suggestion_that_hoisting_beats_says_so():
    same = rows(
        id=range(40),
        name=[f"n{n}" for n in range(40)],
        state=["waiting for a runner"] * 40,
        a=[{"x": [1, [2]]}] * 40,
        b=[2] * 40,
    )
    assert axibench.profile(same).findings["suggestion_saves"].startswith("no more than")
