"""The cache folder: one file for each entry, named by a digest, which opens with a checksum of the rest."""

import os
import sys
from contextlib import suppress
from hashlib import sha256
from typing import TypeVar

from axibench import store
from axibench.api.cache.identity import code_version
from axibench.api.cache.packing import pack, unpack

Record = TypeVar("Record")
LIMIT = 256 * 2**20  # bytes, enough for several gigabytes of logs
_CHECKSUM_SIZE = sha256().digest_size


class Cache:
    """A key is any value whose `repr` says all of it. Only its digest is stored, so it may hold a path."""

    def __init__(self, folder: str | None) -> None:
        """With no folder, nothing is found and nothing is kept."""
        self._folder = folder
        self._has_grown = False

    @property
    def is_on(self) -> bool:
        return self._folder is not None

    def get(self, key: object, kind: type[Record]) -> Record | None:
        """None if it is absent or damaged."""
        if self._folder is None:
            return None
        name = _name(key, kind)
        try:
            with open(os.path.join(self._folder, name), "rb") as file:
                checksum, data = file.read(_CHECKSUM_SIZE), file.read()
            record = unpack(data) if checksum == _checksum(name, data) else None
        except Exception:  # pickle documents no end to what bad data may raise
            return None
        return record if isinstance(record, kind) else None

    def put(self, key: object, record: object) -> None:
        if self._folder is None:
            return
        name, data = _name(key, type(record)), pack(record)
        with suppress(OSError):  # a full or read-only disk only makes the next run slower
            store.write_private(os.path.join(self._folder, name), _checksum(name, data) + data)
            self._has_grown = True

    def trim(self) -> None:
        if self._folder is not None and self._has_grown:
            store.trim_folder(self._folder, LIMIT)


def users_cache() -> Cache:
    """One that is off, if there is no folder that this user alone can use."""
    folder = os.path.join(_caches(), "axibench")
    return Cache(folder if os.path.isabs(folder) and store.claim_private_folder(folder) else None)


def _caches() -> str:
    chosen = os.environ.get("XDG_CACHE_HOME", "")
    if os.path.isabs(chosen):  # the specification says to ignore a relative one
        return chosen
    if sys.platform == "win32":
        return os.environ.get("LOCALAPPDATA", "")
    return os.path.expanduser("~/Library/Caches" if sys.platform == "darwin" else "~/.cache")


def _name(key: object, kind: type) -> str:
    return sha256(code_version() + ascii((kind.__name__, key)).encode()).hexdigest()


def _checksum(name: str, data: bytes) -> bytes:
    """With the name, so that one entry cannot pass for another."""
    return sha256(name.encode() + data).digest()
