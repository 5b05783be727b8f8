"""OpenAI's chat completions, which most compatible servers speak."""

import json
from typing import Any

from axibench.execution.endpoints.protocol import Ask, Json, text_of, usage_in
from axibench.execution.endpoints.target import Target
from axibench.model.chat import Message, Reply, Role, Stop, Tool, ToolUse

PATH = "/chat/completions"


def body(target: Target, ask: Ask) -> Json:
    # OpenAI's reasoning models reject the older name, and some compatible servers silently ignore the newer.
    limit = "max_completion_tokens" if target.is_provider else "max_tokens"
    sent: Json = {"model": target.model, "messages": [_message(each) for each in ask.messages], limit: ask.max_tokens}
    if ask.tools:
        sent["tools"] = [_tool(each) for each in ask.tools]
    if ask.temperature is not None:
        sent["temperature"] = ask.temperature
    return sent


def reply(answer: Json) -> Reply:
    choice = answer["choices"][0]
    message = choice["message"]
    finish = choice.get("finish_reason")
    if finish == "error" or not (finish or message.get("content") or message.get("tool_calls")):
        raise ValueError("the model did not answer")
    calls = tuple(_call(each) for each in message.get("tool_calls") or ())
    if message.get("refusal") or finish == "content_filter":
        stop = Stop.REFUSED
    elif finish in ("length", "abort"):
        stop = Stop.CUT_OFF
    elif calls:
        stop = Stop.TOOL_USE
    else:
        stop = Stop.FINISHED
    text = _without_reasoning(_text(message.get("content") or message.get("refusal") or ""))
    return Reply(text, stop, usage_in(answer), calls, str(answer.get("id") or ""), str(answer.get("model") or ""))


def _message(message: Message) -> Json:
    sent: Json = {"role": message.role, "content": message.text}
    if message.role is Role.TOOL:
        sent["tool_call_id"] = message.call_id
    if message.calls:
        sent["tool_calls"] = [_sent_call(call) for call in message.calls]
    return sent


def _sent_call(call: ToolUse) -> Json:
    arguments = json.dumps(call.arguments or {}, ensure_ascii=False, separators=(",", ":"))
    return {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": arguments}}


def _tool(tool: Tool) -> Json:
    function = {"name": tool.name, "description": tool.description, "parameters": tool.schema}
    return {"type": "function", "function": function}


def _call(call: Json) -> ToolUse:
    function = call["function"]
    arguments = function.get("arguments") or {}
    if isinstance(arguments, str):
        try:
            arguments = json.loads(arguments)
        except ValueError:
            arguments = None
    return ToolUse(text_of(call["id"]), text_of(function["name"]), arguments if isinstance(arguments, dict) else None)


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "".join(part["text"] for part in content if part["type"] == "text")
    return text_of(content)


def _without_reasoning(text: str) -> str:
    """A local server may leave a model's reasoning in front of its answer."""
    if text.lstrip().startswith("<think>"):
        return text.partition("</think>")[2].lstrip()
    return text
