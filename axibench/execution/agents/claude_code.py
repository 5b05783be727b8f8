"""Claude Code, run with `claude -p`."""

import os
import re
from http import HTTPStatus

from axibench.execution.agents import headless
from axibench.execution.agents.headless import NO_KEY, Launch, Log, Trouble
from axibench.execution.agents.interface import Attempt, Price
from axibench.execution.agents.logs import Event, Lines, as_lines
from axibench.execution.arena import Arena
from axibench.execution.endpoints.endpoint import DEFAULT_RETRIES
from axibench.execution.endpoints.target import Target, key_for
from axibench.model.run import Run
from axibench.model.session import MCP_PREFIX
from axibench.model.trial import Caps
from axibench.model.usage import anthropic_usage

_KEY_VARIABLE = "ANTHROPIC_API_KEY"
_LASTING = (HTTPStatus.UNAUTHORIZED, HTTPStatus.PAYMENT_REQUIRED, HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND)
_FLAGS = (
    *("-p", "--output-format", "stream-json", "--verbose"),
    "--include-partial-messages",  # only these events have each request's true count of output
    "--no-session-persistence",
    *("--setting-sources", ""),
    "--strict-mcp-config",
    *("--tools", "Bash"),
    *("--permission-mode", "dontAsk"),
)


class ClaudeCode:
    def __init__(self, target: Target, price: Price) -> None:
        self._program = headless.installed("claude", "Run `npm install -g @anthropic-ai/claude-code`")
        self._target, self._key, self._price = target, key_for(target), price
        self._key_variable = _KEY_VARIABLE
        if target.from_environment:  # a token goes in another header than a key
            self._key_variable = next(filter(os.environ.get, target.key_variables), _KEY_VARIABLE)

    def __call__(self, arena: Arena, prompt: str, instructions: str, caps: Caps) -> Attempt:
        argv = [self._program, *_FLAGS, f"--model={self._target.model}", f"--max-turns={caps.turns}"]
        argv += ["--mcp-config", headless.write_servers(arena, withheld=[self._key_variable])]
        argv += ["--allowedTools", "Bash", *(_tools_of(server.name) for server in arena.servers)]
        if instructions:
            argv.append(f"--append-system-prompt={instructions}")
        launch = Launch("Claude Code", [*argv, "--", prompt], self._variables(arena), self._target.address, self._key)
        return headless.attempt(arena, launch, _Stream(self._price), caps)

    def _variables(self, arena: Arena) -> dict[str, str]:
        return {
            "ANTHROPIC_BASE_URL": self._target.address,
            self._key_variable: self._key or NO_KEY,
            # Its shell reads this file before each command.
            "CLAUDE_ENV_FILE": headless.write_in_home(arena, ".claude-env", f"unset {self._key_variable}\n"),
            "CLAUDE_CONFIG_DIR": os.path.join(arena.home, ".claude"),
            "CLAUDE_CODE_TMPDIR": arena.temporary,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_MAX_RETRIES": str(DEFAULT_RETRIES),
            "ENABLE_TOOL_SEARCH": arena.env.get("ENABLE_TOOL_SEARCH", "false"),
        }


def _tools_of(server: str) -> str:
    """How Claude Code names all the tools of a server."""
    return MCP_PREFIX + re.sub(r"[^A-Za-z0-9_-]", "_", server)


class _Stream(Log):
    """What `--output-format stream-json` prints."""

    def __init__(self, price: Price) -> None:
        super().__init__(price)
        self._lines = Lines()
        self._kept: list[Event] = []
        self._usages: dict[str, Event] = {}  # as the API words them, by the id of the message
        self._streaming = ""
        self._answer: str | None = None

    def catch_up(self, printed: bytes) -> None:
        for event in self._lines.events(printed):
            match event.get("type"):
                case "stream_event":
                    self._partial(event["event"])
                    continue
                case "assistant":
                    self._message(event["message"])
                case "system":
                    self._notice(event)
                case "result":
                    self._result(event)
            self._kept.append(event)

    def _partial(self, event: Event) -> None:
        if event["type"] == "message_start":
            self._streaming = event["message"]["id"]
            self._message(event["message"])
        elif event["type"] == "message_delta":
            usage = self._usages[self._streaming]
            usage.update({name: count for name, count in event["usage"].items() if count})
            self.meter.count(self._streaming, anthropic_usage(usage))
            self.meter.goes_on = event["delta"].get("stop_reason") == "tool_use"

    def _message(self, message: Event) -> None:
        if message.get("model") == "<synthetic>":  # Claude Code's own words, such as an error
            return
        # The rows of a message share one usage, so that the transcript has the final count in each.
        message["usage"] = self._usages.setdefault(message["id"], message.get("usage") or {})
        self.meter.count(message["id"], anthropic_usage(message["usage"]))
        self.trouble = None
        if message.get("stop_reason") or not message.get("content"):  # a whole reply, or the start of a streamed one
            self.meter.goes_on = message.get("stop_reason") == "tool_use"

    def _notice(self, event: Event) -> None:
        if event.get("subtype") == "api_retry":
            self.trouble = _refusal(event.get("error_status"), event.get("error"))
        elif event.get("subtype") == "init":
            for server in event.get("mcp_servers", ()):
                if server["status"] != "connected":
                    self.breakdown = Trouble(f"its MCP server '{server['name']}' did not start")

    def _result(self, event: Event) -> None:
        if event.get("is_error"):
            said = event.get("result") or event.get("errors") or event.get("subtype")
            self.trouble = _refusal(event.get("api_error_status"), said)
        else:
            self._answer = event.get("result") or ""
            self.meter.goes_on = False

    def answer(self, run: Run) -> str | None:
        return self._answer

    def transcript(self) -> str:
        return as_lines(self._kept)


def _refusal(status: int | None, said: object) -> Trouble:
    if status is None:
        return Trouble(str(said))
    return Trouble(f"the endpoint answered {status}: {said}", is_fatal=status in _LASTING)
