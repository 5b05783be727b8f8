"""One file -> its sessions, through the first reader that recognises one of its records."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from axibench.model.errors import UnreadableLog
from axibench.model.findings.logs import Fault, Unpaired, Unread
from axibench.model.session import Session
from axibench.readers.files import STDIN, reading
from axibench.readers.transcripts import READERS
from axibench.readers.transcripts.base import WRONG_SHAPE, Reader, Record
from axibench.readers.transcripts.marks import holds_a_call
from axibench.readers.transcripts.records import Records


class Log(NamedTuple):
    sessions: list[Session]  # none if the file is `unread`
    skipped_lines: int = 0  # cut off, corrupt or of the wrong shape
    undecodable_lines: int = 0
    unread: Unread | None = None
    unpaired: Unpaired | None = None


class _Pass:
    """What one pass over a file's records found."""

    def __init__(self, records: Records, path: str) -> None:
        self.reader: Reader | None = None
        self.records = self.misshapen = 0
        self.unclaimed = 0  # records before the first that a reader recognised
        self.has_calls = False  # whether or not the reader finds them
        for record in records:
            self.records += 1
            self.has_calls = self.has_calls or holds_a_call(record)
            if type(record) is not dict:
                self.misshapen += 1
                continue
            try:
                self.reader = reader = self.reader or _reader_for(record, path)
                if reader is None:
                    self.unclaimed += 1
                    continue
                reader.feed(record)
            except WRONG_SHAPE:
                self.misshapen += 1
                continue
            if records.is_hashing and reader.has_id:
                records.is_hashing = False


def _reader_for(record: Record, path: str) -> Reader | None:
    for kind in READERS:
        if kind.recognises(record):
            reader = kind()
            reader.path = path
            return reader
    return None


def read_log(path: str) -> Log:
    """Raises UnreadableLog where a reader refuses it."""
    records, name = Records(path), name_of(path)
    with reading("stdin" if path == STDIN else path):
        found = _Pass(records, path)
    if found.reader is None:
        return Log([], unread=Unread(name, _why_unclaimed(records, found)))
    sessions = found.reader.sessions(records.digest)
    skipped = records.skipped + found.misshapen
    if not found.reader.has_preamble:
        skipped += found.unclaimed
    if not any(each.requests or each.calls or each.total for each in sessions):
        if records.undecodable:
            return Log([], unread=Unread(name, Fault.ENCODING))
        if found.misshapen:
            return Log([], unread=Unread(name, Fault.MISSHAPEN, found.reader.name))

    calls = [call for session in sessions for call in session.calls]
    lone = sum(call.orphan or call.output is None for call in calls)
    if lone == len(calls) and (calls or found.has_calls) and not _is_billed(sessions):
        return Log([], unread=Unread(name, _why_unpaired(records, found), found.reader.name))
    unpaired = None
    if lone:
        unpaired = Unpaired(name, lone)
    elif found.has_calls and not calls:
        unpaired = Unpaired(name, calls=None)
    if not sessions:
        return Log([], unread=Unread(name, Fault.EMPTY, found.reader.name))
    return Log(sessions, skipped, records.undecodable, unpaired=unpaired)


def read_or_name(path: str) -> Log:
    """A log that its reader refuses is `unread`, like any other that cannot be measured."""
    try:
        return read_log(path)
    except UnreadableLog as refusal:
        return Log([], unread=Unread(name_of(path), Fault.REFUSED, refusal.name, refusal.why))


def name_of(path: str) -> str:
    return "stdin" if path == STDIN else os.path.basename(path)


def _why_unclaimed(records: Records, found: _Pass) -> Fault:
    if found.has_calls:
        return Fault.UNKNOWN_KIND
    if records.undecodable:
        return Fault.ENCODING
    if found.records:
        return Fault.NOT_A_LOG
    return Fault.NOT_JSON if records.skipped else Fault.EMPTY


def _why_unpaired(records: Records, found: _Pass) -> Fault:
    """The other half of a call may have been in a record that could not be read."""
    if records.undecodable:
        return Fault.ENCODING
    return Fault.MISSHAPEN if found.misshapen else Fault.UNPAIRED


def _is_billed(sessions: Sequence[Session]) -> bool:
    return any(session.total or any(request.usage for request in session.requests) for session in sessions)
