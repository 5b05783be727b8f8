"""Credits a poll to the command that it polls, for harnesses that leave a command running under an id."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from axibench.model.session import Call, Invocation, Poll

_NOTICE = 1000  # characters at either end of a result, within which a harness says that the command goes on
_CLAUDE_STARTED = re.compile(
    r"Command [^\n]{0,120}?background[^\n]{0,20}?ID: ([\w-]+)(?:\)?\. Output is being written to: (\S+\.output))?"
)
_CLAUDE_OUTPUT = re.compile(r"<(?:output|stdout|stderr)>")
_COPILOT_NOTICE = re.compile(
    r"<command (?:with (?:shell|session)Id: ([\w.-]+) is still running"
    r"|started in (?:detached )?background with (?:shell|session)Id: ([\w.-]+))[^<>]*>\s*\Z"
)


class Dialect(NamedTuple):
    """How one harness speaks of a running command."""

    tools: frozenset[str]  # that can poll
    handle_names: frozenset[str]  # of the argument that says which command
    handles: Callable[[str], Iterable[str | None]]  # a shell's result -> the handles of a command that goes on
    interim: Callable[[str], str | None]  # a poll's result -> what the command printed, or None unless it still runs


def with_polls(calls: Iterable[Call], dialect: Dialect) -> Iterator[Call]:
    running: dict[str, Invocation] = {}
    shown: dict[str, str] = {}  # some polls give all of the output so far, each time
    for call in calls:
        if call.invocation.commands:
            for handle in filter(None, dialect.handles(call.body)):
                # Without its words, a poll is not taken for the command being run again.
                running[handle] = call.invocation._replace(commands=(), line="")
                shown.pop(handle, None)
        if call.invocation.name not in dialect.tools:
            yield call
            continue
        named = zip(call.names, call.arguments, strict=True)
        handle = next((value for name, value in named if name in dialect.handle_names), "")
        printed = dialect.interim(call.body)
        if printed is None and handle not in running:
            yield call
            continue
        is_empty = printed in ("", shown.get(handle, ""))
        if printed:
            shown[handle] = printed
        yield call._replace(
            invocation=running.get(handle, call.invocation), poll=Poll.EMPTY if is_empty else Poll.ANSWERED
        )


def _claude_handles(result: str) -> Iterable[str | None]:
    """The task's id, and the file that its output goes to."""
    started = _CLAUDE_STARTED.match(result[:_NOTICE])
    return started.groups() if started else ()


def _claude_interim(result: str) -> str | None:
    if not result.startswith(("<retrieval_status>", "<status>")):
        return None
    head, *streams = _CLAUDE_OUTPUT.split(result.partition("<timestamp>")[0])
    if "<status>running</status>" not in head:
        return None
    return "".join(stream.rpartition("</")[0].strip() for stream in streams)


def _copilot_handles(result: str) -> Iterable[str | None]:
    notice = _COPILOT_NOTICE.search(result[-_NOTICE:])
    return notice.groups() if notice else ()


def _copilot_interim(result: str) -> str | None:
    notice = _COPILOT_NOTICE.search(result[-_NOTICE:])
    return result.removesuffix(notice[0]).strip() if notice else None


CLAUDE_CODE = Dialect(
    tools=frozenset({"BashOutput", "TaskOutput", "Read"}),
    handle_names=frozenset({"bash_id", "task_id", "file_path"}),
    handles=_claude_handles,
    interim=_claude_interim,
)
COPILOT = Dialect(
    tools=frozenset({"read_bash", "read_powershell"}),
    handle_names=frozenset({"shellId", "sessionId"}),
    handles=_copilot_handles,
    interim=_copilot_interim,
)
