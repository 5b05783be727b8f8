"""A folder of Claude Code logs of any size, made of copies of the corpus's long sessions.

Plain copies would flatter anything that remembers a text. So each copy has fresh ids and dates, its shell commands
differ, and some of its lines give way to other real text.
"""

import random
import re
import sysconfig
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import cycle
from pathlib import Path
from typing import Any, NamedTuple

import orjson
import zstandard

from axibench.readers.transcripts.log import read_log
from benchmarks.inputs import SEED
from benchmarks.timing import SHARED

# 413 MB of one team's logs held 52 MB of results, and 18 MB of distinct lines in those. The copies have the same mix.
_RESULTS = 52 / 413  # of the bytes
_FRESH_LINES = 0.42  # the share that gives so many distinct lines
_SMALLEST_LOG = 200_000  # bytes; the corpus's shorter logs are excerpts
_PROJECTS, _DAYS = 12, 60
_WRITTEN = {"content", "old_string", "new_string", "prompt", "plan"}  # the arguments that hold long text
_ID = re.compile(rb"(\b(?:msg|req|toolu)_\w{16,}|\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})")
_DATE = re.compile(rb'(?<="timestamp":")\d{4}-\d\d-\d\d')
_MARGIN = re.compile(r"(?: *\d+[\t→]|[^\s:]+:\d+:)?\s*")  # a line's number or place, and its indent


class _Original(NamedTuple):
    pieces: list[bytes]  # every second one is an id
    surplus: float  # bytes of results, beyond the share that real logs have


def write_logs(home: Path, size: int) -> Path:
    """Fills `home/projects`, as under CLAUDE_CONFIG_DIR, with at least `size` bytes, and returns that folder."""
    dice, words = random.Random(SEED), _real_words()
    for number, original in enumerate(_in_the_real_mix(_originals())):
        if size <= 0:
            break
        log = _Copy(dice, words).of(original.pieces)
        path = home / "projects" / f"-work-project-{number % _PROJECTS}" / f"{_session_id(log)}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        size -= path.write_bytes(log)
    return home / "projects"


def _originals() -> list[_Original]:
    logs = {path: path.read_bytes() for path in sorted(SHARED.glob("corpus/transcripts/claude-code/*.jsonl"))}
    for path in sorted(SHARED.glob("corpus/long-sessions/claude-code-*.zst")):
        with zstandard.open(path) as file:
            logs[path] = file.read()
    return [
        _Original(_ID.split(log), _size_of_results(path) - _RESULTS * len(log))
        for path, log in logs.items()
        if len(log) >= _SMALLEST_LOG
    ]


def _size_of_results(log: Path) -> int:
    return sum(len((call.output or "").encode()) for session in read_log(str(log)).sessions for call in session.calls)


def _in_the_real_mix(originals: list[_Original]) -> Iterator[_Original]:
    """Without end. Logs with few results take a turn whenever those so far have too many."""
    rich = cycle(each for each in originals if each.surplus > 0)
    lean = cycle(each for each in originals if each.surplus <= 0)
    surplus = 0.0
    while True:
        original = next(lean if surplus > 0 else rich)
        surplus += original.surplus
        yield original


def _real_words() -> Iterator[str]:
    """The words of the Python source on this machine, with no line twice until all are used."""
    folders = {sysconfig.get_path("stdlib"), sysconfig.get_path("purelib")}
    paths = sorted({path for folder in folders for path in Path(folder).rglob("*.py")})
    random.Random(SEED).shuffle(paths)
    while True:
        seen = set()
        for path in paths:
            for line in path.read_text("utf-8", "replace").splitlines():
                if line not in seen:
                    seen.add(line)
                    yield from line.split()


def _session_id(log: bytes) -> str:
    return next(row["sessionId"] for row in map(orjson.loads, log.splitlines()) if "sessionId" in row)


class _Copy:
    """An id or a line is replaced in the same way throughout, so that calls keep their results and re-reads remain."""

    def __init__(self, dice: random.Random, words: Iterator[str]) -> None:
        self._dice, self._words = dice, words
        self._mark = f"{dice.getrandbits(40):010x}"
        self._shift = timedelta(days=dice.randrange(_DAYS))
        self._lines: dict[str, str] = {}

    def of(self, original: list[bytes]) -> bytes:
        pieces, mark = original.copy(), self._mark.encode()
        pieces[1::2] = [id[: -len(mark)] + mark for id in original[1::2]]
        rows = [orjson.loads(line) for line in b"".join(pieces).splitlines() if line.strip()]
        for row in rows:
            if row.get("type") in ("user", "assistant"):
                row["message"]["content"] = self._content(row["message"]["content"])
        log = b"".join(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE) for row in rows)
        return _DATE.sub(self._earlier, log)

    def _earlier(self, day: re.Match[bytes]) -> bytes:
        return (date.fromisoformat(day[0].decode()) - self._shift).isoformat().encode()

    def _content(self, content: Any) -> Any:
        if type(content) is str:
            return self._text(content)
        for block in content:
            for key in block.keys() & {"text", "thinking", "content"}:
                block[key] = self._content(block[key])
            for key in block.get("input", {}).keys() & _WRITTEN:
                block["input"][key] = self._text(block["input"][key])
            if block.get("name") == "Bash":
                block["input"]["command"] += f"\n# {self._mark}"
        return content

    def _text(self, text: str) -> str:
        if text.startswith(("{", "[")):  # it may be JSON, and must stay so
            return text
        return "\n".join(map(self._line, text.split("\n")))

    def _line(self, line: str) -> str:
        margin = _MARGIN.match(line)
        start = margin.end() if margin else 0
        own = line[start:]
        if own not in self._lines:
            is_tag = own.startswith("<")  # by which the harness marks its own text
            is_fresh = not is_tag and self._dice.random() < _FRESH_LINES
            self._lines[own] = self._fresh(len(own)) if is_fresh else own
        return line[:start] + self._lines[own]

    def _fresh(self, length: int) -> str:
        words = []
        while length > 0:
            words.append(next(self._words))
            length -= len(words[-1]) + 1
        return " ".join(words)
