"""Harbor's Agent Trajectory Interchange Format (ATIF), versions 1.0 to 1.8."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from axibench.model.errors import UnreadableLog
from axibench.model.session import Charge, Request, Session, SessionTotal, Usage, Voice
from axibench.model.usage import count_of, dollars, has_counts, reasoning_of, split_prompt
from axibench.readers.transcripts.base import Reader, Record, moment, text_of, words_of
from axibench.readers.transcripts.context import Context

# The format has no field for these. They are what Harbor's own converters put in `extra`.
_CACHE_WRITES = ("cache_creation_input_tokens", "cache_write_input_tokens", "cache_write_tokens")
_ERROR_FLAGS = ("is_error", "tool_result_is_error")
_MAIN = ""  # the name of the context that is no subagent's


class Atif(Reader):
    name = "ATIF"

    @staticmethod
    def recognises(record: Record) -> bool:
        return str(record.get("schema_version")).startswith("ATIF-")

    def __init__(self) -> None:
        self._sessions: list[Session] = []

    def feed(self, record: Record) -> None:
        self._sessions += list(_sessions_of(record, parent=""))  # all of it, or none if it is misshapen

    def sessions(self, digest: str) -> list[Session]:
        return self._sessions


def _sessions_of(trajectory: Record, parent: str) -> Iterator[Session]:
    steps, totals = trajectory["steps"], trajectory.get("final_metrics") or {}
    # A `session_id` may be shared by several documents or be missing, and steps are numbered from 1 in each.
    document = hashlib.sha1(json.dumps(steps, sort_keys=True).encode(), usedforsecurity=False).hexdigest()[:16]
    id = parent or str(trajectory.get("session_id") or document)
    scope = f"{id}/{trajectory.get('trajectory_id') or ''}/{document}"
    model = str((trajectory.get("agent") or {}).get("model_name") or "")

    contexts: dict[str, Context] = defaultdict(Context, {_MAIN: Context()})
    for number, step in enumerate(steps):
        context = contexts[_context_name(step)]
        if step["source"] == "agent":
            _agent_step(context, step, f"{scope}/{number}", model)
        elif step["source"] in ("user", "system"):
            _other_step(context, step)
        else:
            raise UnreadableLog(Atif.name, f"the source of step {number + 1} is not system, user or agent")

    for name, context in contexts.items():
        session = context.session(id, Atif.name)
        if name == _MAIN:
            session = session._replace(knows_requests=all((step.get("llm_call_count") or 0) <= 1 for step in steps))
            if not parent:  # its cost includes its subagents'
                session = session._replace(stated_usd=dollars(totals.get("total_cost_usd")))
            if not any(request.usage for each in contexts.values() for request in each.requests):
                session = session._replace(total=_total(totals, model))
        yield session
    for subagent in trajectory.get("subagent_trajectories") or ():
        yield from _sessions_of(subagent, id)


def _context_name(step: Record) -> str:
    """Harbor puts the steps of Claude Code's subagents among their parent's."""
    extra = step.get("extra") or {}
    return str(extra.get("agent_id", "side")) if extra.get("is_sidechain") else _MAIN


def _agent_step(context: Context, step: Record, id: str, model: str) -> None:
    if step.get("llm_call_count") != 0 or not context.requests:  # 0: tools that were run without asking the model
        context.requests.append(_request(step, id, model)._replace(epoch=context.epoch))
    context.passage(Voice.REASONING, words_of(step.get("reasoning_content")))
    context.passage(Voice.REPLY, words_of(step.get("message")))
    if _is_history(step):
        for result in _results(step):
            context.passage(Voice.SUMMARY, text_of(result.get("content")))
    else:
        _calls(context, step, id)


def _is_history(step: Record) -> bool:
    """A step that was copied from another trajectory has its tokens, and its calls, counted there."""
    return bool(step.get("is_copied_context")) and not step.get("metrics")


def _request(step: Record, id: str, model: str) -> Request:
    metrics = step.get("metrics") or {}
    extra = metrics.get("extra") or {}
    return Request(
        id,
        str(step.get("model_name") or model),
        _usage(metrics),
        moment(step.get("timestamp")),
        inherited=_is_history(step) or step.get("llm_call_count") == 0,
        speed=str(extra.get("speed") or ""),
        service_tier=str(extra.get("service_tier") or ""),
        web_searches=count_of(extra.get("server_tool_use"), "web_search_requests"),
        reasoning=reasoning_of(extra),
    )


def _usage(metrics: Record, prefix: str = "") -> Usage | None:
    """`prefix` starts the name of each count."""
    if not has_counts(metrics, f"{prefix}prompt_tokens", f"{prefix}completion_tokens"):
        return None
    extra = metrics.get("extra") or {}
    return split_prompt(
        prompt=count_of(metrics, f"{prefix}prompt_tokens"),
        cache_write=count_of(extra, *(prefix + name for name in _CACHE_WRITES), *_CACHE_WRITES),
        cache_read=count_of(metrics, f"{prefix}cached_tokens"),
        output=count_of(metrics, f"{prefix}completion_tokens"),
        cache_write_1h=count_of(extra.get("cache_creation"), "ephemeral_1h_input_tokens"),
    )


def _total(totals: Record, model: str) -> SessionTotal | None:
    usage = _usage(totals, "total_")
    return SessionTotal((Charge(model, usage),)) if usage else None


def _calls(context: Context, step: Record, id: str) -> None:
    """A call's id need be unique only within its step."""
    calls = {f"{id}/{call['tool_call_id']}": call for call in step.get("tool_calls") or ()}
    answers: dict[str, list[Record]] = defaultdict(list)
    unaddressed = []
    for result in _results(step):
        if result.get("source_call_id"):
            answers[f"{id}/{result['source_call_id']}"].append(result)
        else:
            unaddressed.append(result)

    unanswered = [key for key in calls if key not in answers]
    if len(unaddressed) == len(unanswered):
        answers.update({key: [result] for key, result in zip(unanswered, unaddressed, strict=True)})
    elif unaddressed and unanswered:  # several commands were typed into one terminal, which was then read once
        answers.update({key: [] for key in unanswered})
        answers[unanswered[-1]] = unaddressed
    else:
        for result in unaddressed:
            context.passage(Voice.REMINDER, text_of(result.get("content")))

    for key, call in calls.items():
        arguments = call.get("arguments")
        context.call(key, str(call["function_name"]), arguments, len(context.requests) - 1, _typed(arguments))
    for key, results in answers.items():
        failed = any((result.get("extra") or {}).get(flag) for result in results for flag in _ERROR_FLAGS)
        context.result(key, "\n".join(text_of(result.get("content")) for result in results), failed=failed)


def _typed(arguments: Any) -> Any:
    """The shell line of Terminus, Harbor's own agent."""
    return arguments.get("keystrokes") if type(arguments) is dict else None


def _other_step(context: Context, step: Record) -> None:
    management = (step.get("extra") or {}).get("context_management") or {}
    compacts = management.get("boundary") == "replace"
    if compacts:
        context.epoch += 1
    elif step["source"] == "user":
        context.passage(Voice.PROMPT, words_of(step.get("message")))
    elif context.requests:  # before the first request, it is the system prompt
        context.passage(Voice.REMINDER, words_of(step.get("message")))
    for result in _results(step):
        context.passage(Voice.SUMMARY if compacts else Voice.REMINDER, text_of(result.get("content")))


def _results(step: Record) -> list[Record]:
    return list((step.get("observation") or {}).get("results") or ())
