"""Tells from a confined program's system call whether the sandbox denies it something that it could otherwise do."""

import ctypes
import os
import socket
import sys
from typing import NamedTuple

from seccompy import ArgCmp, CmpOp, Filter
from seccompy.notify import Notification
from seccompy.syscalls import syscall_name

from axibench.execution import refused_calls
from axibench.model.run import Denied

_AT_FDCWD = -100
_PATH_MAX = 4096  # bytes
_FAMILY_SIZE = 2  # bytes that open a socket's address
_HARMLESS = ("/dev/null", "/dev/tty", "/proc")  # a shell tries /dev/tty as it starts
_OWN_STREAMS = ("/dev/stdout", "/dev/stderr")
_NAME_CACHE = "/nscd/socket"  # the C library asks there for a user's name, and then reads the files instead
_SIGNALLING = ("kill", "tgkill")
_OTHER_CALLS = (*_SIGNALLING, "bind")  # that Landlock governs, beside those on a path


class _PathCall(NamedTuple):
    """A system call that may change the file at a path. Its arguments are given by their places."""

    path: int
    needs_existing: bool | None = None  # where the path's state does not match, it fails unconfined too
    folder: int | None = None  # the descriptor that a relative path starts from
    flags: int | None = None  # of an open, which is watched only if it writes or creates


_PATH_CALLS = {
    "openat": _PathCall(1, folder=0, flags=2),
    "mkdirat": _PathCall(1, needs_existing=False, folder=0),
    "mknodat": _PathCall(1, needs_existing=False, folder=0),
    "symlinkat": _PathCall(2, needs_existing=False, folder=1),
    "linkat": _PathCall(3, needs_existing=False, folder=2),
    "unlinkat": _PathCall(1, needs_existing=True, folder=0),
    "renameat": _PathCall(3, folder=2),
    "renameat2": _PathCall(3, folder=2),
    "truncate": _PathCall(0, needs_existing=True),
}
if refused_calls.HAS_OLD_CALLS:
    _PATH_CALLS |= {
        "open": _PathCall(0, flags=1),
        "creat": _PathCall(0),
        "mkdir": _PathCall(0, needs_existing=False),
        "symlink": _PathCall(1, needs_existing=False),
        "link": _PathCall(1, needs_existing=False),
        "unlink": _PathCall(0, needs_existing=True),
        "rmdir": _PathCall(0, needs_existing=True),
        "rename": _PathCall(1),
    }


def watch_what_landlock_governs(rules: Filter) -> None:
    for name, call in _PATH_CALLS.items():
        if call.flags is None:
            rules.notify(name)
            continue
        for flag in (os.O_WRONLY, os.O_RDWR, os.O_CREAT):
            rules.notify(name, args=[ArgCmp(call.flags, CmpOp.MASKED_EQ, flag, flag)])
    for name in _OTHER_CALLS:
        rules.notify(name)


def is_left_to_landlock(call: Notification) -> bool:
    return syscall_name(call.nr) in (*_PATH_CALLS, *_OTHER_CALLS)


def denial_of(call: Notification, scratch: str) -> Denied | None:
    """Raises OSError if a process that it concerns has ended."""
    name = syscall_name(call.nr)
    if name in _PATH_CALLS:
        return Denied.WRITE if _writes_outside(call, _PATH_CALLS[name], scratch) else None
    if name in _SIGNALLING:
        target = ctypes.c_int(call.args[0]).value
        return Denied.OTHER if target > 0 and os.getsid(target) != os.getsid(call.pid) else None
    if name == "bind":  # which makes a file, for a Unix socket with a path
        path = _socket_path(call)
        return Denied.WRITE if path and not os.path.lexists(path) and _is_outside(path, scratch) else None
    if name == "connect" and _reaches_nothing(call):
        return None
    return Denied.NETWORK if name in refused_calls.ON_SOCKETS else Denied.OTHER


def _writes_outside(call: Notification, shape: _PathCall, scratch: str) -> bool:
    descriptor = _AT_FDCWD if shape.folder is None else ctypes.c_int(call.args[shape.folder]).value
    path = _located(call, _text_at(call, call.args[shape.path]), descriptor)
    exists = os.path.lexists(path)
    if shape.flags is not None:
        needed = os.O_WRONLY | os.O_RDWR if exists else os.O_CREAT
        if not call.args[shape.flags] & needed:
            return False
    if shape.needs_existing is not None and exists != shape.needs_existing:
        return False
    return _is_outside(path, scratch)


def _is_outside(path: str, scratch: str) -> bool:
    """In a folder that does not exist, nothing could be written unconfined either."""
    if not os.path.isdir(os.path.dirname(path)) or path.startswith(_OWN_STREAMS):
        return False
    return not any(os.path.commonpath([path, each]) == each for each in (scratch, *_HARMLESS))


def _reaches_nothing(call: Notification) -> bool:
    """Whether it asks for a Unix socket that is not there, or that it does as well without."""
    path = _socket_path(call)
    return path is not None and (path.endswith(_NAME_CACHE) or not os.path.exists(path))


def _socket_path(call: Notification) -> str | None:
    """None for any address but that of a Unix socket which is a file."""
    address = call.args[1]
    if int.from_bytes(_memory(call, address, _FAMILY_SIZE), sys.byteorder) != socket.AF_UNIX:
        return None
    named = _text_at(call, address + _FAMILY_SIZE)
    return _located(call, named, _AT_FDCWD) if named else None


def _located(call: Notification, named: str, descriptor: int) -> str:
    start = "cwd" if descriptor == _AT_FDCWD else f"fd/{descriptor}"
    folder, name = os.path.split(os.path.join(f"/proc/{call.pid}/{start}", named.rstrip("/") or named))
    return os.path.join(os.path.realpath(folder), name)


def _text_at(call: Notification, address: int) -> str:
    return os.fsdecode(_memory(call, address, _PATH_MAX).partition(b"\0")[0])


def _memory(call: Notification, address: int, size: int) -> bytes:
    with open(f"/proc/{call.pid}/mem", "rb", buffering=0) as memory:
        return os.pread(memory.fileno(), size, ctypes.c_int64(address).value)
