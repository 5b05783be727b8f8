"""Any other agent: a list of words with places to fill, whose standard output is its answer."""

import os
import re

from axibench.execution.agents import headless
from axibench.execution.agents.headless import Launch, Log, Trouble
from axibench.execution.agents.interface import Attempt, Price
from axibench.execution.agents.logs import GrowingFile, as_lines
from axibench.execution.arena import Arena
from axibench.execution.endpoints.target import Target, choose, key_for, variables_for
from axibench.model.chat import EndpointError
from axibench.model.errors import UsageError
from axibench.model.run import Run
from axibench.model.trial import PROMPT, Agent, Caps, RunCrashed
from axibench.model.usage import stated_usage

_INSTRUCTIONS, _MODEL, _SERVERS = "{instructions}", "{model}", "{mcp_config}"
_PLACE = re.compile("|".join(map(re.escape, (PROMPT, _INSTRUCTIONS, _MODEL, _SERVERS))))
_OPTION = re.compile(r"\A--?[\w-]+=")
_LOG_VARIABLE = "AXIBENCH_LOG"


class Command:
    def __init__(self, agent: Agent, price: Price) -> None:
        _check(agent)
        self._template, self._model, self._price = agent.template, agent.model or "", price
        self._address: str | None = None
        self._key: str | None = None
        self._variables: dict[str, str] = {}
        if agent.model or agent.base_url or agent.provider or agent.key_env:
            self._connect(choose(agent.model or "unnamed", agent.provider, agent.base_url, agent.key_env))

    def _connect(self, target: Target) -> None:
        if target.is_guess:
            return
        try:
            self._key = key_for(target)
        except EndpointError:
            if target.from_environment:  # the model was named for its prices, and this agent may need no key
                return
            raise
        self._address, self._variables = target.address, variables_for(target)

    def __call__(self, arena: Arena, prompt: str, instructions: str, caps: Caps) -> Attempt:
        if arena.servers and not self._has(_SERVERS):
            raise RunCrashed(f"the agent cannot be given MCP servers: add {_SERVERS} to its words", is_fatal=True)
        if instructions and not self._has(_INSTRUCTIONS):
            prompt = f"{instructions}\n\n{prompt}"
        values = {PROMPT: prompt, _INSTRUCTIONS: instructions, _MODEL: self._model}
        if self._has(_SERVERS):
            values[_SERVERS] = headless.write_servers(arena)
        # In one pass, so that a prompt which itself holds such a place stays as it is.
        argv = [_PLACE.sub(lambda place: values[place[0]], word) for word in self._template]
        log = headless.write_in_home(arena, ".agent-log.jsonl", "")
        files = [word for word in self._template if os.path.isabs(word) and os.path.isfile(word)]
        launch = Launch("the agent", argv, {**self._variables, _LOG_VARIABLE: log}, self._address, self._key, files)
        return headless.attempt(arena, launch, _Output(log, prompt, self._price), caps)

    def _has(self, place: str) -> bool:
        return any(place in word for word in self._template)


def _check(agent: Agent) -> None:
    for word in agent.template:
        for place in (PROMPT, _INSTRUCTIONS):
            if place in word and _OPTION.sub("", word) != place:
                fix = f'Give it a word of its own. For a shell, write ["sh", "-c", \'agent "$1"\', "sh", "{place}"]'
                raise UsageError(f"in agent, {place} is part of a longer text, where a shell could run it", fix)
        if _MODEL in word and not agent.model:
            raise UsageError(f"agent has {_MODEL}, but no model is named", "Add --model")


class _Output(Log):
    """Standard output, and the file to which the agent may add a line for each turn."""

    def __init__(self, path: str, prompt: str, price: Price) -> None:
        super().__init__(price)
        self._file, self._prompt = GrowingFile(path), prompt
        self._printed = bytearray()

    def catch_up(self, printed: bytes) -> None:
        self._printed += printed
        for turn in self._file.new_events():
            self.meter.count(str(len(self.meter.requests)), stated_usage(turn.get("usage")))
            self.meter.goes_on = bool(turn.get("command"))

    def at_time_cap(self) -> Trouble | None:
        """It need not keep a log, so silence says nothing about its endpoint."""
        return None

    def answer(self, run: Run) -> str:
        return run.stdout.strip()

    def transcript(self) -> str:
        if any(turn.get("command") for turn in self._file.events):
            return as_lines([{"command": "", "output": ""} | turn for turn in self._file.events])
        said = self._printed.decode(errors="replace")
        messages = [{"role": "user", "content": self._prompt}, {"role": "assistant", "content": said}]
        return as_lines([{"messages": messages}])
