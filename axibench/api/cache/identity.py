"""Tells, without reading them, whether a log or the code that measures it has changed."""

import os
import stat
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from hashlib import sha256
from typing import NamedTuple

import axibench

_SECOND = 10**9  # nanoseconds
# A file's times come from a clock that ticks, so a second change within one tick can leave them as they were.
_TICK = 16 * 10**6  # the longest of Linux, macOS and Windows
_COARSE_TICK = 2 * _SECOND  # of FAT, the longest among file systems that keep whole seconds
# Those that read, encode, count or price, as their folders spell them. A test compares them with our dependencies.
LIBRARIES = frozenset(
    "ctok genai_prices gigatoken jmespath marisa_trie orjson python_toon pyyaml regex rtoml ryaml sentencepiece "
    "tiktoken tomli_w toons tree_sitter tree_sitter_bash zstandard".split()
)


class FileState(NamedTuple):
    size: int
    modified: int
    changed: int  # which no program can set back
    inode: int


Identity = tuple[FileState | None, ...]


def identity(log: str, companions: Sequence[str]) -> Identity | None:
    """Taken before the log is read. None for a pipe, and for a file that could still change unnoticed."""
    states = tuple(map(_state, (log, *companions)))
    if states[0] is None or not states[0].size:  # a file of the kernel's has content and no size
        return None
    latest = max(each.changed for each in states if each)
    age = time.time_ns() - latest
    if latest % _SECOND == 0 and age < _COARSE_TICK:
        return None
    if 0 <= age < _TICK:
        time.sleep((_TICK - age) / _SECOND)
    return states


def _state(path: str) -> FileState | None:
    try:
        found = os.stat(path)
    except OSError:
        return None
    if not stat.S_ISREG(found.st_mode):
        return None
    return FileState(found.st_size, found.st_mtime_ns, found.st_ctime_ns, found.st_ino)


@cache
def code_version() -> bytes:
    """A digest of Python's version, our own files and the version of each library that measures.

    A version number would not show an edit in a checkout.
    """
    files = sorted(_own_files(os.path.dirname(axibench.__file__)))
    return sha256(repr((sys.version, files, sorted(set(_libraries())))).encode()).digest()


def _own_files(folder: str) -> Iterator[str]:
    """Only size and time tell an edit here: an installer that links the files into another environment is none."""
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name != "__pycache__"]
        for name in names:
            if state := _state(path := f"{parent}{os.sep}{name}"):
                yield f"{path} {state.size} {state.modified}"


def _libraries() -> Iterator[str]:
    """A folder named NAME-VERSION.dist-info stands beside each, and is far quicker to list than to read."""
    for folder in sys.path:
        with suppress(OSError):
            yield from (name for name in os.listdir(folder) if name.partition("-")[0].lower() in LIBRARIES)
