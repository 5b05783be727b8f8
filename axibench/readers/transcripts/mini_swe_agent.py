"""mini-swe-agent's trajectories.

Version 1 finds a command in the text of a reply, and answers with a user message. Version 2 lists a reply's commands
in `extra.actions`, and keeps its messages in the form of the API that it used: chat completions or responses.
"""

import os
import re
from collections import deque
from typing import Any, NamedTuple

from axibench.model.session import Request, Session, Voice
from axibench.model.usage import billed, count_of, dollars, split_prompt
from axibench.readers.transcripts.base import Reader, Record, blocks_of, loaded, moment, text_of, words_of
from axibench.readers.transcripts.context import Context

_TOOL = "bash"  # its only one
_COMMAND_MARKS = {"```bash": "\n```", "<bash_code>": "</bash_code>"}  # of the configurations that come with version 1
_RETURN_CODE = re.compile(r"<returncode>(-?\d+)</returncode>")


class MiniSweAgent(Reader):
    name = "mini-swe-agent"

    @staticmethod
    def folders() -> list[str]:
        if chosen := os.environ.get("MSWEA_GLOBAL_CONFIG_DIR"):
            return [chosen]
        return [
            os.path.join(os.environ.get("XDG_CONFIG_HOME") or "~/.config", "mini-swe-agent"),
            "~/Library/Application Support/mini-swe-agent",
            os.path.join(os.environ.get("LOCALAPPDATA") or "~/AppData/Local", "mini-swe-agent"),
        ]

    @staticmethod
    def recognises(record: Record) -> bool:
        """The name of the format comes last, so a file that was cut off has only the version."""
        info = record.get("info")
        if type(info) is dict and "mini_version" in info and "messages" in record:
            return True
        return str(record.get("trajectory_format")).startswith("mini-swe-agent")

    def __init__(self) -> None:
        self._runs: list[_Run] = []

    def feed(self, record: Record) -> None:
        run = _Run(record.get("info") or {}, is_whole="trajectory_format" in record)
        run.read(record["messages"])
        self._runs.append(run)

    def sessions(self, digest: str) -> list[Session]:
        return [
            run.context.anonymous(f"{digest}/{index}", self.name)._replace(stated_usd=run.usd)
            for index, run in enumerate(self._runs)
        ]


