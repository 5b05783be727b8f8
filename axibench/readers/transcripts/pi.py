"""pi's session files, and the output of `pi --mode json`.

A session is a tree: each entry names its parent, and going back to an earlier one starts a branch. Each branch is a
context, from the root to its tip. What branches share has the same ids in each, so it is billed once.
"""

import os

from axibench.model.session import Session
from axibench.readers.transcripts.base import Reader, Record
from axibench.readers.transcripts.context import Context
from axibench.readers.transcripts.pi_entries import Entry, entry_of


class Pi(Reader):
    name = "pi"

    @staticmethod
    def folders() -> list[str]:
        home = os.environ.get("PI_CODING_AGENT_DIR") or "~/.pi/agent"
        folders = [os.path.join(home, "sessions")]
        if chosen := os.environ.get("PI_CODING_AGENT_SESSION_DIR"):
            folders.append(chosen)
        return folders

    @staticmethod
    def recognises(record: Record) -> bool:
        if record.get("type") == "session":
            return record.keys() >= {"id", "timestamp", "cwd"}
        message = record.get("message")
        if record.get("type") in ("message", "message_end") and type(message) is dict:  # the header is lost
            return message.keys() >= {"api", "stopReason"} or message.get("role") == "toolResult"
        return False

    def __init__(self) -> None:
        self._id = ""
        self._entries: list[Entry] = []
        self._parents: list[int | None] = []  # of each entry, by index
        self._indexes: dict[str, int] = {}  # of each entry, by id
        self._latest: int | None = None
        self._is_fork = False

    def feed(self, record: Record) -> None:
        if record["type"] == "session":
            self._id = self._id or str(record["id"])
            self._is_fork = self._is_fork or bool(record.get("parentSession") or record.get("branchedFrom"))
            self._latest = None
            return
        entry = entry_of(record, f"{self._id}/{len(self._entries)}")
        if entry is None and "parentId" not in record:
            return
        self._parents.append(self._parent_of(record))
        self._latest = len(self._entries)
        self._entries.append(entry or Entry())
        if "id" in record:
            self._indexes[str(record["id"])] = self._latest

    def _parent_of(self, record: Record) -> int | None:
        """Version 1 and the stream name no parents. There, or if its line is lost, it is the entry before."""
        if "parentId" not in record:
            return self._latest
        if record["parentId"] is None:
            return None
        return self._indexes.get(str(record["parentId"]), self._latest)

    def sessions(self, digest: str) -> list[Session]:
        parents = set(self._parents)
        tips = [index for index in range(len(self._entries)) if index not in parents]
        contexts = [self._branch(tip) for tip in tips] or [Context()]
        usd = sum(entry.usd for entry in self._entries)
        stated = usd if usd and not self._is_fork else None  # a fork's includes what its parent paid
        return [context.session(self._id or digest, self.name, stated) for context in contexts]

    def _branch(self, tip: int) -> Context:
        path = [tip]
        while (parent := self._parents[path[-1]]) is not None:
            path.append(parent)
        context = Context()
        for index in reversed(path):
            _add(context, self._entries[index])
        context.key_calls_by_request()
        return context


def _add(context: Context, entry: Entry) -> None:
    if request := entry.request:
        if not request.model and context.requests:  # a summary is written by the model in use
            request = request._replace(model=context.requests[-1].model, provider=context.requests[-1].provider)
        context.requests.append(request._replace(epoch=context.epoch))
        for call in entry.calls:
            context.call(call.id, call.tool, call.arguments, len(context.requests) - 1)
    if result := entry.result:
        context.result(result.id, result.output, result.body, result.failed, cut=result.cut)
    for each in entry.texts:
        context.passage(each.voice, each.text)
    if entry.compacts:
        context.epoch += 1
