"""OpenCode's SQLite database -> the records of its export, a session at a time. No file of the user's is changed."""

import json
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from axibench.model.errors import UnreadableLog
from axibench.readers.transcripts.base import WRONG_SHAPE, Record

_NAME = "SQLite database"
_NESTED_TABLES = {"session", "message", "part"}  # OpenCode 1's
_FLAT_TABLE = "session_message"  # OpenCode 2's


def database_records(path: str) -> Iterator[Record | None]:
    """Each session, then its messages. A damaged row gives None."""
    try:
        with _untouched(Path(path).resolve()) as uri, closing(sqlite3.connect(uri, uri=True)) as database:
            database.row_factory = sqlite3.Row
            database.execute("BEGIN")  # one snapshot, whatever OpenCode writes meanwhile
            yield from _records(database)
    except sqlite3.Error as error:
        raise UnreadableLog(_NAME, f"SQLite could not read it ({error})") from None


@contextmanager
def _untouched(path: Path) -> Iterator[str]:
    """A URI that reads the database and creates or changes nothing beside it, which `mode=ro` alone would do.

    The latest rows are in the write-ahead log, `-wal`, and `-shm` is the index of that log.
    """
    log, index = Path(f"{path}-wal"), Path(f"{path}-shm")
    if not log.exists():
        modified = path.stat().st_mtime_ns
        yield f"{path.as_uri()}?immutable=1"  # which takes no lock
        if path.stat().st_mtime_ns != modified:
            raise UnreadableLog(_NAME, "it changed while it was being read; run this again")
    elif index.exists():
        yield f"{path.as_uri()}?mode=ro&readonly_shm=1"
    else:  # SQLite has to make an index, so it does that beside a copy
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(folder, path.name)
            shutil.copyfile(path, copy)
            shutil.copyfile(log, f"{copy}-wal")
            yield copy.as_uri()


def _records(database: sqlite3.Connection) -> Iterator[Record | None]:
    tables = {row["name"] for row in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
    if not (tables >= _NESTED_TABLES or _FLAT_TABLE in tables):
        yield {}  # another program's database is not empty, but no reader claims it
        return
    sessions: dict[str, Record] = {}
    for table in sorted(tables & {"session", "session_v2"}):
        for row in map(dict, database.execute(f"SELECT * FROM {table} ORDER BY rowid")):
            sessions[row["id"]] = {
                "id": row["id"],
                "parentID": row.get("parent_id"),
                "time": {"created": row.get("time_created")},
            }
    for id, info in sessions.items():
        yield {"info": info, "messages": []}
        if _is_flat(database, tables, id):
            yield from _flat_messages(database, id)
        else:
            yield from _nested_messages(database, id)


def _is_flat(database: sqlite3.Connection, tables: set[str], session: str) -> bool:
    """A session that was migrated is in both forms. The one that was used last is whole."""
    if _FLAT_TABLE not in tables:
        return False
    if not tables >= _NESTED_TABLES:
        return True
    query = """SELECT (SELECT max(time_created) FROM session_message WHERE session_id = :id AND type = 'assistant')
        > (SELECT coalesce(max(time_created), -1) FROM message WHERE session_id = :id) AS is_later"""
    return bool(database.execute(query, {"id": session}).fetchone()["is_later"])


def _nested_messages(database: sqlite3.Connection, session: str) -> Iterator[Record | None]:
    parts: dict[str, list[Record]] = {}
    for row in database.execute("SELECT id, message_id, data FROM part WHERE session_id = ? ORDER BY id", [session]):
        if part := _data(row, {"id": row["id"]}):
            parts.setdefault(row["message_id"], []).append(part)
        else:
            yield None
    query = "SELECT id, time_created, data FROM message WHERE session_id = ? ORDER BY time_created, id"
    for row in database.execute(query, [session]):
        info = _data(row, {"id": row["id"], "time": {"created": row["time_created"]}})
        yield {"info": info, "parts": parts.get(row["id"], [])} if info else None


def _flat_messages(database: sqlite3.Connection, session: str) -> Iterator[Record | None]:
    query = "SELECT id, type, time_created, data FROM session_message WHERE session_id = ? ORDER BY seq"
    for row in database.execute(query, [session]):
        yield _data(row, {"id": row["id"], "type": row["type"], "time": {"created": row["time_created"]}})


def _data(row: sqlite3.Row, columns: dict[str, Any]) -> Record | None:
    """A row's JSON leaves out what is in its other columns."""
    try:
        return {**columns, **json.loads(row["data"])}
    except WRONG_SHAPE:
        return None
