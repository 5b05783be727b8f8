"""Finds out what the sandbox denies a program, by running it confined once more and watching its system calls.

A tool may say no more than "could not load your tasks", so its output alone cannot tell.
"""

import errno
import os
import select
import signal
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress

from seccompy import Filter, FilterFlag
from seccompy.notify import Listener, RespFlag

from axibench.execution import attempts, programs, refused_calls, sandbox
from axibench.model.run import Denied

_MOST_OUTPUT = 2**20  # bytes; it is thrown away
_LOOK_UP = 0.01  # seconds between looks at whether the run is over


def first_denied(
    argv: Sequence[str], timeout: float, *, scratch: str, cwd: str, env: Mapping[str, str]
) -> Denied | None:
    watch = _Watch(scratch)
    watcher = threading.Thread(target=watch.answer_calls, daemon=True)
    watcher.start()
    try:
        programs.supervise(argv, lambda: sandbox.start(argv, scratch, cwd, env, watch.attach), timeout, _MOST_OUTPUT)
    finally:
        watch.is_over = True
        watcher.join()
    return watch.denied


class _Watch:
    def __init__(self, scratch: str) -> None:
        self.denied: Denied | None = None
        self.is_over = False
        self._scratch = os.path.realpath(scratch)
        self._listener: Listener | None = None
        self._attached = threading.Event()

    def attach(self) -> None:
        """In place of the sandbox's own filter. The kernel then holds each of these calls until we answer it."""
        # With the second flag, a signal does not make a call fail while we look at it.
        rules = Filter(flags=FilterFlag.NEW_LISTENER | FilterFlag.WAIT_KILLABLE_RECV)
        for name in refused_calls.on_metadata():  # these did nothing, which may be why it failed
            rules.notify(name)
        refused_calls.add_to(rules, rules.notify, refused_calls.give_up_the_networks_settings())
        attempts.watch_what_landlock_governs(rules)
        self._listener = rules.load()
        self._attached.set()

    def answer_calls(self) -> None:
        while not self._attached.wait(_LOOK_UP):
            if self.is_over:
                return
        assert self._listener is not None
        with self._listener as listener:
            waiting = select.poll()
            waiting.register(listener, select.POLLIN)
            while not self.is_over:
                events = dict(waiting.poll(_LOOK_UP * 1000)).get(listener.fileno(), 0)
                if events & select.POLLIN:
                    with suppress(OSError):  # the caller has ended meanwhile
                        self._answer(listener)
                elif events:  # no process is left under the filter
                    return

    def _answer(self, listener: Listener) -> None:
        call = listener.recv()
        try:
            if self.denied is None and (denied := attempts.denial_of(call, self._scratch)):
                self.denied = denied
                if os.getsid(call.pid) != os.getsid(0):  # the thread that starts it is under the filter too
                    os.killpg(os.getpgid(call.pid), signal.SIGKILL)
        finally:
            if attempts.is_left_to_landlock(call):
                listener.respond(call.id, flags=RespFlag.CONTINUE)
            else:
                listener.respond(call.id, error=errno.EACCES)
