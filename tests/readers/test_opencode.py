import gzip
import json
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from axibench.model.errors import UnreadableLog
from axibench.model.session import Usage, Voice
from axibench.readers.transcripts.locations import local_folders
from axibench.readers.transcripts.log import read_log
from axibench.readers.transcripts.opencode import OpenCode
from tests.readers.billed import corpus_totals, served, totals
from tests.support import CORPUS, cli_json, needs_shared

FIXTURES = Path(__file__).parent / "fixtures" / "opencode"
SQL = (FIXTURES / "opencode.sql").read_text()
EXPORT = FIXTURES / "export.json"
SERVED = served(FIXTURES) | {"tool_calls": 7}
TABLES = """
CREATE TABLE session (id, parent_id, time_created);
CREATE TABLE message (id, session_id, time_created, data);
CREATE TABLE part (id, message_id, session_id, data);
"""


def opened(path, script=SQL):
    path.parent.mkdir(parents=True, exist_ok=True)
    connection = sqlite3.connect(path, isolation_level=None)
    connection.execute("PRAGMA journal_mode = WAL")
    connection.executescript(script)
    return connection


@pytest.fixture
def database(tmp_path):
    path = tmp_path / "odd ?#% name" / "opencode" / "opencode.db"
    opened(path).close()
    return path


def files(folder):
    """By size and time: to read a database's files would release this process's locks on them."""
    return {path.name: (path.stat().st_size, path.stat().st_mtime_ns) for path in folder.iterdir()}


def test_the_bill_is_what_the_server_returned_though_a_fork_and_an_export_repeat_it(database):
    before = files(database.parent)
    assert totals(database) == totals(database.parent) == totals(database, EXPORT) == SERVED
    assert files(database.parent) == before


def test_a_subagent_is_a_context_of_its_parents_session(database):
    parent, child, fork = read_log(str(database)).sessions
    assert parent.id == child.id != fork.id
    assert [len(each.requests) for each in (parent, child, fork)] == [7, 2, 8]
    assert read_log(str(EXPORT)).sessions == [parent]


def test_results_are_what_the_model_saw():
    (session,) = read_log(str(EXPORT)).sessions
    fruit, missing, long, silent, unread, _ = session.calls
    assert (fruit.output, fruit.failed, fruit.cut) == ("apple\npear\n", False, False)
    assert missing.failed and missing.invocation.program == "ls"
    assert long.cut and "truncated" in long.output and long.body.isspace()
    assert (silent.output, silent.body) == ("(no output)", "")
    assert (unread.output, unread.failed) == ("File not found: /project/missing.txt", True)
    assert [each.voice for each in session.passages] == [Voice.PROMPT, Voice.REASONING, Voice.REPLY]
    first = session.requests[0]
    assert (first.model, first.provider, first.reasoning, first.time) == ("gpt-5", "mock", 5, "2027-01-04T13:33:33")


@pytest.mark.parametrize("left", [None, ("", "-wal", "-shm"), ("", "-wal")], ids=["open", "crashed", "copied"])
def test_rows_in_the_write_ahead_log_are_read_and_no_file_changes(tmp_path, left):
    path = tmp_path / "live" / "opencode.db"
    with closing(opened(path)):
        if left:
            (tmp_path / "left").mkdir()
            for suffix in left:
                shutil.copy(f"{path}{suffix}", tmp_path / "left")
            path = tmp_path / "left" / path.name
        before = files(path.parent)
        (row,) = cli_json("session", path)["tables"]["totals"]
        assert files(path.parent) == before
    assert {name: row[name] for name in SERVED} == SERVED


def test_local_finds_the_database_and_not_the_keys(database, monkeypatch):
    (database.parent / "auth.json").write_text("{}")
    monkeypatch.setattr(os, "environ", {"XDG_DATA_HOME": str(database.parents[1]), "HOME": str(database.parent)})
    assert OpenCode.folders() == [str(database)]
    assert str(database) in local_folders()


def test_damage_costs_only_the_damaged_record(database, write):
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute("UPDATE part SET data = '{' WHERE rowid = 1")
    assert read_log(str(database)).skipped_lines == 1
    assert totals(database) == SERVED
    export = json.loads(EXPORT.read_text())
    export["messages"][0] = 7
    assert totals(write("odd.json", json.dumps(export))) == totals(EXPORT)
    assert totals(write("cut.json", EXPORT.read_text()[:-200]))["requests"] == 6


