"""Tells whether a record of any harness holds a tool call, so that calls which no reader found are not lost unseen."""

import re
from typing import Any

# What the APIs call a call or its result, in any spelling: tool_use, toolCalls, function_call_output and so on.
_CALL_OR_RESULT = re.compile(r"(?i)(?:tool|function)[._-]?(?:call|use|result|response|request)s?(?:_output)?")
_KIND_KEYS = ("type", "role", "kind", "event")


def holds_a_call(record: Any) -> bool:
    """By its keys and the kinds of its parts, never by its text."""
    waiting = [record]
    while waiting:
        value = waiting.pop()
        if type(value) is list:
            waiting += value
        elif type(value) is dict:
            if any(_marks_a_call(key, member) for key, member in value.items()):
                return True
            waiting += value.values()
    return False


def _marks_a_call(key: str, member: Any) -> bool:
    if type(member) is str:
        return key in _KIND_KEYS and (member == "tool" or bool(_CALL_OR_RESULT.fullmatch(member)))
    return type(member) in (list, dict) and bool(member) and bool(_CALL_OR_RESULT.fullmatch(key))
