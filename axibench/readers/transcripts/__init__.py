"""Agent logs -> Sessions. A log's kind is told from its content. Logs are only ever read."""

import os
import re
from functools import lru_cache
from typing import NamedTuple

from axibench.model.errors import AxibenchError
from axibench.model.session import Session
from axibench.readers.files import STDIN, files_under, reading
from axibench.readers.transcripts.base import Reader
from axibench.readers.transcripts.claude_code import ClaudeCode
from axibench.readers.transcripts.codex import Codex
from axibench.readers.transcripts.messages import Messages
from axibench.readers.transcripts.records import SUFFIXES, Records
from axibench.readers.transcripts.simple import Simple

READERS: tuple[type[Reader], ...] = (ClaudeCode, Codex, Messages, Simple)


class Log(NamedTuple):
    sessions: list[Session]  # none if the file is not a log
    skipped_lines: int


def read(path: str) -> Log:
    records, reader, misshapen = Records(path), None, 0
    with reading("stdin" if path == STDIN else path):
        for record in records:
            if type(record) is not dict:
                misshapen += 1
                continue
            reader = reader or next((kind() for kind in READERS if kind.recognises(record)), None)
            try:
                if reader:
                    reader.feed(record)
            except (AttributeError, LookupError, TypeError, ValueError, RecursionError):
                misshapen += 1
    return Log(reader.sessions(records.digest) if reader else [], records.skipped + misshapen)


def logs_at(path: str) -> list[str]:
    """A folder's files, or a log with its subagents' logs."""
    if os.path.isdir(path):
        return [file for file in files_under(path, hidden=True) if file.lower().endswith(SUFFIXES)]
    if not os.path.isfile(path):
        return [path]
    folder, stem = os.path.dirname(path), os.path.splitext(path)[0]
    own = logs_at(os.path.join(stem, "subagents")) if os.path.isdir(os.path.join(stem, "subagents")) else []
    if os.path.basename(path).startswith("agent-"):
        return [path]
    older = [
        os.path.join(folder, name)
        for name in sorted(os.listdir(folder or "."))
        if re.fullmatch(r"agent-.*\.jsonl", name)
    ]
    return [path, *own, *(each for each in older if _session_id(each) and _session_id(each) == _session_id(path))]


def local_folders() -> list[str]:
    """Where Claude Code and Codex keep this user's logs."""
    claude = os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude,~/.config/claude"
    codex = os.environ.get("CODEX_HOME") or "~/.codex"
    places = [os.path.join(each, "projects") for each in claude.split(",")]
    places += [os.path.join(codex, name) for name in ("sessions", "archived_sessions")]
    if found := list(filter(os.path.isdir, map(os.path.expanduser, places))):
        return found
    raise AxibenchError(
        "no Claude Code or Codex log folder was found", "Name the folder, or set CLAUDE_CONFIG_DIR or CODEX_HOME"
    )


def not_a_log(path: str) -> AxibenchError:
    return AxibenchError(
        f"{'stdin' if path == STDIN else path}: no agent log here: "
        "it is empty, not UTF-8 JSON (as in Windows-1252), or of an unknown kind",
        "Give Claude Code or Codex logs, an OpenAI or Anthropic message array, or JSON Lines of command and output",
    )


@lru_cache(4096)
def _session_id(path: str) -> bytes:
    with reading(path), open(path, "rb") as file:
        found = re.search(rb'"sessionId": ?"([^"]+)"', file.read(2**18))
    return found[1] if found else b""
