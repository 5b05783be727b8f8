"""Google's GenAI message parts and token counts, which Gemini CLI and its fork Qwen Code both log."""

import re
from typing import Any, NamedTuple

from axibench.model.session import Request, Usage, Voice
from axibench.readers.transcripts.base import Record, text_of
from axibench.readers.transcripts.context import Context

_SHELL = "run_shell_command"
_MEDIA = ("inlineData", "fileData")
_INJECTED = {
    "<session_context>": Voice.REMINDER,
    "<system-reminder>": Voice.REMINDER,
    "<hook_context>": Voice.HOOK,
    "<state_snapshot>": Voice.SUMMARY,
}
_CUT_NOTICES = ("Output too large. ", "Tool output was too large and has been truncated", "<tool_output_masked>")
_UNTRUSTED_OPENING = re.compile(r"^<untrusted_context[^>\n]*>\n", re.MULTILINE)
_UNTRUSTED_CLOSING = "\n</untrusted_context>"
_OUTPUT_LABEL = re.compile(r"^Output(?: \(stdout and stderr combined\))?: ", re.MULTILINE)
_NO_FAILURE = (None, "0", "(none)")  # as exit codes
_NO_OUTPUT = "(empty)"
# What follows a command's output. Qwen Code, and Gemini CLI of old, write every line, with "(none)" for no value.
# Advice to the model may follow the last.
_STATUS = re.compile(
    r"(?:\n(?:Execution Error: .*|Error: \(none\)))?(?:\nExit Code: (?P<exit>.*))?(?:\nSignal: .*)?"
    r"(?:\nBackground PIDs: .*)?\nProcess Group PGID: "
)
_STATUS_LENGTH = 2000  # characters at the end of a result that are searched for those lines


class Counts(NamedTuple):
    """A response's `usageMetadata`."""

    prompt: int  # with what was cached
    cached: int
    candidates: int
    thoughts: int
    tool_prompt: int  # what the provider's own tools fed to the model
    total: int

    def billed(self, request: Request) -> Request:
        """Google counts thoughts beside the candidates, and OpenAI's protocol among them. The total tells which."""
        if not self.prompt:
            return request
        output = self.candidates
        if self.total != self.prompt + self.tool_prompt + self.candidates:
            output += self.thoughts
        uncached = max(0, self.prompt - self.cached) + self.tool_prompt
        usage = Usage(input=uncached, cache_read=self.cached, output=output)
        return request._replace(usage=usage, reasoning=self.thoughts)


def parts_of(content: Any) -> list[Record]:
    """Content is a text, a part, or a list of either."""
    if not content:
        return []
    parts = content if type(content) is list else [content]
    return [part if type(part) is dict else {"text": text_of(part)} for part in parts]


def read_reply(context: Context, parts: list[Record], request: int) -> None:
    for part in parts:
        voice = Voice.REASONING if part.get("thought") else Voice.REPLY
        context.passage(voice, text_of(part.get("text")), request)


def voice_of(text: str) -> Voice:
    """Of text sent in the user's name. The harness puts a tag around its own."""
    opening = text.lstrip()
    return next((voice for tag, voice in _INJECTED.items() if opening.startswith(tag)), Voice.PROMPT)


def read_result(context: Context, id: str, tool: str, parts: list[Record], failed: bool = False) -> None:
    """`parts` are one call's response, and any text or media sent with it."""
    texts = []
    for part in parts:
        if "functionResponse" in part:
            response = part["functionResponse"].get("response")
            failed = failed or (type(response) is dict and "error" in response)
            texts.append(_response_text(response))
        elif part.keys().isdisjoint(_MEDIA):
            texts.append(text_of(part.get("text", part)))
    read_output(context, id, tool, "\n".join(texts), failed)


def read_output(context: Context, id: str, tool: str, output: str, failed: bool) -> None:
    body = output
    if output.endswith(_UNTRUSTED_CLOSING) and (opening := _UNTRUSTED_OPENING.search(output)):
        body = output[opening.end() : -len(_UNTRUSTED_CLOSING)]
    if tool == _SHELL and (label := _OUTPUT_LABEL.search(body)):
        body = body[label.end() :]
        if statuses := list(_STATUS.finditer(body, max(0, len(body) - _STATUS_LENGTH))):
            body = body[: statuses[-1].start()]
            failed = failed or statuses[-1]["exit"] not in _NO_FAILURE
        if body == _NO_OUTPUT:
            body = ""
    context.result(id, output, body, failed, cut=output.startswith(_CUT_NOTICES))


def _response_text(response: Any) -> str:
    if type(response) is dict and response.keys() in ({"output"}, {"error"}):
        (response,) = response.values()
    return text_of(response)