class _Run:
    def __init__(self, info: Record, is_whole: bool) -> None:
        self.context = Context()
        self.usd = dollars((info.get("model_stats") or {}).get("instance_cost")) or None  # 0 where it knew no price
        settings = (info.get("config") or {}).get("model") or {}
        self._model = str(settings.get("model_name") or "")
        self._submitted = is_whole and info.get("exit_status") == "Submitted"
        self._waiting: deque[str] = deque()  # the latest reply's calls that have no result yet

    def read(self, messages: list[Record]) -> None:
        if self._submitted and messages and messages[-1].get("role") == "user":
            messages = messages[:-1]  # version 1 ends with the submission, which is not sent to the model
        for message in messages:
            role = message.get("role")
            if role == "assistant" or message.get("object") == "response":
                self._reply(message)
            elif role not in ("system", "exit"):
                self._answer(message)
        if self._submitted:
            for id in self._waiting:
                self.context.result(id, "")

    def _request(self, response: Any, message: Record) -> None:
        if type(response) is not dict:
            response = {}
        logged = message.get("timestamp") or (message.get("extra") or {}).get("timestamp")
        time = moment(logged or response.get("created") or response.get("created_at"))
        # LiteLLM's name for a model starts with who serves it, and the response has only the rest.
        provider = self._model.partition("/")[0] if "/" in self._model else ""
        model = str(response.get("model") or self._model)
        request = Request("", model, time=time, provider=provider, service_tier=str(response.get("service_tier") or ""))
        self.context.requests.append(_billed(request, response.get("usage")))

    def _reply(self, message: Record) -> None:
        context, extra = self.context, message.get("extra") or {}
        self._request(extra.get("response", message), message)
        text = words_of(message.get("content"))
        context.passage(Voice.REASONING, words_of(message.get("reasoning_content")))
        for item in blocks_of(message.get("output")):
            context.passage(Voice.REASONING, words_of(item.get("summary")))
            if item.get("type") == "message":
                text += words_of(item.get("content"))
        self._waiting.clear()
        actions = extra["actions"] if "actions" in extra else _actions_in(text)
        for action in actions:
            if "tool_call_id" not in action:  # it stands in the text, where it must not be counted again
                text = text.replace(action["command"], "", 1)
            self._call(action)
        context.passage(Voice.REPLY, text)

    def _call(self, action: Record) -> None:
        id = str(action.get("tool_call_id") or len(self.context.calls))
        self.context.call(id, _TOOL, {"command": action["command"]}, len(self.context.requests) - 1)
        self._waiting.append(id)

    def _answer(self, message: Record) -> None:
        context, extra = self.context, message.get("extra") or {}
        text = text_of(message.get("output", message.get("content")))
        if "response" in extra:  # a reply that could not be parsed is billed, and only this complaint is kept
            self._request(extra["response"], message)
            context.passage(Voice.REMINDER, text)
            return
        if "interrupt_type" in extra:
            self._waiting.clear()
        seen = _observation(text, extra.get("returncode"))
        if seen.returncode is not None and context.requests and not self._waiting and not extra:
            self._call({"command": ""})  # version 1, set up to mark its commands in another way
        if self._waiting:
            context.result(self._waiting.popleft(), text, seen.body, failed=bool(seen.returncode), cut=seen.cut)
        else:
            context.passage(Voice.PROMPT, text)


def _billed(request: Request, usage: Any) -> Request:
    """LiteLLM gives every provider's counts in OpenAI's form, with Anthropic's cache writes beside them."""
    request = billed(request, usage)
    if request.usage is None or not usage.get("cache_creation_input_tokens") or "prompt_tokens" not in usage:
        return request
    lifetimes = (usage.get("prompt_tokens_details") or {}).get("cache_creation_token_details") or {}
    tokens = split_prompt(
        prompt=count_of(usage, "prompt_tokens"),
        cache_write=count_of(usage, "cache_creation_input_tokens"),
        cache_read=request.usage.cache_read,
        output=request.usage.output,
        cache_write_1h=count_of(lifetimes, "ephemeral_1h_input_tokens"),
    )
    return request._replace(usage=tokens)


def _actions_in(text: str) -> list[Record]:
    """Version 1 runs a reply's command only if it has exactly one."""
    for opening, closing in _COMMAND_MARKS.items():
        if text.count(opening) == 1 and (command := _between(text, opening, closing)):
            return [{"command": command.strip()}]
    return []


def _between(text: str, opening: str, closing: str) -> str | None:
    inside, closed, _ = text.partition(opening)[2].partition(closing)
    return inside if closed else None


class _Observation(NamedTuple):
    body: str
    returncode: int | None
    cut: bool


def _observation(text: str, returncode: int | None) -> _Observation:
    """The bundled templates wrap a command's output in JSON or in tags. Any other's text is kept whole."""
    fields = loaded(text)
    if type(fields) is dict and "returncode" in fields:
        shown = [text_of(fields[name]) for name in ("output", "output_head", "output_tail") if name in fields]
        return _Observation("\n".join(shown), fields["returncode"], cut="elided_chars" in fields)
    if returncode is None and (tag := _RETURN_CODE.match(text)):
        returncode = int(tag[1])
    if text.rstrip().endswith("</output_tail>"):
        ends = [_between(text, f"<{name}>\n", f"\n</{name}>") or "" for name in ("output_head", "output_tail")]
        return _Observation("\n".join(ends), returncode, cut=True)
    inside, closed, _ = text.partition("<output>\n")[2].rpartition("</output>")
    return _Observation(inside if closed else text, returncode, cut=False)