def test_what_cannot_be_measured_is_refused_by_name(database, write):
    piece = {"id": "msg_1", "sessionID": "ses_1", "role": "assistant", "tokens": {"input": 5}}
    for path, words in [
        (FIXTURES / "run.jsonl", "run --format json"),
        (write("msg_1.json", json.dumps(piece, indent=2)), "old storage folder"),
        (write("cut.db", database.read_bytes()[:5000]), "SQLite could not read it"),
        (write("opencode.db.gz", gzip.compress(database.read_bytes())), "compressed"),
    ]:
        with pytest.raises(UnreadableLog, match=words):
            read_log(str(path))


@pytest.mark.parametrize(("total", "output"), [(130, 30), (120, 20), (None, 30)])
def test_reasoning_is_added_unless_the_total_shows_that_output_has_it(write, total, output):
    tokens = {"total": total, "input": 70, "output": 20, "reasoning": 10, "cache": {"read": 25, "write": 5}}
    answer = {"info": {"role": "assistant", "tokens": tokens}, "parts": []}
    aborted = {"info": {"role": "assistant", "tokens": {"input": 0}}, "parts": [{"type": "step-start"}]}
    path = write("export.json", json.dumps({"info": {"id": "ses_1"}, "messages": [answer, aborted]}))
    assert [each.usage for each in read_log(str(path)).sessions[0].requests] == [Usage(70, 5, 25, output)]


def test_version_2_as_an_export_and_as_a_database(write, tmp_path):
    billed = {"model": {"id": "gpt-5", "providerID": "openai"}, "tokens": {"input": 100, "output": 20}, "cost": 0.25}
    done = {"status": "completed", "input": {"command": "ls"}, "content": [{"type": "text", "text": "a.txt"}]}
    failed = {"status": "error", "input": {}, "error": {"type": "tool.execution", "message": "No such file"}}
    tools = [
        {"type": "tool", "id": "a", "name": "shell", "state": done},
        {"type": "tool", "id": "b", "name": "edit", "state": failed},
    ]
    messages = [
        {"type": "user", "text": "Go"},
        {"type": "assistant", "content": tools, **billed},
        {"type": "compaction", "status": "completed", "summary": "So far", **billed},
        {"type": "assistant", "content": [{"type": "text", "text": "Done"}], **billed},
    ]
    path = tmp_path / "opencode.db"
    tables = (
        "CREATE TABLE session_v2 (id); CREATE TABLE session_message (id, session_id, type, seq, time_created, data)"
    )
    with closing(opened(path, TABLES + tables)) as connection:
        connection.execute("INSERT INTO session_v2 VALUES ('ses_1')")
        for seq, message in enumerate(messages):
            message["time"] = {"created": 1_790_000_000_000 + seq}
            row = (f"msg_{seq}", message["type"], seq, message["time"]["created"], json.dumps(message))
            connection.execute("INSERT INTO session_message VALUES (?, 'ses_1', ?, ?, ?, ?)", row)
    (session,) = read_log(str(write("flat.json", json.dumps({"info": {"id": "ses_1"}, "messages": messages})))).sessions
    assert read_log(str(path)).sessions == [session]
    assert [(each.epoch, each.usage.input) for each in session.requests] == [(0, 100), (0, 100), (1, 100)]
    assert [(call.invocation.name, call.output, call.failed) for call in session.calls] == [
        ("ls", "a.txt", False),
        ("edit", "No such file", True),
    ]
    assert [each.voice for each in session.passages] == [Voice.PROMPT, Voice.SUMMARY, Voice.REPLY]
    assert session.stated_usd == 0.75


@needs_shared
@pytest.mark.parametrize("name", ["parts-edit.jsonl", "parts-long.jsonl"])
def test_the_corpus_totals_through_native_files(name, write, tmp_path):
    messages = []
    for line in (CORPUS / "harnesses" / "opencode" / name).read_text().splitlines():
        row = json.loads(line)
        if row["_role"] == "user" or row["type"] == "step-start":
            messages.append({"info": {"role": row["_role"], "time": {"created": row["_ts"]}}, "parts": []})
        messages[-1]["parts"].append({key: value for key, value in row.items() if not key.startswith("_")})
    path = tmp_path / "opencode.db"
    with closing(opened(path, TABLES + "INSERT INTO session VALUES ('ses_1', NULL, 0); BEGIN")) as connection:
        for index, message in enumerate(messages):
            row = (index, message["info"]["time"]["created"], json.dumps(message["info"]))
            connection.execute("INSERT INTO message VALUES (?, 'ses_1', ?, ?)", row)
            for place, part in enumerate(message["parts"]):
                connection.execute("INSERT INTO part VALUES (?, ?, 'ses_1', ?)", (place, index, json.dumps(part)))
        connection.commit()
    export = write("export.json", json.dumps({"info": {"id": "ses_1"}, "messages": messages}, indent=2))
    assert totals(path) == totals(export) == corpus_totals(f"harnesses/opencode/{name}")
