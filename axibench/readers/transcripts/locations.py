"""Finds the files that may hold agent logs."""

import os
import re
from functools import lru_cache

from axibench.model.errors import AxibenchError
from axibench.readers.files import STDIN, files_under, reading
from axibench.readers.transcripts import READERS
from axibench.readers.transcripts.records import SUFFIXES

_HEAD = 2**18  # bytes searched for a session's id, which may follow a long first prompt


def logs_at(path: str) -> list[str]:
    """A folder's files, or a log with its subagents' logs. Links are resolved, so that no file is read twice."""
    if os.path.isdir(path):
        files = _logs_under(path)
    elif os.path.isfile(path):
        files = [path, *_subagents_of(path)]
        for reader in READERS:
            for folder in filter(os.path.isdir, reader.subagent_folders(path)):
                files += _logs_under(folder)
    else:
        return [path]  # a pipe, or a mistake that reading it will name
    return [os.path.realpath(file) if file != STDIN and os.path.isfile(file) else file for file in files]


def companions_of(log: str) -> list[str]:
    """The other files that reading a log may depend on. An SQLite database has its latest rows in `-wal`."""
    return [f"{log}-wal", *(file for reader in READERS for file in reader.companions(log))]


def local_folders() -> list[str]:
    """Where the harnesses keep this user's logs."""
    places = [folder for reader in READERS for folder in reader.folders()]
    if found := list(filter(os.path.exists, dict.fromkeys(map(os.path.expanduser, places)))):
        return found
    raise AxibenchError("no harness's log folder was found", "Name the folder. docs/harnesses.md says where each is")


def _logs_under(folder: str) -> list[str]:
    return [file for file in files_under(folder, hidden=True) if file.lower().endswith(SUFFIXES)]


def _subagents_of(log: str) -> list[str]:
    """Claude Code keeps them in a folder named after the log. Its older versions kept them beside the log."""
    folder, name = os.path.split(log)
    if name.startswith("agent-"):
        return []
    own_folder = os.path.join(os.path.splitext(log)[0], "subagents")
    found = _logs_under(own_folder) if os.path.isdir(own_folder) else []
    for neighbour in sorted(os.listdir(folder or ".")):
        if re.fullmatch(r"agent-.*\.jsonl", neighbour):
            path = os.path.join(folder, neighbour)
            if _session_id(path) and _session_id(path) == _session_id(log):
                found.append(path)
    return found


@lru_cache(4096)
def _session_id(path: str) -> bytes:
    with reading(path), open(path, "rb") as file:
        found = re.search(rb'"sessionId": ?"([^"]+)"', file.read(_HEAD))
    return found[1] if found else b""
