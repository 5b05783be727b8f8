"""A log file -> its JSON records, as far as it can be read."""

import hashlib
import io
import json
import os
import re
import sys
from collections.abc import Generator, Iterator
from typing import IO, Any, NamedTuple

import orjson

from axibench.model import engines
from axibench.model.errors import UnreadableLog
from axibench.model.payload import MAX_BYTES, too_large
from axibench.readers.files import STDIN

SUFFIXES = (".jsonl", ".json", ".ndjson", ".gz", ".zst", ".db")
_OPENS_A_DOCUMENT = re.compile(r'\s*(?:\[\s*(?:\{|$)|\{\s*$|\{.*"messages":\s*\[)')
_BEFORE_AN_OBJECT = re.compile(r"[\s,]*(?=\{)")
_STRAY_BYTE = re.compile("[\udc80-\udcff]")  # as the error handler "surrogateescape" keeps one
_GZIP_MAGIC, _ZSTD_MAGIC = b"\x1f\x8b", b"\x28\xb5\x2f\xfd"
_SQLITE_MAGIC = b"SQLite format 3\x00"
_BUFFER = 2**18  # bytes; a line is often longer than the default buffer


class Records:
    """Iterate once. Afterwards the lines that gave no record have been counted, and `digest` identifies the rest."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._hash = hashlib.sha1(usedforsecurity=False)
        self.is_hashing = True  # until the caller has enough to know the log by
        self._is_first = True  # until a line has been read
        self.skipped = 0  # lines that are not JSON
        self.undecodable = 0  # lines that would be, but for bytes that are not UTF-8

    @property
    def digest(self) -> str:
        return self._hash.hexdigest()[:16]

    def __iter__(self) -> Iterator[Any]:
        engines.ran("orjson")
        source = sys.stdin.fileno() if self._path == STDIN else self._path
        with open(source, "rb", _BUFFER, closefd=self._path != STDIN) as raw:
            stream, broken = _decompressed(raw)
            try:
                if stream.peek(len(_SQLITE_MAGIC)).startswith(_SQLITE_MAGIC):
                    yield from self._database(is_plain=stream is raw)
                    return
                encoding = json.detect_encoding(stream.peek(4)[:4])
                held = b""
                if encoding == "utf-8":
                    held = yield from self._clean_lines(stream)
                with io.TextIOWrapper(stream, encoding, errors="surrogateescape") as text:
                    yield from self._records(io.StringIO(held.decode(errors="surrogateescape"), newline=None), text)
            except broken:
                self.skipped += 1

    def _database(self, is_plain: bool) -> Iterator[Any]:
        from axibench.readers.transcripts.opencode_database import database_records

        if not is_plain or self._path == STDIN or not os.path.isfile(self._path):
            raise UnreadableLog("SQLite database", "it cannot be read compressed or from a pipe; give the file itself")
        return database_records(self._path)

    def _clean_lines(self, stream: IO[bytes]) -> Generator[Any, None, bytes]:
        """Most logs are an object on each line, which needs no decoding. Returns the first line that is not."""
        while line := stream.readline(MAX_BYTES):
            try:
                record = orjson.loads(line)
            except orjson.JSONDecodeError:
                break
            if type(record) is not dict:
                break
            if self.is_hashing:
                self._hash.update(line.strip())
            self._is_first = False
            yield record
        return line

    def _records(self, held: IO[str], text: IO[str]) -> Iterator[Any]:
        """`held` was taken from the stream before `text`."""
        while line := held.readline() or text.readline(MAX_BYTES):
            if line.isspace():
                continue
            record = self._parse(line)
            if self._is_first and record is None and _OPENS_A_DOCUMENT.match(line):
                yield from self._document(line + held.read() + text.read(MAX_BYTES))
                return
            self._is_first = False
            if record is None and _only_misencoded(line):
                self.undecodable += 1
            elif record is None:
                self.skipped += 1
            elif type(record) is list:
                yield from record
            else:
                yield record

    def _parse(self, text: str) -> Any:
        try:
            data = text.strip().encode()
            if self.is_hashing:
                self._hash.update(data)
            try:
                return orjson.loads(data)
            except orjson.JSONDecodeError:
                return json.loads(data)  # which accepts half an emoji, as left where a harness cut a text
        except (ValueError, RecursionError):
            return None

    def _document(self, text: str) -> Iterator[Any]:
        """JSON over many lines: one document, or a run of objects. Of what was cut off, the whole objects are kept."""
        if len(text) > MAX_BYTES:
            raise too_large(" for a log that is not JSON Lines")
        if (document := self._parse(text)) is not None:
            yield from document if type(document) is list else [document]
            return
        if _only_misencoded(text):
            self.undecodable += 1
            return
        if _STRAY_BYTE.search(text) and next(_objects(text, 0), None):
            self.undecodable += 1
            return
        end = 0
        for found in _objects(text, 0):
            end = found.end
            yield found.value
        if text[end:].strip():
            self.skipped += 1
        if not end:
            yield from _before_the_cut(text)


def _before_the_cut(text: str) -> list[Any]:
    """The records of a document that was cut off. Messages keep what stood before them, which tells whose they are."""
    opening = re.match(r"\s*\[", text) or re.search(r'"messages":\s*\[', text)
    if not opening:
        return []
    whole = [found.value for found in _objects(text, opening.end())]
    try:
        envelope = json.loads(text[: opening.end()] + "]}")
    except (ValueError, RecursionError):  # a bare array, or messages that lie deeper
        return whole
    return [envelope | {"messages": whole}]


class _Object(NamedTuple):
    value: Any
    end: int


def _objects(text: str, end: int) -> Iterator[_Object]:
    """The whole objects that follow one another from this place in the text."""
    decoder = json.JSONDecoder()
    while start := _BEFORE_AN_OBJECT.match(text, end):
        try:
            value, end = decoder.raw_decode(text, start.end())
        except (ValueError, RecursionError):
            return
        yield _Object(value, end)


def _only_misencoded(text: str) -> bool:
    """Whether its stray bytes are all that is wrong with it. A line that was cut within a letter has more wrong."""
    if not _STRAY_BYTE.search(text):
        return False
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def _decompressed(raw: Any) -> tuple[Any, tuple[type[Exception], ...]]:
    """The stream, and what it raises where it was cut off."""
    magic = raw.peek(4)[:4]
    if magic.startswith(_GZIP_MAGIC):
        import gzip
        import zlib

        return gzip.open(raw), (UnicodeError, EOFError, gzip.BadGzipFile, zlib.error)
    if magic == _ZSTD_MAGIC:
        import zstandard

        reader: Any = zstandard.ZstdDecompressor().stream_reader(raw, read_across_frames=True)
        return io.BufferedReader(reader), (UnicodeError, zstandard.ZstdError)
    return raw, (UnicodeError,)
