"""The built-in agent's transcript, in Harbor's Agent Trajectory Interchange Format (ATIF)."""

import json
import uuid
from datetime import UTC, datetime
from typing import Any

from axibench.model.chat import Message, Reply
from axibench.model.session import Usage

Json = dict[str, Any]


class Trajectory:
    def __init__(self, model: str, system: str, prompt: str) -> None:
        self._model = model
        self._steps: list[Json] = []
        self._add("system", system)
        self._add("user", prompt)

    def add_reply(self, reply: Reply) -> None:
        step = self._add("agent", reply.text)
        if reply.usage:
            step["metrics"] = _metrics(reply.usage)
        if reply.calls:
            step["tool_calls"] = [
                {"tool_call_id": call.id, "function_name": call.name, "arguments": call.arguments or {}}
                for call in reply.calls
            ]
            step["observation"] = {"results": []}

    def add_result(self, result: Message) -> None:
        """Of a call in the last reply."""
        entry = {"source_call_id": result.call_id, "content": result.text, "extra": {"is_error": result.failed}}
        self._steps[-1]["observation"]["results"].append(entry)

    def text(self) -> str:
        from axibench import __version__

        agent = {"name": "axibench", "version": __version__, "model_name": self._model}
        document = {"schema_version": "ATIF-v1.6", "session_id": uuid.uuid4().hex, "agent": agent, "steps": self._steps}
        return json.dumps(document) + "\n"

    def _add(self, source: str, message: str) -> Json:
        now = datetime.now(UTC).isoformat()
        step = {"step_id": len(self._steps) + 1, "timestamp": now, "source": source, "message": message}
        self._steps.append(step)
        return step


def _metrics(usage: Usage) -> Json:
    return {
        "prompt_tokens": usage.context,
        "completion_tokens": usage.output,
        "cached_tokens": usage.cache_read,
        "extra": {
            "cache_creation_input_tokens": usage.cache_write,
            "cache_creation": {"ephemeral_1h_input_tokens": usage.cache_write_1h},
        },
    }
