"""OpenCode's sessions, as `opencode export` writes them and as `opencode_database` gives them."""

import glob
import os

from axibench.model.errors import UnreadableLog
from axibench.model.session import Session
from axibench.readers.transcripts.base import WRONG_SHAPE, Reader, Record
from axibench.readers.transcripts.opencode_messages import Thread


class OpenCode(Reader):
    name = "OpenCode"

    @staticmethod
    def folders() -> list[str]:
        """Only the databases: the folder that holds them also holds the user's keys."""
        data = os.path.join(os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share"), "opencode")
        databases = sorted(glob.glob(os.path.join(glob.escape(data), "opencode*.db")))
        if chosen := os.environ.get("OPENCODE_DB"):
            databases.append(os.path.join(data, chosen))
        return databases or [os.path.join(data, "storage", "session")]

    @staticmethod
    def recognises(record: Record) -> bool:
        info = record.get("info")
        if type(info) is dict and "messages" in record:
            return str(info.get("id")).startswith("ses")
        if type(info) is dict and "parts" in record:  # what is left of an export that was cut off
            return "sessionID" in info
        return _is_event(record) or _is_stored_piece(record)

    def __init__(self) -> None:
        self._threads: dict[str, Thread] = {}
        self._thread: Thread | None = None

    def feed(self, record: Record) -> None:
        """A session with its messages, or one more message of the latest session."""
        if _is_event(record):
            raise UnreadableLog(
                "OpenCode's `run --format json` output",
                "it names no model and leaves out subagents; give opencode.db, or the output of `opencode export`",
            )
        if _is_stored_piece(record):
            raise UnreadableLog(
                "OpenCode's old storage folder",
                "each file is only a piece of a session; give opencode.db, or the output of `opencode export`",
            )
        if "messages" not in record:
            thread = self._thread or self._start({"id": record["info"]["sessionID"]})
            thread.read(record)
            return
        thread = self._start(record["info"])
        damage = None
        for message in record["messages"]:
            try:
                thread.read(message)
            except WRONG_SHAPE as error:  # the messages after it are still good
                damage = error
        if damage:
            raise damage

    def _start(self, info: Record) -> Thread:
        self._thread = self._threads[str(info["id"])] = Thread(info)
        return self._thread

    def sessions(self, digest: str) -> list[Session]:
        families: dict[str, list[Thread]] = {}
        for id, thread in self._threads.items():
            families.setdefault(self._root_of(id), []).append(thread)
        sessions = []
        for id, family in families.items():
            is_whole = id in self._threads and not any(thread.is_fork for thread in family)
            usd = sum(thread.usd for thread in family)  # 0 where OpenCode has no price
            stated = usd if is_whole and usd else None
            for thread in family:
                thread.context.key_calls_by_request()
                sessions.append(thread.context.session(id, self.name, stated))
        return sessions

    def _root_of(self, id: str) -> str:
        seen = set()
        while id not in seen and id in self._threads and self._threads[id].parent:
            seen.add(id)
            id = self._threads[id].parent
        return id


def _is_event(record: Record) -> bool:
    return "sessionID" in record and "timestamp" in record and ("part" in record or record.get("type") == "error")


def _is_stored_piece(record: Record) -> bool:
    """A session, a message or a part, each of which was once a file."""
    id = str(record.get("id"))
    if id.startswith("ses_"):
        return "projectID" in record
    return id.startswith(("msg_", "prt_")) and "sessionID" in record and ("role" in record or "messageID" in record)
