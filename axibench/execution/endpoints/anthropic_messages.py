"""Anthropic's messages."""

from itertools import groupby

from axibench.execution.endpoints.protocol import Ask, Json, text_of, usage_in
from axibench.execution.endpoints.target import Target
from axibench.model.chat import Message, Reply, Role, Stop, ToolUse

PATH = "/v1/messages"
_MOST_CACHE_POINTS = 4  # a request with more is rejected
_STOPS = {
    "max_tokens": Stop.CUT_OFF,
    "model_context_window_exceeded": Stop.CUT_OFF,
    "pause_turn": Stop.CUT_OFF,
    "refusal": Stop.REFUSED,
}


def body(target: Target, ask: Ask) -> Json:
    system: list[Json] = []
    turns: list[Json] = []
    cache_points: list[Json] = []
    # The results of one turn's calls have to share one message.
    for role, messages in groupby(ask.messages, _role):
        content: list[Json] = []
        for message in messages:
            content += _blocks(message)
            if message.cache and content:
                cache_points.append(content[-1])
        if role is Role.SYSTEM:
            system += content
        elif content:
            turns.append({"role": role, "content": content})
    for block in cache_points[-_MOST_CACHE_POINTS:]:
        block["cache_control"] = {"type": "ephemeral"}

    sent: Json = {"model": target.model, "max_tokens": ask.max_tokens, "messages": turns}
    if system:
        sent["system"] = system
    if ask.tools:
        sent["tools"] = [
            {"name": tool.name, "description": tool.description, "input_schema": tool.schema} for tool in ask.tools
        ]
    # Anthropic's own interface no longer has a temperature. Compatible servers keep it for their models.
    if ask.temperature is not None and not target.is_providers_model:
        sent["temperature"] = ask.temperature
    return sent


def reply(answer: Json) -> Reply:
    blocks = answer["content"]
    if not isinstance(blocks, list) or not (blocks or answer.get("stop_reason")):
        raise ValueError("the model did not answer")
    calls = tuple(_call(block) for block in blocks if block["type"] == "tool_use")
    return Reply(
        text="".join(block["text"] for block in blocks if block["type"] == "text"),
        stop=_STOPS.get(answer.get("stop_reason", ""), Stop.TOOL_USE if calls else Stop.FINISHED),
        usage=usage_in(answer),
        calls=calls,
        id=str(answer.get("id") or ""),
        model=str(answer.get("model") or ""),
        reasoning=tuple(block for block in blocks if block["type"] in ("thinking", "redacted_thinking")),
    )


def _role(message: Message) -> Role:
    return Role.USER if message.role is Role.TOOL else message.role


def _blocks(message: Message) -> list[Json]:
    if message.role is Role.TOOL:
        result = {"tool_use_id": message.call_id, "content": message.text, "is_error": message.failed}
        return [{"type": "tool_result", **result}]
    blocks = [dict(block) for block in message.reasoning]
    if message.text.strip():  # a blank block is rejected
        blocks.append({"type": "text", "text": message.text})
    for call in message.calls:
        blocks.append({"type": "tool_use", "id": call.id, "name": call.name, "input": call.arguments or {}})
    return blocks


def _call(block: Json) -> ToolUse:
    arguments = block["input"] if isinstance(block.get("input"), dict) else None
    return ToolUse(text_of(block["id"]), text_of(block["name"]), arguments)
