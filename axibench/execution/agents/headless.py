"""Runs an agent that is a program of its own, and stops it when its log shows that it has reached a cap."""

import json
import os
import shutil
import threading
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from axibench.execution import programs
from axibench.execution.agents.interface import Attempt, Price
from axibench.execution.agents.logs import Meter
from axibench.execution.arena import Arena
from axibench.execution.endpoints.protocol import MALFORMED
from axibench.model.errors import AxibenchError
from axibench.model.payload import MAX_BYTES
from axibench.model.run import Run, Stop
from axibench.model.secrets import excerpt, mask_known
from axibench.model.trial import Caps, Halt, RunCrashed

NO_KEY = "none"  # for a server that wants no key: an agent does not start without one
_LOOK_EVERY = 0.02  # seconds; far less than a model takes to reply, so at most one request starts past a cap
_LONGEST_QUOTE = 300  # characters of an agent's own error
_SHORTEST_KEY = 12  # a word such as `ollama`, set where no key is needed, may also be an answer


class Launch(NamedTuple):
    """How to start an agent."""

    name: str  # for messages
    argv: Sequence[str]
    env: Mapping[str, str]  # beside the arena's
    endpoint: str | None  # the one address that it may reach
    key: str | None  # to keep out of all that is saved
    readable: Sequence[str] = ()


class Trouble(NamedTuple):
    """A fault of the agent or its endpoint."""

    message: str
    is_fatal: bool = False


class Log(ABC):
    """What one kind of agent says about one run."""

    def __init__(self, price: Price) -> None:
        self.meter = Meter(price)
        self.trouble: Trouble | None = None  # the latest that the agent has not got over
        self.breakdown: Trouble | None = None  # one that spoils the run, though the agent would go on

    @abstractmethod
    def catch_up(self, printed: bytes) -> None:
        """Reads what is new in the agent's files, and `printed`, which is new on its standard output."""

    @abstractmethod
    def answer(self, run: Run) -> str | None:
        """None if the agent ended without finishing."""

    @abstractmethod
    def transcript(self) -> str:
        """JSON Lines that `session` reads."""

    def at_time_cap(self) -> Trouble | None:
        """Why the time that ran out was no fault of the interface, if it was not."""
        if self.trouble is None and not self.meter.requests:
            return Trouble("it had no reply from the model when its time ran out")
        return self.trouble


def installed(program: str, fix: str) -> str:
    """The full path of the program that the user would get."""
    found = shutil.which(program)
    if found is None:
        raise AxibenchError(f"the agent '{program}' was not found, or cannot be run", fix)
    return os.path.abspath(found)


def write_servers(arena: Arena, withheld: Sequence[str] = ()) -> str:
    """Writes the run's servers as the `mcpServers` file that most agents take, and gives its path."""
    emptied = dict.fromkeys(withheld, "")
    servers = {
        server.name: {"command": server.argv[0], "args": server.argv[1:], "env": {**emptied, **server.env}}
        for server in arena.servers
    }
    return write_in_home(arena, ".mcp-servers.json", json.dumps({"mcpServers": servers}))


def write_in_home(arena: Arena, name: str, text: str) -> str:
    path = os.path.join(arena.home, name)
    with open(path, "w", encoding="utf-8") as file:
        file.write(text)
    return path


def attempt(arena: Arena, launch: Launch, log: Log, caps: Caps) -> Attempt:
    watch = _Watch(arena, log, caps)
    run = watch.over(launch)
    halt = _halt(watch, run, log)
    if arena.interrupted.is_set():
        halt = Trouble("it was interrupted")
    if isinstance(halt, Trouble):
        said = " ".join(excerpt(_without_key(halt.message, launch), _LONGEST_QUOTE).split())
        raise RunCrashed(f"{launch.name} did not finish: {said}", usd=log.meter.usd, is_fatal=halt.is_fatal)
    answer = log.answer(run) if halt is Halt.ANSWERED else ""
    return Attempt(
        answer=_without_key(answer or "", launch),
        halt=halt,
        turns=log.meter.turns,
        usd=log.meter.usd,
        usage=log.meter.usage,
        transcript=_without_key(log.transcript(), launch),
        suffix=".jsonl",
    )


class _Watch:
    """Reads the log beside the running agent."""

    def __init__(self, arena: Arena, log: Log, caps: Caps) -> None:
        self.verdict: Halt | Trouble | None = None  # why the agent had to be stopped
        self._arena, self._log, self._caps = arena, log, caps
        self._printed: deque[bytes] = deque()
        self._ended = threading.Event()

    def over(self, launch: Launch) -> Run:
        reach = [launch.endpoint] if launch.endpoint else []

        def start() -> programs.Process:
            return self._arena.start(launch.argv, env=launch.env, reach=reach, readable=launch.readable)

        watcher = threading.Thread(target=self._keep_looking, daemon=True)
        watcher.start()
        try:
            run = programs.supervise(launch.argv, start, self._caps.seconds, MAX_BYTES, self._printed.append)
        finally:
            self._ended.set()
            watcher.join()
        self._look()
        return run

    def _keep_looking(self) -> None:
        while not self._ended.wait(_LOOK_EVERY):
            self._look()
            if self.verdict is not None:
                self._arena.end_processes()

    def _look(self) -> None:
        printed = b"".join(self._printed.popleft() for _ in range(len(self._printed)))
        try:
            self._log.catch_up(printed)
        except (*MALFORMED, OSError) as error:  # an agent whose spending cannot be seen must not go on
            self.verdict = self.verdict or Trouble(f"its log could not be read ({error!r})")
        trouble = self._log.trouble
        if trouble and trouble.is_fatal:
            self.verdict = self.verdict or trouble
        self.verdict = self.verdict or self._log.breakdown or self._log.meter.reached(self._caps)


def _halt(watch: _Watch, run: Run, log: Log) -> Halt | Trouble:
    if watch.verdict is not None:
        return watch.verdict
    if run.timed_out:
        return log.at_time_cap() or Halt.SECONDS
    if run.stopped:
        return Trouble(run.stopped.message, is_fatal=run.stopped.reason is Stop.MISSING)
    if log.trouble:
        return log.trouble
    if run.exit_code or log.answer(run) is None:
        last_words = run.stderr.strip().rpartition("\n")[2]
        return Trouble(f"it ended with exit code {run.exit_code} and no answer. {last_words}")
    return Halt.ANSWERED


def _without_key(text: str, launch: Launch) -> str:
    if launch.key and len(launch.key) >= _SHORTEST_KEY:
        return mask_known(text, [launch.key])
    return text
