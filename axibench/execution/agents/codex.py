"""Codex, run with `codex exec`."""

import glob
import json
import os
from collections.abc import Mapping

from axibench.execution.agents import headless
from axibench.execution.agents.headless import NO_KEY, Launch, Log, Trouble
from axibench.execution.agents.interface import Attempt, Price
from axibench.execution.agents.logs import Event, GrowingFile, Lines, as_lines
from axibench.execution.arena import Arena
from axibench.execution.endpoints.target import Target, key_for
from axibench.model.run import Run
from axibench.model.trial import Caps
from axibench.model.usage import openai_usage

_KEY_VARIABLE = "AXIBENCH_MODEL_KEY"
_FLAGS = ("exec", "--json", "--ignore-user-config", "--ignore-rules", "--skip-git-repo-check")
_SETTINGS: dict[str, object] = {
    "approval_policy": "never",
    "web_search": "disabled",
    "allow_login_shell": False,  # /etc/profile would replace the condition's PATH
    "analytics.enabled": False,
    "features.apps": False,
    "features.plugins": False,
    "features.multi_agent": False,  # so that one rollout holds the whole run
    "features.shell_snapshot": False,  # it would write the environment, and so the key, into the home folder
    "model_provider": "trial",
    "shell_environment_policy.exclude": [_KEY_VARIABLE],
}


class Codex:
    def __init__(self, target: Target, price: Price) -> None:
        self._program = headless.installed("codex", "Run `npm install -g @openai/codex`")
        self._target, self._key, self._price = target, key_for(target), price

    def __call__(self, arena: Arena, prompt: str, instructions: str, caps: Caps) -> Attempt:
        home = os.path.join(arena.home, ".codex")
        os.makedirs(home, exist_ok=True)
        variables = {"CODEX_HOME": home, _KEY_VARIABLE: self._key or NO_KEY}
        if arena.confined:
            variables["PATH"] = os.pathsep.join([_without_lsb_release(home), arena.env["PATH"]])
        argv = [self._program, *_FLAGS, f"--model={self._target.model}"]
        for name, value in self._settings(arena, instructions).items():
            argv += ["-c", f"{name}={_toml(value)}"]
        launch = Launch("Codex", [*argv, "--", prompt], variables, self._target.address, self._key)
        return headless.attempt(arena, launch, _Rollout(home, self._price), caps)

    def _settings(self, arena: Arena, instructions: str) -> dict[str, object]:
        provider = {"name": "trial", "base_url": self._target.address, "env_key": _KEY_VARIABLE}
        settings = _SETTINGS | {
            # Its own sandbox cannot start inside ours, and a trial without ours is one that the user chose to run so.
            "sandbox_mode": "danger-full-access",
            "model_providers.trial": provider | {"wire_api": "responses"},
            "mcp_servers": {
                server.name: {
                    "command": server.argv[0],
                    "args": server.argv[1:],
                    "env": server.env,
                    "env_vars": list(arena.env),  # it passes on only those that are named
                    "required": True,
                }
                for server in arena.servers
            },
        }
        if instructions:
            settings["developer_instructions"] = instructions
        return settings


def _without_lsb_release(home: str) -> str:
    """A folder in which that program only fails. Codex waits for it as it starts, and under sandlock it can hang."""
    folder = os.path.join(home, "bin")
    os.mkdir(folder)
    os.symlink("/bin/false", os.path.join(folder, "lsb_release"))
    return folder


def _toml(value: object) -> str:
    """On one line, as `-c` takes it, which tomli-w does not write."""
    if isinstance(value, Mapping):
        return "{" + ",".join(f"{_toml(name)}={_toml(each)}" for name, each in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")


class _Rollout(Log):
    """Standard output has the answer and the errors. Only the rollout, Codex's log on disk, has each request."""

    def __init__(self, home: str, price: Price) -> None:
        super().__init__(price)
        self._pattern = os.path.join(glob.escape(home), "sessions", "**", "*.jsonl")
        self._file: GrowingFile | None = None
        self._lines = Lines()
        self._calls_a_tool = False  # the reply whose usage is still to come
        self._has_records = False
        self._said = ""
        self._is_complete = False

    def catch_up(self, printed: bytes) -> None:
        for event in self._lines.events(printed):
            self._printed(event)
        if self._file is None and (found := glob.glob(self._pattern, recursive=True)):
            self._file = GrowingFile(min(found))
        if self._file is not None:
            for event in self._file.new_events():
                self._logged(event)
        if self._is_complete:
            self.meter.goes_on = False

    def _printed(self, event: Event) -> None:
        match event:
            case {"type": "error", "message": message} | {"type": "turn.failed", "error": {"message": message}}:
                self.trouble = Trouble(str(message))
            case {"type": "turn.completed"}:
                self._is_complete, self.trouble = True, None
            case {"type": "item.completed", "item": {"type": "agent_message", "text": text}}:
                self._said, self.trouble = text, None
            case {"type": "item.started"}:
                self.trouble = None

    def _logged(self, event: Event) -> None:
        match event:
            case {"type": "response_item", "payload": {"type": str(kind)}} if kind.endswith("_call"):
                self._calls_a_tool = True
            case {"type": "token_usage_record", "payload": {"response_id": id, "usage": usage}}:
                self._count(id, usage, is_record=True)
            case {"payload": {"type": "token_count", "info": {"total_token_usage": total, "last_token_usage": usage}}}:
                self._count(str(total), usage, is_record=False)  # a count is repeated until the total moves

    def _count(self, id: str, usage: Event, is_record: bool) -> None:
        """Newer versions log each request as a record and again as a count, and older ones only as a count."""
        self._has_records = self._has_records or is_record
        if id in self.meter.requests or is_record != self._has_records:
            return
        self.meter.count(id, openai_usage(usage) if usage else None)
        self.meter.goes_on, self._calls_a_tool = self._calls_a_tool, False

    def answer(self, run: Run) -> str | None:
        return self._said if self._is_complete else None

    def transcript(self) -> str:
        return as_lines(self._file.events) if self._file else ""
