"""Finds out what the sandbox denies a program, by running it confined once more and watching its system calls.

A tool may say no more than "could not load your tasks", so its output alone cannot tell.
"""

import os
import signal
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from sandlock import ExceptionPolicy, Handler, NotifAction

from axibench.execution import dash, programs, refused_calls, supervised
from axibench.model.run import Denied

_AT_FDCWD = -100
_PATH_MAX = 4096
_RESOLVER = "/etc/resolv.conf"  # a name look-up reads it, then fails to open a UDP socket, which no watcher is told
# To name a user, the C library first tries the socket of a cache, nscd, and then reads these. That is no hindrance.
_USER_DATABASE = ("/etc/nsswitch.conf", "/etc/passwd", "/etc/group")
_SILENCED = ["/bin/sh", "-c", 'exec "$@" >/dev/null 2>&1', "sh"]  # sandlock would buffer the output without limit


class _PathCall(NamedTuple):
    """A system call that may change the file at a path."""

    name: str
    relative_to_descriptor: bool  # then its first argument is a folder's descriptor, and its second the path
    needs_existing: bool | None  # where the path's state does not match, it fails unconfined too


_PATH_CALLS = (
    _PathCall("openat", True, None),
    _PathCall("mkdirat", True, False),
    _PathCall("unlinkat", True, True),
    _PathCall("renameat2", True, True),
    _PathCall("open", False, None),
    _PathCall("mkdir", False, False),
    _PathCall("unlink", False, True),
    _PathCall("rename", False, True),
)


def first_denied(
    argv: Sequence[str], timeout: float, *, scratch: str, cwd: str, env: Mapping[str, str]
) -> Denied | None:
    if not supervised.available():
        return None
    watch = _Watch(scratch)
    confined = supervised.policy(scratch, cwd, env)
    confined.policy_fn = watch.on_event
    calls = [call for call in _PATH_CALLS if call.relative_to_descriptor or refused_calls.HAS_OLD_CALLS]
    clock = threading.Timer(timeout, watch.end)
    clock.daemon = True
    clock.start()
    try:
        with programs.ended_on_interrupt(watch.end):
            handlers = [(call.name, _PathHandler(call, watch)) for call in calls]
            confined.run_with_handlers([*_SILENCED, *map(supervised.as_utf8, dash.avoided(argv))], handlers)
    finally:
        clock.cancel()
    watch.settle_socket()
    return watch.denied


class _Watch:
    def __init__(self, scratch: str) -> None:
        self.denied: Denied | None = None
        self._harmless = (os.path.realpath(scratch), "/dev", "/proc")  # a shell tries /dev/tty as it starts
        self._leader: int | None = None
        self._refused_a_socket = False  # sandlock does not say which, so what the program does next must tell

    def on_event(self, event: Any, _context: Any) -> None:
        if self._leader is None:
            self._leader = event.pid
        if event.syscall in ("connect", "sendto"):
            if event.host:
                self.saw(Denied.NETWORK)
            elif event.denied:
                self._refused_a_socket = True

    def on_path(self, named: str) -> None:
        if named in _USER_DATABASE:
            self._refused_a_socket = False
        elif named == _RESOLVER:
            self.saw(Denied.NETWORK)
        self.settle_socket()

    def settle_socket(self) -> None:
        if self._refused_a_socket:
            self.saw(Denied.NETWORK)

    def on_change(self, path: str) -> None:
        if not any(os.path.commonpath([path, place]) == place for place in self._harmless):
            self.saw(Denied.WRITE)

    def saw(self, denied: Denied) -> None:
        if self.denied is None:
            self.denied = denied
            self.end()

    def end(self) -> None:
        if self._leader is not None:
            with suppress(OSError):
                os.killpg(self._leader, signal.SIGKILL)


class _PathHandler(Handler):  # type: ignore[misc]
    on_exception = ExceptionPolicy.CONTINUE  # it only watches: the sandbox's own rules still decide

    def __init__(self, call: _PathCall, watch: _Watch) -> None:
        self._call, self._watch = call, watch

    def handle(self, context: Any) -> Any:
        arguments, base = list(context.args), "cwd"
        if self._call.relative_to_descriptor:
            descriptor = arguments.pop(0) & 0xFFFFFFFF
            base = "cwd" if descriptor == _AT_FDCWD & 0xFFFFFFFF else f"fd/{descriptor}"
        named = context.read_cstr(arguments[0], _PATH_MAX) or ""
        path = os.path.join(f"/proc/{context.pid}/{base}", named)
        self._watch.on_path(named)
        if self._would_change(path, flags=arguments[1]):
            folder, name = os.path.split(path)
            self._watch.on_change(os.path.join(os.path.realpath(folder), name))
        return NotifAction.continue_()

    def _would_change(self, path: str, flags: int) -> bool:
        if self._call.needs_existing is None:
            return bool(flags & (os.O_WRONLY | os.O_RDWR))
        return os.path.lexists(path) == self._call.needs_existing
