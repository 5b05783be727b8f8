"""One file -> its sessions, through the first reader that recognises one of its records."""

from typing import NamedTuple

from axibench.model.session import Session
from axibench.readers.files import STDIN, reading
from axibench.readers.transcripts import READERS
from axibench.readers.transcripts.base import Reader, Record
from axibench.readers.transcripts.records import Records

_WRONG_SHAPE = (AttributeError, LookupError, TypeError, ValueError, RecursionError)


class Log(NamedTuple):
    sessions: list[Session]  # none if the file is not a log
    skipped_lines: int


def read_log(path: str) -> Log:
    records = Records(path)
    reader: Reader | None = None
    misshapen = 0
    with reading("stdin" if path == STDIN else path):
        for record in records:
            if type(record) is not dict:
                misshapen += 1
                continue
            reader = reader or _reader_for(record)
            if reader is None:
                continue
            try:
                reader.feed(record)
            except _WRONG_SHAPE:
                misshapen += 1
    return Log(reader.sessions(records.digest) if reader else [], records.skipped + misshapen)


def _reader_for(record: Record) -> Reader | None:
    return next((kind() for kind in READERS if kind.recognises(record)), None)
